/** Loads, stores and atomics. `table.ts` explains the rows. */
import { variant } from "./rows.ts";

/** Every addressing mode for one register. The opcodes given are those of `ldur` and `stur`. */
function addressingModes(types: string, register: string, line: string): string {
  const start = `${types} access: ${register}, [Xn|sp`;
  const isPrefetch = line.startsWith("prfm");
  const rows = `${start}(, <offset12>)]
${variant(line, 0x01000000)}
${start}, Xm(, <lsl> <scale>)]
${variant(line, 0x206800)}
${start}, Wm, <uxtw|sxtw@15>( <scale>)]
${variant(line, 0x204800)}
${start}, Xm, <sxtx>( <scale>)]
${variant(line, 0x20e800)}
${start}(, <s9@12>)]
  ${line.replace(/\b(ld|st|prf)/g, "$1u")}`;
  if (isPrefetch) return rows;
  return `${rows}
${start}, <s9@12>]
  ${line}
${start}], <s9@12>
${variant(line, 0x400)}
${start}, <s9@12>]!
${variant(line, 0xc00)}`;
}

/** The same, and the `ldtr` family, which has a user's rights whatever the privilege. */
function generalModes(types: string, register: string, line: string): string {
  return `${addressingModes(types, register, line)}
${types} access: ${register}, [Xn|sp(, <s9@12>)]
${variant(line.replace(/\b(ld|st)/g, "$1t"), 0x800)}`;
}

function pairModes(types: string, bank: string, line: string): string {
  const start = `${types}: ${bank}d, ${bank}a, [Xn|sp`;
  return `${start}(, <offset7>)]
${variant(line, 0x01000000)}
${start}], <offset7>
${variant(line, 0x00800000)}
${start}, <offset7>]!
${variant(line, 0x01800000)}`;
}

/** A row for words and double words, and with the suffixes `b` and `h` for less. */
function everySize(operands: string, line: string, address = "[Xn|sp]"): string {
  const narrow = operands.replaceAll("R", "W");
  return `w,x access: ${operands}, ${address}
  ${line}
w: ${narrow}, ${address}
${variant(line, 0, "b")}${variant(line, 1 << 30, "h")}`;
}

/** Relaxed, acquiring, releasing, and both. */
function everyOrder(line: string, acquire: number, release: number): string {
  const both = variant(line, acquire | release, "al");
  return line + variant(line, acquire, "a") + variant(line, release, "l") + both;
}

function atomicRows(): string {
  const updates =
    "ldadd 38200000  ldclr 38201000  ldeor 38202000  ldset 38203000  " +
    "ldsmax 38204000  ldsmin 38205000  ldumax 38206000  ldumin 38207000";
  const exclusive = "[Xn|sp(, <0>)]";
  const stores = variant(updates.replaceAll("ld", "st"), 31);
  return `${everySize("Rd", "ldxr 085f7c00  ldaxr 085ffc00  ldar 08dffc00  stlr 089ffc00", exclusive)}
${everySize("Wm, Rd", "stxr 08007c00  stlxr 0800fc00", exclusive)}
w,x access: Rd, Ra, ${exclusive}
  ldxp 087f0000  ldaxp 087f8000
w,x access: Wm, Rd, Ra, ${exclusive}
  stxp 08200000  stlxp 08208000
${everySize("Rm", stores + variant(stores, 1 << 22, "l"))}
${everySize("Rm, Rd", everyOrder(`${updates}  swp 38208000`, 1 << 23, 1 << 22))}
${everySize("Rm, Rd", everyOrder("cas 08a07c00", 1 << 22, 1 << 15))}
w,x pair: Rm|even, Rnext, Rd|even, Rnext, [Xn|sp]
  ${everyOrder("casp 08207c00", 1 << 22, 1 << 15)}`;
}

/** The base may stay, move on by the `bytes` transferred, or move on by a register. */
function structureModes(types: string, list: string, bytes: number, line: string): string {
  return `${types}: ${list}, [Xn|sp]
  ${line}
${types}: ${list}, [Xn|sp], <${bytes}>
${variant(line, 0x9f0000)}
${types}: ${list}, [Xn|sp], Xm|numbered
${variant(line, 0x800000)}`;
}

/** `ld1` to `ld4` and `st1` to `st4`, on `count` vectors. */
function structureRows(count: number): string {
  const list = `{Vd.T*${count}}`;
  const plain = variant("st1 0c000000  ld1 0c400000", [0x7000, 0xa000, 0x6000, 0x2000][count - 1]);
  const rows = [
    structureModes("8b,4h,2s,1d list", list, count * 8, plain),
    structureModes("16b,8h,4s,2d list", list, count * 16, plain),
  ];
  if (count > 1) {
    const interleaved = variant("st 0c000000  ld 0c400000", (4 - count) << 14, `${count}`);
    rows.push(structureModes("8b,4h,2s list", list, count * 8, interleaved));
    rows.push(structureModes("16b,8h,4s,2d list", list, count * 16, interleaved));
  }
  const countBits = (count % 2 === 0 ? 1 << 21 : 0) | (count > 2 ? 1 << 13 : 0);
  const oneLane = variant("st 0d000000  ld 0d400000", countBits, `${count}`);
  const allLanes = variant("ld 0d40c000", countBits, `${count}r`);
  ["B", "H", "S", "1d,2d"].forEach((types, size) => {
    const lanes = `{Vd.E*${count}}[<laneInMemory>]`;
    rows.push(structureModes(`${"bhsd"[size]} lane`, lanes, count << size, oneLane));
    rows.push(structureModes(`${types} list`, list, count << size, allLanes));
  });
  return rows.join("\n");
}

export function memoryRows(): string {
  return `
${generalModes("w,x", "Rd", "str 38000000  ldr 38400000")}
${generalModes("b", "Wd", "strb 38000000  ldrb 38400000  ldrsb 38c00000")}
${generalModes("h", "Wd", "strh 38000000  ldrh 38400000  ldrsh 38c00000")}
${generalModes("b", "Xd", "ldrsb 38800000")}
${generalModes("h", "Xd", "ldrsh 38800000")}
${generalModes("s", "Xd", "ldrsw 38800000")}
${addressingModes("b,h,s,d", "Rd", "str 3c000000  ldr 3c400000")}
${addressingModes("q", "Rd", "str 3c800000  ldr 3cc00000")}
${addressingModes("x", "<prefetch>", "prfm 38800000")}
${addressingModes("x", "<x5@0>", "prfm 38800000")}
w,x pair: Rd, <literal>
  ldr 18000000
s,d,q pair: Rd, <literal>
  ldr 1c000000
x: Xd, <literal>
  ldrsw 98000000
x: <prefetch>, <literal>
  prfm d8000000
x: <x5@0>, <literal>
  prfm d8000000
${pairModes("w,x sf", "R", "stp 28000000  ldp 28400000")}
${pairModes("s,d,q pair", "R", "stp 2c000000  ldp 2c400000")}
${pairModes("s", "X", "ldpsw 68400000")}
w,x sf: Rd, Ra, [Xn|sp(, <offset7>)]
  stnp 28000000  ldnp 28400000
s,d,q pair: Rd, Ra, [Xn|sp(, <offset7>)]
  stnp 2c000000  ldnp 2c400000
${atomicRows()}
${[1, 2, 3, 4].map(structureRows).join("\n")}`;
}
