/**
 * Builds a 64-bit constant in a register. `lui` and `addiw` make any 32-bit one; a wider one is a
 * narrower one, shifted left, plus twelve bits. Some are cheaper to reach by way of a neighbour,
 * so a few of those are tried as well. It takes eight instructions at most.
 */

/** Each step works on the result of the one before, and the first on zero. */
export enum StepKind {
  LoadUpper,
  Add,
  AddWord,
  ShiftLeft,
  ShiftRight,
  Xor,
}

/** The instruction for each `StepKind`. */
export const STEP_INSTRUCTIONS: readonly string[] = [
  "lui",
  "addi",
  "addiw",
  "slli",
  "srli",
  "xori",
];

export interface Step {
  readonly kind: StepKind;
  readonly operand: number;
}

/** The low twelve bits, signed, as `addi` and loads take them. */
export function lowPart(value: number): number {
  return (value << 20) >> 20;
}

/** The operand of the `lui` or `auipc` that goes with `lowPart`. */
export function highPart(value: number): number {
  return (value + 0x800) >>> 12;
}

/** The steps that make the constant with these 32-bit halves. */
export function splitConstant(low: number, high: number): Step[] {
  const isWord = (high | 0) === low >> 31;
  if (!isWord) return splitWide((BigInt(high | 0) << 32n) | BigInt(low >>> 0));
  const steps = splitWord(low | 0);
  const zeros = 31 - Math.clz32(low & -low);
  const odd = low >> zeros;
  // As many instructions, but both can be compressed.
  if (steps.length === 2 && isTiny(odd)) return then(splitWord(odd), StepKind.ShiftLeft, zeros);
  return steps;
}

function isTiny(value: number | bigint): boolean {
  return value >= -32 && value < 32;
}

function fitsBits(value: bigint, bits: number): boolean {
  return BigInt.asIntN(bits, value) === value;
}

function trailingZeros(value: bigint): number {
  return (value & -value).toString(2).length - 1;
}

function then(steps: Step[], kind: StepKind, operand: number): Step[] {
  steps.push({ kind, operand });
  return steps;
}

function shorter(best: Step[], other: Step[]): Step[] {
  return other.length < best.length ? other : best;
}

function splitWord(value: number): Step[] {
  const high = highPart(value);
  const low = lowPart(value);
  if (high === 0) return then([], StepKind.Add, low);
  const steps = then([], StepKind.LoadUpper, high);
  return low === 0 ? steps : then(steps, StepKind.AddWord, low);
}

function splitFromRight(bits: bigint): Step[] {
  const value = BigInt.asIntN(64, bits);
  if (fitsBits(value, 32)) return splitWord(Number(value));
  const low = BigInt.asIntN(12, value);
  const rest = BigInt.asIntN(64, value - low);
  let shift = fitsBits(rest, 32) ? 0 : trailingZeros(rest);
  const head = rest >> BigInt(shift);
  // `lui` brings twelve zeros of its own.
  if (shift > 12 && !fitsBits(head, 12) && fitsBits(head, 20)) shift -= 12;
  const steps = splitFromRight(rest >> BigInt(shift));
  if (shift !== 0) then(steps, StepKind.ShiftLeft, shift);
  return low === 0n ? steps : then(steps, StepKind.Add, Number(low));
}

/** Makes a positive value at the top of the register, over ones or zeros, and shifts it down. */
function splitFromLeft(value: bigint): Step[] {
  const zeros = 64 - value.toString(2).length;
  const raised = value << BigInt(zeros);
  const overOnes = splitFromRight(raised | ((1n << BigInt(zeros)) - 1n));
  return then(shorter(overOnes, splitFromRight(raised)), StepKind.ShiftRight, zeros);
}

function splitWide(value: bigint): Step[] {
  let best = splitFromRight(value);
  const low = Number(value & 0xfffn);
  if (low !== 0 && low % 2 === 0) {
    const zeros = trailingZeros(value);
    const odd = splitFromRight(value >> BigInt(zeros));
    best = shorter(best, then(odd, StepKind.ShiftLeft, zeros));
  }
  if (low !== 0 && (value & 0x1800n) === 0x1000n) {
    // Ending in 0x1800, the rest rounds up to a multiple of 0x2000, which may have many zeros.
    const last = low - 0x800;
    best = shorter(best, then(splitFromRight(value - BigInt(last)), StepKind.Add, last));
  }
  return shorter(
    best,
    value > 0n ? splitFromLeft(value) : then(splitFromLeft(~value), StepKind.Xor, -1),
  );
}
