/**
 * Machine-level code for named properties. A field that is proved to be in one slot is a plain load
 * or store; one that is predicted to be is that behind a test of the shape; any other is cached.
 */
import { Dynamic } from "../../../ir/dynamic.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { isReference, type StaticKey } from "../image/cells.ts";
import { isSameKey } from "../image/image.ts";
import { slotAccess } from "../image/storage.ts";
import { isClass } from "../infer/calls.ts";
import { type ClassPlan, fieldKeyOf } from "../infer/classes.ts";
import type { Flow } from "../infer/flow.ts";
import { fieldNamed, lookUp } from "../infer/properties.ts";
import { Form, Group, type Thing } from "../infer/things.ts";
import { isOnly, Kind, mayBe, onlyThing } from "../infer/value-type.ts";

import { BodyParameter } from "../program.ts";
import { invokeBody, undefinedOperand } from "./calls.ts";
import { Merge } from "./emitter.ts";
import { emitSeenAccess, emitSeenGlobal } from "./seen/properties.ts";
import { asResult, type Site } from "./site.ts";
import { fromSlotDouble, STORABLE, toSlotDouble } from "./unboxed-fields.ts";

const MOST_SHAPES = 8;
const MOST_PREDICTED_SHAPES = 3;

/** What an access comes to for the objects of one thing. Equal identities mean equal code. */
interface Case {
  readonly thing: Thing;
  readonly identity: string;
  /** It holds whatever has been added to the object since its birth. */
  readonly isLasting: boolean;
  emit(): Value;
}

/** The key of an access, if it is a static string that is no index, or a static symbol. */
export function staticKeyOf({ emitter, operands }: Site): StaticKey | undefined {
  const key =
    emitter.statics.constantOf(operands[1].type)?.value ??
    emitter.image.constantOf(emitter.fn, operands[1].value)?.value;
  if (typeof key === "string") return /^\d/.test(key) ? undefined : key;
  const cell = isReference(key) ? emitter.image.cellOf(key) : undefined;
  return cell !== undefined && "kind" in cell && cell.kind === "JSSymbol"
    ? { id: cell.id }
    : undefined;
}

export function cacheFor({ emitter, flow, inst, operation }: Site, key: StaticKey): Value {
  // At one place in a function, a value's shape changes with each property that it gains.
  const scope = `${flow.fn.global} ${operation === Dynamic.Get ? flow.fn.argument(inst, 0) : inst}`;
  return emitter.tagged(emitter.statics.cacheFor(scope, key, Dynamic[operation]));
}

function slotOf(thing: Thing, key: StaticKey): number {
  return thing.layout?.findIndex((other) => isSameKey(other, key)) ?? -1;
}

export function loadSlot(site: Site, slot: number, isUnboxed: boolean): Value {
  const { emitter, operands, result, representation } = site;
  const offset = emitter.statics.slotOffset(slot);
  const address = emitter.cellAddress(operands[0].value);
  const loaded = emitter.load(isUnboxed ? Type.F64 : Type.Ref, address, offset, slotAccess(offset));
  return isUnboxed
    ? fromSlotDouble(emitter, loaded, result, representation)
    : asResult(site, loaded);
}

export function storeSlot({ emitter, operands }: Site, slot: number, isUnboxed: boolean): Value {
  const offset = emitter.statics.slotOffset(slot);
  const store = (value: Value): void => {
    emitter.store(emitter.cellAddress(operands[0].value), value, offset, slotAccess(offset));
  };
  if (isUnboxed) store(toSlotDouble(emitter, operands[2]));
  else emitter.storeBoxed(operands[2], store);
  return NO_VALUE;
}

