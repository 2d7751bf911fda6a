/** How few bytes an integer of a loop can be held in, going by how it is computed there. */
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { isPredicate, Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";

/** The least and greatest that a value can be, as a signed number. */
export interface Range {
  readonly low: number;
  readonly high: number;
}

/** Bounds past this are not exact in a double, and no narrower lane holds them anyway. */
const WIDEST_KNOWN = 48;
const DEEPEST = 12;

export function fitsSigned({ low, high }: Range, bytes: number): boolean {
  return low >= -(2 ** (bytes * 8 - 1)) && high < 2 ** (bytes * 8 - 1);
}

export function fitsUnsigned({ low, high }: Range, bytes: number): boolean {
  return low >= 0 && high < 2 ** (bytes * 8);
}

export function joined(one: Range, other: Range): Range {
  return { low: Math.min(one.low, other.low), high: Math.max(one.high, other.high) };
}

export class Ranges {
  private readonly known = new Map<Value, Range>();

  constructor(private readonly fn: Func) {}

  of(value: Value, depth = 0): Range {
    const known = this.known.get(value);
    if (known !== undefined) return known;
    const width = bitWidth(this.fn.type(value));
    const found = depth < DEEPEST ? this.compute(value, depth + 1) : undefined;
    const isExact = found !== undefined && fitsSigned(found, Math.min(width, WIDEST_KNOWN) / 8);
    const range = isExact ? found : { low: -(2 ** (width - 1)), high: 2 ** (width - 1) - 1 };
    this.known.set(value, range);
    return range;
  }

  /** Of the operation's exact result, which may not fit its type. */
  private compute(value: Value, depth: number): Range | undefined {
    const { fn } = this;
    const op = fn.op(value);
    const operand = (index: number): Range => this.of(fn.operand(value, index), depth);
    if (fn.isSmallInteger(value)) return { low: fn.low(value), high: fn.low(value) };
    if (isPredicate(op)) return { low: 0, high: 1 };
    switch (op) {
      case Op.SignExtend:
        return operand(0);
      case Op.Truncate:
        return fn.type(fn.first(value)) <= Type.I64 ? operand(0) : undefined;
      case Op.ZeroExtend:
        if (operand(0).low >= 0) return operand(0);
        return { low: 0, high: 2 ** bitWidth(fn.type(fn.first(value))) - 1 };
      case Op.Select:
        return joined(operand(1), operand(2));
      case Op.Neg:
        return { low: -operand(0).high, high: -operand(0).low };
      case Op.Add:
      case Op.Sub:
      case Op.Mul:
      case Op.And:
      case Op.Or:
      case Op.Xor:
        return combined(op, operand(0), operand(1));
      case Op.Shl:
      case Op.LShr:
      case Op.AShr:
        return shifted(op, operand(0), operand(1), bitWidth(fn.type(value)));
      default:
        return undefined;
    }
  }
}

function combined(op: Op, a: Range, b: Range): Range | undefined {
  if (op === Op.Add) return { low: a.low + b.low, high: a.high + b.high };
  if (op === Op.Sub) return { low: a.low - b.high, high: a.high - b.low };
  if (op === Op.Mul) {
    const corners = [a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high];
    return { low: Math.min(...corners), high: Math.max(...corners) };
  }
  if (op === Op.And) {
    const bounds = [a, b].filter(({ low }) => low >= 0).map(({ high }) => high);
    return bounds.length === 0 ? undefined : { low: 0, high: Math.min(...bounds) };
  }
  const greatest = Math.max(a.high, b.high);
  if (a.low < 0 || b.low < 0 || greatest >= 2 ** 31) return undefined;
  return { low: 0, high: 2 ** (32 - Math.clz32(greatest)) - 1 };
}

function shifted(op: Op, value: Range, count: Range, width: number): Range | undefined {
  if (count.low !== count.high || count.low <= 0 || count.low >= width) return undefined;
  const factor = 2 ** count.low;
  if (op === Op.Shl) return { low: value.low * factor, high: value.high * factor };
  if (op === Op.LShr && value.low < 0) return { low: 0, high: 2 ** (width - count.low) - 1 };
  return { low: Math.floor(value.low / factor), high: Math.floor(value.high / factor) };
}
