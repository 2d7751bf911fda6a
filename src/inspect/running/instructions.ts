/** Reads the interpreter's instructions back, by the same forms that they were made from. */
import { OPS, Op } from "../../ir/ops.ts";
import { TYPE_NAMES, Type } from "../../ir/types.ts";
import {
  Action,
  type Form,
  type InstructionSet,
  isCall,
  WORD_SIZE,
  wordCount,
} from "../../vm/interpreter/forms.ts";
import type { Pattern } from "../../vm/interpreter/patterns.ts";
import { ARENA_START, CELL_SIZE, FrameField } from "../../vm/layout.ts";

export interface Instruction {
  readonly form: Form;
  readonly text: string;
  /** The register that it writes, or -1. */
  readonly output: number;
  /** For a call of a known function, its slot. */
  readonly callee: number;
}

/** What an instruction's words stand for. */
export interface Legend {
  readonly set: InstructionSet;
  readonly frameSize: number;
  /** By address or slot. */
  readonly names: ReadonlyMap<number, string>;
  /** Gains the registers that are read as doubles. */
  readonly doubles: Set<number>;
  rowAt(address: number): number;
}

export function registerAt(offset: number): number {
  return (offset - FrameField.Values) / CELL_SIZE;
}

/** The first of a pair has the pair's opcode. */
export function readInstruction(words: Int32Array, legend: Legend): Instruction {
  const { forms, pairs } = legend.set;
  const form = forms[words[0]] ?? pairs[words[0] - forms.length].first;
  return new InstructionReader(words, legend).read(form);
}

/** Small numbers in decimal, and what is more likely an address or some bits in hexadecimal. */
export function spellInteger(value: bigint, bits: number): string {
  const isSmall = value < ARENA_START / 16 && value > -ARENA_START;
  return isSmall ? String(value) : `0x${BigInt.asUintN(bits, value).toString(16)}`;
}

class InstructionReader {
  private next = 1;

  constructor(
    private readonly words: Int32Array,
    private readonly legend: Legend,
  ) {}

  read(form: Form): Instruction {
    const { action, trees } = form;
    const isDirect = isCall(action) && trees[0].op === Op.Integer;
    const callee = isDirect ? this.words[1] : 0;
    const values = trees.map((tree) => this.tree(tree));
    // A call's type, the size of its arguments and that of its frame come before its results.
    if (isCall(action)) this.next += 3;
    const offset = isCall(action) || action === Action.Set ? this.word() : FrameField.Discard;
    const isOwn = offset >= FrameField.Values && offset < this.legend.frameSize;
    const assigned = offset === FrameField.Discard ? "" : `${this.register(offset)} = `;
    const text =
      assigned +
      this.action(action, isDirect ? [this.legend.names.get(callee) ?? `#${callee}`] : values);
    return { form, text, output: isOwn ? registerAt(offset) : -1, callee };
  }

  private action(action: Action, values: readonly string[]): string {
    const [value] = values;
    switch (action) {
      case Action.Set:
      case Action.Effect:
        return value;
      case Action.Branch:
        return `branch ${value} -> ${this.target()}, ${this.target()}`;
      case Action.Table:
        return `table ${value} -> ${Array.from({ length: this.word() + 1 }, () => this.target()).join(", ")}`;
      case Action.Jump:
        return `jump -> ${this.target()}`;
      default:
        return `${isCall(action) ? "call" : Action[action].toLowerCase()} ${values.join(", ")}`.trimEnd();
    }
  }

  private tree({ op, type, source, operands }: Pattern): string {
    if (op === Op.Parameter) {
      const offset = this.word();
      if (type === Type.F64) this.legend.doubles.add(registerAt(offset));
      return this.register(offset);
    }
    if (op === Op.Integer) return this.constant(type);
    const parts = operands.map((operand) => this.tree(operand));
    if (op !== Op.Load && op !== Op.Store) return `${OPS[op].name}(${parts.join(", ")})`;
    const offset = this.word();
    const address = offset === 0 ? parts[0] : `${parts[0]} + ${this.number(offset)}`;
    if (op === Op.Load) return `${TYPE_NAMES[type]}[${address}]`;
    return `${TYPE_NAMES[source]}[${address}] = ${parts[1]}`;
  }

  private constant(type: Type): string {
    const { buffer } = this.words.slice(this.next, this.next + wordCount(type));
    this.next += buffer.byteLength / WORD_SIZE;
    if (type === Type.F64) return String(new Float64Array(buffer)[0]);
    if (type === Type.I32) return this.number(new Int32Array(buffer)[0]);
    return Array.from(new BigInt64Array(buffer), (part) => spellInteger(part, 64)).join(":");
  }

  private number(value: number): string {
    const name = value >= ARENA_START ? this.legend.names.get(value) : undefined;
    return name === undefined ? spellInteger(BigInt(value), 32) : `@${name}`;
  }

  /** Past the frame's end lie the arguments of the next call. */
  private register(offset: number): string {
    const { frameSize } = this.legend;
    return offset < frameSize
      ? `r${registerAt(offset)}`
      : `argument${registerAt(offset - frameSize)}`;
  }

  private target(): number {
    return this.legend.rowAt(this.word());
  }

  private word(): number {
    return this.words[this.next++];
  }
}
