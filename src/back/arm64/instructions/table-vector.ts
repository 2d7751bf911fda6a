/** Advanced SIMD (NEON), with AES and SHA. `table.ts` explains the rows. */
import { variant } from "./rows.ts";

/** What turns a vector instruction into the one on a single element. */
const SCALAR = 0x50000000;

/** A row for vectors, and its twin for scalars. */
function withScalars(vectors: string, scalars: string, operands: string, lines: string): string {
  const scalarOperands = operands.replace(/V([dnm])\.T/g, "R$1").replace(/V([dnm])\.L/g, "L$1");
  const sizeBits = vectors.split(" ")[1] ?? "none";
  return `${vectors}: ${operands}
  ${lines}
${scalars} ${sizeBits}: ${scalarOperands}
${variant(lines.replaceAll("(2)", ""), SCALAR)}`;
}

const TWO = "Vd.T, Vn.T";
const THREE = "Vd.T, Vn.T, Vm.T";
const ELEMENT = "Vm|indexed.E[<laneOfRm>]";

function moveRows(): string {
  const lookups = [1, 2, 3, 4].map(
    (count) => `B: Vd.T, {Vn.16b*${count}}, Vm.T
${variant("tbl 0e000000  tbx 0e001000", (count - 1) << 13)}`,
  );
  return `
B: Vd.T, Vnm.T
  mov 0ea01c00
H,S,2d: Vd.T, Vnm.T
  mov 0ea01c00
B,H,S,2d: Vd.T, Vn.E[<lane5>]
  dup 0e000400
b,h,s,d: Rd, Vn.E[<lane5>]
  mov 5e000400
  dup 5e000400
B,H,S copy: Vd.T, Wn
  dup 0e000c00
2d copy: Vd.T, Xn
  dup 0e000c00
b,h,s,d: Vd.E[<lane5>], Vn.E[<lane4>]
  mov 6e000400
  ins 6e000400
b,h,s: Vd.E[<lane5>], Wn
  mov 4e001c00
  ins 4e001c00
d: Vd.E[<lane5>], Xn
  mov 4e001c00
  ins 4e001c00
s: Wd, Vn.E[<lane5>]
  mov 0e003c00
d: Xd, Vn.E[<lane5>]
  mov 4e003c00
  umov 4e003c00
b,h,s: Wd, Vn.E[<lane5>]
  umov 0e003c00
b,h: Wd, Vn.E[<lane5>]
  smov 0e002c00
b,h,s: Xd, Vn.E[<lane5>]
  smov 4e002c00
B,H,S,2d size: ${THREE}
  uzp1 0e001800  trn1 0e002800  zip1 0e003800  uzp2 0e005800  trn2 0e006800  zip2 0e007800
8b: ${THREE}, <u3@11>
  ext 2e000000
16b: ${THREE}, <u4@11>
  ext 2e000000
${lookups.join("\n")}

B: Vd.T, <byte>
  movi 0f00e400
H: Vd.T, <byte>(, <lsl> <u1@13*8>)
  movi 0f008400  orr 0f009400  mvni 2f008400  bic 2f009400
S: Vd.T, <byte>(, <lsl> <u2@13*8>)
  movi 0f000400  orr 0f001400  mvni 2f000400  bic 2f001400
S: Vd.T, <byte>, <msl> <8>
  movi 0f00c400  mvni 2f00c400
S: Vd.T, <byte>, <msl> <16>
  movi 0f00d400  mvni 2f00d400
d: Dd, <byteMask>
  movi 2f00e400
2d: Vd.T, <byteMask>
  movi 2f00e400
S: Vd.T, <vectorFloat>
  fmov 0f00f400
2d: Vd.T, <vectorFloat>
  fmov 2f00f400`;
}

