/**
 * Vectorises straight-line code. Stores that fill sixteen neighbouring bytes become one, if their
 * values are computed alike from neighbouring loads, constants and values that they all share. Leaves
 * the graph as it is.
 */
import type { Builder } from "../../ir/builder.ts";
import { isNumber } from "../../ir/fold.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { hasTrait, Op, Trait } from "../../ir/ops.ts";
import { bitWidth, isFloat, laneCount, Type, vectorOf } from "../../ir/types.ts";
import { AliasAnalysis, Location } from "../analysis/alias.ts";
import { isVolatile } from "../analysis/effects.ts";
import { countUses } from "../analysis/uses.ts";
import type { FunctionContext } from "../context.ts";

/** How many instructions before a group's last store its stores and loads may lie. */
const FURTHEST = 96;
const DEEPEST = 6;
/** In instructions. Less than this is not worth a load that may have to wait for narrow stores. */
const LEAST_SAVING = 4;

/** One value for each lane. */
type Group = readonly Value[];

export function packStores(context: FunctionContext): boolean {
  const { fn, graph } = context;
  if (!fn.target.hasVectors) return false;
  const packer = new Packer(context);
  let changed = false;
  for (const block of graph.blocks()) if (packer.packBlock(block)) changed = true;
  return changed;
}

class Packer {
  private readonly fn: Func;
  private readonly builder: Builder;
  private readonly aliases: AliasAnalysis;
  private readonly location = new Location();
  private uses: Int32Array | null = null;
  /** Of the group being weighed. */
  private loads: Value[] = [];

  constructor(private readonly context: FunctionContext) {
    this.fn = context.fn;
    this.builder = context.builder;
    this.aliases = new AliasAnalysis(context);
  }

  packBlock(block: Block): boolean {
    const { fn, builder } = this;
    let changed = false;
    for (let inst = fn.firstInstruction(block), next = inst; inst !== NO_VALUE; inst = next) {
      next = fn.next(inst);
      const stores = this.isCandidate(inst) ? this.groupEndingAt(inst) : null;
      if (stores === null) continue;
      const values = stores.map((store) => fn.second(store));
      this.loads = [];
      const saving = stores.length - 1 + this.savingOf(values, 0);
      if (!(saving >= LEAST_SAVING) || !this.canMoveTo(inst, stores)) continue;
      builder.at(inst).store(fn.first(inst), this.pack(values), fn.immediate(stores[0]));
      for (const store of stores) fn.remove(store);
      changed = true;
    }
    return changed;
  }

  private isCandidate(inst: Value): boolean {
    const { fn } = this;
    if (fn.op(inst) !== Op.Store || isVolatile(fn, inst)) return false;
    const value = fn.second(inst);
    const type = fn.type(value);
    const op = fn.op(value);
    // Stores of any other value cannot save enough.
    return type >= Type.I32 && vectorOf(type) !== Type.Void && (op === Op.Load || isLanewise(op));
  }

  /** The store and those before it that fill a vector, upward or downward, in order of address. */
  private groupEndingAt(last: Value): Group | null {
    const { fn } = this;
    const type = fn.type(fn.second(last));
    const count = laneCount(vectorOf(type));
    const stores = [last];
    let inst = fn.previous(last);
    for (let steps = 0; inst !== NO_VALUE && steps < FURTHEST; steps++, inst = fn.previous(inst)) {
      if (fn.op(inst) === Op.Call) return null;
      if (!this.isCandidate(inst) || fn.first(inst) !== fn.first(last)) continue;
      if (
        fn.type(fn.second(inst)) !== type ||
        Math.abs(fn.immediate(inst) - fn.immediate(last)) >= 16
      )
        continue;
      if (stores.push(inst) < count) continue;
      stores.sort((a, b) => fn.immediate(a) - fn.immediate(b));
      return this.areNeighbours(stores, type) ? stores : null;
    }
    return null;
  }

