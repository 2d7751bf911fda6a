/** Reads and writes variables where the analysis has put them. */

import { Dynamic } from "../../../ir/dynamic.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Type } from "../../../ir/types.ts";
import { HOLE, type Reference as StaticCell } from "../image/cells.ts";
import { addVariable } from "../managed-control.ts";
import { isOwnModule } from "../modules/built-in.ts";
import {
  type Binding,
  BindingKind,
  expected,
  type Reference,
  Residence,
  type Scope,
  WITH_OBJECT,
} from "../scopes/model.ts";
import { isLazyArguments, readLazyArguments } from "./arguments.ts";
import type { Context, ProgramContext } from "./context.ts";
import { namespaceOf } from "./modules.ts";

/** Otherwise it starts as the hole, which only a check for the dead zone can come upon. */
function startsUndefined(binding: Binding): boolean {
  return binding.kind === BindingKind.Var && binding.isUsedEarly;
}

function staticBoxOf(program: ProgramContext, binding: Binding): StaticCell {
  let box = program.staticBoxes.get(binding);
  if (box === undefined) {
    const name = `variable.${binding.name.replace(/\W/g, "_")}`;
    box = program.image.box(startsUndefined(binding) ? undefined : HOLE, name);
    program.staticBoxes.set(binding, box);
  }
  return box;
}

/** Makes a scope's variables anew, and makes it the present one. */
export function enterScope(context: Context, scope: Scope): void {
  const { builder } = context;
  context.scope = scope;
  for (const binding of scope.bindings.values()) {
    if (!hasRoom(binding) || binding.residence === Residence.Static) continue;
    const slot = addVariable(builder, Type.Ref);
    context.slots.set(binding, slot);
    const initial = startsUndefined(binding) ? context.undefined() : builder.hole();
    if (binding.residence === Residence.Boxed) {
      builder.store(slot, context.emit(Dynamic.MakeBox, initial));
    } else if (binding.isUsedEarly) builder.store(slot, initial);
  }
  const variables = scope.bindings.get(WITH_OBJECT);
  if (variables?.kind !== BindingKind.EvalObject) return;
  const object = context.emit(Dynamic.MakeObject);
  context.runtime("setLiteralPrototype", object, context.constant(null));
  writeVariable(context, variables, object);
}

export function inScope<Result>(context: Context, scope: Scope, lower: () => Result): Result {
  const outer = context.scope;
  enterScope(context, scope);
  const result = lower();
  context.scope = outer;
  return result;
}

/** Gives the next turn of a `for` loop its own copies of the variables that closures share. */
export function renewBoxes(context: Context, scope: Scope): void {
  for (const binding of scope.bindings.values()) {
    if (binding.residence !== Residence.Boxed || binding.kind !== BindingKind.Let) continue;
    const box = context.emit(Dynamic.MakeBox, readVariable(context, binding));
    context.builder.store(expected(context.slots.get(binding)), box);
  }
}

function hasRoom(binding: Binding): boolean {
  if (binding.kind === BindingKind.Import || binding.kind === BindingKind.Member) return false;
  return binding.isUsed || binding.residence === Residence.Boxed;
}

/** What a closure holds for a variable: its value, or its box. */
export function holderOf(context: Context, binding: Binding): Value {
  const { builder, fn, code } = context;
  if (binding.residence === Residence.Static) {
    return builder.tagged(staticBoxOf(context.program, binding));
  }
  const index = code.captures.get(binding);
  if (index === undefined) return builder.load(Type.Ref, expected(context.slots.get(binding)));
  const address = fn.globalAddress(fn.global);
  return context.emit(Dynamic.Captured, context.callee, address, fn.integer(Type.I32, index));
}

