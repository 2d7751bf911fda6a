/** Keeps the worker on the one view that is wanted, and remembers views until the program changes. */
import type { Inspection, InspectionRequest, ViewName } from "../src/inspect/model.ts";
import {
  fileOf,
  functionAt,
  type Program,
  type SourceFunction,
  TARGET_NAMES,
} from "../src/inspect/program.ts";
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

/** A build that nobody wants any more may go on this long, since a new worker starts cold. */
const PATIENCE = 5000;
const MOST_REMEMBERED = 24;

function isSameBuild(one: Program, other: Program): boolean {
  return (["files", "target", "level", "flags"] as const).every((key) => one[key] === other[key]);
}

export class Inspections {
  readonly started = new Signal();
  /** With the time that it took, unless it was remembered. If it is partial, more will follow. */
  readonly finished = new Signal<{ inspection: Inspection; time?: number; isPartial?: boolean }>();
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
      // Whoever made the change may be about to move the focus too.
      this.timer = setTimeout(() => this.update());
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
    let inspection = await this.ask(request);
    if (inspection !== undefined && request.program === this.program) {
      this.adoptFunctions(inspection, request);
      const answered = this.keyOf(wish, request);
      const isWanted = (): boolean =>
        request.program === this.program && answered === this.keyOf(this.wish, this.workspace);
      if (wish.view === "assembly" && inspection.view !== null)
        inspection = await this.addTargets(inspection as Inspection<"assembly">, request, isWanted);
      if (inspection !== undefined && request.program === this.program) {
        if (this.remembered.size === MOST_REMEMBERED) this.remembered.clear();
        this.remembered.set(answered, inspection);
        if (isWanted()) this.show(inspection, performance.now() - since);
      }
    }
    this.busy = undefined;
    this.update();
  }

  /** Gives nothing if the build is stopped. */
  private async ask(request: InspectionRequest): Promise<Inspection | undefined> {
    try {
      return await this.engine.call("inspect", request);
    } catch (error) {
      if (error instanceof Stopped) return undefined;
      const message = messageOf(error);
      const problems = [{ severity: "error", message, origin: 0, column: 0, place: "" } as const];
      return { problems, functions: [], view: null };
    }
  }

  /** Each target takes a build, so each is shown as it comes, and an edit need not wait for all. */
  private async addTargets(
    first: Inspection<"assembly">,
    request: InspectionRequest,
    isWanted: () => boolean,
  ): Promise<Inspection | undefined> {
    let inspection = first;
    for (const otherTarget of TARGET_NAMES.filter((name) => name !== request.program.target)) {
      if (!isWanted()) return undefined;
      const asked = this.ask({ ...request, otherTarget });
      this.finished.raise({ inspection, isPartial: true });
      const other = (await asked) as Inspection<"assembly"> | undefined;
      if (other === undefined) return undefined;
      const failed = {
        target: otherTarget,
        rows: [],
        size: 0,
        failure: other.problems[0]?.message,
      };
      inspection = { ...first, view: [...(inspection.view ?? []), ...(other.view ?? [failed])] };
    }
    return inspection;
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
