/**
 * What names refer to, and the translation unit that holds them. All declarations of one entity
 * share one object, which ends up with their composite type and all of their attributes.
 */
import type { BitField, Tag, Type } from "../types/type.ts";
import { type Contract, NO_CONTRACT } from "./contract.ts";
import type { Expr, Integer } from "./expressions.ts";
import type { BlockStatement, Statement } from "./statements.ts";

export enum DeclarationKind {
  Local,
  Global,
  Typedef,
  Constant,
}

/** A parameter or automatic variable, or (with an empty name) a temporary of the checker's. */
export class Local {
  readonly kind = DeclarationKind.Local;
  /** Its place in `FunctionDefinition.locals`. */
  index = -1;
  align: number;
  /** Its address, or that of a part of it, is taken, if only by the decay of an array. */
  isAddressTaken = false;
  /** How often it is named, unevaluated operands included. */
  referenceCount = 0;
  isParameter = false;
  /** A parameter that is a pointer only by adjustment. */
  isWrittenAsArray = false;
  isRegister = false;
  /** The machine register named by `register int x asm("...")`, or empty. */
  asmRegister = "";
  /** A set of `Attribute`s. */
  attributes = 0;
  /** The value of a `const` scalar with a constant initialiser, which GNU C lets constants use. */
  constant: Expr | null = null;

  constructor(
    readonly name: string,
    readonly position: number,
    public type: Type,
  ) {
    this.align = type.align;
  }
}

/** Attributes that are either there or not. */
export enum Attribute {
  Weak = 1 << 0,
  Used = 1 << 1,
  NoInline = 1 << 2,
  AlwaysInline = 1 << 3,
  NoReturn = 1 << 4,
  /** Also set on `setjmp`, `vfork` and their kin. */
  ReturnsTwice = 1 << 5,
  Cold = 1 << 6,
  Const = 1 << 7,
  Pure = 1 << 8,
  Malloc = 1 << 9,
  /** Callers may assume nothing from the body (`noipa`). */
  Opaque = 1 << 10,
  NoStackProtector = 1 << 11,
  Common = 1 << 12,
  NoCommon = 1 << 13,
  /** `aliasOf` is the resolver that returns this function's address. */
  Ifunc = 1 << 14,
  /** Some declaration says `inline`. */
  Inline = 1 << 15,
  GnuInline = 1 << 16,
  Unused = 1 << 17,
  Deprecated = 1 << 18,
  WarnUnusedResult = 1 << 19,
  Packed = 1 << 20,
  TransparentUnion = 1 << 21,
  MayAlias = 1 << 22,
  MsAbi = 1 << 23,
  MustTail = 1 << 24,
  Fallthrough = 1 << 25,
  WeakReference = 1 << 26,
  Constexpr = 1 << 27,
  /** Its body passes on its own variable arguments, so each call needs a copy of it. */
  ForwardsArguments = 1 << 28,
  NoDiscard = 1 << 29,
  Retain = 1 << 30,
}

export type Visibility = "default" | "hidden" | "protected" | "internal";
export type TlsModel = "global-dynamic" | "local-dynamic" | "initial-exec" | "local-exec";

/**
 * A function that takes a `printf` or `scanf` format, or that returns a translation of one
 * (`format_arg`). Arguments count from 1.
 */
export interface FormatAttribute {
  readonly style: "printf" | "scanf" | "translated";
  readonly formatIndex: number;
  /** 0 if the values come as a `va_list`. */
  readonly firstValueIndex: number;
}

/** The ways in which a global has been declared so far. */
export enum Declared {
  Explicitly = 1,
  /** At file scope, with `extern` or without `inline`. */
  NotOnlyInline = 2,
  InlineWithoutExtern = 4,
  DefinedExternInline = 8,
  /** With an initialiser or a body, which may still be being read. */
  Defined = 16,
  /** By a call made without any declaration. */
  Implicitly = 32,
  /** As a library function whose calls are expanded in place, as those of `alloca` must be. */
  AsBuiltin = 64,
}

/** The priority of a constructor or destructor that states none. */
export const DEFAULT_PRIORITY = 65536;

/** How a function that is nested, or has nested ones, is tied to the others. */
export class Nesting {
  readonly children: Nesting[] = [];
  /** The variables of enclosing functions that it needs, in the order of `closure`. */
  readonly captured = new Set<Local>();
  /** It captures something, and is not only called directly. */
  isAddressTaken = false;
  /** Its labels that have a `landing`, by the body or statement expression that they lie in. */
  readonly landings = new Map<Expr | Statement, Label[]>();

  constructor(
    /** These two are null for a function at file scope. */
    readonly parent: Global | null,
    /** The hidden variable of the parent's that holds the addresses of `captured`. */
    readonly closure: Local | null,
  ) {}
}

const NO_NAMES: readonly string[] = [];

/** A function, or an object of static or thread storage: static locals and literals too. */
export class Global {
  readonly kind = DeclarationKind.Global;
  /**
   * Its place in `TranslationUnit.globals`, or -1 if nothing needs it. Where asm labels give
   * several globals one symbol, they all have the index of the one that is listed.
   */
  index = -1;
  /**
   * The name in the object file: the asm label if there is one, `name.N`
   * for a static local, and `.L...` for a literal.
   */
  symbol: string;
  isNeeded = false;
  /** It has external linkage. */
  isExternal = false;
  isThreadLocal = false;
  /** A string literal, whose bytes may be shared with an equal one. */
  isString = false;
  isReferenced = false;
  /** What `aligned` or `_Alignas` asked for, or 0. The type's alignment holds if it is greater. */
  align = 0;
  /** A set of `Attribute`s. */
  attributes = 0;
  section = "";
  importModule = "";
  importName = "";
  exportName = "";
  /** Null where the source does not say. */
  visibility: Visibility | null = null;
  tlsModel: TlsModel | null = null;
  constructorPriority: number | null = null;
  destructorPriority: number | null = null;

