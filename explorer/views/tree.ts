import type { TreeRow } from "../../src/inspect/model.ts";
import type { Origin } from "../../src/inspect/program.ts";
import { html } from "../dom.ts";
import { lineNumber, RowList } from "../widgets/row-list.ts";
import type { Surroundings, View } from "./view.ts";

export class TreeView implements View {
  readonly wish = { view: "tree", scope: "file" } as const;
  readonly element: HTMLElement;
  private readonly list: RowList<TreeRow>;

  constructor(around: Surroundings) {
    this.list = new RowList("Tree", around, ({ origin, depth, text, type }) => {
      const [kind] = text.split(" ", 1);
      const cells = [
        lineNumber(origin),
        html("span", { class: "branches", style: `--depth: ${depth}` }),
        html("span", "text", html("span", "keyword", kind), text.slice(kind.length)),
        type !== "" && html("span", "type badge", type),
      ];
      return { look: depth === 0 ? "heading" : "", cells };
    });
    this.element = this.list.element;
  }

  show(rows: readonly TreeRow[]): void {
    this.list.show(rows);
  }

  reveal(origin: Origin): void {
    this.list.reveal(origin);
  }
}
