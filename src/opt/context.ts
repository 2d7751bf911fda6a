/** What a pass is given: one function, the module around it, and its cached analyses. */
import { Graph } from "../ir/analysis/graph.ts";
import { Builder } from "../ir/builder.ts";
import type { Func } from "../ir/function.ts";
import type { Global, Module } from "../ir/module.ts";

/** Sees a function after a pass has changed it. */
export type PassObserver = (pass: string, module: Module, fn: Func) => void;

export interface OptimizeOptions {
  readonly level: 0 | 1 | 2;
  /** Prefer small code to fast code. */
  readonly forSize?: boolean;
  /** A stack trace must be able to tell each call from the others. */
  readonly keepsCallsApart?: boolean;
  /** Do not turn loops into calls to the C library. */
  readonly isFreestanding?: boolean;
  /** Names of passes to leave out. */
  readonly disable?: readonly string[];
  /** Names of passes after which to pass the IR's text to `print`; "all" for every pass. */
  readonly dump?: readonly string[];
  readonly print?: (text: string) => void;
  readonly observer?: PassObserver;
  /** Run the verifier after every pass. */
  readonly verify?: boolean;
  /** Told, now and then, how much of the first stage is done, from 0 to 1. */
  readonly advance?: (share: number) => void;
  /** If given, each pass adds its milliseconds here under its name. */
  readonly times?: Map<string, number>;
}

export class FunctionContext {
  /** Read-only for a function pass, so that functions can be optimised side by side. */
  readonly module: Module;
  readonly fn: Func;
  readonly options: OptimizeOptions;
  readonly graph: Graph;
  readonly builder: Builder;

  constructor(module: Module, fn: Func, options: OptimizeOptions) {
    this.module = module;
    this.fn = fn;
    this.options = options;
    this.graph = new Graph(fn);
    this.builder = new Builder(fn);
  }
}

/** One for each global that has a body, in turn. The list may grow meanwhile. */
export function* contextsOf(
  module: Module,
  globals: readonly Global[],
  options: OptimizeOptions,
): Generator<FunctionContext> {
  for (const { body } of globals) {
    if (body === null) continue;
    yield new FunctionContext(module, body, options);
    body.releaseSideTables();
  }
}
