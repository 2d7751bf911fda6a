/**
 * Builds SSA form for one variable at a time, given the blocks that define it. Joins are the
 * iterated dominance frontier of those blocks, and a join gets a parameter only when a lookup
 * reaches it, so the result is pruned without a liveness analysis.
 */
import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Type } from "../../ir/types.ts";
import { Chains, END } from "./chains.ts";

/** What is known of a block. Each `Stamp` says which variable the knowledge is about. */
enum Field {
  ExitStamp,
  ExitValue,
  JoinStamp,
  JoinValue,
  Count,
}

export class SsaBuilder {
  private readonly fn: Func;
  private readonly dominators: Dominators;
  private readonly state: Int32Array;
  private frontiers: Chains | null = null;
  private variable = 0;
  private type = Type.Void;
  /** Defining blocks whose frontiers are still to be marked. */
  private readonly unmarked: Block[] = [];
  /** Joins whose new parameter still lacks its arguments. */
  private readonly unfilled: Block[] = [];

  /** The function must have no unreachable blocks. */
  constructor(fn: Func, dominators: Dominators) {
    this.fn = fn;
    this.dominators = dominators;
    this.state = fn.sideTable(fn.blockCount * Field.Count);
  }

  /** Starts a variable. Call `define` for each of its blocks, then look values up, then `finish`. */
  begin(type: Type): void {
    this.variable++;
    this.type = type;
  }

  /** Gives the variable's value at the end of a block. */
  define(block: Block, value: Value): void {
    this.remember(block, value);
    this.unmarked.push(block);
  }

  valueAtEntry(block: Block): Value {
    if (this.unmarked.length > 0) this.markJoins();
    if (this.get(block, Field.JoinStamp) === this.variable) return this.parameterOf(block);
    if (block === ENTRY) return this.fn.undefinedValue(this.type);
    return this.valueAtExit(this.dominators.parent(block));
  }

  finish(): void {
    const { fn, unfilled } = this;
    for (let join = unfilled.pop(); join !== undefined; join = unfilled.pop()) {
      for (let edge = fn.firstIncoming(join); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
        fn.addEdgeArgument(edge, this.valueAtExit(fn.edgeSource(edge)));
      }
    }
  }

  private valueAtExit(block: Block): Value {
    const { dominators, variable } = this;
    let source = block;
    while (
      source !== ENTRY &&
      this.get(source, Field.ExitStamp) !== variable &&
      this.get(source, Field.JoinStamp) !== variable
    ) {
      source = dominators.parent(source);
    }
    const isKnown = this.get(source, Field.ExitStamp) === variable;
    const value = isKnown
      ? (this.get(source, Field.ExitValue) as Value)
      : this.valueAtEntry(source);
    for (let passed = block; passed !== source; passed = dominators.parent(passed)) {
      this.remember(passed, value);
    }
    return this.fn.resolve(value);
  }

  private parameterOf(join: Block): Value {
    if (this.get(join, Field.JoinValue) === NO_VALUE) {
      this.set(join, Field.JoinValue, this.fn.addParameter(join, this.type));
      this.unfilled.push(join);
    }
    return this.get(join, Field.JoinValue) as Value;
  }

  private markJoins(): void {
    const { unmarked } = this;
    // What the entry alone defines is the same everywhere.
    if (unmarked.length === 1 && unmarked[0] === ENTRY) unmarked.pop();
    for (let block = unmarked.pop(); block !== undefined; block = unmarked.pop()) {
      this.frontiers ??= this.findFrontiers();
      const { frontiers } = this;
      for (let link = frontiers.first(block); link !== END; link = frontiers.next(link)) {
        const join = frontiers.item(link) as Block;
        if (this.get(join, Field.JoinStamp) === this.variable) continue;
        this.set(join, Field.JoinStamp, this.variable);
        this.set(join, Field.JoinValue, NO_VALUE);
        unmarked.push(join);
      }
    }
  }

  private findFrontiers(): Chains {
    const { fn, dominators } = this;
    const frontiers = new Chains(this.fn, fn.blockCount);
    for (const join of dominators.treeOrder) {
      if (fn.incomingCount(join) < 2) continue;
      const top = dominators.parent(join);
      for (let edge = fn.firstIncoming(join); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
        for (let block = fn.edgeSource(edge); block !== top; block = dominators.parent(block)) {
          const latest = frontiers.first(block);
          if (latest !== END && frontiers.item(latest) === join) break;
          frontiers.add(block, join);
        }
      }
    }
    return frontiers;
  }

  private remember(block: Block, value: Value): void {
    this.set(block, Field.ExitStamp, this.variable);
    this.set(block, Field.ExitValue, value);
  }

  private get(block: Block, field: Field): number {
    return this.state[block * Field.Count + field];
  }

  private set(block: Block, field: Field, word: number): void {
    this.state[block * Field.Count + field] = word;
  }
}
