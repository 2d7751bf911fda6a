/** What reading and writing properties does to the abstract heap. */
import { KeyReach } from "../image/image.ts";
import type { Analysis } from "./analysis.ts";
import { callValue } from "./calls.ts";
import { firstPrototypeOf } from "./offspring.ts";
import { type FieldKey, Form, Group, isPrivate, isReflection, type Thing } from "./things.ts";
import { TYPED_ARRAYS, varietiesAmong } from "./typed-arrays.ts";
import {
  isEmpty,
  isLikely,
  isOnly,
  Kind,
  mayBe,
  mayBeObject,
  NOTHING,
  ofKinds,
  ofRange,
  ofThing,
  restrict,
  TEXT,
  UINT32,
  UNDEFINED,
  UNKNOWN,
  type ValueType,
  without,
} from "./value-type.ts";

/** The keys under which an unknown object may give a built-in prototype or a reflective function. */
const REFLECTIVE_KEYS = new Set(
  `__proto__ prototype constructor __defineGetter__ __defineSetter__ __lookupGetter__
  __lookupSetter__ assign defineProperty defineProperties setPrototypeOf getPrototypeOf freeze seal
  preventExtensions getOwnPropertyDescriptor getOwnPropertyDescriptors getOwnPropertyNames
  getOwnPropertySymbols`.split(/\s+/),
);
const FUNCTION_METHODS = new Set<FieldKey>(["call", "apply", "bind"]);
export const STRING_LENGTH = ofRange(0, 2 ** 29);
const SIZE = ofRange(0, 2 ** 40);

/** The fields that a key can name, or undefined if it may be any string. */
export function keysOf(key: ValueType): FieldKey[] | undefined {
  if (mayBeObject(key)) return undefined;
  const keys: FieldKey[] = [];
  if (mayBe(key, Kind.String)) {
    if (typeof key.name !== "string") return undefined;
    keys.push(fieldNamed(key.name));
  }
  if (mayBe(key, Kind.Number | Kind.BigInt)) keys.push(Group.Elements);
  if (mayBe(key, Kind.Nullish | Kind.Boolean)) keys.push(Group.Oddballs);
  if (mayBe(key, Kind.Symbol)) keys.push(Group.Symbols);
  return keys;
}

export function fieldNamed(name: string): FieldKey {
  if (/^(-?\d|-?Infinity$|NaN$)/.test(name)) return Group.Elements;
  return /^(undefined|null|true|false)$/.test(name) ? Group.Oddballs : name;
}

export function privateKey(name: ValueType): FieldKey {
  return typeof name.name === "number" ? name.name : Group.Privates;
}

/** Visits a thing and its prototypes, for as long as `visit` says. Returns how the chain may end. */
function walkChain(analysis: Analysis, start: Thing, visit: (link: Thing) => boolean): number {
  const links = [start];
  let endKinds = 0;
  for (const link of links) {
    if (!visit(link)) continue;
    const parent = analysis.read(link.prototype);
    endKinds |= parent.kinds;
    for (const next of parent.things) if (!links.includes(next)) links.push(next);
  }
  return endKinds;
}

/** What a key finds along a thing's prototype chain. Accessors are among the things it gives. */
export function lookUp(analysis: Analysis, thing: Thing, key: FieldKey): ValueType {
  if (thing.form === Form.Reflection) {
    const reflects =
      typeof key === "string"
        ? REFLECTIVE_KEYS.has(key) || FUNCTION_METHODS.has(key)
        : key === Group.Symbols;
    return analysis.join(
      analysis.readForeign(key, false),
      reflects ? ofThing(analysis.reflection) : NOTHING,
    );
  }
  let found = NOTHING;
  let isOpen = false;
  const endKinds = walkChain(analysis, thing, (link) => {
    const fixed = fixedProperty(analysis, thing, link, key);
    if (thing.form === Form.Array && key === "length") {
      found = UINT32;
      return false;
    }
    found = analysis.join(analysis.join(found, fixed), analysis.readField(link, key));
    isOpen ||= link.isWild || link.form === Form.Reflection;
    // What lies behind a wild link is foreign anyway, so the rest of the walk only predicts.
    if (link.isWild && link !== thing && !isEmpty(analysis.fieldOf(link, key).type)) return false;
    return !link.definite.has(key) && (isEmpty(fixed) || typeof key !== "string");
  });
  if (isOpen || (endKinds & Kind.Foreign) !== 0) {
    // A getter that inference cannot see may be handed the receiver.
    analysis.escapeThing(thing);
    const isBlind = typeof key === "string" && found.likely === 0 && found.things.length === 0;
    found = analysis.join(found, readForeign(analysis, key, isBlind));
  }
  return (endKinds & Kind.Null) !== 0 ? analysis.join(found, UNDEFINED) : found;
}

