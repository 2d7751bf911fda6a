/**
 * What a program calls at each dynamic operation while it records a profile. Each call turns what
 * it is shown into a *label*, which runtime/support/profile.c counts; docs/reference/profiles.md lists them.
 */
import { Cell, type Layout, ValueList } from "../../heap/cell.ts";
import {
  integerOf,
  isBoolean,
  isCell,
  isInteger,
  isNullish,
  isTaggedDouble,
} from "../../heap/values.ts";
import {
  addressOf,
  hole,
  type int,
  nullPointer,
  type Pointer,
  reinterpret,
  store,
  type uint8,
  unsignedLess,
  type Value,
} from "../../system.ts";
import { ElementKind } from "../buffers/element.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { isFastArray, JSArray } from "../core/array.ts";
import { epoch } from "../core/assumptions.ts";
import { methodOf } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { FunctionInfo, JSFunction } from "../core/function.ts";
import { type Key, keyHash, keyOfString } from "../core/key.ts";
import { malloc } from "../core/libc.ts";
import { makeObjectWith } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { NOT_FOUND } from "../core/property-table.ts";
import { FunctionPrototype, OBJECT_SHAPE, ObjectPrototype } from "../core/prototypes.ts";
import { MOST_INLINE_SLOTS, rootShape } from "../core/shape.ts";
import { isString, isWide, stringHash } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { itemOrHole } from "../language/access.ts";
import type { PropertyCache } from "../language/caches.ts";
import { AccessMode, lookUp } from "../language/lookups.ts";
import { canPop, canReadFlatUnit } from "../language/short-cuts.ts";
import { FLAG_LETTERS } from "../regexp/pattern/program.ts";
import { JSRegExp } from "../regexp/regexp.ts";
import type { Pattern } from "../regexp/search.ts";
import { appendPrintable, nameOfLayout, placeOf, Way, wayOf } from "./descriptions.ts";

/** @symbol __quern_profile_see */
declare function countSighting(site: Pointer, label: Pointer): void;

const CALL = methodOf(FunctionPrototype, "call");
const KIND_BITS = 3;
const RECENT_PATTERNS = 1 << 12;
const OBSERVATIONS = 1 << 14;
/** Objects that are used as dictionaries could otherwise give no end of labels. */
const MOST_LABELS = 200000;

/** In a program that records, each function has one of these. */
export class RecordedInfo extends FunctionInfo {
  declare identity: string;
}

class Label extends Cell {
  /** What the last access under it found. */
  found: Value = 0;
  /** The same text with the kinds of up to three values after it, by those kinds. */
  withKinds: ValueList | undefined = undefined;

  constructor(
    readonly text: string,
    readonly bytes: Pointer,
  ) {
    super();
  }
}

/** Saves describing the same access again and again. */
class Observation extends Cell {
  constructor(
    public receiverLayout: Layout,
    readonly key: Key,
    readonly mode: int,
    readonly epoch: int,
    readonly label: Label,
    readonly found: Value,
  ) {
    super();
  }
}

let labels: JSObject | undefined;
let observations: ValueList | undefined;

function labelOf(text: string): Label {
  const known = labels ?? makeObjectWith(null);
  labels = known;
  const key = keyOfString(text);
  const slot = known.findSlot(key);
  if (slot !== NOT_FOUND) return reinterpret<Label>(known.slotAt(slot));
  const bytes = known.shape.count < MOST_LABELS ? malloc(text.length + 1) : nullPointer;
  const label = new Label(text, bytes);
  if (addressOf(bytes) === 0) return label;
  for (let index = 0; index < text.length; index++)
    store<uint8>(bytes, index, text.charCodeAt(index));
  store<uint8>(bytes, text.length, 0);
  known.addProperty(key, label, Attributes.Plain);
  return label;
}

function see(site: Pointer, text: string): void {
  countSighting(site, labelOf(text).bytes);
}

// Kinds of values

/** @inline */
function kindOf(value: Value): int {
  if (isInteger(value)) return 0;
  if (isTaggedDouble(value)) return 1;
  if (!isCell(value)) return isBoolean(value) ? 2 : isNullish(value) ? 3 : 6;
  return value instanceof JSObject ? 4 : isString(value) ? 5 : 6;
}

function nameOfKind(kind: int): string {
  if (kind < 2) return kind === 0 ? "integer" : "double";
  if (kind < 4) return kind === 2 ? "boolean" : "nullish";
  return kind === 4 ? "object" : kind === 5 ? "string" : "other";
}

