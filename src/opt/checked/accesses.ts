/**
 * The checks of loads, stores, copies and fills. One look at the shadow tells whether the bytes are
 * accessible and initialised; if it is not zero, the runtime decides. An access to a named variable
 * is checked against that variable's own bounds instead, however far off it is.
 */
import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, GlobalKind } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import { accessedType } from "../analysis/effects.ts";
import {
  type Address,
  overlapPartly,
  rootOf,
  splitAddress,
  withoutMultiples,
} from "./addresses.ts";
import { Check } from "./checks.ts";
import { ALL_BITS, type Demand } from "./demands.ts";
import type { Emitter } from "./emitter.ts";
import type { Frame } from "./frame.ts";
import type { StaticVariables } from "./globals.ts";
import type { KnownAccesses } from "./known.ts";
import { Routine, ShadowByte, SiteFlag } from "./runtime.ts";
import type { Taints } from "./taint.ts";

/** A longer copy or fill always asks the runtime. */
const LONGEST_INLINE_RANGE = 32;
const LARGEST_SITE_SIZE = 16;

export class AccessChecker {
  private readonly fn: Func;
  private block = ENTRY;
  /** By pointer: the block from which on it is known not to be null, or to be so aligned. */
  private readonly testedForNull = new Map<Value, Block>();
  private readonly testedForAlignment = new Map<Value, [Block, number]>();

  constructor(
    private readonly emitter: Emitter,
    private readonly taints: Taints,
    private readonly frame: Frame,
    private readonly statics: StaticVariables,
    private readonly known: KnownAccesses,
    private readonly dominators: Dominators,
  ) {
    this.fn = emitter.fn;
  }

  enter(block: Block): void {
    this.block = block;
  }

  checkLoad(load: Value, demand: Demand | undefined): void {
    const { emitter, fn, taints } = this;
    const size = sizeOf(fn.type(load), fn.target);
    const address = splitAddress(fn, fn.first(load), fn.immediate(load));
    const isWanted = taints.isTracking && fn.type(load) !== Type.Ptr;
    if (!this.needsShadow(fn.first(load), address, size, SiteFlag.None, isWanted)) return;
    const known = this.known.find(address, size);
    let taint = known?.taint ?? NO_VALUE;
    if (known === undefined) {
      const isMarked = emitter.isNonZero(emitter.readShadow(address.base, address.offset, size));
      const place = (): Value[] => [this.pointerTo(address), emitter.site(size)];
      const examine = (): Value => emitter.call("load", Routine.ExaminesRarely, place(), Type.I64);
      if (!isWanted) {
        emitter.rarely(isMarked, examine);
      } else if (demand === undefined) {
        [taint] = emitter.zerosUnless(isMarked, 1, () => [examine()]);
      } else {
        emitter.rarely(isMarked, () => {
          const use = emitter.record(emitter.sites.at(fn.position(demand.user)));
          const values = [...place(), fn.integer(Type.I64, demand.bits), use];
          emitter.call("load_for", Routine.ExaminesRarely, values);
        });
      }
      // After a look at only some bits, nothing is known of the others.
      if (demand === undefined || demand.bits === ALL_BITS) this.known.add(address, size, taint);
    }
    if (isWanted) taints.set(load, taint);
  }

  checkStore(store: Value): void {
    const { emitter, fn, taints } = this;
    const [pointer, value] = [fn.first(store), fn.second(store)];
    const size = sizeOf(fn.type(value), fn.target);
    const address = splitAddress(fn, pointer, fn.immediate(store));
    if (!this.needsShadow(pointer, address, size, SiteFlag.Writes, taints.isTracking)) return;
    const taint = taints.ofCopy(value);
    const known = this.known.find(address, size);
    const variable = this.frame.variables.get(address.base);
    const site = (): Value => emitter.site(size, SiteFlag.Writes);
    if (variable !== undefined && taint === NO_VALUE) {
      if (known?.taint !== NO_VALUE) {
        this.frame.mark(variable.offset + address.offset, size, ShadowByte.Initialised);
      }
    } else {
      const old = known?.taint ?? emitter.readShadow(address.base, address.offset, size);
      const marks = emitter.or(old, taint);
      if (marks !== NO_VALUE) {
        emitter.rarely(emitter.isNonZero(marks), () => {
          const place = this.pointerTo(address);
          const kind = Routine.ExaminesRarely;
          const bits = taint || fn.zero(Type.I64);
          if (size > 8) emitter.call("store_wide", kind, [place, bits, site()]);
          else if (taint === NO_VALUE) emitter.call(`initialise_${size}`, kind, [place, site()]);
          else emitter.call(`store_${size}`, kind, [place, emitter.bitsOf(value), bits, site()]);
        });
      }
    }
    this.known.noteWrite();
    this.known.add(address, size, taint);
  }

  /** What atomic operations read counts as initialised, and so does what they write. */
  checkAtomic(inst: Value): void {
    const { emitter, fn } = this;
    const isLoad = fn.op(inst) === Op.AtomicLoad;
    const size = sizeOf(fn.type(isLoad ? inst : fn.second(inst)), fn.target);
    this.checkRange(
      isLoad ? "span" : "fill",
      [fn.first(inst)],
      fn.integer(emitter.builder.word, size),
    );
  }

  checkCopyOrFill(inst: Value): void {
    const { fn } = this;
    const isCopy = fn.op(inst) === Op.Copy;
    const pointers = isCopy ? [fn.first(inst), fn.second(inst)] : [fn.first(inst)];
    this.checkRange(isCopy ? "copy" : "fill", pointers, fn.third(inst));
  }

