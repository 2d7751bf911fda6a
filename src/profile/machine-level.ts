/**
 * Records and applies a profile in a module of machine-level IR, before it is optimised. A script's
 * dynamic operations get the same treatment as they are specialised.
 */
import { Builder } from "../ir/builder.ts";
import type { Func } from "../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../ir/ids.ts";
import { Attribute, type Global, Linkage, type Module } from "../ir/module.ts";
import { measuredFlags } from "../ir/odds.ts";
import { Op, TailCall } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { forEachReference } from "../opt/module/remove-unused.ts";
import type { Profile, Profiling } from "./format.ts";
import { Measurements, totalOf } from "./measurements.ts";
import { Recording, Seen } from "./recording.ts";
import { CALL_COUNTER, type FunctionSites, numberFunctions } from "./sites.ts";

/** The part of a call's runs, or a switch's, that one target needs to be tested for first. */
const DOMINANT_CALLEE = 0.4;
const DOMINANT_CASE = 0.6;
/** A test for a target is not worth its room in colder code than this. */
const LEAST_HEAT = 1e-5;
const WHOLE_WEIGHT = 1 << 20;

export function profileModule(module: Module, { output, profile }: Profiling): void {
  const functions = numberFunctions(
    module.globals.flatMap(({ body }) => body ?? []),
    {
      nameOf: (fn) => module.globals[fn.global].name.replace(/\.\d+$/, ""),
      describeSite: (fn, inst) => (isIndirectCall(fn, inst) ? "call" : undefined),
    },
  );
  if (output !== undefined) record(module, functions, output);
  else if (profile !== undefined) apply(module, functions, profile);
}

function isIndirectCall(fn: Func, inst: Value): boolean {
  return fn.op(inst) === Op.Call && fn.op(fn.first(inst)) !== Op.GlobalAddress;
}

function record(module: Module, functions: readonly FunctionSites[], path: string): void {
  const addressed = new Set<number>();
  for (const global of module.globals) {
    forEachReference(global, (target, call) => call === NO_VALUE && addressed.add(target));
  }
  const isTarget = ({ id }: Global): boolean => addressed.has(id);
  const recording = new Recording(module, path, functions, Seen.Functions, isTarget);
  for (const sites of functions) {
    const { fn } = sites;
    const builder = new Builder(fn);
    recording.count(builder.at(fn.firstInstruction(ENTRY)), sites, CALL_COUNTER);
    for (const [edge, counter] of sites.counters) {
      recording.count(builder.at(fn.terminator(fn.splitEdge(edge))), sites, counter);
    }
    for (const call of sites.sites.keys()) {
      recording.see(builder.at(call), sites, call, fn.first(call));
    }
  }
}

function apply(module: Module, functions: readonly FunctionSites[], profile: Profile): void {
  const targets = new Map<string, Func>();
  for (const { identity, fn } of functions) {
    if (module.globals[fn.global].linkage !== Linkage.InlineOnly) targets.set(identity, fn);
  }
  for (const sites of functions) {
    const measured = Measurements.find(profile, sites);
    if (measured === undefined) continue;
    if (measured.calls === 0) module.globals[sites.fn.global].attributes |= Attribute.Cold;
    weigh(measured);
    for (const block of sites.blocks) testCommonCaseFirst(measured, block);
    // Last first, so that splitting a block moves each instruction once.
    for (const call of [...sites.sites.keys()].reverse()) callDirectly(measured, call, targets);
  }
}

/** Gives branches their odds, the ways of other jumps their weights, and calls their heat. */
function weigh(measured: Measurements): void {
  const { fn, blocks } = measured.sites;
  fn.heat = new Map([[NO_VALUE, measured.heatOf(measured.calls)]]);
  for (const block of blocks) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op === Op.Call) fn.heat.set(inst, measured.heatOf(measured.runsOf(block)));
      if (op === Op.Branch) fn.setFlags(inst, measured.flagsOfBranch(block) || fn.flags(inst));
    }
    const runs = measured.runsOf(block);
    const op = fn.op(fn.terminator(block));
    if (runs === 0 || (op !== Op.Switch && op !== Op.IndirectJump)) continue;
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      const share = Math.min(measured.runsOfEdge(edge) / runs, 1);
      fn.setEdgeWeight(edge, 1 + Math.ceil(share * WHOLE_WEIGHT));
    }
  }
}

function testCommonCaseFirst(measured: Measurements, block: Block): void {
  const { fn } = measured.sites;
  const terminator = fn.terminator(block);
  const runs = measured.runsOf(block);
  if (fn.op(terminator) !== Op.Switch || measured.heatOf(runs) < LEAST_HEAT) return;
  const common = fn
    .switchCases(terminator)
    .filter(({ edge }) => measured.runsOfEdge(fn.edge(block, edge)) > runs * DOMINANT_CASE);
  if (common.length !== 1 || common[0].low !== common[0].high) return;
  const edge = fn.edge(block, common[0].edge);
  const taken = measured.runsOfEdge(edge);
  const value = fn.first(terminator);
  const builder = new Builder(fn).at(terminator);
  const matches = builder.binary(Op.Eq, value, fn.fromBits(fn.type(value), common[0].low));
  const flags = measuredFlags(taken, Math.max(runs - taken, 1));
  const rest = fn.splitBefore(terminator);
  fn.setEdgeWeight(edge, 1);
  builder.atEnd(block).branch(matches, fn.edgeTarget(edge), rest, flags, fn.edgeArguments(edge));
}

/** Tests for the function that an indirect call mostly met, so that it can be inlined. */
function callDirectly(measured: Measurements, call: Value, targets: Map<string, Func>): void {
  const { fn } = measured.sites;
  const seen = measured.seenAt(call);
  const target = targets.get(seen.at(0)?.label ?? "");
  if (target === undefined || fn.flags(call) === TailCall.Required) return;
  const [{ count }] = seen;
  const signature = fn.callSignature(call);
  if (count < totalOf(seen) * DOMINANT_CALLEE || measured.heatOf(count) < LEAST_HEAT) return;
  if (JSON.stringify(signature) !== JSON.stringify(target.signature)) return;
  if (signature.results.length > 1) return;

  const builder = new Builder(fn).at(call);
  const [head, pointer, values] = [builder.block, fn.first(call), fn.arguments(call)];
  const address = fn.globalAddress(target.global);
  const matches = builder.binary(Op.Eq, pointer, address);
  const [direct, indirect, rest] = [fn.addBlock(), fn.addBlock(), fn.splitBefore(call)];
  builder
    .atEnd(head)
    .branch(matches, direct, indirect, measuredFlags(count, totalOf(seen) - count));
  const type = fn.type(call);
  const callIn = (block: Block, callee: Value): Value => {
    const copy = builder.atEnd(block).call(callee, signature, values);
    builder.jump(rest, type === Type.Void ? [] : [copy]);
    return copy;
  };
  fn.heat?.set(callIn(direct, address), measured.heatOf(count));
  callIn(indirect, pointer);
  if (type === Type.Void) fn.remove(call);
  else fn.replace(call, fn.addParameter(rest, type));
}
