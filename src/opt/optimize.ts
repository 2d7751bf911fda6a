/**
 * The optimiser's two stages. `optimizeModule` works across functions; `optimizeFunction` then
 * finishes each one without changing the module, so functions can go to different threads.
 */
import type { Func } from "../ir/function.ts";
import { Linkage, type Module } from "../ir/module.ts";
import { printFunction } from "../ir/text/print.ts";
import { InvalidIrError, verifyFunction } from "../ir/verify.ts";
import { QuernError } from "../source/error.ts";
import { contextsOf, FunctionContext, type OptimizeOptions } from "./context.ts";
import { declareMemoryFunctions } from "./late/expand-memory.ts";
import { ManagedLowering } from "./managed/lower.ts";
import type { Sites } from "./managed/sites.ts";
import { CallGraph } from "./module/call-graph.ts";
import { propagateConstantArguments } from "./module/constant-arguments.ts";
import { settleConstantTests } from "./module/constant-tests.ts";
import { inferDataUse, inferEffects, inferNeverCollects } from "./module/infer.ts";
import { Inliner } from "./module/inline.ts";
import { removeUnusedGlobals } from "./module/remove-unused.ts";
import {
  AFTER_MANAGED_STEPS,
  EARLY_STEPS,
  FIRST_STEPS,
  ISOLATE_BETS,
  MAIN_STEPS,
  MANAGED_STEPS,
  type Step,
  step,
} from "./passes.ts";

export type { OptimizeOptions } from "./context.ts";

const INLINE = "inline";
const LOWER_MANAGED = "lower-managed";

export function optimizeModule(module: Module, options: OptimizeOptions): void {
  checkPassNames(options);
  declareMemoryFunctions(module);
  const calls = new CallGraph(module);
  if (options.level > 1) propagateConstantArguments(module, calls);
  const inliner = new Inliner(calls);
  const inline = step(INLINE, 0, (context) => inliner.run(context), EARLY_STEPS);
  const unroll = (context: FunctionContext): boolean => inliner.unrollRecursion(context);
  // The second round doubles what the first made, if that is still small.
  const recursion = step(INLINE, 2, unroll, [...EARLY_STEPS, step(INLINE, 2, unroll, EARLY_STEPS)]);
  const steps = [...FIRST_STEPS, inline, recursion, ISOLATE_BETS];
  for (const [index, { body }] of calls.calleesFirst.entries()) {
    if (body === null) continue;
    options.advance?.(index / calls.calleesFirst.length);
    const context = new FunctionContext(module, body, options);
    if (options.verify) verify(context, "the front end");
    runSteps(context, steps);
    if (options.level > 0) inferEffects(context);
    if (module.isManaged) inferNeverCollects(context);
    inliner.offer(context);
    body.releaseSideTables();
  }
  for (const global of module.globals) {
    if (global.linkage !== Linkage.InlineOnly) continue;
    global.linkage = Linkage.External;
    global.body = null;
  }
  for (const { body } of module.globals) {
    if (body === null || !settleConstantTests(body)) continue;
    runSteps(new FunctionContext(module, body, options), EARLY_STEPS);
  }
  removeUnusedGlobals(module);
  if (options.level > 0) inferDataUse(module);
}

/** Goes on with the first stage in a module that was merged from several which have had it. */
export function optimizeProgram(module: Module, options: OptimizeOptions): void {
  removeUnusedGlobals(module);
  const calls = new CallGraph(module);
  const specialised = options.level > 1 ? propagateConstantArguments(module, calls) : undefined;
  const inliner = new Inliner(calls, true);
  const steps = [step(INLINE, 1, (context) => inliner.run(context), EARLY_STEPS)];
  for (const { body } of calls.calleesFirst) {
    if (body === null) continue;
    const context = new FunctionContext(module, body, options);
    if (options.verify) verify(context, "merging");
    if (specialised?.has(body)) runSteps(context, EARLY_STEPS);
    runSteps(context, steps);
    inferEffects(context);
    inliner.offer(context);
  }
  removeUnusedGlobals(module);
  inferDataUse(module);
}

