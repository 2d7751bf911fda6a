/**
 * A builder for code that works on tagged words and cells, which users' programs and the runtime's
 * subset are both lowered with. It knows the runtime's functions and classes by name.
 *
 * A function that may throw returns a status last. After a call of one, code branches to the
 * current handler, or else to one block that returns "threw"; the exception itself stays pending.
 */
import { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_BLOCK, NO_VALUE, type Value } from "../../ir/ids.ts";
import { CELL_TAG } from "../../ir/managed.ts";
import { Arithmetic, BranchHint, Op } from "../../ir/ops.ts";
import { Convention, NOT_VARIADIC, type Signature, scalar } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import { QuernError } from "../../source/error.ts";
import { type Constant, HOLE, type Reference } from "./image/cells.ts";
import type { Image } from "./image/image.ts";
import type { RuntimeFunction } from "./image/runtime.ts";
import {
  cellSize,
  type Field,
  isSignedStorage,
  LAYOUT_ACCESS,
  loadedType,
  Storage,
  storageSize,
  storedType,
  WORD_SIZE,
} from "./image/storage.ts";
import { INTEGER_SHIFT, Oddball, TAG_MASK, tagNumber } from "./image/tags.ts";

/** `Void` for no result but the status. */
export function managedSignature(
  parameters: readonly Type[],
  result: Type,
  throws: boolean,
): Signature {
  const results = result === Type.Void ? [] : [scalar(result)];
  return {
    parameters: parameters.map((type) => scalar(type)),
    results: throws ? [...results, scalar(Type.I32)] : results,
    fixedCount: NOT_VARIADIC,
    convention: Convention.Default,
  };
}

/** How many of a call's arguments an entry takes as its own parameters. */
export const DIRECT_ARGUMENTS = 3;

/** (callee, this or new.target, count, three arguments): how any JavaScript function is entered. */
export const ENTRY_SIGNATURE = managedSignature(
  [Type.Ref, Type.Ref, Type.I64, Type.Ref, Type.Ref, Type.Ref],
  Type.Ref,
  true,
);

export interface CallResults {
  /** `NO_VALUE` if there is none, as is `status` if the callee cannot throw. */
  readonly value: Value;
  readonly status: Value;
}

export class ManagedBuilder extends Builder {
  /** Where control goes when something throws; `NO_BLOCK` to leave the function. */
  handler: Block = NO_BLOCK;
  private threwBlock: Block = NO_BLOCK;

  constructor(
    readonly image: Image,
    fn: Func,
  ) {
    super(fn);
  }

  // Constants

  /** Any constant as a `ref`. */
  tagged(constant: Constant): Value {
    const { fn, image } = this;
    switch (typeof constant) {
      case "undefined":
        return fn.integer(Type.Ref, Oddball.Undefined);
      case "boolean":
        return fn.integer(Type.Ref, constant ? Oddball.True : Oddball.False);
      case "bigint":
        return fn.fromBits(Type.Ref, constant);
      case "string":
        return this.tagged(image.atom(constant));
      case "number":
        return this.tagged(tagNumber(constant) ?? image.heapNumber(constant));
      default:
        if (constant === null) return fn.integer(Type.Ref, Oddball.Null);
        if (constant.id === HOLE.id) return this.hole();
        return this.emit(Op.CellOf, Type.Ref, this.addressOf(constant));
    }
  }

  hole(): Value {
    return this.fn.integer(Type.Ref, Oddball.Hole);
  }

  /** An exported constant of the runtime, such as a built-in, as a `ref`. */
  runtimeConstant(name: string): Value {
    return this.tagged(this.image.runtimeConstant(name));
  }

  /** An `i64`, which is what the runtime's `int` is. */
  int(value: number): Value {
    return this.fn.integer(Type.I64, value);
  }

  /** An `i32`, which is what the runtime's `boolean` is. */
  flag(isSet: boolean): Value {
    return this.fn.integer(Type.I32, isSet ? 1 : 0);
  }

  addressOf({ id }: Reference): Value {
    return this.fn.globalAddress(id);
  }

  // Tags

  bitsOf(value: Value): Value {
    return this.bitcast(Type.I64, value);
  }

  fromBits(bits: Value): Value {
    return this.bitcast(Type.Ref, bits);
  }

  /** The `i64` must lie in [-2^53, 2^53). */
  boxInteger(integer: Value): Value {
    return this.fromBits(
      this.withConstant(Op.Shl, integer, INTEGER_SHIFT, Arithmetic.NoSignedWrap),
    );
  }