function seeKinds(site: Pointer, stem: Label, first: Value, second: Value, third: Value): void {
  const variants = stem.withKinds ?? new ValueList(1 << (3 * KIND_BITS));
  stem.withKinds = variants;
  const one = kindOf(first);
  const two = kindOf(second);
  const three = kindOf(third);
  const index = (((one << KIND_BITS) | two) << KIND_BITS) | three;
  if (variants[index] === 0) {
    const label = labelOf(
      `${stem.text} ${nameOfKind(one)} ${nameOfKind(two)} ${nameOfKind(three)}`,
    );
    variants[index] = label;
  }
  countSighting(site, reinterpret<Label>(variants[index]).bytes);
}

let kindsLabel: Label | undefined;

/** @noinline */
export function recordKinds(site: Pointer, left: Value, right: Value, result: Value): void {
  const stem = kindsLabel ?? labelOf("kinds");
  kindsLabel = stem;
  seeKinds(site, stem, left, right, result);
}

// Calls

function identityOf(value: Value): string {
  if (!(value instanceof JSFunction)) return "-";
  const info = value.info;
  return info instanceof RecordedInfo ? info.identity : "-";
}

/** @noinline */
export function recordCallee(site: Pointer, callee: Value): void {
  const identity = identityOf(callee);
  see(site, identity === "-" ? "other" : identity);
}

/** @noinline */
export function recordCall(
  site: Pointer,
  callee: Value,
  receiver: Value,
  first: Value,
  second: Value,
): void {
  if (callee === CALL) {
    see(site, `call ${identityOf(receiver)}`);
  } else if (!(callee instanceof JSFunction) || callee.info.source !== undefined) {
    recordCallee(site, callee);
  } else if (receiver instanceof JSRegExp && isString(first)) {
    countSighting(site, patternLabel(receiver.pattern, isWide(first)).bytes);
  } else if (first instanceof JSRegExp && isString(receiver)) {
    countSighting(site, patternLabel(first.pattern, isWide(receiver)).bytes);
  } else if (isUsualCall(callee.info.name, receiver, first)) {
    seeKinds(site, labelOf(callee.info.name), first, second, undefined);
  } else {
    see(site, "other");
  }
}

/** Whether the compiler's short cut would apply, if a built-in of this name has one. */
function isUsualCall(name: string, receiver: Value, first: Value): boolean {
  if (name === "push") return isFastArray(receiver);
  if (name === "pop") return canPop(receiver);
  if (name === "charCodeAt") return canReadFlatUnit(receiver, first);
  // A bound function, say, may have any name.
  for (let index = 0; index < name.length; index++) {
    if (!unsignedLess(name.charCodeAt(index) - 0x30, 0x4b)) return false;
  }
  return name !== "";
}

/** Triples of a pattern, and its labels for Latin-1 and for wide input. */
let recentPatterns: ValueList | undefined;

function patternLabel(pattern: Pattern, isForWide: boolean): Label {
  const recent = recentPatterns ?? new ValueList(3 * RECENT_PATTERNS);
  recentPatterns = recent;
  const entry = 3 * ((stringHash(pattern.source) + pattern.flags) & (RECENT_PATTERNS - 1));
  if (recent[entry] !== pattern) {
    const text = describePattern(pattern);
    const narrow = labelOf(`pattern latin1 ${text}`);
    const wide = labelOf(`pattern wide ${text}`);
    recent[entry] = pattern;
    recent[entry + 1] = narrow;
    recent[entry + 2] = wide;
  }
  return reinterpret<Label>(recent[entry + (isForWide ? 2 : 1)]);
}

/** Its flags after a slash, and its source with `%N;` for code unit N if that is not printable. */
function describePattern(pattern: Pattern): string {
  const text = new StringBuilder();
  text.append("/");
  for (let bit = 0; bit < FLAG_LETTERS.length; bit++)
    if (pattern.has(1 << bit)) text.appendUnit(FLAG_LETTERS.charCodeAt(bit));
  text.append(" ");
  for (let index = 0; index < pattern.source.length; index++) {
    const unit = pattern.source.charCodeAt(index);
    if (unit > 0x20 && unit < 0x7f && unit !== 0x25) text.appendUnit(unit);
    else text.append(`%${unit};`);
  }
  return text.finish();
}

// Properties

/** @noinline */
export function recordGlobal(site: Pointer, cache: PropertyCache): void {
  see(site, cache.heldLayout !== 0 ? "steady" : "other");
}

/** @noinline */
export function recordElement(site: Pointer, receiver: Value, key: Value): void {
  see(site, isInteger(key) ? describeElement(receiver, integerOf(key)) : "other");
}

/** By kind, the labels of typed arrays that have their class's own shape. */
let usualArrayLabels: ValueList | undefined;

