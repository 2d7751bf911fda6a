/**
 * Duplicates blocks within a function, and then restores SSA form: a value defined in a duplicated
 * block becomes a variable with one definition in each copy. Jump threading, loop rotation and
 * unrolling each make a batch of copies and pay for one repair.
 */
import { Copier } from "../../ir/copy.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../../ir/ids.ts";
import { noteJoins, settleNotes, type VariableNote } from "../../ir/variable-notes.ts";
import { removeUnreachableBlocks } from "../clean-graph.ts";
import type { FunctionContext } from "../context.ts";
import { Chains, END } from "./chains.ts";
import { SsaBuilder } from "./ssa.ts";

/** A use is an instruction and an operand index, or an edge and an argument index, negated. */
const EDGE_USE = -1;

export class Duplicator {
  private readonly context: FunctionContext;
  private readonly fn: Func;
  private readonly copier: Copier;
  private readonly valueCount: number;
  /** For each original value, its copies. */
  private readonly copies: Chains;
  private readonly originals: Value[] = [];

  constructor(context: FunctionContext) {
    this.context = context;
    this.fn = context.fn;
    this.copier = new Copier(this.fn, this.fn);
    this.valueCount = this.fn.valueCount;
    this.copies = new Chains(this.fn, this.valueCount);
  }

  /**
   * Copies blocks that were there before the batch began, given with dominators first. Edges among
   * them join the copies, except those back to the first. Nothing leads to the copies yet.
   */
  duplicate(blocks: readonly Block[]): Block[] {
    const { fn, copier } = this;
    const result = blocks.map((block) => copier.declareBlock(block));
    for (let index = 0; index < blocks.length; index++) copier.fillBlock(blocks[index]);
    for (const edge of fn.incomingEdges(result[0])) this.reroute(edge, blocks[0]);
    for (const block of blocks) {
      for (const parameter of fn.parameters(block)) this.record(parameter);
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        this.record(inst);
      }
      copier.forgetBlock(block);
    }
    return result;
  }

  /** Gives a value another definition, in a block that does not use it. */
  define(original: Value, definition: Value): void {
    if (this.copies.first(original) === END) this.originals.push(original);
    this.copies.add(original, definition);
  }

  /** Sends an edge, with its arguments, to a copy of its target or back to the original. */
  reroute(edge: Edge, target: Block): void {
    this.fn.redirect(edge, target, this.fn.edgeArguments(edge));
  }

  /** Makes each use of a duplicated value see whichever copy reaches it. */
  repair(): void {
    const { fn, copies } = this;
    const { graph } = this.context;
    removeUnreachableBlocks(this.context);
    const order = graph.order();
    const uses = this.findUses(order.reversePostorder);
    const ssa = new SsaBuilder(fn, graph.dominators());
    const notes = this.noteCopies();
    for (const original of this.originals) {
      if (uses.first(original) === END) continue;
      const firstJoin = fn.valueCount;
      ssa.begin(fn.type(original));
      if (order.isReachable(fn.blockOf(original))) ssa.define(fn.blockOf(original), original);
      for (let link = copies.first(original); link !== END; link = copies.next(link)) {
        const copy = copies.item(link) as Value;
        if (order.isReachable(fn.blockOf(copy))) ssa.define(fn.blockOf(copy), copy);
      }
      for (let link = uses.first(original); link !== END; link = uses.next(link)) {
        const user = uses.item(link);
        const index = uses.detail(link);
        if (index >= 0) {
          fn.setOperand(user as Value, index, ssa.valueAtEntry(fn.blockOf(user as Value)));
        } else {
          const value = ssa.valueAtEntry(fn.edgeSource(user as Edge));
          fn.setEdgeArgument(user as Edge, EDGE_USE - index, value);
        }
      }
      ssa.finish();
      for (const { variable, holding } of notes.get(original) ?? [])
        noteJoins(fn, firstJoin, variable, holding);
    }
  }

  /** Gives the copies their originals' variables. Returns the notes on each original. */
  private noteCopies(): Map<Value, VariableNote[]> {
    const { fn, copies } = this;
    const byValue = new Map<Value, VariableNote[]>();
    for (const note of fn.notes.length === 0 ? [] : [...settleNotes(fn)]) {
      const { value } = note;
      if (value >= this.valueCount || copies.first(value) === END) continue;
      if (!byValue.get(value)?.push(note)) byValue.set(value, [note]);
      for (let link = copies.first(value); link !== END; link = copies.next(link))
        fn.notes.push({ ...note, value: copies.item(link) as Value });
    }
    return byValue;
  }

  private record(original: Value): void {
    this.define(original, this.copier.value(original));
  }

  /** The uses of duplicated values outside their own blocks. */
  private findUses(blocks: readonly Block[]): Chains {
    const { fn } = this;
    const uses = new Chains(this.fn, this.valueCount);
    for (let rank = 0; rank < blocks.length; rank++) {
      const block = blocks[rank];
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
          const value = fn.operand(inst, index);
          if (this.needsRepair(value, block)) uses.add(value, inst, index);
        }
      }
      for (let way = 0; way < fn.successorCount(block); way++) {
        const edge = fn.edge(block, way);
        for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
          const value = fn.edgeArgument(edge, index);
          if (this.needsRepair(value, block)) uses.add(value, edge, EDGE_USE - index);
        }
      }
    }
    return uses;
  }

  private needsRepair(value: Value, user: Block): boolean {
    return (
      value < this.valueCount && this.copies.first(value) !== END && this.fn.blockOf(value) !== user
    );
  }
}
