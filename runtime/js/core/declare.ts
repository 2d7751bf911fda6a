/**
 * How built-in objects are declared. These calls stand at the top level of a file and never run:
 * the compiler lays out what they describe in the executable, less what a program cannot reach.
 *
 * A function that JavaScript can call is a *native*. Its `Value` parameters take the arguments,
 * and a rest parameter takes the others as a `ValueList`. Its `length` counts the parameters
 * before the first optional one, unless its comment says `@length N`. It may use `this`, and
 * before its arguments it may take `callee`, `newTarget` and `argumentCount: int`, by those names.
 * It may return any type that converts to `Value`.
 */
import type { ValueList } from "../../heap/cell.ts";
import type { Class, int, Pointer, Value } from "../../system.ts";
import type { JSFunction } from "./function.ts";
import type { JSObject } from "./object.ts";
import type { Shape } from "./shape.ts";
import type { JSSymbol } from "./symbol.ts";

export type Native = (this: Value, ...parameters: never[]) => unknown;

/** A rest parameter. It is a `ValueList`, which `asList` admits to the type checker. */
export type Rest = Value[];

/** Every atom in the executable. A static string that spells an array index is not one. */
export declare const staticAtoms: ValueList<string>;

/** An object of class `kind` (`JSObject` by default), with constants for any fields of its own. */
export declare function defineObject<Instance extends JSObject = JSObject>(
  prototype: JSObject | null,
  kind?: Class<Instance>,
  fields?: Partial<Instance>,
): Instance;

/** A function that is not a constructor. */
export declare function defineFunction(name: string, native: Native): JSFunction;

/**
 * A constructor, joined to its prototype object by `prototype` and `constructor`. Its native sees
 * `newTarget` undefined in a plain call. `parent` is its own prototype, if not Function.prototype.
 */
export declare function defineConstructor(
  name: string,
  prototype: JSObject | undefined,
  native: Native,
  parent?: JSFunction,
): JSFunction;

/**
 * Adds properties to a declared object; any file may. Methods, getters and setters are natives,
 * and any other value is a constant or a declared object. A computed key names a well-known symbol
 * as `[Symbol.iterator]`. No property is enumerable unless `attributes` says so: the default is
 * `Writable | Configurable`, and accessors ignore `Writable`.
 */
export declare function defineProperties(
  target: JSObject,
  properties: object & ThisType<Value>,
  attributes?: int,
): void;

/** The function that another property holds, for two names that share one. */
export declare function methodOf(owner: JSObject, key: string | symbol | JSSymbol): JSFunction;

/** The shape of a class's instances, with room in each for `keys`, which they have from birth. */
export declare function defineShape(
  kind: Class<JSObject>,
  prototype: JSObject | null,
  keys?: readonly string[],
  spareSlots?: int,
): Shape;

/** In a function body: the entry of a native, to make a closure of; see `makeNativeClosure`. */
export declare function entryOf(native: Native): Pointer;

/**
 * In a function body: calls an entry in the convention that all JavaScript functions share. The
 * receiver is `new.target` for a constructor's entry. Arguments past the third are in
 * `extraArguments`, and missing ones are undefined. The count's high half counts tail calls.
 */
export declare function enter(
  entry: Pointer,
  callee: JSFunction,
  receiver: Value,
  count: int,
  first: Value,
  second: Value,
  third: Value,
): Value;
