/** Short cuts for named properties, from the things that their receivers are predicted to be. */
import { Dynamic } from "../../../../ir/dynamic.ts";
import { ENTRY, type Value } from "../../../../ir/ids.ts";
import type { StaticKey } from "../../image/cells.ts";
import { type Flow, isOperation, operationBehind } from "../../infer/flow.ts";
import { expectedThings, type Thing } from "../../infer/things.ts";
import { ARRAY_SORT, isLikely, Kind, sortsOf, type ValueType } from "../../infer/value-type.ts";
import { BodyParameter } from "../../program.ts";
import { emitGuessedAccess, type Outcome, runsOf } from "../seen/properties.ts";
import type { Site } from "../site.ts";
import { isConstructor, type Origins } from "./origins.ts";
import { always, SURPRISES } from "./sightings.ts";

const MOST_OUTCOMES = 4;
const MOST_TESTS = 6;

export function emitForeseenAccess(
  site: Site,
  key: StaticKey,
  isMethod: boolean,
): Value | undefined {
  const { emitter, flow, inst, operation, operands } = site;
  const { origins } = emitter.statics;
  const [{ type }] = operands;
  if (origins === undefined || !emitter.isBetting) return undefined;
  if (operation === Dynamic.Define || operation === Dynamic.DefinePrivate) return undefined;
  if (isUnfinished(flow, flow.fn.argument(inst, 0))) return undefined;
  const isLength = key === "length" && operation === Dynamic.Get;
  // A typed array's length is a getter, which only a cache can vouch for.
  if (isLength && sortsOf(type) > ARRAY_SORT) return undefined;
  const lengths = isLength ? lengthLabels(type) : [];
  const things = lengths.length > 0 ? [] : predictedObjects(site);
  const outcomes = outcomesFor(site, origins, things, key, isMethod);
  if (outcomes.length + lengths.length === 0) return undefined;
  const isDoubtful = lengths.length > 0 && type.things.some(({ sort }) => sort === 0);
  const seen = [...lengths, ...outcomes.map(() => "guess")].map(always);
  return emitGuessedAccess(
    { ...site, seen: isDoubtful ? [...seen, SURPRISES] : seen },
    key,
    outcomes,
  );
}

function predictedObjects({ emitter, operands: [{ type }] }: Site): Thing[] {
  // A sloppy function's `this` may be the global object, but hardly ever is.
  return expectedThings(type).filter((thing) => thing !== emitter.analysis.global);
}

/** Whether it is a constructor's `this`, which has none of the layouts that guesses are for. */
export function isUnfinished(flow: Flow, value: Value): boolean {
  const { fn } = flow;
  if (!isConstructor(flow)) return false;
  const source = operationBehind(fn, value);
  const isSuperCall =
    isOperation(fn, source, Dynamic.Construct) && fn.argument(source, 0) !== fn.argument(source, 2);
  return (
    isSuperCall ||
    isOperation(fn, source, Dynamic.SloppyThis) ||
    value === fn.parameter(ENTRY, BodyParameter.This)
  );
}

function lengthLabels(type: ValueType): string[] {
  const labels = (sortsOf(type) & ARRAY_SORT) === 0 ? [] : ["array-length"];
  return isLikely(type, Kind.String) ? [...labels, "string-length"] : labels;
}

/** Empty unless a few of them serve all the things. */
function outcomesFor(
  { emitter, operation, operands }: Site,
  origins: Origins,
  things: readonly Thing[],
  key: StaticKey,
  isMethod: boolean,
): Outcome[] {
  if (!things.every((thing) => origins.hasOrigin(thing))) return [];
  const groups = new Map<string, Thing[]>();
  const isWrite = operands.length > 2;
  for (const thing of new Set(things.flatMap((one) => origins.familyOf(one)))) {
    const member = origins.memberOf(thing, key, isWrite);
    if (member === undefined) {
      // Calling what a class lacks would throw, so that class is likely to be an abstract one.
      if (isMethod && thing.plan !== undefined && !origins.mayHave(thing, key)) continue;
      return [];
    }
    const { way, place, target } = member;
    const isOwn =
      place === undefined || (way !== "Field" && way !== "Double" && target === undefined);
    const identity = isOwn ? `${thing.id}` : `${way} ${place} ${target?.fn.global}`;
    if (!groups.get(identity)?.push(thing)) groups.set(identity, [thing]);
  }
  if (groups.size > MOST_OUTCOMES) return [];
  const outcomes = [...groups.values()].flatMap((group): Outcome[] => {
    const member = origins.memberOf(group[0], key, isWrite);
    if (member === undefined) return [];
    const { way, place, target } = member;
    const value = target && emitter.statics.closureOf(target);
    const names = [...new Set(group.map((thing) => origins.enlist(thing)))];
    const claims = names.map((name) =>
      origins.guesses.claim(name, { key, mode: Dynamic[operation], way, place, value }),
    );
    const [claim] = claims;
    if (claim === undefined || claims.includes(undefined)) return [];
    const numbers = names.map((name) => origins.guesses.numberOf(name));
    return [{ way, place, target, claim, numbers, count: always("").count }];
  });
  const testCount = outcomes.reduce((count, { numbers }) => count + runsOf(numbers).length, 0);
  return outcomes.length === groups.size && testCount <= MOST_TESTS ? outcomes : [];
}