function integerRows(): string {
  const wholeOrDouble = `cmgt 0e203400  cmge 0e203c00  sshl 0e204400  srshl 0e205400  add 0e208400
  cmtst 0e208c00  cmhi 2e203400  cmhs 2e203c00  ushl 2e204400  urshl 2e205400  sub 2e208400
  cmeq 2e208c00`;
  const saturating = `sqadd 0e200c00  sqsub 0e202c00  sqshl 0e204c00  sqrshl 0e205c00
  uqadd 2e200c00  uqsub 2e202c00  uqshl 2e204c00  uqrshl 2e205c00`;
  const withZero = "cmgt 0e208800  cmeq 0e209800  cmlt 0e20a800  cmge 2e208800  cmle 2e209800";
  const saturatingUnary = "suqadd 0e203800  sqabs 0e207800  usqadd 2e203800  sqneg 2e207800";
  return `
B: ${THREE}
  and 0e201c00  bic 0e601c00  orr 0ea01c00  orn 0ee01c00  eor 2e201c00  bsl 2e601c00
  bit 2ea01c00  bif 2ee01c00  pmul 2e209c00
B,H,S size: ${THREE}
  shadd 0e200400  srhadd 0e201400  shsub 0e202400  smax 0e206400  smin 0e206c00  sabd 0e207400
  saba 0e207c00  mla 0e209400  mul 0e209c00  smaxp 0e20a400  sminp 0e20ac00
  uhadd 2e200400  urhadd 2e201400  uhsub 2e202400  umax 2e206400  umin 2e206c00  uabd 2e207400
  uaba 2e207c00  mls 2e209400  umaxp 2e20a400  uminp 2e20ac00
B,H,S,2d size: ${THREE}
  addp 0e20bc00
d: Dd, Vn.2d
  addp 5ef1b800
${withScalars("B,H,S,2d size", "d", THREE, wholeOrDouble)}
${withScalars("B,H,S,2d size", "b,h,s,d", THREE, saturating)}
${withScalars("H,S size", "h,s", THREE, "sqdmulh 0e20b400  sqrdmulh 2e20b400")}
${withScalars("B,H,S,2d size", "d", `${TWO}, <0>`, withZero)}
${withScalars("B,H,S,2d size", "d", TWO, "abs 0e20b800  neg 2e20b800")}
${withScalars("B,H,S,2d size", "b,h,s,d", TWO, saturatingUnary)}
B: ${TWO}
  rev16 0e201800  cnt 0e205800  mvn 2e205800  rbit 2e605800
  not 2e205800
B,H size: ${TWO}
  rev32 2e200800
B,H,S size: ${TWO}
  rev64 0e200800  cls 0e204800  clz 2e204800
S: ${TWO}
  urecpe 0ea1c800  ursqrte 2ea1c800
B,H,4s size: Rd, Vn.T
  smaxv 0e30a800  sminv 0e31a800  addv 0e31b800  umaxv 2e30a800  uminv 2e31a800
H,S size: ${TWO}, ${ELEMENT}
  mul 0f008000  mla 2f000000  mls 2f004000
${withScalars("H,S size", "h,s", `${TWO}, ${ELEMENT}`, "sqdmulh 0f00c000  sqrdmulh 0f00d000")}`;
}

/** Instructions whose result is twice or half as wide as an operand. */
function resizingRows(): string {
  const narrowing = "sqxtn(2) 0e214800  sqxtun(2) 2e212800  uqxtn(2) 2e214800";
  const doubling = "sqdmlal(2) 0e209000  sqdmlsl(2) 0e20b000  sqdmull(2) 0e20d000";
  const doublingByElement = "sqdmlal(2) 0f003000  sqdmlsl(2) 0f007000  sqdmull(2) 0f00b000";
  return `
B,H,S size: Vd.L, Vn.T, Vm.T
  saddl(2) 0e200000  ssubl(2) 0e202000  sabal(2) 0e205000  sabdl(2) 0e207000  smlal(2) 0e208000
  uaddl(2) 2e200000  usubl(2) 2e202000  uabal(2) 2e205000  uabdl(2) 2e207000  umlal(2) 2e208000
  smlsl(2) 0e20a000  smull(2) 0e20c000  umlsl(2) 2e20a000  umull(2) 2e20c000
B,1d,2d size: Vd.L, Vn.T, Vm.T
  pmull(2) 0e20e000
B,H,S size: Vd.L, Vn.L, Vm.T
  saddw(2) 0e201000  ssubw(2) 0e203000  uaddw(2) 2e201000  usubw(2) 2e203000
B,H,S size: Vd.T, Vn.L, Vm.L
  addhn(2) 0e204000  subhn(2) 0e206000  raddhn(2) 2e204000  rsubhn(2) 2e206000
B,H,S size: Vd.T, Vn.L
  xtn(2) 0e212800
B,H,S size: Vd.P, Vn.T
  saddlp 0e202800  sadalp 0e206800  uaddlp 2e202800  uadalp 2e206800
B,H,4s size: Ld, Vn.T
  saddlv 0e303800  uaddlv 2e303800
H,S size: Vd.L, Vn.T, ${ELEMENT}
  smlal(2) 0f002000  smlsl(2) 0f006000  smull(2) 0f00a000
  umlal(2) 2f002000  umlsl(2) 2f006000  umull(2) 2f00a000
${withScalars("B,H,S size", "b,h,s", "Vd.T, Vn.L", narrowing)}
${withScalars("H,S size", "h,s", "Vd.L, Vn.T, Vm.T", doubling)}
${withScalars("H,S size", "h,s", `Vd.L, Vn.T, ${ELEMENT}`, doublingByElement)}`;
}

