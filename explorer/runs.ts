/** Runs the program, one run at a time, and keeps what the last of each kind has reported. */
import type { Program } from "../src/inspect/program.ts";
import type {
  BlockEvent,
  HeapSample,
  RunEvent,
  RunMode,
  RunOutcome,
  TierChange,
} from "../src/inspect/running/model.ts";
import { Engine, messageOf, Stopped } from "./engine.ts";
import { Signal } from "./signal.ts";
import type { Workspace } from "./workspace.ts";

/** How often the views hear of a run that is under way. */
const REPORTING_INTERVAL = 150;

export class Run {
  state: "building" | "running" | "ended" | "stopped" | "failed" = "building";
  outcome: RunOutcome | undefined = undefined;
  failure = "";
  readonly output: Extract<RunEvent, { kind: "output" }>[] = [];
  readonly tiers: TierChange[] = [];
  readonly samples: HeapSample[] = [];
  readonly blocks: BlockEvent[] = [];
  private startTime = 0;
  private endTime: number | undefined = undefined;

  constructor(
    readonly program: Program,
    readonly ir: string | undefined,
  ) {}

  get isActive(): boolean {
    return this.state === "building" || this.state === "running";
  }

  /** Milliseconds since the program started. */
  get time(): number {
    return this.outcome?.time ?? (this.endTime ?? performance.now()) - this.startTime;
  }

  add(event: RunEvent): void {
    if (event.kind === "start") [this.state, this.startTime] = ["running", performance.now()];
    else if (event.kind === "output") this.output.push(event);
    else if (event.kind === "tier") this.tiers.push(event);
    else if (event.kind === "sample") this.samples.push(event);
    else this.blocks.push(event);
  }

  end(state: Run["state"]): void {
    [this.state, this.endTime] = [state, performance.now()];
  }
}

export class Runs {
  readonly progressed = new Signal();
  last: Partial<Record<RunMode, Run>> = {};
  private readonly engine = new Engine();

  constructor(private readonly workspace: Workspace) {
    workspace.replaced.listen(() => {
      this.stop();
      this.last = {};
      this.progressed.raise();
    });
  }

  get isActive(): boolean {
    return Object.values(this.last).some((run) => run.isActive);
  }

  /** Runs `ir` in the program's place, if it is given. */
  async start(mode: RunMode, ir?: string): Promise<void> {
    const { program } = this.workspace;
    const run = new Run(program, ir);
    this.last[mode] = run;
    const timer = setInterval(() => this.progressed.raise(), REPORTING_INTERVAL);
    const call = this.engine.call("run", { program, mode, ir }, (events) => {
      for (const event of events) run.add(event);
    });
    this.progressed.raise();
    try {
      run.outcome = await call;
      run.end("ended");
    } catch (error) {
      run.failure = messageOf(error);
      run.end(error instanceof Stopped ? "stopped" : "failed");
    }
    clearInterval(timer);
    this.progressed.raise();
  }

  stop(): void {
    this.engine.stop();
  }
}
