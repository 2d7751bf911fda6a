/** The entries of functions: from the convention that all of them share to each body's own. */
import { Func } from "../../../ir/function.ts";
import { ENTRY, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Reference } from "../image/cells.ts";
import { isClass } from "../infer/calls.ts";
import type { Flow } from "../infer/flow.ts";
import { FOREIGN, UNKNOWN } from "../infer/value-type.ts";
import { ENTRY_SIGNATURE } from "../managed.ts";
import { BodyParameter, FunctionKind, type ScriptFunction, TrailingList } from "../program.ts";
import {
  allocateInstance,
  type BodyCall,
  callBody,
  constructWith,
  invokeBody,
  returnFromTailCall,
  TAIL_COUNT_SHIFT,
  undefinedOperand,
} from "./calls.ts";
import type { Convention } from "./conventions.ts";
import { Emitter, type Operand } from "./emitter.ts";
import type { Statics } from "./statics.ts";

export function makeEntries(statics: Statics): void {
  const { analysis } = statics;
  const { module } = analysis.image;
  const define = ({ id }: Reference, build: (emitter: Emitter) => void): void => {
    const fn = new Func(module.target, id, ENTRY_SIGNATURE, build === buildTrap ? 16 : 64);
    build(new Emitter(statics, fn));
    module.globals[id].body = fn;
  };
  for (const [flow, { entry, constructEntry }] of statics.functions) {
    if (!isClass(flow.script as ScriptFunction) && analysis.isReached(flow)) {
      const isUsed = statics.isVisible(flow) || flow.isEntered;
      define(entry, isUsed ? (emitter) => buildCallEntry(emitter, flow) : buildTrap);
    }
    if (constructEntry !== undefined)
      define(constructEntry, (emitter) => buildConstructEntry(emitter, flow));
  }
  for (const [role, global] of statics.sharedEntries)
    define(global, role === "unused" ? buildTrap : buildSharedConstructEntry);
}

function buildTrap(emitter: Emitter): void {
  emitter.emit(Op.Trap, Type.Void);
}

function buildSharedConstructEntry(emitter: Emitter): void {
  const [callee, newTarget, ...passed] = emitter.fn.parameters(ENTRY);
  const instance = emitter.callRuntime("makeRareInstance", [newTarget]);
  const entry = emitter.loadField(callee, "JSFunction", "entry");
  const values = [callee, instance, ...passed];
  const { value, status } = emitter.callAddress(entry, ENTRY_SIGNATURE, values, true);
  emitter.check(status);
  emitter.returnNormally(emitter.callRuntime("constructedValue", [value, instance]));
}

/** Takes the arguments, before anything else can use the place where the later ones wait. */
function takeArguments(emitter: Emitter, flow: Flow): Pick<BodyCall, "callee" | "values" | "list"> {
  const { analysis, statics } = emitter;
  const [callee, , count, ...direct] = emitter.fn.parameters(ENTRY);
  const { parameterCount, trailingList } = flow.script as ScriptFunction;
  const { kept } = statics.conventions.get(flow) as Convention;
  const values = Array.from({ length: parameterCount }, (_, index): Operand => {
    const natural = BodyParameter.FirstNamed + index;
    if (!kept.includes(natural)) return undefinedOperand(emitter);
    const value =
      direct[index] ?? emitter.callRuntime("extraArgument", [count, emitter.int(index)]);
    return { type: analysis.unnarrowedType(flow, flow.fn.parameter(ENTRY, natural)), value };
  });
  let list: Value | undefined;
  if (kept.includes(BodyParameter.FirstNamed + parameterCount)) {
    const start = emitter.int(trailingList === TrailingList.Rest ? parameterCount : 0);
    list = emitter.callRuntime("collectArguments", [count, ...direct, start]);
  }
  emitter.callRuntime("checkStack");
  return { callee: { type: FOREIGN, value: callee }, values, list };
}

function buildCallEntry(emitter: Emitter, flow: Flow): void {
  const [, receiver, count] = emitter.fn.parameters(ENTRY);
  const receiverType = emitter.analysis.unnarrowedType(
    flow,
    flow.fn.parameter(ENTRY, BodyParameter.This),
  );
  const call = {
    ...takeArguments(emitter, flow),
    receiver: { type: receiverType, value: receiver },
    newTarget: undefinedOperand(emitter),
  };
  if (emitter.statics.conventions.get(flow)?.countsTailCalls) {
    const tailCount = emitter.withConstant(Op.LShr, count, TAIL_COUNT_SHIFT);
    returnFromTailCall(emitter, callBody(emitter, flow, { ...call, tailCount }));
    emitter.unreachable();
  } else {
    emitter.returnNormally(emitter.boxed(invokeBody(emitter, flow, call)));
  }
}

function buildConstructEntry(emitter: Emitter, flow: Flow): void {
  const [callee, newTarget] = emitter.fn.parameters(ENTRY);
  const taken = takeArguments(emitter, flow);
  const isDerived = flow.script?.kind === FunctionKind.DerivedConstructor;
  const unplanned = (): Value =>
    isDerived ? emitter.hole() : emitter.callRuntime("makeRareInstance", [newTarget]);
  const { plan } = flow;
  const instance =
    plan === undefined
      ? unplanned()
      : emitter.withFallback(
          Type.Ref,
          (otherwise) => {
            emitter.expect(emitter.binary(Op.Eq, callee, newTarget), otherwise);
            return allocateInstance(emitter, plan, unplanned);
          },
          unplanned,
        );
  const call = {
    ...taken,
    receiver: { type: FOREIGN, value: instance },
    newTarget: { type: UNKNOWN, value: newTarget },
  };
  emitter.returnNormally(constructWith(emitter, flow, call));
}
