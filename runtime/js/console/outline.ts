/** What the inspector knows of an object before it looks inside: its class, its keys, its brackets. */
import { Cell } from "../../heap/cell.ts";
import type { int, uint8, Value } from "../../system.ts";
import { JSMap } from "../collections/map.ts";
import { JSSet } from "../collections/set.ts";
import { JSArray } from "../core/array.ts";
import { instanceOf } from "../core/compare.ts";
import { toText } from "../core/convert.ts";
import { isCallable, JSFunction } from "../core/function.ts";
import type { Key } from "../core/key.ts";
import { List } from "../core/list.ts";
import type { JSObject } from "../core/object.ts";
import { FunctionPrototype, ObjectPrototype } from "../core/prototypes.ts";
import { JSSymbol } from "../core/symbol.ts";
import { JSError } from "../error/error.ts";
import { ModuleNamespace } from "../language/namespace.ts";
import { checkStack } from "../start/stack.ts";
import { inspectAt } from "./inspect.ts";
import { Inspector } from "./inspector.ts";
import { Style } from "./style.ts";

/** The entries that come before an object's properties. */
export enum Contents {
  None,
  Items,
  Elements,
  Bytes,
  Members,
  Iterator,
  Promise,
  Unknown,
}

export class Outline extends Cell {
  /** The name of its constructor; undefined if it has no prototype. */
  className: string | undefined = undefined;
  /** Its `Symbol.toStringTag`, unless that will be shown as a property. */
  tag: string = "";
  keys: List<Key> = new List<Key>();
  /** The text before the brackets, such as a function's name or an error's stack. */
  base: string = "";
  /** The colour of the base when it stands alone. */
  style: uint8 = Style.Plain;
  opening: string = "{";
  contents: uint8 = Contents.None;
  /** It has square brackets, and short entries may be set in columns. */
  isList: boolean = false;

  constructor(readonly object: JSObject) {
    super();
  }

  get closing(): string {
    return this.isList ? "]" : "}";
  }

  /** As in "Map(2)" or "Point [Tag]". `fallback` names the class if there is no prototype. */
  title(fallback: string, size: string = ""): string {
    const name = this.className;
    if (name !== undefined) return name + size + this.tagSuffix(name);
    return `[${fallback}${size}: null prototype]${this.tagSuffix(fallback)}`;
  }

  /** The tag in brackets, unless it only repeats a name. */
  tagSuffix(name: string | undefined): string {
    return this.tag === "" || this.tag === name ? "" : ` [${this.tag}]`;
  }

  /** The title when nothing more is said of the object. */
  get shortTitle(): string {
    const name = internalClassName(this.object);
    return this.title(name === this.tag ? "Object" : name);
  }

  openWith(title: string, contents: Contents): void {
    this.opening = `${title} ${this.isList ? "[" : "{"}`;
    this.contents = contents;
  }
}

export function internalClassName(object: JSObject): string {
  if (object instanceof JSArray) return "Array";
  if (object instanceof JSFunction) return "Function";
  if (object instanceof JSError) return "Error";
  if (object instanceof ModuleNamespace) return "Module";
  if (object instanceof JSSet) return "Set";
  return object instanceof JSMap ? "Map" : object.builtInTag();
}

/** The class that an object's own `constructor` names, if it is a function. */
function ownConstructor(object: JSObject): JSFunction | undefined {
  const own = object.getOwn("constructor");
  const maker = own === undefined ? undefined : own.value;
  return isCallable(maker) ? maker : undefined;
}

/** Whether it is the prototype of one of the language's own classes. */
export function isBuiltInPrototype(object: JSObject): boolean {
  const maker = ownConstructor(object);
  return (
    maker !== undefined && maker.info.source === undefined && maker.boundTarget() === undefined
  );
}

function isInstanceIfAskable(object: JSObject, maker: JSFunction): boolean {
  try {
    return instanceOf(object, maker);
  } catch {
    return false;
  }
}

/** The name of the nearest constructor of which the object is an instance. */
export function findClassName(
  inspector: Inspector,
  object: JSObject,
  level: int,
): string | undefined {
  for (let link: JSObject | null = object; link !== null; link = link.getPrototype()) {
    if (link !== object && link === ObjectPrototype) return "Object";
    if (link !== object && link === FunctionPrototype) return "Function";
    const maker = ownConstructor(link);
    if (maker === undefined) continue;
    const name = maker.get("name", maker);
    if (name !== "" && isInstanceIfAskable(object, maker)) return displayText(name);
  }
  const prototype = object.getPrototype();
  if (prototype === null) return undefined;
  if (level > inspector.depth) return `${internalClassName(object)} <Complex prototype>`;
  checkStack();
  const inherited =
    findClassName(inspector, prototype, level + 1) ?? inspectBriefly(inspector, prototype);
  return `${internalClassName(object)} <${inherited}>`;
}

function inspectBriefly(outer: Inspector, object: JSObject): string {
  const inspector = new Inspector(outer.colors);
  inspector.depth = -1;
  inspector.customInspect = false;
  return inspectAt(inspector, object, 0);
}

/** What `String(value)` gives. */
export function displayText(value: Value): string {
  return value instanceof JSSymbol ? value.describe() : toText(value);
}
