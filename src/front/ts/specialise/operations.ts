/** Picks the code for a dynamic operation. */
import { Dynamic } from "../../../ir/dynamic.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { emitOperator } from "./arithmetic.ts";
import { emitCall, emitConstruct } from "./calls.ts";
import { emitElementRead, emitElementWrite } from "./elements.ts";
import { emitGlobalRead, emitNamedRead, emitNamedWrite, staticKeyOf } from "./fields.ts";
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

/** Gives its value in any representation, or `NO_VALUE` for undefined. */
export function emitOperation(site: Site, isCallee: boolean): Value {
  const { emitter, operation, operands } = site;
  const call = (name: string, count: number): Value =>
    emitter.callRuntime(
      name,
      operands.slice(0, count).map((operand) => emitter.boxed(operand)),
    );
  const called = CALLED.get(operation);
  if (called !== undefined) return call(...called);
  if (operation <= Dynamic.Boolean) return emitOperator(site);
  if (operation <= Dynamic.In) return emitTest(site);
  switch (operation) {
    case Dynamic.Get:
    case Dynamic.GetPrivate: {
      const key = staticKeyOf(site);
      if (key !== undefined) return emitNamedRead(site, key, isCallee);
      return operation === Dynamic.Get ? emitElementRead(site) : call("getPrivateMember", 2);
    }
    case Dynamic.Set:
    case Dynamic.SetSloppy:
    case Dynamic.Define:
    case Dynamic.SetPrivate:
    case Dynamic.DefinePrivate: {
      const key = staticKeyOf(site);
      if (key !== undefined) emitNamedWrite(site, key);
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
