/** Adds checks at the end of the open block: a test inline, and what follows a failure out of line. */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import type { Module } from "../../ir/module.ts";
import { BranchHint, Op } from "../../ir/ops.ts";
import { scalarSignature } from "../../ir/signature.ts";
import { integerOfSize, isInteger, sizeOf, Type } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";
import type { Check } from "./checks.ts";
import { declareRoutine, Routine, SiteFlag } from "./runtime.ts";
import { loadShadow, SHADOW_MARGIN } from "./shadow.ts";
import type { SiteTable } from "./sites.ts";

export class Emitter {
  readonly module: Module;
  readonly fn: Func;
  readonly builder: Builder;
  /** The source position of what is being checked, with the calls that it was inlined at. */
  position = 0;

  constructor(
    context: FunctionContext,
    readonly sites: SiteTable,
    private readonly checks: number,
  ) {
    this.module = context.module;
    this.fn = context.fn;
    this.builder = context.builder;
  }

  /** Whether the function gets any of these checks. */
  has(checks: Check): boolean {
    return (this.checks & checks) !== 0;
  }

  moveTo(position: number): void {
    this.position = position;
    const { module } = this;
    this.builder.position = module.debug === null ? module.innermostPosition(position) : position;
  }

  site(size = 0, flags = SiteFlag.None): Value {
    return this.record(this.sites.at(this.position, size, flags));
  }

  /** The address of a record of the site table. */
  record(offset: number): Value {
    return this.fn.globalAddress(this.sites.global.id, offset);
  }

  routine(name: string, kind: Routine): Value {
    return this.fn.globalAddress(declareRoutine(this.module, name, kind).id);
  }

  call(name: string, kind: Routine, values: readonly Value[], result = Type.Void): Value {
    const types = values.map((value) => this.fn.type(value));
    return this.builder.call(this.routine(name, kind), scalarSignature(types, result), values);
  }

  /** Runs `emitRare` if the condition holds, and goes on either way. */
  rarely(condition: Value, emitRare: () => void): void {
    this.zerosUnless(condition, 0, () => {
      emitRare();
      return [];
    });
  }

  /** Some `i64` values: what `emitRare` computes if the condition holds, and otherwise zeros. */
  zerosUnless(condition: Value, count: number, emitRare: () => Value[]): Value[] {
    const { fn, builder } = this;
    const rare = fn.addBlock();
    const join = fn.addBlock();
    const zeros: Value[] = [];
    const results: Value[] = [];
    while (zeros.length < count) {
      zeros.push(fn.zero(Type.I64));
      results.push(fn.addParameter(join, Type.I64));
    }
    builder.branch(condition, rare, join, BranchHint.Unlikely, [], zeros);
    builder.atEnd(rare);
    builder.jump(join, emitRare());
    builder.atEnd(join);
    return results;
  }

  /** Calls a routine that reports and never returns, if the condition holds. */
  failIf(condition: Value, routine: string, emitArguments: () => Value[]): void {
    const { fn, builder } = this;
    const failure = fn.addBlock();
    const rest = fn.addBlock();
    builder.branch(condition, failure, rest, BranchHint.Unlikely);
    builder.atEnd(failure);
    this.call(routine, Routine.Reports, emitArguments());
    builder.unreachable();
    builder.atEnd(rest);
  }

  isNonZero(value: Value): Value {
    return this.builder.binary(Op.Ne, value, this.fn.zero(this.fn.type(value)));
  }

  /** Either may be `NO_VALUE`, which stands for zero. Integers of two widths give an `i64`. */
  or(one: Value, other: Value): Value {
    if (one === NO_VALUE || one === other) return other;
    if (other === NO_VALUE) return one;
    if (this.fn.type(one) === this.fn.type(other)) return this.builder.binary(Op.Or, one, other);
    return this.builder.binary(Op.Or, this.bitsOf(one), this.bitsOf(other));
  }

  /** The bits of a scalar as an `i64`; zero for one that is wider. */
  bitsOf(value: Value): Value {
    const { fn, builder } = this;
    const size = sizeOf(fn.type(value), fn.target);
    if (size > 8) return fn.zero(Type.I64);
    const isPlain = isInteger(fn.type(value));
    const integer = isPlain ? value : builder.emit(Op.Bitcast, integerOfSize(size), value);
    return builder.resize(Type.I64, integer, false);
  }

  addressAsWord(pointer: Value): Value {
    return this.builder.convert(Op.Bitcast, this.builder.word, pointer);
  }

  /** An integer that is zero exactly if the shadow of the bytes at `pointer + offset` is. */
  readShadow(pointer: Value, offset: number, size: number): Value {
    const { builder } = this;
    if (Math.abs(offset) >= SHADOW_MARGIN) {
      return this.readShadow(builder.offset(pointer, offset), 0, size);
    }
    const width = Math.min(8, 1 << (31 - Math.clz32(size)));
    let bits = NO_VALUE;
    for (let start = 0; start < size; start += width) {
      const at = offset + Math.min(start, size - width);
      bits = this.or(bits, loadShadow(builder, integerOfSize(width), pointer, at));
    }
    return bits;
  }
}
