/** The explorer's page: finds the program to open, and puts the parts together. */
import type { Program } from "../src/inspect/program.ts";
import { html } from "./dom.ts";
import { SourceEditor } from "./editor/editor.ts";
import { FileTabs } from "./editor/file-tabs.ts";
import { Problems } from "./editor/problems.ts";
import { EXAMPLES } from "./examples.ts";
import { Inspections } from "./inspections.ts";
import { Runs } from "./runs.ts";
import { Spotlight } from "./spotlight.ts";
import { StagePanel } from "./stage-panel.ts";
import { Draft, forgetLink, linkedProgram, servedProgram } from "./storage.ts";
import { Toolbar } from "./toolbar.ts";
import { Tour } from "./tour.ts";
import { createSplitter } from "./widgets/splitter.ts";
import { Toast } from "./widgets/toast.ts";
import { Workspace } from "./workspace.ts";

const toast = new Toast();
const draft = new Draft();
const orComplain = (found: Promise<Program | undefined>): Promise<Program | undefined> =>
  found.catch((error) => void toast.complain(error));
const opened =
  (await orComplain(linkedProgram())) ?? (await orComplain(servedProgram())) ?? draft.program;

const workspace = new Workspace(opened ?? EXAMPLES[0].program);
workspace.changed.listen((isEdit) => {
  if (isEdit || workspace.program.files === draft.program?.files) draft.keep(workspace.program);
  if (workspace.program !== opened) forgetLink();
});
const spotlight = new Spotlight();
const inspections = new Inspections(workspace);
const runs = new Runs(workspace);
const editor = new SourceEditor(workspace, spotlight, inspections);
const panel = new StagePanel({ workspace, spotlight, inspections, runs });
const tour = new Tour(workspace, panel, runs);
const toolbar = new Toolbar({
  workspace,
  runs,
  panel,
  draft,
  toast,
  startTour: () => tour.start(),
});
const source = html(
  "section",
  { class: "source", "aria-label": "Source" },
  new FileTabs(workspace, toast).element,
  editor.element,
  tour.element,
  new Problems(workspace, inspections).element,
);
const halves = html("main");
halves.append(source, createSplitter(halves), panel.element);
document.body.append(toolbar.element, halves, toast.element);

workspace.replace(workspace.program, opened === undefined ? EXAMPLES[0].line : 1);
panel.choose("assembly");
addEventListener("hashchange", async () => {
  const program = await orComplain(linkedProgram());
  if (program !== undefined) workspace.replace(program);
});
