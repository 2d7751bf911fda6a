/**
 * Places the changes of counts that ownership asks for. A store, a return or an edge takes a count
 * with the reference: the function's own if that is its last use, which is a *move*, and else a new
 * one. Any other count is given up after its last use, or on the edges that leave its range.
 *
 * What a reference holds is a value: the reference itself, or 0 while it has no count.
 */
import type { Builder } from "../../../ir/builder.ts";
import type { Func } from "../../../ir/function.ts";
import { type Block, type Edge, ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { REF_SIZE } from "../../../ir/managed.ts";
import { hasTrait, Op, Trait } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { FunctionContext } from "../../context.ts";
import { SsaBuilder } from "../../transform/ssa.ts";
import { findMovableReferences } from "../references.ts";
import { COLLECTOR_ACCESS } from "../runtime.ts";
import type { CountChanges } from "./changes.ts";
import { isReferenceStore } from "./drops.ts";
import {
  comesCounted,
  Hold,
  Ownership,
  Passing,
  type Reference,
  type Survey,
} from "./ownership.ts";

/** Below this many runs for each of the function's, a change is a call, and exits share code. */
const RARE = 0.02;

/** A pinned reference is released on at most this many edges. */
const MOST_PINNED_EXITS = 8;

interface Holding {
  readonly value: Value;
  readonly held: Value;
}

export class CountPlacer {
  private readonly fn: Func;
  private readonly builder: Builder;
  private readonly blocks: readonly Block[];
  private readonly ownership: Ownership;
  private readonly mayBeCell: Uint8Array;
  private readonly ssa: SsaBuilder;
  private readonly nothing: Value;
  /** By parameter that has a count only sometimes: another that says what it holds. */
  private readonly companions = new Map<Value, Value>();
  /** By instruction: what it is the one and last use of, and what else ends there. */
  private readonly movable = new Map<Value, Holding[]>();
  private readonly ending = new Map<Value, Holding[]>();
  /** By edge: what is held of the references that end there, the oldest first. */
  private readonly leaving = new Map<Edge, Value[]>();
  /** By pinned reference: the address of its slot. */
  private readonly slots = new Map<Value, Value>();
  /** By block: the last reference that was found to be live into it. */
  private readonly entered: Int32Array;

  constructor(
    context: FunctionContext,
    private readonly survey: Survey,
    private readonly changes: CountChanges,
  ) {
    const { fn, graph } = context;
    this.fn = fn;
    this.builder = context.builder;
    this.blocks = graph.blocks();
    this.ownership = new Ownership(context, survey);
    this.mayBeCell = findMovableReferences(fn, this.blocks);
    this.ssa = new SsaBuilder(fn, graph.dominators());
    this.nothing = fn.zero(Type.Ref);
    this.entered = fn.sideTable(fn.blockCount);
  }

  /** Where several changes meet, the order of the steps puts those that add a count first. */
  run(): void {
    const { fn } = this;
    const references = [...this.ownership.references.values()];
    for (const { value, hold } of references) {
      if (hold === Hold.Sometimes && fn.op(value) === Op.Parameter) this.addCompanion(value);
    }
    const pinned = references.filter(({ hold }) => hold === Hold.Pinned);
    const frame = this.addSlots(pinned);
    for (const reference of references) {
      if (reference.isOwned) this.findEnds(reference, () => reference.value);
      else if (reference.hold === Hold.Sometimes) this.followHolding(reference);
    }
    for (const block of this.blocks) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        this.supply(inst);
      }
    }
    for (const [inst, holdings] of [...this.ending, ...this.movable]) {
      const isRare = this.isRare(fn.blockOf(inst));
      this.builder.at(hasTrait(fn.op(inst), Trait.Terminator) ? inst : this.after(inst));
      for (const { held } of holdings) this.release(held, isRare);
    }
    if (pinned.length > 0) this.fillAndEmptySlots(frame);
    for (const { value, isOwned } of references) {
      if (!isOwned || comesCounted(fn, value) || fn.op(value) === Op.Parameter) continue;
      this.retainBefore(fn.next(value), value, this.nothing);
    }
    this.releaseOnEdges();
  }

  private addCompanion(parameter: Value): void {
    const { fn } = this;
    const block = fn.blockOf(parameter);
    this.companions.set(parameter, fn.addParameter(block, Type.Ref));
    for (const edge of fn.incomingEdges(block)) fn.addEdgeArgument(edge, this.nothing);
  }

  private followHolding(reference: Reference): void {
    const { fn, ssa } = this;
    const { value, drops } = reference;
    const home = fn.blockOf(value);
    const initial = this.companions.get(value) ?? this.nothing;
    const counting = new Set(drops.map((drop) => fn.blockOf(drop)));
    const heldAtStart = (block: Block): Value =>
      block === home ? initial : ssa.valueAtEntry(block);
    ssa.begin(Type.Ref);
    ssa.define(home, initial);
    for (const block of counting) ssa.define(block, value);
    for (const drop of drops) this.retainBefore(drop, value, heldAtStart(fn.blockOf(drop)));
    this.findEnds(reference, (block) => (counting.has(block) ? value : heldAtStart(block)));
    ssa.finish();
  }

  private findEnds({ value, range, hold }: Reference, heldAtEnd: (block: Block) => Value): void {
    const { fn, entered } = this;
    const { frequencies } = this.survey;
    const isPinned = hold === Hold.Pinned;
    let exits = 0;
    for (let index = 1; index < range.length; index++) entered[range[index].block] = value;
    for (const { block, last, isShared } of range) {
      if (last !== NO_VALUE) {
        // A cell that moved into what only it keeps alive would make a cycle that nothing suspects.
        const ends = isShared || isPinned || last === value ? this.ending : this.movable;
        append(ends, last, { value, held: heldAtEnd(block) });
        continue;
      }
      for (let way = 0; way < fn.successorCount(block); way++) {
        const edge = fn.edge(block, way);
        if (entered[fn.edgeTarget(edge)] === value || this.isTakenOnThrow(edge, value)) continue;
        if (isPinned && frequencies.ofEdge(edge) < RARE * frequencies.ofBlock[range[0].block])
          continue;
        if (isPinned && ++exits > MOST_PINNED_EXITS) continue;
        append(this.leaving, edge, heldAtEnd(block));
      }
    }
  }

  /** Whether the edge is only taken if the call that gives the value has thrown, and given 0. */
  private isTakenOnThrow(edge: Edge, value: Value): boolean {
    const { fn } = this;
    const branch = fn.terminator(fn.edgeSource(edge));
    if (fn.op(value) !== Op.Result || fn.op(branch) !== Op.Branch) return false;
    const status = fn.first(branch);
    const isOwnStatus = fn.op(status) === Op.Result && fn.first(status) === fn.first(value);
    return isOwnStatus && fn.edgeIndex(edge) === 0;
  }

  /** Gives an instruction the counts that it takes. */
  private supply(inst: Value): void {
    const { fn, builder } = this;
    const op = fn.op(inst);
    if (op === Op.Allocate) this.give(inst, fn.first(inst));
    else if (op === Op.Return) for (const value of fn.arguments(inst)) this.give(inst, value);
    else if (op === Op.Jump) this.supplyEdge(inst);
    if (!isReferenceStore(fn, inst)) return;
    this.give(inst, fn.second(inst));
    if (!this.survey.replacingStores.has(inst)) return;
    const old = builder.at(inst).load(Type.Ref, fn.first(inst), fn.immediate(inst), fn.flags(inst));
    append(this.ending, inst, { value: old, held: old });
  }

  private supplyEdge(jump: Value): void {
    const { fn, ownership } = this;
    const edge = fn.edge(fn.blockOf(jump), 0);
    for (const value of fn.parameters(fn.edgeTarget(edge))) {
      const parameter = ownership.references.get(value);
      const passing = parameter && ownership.passing(parameter, edge);
      if (passing === undefined || passing === Passing.Nothing) continue;
      const argument = fn.edgeArgument(edge, fn.immediate(value));
      let held = passing === Passing.AnyCount ? this.takeHolding(jump, argument) : NO_VALUE;
      if (held === NO_VALUE) {
        this.give(jump, argument);
        held = argument;
      }
      const companion = this.companions.get(value);
      if (companion !== undefined) fn.setEdgeArgument(edge, fn.immediate(companion), held);
    }
  }

  private give(inst: Value, value: Value): void {
    if (this.mayBeCell[value] !== 1) return;
    this.retainBefore(inst, value, this.takeHolding(inst, value) || this.nothing);
  }

  /** What the reference holds, if it can move into the instruction; else `NO_VALUE`. */
  private takeHolding(inst: Value, value: Value): Value {
    const holdings = this.movable.get(inst) ?? [];
    const index = holdings.findIndex((holding) => holding.value === value);
    return index < 0 ? NO_VALUE : holdings.splice(index, 1)[0].held;
  }

  private retainBefore(inst: Value, value: Value, held: Value): void {
    this.builder.at(inst);
    this.changes.retain(value, held, this.isRare(this.builder.block));
  }

  private release(held: Value, isRare: boolean): void {
    const slot = this.slots.get(held);
    if (slot !== undefined) this.builder.store(slot, this.nothing, 0, COLLECTOR_ACCESS);
    this.changes.release(held, isRare);
  }

  /** Gives the address of the first. */
  private addSlots(pinned: readonly Reference[]): Value {
    const { fn } = this;
    if (pinned.length === 0) return NO_VALUE;
    const slot = fn.addSlot(pinned.length * REF_SIZE, REF_SIZE);
    for (const [index, { value }] of pinned.entries()) {
      this.slots.set(value, fn.slotAddress(slot, index * REF_SIZE));
    }
    return fn.slotAddress(slot);
  }

  private fillAndEmptySlots(first: Value): void {
    const { fn, builder, changes, slots } = this;
    for (const [value, slot] of slots) {
      // It may still hold what an earlier trip round a loop put there.
      const old = builder.at(this.after(value)).load(Type.Ref, slot, 0, COLLECTOR_ACCESS);
      builder.store(slot, value, 0, COLLECTOR_ACCESS);
      changes.release(old, true);
    }
    builder.at(fn.firstInstruction(ENTRY)).fill(first, 0, slots.size * REF_SIZE);
    for (const block of this.blocks) {
      if (fn.op(fn.terminator(block)) !== Op.Return) continue;
      builder.at(fn.terminator(block));
      changes.releaseAll(first, slots.size);
    }
  }

  /** Rare edges to one place, such as those of exceptions, share a tree of blocks. */
  private releaseOnEdges(): void {
    const { fn, builder } = this;
    const rare = new Set(
      [...this.leaving.keys()].filter((edge) => this.survey.frequencies.ofEdge(edge) < RARE),
    );
    const shared = new Map<string, Block>();
    for (const [edge, holdings] of this.leaving) {
      const held = holdings.map((value) => fn.resolve(value)).filter((one) => one !== this.nothing);
      if (held.length === 0) continue;
      let target = fn.edgeTarget(edge);
      if (!rare.has(edge) || fn.incomingCount(target) === 1) {
        builder.at(fn.terminator(fn.splitEdge(edge)));
        for (const value of held.reverse()) this.release(value, rare.has(edge));
        continue;
      }
      let values = fn.edgeArguments(edge);
      for (const value of held) {
        const key = `${value} ${target} ${values}`;
        let block = shared.get(key);
        if (block === undefined) {
          block = fn.addBlock();
          shared.set(key, block);
          builder.atEnd(block).position = 0;
          this.release(value, true);
          builder.jump(target, values);
        }
        [target, values] = [block, []];
      }
      fn.redirect(edge, target, values);
    }
  }

  /** The first instruction that can use the value. */
  private after(value: Value): Value {
    const { fn } = this;
    let next =
      fn.op(value) === Op.Parameter ? fn.firstInstruction(fn.blockOf(value)) : fn.next(value);
    while (fn.op(next) === Op.Result) next = fn.next(next);
    return next;
  }

  private isRare(block: Block): boolean {
    return this.survey.frequencies.ofBlock[block] < RARE;
  }
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list === undefined) lists.set(key, [item]);
  else list.push(item);
}
