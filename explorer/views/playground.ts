/** An editor for IR, with one pass at a time to run on it. */
import { StreamLanguage } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { DifferenceRow } from "../../src/inspect/model.ts";
import { fileOf, type Program } from "../../src/inspect/program.ts";
import { html } from "../dom.ts";
import { editorBasics } from "../editor/basics.ts";
import { Engine, messageOf, Stopped } from "../engine.ts";
import { button, field } from "../widgets/controls.ts";
import { RowList } from "../widgets/row-list.ts";
import { type Piece, piecesOf } from "../widgets/syntax.ts";
import { drawDifference } from "./passes.ts";
import type { Surroundings, View } from "./view.ts";

const FIRST_PASS = "promote";

const IR_LANGUAGE = StreamLanguage.define<{ pieces: Piece[] }>({
  startState: () => ({ pieces: [] }),
  token: (stream, state) => {
    if (stream.sol()) state.pieces = piecesOf(stream.string).reverse();
    const { from = stream.string.length, to = from, look = null } = state.pieces.at(-1) ?? {};
    const isAtPiece = stream.pos === from;
    stream.pos = isAtPiece ? to : from;
    if (isAtPiece) state.pieces.pop();
    return isAtPiece ? look : null;
  },
  tokenTable: { symbol: tags.labelName, flag: tags.comment },
});

export class PlaygroundView implements View {
  readonly element: HTMLElement;
  readonly controls: readonly HTMLElement[];
  private readonly engine = new Engine();
  private readonly editor: EditorView;
  private readonly passChoice = html("select");
  private readonly verdict = html("p", { class: "view-note", role: "status" });
  private readonly changes: RowList<DifferenceRow>;
  /** What the IR was last made from, and what it was then. */
  private source: { program: Program; file: number; text: string } | undefined = undefined;

  constructor(private readonly around: Surroundings) {
    const frame = html("div", "editor");
    this.editor = new EditorView({ parent: frame, extensions: [editorBasics("IR"), IR_LANGUAGE] });
    this.changes = new RowList("What the pass changed", around, drawDifference);
    this.element = html(
      "div",
      "playground",
      frame,
      html("div", "column", this.verdict, this.changes.element),
    );
    const step = (): void => {
      around.runs.start("step", this.text);
      around.showSteps();
    };
    this.controls = [
      field("Pass", this.passChoice),
      button("Run the pass", () => this.runPass()),
      button("Step through it", step),
      button("Reset", () => this.load()),
    ];
    around.inspections.finished.listen(() => {
      if (this.element.isConnected && !this.engine.isBusy) this.open();
    });
  }

  /** The IR follows the program until the user changes it. */
  open(): void {
    const { source } = this;
    const { program, focus } = this.around.workspace;
    if (source?.program.files === program.files && source.file === fileOf(focus.origin)) return;
    if (source === undefined || source.text === this.text) this.load();
    else this.report("This IR is from an earlier program. Reset makes it anew.");
  }

  private get text(): string {
    return this.editor.state.doc.toString();
  }

  private async load(): Promise<void> {
    const { program, focus } = this.around.workspace;
    const file = fileOf(focus.origin);
    this.source = { program, file, text: this.text };
    await this.attempt("Lowering…", async () => {
      const { text, passes } = await this.engine.call("lower", { program, file });
      if (this.passChoice.length === 0)
        this.passChoice.append(
          ...passes.map((name) => new Option(name, name, false, name === FIRST_PASS)),
        );
      this.replace(text);
      this.source = { program, file, text };
      this.report(
        `This is ${program.files[file].name} as the front end lowers it. What a pass changes will be shown here.`,
      );
    });
    if (this.around.workspace.program.files !== program.files && !this.engine.isBusy) this.open();
  }

  private async runPass(): Promise<void> {
    const pass = this.passChoice.value;
    await this.attempt(`Running ${pass}…`, async () => {
      const { text, rows } = await this.engine.call("tryPass", { text: this.text, pass });
      if (rows.length > 0) this.replace(text);
      this.report(
        rows.length === 0 ? `${pass} changed nothing.` : `${pass} made these changes.`,
        rows,
      );
      this.changes.revealWhere(({ change }) => change !== "kept");
    });
  }

  private async attempt(activity: string, work: () => Promise<void>): Promise<void> {
    this.report(activity);
    try {
      await work();
    } catch (error) {
      if (error instanceof Stopped) return;
      this.report(messageOf(error).slice(0, 4000));
      this.verdict.classList.add("complaint");
    }
  }

  private report(text: string, rows: readonly DifferenceRow[] = []): void {
    this.verdict.textContent = text;
    this.verdict.classList.remove("complaint");
    this.changes.show(rows);
  }

  private replace(insert: string): void {
    this.editor.dispatch({ changes: { from: 0, to: this.editor.state.doc.length, insert } });
  }
}
