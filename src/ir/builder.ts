/**
 * Makes instructions at a cursor. It works out result types, and folds only what keeps even
 * unoptimised code small: constant offsets into addresses, and conversions of constants.
 */
import type { Func } from "./function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "./ids.ts";
import type { InlineAssembly } from "./inline-assembly.ts";
import { BranchHint, isPredicate, Op } from "./ops.ts";
import { callType, type Signature } from "./signature.ts";
import { bitWidth, comparisonType, Type, wordType } from "./types.ts";
import type { SwitchCase } from "./values.ts";

const NONE: readonly Value[] = [];

export class Builder {
  readonly fn: Func;
  /** The type of sizes and offsets. */
  readonly word: Type;
  block: Block = ENTRY;
  /** The source position that new instructions get. */
  position = 0;
  private before: Value = NO_VALUE;

  constructor(fn: Func) {
    this.fn = fn;
    this.word = wordType(fn.target);
  }

  /** Continues at the end of an open block. */
  atEnd(block: Block): this {
    this.block = block;
    this.before = NO_VALUE;
    return this;
  }

  /** Continues just before an instruction, at its source position. */
  at(inst: Value): this {
    this.block = this.fn.blockOf(inst);
    this.before = inst;
    this.position = this.fn.position(inst);
    return this;
  }

  /** Any instruction; `third` is the third operand or the immediate. */
  emit(op: Op, type: Type, first = NO_VALUE, second = NO_VALUE, third = 0, flags = 0): Value {
    const inst = this.fn.create(op, type, first, second, third, this.position);
    if (flags !== 0) this.fn.setFlags(inst, flags);
    this.fn.insert(inst, this.block, this.before);
    return inst;
  }

  /** Any instruction that has a list of arguments. */
  emitWithArguments(
    op: Op,
    type: Type,
    first: Value,
    values: readonly Value[],
    immediate: number,
  ): Value {
    const inst = this.emit(op, type, first, NO_VALUE, immediate);
    this.fn.setArguments(inst, values);
    return inst;
  }

  unary(op: Op, operand: Value, flags = 0): Value {
    return this.emit(op, this.fn.type(operand), operand, NO_VALUE, 0, flags);
  }

  /** Arithmetic, a shift or a comparison. */
  binary(op: Op, left: Value, right: Value, flags = 0): Value {
    const type = this.fn.type(left);
    return this.emit(op, isPredicate(op) ? comparisonType(type) : type, left, right, 0, flags);
  }

  /** As `binary`, with a constant on the right. */
  withConstant(op: Op, left: Value, right: number, flags = 0): Value {
    const isShift = op >= Op.Shl && op <= Op.RotateLeft;
    const type = isShift ? Type.I32 : this.fn.type(left);
    return this.binary(op, left, this.fn.integer(type, right), flags);
  }

  /** Any conversion. One to the value's own type is no instruction. */
  convert(op: Op, type: Type, value: Value): Value {
    const { fn } = this;
    if (fn.type(value) === type) return value;
    if (fn.op(value) === Op.Integer && type <= Type.Ptr && type !== Type.I128) {
      const keepsBits = op !== Op.ZeroExtend || fn.low(value) >= 0;
      if (keepsBits) return fn.fromWords(type, fn.low(value), fn.high(value));
    }
    return this.emit(op, type, value);
  }

  /** Extends or truncates an integer to another integer type. */
  resize(type: Type, value: Value, isSigned: boolean): Value {
    const narrows = bitWidth(type) < bitWidth(this.fn.type(value));
    return this.convert(
      narrows ? Op.Truncate : isSigned ? Op.SignExtend : Op.ZeroExtend,
      type,
      value,
    );
  }

  select(condition: Value, whenTrue: Value, whenFalse: Value): Value {
    return this.emit(Op.Select, this.fn.type(whenTrue), condition, whenTrue, whenFalse);
  }

  /** A pointer moved by a constant number of bytes. */
  offset(pointer: Value, bytes: number): Value {
    if (bytes === 0) return pointer;
    const moved = movedAddress(this.fn, pointer, bytes);
    if (moved !== NO_VALUE) return moved;
    return this.emit(Op.PtrAdd, Type.Ptr, pointer, this.fn.integer(this.word, bytes));
  }

  ptrAdd(pointer: Value, bytes: Value): Value {
    if (this.fn.isSmallInteger(bytes)) return this.offset(pointer, this.fn.low(bytes));
    return this.emit(Op.PtrAdd, Type.Ptr, pointer, bytes);
  }