/** A read or a write of one of the thing's first slots. */
function slotCase(site: Site, thing: Thing, slot: number): Case | undefined {
  const isUnboxed = site.emitter.statics.shapeOf(thing).unboxed[slot];
  const isWrite = site.operands.length > 2;
  if (isWrite && isUnboxed && !isOnly(site.operands[2].type, STORABLE)) return undefined;
  const emit = (): Value => (isWrite ? storeSlot : loadSlot)(site, slot, isUnboxed);
  return { thing, identity: `slot ${slot} ${isUnboxed}`, isLasting: !thing.isWild, emit };
}

/** The things that the receiver is known or predicted to be. */
function candidates({ emitter, operands }: Site, key: StaticKey): readonly Thing[] {
  const { type } = operands[0];
  if (type.things.length > 0 || !mayBe(type, Kind.Foreign)) return type.things;
  const predicted = emitter.statics.escapedByKey.get(fieldKeyOf(key)) ?? [];
  const shapes = new Set(predicted.map((thing) => emitter.statics.shapeOf(thing).id));
  return shapes.size <= MOST_PREDICTED_SHAPES ? predicted : [];
}

function emitCases(
  site: Site,
  key: StaticKey,
  cases: readonly Case[],
  general: (isRare: boolean) => Value,
): Value {
  const { emitter, operands } = site;
  const { type, value } = operands[0];
  if (emitter.fn.type(value) !== Type.Ref) return general(false);
  const isComplete =
    cases.length > 0 &&
    cases.length === type.things.length &&
    !mayBe(type, ~Kind.Missing) &&
    cases.every(({ isLasting }) => isLasting);
  if (isComplete && cases.every(({ identity }) => identity === cases[0].identity)) {
    requireObject(site, () => general(true));
    return cases[0].emit();
  }
  const guessed = emitSeenAccess(site, key);
  if (guessed !== undefined) return guessed;
  const shaped = new Map(
    cases
      .filter(({ thing }) => thing.layout !== undefined)
      .map((one) => [emitter.statics.shapeOf(one.thing).id, one]),
  );
  // Literals of one shape can differ in what inference knows of them, but not in their slots.
  const tested = [...shaped.values()].filter(
    (one) => one.thing.plan !== undefined || one.identity.startsWith("slot"),
  );
  if (tested.length === 0 || tested.length > MOST_SHAPES || !site.isWarm) return general(false);
  const merge = new Merge(emitter, operands.length > 2 ? Type.Void : site.representation);
  const otherwise = emitter.fn.addBlock();
  if (type.kinds !== 0) emitter.expect(emitter.isCell(value), otherwise);
  for (const one of tested) {
    const isLast = one === tested.at(-1);
    const next = isLast ? otherwise : emitter.fn.addBlock();
    const matches = emitter.statics.hasShapeOf(emitter, value, one.thing);
    if (isLast) emitter.expect(matches, next);
    else emitter.guard(matches, next);
    merge.arrive(one.emit());
    emitter.atEnd(next);
  }
  merge.arrive(general(!site.isSpeculative));
  return merge.finish();
}

/** For a receiver that is an object unless it is missing, when `fail` is sure to throw. */
export function requireObject({ emitter, operands }: Site, fail: () => void): void {
  if (!mayBe(operands[0].type, Kind.Missing)) return;
  const missing = emitter.fn.addBlock();
  emitter.expect(emitter.isCell(operands[0].value), missing);
  const rest: Block = emitter.block;
  emitter.atEnd(missing);
  fail();
  emitter.unreachable();
  emitter.atEnd(rest);
}

/** The closure that is the only getter or setter that a lookup can find, if it can be named. */
function accessorOf(
  { emitter }: Site,
  thing: Thing,
  key: StaticKey,
  half: Group,
): Flow | undefined {
  if (typeof key !== "string" || thing.isWild) return undefined;
  const accessor = onlyThing(lookUp(emitter.analysis, thing, fieldNamed(key)));
  if (accessor?.form !== Form.Accessor) return undefined;
  const target = onlyThing(emitter.analysis.readField(accessor, half))?.flow;
  return target?.hasStaticClosure && emitter.analysis.isReached(target) ? target : undefined;
}

