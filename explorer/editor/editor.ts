/** The editor of the program's files. Each file keeps its own state, with its history of edits. */
import { cppLanguage } from "@codemirror/lang-cpp";
import { tsxLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, type ViewUpdate } from "@codemirror/view";
import type { Problem } from "../../src/inspect/model.ts";
import { fileOf, lineOf, NO_ORIGIN, type Origin, originAt } from "../../src/inspect/program.ts";
import { html } from "../dom.ts";
import type { Inspections } from "../inspections.ts";
import type { Spotlight } from "../spotlight.ts";
import type { Workspace } from "../workspace.ts";
import { editorBasics } from "./basics.ts";

const LIT = Decoration.line({ class: "lit" });
/** Takes a line's number, or 0 for none. */
const light = StateEffect.define<number>();
const litLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, state: { doc }, changes }) => {
    const line = effects.findLast((effect) => effect.is(light))?.value;
    if (line === undefined) return old.map(changes);
    return line < 1 || line > doc.lines
      ? Decoration.none
      : Decoration.set(LIT.range(doc.line(line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

function languageOf(name: string): Extension {
  if (/\.[chi]$/.test(name)) return cppLanguage;
  if (/\.[jt]sx$/.test(name)) return tsxLanguage;
  return /\.([cm]?[jt]s|json)$/.test(name) ? typescriptLanguage : [];
}

export class SourceEditor {
  readonly element = html("div", "editor");
  private readonly view = new EditorView({ parent: this.element });
  /** By name: the state that a file was left in, and the text that this stands for. */
  private readonly kept = new Map<string, { state: EditorState; text: string }>();
  private file = 0;
  private problems: readonly Problem[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly spotlight: Spotlight,
    inspections: Inspections,
  ) {
    workspace.replaced.listen(() => {
      this.kept.clear();
      this.problems = [];
    });
    workspace.visited.listen(({ origin, column }) => this.visit(origin, column));
    inspections.finished.listen(({ inspection }) => {
      this.problems = inspection.problems;
      this.markProblems();
    });
    spotlight.moved.listen(() => {
      const { origin } = spotlight;
      this.view.dispatch({ effects: light.of(fileOf(origin) === this.file ? lineOf(origin) : 0) });
    });
    this.element.addEventListener("pointerleave", () => spotlight.point(NO_ORIGIN));
    this.element.addEventListener("pointermove", ({ clientY }) => {
      const height = clientY - this.view.documentTop;
      const { from, bottom } = this.view.lineBlockAtHeight(height);
      spotlight.point(height > bottom ? NO_ORIGIN : this.originOf(from), true);
    });
  }

  private originOf(offset: number): Origin {
    return originAt(this.file, this.view.state.doc.lineAt(offset).number);
  }

  private offsetOf(origin: Origin, column: number): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(lineOf(origin), doc.lines));
    return Math.min(from + column, to);
  }

  private visit(origin: Origin, column: number): void {
    const { view } = this;
    this.file = fileOf(origin);
    const { name, text } = this.workspace.program.files[this.file];
    const kept = this.kept.get(name);
    if (kept?.text !== text || kept.state !== view.state) {
      const listener = EditorView.updateListener.of((update) => this.follow(update, name));
      const extensions = [editorBasics(`The text of ${name}`), languageOf(name), litLine, listener];
      view.setState(
        kept?.text === text ? kept.state : EditorState.create({ doc: text, extensions }),
      );
      this.kept.set(name, { state: view.state, text });
      this.markProblems();
    }
    const anchor = this.offsetOf(origin, column);
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 60 }),
    });
    this.spotlight.placeCursor(origin, false);
  }

  private follow({ state, docChanged, transactions }: ViewUpdate, name: string): void {
    const { workspace, spotlight } = this;
    const text = docChanged ? state.doc.toString() : workspace.program.files[this.file].text;
    this.kept.set(name, { state, text });
    if (docChanged) workspace.edit(this.file, text);
    if (!docChanged && !transactions.some((each) => each.isUserEvent("select"))) return;
    const origin = this.originOf(state.selection.main.head);
    // An edit has the views made anew in any case, after a pause.
    if (docChanged) workspace.focus = { origin };
    else workspace.lookAt({ origin });
    spotlight.placeCursor(origin, !docChanged);
  }

  private markProblems(): void {
    const { state } = this.view;
    const own = this.problems.filter(
      ({ origin }) => origin !== NO_ORIGIN && fileOf(origin) === this.file,
    );
    const diagnostics = own.map(({ origin, column, severity, message }): Diagnostic => {
      const from = this.offsetOf(origin, column);
      const to = state.wordAt(from)?.to ?? Math.min(from + 1, state.doc.lineAt(from).to);
      return { from, to, message, severity: severity === "note" ? "info" : severity };
    });
    this.view.dispatch(setDiagnostics(state, diagnostics));
  }
}
