/** The page's state: the program, and where in it the user is looking. */
import {
  checkProgram,
  type Focus,
  fileOf,
  NO_ORIGIN,
  type Origin,
  originAt,
  type Program,
  type ProgramFile,
  type Settings,
} from "../src/inspect/program.ts";
import { Signal } from "./signal.ts";

export class Workspace {
  /** Another program has taken its place. */
  readonly replaced = new Signal();
  /** Raised after `replaced` too, with whether the change is the user's own work. */
  readonly changed = new Signal<boolean>();
  readonly focused = new Signal();
  /** The editor is to show this line, with its cursor at this column. */
  readonly visited = new Signal<{ origin: Origin; column: number }>();
  focus: Focus = { origin: originAt(0, 1) };

  constructor(public program: Program) {}

  replace(program: Program, line = 1): void {
    this.program = program;
    this.focus = { origin: originAt(0, line) };
    this.replaced.raise();
    this.changed.raise(false);
    this.visit(this.focus.origin);
  }

  adjust(settings: Partial<Settings>): void {
    this.program = { ...this.program, ...settings };
    this.changed.raise(false);
  }

  edit(file: number, text: string): void {
    const { files } = this.program;
    this.program = { ...this.program, files: files.with(file, { name: files[file].name, text }) };
    this.changed.raise(true);
  }

  /** Throws, and changes nothing, if these are no program's files. */
  setFiles(files: readonly ProgramFile[], shown: number): void {
    this.program = checkProgram({ ...this.program, files });
    this.focus = { origin: originAt(shown, 1) };
    this.changed.raise(true);
    this.visit(this.focus.origin);
  }

  /** The views follow. */
  lookAt(focus: Focus): void {
    this.focus = focus;
    this.focused.raise();
  }

  /** The views stay as they are. */
  visit(origin: Origin, column = 0): void {
    if (origin !== NO_ORIGIN && fileOf(origin) < this.program.files.length)
      this.visited.raise({ origin, column });
  }
}