/** With no check for the dead zone. */
export function readVariable(context: Context, variable: Binding): Value {
  const binding = variable.origin;
  if (binding.kind === BindingKind.Namespace) {
    return namespaceOf(context, context.program.unitOf(binding));
  }
  const name = context.program.staticNames.get(binding);
  if (name !== undefined) return context.builder.tagged(name);
  const holder = holderOf(context, binding);
  return binding.residence === Residence.Local ? holder : context.emit(Dynamic.ReadBox, holder);
}

/** With no check of any kind, so that it serves to initialise too. */
export function writeVariable(context: Context, binding: Binding, value: Value): void {
  if (!hasRoom(binding)) return;
  if (binding.residence === Residence.Local) {
    context.builder.store(expected(context.slots.get(binding)), value);
  } else context.emit(Dynamic.WriteBox, holderOf(context, binding), value);
}

/** Initialises a variable of the present scope, if anything uses it. */
export function supply(context: Context, name: string, make: () => Value): void {
  const binding = context.scope.bindings.get(name);
  if (binding?.isUsed) writeVariable(context, binding, make());
}

export function readHidden(context: Context, name: string): Value {
  return readVariable(context, context.scope.binding(name));
}

export function readChecked(context: Context, binding: Binding, name = binding.name): Value {
  const value = readVariable(context, binding);
  return context.emit(Dynamic.CheckInitialized, value, context.constant(name));
}

const GLOBAL_CONSTANTS: ReadonlyMap<string, number | undefined> = new Map([
  ["undefined", undefined],
  ["NaN", Number.NaN],
  ["Infinity", Number.POSITIVE_INFINITY],
]);

/** What a name means once any `with` or `eval` on the way has been passed. */
export function readName(context: Context, reference: Reference, isTypeof = false): Value {
  const { binding, name } = reference;
  if (binding === null) {
    if (GLOBAL_CONSTANTS.has(name)) return context.builder.tagged(GLOBAL_CONSTANTS.get(name));
    const native = isOwnModule(context.source.path)
      ? context.builder.image.native(name)
      : undefined;
    if (native !== undefined) return context.builder.tagged(native);
    const operation = isTypeof ? Dynamic.GetGlobalOrUndefined : Dynamic.GetGlobal;
    return context.emit(operation, context.constant(name));
  }
  if (binding.kind === BindingKind.Member) {
    const object = readVariable(context, expected(binding.target));
    return context.emit(Dynamic.Get, object, context.constant(name));
  }
  if (isLazyArguments(context, binding)) return readLazyArguments(context);
  if (reference.isCallee && context.callee !== NO_VALUE) return context.callee;
  return reference.needsCheck
    ? readChecked(context, binding, name)
    : readVariable(context, binding);
}

export function writeName(context: Context, reference: Reference, value: Value): void {
  const { binding, name } = reference;
  const { isStrict } = context.scope;
  if (binding === null) {
    if (isStrict) context.runtime("requireGlobal", context.constant(name));
    const operation = isStrict ? Dynamic.Set : Dynamic.SetSloppy;
    context.emit(operation, globalObject(context), context.constant(name), value);
  } else if (binding.kind === BindingKind.Member) {
    const object = readVariable(context, expected(binding.target));
    context.emit(Dynamic.Set, object, context.constant(name), value);
  } else if (binding.kind !== BindingKind.FunctionName || isStrict) {
    if (reference.needsCheck && binding.kind !== BindingKind.Import) readChecked(context, binding);
    if (binding.isImmutable) context.fail("throwTypeError", "Assignment to constant variable.");
    else writeVariable(context, binding, value);
  }
}

export function globalObject(context: Context): Value {
  return context.builder.runtimeConstant("GlobalObject");
}

/** The object whose properties are the `var`s that have no variable. */
export function outerObject(context: Context): Value {
  const object = context.scope.evalObject();
  return object === undefined ? globalObject(context) : readVariable(context, object);
}

export function writeOuter(context: Context, name: string, value: Value): void {
  context.emit(Dynamic.SetSloppy, outerObject(context), context.constant(name), value);
}
