/** For writing families of rows whose opcodes differ by a few bits. */

/** The line of mnemonics, with `bits` added to each opcode and `suffix` to each name. */
export function variant(line: string, bits: number, suffix = ""): string {
  const changed = line.replace(
    /(\S+) +(\w+)/g,
    (_, name: string, opcode: string) =>
      `${name}${suffix} ${((Number.parseInt(opcode, 16) | bits) >>> 0).toString(16)}`,
  );
  return `  ${changed}`;
}
