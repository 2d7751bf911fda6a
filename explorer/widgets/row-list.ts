/** A list that makes elements only for the rows in sight, so that its length costs nothing. */
import { lineOf, NO_ORIGIN, type Origin } from "../../src/inspect/program.ts";
import { type Child, html } from "../dom.ts";
import { originAttribute } from "../spotlight.ts";
import type { Surroundings } from "../views/view.ts";

/** As in the style sheet. */
const ROW_HEIGHT = 20;
const SPARE_ROWS = 12;
/** So many rows stay in sight above one that is scrolled to. */
const LEAD = 3;

/** The number of the line that a row came from. */
export function lineNumber(origin: Origin): HTMLElement {
  return html("span", "gutter", origin === NO_ORIGIN ? "" : String(lineOf(origin)));
}

export interface Drawn {
  readonly look?: string;
  readonly cells: readonly Child[];
}

export class RowList<Row extends { readonly origin: Origin }> {
  readonly element: HTMLElement;
  /** What is put here stays at the top. */
  readonly header = html("div", "rows-header");
  rows: readonly Row[] = [];
  private readonly window = html("div", { class: "rows-window", role: "list" });
  /** The row that the keyboard is at. */
  private current = -1;
  private drawn = { start: 0, end: 0 };
  /** An element that leaves the page forgets how it was scrolled. */
  private scrollTop = 0;

  constructor(
    label: string,
    private readonly around: Pick<Surroundings, "spotlight" | "workspace">,
    private readonly draw: (row: Row, index: number) => Drawn,
  ) {
    const content = html("div", "rows-content", this.header, this.window);
    this.element = html(
      "div",
      { class: "rows", role: "group", tabindex: 0, "aria-label": label },
      content,
    );
    this.element.addEventListener("scroll", () => {
      this.scrollTop = this.element.scrollTop;
      this.refresh(false);
    });
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    new ResizeObserver(() => {
      this.element.scrollTop = this.scrollTop;
      this.refresh(false);
    }).observe(this.element);
    around.workspace.replaced.listen(() => {
      this.scrollTop = 0;
    });
  }

  show(rows: readonly Row[]): void {
    this.rows = rows;
    this.current = Math.min(this.current, rows.length - 1);
    this.window.style.height = `${rows.length * ROW_HEIGHT}px`;
    this.window.style.paddingTop = "0";
    this.element.scrollTop = this.scrollTop;
    this.refresh();
  }

  /** Scrolls to the first row that came from a line, unless one of them is in sight. */
  reveal(origin: Origin): void {
    this.revealWhere((row) => row.origin === origin);
  }

  revealWhere(isWanted: (row: Row, index: number) => boolean): void {
    const { start, end } = this.inSight;
    if (this.rows.slice(start, end).some((row, index) => isWanted(row, start + index))) return;
    const index = this.rows.findIndex(isWanted);
    if (index >= 0) this.scrollTo(index - LEAD);
  }

  scrollTo(index: number): void {
    this.element.scrollTop = index * ROW_HEIGHT;
    this.scrollTop = this.element.scrollTop;
    this.refresh(false);
  }

  /** Unless `isForced`, only if rows have come into sight that have no elements. */
  refresh(isForced = true): void {
    const { rows, drawn } = this;
    const sight = this.inSight;
    if (
      !isForced &&
      drawn.start <= sight.start - Math.min(sight.start, 1) &&
      drawn.end >= Math.min(sight.end + 1, rows.length)
    )
      return;
    const start = Math.max(sight.start - SPARE_ROWS, 0);
    const end = Math.min(sight.end + SPARE_ROWS, rows.length);
    this.drawn = { start, end };
    this.window.style.paddingTop = `${start * ROW_HEIGHT}px`;
    this.window.replaceChildren(
      ...rows.slice(start, end).map((row, index) => this.createRow(row, start + index)),
    );
    this.around.spotlight.paint(this.window);
  }

  /** The rows that are wholly in sight. */
  private get inSight(): { start: number; end: number } {
    const { scrollTop, clientHeight } = this.element;
    const bottom = scrollTop + clientHeight - this.header.offsetHeight;
    return { start: Math.ceil(scrollTop / ROW_HEIGHT), end: Math.floor(bottom / ROW_HEIGHT) };
  }

  private createRow(row: Row, index: number): HTMLElement {
    const { look = "", cells } = this.draw(row, index);
    const classes = `row ${look}${index === this.current ? " current" : ""}`;
    const element = html(
      "div",
      { class: classes, role: "listitem", ...originAttribute(row.origin) },
      ...cells,
    );
    element.addEventListener("pointerdown", () => {
      this.window.querySelector(".current")?.classList.remove("current");
      element.classList.add("current");
      this.current = index;
    });
    return element;
  }

  private onKey(event: KeyboardEvent): void {
    const { start, end } = this.inSight;
    const from = this.current < start || this.current >= end ? start - 1 : this.current;
    const moves: Record<string, number> = {
      ArrowUp: from - 1,
      ArrowDown: from + 1,
      PageUp: from - (end - start),
      PageDown: from + (end - start),
      Home: 0,
      End: Number.POSITIVE_INFINITY,
    };
    if (!(event.key in moves) || this.rows.length === 0) return;
    event.preventDefault();
    this.current = Math.max(Math.min(moves[event.key], this.rows.length - 1), 0);
    if (this.current < start) this.scrollTo(this.current);
    else if (this.current >= end) this.scrollTo(this.current + 1 - (end - start));
    this.refresh();
    this.around.workspace.visit(this.rows[this.current].origin);
  }
}
