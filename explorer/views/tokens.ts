import type { Tokens } from "../../src/inspect/model.ts";
import type { Origin } from "../../src/inspect/program.ts";
import { counted, html } from "../dom.ts";
import { lineNumber, RowList } from "../widgets/row-list.ts";
import type { Surroundings, View } from "./view.ts";

export class TokensView implements View {
  readonly wish = { view: "tokens", scope: "file" } as const;
  readonly element: HTMLElement;
  readonly controls = [html("span", "dim")];
  private readonly list: RowList<Tokens["lines"][number]>;

  constructor(around: Surroundings) {
    this.list = new RowList("Tokens", around, ({ origin, tokens }) => {
      const chips = tokens.map(({ text, kind, isFromMacro }) => {
        const title = isFromMacro ? `${kind}, from a macro` : kind;
        return html(
          "span",
          { class: `token ${kind}${isFromMacro ? " expanded" : ""}`, title },
          text,
        );
      });
      return { cells: [lineNumber(origin), ...chips] };
    });
    this.element = this.list.element;
  }

  show({ lines, count, includedCount }: Tokens): void {
    const included =
      includedCount === 0 ? "" : `, and ${includedCount.toLocaleString("en")} from other files`;
    this.controls[0].textContent = counted(count, "token") + included;
    this.list.show(lines);
  }

  reveal(origin: Origin): void {
    this.list.reveal(origin);
  }
}
