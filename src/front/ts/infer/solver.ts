/** Grows variables until nothing changes, looking again only at the blocks that read them. */
import type { Task, Thing, Variable } from "./things.ts";
import { NOTHING, union, type ValueType, widen } from "./value-type.ts";

/** A range may grow this often before it is widened. */
const EXACT_GROWTHS = 2;

export abstract class Solver {
  /** The task that is running; null once the solution is only being read. */
  protected task: Task | null = null;
  private queue: Task[] = [];
  private readonly lose = (thing: Thing): void => this.escapeThing(thing);

  abstract escapeThing(thing: Thing): void;

  escape(type: ValueType): void {
    for (const thing of type.things) this.escapeThing(thing);
  }

  join(one: ValueType, other: ValueType): ValueType {
    return union(one, other, this.lose);
  }

  joinAll(types: readonly ValueType[]): ValueType {
    return types.reduce((all, type) => this.join(all, type), NOTHING);
  }

  read(variable: Variable): ValueType {
    if (this.task !== null && !variable.isFinal) {
      variable.readers ??= new Set();
      variable.readers.add(this.task);
    }
    return variable.type;
  }

  write(variable: Variable, type: ValueType): void {
    const old = variable.type;
    const grown = this.join(old, type);
    if (grown === old) return;
    const mustWiden = variable.widens && ++variable.growths > EXACT_GROWTHS;
    variable.type = mustWiden ? widen(old, grown) : grown;
    this.wakeReaders(variable);
    if (variable.isExposed) this.escape(type);
    if (variable.mirror !== null) this.write(variable.mirror, type);
  }

  expose(variable: Variable): void {
    if (variable.isExposed) return;
    variable.isExposed = true;
    this.escape(variable.type);
  }

  wakeReaders({ readers }: Variable): void {
    if (readers !== null) for (const task of readers) this.schedule(task);
  }

  schedule(task: Task): void {
    if (task.isQueued) return;
    task.isQueued = true;
    this.queue.push(task);
  }

  protected get isIdle(): boolean {
    return this.queue.length === 0;
  }

  /** `settle` does any work that was put off. Returns false if the budget of tasks ran out. */
  protected solve(budget: number, run: (task: Task) => void, settle: () => void): boolean {
    let remaining = budget;
    for (settle(); this.queue.length > 0; settle()) {
      const round = this.queue;
      this.queue = [];
      remaining -= round.length;
      if (remaining < 0) return false;
      for (const task of round) {
        task.isQueued = false;
        this.task = task;
        run(task);
      }
      this.task = null;
    }
    return true;
  }
}
