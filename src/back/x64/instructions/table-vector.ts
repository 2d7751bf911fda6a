/**
 * MMX, SSE to SSE4.2, the cryptographic extensions, AVX, AVX2 and FMA. `table.ts` explains the
 * columns, and how one line gives an instruction's MMX, SSE and AVX forms.
 */

function packed(name: string, opcode: string): string {
  return `
${name}ps - X/m,X 0f ${opcode} avx3
${name}pd - X/m,X 66 0f ${opcode} avx3`;
}

function packedAndScalar(name: string, opcode: string): string {
  return `${packed(name, opcode)}
${name}ss - x/m,x f3 0f ${opcode} avx3
${name}sd - x/m,x f2 0f ${opcode} avx3`;
}

function move(name: string, load: string, store: string): string {
  return `
${name} - X/m,X ${load} avx
${name} - X,X/m ${store} avx`;
}

function scalarMove(name: string, prefix: string): string {
  return `
${name}  - x/m,x     ${prefix} 0f 10
${name}  - x,x/m     ${prefix} 0f 11
v${name} - m,x       ${prefix} 0f 10 vex
v${name} - x,m       ${prefix} 0f 11 vex
v${name} - x/r,x/v,x ${prefix} 0f 10 vex
v${name} - x,x/v,x/r ${prefix} 0f 11 vex`;
}

function shift(name: string, byRegister: string, byImmediate: string): string {
  return `
${name} - x/m,X  66 0f ${byRegister} avx3 mmx
${name} - i8,X/r 66 0f ${byImmediate} avx3 mmx`;
}

/** Conversions whose memory operand may be 128 or 256 bits, which a suffix then tells apart. */
function narrowing(name: string, encoding: string): string {
  return `
${name}   - x/m,x ${encoding}
v${name}  - x/r,x ${encoding} vex
v${name}  - y/r,x ${encoding} vex long
v${name}x - x/m,x ${encoding} vex
v${name}y - y/m,x ${encoding} vex long`;
}

function gather(name: string, opcode: string, kind: string): string {
  const wide = kind.endsWith("q") ? "wide" : "";
  const index = kind === "dq" ? "xmemory" : "ymemory";
  const data = kind === "qd" ? "x" : "y";
  return `
${name} - x/v,xmemory,x                  66 0f 38 ${opcode} vex ${wide}
${name} - ${data}/v,${index},${data} 66 0f 38 ${opcode} vex ${wide} long`;
}

