/** From IR to an object or to assembly text. */
import type { Func } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import type { ObjectFile } from "../object/model.ts";
import { QuernError } from "../source/error.ts";
import type { CodeOptions } from "./options.ts";

/** A compiled function. Plain data, so that it can come back from a worker. */
export interface FunctionCode {
  readonly global: number;
}

export interface BackEnd {
  /** Declares the helper routines that code may call. The module is only read afterwards. */
  prepare(): void;
  /** Rewrites calls, parameters and wide types into what the CPU has; before the optimiser. */
  lowerAbi(fn: Func): void;
  emitFunction(fn: Func): FunctionCode;
  /** Takes the code of every function that has a body and is not `InlineOnly`, in any order. */
  buildObject(functions: readonly FunctionCode[]): ObjectFile;
  /** As `buildObject`, for functions emitted with `asText`. */
  printAssembly(functions: readonly FunctionCode[]): string;
}

export function createBackEnd(module: Module, _options: CodeOptions): BackEnd {
  throw new QuernError(`no back end for ${module.target.name}`);
}
