/**
 * Short cuts for named properties, from the layouts that they were seen on. One test of a layout's
 * guess stands for all that the program claims of it, so the optimiser drops the repeats.
 */
import { Dynamic } from "../../../../ir/dynamic.ts";
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import { totalOf } from "../../../../profile/measurements.ts";
import type { Reference, StaticKey } from "../../image/cells.ts";
import { LAYOUT_ACCESS, WORD_ACCESS } from "../../image/storage.ts";
import { isClass } from "../../infer/calls.ts";
import type { Flow } from "../../infer/flow.ts";
import { isOnly, Kind, LIKELY_INTEGER } from "../../infer/value-type.ts";
import { cacheFor } from "../caches.ts";
import type { Emitter } from "../emitter.ts";
import { callAccessor, globalCacheFor, loadSlot, storeSlot } from "../fields.ts";
import { asResult, type Site } from "../site.ts";
import type { ScriptProfile } from "./profile.ts";
import { record, recordAccess } from "./record.ts";
import {
  chooseInstance,
  groupSightings,
  RARE,
  type ShortCut,
  type Tests,
  tryShortCuts,
} from "./short-cuts.ts";

/** The runtime's `Way` for the first word of each label, by the accesses that it can serve. */
const WAYS = { field: "Field", double: "Double", overflow: "Overflow", accessor: "Accessor" };
const READS = new Map(
  Object.entries({ ...WAYS, constant: "Constant", "typed-length": "TypedLength" }),
);
const WRITES = new Map(Object.entries({ ...WAYS, add: "Add" }));
const LENGTH_CLASSES = new Map([
  ["array-length", "JSArray"],
  ["string-length", "StringCell"],
]);
const PLACE = /^\d{1,4}$/;
const MOST_LAYOUTS = 8;
const MOST_SLOTS = 3;

/** What an access comes to on the layouts with some guesses' numbers. */
export interface Outcome {
  readonly way: string;
  /** Undefined for a field whose slot is in the claim. */
  readonly place: number | undefined;
  /** The constant or the accessor, if it is a function that the code can name. */
  readonly target: Flow | undefined;
  readonly claim: Reference;
  readonly numbers: number[];
  count: number;
}

function profileOf({ emitter }: Site): ScriptProfile {
  return emitter.statics.profile as ScriptProfile;
}

export function emitSeenAccess(site: Site, key: StaticKey): Value | undefined {
  const { emitter, operation, operands } = site;
  if (key !== "") recordAccess(site, key, Dynamic[operation]);
  if (site.seen.length === 0 || emitter.fn.type(operands[0].value) !== Type.Ref) return undefined;
  const bySlot = slotShortCuts(site, key);
  return emitGuessedAccess(site, key, outcomesOf(site, key, bySlot.length > 0), bySlot);
}

export function emitGuessedAccess(
  site: Site,
  key: StaticKey,
  outcomes: readonly Outcome[],
  others: readonly ShortCut[] = [],
): Value | undefined {
  const { emitter, operation, operands } = site;
  const receiver = operands[0].value;
  const isWrite = operands.length > 2;
  const isLength = key === "length" && operation === Dynamic.Get;
  const shortCuts = outcomes.map(
    (outcome): ShortCut => ({
      count: outcome.count,
      emit: (tests) => {
        chooseGuesses(emitter, tests, receiver, outcome.numbers);
        return isWrite ? write(site, tests, outcome) : read(site, outcome);
      },
    }),
  );
  shortCuts.push(...others);
  if (isLength) shortCuts.push(...lengths(site));
  return tryShortCuts(site, isWrite ? Type.Void : site.representation, shortCuts, () => {
    const cache = cacheFor(site, key);
    if (isWrite)
      return emitter.callRuntime("setUnguessed", [receiver, emitter.boxed(operands[2]), cache]);
    const name = isLength ? "getUnguessedLength" : "getUnguessed";
    return asResult(site, emitter.callRuntime(name, [receiver, cache]));
  });
}

/**
 * For fields of more layouts than are worth telling apart, as the nodes of a syntax tree have: tests
 * which key the object keeps in the slot. The layouts that went unrecorded are taken to be alike.
 */
