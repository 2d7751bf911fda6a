/**
 * The values of one function: instructions, block parameters and constants, eight words each in
 * one typed array. There are no use lists. Replacing a value turns it into an alias, which the
 * operand accessors look through; a pass that needs uses counts them in one walk.
 *
 * The accessors index the storage themselves: most of a build runs before V8 has inlined anything,
 * and until then each nested call costs more than the work it does.
 */
import { type Block, NO_BLOCK, NO_VALUE, type Value } from "./ids.ts";
import type { InlineAssembly } from "./inline-assembly.ts";
import { enlarged, ListPool } from "./lists.ts";
import { fixedOperandCount, hasTrait, isConstantOp, Op, Trait } from "./ops.ts";
import type { Signature } from "./signature.ts";
import type { Target } from "./target.ts";
import { sizeOf, Type } from "./types.ts";

/** The words of a value. The header holds the op, the type and sixteen bits of flags. */
export enum ValueField {
  Header,
  First,
  Second,
  Third,
  Next,
  Previous,
  Block,
  Position,
  Count,
}

/** Values from `low` to `high`, read as signed numbers of the switch's type, take `edge`. */
export interface SwitchCase {
  readonly low: bigint;
  readonly high: bigint;
  readonly edge: number;
}

/** V8 keeps an array of up to this many bytes in its own heap, which is cheap. */
export const LARGEST_HEAP_ARRAY = 64;
const LARGEST_SLAB = 1 << 16;
const NO_SLAB = new ArrayBuffer(0);

const floatBits = new DataView(new ArrayBuffer(8));

export class ValueTable {
  readonly target: Target;
  /** One more than the highest id: the size of a side table indexed by value. */
  valueCount = 1;
  private valueWords: Int32Array;
  readonly lists = new ListPool();
  /** What the immediates of calls and of inline assembly refer to. */
  signatures: Signature[] = [];
  assemblies: InlineAssembly[] = [];
  private constantTable = new Int32Array(16);
  private constantCount = 0;
  private slab = NO_SLAB;
  private slabRoom = 0;
  private wideConstants: Map<string, Value> | null = null;

  constructor(target: Target, expectedValues: number) {
    this.target = target;
    this.valueWords = new Int32Array(expectedValues * ValueField.Count);
  }

  protected copyValuesFrom(other: ValueTable): void {
    this.valueCount = other.valueCount;
    this.valueWords = other.valueWords.slice();
    this.lists.copyFrom(other.lists);
    this.signatures = other.signatures.slice();
    this.assemblies = other.assemblies.slice();
    this.constantTable = other.constantTable.slice();
    this.constantCount = other.constantCount;
    this.wideConstants = other.wideConstants === null ? null : new Map(other.wideConstants);
  }

  op(value: Value): Op {
    return this.valueWords[value * ValueField.Count] & 0xff;
  }

  type(value: Value): Type {
    return (this.valueWords[value * ValueField.Count] >> 8) & 0xff;
  }

  flags(value: Value): number {
    return this.valueWords[value * ValueField.Count] >>> 16;
  }

  position(value: Value): number {
    return this.valueWords[value * ValueField.Count + ValueField.Position];
  }

  /** The block of an instruction or parameter; `NO_BLOCK` for a constant. */
  blockOf(value: Value): Block {
    return this.valueWords[value * ValueField.Count + ValueField.Block] as Block;
  }

  /** The next instruction of the block, or `NO_VALUE`. A removed one still gives its last. */
  next(inst: Value): Value {
    return this.valueWords[inst * ValueField.Count + ValueField.Next] as Value;
  }

  previous(inst: Value): Value {
    return this.valueWords[inst * ValueField.Count + ValueField.Previous] as Value;
  }

  first(inst: Value): Value {
    return this.operandAt(inst * ValueField.Count + ValueField.First);
  }

  second(inst: Value): Value {
    return this.operandAt(inst * ValueField.Count + ValueField.Second);
  }

  third(inst: Value): Value {
    return this.operandAt(inst * ValueField.Count + ValueField.Third);
  }

  /** See `Op`. For a parameter, its index in its block. */
  immediate(inst: Value): number {
    return this.valueWords[inst * ValueField.Count + ValueField.Third];
  }

  argumentCount(inst: Value): number {
    return this.lists.length(this.valueWords[inst * ValueField.Count + ValueField.Second]);
  }

  argument(inst: Value, index: number): Value {
    return this.resolve(
      this.lists.get(this.valueWords[inst * ValueField.Count + ValueField.Second], index) as Value,
    );
  }

