/** Machine-level code for calls and for `new`: direct where the callee is known or predicted. */
import { Dynamic } from "../../../ir/dynamic.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { BET, General, measuredFlags } from "../../../ir/odds.ts";
import { Op, TailCall } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { FIRST_ARGUMENT, isClass, isPlannedConstruction } from "../infer/calls.ts";
import { type ClassPlan, isTentative } from "../infer/classes.ts";
import type { Flow } from "../infer/flow.ts";
import { Form, isReflection, type Thing } from "../infer/things.ts";
import {
  FOREIGN,
  Kind,
  mayBe,
  ofThing,
  UNDEFINED,
  UNKNOWN,
  type ValueType,
} from "../infer/value-type.ts";
import { type CallResults, DIRECT_ARGUMENTS, ENTRY_SIGNATURE } from "../managed.ts";
import { BodyParameter, FunctionKind, type ScriptFunction, TrailingList } from "../program.ts";
import { type Convention, directTargets, mayCallIndirectly } from "./conventions.ts";
import { type Emitter, Merge, type Operand } from "./emitter.ts";
import { intrinsicFor } from "./intrinsics.ts";
import { asResult, type Site } from "./site.ts";

/** The count of tail calls travels above that of the arguments. */
export const TAIL_COUNT_SHIFT = 32;

export function undefinedOperand(emitter: Emitter): Operand {
  return { type: UNDEFINED, value: emitter.tagged(undefined) };
}

/** What a body is called with, in the order of `BodyParameter` and then its arguments. */
export interface BodyCall {
  readonly callee: Operand;
  readonly receiver: Operand;
  readonly newTarget: Operand;
  readonly values: readonly Operand[];
  /** The trailing list, if it is made already. */
  readonly list?: Value;
  readonly tailCount?: Value;
}

export function callBody(emitter: Emitter, target: Flow, call: BodyCall): CallResults {
  const { kept, signature, countsTailCalls } = emitter.statics.conventions.get(
    target,
  ) as Convention;
  const { parameterCount, trailingList, body } = target.script as ScriptFunction;
  const operandAt = (index: number): Operand => {
    if (index < BodyParameter.FirstNamed)
      return [call.callee, call.receiver, call.newTarget][index];
    const named = index - BodyParameter.FirstNamed;
    if (named < parameterCount) return call.values[named] ?? undefinedOperand(emitter);
    const listed = call.values.slice(trailingList === TrailingList.Rest ? parameterCount : 0);
    return {
      type: UNKNOWN,
      value: call.list ?? emitter.list(listed.map((operand) => emitter.boxed(operand))),
    };
  };
  const values = kept.map((index, at) =>
    emitter.as(signature.parameters[at].type, operandAt(index)),
  );
  if (countsTailCalls) values.push(call.tailCount ?? emitter.int(0));
  const results = emitter.callAddress(emitter.addressOf(body), signature, values, true);
  if (emitter.heat !== undefined)
    emitter.fn.heat?.set(emitter.fn.first(results.value), emitter.heat);
  return results;
}

/** Calls a body, and gives its result as an operand. */
export function invokeBody(emitter: Emitter, target: Flow, call: BodyCall): Operand {
  const { value, status } = callBody(emitter, target, call);
  emitter.check(status);
  const isPlain =
    emitter.analysis.isSolved && (target.script as ScriptFunction).kind < FunctionKind.Generator;
  return { type: isPlain ? target.result.type : UNKNOWN, value };
}

/** Returns what a call has just given, so that it can be a jump. */
export function returnFromTailCall(emitter: Emitter, { value, status }: CallResults): void {
  emitter.fn.setFlags(emitter.fn.first(value), TailCall.Allowed);
  emitter.return([value, status]);
  emitter.continueUnreachable();
}

