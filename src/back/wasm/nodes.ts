/**
 * A function as WebAssembly instructions, still in SSA form: each node names its operands, and
 * nothing yet says which values go by the stack and which by locals. One object serves all of a
 * module's functions in turn.
 */
import { enlarged } from "../../ir/lists.ts";
import type { ValueType } from "../../object/wasm.ts";

export type Node = number & { readonly brand: "Node" };
export const NO_NODE = 0 as Node;
export const NO_SYMBOL = -1;

/** The opcodes of nodes that are no one instruction. */
export enum Pseudo {
  Parameter = 0x100,
  /** One of several results, which the call before it has left on the stack. */
  Result,
  /** The frame's address plus the immediate. */
  FrameAddress,
  /** Leaves the operands of the block's terminator on the stack. */
  Exit,
}

/** What limits the moving of a node. */
export enum Effect {
  /** A constant, which is in no block, and is made anew for each use. */
  Leaf,
  Pure,
  Reads,
  Writes,
  /** A parameter or a `Result`, which cannot move at all. */
  Fixed,
}

enum Field {
  Opcode,
  Type,
  Effect,
  Uses,
  Operands,
  OperandCount,
  Immediate,
  Extra,
  Position,
  Count,
}

export class Nodes {
  /** One more than the highest id. A block's nodes have consecutive ids, with leaves among them. */
  count = 1;
  /** The source position that new nodes get. */
  currentPosition = 0;
  private words: Int32Array = new Int32Array(256 * Field.Count);
  private operandWords: Int32Array = new Int32Array(512);
  private operandTotal = 0;

  clear(): void {
    this.count = 1;
    this.operandTotal = 0;
  }

  /** `extra` is a global's number or `NO_SYMBOL` for an address, or the upper half of a constant. */
  add(opcode: number, type: ValueType, effect: Effect, immediate = 0, extra = NO_SYMBOL): Node {
    const at = this.count * Field.Count;
    if (at === this.words.length) this.words = enlarged(this.words, at + Field.Count);
    const { words } = this;
    words[at + Field.Opcode] = opcode;
    words[at + Field.Type] = type;
    words[at + Field.Effect] = effect;
    words[at + Field.Uses] = 0;
    words[at + Field.Operands] = this.operandTotal;
    words[at + Field.OperandCount] = 0;
    words[at + Field.Immediate] = immediate;
    words[at + Field.Extra] = extra;
    words[at + Field.Position] = this.currentPosition;
    return this.count++ as Node;
  }

  /** Gives the newest node another operand. */
  push(operand: Node): void {
    if (this.operandTotal === this.operandWords.length)
      this.operandWords = enlarged(this.operandWords, this.operandTotal + 1);
    this.operandWords[this.operandTotal++] = operand;
    this.words[(this.count - 1) * Field.Count + Field.OperandCount]++;
    this.words[operand * Field.Count + Field.Uses]++;
  }

  opcode(node: Node): number {
    return this.words[node * Field.Count + Field.Opcode];
  }

  type(node: Node): ValueType {
    return this.words[node * Field.Count + Field.Type];
  }

  effect(node: Node): Effect {
    return this.words[node * Field.Count + Field.Effect];
  }

  uses(node: Node): number {
    return this.words[node * Field.Count + Field.Uses];
  }

  countUse(node: Node, change: number): void {
    this.words[node * Field.Count + Field.Uses] += change;
  }

  operandCount(node: Node): number {
    return this.words[node * Field.Count + Field.OperandCount];
  }

  operand(node: Node, index: number): Node {
    return this.operandWords[this.words[node * Field.Count + Field.Operands] + index] as Node;
  }

  immediate(node: Node): number {
    return this.words[node * Field.Count + Field.Immediate];
  }

  position(node: Node): number {
    return this.words[node * Field.Count + Field.Position];
  }

  extra(node: Node): number {
    return this.words[node * Field.Count + Field.Extra];
  }
}
