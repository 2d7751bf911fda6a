/** Where a function's instructions go: into bytes, or into text that assembles to the same bytes. */
import type { Module } from "../../ir/module.ts";
import { CodeBuffer, type CodeRules, type Label } from "../code-buffer.ts";
import type { FunctionCode } from "../output/function-code.ts";
import { symbolText } from "../output/text-writer.ts";
import { type FrameOp, FrameProgram, frameDirective, type UnwindRules } from "../unwind.ts";

export interface Sink {
  /** Forgets what has been written. Labels are numbered from zero again. */
  begin(global: number): void;
  newLabel(): Label;
  bind(label: Label): void;
  frame(op: FrameOp, dwarfRegister: number, offset: number): void;
  /** `places` says where each label global is. */
  finish(places: ReadonlyMap<number, Label>): FunctionCode;
  /** After `finish`: a label's offset in the bytes, or its name in the text. */
  placeOf(label: Label): number | string;
}

export class ByteSink implements Sink {
  protected readonly code: CodeBuffer;
  private frameProgram: FrameProgram;
  private global = 0;

  constructor(
    codeRules: CodeRules,
    private readonly unwindRules: UnwindRules,
  ) {
    this.code = new CodeBuffer(codeRules);
    this.frameProgram = new FrameProgram(unwindRules);
  }

  begin(global: number): void {
    this.global = global;
    this.code.reset();
    this.frameProgram = new FrameProgram(this.unwindRules);
  }

  newLabel(): Label {
    return this.code.newLabel();
  }

  bind(label: Label): void {
    this.code.bind(label);
  }

  frame(op: FrameOp, dwarfRegister: number, offset: number): void {
    this.frameProgram.add(this.code.mark(), op, dwarfRegister, offset);
  }

  finish(places: ReadonlyMap<number, Label>): FunctionCode {
    const { code, global } = this;
    const { bytes, alignment, relocations } = code.finishCode();
    const labels = Array.from(places, ([label, place]) => [label, code.offsetOf(place)] as const);
    const frameProgram = this.frameProgram.finish(code, 0);
    return { global, bytes, alignment, relocations, frameProgram, labels };
  }

  placeOf(label: Label): number {
    return this.code.offsetOf(label);
  }
}

export class TextSink implements Sink {
  protected alignment = 1;
  private lines: string[] = [];
  private labelCount = 0;
  private global = 0;

  constructor(private readonly module: Module) {}

  begin(global: number): void {
    this.global = global;
    this.lines = [];
    this.labelCount = 0;
    this.alignment = 1;
  }

  newLabel(): Label {
    return this.labelCount++;
  }

  labelName(label: Label): string {
    return `.L${this.global}_${label}`;
  }

  bind(label: Label): void {
    this.lines.push(`${this.labelName(label)}:`);
  }

  verbatim(text: string): void {
    this.lines.push(text);
  }

  frame(op: FrameOp, dwarfRegister: number, offset: number): void {
    this.lines.push(frameDirective(op, dwarfRegister, offset));
  }

  finish(places: ReadonlyMap<number, Label>): FunctionCode {
    for (const [label, place] of places)
      this.lines.push(`\t.set\t${this.nameOf(label)},${this.labelName(place)}`);
    return { global: this.global, alignment: this.alignment, text: `${this.lines.join("\n")}\n` };
  }

  placeOf(label: Label): string {
    return this.labelName(label);
  }

  protected nameOf(global: number): string {
    return symbolText(this.module.globals[global].name);
  }
}