/** Its closure must be a static one. */
export function callAccessor(site: Site, target: Flow): Value {
  const { emitter, operands } = site;
  emitter.statics.noteDirectCall(site.flow, target);
  const nothing = undefinedOperand(emitter);
  const call = {
    callee: nothing,
    receiver: operands[0],
    newTarget: nothing,
    values: operands.slice(2),
  };
  const result = invokeBody(emitter, target, call);
  return operands.length > 2 ? NO_VALUE : emitter.as(site.representation, result);
}

function accessorCase(site: Site, thing: Thing, target: Flow): Case {
  const emit = (): Value => callAccessor(site, target);
  return { thing, identity: `call ${target.fn.global}`, isLasting: true, emit };
}

function readCase(site: Site, thing: Thing, key: StaticKey): Case | undefined {
  const { emitter } = site;
  const slot = slotOf(thing, key);
  if (slot >= 0) return slotCase(site, thing, slot);
  if (typeof key !== "string" || thing.isWild || thing.form === Form.Reflection) return undefined;
  const found = lookUp(emitter.analysis, thing, fieldNamed(key));
  const constant = emitter.statics.constantOf(found);
  if (constant !== undefined) {
    const identity = JSON.stringify(
      isReference(constant.value) ? { id: constant.value.id } : constant,
    );
    return {
      thing,
      identity,
      isLasting: true,
      emit: () => asResult(site, emitter.tagged(constant.value)),
    };
  }
  const lengthClass =
    key === "length" && isOnly(found, Kind.Integer) ? LENGTH_CLASSES.get(thing.form) : undefined;
  if (lengthClass !== undefined) {
    const emit = (): Value =>
      asResult(site, emitter.loadField(site.operands[0].value, lengthClass, "length"));
    return { thing, identity: lengthClass, isLasting: true, emit };
  }
  const getter = accessorOf(site, thing, key, Group.Getter);
  return getter === undefined ? undefined : accessorCase(site, thing, getter);
}

const LENGTH_CLASSES = new Map([
  [Form.Array, "JSArray"],
  [Form.TypedArray, "JSTypedArray"],
]);

export function emitNamedRead(site: Site, key: StaticKey, isMethod: boolean): Value {
  const { emitter, operands } = site;
  const { type } = operands[0];
  const general = (isRare: boolean): Value => {
    const isInline = site.isWarm && !isRare;
    let name = isInline ? (isMethod ? "getMethodInline" : "getFieldInline") : "getCached";
    if (key === "length") name = isInline ? "getLengthInline" : "getLength";
    return asResult(
      site,
      emitter.callRuntime(name, [emitter.boxed(operands[0]), cacheFor(site, key)]),
    );
  };
  if (isOnly(type, Kind.String | Kind.Missing) && emitter.fn.type(operands[0].value) === Type.Ref) {
    const constant = emitter.statics.constantOf(site.result);
    const isBuiltIn = constant !== undefined && onlyThing(site.result)?.cell !== undefined;
    if (key === "length" || (isBuiltIn && !emitter.analysis.isChaotic)) {
      requireObject(site, () => general(true));
      return key === "length"
        ? emitter.loadField(operands[0].value, "StringCell", "length")
        : emitter.tagged(constant?.value);
    }
  }
  const cases = candidates(site, key).flatMap((thing) => readCase(site, thing, key) ?? []);
  return emitCases(site, key, cases, general);
}

