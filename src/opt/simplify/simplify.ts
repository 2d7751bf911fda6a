/**
 * The main scalar pass. One walk of the dominator tree folds and propagates constants, applies the
 * rewrite rules, decides comparisons from the branches above them, numbers values, forwards loads
 * and drops branches that cannot be taken. Each feeds the others as it goes. Needs dominators; it
 * only removes edges, which leaves them sound until the end.
 */
import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, ENTRY, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute } from "../../ir/module.ts";
import { invertedFlags } from "../../ir/odds.ts";
import {
  fixedOperandCount,
  hasTrait,
  isIntegerComparison,
  Op,
  TailCall,
  Trait,
} from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { callAttributes, isVolatile } from "../analysis/effects.ts";
import { Facts, Truth } from "../analysis/facts.ts";
import { removeUnreachableBlocks } from "../clean-graph.ts";
import type { FunctionContext } from "../context.ts";
import { extractPiece, isPieceOf } from "../transform/pieces.ts";
import { absorbOffset, narrowUpdate } from "./addresses.ts";
import { Available } from "./available.ts";
import { loadConstant } from "./constant-data.ts";
import { MemoryContents } from "./forward-loads.ts";
import { compareInline, foldStringLength } from "./library-calls.ts";
import { smallRight } from "./rule.ts";
import { applyRules } from "./rules.ts";

/** How many rewrites one instruction may set off, in case rules ever undo each other. */
const MOST_REWRITES = 64;

export function simplify(context: FunctionContext): boolean {
  removeUnreachableBlocks(context);
  return new Simplifier(context).run();
}

/** The edge that a `Branch` or `Switch` takes for an integer constant. */
export function edgeTaken(fn: Func, block: Block, constant: Value): Edge {
  const terminator = fn.terminator(block);
  if (fn.op(terminator) === Op.Branch) return fn.edge(block, fn.low(constant) !== 0 ? 0 : 1);
  const value = BigInt.asIntN(bitWidth(fn.type(constant)), fn.bits(constant));
  const taken = fn.switchCases(terminator).find(({ low, high }) => low <= value && value <= high);
  return fn.edge(block, taken?.edge ?? 0);
}

class Simplifier {
  private readonly context: FunctionContext;
  private readonly fn: Func;
  private readonly builder: Builder;
  private readonly dominators: Dominators;
  private readonly facts: Facts;
  private readonly available: Available;
  private readonly memory: MemoryContents;
  private changed = false;

  constructor(context: FunctionContext) {
    this.context = context;
    this.fn = context.fn;
    this.builder = context.builder;
    this.dominators = context.graph.dominators();
    this.facts = new Facts(context, this.dominators);
    this.available = new Available(this.fn, this.dominators);
    this.memory = new MemoryContents(context);
  }

  run(): boolean {
    const { fn, dominators } = this;
    const blocks = dominators.treeOrder;
    let dead = ENTRY;
    for (let index = 0; index < blocks.length; index++) {
      const block = blocks[index];
      const isUnderDead = dead !== ENTRY && dominators.dominates(dead, block);
      if (isUnderDead || !this.canBeEntered(block)) {
        if (!isUnderDead) dead = block;
        fn.removeBlock(block);
        continue;
      }
      this.facts.enter(block);
      if (block !== ENTRY) this.simplifyParameters(block);
      this.simplifyInstructions(block);
      this.simplifyTerminator(block);
    }
    return this.changed;
  }

