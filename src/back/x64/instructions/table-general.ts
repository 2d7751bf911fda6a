/**
 * General, string, bit, atomic and system instructions. `table.ts` explains the columns.
 * The lines of one name stand together, the preferred encoding first.
 */

function arithmetic(name: string, group: number): string {
  const opcode = (offset: number): string => (group * 8 + offset).toString(16).padStart(2, "0");
  return `
${name} bwlq r,r/m  ${opcode(1)}
${name} bwlq r/m,r  ${opcode(3)} got
${name} wlq  s8,r/m 83 /${group}
${name} bwlq i,a    ${opcode(5)}
${name} bwlq i,r/m  81 /${group}`;
}

function shift(name: string, group: number, flags = ""): string {
  return `
${name} bwlq 1,r/m  d1 /${group} alias
${name} bwlq i8,r/m c1 /${group} ${flags}
${name} bwlq cl,r/m d3 /${group} ${flags}
${name} bwlq r/m    d1 /${group} ${flags}`;
}

function bitTest(name: string, opcode: string, group: number): string {
  return `
${name} wlq r,r/m  0f ${opcode}
${name} wlq i8,r/m 0f ba /${group}`;
}

function doubleShift(name: string, byImmediate: string, byRegister: string): string {
  return `
${name} wlq i8,r,r/m 0f ${byImmediate}
${name} wlq cl,r,r/m 0f ${byRegister}
${name} wlq r,r/m    0f ${byRegister} alias`;
}

/** Intel's names for the widening moves, which registers alone give a size. */
function extension(name: string, fromByte: string, fromWord: string): string {
  return `
${name} - r8/r,r16  66 0f ${fromByte} alias
${name} - r8/r,r32  0f ${fromByte} alias
${name} - r8/r,r64  0f ${fromByte} wide alias
${name} - r16/r,r32 0f ${fromWord} alias
${name} - r16/r,r64 0f ${fromWord} wide alias`;
}