function enter(
  emitter: Emitter,
  entry: Value,
  callee: Value,
  receiver: Value,
  values: readonly Value[],
  tailCount = NO_VALUE,
): CallResults {
  if (values.length > emitter.image.runtimeNumber("MOST_ARGUMENTS")) {
    emitter.callRuntime("throwRangeError", [emitter.tagged("Maximum call stack size exceeded")]);
  }
  for (let index = DIRECT_ARGUMENTS; index < values.length; index++) {
    emitter.callRuntime("setExtraArgument", [emitter.int(index), values[index]]);
  }
  let count = emitter.int(values.length);
  if (tailCount !== NO_VALUE)
    count = emitter.binary(Op.Or, emitter.withConstant(Op.Shl, tailCount, TAIL_COUNT_SHIFT), count);
  const direct = Array.from(
    { length: DIRECT_ARGUMENTS },
    (_, index) => values[index] ?? emitter.tagged(undefined),
  );
  return emitter.callAddress(entry, ENTRY_SIGNATURE, [callee, receiver, count, ...direct], true);
}

/** Goes on if the callee is the thing; else to the block that it gives, with these flags. */
function testCallee({ emitter }: Site, callee: Value, thing: Thing, flags: number): Block {
  const otherwise = emitter.fn.addBlock();
  const constant = emitter.statics.constantOf(ofThing(thing));
  if (constant !== undefined) {
    emitter.guard(emitter.binary(Op.Eq, callee, emitter.tagged(constant.value)), otherwise, flags);
    return otherwise;
  }
  if (flags !== 0) emitter.noteFallback(otherwise, flags);
  emitter.expectInstance(callee, "JSFunction", otherwise);
  const info = emitter.tagged(emitter.statics.staticsOf(thing.flow as Flow).info);
  const isThing = emitter.binary(Op.Eq, emitter.loadField(callee, "JSFunction", "info"), info);
  emitter.guard(isThing, otherwise, flags);
  return otherwise;
}

const NOT_CELLS = Kind.Missing | Kind.Boolean | Kind.Integer;

/** Tries each target in turn, and then `other` with whatever is left. */
function dispatch(
  site: Site,
  targets: readonly Thing[],
  direct: (thing: Thing) => Value,
  other: (rest: ValueType) => Value,
  /** Whether `other` serves the targets too. */
  isGeneral: boolean,
): Value {
  const { emitter } = site;
  const { type } = site.operands[0];
  const callee = emitter.boxed(site.operands[0]);
  const rest = { ...type, things: type.things.filter((thing) => !targets.includes(thing)) };
  const merge = new Merge(emitter, site.representation);
  const { isBetting } = emitter;
  const isPredicted = isGeneral && isBetting && mayBe(type, Kind.Foreign) && targets.length > 0;
  const isSure = isPredicted && emitter.isForeseeing && rest.things.every(isReflection);
  for (const thing of targets) {
    const isLast = thing === targets.at(-1) && rest.things.length === 0;
    if (isLast && rest.kinds === 0) {
      merge.arrive(direct(thing));
      return merge.finish();
    }
    let otherwise: Block;
    if (isLast && !mayBe(rest, ~NOT_CELLS)) {
      otherwise = emitter.fn.addBlock();
      emitter.expect(emitter.isCell(callee), otherwise);
    } else {
      const flags = isSure && thing === targets.at(-1) ? BET : General.Second | measuredFlags(2, 1);
      otherwise = testCallee(site, callee, thing, isPredicted ? flags : 0);
    }
    merge.arrive(direct(thing));
    emitter.atEnd(otherwise);
  }
  emitter.isBetting &&= !isSure;
  merge.arrive(other(rest));
  emitter.isBetting = isBetting;
  return merge.finish();
}

/** For a call that never returns. */
function nothing({ emitter, representation }: Site): Value {
  return emitter.fn.zero(representation);
}

function isInTailChain({ operation, tailCount }: Site): boolean {
  return operation === Dynamic.TailCall && tailCount !== NO_VALUE;
}

function nextTailCount({ emitter, tailCount }: Site): Value {
  return emitter.callRuntime("countTailCall", [tailCount]);
}

/** For a callee that is known by now to be one of the function's closures. */
export function callDirectly(site: Site, target: Flow): Value {
  const { emitter, flow, operands } = site;
  const [callee, , receiver, ...values] = operands;
  emitter.statics.noteDirectCall(flow, target);
  const call = { callee, receiver, newTarget: undefinedOperand(emitter), values };
  if (!isInTailChain(site) || !emitter.statics.conventions.get(target)?.countsTailCalls) {
    return emitter.as(site.representation, invokeBody(emitter, target, call));
  }
  returnFromTailCall(
    emitter,
    callBody(emitter, target, { ...call, tailCount: nextTailCount(site) }),
  );
  return nothing(site);
}

