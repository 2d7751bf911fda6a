/**
 * The form in which functions are explored: three-address instructions on registers and memory.
 * A routine refers to no tree and no type, so a whole program's worth of them stays small.
 */
import type { SourceMap } from "../../source/source-map.ts";
import type { Block } from "../flow/graph.ts";
import type { LibraryFunction } from "../library.ts";
import type { Summary } from "./summary.ts";
import type { Value } from "./values.ts";

/** A register if it is not negative, and otherwise the complement of an index into `constants`. */
export type Operand = number;
export const NO_REGISTER = -1;

export enum Op {
  /** A null pointer. */
  Null,
  Unknown,
  Copy,
  /** The address of `entity`. */
  Global,
  /** The address of the variable `number`. */
  Variable,
  /** Stack memory that lasts as long as anything points at it. */
  Temporary,
  /** `first + second * number` */
  Index,
  /** `number` is an `ExprKind`. */
  Arithmetic,
  Convert,
  /** From `size` bytes at `first + number`. Bit-fields make both fractions. */
  Load,
  Store,
  Zero,
  /** Follows `first`, but reads nothing yet. */
  Touch,
  /** From here on, nothing is known of who has `first`. */
  Escape,
  /** Likewise for the pointers that lie in what `first` points at. */
  Share,
  /** What `first` points at is overwritten with who knows what. */
  Blur,
  /** Of `entity`, or else of `first`. `number` is 0 if the result is ignored. */
  Call,
  /** The life of the variable `number` starts, or ends. */
  Begin,
  Expire,
  /** The registers from `number` up are dead. What nothing holds any longer has leaked. */
  Sweep,
  Return,
}

/** What a type says of its values. */
export enum Range {
  Signed,
  Unsigned,
  Boolean,
}

export enum Passing {
  Pointer = 1,
  /** The callee may not write through it. */
  Constant = 2,
  /** To `void`: the callee may want only the address. */
  Untyped = 4,
  /** Among the variable arguments, and no string. */
  Incidental = 8,
  NonNull = 16,
}

export interface Argument {
  readonly operand: Operand;
  /** A set of `Passing`s. */
  readonly passing: number;
  readonly name: string;
  /** For a pointer: the size of what it points at. */
  readonly size: number;
}

export class Instruction {
  result = NO_REGISTER;
  first: Operand = 0;
  second: Operand = 0;
  number = 0;
  size = 0;
  range = Range.Signed;
  isPointer = false;
  /** It advances a variable, and so may count the turns of a loop. For an access: it is volatile. */
  isUnsteady = false;
  /** Of the pointer that is followed. */
  name = "";
  /** Of the place or variable that is assigned. */
  target = "";
  /** Some path has run it without a fault. */
  isPassed = false;
  entity: Entity | null = null;
  /** A function that returns a struct takes a place for it, after all the others. */
  args: readonly Argument[] | null = null;

  constructor(
    readonly op: Op,
    readonly position: number,
  ) {}
}

export enum TestKind {
  Equal,
  NotEqual,
  Less,
  NotLess,
  Switch,
}

export interface Test {
  readonly kind: TestKind;
  readonly first: Operand;
  readonly second: Operand;
  readonly isUnsigned: boolean;
  /** The function's own text, and not a macro, asks whether a pointer is null. */
  readonly doubtsPointer: boolean;
  /** A macro makes the choice, and may allow for more than can happen where it is used. */
  readonly isInMacro: boolean;
  /** The bounds of each case. */
  readonly cases: readonly (readonly [number, number])[];
  readonly position: number;
  /** What is assumed on the way to the first successor, and to the last. */
  readonly ifTrue: string;
  readonly ifFalse: string;
}

export type RoutineBlock = Block<Instruction, Test>;

/** The variables that are in registers, innermost first. */
export interface Binding {
  readonly outer: Binding | null;
  readonly register: number;
  lastBlock: number;
}

export interface Routine {
  readonly sources: SourceMap;
  readonly isMain: boolean;
  readonly blocks: readonly RoutineBlock[];
  /** By block: how many registers are in use at its start, and by which variables. */
  readonly heights: readonly number[];
  readonly bindings: readonly (Binding | null)[];
  /** They arrive in the first registers. */
  readonly parameters: readonly Range[];
  readonly constants: readonly Value[];
  /** The functions that it mentions. */
  readonly callees: readonly Entity[];
}

/** A function or static object of the program. Units share those that have external linkage. */
export class Entity {
  /** Several programs that are checked together may each define one name. */
  readonly routines: Routine[] = [];
  summary: Summary | null = null;
  library: LibraryFunction | null = null;
  isFunction = false;
  /** It writes to no memory. */
  isPure = false;
  /** The functions that may release its result, as its declaration says. */
  releasers: readonly string[] = [];
  mayFail = true;
  /** The argument that it releases, if some function names it as a deallocator. */
  releasedArgument = -1;

  constructor(
    readonly id: number,
    readonly name: string,
  ) {}
}
