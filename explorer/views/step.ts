/** Goes through the record of an interpreted run: its code, calls, registers and stack at each step. */
import type { Row } from "../../src/inspect/model.ts";
import type { Origin } from "../../src/inspect/program.ts";
import { type MachineState, MOST_STEPS } from "../../src/inspect/running/model.ts";
import { type Child, counted, html } from "../dom.ts";
import type { Run } from "../runs.ts";
import { originAttribute } from "../spotlight.ts";
import { button, iconButton, slider } from "../widgets/controls.ts";
import { lineNumber, RowList } from "../widgets/row-list.ts";
import { coloured } from "../widgets/syntax.ts";
import { RunView } from "./run-view.ts";
import type { Surroundings } from "./view.ts";

const MOST_CALLS = 40;
const LAST_OUTPUT = 2000;
const WORD_SIZE = 4;

function originOf({ code, row }: MachineState): Origin {
  return code.rows[row].origin;
}

function part(
  title: string,
  look: string,
  children: readonly Child[],
  otherwise: string,
): HTMLElement {
  const content =
    children.length === 0 ? html("p", "dim", otherwise) : html("div", look, ...children);
  return html("section", { "aria-label": title }, html("h3", {}, title), content);
}

function pair(name: string, value: string, isChanged: boolean): HTMLElement {
  return html(
    "div",
    isChanged ? "changed" : "",
    html("span", "dim", name),
    html("span", { title: value }, value),
  );
}

export class StepView extends RunView {
  private readonly list: RowList<Row>;
  private readonly machine = html("div", "machine");
  private readonly position = slider("Step", (step) => this.go(step));
  private readonly counter = html("span", "counter dim");
  private readonly whole: HTMLElement;
  private steps: readonly MachineState[] = [];
  private printed = "";
  private step = 0;

  constructor(around: Surroundings) {
    super(around, "step");
    this.list = new RowList("Instructions", around, ({ origin, text }, index) => ({
      look: index === this.steps[this.step]?.row ? "next" : "",
      cells: [lineNumber(origin), html("span", "gutter index", String(index)), coloured(text)],
    }));
    const forward = button("Step", () => this.go(this.step + 1), "next");
    forward.classList.add("primary");
    const bar = html(
      "div",
      "view-footer",
      iconButton("Back to the start", () => this.go(0), "first"),
      iconButton("Step back", () => this.go(this.step - 1), "previous"),
      forward,
      button("Next line", () => this.goToNextLine()),
      this.position,
      this.counter,
    );
    this.whole = html(
      "div",
      "column",
      html("div", "stepper", this.list.element, this.machine),
      bar,
    );
  }

  override open(): void {
    const { run, around } = this;
    const isCurrent =
      run?.program === around.workspace.program && (run.isActive || run.ir === undefined);
    if (!isCurrent) around.runs.start("step");
    super.open();
  }

  protected override describe(run: Run): string {
    const count = run.outcome?.steps.length;
    if (count === undefined) return super.describe(run);
    const subject = run.ir === undefined ? "" : " of the playground's IR";
    return count === MOST_STEPS
      ? `The first ${counted(count, "step")}${subject}`
      : `${counted(count, "step")}${subject}, to status ${run.outcome?.status}`;
  }

  protected draw(run: Run): HTMLElement | string {
    const steps = run.outcome?.steps;
    if (steps === undefined) return run.isActive ? "Recording…" : "The run was stopped.";
    if (steps.length === 0) return "None of the program's own code ran.";
    if (steps !== this.steps) {
      this.steps = steps;
      this.printed = run.output.map(({ text }) => text).join("");
      this.position.max = String(steps.length - 1);
      this.go(0);
    }
    return this.whole;
  }

  private goToNextLine(): void {
    const { steps, step } = this;
    const next = steps.findIndex(
      (state, index) => index > step && originOf(state) !== originOf(steps[step]),
    );
    this.go(next < 0 ? steps.length : next);
  }

  private go(wanted: number): void {
    const { steps } = this;
    this.step = Math.min(Math.max(wanted, 0), steps.length - 1);
    const state = steps[this.step];
    this.position.valueAsNumber = this.step;
    this.counter.textContent = `${(this.step + 1).toLocaleString("en")} of ${steps.length.toLocaleString("en")}`;
    this.list.show(state.code.rows);
    this.list.revealWhere((_, index) => index === state.row);
    const registers = state.registers.flatMap((value, index) =>
      value === "" ? [] : pair(`r${index}`, value, index === state.written),
    );
    const isLast = this.step === steps.length - 1;
    const output = (isLast ? this.printed : this.printed.slice(0, state.printed)).slice(
      -LAST_OUTPUT,
    );
    this.machine.replaceChildren(
      part("Registers", "pairs", registers, "None has been written."),
      part("Calls", "calls", this.drawCalls(state), ""),
      part("Stack memory", "pairs", this.drawStack(state), "Nothing is on the stack."),
      part("Output", "printed", output === "" ? [] : [output], "Nothing has been printed."),
    );
    this.around.workspace.visit(originOf(state));
  }

  private drawCalls(innermost: MachineState): HTMLElement[] {
    const calls: HTMLElement[] = [];
    for (
      let state: MachineState | undefined = innermost;
      state !== undefined;
      state = this.steps[state.caller]
    ) {
      if (calls.length === MOST_CALLS) return [...calls, html("div", "dim", "and more")];
      const origin = originOf(state);
      calls.push(
        html(
          "div",
          originAttribute(origin),
          html("span", "symbol", state.code.name),
          lineNumber(origin),
        ),
      );
    }
    return calls;
  }

  private drawStack({ stack, stackPointer }: MachineState): HTMLElement[] {
    const before = this.steps[this.step - 1];
    return Array.from(stack, (word, index) => {
      const address = stackPointer + index * WORD_SIZE;
      const old = before?.stack[(address - before.stackPointer) / WORD_SIZE] ?? word;
      const value = Math.abs(word) < 1 << 24 ? String(word) : `0x${(word >>> 0).toString(16)}`;
      return pair(`0x${address.toString(16)}`, value, old !== word);
    });
  }
}
