/**
 * What the compiler emits a function through. `CodeEmitter` makes bytes of the calls and
 * `TextEmitter` makes assembly text, which assembles to the same bytes.
 *
 *     const ADDL = new Mnemonic("addl");
 *     out.emit(ADDL, out.immediate(1), out.memory(RBP, -8));   // addl $1, -8(%rbp)
 *     out.emit(ADDL, RCX, RAX);                                // addl %ecx, %eax
 *
 * Operands come in AT&T order. General registers are 0 to 15 and take their width from the
 * mnemonic, which therefore needs its suffix; %xmm0 to %xmm15 are 16 to 31. The shortest encoding
 * is chosen. A prefix such as `lock` or `rep` is an instruction of its own.
 */
import type { Label } from "../../code-buffer.ts";
import type { FrameOp } from "../../unwind.ts";
import type { Form } from "./form.ts";
import type { Mnemonic } from "./mnemonic.ts";
import { type Operand, Operands, RegisterClass, Token } from "./operands.ts";

function isVectorRegister(operand: Operand): boolean {
  const kind = operand & ~15;
  return kind === RegisterClass.Xmm || kind === RegisterClass.Ymm;
}

export abstract class Emitter extends Operands {
  /** The operands of the instruction being written. */
  readonly operands = new Int32Array(4);
  /**
   * Whether SSE's instructions are written in AVX's forms. Intel's processors are slow at the older
   * ones while the upper half of any %ymm register is in use.
   */
  usesVex = false;

  emit(
    mnemonic: Mnemonic,
    first: Operand = Token.None,
    second: Operand = Token.None,
    third: Operand = Token.None,
    fourth: Operand = Token.None,
  ): void {
    if (this.usesVex && [first, second, third].some(isVectorRegister))
      this.emitWithVex(mnemonic.withVex, first, second, third);
    else this.emitExactly(mnemonic, first, second, third, fourth);
  }

  /** Where AVX has one more operand, the destination is the other source as well. */
  private emitWithVex(mnemonic: Mnemonic, first: Operand, second: Operand, third: Operand): void {
    if (mnemonic.select(this.fits, first, second, third, Token.None) !== undefined)
      this.emitExactly(mnemonic, first, second, third);
    else if (third === Token.None) this.emitExactly(mnemonic, first, second, second);
    else this.emitExactly(mnemonic, first, second, third, third);
  }

  emitExactly(
    mnemonic: Mnemonic,
    first: Operand,
    second: Operand,
    third: Operand,
    fourth: Operand = Token.None,
  ): void {
    const form = mnemonic.select(this.fits, first, second, third, fourth);
    if (form === undefined) {
      throw new Error(`no form of ${mnemonic.name} takes ${[first, second, third, fourth]}`);
    }
    const operands = this.operands;
    operands[0] = first;
    operands[1] = second;
    operands[2] = third;
    operands[3] = fourth;
    this.write(form);
  }

  /** Writes `form` with the current operands. */
  abstract write(form: Form): void;

  /** Labels are numbered from zero in each function, in the order in which they are made. */
  abstract newLabel(): Label;
  abstract bind(label: Label): void;

  /** Pads with nops to a multiple of `alignment`, unless that takes more than `limit` bytes. */
  abstract align(alignment: number, limit: number): void;

  /** Four bytes of data that hold `label - base`: an entry of a jump table. */
  abstract labelDifference(label: Label, base: Label): void;

  /** Notes a change to the frame that the instruction just emitted has made. */
  abstract frame(op: FrameOp, dwarfRegister: number, offset: number): void;
}
