/**
 * Runs the modules of a program that has top-level `await`, `import()` or `require`, by the algorithm of
 * ECMA-262 §16.2.1.5.3. The compiler names each module by a box, which holds its record.
 */
import { type Box, Cell, type ValueList } from "../../heap/cell.ts";
import { hole, type int, min, reinterpret, type Value } from "../../system.ts";
import { call0 } from "../core/call.ts";
import { throwSyntaxError } from "../core/errors.ts";
import { List } from "../core/list.ts";
import { ErrorPrototype } from "../core/prototypes.ts";
import { makeError } from "../error/error.ts";
import { noteEntryUnsettled } from "../promise/jobs.ts";
import { type JSPromise, makePromise, Reaction } from "../promise/promise.ts";
import { checkStack } from "../start/stack.ts";

enum Status {
  Linked,
  Evaluating,
  EvaluatingAsync,
  Evaluated,
}

let waitingCount: int = 0;

class ModuleRecord extends Cell {
  status: int = Status.Linked;
  index: int = 0;
  ancestorIndex: int = 0;
  /** Its place among the modules that have had to wait, or 0 if it is not waiting. */
  waitingOrder: int = 0;
  pendingCount: int = 0;
  failure: Value = hole;
  cycleRoot: ModuleRecord | undefined = undefined;
  promise: JSPromise | undefined = undefined;
  readonly waiters: List<ModuleRecord> = new List<ModuleRecord>();

  constructor(
    readonly body: Value,
    readonly requests: ValueList<Box>,
    readonly hasAwait: boolean,
  ) {
    super();
  }

  get root(): ModuleRecord {
    return this.cycleRoot ?? this;
  }

  /** InnerModuleEvaluation. The height of the stack serves as the index of the search. */
  visit(stack: List<ModuleRecord>): void {
    if (this.failure !== hole) throw this.failure;
    if (this.status !== Status.Linked) return;
    checkStack();
    this.status = Status.Evaluating;
    this.index = stack.length;
    this.ancestorIndex = stack.length;
    stack.push(this);
    for (const box of this.requests) {
      let required = reinterpret<ModuleRecord>(box.value);
      required.visit(stack);
      if (required.status === Status.Evaluating) {
        this.ancestorIndex = min(this.ancestorIndex, required.ancestorIndex);
      } else {
        required = required.root;
        if (required.failure !== hole) throw required.failure;
      }
      if (required.waitingOrder !== 0) {
        this.pendingCount++;
        required.waiters.push(this);
      }
    }
    if (this.pendingCount > 0 || this.hasAwait) this.waitingOrder = ++waitingCount;
    if (this.pendingCount === 0) this.execute();
    while (this.ancestorIndex === this.index && stack.length > this.index) {
      const member = stack.pop();
      member.status = member.waitingOrder === 0 ? Status.Evaluated : Status.EvaluatingAsync;
      member.cycleRoot = this;
    }
  }

  execute(): void {
    const result = call0(this.body, undefined);
    if (this.hasAwait) reinterpret<JSPromise>(result).subscribe(new Execution(this));
  }

  finish(failure: Value): void {
    this.status = Status.Evaluated;
    this.waitingOrder = 0;
    this.failure = failure;
    const promise = this.promise;
    if (promise !== undefined)
      promise.settle(failure === hole ? undefined : failure, failure !== hole);
  }

  /** AsyncModuleExecutionFulfilled. */
  succeed(): void {
    if (this.status === Status.Evaluated) return;
    this.finish(hole);
    const ready = new List<ModuleRecord>();
    this.gatherReady(ready);
    while (ready.length > 0) {
      const module = ready.pop();
      if (module.status === Status.Evaluated) continue;
      try {
        module.execute();
        if (!module.hasAwait) module.finish(hole);
      } catch (exception) {
        module.fail(exception as Value);
      }
    }
  }

  /** Keeps the list sorted, with the module that began to wait first at its end. */
  private gatherReady(ready: List<ModuleRecord>): void {
    checkStack();
    for (let index = 0; index < this.waiters.length; index++) {
      const waiter = this.waiters.at(index);
      if (waiter.root.failure !== hole || --waiter.pendingCount > 0) continue;
      let at = ready.length;
      ready.push(waiter);
      for (; at > 0 && ready.at(at - 1).waitingOrder < waiter.waitingOrder; at--) {
        ready.items[at] = ready.at(at - 1);
      }
      ready.items[at] = waiter;
      if (!waiter.hasAwait) waiter.gatherReady(ready);
    }
  }

  /** AsyncModuleExecutionRejected. */
  fail(failure: Value): void {
    if (this.status === Status.Evaluated) return;
    checkStack();
    this.finish(failure);
    for (let index = 0; index < this.waiters.length; index++) this.waiters.at(index).fail(failure);
  }
}

class Execution extends Reaction {
  constructor(private readonly module: ModuleRecord) {
    super();
  }

  react(outcome: Value, isRejection: boolean): void {
    if (isRejection) this.module.fail(outcome);
    else this.module.succeed();
  }
}

export function defineModule(
  box: Box,
  body: Value,
  requests: ValueList<Box>,
  hasAwait: boolean,
): void {
  box.value = new ModuleRecord(body, requests, hasAwait);
}

/** Evaluate(). */
export function evaluateModule(box: Box): JSPromise {
  const module = reinterpret<ModuleRecord>(box.value).root;
  const known = module.promise;
  if (known !== undefined) return known;
  const promise = makePromise();
  const stack = new List<ModuleRecord>();
  try {
    module.visit(stack);
    if (module.waitingOrder === 0) promise.settle(undefined, false);
  } catch (exception) {
    while (stack.length > 0) stack.pop().finish(exception as Value);
    promise.settle(exception as Value, true);
  }
  module.promise = promise;
  return promise;
}

/** Runs a module at once, unless it has begun already. */
export function requireModule(box: Box): void {
  const module = reinterpret<ModuleRecord>(box.value);
  if (module.status === Status.Evaluated && module.failure === hole) return;
  const stack = new List<ModuleRecord>();
  try {
    module.visit(stack);
  } catch (exception) {
    while (stack.length > 0) stack.pop().finish(exception as Value);
    throw exception;
  }
  if (module.waitingOrder === 0) return;
  throwWithCode(
    "ERR_REQUIRE_ASYNC_MODULE",
    "require() cannot be used on an ESM graph with top-level await",
  );
}

/** For a `require` of what could not be built. */
export function throwUnloadable(message: string, isMissing: boolean): never {
  if (isMissing) throwWithCode("MODULE_NOT_FOUND", message);
  throwSyntaxError(message);
}

export function throwWithCode(code: string, message: string): never {
  const error = makeError(ErrorPrototype, message);
  error.create("code", code);
  throw error;
}

class EntryEnd extends Reaction {
  react(outcome: Value, isRejection: boolean): void {
    noteEntryUnsettled(false);
    if (isRejection) throw outcome;
  }
}

export function runModule(box: Box): void {
  const promise = evaluateModule(box);
  noteEntryUnsettled(true);
  promise.subscribe(new EntryEnd());
}