function shiftRows(): string {
  const right = `sshr 0f000400  ssra 0f001400  srshr 0f002400  srsra 0f003400
  ushr 2f000400  usra 2f001400  urshr 2f002400  ursra 2f003400  sri 2f004400`;
  const saturating = "sqshl 0f007400  sqshlu 2f006400  uqshl 2f007400";
  const narrowing = `sqshrn(2) 0f009400  sqrshrn(2) 0f009c00  sqshrun(2) 2f008400
  sqrshrun(2) 2f008c00  uqshrn(2) 2f009400  uqrshrn(2) 2f009c00`;
  return `
${withScalars("B,H,S,2d", "d", `${TWO}, <right>`, right)}
${withScalars("B,H,S,2d", "d", `${TWO}, <left>`, "shl 0f005400  sli 2f005400")}
${withScalars("B,H,S,2d", "b,h,s,d", `${TWO}, <left>`, saturating)}
${withScalars("B,H,S", "b,h,s", "Vd.T, Vn.L, <right>", narrowing)}
B,H,S: Vd.T, Vn.L, <right>
  shrn(2) 0f008400  rshrn(2) 0f008c00
B,H,S shift: Vd.L, Vn.T
  sxtl(2) 0f00a400  uxtl(2) 2f00a400
B,H,S: Vd.L, Vn.T, <left>
  sshll(2) 0f00a400  ushll(2) 2f00a400
B,H,S size: Vd.L, Vn.T, <elementBits>
  shll(2) 2e213800`;
}

function floatRows(): string {
  const binary = `fmulx 0e20dc00  fcmeq 0e20e400  frecps 0e20fc00  frsqrts 0ea0fc00
  fcmge 2e20e400  facge 2e20ec00  fabd 2ea0d400  fcmgt 2ea0e400  facgt 2ea0ec00`;
  const unary = `fcvtns 0e21a800  fcvtms 0e21b800  fcvtas 0e21c800  scvtf 0e21d800  fcvtps 0ea1a800
  fcvtnu 2e21a800  fcvtmu 2e21b800  fcvtau 2e21c800  ucvtf 2e21d800  fcvtpu 2ea1a800
  fcvtzs 0ea1b800  frecpe 0ea1d800  fcvtzu 2ea1b800  frsqrte 2ea1d800`;
  const withZero = "fcmgt 0ea0c800  fcmeq 0ea0d800  fcmlt 0ea0e800  fcmge 2ea0c800  fcmle 2ea0d800";
  const byElement = "fmla 0f801000  fmls 0f805000  fmul 0f809000  fmulx 2f809000";
  const fixedPoint = "scvtf 0f00e400  fcvtzs 0f00fc00  ucvtf 2f00e400  fcvtzu 2f00fc00";
  return `
S,2d float: ${THREE}
  fmaxnm 0e20c400  fmla 0e20cc00  fadd 0e20d400  fmax 0e20f400  fminnm 0ea0c400  fmls 0ea0cc00
  fsub 0ea0d400  fmin 0ea0f400  fmaxnmp 2e20c400  faddp 2e20d400  fmul 2e20dc00  fmaxp 2e20f400
  fdiv 2e20fc00  fminnmp 2ea0c400  fminp 2ea0f400
S,2d float: ${TWO}
  frintn 0e218800  frintm 0e219800  fabs 0ea0f800  frintp 0ea18800  frintz 0ea19800
  frinta 2e218800  frintx 2e219800  fneg 2ea0f800  frinti 2ea19800  fsqrt 2ea1f800
${withScalars("S,2d float", "s,d", THREE, binary)}
${withScalars("S,2d float", "s,d", TWO, unary)}
${withScalars("S,2d float", "s,d", `${TWO}, <0.0>`, withZero)}
${withScalars("S,2d float", "s,d", `${TWO}, ${ELEMENT}`, byElement)}
${withScalars("S,2d", "s,d", `${TWO}, <right>`, fixedPoint)}
${withScalars("S", "s", "Vd.T, Vn.L", "fcvtxn(2) 2e616800")}
s,d float: Rd, Rn
  frecpx 5ea1f800
2s,2d float: Rd, Vn.T
  fmaxnmp 7e30c800  faddp 7e30d800  fmaxp 7e30f800  fminnmp 7eb0c800  fminp 7eb0f800
4s: Sd, Vn.T
  fmaxnmv 2e30c800  fmaxv 2e30f800  fminnmv 2eb0c800  fminv 2eb0f800
H: Vd.T, Vn.L
  fcvtn(2) 0e216800
S: Vd.T, Vn.L
  fcvtn(2) 0e616800
H: Vd.L, Vn.T
  fcvtl(2) 0e217800
S: Vd.L, Vn.T
  fcvtl(2) 0e617800`;
}

const CRYPTOGRAPHY = `
16b: Vd.T, Vn.T
  aese 4e284800  aesd 4e285800  aesmc 4e286800  aesimc 4e287800
4s: Qd, Sn, Vm.T
  sha1c 5e000000  sha1p 5e001000  sha1m 5e002000
4s: Qd, Qn, Vm.T
  sha256h 5e004000  sha256h2 5e005000
4s: Vd.T, Vn.T, Vm.T
  sha1su0 5e003000  sha256su1 5e006000
4s: Vd.T, Vn.T
  sha1su1 5e281800  sha256su0 5e282800
s: Sd, Sn
  sha1h 5e280800`;

export function vectorRows(): string {
  return moveRows() + integerRows() + resizingRows() + shiftRows() + floatRows() + CRYPTOGRAPHY;
}
