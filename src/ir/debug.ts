/**
 * What a front end says of its source for a debugger, in no particular language or format. The code
 * is tied to it by positions alone: a variable is known by the position of its name.
 */

export type Encoding =
  "boolean" | "signed" | "unsigned" | "signed char" | "unsigned char" | "float" | "complex";

/** Null stands for `void`. */
export type DebugType =
  BaseType | DerivedType | ArrayType | FunctionType | RecordType | Enumeration;

export interface BaseType {
  readonly kind: "base";
  readonly name: string;
  readonly size: number;
  readonly encoding: Encoding;
}

export interface DerivedType {
  readonly kind: "pointer" | "const" | "volatile" | "restrict" | "atomic" | "typedef";
  /** Only a typedef has one. */
  readonly name: string;
  readonly target: DebugType | null;
}

export interface ArrayType {
  readonly kind: "array" | "vector";
  readonly target: DebugType | null;
  /** Negative if it is not known. */
  readonly length: number;
}

export interface FunctionType {
  readonly kind: "function";
  readonly target: DebugType | null;
  readonly parameters: readonly (DebugType | null)[];
  readonly isVariadic: boolean;
  readonly hasPrototype: boolean;
}

export interface DebugMember {
  readonly name: string;
  readonly type: DebugType | null;
  readonly offset: number;
  /** For a bit-field: from the low bit of the byte at its offset. */
  readonly bits: { readonly shift: number; readonly width: number } | null;
}

export interface RecordType {
  readonly kind: "struct" | "union";
  readonly name: string;
  readonly position: number;
  /** Negative if it is incomplete. */
  readonly size: number;
  readonly members: DebugMember[];
}

export interface Enumeration {
  readonly kind: "enum";
  readonly name: string;
  readonly position: number;
  readonly target: BaseType;
  readonly constants: readonly { readonly name: string; readonly value: number | bigint }[];
}

export interface DebugVariable {
  readonly name: string;
  readonly position: number;
  readonly type: DebugType | null;
  readonly isParameter: boolean;
  /** The number of its global, if it has static storage. */
  readonly global?: number;
}

/** A function's outermost scope has no parent. */
export interface DebugScope {
  readonly parent: DebugScope | null;
  readonly variables: DebugVariable[];
}

export interface DebugFunction {
  readonly name: string;
  /** Null in a language whose types mean nothing to a debugger. */
  readonly type: FunctionType | null;
  readonly scope: DebugScope;
}

export class DebugUnit {
  /** By the numbers of globals. A function that is not listed still has its lines. */
  readonly functions = new Map<number, DebugFunction>();
  readonly variables: DebugVariable[] = [];
  /** Those to describe even if no variable has them. */
  readonly types = new Set<DebugType | null>();
  /** The innermost scope around a position, unless that is the function's own. */
  readonly scopes = new Map<number, DebugScope>();

  constructor(
    /** The source file, and the folder that relative paths start from. */
    readonly name: string,
    readonly folder: string,
    /** What to call a file. */
    readonly mapPath: (path: string) => string,
  ) {}
}
