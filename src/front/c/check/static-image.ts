/** Builds the bytes and relocations of an object of static storage. All targets are little-endian. */
import { QuernError } from "../../../source/error.ts";
import { Global, type Relocation, type StaticData } from "../tree/declarations.ts";
import { type Expr, ExprKind, type Integer } from "../tree/expressions.ts";
import { type BitField, isScalar, type Type, TypeKind } from "../types/type.ts";
import type { Checker } from "./checker.ts";
import { Address, ComplexValue, Evaluator, type Value } from "./evaluate.ts";

/** How far into an object its last non-zero byte may lie. */
export const LARGEST_IMAGE = 2 ** 30;
const NO_BYTES = new Uint8Array(0);
const NO_RELOCATIONS: readonly Relocation[] = [];

export function plainData(size: number, bytes: Uint8Array = NO_BYTES): StaticData {
  return { size, bytes, relocations: NO_RELOCATIONS };
}

/** A global without a name, for a literal. */
export function literalGlobal(type: Type, position: number, data: StaticData): Global {
  const global = new Global("", position, type);
  global.data = data;
  return global;
}

export class StaticImage {
  private bytes = NO_BYTES;
  /** Everything from here on is zero. */
  private used = 0;
  private readonly relocations = new Map<number, Relocation>();
  private relocatedEnd = 0;
  private readonly evaluator: Evaluator;

  constructor(
    checker: Checker,
    private readonly position: number,
    /** How much room to make at first, if any is needed. */
    private readonly expectedSize: number,
  ) {
    this.evaluator = new Evaluator(checker);
  }

  /** Writes a value over bytes that are zero; returns false if it is not a constant. */
  store(offset: number, bitField: BitField | null, expr: Expr): boolean {
    if (!isScalar(expr.type)) return this.storeAggregate(offset, expr);
    const value = this.evaluator.evaluate(expr);
    if (value === null) return false;
    if (bitField === null) this.storeScalar(offset, expr.type.size, value);
    else if (value instanceof Address || value instanceof ComplexValue) return false;
    else if (value.kind === ExprKind.Integer) this.storeBits(offset, bitField, value.value);
    return true;
  }

  clear(offset: number, size: number): void {
    this.bytes.fill(0, offset, Math.min(offset + size, this.used));
    const end = Math.min(offset + size, this.relocatedEnd);
    for (let at = offset; at < end; at++) this.relocations.delete(at);
  }

  finish(size: number): StaticData {
    const bytes = this.bytes.length === this.used ? this.bytes : this.bytes.slice(0, this.used);
    if (this.relocations.size === 0) return plainData(size, bytes);
    const relocations = [...this.relocations.values()];
    return { size, bytes, relocations: relocations.sort((a, b) => a.offset - b.offset) };
  }

  private reserve(end: number): Uint8Array {
    if (end > this.bytes.length) {
      if (end > LARGEST_IMAGE) {
        throw new QuernError(
          "an initializer may reach at most 1 GiB into its object",
          this.position,
        );
      }
      const roomy = Math.max(end * 2, 64);
      const bytes = new Uint8Array(
        this.expectedSize >= end ? Math.min(this.expectedSize, roomy) : roomy,
      );
      bytes.set(this.bytes);
      this.bytes = bytes;
    }
    if (end > this.used) this.used = end;
    return this.bytes;
  }

  private storeInteger(offset: number, size: number, value: Integer): void {
    if (value === 0 || value === 0n) return;
    const bytes = this.reserve(offset + size);
    if (typeof value === "number") {
      let rest = value;
      for (let at = offset; at < offset + size; at++) {
        bytes[at] = rest & 0xff;
        rest = (rest - bytes[at]) / 256;
      }
      return;
    }
    for (let done = 0; done < size; done += 4) {
      const word = Number(BigInt.asIntN(32, value >> BigInt(done * 8)));
      this.storeInteger(offset + done, Math.min(4, size - done), word);
    }
  }

  private storeBits(offset: number, bitField: BitField, value: Integer): void {
    if (value === 0 && offset >= this.used) return;
    const bytes = this.reserve(offset + bitField.bytes);
    let mask = ((1n << BigInt(bitField.width)) - 1n) << BigInt(bitField.shift);
    let bits = (BigInt(value) << BigInt(bitField.shift)) & mask;
    for (let at = offset; mask !== 0n; at++) {
      bytes[at] = (bytes[at] & ~Number(mask & 0xffn)) | Number(bits & 0xffn);
      mask >>= 8n;
      bits >>= 8n;
    }
  }

  private relocate(offset: number, size: number, address: Address | Relocation): void {
    const { target, minus, addend } = address;
    this.reserve(offset + size);
    this.relocations.set(offset, { offset, size, target, minus, addend });
    this.relocatedEnd = Math.max(this.relocatedEnd, offset + size);
  }

  private storeScalar(offset: number, size: number, value: Value): void {
    if (value instanceof Address) {
      this.relocate(offset, size, value);
    } else if (value instanceof ComplexValue) {
      this.storeScalar(offset, size / 2, value.real);
      this.storeScalar(offset + size / 2, size / 2, value.imaginary);
    } else if (value.kind === ExprKind.Integer) {
      this.storeInteger(offset, size, value.value);
    } else if (value.kind === ExprKind.Float) {
      this.storeInteger(offset, size, value.bits);
    }
  }

  private storeAggregate(offset: number, expr: Expr): boolean {
    if (expr.kind === ExprKind.Convert) {
      const { operand, type } = expr;
      if (operand.type.size === type.size && operand.type.kind !== TypeKind.Float) {
        return this.store(offset, null, operand);
      }
    } else if (expr.kind === ExprKind.CompoundLiteral) {
      const { entries } = expr.initializer;
      return entries.every((entry) =>
        this.store(offset + entry.offset, entry.bitField, entry.value),
      );
    }
    const address = this.evaluator.locate(expr);
    const data = this.evaluator.readable(address)?.data;
    if (address === null || data == null || address.addend < 0) return false;
    const start = address.addend;
    const end = start + expr.type.size;
    const copied = data.bytes.subarray(start, end);
    const isZero = copied.every((byte) => byte === 0);
    if (!isZero) this.reserve(offset + copied.length).set(copied, offset);
    for (const relocation of data.relocations) {
      if (relocation.offset < start || relocation.offset >= end) continue;
      this.relocate(offset + relocation.offset - start, relocation.size, relocation);
    }
    return true;
  }
}