export const VECTOR_TABLE = `
${move("movaps", "0f 28", "0f 29")}
${move("movapd", "66 0f 28", "66 0f 29")}
${move("movups", "0f 10", "0f 11")}
${move("movupd", "66 0f 10", "66 0f 11")}
${move("movdqa", "66 0f 6f", "66 0f 7f")}
${move("movdqu", "f3 0f 6f", "f3 0f 7f")}
${scalarMove("movss", "f3")}
movsd     -  -           a5 alias${scalarMove("movsd", "f2")}
movd      -  r32/m,x     66 0f 6e avx mmx
movd      -  x,r32/m     66 0f 7e avx mmx
movd      -  r64/r,x     66 0f 6e wide avx mmx alias
movd      -  x,r64/r     66 0f 7e wide avx mmx alias
movq      -  x/m,x       f3 0f 7e avx
movq      -  x,x/m       66 0f d6 avx
movq      -  mm/m,mm     0f 6f
movq      -  mm,mm/m     0f 7f
movq      -  r64/m,x     66 0f 6e wide avx mmx
movq      -  x,r64/m     66 0f 7e wide avx mmx
${packedAndScalar("add", "58")}
${packedAndScalar("mul", "59")}
${packedAndScalar("sub", "5c")}
${packedAndScalar("min", "5d")}
${packedAndScalar("div", "5e")}
${packedAndScalar("max", "5f")}
${packed("and", "54")}
${packed("andn", "55")}
${packed("or", "56")}
${packed("xor", "57")}
${packed("unpckl", "14")}
${packed("unpckh", "15")}
ucomiss   -  x/m,x       0f 2e avx
ucomisd   -  x/m,x       66 0f 2e avx
comiss    -  x/m,x       0f 2f avx
comisd    -  x/m,x       66 0f 2f avx
cvtsi2ss  lq r/m,x       f3 0f 2a avx3
cvtsi2sd  lq r/m,x       f2 0f 2a avx3
cvttss2si lq x/m,r       f3 0f 2c avx
cvttsd2si lq x/m,r       f2 0f 2c avx
cvtss2si  lq x/m,r       f3 0f 2d avx
cvtsd2si  lq x/m,r       f2 0f 2d avx
cvtss2sd  -  x/m,x       f3 0f 5a avx3
cvtsd2ss  -  x/m,x       f2 0f 5a avx3
sqrtps    -  X/m,X       0f 51 avx
sqrtpd    -  X/m,X       66 0f 51 avx
sqrtss    -  x/m,x       f3 0f 51 avx3
sqrtsd    -  x/m,x       f2 0f 51 avx3
rsqrtps   -  X/m,X       0f 52 avx
rsqrtss   -  x/m,x       f3 0f 52 avx3
rcpps     -  X/m,X       0f 53 avx
rcpss     -  x/m,x       f3 0f 53 avx3
cmpPPps   -  X/m,X       0f c2 avx3
cmpPPpd   -  X/m,X       66 0f c2 avx3
cmpPPss   -  x/m,x       f3 0f c2 avx3
cmpPPsd   -  x/m,x       f2 0f c2 avx3
cmpps     -  i8,X/m,X    0f c2 avx3
cmppd     -  i8,X/m,X    66 0f c2 avx3
cmpss     -  i8,x/m,x    f3 0f c2 avx3
cmpsd     -  i8,x/m,x    f2 0f c2 avx3
cmpsd     -  -           a7 alias
shufps    -  i8,X/m,X    0f c6 avx3
shufpd    -  i8,X/m,X    66 0f c6 avx3
cvtps2pd  -  x/m,X       0f 5a avx
cvtdq2pd  -  x/m,X       f3 0f e6 avx
cvtdq2ps  -  X/m,X       0f 5b avx
cvtps2dq  -  X/m,X       66 0f 5b avx
cvttps2dq -  X/m,X       f3 0f 5b avx
${narrowing("cvtpd2ps", "66 0f 5a")}
${narrowing("cvtpd2dq", "f2 0f e6")}
${narrowing("cvttpd2dq", "66 0f e6")}
cvtpi2ps  -  mm/m,x      0f 2a
cvtpi2pd  -  mm/m,x      66 0f 2a
cvttps2pi -  x/m,mm      0f 2c
cvttpd2pi -  x/m,mm      66 0f 2c
cvtps2pi  -  x/m,mm      0f 2d
cvtpd2pi  -  x/m,mm      66 0f 2d
movlps    -  m,x         0f 12 avx3
movlps    -  x,m         0f 13 avx
movlpd    -  m,x         66 0f 12 avx3
movlpd    -  x,m         66 0f 13 avx
movhps    -  m,x         0f 16 avx3
movhps    -  x,m         0f 17 avx
movhpd    -  m,x         66 0f 16 avx3
movhpd    -  x,m         66 0f 17 avx
movhlps   -  x/r,x       0f 12 avx3
movlhps   -  x/r,x       0f 16 avx3
movsldup  -  X/m,X       f3 0f 12 avx
movshdup  -  X/m,X       f3 0f 16 avx
movddup   -  X/m,X       f2 0f 12 avx
movmskps  -  X/r,e       0f 50 avx
movmskpd  -  X/r,e       66 0f 50 avx
movntps   -  X,m         0f 2b avx
movntpd   -  X,m         66 0f 2b avx
movntdq   -  X,m         66 0f e7 avx
movntdqa  -  m,X         66 0f 38 2a avx
movntq    -  mm,m        0f e7
movq2dq   -  mm/r,x      f3 0f d6
movdq2q   -  x/r,mm      f2 0f d6
lddqu     -  m,X         f2 0f f0 avx
maskmovdqu - x/r,x       66 0f f7 avx
maskmovq  -  mm/r,mm     0f f7
ldmxcsr   -  m           0f ae /2 avx
stmxcsr   -  m           0f ae /3 avx
emms      -  -           0f 77
haddpd    -  X/m,X       66 0f 7c avx3
haddps    -  X/m,X       f2 0f 7c avx3
hsubpd    -  X/m,X       66 0f 7d avx3
hsubps    -  X/m,X       f2 0f 7d avx3
addsubpd  -  X/m,X       66 0f d0 avx3
addsubps  -  X/m,X       f2 0f d0 avx3

punpcklbw  - X/m,X       66 0f 60 avx3 mmx
punpcklwd  - X/m,X       66 0f 61 avx3 mmx
punpckldq  - X/m,X       66 0f 62 avx3 mmx
packsswb   - X/m,X       66 0f 63 avx3 mmx
pcmpgtb    - X/m,X       66 0f 64 avx3 mmx
pcmpgtw    - X/m,X       66 0f 65 avx3 mmx
pcmpgtd    - X/m,X       66 0f 66 avx3 mmx
packuswb   - X/m,X       66 0f 67 avx3 mmx
punpckhbw  - X/m,X       66 0f 68 avx3 mmx
punpckhwd  - X/m,X       66 0f 69 avx3 mmx
punpckhdq  - X/m,X       66 0f 6a avx3 mmx
packssdw   - X/m,X       66 0f 6b avx3 mmx
punpcklqdq - X/m,X       66 0f 6c avx3
punpckhqdq - X/m,X       66 0f 6d avx3
pshufw     - i8,mm/m,mm  0f 70
pshufd     - i8,X/m,X    66 0f 70 avx
pshufhw    - i8,X/m,X    f3 0f 70 avx
pshuflw    - i8,X/m,X    f2 0f 70 avx
pcmpeqb    - X/m,X       66 0f 74 avx3 mmx
pcmpeqw    - X/m,X       66 0f 75 avx3 mmx
pcmpeqd    - X/m,X       66 0f 76 avx3 mmx
pinsrw     - i8,e/m,x    66 0f c4 avx3 mmx
pextrw     - i8,x/r,e    66 0f c5 avx mmx
pextrw     - i8,x,e/m    66 0f 3a 15 avx
${shift("psrlw", "d1", "71 /2")}
${shift("psrld", "d2", "72 /2")}
${shift("psrlq", "d3", "73 /2")}
${shift("psraw", "e1", "71 /4")}
${shift("psrad", "e2", "72 /4")}
${shift("psllw", "f1", "71 /6")}
${shift("pslld", "f2", "72 /6")}
${shift("psllq", "f3", "73 /6")}
psrldq     - i8,X/r      66 0f 73 /3 avx3
pslldq     - i8,X/r      66 0f 73 /7 avx3
paddq      - X/m,X       66 0f d4 avx3 mmx
pmullw     - X/m,X       66 0f d5 avx3 mmx
pmovmskb   - X/r,e       66 0f d7 avx mmx
psubusb    - X/m,X       66 0f d8 avx3 mmx
psubusw    - X/m,X       66 0f d9 avx3 mmx
pminub     - X/m,X       66 0f da avx3 mmx
pand       - X/m,X       66 0f db avx3 mmx
paddusb    - X/m,X       66 0f dc avx3 mmx
paddusw    - X/m,X       66 0f dd avx3 mmx
pmaxub     - X/m,X       66 0f de avx3 mmx
pandn      - X/m,X       66 0f df avx3 mmx
pavgb      - X/m,X       66 0f e0 avx3 mmx
pavgw      - X/m,X       66 0f e3 avx3 mmx
pmulhuw    - X/m,X       66 0f e4 avx3 mmx
pmulhw     - X/m,X       66 0f e5 avx3 mmx
psubsb     - X/m,X       66 0f e8 avx3 mmx
psubsw     - X/m,X       66 0f e9 avx3 mmx
pminsw     - X/m,X       66 0f ea avx3 mmx
por        - X/m,X       66 0f eb avx3 mmx
paddsb     - X/m,X       66 0f ec avx3 mmx
paddsw     - X/m,X       66 0f ed avx3 mmx
pmaxsw     - X/m,X       66 0f ee avx3 mmx
pxor       - X/m,X       66 0f ef avx3 mmx
pmuludq    - X/m,X       66 0f f4 avx3 mmx
pmaddwd    - X/m,X       66 0f f5 avx3 mmx
psadbw     - X/m,X       66 0f f6 avx3 mmx
psubb      - X/m,X       66 0f f8 avx3 mmx
psubw      - X/m,X       66 0f f9 avx3 mmx
psubd      - X/m,X       66 0f fa avx3 mmx
psubq      - X/m,X       66 0f fb avx3 mmx
paddb      - X/m,X       66 0f fc avx3 mmx
paddw      - X/m,X       66 0f fd avx3 mmx
paddd      - X/m,X       66 0f fe avx3 mmx

pshufb     - X/m,X       66 0f 38 00 avx3 mmx
phaddw     - X/m,X       66 0f 38 01 avx3 mmx
phaddd     - X/m,X       66 0f 38 02 avx3 mmx
phaddsw    - X/m,X       66 0f 38 03 avx3 mmx
pmaddubsw  - X/m,X       66 0f 38 04 avx3 mmx
phsubw     - X/m,X       66 0f 38 05 avx3 mmx
phsubd     - X/m,X       66 0f 38 06 avx3 mmx
phsubsw    - X/m,X       66 0f 38 07 avx3 mmx
psignb     - X/m,X       66 0f 38 08 avx3 mmx
psignw     - X/m,X       66 0f 38 09 avx3 mmx
psignd     - X/m,X       66 0f 38 0a avx3 mmx
pmulhrsw   - X/m,X       66 0f 38 0b avx3 mmx
pabsb      - X/m,X       66 0f 38 1c avx mmx
pabsw      - X/m,X       66 0f 38 1d avx mmx
pabsd      - X/m,X       66 0f 38 1e avx mmx
palignr    - i8,X/m,X    66 0f 3a 0f avx3 mmx

pblendvb   - xmm0,x/m,x  66 0f 38 10
pblendvb   - x/m,x       66 0f 38 10 alias
blendvps   - xmm0,x/m,x  66 0f 38 14
blendvps   - x/m,x       66 0f 38 14 alias
blendvpd   - xmm0,x/m,x  66 0f 38 15
blendvpd   - x/m,x       66 0f 38 15 alias
ptest      - X/m,X       66 0f 38 17 avx
pmovsxbw   - x/m,X       66 0f 38 20 avx
pmovsxbd   - x/m,X       66 0f 38 21 avx
pmovsxbq   - x/m,X       66 0f 38 22 avx
pmovsxwd   - x/m,X       66 0f 38 23 avx
pmovsxwq   - x/m,X       66 0f 38 24 avx
pmovsxdq   - x/m,X       66 0f 38 25 avx
pmuldq     - X/m,X       66 0f 38 28 avx3
pcmpeqq    - X/m,X       66 0f 38 29 avx3
packusdw   - X/m,X       66 0f 38 2b avx3
pmovzxbw   - x/m,X       66 0f 38 30 avx
pmovzxbd   - x/m,X       66 0f 38 31 avx
pmovzxbq   - x/m,X       66 0f 38 32 avx
pmovzxwd   - x/m,X       66 0f 38 33 avx
pmovzxwq   - x/m,X       66 0f 38 34 avx
pmovzxdq   - x/m,X       66 0f 38 35 avx
pcmpgtq    - X/m,X       66 0f 38 37 avx3
pminsb     - X/m,X       66 0f 38 38 avx3
pminsd     - X/m,X       66 0f 38 39 avx3
pminuw     - X/m,X       66 0f 38 3a avx3
pminud     - X/m,X       66 0f 38 3b avx3
pmaxsb     - X/m,X       66 0f 38 3c avx3
pmaxsd     - X/m,X       66 0f 38 3d avx3
pmaxuw     - X/m,X       66 0f 38 3e avx3
pmaxud     - X/m,X       66 0f 38 3f avx3
pmulld     - X/m,X       66 0f 38 40 avx3
phminposuw - x/m,x       66 0f 38 41 avx
roundps    - i8,X/m,X    66 0f 3a 08 avx
roundpd    - i8,X/m,X    66 0f 3a 09 avx
roundss    - i8,x/m,x    66 0f 3a 0a avx3
roundsd    - i8,x/m,x    66 0f 3a 0b avx3
blendps    - i8,X/m,X    66 0f 3a 0c avx3
blendpd    - i8,X/m,X    66 0f 3a 0d avx3
pblendw    - i8,X/m,X    66 0f 3a 0e avx3
pextrb     - i8,x,e/m    66 0f 3a 14 avx
pextrd     - i8,x,r32/m  66 0f 3a 16 avx
pextrq     - i8,x,r64/m  66 0f 3a 16 wide avx
extractps  - i8,x,e/m    66 0f 3a 17 avx
pinsrb     - i8,e/m,x    66 0f 3a 20 avx3
insertps   - i8,x/m,x    66 0f 3a 21 avx3
pinsrd     - i8,r32/m,x  66 0f 3a 22 avx3
pinsrq     - i8,r64/m,x  66 0f 3a 22 wide avx3
dpps       - i8,X/m,X    66 0f 3a 40 avx3
dppd       - i8,x/m,x    66 0f 3a 41 avx3
mpsadbw    - i8,X/m,X    66 0f 3a 42 avx3
pcmpestrm  - i8,x/m,x    66 0f 3a 60 avx
pcmpestri  - i8,x/m,x    66 0f 3a 61 avx
pcmpistrm  - i8,x/m,x    66 0f 3a 62 avx
pcmpistri  - i8,x/m,x    66 0f 3a 63 avx

aesimc       - x/m,x      66 0f 38 db avx
aesenc       - X/m,X      66 0f 38 dc avx3
aesenclast   - X/m,X      66 0f 38 dd avx3
aesdec       - X/m,X      66 0f 38 de avx3
aesdeclast   - X/m,X      66 0f 38 df avx3
aeskeygenassist - i8,x/m,x 66 0f 3a df avx
pclmullqlqdq - X/m,X      66 0f 3a 44 00 avx3
pclmulhqlqdq - X/m,X      66 0f 3a 44 01 avx3
pclmullqhqdq - X/m,X      66 0f 3a 44 10 avx3
pclmulhqhqdq - X/m,X      66 0f 3a 44 11 avx3
pclmulqdq    - i8,X/m,X   66 0f 3a 44 avx3
gf2p8mulb    - X/m,X      66 0f 38 cf avx3
sha1nexte    - x/m,x      0f 38 c8
sha1msg1     - x/m,x      0f 38 c9
sha1msg2     - x/m,x      0f 38 ca
sha1rnds4    - i8,x/m,x   0f 3a cc
sha256rnds2  - xmm0,x/m,x 0f 38 cb
sha256rnds2  - x/m,x      0f 38 cb alias
sha256msg1   - x/m,x      0f 38 cc
sha256msg2   - x/m,x      0f 38 cd

vzeroupper     - -             0f 77 vex
vzeroall       - -             0f 77 vex long
vpermilps      - X/m,X/v,X     66 0f 38 0c vex
vpermilps      - i8,X/m,X      66 0f 3a 04 vex
vpermilpd      - X/m,X/v,X     66 0f 38 0d vex
vpermilpd      - i8,X/m,X      66 0f 3a 05 vex
vtestps        - X/m,X         66 0f 38 0e vex
vtestpd        - X/m,X         66 0f 38 0f vex
vcvtph2ps      - x/m,X         66 0f 38 13 vex
vcvtps2ph      - i8,X,x/m      66 0f 3a 1d vex
vpermps        - y/m,y/v,y     66 0f 38 16 vex long
vpermd         - y/m,y/v,y     66 0f 38 36 vex long
vpermq         - i8,y/m,y      66 0f 3a 00 vex long wide
vpermpd        - i8,y/m,y      66 0f 3a 01 vex long wide
vperm2f128     - i8,y/m,y/v,y  66 0f 3a 06 vex long
vperm2i128     - i8,y/m,y/v,y  66 0f 3a 46 vex long
vbroadcastss   - x/m,X         66 0f 38 18 vex
vbroadcastsd   - x/m,y         66 0f 38 19 vex long
vbroadcastf128 - m,y           66 0f 38 1a vex long
vbroadcasti128 - m,y           66 0f 38 5a vex long
vpbroadcastb   - x/m,X         66 0f 38 78 vex
vpbroadcastw   - x/m,X         66 0f 38 79 vex
vpbroadcastd   - x/m,X         66 0f 38 58 vex
vpbroadcastq   - x/m,X         66 0f 38 59 vex
vinsertf128    - i8,x/m,y/v,y  66 0f 3a 18 vex long
vinserti128    - i8,x/m,y/v,y  66 0f 3a 38 vex long
vextractf128   - i8,y,x/m      66 0f 3a 19 vex long
vextracti128   - i8,y,x/m      66 0f 3a 39 vex long
vmaskmovps     - m,X/v,X       66 0f 38 2c vex
vmaskmovps     - X,X/v,m       66 0f 38 2e vex
vmaskmovpd     - m,X/v,X       66 0f 38 2d vex
vmaskmovpd     - X,X/v,m       66 0f 38 2f vex
vpmaskmovd     - m,X/v,X       66 0f 38 8c vex
vpmaskmovd     - X,X/v,m       66 0f 38 8e vex
vpmaskmovq     - m,X/v,X       66 0f 38 8c vex wide
vpmaskmovq     - X,X/v,m       66 0f 38 8e vex wide
vpsrlvd        - X/m,X/v,X     66 0f 38 45 vex
vpsrlvq        - X/m,X/v,X     66 0f 38 45 vex wide
vpsravd        - X/m,X/v,X     66 0f 38 46 vex
vpsllvd        - X/m,X/v,X     66 0f 38 47 vex
vpsllvq        - X/m,X/v,X     66 0f 38 47 vex wide
vpblendd       - i8,X/m,X/v,X  66 0f 3a 02 vex
vblendvps      - X/i,X/m,X/v,X 66 0f 3a 4a vex
vblendvpd      - X/i,X/m,X/v,X 66 0f 3a 4b vex
vpblendvb      - X/i,X/m,X/v,X 66 0f 3a 4c vex
${gather("vpgatherdd", "90", "dd")}
${gather("vpgatherdq", "90", "dq")}
${gather("vpgatherqd", "91", "qd")}
${gather("vpgatherqq", "91", "qq")}
${gather("vgatherdps", "92", "dd")}
${gather("vgatherdpd", "92", "dq")}
${gather("vgatherqps", "93", "qd")}
${gather("vgatherqpd", "93", "qq")}
vfmaddsubOOOps - X/m,X/v,X     66 0f 38 96 vex
vfmaddsubOOOpd - X/m,X/v,X     66 0f 38 96 vex wide
vfmsubaddOOOps - X/m,X/v,X     66 0f 38 97 vex
vfmsubaddOOOpd - X/m,X/v,X     66 0f 38 97 vex wide
vfmaddOOOps    - X/m,X/v,X     66 0f 38 98 vex
vfmaddOOOpd    - X/m,X/v,X     66 0f 38 98 vex wide
vfmaddOOOss    - x/m,x/v,x     66 0f 38 99 vex
vfmaddOOOsd    - x/m,x/v,x     66 0f 38 99 vex wide
vfmsubOOOps    - X/m,X/v,X     66 0f 38 9a vex
vfmsubOOOpd    - X/m,X/v,X     66 0f 38 9a vex wide
vfmsubOOOss    - x/m,x/v,x     66 0f 38 9b vex
vfmsubOOOsd    - x/m,x/v,x     66 0f 38 9b vex wide
vfnmaddOOOps   - X/m,X/v,X     66 0f 38 9c vex
vfnmaddOOOpd   - X/m,X/v,X     66 0f 38 9c vex wide
vfnmaddOOOss   - x/m,x/v,x     66 0f 38 9d vex
vfnmaddOOOsd   - x/m,x/v,x     66 0f 38 9d vex wide
vfnmsubOOOps   - X/m,X/v,X     66 0f 38 9e vex
vfnmsubOOOpd   - X/m,X/v,X     66 0f 38 9e vex wide
vfnmsubOOOss   - x/m,x/v,x     66 0f 38 9f vex
vfnmsubOOOsd   - x/m,x/v,x     66 0f 38 9f vex wide
`;
