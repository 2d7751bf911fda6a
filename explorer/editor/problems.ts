/** Under the editor: the compiler's diagnostics, and how the last build went. */
import type { Problem } from "../../src/inspect/model.ts";
import { counted, html, spellTime } from "../dom.ts";
import type { Inspections } from "../inspections.ts";
import type { Workspace } from "../workspace.ts";

export class Problems {
  readonly element: HTMLElement;
  private readonly list = html("ul", { "aria-label": "Problems" });
  private readonly verdict = html(
    "span",
    { class: "verdict", role: "status" },
    "Loading the compiler…",
  );
  private readonly time = html("span", "dim");

  constructor(
    private readonly workspace: Workspace,
    inspections: Inspections,
  ) {
    this.element = html(
      "div",
      "problems",
      this.list,
      html("div", "status", this.verdict, this.time),
    );
    inspections.finished.listen(({ inspection, time }) => {
      this.show(inspection.problems);
      if (time !== undefined) this.time.textContent = `Compiled in ${spellTime(time)}`;
    });
  }

  private show(problems: readonly Problem[]): void {
    const counts = (["error", "warning"] as const)
      .map((kind) => ({ kind, count: problems.filter(({ severity }) => severity === kind).length }))
      .filter(({ count }) => count > 0);
    this.verdict.textContent =
      counts.map(({ kind, count }) => counted(count, kind)).join(", ") || "No problems";
    this.verdict.dataset.severity = counts.at(0)?.kind ?? "none";
    this.list.replaceChildren(...problems.map((problem) => this.createItem(problem)));
  }

  private createItem({ severity, place, message, origin, column }: Problem): HTMLElement {
    const label = html("b", { "data-severity": severity }, severity);
    const item = html(
      "button",
      {},
      place !== "" && html("span", "dim", `${place} `),
      label,
      ` ${message}`,
    );
    item.addEventListener("click", () => this.workspace.visit(origin, column));
    return html("li", {}, item);
  }
}
