/** A list of the passes that changed a function, and the difference that the chosen one made. */
import type { DifferenceRow, PassResult } from "../../src/inspect/model.ts";
import type { Origin } from "../../src/inspect/program.ts";
import { html } from "../dom.ts";
import { moveByArrows } from "../widgets/controls.ts";
import { type Drawn, lineNumber, RowList } from "../widgets/row-list.ts";
import { coloured } from "../widgets/syntax.ts";
import type { Surroundings, View } from "./view.ts";

const SIGNS = { kept: "", added: "+", removed: "−" };

export function drawDifference({ change, text }: DifferenceRow): Drawn {
  return { look: change, cells: [html("span", "sign", SIGNS[change]), coloured(text)] };
}

export class PassesView implements View {
  readonly wish = { view: "passes", scope: "function" } as const;
  readonly element: HTMLElement;
  private readonly tabs = html("div", { class: "passes", role: "tablist", "aria-label": "Passes" });
  private readonly list: RowList<DifferenceRow>;
  private passes: readonly PassResult[] = [];
  private chosen = 0;

  constructor(around: Surroundings) {
    this.list = new RowList("IR", around, (row) => {
      const { look, cells } = drawDifference(row);
      return { look, cells: [lineNumber(row.origin), ...cells] };
    });
    this.element = html("div", "pass-view", this.tabs, this.list.element);
    moveByArrows(this.tabs);
    around.workspace.replaced.listen(() => {
      this.passes = [];
    });
  }

  show(passes: readonly PassResult[]): void {
    // After an edit, the pass of the same name that is nearest to the one before stays chosen.
    const name = this.passes.at(this.chosen)?.name;
    const distance = (index: number): number => Math.abs(index - this.chosen);
    const alike = [...passes.keys()].filter((index) => passes[index].name === name);
    this.passes = passes;
    this.tabs.replaceChildren(...passes.map((pass, index) => this.createTab(pass, index)));
    this.choose(alike.sort((one, other) => distance(one) - distance(other)).at(0) ?? 0);
  }

  reveal(origin: Origin): void {
    this.list.reveal(origin);
  }

  private createTab({ name, rows }: PassResult, index: number): HTMLElement {
    const counts = (["added", "removed"] as const).map((change) => {
      const count = rows.filter((row) => row.change === change).length;
      return html("small", change, count === 0 ? "" : SIGNS[change] + count);
    });
    const tab = html("button", { role: "tab" }, html("span", {}, name), ...counts);
    tab.addEventListener("click", () => {
      this.choose(index);
      this.list.revealWhere(({ change }) => change !== "kept");
    });
    return tab;
  }

  private choose(chosen: number): void {
    this.chosen = chosen;
    for (const [index, tab] of [...this.tabs.children].entries()) {
      tab.setAttribute("aria-selected", String(index === chosen));
      tab.setAttribute("tabindex", index === chosen ? "0" : "-1");
    }
    this.list.show(this.passes[chosen].rows);
  }
}
