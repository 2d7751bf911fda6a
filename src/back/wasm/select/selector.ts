/**
 * The state of selection for one function, and the making of nodes. A narrow integer is held in an
 * `i32` whose upper bits mean nothing, and is extended where it matters unless it is known to be.
 */
import type { Func } from "../../../ir/function.ts";
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, TYPE_NAMES, Type } from "../../../ir/types.ts";
import { Opcode, ValueType } from "../../../object/wasm.ts";
import type { ModuleFacts } from "../facts.ts";
import { Frame } from "../frame.ts";
import { valueTypeOf } from "../lower/abi.ts";
import { Effect, NO_NODE, NO_SYMBOL, type Node, type Nodes, Pseudo } from "../nodes.ts";

/** How far `significantBits` looks into an expression. */
const DEEPEST = 3;
/** How far `offset` looks back. */
const RECENT_NODES = 12;

export class Selector {
  readonly frame = new Frame();
  /** By block: its first node, and the one past its `Exit`. Its parameters come first. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** By slot: its offset in the frame. */
  readonly slotOffsets: number[] = [];
  /** The sixteen bytes of each vector constant and shuffle, by the node's immediate. */
  readonly vectors: (readonly number[])[] = [];
  /** By value: whether something extends it by its sign, so that a load should. */
  readonly wantsSign: Uint8Array;
  /** The first node of the block being selected. */
  blockStart = 0;
  private readonly byValue: Int32Array;

  constructor(
    readonly fn: Func,
    readonly facts: ModuleFacts,
    readonly nodes: Nodes,
  ) {
    nodes.clear();
    this.starts = fn.sideTable(fn.blockCount);
    this.ends = fn.sideTable(fn.blockCount);
    this.wantsSign = fn.sideFlags(fn.valueCount);
    // With room for an `Undefined` of each type, which selection may ask for.
    this.byValue = fn.sideTable(fn.valueCount + TYPE_NAMES.length);
  }

  define(value: Value, node: Node): void {
    this.byValue[value] = node;
  }

  nodeOf(value: Value): Node {
    if (this.byValue[value] === NO_NODE) this.byValue[value] = this.selectConstant(value);
    return this.byValue[value] as Node;
  }

  /** The value's node; for a narrow integer, with all 32 bits right. */
  extended(value: Value, isSigned: boolean): Node {
    const { fn, nodes } = this;
    const type = fn.type(value);
    if (type >= Type.I32) return this.nodeOf(value);
    const width = bitWidth(type);
    const mask = (1 << width) - 1;
    if (fn.op(value) === Op.Integer) return this.constant(fn.low(value) & (isSigned ? -1 : mask));
    const node = this.nodeOf(value);
    if (this.significantBits(node, 0) <= (isSigned ? width - 1 : width)) return node;
    if (!isSigned) return this.pure(Opcode.I32And, ValueType.I32, node, this.constant(mask));
    const opcode = nodes.opcode(node);
    const fitsByte = opcode === Opcode.I32Load8S || opcode === Opcode.I32Extend8S;
    const fitsShort = opcode === Opcode.I32Load16S || opcode === Opcode.I32Extend16S;
    if (fitsByte || (fitsShort && width === 16)) return node;
    return this.pure(width === 8 ? Opcode.I32Extend8S : Opcode.I32Extend16S, ValueType.I32, node);
  }