  private areNeighbours(accesses: Group, type: Type): boolean {
    const { fn } = this;
    const [first] = accesses;
    return accesses.every(
      (access, lane) =>
        fn.first(access) === fn.first(first) &&
        fn.immediate(access) === fn.immediate(first) + (lane * bitWidth(type)) / 8 &&
        !isVolatile(fn, access),
    );
  }

  /** How many instructions a vector of the group saves; NaN if it cannot have one. */
  private savingOf(group: Group, depth: number): number {
    const { fn } = this;
    const [first] = group;
    if (group.every((value) => isNumber(fn, value))) return 0;
    if (group.every((value) => value === first)) return isFloat(fn.type(first)) ? -1 : -2;
    const op = fn.op(first);
    if (depth === DEEPEST || group.some((value) => fn.op(value) !== op)) return Number.NaN;
    this.uses ??= countUses(fn, this.context.graph.blocks());
    const { uses } = this;
    const saved = group.filter((value) => uses[value] === 1).length - 1;
    if (op === Op.Load) {
      this.loads.push(...group);
      return this.areNeighbours(group, fn.type(first)) ? saved : Number.NaN;
    }
    if (saved < group.length - 1 || !isLanewise(op)) return Number.NaN;
    let saving = saved;
    for (let index = 0; index < fn.operandCount(first); index++)
      saving += this.savingOf(this.operands(group, index), depth + 1);
    return saving;
  }

  /** Whether the group's loads, and then its stores, can all be done at the last store's place. */
  private canMoveTo(last: Value, stores: Group): boolean {
    const { fn, aliases, location } = this;
    const waiting = new Set([...this.loads, ...stores]);
    const passed: Value[] = [];
    let inst = last;
    for (let steps = 0; inst !== NO_VALUE && steps < FURTHEST; steps++, inst = fn.previous(inst)) {
      const op = fn.op(inst);
      if (!hasTrait(op, Trait.Reads | Trait.Writes)) continue;
      if ((op !== Op.Load && op !== Op.Store) || isVolatile(fn, inst)) return waiting.size === 0;
      if (waiting.delete(inst)) {
        aliases.locate(inst, location);
        const meets = (later: Value): boolean =>
          op === Op.Store
            ? aliases.mayRead(later, location) || aliases.mayWrite(later, location)
            : !stores.includes(later) && aliases.mayWrite(later, location);
        if (passed.some(meets)) return false;
      } else if (op === Op.Store && this.loads.some((load) => this.feeds(inst, load))) {
        return false;
      }
      passed.push(inst);
    }
    return waiting.size === 0;
  }

  /** Whether a narrow store is just before a load, which a processor forwards only at that width. */
  private feeds(store: Value, load: Value): boolean {
    const { fn } = this;
    return fn.first(store) === fn.first(load) && fn.immediate(store) === fn.immediate(load);
  }

  private pack(group: Group): Value {
    const { fn, builder } = this;
    const [first] = group;
    const type = vectorOf(fn.type(first));
    if (group.every((value) => isNumber(fn, value))) {
      const width = BigInt(bitWidth(fn.type(first)));
      return fn.fromBits(
        type,
        group.reduceRight((bits, value) => (bits << width) | fn.bits(value), 0n),
      );
    }
    if (group.every((value) => value === first)) return builder.emit(Op.Splat, type, first);
    const op = fn.op(first);
    if (op === Op.Load) return builder.load(type, fn.first(first), fn.immediate(first));
    const left = this.pack(this.operands(group, 0));
    if (fn.operandCount(first) === 1) return builder.unary(op, left);
    return builder.binary(op, left, this.pack(this.operands(group, 1)));
  }

  private operands(group: Group, index: number): Group {
    return group.map((value) => this.fn.operand(value, index));
  }
}

function isLanewise(op: Op): boolean {
  const isInteger = op === Op.Add || op === Op.Sub || (op >= Op.And && op <= Op.Xor);
  return isInteger || op === Op.Neg || op === Op.Not || (op >= Op.FAdd && op <= Op.FSqrt);
}