function slotShortCuts(site: Site, key: StaticKey): ShortCut[] {
  const { emitter, operation, operands, seen } = site;
  const fields = seen.filter(({ label }) => label.startsWith("field "));
  const unrecorded = totalOf(seen.filter(({ label }) => label === "other"));
  const isCrowded = seen.length > MOST_LAYOUTS && unrecorded > totalOf(seen) * RARE;
  if (!isCrowded || operation === Dynamic.DefinePrivate) return [];
  const slots = groupSightings(fields, ([, place]) => (PLACE.test(place) ? place : undefined));
  if (slots.length > MOST_SLOTS) return [];
  const scale = (totalOf(seen) * (1 - 2 * RARE)) / (totalOf(seen) - unrecorded);
  return slots.map(([place, sightings]) => ({
    count: totalOf(sightings) * scale,
    emit: (tests) => {
      const slot = Number(place);
      const values = [operands[0].value, emitter.tagged(key), emitter.int(slot)];
      tests.choose(emitter.callRuntime("hasFieldInSlot", values));
      return (operands.length > 2 ? storeSlot : loadSlot)(site, slot, false);
    },
  }));
}

function outcomesOf(site: Site, key: StaticKey, skipsFields: boolean): Outcome[] {
  const { emitter, operation, operands, seen } = site;
  const profile = profileOf(site);
  const outcomes = new Map<string, Outcome>();
  const common = seen.filter(({ count }) => count > (totalOf(seen) * RARE) / 4);
  for (const { label, count } of common.slice(0, MOST_LAYOUTS)) {
    const [word, detail, name] = label.split(" ");
    const way = (operands.length > 2 ? WRITES : READS).get(word);
    if (way === undefined || name === undefined || (skipsFields && way === "Field")) continue;
    const hasValue = way === "Constant" || way === "Accessor";
    if (!hasValue && !PLACE.test(detail)) continue;
    const place = hasValue ? 0 : Number(detail);
    const named = hasValue ? profile.functionNamed(emitter.analysis, detail) : undefined;
    const target = named?.hasStaticClosure ? named : undefined;
    const value = target && emitter.statics.closureOf(target);
    const claim = profile.guesses.claim(name, { key, mode: Dynamic[operation], way, place, value });
    if (claim === undefined) continue;
    const isOwnValue = way === "Add" || (hasValue && value === undefined);
    const identity = `${way} ${place} ${isOwnValue ? claim.id : value?.id}`;
    const outcome = outcomes.get(identity) ?? { way, place, target, claim, numbers: [], count: 0 };
    outcomes.set(identity, outcome);
    outcome.numbers.push(profile.guesses.numberOf(name));
    outcome.count += count;
  }
  return [...outcomes.values()];
}

/** The first and last of each run of consecutive numbers. */
export function runsOf(numbers: readonly number[]): [number, number][] {
  const runs: [number, number][] = [];
  for (const number of numbers.toSorted((one, other) => one - other)) {
    const last = runs.at(-1);
    if (last !== undefined && last[1] >= number - 1) last[1] = number;
    else runs.push([number, number]);
  }
  return runs;
}

function chooseGuesses(emitter: Emitter, tests: Tests, value: Value, numbers: number[]): void {
  tests.require(emitter.isCell(value));
  const guess = emitter.loadField(emitter.layoutOf(value), "Layout", "guess");
  const isAmong = ([first, last]: [number, number]): Value =>
    first === last
      ? emitter.withConstant(Op.Eq, guess, first)
      : emitter.withConstant(Op.ULe, emitter.withConstant(Op.Sub, guess, first), last - first);
  const runs = runsOf(numbers);
  const matched = emitter.fn.addBlock();
  for (const run of runs.slice(0, -1)) {
    const next = emitter.fn.addBlock();
    emitter.shortCut(isAmong(run), matched, next);
    emitter.atEnd(next);
  }
  tests.choose(isAmong(runs[runs.length - 1]));
  emitter.jump(matched);
  emitter.atEnd(matched);
}

/** The address of the slot that the runtime has put in the claim, less that of the first slot. */
function claimedSlot({ emitter, operands }: Site, { claim }: Outcome): Value {
  const place = emitter.loadField(emitter.tagged(claim), "Claim", "place");
  return emitter.advance(
    emitter.cellAddress(operands[0].value),
    emitter.withConstant(Op.Shl, place, 3),
  );
}

function claimedValue({ emitter }: Site, { target, claim }: Outcome): Value {
  if (target !== undefined) return emitter.tagged(emitter.statics.closureOf(target));
  return emitter.loadField(emitter.tagged(claim), "Claim", "value");
}

function overflowOf({ emitter, operands }: Site): Value {
  return emitter.loadField(operands[0].value, "JSObject", "extra");
}