export function emitCall(site: Site): Value {
  const { emitter, operands } = site;
  const { analysis } = emitter;
  const [callee, name, receiver] = operands;
  const values = operands.slice(FIRST_ARGUMENT);
  const scripts = directTargets(callee.type, emitter.isForeseeing).filter((thing) =>
    analysis.isReached(thing.flow as Flow),
  );
  const wasBetting = emitter.isBetting;
  const intrinsics = callee.type.things.filter((thing) => intrinsicFor(site, thing) !== undefined);

  const general = (rest: ValueType, value = emitter.boxed(callee)): Value => {
    const isFunction = ({ form, cell }: Thing): boolean =>
      form === Form.Closure || cell?.kind === "JSFunction";
    if (rest.things.length === 0 && !mayBe(rest, Kind.Foreign)) {
      emitter.callRuntime("throwUncallable", [name.value]);
      return nothing(site);
    }
    for (const thing of rest.things) if (thing.flow !== undefined) thing.flow.isEntered = true;
    const boxed = [receiver, ...values].map((operand) => emitter.boxed(operand));
    if (rest.kinds !== 0 || !rest.things.every(isFunction)) {
      const isInline = site.isWarm && emitter.isBetting === wasBetting;
      emitter.callRuntime(isInline ? "checkCallee" : "checkRareCallee", [value, name.value]);
    }
    const tailCount =
      isInTailChain(site) && mayCallIndirectly(callee.type) ? nextTailCount(site) : NO_VALUE;
    const entry = emitter.loadField(value, "JSFunction", "entry");
    const results = enter(emitter, entry, value, boxed[0], boxed.slice(1), tailCount);
    if (tailCount !== NO_VALUE) {
      returnFromTailCall(emitter, results);
      return nothing(site);
    }
    emitter.check(results.status);
    return asResult(site, results.value);
  };

  const direct = (thing: Thing): Value =>
    thing.flow === undefined
      ? (intrinsicFor(site, thing)?.(() => general(ofThing(thing))) as Value)
      : callDirectly(site, thing.flow);
  const isGeneral = scripts.every(({ isEscaped }) => isEscaped);
  return dispatch(site, [...scripts, ...intrinsics], direct, general, isGeneral);
}

/** `unplanned` gives what the constructor is handed if a tentative plan does not hold. */
export function allocateInstance(emitter: Emitter, plan: ClassPlan, unplanned: () => Value): Value {
  const shape = emitter.statics.shapeOf(plan.instance);
  const allocate = (): Value =>
    emitter.allocateWithLayout(emitter.tagged(shape), emitter.int(shape.size));
  if (!isTentative(plan)) return allocate();
  const confirmed = (otherwise: Block): Value => {
    emitter.expect(emitter.callRuntime("isPlannedShape", [emitter.tagged(shape)]), otherwise);
    return allocate();
  };
  const confirming = (otherwise: Block): Value => {
    emitter.expect(emitter.callRuntime("confirmPlan", [emitter.tagged(shape)]), otherwise);
    return allocate();
  };
  const general = (): Value => emitter.withFallback(Type.Ref, confirming, unplanned);
  return emitter.isBetting ? emitter.withShortCut(Type.Ref, true, confirmed, general) : general();
}

/** Runs a constructor's body on `instance`, and gives what `new` does. */
export function constructWith(emitter: Emitter, target: Flow, call: BodyCall): Value {
  const returned = invokeBody(emitter, target, call);
  if (target.script?.kind === FunctionKind.DerivedConstructor) return emitter.boxed(returned);
  const mayReplace = returned.type.things.length > 0 || mayBe(returned.type, Kind.Foreign);
  if (!mayReplace) return call.receiver.value;
  return emitter.callRuntime("constructedValue", [emitter.boxed(returned), call.receiver.value]);
}

export function argumentsFromList(
  emitter: Emitter,
  target: Flow,
  list: Value,
): Pick<BodyCall, "values" | "list"> {
  const { parameterCount, trailingList } = target.script as ScriptFunction;
  const values = Array.from({ length: parameterCount }, (_, index) => ({
    type: emitter.analysis.unnarrowedType(
      target,
      target.fn.parameter(ENTRY, BodyParameter.FirstNamed + index),
    ),
    value: emitter.callRuntime("listedArgument", [list, emitter.int(index)]),
  }));
  if (trailingList !== TrailingList.Rest) return { values, list };
  return { values, list: emitter.callRuntime("listedRest", [list, emitter.int(parameterCount)]) };
}

