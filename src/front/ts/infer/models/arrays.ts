/** Models of Array and the typed arrays. */
import type { Analysis } from "../analysis.ts";
import { callValue } from "../calls.ts";
import { itemsOfIterable, iteratorOf, pairOf } from "../iteration.ts";
import {
  getField,
  initialItems,
  isUntouched,
  lookUpItem,
  withoutAccessors,
} from "../properties.ts";
import { Form, Group, type Thing } from "../things.ts";
import { sortOfVariety, TYPED_ARRAYS, VIEWED_ARRAYS } from "../typed-arrays.ts";
import {
  BOOLEAN,
  isEmpty,
  isOnly,
  Kind,
  mayBe,
  NOTHING,
  ofRange,
  ofThing,
  onlyThing,
  restrict,
  TEXT,
  UINT32,
  UNDEFINED,
  type ValueType,
  without,
} from "../value-type.ts";
import {
  argument,
  type BuiltInCall,
  callBack,
  convertArguments,
  giving,
  type Method,
  type Model,
  type Models,
  methodsOf,
  predicting,
  sharing,
} from "./model.ts";

const POSITION = ofRange(-1, 2 ** 32);

/** With undefined, for holes and for what lies past the end. */
function itemsOrMissing(analysis: Analysis, array: Thing): ValueType {
  return withoutAccessors(lookUpItem(analysis, array));
}

/** What the methods that skip holes see. */
function presentItems(analysis: Analysis, array: Thing): ValueType {
  const own = analysis.join(
    analysis.readField(array, Group.Elements),
    initialItems(analysis, array),
  );
  return analysis.join(own, without(itemsOrMissing(analysis, array), Kind.Undefined));
}

function newArray(analysis: Analysis, items: readonly ValueType[]): ValueType {
  const array = analysis.arrayHere();
  addItems(analysis, array, items);
  return ofThing(array);
}

export function addItems(analysis: Analysis, array: Thing, items: readonly ValueType[]): void {
  for (const item of items) analysis.writeField(array, Group.Elements, without(item, Kind.Hole));
}

/** The items may change places. */
function shuffle(analysis: Analysis, array: Thing): void {
  addItems(analysis, array, [presentItems(analysis, array)]);
}

function visit(
  call: BuiltInCall,
  self: Thing,
  items = presentItems(call.analysis, self),
): ValueType {
  return callBack(call, [items, UINT32, ofThing(self)]);
}

function compareItems(call: BuiltInCall, items: ValueType): void {
  const { analysis } = call;
  const comparator = argument(call, 0);
  if (mayBe(comparator, Kind.Undefined)) analysis.convert(items);
  const compared = without(items, Kind.Undefined);
  if (!isEmpty(compared))
    analysis.convert(callValue(analysis, comparator, UNDEFINED, [compared, compared]));
}

function copying(call: BuiltInCall, self: Thing): ValueType {
  convertArguments(call);
  return newArray(call.analysis, [presentItems(call.analysis, self)]);
}

const ARRAY_METHODS: Readonly<Record<string, Method>> = {
  push: ({ analysis, values }, self) => {
    addItems(analysis, self, values);
    return UINT32;
  },
  unshift: ({ analysis, values }, self) => {
    shuffle(analysis, self);
    addItems(analysis, self, values);
    return UINT32;
  },
  "pop at": (call, self) => {
    convertArguments(call);
    return itemsOrMissing(call.analysis, self);
  },
  shift: ({ analysis }, self) => {
    shuffle(analysis, self);
    return itemsOrMissing(analysis, self);
  },
  slice: copying,
  toReversed: ({ analysis }, self) => newArray(analysis, [itemsOrMissing(analysis, self)]),
  splice: (call, self) => {
    const { analysis, values } = call;
    convertArguments(call, 0, 2);
    shuffle(analysis, self);
    addItems(analysis, self, values.slice(2));
    return newArray(analysis, [presentItems(analysis, self)]);
  },
  concat: (call, self) => {
    const { analysis, values } = call;
    const things = values.flatMap((type) => type.things);
    const isPlain = (thing: Thing): boolean => isUntouched(analysis, thing, [Group.Symbols]);
    const isFollowed = !values.some((type) => mayBe(type, Kind.Foreign)) && things.every(isPlain);
    const parts = [self, ...things].map((thing) =>
      thing.form === Form.Array ? presentItems(analysis, thing) : ofThing(thing),
    );
    const joined = newArray(analysis, [...parts, ...values.map((type) => restrict(type, ~0, []))]);
    return isFollowed ? joined : predicting(call, joined);
  },
  reverse: ({ analysis }, self) => {
    shuffle(analysis, self);
    return ofThing(self);
  },
  fill: (call, self) => {
    convertArguments(call, 1);
    addItems(call.analysis, self, [argument(call, 0)]);
    return ofThing(self);
  },
  "indexOf lastIndexOf": (call) => {
    convertArguments(call, 1);
    return POSITION;
  },
  includes: (call) => {
    convertArguments(call, 1);
    return BOOLEAN;
  },
  join: (call, self) => {
    convertArguments(call);
    call.analysis.convert(presentItems(call.analysis, self));
    return TEXT;
  },
  sort: (call, self) => {
    shuffle(call.analysis, self);
    compareItems(call, presentItems(call.analysis, self));
    return ofThing(self);
  },
  toSorted: (call, self) => {
    const items = itemsOrMissing(call.analysis, self);
    compareItems(call, items);
    return newArray(call.analysis, [items]);
  },
  forEach: (call, self) => {
    visit(call, self);
    return UNDEFINED;
  },
  map: (call, self) => newArray(call.analysis, [visit(call, self)]),
  filter: (call, self) => {
    visit(call, self);
    return newArray(call.analysis, [presentItems(call.analysis, self)]);
  },
  "some every": (call, self) => {
    visit(call, self);
    return BOOLEAN;
  },
  "find findLast": (call, self) => {
    const items = itemsOrMissing(call.analysis, self);
    visit(call, self, items);
    return items;
  },
  "findIndex findLastIndex": (call, self) => {
    visit(call, self, itemsOrMissing(call.analysis, self));
    return POSITION;
  },
  "reduce reduceRight": (call, self) => {
    const { analysis, values } = call;
    const items = presentItems(analysis, self);
    const total = analysis.thingHere(Form.Box, () => NOTHING);
    analysis.writeField(total, Group.Elements, values.length > 1 ? values[1] : items);
    const soFar = analysis.readField(total, Group.Elements);
    if (isEmpty(items)) return soFar;
    const next = callValue(analysis, argument(call, 0), UNDEFINED, [
      soFar,
      items,
      UINT32,
      ofThing(self),
    ]);
    analysis.writeField(total, Group.Elements, next);
    return soFar;
  },
  keys: ({ analysis }) => iteratorOf(analysis, UINT32),
  values: ({ analysis }, self) => iteratorOf(analysis, itemsOrMissing(analysis, self)),
  entries: ({ analysis }, self) =>
    iteratorOf(analysis, pairOf(analysis, UINT32, itemsOrMissing(analysis, self))),
};

