/** From IR to an object or to assembly text. */
import type { Func } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import type { ObjectFile } from "../object/model.ts";
import { Arm64BackEnd } from "./arm64/back-end.ts";
import type { CodeOptions } from "./options.ts";
import type { FunctionCode } from "./output/function-code.ts";
import { Riscv64BackEnd } from "./riscv64/back-end.ts";
import { WasmBackEnd } from "./wasm/back-end.ts";
import { X64BackEnd } from "./x64/back-end.ts";

export type { FunctionCode };

export interface BackEnd {
  /**
   * Whether functions come out as text, for `printAssembly`: when that was asked for, or, after
   * `prepare`, when the module holds assembly of its own and so must go through the assembler.
   */
  readonly emitsText: boolean;
  /** Declares the helper routines that code may call. The module is only read afterwards. */
  prepare(): void;
  /** Rewrites calls, parameters and wide types into what the CPU has; before the optimiser. */
  lowerAbi(fn: Func): void;
  emitFunction(fn: Func): FunctionCode;
  /** Takes the code of every function that has a body, in any order. */
  buildObject(functions: readonly FunctionCode[]): ObjectFile;
  printAssembly(functions: readonly FunctionCode[]): string;
}

const BACK_ENDS = {
  x86_64: X64BackEnd,
  aarch64: Arm64BackEnd,
  riscv64: Riscv64BackEnd,
  wasm32: WasmBackEnd,
};

export function createBackEnd(module: Module, options: CodeOptions): BackEnd {
  return new BACK_ENDS[module.target.cpu](module, options);
}