/** What a link of the receiver's chain has under a key with no one having put it there. */
function fixedProperty(analysis: Analysis, receiver: Thing, link: Thing, key: FieldKey): ValueType {
  if (link.form === Form.Closure) {
    if (key === "name" || key === "length") return ofKinds(Kind.Text | Kind.Integer | Kind.Symbol);
    if (key !== "prototype" || link.definite.has(key)) return NOTHING;
    analysis.escapeThing(link);
    return analysis.join(UNKNOWN, firstPrototypeOf(analysis, link));
  }
  if (link.cell === undefined) return NOTHING;
  if (key === Group.Symbols) {
    const hasSymbols = link.cell.properties.some((property) => typeof property.key !== "string");
    if (hasSymbols) analysis.escapeThing(receiver);
    return hasSymbols ? UNKNOWN : NOTHING;
  }
  const names =
    key === Group.Oddballs ? ["undefined"] : key === Group.Elements ? ["NaN", "Infinity"] : [key];
  const properties = link.cell.properties.filter((property) =>
    names.includes(property.key as string),
  );
  if (properties.length === 0) {
    // Built-in functions and prototypes that are exotic have these without declaring them.
    const isImplied = (key === "name" || key === "length") && link.cell.kind !== "JSObject";
    return isImplied ? UNKNOWN : NOTHING;
  }
  if (!properties[0].isAccessor) {
    return analysis.joinAll(properties.map(({ value }) => analysis.typeOfConstant(value)));
  }
  const isSized = receiver.form === Form.Map || receiver.form === Form.Set;
  if (key === (isSized ? "size" : receiver.form === Form.TypedArray ? "length" : "")) return SIZE;
  analysis.escapeThing(receiver);
  return key === "__proto__" ? analysis.join(UNKNOWN, ofThing(analysis.reflection)) : UNKNOWN;
}

/** Whether nothing has been put under the keys along the chain, so that a built-in can be modelled. */
export function isUntouched(analysis: Analysis, thing: Thing, keys: readonly FieldKey[]): boolean {
  let isClean = true;
  const endKinds = walkChain(analysis, thing, (link) => {
    isClean &&= keys.every((key) => isEmpty(analysis.readField(link, key)));
    return true;
  });
  return isClean && (endKinds & Kind.Foreign) === 0;
}

function readForeign(analysis: Analysis, key: FieldKey, isBlind: boolean): ValueType {
  const found = analysis.readForeign(key, isBlind);
  const reflects = typeof key === "string" && REFLECTIVE_KEYS.has(key);
  return reflects ? analysis.join(found, ofThing(analysis.reflection)) : found;
}

function accessorsOf(found: ValueType): Thing[] {
  return found.things.filter(({ form }) => form === Form.Accessor);
}

export function withoutAccessors(found: ValueType): ValueType {
  return restrict(
    found,
    ~0,
    found.things.filter(({ form }) => form !== Form.Accessor),
  );
}

/** Calls any getters among what a lookup found. */
function resolve(analysis: Analysis, found: ValueType, receiver: ValueType): ValueType {
  let type = withoutAccessors(found);
  for (const accessor of accessorsOf(found)) {
    const getter = analysis.readField(accessor, Group.Getter);
    if (isEmpty(getter)) type = analysis.join(type, UNDEFINED);
    type = analysis.join(type, callValue(analysis, getter, receiver, []));
  }
  return type;
}

