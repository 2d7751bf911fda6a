/**
 * What the branches taken to reach a block say about values there. A walk of the dominator tree
 * enters each block in turn; facts sit on a stack and are dropped when the walk leaves their scope.
 */
import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../../ir/ids.ts";
import { enlarged } from "../../ir/lists.ts";
import { Linkage, type Module } from "../../ir/module.ts";
import { isGeneral } from "../../ir/odds.ts";
import { isIntegerComparison, mirrorComparison, negateComparison, Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";
import { isBoolean, possibleBits } from "./bits.ts";

export enum Truth {
  False,
  True,
  Unknown,
}

/** A fact says `subject op other`. */
enum Field {
  Subject,
  Op,
  Other,
  Older,
  Count,
}

/** How many of the newest facts about one value are consulted. */
const MOST_FACTS = 8;

// Two integers are equal, or differ in one of four ways. Each comparison allows some of these.
const EQUAL = 1;
const SIGNED_LESS = 0b00110;
const SIGNED_GREATER = 0b11000;
const UNSIGNED_LESS = 0b01010;
const UNSIGNED_GREATER = 0b10100;
const ANY_ORDER = 0b11111;
/** Indexed by the comparison's distance from `Eq`. */
const ORDERS = [EQUAL, SIGNED_LESS, SIGNED_GREATER, UNSIGNED_LESS, UNSIGNED_GREATER].flatMap(
  (orders) => [orders, ANY_ORDER & ~orders],
);

export class Facts {
  private readonly fn: Func;
  private readonly module: Module;
  private readonly dominators: Dominators;
  /** By value: where its newest fact is on the stack, or 0. */
  private newest: Int32Array;
  private readonly stack: number[] = [0];
  private height = 1;
  private readonly scopes: Block[] = [];
  private readonly scopeHeights: number[] = [];

  constructor({ fn, module }: FunctionContext, dominators: Dominators) {
    this.fn = fn;
    this.module = module;
    this.dominators = dominators;
    this.newest = fn.sideTable(fn.valueCount + 16);
  }

  /** Moves on to a block that is later in the dominators' `treeOrder`. */
  enter(block: Block): void {
    const { fn, scopes } = this;
    while (scopes.length > 0 && !this.dominators.dominates(scopes[scopes.length - 1], block)) {
      scopes.pop();
      this.rewind(this.scopeHeights.pop() ?? 1);
    }
    if (fn.incomingCount(block) !== 1) return;
    scopes.push(block);
    this.scopeHeights.push(this.follow(fn.firstIncoming(block)));
  }

  /** Adds what taking an edge shows. Returns a mark to `rewind` to. */
  follow(edge: Edge): number {
    const { fn } = this;
    const mark = this.height;
    const terminator = fn.terminator(fn.edgeSource(edge));
    if (fn.op(terminator) === Op.Branch && !isGeneral(fn, edge))
      this.assume(fn.first(terminator), fn.edgeIndex(edge) === 0, 0);
    return mark;
  }

  rewind(mark: number): void {
    while (this.height > mark) {
      this.height -= Field.Count;
      this.newest[this.stack[this.height + Field.Subject]] = this.stack[this.height + Field.Older];
    }
  }

  /** The integer constant that the value is known to equal, or else the value. */
  constantFor(value: Value): Value {
    const fact = this.newestFact(value);
    if (fact === 0 || this.stack[fact + Field.Op] !== Op.Eq) return value;
    const other = this.stack[fact + Field.Other] as Value;
    return this.fn.op(other) === Op.Integer ? other : value;
  }

  /** Whether a scalar integer comparison holds here. */
  decide(op: Op, left: Value, right: Value): Truth {
    const { fn, stack } = this;
    let orders = left === right ? EQUAL : ANY_ORDER;
    let fact = this.newestFact(left);
    for (
      let count = 0;
      fact !== 0 && count < MOST_FACTS;
      count++, fact = stack[fact + Field.Older]
    ) {
      if (stack[fact + Field.Other] === right) orders &= ORDERS[stack[fact + Field.Op] - Op.Eq];
    }
    if (fn.isSmallInteger(right)) orders &= this.ordersAgainst(left, fn.low(right));
    const wanted = ORDERS[op - Op.Eq];
    if ((orders & wanted) === 0) return Truth.False;
    return (orders & ~wanted) === 0 ? Truth.True : Truth.Unknown;
  }

  /** How the value can stand to a constant, going by the range that it lies in. */
  private ordersAgainst(value: Value, constant: number): number {
    const { fn, stack } = this;
    if (constant === 0 && this.isRealAddress(value)) return UNSIGNED_GREATER;
    // Bounds beyond 32 bits are as good as infinite, since the constant is within them.
    let low = -(2 ** 32);
    let high = 2 ** 32;
    const bits = possibleBits(fn, value);
    if (fn.isSmallInteger(value)) {
      low = high = bits;
    } else if (bits >= 0) {
      low = 0;
      high = bits;
    } else if (fn.op(value) === Op.ZeroExtend) {
      low = 0;
    } else if (fn.op(value) === Op.SignExtend && fn.type(fn.first(value)) <= Type.I32) {
      high = 2 ** (bitWidth(fn.type(fn.first(value))) - 1) - 1;
      low = -high - 1;
    }
    let fact = this.newestFact(value);
    for (
      let count = 0;
      fact !== 0 && count < MOST_FACTS;
      count++, fact = stack[fact + Field.Older]
    ) {
      const other = stack[fact + Field.Other] as Value;
      if (!fn.isSmallInteger(other)) continue;
      const bound = fn.low(other);
      const op = stack[fact + Field.Op];
      if (op >= Op.ULt && (bound < 0 || (low < 0 && (op === Op.UGt || op === Op.UGe)))) continue;
      if (op === Op.ULt || op === Op.ULe) low = Math.max(low, 0);
      if (op === Op.Eq || op === Op.SLe || op === Op.ULe) high = Math.min(high, bound);
      if (op === Op.Eq || op === Op.SGe || op === Op.UGe) low = Math.max(low, bound);
      if (op === Op.SLt || op === Op.ULt) high = Math.min(high, bound - 1);
      if (op === Op.SGt || op === Op.UGt) low = Math.max(low, bound + 1);
      if (op === Op.Ne && low === bound) low++;
    }
    const mayEqual = low <= constant && constant <= high && (constant & ~bits) === 0;
    let orders = mayEqual ? EQUAL : 0;
    // The signed and unsigned orders agree on numbers of the same sign, and only on those.
    const sameSignLow = constant >= 0 ? Math.max(low, 0) : low;
    const sameSignHigh = constant < 0 ? Math.min(high, -1) : high;
    if (sameSignLow < constant) orders |= SIGNED_LESS & UNSIGNED_LESS;
    if (sameSignHigh > constant) orders |= SIGNED_GREATER & UNSIGNED_GREATER;
    if (constant >= 0 && low < 0) orders |= SIGNED_LESS & UNSIGNED_GREATER;
    if (constant < 0 && high >= 0) orders |= SIGNED_GREATER & UNSIGNED_LESS;
    return orders;
  }

  private isRealAddress(value: Value): boolean {
    const { fn } = this;
    if (fn.op(value) !== Op.GlobalAddress) return fn.op(value) === Op.SlotAddress;
    return this.module.globals[fn.immediate(value)].linkage !== Linkage.Weak;
  }

  private assume(condition: Value, holds: boolean, depth: number): void {
    const { fn } = this;
    const op = fn.op(condition);
    this.push(condition, Op.Eq, fn.integer(Type.I32, holds ? 1 : 0));
    if (isIntegerComparison(op)) {
      const known = holds ? op : negateComparison(op);
      this.push(fn.first(condition), known, fn.second(condition));
      this.push(fn.second(condition), mirrorComparison(known), fn.first(condition));
    } else if (op === (holds ? Op.And : Op.Or) && depth < 2) {
      for (const part of [fn.first(condition), fn.second(condition)]) {
        if (isBoolean(fn, part)) this.assume(part, holds, depth + 1);
      }
    }
  }

  private push(subject: Value, op: Op, other: Value): void {
    if (subject === NO_VALUE || this.fn.isConstant(subject)) return;
    if (subject >= this.newest.length) this.newest = enlarged(this.newest, subject + 1);
    const { stack, height } = this;
    stack[height + Field.Subject] = subject;
    stack[height + Field.Op] = op;
    stack[height + Field.Other] = other;
    stack[height + Field.Older] = this.newest[subject];
    this.newest[subject] = height;
    this.height += Field.Count;
  }

  private newestFact(value: Value): number {
    return value < this.newest.length ? this.newest[value] : 0;
  }
}
