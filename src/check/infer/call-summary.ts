/** Runs a call by the callee's summary, with its terms translated into the caller's. */
import { ExprKind } from "../../front/c/tree/expressions.ts";
import { CLOSE } from "../library.ts";
import { advance, assumeDifference, calculate } from "./arithmetic.ts";
import type { Call } from "./call.ts";
import type { Use } from "./faults.ts";
import { Passing, Range } from "./routine.ts";
import { Life, type State, type Status } from "./state.ts";
import type { Step } from "./steps.ts";
import type { Outcome, Summary } from "./summary.ts";
import { type Term, TermKind, Value, ZERO } from "./values.ts";

export function callSummary(call: Call, summary: Summary, state: State): void {
  const { faults } = call.inspector;
  // A summary says nothing of variable arguments. Strings among them are taken to be only read.
  for (const [index, { passing }] of call.args.entries()) {
    if ((passing & Passing.Incidental) === 0) continue;
    state.escape(call.values[index]);
    if ((passing & Passing.Constant) === 0) state.blur(call.values[index]);
  }
  const outcomes = call.instruction.number === 0 ? summary.blindOutcomes : summary.outcomes;
  const possible = outcomes
    .map(
      (outcome, index) =>
        new Application(
          call,
          outcome,
          index === outcomes.length - 1 ? state : state.copy(),
          summary.consumed,
        ),
    )
    .filter((application) => application.assumeConditions());
  // The callee may know better than to take the way that would go wrong.
  const faultCount = faults.length;
  let isAlwaysFaulty = true;
  for (const application of possible) {
    const before = faults.length;
    application.run(possible.length === 1);
    isAlwaysFaulty &&= faults.length > before;
  }
  // What follows the first fault of a call comes of it.
  faults.length = Math.min(faults.length, faultCount + Number(isAlwaysFaulty));
}

class Application {
  private readonly translations = new Map<Term, Value>();
  private isCertain = false;
  /** That a callee allows for a null pointer is no sign that this caller passes one. */
  private assumesNullArgument = false;

  constructor(
    private readonly call: Call,
    private readonly outcome: Outcome,
    private readonly state: State,
    private readonly consumed: Summary["consumed"],
  ) {}

  /** Returns false if the outcome cannot happen here. */
  assumeConditions(): boolean {
    const { state } = this;
    return this.outcome.facts.every((fact) => {
      const { term } = fact;
      if (!term.isInput || fact.isTakenOnTrust) return true;
      const isDifference = term.kind === TermKind.Derived && term.number === ExprKind.Subtract;
      const left = this.translate(isDifference ? term.left : term.value);
      if (term.kind === TermKind.Parameter && fact.high === 0 && left.term !== null) {
        const isPointer = (this.call.args.at(term.number)?.passing ?? 0) !== 0;
        this.assumesNullArgument ||= isPointer && state.statusOf(left.term).acquired === null;
      }
      return assumeDifference(
        state,
        left,
        isDifference ? this.translate(term.right) : ZERO,
        fact,
        false,
      );
    });
  }

  /** `isCertain` says that it is the only outcome that can happen. */
  run(isCertain: boolean): void {
    const { call, outcome, state } = this;
    const { inspector } = call;
    this.isCertain = isCertain;
    for (const { term, use } of outcome.facts) {
      if (
        use !== null &&
        !inspector.follow(state, this.translate(term.value), this.useOf(term, use))
      )
        return;
    }
    this.nameResults();
    // Everything is looked up in memory as it was before the call.
    const objects = outcome.statuses.map(([object]) => this.translate(object.value));
    const addresses = outcome.cells.map(({ address }) => this.translate(address));
    const values = outcome.cells.map(({ value }) => this.translate(value));
    const result = this.translate(outcome.result);
    for (const fact of outcome.facts) {
      const made = fact.term.isInput ? undefined : this.translations.get(fact.term);
      if (made !== undefined) assumeDifference(state, made, ZERO, fact, false);
    }
    for (const [index, [object, status]] of outcome.statuses.entries()) {
      if (object.isInput) this.changeInput(objects[index], status);
    }
    if (outcome.clobbers) state.havoc();
    for (const [index, [object, status]] of outcome.statuses.entries()) {
      if (!object.isInput) this.adopt(objects[index], status);
    }
    for (const [index, { size, isFill }] of outcome.cells.entries())
      state.store(addresses[index], size, values[index], isFill);
    for (const [index, [object, { life, releasers, ended }]] of outcome.statuses.entries()) {
      if (life !== Life.Released) continue;
      if (!isCertain) state.share(objects[index]);
      inspector.release(state, objects[index], releasers[0], this.useOf(object, ended));
    }
    this.finish(result);
  }