/** What a thing holds under any index, or under one that is known. */
export function lookUpItem(analysis: Analysis, thing: Thing, index?: number): ValueType {
  if (thing.form === Form.TypedArray)
    return analysis.join(TYPED_ARRAYS[thing.variety].item, UNDEFINED);
  return analysis.join(
    lookUp(analysis, thing, Group.Elements),
    initialItems(analysis, thing, index),
  );
}

export function initialItems(analysis: Analysis, thing: Thing, index?: number): ValueType {
  let found = NOTHING;
  for (let position = 0; position < thing.positionCount; position++) {
    if (index !== undefined && index !== position) continue;
    found = analysis.join(found, analysis.readField(thing, Group.FirstPosition - position));
  }
  return found;
}

/** The integer that a type is sure to be. */
export function knownIndex(type: ValueType): number | undefined {
  return isOnly(type, Kind.Integer) && type.low === type.high ? type.low : undefined;
}

const PRIMITIVE_PROTOTYPES = [
  [Kind.String, "StringPrototype"],
  [Kind.Number, "NumberPrototype"],
  [Kind.Boolean, "BooleanPrototype"],
] as const;

/** Whether nothing says what object or string it is, so that only a key's name can predict. */
export function isUnforeseen(object: ValueType): boolean {
  return !isLikely(object, Kind.String) && object.things.every(isReflection);
}

export function getField(
  analysis: Analysis,
  object: ValueType,
  key: FieldKey,
  receiver = object,
): ValueType {
  const found: ValueType[] = [];
  for (const thing of object.things) {
    const self = receiver === object ? ofThing(thing) : receiver;
    const type =
      key === Group.Elements ? lookUpItem(analysis, thing) : lookUp(analysis, thing, key);

    found.push(resolve(analysis, type, self));
  }
  if (mayBe(object, Kind.Foreign | Kind.Symbol | Kind.BigInt)) {
    found.push(withoutAccessors(readForeign(analysis, key, isUnforeseen(object))));
    if (key === Group.Elements)
      found.push(...varietiesAmong(object.likely).map((variety) => TYPED_ARRAYS[variety].item));
  }
  if (receiver !== object && found.some((type) => mayBe(type, Kind.Foreign)))
    analysis.escape(receiver);
  for (const [kinds, prototypeName] of PRIMITIVE_PROTOTYPES) {
    // What an unknown object gives covers whatever a primitive could.
    if (!(mayBe(object, Kind.Foreign) ? isLikely : mayBe)(object, kinds)) continue;
    if (kinds === Kind.String && key === "length") {
      found.push(STRING_LENGTH);
      continue;
    }
    if (kinds === Kind.String && key === Group.Elements) found.push(TEXT);
    const inherited = lookUp(analysis, analysis.heirOf(prototypeName), key);
    found.push(resolve(analysis, inherited, restrict(object, kinds, [])));
  }
  return analysis.joinAll(found);
}

/** Whether the only built-in that it inherits from is Object.prototype. */
function isPlainObject(analysis: Analysis, thing: Thing): boolean {
  let isPlain = true;
  const endKinds = walkChain(analysis, thing, (link) => {
    isPlain &&= link.form === Form.Object || link === analysis.runtimeThing("ObjectPrototype");
    return true;
  });
  return isPlain && (endKinds & Kind.Foreign) === 0 && !mayInheritFromConstructor(analysis, thing);
}

/** An heir of a built-in constructor gives that one's prototype, and its reflective functions. */
function mayInheritFromConstructor(analysis: Analysis, thing: Thing): boolean {
  const links = [thing];
  for (const link of links) {
    if (link.form === Form.Reflection || analysis.isBuiltInConstructor(link)) return true;
    for (const parent of [analysis.read(link.prototype), analysis.read(link.adopted)]) {
      if (mayBe(parent, Kind.Foreign) && !isEmpty(analysis.read(analysis.looseConstructors)))
        return true;
      links.push(...parent.things.filter((next) => !links.includes(next)));
    }
  }
  return false;
}

/** Whether Object.prototype, or a function that it holds, starts with a property under this key. */
export function isKeyOfInherited(analysis: Analysis, key: ValueType): boolean {
  const { name } = key;
  if (typeof name !== "string" || !isOnly(key, Kind.String)) return true;
  return ["Object", "Object.prototype", "Function.prototype"].some((path) => {
    const [{ cell }] = analysis.builtIns.typeAtPath(path).things;
    return cell !== undefined && analysis.image.ownProperty(cell, name) !== undefined;
  });
}

