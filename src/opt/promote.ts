/**
 * Turns locals into SSA values. A slot qualifies when its address is used only to load, store,
 * copy and fill at known offsets. Copies and fills become loads and stores; the slot is then cut
 * into pieces where accesses do not overlap, and each piece is one variable. Needs dominators, and
 * leaves the graph as it is.
 */
import { type Builder, movedAddress } from "../ir/builder.ts";
import type { Func } from "../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../ir/ids.ts";
import { Op } from "../ir/ops.ts";
import { integerOfSize, isVector, sizeOf, Type, widestAccess } from "../ir/types.ts";
import { accessedType, isVolatile } from "./analysis/effects.ts";
import { removeUnreachableBlocks } from "./clean-graph.ts";
import type { FunctionContext } from "./context.ts";
import { Chains, END } from "./transform/chains.ts";
import { extractPiece, insertPiece, isPieceOf, repeatByte } from "./transform/pieces.ts";
import { PromotedNotes } from "./transform/promoted-notes.ts";
import { SsaBuilder } from "./transform/ssa.ts";

/** Copying more than this piece by piece costs more than memory does. */
const LARGEST_SPLIT_COPY = 96;
const MOST_SHAPES = 64;
/** A slot this well aligned most likely holds a wide vector, which should move in vectors. */
const WIDE_VECTOR_ALIGNMENT = 32;

/** One way in which a slot is accessed, or one of the variables that it is cut into. */
interface Piece {
  readonly offset: number;
  readonly size: number;
  readonly type: Type;
  variable: number;
}

export function promoteSlots(context: FunctionContext): boolean {
  // After a second return from setjmp, only memory is sure to hold a variable's latest value.
  if (context.fn.slots.length === 0 || context.fn.callsReturnsTwice) return false;
  removeUnreachableBlocks(context);
  return new Promoter(context).run();
}

class Promoter {
  private readonly context: FunctionContext;
  private readonly fn: Func;
  private readonly builder: Builder;
  /** By slot: its accesses' shapes and later its pieces, or null if it must stay in memory. */
  private readonly pieces: (Piece[] | null)[];
  private readonly bulkAccesses: Value[] = [];
  private readonly variableTypes: Type[] = [];

  constructor(context: FunctionContext) {
    this.context = context;
    this.fn = context.fn;
    this.builder = context.builder;
    this.pieces = this.fn.slots.map(() => []);
  }

  run(): boolean {
    const { pieces } = this;
    const blocks = this.context.graph.blocks();
    for (let rank = 0; rank < blocks.length; rank++) this.survey(blocks[rank]);
    for (const inst of this.bulkAccesses) this.splitBulkAccess(inst);
    for (let slot = 0; slot < pieces.length; slot++) {
      const shapes = pieces[slot];
      if (shapes !== null) pieces[slot] = shapes.length > 1 ? this.cut(shapes) : shapes;
      for (const piece of pieces[slot] ?? [])
        piece.variable = this.variableTypes.push(piece.type) - 1;
    }
    if (this.variableTypes.length === 0) return false;
    const finishNotes = this.fn.notes.length > 0 ? this.surveyNotes(blocks) : undefined;
    const variables = new Variables(this.fn, this.variableTypes);
    for (let rank = 0; rank < blocks.length; rank++) this.rewrite(blocks[rank], variables);
    variables.connect(new SsaBuilder(this.fn, this.context.graph.dominators()), finishNotes);
    return true;
  }