  boxBoolean(flag: Value): Value {
    return this.select(flag, this.tagged(true), this.tagged(false));
  }

  isCell(value: Value): Value {
    const untagged = this.withConstant(Op.Sub, this.bitsOf(value), CELL_TAG);
    return this.withConstant(Op.Eq, this.withConstant(Op.And, untagged, TAG_MASK), 0);
  }

  /** Whether what is known to be a cell is of the class, or of one that extends it. */
  cellIsInstance(cell: Value, className: string): Value {
    const { id, lastId } = this.image.runtimeClass(className);
    const classId = this.loadField(this.layoutOf(cell), "Layout", "classId");
    if (id === lastId) return this.withConstant(Op.Eq, classId, id);
    return this.withConstant(Op.ULe, this.withConstant(Op.Sub, classId, id), lastId - id);
  }

  // Control

  /** Ends the open block with a branch, and continues where the condition holds. */
  guard(condition: Value, otherwise: Block, hint = BranchHint.None): void {
    const next = this.fn.addBlock();
    this.branch(condition, next, otherwise, hint);
    this.atEnd(next);
  }

  /** After a terminator, gives whatever code follows a block that nothing leads to. */
  continueUnreachable(): void {
    this.atEnd(this.fn.addBlock());
  }

  /** Where to go with an exception pending. */
  onThrow(): Block {
    if (this.handler !== NO_BLOCK) return this.handler;
    if (this.threwBlock !== NO_BLOCK) return this.threwBlock;
    const { fn } = this;
    this.threwBlock = fn.addBlock();
    const values = fn.signature.results.slice(0, -1).map(({ type }) => fn.zero(type));
    new Builder(fn).atEnd(this.threwBlock).return([...values, this.flag(true)]);
    return this.threwBlock;
  }

  /** Ends the open block with a branch on a status, and continues where nothing was thrown. */
  check(status: Value): void {
    if (status === NO_VALUE) return;
    const next = this.fn.addBlock();
    this.branch(status, this.onThrow(), next, BranchHint.Unlikely);
    this.atEnd(next);
  }

  /** Returns from a function whose last result is a status. */
  returnNormally(value = NO_VALUE): void {
    this.return(value === NO_VALUE ? [this.flag(false)] : [value, this.flag(false)]);
  }

  /** Throws a value. Code may follow, and is unreachable. */
  throw(value: Value): void {
    this.callUnchecked(this.image.runtimeFunction("raise"), [value]);
    this.jump(this.onThrow());
    this.continueUnreachable();
  }

  // Calls

  /** Calls an exported function and checks its status. Gives its value, if it has one. */
  callRuntime(name: string, values: readonly Value[] = []): Value {
    const callee = this.image.runtimeFunction(name);
    const { value, status } = this.callUnchecked(callee, values);

    if (!callee.alwaysThrows) this.check(status);
    else {
      this.jump(this.onThrow());
      this.continueUnreachable();
    }
    return value;
  }

  /** For a caller that branches on the status itself, or whose cursor is inside a block. */
  callUnchecked(callee: RuntimeFunction, values: readonly Value[]): CallResults {
    const { parameters } = callee.signature;
    const fits =
      values.length === parameters.length &&
      values.every((value, index) => this.fn.type(value) === parameters[index].type);
    if (!fits) {
      const { name } = this.image.module.globals[callee.id];
      throw new QuernError(`the arguments of '${name}' do not fit its parameters`, this.position);
    }
    return this.callAddress(this.addressOf(callee), callee.signature, values, callee.throws);
  }

  /** Calls any function, and picks its results apart. */
  callAddress(
    address: Value,
    signature: Signature,
    values: readonly Value[],
    throws: boolean,
  ): CallResults {
    const call = this.call(address, signature, values);
    const { results } = signature;
    if (results.length === 2) {
      const value = this.result(call, 0, results[0].type);
      return { value, status: this.result(call, 1, Type.I32) };
    }
    if (throws) return { value: NO_VALUE, status: call };
    return { value: results.length === 0 ? NO_VALUE : call, status: NO_VALUE };
  }

  // Cells. Integers are read and written as `i64`, floats as `f64`, and booleans as `i32`.

  cellAddress(cell: Value): Value {
    return this.emit(Op.CellAddress, Type.Ptr, cell);
  }

  layoutOf(cell: Value): Value {
    return this.load(Type.Ref, this.cellAddress(cell), 0, LAYOUT_ACCESS);
  }

  loadField(cell: Value, className: string, name: string): Value {
    return this.loadStored(this.cellAddress(cell), this.field(className, name));
  }