/**
 * Between the two stages, for a managed module: leaves it with no `ref`. `ownSites` has the table of
 * each function that is not to use the module's.
 */
export function lowerManaged(
  module: Module,
  options: OptimizeOptions,
  ownSites?: ReadonlyMap<number, Sites>,
  onLowered?: (fn: Func) => void,
): void {
  const contexts = (): Iterable<FunctionContext> => contextsOf(module, module.globals, options);
  for (const context of contexts()) runSteps(context, MANAGED_STEPS);
  const lowering = new ManagedLowering(module, contexts());
  const lower = (context: FunctionContext): boolean =>
    lowering.run(context, ownSites?.get(context.fn.global));
  const steps = [step(LOWER_MANAGED, 0, lower, AFTER_MANAGED_STEPS)];
  for (const context of contexts()) {
    runSteps(context, steps);
    onLowered?.(context.fn);
  }
  lowering.finish();
}

/** Leaves the function with a layout, and with no `Switch`, `Copy`, `Fill` or `Forget`. */
export function optimizeFunction(module: Module, fn: Func, options: OptimizeOptions): void {
  const context = new FunctionContext(module, fn, options);
  if (options.verify) verify(context, "call lowering");
  runSteps(context, MAIN_STEPS);
}

/** Runs one pass by itself, for tests and tools. Returns whether it changed anything. */
export function runPass(module: Module, fn: Func, name: string): boolean {
  const pass = allSteps().find((step) => step.pass.name === name)?.pass;
  if (pass === undefined) throw new QuernError(`unknown pass '${name}'`);
  return pass.run(new FunctionContext(module, fn, { level: 2 }));
}

/** The names that the options `disable` and `dump` accept. */
export function passNames(): string[] {
  return [INLINE, LOWER_MANAGED, ...separatePassNames()];
}

/** The names that `runPass` accepts. */
export function separatePassNames(): string[] {
  return [...new Set(allSteps().map(({ pass }) => pass.name))];
}

function allSteps(steps: readonly Step[] = [...FIRST_STEPS, ISOLATE_BETS, ...MAIN_STEPS]): Step[] {
  return steps.flatMap((step) => [step, ...allSteps(step.ifChanged)]);
}

function checkPassNames({ disable = [], dump = [] }: OptimizeOptions): void {
  for (const name of [...disable, ...dump.filter((name) => name !== "all")]) {
    if (passNames().includes(name)) continue;
    throw new QuernError(`unknown pass '${name}'; the passes are ${passNames().join(", ")}`);
  }
  for (const { pass } of disable.length > 0 ? allSteps() : []) {
    if (pass.level === 0 && disable.includes(pass.name)) {
      throw new QuernError(`the pass '${pass.name}' cannot be turned off`);
    }
  }
}

export function runSteps(context: FunctionContext, steps: readonly Step[]): void {
  const { module, fn, options } = context;
  for (const { pass, ifChanged } of steps) {
    const { name } = pass;
    if (pass.level > options.level || options.disable?.includes(name)) continue;
    const start = options.times === undefined ? 0 : performance.now();
    const changed = pass.run(context);
    options.times?.set(name, (options.times.get(name) ?? 0) + performance.now() - start);
    if (options.dump?.includes(name) || (changed && options.dump?.includes("all"))) {
      options.print?.(`; after ${name}\n${printFunction(module, fn)}\n`);
    }
    if (!changed) continue;
    options.observer?.(name, module, fn);
    if (options.verify) verify(context, name);
    runSteps(context, ifChanged);
  }
}

function verify({ module, fn }: FunctionContext, culprit: string): void {
  try {
    verifyFunction(module, fn);
  } catch (error) {
    if (error instanceof InvalidIrError) error.message = `after ${culprit}: ${error.message}`;
    throw error;
  }
}
