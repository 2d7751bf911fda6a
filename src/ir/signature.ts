/**
 * How a function is called, described without any one CPU's convention. Signatures are immutable
 * and may be shared. A back end's `abi` rewrites them into its own terms after inlining.
 *
 * An aggregate travels as a pointer. As an argument, the call copies it, and the callee's parameter
 * points to its own copy. As a result, the caller passes the address of memory that nothing else
 * can see as an extra first argument, and `Return` has no operand.
 */
import { Type } from "./types.ts";

/** How an integer narrower than a register is to be widened where the convention widens it. */
export enum Extension {
  None,
  Sign,
  Zero,
  /**
   * Not passed at all. A safepoint's last two arguments are such: where its frame's masked slots
   * start, and its mask and site. See src/opt/managed/frames.ts.
   */
  FrameMap,
  /** A nested function's static chain, passed in a register that no argument uses. */
  Chain,
}

export interface Leaf {
  readonly offset: number;
  readonly type: Type;
}

export interface Aggregate {
  readonly size: number;
  readonly alignment: number;
  /**
   * The scalars inside, which overlap for a union; bit-fields appear as the bytes they cover.
   * Empty above `LARGEST_DESCRIBED_AGGREGATE`.
   */
  readonly leaves: readonly Leaf[];
  /** A complex number, which some conventions treat apart from a struct of two. */
  readonly isComplex: boolean;
  /** Whether it holds floats of one format, or vectors of one size, and nothing else. */
  readonly isUniform: boolean;
  /**
   * Whether it comes down to one or two integers or floats of at most eight bytes each, with no
   * union, vector or pointer. A bit-field counts as one, however many leaves it has.
   */
  readonly isFlat: boolean;
  /** The alignment that its members ask for, which an attribute on the whole does not change. */
  readonly memberAlignment: number;
}

/** No convention passes anything larger in registers. */
export const LARGEST_DESCRIBED_AGGREGATE = 64;

export interface Parameter {
  /** `Ptr` for an aggregate. */
  readonly type: Type;
  readonly extension: Extension;
  readonly aggregate: Aggregate | null;
}

export enum Convention {
  Default,
  Microsoft,
  /** Only once lowered: the first parameter is the result's address, in a register of its own. */
  ResultAddress,
}

export interface Signature {
  /** At a call, one for each argument, the variable ones too; never the result's address. */
  readonly parameters: readonly Parameter[];
  /** Any number of scalars, or one aggregate. */
  readonly results: readonly Parameter[];
  /** How many parameters come before the `...`, or `NOT_VARIADIC`. */
  readonly fixedCount: number;
  readonly convention: Convention;
}

export const NOT_VARIADIC = -1;

export function scalar(type: Type, extension = Extension.None): Parameter {
  return { type, extension, aggregate: null };
}

/** The signature of a plain function of scalars; `Void` for no result. */
export function scalarSignature(parameters: readonly Type[], result: Type): Signature {
  return {
    parameters: parameters.map((type) => scalar(type)),
    results: result === Type.Void ? [] : [scalar(result)],
    fixedCount: NOT_VARIADIC,
    convention: Convention.Default,
  };
}

/** How many of a call's parameters are really passed. */
export function passedCount({ parameters }: Signature): number {
  const count = parameters.length;
  return count > 1 && parameters[count - 1].extension === Extension.FrameMap ? count - 2 : count;
}

export function returnsAggregate(signature: Signature): boolean {
  return signature.results.length === 1 && signature.results[0].aggregate !== null;
}

/** The types of a call's arguments, and of the entry block's parameters. */
export function argumentTypes(signature: Signature): Type[] {
  const types = signature.parameters.map((parameter) => parameter.type);
  return returnsAggregate(signature) ? [Type.Ptr, ...types] : types;
}

/** The types of the operands of `Return`. */
export function resultTypes(signature: Signature): Type[] {
  return returnsAggregate(signature) ? [] : signature.results.map((result) => result.type);
}

/** The type of a `Call` instruction itself. */
export function callType(signature: Signature): Type {
  const { results } = signature;
  return results.length === 1 && results[0].aggregate === null ? results[0].type : Type.Void;
}
