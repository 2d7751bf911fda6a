/**
 * Every instruction of RV64GC, for the encoder, the printer, the assembler and the disassembler.
 *
 * A line gives a name, its operands (the fields of fields.ts, or `-` for none), and the bits that
 * are left when all operands are zero. A line with `=` says what the instruction means in terms of
 * a full-size one, with `$0` for its first operand and so on; further meanings follow a `|`.
 * `{a,b}` in a name stands for one line each, whose bits are apart by the step after the `+`.
 */

/** Where two forms have the same bits, the decoder takes the first. */
export const FULL_FORMS = `
lui        rd,upper        00000037
auipc      rd,upper        00000017
jal        rd,jump         0000006f
jalr       rd,imm(rs1)     00000067
b{eq,ne}            rs1,rs2,branch  00000063+1000
b{lt,ge,ltu,geu}    rs1,rs2,branch  00004063+1000
l{b,h,w,d,bu,hu,wu} rd,imm(rs1)     00000003+1000
s{b,h,w,d}          rs2,store(rs1)  00000023+1000
addi       rd,rs1,imm      00000013
{slti,sltiu,xori}   rd,rs1,imm      00002013+1000
{ori,andi} rd,rs1,imm      00006013+1000
slli       rd,rs1,shift    00001013
sr{l,a}i   rd,rs1,shift    00005013+40000000
addiw      rd,rs1,imm      0000001b
slliw      rd,rs1,shiftw   0000101b
sr{l,a}iw  rd,rs1,shiftw   0000501b+40000000
{add,sll,slt,sltu,xor,srl,or,and}  rd,rs1,rs2  00000033+1000
{sub,sra}  rd,rs1,rs2      40000033+5000
{add,sub}w rd,rs1,rs2      0000003b+40000000
sllw       rd,rs1,rs2      0000103b
sr{l,a}w   rd,rs1,rs2      0000503b+40000000

fence      before,after    0000000f
fence.tso  -               8330000f
fence.i    -               0000100f
e{call,break}  -           00000073+100000
unimp      -               c0001073
csrr{w,s,c}    rd,csr,rs1  00001073+1000
csrr{w,s,c}i   rd,csr,uimm 00005073+1000

{mul,mulh,mulhsu,mulhu,div,divu,rem,remu}  rd,rs1,rs2  02000033+1000
mulw                  rd,rs1,rs2  0200003b
{div,divu,rem,remu}w  rd,rs1,rs2  0200403b+1000

lr.{w,d}{,.rl,.aq,.aqrl}       rd,(rs1)      1000202f+1000+2000000
sc.{w,d}{,.rl,.aq,.aqrl}       rd,rs2,(rs1)  1800202f+1000+2000000
amoswap.{w,d}{,.rl,.aq,.aqrl}  rd,rs2,(rs1)  0800202f+1000+2000000
amo{add,xor,or,and,min,max,minu,maxu}.{w,d}{,.rl,.aq,.aqrl}  rd,rs2,(rs1)  0000202f+20000000+1000+2000000

fl{w,d}                         fd,imm(rs1)        00002007+1000
fs{w,d}                         fs2,store(rs1)     00002027+1000
f{madd,msub,nmsub,nmadd}.{s,d}  fd,fs1,fs2,fs3,rm  00000043+4+2000000
f{add,sub,mul,div}.{s,d}        fd,fs1,fs2,rm      00000053+8000000+2000000
fsqrt.{s,d}                     fd,fs1,rm          58000053+2000000
fsgnj{,n,x}.{s,d}               fd,fs1,fs2         20000053+1000+2000000
f{min,max}.{s,d}                fd,fs1,fs2         28000053+1000+2000000
f{le,lt,eq}.{s,d}               rd,fs1,fs2         a0000053+1000+2000000
fclass.{s,d}                    rd,fs1             e0001053+2000000
fcvt.{w,wu,l,lu}.{s,d}          rd,fs1,rm          c0000053+100000+2000000
fcvt.s.{w,wu,l,lu}              fd,rs1,rm          d0000053+100000
fcvt.d.{w,wu}                   fd,rs1,exact       d2000053+100000
fcvt.d.{l,lu}                   fd,rs1,rm          d2200053+100000
fcvt.s.d                        fd,fs1,rm          40100053
fcvt.d.s                        fd,fs1,exact       42000053
fmv.x.{w,d}                     rd,fs1             e0000053+2000000
fmv.{w,d}.x                     fd,rs1             f0000053+2000000
`;

