/** The checks that a build can ask for, and the names that gcc and clang give them. */
import type { Module } from "../../ir/module.ts";

export enum Check {
  /** Bounds and lifetimes, by the shadow. */
  Address = 1 << 0,
  /** Comes with `Address`. */
  Uninitialised = 1 << 1,
  Leak = 1 << 2,
  Null = 1 << 3,
  Alignment = 1 << 4,
  Overflow = 1 << 5,
  ShiftCount = 1 << 6,
  ShiftedValue = 1 << 7,
  Division = 1 << 8,
  Unreachable = 1 << 9,
  /** Those that need the runtime's own heap. */
  Memory = Address | Uninitialised | Leak,
  Undefined = Null | Alignment | Overflow | ShiftCount | ShiftedValue | Division | Unreachable,
  All = Memory | Undefined,
}

/** The checks of a sanitizer, or undefined if Quern has no such one. */
export function checksNamed(name: string): number | undefined {
  switch (name) {
    case "all":
      return Check.All;
    case "address":
      return Check.Address | Check.Leak;
    case "memory":
      return Check.Uninitialised;
    case "leak":
      return Check.Leak;
    case "undefined":
      return Check.Undefined;
    case "null":
      return Check.Null;
    case "alignment":
      return Check.Alignment;
    case "signed-integer-overflow":
      return Check.Overflow;
    case "shift":
      return Check.ShiftCount | Check.ShiftedValue;
    case "shift-exponent":
      return Check.ShiftCount;
    case "shift-base":
      return Check.ShiftedValue;
    case "integer-divide-by-zero":
      return Check.Division;
    case "unreachable":
      return Check.Unreachable;
    default:
      return undefined;
  }
}

export function withoutChecks(checks: number, unwanted: number): number {
  const left = checks & ~unwanted;
  return left & Check.Address ? left : left & ~Check.Uninitialised;
}

/** Every checked module declares it. */
export const THREAD_SYMBOL = "__checked_thread";

/** The files of the runtime, all of whose members a program needs. */
export function runtimeArchives(checksMemory: boolean): string[] {
  return checksMemory ? ["libchecked.a", "libchecked-memory.a"] : ["libchecked.a"];
}

/** The same for modules whose flags are no longer known; none if they are not checked. */
export function runtimeArchivesFor(modules: readonly Module[]): string[] {
  const names = (symbol: string): boolean =>
    modules.some((module) => module.find(symbol) !== undefined);
  return names(THREAD_SYMBOL) ? runtimeArchives(names("__checked_add_module")) : [];
}

/** What a function of the C library does through one pointer parameter, as its prototype shows. */
export interface PointerUse {
  /** It reads a string. */
  readonly isText: boolean;
  /** How many bytes must be there, if it is not null. */
  readonly size: number;
  readonly mayWrite: boolean;
}

export interface LibraryFunction {
  readonly name: string;
  /** Null for a parameter that is no pointer to data. */
  readonly parameters: readonly (PointerUse | null)[];
}

/** What the pass needs to know beyond the IR. Functions go by their symbols. */
export interface CheckRequest {
  readonly checks: number;
  /** The checks that a function has asked to be spared. */
  readonly exemptions: ReadonlyMap<string, number>;
  readonly library: ReadonlyMap<string, LibraryFunction>;
}