/** Array.from, on what is iterable or on an object literal with a length. */
function arrayFrom(call: BuiltInCall): ValueType {
  const { analysis } = call;
  if (analysis.builtIns.pathOf(onlyThing(call.receiver) ?? analysis.reflection) !== "Array")
    return call.foreign();
  const source = argument(call, 0);
  const isArrayLike = (thing: Thing): boolean =>
    thing.form === Form.Object && isUntouched(analysis, thing, [Group.Symbols]);
  const arrayLikes = restrict(source, 0, source.things.filter(isArrayLike));
  analysis.escape(getField(analysis, arrayLikes, "length"));
  const iterables = restrict(
    source,
    ~0,
    source.things.filter((thing) => !isArrayLike(thing)),
  );
  const items = analysis.join(
    itemsOfIterable(analysis, iterables),
    getField(analysis, arrayLikes, Group.Elements),
  );
  const mapper = argument(call, 1);
  const isMapped = !isOnly(mapper, Kind.Undefined) && !isEmpty(items);
  const mapped = isMapped
    ? callValue(analysis, mapper, argument(call, 2), [without(items, Kind.Hole), UINT32])
    : NOTHING;
  return newArray(analysis, [mapped, mayBe(mapper, Kind.Undefined) ? items : NOTHING]);
}

function typedArrayOf(analysis: Analysis, variety: string): ValueType {
  const prototype = (): ValueType => analysis.builtIns.typeAtPath(`${variety}.prototype`);
  const thing = analysis.thingHere(Form.TypedArray, prototype, variety);
  thing.variety = variety;
  thing.sort = sortOfVariety(variety);
  return ofThing(thing);
}

/** Numbers are copied out of a source, which escapes only if that could run any code. */
function copyNumbers(analysis: Analysis, source: ValueType): void {
  for (const thing of source.things) {
    const isList = thing.form === Form.Array || thing.form === Form.TypedArray;
    if (isList && isUntouched(analysis, thing, [Group.Symbols, "return"]))
      analysis.convert(itemsOrMissing(analysis, thing));
    else analysis.escapeThing(thing);
  }
}

function typedArrayConstructor(variety: string): Model {
  return (call) => {
    copyNumbers(call.analysis, argument(call, 0));
    convertArguments(call, 1);
    return typedArrayOf(call.analysis, variety);
  };
}

const predictTypedArray: Model = (call) => {
  const { analysis, receiver } = call;
  const names = receiver.things.map((thing) => analysis.builtIns.pathOf(thing) ?? "");
  const varieties = names.filter((name) => Object.hasOwn(TYPED_ARRAYS, name));
  return predicting(call, analysis.joinAll(varieties.map((name) => typedArrayOf(analysis, name))));
};

const TYPED_ARRAY_METHODS: Readonly<Record<string, Method>> = {
  "fill reverse copyWithin": (call, self) => {
    convertArguments(call);
    return ofThing(self);
  },
  "slice subarray": (call, self) => {
    convertArguments(call);
    return typedArrayOf(call.analysis, self.variety);
  },
  sort: (call, self) => {
    compareItems(call, TYPED_ARRAYS[self.variety].item);
    return ofThing(self);
  },
  set: (call) => {
    copyNumbers(call.analysis, argument(call, 0));
    convertArguments(call, 1);
    return UNDEFINED;
  },
};

export const ARRAY_MODELS: Models = {
  ...methodsOf("Array", Form.Array, ARRAY_METHODS),
  ...methodsOf("TypedArray", Form.TypedArray, TYPED_ARRAY_METHODS),
  ...Object.fromEntries(
    Object.keys(TYPED_ARRAYS).map((name) => [name, typedArrayConstructor(name)]),
  ),
  Array: ({ analysis, values }) =>
    newArray(analysis, values.length === 1 ? [without(values[0], Kind.Number)] : values),
  "Array.from": arrayFrom,
  ...sharing("TypedArray.", "from of", predictTypedArray),
  "Array.isArray": () => BOOLEAN,
  "ArrayBuffer.isView": giving(BOOLEAN),
};

export const VIEW_MODELS: Models = Object.fromEntries(
  VIEWED_ARRAYS.flatMap(({ kind, item }) => [
    [`DataView.prototype.get${kind}`, giving(item)],
    [`DataView.prototype.set${kind}`, giving(UNDEFINED)],
  ]),
);
