/**
 * The binary form of one function: its reachable blocks in reverse postorder, so that each value is
 * written before its uses. An operand is its distance back in that order, or zero followed by a
 * constant's first appearance; slots and signatures are likewise spelt out where first used. So a
 * function read back is dense, with nothing left of what was removed from it.
 */
import { DepthFirstOrder } from "../analysis/order.ts";
import { Func } from "../function.ts";
import { type Block, type Edge, ENTRY, NO_VALUE, type Value } from "../ids.ts";
import { fixedOperandCount, hasTrait, Immediate, isConstantOp, OPS, Op, Trait } from "../ops.ts";
import type { Signature } from "../signature.ts";
import type { Target } from "../target.ts";
import { Type } from "../types.ts";
import { settleNotes } from "../variable-notes.ts";
import {
  readAssembly,
  readSignature,
  readSlot,
  readType,
  writeAssembly,
  writeSignature,
  writeSlot,
} from "./details.ts";
import { damaged, Reader, Writer } from "./stream.ts";

const FIRST_APPEARANCE = 0;

/** What to write in place of the numbers that depend on the rest of a module. */
export interface Renaming {
  global(id: number): number;
  position(position: number): number;
}

export function encodeFunction(fn: Func, out = new Writer(), renaming?: Renaming): Uint8Array {
  new Encoder(fn, out, renaming).run();
  return out.take();
}

/** `numbering` gives the op that each number stood for when it was written, if that may differ. */
export function decodeFunction(
  target: Target,
  bytes: Uint8Array,
  numbering?: readonly Op[],
  move?: Move,
): Func {
  return new Decoder(target, bytes, numbering, move).run();
}

/** For a function that is read into another module: its number there, and each stored global's. */
export interface Move {
  readonly own: number;
  readonly meanings: readonly number[];
}

/** The signature of a packed function, without unpacking the rest. */
export function packedSignature(bytes: Uint8Array): Signature {
  const input = new Reader(bytes);
  input.unsigned();
  return readSignature(input);
}

class Encoder {
  private readonly fn: Func;
  private readonly out: Writer;
  private readonly order: DepthFirstOrder;
  /** Counted from one, in the order written. */
  private readonly numbers: Int32Array;
  private readonly slotNumbers = new Map<number, number>();
  private readonly signatureNumbers = new Map<Signature, number>();
  private written = 0;
  private position = 0;

  constructor(
    fn: Func,
    out: Writer,
    private readonly renaming: Renaming | undefined,
  ) {
    this.fn = fn;
    this.out = out;
    this.order = new DepthFirstOrder(fn);
    this.numbers = fn.sideTable(fn.valueCount);
  }

  run(): void {
    const { fn, out } = this;
    const blocks = this.order.reversePostorder;
    out.unsigned(this.renaming?.global(fn.global) ?? fn.global);
    writeSignature(out, fn.signature);
    out.flag(fn.callsReturnsTwice);
    out.list(fn.labels, (label) => out.unsigned(label));
    out.unsigned(blocks.length);
    for (const block of blocks) {
      if (block !== ENTRY) out.unsigned(fn.parameterCount(block));
      for (let index = 0; index < fn.parameterCount(block); index++) {
        if (block !== ENTRY) out.unsigned(fn.type(fn.parameter(block, index)));
        this.numbers[fn.parameter(block, index)] = ++this.written;
      }
    }
    for (const block of blocks) this.block(block);
    // These come last, and only in a build with debugging information or a profile.
    if (fn.notes.length > 0 || fn.hasEdgeWeights) this.notes();
    for (const block of fn.hasEdgeWeights ? blocks : []) {
      for (let way = 0; way < fn.successorCount(block); way++)
        out.unsigned(fn.edgeWeight(fn.edge(block, way)));
    }
  }

  private notes(): void {
    const { fn, out } = this;
    const isWritten = (value: Value): boolean =>
      fn.op(value) === Op.SlotAddress
        ? this.slotNumbers.has(fn.immediate(value))
        : fn.isConstant(value) || this.numbers[value] !== 0;
    const notes = settleNotes(fn).filter(({ value }) => isWritten(value));
    out.list(notes, ({ value, variable, holding }) => {
      this.value(value);
      out.signed(variable);
      out.unsigned(holding);
    });
  }

