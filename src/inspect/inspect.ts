/** Makes one view of a program: builds it as usual, with that view's recorder looking on. */
import type { BuildOptions } from "../api/contract.ts";
import type { Observer } from "../driver/observer.ts";
import type { Host } from "../host/host.ts";
import { observeBuild, optionsOf, problemsOf, sourcesFor } from "./builds.ts";
import type { Listings } from "./listings.ts";
import type { Inspection, InspectionRequest, ViewName, Views } from "./model.ts";
import { fileOf } from "./program.ts";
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
const LARGEST_LINKED_PROGRAM = 100_000;

export async function inspect<Name extends ViewName>(
  host: Host,
  listings: Listings,
  { program, view, focus, pass }: InspectionRequest<Name>,
): Promise<Inspection<Name>> {
  const survey = new Survey(program, focus);
  const whole = optionsOf(program);
  // A view of one file has all of its functions, even those that the link would inline or drop.
  const apart = { ...whole, flags: [...(whole.flags ?? []), "-fno-lto"] };
  const alone: BuildOptions = {
    ...apart,
    inputs: sourcesFor(program, fileOf(focus.origin)),
    emit: "object",
  };
  const size = program.files.reduce((total, { text }) => total + text.length, 0);
  const options =
    view === "link" || view === "size" ? whole : size > LARGEST_LINKED_PROGRAM ? alone : apart;
  const opened: Observer["opened"] = (sources) => survey.noteOpened(sources);

  const recorder = RECORDERS[view]({
    survey,
    listings,
    pass,
    buildFor: (target, observer) =>
      observeBuild(host, { ...alone, target }, { ...observer, opened }),
  });
  const { observer, target = program.target } = recorder;
  const lowered: Observer["lowered"] = (module) => {
    survey.noteLowered(module);
    observer.lowered?.(module);
  };
  const diagnostics = observeBuild(host, { ...options, target }, { ...observer, opened, lowered });
  return {
    view: await recorder.finish(diagnostics),
    problems: problemsOf(survey, diagnostics),
    functions: survey.functions.sort((one, other) => one.first - other.first),
  };
}
