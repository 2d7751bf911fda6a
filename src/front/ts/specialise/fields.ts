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
import { type ClassPlan, type EarlyStore, fieldKeyOf } from "../infer/classes.ts";
import type { Flow } from "../infer/flow.ts";
import { fieldNamed, isUnforeseen, lookUp } from "../infer/properties.ts";
import { expectedThings, Form, Group, type Thing } from "../infer/things.ts";
import { isEmpty, isLikely, isOnly, Kind, mayBe, NOTHING, onlyThing } from "../infer/value-type.ts";
import { BodyParameter } from "../program.ts";
import { cacheFor, Entry, emitCachedRead, emitCachedWrite } from "./caches.ts";
import { invokeBody, undefinedOperand } from "./calls.ts";
import { Merge } from "./emitter.ts";
import { emitForeseenAccess, isUnfinished } from "./foreseen/properties.ts";
import { always } from "./foreseen/sightings.ts";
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
  if (!isUnforeseen(type) || !mayBe(type, Kind.Foreign)) return type.things;
  // A key alone predicts less well than a cache learns, but no cache serves a bare double inline.
  const { statics } = emitter;
  const predicted = (statics.escapedByKey.get(fieldKeyOf(key)) ?? []).filter(
    (thing) => statics.shapeOf(thing).unboxed[slotOf(thing, key)],
  );
  const shapes = new Set(predicted.map((thing) => statics.shapeOf(thing).id));
  return shapes.size <= MOST_PREDICTED_SHAPES ? predicted : [];
}

