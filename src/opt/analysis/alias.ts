/**
 * Alias analysis: whether two accesses can touch the same bytes. It reasons from the object that a
 * pointer is derived from, from constant offsets, from which slots have let their address escape,
 * and from the accesses' types.
 */
import { typesMayAlias } from "../../ir/access.ts";
import type { Func } from "../../ir/function.ts";
import { ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { touchesMemory } from "../../ir/inline-assembly.ts";
import { ROOT_SECTION } from "../../ir/managed.ts";
import { Attribute, type Module, NO_GLOBAL } from "../../ir/module.ts";
import { hasTrait, isIntegerComparison, Op, Trait } from "../../ir/ops.ts";
import { sizeOf } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";
import { accessedType, callAttributes, isVolatile } from "./effects.ts";

/** A pointer further than this from its object counts as pointing anywhere. */
const DEEPEST_DERIVATION = 12;
const UNKNOWN_SIZE = 0x3fffffff;

/** Some bytes of memory. Mutable, so that queries need not allocate. */
export class Location {
  /** The bytes start `offset` past `base`, which for a slot or global is its plain address. */
  base = NO_VALUE;
  offset = 0;
  size = 0;
  access = 0;
  /** What `base` is derived from; see `objectOf`. */
  object = NO_VALUE;

  covers(other: Location): boolean {
    return (
      this.base === other.base &&
      this.size !== UNKNOWN_SIZE &&
      other.size !== UNKNOWN_SIZE &&
      this.offset <= other.offset &&
      this.offset + this.size >= other.offset + other.size
    );
  }
}

/** The pointer that another is reached from by adding offsets, or `NO_VALUE` if that is far. */
export function objectOf(fn: Func, pointer: Value): Value {
  let object = pointer;
  for (let depth = 0; fn.op(object) === Op.PtrAdd; depth++) {
    if (depth === DEEPEST_DERIVATION) return NO_VALUE;
    object = fn.first(object);
  }
  return object;
}

/** The global's address, if the pointer is the start of a static cell; else the pointer. */
export function staticAddressOf(fn: Func, pointer: Value): Value {
  const isStatic = fn.op(pointer) === Op.CellAddress && fn.op(fn.first(pointer)) === Op.CellOf;
  return isStatic ? fn.first(fn.first(pointer)) : pointer;
}

/** Whether two references cannot name the same cell. */
export function areDistinctCells(fn: Func, one: Value, other: Value): boolean {
  if (one === other) return false;
  if (fn.op(one) === Op.CellOf && fn.op(other) === Op.CellOf) {
    const [left, right] = [fn.first(one), fn.first(other)];
    return left !== right && fn.isConstant(left) && fn.isConstant(right);
  }
  const isFreshAgainst = (cell: Value, rest: Value): boolean => {
    if (fn.op(cell) !== Op.Allocate) return false;
    const op = fn.op(rest);
    return (
      op === Op.Allocate || op === Op.CellOf || (op === Op.Parameter && fn.blockOf(rest) === ENTRY)
    );
  };
  return isFreshAgainst(one, other) || isFreshAgainst(other, one);
}

/** Whether an instruction uses the pointer that is its operand `index` without passing it on. */
export function keepsPointer(op: Op, index: number): boolean {
  if (op === Op.Copy || isIntegerComparison(op)) return true;
  return index === 0 && (op === Op.PtrAdd || (op >= Op.Load && op <= Op.Prefetch));
}

export class AliasAnalysis {
  private readonly fn: Func;
  private readonly module: Module;
  private escapedSlots: Uint8Array | null = null;
  private joinedGlobals: Set<number> | null = null;
  private readonly other = new Location();

  constructor(context: FunctionContext) {
    this.fn = context.fn;
    this.module = context.module;
  }

  /** What a `Load` reads, or what a `Store`, `Copy` or `Fill` writes. */
  locate(inst: Value, into: Location): Location {
    const { fn } = this;
    const op = fn.op(inst);
    if (op === Op.Copy || op === Op.Fill) return this.locateRange(inst, fn.first(inst), into);
    into.size = sizeOf(accessedType(fn, inst), fn.target);
    into.access = fn.flags(inst);
    return this.locatePointer(fn.first(inst), fn.immediate(inst), into);
  }

  /** What a `Copy` reads. */
  locateSource(copy: Value, into: Location): Location {
    return this.locateRange(copy, this.fn.second(copy), into);
  }

  mayOverlap(one: Location, other: Location): boolean {
    if (one.base === other.base) {
      return one.offset < other.offset + other.size && other.offset < one.offset + one.size;
    }
    return typesMayAlias(one.access, other.access) && this.mayBeSame(one.object, other.object);
  }

  mayWrite(inst: Value, location: Location): boolean {
    const { fn } = this;
    const op = fn.op(inst);
    if (!hasTrait(op, Trait.Writes)) return false;
    if (op === Op.Store || op === Op.Copy || op === Op.Fill) {
      return this.mayOverlap(this.locate(inst, this.other), location);
    }
    if (op === Op.Assembly && !touchesMemory(fn.assembly(inst))) return false;
    if (op === Op.Call && callAttributes(this.module, fn, inst) & Attribute.WritesNothing) {
      return false;
    }
    return !this.isPrivate(location.object) && !this.isConstant(location.object);
  }

  mayRead(inst: Value, location: Location): boolean {
    const op = this.fn.op(inst);
    if (!hasTrait(op, Trait.Reads)) return false;
    if (op === Op.Load) return this.mayOverlap(this.locate(inst, this.other), location);
    if (op === Op.Copy) return this.mayOverlap(this.locateSource(inst, this.other), location);
    return !this.isPrivate(location.object);
  }

  /** Whether it is a slot that only this function's plain accesses can reach. */
  isPrivate(object: Value): boolean {
    const { fn } = this;
    if (fn.op(object) !== Op.SlotAddress || fn.callsReturnsTwice) return false;
    this.escapedSlots ??= this.findEscapes();
    return this.escapedSlots[fn.immediate(object)] === 0;
  }

  /** Whether a load can never fault: it lies within a slot or a global that is defined here. */
  isAlwaysReadable(load: Value): boolean {
    const { fn } = this;
    const { base, offset, size } = this.locate(load, this.other);
    if (isVolatile(fn, load) || offset < 0) return false;
    if (fn.op(base) === Op.SlotAddress) return offset + size <= fn.slots[fn.immediate(base)].size;
    if (fn.op(base) !== Op.GlobalAddress) return false;
    return offset + size <= (this.module.globals[fn.immediate(base)].data?.size ?? 0);
  }

  private locateRange(inst: Value, pointer: Value, into: Location): Location {
    const { fn } = this;
    const size = fn.third(inst);
    const isKnown = fn.isSmallInteger(size) && fn.low(size) >= 0;
    into.size = isKnown ? Math.min(fn.low(size), UNKNOWN_SIZE) : UNKNOWN_SIZE;
    into.access = fn.flags(inst);
    return this.locatePointer(pointer, 0, into);
  }

  private locatePointer(pointer: Value, offset: number, into: Location): Location {
    const { fn } = this;
    const op = fn.op(pointer);
    into.base = pointer;
    into.offset = offset;
    if (op === Op.PtrAdd && fn.isSmallInteger(fn.second(pointer))) {
      into.base = fn.first(pointer);
      into.offset += fn.low(fn.second(pointer));
    } else if ((op === Op.SlotAddress || op === Op.GlobalAddress) && fn.addressOffset(pointer)) {
      const number = fn.immediate(pointer);
      into.base = op === Op.SlotAddress ? fn.slotAddress(number) : fn.globalAddress(number);
      into.offset += fn.addressOffset(pointer);
    }
    into.object = objectOf(fn, pointer);
    return into;
  }

  /** Whether two results of `objectOf` may be parts of one object. */
  mayBeSame(one: Value, other: Value): boolean {
    const { fn } = this;
    if (one === NO_VALUE || other === NO_VALUE) return true;
    if (fn.op(one) === Op.CellAddress) return this.mayBeCell(other, fn.first(one));
    if (fn.op(other) === Op.CellAddress) return this.mayBeCell(one, fn.first(other));
    const oneIsNamed = this.isNamed(one);
    if (oneIsNamed && this.isNamed(other)) {
      if (fn.op(one) !== fn.op(other)) return false;
      return fn.op(one) === Op.SlotAddress
        ? fn.immediate(one) === fn.immediate(other)
        : this.definitionOf(one) === this.definitionOf(other);
    }
    if (oneIsNamed) return this.mayPointTo(other, one);
    return !this.isNamed(other) || this.mayPointTo(one, other);
  }

  private mayBeCell(object: Value, cell: Value): boolean {
    const { fn } = this;
    if (fn.op(object) === Op.CellAddress) return !areDistinctCells(fn, fn.first(object), cell);
    if (fn.op(object) !== Op.GlobalAddress) return fn.op(object) !== Op.SlotAddress;
    const { section } = this.module.globals[fn.immediate(object)];
    return fn.op(cell) !== Op.Allocate && section !== ROOT_SECTION;
  }

  private isNamed(object: Value): boolean {
    const op = this.fn.op(object);
    return op === Op.SlotAddress || op === Op.GlobalAddress || op === Op.ThreadLocalAddress;
  }

  private definitionOf(address: Value): number {
    let global = this.module.globals[this.fn.immediate(address)];
    for (let hops = 0; global.aliasOf !== NO_GLOBAL && hops < DEEPEST_DERIVATION; hops++) {
      global = this.module.globals[global.aliasOf];
    }
    return global.id;
  }

  private mayPointTo(pointer: Value, named: Value): boolean {
    const { fn } = this;
    if (fn.op(named) !== Op.SlotAddress) {
      const global = fn.immediate(named);
      if (!this.module.globals[global].has(Attribute.Unescaped)) return true;
      // Since that was found, a pass may have joined addresses within it in a parameter or a select.
      if (fn.op(pointer) !== Op.Parameter && fn.op(pointer) !== Op.Select) return false;
      this.joinedGlobals ??= this.findJoinedGlobals();
      return this.joinedGlobals.has(global);
    }
    const isFromCaller = fn.op(pointer) === Op.Parameter && fn.blockOf(pointer) === ENTRY;
    return !isFromCaller && !this.isPrivate(named);
  }

  private isConstant(object: Value): boolean {
    const { fn } = this;
    return (
      fn.op(object) === Op.GlobalAddress &&
      this.module.globals[fn.immediate(object)].has(Attribute.Constant)
    );
  }

  private findJoinedGlobals(): Set<number> {
    const globals = new Set<number>();
    forEachEscape(this.fn, Op.GlobalAddress, (global) => globals.add(global));
    return globals;
  }

  private findEscapes(): Uint8Array {
    const escaped = this.fn.sideFlags(this.fn.slots.length);
    markEscapes(this.fn, Op.SlotAddress, escaped);
    return escaped;
  }
}

/** Sets `escaped` for each slot, or each global, whose address the function lets out of sight. */
export function markEscapes(fn: Func, kind: Op, escaped: Uint8Array): void {
  forEachEscape(fn, kind, (object) => {
    escaped[object] = 1;
  });
}

function forEachEscape(fn: Func, kind: Op, visit: (object: number) => void): void {
  for (let block = ENTRY; block < fn.blockCount; block++) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      // A chain of offsets too long to follow loses sight of its object.
      const isLost = op === Op.PtrAdd && objectOf(fn, inst) === NO_VALUE;
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
        if (isLost || !keepsPointer(op, index))
          visitObject(fn, fn.operand(inst, index), kind, visit);
      }
    }
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
        visitObject(fn, fn.edgeArgument(edge, index), kind, visit);
      }
    }
  }
}

function visitObject(fn: Func, pointer: Value, kind: Op, visit: (object: number) => void): void {
  const object = objectOf(fn, pointer);
  if (fn.op(object) === kind) visit(fn.immediate(object));
}
