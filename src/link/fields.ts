// Patching the bit fields of 32-bit instructions.

export function fitsSigned(value: number, bits: number): boolean {
  return value >= -(2 ** (bits - 1)) && value < 2 ** (bits - 1);
}

/** Puts the low `width` bits of a value into the instruction at `at`, from its bit `low`. */
export function patchBits(
  view: DataView,
  at: number,
  low: number,
  width: number,
  value: number,
): void {
  const mask = ((1 << width) - 1) << low;
  view.setInt32(at, (view.getInt32(at, true) & ~mask) | ((value << low) & mask), true);
}

export function writeWords(view: DataView, at: number, ...words: number[]): void {
  for (let index = 0; index < words.length; index++)
    view.setUint32(at + index * 4, words[index], true);
}
