/** A column of instructions for each target. */
import { type Assembly, type CodeRow, PADDING } from "../../src/inspect/model.ts";
import { type Origin, TARGET_NAMES, TARGET_TITLES } from "../../src/inspect/program.ts";
import { counted, html } from "../dom.ts";
import { type Drawn, RowList } from "../widgets/row-list.ts";
import { coloured } from "../widgets/syntax.ts";
import type { Surroundings, View } from "./view.ts";

const NO_CODE = TARGET_NAMES.map((target) => ({ target, rows: [], size: 0, failure: "" }));

export function offsetCell(offset: number): HTMLElement {
  return html("span", "gutter", offset < 0 ? "" : offset.toString(16));
}

function drawCode({ offset, bytes, text, isHeading }: CodeRow): Drawn {
  if (isHeading) return { look: "heading", cells: [html("span", "text", text)] };
  return {
    look: text === PADDING ? "padding" : "",
    cells: [
      offsetCell(offset),
      html("span", { class: "bytes", title: bytes }, bytes.replaceAll(" ", "")),
      coloured(text),
    ],
  };
}

export class AssemblyView implements View {
  readonly wish = { view: "assembly", scope: "file" } as const;
  readonly element = html("div", "assembly");
  readonly controls: readonly HTMLElement[];
  private readonly columns: readonly { list: RowList<CodeRow>; note: HTMLElement }[];

  constructor(around: Surroundings) {
    this.columns = TARGET_NAMES.map((target) => {
      const title = TARGET_TITLES[target];
      const [list, note] = [new RowList(title, around, drawCode), html("span", "dim")];
      this.element.append(
        html("section", `column ${target}`, html("h3", {}, title, note), list.element),
      );
      return { list, note };
    });
    around.workspace.replaced.listen(() => this.show(NO_CODE));
    const bytes = html("input", { type: "checkbox", checked: true });
    bytes.addEventListener("change", () =>
      this.element.classList.toggle("without-bytes", !bytes.checked),
    );
    this.controls = [html("label", "field", bytes, "Bytes")];
  }

  show(targets: readonly Assembly[]): void {
    for (const [index, { list, note }] of this.columns.entries()) {
      const given = targets.find(({ target }) => target === TARGET_NAMES[index]);
      list.element.classList.toggle("outdated", given === undefined);
      if (given === undefined || given.rows === list.rows) continue;
      const { rows, size, failure } = given;
      note.textContent = note.title = failure || (size === 0 ? "" : counted(size, "byte"));
      list.show(rows);
    }
  }

  reveal(origin: Origin): void {
    for (const { list } of this.columns) list.reveal(origin);
  }
}
