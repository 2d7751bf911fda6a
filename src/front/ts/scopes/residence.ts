/**
 * The last step of the analysis, once modules are linked: when each declared function's closure is
 * made, which uses need a check for the dead zone, and where each variable lives.
 *
 * Closures are flat. One copies a variable that has its only value by then, and shares a box for
 * any other. In code that runs once, every captured variable has a box in the executable instead.
 */
import { boundIdentifiers } from "../parse/nodes.ts";
import {
  type Analysis,
  BEFORE_EVALUATION,
  type Binding,
  BindingKind,
  Evaluating,
  type FunctionScopes,
  type Hoisted,
  NEVER,
  type Reference,
  Residence,
  type Scope,
  ScopeKind,
  Use,
} from "./model.ts";

export function assignResidences(analysis: Analysis): void {
  if (analysis.evaluating !== Evaluating.Early) {
    for (const binding of analysis.global.bindings.values()) binding.isExposed = true;
  }
  for (const code of analysis.functions.values()) examineFunction(code);
  for (const scope of analysis.allScopes) {
    if (scope.hoisted.length > 0) orderFunctions(scope);
    for (const binding of scope.bindings.values()) if (binding.isUsed) placeVariable(binding);
  }
}

function examineFunction(code: FunctionScopes): void {
  const { node, parameters, argumentsObject } = code;
  // Through `arguments.callee` or its own name, a function can be called again.
  const hasSloppyArguments = !parameters.isStrict && argumentsObject?.isUsed === true;
  const namesItself = [...code.name.bindings.values()].some(({ isUsed }) => isUsed);
  if (code.isCalledAtOnce && code.parent?.runsOnce) {
    code.runsOnce = !hasSloppyArguments && !namesItself;
  }
  if (!argumentsObject?.isUsed || !("params" in node)) return;
  code.hasLazyArguments =
    !argumentsObject.isAssigned &&
    !code.body.bindings.has("arguments") &&
    argumentsObject.references.every(({ scope }) => scope.owner === code);
  if (!hasSloppyArguments) return;
  if (!node.params.every(({ type }) => type === "Identifier")) return;
  const named = node.params.map((id) => parameters.binding(boundIdentifiers(id)[0].name));
  const mayWrite = argumentsObject.references.some(({ use }) => use !== Use.Inspect);
  code.hasMappedArguments = named.some(({ isAssigned }) => isAssigned || mayWrite);
  if (!code.hasMappedArguments) return;
  code.hasLazyArguments = false;
  for (const binding of named) binding.residence = Residence.Boxed;
}

/** Each function is made after those that it mentions, unless they mention it in turn. */
function orderFunctions(scope: Scope): void {
  const times = scope.statementTimes;
  const needs: { time: number; hoisted: Hoisted }[] = [];
  for (const hoisted of scope.hoisted) {
    const { binding } = hoisted;
    if (hoisted.isEager) needs.push({ time: times[0], hoisted });
    if (binding?.hoisted !== hoisted) continue;
    if (binding.isExported)
      needs.push({ time: scope.isCyclic ? BEFORE_EVALUATION : NEVER, hoisted });
    for (const { within, time } of binding.references) {
      if (within === null) needs.push({ time, hoisted });
      else within.mentions.push(hoisted);
    }
  }
  needs.sort((one, other) => one.time - other.time);

  scope.creations = new Map();
  let index = BEFORE_EVALUATION;
  let rank = 0;
  for (const { time, hoisted: root } of needs) {
    if (root.time !== NEVER) continue;
    if (time !== BEFORE_EVALUATION) index = Math.max(index, 0);
    while (index + 1 < times.length && times[index + 1] <= time) index++;
    const made = scope.creations.get(index) ?? [];
    scope.creations.set(index, made);
    root.time = times[index] ?? BEFORE_EVALUATION;
    for (const stack = [root]; stack.length > 0; ) {
      const top = stack[stack.length - 1];
      const mentioned = top.mentions.pop();
      if (mentioned === undefined) {
        top.rank = rank++;
        made.push(top);
        stack.pop();
      } else if (mentioned.time === NEVER) {
        mentioned.time = root.time;
        stack.push(mentioned);
      }
    }
  }
}

function placeVariable(binding: Binding): void {
  const { scope, hoisted } = binding;
  const isShared = scope.kind === ScopeKind.Global;
  const captures: Reference[] = [];
  let needsBox = binding.isAssigned || binding.isExposed;
  binding.isUsedEarly ||= binding.isExposed;
  for (const reference of binding.references) {
    const time = reference.within?.time ?? reference.time;
    // It lies in a function that is never made.
    if (time === NEVER) continue;
    const isEarly = !hoisted && (isShared || time < binding.safeFrom || time > binding.safeUntil);
    reference.needsCheck = isEarly && binding.hasDeadZone;
    binding.isUsedEarly ||= isEarly;
    const user = reference.scope.owner;
    if (user === scope.owner) continue;
    const isFixed = !binding.isAssigned && !binding.isExposed;
    reference.isCallee = user === binding.definition && isFixed && !scope.runsOnce;
    if (reference.isCallee) continue;
    captures.push(reference);
    if (hoisted) needsBox ||= reference.within !== null && reference.within.rank <= hoisted.rank;
    else needsBox ||= isEarly || time < binding.readyAt;
  }
  if (binding.isExported && !hoisted) {
    binding.isUsedEarly ||= scope.isCyclic || binding.readyAt === NEVER;
  }
  if (binding.kind === BindingKind.Import || binding.kind === BindingKind.Namespace) return;
  const isCaptured = captures.length > 0 || binding.isExposed;
  if (binding.residence === Residence.Local) {
    if (binding.isExported || isShared || (isCaptured && scope.runsOnce)) {
      binding.residence = Residence.Static;
      return;
    }
    if (isCaptured && needsBox) binding.residence = Residence.Boxed;
  }
  for (const reference of captures) capture(binding, reference.scope.owner);
}

function capture(binding: Binding, user: FunctionScopes | null): void {
  for (let code = user; code !== null && code !== binding.scope.owner; code = code.parent) {
    if (code.captures.has(binding)) return;
    code.captures.set(binding, code.captures.size);
  }
}
