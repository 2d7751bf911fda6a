/**
 * Inlines hot calls into speculated code, by name or through the callees that a probe has seen.
 * Each callee is first speculated on its own profile, with its own calls inlined, and its exits
 * then gain the caller's frame.
 */
import { WHOLE_SCOPE } from "../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { BranchHint, Op } from "../../ir/ops.ts";
import { NOT_VARIADIC, type Signature } from "../../ir/signature.ts";
import { directCallee } from "../../opt/analysis/effects.ts";
import type { FunctionContext } from "../../opt/context.ts";
import { inlineCall, signaturesAgree } from "../../opt/transform/inline-call.ts";
import type { Compilation } from "./compilation.ts";
import type { Frame } from "./exits.ts";
import { ProbeKind } from "./probes.ts";
import type { Routine } from "./routine.ts";
import { Speculation, type WayOut } from "./speculate.ts";
import { resultsOf, takeResults } from "./transfer.ts";

export const DEEPEST_INLINING = 6;

/** The largest callee for a call that is barely hot, and for one as hot as any in the version. */
const SIZES = { least: 30, most: 200 };
/** A script's code is mostly guards that inlining makes redundant, and its calls cost more. */
const MANAGED_SIZES = { least: 80, most: 500 };
/** As shares of the runs of the version's hottest block. */
const BARELY_HOT = 0.005;
const FULLY_HOT = 0.2;
/** A callee whose own optimised code has grown past this does much for each call, and is left apart. */
const LARGEST_OPTIMISED_CALLEE = 700;
const LARGEST_FRAME = 512;
/** A call that has had more than two callees must seldom have met a new one. */
const RUNS_PER_STRANGER = 8;

interface Site {
  /** In the template, the block that the call ends. */
  readonly block: Block;
  readonly call: Value;
  readonly heat: number;
  readonly callees: Routine[];
  /** For a call through a pointer, its probe; else -1. */
  readonly probe: number;
  /** Whether `callees` are all that it has had. */
  readonly isComplete: boolean;
}

/** `heat` is what one run of a block here counts for; `callers` are those it is inlined into. */
export function inlineHotCalls(
  compilation: Compilation,
  speculation: Speculation,
  heat: number,
  callers: readonly Routine[],
): void {
  const { routine, context } = speculation;
  if (callers.length >= DEEPEST_INLINING || context.fn.callsReturnsTwice) return;
  const path = [...callers, routine];
  const sites = findSites(compilation, speculation, heat).sort((a, b) => b.heat - a.heat);
  // All of this level's calls get their room before any of the next level's.
  const plans = sites.flatMap((site) => {
    const frame = frameAfter(routine, site);
    if (frame === null) return [];
    const signature = context.fn.callSignature(site.call);
    const chosen = site.callees
      .filter((callee) => canInline(callee, signature, path))
      .flatMap((callee) => choose(compilation, callee, site));
    return chosen.length === 0 ? [] : [{ site, frame, chosen }];
  });
  for (const { site, frame, chosen } of plans) {
    const calls = site.probe < 0 ? [site.call] : callByName(speculation, site, chosen);
    for (const [index, callee] of chosen.entries()) {
      callee.placeBets();
      const runs = Math.max(callee.counts.ofBlock[ENTRY], 1) * chosen.length;
      inlineHotCalls(compilation, callee, site.heat / runs, path);
      splice(compilation, context, calls[index], callee.context, frame);
    }
  }
}

function findSites(compilation: Compilation, speculation: Speculation, heat: number): Site[] {
  const { routine, counts, pruning } = speculation;
  const { template, profile, target } = routine;
  const { fn, module } = template.context;
  const probes = new Map<Value, number>();
  for (const [index, { kind, user }] of template.probes.entries()) {
    if (kind === ProbeKind.Callee) probes.set(user, index);
  }
  const sites: Site[] = [];
  for (const block of pruning.blocks) {
    const runs = counts.ofBlock[block];
    const call = runs * heat < BARELY_HOT ? NO_VALUE : template.callIn(block);
    if (call === NO_VALUE) continue;
    const probe = probes.get(call) ?? -1;
    let slots: number[] = [];
    let strangers = 1;
    if (probe >= 0) {
      const seen = profile.seen(probe);
      strangers = seen.strangers;
      if (strangers <= 2 || strangers * RUNS_PER_STRANGER < runs) slots = seen.values.map(Number);
    } else {
      const global = directCallee(module, fn, call);
      const named = global === null ? undefined : compilation.routineOf(global);
      if (named !== undefined) slots = [named.target.slot];
    }
    const callees = slots
      .flatMap((slot) => compilation.routineAt(slot) ?? [])
      .filter((callee) => callee.target.unit === target.unit);
    const isComplete = callees.length === strangers;
    sites.push({ block, call, heat: runs * heat, callees, probe, isComplete });
  }
  return sites;
}