function runAccessor(site: Site, outcome: Outcome): Value {
  const { emitter, operands } = site;
  const { target } = outcome;
  if (target?.script !== undefined && !isClass(target.script)) return callAccessor(site, target);
  const values = [claimedValue(site, outcome), operands[0].value];
  if (operands.length === 2) return asResult(site, emitter.callRuntime("call0", values));
  return emitter.callRuntime("call1", [...values, emitter.boxed(operands[2])]);
}

function read(site: Site, outcome: Outcome): Value {
  const { emitter, operands } = site;
  const { way, place } = outcome;
  if (place === undefined) {
    const offset = emitter.statics.slotOffset(0);
    return asResult(site, emitter.load(Type.Ref, claimedSlot(site, outcome), offset, WORD_ACCESS));
  }
  switch (way) {
    case "Overflow":
      return asResult(site, emitter.loadItem(overflowOf(site), "Overflow", emitter.int(place)));
    case "Constant":
      return asResult(site, claimedValue(site, outcome));
    case "Accessor":
      return runAccessor(site, outcome);
    case "TypedLength":
      return asResult(site, emitter.loadField(operands[0].value, "JSTypedArray", "length"));
    default:
      return loadSlot(site, place, way === "Double");
  }
}

function write(site: Site, tests: Tests, outcome: Outcome): Value {
  const { emitter, operands } = site;
  const [receiver, key, given] = operands;
  const { way, place } = outcome;
  if (way === "Accessor") return runAccessor(site, outcome);
  let item = given;
  if (way !== "Double") {
    // Boxing may allocate, which must not come between the two halves of adding a property.
    item = { type: given.type, value: emitter.boxed(given) };
  } else if (!isOnly(given.type, Kind.Number | Kind.Undefined)) {
    const value = emitter.boxed(given);
    tests.require(emitter.callRuntime("isImmediateNumber", [value]));
    item = { type: LIKELY_INTEGER, value: emitter.callRuntime("immediateToDouble", [value]) };
  }
  if (place === undefined) {
    emitter.store(
      claimedSlot(site, outcome),
      item.value,
      emitter.statics.slotOffset(0),
      WORD_ACCESS,
    );
    return NO_VALUE;
  }
  if (way === "Overflow") {
    emitter.storeItem(overflowOf(site), "Overflow", emitter.int(place), item.value);
    return NO_VALUE;
  }
  if (way === "Add")
    emitter.store(
      emitter.cellAddress(receiver.value),
      claimedValue(site, outcome),
      0,
      LAYOUT_ACCESS,
    );
  return storeSlot({ ...site, operands: [receiver, key, item] }, place, way === "Double");
}

function lengths(site: Site): ShortCut[] {
  const { emitter, operands, seen } = site;
  return groupSightings(seen, ([word]) => LENGTH_CLASSES.get(word)).map(([name, sightings]) => ({
    count: totalOf(sightings),
    emit: (tests) => {
      chooseInstance(emitter, tests, operands[0].value, name);
      return asResult(site, emitter.loadField(operands[0].value, name, "length"));
    },
  }));
}

/** `this` in a sloppy function. Where it had one layout, the test serves its accesses too. */
export function emitSeenReceiver(site: Site): Value | undefined {
  const { emitter, operands, seen } = site;
  const objects = seen.filter(({ label }) => label.startsWith("object "));
  if (objects.length === 0) return undefined;
  const value = emitter.boxed(operands[0]);
  const name = objects[0].label.split(" ")[2] ?? "";
  // Only the names of objects' layouts end so.
  const isSingle = objects[0].count >= totalOf(seen) * (1 - RARE) && name.endsWith("}");
  const emit = (tests: Tests): Value => {
    if (isSingle) chooseGuesses(emitter, tests, value, [profileOf(site).guesses.numberOf(name)]);
    else chooseInstance(emitter, tests, value, "JSObject");
    return value;
  };
  return tryShortCuts(site, Type.Ref, [{ count: totalOf(objects), emit }], () =>
    emitter.callRuntime("unguessedSloppyReceiver", [value]),
  );
}

export function emitSeenGlobal(site: Site, general: () => Value): Value | undefined {
  const { emitter, seen } = site;
  record(site, "recordGlobal", () => [globalCacheFor(site)]);
  const emit = (tests: Tests): Value => {
    const cache = globalCacheFor(site);
    const held = emitter.loadField(cache, "PropertyCache", "heldLayout");
    tests.choose(emitter.binary(Op.Ne, held, emitter.tagged(0)));
    return emitter.loadField(cache, "PropertyCache", "value");
  };
  const count = totalOf(seen.filter(({ label }) => label === "steady"));
  return tryShortCuts(site, Type.Ref, [{ count, emit }], general);
}