  private finish(result: Value): void {
    const { call, outcome, state, isCertain } = this;
    const { now } = state.terms;
    const hasEffects = outcome.clobbers || outcome.cells.length + outcome.statuses.length > 0;
    if (hasEffects) state.lastEffect = now;
    if (outcome.failure !== null) state.failure = this.within(outcome.failure, "fails");
    if (!isCertain) {
      // Only an error tells a caller that an argument is still its own.
      const isError = result.term === null || !call.instruction.isPointer;
      for (const index of isError ? [] : this.consumed) state.escape(call.value(index));
      if (this.assumesNullArgument) state.lastSurprise = now;
      state.lastFallback = now;
      if (result.term === null && call.instruction.number !== 0) {
        const spelling = call.instruction.isPointer && result.offset === 0 ? "null" : result.offset;
        const message = `assuming that '${call.name}' returns ${spelling}`;
        state.trail = {
          previous: state.trail,
          position: call.instruction.position,
          message,
          time: now,
        };
        const steady = hasEffects ? null : call.unknownResult(state).term?.steady;
        if (steady) state.believe(steady, state.bounds(result), true);
      }
    }
    call.finish(state, result);
  }

  /** A failed allocation is a null pointer, and an unknown result is that of this very call. */
  private nameResults(): void {
    const { call, outcome, state, translations } = this;
    for (const [object, { life, acquired, releasers }] of outcome.statuses) {
      if (life !== Life.Failed || acquired === null || releasers[0] === CLOSE) continue;
      translations.set(object, new Value(null, 0, this.within(acquired, "fails", true)));
    }
    const { term } = outcome.result;
    if (term === null || term.isInput || term.object !== term || translations.has(term)) return;
    if (outcome.statuses.every(([object]) => object !== term))
      translations.set(term, call.unknownResult(state));
  }

  private changeInput(object: Value, { isEscaped, isShared, version }: Status): void {
    const { state } = this;
    if (isEscaped) state.escape(object);
    if (version !== 0) state.blur(object);
    else if (isShared) state.share(object);
  }

  private adopt({ term }: Value, status: Status): void {
    if (term === null || status.life !== Life.Acquired) return;
    const { state, call } = this;
    const acquired = call.inspector.step(state, `acquired from '${call.name}'`, status.acquired);
    const version = status.version === 0 ? 0 : state.terms.now;
    state.setStatus(term, { ...status, acquired, name: "", version });
  }

  private within(inner: Step, deed: string, isFailure = false): Step {
    return this.call.inspector.step(this.state, `'${this.call.name}' ${deed}`, inner, isFailure);
  }

  private useOf(term: Term, inner: Step | null): Use {
    const { call } = this;
    return term.kind === TermKind.Parameter
      ? call.use(term.number, inner)
      : { name: "", callee: call.name, inner };
  }

  private translate({ term, offset, origin }: Value): Value {
    if (term === null) return new Value(null, offset, origin && this.originOfNull(origin));
    let value = this.translations.get(term);
    if (value === undefined) {
      value = this.translateTerm(term);
      this.translations.set(term, value);
    }
    return value.plus(offset);
  }

  /** A null that comes only when something is not found is the caller's to expect, or to rule out. */
  private originOfNull(origin: Step): Step | null {
    const { failure, result } = this.outcome;
    if (failure !== null && origin === result.origin) return this.within(failure, "fails", true);
    return this.isCertain ? this.within(origin, "gives a null pointer", origin.isFailure) : null;
  }

  private translateTerm(term: Term): Value {
    const { state, call } = this;
    const { terms } = state;
    const range = term.low < 0 ? Range.Signed : Range.Unsigned;
    if (term.entity !== null) return terms.global(term.entity).value;
    if (term.kind === TermKind.Element)
      return advance(state, this.translate(term.object.value), terms.fresh().value, 1);
    if (!term.isInput) return terms.fresh(range).value;
    if (term.kind === TermKind.Parameter)
      return call.values.at(term.number) ?? terms.fresh(range).value;
    const left = this.translate(term.left);
    if (term.kind === TermKind.Loaded) return state.load(left, term.size, range);
    return calculate(state, term.number, left, this.translate(term.right));
  }
}