/** What the caller needs in order to go on once the call has returned. */
function frameAfter(routine: Routine, { block, call }: Site): Frame | null {
  const { template } = routine;
  const next = template.fn.successor(block, 0);
  const results = resultsOf(template.fn, call);
  const values = template.liveAt(next)?.filter((value) => !results.includes(value));
  return values === undefined ? null : { routine, block: next, values, call };
}

function canInline(callee: Routine, call: Signature, path: readonly Routine[]): boolean {
  const { fn, isInlinable } = callee.template;
  const isVariadic = ({ fixedCount }: Signature): boolean => fixedCount !== NOT_VARIADIC;
  return (
    isInlinable &&
    signaturesAgree(call, fn.signature) &&
    isVariadic(call) === isVariadic(fn.signature) &&
    call.parameters.length === fn.signature.parameters.length &&
    fn.slots.reduce((size, slot) => size + slot.size, 0) <= LARGEST_FRAME &&
    path.filter((caller) => caller === callee).length < 2
  );
}

/** The callee's speculation, if what is left of it after pruning is worth its room. */
function choose(compilation: Compilation, callee: Routine, { heat }: Site): Speculation[] {
  const { least, most } = callee.target.unit.module.isManaged ? MANAGED_SIZES : SIZES;
  // Small callees gain most for their size, so the larger ones leave some room to them.
  const room = Math.max(compilation.room - compilation.reserve, Math.min(compilation.room, least));
  const limit = Math.min(least + (most - least) * Math.min(heat / FULLY_HOT, 1), room);
  const isLarge = (callee.entry?.size ?? 0) > LARGEST_OPTIMISED_CALLEE;
  if (isLarge || compilation.sizeThatRan(callee) > limit) return [];
  const speculation = new Speculation(compilation, callee, ENTRY);
  if (speculation.size > limit) return [];
  compilation.include(speculation);
  return [speculation];
}

/** Turns a call through a pointer into tests for the callees, and gives a direct call of each. */
function callByName(
  speculation: Speculation,
  site: Site,
  callees: readonly Speculation[],
): Value[] {
  const { fn, builder, module } = speculation.context;
  const { call } = site;
  // In C, a call of last resort costs the code around it little, and saves compiling again.
  const bets = module.isManaged && site.isComplete && callees.length === site.callees.length;
  const wayOut: WayOut | null = bets
    ? speculation.wayOutOfProbe(site.probe, "a call had a new callee")
    : null;
  const [pointer, values, signature] = [fn.first(call), fn.arguments(call), fn.callSignature(call)];
  const flags = fn.flags(call);
  const block = builder.at(call).block;
  const next = fn.successor(block, 0);
  const joined = signature.results.map(({ type }) => fn.addParameter(next, type));
  resultsOf(fn, call).forEach((result, index) => {
    fn.replace(result, joined[index]);
  });
  if (signature.results.length !== 1) fn.remove(call);
  fn.removeTerminator(block);
  builder.atEnd(block);

  const callAndJoin = (address: Value): Value => {
    const made = builder.call(address, signature, values);
    fn.setFlags(made, flags);
    builder.jump(next, takeResults(builder, made));
    return made;
  };
  const calls = callees.map((callee, index) => {
    const address = fn.globalAddress(callee.routine.target.global.id);
    const isLast = index === callees.length - 1;
    const direct = fn.addBlock();
    const other = isLast && wayOut !== null ? wayOut : { block: fn.addBlock(), values: [] };
    const hint = isLast && site.isComplete ? BranchHint.Likely : BranchHint.None;
    const matches = builder.binary(Op.Eq, pointer, address);
    builder.branch(matches, direct, other.block, hint, [], other.values);
    builder.atEnd(direct);
    const made = callAndJoin(address);
    builder.atEnd(other.block);
    return made;
  });
  if (wayOut === null) callAndJoin(pointer);
  return calls;
}

function splice(
  compilation: Compilation,
  context: FunctionContext,
  call: Value,
  callee: FunctionContext,
  frame: Frame,
): void {
  const { fn } = context;
  const firstCopy = fn.valueCount as Value;
  // The call may lie within one that was inlined earlier, so its slots can share room with none.
  for (const slot of callee.fn.slots) [slot.scopeStart, slot.scopeEnd] = [0, WHOLE_SCOPE];
  inlineCall(context, call, callee.fn, callee.graph.blocks(), 0);
  for (let inst = firstCopy; inst < fn.valueCount; inst++) {
    if (fn.op(inst) !== Op.Machine) continue;
    fn.setArguments(inst, [...fn.arguments(inst), ...frame.values]);
    compilation.exits[fn.immediate(inst)].frames.push(frame);
  }
}
