/** Arithmetic on general registers, and branches. `table.ts` explains the rows. */
import { variant } from "./rows.ts";
import { CONDITIONS } from "./vocabularies.ts";

const SHIFTED = "Rm(, <lsl|lsr|asr@22> <imms>)";
const ROTATED = "Rm(, <lsl|lsr|asr|ror@22> <imms>)";

/** An addition and a subtraction in all their spellings, for one kind of second operand. */
function sums(types: string, operand: string, add: number, subtract: number): string {
  const both = (adding: string, subtracting: string): string =>
    variant(adding, add) + variant(subtracting, subtract);
  return `${types} sf: Rn|sp, ${operand}
${both("cmn 2000001f", "cmp 2000001f")}
${types} sf: Rd|sp, Rn|sp, ${operand}
${both("add 0", "sub 0")}
${types} sf: Rd, Rn|sp, ${operand}
${both("adds 20000000", "subs 20000000")}`;
}

/** `b.eq`, and `beq` as gcc writes it. */
function conditionalBranches(dot: string): string {
  const lines = CONDITIONS.split(" ").map((name, code) => variant(`b${dot}${name} 54000000`, code));
  return `${lines.join("")}\n  b${dot}hs 54000002  b${dot}lo 54000003`;
}

export function integerRows(): string {
  return `
w,x sf: Rd, Rm
  mov 2a0003e0
w,x sf: Rd|sp, Rn|sp
  mov 11000000
w,x sf: Rd, <piece>
  mov 52800000
w,x sf: Rd, <~piece>
  mov 12800000
w,x sf: Rd|sp, <bitmask>
  mov 320003e0
w,x sf: Rd, <move16>(, <lsl> <pieceShift>)
  movn 12800000  movz 52800000  movk 72800000
x: Xd, <address>
  adr 10000000
x: Xd, <page>
  adrp 90000000

w,x sf: Rn, ${SHIFTED}
  cmn 2b00001f  cmp 6b00001f
w,x sf: Rd, ${SHIFTED}
  neg 4b0003e0  negs 6b0003e0
w,x sf: Rd, Rn, ${SHIFTED}
  add 0b000000  adds 2b000000  sub 4b000000  subs 6b000000
${sums("w,x", "<add12>(, <lsl> <u1@22*12>)", 0x11000000, 0x51000000)}
${sums("w,x", "<x12@10*4096>", 0x11400000, 0x51400000)}
${sums("w,x", "<x12@10*-1>(, <lsl> <u1@22*12>)", 0x51000000, 0x11000000)}
${sums("w,x", "<x12@10*-4096>", 0x51400000, 0x11400000)}
${sums("w", "Wm(, <lsl> <upTo4>)", 0x0b204000, 0x4b204000)}
${sums("x", "Xm(, <lsl> <upTo4>)", 0x0b206000, 0x4b206000)}
${sums("w", "Wm, <uxtb|uxth|uxtw|uxtx|sxtb|sxth|sxtw|sxtx@13>( <upTo4>)", 0x0b200000, 0x4b200000)}
${sums("x", "Wm, <uxtb|uxth|uxtw|-|sxtb|sxth|sxtw@13>( <upTo4>)", 0x0b200000, 0x4b200000)}
${sums("x", "Xm, <uxtx|sxtx@15>( <upTo4>)", 0x0b206000, 0x4b206000)}
w,x sf: Rd, Rm
  ngc 5a0003e0  ngcs 7a0003e0

w,x sf: Rn, <bitmask>
  tst 7200001f
w,x sf: Rd|sp, Rn, <bitmask>
  and 12000000  orr 32000000  eor 52000000
w,x sf: Rd, Rn, <bitmask>
  ands 72000000
w,x sf: Rd|sp, Rn, <~bitmask>
  bic 12000000  orn 32000000  eon 52000000
w,x sf: Rd, Rn, <~bitmask>
  bics 72000000
w,x sf: Rn, ${ROTATED}
  tst 6a00001f
w,x sf: Rd, ${ROTATED}
  mvn 2a2003e0
w,x sf: Rd, Rn, ${ROTATED}
  and 0a000000  bic 0a200000  orr 2a000000  orn 2a200000
  eor 4a000000  eon 4a200000  ands 6a000000  bics 6a200000

w: Wd, Wn, <immr>
  asr 13007c00  lsr 53007c00
x: Xd, Xn, <immr>
  asr 9340fc00  lsr d340fc00
w,x sfn: Rd, Rn, <leftShift>
  lsl 53000000
w,x sfn: Rd, Wn
  sxtb 13001c00  sxth 13003c00
w: Wd, Wn
  uxtb 53001c00  uxth 53003c00
x: Xd, Wn
  sxtw 93407c00
w,x sfn: Rd, Rn, <immr>, <extractWidth>
  sbfx 13000000  bfxil 33000000  ubfx 53000000
w,x sfn: Rd, Rn, <insertAt>, <insertWidth>
  sbfiz 13000000  bfi 33000000  ubfiz 53000000
w,x sfn: Rd, Rn, <immr>, <imms>
  sbfm 13000000  bfm 33000000  ubfm 53000000
x: Xd, Wn
  uxtb 53001c00  uxth 53003c00  uxtw d3407c00
w,x sfn: Rd, Rnm, <imms>
  ror 13800000
w,x sfn: Rd, Rn, Rm, <imms>
  extr 13800000

w,x sf: Rd, Rn, Rm
  adc 1a000000  adcs 3a000000  sbc 5a000000  sbcs 7a000000  udiv 1ac00800  sdiv 1ac00c00
  lsl 1ac02000  lsr 1ac02400  asr 1ac02800  ror 1ac02c00  mul 1b007c00  mneg 1b00fc00
  lslv 1ac02000  lsrv 1ac02400  asrv 1ac02800  rorv 1ac02c00
w,x sf: Rd, Rn, Rm, Ra
  madd 1b000000  msub 1b008000
x: Xd, Wn, Wm
  smull 9b207c00  smnegl 9b20fc00  umull 9ba07c00  umnegl 9ba0fc00
x: Xd, Wn, Wm, Xa
  smaddl 9b200000  smsubl 9b208000  umaddl 9ba00000  umsubl 9ba08000
x: Xd, Xn, Xm
  smulh 9b407c00  umulh 9bc07c00
w,x sf: Rd, Rn
  rbit 5ac00000  rev16 5ac00400  clz 5ac01000  cls 5ac01400
w: Wd, Wn
  rev 5ac00800
x: Xd, Xn
  rev32 dac00800  rev dac00c00
  rev64 dac00c00
w: Wd, Wn, Wm
  crc32b 1ac04000  crc32h 1ac04400  crc32w 1ac04800
  crc32cb 1ac05000  crc32ch 1ac05400  crc32cw 1ac05800
x: Wd, Wn, Xm
  crc32x 9ac04c00  crc32cx 9ac05c00

w,x sf: Rd, <~condition>
  cset 1a9f07e0  csetm 5a9f03e0
w,x sf: Rd, Rnm, <~condition>
  cinc 1a800400  cinv 5a800000  cneg 5a800400
w,x sf: Rd, Rn, Rm, <condition>
  csel 1a800000  csinc 1a800400  csinv 5a800000  csneg 5a800400
w,x sf: Rn, Rm, <x4@0>, <condition>
  ccmn 3a400000  ccmp 7a400000
w,x sf: Rn, <x5@16>, <x4@0>, <condition>
  ccmn 3a400800  ccmp 7a400800

x: <jump>
  b 14000000
x: <call>
  bl 94000000
x: <branch19>
${conditionalBranches(".")}
${conditionalBranches("")}
w,x sf: Rd, <branch19>
  cbz 34000000  cbnz 35000000
w,x: Rd, <bit>, <branch14>
  tbz 36000000  tbnz 37000000
x:
  ret d65f03c0
x: Xn
  br d61f0000  blr d63f0000  ret d65f0000`;
}