  /** Gives what is to be called as each variable reaches SSA form. */
  private surveyNotes(blocks: readonly Block[]): (variable: number, firstJoin: number) => void {
    const { fn, pieces } = this;
    const isWhole = (slot: number): boolean =>
      pieces[slot]?.length === 1 && pieces[slot][0].size === fn.slots[slot].size;
    const notes = new PromotedNotes(fn, (slot) => pieces[slot] !== null, isWhole);
    for (const block of blocks) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        if (fn.op(inst) !== Op.Store) continue;
        const piece = this.piecesAt(fn.first(inst))?.at(0);
        if (piece !== undefined)
          notes.surveyStore(inst, sizeOf(accessedType(fn, inst), fn.target) === piece.size);
      }
    }
    const slots = pieces.flatMap((shapes, slot) => shapes?.map(() => slot) ?? []);
    return (variable, firstJoin) => notes.finish(slots[variable], firstJoin);
  }

  private survey(block: Block): void {
    const { fn } = this;
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op === Op.Load || op === Op.Store) {
        this.noteAccess(inst);
        if (op === Op.Store) this.exclude(fn.second(inst));
      } else if (op === Op.PtrAdd && this.foldOffset(inst)) {
        // It is a slot's address now, and its uses will be seen as such.
      } else if ((op === Op.Copy || op === Op.Fill) && this.isSplittable(inst)) {
        this.bulkAccesses.push(inst);
      } else if (op !== Op.Forget) {
        for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
          this.exclude(fn.operand(inst, index));
        }
      }
    }
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
        this.exclude(fn.edgeArgument(edge, index));
      }
    }
  }

  private foldOffset(inst: Value): boolean {
    const { fn } = this;
    if (!fn.isSmallInteger(fn.second(inst))) return false;
    const moved = movedAddress(fn, fn.first(inst), fn.low(fn.second(inst)));
    if (moved !== NO_VALUE) fn.replace(inst, moved);
    return moved !== NO_VALUE;
  }

  private isSplittable(inst: Value): boolean {
    const { fn } = this;
    const size = fn.third(inst);
    if (isVolatile(fn, inst) || !fn.isSmallInteger(size)) return false;
    if (fn.op(inst) === Op.Fill && fn.op(fn.second(inst)) !== Op.Integer) return false;
    return fn.low(size) >= 0 && fn.low(size) <= LARGEST_SPLIT_COPY;
  }

  private exclude(value: Value): void {
    if (this.fn.op(value) === Op.SlotAddress) this.pieces[this.fn.immediate(value)] = null;
  }

  private piecesAt(address: Value): Piece[] | null {
    return this.fn.op(address) === Op.SlotAddress ? this.pieces[this.fn.immediate(address)] : null;
  }

  private noteAccess(inst: Value): void {
    const { fn } = this;
    const address = fn.first(inst);
    const shapes = this.piecesAt(address);
    if (shapes === null) return;
    const offset = fn.addressOffset(address) + fn.immediate(inst);
    const type = accessedType(fn, inst);
    if (isVolatile(fn, inst) || shapes.length === MOST_SHAPES) {
      this.exclude(address);
      return;
    }
    for (let index = 0; index < shapes.length; index++) {
      if (shapes[index].offset === offset && shapes[index].type === type) return;
    }
    shapes.push({ offset, size: sizeOf(type, fn.target), type, variable: 0 });
  }

  /** Rewrites a copy or fill of a candidate slot as accesses in the shapes already seen. */
  private splitBulkAccess(inst: Value): void {
    const { fn, builder } = this;
    const destination = fn.first(inst);
    const source = fn.second(inst);
    const wanted: Piece[] = [];
    let anchor = NO_VALUE;
    for (const address of [source, destination]) {
      const shapes = this.piecesAt(address);
      if (shapes === null) continue;
      anchor = address;
      for (const shape of shapes) {
        wanted.push({ ...shape, offset: shape.offset - fn.addressOffset(address) });
      }
    }
    if (anchor === NO_VALUE) return;
    builder.at(inst);
    const isWide = fn.slots[fn.immediate(anchor)].alignment >= WIDE_VECTOR_ALIGNMENT;
    const widest = isWide && fn.op(inst) === Op.Copy ? widestAccess(fn.target) : 8;
    const parts = cover(fn.low(fn.third(inst)), fn.addressOffset(anchor), wanted, widest);
    for (const { offset, type } of parts) {
      const isFill = fn.op(inst) === Op.Fill;
      const value = isFill ? repeatByte(builder, source, type) : builder.load(type, source, offset);
      if (!isFill) this.noteAccess(value);
      this.noteAccess(builder.store(destination, value, offset));
    }
    fn.remove(inst);
  }

  /** Merges overlapping shapes into pieces; null if some overlap is too odd for one value. */
  private cut(shapes: Piece[]): Piece[] | null {
    shapes.sort((a, b) => a.offset - b.offset || b.size - a.size || b.type - a.type);
    const pieces: Piece[] = [];
    for (let start = 0, stop = 0; start < shapes.length; start = stop) {
      const { offset } = shapes[start];
      let end = offset + shapes[start].size;
      for (stop = start + 1; stop < shapes.length && shapes[stop].offset < end; stop++) {
        end = Math.max(end, shapes[stop].offset + shapes[stop].size);
      }
      const size = end - offset;
      const group = shapes.slice(start, stop);
      const type = pieceType(group, size);
      const fits = (shape: Piece): boolean =>
        isPieceOf(this.builder, shape.type, shape.offset - offset, type);
      if (type === Type.Void || !group.every(fits)) return null;
      pieces.push({ offset, size, type, variable: 0 });
    }
    return pieces;
  }

  private rewrite(block: Block, variables: Variables): void {
    const { fn } = this;
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op !== Op.Load && op !== Op.Store && op !== Op.Forget) continue;
      const pieces = this.piecesAt(fn.first(inst));
      if (pieces === null) continue;
      if (op === Op.Forget) {
        for (const piece of pieces)
          variables.write(piece.variable, block, fn.undefinedValue(piece.type));
        fn.remove(inst);
      } else {
        this.rewriteAccess(inst, pieces, variables);
      }
    }
  }

  private rewriteAccess(inst: Value, pieces: readonly Piece[], variables: Variables): void {
    const { fn, builder } = this;
    const start = fn.addressOffset(fn.first(inst)) + fn.immediate(inst);
    let index = pieces.length - 1;
    while (pieces[index].offset > start) index--;
    const { variable, type, offset } = pieces[index];
    const block = fn.blockOf(inst);
    const accessType = accessedType(fn, inst);
    if (fn.op(inst) === Op.Load) {
      if (accessType === type) variables.replaceLoad(variable, inst);
      else {
        const whole = variables.read(variable, builder.at(inst));
        fn.replace(inst, extractPiece(builder, whole, start - offset, accessType));
      }
      return;
    }
    let value = fn.second(inst);
    if (accessType !== type) {
      builder.at(inst);
      value =
        sizeOf(accessType, fn.target) === sizeOf(type, fn.target)
          ? builder.convert(Op.Bitcast, type, value)
          : insertPiece(builder, variables.read(variable, builder), start - offset, value);
    }
    variables.write(variable, block, value);
    fn.remove(inst);
  }
}

