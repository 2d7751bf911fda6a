/** What a profile would be expected to see at an operator or a computed key, going by predictions. */
import { Dynamic } from "../../../../ir/dynamic.ts";
import type { Sighting } from "../../../../profile/measurements.ts";
import { givenValue } from "../../infer/flow.ts";
import { expectedThings, Form } from "../../infer/things.ts";
import { varietiesAmong } from "../../infer/typed-arrays.ts";
import {
  ARRAY_SORT,
  isLikely,
  Kind,
  mayBe,
  sortsOf,
  type ValueType,
} from "../../infer/value-type.ts";
import type { Convention } from "../conventions.ts";
import { isMostlyUsual } from "../elements.ts";
import { staticKeyOf } from "../fields.ts";
import type { Site } from "../site.ts";

const RUNS = 1000;
/** With this among them, short cuts are tried but not bet on. */
export const SURPRISES: Sighting = { label: "other", count: RUNS / 10 };
const MOST_SORTS = 3;

export function always(label: string): Sighting {
  return { label, count: RUNS };
}

export function foreseenAt(site: Site): Sighting[] {
  const { operation } = site;
  if (operation <= Dynamic.ToNumeric) return operatorKinds(site);
  if (operation >= Dynamic.Less && operation <= Dynamic.StrictEquals) return comparedKinds(site);
  const isAccess = operation >= Dynamic.Get && operation <= Dynamic.SetSloppy;
  return isAccess && staticKeyOf(site) === undefined ? elementWays(site) : [];
}

/** A profile's name for the kind; "other" for a mixture, and "" if there is no prediction. */
function kindOf(type: ValueType): string {
  const isNumber = isLikely(type, Kind.Integer) || mayBe(type, Kind.Double);
  if (isLikely(type, Kind.BigInt | Kind.Foreign) || expectedThings(type).length > 0) return "other";
  if (isLikely(type, Kind.String)) return isNumber ? "other" : "string";
  if (!isNumber) return isLikely(type, Kind.Boolean) ? "other" : "";
  return mayBe(type, Kind.Double) ? "double" : "integer";
}

/** An operand with no prediction is taken to be like the other. Undefined unless all are numbers. */
function numberKinds({ operands, operation }: Site): string[] | undefined {
  const isAmbiguous =
    operation === Dynamic.Add || (operation >= Dynamic.Less && operation <= Dynamic.StrictEquals);
  const kinds = operands.map(({ type }) => {
    const kind = kindOf(type);
    // Flow that mixes up objects with numbers is more likely than arithmetic on objects.
    if (isAmbiguous || kind !== "other" || isLikely(type, Kind.BigInt)) return kind;
    return mayBe(type, Kind.Double) ? "double" : isLikely(type, Kind.Integer) ? "integer" : "";
  });
  if (kinds.includes("other") || kinds.includes("string")) return undefined;
  const isCounting = operation >= Dynamic.BitAnd && operation <= Dynamic.ToNumeric;
  const known = kinds.find((kind) => kind !== "") ?? (isCounting ? "integer" : undefined);
  return known === undefined ? undefined : kinds.map((kind) => kind || known);
}

function operatorKinds(site: Site): Sighting[] {
  const { operation } = site;
  const kinds = numberKinds(site);
  if (kinds === undefined) return [];
  const isWhole =
    !kinds.includes("double") && !mayBe(site.result, Kind.Double) && operation !== Dynamic.Power;
  return [always(`kinds ${kinds[0]} ${kinds[1] ?? "other"} ${isWhole ? "integer" : "double"}`)];
}

function comparedKinds(site: Site): Sighting[] {
  const given = site.operands.map(({ type }) => kindOf(type));
  const isEquality = site.operation >= Dynamic.LooseEquals;
  if (isEquality && given.every((kind) => kind === "string"))
    return [always("kinds string string")];
  const kinds = isEquality && given.includes("") ? undefined : numberKinds(site);
  return kinds === undefined ? [] : [always(`kinds ${kinds[0]} ${kinds[1]}`)];
}

function elementWays({ emitter, flow, inst, operation, operands }: Site): Sighting[] {
  const [{ type }, key] = operands;
  if (!mayBe(key.type, Kind.Number)) return [];
  const keyKind = kindOf(key.type);
  if (keyKind === "string") return [];
  const isRead = operation === Dynamic.Get;
  const sorts = sortsOf(type);
  const ways = varietiesAmong(sorts).map((name) => (isMostlyUsual(name) ? `${name} usual` : name));
  if ((sorts & ARRAY_SORT) !== 0) ways.push(isRead ? "item" : "any-item");
  if (isRead && isLikely(type, Kind.String)) ways.push("unit");
  if (ways.length === 0 || ways.length > MOST_SORTS) return [];
  // A read whose value is tested is one that may well find nothing.
  const { usage } = emitter.statics.conventions.get(flow) as Convention;
  const isDoubtful =
    isLikely(key.type, Kind.String) ||
    (isRead && ways.includes("item") && usage.isTested(givenValue(flow.fn, inst))) ||
    type.things.some(({ form, sort }) => form === Form.Object && sort === 0);
  return [...ways.map(always), ...(isDoubtful ? [SURPRISES] : [])];
}