  load(type: Type, address: Value, offset = 0, access = 0): Value {
    if (!isFoldableOffset(offset)) return this.load(type, this.offset(address, offset), 0, access);
    return this.emit(Op.Load, type, address, NO_VALUE, offset, access);
  }

  store(address: Value, value: Value, offset = 0, access = 0): Value {
    if (!isFoldableOffset(offset))
      return this.store(this.offset(address, offset), value, 0, access);
    return this.emit(Op.Store, Type.Void, address, value, offset, access);
  }

  copy(destination: Value, source: Value, size: number, access = 0): Value {
    const bytes = this.fn.integer(this.word, size);
    return this.emit(Op.Copy, Type.Void, destination, source, bytes, access);
  }

  fill(destination: Value, byte: number, size: number, access = 0): Value {
    const { fn } = this;
    const bytes = fn.integer(this.word, size);
    return this.emit(Op.Fill, Type.Void, destination, fn.integer(Type.I8, byte), bytes, access);
  }

  call(callee: Value, signature: Signature, values: readonly Value[]): Value {
    const index = this.fn.signatures.push(signature) - 1;
    return this.emitWithArguments(Op.Call, callType(signature), callee, values, index);
  }

  /** The signature has no parameters, and the wanted type as its result. */
  vaArg(list: Value, signature: Signature, destination = NO_VALUE): Value {
    const index = this.fn.signatures.push(signature) - 1;
    const values = destination === NO_VALUE ? NONE : [destination];
    return this.emitWithArguments(Op.VaArg, callType(signature), list, values, index);
  }

  assembly(assembly: InlineAssembly, values: readonly Value[]): Value {
    const index = this.fn.assemblies.push(assembly) - 1;
    return this.emitWithArguments(Op.Assembly, Type.Void, NO_VALUE, values, index);
  }

  result(inst: Value, index: number, type: Type): Value {
    return this.emit(Op.Result, type, inst, NO_VALUE, index);
  }

  shuffle(left: Value, right: Value, lanes: readonly number[]): Value {
    return this.emit(Op.Shuffle, this.fn.type(left), left, right, this.fn.lists.create(lanes));
  }

  jump(target: Block, values: readonly Value[] = NONE): void {
    this.emit(Op.Jump, Type.Void);
    this.fn.addEdge(this.block, target, values);
  }

  branch(
    condition: Value,
    whenTrue: Block,
    whenFalse: Block,
    hint = BranchHint.None,
    trueValues: readonly Value[] = NONE,
    falseValues: readonly Value[] = NONE,
  ): void {
    this.emit(Op.Branch, Type.Void, condition, NO_VALUE, 0, hint);
    this.fn.addEdge(this.block, whenTrue, trueValues);
    this.fn.addEdge(this.block, whenFalse, falseValues);
  }

  /** On an integer of at most 64 bits. Each case's `edge` indexes `targets`; 0 is the default. */
  switch(value: Value, targets: readonly Block[], cases: readonly SwitchCase[]): void {
    this.multiway(Op.Switch, value, targets, this.fn.createSwitchTable(cases));
  }

  jumpTable(index: Value, targets: readonly Block[], table: readonly number[]): void {
    this.multiway(Op.JumpTable, index, targets, this.fn.lists.create(table));
  }

  /** `labels` holds the label global of each target. */
  indirectJump(address: Value, targets: readonly Block[], labels: readonly number[]): void {
    this.multiway(Op.IndirectJump, address, targets, this.fn.lists.create(labels));
  }

  return(values: readonly Value[] = NONE): void {
    this.emitWithArguments(Op.Return, Type.Void, NO_VALUE, values, 0);
  }

  unreachable(): void {
    this.emit(Op.Unreachable, Type.Void);
  }

  private multiway(op: Op, value: Value, targets: readonly Block[], table: number): void {
    this.emit(op, Type.Void, value, NO_VALUE, table);
    for (const target of targets) this.fn.addEdge(this.block, target, NONE);
  }
}

/** Offsets in addresses stay small, so that a back end can add a few without overflow. */
export function isFoldableOffset(offset: number): boolean {
  return offset > -(1 << 28) && offset < 1 << 28;
}

/** The address of a slot or global moved by some bytes, or `NO_VALUE` for any other pointer. */
export function movedAddress(fn: Func, address: Value, bytes: number): Value {
  const op = fn.op(address);
  if (op !== Op.SlotAddress && op !== Op.GlobalAddress) return NO_VALUE;
  const offset = fn.addressOffset(address) + bytes;
  if (!isFoldableOffset(offset)) return NO_VALUE;
  const base = fn.immediate(address);
  return op === Op.SlotAddress ? fn.slotAddress(base, offset) : fn.globalAddress(base, offset);
}
