/**
 * The last changes to the IR, after the optimiser: operations that WebAssembly lacks, computed
 * gotos, the bounds checks of jump tables, and `setjmp`.
 */
import { Access } from "../../../ir/access.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Func } from "../../../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../../../ir/ids.ts";
import type { Global } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { ModuleFacts } from "../facts.ts";
import { expandLate } from "./legality.ts";

/** The offsets in a `jmp_buf`; the C library's `longjmp` stores the value, and throws the buffer. */
export enum JumpBuffer {
  Owner = 0,
  Site = 4,
  Value = 8,
}

const SETJMP = /^(_?setjmp|(__)?sigsetjmp)$/;
/** Up to this many unused entries at the start of a table cost less than a subtraction. */
const FEW_ENTRIES = 3;

/** A call of `setjmp`: where it returns to, and the store that is to get that place's number. */
export interface JumpSite {
  readonly block: Block;
  readonly store: Value;
}

/** No library defines it: each call is expanded. */
export function isSetjmp(callee: Global): boolean {
  return SETJMP.test(callee.name) && !callee.isDefined();
}

export class Reshaper {
  readonly sites: JumpSite[] = [];
  /** Holds what `setjmp` returns. Its address tells this run of the function from all others. */
  jumpValue = NO_VALUE;
  private readonly builder: Builder;

  constructor(
    private readonly fn: Func,
    private readonly facts: ModuleFacts,
  ) {
    this.builder = new Builder(fn);
  }

  run(): void {
    const { fn, builder } = this;
    const setjmps: Value[] = [];
    for (const block of fn.layout?.order ?? []) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; ) {
        const previous = fn.previous(inst);
        const replacement = expandLate(builder, this.facts.instructions, inst);
        if (replacement === NO_VALUE) {
          if (fn.callsReturnsTwice && this.callsSetjmp(inst)) setjmps.push(inst);
          inst = fn.next(inst);
          continue;
        }
        fn.replace(inst, replacement);
        // What was built may need expanding in turn.
        inst = previous === NO_VALUE ? fn.firstInstruction(block) : fn.next(previous);
      }
      const op = fn.op(fn.terminator(block));
      if (op === Op.IndirectJump) this.jumpByNumber(block);
      else if (op === Op.JumpTable) this.absorbBoundsCheck(block);
    }
    // From the last, so that each split moves few instructions.
    for (const call of setjmps.reverse()) this.expandSetjmp(call);
  }

  private callsSetjmp(inst: Value): boolean {
    const { fn } = this;
    if (fn.op(inst) !== Op.Call || fn.op(fn.first(inst)) !== Op.GlobalAddress) return false;
    const callee = this.facts.module.globals[fn.immediate(fn.first(inst))];
    return isSetjmp(callee) && fn.argumentCount(inst) > 0;
  }

  private expandSetjmp(call: Value): void {
    const { fn, builder } = this;
    this.jumpValue ||= fn.slotAddress(fn.addSlot(4, 4));
    const buffer = fn.argument(call, 0);
    builder.at(call).store(this.jumpValue, fn.zero(Type.I32));
    builder.store(buffer, this.jumpValue, JumpBuffer.Owner);
    const store = builder.store(buffer, fn.zero(Type.I32), JumpBuffer.Site);
    const stack = builder.emit(Op.StackSave, Type.Ptr);
    const before = fn.blockOf(call);
    const block = fn.splitBefore(call);
    builder.atEnd(before).jump(block);
    builder.at(call).emit(Op.StackRestore, Type.Void, stack);
    fn.replace(call, builder.load(Type.I32, this.jumpValue, 0, Access.Volatile));
    this.sites.push({ block, store });
  }

  private jumpByNumber(block: Block): void {
    const { fn, builder } = this;
    const jump = fn.terminator(block);
    const numbers = fn.table(jump).map((label) => this.facts.labelNumbers[label]);
    if (numbers.length === 0) {
      fn.rewrite(jump, Op.Trap, NO_VALUE);
      return;
    }
    const least = numbers.reduce((one, other) => Math.min(one, other));
    const first = least <= FEW_ENTRIES ? 0 : least;
    const table: number[] = [];
    numbers.forEach((number, way) => {
      while (table.length <= number - first) table.push(0);
      table[number - first] = way;
    });
    const index = builder.at(jump).offset(fn.first(jump), -first);
    fn.rewrite(jump, Op.JumpTable, index, NO_VALUE, fn.lists.create(table));
  }

  /** `br_table` takes its last entry for any index past the end, so that entry does the check. */
  private absorbBoundsCheck(block: Block): void {
    const { fn } = this;
    const jump = fn.terminator(block);
    const isBare = fn.firstInstruction(block) === jump && fn.parameterCount(block) === 0;
    if (!isBare || fn.incomingCount(block) !== 1) return;
    const entrance = fn.firstIncoming(block);
    const checker = fn.edgeSource(entrance);
    const branch = fn.terminator(checker);
    if (fn.op(branch) !== Op.Branch) return;
    const test = fn.first(branch);
    const way = fn.edgeIndex(entrance);
    const table = fn.table(jump);
    if (fn.op(test) !== (way === 0 ? Op.ULe : Op.UGt) || fn.first(test) !== fn.first(jump)) return;
    if (!fn.isInteger(fn.second(test), table.length - 1)) return;

    const count = fn.successorCount(block);
    const edges = Array.from({ length: count }, (_, index): Edge => fn.edge(block, index));
    const exits = [...edges, fn.edge(checker, 1 - way)].map((edge) => ({
      target: fn.edgeTarget(edge),
      values: fn.edgeArguments(edge),
    }));
    const index = fn.first(jump);
    fn.removeTerminator(checker);
    fn.removeBlock(block);
    const extended = fn.lists.create([...table, count]);
    this.builder.atEnd(checker).emit(Op.JumpTable, Type.Void, index, NO_VALUE, extended);
    for (const { target, values } of exits) fn.addEdge(checker, target, values);
  }
}