function emitCases(
  site: Site,
  key: StaticKey,
  cases: readonly Case[],
  general: (isRare: boolean) => Value,
  isMethod = false,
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
  const isOpen = mayBe(type, Kind.Foreign) || type.things.some(({ isWild }) => isWild);
  const guessed =
    emitSeenAccess(site, key) ?? (isOpen ? emitForeseenAccess(site, key, isMethod) : undefined);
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
  // A cache does better if some objects are expected to have other shapes.
  const hasOthers =
    isOpen &&
    !tested.some(({ identity }) => identity.endsWith("true")) &&
    expectedThings(type).some(
      (thing) => !cases.some((one) => one.thing === thing) || gainsKeys(thing),
    );
  if (tested.length === 0 || tested.length > MOST_SHAPES || hasOthers || !site.isWarm)
    return general(false);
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

function gainsKeys({ fields, definite }: Thing): boolean {
  for (const [key, { type }] of fields) {
    if (typeof key === "string" && !definite.has(key) && !isEmpty(type)) return true;
  }
  return false;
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
    const [receiver, cache] = [emitter.boxed(operands[0]), cacheFor(site, key)];
    if (key === "length")
      return asResult(
        site,
        emitter.callRuntime(isInline ? "getLengthInline" : "getLength", [receiver, cache]),
      );
    const entry = isInline ? entryForRead(site, key, isMethod) : Entry.None;
    return asResult(
      site,
      emitCachedRead(emitter, receiver, cache, entry, expectedBuiltIn(site, entry)),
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
  return emitCases(site, key, cases, general, isMethod);
}

function entryForRead({ operands: [{ type }] }: Site, key: StaticKey, isMethod: boolean): Entry {
  if (!isMethod) return Entry.Own;
  const things = expectedThings(type);
  if (things.length === 0 && (isLikely(type, Kind.String) || key === "charCodeAt"))
    return Entry.String;
  const isOwn = (thing: Thing): boolean =>
    thing.form === Form.Object && !isEmpty(thing.fields.get(fieldKeyOf(key))?.type ?? NOTHING);
  return things.length > 0 && things.every(isOwn) ? Entry.Own : Entry.Held;
}

/** The one built-in function that a method is predicted to be, if its receivers have one layout. */
function expectedBuiltIn({ emitter, operands: [{ type }], result }: Site, entry: Entry): Value {
  const [method, ...others] = expectedThings(result);
  if (entry < Entry.Held || method?.cell === undefined || others.length > 0) return NO_VALUE;
  const sorts = new Set(expectedThings(type).map(({ form, variety }) => `${form} ${variety}`));
  const isVaried =
    sorts.size > 1 || type.things.some(({ form }) => form === Form.Object || form === Form.Closure);
  return isVaried ? NO_VALUE : emitter.tagged(method.cell);
}

export function emitNamedWrite(site: Site, key: StaticKey): void {
  const { emitter, flow, inst, operation, operands } = site;

  const general = (isRare: boolean): Value => {
    const adds = isUnfinished(flow, flow.fn.argument(inst, 0));
    const entries = site.isSpeculative ? [Entry.Own, Entry.Held] : [adds ? Entry.Held : Entry.Own];
    const [receiver, , value] = operands.map((operand) => emitter.boxed(operand));
    return emitCachedWrite(
      emitter,
      receiver,
      value,
      cacheFor(site, key),
      site.isWarm && !isRare ? entries : [],
    );
  };
  const early = flow.plan?.earlyStores.get(inst);
  if (early !== undefined) {
    emitEarlyStore(site, key, early, () => general(true));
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

/** A store to a field that `this` has from birth, unless it was not allocated by the plan. */
function emitEarlyStore(
  site: Site,
  key: StaticKey,
  { slot, filled }: EarlyStore,
  general: () => Value,
): void {
  const { emitter, flow, inst, operands, operandOf } = site;
  const { instance, overwritten, parent } = flow.plan as ClassPlan;
  const [{ type, value: self }, , given] = operands;
  const isUnboxed = emitter.statics.shapeOf(instance).unboxed[slot];
  if (!mayBe(type, Kind.Foreign)) {
    if (!overwritten.has(inst)) storeSlot(site, slot, isUnboxed);
    return;
  }
  // If the plan is tentative, an overwritten value may yet be seen, and is then in the field's type.
  const isNeeded = !overwritten.has(inst) || !isUnboxed || isOnly(given.type, STORABLE);
  const store = (otherwise: Block): Value => {
    emitter.expect(emitter.callRuntime("isPlannedInstance", [self]), otherwise);
    return isNeeded ? storeSlot(site, slot, isUnboxed) : NO_VALUE;
  };
  const check = (): Value => {
    const values = [self, emitter.boxed(given), cacheFor(site, key)];
    emitter.callRuntime("setEarly", [...values, emitter.int(slot), emitter.int(filled)]);
    return NO_VALUE;
  };
  const toOwn = (otherwise: Block): Value => {
    if (parent !== undefined) {
      const handed = operandOf(flow.fn.parameter(ENTRY, BodyParameter.This));
      emitter.expect(emitter.binary(Op.Eq, self, handed.value), otherwise);
    }
    if (!site.isWarm && isNeeded) return check();
    return isNeeded
      ? emitter.withShortCut(Type.Void, true, store, check)
      : emitter.withFallback(Type.Void, store, check);
  };
  emitter.withFallback(Type.Void, toOwn, general);
}

/** An access under a private name or a symbol that is only known at run time. */
export function emitSymbolAccess({ emitter, flow, inst, operation, operands }: Site): Value {
  const unkeyed = emitter.statics.cacheFor(
    emitter,
    `${flow.fn.global} ${inst}`,
    "",
    Dynamic[operation],
  );
  const [receiver, key, value] = operands.map((operand) => emitter.boxed(operand));
  const cache = emitter.callRuntime("cacheWithKey", [unkeyed, key]);
  if (value === undefined) return emitCachedRead(emitter, receiver, cache, Entry.Own);
  return emitCachedWrite(emitter, receiver, value, cache, [Entry.Own]);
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
  const isSteady =
    emitter.isForeseeing && expectedThings(site.result).some(({ cell }) => cell !== undefined);
  return (
    emitSeenGlobal(isSteady ? { ...site, seen: [always("steady")] } : site, () =>
      call("getGlobalCached"),
    ) ?? call(site.isWarm ? "getGlobalInline" : "getGlobalCached")
  );
}

function globalNameOf({ emitter, operands }: Site): string {
  return emitter.image.constantOf(emitter.fn, operands[0].value)?.value as string;
}

export function globalCacheFor(site: Site): Value {
  return site.emitter.statics.cacheFor(site.emitter, "global", globalNameOf(site), "Get");
}
