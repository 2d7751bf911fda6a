/** What the views of a run share: they follow it, and say why when there is nothing to show. */
import type { RunMode } from "../../src/inspect/running/model.ts";
import { html, spellTime } from "../dom.ts";
import type { Run } from "../runs.ts";
import { button, notice } from "../widgets/controls.ts";
import type { Surroundings, View } from "./view.ts";

export const NOT_IN_MACHINE =
  "Checked C, counted references and scripts with C run as compiled WebAssembly, which cannot be watched.";

function describeRun({ state, outcome, time }: Run): string {
  if (state === "building") return "Building…";
  if (state === "running") return `Running for ${spellTime(time)}`;
  if (state === "ended") return `Exited with status ${outcome?.status} after ${spellTime(time)}`;
  return state === "stopped" ? "Stopped" : "Could not run";
}

export abstract class RunView implements View {
  readonly element = html("div", "column");
  protected readonly status = html("span", { class: "run-status", role: "status" });
  readonly controls: HTMLElement[] = [this.status];
  protected readonly body = html("div", "column");

  constructor(
    protected readonly around: Surroundings,
    private readonly mode: RunMode,
  ) {
    this.element.append(this.body);
    around.runs.progressed.listen(() => {
      if (this.element.isConnected) this.refresh();
    });
    around.workspace.changed.listen(() => this.showStatus());
  }

  open(): void {
    this.refresh();
  }

  protected get run(): Run | undefined {
    return this.around.runs.last[this.mode];
  }

  /** Gives what to show of a run that has started, or why there is nothing. */
  protected abstract draw(run: Run): HTMLElement | string;

  protected describe(run: Run): string {
    return describeRun(run);
  }

  private showStatus(): void {
    const { run } = this;
    const isOld =
      run !== undefined &&
      !run.isActive &&
      run.program.files !== this.around.workspace.program.files;
    const again = isOld
      ? [html("span", "dim", "The source has changed."), this.startButton("Run again")]
      : [];
    this.status.replaceChildren(...(isOld || run === undefined ? again : [this.describe(run)]));
    this.status.dataset.state = run?.state ?? "";
  }

  private startButton(text: string): HTMLElement {
    return button(text, () => this.around.runs.start(this.mode), "play");
  }

  private refresh(): void {
    const shown = this.content();
    if (this.body.firstChild !== shown) this.body.replaceChildren(shown);
    this.showStatus();
    this.around.spotlight.paint(this.body);
  }

  private content(): HTMLElement {
    const { run } = this;
    if (run === undefined)
      return notice("The program has not run yet.", this.startButton("Run it"));
    if (run.state === "building") return notice("Building…");
    if (run.state === "failed")
      return html("pre", "console complaint", run.failure.slice(0, 20_000));
    const drawn = this.draw(run);
    return typeof drawn === "string" ? notice(drawn) : drawn;
  }
}
