/** How types flow through calls and constructions. */
import { Dynamic } from "../../../ir/dynamic.ts";
import { ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { BodyParameter, FunctionKind, type ScriptFunction, TrailingList } from "../program.ts";
import type { Analysis } from "./analysis.ts";
import { type ClassPlan, instanceOfPlan } from "./classes.ts";
import { type Flow, isOperation, operationBehind } from "./flow.ts";
import { inheritSort, offspringOf } from "./offspring.ts";
import { getProperty, isKeyOfInherited, isUnforeseen, isUntouched, keysOf } from "./properties.ts";
import { followsTrailingList } from "./runtime-calls.ts";
import { Form, isReflection, type Thing, Variable } from "./things.ts";
import {
  FOREIGN,
  isEmpty,
  Kind,
  mayBe,
  NOTHING,
  ofThing,
  restrict,
  UNDEFINED,
  UNKNOWN,
  type ValueType,
  without,
} from "./value-type.ts";

/** Where the arguments start among the operands of `Call`, `TailCall` and `Construct`. */
export const FIRST_ARGUMENT = 3;

export function isClass({ kind }: ScriptFunction): boolean {
  return kind === FunctionKind.BaseConstructor || kind === FunctionKind.DerivedConstructor;
}

function enterBody(
  analysis: Analysis,
  flow: Flow,
  receiver: ValueType,
  newTarget: ValueType,
  values: readonly ValueType[],
): ValueType {
  const { fn } = flow;
  const { parameterCount, trailingList, kind } = flow.script as ScriptFunction;
  const types = [ofThing(flow.closure as Thing), receiver, newTarget];
  for (let index = 0; index < parameterCount; index++) types.push(values[index] ?? UNDEFINED);
  if (trailingList !== TrailingList.None) {
    types.push(UNKNOWN);
    passList(analysis, flow, values.slice(trailingList === TrailingList.Rest ? parameterCount : 0));
  }
  for (const [index, type] of types.entries())
    analysis.write(flow.variable(fn.parameter(ENTRY, index)), type);
  analysis.reach(flow, ENTRY);
  analysis.noteCall(flow);
  if (kind < FunctionKind.Generator) return analysis.read(flow.result);
  analysis.expose(flow.result);
  return FOREIGN;
}

/** A default constructor's arguments are followed one by one up to here, and together after it. */
const LISTED_ARGUMENTS = 12;

function passList(analysis: Analysis, flow: Flow, values: readonly ValueType[]): void {
  const { fn } = flow;
  flow.followsList ??= followsTrailingList(
    analysis,
    flow,
    fn.parameter(ENTRY, fn.parameterCount(ENTRY) - 1),
  );
  for (const type of values) {
    analysis.write(flow.trailing, type);
    if (!flow.followsList) analysis.escape(type);
  }
  if (flow.script?.kind !== FunctionKind.DerivedConstructor) return;
  for (let index = 0; index < LISTED_ARGUMENTS; index++) {
    flow.listed[index] ??= new Variable();
    analysis.write(flow.listed[index], values[index] ?? UNDEFINED);
  }
}

/** What `ConstructWithList` passes: enough arguments for any of the callees. */
function listedArguments(analysis: Analysis, flow: Flow, callee: ValueType): ValueType[] {
  const any = analysis.join(analysis.read(flow.trailing), UNDEFINED);
  analysis.read((flow.closure as Thing).state);
  const counts = callee.things.map(({ flow: target }) => {
    const script = target?.script;
    if (script === undefined) return 1;
    return script.trailingList === TrailingList.None
      ? script.parameterCount
      : Math.max(script.parameterCount, LISTED_ARGUMENTS) + 1;
  });
  return Array.from(
    { length: Math.max(mayBe(callee, Kind.Foreign) ? LISTED_ARGUMENTS + 1 : 0, ...counts) },
    (_, index) =>
      index < flow.listed.length && !flow.closure?.isEscaped
        ? analysis.read(flow.listed[index])
        : any,
  );
}

function callForeign(analysis: Analysis, values: readonly ValueType[]): ValueType {
  for (const type of values) analysis.escape(type);
  return UNKNOWN;
}

function callTargets(
  analysis: Analysis,
  callee: ValueType,
  receiver: ValueType,
  values: readonly ValueType[],
): ValueType {
  const results = callee.things.map((thing) => {
    const { flow } = thing;
    if (flow !== undefined) {
      return isClass(flow.script as ScriptFunction)
        ? NOTHING
        : enterBody(analysis, flow, receiver, UNDEFINED, values);
    }
    if (thing === analysis.inherited) {
      // It may define a getter on its receiver, or give the getter of `__proto__`.
      analysis.makeWild(receiver, NOTHING);
      return analysis.join(callForeign(analysis, values), ofThing(analysis.reflection));
    }
    if (thing.form === Form.Reflection) analysis.escapeThing(thing);
    else if (thing.form !== Form.BuiltIn) return NOTHING;
    return analysis.builtIns.call(thing, receiver, values, false);
  });
  if (mayBe(callee, Kind.Foreign)) results.push(callForeign(analysis, [receiver, ...values]));
  return analysis.joinAll(results);
}

/** A call that the runtime makes, as of a getter or a callback. */
export function callValue(
  analysis: Analysis,
  callee: ValueType,
  receiver: ValueType,
  values: readonly ValueType[],
): ValueType {
  for (const { flow } of callee.things) if (flow !== undefined) flow.isEntered = true;
  return callTargets(analysis, callee, receiver, values);
}

/** The `Get` that a call takes its callee from, if that is a method of its receiver. */
function methodLookupOf({ fn }: Flow, call: Value): Value {
  const lookup = operationBehind(fn, fn.argument(call, 0));
  const isMethod =
    isOperation(fn, lookup, Dynamic.Get) && fn.argument(lookup, 0) === fn.argument(call, 2);
  return isMethod ? lookup : NO_VALUE;
}

export function evaluateCall(
  analysis: Analysis,
  flow: Flow,
  inst: Value,
  operands: readonly ValueType[],
): ValueType {
  const [callee, , receiver] = operands;
  const values = operands.slice(FIRST_ARGUMENT);
  const lookup = methodLookupOf(flow, inst);
  if (lookup === NO_VALUE) return callTargets(analysis, callee, receiver, values);
  // Each method sees only the receivers that it is found on.
  const key = analysis.typeAt(flow, flow.fn.argument(lookup, 1), flow.fn.blockOf(lookup));
  const results = receiver.things
    .filter(
      (thing) =>
        thing !== analysis.inherited ||
        isKeyOfInherited(analysis, key) ||
        !isUntouched(analysis, analysis.heirOf("ObjectPrototype"), keysOf(key) ?? []),
    )
    .map(ofThing)
    .map((one) => callTargets(analysis, getProperty(analysis, one, key), one, values));
  const rest = restrict(receiver, ~Kind.Missing, []);
  if (isEmpty(rest)) return analysis.joinAll(results);
  // Beside things that predict the method, its name is left out of it.
  const method =
    mayBe(rest, Kind.Foreign) && isUnforeseen(rest) && !isUnforeseen(receiver)
      ? restrict(callee, Kind.Foreign, callee.things.filter(isReflection))
      : getProperty(analysis, rest, key);
  return analysis.joinAll([...results, callTargets(analysis, method, rest, values)]);
}

/** Whether a `Construct` of this function hands it an instance that was planned. */
export function isPlannedConstruction(flow: Flow, inst: Value, { plan }: Flow): boolean {
  if (plan === undefined) return false;
  if (flow.plan?.superCall === inst) return flow.plan.parent === plan;
  return flow.fn.argument(inst, 0) === flow.fn.argument(inst, 2);
}

export function evaluateConstruct(
  analysis: Analysis,
  flow: Flow,
  inst: Value,
  operands: readonly ValueType[],
): ValueType {
  const { fn } = flow;
  const [callee, , newTarget] = operands;
  const isListed = isOperation(fn, inst, Dynamic.ConstructWithList);
  const values = isListed
    ? listedArguments(analysis, flow, callee)
    : operands.slice(FIRST_ARGUMENT);
  const isPlainNew = fn.argument(inst, 0) === fn.argument(inst, 2);
  const constructForeign = (): ValueType => {
    callForeign(analysis, [
      newTarget,
      ...values,
      isListed ? analysis.read(flow.trailing) : NOTHING,
    ]);
    return FOREIGN;
  };
  const results = callee.things.map((thing) => {
    const target = thing.flow;
    if (thing.form === Form.BuiltIn && isPlainNew) {
      return restrict(analysis.builtIns.call(thing, UNDEFINED, values, true), Kind.Foreign);
    }
    if (target === undefined || !isPlannedConstruction(flow, inst, target)) {
      analysis.escapeThing(thing);
      const foreign = constructForeign();
      if (target === undefined) {
        if (!isPlainNew) inheritSort(analysis, thing, newTarget);
        return foreign;
      }
      // It has escaped, but what it is passed and what it makes are still predictions.
      const maker = isPlainNew ? ofThing(thing) : newTarget;
      const made = offspringOf(analysis, maker);
      const isDerived = target.script?.kind === FunctionKind.DerivedConstructor;
      const returned = enterBody(analysis, target, isDerived ? NOTHING : made, maker, values);
      const replacements = restrict(
        returned,
        0,
        returned.things.filter(({ isEscaped }) => isEscaped),
      );
      return analysis.joinAll([foreign, made, replacements]);
    }
    let self = instanceOfPlan(analysis, target.plan as ClassPlan);
    if (!isPlainNew) {
      self = analysis.read(flow.variable(fn.parameter(ENTRY, BodyParameter.This)));
      const isBase = target.script?.kind === FunctionKind.BaseConstructor;
      if (isBase && mayBe(self, Kind.Hole)) self = analysis.join(without(self, Kind.Hole), FOREIGN);
    }
    const returned = enterBody(
      analysis,
      target,
      self,
      isPlainNew ? ofThing(thing) : newTarget,
      values,
    );
    // A constructor that returns the instance it was handed says nothing of other callers' ones.
    const isSelf = target.plan?.returnsInstance === true && !mayBe(returned, Kind.Foreign);
    if (returned.kinds === 0 && returned.things.length === 0) return NOTHING;
    if (isSelf) return without(self, Kind.Hole);
    const others = restrict(returned, Kind.Foreign);
    return mayBe(returned, ~Kind.Foreign)
      ? analysis.join(others, without(self, Kind.Hole))
      : others;
  });
  if (mayBe(callee, Kind.Foreign)) {
    results.push(constructForeign());
    if (!isPlainNew) results.push(offspringOf(analysis, newTarget));
  }
  return analysis.joinAll(results);
}
