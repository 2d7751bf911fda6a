/** Short cuts for computed keys, from the arrays, typed arrays and strings that were seen. */
import { Dynamic } from "../../../../ir/dynamic.ts";
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import { totalOf } from "../../../../profile/measurements.ts";
import { TYPED_ARRAYS, varietiesAmong } from "../../infer/typed-arrays.ts";
import { FRACTION, isOnly, Kind, mayBe, ofKinds, sortsOf } from "../../infer/value-type.ts";
import { accessModeOf, expectedThing, itemField, storedForm, testsOfVariety } from "../elements.ts";
import type { Operand } from "../emitter.ts";
import { asResult, type Site } from "../site.ts";
import { asAnyNumber } from "./kinds.ts";
import { chooseInstance, groupSightings, type Tests, tryShortCuts } from "./short-cuts.ts";

export function emitSeenElement(site: Site, general: () => Value): Value | undefined {
  const { operation, operands, seen } = site;
  const [receiver] = operands;
  const isRead = operation === Dynamic.Get;
  // What is proved to be of one sort has better code without them.
  const isMixed =
    varietiesAmong(sortsOf(receiver.type)).length > 0 && expectedThing(site) === undefined;
  if (!mayBe(receiver.type, Kind.Foreign) && !isMixed) return undefined;
  const ways = isRead ? ["item", "unit"] : ["item", "hole", "end", "any-item"];
  const shortCuts = groupSightings(seen, ([word]) =>
    ways.includes(word) || Object.hasOwn(TYPED_ARRAYS, word) ? word : undefined,
  ).map(([way, sightings]) => ({
    count: totalOf(sightings),
    emit: (tests: Tests): Value => (isRead ? read : write)(site, tests, way),
  }));
  if (!isRead) return tryShortCuts(site, Type.Void, shortCuts, general);
  return tryShortCuts(site, site.representation, shortCuts, () => asResult(site, general()));
}

function indexOf({ emitter, operands }: Site, tests: Tests): Value {
  const [, key] = operands;
  if (isOnly(key.type, Kind.Integer)) return emitter.as(Type.I64, key);
  if (mayBe(key.type, Kind.Double))
    return emitter.requireInteger(asAnyNumber(emitter, tests, key), tests.otherwise);
  const value = emitter.boxed(key);
  tests.require(emitter.isInteger(value));
  return emitter.as(Type.I64, { type: ofKinds(Kind.Integer), value });
}

/** The list and the item, for an index that is within an array and no hole. */
function findItem(site: Site, tests: Tests, index: Value): [Value, Value] {
  const { emitter, operands } = site;
  const [{ value }] = operands;
  chooseInstance(emitter, tests, value, "JSArray");
  const items = emitter.loadField(value, "JSArray", "items");
  tests.choose(emitter.binary(Op.ULt, index, emitter.loadField(items, "ValueList", "length")));
  const item = emitter.loadItem(items, "ValueList", index);
  tests.choose(emitter.binary(Op.Ne, item, emitter.hole()));
  return [items, item];
}

function requireWithin(site: Site, tests: Tests, className: string, index: Value): void {
  const { emitter, operands } = site;
  const length = emitter.loadField(operands[0].value, className, "length");
  tests.require(emitter.binary(Op.ULt, index, length));
}

/** The address of an item, less its field's offset. */
function findTypedItem(site: Site, tests: Tests, variety: string, index: Value): Value {
  const { emitter, operands, seen } = site;
  const array = operands[0].value;
  // The bare name is the label of one that was of a subclass, or had a property of its own.
  const isUsual = !seen.some(({ label }) => label === variety);
  for (const test of testsOfVariety(emitter, array, variety, isUsual)) tests.choose(test());
  requireWithin(site, tests, "JSTypedArray", index);
  const data = emitter.loadField(array, "JSTypedArray", "data");
  return emitter.itemBase(data, itemField(variety), index);
}

function read(site: Site, tests: Tests, way: string): Value {
  const { emitter, operands } = site;
  const index = indexOf(site, tests);
  if (way === "item") return asResult(site, findItem(site, tests, index)[1]);
  if (way === "unit") {
    const text = operands[0].value;
    chooseInstance(emitter, tests, text, "StringCell");
    requireWithin(site, tests, "StringCell", index);
    tests.require(emitter.callRuntime("isFlatOrSlice", [text]));
    const unit = emitter.callRuntime("doReadFlatUnit", [text, emitter.boxInteger(index)]);
    return asResult(site, emitter.callRuntime("stringOfUnit", [unit]));
  }
  const value = emitter.loadStored(findTypedItem(site, tests, way, index), itemField(way));
  return emitter.as(site.representation, { type: TYPED_ARRAYS[way].item, value });
}

function write(site: Site, tests: Tests, way: string): Value {
  const { emitter, operands } = site;
  const [{ value: array }, , item] = operands;
  const index = indexOf(site, tests);
  if (Object.hasOwn(TYPED_ARRAYS, way)) {
    const stored = storedForm(site, way, asNumber(site, tests, item, way));
    emitter.storeStored(findTypedItem(site, tests, way, index), itemField(way), stored);
    return NO_VALUE;
  }
  const value = emitter.boxed(item);
  if (way === "item") {
    emitter.storeItem(findItem(site, tests, index)[0], "ValueList", index, value);
    return NO_VALUE;
  }
  if (way === "any-item") {
    chooseInstance(emitter, tests, array, "JSArray");
    emitter.callRuntime("putItem", [array, index, value, accessModeOf(site)]);
    return NO_VALUE;
  }
  tests.choose(emitter.callRuntime("isFastArray", [array]));
  const length = emitter.loadField(array, "JSArray", "length");
  tests.choose(emitter.binary(way === "end" ? Op.Eq : Op.ULt, index, length));
  if (way === "end") emitter.callRuntime("doPush", [array, value]);
  else emitter.storeItem(emitter.loadField(array, "JSArray", "items"), "ValueList", index, value);
  return NO_VALUE;
}

function asNumber({ emitter }: Site, tests: Tests, item: Operand, variety: string): Operand {
  if (isOnly(item.type, Kind.Plain)) return item;
  const value = emitter.boxed(item);
  tests.require(emitter.callRuntime("isImmediateNumber", [value]));
  if (isOnly(TYPED_ARRAYS[variety].item, Kind.Integer))
    return { type: ofKinds(Kind.Number), value };
  return { type: FRACTION, value: emitter.callRuntime("immediateToDouble", [value]) };
}
