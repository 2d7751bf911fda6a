/** Instructions down the side, and a lane for each register and spill slot, with a bar for each value's stay. */
import { NO_VALUE_HELD, type RegisterRow, type Registers } from "../../src/inspect/model.ts";
import { functionAt, type Origin, TARGET_TITLES } from "../../src/inspect/program.ts";
import { counted, html } from "../dom.ts";
import { originAttribute } from "../spotlight.ts";
import { hue, legend } from "../widgets/controls.ts";
import { type Drawn, RowList } from "../widgets/row-list.ts";
import { coloured } from "../widgets/syntax.ts";
import { offsetCell } from "./assembly.ts";
import type { Surroundings, View } from "./view.ts";

/** A long stay repeats its name, so that one is always in sight. */
const NAME_SPACING = 12;

export class RegistersView implements View {
  readonly wish = { view: "registers", scope: "function" } as const;
  readonly element: HTMLElement;
  private readonly list: RowList<RegisterRow>;
  private readonly summary = html("span", "grows");
  private shown: Pick<Registers, "lanes" | "values"> = { lanes: [], values: [] };
  /** By value: the class of its colour. */
  private hues: readonly string[] = [];

  constructor(private readonly around: Surroundings) {
    this.list = new RowList("Live ranges", around, (row, index) => this.drawRow(row, index));
    const key = legend([
      ["dot write", "written"],
      ["dot read", "read"],
      ["memory", "on the stack"],
    ]);
    this.element = html(
      "div",
      "column registers",
      this.list.element,
      html("div", "view-footer", this.summary, key),
    );
  }

  show(registers: Registers): void {
    const { target, name, lanes, values, rows, spills, reloads } = registers;
    const { inspections, workspace } = this.around;
    const names = [...new Set(values.map((value) => value.name))].filter(Boolean);
    const numbers = new Map(names.map((each, index) => [each, index]));
    this.shown = registers;
    this.hues = values.map((value, index) =>
      names.length === 0 ? hue(index) : value.name && hue(numbers.get(value.name) ?? 0),
    );
    const wanted = functionAt(inspections.functions, workspace.focus)?.name ?? name;
    const subject = wanted === name ? name : `${name}, where ${wanted} is inlined,`;
    const used = counted(lanes.filter(({ isInMemory }) => !isInMemory).length, "register");
    const traffic = `${counted(spills, "spill")}, ${counted(reloads, "reload")}`;
    this.summary.textContent = `${subject} on ${TARGET_TITLES[target]}: ${used}, ${traffic}`;
    const titles = lanes.map((lane) =>
      html("span", `lane${lane.isInMemory ? " memory" : ""}`, lane.name),
    );
    this.list.header.replaceChildren(html("div", "row", html("span", "instruction"), ...titles));
    this.list.show(rows);
  }

  reveal(origin: Origin): void {
    this.list.reveal(origin);
  }

  private drawRow({ offset, text, holders, reads, writes }: RegisterRow, index: number): Drawn {
    const { rows } = this.list;
    const lanes = this.shown.lanes.map(({ isInMemory }, lane) => {
      const above = holders[lane];
      const below = rows[index + 1]?.holders[lane] ?? NO_VALUE_HELD;
      const isNew = rows[index - 1]?.holders[lane] !== above;
      const name = isNew || index % NAME_SPACING === 0 ? this.shown.values[above]?.name : "";
      const dot = writes.includes(lane) ? "write" : reads.includes(lane) && "read";
      const owner = dot === "write" && below !== NO_VALUE_HELD ? below : above;
      return html(
        "span",
        `lane${isInMemory ? " memory" : ""}`,
        this.drawBar(above, "above"),
        this.drawBar(below, "below"),
        dot && html("i", `dot ${dot} ${this.hues[owner] ?? ""}`),
        name ? html("small", this.hues[above], name) : undefined,
      );
    });
    return {
      cells: [
        html("span", { class: "instruction", title: text }, offsetCell(offset), coloured(text)),
        ...lanes,
      ],
    };
  }

  private drawBar(value: number, half: "above" | "below"): HTMLElement | undefined {
    if (value === NO_VALUE_HELD) return undefined;
    const { name, origin } = this.shown.values[value];
    return html("i", {
      class: `bar ${half} ${this.hues[value]}`,
      title: name || "a temporary",
      ...originAttribute(origin),
    });
  }
}