  storeField(cell: Value, className: string, name: string, value: Value): void {
    this.storeStored(this.cellAddress(cell), this.field(className, name), value);
  }

  /** The index is an `i64`, and is not checked. */
  loadItem(sequence: Value, className: string, index: Value): Value {
    const items = this.items(className);
    return this.loadStored(this.itemBase(this.cellAddress(sequence), items, index), items);
  }

  storeItem(sequence: Value, className: string, index: Value, value: Value): void {
    const items = this.items(className);
    this.storeStored(this.itemBase(this.cellAddress(sequence), items, index), items, value);
  }

  /** A new cell of a class, all zero; no constructor runs. A sequence needs its `i64` length. */
  allocate(className: string, length = NO_VALUE): Value {
    const { fn } = this;
    const kind = this.image.runtimeClass(className);
    const layout = this.tagged({ id: kind.layout });
    if (length === NO_VALUE) return this.allocateWithLayout(layout, this.int(kind.size));
    const bytes = fn.isSmallInteger(length)
      ? this.int(cellSize(kind, fn.low(length)))
      : this.sequenceSize(kind.size, this.items(className), length);
    const sequence = this.allocateWithLayout(layout, bytes);
    this.storeField(sequence, className, "length", length);
    return sequence;
  }

  /** For an object, whose layout is a shape. */
  allocateWithLayout(layout: Value, bytes: Value): Value {
    return this.emit(Op.Allocate, Type.Ref, layout, bytes);
  }

  /** A new `ValueList`. */
  list(values: readonly Value[]): Value {
    const list = this.allocate("ValueList", this.int(values.length));
    for (const [index, value] of values.entries()) {
      this.storeItem(list, "ValueList", this.int(index), value);
    }
    return list;
  }

  loadStored(base: Value, { offset, storage, access }: Field): Value {
    const stored = this.load(storedType(storage, this.fn.target), base, offset, access);
    return this.widen(stored, storage);
  }

  storeStored(base: Value, { offset, storage, access }: Field, value: Value): void {
    this.store(base, this.narrow(value, storage), offset, access);
  }

  /** From the type that a storage has in memory to the one that code computes with. */
  widen(value: Value, storage: Storage): Value {
    return this.changeWidth(value, loadedType(storage), storage);
  }

  narrow(value: Value, storage: Storage): Value {
    return this.changeWidth(value, storedType(storage, this.fn.target), storage);
  }

  /** Moves a pointer by an `i64` of bytes. */
  advance(pointer: Value, bytes: Value): Value {
    return this.ptrAdd(pointer, this.resize(this.word, bytes, true));
  }

  /** `base` moved by so many items; the items' own offset is still to be added. */
  itemBase(base: Value, { storage }: Field, index: Value): Value {
    if (this.fn.isSmallInteger(index)) {
      return this.offset(base, this.fn.low(index) * storageSize(storage));
    }
    return this.advance(base, this.scaled(index, storage));
  }

  field(className: string, name: string): Field {
    const { fields } = this.image.runtimeClass(className);
    if (Object.hasOwn(fields, name)) return fields[name];
    throw new QuernError(`the runtime's class '${className}' has no field '${name}'`);
  }

  private items(className: string): Field {
    const { items } = this.image.runtimeClass(className);
    if (items === null) throw new QuernError(`the runtime's class '${className}' has no items`);
    return items;
  }

  private scaled(count: Value, storage: Storage): Value {
    const shift = Math.log2(storageSize(storage));
    return shift === 0 ? count : this.withConstant(Op.Shl, count, shift);
  }

  private sequenceSize(size: number, { storage }: Field, length: Value): Value {
    const bytes = this.scaled(length, storage);
    if (storageSize(storage) === WORD_SIZE) return this.withConstant(Op.Add, bytes, size);
    const padded = this.withConstant(Op.Add, bytes, size + WORD_SIZE - 1);
    return this.withConstant(Op.And, padded, -WORD_SIZE);
  }

  private changeWidth(value: Value, type: Type, storage: Storage): Value {
    if (this.fn.type(value) === type) return value;
    if (storage === Storage.Float32) return this.convert(Op.FloatConvert, type, value);
    return this.resize(type, value, isSignedStorage(storage));
  }

  private bitcast(type: Type, value: Value): Value {
    const { fn } = this;
    if (fn.op(value) === Op.Integer) return fn.fromWords(type, fn.low(value), fn.high(value));
    return this.emit(Op.Bitcast, type, value);
  }
}
