/** The steps that make one function for a CPU with recipes: select, allocate, emit. */
import type { Func } from "../../ir/function.ts";
import { QuernError } from "../../source/error.ts";
import type { Label } from "../code-buffer.ts";
import { declaredGlobal } from "../legalise/routines.ts";
import type { Allocation } from "../machine/allocation.ts";
import type { RegisterFile } from "../machine/registers.ts";
import { GUARD_ROUTINE, NativeBackEnd } from "../native.ts";
import { Goal } from "../options.ts";
import type { FunctionCode } from "../output/function-code.ts";
import { Cursor, RecipePlan } from "./cursor.ts";
import type { RecipeEmitter } from "./emitter.ts";
import type { StackFrame } from "./frame.ts";

export abstract class RecipeBackEnd<Out extends RecipeEmitter> extends NativeBackEnd {
  /** Made late, since `prepare` decides whether functions come out as text. */
  private emitter: Out | undefined = undefined;

  /** What inline assembly did, if it names a register that the function has another use for. */
  protected abstract readonly registerConflict: string;
  protected abstract createEmitter(): Out;
  protected abstract select(plan: RecipePlan<Out>, out: Out): void;
  protected abstract registerFile(plan: RecipePlan<Out>): RegisterFile;
  protected abstract createFrame(
    out: Out,
    plan: RecipePlan<Out>,
    allocation: Allocation,
    position: number,
  ): StackFrame;

  emitFunction(fn: Func): FunctionCode {
    const { module, code } = this;
    const { position } = module.globals[fn.global];
    this.emitter ??= this.createEmitter();
    const out = this.emitter;
    const plan = new RecipePlan<Out>(fn);
    this.select(plan, out);
    const file = this.registerFile(plan);
    // A callee-saved register that is outside the file would not be saved, or has a job already.
    for (const register of plan.namedRegisters) {
      const isKept = this.registerFile(new RecipePlan(fn)).calleeSaved.includes(register);
      if (isKept && !file.calleeSaved.includes(register))
        throw new QuernError(`inline assembly cannot name ${this.registerConflict}`, position);
    }
    const allocation = this.allocate(file);
    const marks = this.createMarks(plan, allocation);
    const bindMark = (): Label => {
      const label = out.newLabel();
      // A true label keeps the emitter from joining instructions, which only stepping is worth.
      if (this.options.goal === Goal.Debugging && this.options.marksCode) out.bind(label);
      else out.mark(label);
      return label;
    };
    let labelPlaces = new Map<number, Label>();
    out.writeFunction(fn.global, () => {
      const frame = this.createFrame(out, plan, allocation, position);
      const cursor = new Cursor(out, code, allocation, plan, frame, marks);
      marks?.start(bindMark);
      cursor.run(declaredGlobal(module, GUARD_ROUTINE));
      labelPlaces = cursor.labelPlaces;
      // This label also writes out what the emitter holds back.
      if (marks !== null) out.bind(out.newLabel());
      marks?.end();
    });
    const compiled = out.sink.finish(labelPlaces);
    if (marks === null) return compiled;
    const frame = this.createFrame(out, plan, allocation, position);
    return {
      ...compiled,
      debug: marks.finish((label) => out.sink.placeOf(label), frame, this.rules.dwarfNumber),
    };
  }
}