  private block(block: Block): void {
    const { fn, out } = this;
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      out.unsigned(op);
      out.unsigned(fn.type(inst) | (fn.flags(inst) << 5));
      const position = this.renaming?.position(fn.position(inst)) ?? fn.position(inst);
      out.signed(position - this.position);
      this.position = position;
      if (hasTrait(op, Trait.HasArguments)) out.unsigned(fn.argumentCount(inst));
      const count = fn.operandCount(inst);
      for (let index = 0; index < count; index++) this.value(fn.operand(inst, index));
      this.immediate(inst);
      this.numbers[inst] = ++this.written;
    }
    out.unsigned(fn.successorCount(block));
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      out.unsigned(this.order.rank(fn.edgeTarget(edge)));
      for (let index = 0; index < fn.edgeArgumentCount(edge); index++) {
        this.value(fn.edgeArgument(edge, index));
      }
    }
  }

  private immediate(inst: Value): void {
    const { fn, out, signatureNumbers } = this;
    const kind = OPS[fn.op(inst)].immediate;
    if (kind === Immediate.Signature) {
      const signature = fn.callSignature(inst);
      const known = signatureNumbers.get(signature);
      out.unsigned(known ?? signatureNumbers.size);
      if (known !== undefined) return;
      signatureNumbers.set(signature, signatureNumbers.size);
      writeSignature(out, signature);
    } else if (kind === Immediate.Assembly) {
      writeAssembly(out, fn.assembly(inst));
    } else if (kind === Immediate.Table) {
      out.list(fn.table(inst), (entry) => out.signed(entry));
    } else if (kind !== Immediate.None) {
      out.signed(fn.immediate(inst));
    }
  }

  private value(value: Value): void {
    if (this.numbers[value] !== 0) {
      this.out.unsigned(this.written + 1 - this.numbers[value]);
      return;
    }
    this.out.unsigned(FIRST_APPEARANCE);
    this.constant(value);
    this.numbers[value] = ++this.written;
  }

  private constant(value: Value): void {
    const { fn, out, slotNumbers } = this;
    const op = fn.op(value);
    out.unsigned(op);
    out.unsigned(fn.type(value));
    if (op === Op.Integer || op === Op.Float) {
      out.signed(fn.low(value));
      out.signed(fn.high(value));
    } else if (op === Op.Wide) {
      for (const word of fn.table(value)) out.signed(word);
    } else if (op === Op.GlobalAddress) {
      out.unsigned(this.renaming?.global(fn.immediate(value)) ?? fn.immediate(value));
      out.signed(fn.addressOffset(value));
    } else if (op === Op.SlotAddress) {
      const slot = fn.immediate(value);
      out.unsigned(slotNumbers.get(slot) ?? slotNumbers.size);
      if (!slotNumbers.has(slot)) {
        slotNumbers.set(slot, slotNumbers.size);
        writeSlot(out, fn.slots[slot]);
      }
      out.signed(fn.addressOffset(value));
    }
  }
}

/** About how many bytes a value takes, less room for what the passes add. */
const BYTES_PER_VALUE = 4;

class Decoder {
  private readonly input: Reader;
  private readonly fn: Func;
  private readonly values: Value[] = [];
  private position = 0;

  constructor(
    target: Target,
    bytes: Uint8Array,
    private readonly numbering?: readonly Op[],
    private readonly move?: Move,
  ) {
    const input = new Reader(bytes);
    this.input = input;
    const expectedValues = 32 + Math.ceil(bytes.length / BYTES_PER_VALUE);
    const global = input.unsigned();
    this.fn = new Func(target, move?.own ?? global, readSignature(input), expectedValues);
  }

