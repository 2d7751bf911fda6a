/** The x86-64 back end: legalise, select, allocate, emit. */

import type { Func } from "../../ir/function.ts";
import { GlobalKind, type Module } from "../../ir/module.ts";
import { Machine } from "../../object/elf.ts";
import { type CpuRules, NativeBackEnd } from "../native.ts";
import type { CodeOptions } from "../options.ts";
import { THREAD_LOCAL_ROUTINE } from "../output/binding.ts";
import { type FunctionCode, MOVABLE_SITE } from "../output/function-code.ts";
import { symbolText } from "../output/text-writer.ts";
import { selectFunction } from "../select/walk.ts";
import { Cursor } from "./emit/cursor.ts";
import { FunctionEmitter } from "./emit/emit.ts";
import { Frame } from "./emit/frame.ts";
import type { WordEmitter } from "./emit/frame-map.ts";
import type { Emitter } from "./instructions/emitter.ts";
import { CodeEmitter } from "./instructions/encode.ts";
import { TextEmitter } from "./instructions/print.ts";
import { DWARF_REGISTERS, X64_CODE, X64_UNWIND } from "./instructions/rules.ts";
import { X64_LEGALITY } from "./legality.ts";
import { X64Plan } from "./plan.ts";
import { REGISTER_FILES, Reg } from "./registers.ts";
import { X64_SELECTION } from "./select/select.ts";
import { Selector } from "./select/selector.ts";

const DWARF_FIRST_VECTOR = 17;

const RULES: CpuRules = {
  machine: Machine.X86_64,
  functionAlignment: { least: 1, fastest: 16 },
  code: X64_CODE,
  unwind: X64_UNWIND,
  legality: X64_LEGALITY,
  dwarfNumber: (register) =>
    register < Reg.Xmm0 ? DWARF_REGISTERS[register] : DWARF_FIRST_VECTOR + register - Reg.Xmm0,
  globals: [[THREAD_LOCAL_ROUTINE, GlobalKind.Function]],
};

export class X64BackEnd extends NativeBackEnd {
  private readonly encoder = new CodeEmitter();

  constructor(module: Module, options: CodeOptions) {
    super(module, options, RULES);
  }

  emitFunction(fn: Func): FunctionCode {
    const { module, encoder } = this;
    const { global } = fn;
    if (this.emitsText) {
      const nameOf = (id: number): string => symbolText(module.globals[id].name);
      const out = new TextEmitter(nameOf);
      out.beginFunction(`.L${global}_`);
      const { labelPlaces, marks, frame } = this.compile(fn, out, (word) =>
        out.verbatim(`\t.long\t${word}`),
      );
      for (const [label, place] of labelPlaces)
        out.verbatim(`\t.set\t${nameOf(label)},${out.labelName(place)}`);
      const debug = marks?.finish((label) => out.labelName(label), frame, RULES.dwarfNumber);
      return { global, text: out.finishFunction(), alignment: out.alignment, debug };
    }
    encoder.beginFunction();
    const { labelPlaces, marks, frame } = this.compile(fn, encoder, (word, isMovableSite) => {
      if (isMovableSite) encoder.code.relocate(0, MOVABLE_SITE, 0);
      encoder.code.integer(word, 4);
    });
    const { bytes, alignment, relocations, frameProgram } = encoder.finishFunction();
    const labels = Array.from(
      labelPlaces,
      ([label, place]) => [label, encoder.code.offsetOf(place)] as const,
    );
    const debug = marks?.finish((label) => encoder.code.offsetOf(label), frame, RULES.dwarfNumber);
    return { global, bytes, alignment, relocations, frameProgram, labels, debug };
  }

  private compile(fn: Func, out: Emitter, emitWord: WordEmitter): FunctionEmitter {
    const { module, options, code } = this;
    const plan = new X64Plan(fn);
    selectFunction(new Selector(module, options, code, plan), X64_SELECTION);
    out.usesVex = plan.hasDoubleVectors;
    const file = REGISTER_FILES[fn.signature.convention][plan.frameBase];
    const allocation = this.allocate(file);
    const frame = new Frame(out, plan, allocation, module.globals[fn.global].position);
    const emitter = new FunctionEmitter(
      module,
      new Cursor(out, code, allocation, plan, frame, options),
      emitWord,
      this.createMarks(plan, allocation),
    );
    emitter.run();
    return emitter;
  }
}
