/**
 * What the load-store CPUs, AArch64 and RISC-V, have in common. For both, a machine instruction's
 * opcode is the number of a *recipe*: a closure, made during selection, that writes the code once
 * registers are known. Recipes that need only the operations here are shared, in this folder.
 */
import type { Type } from "../../ir/types.ts";
import type { Label } from "../code-buffer.ts";
import type { Register } from "../machine/registers.ts";
import type { FrameOp } from "../unwind.ts";
import type { Sink } from "./sinks.ts";

/** Offsets and constants may have any size: an emitter has a scratch register of its own. */
export interface RecipeEmitter {
  readonly sink: Sink;
  /** Runs `write` again for as long as some branch that it makes does not reach. */
  writeFunction(global: number, write: () => void): void;
  /** Accounts for instructions that go to the sink as text. */
  skip(count: number): void;
  newLabel(): Label;
  bind(label: Label): void;
  /** Binds a label that nothing jumps to, and that must not change the code. */
  mark(label: Label): void;
  unwind(op: FrameOp, dwarfRegister?: number, offset?: number): void;

  jump(label: Label): void;
  branchIfDifferent(left: Register, right: Register, label: Label): void;
  callGlobal(global: number, isTail: boolean): void;
  callRegister(register: Register, isTail: boolean): void;
  return(): void;
  trap(): void;

  /** Within a class of register or between the two. */
  move(to: Register, from: Register, bytes: number): void;
  load(type: Type, register: Register, base: Register, offset: number): void;
  store(type: Type, register: Register, base: Register, offset: number): void;
  constant(register: Register, low: number, high: number): void;
  address(register: Register, global: number, addend: number, isLocal: boolean): void;
  addOffset(result: Register, base: Register, offset: number): void;
  subtract(result: Register, left: Register, right: Register): void;
  alignDown(result: Register, source: Register, alignment: number): void;
}

/** The registers that have a job of their own. */
export interface SpecialRegisters {
  readonly zero: Register;
  readonly stackPointer: Register;
  readonly framePointer: Register;
  /** Holds the address of the frame's fixed part while the stack pointer moves. */
  readonly basePointer: Register;
  readonly link: Register;
  /** For an indirect tail call: neither an argument nor kept by callees. */
  readonly tailTarget: Register;
}
