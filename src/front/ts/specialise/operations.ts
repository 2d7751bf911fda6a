/** Picks the code for a dynamic operation. */
import { Dynamic } from "../../../ir/dynamic.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { expectedThings, Form } from "../infer/things.ts";
import {
  ARRAY_SORT,
  isLikely,
  isOnly,
  Kind,
  mayBe,
  sortsOf,
  type ValueType,
} from "../infer/value-type.ts";
import { emitOperator } from "./arithmetic.ts";
import { emitCall, emitConstruct } from "./calls.ts";
import {
  emitArrayStep,
  emitElementRead,
  emitElementWrite,
  emitLikelyStart,
  emitLikelyStep,
} from "./elements.ts";
import {
  emitGlobalRead,
  emitNamedRead,
  emitNamedWrite,
  emitSymbolAccess,
  requireObject,
  staticKeyOf,
} from "./fields.ts";
import { emitMaking } from "./objects.ts";
import type { Site } from "./site.ts";
import { emitTest } from "./tests.ts";

/** The operations that are only ever a call, with how many of their operands it takes. */
const CALLED = new Map<Dynamic, readonly [string, number]>([
  [Dynamic.DefineMethod, ["defineHidden", 3]],
  [Dynamic.DefineAccessor, ["defineGetterOrSetter", 5]],
  [Dynamic.GetFor, ["getOnBehalf", 3]],
  [Dynamic.PrototypeOf, ["prototypeOfOrdinary", 1]],
  [Dynamic.StartIteration, ["startIteration", 2]],
  [Dynamic.CloseIteration, ["closeIteration", 1]],
  [Dynamic.AbortIteration, ["abortIteration", 1]],
]);

function isWalkOfArray({ operation, operands, result, isWarm }: Site): boolean {
  const isArray = ({ things }: ValueType): boolean =>
    things.length > 0 &&
    [Form.Array, Form.TypedArray].some((sort) => things.every(({ form }) => form === sort));
  const [{ type }] = operands;
  if (operation !== Dynamic.StartIteration) return isWarm && type.kinds === 0 && isArray(type);
  return result.kinds === 0 && isArray(result) && isArray(type) && !mayBe(type, ~Kind.Missing);
}

function isLikelyWalkOfArray({ emitter, operands: [{ type }] }: Site): boolean {
  if (!emitter.isBetting || sortsOf(type) !== ARRAY_SORT) return false;
  return (
    !isLikely(type, Kind.String) && expectedThings(type).every(({ form }) => form === Form.Array)
  );
}

function hasSymbolKey({ operation, operands, isWarm }: Site): boolean {
  return isWarm && (operation >= Dynamic.GetPrivate || isOnly(operands[1].type, Kind.Symbol));
}

/** Gives its value in any representation, or `NO_VALUE` for undefined. */
export function emitOperation(site: Site, isCallee: boolean): Value {
  const { emitter, operation, operands } = site;
  const call = (name: string, count: number): Value =>
    emitter.callRuntime(
      name,
      operands.slice(0, count).map((operand) => emitter.boxed(operand)),
    );
  if (operation >= Dynamic.StartIteration && isWalkOfArray(site)) {
    if (operation === Dynamic.StepIteration) return emitArrayStep(site);
    if (operation === Dynamic.StartIteration) requireObject(site, () => call("startIteration", 2));
    return operation === Dynamic.StartIteration ? operands[0].value : NO_VALUE;
  }
  if (operation >= Dynamic.StartIteration && isLikelyWalkOfArray(site)) {
    if (operation === Dynamic.StartIteration)
      return emitLikelyStart(site, () => call("startIteration", 2));
    if (operation === Dynamic.StepIteration)
      return emitLikelyStep(site, () => call("stepIteration", 2));
  }
  const called = CALLED.get(operation);
  if (called !== undefined) return call(...called);
  if (operation <= Dynamic.Boolean) return emitOperator(site);
  if (operation <= Dynamic.In) return emitTest(site);
  switch (operation) {
    case Dynamic.Get:
    case Dynamic.GetPrivate: {
      const key = staticKeyOf(site);
      if (key !== undefined) return emitNamedRead(site, key, isCallee);
      if (hasSymbolKey(site)) return emitSymbolAccess(site);
      return operation === Dynamic.Get ? emitElementRead(site) : call("getPrivateMember", 2);
    }
    case Dynamic.Set:
    case Dynamic.SetSloppy:
    case Dynamic.Define:
    case Dynamic.SetPrivate:
    case Dynamic.DefinePrivate: {
      const key = staticKeyOf(site);
      if (key !== undefined) emitNamedWrite(site, key);
      else if (hasSymbolKey(site)) emitSymbolAccess(site);
      else emitElementWrite(site);
      return NO_VALUE;
    }
    case Dynamic.GetGlobal:
    case Dynamic.GetGlobalOrUndefined:
      return emitGlobalRead(site);
    case Dynamic.Call:
    case Dynamic.TailCall:
      return emitCall(site);
    case Dynamic.Construct:
    case Dynamic.ConstructWithList:
      return emitConstruct(site);
    case Dynamic.StepIteration:
      return call(site.isWarm ? "stepIterationInline" : "stepIteration", 2);
    default:
      return emitMaking(site);
  }
}
