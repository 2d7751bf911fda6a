/** What the operators need of a BigInt. It is behind methods so that most programs can omit it. */
import { Sequence } from "../../heap/cell.ts";
import type { double, int } from "../../system.ts";
import type { JSObject } from "./object.ts";

export enum Arithmetic {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Power,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
}

export enum Order {
  Less = -1,
  Equal = 0,
  Greater = 1,
  /** One side is NaN, or text that is no BigInt. */
  None = 2,
}

export abstract class Numeric extends Sequence {
  abstract operate(operation: Arithmetic, right: Numeric): Numeric;
  abstract negated(): Numeric;
  abstract complemented(): Numeric;
  /** Plus 1 or -1. */
  abstract stepped(step: int): Numeric;
  abstract compare(right: Numeric): Order;
  abstract compareWithNumber(right: double): Order;
  abstract compareWithString(right: string): Order;
  abstract isZero(): boolean;
  abstract toDouble(): double;
  abstract toText(radix: int): string;
  /** Seeded, and the same for equal values. */
  abstract hash(): int;
  abstract prototypeObject(): JSObject;
}