function describeTypedArray(array: JSTypedArray): string {
  const type = array.type;
  if (array.shape !== type.usualShape) return type.name;
  const known = usualArrayLabels ?? new ValueList(ElementKind.BigUint64 + 1);
  usualArrayLabels = known;
  if (known[type.kind] === 0) {
    const label = keyOfString(`${type.name} usual`);
    known[type.kind] = label;
  }
  return reinterpret<string>(known[type.kind]);
}

function describeElement(receiver: Value, index: int): string {
  if (isString(receiver)) return unsignedLess(index, receiver.length) ? "unit" : "other";
  if (receiver instanceof JSTypedArray)
    return unsignedLess(index, receiver.length) ? describeTypedArray(receiver) : "other";
  if (!(receiver instanceof JSArray)) return "other";
  if (itemOrHole(receiver, index) !== hole) return "item";
  if (!isFastArray(receiver) || index < 0) return "other";
  return index === receiver.length ? "end" : index < receiver.length ? "hole" : "other";
}

/** The key is empty for `this` in a sloppy function, where only the layout matters. @noinline */
export function recordAccess(site: Pointer, receiver: Value, key: Key, mode: int): void {
  if (!isCell(receiver)) {
    see(site, "other");
  } else if (key === "length" && mode === AccessMode.Get && receiver instanceof JSArray) {
    see(site, "array-length");
  } else if (key === "length" && mode === AccessMode.Get && isString(receiver)) {
    see(site, "string-length");
  } else {
    const observation = observe(receiver, key, mode);
    const label = observation.label;
    // Layouts that share a name but not a value cannot share a guess either.
    if (label.found === observation.found) countSighting(site, label.bytes);
    else see(site, "other");
    label.found = observation.found;
  }
}

function observe(receiver: Cell, key: Key, mode: int): Observation {
  const table = observations ?? new ValueList(OBSERVATIONS);
  observations = table;
  const layoutHash =
    receiver instanceof JSObject ? receiver.shape.identityHash() : receiver.layout.classId;
  const bucket = (layoutHash ^ (keyHash(key) + mode)) & (OBSERVATIONS - 1);
  const known = table[bucket];
  if (known instanceof Observation && known.receiverLayout === receiver.layout) {
    if (known.key === key && known.mode === mode && known.epoch === epoch) return known;
  }
  const observation = describeAccess(withRoom(receiver), key, mode);
  observation.receiverLayout = receiver.layout;
  table[bucket] = observation;
  return observation;
}

/**
 * A stand-in for an instance, with its properties in slots of its own. That is how the program will
 * lay it out when it is built from the profile, which then knows how many it needs.
 */
function withRoom(receiver: Cell): Cell {
  if (!(receiver instanceof JSObject)) return receiver;
  const shape = receiver.shape;
  const prototype = shape.prototype;
  if (prototype === null || prototype === ObjectPrototype || shape.flags !== 0) return receiver;
  if (shape.classId !== OBJECT_SHAPE.classId) return receiver;
  let roomy = rootShape(OBJECT_SHAPE, prototype, MOST_INLINE_SLOTS);
  for (let slot = 0; slot < shape.count; slot++) {
    const next = roomy.transition(shape.table.keyAt(slot), shape.table.attributesAt(slot));
    if (next === undefined || slot === MOST_INLINE_SLOTS) return receiver;
    roomy = next;
  }
  return new JSObject(roomy);
}

function describeAccess(receiver: Cell, key: Key, mode: int): Observation {
  let text = "other";
  let found: Value = 0;
  if (key === "") {
    if (receiver instanceof JSObject) text = `object 0 ${nameOfLayout(receiver)}`;
  } else {
    const lookup = lookUp(receiver, key, mode);
    const way = wayOf(lookup, receiver);
    const name = nameOfLayout(receiver);
    if (way !== Way.None && name !== "") {
      const hasPlace = way !== Way.Constant && way !== Way.Accessor;
      const detail = hasPlace ? `${placeOf(way, lookup, receiver)}` : identityOf(lookup.value);
      text = `${nameOfWay(way)} ${detail} ${name}`;
      if (way >= Way.Constant) found = lookup.value;
    }
  }
  const label = accessLabel(text, key);
  if (label.found === 0) label.found = found;
  return new Observation(receiver.layout, key, mode, epoch, label, found);
}

/** Two keys may give the same text, and must not share what was found. */
function accessLabel(text: string, key: Key): Label {
  const shown = new StringBuilder();
  shown.append(text);
  if (text !== "other" && isString(key) && key !== "") {
    shown.append(" ");
    appendPrintable(shown, key);
  }
  return labelOf(shown.finish());
}

function nameOfWay(way: Way): string {
  if (way <= Way.Double) return way === Way.Field ? "field" : "double";
  if (way <= Way.Constant) return way === Way.Overflow ? "overflow" : "constant";
  return way === Way.Accessor ? "accessor" : way === Way.Add ? "add" : "typed-length";
}
