/** Scalar floating point. `table.ts` explains the rows. */
import { variant } from "./rows.ts";

/** Conversions between general registers and one bank of floating-point ones. */
function conversions(bank: string, bits: number): string {
  return `w,x sf: Rd, ${bank}n
${variant("fcvtns 1e200000  fcvtnu 1e210000  fcvtas 1e240000  fcvtau 1e250000", bits)}
${variant("fcvtps 1e280000  fcvtpu 1e290000  fcvtms 1e300000  fcvtmu 1e310000", bits)}
${variant("fcvtzs 1e380000  fcvtzu 1e390000", bits)}
w,x sf: Rd, ${bank}n, <fractionBits>
${variant("fcvtzs 1e180000  fcvtzu 1e190000", bits)}
w,x sf: ${bank}d, Rn
${variant("scvtf 1e220000  ucvtf 1e230000", bits)}
w,x sf: ${bank}d, Rn, <fractionBits>
${variant("scvtf 1e020000  ucvtf 1e030000", bits)}`;
}

export function floatRows(): string {
  return `
s,d float: Rd, Rn
  fmov 1e204000  fabs 1e20c000  fneg 1e214000  fsqrt 1e21c000  frintn 1e244000  frintp 1e24c000
  frintm 1e254000  frintz 1e25c000  frinta 1e264000  frintx 1e274000  frinti 1e27c000
s,d float: Rd, Rn, Rm
  fmul 1e200800  fdiv 1e201800  fadd 1e202800  fsub 1e203800  fmax 1e204800  fmin 1e205800
  fmaxnm 1e206800  fminnm 1e207800  fnmul 1e208800
s,d float: Rd, Rn, Rm, Ra
  fmadd 1f000000  fmsub 1f008000  fnmadd 1f200000  fnmsub 1f208000
s,d float: Rn, Rm
  fcmp 1e202000  fcmpe 1e202010
s,d float: Rn, <0.0>
  fcmp 1e202008  fcmpe 1e202018
s,d float: Rn, Rm, <x4@0>, <condition>
  fccmp 1e200400  fccmpe 1e200410
s,d float: Rd, Rn, Rm, <condition>
  fcsel 1e200c00

h,d float: Sd, Rn
  fcvt 1e224000
h,s float: Dd, Rn
  fcvt 1e22c000
s,d float: Hd, Rn
  fcvt 1e23c000
${conversions("S", 0)}
${conversions("D", 1 << 22)}

s: Wd, Sn
  fmov 1e260000
s: Sd, Wn
  fmov 1e270000
d: Xd, Dn
  fmov 9e660000
d: Dd, Xn
  fmov 9e670000
d: Xd, Vn.d[<upperLane>]
  fmov 9eae0000
d: Vd.d[<upperLane>], Xn
  fmov 9eaf0000
s,d float: Rd, <float>
  fmov 1e201000
s,d sfn: Rd, <0.0>
  fmov 1e2703e0`;
}
