/**
 * What a function does, as its callers need to know it: a few outcomes, each with its conditions,
 * its effects and its result, in terms of the parameters and of memory as it was on entry.
 *
 * Paths are told apart only by what a caller can see: the result, and conditions on the arguments
 * themselves. A function that frees an object once its count of references falls to zero has one
 * outcome, in which the object escapes; so no caller is told that it may have been freed.
 */
import { allows, type Fact, latestFacts } from "./facts.ts";
import { mergeAlike } from "./merge.ts";
import { type Cell, isOwned, Life, type State, type Status } from "./state.ts";
import type { Step } from "./steps.ts";
import { mix, type Term, TermKind, type Value, ZERO } from "./values.ts";

const MOST_OUTCOMES = 4;
/** A function that does more is as good as unknown. */
const MOST_EFFECTS = 64;
const MOST_CONDITIONS = 24;

export interface Outcome {
  /** On the inputs, and on what the function made. */
  readonly facts: readonly Fact[];
  readonly statuses: readonly (readonly [Term, Status])[];
  /** Oldest first. */
  readonly cells: readonly Cell[];
  readonly result: Value;
  readonly clobbers: boolean;
  readonly failure: Step | null;
}

export interface Summary {
  /** None, if the function never returns. */
  readonly outcomes: readonly Outcome[];
  /** For a caller that ignores the result. */
  readonly blindOutcomes: readonly Outcome[];
  /** The parameters that some outcome stores or lets escape. */
  readonly consumed: readonly number[];
}

/** `returned` has each path's result in its only register. Null if they say too much. */
export function summarise(returned: readonly State[]): Summary | null {
  const group = (
    states: readonly State[],
    keys: readonly ((state: State) => number)[],
  ): State[] => {
    let groups = [...states];
    for (const key of keys) {
      groups = mergeAlike(groups, key);
      if (groups.length <= MOST_OUTCOMES) break;
    }
    return groups;
  };
  const byBoth = (state: State): number => mix(kindOfResult(state), kindOfArguments(state));
  const groups = group(returned, [byBoth, kindOfResult, signOfResult]);
  const outcomes = groups.map(outcomeOf);
  const blindOutcomes =
    groups.length < 2 ? outcomes : group(groups, [kindOfArguments, () => 0]).map(outcomeOf);
  const isTooMuch = ({ statuses, cells }: Outcome): boolean =>
    statuses.length + cells.length > MOST_EFFECTS;
  return outcomes.some(isTooMuch) || blindOutcomes.some(isTooMuch)
    ? null
    : { outcomes, blindOutcomes, consumed: [...new Set(outcomes.flatMap(consumedBy))] };
}

function consumedBy({ cells, statuses }: Outcome): number[] {
  const stored = cells.map(({ value }) => value.term?.object);
  const escaped = statuses.map(([object, { isEscaped }]) => (isEscaped ? object : undefined));
  return [...stored, ...escaped].flatMap((term) =>
    term?.kind === TermKind.Parameter ? [term.number] : [],
  );
}

function signOfResult(state: State): number {
  const bounds = state.bounds(state.registers[0] ?? ZERO);
  return bounds.high < 0 ? 0 : !allows(bounds, 0) ? 1 : bounds.low === bounds.high ? 2 : 3;
}

function kindOfResult(state: State): number {
  const { term, offset } = state.registers[0] ?? ZERO;
  if (term === null) return mix(8, offset | 0);
  if (term.object.kind === TermKind.Parameter) return mix(9, term.object.id);
  return signOfResult(state) + (isOwned(state.statusOf(term.object)) ? 4 : 0);
}

function kindOfArguments({ zeroParameters }: State): number {
  return zeroParameters;
}

function outcomeOf(state: State): Outcome {
  const all = latestFacts(state.facts, null, state.terms.newMark());
  const mark = state.markReachable();
  const isAcquired = (object: Term): boolean =>
    object.mark === mark && state.statusOf(object).acquired !== null;
  const isVisible = (object: Term): boolean => object.isInput || isAcquired(object);
  const conditions = all.filter(({ term }) => term.isInput);
  conditions.sort((first, second) => first.term.inputDepth - second.term.inputDepth);
  return {
    facts: [
      ...conditions.slice(0, MOST_CONDITIONS),
      ...all.filter(({ term }) => !term.isInput && term.mark === mark),
    ],
    statuses: [...state.statuses].filter(
      ([object, { life }]) => object.isInput || (isAcquired(object) && life <= Life.Failed),
    ),
    cells: [...state.cells].flatMap(([object, cells]) =>
      isVisible(object) ? cells.toReversed() : [],
    ),
    result: state.registers[0] ?? ZERO,
    clobbers: state.clobbers,
    failure: state.failure,
  };
}
