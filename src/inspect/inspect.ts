/** Makes one view of a program: builds it as usual, with that view's recorder looking on. */
import type { BuildOptions } from "../api/contract.ts";
import type { Observer } from "../driver/observer.ts";
import type { Host } from "../host/host.ts";
import { observeBuild, optionsOf, problemsOf, sourcesFor } from "./builds.ts";
import type { Listings } from "./listings.ts";
import type { Inspection, InspectionRequest, ViewName, Views } from "./model.ts";
import { fileOf, isScriptName } from "./program.ts";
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
  problems: () => ({ observer: {}, shortcut: { upTo: "lowering" }, finish: () => null }),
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

/** What to build for a view. Where that is not linked, the recorder's shortcut may be taken. */
function buildFor({ program, view, focus, otherTarget }: InspectionRequest): BuildOptions {
  const whole = optionsOf(program);
  if (view === "link" || view === "size") return whole;
  // A view of one file has all of its functions, even those that the link would inline or drop.
  const apart = { ...whole, flags: [...(whole.flags ?? []), "-fno-lto"] };
  const size = program.files.reduce((total, { text }) => total + text.length, 0);
  // Linking tells of undefined names in C. A script has none.
  const hasC = !whole.inputs.every(isScriptName);
  // A few functions, pasted in to see their code, are not meant to link.
  const isProgram = program.files.some(
    ({ name, text }) => isScriptName(name) || /\bmain\b/.test(text),
  );
  if (hasC && isProgram && size <= LARGEST_LINKED_PROGRAM && otherTarget === undefined)
    return apart;
  const inputs = hasC ? sourcesFor(program, fileOf(focus.origin)) : whole.inputs;
  return { ...apart, inputs, emit: "object" };
}

export async function inspect<Name extends ViewName>(
  host: Host,
  listings: Listings,
  request: InspectionRequest<Name>,
): Promise<Inspection<Name>> {
  const { program, view, focus, pass, otherTarget = program.target } = request;
  const survey = new Survey(program, focus);
  const recorder = RECORDERS[view]({ survey, listings, pass, target: otherTarget });
  const options = { ...buildFor(request), target: recorder.target ?? otherTarget };
  const observer: Observer = {
    ...recorder.observer,
    ...(options.emit === "object" && recorder.shortcut),
    opened: (sources) => survey.noteOpened(sources),
    lowered: (module) => {
      survey.noteLowered(module);
      recorder.observer.lowered?.(module);
    },
  };
  const diagnostics = observeBuild(host, options, observer);
  return {
    view: await recorder.finish(diagnostics),
    problems: problemsOf(survey, diagnostics),
    functions: survey.functions.sort((one, other) => one.first - other.first),
  };
}
