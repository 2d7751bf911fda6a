/** Makes one view of a program: builds it as usual, with that view's recorder looking on. */
import type { BuildOptions } from "../api/contract.ts";
import type { Observer } from "../driver/observer.ts";
import type { Host } from "../host/host.ts";
import { observeBuild, optionsOf, problemsOf, sourcesFor } from "./builds.ts";
import type { Listings } from "./listings.ts";
import type { Inspection, InspectionRequest, ViewName, Views } from "./model.ts";
import { fileOf, type TargetName } from "./program.ts";
import type { Recorder, Setting } from "./recorder.ts";
import { Survey } from "./survey.ts";
import { recordAssembly } from "./views/assembly.ts";
import { recordGraph } from "./views/graph.ts";
import { recordLink } from "./views/link.ts";
import { recordObject } from "./views/object.ts";
import { recordPasses } from "./views/passes.ts";
import { recordRegisters } from "./views/registers.ts";
import { recordSize } from "./views/size.ts";
import { recordTokens } from "./views/tokens.ts";
import { recordTree } from "./views/tree.ts";

const RECORDERS: { readonly [Name in ViewName]: (setting: Setting) => Recorder<Views[Name]> } = {
  problems: () => ({ observer: {}, finish: () => null }),
  tokens: recordTokens,
  tree: recordTree,
  passes: recordPasses,
  graph: recordGraph,
  registers: recordRegisters,
  assembly: recordAssembly,
  object: recordObject,
  link: recordLink,
  size: recordSize,
};

/** Of a larger program, only the file in view is compiled, unless the view is of the link. */
const LARGEST_WHOLE_PROGRAM = 100_000;

export async function inspect<Name extends ViewName>(
  host: Host,
  listings: Listings,
  { program, view, focus, pass }: InspectionRequest<Name>,
): Promise<Inspection<Name>> {
  const survey = new Survey(program, focus);
  const alone: Partial<BuildOptions> = {
    inputs: sourcesFor(program, fileOf(focus.origin)),
    emit: "object",
  };
  const size = program.files.reduce((total, { text }) => total + text.length, 0);
  const isWhole = size <= LARGEST_WHOLE_PROGRAM || view === "link" || view === "size";
  const build = (
    target: TargetName,
    observer: Observer,
    isLinked: boolean,
  ): ReturnType<typeof observeBuild> =>
    observeBuild(host, { ...optionsOf(program), ...(isLinked ? {} : alone), target }, observer);

  const recorder = RECORDERS[view]({
    survey,
    listings,
    pass,
    buildFor: (target, observer) => build(target, observer, false),
  });
  const { observer, target = program.target } = recorder;
  const lowered: Observer["lowered"] = (module) => {
    survey.noteLowered(module);
    observer.lowered?.(module);
  };
  const diagnostics = build(target, { ...observer, lowered }, isWhole);
  return {
    view: await recorder.finish(diagnostics),
    problems: problemsOf(survey, diagnostics),
    functions: survey.functions.sort((one, other) => one.first - other.first),
  };
}
