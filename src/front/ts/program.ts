/**
 * What lowering makes of a program, and `specialise` turns into machine-level IR.
 *
 * Any function of the module may hold dynamic operations. Those that JavaScript can call are listed
 * here; their bodies have a natural signature, and `specialise` adds the entries, the check of the
 * stack and the `FunctionInfo`. A body's address appears only as an operand of dynamic operations.
 * Every other function, such as `js.main` or the body of a module, is called in the ordinary way.
 */
import type { Global, Module } from "../../ir/module.ts";
import { Convention, NOT_VARIADIC, type Signature, scalar } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import type { ScriptObserver } from "./observer.ts";
import type { Patterns } from "./regexp/patterns.ts";

export enum FunctionKind {
  /** An arrow function, a method or an accessor. */
  Method,
  /** Made by `function`. Under `new`, it is handed a fresh object, and may return any value. */
  Ordinary,
  /** As `Ordinary`, but only `new` may call it. */
  BaseConstructor,
  /** Its `this` starts as the hole. It must return the finished object, or throw. */
  DerivedConstructor,
  Generator,
  Async,
  AsyncGenerator,
}

/** What a body takes after its named parameters, as a `ValueList` that it may keep. */
export enum TrailingList {
  None,
  /** The arguments past the named ones. */
  Rest,
  /** Every argument, for `arguments`. */
  All,
}

export interface ScriptFunction {
  /** Has the signature that `bodySignature` gives. */
  readonly body: Global;
  readonly kind: FunctionKind;
  /** Its `name` and `length` properties. */
  readonly name: string;
  readonly length: number;
  readonly isStrict: boolean;
  /** What `toString` gives. */
  readonly source: string;
  /** The text that `source` is part of, and where in it that starts, if it is known. */
  readonly place?: { readonly text: object; readonly start: number };
  readonly parameterCount: number;
  readonly trailingList: TrailingList;
}

/** The functions of one file, to be compiled with no knowledge of the rest of the program. */
export interface ProgramPart {
  readonly bodies: readonly Global[];
  /** The globals from this number on are its own too. */
  readonly firstAdded: number;
  /** The static boxes that others read and only it writes, and those that others may write. */
  readonly exported: readonly number[];
  readonly imported: readonly number[];
}

export interface ScriptProgram {
  readonly module: Module;
  /** Runs it. If it is text that is compiled at run time, gives the function that runs it. */
  readonly main: Global;
  readonly functions: readonly ScriptFunction[];
  /** Whether code that was not compiled with it can reach its objects and its global variables. */
  readonly isOpenWorld: boolean;
  /** Whether each function but `main` has a position in its file, and only that file makes its closures. */
  readonly isDivisible?: boolean;
  /** If it is only a part of a program. */
  readonly part?: ProgramPart;
  /** Its regular expression literals, if they may be given machine code. */
  readonly patterns?: Patterns;
  readonly observer?: ScriptObserver;
}

/** Its own globals are among these. In the VM, a module also holds what was added before. */
export function globalsOf({ module, main, part }: ScriptProgram): Global[] {
  if (part !== undefined) return [...part.bodies, ...module.globals.slice(part.firstAdded)];
  return module.globals.slice(main.id);
}

/** A body's parameters start with these. `NewTarget` is undefined in a plain call. */
export enum BodyParameter {
  Callee,
  This,
  NewTarget,
  FirstNamed,
}

/** All parameters are `ref`s, and the results are the value and the status. */
export function bodySignature(parameterCount: number, trailingList: TrailingList): Signature {
  const listCount = trailingList === TrailingList.None ? 0 : 1;
  const length = BodyParameter.FirstNamed + parameterCount + listCount;
  return {
    parameters: Array.from({ length }, () => scalar(Type.Ref)),
    results: [scalar(Type.Ref), scalar(Type.I32)],
    fixedCount: NOT_VARIADIC,
    convention: Convention.Default,
  };
}
