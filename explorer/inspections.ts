/** Keeps the worker on the one view that is wanted, and remembers views until the program changes. */
import type { Inspection, InspectionRequest, ViewName } from "../src/inspect/model.ts";
import { fileOf, functionAt, type Program, type SourceFunction } from "../src/inspect/program.ts";
import { Engine, messageOf, Stopped } from "./engine.ts";
import { Signal } from "./signal.ts";
import type { Workspace } from "./workspace.ts";

/** How much of the focus a view depends on. */
export type Scope = "function" | "file" | "program";

export interface Wish {
  readonly view: ViewName;
  readonly scope: Scope;
  readonly pass?: number;
}

/** Lets a burst of typing pass. */
const EDIT_DELAY = 40;
/** A build that nobody wants any more may go on this long, since a new worker starts cold. */
const PATIENCE = 5000;
const MOST_REMEMBERED = 24;

function isSameBuild(one: Program, other: Program): boolean {
  return (["files", "target", "level", "flags"] as const).every((key) => one[key] === other[key]);
}

export class Inspections {
  readonly started = new Signal();
  /** With the time that it took, unless it was remembered. */
  readonly finished = new Signal<{ inspection: Inspection; time?: number }>();
  functions: readonly SourceFunction[] = [];
  private readonly engine = new Engine();
  private readonly remembered = new Map<string, Inspection>();
  private program: Program;
  private wish: Wish = { view: "problems", scope: "file" };
  private shown: Inspection | undefined = undefined;
  private busy: { since: number; request: InspectionRequest; key: string } | undefined = undefined;
  private timer = 0;

  constructor(private readonly workspace: Workspace) {
    this.program = workspace.program;
    workspace.focused.listen(() => this.update());
    workspace.changed.listen(() => {
      if (isSameBuild(this.program, workspace.program)) return;
      this.program = workspace.program;
      this.remembered.clear();
      this.started.raise();
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.update(), EDIT_DELAY);
    });
  }

  want(wish: Wish): void {
    [this.wish, this.shown] = [wish, undefined];
    this.update();
  }

  private keyOf({ view, scope, pass }: Wish, { focus }: Pick<InspectionRequest, "focus">): string {
    const chosen = scope === "function" ? functionAt(this.functions, focus) : undefined;
    return JSON.stringify([view, pass, scope === "program" ? 0 : fileOf(focus.origin), chosen]);
  }

  private update(): void {
    const { wish, busy, program } = this;
    const { focus } = this.workspace;
    const key = this.keyOf(wish, { focus });
    const known = this.remembered.get(key);
    clearTimeout(this.timer);
    if (known !== undefined) {
      if (known !== this.shown) this.show(known);
    } else if (busy === undefined) {
      this.inspect(wish, { program, view: wish.view, focus, pass: wish.pass }, key);
    } else if (busy.key !== key || busy.request.program !== program) {
      this.begin();
      this.timer = setTimeout(() => this.engine.stop(), busy.since + PATIENCE - performance.now());
    }
  }

  private begin(): void {
    this.shown = undefined;
    this.started.raise();
  }

  private async inspect(wish: Wish, request: InspectionRequest, key: string): Promise<void> {
    const since = performance.now();
    this.busy = { since, request, key };
    this.begin();
    const inspection = await this.engine
      .call("inspect", request)
      .catch((error): Inspection | undefined => {
        const problem = {
          severity: "error",
          message: messageOf(error),
          origin: 0,
          column: 0,
          place: "",
        } as const;
        return error instanceof Stopped
          ? undefined
          : { problems: [problem], functions: [], view: null };
      });
    this.busy = undefined;
    if (inspection !== undefined && request.program === this.program) {
      this.adoptFunctions(inspection, request);
      if (this.remembered.size === MOST_REMEMBERED) this.remembered.clear();
      const answered = this.keyOf(wish, request);
      this.remembered.set(answered, inspection);
      if (answered === this.keyOf(this.wish, this.workspace))
        this.show(inspection, performance.now() - since);
    }
    this.update();
  }

  /** Of a large program, only one file is compiled at a time, so the others keep their functions. */
  private adoptFunctions({ functions }: Inspection, { focus }: InspectionRequest): void {
    const files = new Set([focus.origin, ...functions.map(({ first }) => first)].map(fileOf));
    const others =
      this.remembered.size === 0
        ? []
        : this.functions.filter(({ first }) => !files.has(fileOf(first)));
    this.functions = others.concat(functions);
  }

  private show(inspection: Inspection, time?: number): void {
    this.shown = inspection;
    this.finished.raise({ inspection, time });
  }
}