  /** Has a routine check and mark some ranges of one size; the first is written, unless by "span". */
  checkRange(routine: "copy" | "fill" | "span", pointers: readonly Value[], size: Value): void {
    const { emitter, fn } = this;
    const length = fn.isSmallInteger(size) ? fn.low(size) : -1;
    if (length === 0) return;
    this.taints.require(size);
    const addresses = pointers.map((pointer) => splitAddress(fn, pointer));
    addresses.forEach((address, index) => {
      const flags = index === 0 && routine !== "span" ? SiteFlag.Writes : SiteFlag.None;
      if (length > 0) this.needsShadow(pointers[index], address, length, flags, true);
      else this.taints.require(pointers[index]);
    });
    if (!emitter.has(Check.Address)) return;
    const examine = (): Value =>
      emitter.call(routine, Routine.Examines, [...pointers, size, emitter.site()]);
    const overlaps = routine === "copy" && overlapPartly(addresses[0], addresses[1], length);
    if (length < 0 || length > LONGEST_INLINE_RANGE || overlaps) {
      examine();
    } else {
      const shadows = addresses.map(({ base, offset }) => emitter.readShadow(base, offset, length));
      const marks = shadows.reduce((one, other) => emitter.or(one, other));
      emitter.rarely(emitter.isNonZero(marks), examine);
    }
    if (routine !== "span") this.known.forget(addresses[0].base);
  }

  /** For a load or store whose type promises that it is aligned. */
  checkAlignment(inst: Value): void {
    const { emitter, fn } = this;
    const { builder } = emitter;
    const type = accessedType(fn, inst);
    const size = sizeOf(type, fn.target);
    const alignment = type === Type.F80 ? 16 : size;
    if (alignment === 1) return;
    const offset = fn.immediate(inst);
    const whole =
      offset % alignment === 0 ? fn.first(inst) : builder.offset(fn.first(inst), offset);
    const tested = withoutMultiples(fn, whole, alignment);
    if (this.knownAlignment(tested) >= alignment) return;
    const excess = builder.withConstant(Op.And, emitter.addressAsWord(tested), alignment - 1);
    const flags = fn.op(inst) === Op.Store ? SiteFlag.Writes : SiteFlag.None;
    emitter.failIf(emitter.isNonZero(excess), "misaligned", () => [
      builder.offset(fn.first(inst), offset),
      emitter.site(size, flags),
    ]);
    this.testedForAlignment.set(tested, [this.block, alignment]);
  }

  /** A size of 0 stands for a call. */
  checkNull(pointer: Value, size: number, flags: SiteFlag): void {
    const { emitter, fn } = this;
    const op = fn.op(pointer);
    if (op === Op.GlobalAddress || op === Op.SlotAddress || op === Op.ThreadLocalAddress) return;
    const tested = this.testedForNull.get(pointer);
    if (tested !== undefined && this.dominators.dominates(tested, this.block)) return;
    const isNull = emitter.builder.binary(Op.Eq, pointer, fn.zero(Type.Ptr));
    emitter.failIf(isNull, "null", () => [emitter.site(Math.min(size, LARGEST_SITE_SIZE), flags)]);
    this.testedForNull.set(pointer, this.block);
  }

  /**
   * Makes the checks that need no shadow, and says whether one that does is still needed. For a
   * variable that is so only if its state of initialisation matters.
   */
  private needsShadow(
    pointer: Value,
    address: Address,
    size: number,
    flags: SiteFlag,
    stateMatters: boolean,
  ): boolean {
    const { emitter, fn } = this;
    this.taints.require(pointer);
    const root = rootOf(fn, address.base);
    if (!emitter.has(Check.Address)) {
      if (emitter.has(Check.Null)) this.checkNull(root, size, flags);
      return false;
    }
    if (fn.op(root) === Op.SlotAddress) return false;
    const isStatic = fn.op(root) === Op.GlobalAddress || fn.op(root) === Op.ThreadLocalAddress;
    const global = isStatic ? emitter.module.globals[fn.immediate(root)] : null;
    const variable = global === null ? this.frame.variables.get(root) : this.statics.exact(global);
    if (variable === undefined) return true;
    const { offset } = address;
    if (root !== address.base || offset < 0 || offset + size > variable.size) {
      const { builder } = emitter;
      const start = this.pointerTo(address);
      const distance = builder.binary(
        Op.Sub,
        emitter.addressAsWord(start),
        emitter.addressAsWord(root),
      );
      const room = Math.max(variable.size - size + 1, 0);
      emitter.failIf(builder.withConstant(Op.UGe, distance, room), "outside", () => [
        start,
        fn.integer(builder.word, size),
        root,
        fn.integer(builder.word, variable.size),
        emitter.record(variable.declaration),
        emitter.site(0, flags),
      ]);
    }
    const isUntracked = global?.has(Attribute.Constant) || global?.kind === GlobalKind.ThreadLocal;
    return stateMatters && !isUntracked;
  }

  private knownAlignment(pointer: Value): number {
    const { fn } = this;
    const { base, offset } = splitAddress(fn, pointer);
    const op = fn.op(base);
    let alignment = this.frame.variables.get(base)?.alignment ?? 1;
    if (op === Op.SlotAddress) alignment = fn.slots[fn.immediate(base)].alignment;
    if (op === Op.GlobalAddress || op === Op.ThreadLocalAddress) {
      alignment = this.emitter.module.globals[fn.immediate(base)].alignment;
    }
    if (offset % alignment !== 0) alignment = offset & -offset;
    const [block, tested] = this.testedForAlignment.get(pointer) ?? [ENTRY, 1];
    return this.dominators.dominates(block, this.block) ? Math.max(alignment, tested) : alignment;
  }

  private pointerTo({ base, offset }: Address): Value {
    return this.emitter.builder.offset(base, offset);
  }
}