  /** A bound on the bits that an `i32` needs as an unsigned number. */
  significantBits(node: Node, depth: number): number {
    const { nodes } = this;
    const opcode = nodes.opcode(node);
    if (opcode === Opcode.I32Load8U) return 8;
    if (opcode === Opcode.I32Load16U) return 16;
    if (opcode >= Opcode.I32Eqz && opcode <= Opcode.F64Ge) return 1;
    if (opcode === Opcode.I32Const)
      return nodes.extra(node) === NO_SYMBOL ? 32 - Math.clz32(nodes.immediate(node)) : 32;
    const isLogic = opcode >= Opcode.I32And && opcode <= Opcode.I32ShrU;
    const isKnown = isLogic || opcode === Opcode.I32Add || opcode === Opcode.Select;
    if (!isKnown || depth === DEEPEST) return 32;
    const left = this.significantBits(nodes.operand(node, 0), depth + 1);
    const operand = nodes.operand(node, 1);
    if (opcode >= Opcode.I32Shl) {
      if (nodes.opcode(operand) !== Opcode.I32Const || nodes.extra(operand) !== NO_SYMBOL)
        return 32;
      const count = nodes.immediate(operand) & 31;
      if (opcode === Opcode.I32Shl) return Math.min(left + count, 32);
      return opcode === Opcode.I32ShrU || left < 32 ? Math.max(left - count, 0) : 32;
    }
    const right = this.significantBits(operand, depth + 1);
    if (opcode === Opcode.I32And) return Math.min(left, right);
    return Math.min(Math.max(left, right) + (opcode === Opcode.I32Add ? 1 : 0), 32);
  }

  constant(value: number, symbol = NO_SYMBOL): Node {
    return this.nodes.add(Opcode.I32Const, ValueType.I32, Effect.Leaf, value, symbol);
  }

  /** An address moved by a constant. An access and an increment often want the same one. */
  offset(base: Node, distance: number): Node {
    const { nodes } = this;
    const least = Math.max(this.blockStart, nodes.count - RECENT_NODES);
    for (let node = (nodes.count - 1) as Node; node >= least; node--) {
      if (nodes.opcode(node) !== Opcode.I32Add || nodes.operand(node, 0) !== base) continue;
      const right = nodes.operand(node, 1);
      const isNumber = nodes.opcode(right) === Opcode.I32Const && nodes.extra(right) === NO_SYMBOL;
      if (isNumber && nodes.immediate(right) === distance) return node;
    }
    return this.pure(Opcode.I32Add, ValueType.I32, base, this.constant(distance));
  }

  frameAddress(offset: number): Node {
    return this.nodes.add(Pseudo.FrameAddress, ValueType.I32, Effect.Leaf, offset);
  }

  /** An `i32` or `i64` of a small number. */
  integer(type: ValueType, value: number): Node {
    if (type === ValueType.I32) return this.constant(value);
    return this.nodes.add(Opcode.I64Const, type, Effect.Leaf, value, value >> 31);
  }

  pure(opcode: number, type: ValueType, first: Node, second = NO_NODE, immediate = 0): Node {
    const { nodes } = this;
    const node = nodes.add(opcode, type, Effect.Pure, immediate);
    nodes.push(first);
    if (second !== NO_NODE) nodes.push(second);
    return node;
  }

  private selectConstant(value: Value): Node {
    const { fn, nodes } = this;
    const op = fn.op(value);
    if (op === Op.SlotAddress)
      return this.frameAddress(this.slotOffsets[fn.immediate(value)] + fn.addressOffset(value));
    if (op === Op.GlobalAddress) {
      const label = this.facts.labelNumbers[fn.immediate(value)];
      if (label > 0) return this.constant(label + fn.addressOffset(value));
      return this.constant(fn.addressOffset(value), fn.immediate(value));
    }
    // The words of `Undefined` are zero.
    const type = valueTypeOf(fn.type(value));
    if (type === ValueType.I32) return this.constant(fn.low(value));
    if (type !== ValueType.V128) {
      const opcode = Opcode.I32Const + ValueType.I32 - type;
      return nodes.add(opcode, type, Effect.Leaf, fn.low(value), fn.high(value));
    }
    const words = op === Op.Wide ? fn.table(value) : [0, 0, 0, 0];
    const bytes = words.flatMap((word) => [word, word >> 8, word >> 16, word >> 24]);
    return nodes.add(Opcode.V128Const, type, Effect.Leaf, this.vectors.push(bytes) - 1);
  }
}
