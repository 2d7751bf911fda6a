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
import type { Patterns, SeenPattern } from "../../regexp/patterns.ts";
import type { Emitter } from "../emitter.ts";
import { Guesses } from "./guesses.ts";

/** A function with less of the run than this gets no short cuts from what was seen. */
const LEAST_HOT_SHARE = 2e-5;
const PATTERN_LABEL = /^pattern (latin1|wide) \/[a-z]* \S{1,20000}$/;
const FEWEST_MATCHES = 20;

export class ScriptProfile {
  readonly recording: Recording | undefined;
  readonly guesses: Guesses;
  private readonly sites = new Map<Flow, FunctionSites>();
  private readonly flows = new Map<string, Flow>();

  constructor(
    private readonly analysis: Analysis,
    private readonly profiling: Profiling,
  ) {
    const { image } = analysis;
    const { module } = image;
    const flows = [...analysis.flows.values()];
    const numbered = numberFunctions(
      flows.map(({ fn }) => fn),
      {
        nameOf: (fn) => module.globals[fn.global].name.replace(/\.\d+$/, ""),
        describeSite: (fn, inst) => describeSite(image, fn, inst),
      },
    );
    for (const [index, flow] of flows.entries()) {
      this.sites.set(flow, numbered[index]);
      this.flows.set(numbered[index].identity, flow);
    }
    const { output } = profiling;
    this.recording =
      output === undefined
        ? undefined
        : new Recording(module, output, numbered, Seen.Labels, () => false);
    this.guesses = new Guesses(image);
  }

  sitesOf(flow: Flow): FunctionSites {
    return this.sites.get(flow) as FunctionSites;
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
  functionNamed(identity: string): Flow | undefined {
    const flow = this.flows.get(identity);
    return flow?.script !== undefined && this.analysis.isReached(flow) ? flow : undefined;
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
