/**
 * Whether a program may hand a computed string to `eval`, `Function` or their kin, and so needs an
 * open world in the VM. It may if it takes one of them, or any `constructor` but that of `this`,
 * and does more than look at it. One that gets at them some other way meets an EvalError.
 */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Func } from "../../../ir/function.ts";
import { ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import type { Constant } from "../image/cells.ts";
import type { Image } from "../image/image.ts";
import { BodyParameter } from "../program.ts";
import { Flow, forEachUse, isOperation, operationBehind } from "./flow.ts";

const COMPILERS: readonly Constant[] = ["eval", "Function"];
/** Properties by which a function can be called, or that lead back to one. */
const WAYS_ON: readonly Constant[] = ["call", "apply", "bind", "constructor"];
const LOOKS = [
  Dynamic.TypeOf,
  Dynamic.LooseEquals,
  Dynamic.StrictEquals,
  Dynamic.IsTruthy,
  Dynamic.IsNullish,
  Dynamic.InstanceOf,
];

/** The module's functions must be in SSA form. */
export function mayReachCompiler(image: Image): boolean {
  return image.module.globals.some(({ body }) => body !== null && usesCompiler(image, body));
}

function usesCompiler(image: Image, fn: Func): boolean {
  const [direct, constantCall] = ["evaluateDirectly", "isBuiltInNamed"].map(
    (name) => image.runtimeFunction(name).id,
  );
  const calleeOf = (inst: Value): number =>
    fn.op(inst) === Op.Call ? fn.immediate(fn.first(inst)) : -1;
  const taken = new Set<Value>();
  const compiledEarly = new Set<Value>();
  let hasDirectCall = false;
  forEachUse(new Flow(fn, undefined), (value, user, index) => {
    hasDirectCall ||= calleeOf(user) === direct;
    if (!mayBeCompiler(image, fn, operationBehind(fn, value)) || fn.op(user) === Op.Result) return;
    if (calleeOf(user) === constantCall) compiledEarly.add(value);
    else if (!onlyLooks(image, fn, user, index)) taken.add(value);
  });
  return hasDirectCall || [...taken].some((value) => !compiledEarly.has(value));
}

function mayBeCompiler(image: Image, fn: Func, inst: Value): boolean {
  if (readsGlobal(image, fn, inst, COMPILERS)) return true;
  if (!isOperation(fn, inst, Dynamic.Get)) return false;
  const object = fn.argument(inst, 0);
  const key = image.constantOf(fn, fn.argument(inst, 1));
  if (key?.value === "constructor") return !isThis(fn, object);
  if (key !== undefined) return COMPILERS.includes(key.value);
  if (image.cellNamedBy(fn, object)?.id === image.runtimeCell("GlobalObject").id) return true;
  return readsGlobal(image, fn, operationBehind(fn, object), ["globalThis", "global"]);
}

function readsGlobal(image: Image, fn: Func, inst: Value, names: readonly Constant[]): boolean {
  if (inst === NO_VALUE || !isOperation(fn, inst, Dynamic.GetGlobal)) return false;
  return names.includes(image.constantOf(fn, fn.argument(inst, 0))?.value);
}

function isThis(fn: Func, value: Value): boolean {
  if (isOperation(fn, value, Dynamic.SloppyThis)) return true;
  return fn.parameters(ENTRY)[BodyParameter.This] === value;
}

function onlyLooks(image: Image, fn: Func, user: Value, index: number): boolean {
  if (LOOKS.some((operation) => isOperation(fn, user, operation))) return true;
  if (index !== 0 || !isOperation(fn, user, Dynamic.Get)) return false;
  const key = image.constantOf(fn, fn.argument(user, 1));
  return key !== undefined && !WAYS_ON.includes(key.value);
}
