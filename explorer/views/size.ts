/** The executable as one bar, split by who owns its bytes, and then each thing in it by size. */
import { OWNERS, type SizeItem } from "../../src/inspect/model.ts";
import type { Origin } from "../../src/inspect/program.ts";
import { counted, html, spellSize } from "../dom.ts";
import { hue, legend } from "../widgets/controls.ts";
import { type Drawn, RowList } from "../widgets/row-list.ts";
import type { Surroundings, View } from "./view.ts";

function hueOf(owner: SizeItem["owner"]): string {
  return hue(OWNERS.indexOf(owner));
}

function totalOf(items: readonly SizeItem[]): number {
  return items.reduce((total, { size }) => total + size, 0);
}

export class SizeView implements View {
  readonly wish = { view: "size", scope: "program" } as const;
  readonly element: HTMLElement;
  private readonly overview = html("div", "size-overview");
  private readonly list: RowList<SizeItem>;

  constructor(around: Surroundings) {
    this.list = new RowList("Sizes", around, (item) => this.drawItem(item));
    this.element = html("div", "column sizes", this.overview, this.list.element);
  }

  show(items: readonly SizeItem[]): void {
    const total = totalOf(items);
    const shares = OWNERS.map((owner) => ({
      owner,
      size: totalOf(items.filter((item) => item.owner === owner)),
    })).filter(({ size }) => size > 0);
    this.overview.replaceChildren(
      html("h3", {}, spellSize(total), html("span", "dim", counted(total, "byte"))),
      html(
        "div",
        "stack",
        ...shares.map(({ owner, size }) =>
          html("i", { class: hueOf(owner), style: `flex: ${size}`, title: owner }),
        ),
      ),
      legend(shares.map(({ owner, size }) => [hueOf(owner), `${owner} ${spellSize(size)}`])),
    );
    this.list.show(items);
  }

  reveal(origin: Origin): void {
    this.list.reveal(origin);
  }

  private drawItem({ name, section, owner, size }: SizeItem): Drawn {
    const bar = html("i", {
      class: hueOf(owner),
      style: `width: ${(100 * size) / this.list.rows[0].size}%`,
    });
    const cells = [
      html("span", "cell amount", size.toLocaleString("en")),
      html("span", { class: "meter", title: owner }, bar),
      html("span", { class: "cell name", title: name }, name),
      html("span", "dim", section),
    ];
    return { cells };
  }
}