/** The encoder takes the first that can stand for an instruction. */
export const COMPRESSED_FORMS = `
c.unimp     -                       0000  = unimp
c.addi4spn  rs2',sp,c.local         0000  = addi $0,$1,$2
c.fld       fs2',c.double(rs1')     2000  = fld $0,$1,$2
c.lw        rs2',c.word(rs1')       4000  = lw $0,$1,$2
c.ld        rs2',c.double(rs1')     6000  = ld $0,$1,$2
c.fsd       fs2',c.double(rs1')     a000  = fsd $0,$1,$2
c.sw        rs2',c.word(rs1')       c000  = sw $0,$1,$2
c.sd        rs2',c.double(rs1')     e000  = sd $0,$1,$2

c.nop       -                       0001  = addi zero,zero,0
c.addi      c.rd,c.addend           0001  = addi $0,$0,$1
c.addiw     c.rd,c.imm              2001  = addiw $0,$0,$1
c.li        c.rd,c.imm              4001  = addi $0,zero,$1 | addiw $0,zero,$1
c.addi16sp  sp,c.frame              6101  = addi $0,$0,$1
c.lui       c.rd.lui,c.upper        6001  = lui $0,$1
c.srli      rs1',c.shift            8001  = srli $0,$0,$1
c.srai      rs1',c.shift            8401  = srai $0,$0,$1
c.andi      rs1',c.imm              8801  = andi $0,$0,$1
c.sub       rs1',rs2'               8c01  = sub $0,$0,$1
c.xor       rs1',rs2'               8c21  = xor $0,$0,$1 | xor $0,$1,$0
c.or        rs1',rs2'               8c41  = or $0,$0,$1 | or $0,$1,$0
c.and       rs1',rs2'               8c61  = and $0,$0,$1 | and $0,$1,$0
c.subw      rs1',rs2'               9c01  = subw $0,$0,$1
c.addw      rs1',rs2'               9c21  = addw $0,$0,$1 | addw $0,$1,$0
c.j         c.jump                  a001  = jal zero,$0
c.beqz      rs1',c.branch           c001  = beq $0,zero,$1 | beq zero,$0,$1
c.bnez      rs1',c.branch           e001  = bne $0,zero,$1 | bne zero,$0,$1

c.slli      c.rd,c.shift            0002  = slli $0,$0,$1
c.fldsp     fd,c.ldsp(sp)           2002  = fld $0,$1,$2
c.lwsp      c.rd,c.lwsp(sp)         4002  = lw $0,$1,$2
c.ldsp      c.rd,c.ldsp(sp)         6002  = ld $0,$1,$2
c.jr        c.rd                    8002  = jalr zero,0,$0
c.mv        c.rd,c.rs2              8002  = addi $0,$1,0 | add $0,zero,$1 | add $0,$1,zero
c.ebreak    -                       9002  = ebreak
c.jalr      c.rd                    9002  = jalr ra,0,$0
c.add       c.rd,c.rs2              9002  = add $0,$0,$1 | add $0,$1,$0
c.fsdsp     c.fs2,c.sdsp(sp)        a002  = fsd $0,$1,$2
c.swsp      c.stored,c.swsp(sp)     c002  = sw $0,$1,$2
c.sdsp      c.stored,c.sdsp(sp)     e002  = sd $0,$1,$2
`;

