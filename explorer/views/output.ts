/** What the program prints, and what it is given. */
import { html } from "../dom.ts";
import type { Run } from "../runs.ts";
import { field } from "../widgets/controls.ts";
import { RunView } from "./run-view.ts";
import type { Surroundings } from "./view.ts";

/** The view keeps to the end of the output while it is scrolled this near to that. */
const NEAR_THE_END = 40;

export class OutputView extends RunView {
  private readonly console = html("pre", {
    class: "console",
    tabindex: 0,
    role: "log",
    "aria-label": "Output",
  });
  private shown = { run: undefined as Run | undefined, count: 0, hasEnding: false };

  constructor(around: Surroundings) {
    super(around, "run");
    const { workspace } = around;
    const plain = { class: "code", spellcheck: "false", autocapitalize: "off" };
    const controls = { input: html("textarea", { ...plain, rows: 4 }), args: html("input", plain) };
    for (const key of ["input", "args"] as const) {
      const control = controls[key];
      const read = (): void => {
        control.value = workspace.program[key];
      };
      control.addEventListener("input", () => workspace.adjust({ [key]: control.value }));
      workspace.replaced.listen(read);
      read();
    }
    this.element.append(
      html(
        "div",
        "run-inputs",
        field("Standard input", controls.input),
        field("Arguments", controls.args),
      ),
    );
  }

  protected draw(run: Run): HTMLElement {
    const { console } = this;
    if (this.shown.run !== run) {
      this.shown = { run, count: 0, hasEnding: false };
      console.replaceChildren();
    }
    const { shown } = this;
    const follows = console.scrollHeight - console.scrollTop - console.clientHeight < NEAR_THE_END;
    let span: HTMLElement | undefined;
    for (const { stream, text } of run.output.slice(shown.count)) {
      if (span?.dataset.stream !== stream)
        span = console.appendChild(html("span", { "data-stream": stream }));
      span.append(text);
    }
    span?.normalize();
    shown.count = run.output.length;
    const ending = run.outcome?.message ?? "";
    if (ending !== "" && !shown.hasEnding)
      console.append(html("div", { "data-stream": "error" }, ending));
    shown.hasEnding = ending !== "";
    if (follows) console.scrollTop = console.scrollHeight;
    return console;
  }
}