export function emitNamedWrite(site: Site, key: StaticKey): void {
  const { emitter, flow, inst, operation, operands } = site;

  const general = (isRare: boolean): Value => {
    // A constructor mostly adds properties, which the short inline form does not.
    const adds = flow.script !== undefined && isClass(flow.script);
    const inline = site.isSpeculative ? "setOrAddInline" : adds ? "setCached" : "setFieldInline";
    emitter.callRuntime(site.isWarm && !isRare ? inline : "setCached", [
      emitter.boxed(operands[0]),
      emitter.boxed(operands[2]),
      cacheFor(site, key),
    ]);
    return NO_VALUE;
  };
  const earlySlot = flow.plan?.earlyStores.get(inst);
  if (earlySlot !== undefined) {
    const store = (otherwise: Block): Value => {
      expectPlannedInstance(site, otherwise);
      const { instance, overwritten } = flow.plan as ClassPlan;
      if (overwritten.has(inst)) return NO_VALUE;
      return storeSlot(site, earlySlot, emitter.statics.shapeOf(instance).unboxed[earlySlot]);
    };
    emitter.withFallback(Type.Void, store, () => general(true));
    return;
  }
  const isAssignment = operation === Dynamic.Set || operation === Dynamic.SetSloppy;
  const cases = candidates(site, key).flatMap((thing): Case | Case[] => {
    const slot = operation === Dynamic.DefinePrivate ? -1 : slotOf(thing, key);
    if (slot >= 0) return slotCase(site, thing, slot) ?? [];
    return isAssignment ? setterCases(site, thing, key) : [];
  });
  emitCases(site, key, cases, general);
}

function setterCases(site: Site, thing: Thing, key: StaticKey): Case[] {
  const setter = accessorOf(site, thing, key, Group.Setter);
  return setter === undefined ? [] : [accessorCase(site, thing, setter)];
}

/** In a constructor's early stores: goes on if `this` was allocated with its fields in place. */
function expectPlannedInstance(
  { emitter, flow, operands, operandOf }: Site,
  otherwise: Block,
): void {
  const { type, value } = operands[0];
  if (!mayBe(type, Kind.Foreign)) return;
  if (flow.plan?.parent !== undefined) {
    const given = operandOf(flow.fn.parameter(ENTRY, BodyParameter.This));
    emitter.expect(emitter.binary(Op.Eq, value, given.value), otherwise);
  } else {
    emitter.expect(emitter.callRuntime("isPlannedInstance", [value]), otherwise);
  }
}

/** An access under a private name or a symbol that is only known at run time. */
export function emitSymbolAccess({ emitter, flow, inst, operation, operands }: Site): Value {
  const unkeyed = emitter.tagged(
    emitter.statics.cacheFor(`${flow.fn.global} ${inst}`, "", Dynamic[operation]),
  );
  const [receiver, key, value] = operands.map((operand) => emitter.boxed(operand));
  const cache = emitter.callRuntime("cacheWithKey", [unkeyed, key]);
  if (value === undefined) return emitter.callRuntime("getFieldInline", [receiver, cache]);
  return emitter.callRuntime("setFieldInline", [receiver, value, cache]);
}

export function emitGlobalRead(site: Site): Value {
  const { emitter, operation } = site;
  const name = globalNameOf(site);
  const { analysis } = emitter;
  const isDeclared =
    analysis.isSolved &&
    analysis.global.cell !== undefined &&
    emitter.image.ownProperty(analysis.global.cell, name) !== undefined;
  const constant = isDeclared ? emitter.statics.constantOf(site.result) : undefined;
  if (constant !== undefined) return emitter.tagged(constant.value);
  const call = (routine: string): Value =>
    emitter.callRuntime(routine, [
      globalCacheFor(site),
      emitter.flag(operation === Dynamic.GetGlobal),
    ]);
  return (
    emitSeenGlobal(site, () => call("getGlobalCached")) ??
    call(site.isWarm ? "getGlobalInline" : "getGlobalCached")
  );
}

function globalNameOf({ emitter, operands }: Site): string {
  return emitter.image.constantOf(emitter.fn, operands[0].value)?.value as string;
}

export function globalCacheFor(site: Site): Value {
  return site.emitter.tagged(site.emitter.statics.cacheFor("global", globalNameOf(site), "Get"));
}
