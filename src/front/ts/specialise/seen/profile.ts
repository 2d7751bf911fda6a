/** A program's side of a profile: the one that it records, or the one that it is built from. */
import { Dynamic, dynamicName } from "../../../../ir/dynamic.ts";
import type { Func } from "../../../../ir/function.ts";
import type { Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import type { Profiling } from "../../../../profile/format.ts";
import { Measurements } from "../../../../profile/measurements.ts";
import { Recording, Seen } from "../../../../profile/recording.ts";
import { type FunctionSites, numberFunctions } from "../../../../profile/sites.ts";
import type { Image } from "../../image/image.ts";
import type { Analysis } from "../../infer/analysis.ts";
import type { Flow } from "../../infer/flow.ts";
import { globalsOf, type ScriptProgram } from "../../program.ts";
import type { Patterns, SeenPattern } from "../../regexp/patterns.ts";
import type { Emitter } from "../emitter.ts";
import { Guesses } from "./guesses.ts";
import { SeenLayouts } from "./layouts.ts";
import { RARE } from "./short-cuts.ts";

/** A function with less of the run than this gets no short cuts from what was seen. */
const LEAST_HOT_SHARE = 2e-5;
const PATTERN_LABEL = /^pattern (latin1|wide) \/[a-z]* \S{1,20000}$/;
const WHOLE_RESULT = /^kinds \w+ \w+ integer$/;
const FEWEST_MATCHES = 20;

export class ScriptProfile {
  recording: Recording | undefined = undefined;
  readonly guesses: Guesses;
  readonly layouts: SeenLayouts;
  private readonly sites = new Map<Func, FunctionSites>();
  /** The numbers of the functions' globals, by identity. */
  private readonly globals = new Map<string, number>();

  constructor(
    program: ScriptProgram,
    image: Image,
    private readonly profiling: Profiling,
  ) {
    const { module } = image;
    const numbered = numberFunctions(
      globalsOf(program).flatMap(({ body }) => body ?? []),
      {
        nameOf: (fn) => module.globals[fn.global].name.replace(/\.\d+$/, ""),
        describeSite: (fn, inst) => describeSite(image, fn, inst),
      },
    );
    for (const sites of numbered) {
      this.sites.set(sites.fn, sites);
      this.globals.set(sites.identity, sites.fn.global);
    }
    this.layouts = new SeenLayouts(profiling.profile);
    this.guesses = new Guesses(image);
  }

  /** If the program is to record. This adds a function, which inference must not see. */
  startRecording({ module }: Image): void {
    const { output } = this.profiling;
    if (output === undefined) return;
    const numbered = [...this.sites.values()];
    this.recording = new Recording(module, output, numbered, Seen.Labels, () => false);
  }

  sitesOf({ fn }: Flow): FunctionSites {
    return this.sites.get(fn) as FunctionSites;
  }

  /** Whether an operator ran, and nearly always gave an integer. */
  wasWhole(flow: Flow, inst: Value): boolean {
    const { identity, sites } = this.sitesOf(flow);
    const labels = this.profiling.profile?.functions.get(identity)?.seen.get(sites.get(inst) ?? -1);
    let balance = 0;
    for (const [label, count] of labels ?? [])
      balance += WHOLE_RESULT.test(label) ? count * RARE : -count;
    return balance > 0;
  }

  measurementsOf(flow: Flow): Measurements | undefined {
    const { profile } = this.profiling;
    return profile === undefined ? undefined : Measurements.find(profile, this.sitesOf(flow));
  }

  /** Hands the runtime what was foretold, as the program starts. */
  install(emitter: Emitter, patterns: Patterns | undefined): void {
    const { image } = emitter;
    if (this.profiling.profile === undefined) return;
    emitter.callRuntime("installGuesses", [emitter.tagged(this.guesses.finish())]);
    const cells = patterns?.foretell(this.seenPatterns()) ?? [];
    if (cells.length > 0)
      emitter.callRuntime("installPatterns", [emitter.tagged(image.list(cells))]);
  }

  /** The commonest first. */
  private seenPatterns(): SeenPattern[] {
    const counts = new Map<string, number>();
    for (const { identity } of this.sites.values()) {
      const sites = this.profiling.profile?.functions.get(identity)?.seen.values() ?? [];
      for (const [label, count] of [...sites].flatMap((labels) => [...labels])) {
        if (PATTERN_LABEL.test(label)) counts.set(label, (counts.get(label) ?? 0) + count);
      }
    }
    return [...counts]
      .filter(([, count]) => count >= FEWEST_MATCHES)
      .sort(([, one], [, other]) => other - one)
      .map(([label]) => {
        const [, width, flags, text] = label.split(" ");
        const source = text.replace(/%(\d+);/g, (_, unit) => String.fromCharCode(Number(unit)));
        return { source, flags: flags.slice(1), isWide: width === "wide" };
      });
  }

  /** The function with this identity, if JavaScript can call it in the program as it now is. */
  functionNamed(analysis: Analysis, identity: string): Flow | undefined {
    const flow = analysis.flows.get(this.globals.get(identity) ?? -1);
    return flow?.script !== undefined && analysis.isReached(flow) ? flow : undefined;
  }
}

export function isHot(measured: Measurements | undefined): boolean {
  return measured !== undefined && measured.share >= LEAST_HOT_SHARE;
}

/** Whether it is `target.apply(receiver, arguments)`, which lowering makes a call of the runtime. */
export function isApplication(image: Image, fn: Func, inst: Value): boolean {
  if (fn.op(inst) !== Op.Call || fn.op(fn.first(inst)) !== Op.GlobalAddress) return false;
  return fn.immediate(fn.first(inst)) === image.runtimeFunction("applyToList").id;
}

function describeSite(image: Image, fn: Func, inst: Value): string | undefined {
  if (fn.op(inst) !== Op.Dynamic) return isApplication(image, fn, inst) ? "apply" : undefined;
  const operation: Dynamic = fn.immediate(inst);
  const hasName = operation >= Dynamic.Get && fn.argumentCount(inst) > 1;
  const name = hasName ? image.constantOf(fn, fn.argument(inst, 1))?.value : undefined;
  return `${dynamicName(operation)} ${typeof name === "string" ? name : ""}`;
}
