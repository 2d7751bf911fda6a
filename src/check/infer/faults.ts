/**
 * The checks at each use and release of a pointer, and the judgement of which faults deserve a
 * report. A path is only as likely as its assumptions, so a fault is passed over if, since the
 * event that set it up, the path has assumed something that real runs may never do.
 */
import type { SourceMap } from "../../source/source-map.ts";
import { quote } from "../flow/describe.ts";
import { CLOSE, FREE } from "../library.ts";
import { allBut, allows, findFact } from "./facts.ts";
import { isOwned, Life, type State, type Status } from "./state.ts";
import type { Step, Trail } from "./steps.ts";
import { type Term, TermKind, type Value } from "./values.ts";

export type Rule =
  | "leak"
  | "use-after-free"
  | "double-free"
  | "invalid-free"
  | "mismatched-free"
  | "null-dereference"
  | "unchecked-allocation"
  | "dangling-pointer";

export interface Fault {
  readonly rule: Rule;
  readonly message: string;
  readonly position: number;
  /** What set it up, in order. The last is its cause, and each cause is reported once. */
  readonly events: readonly Step[];
  readonly trail: Trail | null;
  /** Where in a callee it happens. */
  readonly inner: Step | null;
  /** A later test may be what keeps it from happening. It counts only if no path gets past. */
  readonly isGuarded: boolean;
}

/** How a pointer is used. */
export interface Use {
  readonly name: string;
  /** The function that it is handed to, or "" if it is followed here. */
  readonly callee: string;
  readonly inner: Step | null;
}

const NON_NULL = allBut([0]);
/** Higher constant addresses are those of devices, and no mistake. */
const NULL_PAGE = 4096;

function pastTense(releaser: string): string {
  return releaser === FREE ? "freed" : releaser.includes(CLOSE) ? "closed" : "released";
}

function nounOf({ releasers: [releaser] }: Status): string {
  if (releaser === CLOSE) return "descriptor";
  return releaser === FREE ? "memory" : /^[fp]close$/.test(releaser) ? "stream" : "resource";
}

export class Inspector {
  /** Of the instruction being run. */
  position = 0;
  readonly faults: Fault[] = [];

  constructor(private readonly sources: SourceMap) {}

  step(state: State, message: string, inner: Step | null = null, isFailure = false): Step {
    const { sources, position } = this;
    return { sources, position, message, time: state.terms.now, inner, isFailure };
  }

  /** A pointer is followed. Returns false if the path ends here. */
  follow(state: State, pointer: Value, use: Use): boolean {
    const { term, origin } = pointer;
    if (term === null) {
      if (origin !== null) this.reportNull(state, origin, use);
      return origin === null && Math.abs(pointer.offset) >= NULL_PAGE;
    }
    const { object } = term;
    if (object.kind === TermKind.Global) return true;
    const status = state.statusOf(object);
    this.checkLife(state, object, status, use);
    if (object.isOnStack) return true;
    let fact = findFact(state.facts, object);
    const mayBeNull = fact === null ? object.low <= 0 : allows(fact, 0);
    if (!mayBeNull && (!object.isInput || fact?.use)) return true;
    if (status.isUnchecked && status.acquired !== null)
      this.reportUnchecked(state, status.acquired, use);
    if (!state.assume(object.value, NON_NULL)) {
      // A call since the test may have set what was found null, by way of another pointer.
      const found = fact?.foundNull ?? null;
      const isStale =
        object.kind === TermKind.Loaded && found !== null && state.lastEffect > found.time;
      if (found !== null && !isStale) this.reportNull(state, found, use, status.acquired);
      else if (status.acquired !== null)
        this.reportNull(state, { ...status.acquired, isFailure: true }, use);
      return false;
    }
    if (!object.isInput) return true;
    fact = state.learn(object, state.bounds(object.value));
    fact.isTakenOnTrust ||= mayBeNull;
    fact.use ??= this.step(
      state,
      `${quote(use.name, "the pointer")} is ${actionOf(use)} here`,
      use.inner,
    );
    return true;
  }

  /** A pointer or descriptor is handed on, to code that may well use it. */
  mention(state: State, { term }: Value, use: Use): void {
    if (term !== null) this.checkLife(state, term.object, state.statusOf(term.object), use);
  }

  /** `releaser` is the function that does it in the end, and `use.callee` the one called here. */
  release(state: State, pointer: Value, releaser: string, use: Use): void {
    const object = pointer.term?.object;
    if (object === undefined || state.isZero(object.value)) return;
    const status = state.statusOf(object);
    const subject = quote(use.name, releaser === CLOSE ? "the descriptor" : "the pointer");
    const done = pastTense(releaser);
    const report = (rule: Rule, message: string, isGuarded = false): void =>
      this.report(state, rule, message, [status.acquired, status.ended], use.inner, isGuarded);
    if (status.life === Life.Failed) return;
    if (object.isOnStack || object.kind === TermKind.Global) {
      const storage = object.isOnStack ? "the stack" : "static storage";
      report(
        "invalid-free",
        `${subject} is ${done}, but points into ${storage}`,
        state.guards !== null,
      );
      return;
    }
    if (status.life === Life.Released) {
      report("double-free", `${subject} is ${done} twice`);
      return;
    }
    if (status.life === Life.Acquired && !status.releasers.includes(releaser)) {
      const wanted = `'${status.releasers[0]}'`;
      report("mismatched-free", `${subject} is released by '${releaser}', but needs ${wanted}`);
    } else if (status.life === Life.Acquired && use.inner === null && isDisplaced(pointer)) {
      report(
        "invalid-free",
        `${subject} is ${done}, but points ${pointer.offset} bytes from the start`,
      );
    }
    if (releaser !== FREE) state.share(pointer);
    state.setCells(object, []);
    const message = `${subject} is ${done} ${use.inner === null ? "here" : `by '${use.callee}'`}`;
    const ended = this.step(state, message, use.inner);
    state.update(object, { life: Life.Released, releasers: [releaser], ended, isUnchecked: false });
  }

