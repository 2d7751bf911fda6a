/** Copies blocks within a function or from one function to another. */
import type { Func } from "./function.ts";
import { type Block, NO_VALUE, type Value } from "./ids.ts";
import { fixedOperandCount, hasTrait, Immediate, OPS, Op, Trait } from "./ops.ts";

export class Copier {
  private readonly source: Func;
  private readonly destination: Func;
  /** The copy of each value and, counted from one, of each block and slot; zero for none. */
  private readonly values: Int32Array;
  private readonly blocks: Int32Array;
  private readonly slots: number[];

  constructor(source: Func, destination: Func) {
    this.source = source;
    this.destination = destination;
    this.values = destination.sideTable(source.valueCount);
    this.blocks = destination.sideTable(source.blockCount);
    this.slots = source === destination ? [] : source.slots.map(() => 0);
  }

  /** What a source value is in the copy. Within one function, what is not copied stays itself. */
  value(original: Value): Value {
    const known = original < this.values.length ? this.values[original] : 0;
    if (known !== 0) return known as Value;
    if (this.source === this.destination) return original;
    const constant = this.constant(original);
    this.values[original] = constant;
    return constant;
  }

  /** Whether a value from another function has a copy, or is a constant that needs no slot. */
  knows(original: Value): boolean {
    const { source } = this;
    if (source.op(original) === Op.SlotAddress) return this.slots[source.immediate(original)] !== 0;
    return source.isConstant(original) || this.values[original] !== 0;
  }

  setValue(original: Value, copy: Value): void {
    this.values[original] = copy;
  }

  block(original: Block): Block {
    const known = original < this.blocks.length ? this.blocks[original] : 0;
    return (known === 0 ? original : known - 1) as Block;
  }

  setBlock(original: Block, copy: Block): void {
    this.blocks[original] = copy + 1;
  }

  /** Makes the block's copy, with its parameters but still empty. */
  declareBlock(original: Block): Block {
    const { source, destination } = this;
    const copy = destination.addBlock();
    this.setBlock(original, copy);
    for (let index = 0; index < source.parameterCount(original); index++) {
      const parameter = source.parameter(original, index);
      this.values[parameter] = destination.addParameter(copy, source.type(parameter));
    }
    return copy;
  }

  /** Copies a declared block's instructions and edges. Its dominators must be filled first. */
  fillBlock(original: Block): void {
    const { source, destination } = this;
    const copy = this.block(original);
    for (
      let inst = source.firstInstruction(original);
      inst !== NO_VALUE;
      inst = source.next(inst)
    ) {
      destination.insert(this.instruction(inst), copy, NO_VALUE);
    }
    for (let way = 0; way < source.successorCount(original); way++) {
      const edge = source.edge(original, way);
      const values = this.mapAll(source.edgeArguments(edge));
      const added = destination.addEdge(copy, this.block(source.edgeTarget(edge)), values);
      if (source.hasEdgeWeights) destination.setEdgeWeight(added, source.edgeWeight(edge));
    }
  }

  /** Forgets a block's copy, so that the originals stand for themselves again. */
  forgetBlock(original: Block): void {
    const { source } = this;
    this.blocks[original] = 0;
    for (const parameter of source.parameters(original)) this.values[parameter] = 0;
    for (
      let inst = source.firstInstruction(original);
      inst !== NO_VALUE;
      inst = source.next(inst)
    ) {
      this.values[inst] = 0;
    }
  }

  private mapAll(values: Value[]): Value[] {
    for (let index = 0; index < values.length; index++) values[index] = this.value(values[index]);
    return values;
  }

  /** A copy of one instruction, in no block yet. */
  instruction(inst: Value): Value {
    const { source, destination } = this;
    const op = source.op(inst);
    const count = fixedOperandCount(op);
    const copy = destination.create(
      op,
      source.type(inst),
      count > 0 ? this.value(source.first(inst)) : NO_VALUE,
      count > 1 ? this.value(source.second(inst)) : NO_VALUE,
      count > 2 ? this.value(source.third(inst)) : this.immediate(inst),
      source.position(inst),
    );
    destination.setFlags(copy, source.flags(inst));
    if (hasTrait(op, Trait.HasArguments)) {
      destination.setArguments(copy, this.mapAll(source.arguments(inst)));
    }
    this.values[inst] = copy;
    return copy;
  }

  private immediate(inst: Value): number {
    const { source, destination } = this;
    if (source === destination) return source.immediate(inst);
    switch (OPS[source.op(inst)].immediate) {
      case Immediate.Signature:
        return destination.signatures.push(source.callSignature(inst)) - 1;
      case Immediate.Assembly:
        return destination.assemblies.push(source.assembly(inst)) - 1;
      case Immediate.Table:
        return destination.lists.create(source.table(inst));
      default:
        return source.immediate(inst);
    }
  }

  private constant(original: Value): Value {
    const { source, destination } = this;
    const type = source.type(original);
    switch (source.op(original)) {
      case Op.Wide:
        return destination.fromBits(type, source.bits(original));
      case Op.Undefined:
        return destination.undefinedValue(type);
      case Op.GlobalAddress:
        return destination.globalAddress(
          source.immediate(original),
          source.addressOffset(original),
        );
      case Op.SlotAddress: {
        const slot = source.immediate(original);
        this.slots[slot] ||= destination.slots.push({ ...source.slots[slot] });
        return destination.slotAddress(this.slots[slot] - 1, source.addressOffset(original));
      }
      default:
        return destination.fromWords(type, source.low(original), source.high(original));
    }
  }
}