/** The type of a variable that holds overlapping shapes, widest first, which span `size` bytes. */
function pieceType(group: readonly Piece[], size: number): Type {
  const widest = group[0];
  if (widest.size === size && (size > 8 || group.every((shape) => shape.size === size))) {
    // Where a pointer and an integer share a union, the integer serves both.
    const isMixed = size <= 8 && group.some((shape) => shape.type !== widest.type);
    return isMixed && !isVector(widest.type) ? integerOfSize(size) : widest.type;
  }
  return size > 8 ? Type.Void : integerOfSize(1 << (32 - Math.clz32(size - 1)));
}

/** Accesses that cover `size` bytes: the wanted ones where they fit, and aligned ones between. */
function cover(size: number, misalignment: number, wanted: Piece[], widest: number): Piece[] {
  const inside = wanted
    .filter((piece) => piece.offset >= 0 && piece.offset + piece.size <= size)
    .sort((a, b) => a.offset - b.offset || b.size - a.size);
  const parts: Piece[] = [];
  let offset = 0;
  const fillUpTo = (end: number): void => {
    while (offset < end) {
      let width = widest;
      while (offset + width > end || (offset + misalignment) % width !== 0) width /= 2;
      const type = width > 8 ? Type.I64x2 : integerOfSize(width);
      parts.push({ offset, size: width, type, variable: 0 });
      offset += width;
    }
  };
  for (const piece of inside) {
    if (piece.offset < offset) continue;
    fillUpTo(piece.offset);
    parts.push(piece);
    offset += piece.size;
  }
  fillUpTo(size);
  return parts;
}

/** Follows variables through each block, and afterwards connects the blocks. */
class Variables {
  private readonly fn: Func;
  private readonly types: readonly Type[];
  /** By variable: each block that writes it, with its last value there. */
  private readonly writes: Chains;
  /** By variable: the loads that read what it held on entry to their blocks. */
  private readonly entryLoads: Chains;

  constructor(fn: Func, types: readonly Type[]) {
    this.fn = fn;
    this.types = types;
    this.writes = new Chains(this.fn, types.length);
    this.entryLoads = new Chains(this.fn, types.length);
  }

  write(variable: number, block: Block, value: Value): void {
    const latest = this.writes.first(variable);
    if (latest !== END && this.writes.item(latest) === block) this.writes.setDetail(latest, value);
    else this.writes.add(variable, block, value);
  }

  /** Replaces a load of the whole variable by its value, now or in `connect`. */
  replaceLoad(variable: number, load: Value): void {
    const latest = this.writes.first(variable);
    if (latest !== END && this.writes.item(latest) === this.fn.blockOf(load)) {
      this.fn.replace(load, this.writes.detail(latest) as Value);
    } else {
      this.entryLoads.add(variable, load);
    }
  }

  read(variable: number, builder: Builder): Value {
    const load = builder.load(this.types[variable], this.fn.undefinedValue(Type.Ptr));
    this.replaceLoad(variable, load);
    return this.fn.resolve(load);
  }

  connect(ssa: SsaBuilder, afterEach?: (variable: number, firstJoin: number) => void): void {
    const { fn, entryLoads } = this;
    for (let variable = 0; variable < this.types.length; variable++) {
      const firstJoin = fn.valueCount;
      if (entryLoads.first(variable) !== END) this.connectOne(ssa, variable);
      afterEach?.(variable, firstJoin);
    }
  }

  private connectOne(ssa: SsaBuilder, variable: number): void {
    const { fn, writes, entryLoads } = this;
    ssa.begin(this.types[variable]);
    for (let link = writes.first(variable); link !== END; link = writes.next(link)) {
      ssa.define(writes.item(link) as Block, writes.detail(link) as Value);
    }
    for (let link = entryLoads.first(variable); link !== END; link = entryLoads.next(link)) {
      const load = entryLoads.item(link) as Value;
      fn.replace(load, ssa.valueAtEntry(fn.blockOf(load)));
    }
    ssa.finish();
  }
}