export function getProperty(
  analysis: Analysis,
  object: ValueType,
  key: ValueType,
  receiver = object,
): ValueType {
  analysis.convert(key);
  const index = knownIndex(key);
  if (
    index !== undefined &&
    !mayBe(object, ~Kind.Nullish) &&
    object.things.every(({ form }) => form === Form.Array)
  ) {
    return analysis.joinAll(
      object.things.map((thing) => withoutAccessors(lookUpItem(analysis, thing, index))),
    );
  }
  const keys = keysOf(key);
  if (keys !== undefined)
    return analysis.joinAll(keys.map((one) => getField(analysis, object, one, receiver)));
  analysis.convert(object);
  analysis.convert(receiver);
  analysis.readEveryKey();
  analysis.reachKeys(KeyReach.Unknown);
  // The elements that it is known to hold are a prediction.
  const items = withoutAccessors(getField(analysis, object, Group.Elements));
  const isPlain =
    !mayBe(object, ~Kind.Missing) && object.things.every((thing) => isPlainObject(analysis, thing));
  return analysis.joinAll([
    UNKNOWN,
    items,
    ofThing(isPlain ? analysis.inherited : analysis.reflection),
  ]);
}

export function getPrivate(analysis: Analysis, object: ValueType, key: FieldKey): ValueType {
  const found = object.things.map((thing) => analysis.readField(thing, key));
  if (mayBe(object, Kind.Foreign)) found.push(analysis.readForeign(key, isUnforeseen(object)));
  return analysis.joinAll(found);
}

export function writeProperty(
  analysis: Analysis,
  object: ValueType,
  key: FieldKey,
  value: ValueType,
  isAssignment: boolean,
): void {
  if (key === "__proto__" && isAssignment) {
    writeAnyProperty(analysis, object, value);
    return;
  }
  if (mayBe(object, ~Kind.Missing)) {
    // A primitive takes no property, but a setter may be waiting on its prototype.
    if (mayBe(object, Kind.Foreign)) analysis.writeForeign(key, value, isUnforeseen(object));
    else analysis.escape(value);
  }
  for (const thing of object.things) {
    if (thing === analysis.inherited) {
      analysis.escape(value);
      // It may be a built-in function, which finds some keys before it comes to Object.prototype.
      for (const name of ["ObjectPrototype", "FunctionPrototype"])
        analysis.writeField(analysis.runtimeThing(name), key, value);
      continue;
    }
    if (thing.form === Form.Reflection || thing.form === Form.BuiltIn) {
      // Foreign code finds what is put on a built-in without ever holding that.
      analysis.escape(value);
      if (thing.form === Form.Reflection) analysis.startChaos();
      else if (thing !== analysis.global) analysis.makeThingWild(thing);
    }
    const isConverted =
      thing.form === Form.TypedArray
        ? key === Group.Elements
        : thing.form === Form.Array && key === "length";
    if (isConverted) {
      analysis.convert(value);
      continue;
    }
    analysis.writeField(thing, key, without(value, Kind.Hole));
    if (!isAssignment || isPrivate(key)) continue;
    const found = lookUp(analysis, thing, key);
    for (const accessor of accessorsOf(found)) {
      callValue(analysis, analysis.readField(accessor, Group.Setter), ofThing(thing), [value]);
    }
  }
}

export function writeAnyProperty(analysis: Analysis, object: ValueType, value: ValueType): void {
  analysis.escape(value);
  analysis.makeWild(object, value);
  analysis.reachKeys(KeyReach.Unknown);
  // The key may well be an index, and what a read under an unknown one gives is predicted so too.
  if (mayBe(object, Kind.Foreign))
    analysis.writeForeign(Group.Elements, value, isUnforeseen(object));
  for (const thing of object.things) {
    if (thing.form === Form.Array || thing.form === Form.Object)
      analysis.writeField(thing, Group.Elements, without(value, Kind.Hole));
  }
}
