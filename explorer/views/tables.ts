/** Some tables, one after another in a single list. */
import type { Cell, Table } from "../../src/inspect/model.ts";
import { NO_ORIGIN, type Origin } from "../../src/inspect/program.ts";
import { type Child, html } from "../dom.ts";
import type { Wish } from "../inspections.ts";
import { button } from "../widgets/controls.ts";
import { type Drawn, lineNumber, RowList } from "../widgets/row-list.ts";
import type { Surroundings, View } from "./view.ts";

const WIDEST_COLUMN = 40;

interface Line {
  readonly origin: Origin;
  readonly look: string;
  readonly cells: readonly Cell[];
  /** The style of each cell. A heading has none. */
  readonly styles: readonly string[];
}

function textOf(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.join("");
}

function linesOf({ title, columns, rows }: Table): Line[] {
  const styles = columns.map(({ title: heading, isNumeric }, column) => {
    const width = rows.reduce(
      (widest, { cells }) => Math.max(widest, textOf(cells[column]).length),
      heading.length,
    );
    // Rounding can make a cell of several pieces a little wider than its characters.
    return `width: ${Math.min(width, WIDEST_COLUMN) + 0.2}ch${isNumeric ? "; text-align: right" : ""}`;
  });
  const titles = columns.map((column) => column.title);
  const head: Line[] = [
    { origin: NO_ORIGIN, look: "heading", cells: [title], styles: [] },
    {
      origin: NO_ORIGIN,
      look: "column-titles",
      cells: rows.length === 0 ? ["None"] : titles,
      styles,
    },
  ];
  return head.concat(
    rows.map(({ origin, cells }) => ({ origin, look: "", cells, styles })),
    { origin: NO_ORIGIN, look: "", cells: [], styles },
  );
}

function drawLine({ origin, look, cells, styles }: Line): Drawn {
  if (styles.length === 0) return { look, cells: [html("span", "text", textOf(cells[0]))] };
  const pieces = (cell: Cell): Child[] =>
    typeof cell === "string"
      ? [cell]
      : cell.map((piece, index) => (index % 2 === 0 ? piece : html("mark", {}, piece)));
  const drawn = cells.map((cell, column) => {
    const title = textOf(cell).length > WIDEST_COLUMN && textOf(cell);
    return html("span", { class: "cell", style: styles[column], title }, ...pieces(cell));
  });
  return { look, cells: [lineNumber(origin), ...drawn] };
}

export class TablesView implements View {
  readonly element: HTMLElement;
  readonly controls = [html("div", "controls")];
  private readonly list: RowList<Line>;

  constructor(
    around: Surroundings,
    readonly wish: Wish,
  ) {
    this.list = new RowList("Tables", around, drawLine);
    this.element = this.list.element;
  }

  show(tables: readonly Table[]): void {
    const parts = tables.map(linesOf);
    const lines = parts.flat();
    const jumps = tables.map(({ title, rows }, index) => {
      const jump = button(title, () => this.list.scrollTo(lines.indexOf(parts[index][0])));
      jump.append(html("span", "dim", rows.length.toLocaleString("en")));
      return jump;
    });
    this.controls[0].replaceChildren(...jumps);
    this.list.show(lines);
  }

  reveal(origin: Origin): void {
    this.list.reveal(origin);
  }
}
