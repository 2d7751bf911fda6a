/**
 * The IR's upper level: the operations of JavaScript that are worth reasoning about, with ECMA-262's
 * meaning. Operands are `ref`s unless said. A key may be any value, which the operation converts;
 * a *name* is a static atom or symbol.
 *
 * One that can throw gives `Result` 0, its value, and `Result` 1, its status, as a call does.
 */
import type { Builder } from "./builder.ts";
import { NO_VALUE, type Value } from "./ids.ts";
import { Op } from "./ops.ts";
import { Type } from "./types.ts";

export enum Dynamic {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Power,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  ShiftRightUnsigned,
  Negate,
  BitNot,
  /** Of the result of `ToNumeric`, as is `Decrement`. */
  Increment,
  Decrement,
  ToNumber,
  ToNumeric,
  ToString,
  /** For a key that must be converted once, or at a set moment. */
  ToKey,
  /** Joins any number of strings. */
  Concatenate,
  TypeOf,
  /** From an `i32` of 0 or 1. */
  Boolean,

  // Tests give an `i32` of 0 or 1.
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  LooseEquals,
  StrictEquals,
  IsTruthy,
  IsNullish,
  IsHole,
  /** (value, constructor) */
  InstanceOf,
  /** (key, object) */
  In,

  /** (object, key) */
  Get,
  /** (object, key, value), in strict code. */
  Set,
  SetSloppy,
  /** (object, key, value): an enumerable, writable, configurable property, as a field is. */
  Define,
  /** As `Define`, but not enumerable. */
  DefineMethod,
  /** (object, key, getter or undefined, setter or undefined, whether enumerable as a boolean) */
  DefineAccessor,
  /** (object, key, receiver): reads from an object on behalf of another, as `super.key` does. */
  GetFor,
  /** (ordinary object) */
  PrototypeOf,
  /** (object, private symbol). Each throws if the member is missing, or is defined twice. */
  GetPrivate,
  /** (object, private symbol, value) */
  SetPrivate,
  DefinePrivate,
  /** (name): a property of the global object, which throws if there is none. */
  GetGlobal,
  /** (name): for `typeof`. */
  GetGlobalOrUndefined,

  /** (name, value, name, value...): the names differ, and none is an index. */
  MakeObject,
  /** (items...), any of which may be the hole. */
  MakeArray,
  /** (items...): a `ValueList`, to hand to the runtime. */
  MakeList,
  /** (a function's address, captured values...) */
  MakeClosure,
  /** (constructor's closure, parent or the hole): joins them, and gives the new prototype. */
  MakeClass,
  /** (closure, its function's address, `i32` index) */
  Captured,
  /** (value) */
  MakeBox,
  /** (box), which may be a static one. */
  ReadBox,
  /** (box, value) */
  WriteBox,
  /** (value, name): gives the value, or throws a ReferenceError for the hole. */
  CheckInitialized,

  /** (receiver): what `this` is in a sloppy function. */
  SloppyThis,

  /** (callee, a name for it in the error if it is no function, receiver, arguments...) */
  Call,
  /** As `Call`, where the function goes on to return what the call gives, with nothing between. */
  TailCall,
  /** (callee, a name for it, new.target, arguments...) */
  Construct,
  /** As `Construct`, with the function's own trailing list in place of the arguments. */
  ConstructWithList,

  // A plain array is walked with no iterator, so the caller counts the steps taken, from 0.
  /** (iterable, a name for it): gives a source for the three below. */
  StartIteration,
  /** (source, count): the next value, or the hole when there is none. */
  StepIteration,
  /** (source, count): leaves early, other than by an exception. */
  CloseIteration,
  /** (source, count): leaves because of an exception, which has been taken; ignores another. */
  AbortIteration,
}

export interface DynamicInfo {
  readonly result: Type;
  readonly throws: boolean;
}

const VALUE = { result: Type.Ref, throws: false };
const VALUE_OR_THROW = { result: Type.Ref, throws: true };
const TEST = { result: Type.I32, throws: false };
const TEST_OR_THROW = { result: Type.I32, throws: true };
const EFFECT = { result: Type.Void, throws: false };

export function dynamicInfo(operation: Dynamic): DynamicInfo {
  switch (operation) {
    case Dynamic.TypeOf:
    case Dynamic.Boolean:
    case Dynamic.PrototypeOf:
    case Dynamic.MakeObject:
    case Dynamic.MakeArray:
    case Dynamic.MakeList:
    case Dynamic.MakeClosure:
    case Dynamic.Captured:
    case Dynamic.MakeBox:
    case Dynamic.ReadBox:

    case Dynamic.SloppyThis:
      return VALUE;
    case Dynamic.StrictEquals:
    case Dynamic.IsTruthy:
    case Dynamic.IsNullish:
    case Dynamic.IsHole:
      return TEST;
    case Dynamic.WriteBox:

    case Dynamic.AbortIteration:
      return EFFECT;
    default:
      // One with no value of its own, such as `Set`, gives undefined.
      return operation >= Dynamic.Less && operation <= Dynamic.In ? TEST_OR_THROW : VALUE_OR_THROW;
  }
}

/** The name in the IR's text form, such as `make_closure`. */
export function dynamicName(operation: Dynamic): string {
  return Dynamic[operation].replace(/\B[A-Z]/g, "_$&").toLowerCase();
}

export function findDynamic(name: string): Dynamic | undefined {
  const key = name.replace(/(?:^|_)([a-z])/g, (_, letter: string) => letter.toUpperCase());
  const operation: unknown = Dynamic[key as keyof typeof Dynamic];
  return typeof operation === "number" && dynamicName(operation) === name ? operation : undefined;
}

export interface DynamicResults {
  readonly value: Value;
  /** `NO_VALUE` if the operation cannot throw. Otherwise the caller must branch on it next. */
  readonly status: Value;
}

export function emitDynamic(
  builder: Builder,
  operation: Dynamic,
  operands: readonly Value[],
): DynamicResults {
  const { result, throws } = dynamicInfo(operation);
  const type = throws ? Type.Void : result;
  const inst = builder.emitWithArguments(Op.Dynamic, type, NO_VALUE, operands, operation);
  if (!throws) return { value: inst, status: NO_VALUE };
  return { value: builder.result(inst, 0, result), status: builder.result(inst, 1, Type.I32) };
}
