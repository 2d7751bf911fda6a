/** The emitter that writes AT&T assembly text, for `-S` and for code with inline assembly. */
import type { Label } from "../../code-buffer.ts";
import { withAddend } from "../../output/text-writer.ts";
import { type FrameOp, frameDirective } from "../../unwind.ts";
import { Emitter } from "./emitter.ts";
import { type Form, FormFlag } from "./form.ts";
import {
  Fit,
  Modifier,
  NO_LABEL,
  NO_REGISTER,
  NO_SYMBOL,
  type Operand,
  RIP,
  Token,
} from "./operands.ts";
import { registerInSlot, registerName } from "./registers.ts";
import { MODIFIER_NAMES } from "./rules.ts";

export class TextEmitter extends Emitter {
  /** The largest that the function has asked for. */
  alignment = 1;
  private lines: string[] = [];
  private labelPrefix = "";
  private labelCount = 0;

  /** `symbolName` gives a symbol's name as it is to be written, quoted if need be. */
  constructor(private readonly symbolName: (symbol: number) => string) {
    super();
  }

  /** `labelPrefix`, such as `.L12_`, keeps this function's labels apart from all others. */
  beginFunction(labelPrefix: string): void {
    this.lines = [];
    this.alignment = 1;
    this.labelPrefix = labelPrefix;
    this.labelCount = 0;
  }

  /** The body's lines; `.cfi_startproc` and the like are for the caller to put around them. */
  finishFunction(): string {
    this.lines.push("");
    return this.lines.join("\n");
  }

  /** Adds text as it is: a directive, or inline assembly with its operands filled in. */
  verbatim(text: string): void {
    this.lines.push(text);
  }

  labelName(label: Label): string {
    return this.labelPrefix + label;
  }

  newLabel(): Label {
    return this.labelCount++;
  }

  bind(label: Label): void {
    this.lines.push(this.labelName(label) + ":");
  }

  align(alignment: number, limit: number): void {
    this.alignment = Math.max(this.alignment, alignment);
    const most = limit < alignment - 1 ? `,,${limit}` : "";
    this.lines.push(`\t.p2align ${Math.log2(alignment)}${most}`);
  }

  labelDifference(label: Label, base: Label): void {
    this.lines.push(`\t.long\t${this.labelName(label)}-${this.labelName(base)}`);
  }

  frame(op: FrameOp, dwarfRegister: number, offset: number): void {
    this.lines.push(frameDirective(op, dwarfRegister, offset));
  }

  write(form: Form): void {
    // The encoder cannot know how near another function is, so the assembler must not either.
    const staysLong = form.has(FormFlag.Relax) && this.label === NO_LABEL;
    let line = (staysLong ? "\t{disp32} " : "\t") + form.name;
    if (!form.has(FormFlag.Bare)) line += form.suffix;
    for (let at = 0; at < form.slots.length; at++) {
      const slot = form.slots[at];
      line += at > 0 ? ", " : form.has(FormFlag.Indirect) ? "\t*" : "\t";
      if (slot.accepts === Fit.St0) line += "%st";
      else line += this.operandText(registerInSlot(this.operands[at], slot));
    }
    this.lines.push(line);
  }

  /** Also for the operands of inline assembly. Give a general register its `RegisterClass`. */
  operandText(operand: Operand): string {
    switch (operand) {
      case Token.Memory:
        return this.memoryText();
      case Token.Immediate:
        return "$" + this.immediateText();
      case Token.SecondImmediate:
        return "$" + this.secondImmediate;
      case Token.Target:
        return this.displacementText();
      default:
        return "%" + registerName(operand);
    }
  }

  private immediateText(): string {
    const { immediateLow: low, immediateHigh: high } = this;
    if (this.immediateSymbol !== NO_SYMBOL) {
      return withAddend(this.symbolText(this.immediateSymbol, this.immediateModifier), low);
    }
    return String(high === low >> 31 ? low : (BigInt(high) << 32n) + BigInt(low >>> 0));
  }

  private memoryText(): string {
    const { base, index } = this;
    const segment = this.segment === NO_REGISTER ? "" : `%${registerName(this.segment)}:`;
    const displacement = this.displacementText();
    if (base === NO_REGISTER && index === NO_REGISTER) return segment + displacement;
    const baseText = base === RIP ? "%rip" : base === NO_REGISTER ? "" : "%" + registerName(base);
    const indexText = index === NO_REGISTER ? "" : `,%${registerName(index)},${this.scale}`;
    return `${segment}${displacement === "0" ? "" : displacement}(${baseText}${indexText})`;
  }

  private displacementText(): string {
    if (this.label !== NO_LABEL) return withAddend(this.labelName(this.label), this.displacement);
    if (this.symbol === NO_SYMBOL) return String(this.displacement);
    return withAddend(this.symbolText(this.symbol, this.modifier), this.displacement);
  }

  private symbolText(symbol: number, modifier: Modifier): string {
    const name = this.symbolName(symbol);
    return modifier === Modifier.None ? name : `${name}@${MODIFIER_NAMES[modifier]}`;
  }
}
