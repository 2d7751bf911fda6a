/** Operators on constants. An `int` is a bigint here, and a `double` a number. */
import type { Constant } from "../image/cells.ts";
import { BOOLEAN, DOUBLE, INT, STRING, type SystemType } from "./types.ts";

export interface Known {
  readonly type: SystemType;
  readonly value: Constant;
}

export function knownInt(value: bigint | number): Known {
  return { type: INT, value: BigInt.asIntN(64, BigInt(value)) };
}

function knownDouble(value: number): Known {
  return { type: DOUBLE, value };
}

export function knownBoolean(value: boolean): Known {
  return { type: BOOLEAN, value };
}

/** A literal is an `int` unless it has a point or an exponent. */
export function knownNumber(spelling: string, value: number): Known {
  const digits = spelling.replaceAll("_", "");
  return /^(0[xob].*|\d+)$/i.test(digits) ? knownInt(BigInt(digits)) : knownDouble(value);
}

const INTEGER_OPERATORS: Readonly<Record<string, (left: bigint, right: bigint) => bigint>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "%": (left, right) => left % right,
  "**": (left, right) => left ** right,
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
  ">>>": (left, right) => BigInt.asUintN(64, left) >> right,
};

const NUMBER_OPERATORS: Readonly<
  Record<string, (left: number, right: number) => number | boolean>
> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "**": (left, right) => left ** right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
  "===": (left, right) => left === right,
  "!==": (left, right) => left !== right,
};

function isNumber(value: Constant): value is bigint | number {
  return typeof value === "bigint" || typeof value === "number";
}

export function foldBinary(operator: string, left: Constant, right: Constant): Known | undefined {
  if (operator === "+" && (typeof left === "string" || typeof right === "string")) {
    const arePlain = typeof left !== "object" && typeof right !== "object";
    return arePlain ? { type: STRING, value: `${left}${right}` } : undefined;
  }
  if (!isNumber(left) || !isNumber(right)) return undefined;
  if (typeof left === "bigint" && typeof right === "bigint" && operator in INTEGER_OPERATORS) {
    // A power that no `int` holds is a double, as `2 ** -1074` and `2 ** 64` are.
    const isWhole = operator !== "**" || (right >= 0n && Number(left) ** Number(right) < 2 ** 63);
    if (isWhole) return knownInt(INTEGER_OPERATORS[operator](left, right));
  }
  const result = NUMBER_OPERATORS[operator]?.(Number(left), Number(right));
  if (result === undefined) return undefined;
  return typeof result === "boolean" ? knownBoolean(result) : knownDouble(result);
}

export function foldUnary(operator: string, value: Constant): Known | undefined {
  if (typeof value === "boolean") return operator === "!" ? knownBoolean(!value) : undefined;
  if (typeof value === "number") return operator === "-" ? knownDouble(-value) : undefined;
  if (typeof value !== "bigint") return undefined;
  if (operator === "-") return value === 0n ? knownDouble(-0) : knownInt(-value);
  return operator === "~" ? knownInt(~value) : undefined;
}

/** The constants of `Number` and `Math`, which are the same everywhere. */
export function standardConstant(owner: string, name: string): Known | undefined {
  const object = owner === "Number" ? Number : owner === "Math" ? Math : undefined;
  const value: unknown = object === undefined ? undefined : Reflect.get(object, name);
  if (typeof value !== "number") return undefined;
  return name.endsWith("SAFE_INTEGER") ? knownInt(value) : knownDouble(value);
}