export const GENERAL_TABLE = `
mov     bwlq r,r/m      89
mov     bwlq r/m,r      8b got
mov     b    i,r/o      b0
mov     wl   i,r/o      b8
mov     bwlq i,r/m      c7 /0
mov     q    i64,r/o    b8 alias
mov     wl   sr,r/r     8c
mov     q    sr,r/r     8c nowide alias
mov     w    sr,m       8c nowide bare
mov     l    r/r,sr     8e
mov     w    r/r,sr     8e nowide alias
mov     q    r/r,sr     8e nowide alias
mov     w    m,sr       8e nowide bare
mov     q    cr,r/r     0f 20 nowide
mov     q    r/r,cr     0f 22 nowide
mov     q    dr,r/r     0f 21 nowide
mov     q    r/r,dr     0f 23 nowide
movabs  q    i64,r/o    b8
movabs  bwlq absolute,a a1
movabs  bwlq a,absolute a3
lea     wlq  m,r        8d
movzb   wlq  r8/m,r     0f b6 suffixed
movzw   lq   r16/m,r    0f b7 suffixed
movsb   wlq  r8/m,r     0f be suffixed
movsw   lq   r16/m,r    0f bf suffixed
movsl   q    r32/m,r    63 suffixed
${arithmetic("add", 0)}
${arithmetic("or", 1)}
${arithmetic("adc", 2)}
${arithmetic("sbb", 3)}
${arithmetic("and", 4)}
${arithmetic("sub", 5)}
${arithmetic("xor", 6)}
${arithmetic("cmp", 7)}
test    bwlq r,r/m      85
test    bwlq m,r        85 got alias
test    bwlq i,a        a9
test    bwlq i,r/m      f7 /0
inc     bwlq r/m        ff /0
dec     bwlq r/m        ff /1
not     bwlq r/m        f7 /2
neg     bwlq r/m        f7 /3
mul     bwlq r/m        f7 /4
imul    wlq  r/m,r      0f af
imul    wlq  s8,r/m,r   6b
imul    wlq  i,r/m,r    69
imul    wlq  s8,r/both  6b alias
imul    wlq  i,r/both   69 alias
imul    bwlq r/m        f7 /5
div     bwlq r/m        f7 /6
div     bwlq r/m,a      f7 /6 alias
idiv    bwlq r/m        f7 /7
idiv    bwlq r/m,a      f7 /7 alias
${shift("rol", 0)}
${shift("ror", 1)}
${shift("rcl", 2)}
${shift("rcr", 3)}
${shift("shl", 4)}
${shift("sal", 4, "alias")}
${shift("shr", 5)}
${shift("sar", 7)}
${doubleShift("shld", "a4", "a5")}
${doubleShift("shrd", "ac", "ad")}
jmp     q    rel        e9 relax nowide bare
jmp     q    *r/m       ff /4 nowide got bare
jCC     -    rel        0f 80 relax
setCC   b    r/m        0f 90 /0 bare
cmovCC  wlq  r/m,r      0f 40
call    q    rel        e8 nowide bare
call    q    *r/m       ff /2 nowide got bare
ret     q    -          c3 nowide bare
ret     q    i16        c2 nowide bare
push    qw   r/o        50 nowide
push    qw   s8         6a nowide bare
push    qw   i          68 nowide bare
push    qw   r/m        ff /6 nowide bare
push    q    fs         0f a0 nowide bare
push    q    gs         0f a8 nowide bare
pop     qw   r/o        58 nowide
pop     qw   r/m        8f /0 nowide bare
pop     q    fs         0f a1 nowide bare
pop     q    gs         0f a9 nowide bare
leave   q    -          c9 nowide bare
enter   q    i16,i8     c8 nowide bare
cbtw    -    -          66 98
cwtl    -    -          98
cltq    -    -          98 wide
cwtd    -    -          66 99
cltd    -    -          99
cqto    -    -          99 wide
nop     -    -          90
nop     wlq  r/m        0f 1f /0
pause   -    -          f3 90
endbr64 -    -          f3 0f 1e fa
endbr32 -    -          f3 0f 1e fb
ud2     -    -          0f 0b
ud1     wlq  r/m,r      0f b9
int3    -    -          cc
int     -    i8         cd
${bitTest("bt", "a3", 4)}
${bitTest("bts", "ab", 5)}
${bitTest("btr", "b3", 6)}
${bitTest("btc", "bb", 7)}
bsf     wlq  r/m,r      0f bc
bsr     wlq  r/m,r      0f bd
tzcnt   wlq  r/m,r      f3 0f bc
lzcnt   wlq  r/m,r      f3 0f bd
popcnt  wlq  r/m,r      f3 0f b8
bswap   lq   r/o        0f c8
xchg    q    a,a        90 nowide alias
xchg    wlq  a,r/o      90 exchange
xchg    wlq  r/o,a      90 exchange alias
xchg    bwlq r,r/m      87
xchg    bwlq m,r        87 alias
xadd    bwlq r,r/m      0f c1
cmpxchg bwlq r,r/m      0f b1
cmpxchg8b  - m          0f c7 /1
cmpxchg16b - m          0f c7 /1 wide
lfence  -    -          0f ae e8
mfence  -    -          0f ae f0
sfence  -    -          0f ae f8
prefetchnta - m         0f 18 /0
prefetcht0  - m         0f 18 /1
prefetcht1  - m         0f 18 /2
prefetcht2  - m         0f 18 /3
prefetch    - m         0f 0d /0
prefetchw   - m         0f 0d /1

lock    -    -          f0 prefix
rep     -    -          f3 prefix
repz    -    -          f3 prefix
repe    -    -          f3 prefix
repnz   -    -          f2 prefix
repne   -    -          f2 prefix
bnd     -    -          f2 prefix
xacquire -   -          f2 prefix
xrelease -   -          f3 prefix
data16  -    -          66 prefix
addr32  -    -          67 prefix
rex64   -    -          48 prefix
notrack -    -          3e prefix
es      -    -          26 prefix
cs      -    -          2e prefix
ss      -    -          36 prefix
ds      -    -          3e prefix
fs      -    -          64 prefix
gs      -    -          65 prefix

movs    bwlq (si),(di)  a5
movs    bwlq -          a5 alias
cmps    bwlq (di),(si)  a7
cmps    bwlq -          a7 alias
stos    bwlq a,(di)     ab
stos    bwlq -          ab alias
lods    bwlq (si),a     ad
lods    bwlq -          ad alias
scas    bwlq (di),a     af
scas    bwlq -          af alias
ins     bwl  dx,(di)    6d
ins     bwl  -          6d alias
outs    bwl  (si),dx    6f
outs    bwl  -          6f alias
in      bwl  i8,a       e5
in      bwl  dx,a       ed
in      bwl  i8         e5 alias
in      bwl  dx         ed alias
out     bwl  a,i8       e7
out     bwl  a,dx       ef
out     bwl  i8         e7 alias
out     bwl  dx         ef alias

${extension("movzx", "b6", "b7")}
${extension("movsx", "be", "bf")}
movsx   -    r32/r,r64  63 wide alias
movsxd  -    r32/m,r64  63 wide alias
cbw     -    -          66 98 alias
cwde    -    -          98 alias
cdqe    -    -          98 wide alias
cwd     -    -          66 99 alias
cdq     -    -          99 alias
cqo     -    -          99 wide alias
ud2a    -    -          0f 0b alias
jrcxz   -    rel8       e3
loop    -    rel8       e2
loope   -    rel8       e1
loopz   -    rel8       e1 alias
loopne  -    rel8       e0
loopnz  -    rel8       e0 alias
pushf   qw   -          9c nowide bare
popf    qw   -          9d nowide bare
sahf    -    -          9e
lahf    -    -          9f
xlat    b    -          d7 bare
cmc     -    -          f5
clc     -    -          f8
stc     -    -          f9
cli     -    -          fa
sti     -    -          fb
cld     -    -          fc
std     -    -          fd
movbe   wlq  m,r        0f 38 f0
movbe   wlq  r,m        0f 38 f1
movnti  lq   r,m        0f c3
crc32   bwl  r/m,r32    f2 0f 38 f1
crc32   q    r/m,r64    f2 0f 38 f1
crc32   b    r/m,r64    f2 0f 38 f0 wide
adcx    lq   r/m,r      66 0f 38 f6
adox    lq   r/m,r      f3 0f 38 f6
andn    lq   r/m,r/v,r  0f 38 f2 vex
bextr   lq   r/v,r/m,r  0f 38 f7 vex
blsr    lq   r/m,r/v    0f 38 f3 /1 vex
blsmsk  lq   r/m,r/v    0f 38 f3 /2 vex
blsi    lq   r/m,r/v    0f 38 f3 /3 vex
bzhi    lq   r/v,r/m,r  0f 38 f5 vex
mulx    lq   r/m,r/v,r  f2 0f 38 f6 vex
pdep    lq   r/m,r/v,r  f2 0f 38 f5 vex
pext    lq   r/m,r/v,r  f3 0f 38 f5 vex
rorx    lq   i8,r/m,r   f2 0f 3a f0 vex
sarx    lq   r/v,r/m,r  f3 0f 38 f7 vex
shlx    lq   r/v,r/m,r  66 0f 38 f7 vex
shrx    lq   r/v,r/m,r  f2 0f 38 f7 vex

syscall  -   -          0f 05
sysret   lq  -          0f 07 suffixed
sysenter -   -          0f 34
sysexit  lq  -          0f 35 suffixed
iret     lwq -          cf bare
lret     lwq -          cb bare
lret     lwq i16        ca bare
ljmp     -   *m         ff /5
lcall    -   *m         ff /3
hlt      -   -          f4
int1     -   -          f1
cpuid    -   -          0f a2
rdtsc    -   -          0f 31
rdtscp   -   -          0f 01 f9
rdpmc    -   -          0f 33
rdmsr    -   -          0f 32
wrmsr    -   -          0f 30
rdpid    -   r64/r      f3 0f c7 /7
rdpkru   -   -          0f 01 ee
wrpkru   -   -          0f 01 ef
rdrand   -   r16/r      66 0f c7 /6
rdrand   -   r32/r      0f c7 /6
rdrand   -   r64/r      0f c7 /6 wide
rdseed   -   r16/r      66 0f c7 /7
rdseed   -   r32/r      0f c7 /7
rdseed   -   r64/r      0f c7 /7 wide
rdfsbase -   r32/r      f3 0f ae /0
rdfsbase -   r64/r      f3 0f ae /0 wide
rdgsbase -   r32/r      f3 0f ae /1
rdgsbase -   r64/r      f3 0f ae /1 wide
wrfsbase -   r32/r      f3 0f ae /2
wrfsbase -   r64/r      f3 0f ae /2 wide
wrgsbase -   r32/r      f3 0f ae /3
wrgsbase -   r64/r      f3 0f ae /3 wide
rdsspd   -   r32/r      f3 0f 1e /1
rdsspq   -   r64/r      f3 0f 1e /1 wide
incsspd  -   r32/r      f3 0f ae /5
incsspq  -   r64/r      f3 0f ae /5 wide
swapgs   -   -          0f 01 f8
monitor  -   -          0f 01 c8
mwait    -   -          0f 01 c9
clac     -   -          0f 01 ca
stac     -   -          0f 01 cb
vmcall   -   -          0f 01 c1
vmmcall  -   -          0f 01 d9
xgetbv   -   -          0f 01 d0
xsetbv   -   -          0f 01 d1
xend     -   -          0f 01 d5
xtest    -   -          0f 01 d6
xbegin   -   rel        c7 f8
xabort   -   i8         c6 f8
serialize -  -          0f 01 e8
clts     -   -          0f 06
invd     -   -          0f 08
wbinvd   -   -          0f 09
invlpg   -   m          0f 01 /7
sgdt     q   m          0f 01 /0 nowide bare
sidt     q   m          0f 01 /1 nowide bare
lgdt     q   m          0f 01 /2 nowide bare
lidt     q   m          0f 01 /3 nowide bare
lmsw     w   r/m        0f 01 /6 nowide bare
smsw     wlq r/r        0f 01 /4
smsw     w   m          0f 01 /4 nowide bare
sldt     wl  r/r        0f 00 /0
sldt     w   m          0f 00 /0 nowide bare
str      wl  r/r        0f 00 /1
str      w   m          0f 00 /1 nowide bare
lldt     w   r/m        0f 00 /2 nowide bare
ltr      w   r/m        0f 00 /3 nowide bare
verr     w   r/m        0f 00 /4 nowide bare
verw     w   r/m        0f 00 /5 nowide bare
lar      wl  r/m,r      0f 02
lsl      wl  r/m,r      0f 03
clflush  -   m          0f ae /7
clflushopt - m          66 0f ae /7
clwb     -   m          66 0f ae /6
fxsave   -   m          0f ae /0
fxsave64 -   m          0f ae /0 wide
fxrstor  -   m          0f ae /1
fxrstor64 -  m          0f ae /1 wide
xsave    -   m          0f ae /4
xsave64  -   m          0f ae /4 wide
xrstor   -   m          0f ae /5
xrstor64 -   m          0f ae /5 wide
xsaveopt -   m          0f ae /6
xsaveopt64 - m          0f ae /6 wide
xsavec   -   m          0f c7 /4
xsavec64 -   m          0f c7 /4 wide
`;