/** Other names for special cases. The printer takes the first that fits. */
export const SHOWN_ALIASES = `
nop        -             = addi zero,zero,0
li         rd,imm        = addi $0,zero,$1
mv         rd,rs1        = addi $0,$1,0
not        rd,rs1        = xori $0,$1,-1
neg        rd,rs2        = sub $0,zero,$1
negw       rd,rs2        = subw $0,zero,$1
sext.w     rd,rs1        = addiw $0,$1,0
seqz       rd,rs1        = sltiu $0,$1,1
snez       rd,rs2        = sltu $0,zero,$1
sltz       rd,rs1        = slt $0,$1,zero
sgtz       rd,rs2        = slt $0,zero,$1
beqz       rs1,branch    = beq $0,zero,$1
bnez       rs1,branch    = bne $0,zero,$1
blez       rs2,branch    = bge zero,$0,$1
bgez       rs1,branch    = bge $0,zero,$1
bltz       rs1,branch    = blt $0,zero,$1
bgtz       rs2,branch    = blt zero,$0,$1
j          jump          = jal zero,$0
jal        jump          = jal ra,$0
ret        -             = jalr zero,0,ra
jr         rs1           = jalr zero,0,$0
jalr       rs1           = jalr ra,0,$0
jalr       rd,rs1        = jalr $0,0,$1
jr         imm(rs1)      = jalr zero,$0,$1
jalr       imm(rs1)      = jalr ra,$0,$1
fence      -             = fence 15,15
fmv.s      fd,fs1        = fsgnj.s $0,$1,$1
fneg.s     fd,fs1        = fsgnjn.s $0,$1,$1
fabs.s     fd,fs1        = fsgnjx.s $0,$1,$1
fmv.d      fd,fs1        = fsgnj.d $0,$1,$1
fneg.d     fd,fs1        = fsgnjn.d $0,$1,$1
fabs.d     fd,fs1        = fsgnjx.d $0,$1,$1
frflags    rd            = csrrs $0,1,zero
frrm       rd            = csrrs $0,2,zero
frcsr      rd            = csrrs $0,3,zero
fsflags    rs1           = csrrw zero,1,$0
fsflags    rd,rs1        = csrrw $0,1,$1
fsrm       rs1           = csrrw zero,2,$0
fsrm       rd,rs1        = csrrw $0,2,$1
fscsr      rs1           = csrrw zero,3,$0
fscsr      rd,rs1        = csrrw $0,3,$1
fsflagsi   uimm          = csrrwi zero,1,$0
fsflagsi   rd,uimm       = csrrwi $0,1,$1
fsrmi      uimm          = csrrwi zero,2,$0
fsrmi      rd,uimm       = csrrwi $0,2,$1
rdcycle    rd            = csrrs $0,0xc00,zero
rdtime     rd            = csrrs $0,0xc01,zero
rdinstret  rd            = csrrs $0,0xc02,zero
csrr       rd,csr        = csrrs $0,$1,zero
csrw       csr,rs1       = csrrw zero,$0,$1
csrs       csr,rs1       = csrrs zero,$0,$1
csrc       csr,rs1       = csrrc zero,$0,$1
csrwi      csr,uimm      = csrrwi zero,$0,$1
csrsi      csr,uimm      = csrrsi zero,$0,$1
csrci      csr,uimm      = csrrci zero,$0,$1
`;

/** Spellings that are read but never written. */
export const ACCEPTED_ALIASES = `
move       rd,rs1          = addi $0,$1,0
zext.b     rd,rs1          = andi $0,$1,255
sgt        rd,rs2,rs1      = slt $0,$2,$1
sgtu       rd,rs2,rs1      = sltu $0,$2,$1
bgt        rs2,rs1,branch  = blt $1,$0,$2
ble        rs2,rs1,branch  = bge $1,$0,$2
bgtu       rs2,rs1,branch  = bltu $1,$0,$2
bleu       rs2,rs1,branch  = bgeu $1,$0,$2
jr         rs1,imm         = jalr zero,$1,$0
jalr       rs1,imm         = jalr ra,$1,$0
jalr       rd,rs1,imm      = jalr $0,$2,$1
add        rd,rs1,imm      = addi $0,$1,$2
addw       rd,rs1,imm      = addiw $0,$1,$2
and        rd,rs1,imm      = andi $0,$1,$2
or         rd,rs1,imm      = ori $0,$1,$2
xor        rd,rs1,imm      = xori $0,$1,$2
slt        rd,rs1,imm      = slti $0,$1,$2
sltu       rd,rs1,imm      = sltiu $0,$1,$2
sll        rd,rs1,shift    = slli $0,$1,$2
srl        rd,rs1,shift    = srli $0,$1,$2
sra        rd,rs1,shift    = srai $0,$1,$2
sllw       rd,rs1,shiftw   = slliw $0,$1,$2
srlw       rd,rs1,shiftw   = srliw $0,$1,$2
sraw       rd,rs1,shiftw   = sraiw $0,$1,$2
fgt.s      rd,fs2,fs1      = flt.s $0,$2,$1
fge.s      rd,fs2,fs1      = fle.s $0,$2,$1
fgt.d      rd,fs2,fs1      = flt.d $0,$2,$1
fge.d      rd,fs2,fs1      = fle.d $0,$2,$1
fmv.x.s    rd,fs1          = fmv.x.w $0,$1
fmv.s.x    fd,rs1          = fmv.w.x $0,$1
frsr       rd              = csrrs $0,3,zero
fssr       rs1             = csrrw zero,3,$0
fssr       rd,rs1          = csrrw $0,3,$1
csrw       csr,uimm        = csrrwi zero,$0,$1
csrs       csr,uimm        = csrrsi zero,$0,$1
csrc       csr,uimm        = csrrci zero,$0,$1
csrrw      rd,csr,uimm     = csrrwi $0,$1,$2
csrrs      rd,csr,uimm     = csrrsi $0,$1,$2
csrrc      rd,csr,uimm     = csrrci $0,$1,$2
scall      -               = ecall
sbreak     -               = ebreak
`;