  run(): Func {
    const { fn, input, values } = this;
    fn.callsReturnsTwice = input.flag();
    fn.labels = input.list(() => this.global(input.unsigned()));
    const blockCount = input.count();
    for (const parameter of fn.parameters(ENTRY)) values.push(parameter);
    while (fn.blockCount < blockCount) {
      const block = fn.addBlock();
      for (let left = input.count(); left > 0; left--)
        values.push(fn.addParameter(block, readType(input)));
    }
    for (let block = ENTRY; block < blockCount; block++) {
      do fn.insert(this.instruction(), block, NO_VALUE);
      while (!fn.isTerminated(block));
      for (let left = input.count(); left > 0; left--) {
        const target = input.below(blockCount) as Block;
        fn.addEdge(block, target, this.valueList(fn.parameterCount(target)));
      }
    }
    if (!input.isAtEnd)
      fn.notes = input.list(() => ({
        value: this.value(),
        variable: input.signed(),
        holding: input.unsigned(),
      }));
    for (let edge = 1 as Edge; edge < fn.edgeCount && !input.isAtEnd; edge++)
      fn.setEdgeWeight(edge, input.below(2 ** 31));
    return fn;
  }

  private global(stored: number): number {
    return this.move === undefined ? stored : this.move.meanings[stored];
  }

  private op(): Op {
    const { input, numbering } = this;
    if (numbering === undefined) return input.below(Op.Unreachable + 1);
    return numbering[input.below(numbering.length)];
  }

  private instruction(): Value {
    const { fn, input } = this;
    const op = this.op();
    const typeAndFlags = input.unsigned();
    if (op <= Op.SlotAddress || (typeAndFlags & 31) > Type.F64x2) damaged();
    this.position += input.signed();
    const argumentCount = hasTrait(op, Trait.HasArguments) ? input.count() : 0;
    const count = fixedOperandCount(op);
    const first = count > 0 ? this.value() : NO_VALUE;
    const second = count > 1 ? this.value() : NO_VALUE;
    const list = argumentCount > 0 ? fn.lists.create(this.valueList(argumentCount)) : second;
    const third = count > 2 ? this.value() : this.immediate(op);
    const inst = fn.create(op, typeAndFlags & 31, first, list, third, this.position);
    fn.setFlags(inst, typeAndFlags >>> 5);
    this.values.push(inst);
    return inst;
  }

  private immediate(op: Op): number {
    const { fn, input } = this;
    switch (OPS[op].immediate) {
      case Immediate.None:
        return 0;
      case Immediate.Signature: {
        const index = input.below(fn.signatures.length + 1);
        if (index === fn.signatures.length) fn.signatures.push(readSignature(input));
        return index;
      }
      case Immediate.Assembly:
        return fn.assemblies.push(readAssembly(input)) - 1;
      case Immediate.Table: {
        const table = input.list(() => input.signed());
        const isOfLabels = op === Op.IndirectJump;
        return fn.lists.create(isOfLabels ? table.map((label) => this.global(label)) : table);
      }
      case Immediate.Global:
        return this.global(input.signed());
      default:
        return input.signed();
    }
  }

  private valueList(count: number): Value[] {
    const list: Value[] = [];
    while (list.length < count) list.push(this.value());
    return list;
  }

  private value(): Value {
    const { values } = this;
    const distance = this.input.below(values.length + 1);
    if (distance === FIRST_APPEARANCE) values.push(this.constant());
    return values[values.length - Math.max(distance, 1)];
  }

  private constant(): Value {
    const { fn, input } = this;
    const op = this.op();
    const type = readType(input);
    if (!isConstantOp(op)) damaged();
    if (op === Op.Undefined) return fn.undefinedValue(type);
    if (op === Op.GlobalAddress)
      return fn.globalAddress(this.global(input.unsigned()), input.signed());
    if (op === Op.SlotAddress) {
      const slot = input.below(fn.slots.length + 1);
      if (slot === fn.slots.length) fn.slots.push(readSlot(input));
      return fn.slotAddress(slot, input.signed());
    }
    if (op !== Op.Wide) return fn.fromWords(type, input.signed(), input.signed());
    let bits = 0n;
    for (let shift = 0n; shift < 128n; shift += 32n) bits |= BigInt(input.signed() >>> 0) << shift;
    return fn.fromBits(type, bits);
  }
}
