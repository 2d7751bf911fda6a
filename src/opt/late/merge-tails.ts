/**
 * For size: where several blocks end alike before they meet, or before the program stops, they share
 * that end. It is taken an instruction at a time, and operands that differ become parameters, so one
 * call of an error routine can serve many messages. Spoils the graph's analyses.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { fixedOperandCount, hasTrait, isPredicate, Op, Trait } from "../../ir/ops.ts";
import { Extension } from "../../ir/signature.ts";
import { isVolatile } from "../analysis/effects.ts";
import { countUses } from "../analysis/uses.ts";
import type { FunctionContext } from "../context.ts";

/** With more values passed to a join than this, the work on each instruction would add up. */
const MOST_PARAMETERS = 24;

export function mergeTails({ fn, graph, builder, options }: FunctionContext): boolean {
  if (!options.forSize || options.keepsCallsApart || fn.callsReturnsTwice) return false;
  const blocks = graph.blocks();
  const pending = blocks.filter((block) => fn.incomingCount(block) > 1);
  const stops = blocks.filter(
    (block) =>
      fn.op(fn.terminator(block)) === Op.Unreachable &&
      fn.previous(fn.terminator(block)) !== NO_VALUE,
  );
  const merger = new TailMerger(builder, countUses(fn, blocks));
  const version = fn.graphVersion;
  for (const group of merger.alike(stops)) pending.push(merger.share(group));
  for (let join = pending.pop(); join !== undefined; join = pending.pop()) {
    if (fn.parameterCount(join) > MOST_PARAMETERS) continue;
    const sources = fn.incomingEdges(join).map((edge) => fn.edgeSource(edge));
    const jumpers = sources.filter((block) => fn.op(fn.terminator(block)) === Op.Jump);
    for (const group of merger.alike(jumpers)) pending.push(merger.share(group));
  }
  return fn.graphVersion !== version;
}

class TailMerger {
  private readonly fn: Func;

  constructor(
    private readonly builder: Builder,
    private readonly uses: Int32Array,
  ) {
    this.fn = builder.fn;
  }

  /** The groups of blocks whose last instructions can become one. */
  alike(blocks: readonly Block[]): Block[][] {
    const groups = new Map<string, Block[]>();
    for (const block of blocks.length > 1 ? blocks : []) {
      const key = this.describe(block);
      if (key !== "" && groups.get(key)?.push(block) === undefined) groups.set(key, [block]);
    }
    return [...groups.values()].filter((group) => group.length > 1 && this.pays(group));
  }

  /** Moves the blocks' last instruction and their way out to a new block, which it returns. */
  share(group: readonly Block[]): Block {
    const { fn, builder } = this;
    const tails = group.map((block) => this.tailOf(block));
    const passed = group.map((block) => this.passedBy(block));
    const shared = fn.addBlock();
    const given = group.map((): Value[] => []);
    const join = (values: readonly Value[]): Value => {
      const [first] = values;
      if (values.some((value) => value !== first)) {
        for (const [index, value] of values.entries()) given[index].push(value);
        return fn.addParameter(shared, fn.type(first));
      }
      if (first < this.uses.length) this.uses[first] -= values.length - 1;
      return first;
    };
    const [kept] = tails;
    for (let index = 0; index < fn.operandCount(kept); index++)
      fn.setOperand(kept, index, join(tails.map((tail) => fn.operand(tail, index))));
    const results = passed[0].map((value, index) =>
      value === kept ? kept : join(passed.map((values) => values[index])),
    );
    const end = fn.terminator(group[0]);
    builder.at(end).atEnd(shared);
    if (fn.op(end) === Op.Jump) builder.jump(fn.successor(group[0], 0), results);
    else builder.unreachable();
    fn.moveBefore(kept, fn.terminator(shared));
    for (const tail of tails.slice(1)) {
      if (fn.flags(tail) !== fn.flags(kept)) fn.setFlags(kept, 0);
      fn.remove(tail);
    }
    for (const [index, block] of group.entries()) {
      fn.removeTerminator(block);
      builder.atEnd(block).jump(shared, given[index]);
    }
    return shared;
  }

  /** The same for blocks whose last instructions differ at most in values that registers hold. */
  private describe(block: Block): string {
    const { fn } = this;
    const tail = this.tailOf(block);
    const op = fn.op(tail);
    const passed = this.passedBy(block);
    const isPlain =
      op === Op.Load || op === Op.Store || (hasTrait(op, Trait.Pure) && !isPredicate(op));
    if (!isPlain && (op !== Op.Call || fn.flags(tail) !== 0)) return "";
    // A safepoint's frame map is in its arguments, which must stay constants.
    if (
      op === Op.Call &&
      fn.callSignature(tail).parameters.at(-1)?.extension === Extension.FrameMap
    )
      return "";
    if (op === Op.Shuffle || op === Op.Select) return "";
    if (this.uses[tail] !== passed.filter((value) => value === tail).length) return "";
    const parts = [op, fn.type(tail)];
    if ((op === Op.Load || op === Op.Store) && isVolatile(fn, tail)) return "";
    for (let index = 0; index < fn.operandCount(tail); index++) {
      const operand = fn.operand(tail, index);
      const isFixed = fn.isConstant(operand) && index < fixedOperandCount(op);
      parts.push(isFixed ? operand : -fn.type(operand));
    }
    const detail = op === Op.Call ? JSON.stringify(fn.callSignature(tail)) : fn.immediate(tail);
    return `${parts} ${detail} ${passed.map((value) => Number(value === tail))}`;
  }

  /** A call's arguments are moved to registers anyway, but for anything else a move is a loss. */
  private pays(group: readonly Block[]): boolean {
    const { fn } = this;
    const tails = group.map((block) => this.tailOf(block));
    const [first] = tails;
    const isCall = fn.op(first) === Op.Call;
    let differences = 0;
    for (let index = 0; index < fn.operandCount(first); index++) {
      const isFolded = (tail: Value): boolean => fn.op(fn.operand(tail, index)) === Op.PtrAdd;
      if (tails.every((tail) => fn.operand(tail, index) === fn.operand(first, index))) continue;
      differences += !isCall && index === 0 && tails.some(isFolded) ? 2 : 1;
    }
    return isCall || differences < 2;
  }

  private tailOf(block: Block): Value {
    return this.fn.previous(this.fn.terminator(block));
  }

  private passedBy(block: Block): Value[] {
    const { fn } = this;
    return fn.successorCount(block) === 0 ? [] : fn.edgeArguments(fn.edge(block, 0));
  }
}