  // At most one of these three is set; with none, it is defined in another unit.
  definition: FunctionDefinition | null = null;
  data: StaticData | null = null;
  aliasOf: Global | null = null;

  /** The definition is only for inlining: the symbol itself is defined in another unit. */
  isInlineOnly = false;
  /** An object defined without an initialiser, which `-fcommon` makes a common symbol. */
  isTentative = false;
  /** The globals that its body or initialiser mentions. */
  uses: Global[] | null = null;
  format: FormatAttribute | null = null;
  /** The sanitizers named by `no_sanitize` and its kin. */
  sparedChecks: readonly string[] = NO_NAMES;
  contract: Contract = NO_CONTRACT;
  nesting: Nesting | null = null;
  /** A set of `Declared`. */
  declared = 0;

  constructor(
    readonly name: string,
    public position: number,
    public type: Type,
  ) {
    this.symbol = name;
  }
}

export function isNested({ nesting }: Global): boolean {
  return nesting !== null && nesting.parent !== null;
}

/** Whether it uses an enclosing function's variables, or a nested one uses its own. */
export function sharesVariables({ nesting }: Global): boolean {
  return (
    nesting !== null && [nesting, ...nesting.children].some(({ captured }) => captured.size > 0)
  );
}

export interface Typedef {
  readonly kind: DeclarationKind.Typedef;
  readonly name: string;
  readonly position: number;
  readonly type: Type;
}

/** An enumerator. */
export interface Constant {
  readonly kind: DeclarationKind.Constant;
  readonly name: string;
  readonly position: number;
  type: Type;
  readonly value: Integer;
  readonly tag: Tag;
  mayBeUnused: boolean;
}

export type Declaration = Local | Global | Typedef | Constant;

/**
 * Work to do on leaving a scope. The pending ones form a chain, innermost first: a jump performs
 * those that are pending where it starts and not at its destination.
 */
export interface Cleanup {
  readonly outer: Cleanup | null;
  /** The length of the chain, this one included. */
  readonly depth: number;
  readonly local: Local;
  /** The call that `cleanup` asked for. If `local` is a variable-length array, free it after. */
  readonly call: Expr | null;
}

/** A named label, or (with an empty name) a `case` or `default`. */
export class Label {
  isDefined = false;
  mayBeUnused = false;
  isReferenced = false;
  isAddressTaken = false;
  /** The innermost cleanup pending at the label. */
  cleanup: Cleanup | null = null;
  /** If a nested function jumps here: the buffer of its `longjmp`, and the call of `setjmp`. */
  landing: { readonly buffer: Local; readonly test: Expr } | null = null;

  constructor(
    readonly name: string,
    public position: number,
    /** Its place in `FunctionDefinition.labels`. */
    readonly index: number,
    readonly owner: Global,
  ) {}
}

export interface FunctionDefinition {
  /** As they are passed: those of an old-style definition are promoted, and the body converts. */
  readonly parameters: readonly Local[];
  /** All of them, parameters included. */
  readonly locals: readonly Local[];
  readonly labels: readonly Label[];
  /** That of `main` ends in its implied `return 0`. */
  readonly body: BlockStatement;
  readonly endPosition: number;
  /** The length of the body, as a guide to how much room its code will need. */
  readonly tokenCount: number;
}

/** Stores `value`, by its own type, at `offset`. A value of array type is an lvalue to copy. */
export interface InitializerEntry {
  readonly offset: number;
  readonly bitField: BitField | null;
  readonly value: Expr;
}

/**
 * How an automatic object gets its first value. The constants of a large one come as a single
 * entry that copies a hidden global. A scalar has one entry, and `zeroFill` false.
 */
export interface Initializer {
  /** Clear the whole object first. */
  readonly zeroFill: boolean;
  /** In order; a later one may overwrite part of an earlier one. */
  readonly entries: readonly InitializerEntry[];
}

/** `size` bytes at `offset` hold the address of `target`, less that of `minus`, plus `addend`. */
export interface Relocation {
  readonly offset: number;
  /** The size of a pointer, except in a difference of labels. */
  readonly size: number;
  readonly target: Global | Label;
  readonly minus: Label | null;
  readonly addend: number;
}

export interface StaticData {
  /** That of the type, or more if a flexible array member is initialised. */
  readonly size: number;
  /** The first bytes; the rest, possibly all, are zero. */
  readonly bytes: Uint8Array;
  /** Sorted by offset. */
  readonly relocations: readonly Relocation[];
}

export interface TopLevelAsm {
  readonly position: number;
  readonly text: string;
}

/**
 * What `optimize`, as an attribute or a pragma, has asked for. Each only gives a meaning to what had
 * none, so it may hold for the whole unit.
 */
export interface RequestedOptions {
  wrapsSigned?: true;
  strictAliasing?: false;
}

export interface TranslationUnit {
  /** What the object file needs: whatever it exports or must keep, and all that those mention. */
  readonly globals: readonly Global[];
  /** Every named global that the unit defines, static locals too, needed or not. */
  readonly definitions: readonly Global[];
  /** Everything declared at file scope, needed or not. */
  readonly declarations: readonly Declaration[];
  readonly asm: readonly TopLevelAsm[];
  /** The function types that pointers are converted to from types that are called differently. */
  readonly castFunctionTypes: readonly Type[];
  readonly requestedOptions: RequestedOptions;
}