  private canBeEntered(block: Block): boolean {
    const { fn } = this;
    for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
      if (!this.dominators.dominates(block, fn.edgeSource(edge))) return true;
    }
    return block === ENTRY;
  }

  private simplifyParameters(block: Block): void {
    const { fn } = this;
    for (let index = fn.parameterCount(block) - 1; index >= 0; index--) {
      const parameter = fn.parameter(block, index);
      const value = this.onlyArgument(block, index) || this.earlierTwin(block, index);
      if (value === NO_VALUE) continue;
      fn.removeParameter(parameter, value);
      this.changed = true;
    }
  }

  /** The one value, other than the parameter itself, that every edge passes. */
  private onlyArgument(block: Block, index: number): Value {
    const { fn } = this;
    const parameter = fn.parameter(block, index);
    let only = NO_VALUE;
    for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
      const value = fn.edgeArgument(edge, index);
      if (value === parameter || value === only) continue;
      if (only !== NO_VALUE) return NO_VALUE;
      only = value;
    }
    // In a cycle that has just been cut off, it could be a value that comes later.
    const home = fn.blockOf(only);
    const isAbove =
      fn.isConstant(only) || (home !== block && this.dominators.dominates(home, block));
    return only !== NO_VALUE && isAbove ? only : NO_VALUE;
  }

  /** A parameter just before this one that gets the same arguments. */
  private earlierTwin(block: Block, index: number): Value {
    const { fn } = this;
    for (let other = index - 1; other >= 0 && other >= index - 8; other--) {
      let edge = fn.firstIncoming(block);
      while (edge !== NO_EDGE && fn.edgeArgument(edge, other) === fn.edgeArgument(edge, index)) {
        edge = fn.nextIncoming(edge);
      }
      if (edge === NO_EDGE) return fn.parameter(block, other);
    }
    return NO_VALUE;
  }

  private simplifyInstructions(block: Block): void {
    const { fn } = this;
    const terminator = fn.terminator(block);
    const firstNewValue = fn.valueCount;
    let original = NO_VALUE;
    let rewrites = 0;
    for (let inst = fn.firstInstruction(block); inst !== terminator; ) {
      if (inst < firstNewValue && inst !== original) {
        original = inst;
        rewrites = 0;
      }
      const previous = fn.previous(inst);
      const result = rewrites < MOST_REWRITES ? this.visit(inst) : NO_VALUE;
      if (result === NO_VALUE) {
        inst = fn.next(inst);
        continue;
      }
      if (result !== inst) fn.replace(inst, result);
      this.changed = true;
      rewrites++;
      // Go back over whatever the rule put before the instruction.
      inst = previous === NO_VALUE ? fn.firstInstruction(block) : fn.next(previous);
    }
  }

  /** Returns what a rule does; see rule.ts. */
  private visit(inst: Value): Value {
    const op = this.fn.op(inst);
    if (hasTrait(op, Trait.Pure)) return this.visitPure(inst);
    if (op === Op.Load) return this.visitLoad(inst);
    if (op === Op.Store) return this.visitStore(inst);
    return op === Op.Call ? this.visitCall(inst) : NO_VALUE;
  }

  private visitPure(inst: Value): Value {
    const { fn, facts } = this;
    const op = fn.op(inst);
    for (let index = fixedOperandCount(op) - 1; index >= 0; index--) {
      const operand = fn.operand(inst, index);
      const constant = facts.constantFor(operand);
      // A pointer stays itself, so that what is derived from it keeps its object.
      if (constant === operand || op === Op.PtrAdd) continue;
      fn.setOperand(inst, index, constant);
      this.changed = true;
    }
    const rewritten = applyRules(this.builder.at(inst), inst);
    if (rewritten !== NO_VALUE) return rewritten;
    if (isIntegerComparison(op) && fn.type(inst) === Type.I32) {
      const truth = facts.decide(op, fn.first(inst), fn.second(inst));
      if (truth !== Truth.Unknown) return fn.integer(Type.I32, truth);
      const testsCall = op <= Op.Ne && fn.op(fn.first(inst)) === Op.Call;
      const inline = testsCall ? compareInline(this.context.module, this.builder, inst) : NO_VALUE;
      if (inline !== NO_VALUE) return inline;
    }
    return this.numberValue(inst);
  }

  private numberValue(inst: Value): Value {
    const { fn } = this;
    const earlier = this.available.find(inst);
    if (earlier === NO_VALUE) this.available.add(inst);
    else fn.setFlags(earlier, fn.flags(earlier) & fn.flags(inst));
    return earlier;
  }

  private visitLoad(load: Value): Value {
    const { fn, builder } = this;
    if (absorbOffset(fn, load) !== NO_VALUE) return load;
    if (isVolatile(fn, load)) return NO_VALUE;
    const constant = loadConstant(this.context.module, fn, load);
    if (constant !== NO_VALUE) return constant;
    const held = this.heldValue(load);
    if (held !== NO_VALUE && isPieceOf(builder, fn.type(load), 0, fn.type(held))) {
      return extractPiece(builder.at(load), held, 0, fn.type(load));
    }
    this.available.add(load);
    return NO_VALUE;
  }

  private visitStore(store: Value): Value {
    const { fn } = this;
    if (absorbOffset(fn, store) !== NO_VALUE) return store;
    if (isVolatile(fn, store)) return NO_VALUE;
    if (narrowUpdate(this.builder.at(store), store) !== NO_VALUE) return store;
    const value = fn.second(store);
    const earlier = this.available.find(store);
    const isRepeat =
      earlier === value || (fn.op(earlier) === Op.Store && fn.second(earlier) === value);
    if (
      fn.op(value) === Op.Undefined ||
      (isRepeat && this.memory.stillHeld(earlier, store) === value)
    ) {
      return value;
    }
    this.available.add(store);
    return NO_VALUE;
  }

  private heldValue(load: Value): Value {
    const earlier = this.available.find(load);
    if (earlier !== NO_VALUE) return this.memory.stillHeld(earlier, load);
    const address = this.fn.first(load);
    const cell = this.fn.op(address) === Op.CellAddress ? this.fn.first(address) : NO_VALUE;
    return this.fn.op(cell) === Op.Allocate ? this.memory.stillHeld(cell, load) : NO_VALUE;
  }

  private visitCall(call: Value): Value {
    const { fn } = this;
    const { module } = this.context;
    if (fn.type(call) === Type.Void || fn.flags(call) !== TailCall.No) return NO_VALUE;
    if (callAttributes(module, fn, call) & Attribute.ReadsNothing) return this.numberValue(call);
    return foldStringLength(module, fn, call);
  }

  private simplifyTerminator(block: Block): void {
    const { fn } = this;
    const terminator = fn.terminator(block);
    const op = fn.op(terminator);
    if (op !== Op.Branch && op !== Op.Switch) return;
    const value = this.facts.constantFor(fn.first(terminator));
    if (fn.op(value) === Op.Integer) {
      fn.keepOnlyEdge(edgeTaken(fn, block, value));
      this.changed = true;
    } else if (op === Op.Branch && smallRight(fn, value, Op.Xor) === 1) {
      invertBranch(fn, block, fn.first(value));
      this.changed = true;
    }
  }
}

/** Exchanges a branch's edges, and makes it test the opposite condition. */
function invertBranch(fn: Func, block: Block, opposite: Value): void {
  const branch = fn.terminator(block);
  const [taken, other] = [fn.edge(block, 0), fn.edge(block, 1)];
  const target = fn.edgeTarget(taken);
  const values = fn.edgeArguments(taken);
  fn.redirect(taken, fn.edgeTarget(other), fn.edgeArguments(other));
  fn.redirect(other, target, values);
  fn.setOperand(branch, 0, opposite);
  fn.setFlags(branch, invertedFlags(fn.flags(branch)));
}
