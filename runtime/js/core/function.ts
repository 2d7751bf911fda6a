/**
 * Functions. A compiled closure is a `JSFunction` followed by its captured values. Its `length`,
 * `name` and `prototype` become properties only when something asks for one, or adds another.
 * Bound functions and all proxies extend this class, so that a call has one thing to check.
 */
import { Cell } from "../../heap/cell.ts";
import {
  addressOf,
  type int,
  nullPointer,
  type Pointer,
  type uint8,
  type uint32,
  type Value,
} from "../../system.ts";
import type { Guess } from "../profile/guesses.ts";
import { defineShape } from "./declare.ts";
import { Attributes } from "./descriptor.ts";
import type { Key } from "./key.ts";
import { makeObject, makeObjectWith } from "./make.ts";
import { JSObject } from "./object.ts";
import { FunctionPrototype } from "./prototypes.ts";
import { type Shape, ShapeFlag } from "./shape.ts";

export enum FunctionFlag {
  /** It has a `prototype` whose `constructor` is itself, as `function` makes. */
  MakesPrototype = 1,
  IsClass = 2,
  /** An ordinary function that is not strict. */
  IsSloppy = 4,
  /** A proxy whose target is no function. Its entry throws. */
  NotCallable = 8,
}

/** What all closures of one function share. */
export class FunctionInfo extends Cell {
  /** Undefined for a built-in. */
  source: string | undefined = undefined;
  /** For a generator function, the prototype of its `prototype`. */
  instanceParent: JSObject | undefined = undefined;
  /** How many properties its body gives `this`. */
  fieldCount: uint8 = 0;

  constructor(
    readonly name: string,
    readonly length: uint32,
    readonly flags: uint8 = 0,
    /** The entry for `new`, if it is a constructor. */
    readonly constructEntry: Pointer = nullPointer,
  ) {
    super();
  }
}

/** That of a constructor for whose instances the compiler has a guess. */
export class OriginInfo extends FunctionInfo {
  declare origin: Guess | undefined;
}

export class JSFunction extends JSObject {
  constructor(
    shape: Shape,
    readonly entry: Pointer,
    readonly info: FunctionInfo,
  ) {
    super(shape);
  }

  /** @inline */
  hasFlag(flag: int): boolean {
    return (this.info.flags & flag) !== 0;
  }

  /** What it was bound from, if `bind` made it. */
  boundTarget(): JSFunction | undefined {
    return undefined;
  }

  override isOrdinary(key: Key): boolean {
    if (this.shape.count === 0 && (key === "prototype" || key === "name" || key === "length")) {
      this.prepare();
    }
    return true;
  }

  override prepare(): void {
    if (this.shape.has(ShapeFlag.Unique)) return;
    const info = this.info;
    this.appendProperty("length", info.length, Attributes.Configurable);
    this.appendProperty("name", info.name, Attributes.Configurable);
    const instanceParent = info.instanceParent;
    if (instanceParent !== undefined) {
      this.appendProperty("prototype", makeObjectWith(instanceParent), Attributes.Writable);
    } else if (this.hasFlag(FunctionFlag.MakesPrototype)) {
      const prototype = makeObject();
      prototype.addProperty("constructor", this, Attributes.Hidden);
      this.appendProperty("prototype", prototype, Attributes.Writable);
    }
  }
}

/** A built-in function with state of its own, which its native finds through `callee`. */
export class NativeClosure extends JSFunction {
  constructor(
    shape: Shape,
    entry: Pointer,
    info: FunctionInfo,
    public state: Value,
  ) {
    super(shape, entry, info);
  }
}

/** Built-in methods share it. */
export const FUNCTION_SHAPE = defineShape(JSFunction, FunctionPrototype);
const NATIVE_CLOSURE_SHAPE = defineShape(NativeClosure, FunctionPrototype);

/** `entry` comes from `entryOf`, and `info` is usually a constant at the top level. @inline */
export function makeNativeClosure(entry: Pointer, info: FunctionInfo, state: Value): NativeClosure {
  return new NativeClosure(NATIVE_CLOSURE_SHAPE, entry, info, state);
}

/** @inline */
export function isCallable(value: Value): value is JSFunction {
  return value instanceof JSFunction && !value.hasFlag(FunctionFlag.NotCallable);
}

/** @inline */
export function isConstructor(value: Value): boolean {
  return value instanceof JSFunction && addressOf(value.info.constructEntry) !== 0;
}