function makeInstance(emitter: Emitter, newTarget: Value, isWarm: boolean): Value {
  if (!emitter.isBetting)
    return emitter.callRuntime(isWarm ? "makeInstance" : "makeRareInstance", [newTarget]);
  const usual = (otherwise: Block): Value => {
    const shape = emitter.loadField(emitter.layoutOf(newTarget), "Shape", "instanceShape");
    emitter.guard(emitter.binary(Op.Ne, shape, emitter.tagged(undefined)), otherwise, BET);
    emitter.guard(emitter.not(emitter.loadField(shape, "Shape", "wantedSlots")), otherwise, BET);
    return emitter.allocateWithLayout(shape, emitter.loadField(shape, "Layout", "size"));
  };
  return emitter.withFallback(Type.Ref, usual, () =>
    emitter.callRuntime("makeRareInstance", [newTarget]),
  );
}

function listOf({ operation, operands }: Site): Value | undefined {
  return operation === Dynamic.ConstructWithList ? operands[FIRST_ARGUMENT].value : undefined;
}

/** For a callee that is known by now to be one of the constructor's closures. */
export function constructDirectly(site: Site, target: Flow): Value {
  const { emitter, flow, inst, operands } = site;
  const [callee, , newTarget, ...values] = operands;
  const list = listOf(site);
  emitter.statics.noteDirectCall(flow, target);
  const isDerived = target.script?.kind === FunctionKind.DerivedConstructor;
  const unplanned = (): Value =>
    isDerived
      ? emitter.hole()
      : makeInstance(
          emitter,
          newTarget.value,
          site.isWarm && !isPlannedConstruction(flow, inst, target),
        );
  let instance: Value;
  if (!isPlannedConstruction(flow, inst, target)) {
    instance = unplanned();
  } else if (flow.plan?.superCall !== inst) {
    instance = allocateInstance(emitter, target.plan as ClassPlan, unplanned);
  } else {
    const given = site.operandOf(flow.fn.parameter(ENTRY, BodyParameter.This));
    const keep = (otherwise: Block): Value => {
      if (mayBe(given.type, Kind.Hole) && !isDerived)
        emitter.expect(emitter.isCell(given.value), otherwise);
      return given.value;
    };
    instance = emitter.withFallback(Type.Ref, keep, unplanned);
  }
  const given = list === undefined ? { values } : argumentsFromList(emitter, target, list);
  return constructWith(emitter, target, {
    callee,
    receiver: { type: FOREIGN, value: instance },
    newTarget,
    ...given,
  });
}

export function emitConstruct(site: Site): Value {
  const { emitter, flow, inst, operands } = site;
  const [callee, name, newTarget] = operands;
  const values = operands.slice(FIRST_ARGUMENT);
  const list = listOf(site);
  const isConstructor = ({ flow: target }: Thing): boolean =>
    target?.script !== undefined &&
    emitter.analysis.isReached(target) &&
    (isClass(target.script) || target.script.kind === FunctionKind.Ordinary);
  const constructors = callee.type.things.filter(isConstructor);
  // A planned instance can only be made here, so those are always tested for.
  const targets = constructors.filter(
    (thing) => constructors.length <= 2 || isPlannedConstruction(flow, inst, thing.flow as Flow),
  );

  const direct = (thing: Thing): Value => constructDirectly(site, thing.flow as Flow);
  const general = (): Value => {
    const boxed = [callee, newTarget, ...values].map((operand) => emitter.boxed(operand));
    const entry = emitter.callRuntime("constructEntryOf", [boxed[0], name.value]);
    if (list !== undefined)
      return emitter.callRuntime("constructWithList", [boxed[0], list, boxed[1]]);
    const { value, status } = enter(emitter, entry, boxed[0], boxed[1], boxed.slice(2));
    emitter.check(status);
    return value;
  };
  return dispatch(
    { ...site, representation: Type.Ref },
    targets,
    direct,
    general,
    targets.every(({ isEscaped }) => isEscaped),
  );
}
