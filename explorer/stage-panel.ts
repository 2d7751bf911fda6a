/** The right half of the page: a tab for each stage, and the view that is chosen. */
import type { Inspection } from "../src/inspect/model.ts";
import { fileOf, functionAt, type SourceFunction } from "../src/inspect/program.ts";
import { html } from "./dom.ts";
import { STAGES, type Stage, type StageName } from "./stages.ts";
import type { Surroundings, View } from "./views/view.ts";
import { field, moveByArrows, notice } from "./widgets/controls.ts";

const NO_VIEW = { view: "problems", scope: "file" } as const;

export class StagePanel {
  readonly element: HTMLElement;
  private chosen: StageName = "assembly";
  private readonly around: Surroundings;
  private readonly views = new Map<StageName, View>();
  /** Those that hold something of the program, if only of an earlier draft of it. */
  private readonly filled = new Set<View>();
  private readonly tabs = new Map<StageName, HTMLElement>();
  private readonly summary = html("p", "summary");
  private readonly controls = html("div", "controls");
  private readonly body = html("div", { class: "stage-body", id: "stage", role: "tabpanel" });
  private readonly functionChoice = html("select");
  private readonly functionField = field("Function", this.functionChoice);
  private offered: readonly SourceFunction[] = [];

  constructor(given: Omit<Surroundings, "showSteps">) {
    this.around = { ...given, showSteps: () => this.choose("step") };
    const { workspace, spotlight, inspections } = given;
    const bar = html(
      "div",
      "stage-bar",
      this.summary,
      html("div", "controls", this.functionField, this.controls),
    );
    this.element = html(
      "section",
      { class: "stages", "aria-label": "Stages" },
      this.createTabs(),
      bar,
      this.body,
    );
    spotlight.cover(this.body, workspace);
    spotlight.rested.listen((origin) => this.view.reveal?.(origin));
    workspace.replaced.listen(() => this.filled.clear());
    inspections.started.listen(() => this.body.setAttribute("aria-busy", "true"));
    inspections.finished.listen(({ inspection, isPartial = false }) => {
      this.show(inspection);
      this.body.setAttribute("aria-busy", String(isPartial));
    });
    this.functionChoice.addEventListener("change", () => {
      const { name, first } = this.offered[this.functionChoice.selectedIndex];
      workspace.visit(first);
      workspace.lookAt({ origin: first, name });
    });
  }

  get stage(): StageName {
    return this.chosen;
  }

  choose(name: StageName): void {
    this.chosen = name;
    for (const [each, tab] of this.tabs) {
      tab.setAttribute("aria-selected", String(each === name));
      tab.tabIndex = each === name ? 0 : -1;
    }
    this.tabs.get(name)?.scrollIntoView({ inline: "center", block: "nearest" });
    const { view } = this;
    this.summary.textContent = STAGES[name].summary;
    this.controls.replaceChildren(...(view.controls ?? []));
    this.functionField.hidden = view.wish?.scope !== "function";
    this.body.setAttribute("aria-labelledby", `tab-${name}`);
    this.body.classList.remove("stale");
    const isReady = view.wish === undefined || this.filled.has(view);
    this.body.replaceChildren(isReady ? view.element : notice("Compiling…"));
    view.open?.();
    this.around.inspections.want(view.wish ?? NO_VIEW);
  }

  private get view(): View {
    const stage: Stage = STAGES[this.chosen];
    const view = this.views.get(this.chosen) ?? stage.create(this.around);
    this.views.set(this.chosen, view);
    return view;
  }

  private createTabs(): HTMLElement {
    const list = html("div", { class: "stage-tabs", role: "tablist", "aria-label": "Stages" });
    const groups = new Map<string, HTMLElement>();
    for (const name of Object.keys(STAGES) as StageName[]) {
      const { title, group } = STAGES[name];
      const tab = html(
        "button",
        { role: "tab", id: `tab-${name}`, "aria-controls": "stage" },
        title,
      );
      tab.addEventListener("click", () => this.choose(name));
      this.tabs.set(name, tab);
      const members =
        groups.get(group) ??
        list.appendChild(html("div", { class: "stage-group", "data-title": group }));
      groups.set(group, members);
      members.append(tab);
    }
    moveByArrows(list);
    return list;
  }

  private show({ view: shown, problems }: Inspection): void {
    const { view, body } = this;
    const { spotlight } = this.around;
    this.offerFunctions();
    if (view.wish === undefined) return;
    const hasErrors = problems.some(({ severity }) => severity === "error");
    // While the user is in the middle of a line, the last good view says more than none.
    body.classList.toggle("stale", shown === null && hasErrors && this.filled.has(view));
    if (shown === null) {
      if (!hasErrors) this.filled.delete(view);
      const reason = hasErrors
        ? "The build stops at an error before this stage."
        : "Nothing of this file reaches this stage.";
      if (!this.filled.has(view)) body.replaceChildren(notice(reason));
      return;
    }
    if (body.firstChild !== view.element) body.replaceChildren(view.element);
    this.filled.add(view);
    view.show?.(shown as never);
    spotlight.paint(body);
    view.reveal?.(spotlight.origin);
  }

  private offerFunctions(): void {
    const { workspace, inspections } = this.around;
    const { focus } = workspace;
    const offered = inspections.functions.filter(
      ({ first }) => fileOf(first) === fileOf(focus.origin),
    );
    if (this.functionField.hidden || offered.length === 0) return;
    this.offered = offered;
    const chosen = functionAt(offered, focus);
    this.functionChoice.replaceChildren();
    for (const each of offered)
      this.functionChoice.add(new Option(each.name, "", false, each === chosen));
  }
}
