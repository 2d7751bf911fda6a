/**
 * Turns a program's dynamic operations into machine-level IR. What inference proves becomes plain
 * arithmetic, loads and direct calls; what it only predicts becomes the same behind a guard; and the
 * rest calls the runtime. With no optimisation, nothing is inferred and everything is the last.
 */
import { Dynamic } from "../../../ir/dynamic.ts";
import { NO_VALUE } from "../../../ir/ids.ts";
import { Attribute } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { cleanGraph, removeUnreachableBlocks } from "../../../opt/clean-graph.ts";
import { contextsOf, type FunctionContext } from "../../../opt/context.ts";
import { removeDeadCode } from "../../../opt/dead-code.ts";
import { promoteSlots } from "../../../opt/promote.ts";
import { removeRedundantParameters } from "../../../opt/redundant-parameters.ts";
import type { Profiling } from "../../../profile/format.ts";
import { type Image, KeyReach } from "../image/image.ts";
import { infer } from "../infer/analysis.ts";
import {
  type Flow,
  forEachInstruction,
  givenValue,
  isOperation,
  operationBehind,
} from "../infer/flow.ts";
import { mayReachGlobalObject } from "../infer/runtime-calls.ts";
import { FunctionKind, globalsOf, type ScriptProgram } from "../program.ts";
import { BodyWriter, Spending } from "./body.ts";
import { chooseConventions } from "./conventions.ts";
import { makeEntries } from "./entries.ts";
import { Heat } from "./foreseen/heat.ts";
import { Origins } from "./foreseen/origins.ts";
import { ScriptProfile } from "./seen/profile.ts";
import { Statics } from "./statics.ts";

/** In blocks, which are about one for each dynamic operation. */
const LARGEST_FREE_SPENDER = 8000;
const LEAST_CLOSURES_OF_FACTORY = 40;

export function specialise(
  program: ScriptProgram,
  image: Image,
  level: number,
  profiling?: Profiling,
  isForMachine = false,
): void {
  const { module } = program;
  buildSsa(program);
  const profile = profiling && new ScriptProfile(program, image, profiling);
  const analysis = infer(program, image, level > 0, profile);
  program.observer?.inferred?.(analysis);
  const blindReach =
    program.isOpenWorld || mayReachGlobalObject(analysis) ? KeyReach.Everything : KeyReach.Unknown;
  image.keyReach = analysis.isSolved && program.part === undefined ? analysis.keyReach : blindReach;

  profile?.startRecording(image);
  const statics = new Statics(analysis, profile);
  chooseConventions(analysis, statics.conventions);
  const size = [...statics.conventions.keys()].reduce((total, { fn }) => total + fn.blockCount, 0);
  const isLarge = size > LARGEST_FREE_SPENDER || level === 1;
  const usual = isLarge ? Spending.Sparing : Spending.Free;
  const spending = level === 0 ? Spending.None : isForMachine ? Spending.Speculative : usual;
  const foresees = level === 2 && analysis.isSolved && profiling === undefined && !isForMachine;
  const heat = foresees ? new Heat([...statics.conventions.keys()]) : undefined;
  if (foresees) statics.origins = new Origins(statics);
  const writers = new Map<Flow, BodyWriter>();
  for (const flow of analysis.flows.values()) {
    const global = module.globals[flow.fn.global];
    if (spending <= Spending.Sparing && !isForMachine && isSetUp(flow))
      global.attributes |= Attribute.SetsUp;
    const writer = analysis.isReached(flow)
      ? new BodyWriter(statics, flow, spending, heat)
      : undefined;
    if (writer !== undefined) writers.set(flow, writer);
    global.body = writer?.write() ?? null;
    if (flow.script !== undefined && flow.script.kind < FunctionKind.Generator)
      global.attributes |= Attribute.InlineHint;
  }
  for (const flow of findRecursion(statics.directCalls))
    writers.get(flow)?.startWith((emitter) => emitter.callRuntime("checkStack"));
  makeEntries(statics);
  const main = [...writers].find(([flow]) => flow.script === undefined)?.[1];
  if (profiling !== undefined)
    main?.startWith((emitter) => statics.profile?.install(emitter, program.patterns));
  for (const context of contextsOf(module, globalsOf(program), { level: 2 })) {
    removeUnreachableBlocks(context);
    cleanGraph(context);
  }
}

/** It runs once, or is a factory of many functions, as bundlers wrap modules in. */
function isSetUp(flow: Flow): boolean {
  if (flow.runsOnce) return true;
  let closures = 0;
  forEachInstruction(flow, (inst) => {
    if (isOperation(flow.fn, inst, Dynamic.MakeClosure)) closures++;
  });
  return closures >= LEAST_CLOSURES_OF_FACTORY;
}

/** Turns the variables that lowering leaves in slots into values, unless that has been done. */
export function buildSsa(program: ScriptProgram): void {
  for (const context of contextsOf(program.module, globalsOf(program), { level: 2 })) {
    removeUnreachableBlocks(context);
    if (promoteSlots(context)) removeRedundantParameters(context);
    removeDeadCode(context);
    dropChecksOfThis(context);
  }
}

/** What `super(...)` gives is never the hole, and plans for classes need to see that it is `this`. */
function dropChecksOfThis(context: FunctionContext): void {
  const { fn, graph } = context;
  for (const block of graph.blocks()) {
    const terminator = fn.terminator(block);
    const status = fn.op(terminator) === Op.Branch ? fn.first(terminator) : NO_VALUE;
    const check = fn.op(status) === Op.Result ? fn.first(status) : NO_VALUE;
    if (!isOperation(fn, check, Dynamic.CheckInitialized)) continue;
    const source = operationBehind(fn, fn.argument(check, 0));
    if (
      !isOperation(fn, source, Dynamic.Construct) &&
      !isOperation(fn, source, Dynamic.ConstructWithList)
    )
      continue;
    const given = givenValue(fn, check);
    fn.keepOnlyEdge(fn.edge(block, 1));
    if (given !== NO_VALUE) fn.replace(given, fn.argument(check, 0));
    fn.remove(status);
    fn.remove(check);
  }
  removeUnreachableBlocks(context);
}

/** At least one function of each cycle of direct calls. */
function findRecursion(calls: ReadonlyMap<Flow, ReadonlySet<Flow>>): Set<Flow> {
  const heads = new Set<Flow>();
  const isOpen = new Map<Flow, boolean>();
  for (const root of calls.keys()) {
    const path: [Flow, Iterator<Flow>][] = [];
    const enter = (flow: Flow): void => {
      if (isOpen.get(flow) === true) heads.add(flow);
      if (isOpen.has(flow)) return;
      isOpen.set(flow, true);
      path.push([flow, (calls.get(flow) ?? new Set<Flow>()).values()]);
    };
    for (enter(root); path.length > 0; ) {
      const [flow, callees] = path[path.length - 1];
      const next = callees.next();
      if (!next.done) {
        enter(next.value);
        continue;
      }
      isOpen.set(flow, false);
      path.pop();
    }
  }
  return heads;
}