  arguments(inst: Value): Value[] {
    return this.resolveList(this.valueWords[inst * ValueField.Count + ValueField.Second]);
  }

  /** The fixed operands and the arguments together; a terminator's edges are not among them. */
  operandCount(inst: Value): number {
    const op = this.op(inst);
    const fixed = fixedOperandCount(op);
    return hasTrait(op, Trait.HasArguments) ? fixed + this.argumentCount(inst) : fixed;
  }

  operand(inst: Value, index: number): Value {
    const fixed = fixedOperandCount(this.op(inst));
    if (index >= fixed) return this.argument(inst, index - fixed);
    return this.operandAt(inst * ValueField.Count + ValueField.First + index);
  }

  callSignature(inst: Value): Signature {
    return this.signatures[this.immediate(inst)];
  }

  assembly(inst: Value): InlineAssembly {
    return this.assemblies[this.immediate(inst)];
  }

  /** The numbers of a `Shuffle`, `JumpTable` or `IndirectJump`. */
  table(inst: Value): number[] {
    return this.lists.toArray(this.immediate(inst));
  }

  /** The cases of a `Switch`, in increasing order. */
  switchCases(inst: Value): SwitchCase[] {
    const words = this.table(inst);
    const cases: SwitchCase[] = [];
    for (let at = 0; at < words.length; at += 5) {
      const low = joinWords(words[at], words[at + 1]);
      cases.push({ low, high: joinWords(words[at + 2], words[at + 3]), edge: words[at + 4] });
    }
    return cases;
  }

  /** The immediate of a `Switch` with these cases. */
  createSwitchTable(cases: readonly SwitchCase[]): number {
    const words: number[] = [];
    for (const { low, high, edge } of cases.toSorted((a, b) => (a.low < b.low ? -1 : 1))) {
      words.push(wordOf(low, 0), wordOf(low, 1), wordOf(high, 0), wordOf(high, 1), edge);
    }
    return this.lists.create(words);
  }

  /** What a value has been replaced by, or the value itself. */
  resolve(value: Value): Value {
    const isAlias = (this.valueWords[value * ValueField.Count] & 0xff) === Op.Alias;
    return isAlias ? this.followAliases(value) : value;
  }

  /**
   * Zeros for a pass to keep something by value, block or edge. Small tables are cut from a shared
   * buffer, since a buffer for each would cost more than most passes spend on a small function.
   */
  sideTable(length: number): Int32Array {
    const offset = this.reserve(length * 4);
    return offset < 0 ? new Int32Array(length) : new Int32Array(this.slab, offset, length);
  }

  /** As `sideTable`, of bytes. */
  sideFlags(length: number): Uint8Array {
    const offset = this.reserve((length + 3) & ~3);
    return offset < 0 ? new Uint8Array(length) : new Uint8Array(this.slab, offset, length);
  }

  /**
   * Once passes are done with it for a while. V8 frees a young buffer cheaply, but answers every 64 MB
   * of lasting ones with a collection of its whole heap.
   */
  releaseSideTables(): void {
    this.slab = NO_SLAB;
    this.slabRoom = 0;
  }

  // Changing instructions

  /** A new value that is in no block yet. Most code makes instructions through a `Builder`. */
  create(op: Op, type: Type, first: number, second: number, third: number, position = 0): Value {
    const at = this.valueCount * ValueField.Count;
    if (at === this.valueWords.length) this.valueWords = enlarged(this.valueWords, at + 1);
    const words = this.valueWords;
    words[at] = op | (type << 8);
    words[at + ValueField.First] = first;
    words[at + ValueField.Second] = second;
    words[at + ValueField.Third] = third;
    words[at + ValueField.Block] = NO_BLOCK;
    words[at + ValueField.Position] = position;
    return this.valueCount++ as Value;
  }

  /** Makes an instruction another operation of the same type, with no flags. */
  rewrite(inst: Value, op: Op, first: Value, second = NO_VALUE, third = 0): void {
    this.setField(inst, ValueField.Header, op | (this.type(inst) << 8));
    this.setField(inst, ValueField.First, first);
    this.setField(inst, ValueField.Second, second);
    this.setField(inst, ValueField.Third, third);
  }

  setType(value: Value, type: Type): void {
    const header = this.valueWords[value * ValueField.Count + ValueField.Header];
    this.setField(value, ValueField.Header, (header & ~0xff00) | (type << 8));
  }

  setFlags(inst: Value, flags: number): void {
    const header = this.valueWords[inst * ValueField.Count + ValueField.Header];
    this.setField(inst, ValueField.Header, (header & 0xffff) | (flags << 16));
  }

