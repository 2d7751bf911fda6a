/** The abstract heap. A *thing* stands for every object that one place in the program makes. */
import type { Block } from "../../../ir/ids.ts";
import { NO_POSITION } from "../../../source/source-map.ts";
import type { ObjectCell, StaticKey } from "../image/cells.ts";
import type { ClassPlan } from "./classes.ts";
import type { Flow } from "./flow.ts";
import { NOTHING, type ValueType } from "./value-type.ts";

/** A block of a function, to be looked at again whenever something that it read has grown. */
export class Task {
  isQueued = false;

  constructor(
    readonly flow: Flow,
    readonly block: Block,
  ) {}
}

/** A type that only grows: that of a value, a field or a result. */
export class Variable {
  type: ValueType = NOTHING;
  readers: Set<Task> | null = null;
  growths = 0;
  /** It cannot grow again, so its readers need not be kept. */
  isFinal = false;
  /** Code that inference does not follow can read it. */
  isExposed = false;
  /** Another variable that gets whatever this one does. */
  mirror: Variable | null = null;

  /** Every cycle of dependence must pass through one that widens. */
  constructor(readonly widens = true) {}
}

export enum Form {
  Object,
  Array,
  TypedArray,
  Map,
  Set,
  /** A built-in iterator, or the source of a `for-of`. */
  Iterator,
  Closure,
  Box,
  /** The getter and setter that a field holds. It is never a value. */
  Accessor,
  BuiltIn,
  /** Any built-in that can be reached from an object by reflection, such as its prototype. */
  Reflection,
}

/** A name, the id of a private symbol, or one of the groups below. */
export type FieldKey = string | number;

export enum Group {
  /** Keys that spell numbers. Also a box's value, a set's members and an iterator's items. */
  Elements = -1,
  /** What `undefined`, `null`, `true` and `false` spell. */
  Oddballs = -2,
  Symbols = -3,
  /** Private names that are made at run time. */
  Privates = -4,
  // These are internal: no key names them.
  Keys = -5,
  Values = -6,
  Getter = -7,
  Setter = -8,
  /** What a short array starts with: this for item 0, and counting down for the others. */
  FirstPosition = -9,
}

export function isInternal(key: FieldKey): boolean {
  return typeof key === "number" && key <= Group.Keys;
}

export function isPrivate(key: FieldKey): boolean {
  return typeof key === "number" && (key >= 0 || key === Group.Privates);
}

export class Thing {
  readonly fields = new Map<FieldKey, Variable>();
  readonly prototype = new Variable();
  /** What may have been made its prototype since it turned wild. */
  readonly adopted = new Variable();
  /** Read by whatever depends on the two flags below. */
  readonly state = new Variable();
  /** Code that inference does not follow may hold it, and read and assign its properties. */
  isEscaped = false;
  /** Anything may have been done to it. */
  isWild = false;
  /** Where those came about, for explaining. */
  escapedAt = NO_POSITION;
  wildAt = NO_POSITION;
  /** The keys that it has whenever the program can look. */
  readonly definite = new Set<FieldKey>();
  /** The keys that are not enumerable, and so can only be read by name. */
  readonly hidden = new Set<FieldKey>();
  /** The keys in its first slots from birth, if it has a static shape. */
  layout: readonly StaticKey[] | undefined;
  /** For a closure. */
  flow: Flow | undefined;
  /** For a built-in. */
  cell: ObjectCell | undefined;
  /** For a typed array, its constructor's name. */
  variety = "";
  /** For an array or a typed array, its bit of `ValueType.likely`. */
  sort = 0;
  /** For the instances of a class. */
  plan: ClassPlan | undefined;
  /** For an array, how many of the items it starts with are followed one by one. */
  positionCount = 0;

  constructor(
    readonly id: number,
    readonly form: Form,
  ) {}
}

/** The things that a value is known or predicted to be, less what it would take reflection to get. */
export function expectedThings({ things }: ValueType): readonly Thing[] {
  return things.some(isReflection) ? things.filter((thing) => !isReflection(thing)) : things;
}

export function isReflection({ form }: Thing): boolean {
  return form === Form.Reflection;
}
