/** Compiles the interpreter, which is done when the package is built. */
import { DEFAULT_CODE_OPTIONS, StackGuard } from "../../back/options.ts";
import { WasmBackEnd } from "../../back/wasm/back-end.ts";
import type { WasmWriter } from "../../back/wasm/writer.ts";
import { Module } from "../../ir/module.ts";
import { WASM32_WASI } from "../../ir/target.ts";
import { MACHINE_IMPORTS } from "../../link/wasm/tenancy.ts";
import { Opcode, ValueType } from "../../object/wasm.ts";
import { optimizeFunction } from "../../opt/optimize.ts";
import {
  BRIDGE_NAME,
  ENTER,
  ENTER_NAME,
  GATE_FRAME,
  loadCurrentFrame,
  wordCallType,
} from "../bridges.ts";
import { Fragment, type Member, type Resolver } from "../fragment.ts";
import { BRANCHES_TAKEN, CURRENT_FRAME, FrameField, GATE } from "../layout.ts";
import { InstructionSet } from "./forms.ts";
import { generateResume, generateRun, generateStep } from "./handlers.ts";

/** About a fifth of a second of work. */
const BRANCHES_BEFORE_PAIRS = 1 << 24;

/** One that `isWatched` tells the host of every instruction, and so does none in pairs. */
export function buildInterpreter(isWatched = false): Uint8Array {
  const module = new Module(WASM32_WASI);
  const set = new InstructionSet();
  const routines = [
    generateRun(module, set, false, isWatched),
    generateStep(module, set),
    generateResume(module),
    ...(isWatched ? [] : [generateRun(module, set, true)]),
  ];
  const backEnd = new WasmBackEnd(module, { ...DEFAULT_CODE_OPTIONS, stackGuard: StackGuard.None });
  const fragment = new Fragment();
  const resolver: Resolver = {
    address: () => 0,
    directCall: (global, type) => {
      const hook = fragment.import(MACHINE_IMPORTS, module.globals[global].name, type);
      return (out) => fragment.call(out, hook);
    },
    indirectCall: (type) => (out) => fragment.callIndirect(out, type),
  };
  const [run, step, resume, runPairs = run] = routines.map((fn) => {
    // The handlers are as they should be, and passes that merge or move code would only spoil them.
    optimizeFunction(module, fn, { level: 0, verify: true });
    return fragment.defineCompiled(BRIDGE_NAME, backEnd.compile(fn), resolver)[0].member;
  });
  const write = (out: WasmWriter): void =>
    writeEnter(out, fragment, { run, runPairs, step, resume });
  const locals = [ValueType.I32, ValueType.I32, ValueType.I32];
  fragment.export(ENTER, fragment.define(ENTER_NAME, wordCallType(1, 0), write, locals));
  return fragment.write();
}

/** The IR cannot catch a `longjmp` that is meant for another frame than its own. */
function writeEnter(
  out: WasmWriter,
  fragment: Fragment,
  { run, runPairs, step, resume }: Record<"run" | "runPairs" | "step" | "resume", Member>,
): void {
  const [slot, base, pc, buffer] = [0, 1, 2, 3];
  const get = (local: number): void => out.indexed(Opcode.LocalGet, local);
  const setFrame = (distance: number): void => {
    out.constant(0);
    get(base);
    out.constant(distance);
    out.byte(Opcode.I32Add);
    out.access(Opcode.I32Store, CURRENT_FRAME);
  };
  loadCurrentFrame(out);
  out.indexed(Opcode.LocalTee, base);
  out.constant(0);
  out.access(Opcode.I32Store, GATE_FRAME + FrameField.Return);
  get(base);
  get(slot);
  out.access(Opcode.I32Store, GATE_FRAME + FrameField.Discard);
  setFrame(GATE_FRAME);
  out.constant(GATE);
  out.indexed(Opcode.LocalSet, pc);

  out.open(Opcode.Loop);
  out.open(Opcode.Try);
  out.constant(0);
  out.access(Opcode.I32Load, BRANCHES_TAKEN);
  out.constant(BRANCHES_BEFORE_PAIRS);
  out.byte(Opcode.I32LtU);
  out.byte(Opcode.If);
  out.byte(ValueType.I32);
  get(pc);
  fragment.call(out, run);
  out.byte(Opcode.Else);
  get(pc);
  fragment.call(out, runPairs);
  out.byte(Opcode.End);
  out.indexed(Opcode.LocalTee, pc);
  out.open(Opcode.If);
  get(pc);
  fragment.call(out, step);
  out.indexed(Opcode.LocalSet, pc);
  out.indexed(Opcode.Br, 2);
  out.byte(Opcode.End);

  out.indexed(Opcode.Catch, 0);
  out.indexed(Opcode.LocalTee, buffer);
  get(base);
  fragment.call(out, resume);
  out.indexed(Opcode.LocalTee, pc);
  out.indexed(Opcode.BrIf, 1);
  get(buffer);
  out.indexed(Opcode.Throw, 0);
  out.byte(Opcode.End);
  out.byte(Opcode.End);
  setFrame(0);
}
