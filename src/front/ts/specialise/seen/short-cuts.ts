/**
 * Tries the short cuts that a profile suggests, the commonest first, before the code that serves any
 * values. If they cover nearly all that was seen, falling through is a lost *bet*, after which the
 * optimiser keeps control out of the hot code; see src/opt/isolate-bets.ts.
 */
import { type Block, NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { BET, General, measuredFlags } from "../../../../ir/odds.ts";
import { Type } from "../../../../ir/types.ts";
import { type Sighting, totalOf } from "../../../../profile/measurements.ts";
import type { Emitter } from "../emitter.ts";
import type { Site } from "../site.ts";

/** What was seen less often than this, as a part of the site's runs, is left to a lost bet. */
export const RARE = 0.003;
/** Short cuts that cover less than this are not worth trying. */
const LEAST_COVER = 0.5;
const USUALLY = General.Second | measuredFlags(50, 1);

/** The tests that lead into a short cut. */
export interface Tests {
  /** One that tells it from the short cuts after it. */
  choose(condition: Value): void;
  /** One that is expected to hold. */
  require(condition: Value): void;
  /** Where control goes when that one fails. */
  readonly otherwise: Block;
}

export interface ShortCut {
  /** How many of the site's runs it would have served. */
  readonly count: number;
  emit(tests: Tests): Value;
}

/** Joins the sightings that `groupOf` gives the same name, and drops those that it gives none. */
export function groupSightings(
  seen: readonly Sighting[],
  groupOf: (words: string[]) => string | undefined,
): [string, Sighting[]][] {
  const groups = new Map<string, Sighting[]>();
  for (const sighting of seen) {
    const name = groupOf(sighting.label.split(" "));
    if (name !== undefined) groups.set(name, [...(groups.get(name) ?? []), sighting]);
  }
  return [...groups];
}

/** Undefined, with nothing emitted, if they would serve too few runs. `general` must serve all. */
export function tryShortCuts(
  { emitter, seen }: Site,
  representation: Type,
  shortCuts: readonly ShortCut[],
  general: () => Value,
): Value | undefined {
  const { fn } = emitter;
  let remaining = totalOf(seen);
  const negligible = remaining * RARE;
  const chosen = shortCuts
    .filter(({ count }) => count > negligible / 4)
    .sort((one, other) => other.count - one.count);
  if (chosen.length === 0 || totalOf(chosen) < remaining * LEAST_COVER) return undefined;
  const isSure = remaining - totalOf(chosen) <= negligible;

  const [otherwise, done] = [fn.addBlock(), fn.addBlock()];
  emitter.noteFallback(otherwise, isSure ? BET : USUALLY);
  const result = representation === Type.Void ? NO_VALUE : fn.addParameter(done, representation);
  const arrive = (value: Value): void => emitter.jump(done, result === NO_VALUE ? [] : [value]);
  const { heat, isBetting } = emitter;
  for (const shortCut of chosen) {
    const isLast = shortCut === chosen.at(-1);
    const next = isLast ? otherwise : fn.addBlock();
    remaining -= shortCut.count;
    const odds = General.Second | measuredFlags(shortCut.count, Math.max(remaining, 1));
    if (heat !== undefined) emitter.heat = heat * (shortCut.count / totalOf(seen));
    const tests: Tests = {
      choose: (condition) => emitter.guard(condition, next, isLast && isSure ? BET : odds),
      require: (condition) => emitter.guard(condition, otherwise, isSure ? BET : USUALLY),
      otherwise,
    };
    arrive(shortCut.emit(tests));
    emitter.atEnd(next);
  }
  Object.assign(emitter, { heat: isSure ? 0 : undefined, isBetting: false });
  arrive(general());
  Object.assign(emitter, { heat, isBetting });
  emitter.atEnd(done);
  return result;
}

export function chooseInstance(
  emitter: Emitter,
  tests: Tests,
  value: Value,
  className: string,
): void {
  tests.choose(emitter.isCell(value));
  tests.choose(emitter.cellIsInstance(value, className));
}