  setPosition(inst: Value, position: number): void {
    this.setField(inst, ValueField.Position, position);
  }

  setImmediate(inst: Value, immediate: number): void {
    this.setField(inst, ValueField.Third, immediate);
  }

  /** The counterpart of `operand`. */
  setOperand(inst: Value, index: number, value: Value): void {
    const fixed = fixedOperandCount(this.op(inst));
    if (index < fixed) this.setField(inst, ValueField.First + index, value);
    else
      this.lists.set(
        this.valueWords[inst * ValueField.Count + ValueField.Second],
        index - fixed,
        value,
      );
  }

  setArguments(inst: Value, values: readonly Value[]): void {
    this.setField(inst, ValueField.Second, this.lists.create(values));
  }

  // Making constants

  /** An integer or pointer from a safe integer, wrapped to the type. */
  integer(type: Type, value: number): Value {
    if (type === Type.I128) return this.fromBits(type, BigInt(value));
    const low = value | 0;
    return this.fromWords(type, low, low === value ? low >> 31 : Math.floor(value / 2 ** 32) | 0);
  }

  /** A constant of at most 64 bits from the two halves of its bits. */
  fromWords(type: Type, low: number, high: number): Value {
    if (type === Type.F64) return this.intern(Op.Float, type, low, high, 0);
    if (type === Type.F32) return this.intern(Op.Float, type, low, 0, 0);
    const size = sizeOf(type, this.target);
    if (size === 8) return this.intern(Op.Integer, type, low, high, 0);
    const spare = 32 - size * 8;
    const extended = (low << spare) >> spare;
    return this.intern(Op.Integer, type, extended, extended >> 31, 0);
  }

  /** A constant of any type from its bits; lane 0 of a vector is lowest. */
  fromBits(type: Type, bits: bigint): Value {
    const size = sizeOf(type, this.target);
    if (size <= 8) return this.fromWords(type, wordOf(bits, 0), wordOf(bits, 1));
    const exact = BigInt.asUintN(Math.min(size, 16) * 8, bits);
    const key = `${type}:${exact}`;
    this.wideConstants ??= new Map();
    let value = this.wideConstants.get(key);
    if (value === undefined) {
      const words = this.lists.create([0, 1, 2, 3].map((index) => wordOf(exact, index)));
      value = this.create(Op.Wide, type, 0, 0, words);
      this.wideConstants.set(key, value);
    }
    return value;
  }

  /** An `f32` or `f64`, rounded to the type. */
  float(type: Type, value: number): Value {
    if (type === Type.F32) floatBits.setFloat32(0, value, true);
    else floatBits.setFloat64(0, value, true);
    return this.fromWords(type, floatBits.getInt32(0, true), floatBits.getInt32(4, true));
  }

  /** The value of any type whose bits are all zero. */
  zero(type: Type): Value {
    return sizeOf(type, this.target) > 8 ? this.fromBits(type, 0n) : this.fromWords(type, 0, 0);
  }

  undefinedValue(type: Type): Value {
    return this.intern(Op.Undefined, type, 0, 0, 0);
  }

  /** The offset must fit 32 signed bits, as must a slot's. */
  globalAddress(global: number, offset = 0): Value {
    return this.intern(Op.GlobalAddress, Type.Ptr, offset, 0, global);
  }

  slotAddress(slot: number, offset = 0): Value {
    return this.intern(Op.SlotAddress, Type.Ptr, offset, 0, slot);
  }

  // Reading constants

  isConstant(value: Value): boolean {
    return isConstantOp(this.op(value));
  }

  /** Whether it is an `Integer` that `low` gives exactly; all of 32 bits or fewer are. */
  isSmallInteger(value: Value): boolean {
    const words = this.valueWords;
    const at = value * ValueField.Count;
    return (
      (words[at] & 0xff) === Op.Integer &&
      words[at + ValueField.Second] === words[at + ValueField.First] >> 31
    );
  }

  /** Whether it is the `Integer` equal to this signed 32-bit number. */
  isInteger(value: Value, expected: number): boolean {
    return this.isSmallInteger(value) && this.low(value) === expected;
  }

  /** The low 32 bits of an `Integer` or `Float`. Narrow integers are held sign-extended. */
  low(constant: Value): number {
    return this.valueWords[constant * ValueField.Count + ValueField.First];
  }

  high(constant: Value): number {
    return this.valueWords[constant * ValueField.Count + ValueField.Second];
  }

  addressOffset(address: Value): number {
    return this.valueWords[address * ValueField.Count + ValueField.First];
  }