  /** Reports what has been acquired, and that nothing points at any longer. */
  sweep(state: State): void {
    if (!state.mayOwn) return;
    const mark = state.markReachable();
    state.mayOwn = false;
    for (const object of state.statuses.keys()) {
      const status = state.statusOf(object);
      if (!isOwned(status)) continue;
      if (object.mark === mark) {
        state.mayOwn = true;
        continue;
      }
      const holder = status.name === "" ? "" : ` that '${status.name}' held`;
      const message = `the ${nounOf(status)}${holder} is never ${pastTense(status.releasers[0])}`;
      const count = this.faults.length;
      this.report(state, "leak", message, [status.acquired], null, false);
      // A program that has run out of memory is often about to exit.
      if (state.failure !== null) state.leaks = [...state.leaks, ...this.faults.splice(count)];
      state.escape(object.value);
    }
  }

  /** The path has gone on long enough for what it leaked to matter. */
  confirmLeaks(state: State): void {
    for (const leak of state.leaks) this.faults.push(leak);
    state.leaks = [];
  }

  checkReturned(state: State, pointer: Value, name: string): void {
    this.checkOutliving(state, pointer, "is returned");
    if (pointer.term === null) return;
    const { life, releasers, acquired, ended } = state.statusOf(pointer.term.object);
    if (life !== Life.Released) return;
    const message = `${quote(name, "a pointer")} is returned after it was ${pastTense(releasers[0])}`;
    this.report(state, "use-after-free", message, [acquired, ended], null, false);
  }

  /** A function is returning, and leaves a pointer where its caller can see it. */
  checkOutliving(state: State, { term }: Value, fate: string): void {
    if (term === null || !term.object.isOnStack) return;
    const message = `a pointer to ${describeVariable(term.object)} ${fate}`;
    const { sources } = this;
    const { position } = term.object;
    const birth = {
      sources,
      position,
      message: "its life starts here",
      time: 0,
      inner: null,
      isFailure: false,
    };
    this.report(state, "dangling-pointer", message, [birth], null, false);
  }

  private checkLife(state: State, object: Term, status: Status, use: Use): void {
    if (status.life < Life.Released) return;
    const subject = `${quote(use.name, "a pointer")} is ${use.callee === "" ? "used" : actionOf(use)}`;
    const events = [status.acquired, status.ended];
    if (status.life === Life.Released) {
      const message = `${subject} after it was ${pastTense(status.releasers[0])}`;
      this.report(state, "use-after-free", message, events, use.inner, false);
    } else {
      const message = `${subject} after the life of ${describeVariable(object)} has ended`;
      this.report(state, "dangling-pointer", message, events, use.inner, false);
    }
  }

  private reportUnchecked(state: State, cause: Step, use: Use, isGuarded = false): void {
    const message = `${quote(use.name, "a pointer")} is ${actionOf(use)}, but may be null`;
    this.report(state, "unchecked-allocation", message, [cause], use.inner, isGuarded);
  }

  private reportNull(state: State, cause: Step, use: Use, acquired: Step | null = null): void {
    if (state.lastFallback > cause.time) return;
    // A callee that gives only null is often a stub, which other tests keep from being called.
    const isFromCallee = cause.inner !== null && !cause.isFailure;
    // A loop that stops at null is often known to find what it looks for first.
    const isEndOfLoop = state.lastFallback === cause.time && cause.inner === null;
    const isGuarded =
      isFromCallee || isEndOfLoop || (state.guards !== null && state.guards.time > cause.time);
    const message = `${quote(use.name, "a pointer")} is null, and is ${actionOf(use)}`;
    if (cause.isFailure) this.reportUnchecked(state, cause, use, isGuarded);
    else this.report(state, "null-dereference", message, [acquired, cause], use.inner, isGuarded);
  }

  private report(
    state: State,
    rule: Rule,
    message: string,
    candidates: readonly (Step | null)[],
    inner: Step | null,
    isGuarded: boolean,
  ): void {
    const events = candidates.filter((event) => event !== null);
    if (state.lastSurprise > 0 && state.lastSurprise >= (events.at(0)?.time ?? 0)) return;
    const { position } = this;
    this.faults.push({ rule, message, position, events, trail: state.trail, inner, isGuarded });
  }
}

function actionOf({ callee }: Use): string {
  return callee === "" ? "dereferenced" : `passed to '${callee}'`;
}

function isDisplaced({ term, offset }: Value): boolean {
  return offset !== 0 && term?.object === term;
}

function describeVariable({ kind, name }: Term): string {
  if (kind === TermKind.Temporary) return "memory on the stack";
  return name === "" ? "a compound literal" : `the local variable '${name}'`;
}