  /** The bits of an `Integer`, `Float` or `Wide`, as an unsigned number. */
  bits(constant: Value): bigint {
    if (this.op(constant) === Op.Wide) {
      return this.table(constant).reduceRight(
        (bits, word) => (bits << 32n) | BigInt(word >>> 0),
        0n,
      );
    }
    const width = sizeOf(this.type(constant), this.target) * 8;
    return BigInt.asUintN(width, joinWords(this.low(constant), this.high(constant)));
  }

  floatValue(constant: Value): number {
    floatBits.setInt32(0, this.low(constant), true);
    floatBits.setInt32(4, this.high(constant), true);
    const isSingle = this.type(constant) === Type.F32;
    return isSingle ? floatBits.getFloat32(0, true) : floatBits.getFloat64(0, true);
  }

  private reserve(bytes: number): number {
    if (bytes <= LARGEST_HEAP_ARRAY || bytes > LARGEST_SLAB / 4) return -1;
    if (bytes > this.slabRoom) {
      this.slabRoom = Math.min(Math.max(bytes * 4, this.valueCount * 64), LARGEST_SLAB);
      this.slab = new ArrayBuffer(this.slabRoom);
    }
    this.slabRoom -= bytes;
    return this.slabRoom;
  }

  private operandAt(word: number): Value {
    const words = this.valueWords;
    const value = words[word] as Value;
    return (words[value * ValueField.Count] & 0xff) === Op.Alias
      ? this.followAliases(value)
      : value;
  }

  protected setField(value: Value, field: ValueField, word: number): void {
    this.valueWords[value * ValueField.Count + field] = word;
  }

  protected resolveList(list: number): Value[] {
    const values: Value[] = [];
    const length = this.lists.length(list);
    for (let index = 0; index < length; index++) {
      values.push(this.resolve(this.lists.get(list, index) as Value));
    }
    return values;
  }

  private followAliases(alias: Value): Value {
    let target = alias;
    while (this.op(target) === Op.Alias)
      target = this.valueWords[target * ValueField.Count + ValueField.First] as Value;
    // Shorten the chain, so that long ones are walked once.
    for (let link = alias; link !== target; ) {
      const next = this.valueWords[link * ValueField.Count + ValueField.First] as Value;
      this.setField(link, ValueField.First, target);
      link = next;
    }
    return target;
  }

  private intern(op: Op, type: Type, first: number, second: number, third: number): Value {
    const header = op | (type << 8);
    const table = this.constantTable;
    const words = this.valueWords;
    const mask = table.length - 1;
    let bucket = hashWords(header, first, second, third) & mask;
    for (; table[bucket] !== 0; bucket = (bucket + 1) & mask) {
      const at = table[bucket] * ValueField.Count;
      if (
        words[at + ValueField.First] === first &&
        words[at] === header &&
        words[at + ValueField.Second] === second &&
        words[at + ValueField.Third] === third
      ) {
        return table[bucket] as Value;
      }
    }
    const constant = this.create(op, type, first, second, third);
    this.indexConstant(constant);
    return constant;
  }

  private indexConstant(constant: Value): void {
    if (++this.constantCount * 2 > this.constantTable.length) {
      const old = this.constantTable;
      this.constantTable = new Int32Array(old.length * 4);
      for (let bucket = 0; bucket < old.length; bucket++) {
        if (old[bucket] !== 0) this.placeConstant(old[bucket] as Value);
      }
    }
    this.placeConstant(constant);
  }

  private placeConstant(constant: Value): void {
    const table = this.constantTable;
    const header = this.valueWords[constant * ValueField.Count + ValueField.Header];
    let bucket = hashWords(
      header,
      this.low(constant),
      this.high(constant),
      this.immediate(constant),
    );
    while (table[bucket & (table.length - 1)] !== 0) bucket++;
    table[bucket & (table.length - 1)] = constant;
  }
}

/** A non-negative hash of four words. */
export function hashWords(a: number, b: number, c: number, d: number): number {
  let hash = Math.imul(a ^ Math.imul(b, 0x2c1b3c6d), 0x297a2d39);
  hash = Math.imul(hash ^ (hash >>> 15) ^ Math.imul(c, 0x1b873593), 0x2c1b3c6d);
  hash = Math.imul(hash ^ (hash >>> 13) ^ d, 0x297a2d39);
  return (hash ^ (hash >>> 16)) & 0x1fffffff;
}

function wordOf(bits: bigint, index: number): number {
  return Number(BigInt.asIntN(32, bits >> BigInt(32 * index)));
}

function joinWords(low: number, high: number): bigint {
  return (BigInt(high) << 32n) | BigInt(low >>> 0);
}
