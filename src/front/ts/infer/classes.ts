/**
 * Plans the instances of a class that is made at most once. The fields that its constructors give
 * every instance before anything else can see it are there from birth, in a static shape: the
 * instance is allocated where `new` is, and handed down the chain of constructors as `this`.
 */
import { Dynamic } from "../../../ir/dynamic.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { isReference, type StaticKey } from "../image/cells.ts";
import { isSameKey } from "../image/image.ts";
import { BodyParameter, FunctionKind } from "../program.ts";
import type { Analysis } from "./analysis.ts";
import {
  type Flow,
  forEachInstruction,
  forEachUse,
  givenValue,
  isNormalReturn,
  isOperation,
} from "./flow.ts";
import { fieldNamed, lookUp } from "./properties.ts";
import { type FieldKey, Form, type Thing, Variable } from "./things.ts";
import { FOREIGN, isEmpty, Kind, mayBe, ofKinds, ofThing, type ValueType } from "./value-type.ts";

const MOST_PLANNED_FIELDS = 100;

export interface ClassPlan {
  readonly maker: Flow;
  readonly parent: ClassPlan | undefined;
  readonly prototype: Thing;
  readonly instance: Thing;
  /** With those of the parent first. */
  readonly keys: readonly StaticKey[];
  /** The constructor's stores that are sure to come before anything can look. */
  readonly earlyStores: ReadonlyMap<Value, EarlyStore>;
  /**
   * Not empty once an assignment among those may meet a setter. The plan is then *tentative*: the
   * runtime confirms it for each `new`, and this is the type of `this` when it cannot.
   */
  readonly fallback: Variable;
  /** Those of them whose values are overwritten unseen. */
  readonly overwritten: ReadonlySet<Value>;
  /** Each constructor of the chain gives the instance that it was handed. */
  readonly returnsInstance: boolean;
  /** The constructor does nothing else with the instance, so a subclass's fields can follow. */
  readonly keepsInstance: boolean;
  /** The `Construct` that is `super(...)`, or `NO_VALUE`. */
  readonly superCall: Value;
}

export interface EarlyStore {
  readonly slot: number;
  /** How many of the slots have been given their values before it. */
  readonly filled: number;
}

interface Use {
  readonly inst: Value;
  readonly block: Block;
  /** For a read or write of a named field of the instance. */
  readonly key: StaticKey | undefined;
}

export function fieldKeyOf(key: StaticKey): FieldKey {
  return typeof key === "string" ? key : key.id;
}

export function planClass(
  analysis: Analysis,
  maker: Flow,
  prototype: Thing,
  parent: ClassPlan | undefined,
): ClassPlan | undefined {
  const { fn } = maker;
  const isDerived = maker.script?.kind === FunctionKind.DerivedConstructor;
  const superCall = isDerived ? findSuperCall(maker) : NO_VALUE;
  if (isDerived && (parent === undefined || superCall === NO_VALUE)) return undefined;
  const self = isDerived ? givenValue(fn, superCall) : fn.parameter(ENTRY, BodyParameter.This);
  const inherited = parent?.keys ?? [];
  const uses = usesOf(analysis, maker, self);
  const early = parent?.keepsInstance === false ? [] : earlyUses(maker, uses, inherited);

  const keys = [...inherited];
  const earlyStores = new Map<Value, EarlyStore>();
  const overwritten = new Set<Value>();
  const lastStores = new Map<number, Use>();
  for (const use of early) {
    const key = use.key as StaticKey;
    const filled = keys.length;
    let slot = keys.findIndex((other) => isSameKey(other, key));
    if (slot < 0) slot = keys.push(key) - 1;
    const last = lastStores.get(slot);
    lastStores.delete(slot);
    if (!isStore(maker, use.inst)) continue;
    earlyStores.set(use.inst, { slot, filled });
    if (!isOnEveryPath(maker, use, uses)) continue;
    if (last !== undefined) overwritten.add(last.inst);
    lastStores.set(slot, use);
  }

  const instance = analysis.makeThing(Form.Object, ofThing(prototype));
  instance.layout = keys;
  for (const key of keys) instance.definite.add(fieldKeyOf(key));
  const returnsInstance = parent?.returnsInstance !== false && returnsOnly(maker, self);
  const keepsInstance =
    parent?.keepsInstance !== false && early.length === uses.length && returnsInstance;
  instance.plan = {
    maker,
    parent,
    prototype,
    instance,
    keys,
    earlyStores,
    fallback: new Variable(),
    overwritten,
    returnsInstance,
    keepsInstance,
    superCall,
  };
  return instance.plan;
}

/** What a constructor with this plan is handed by `new`. */
export function instanceOfPlan(analysis: Analysis, { instance, fallback }: ClassPlan): ValueType {
  return analysis.join(ofThing(instance), analysis.read(fallback));
}

export function isTentative({ fallback }: ClassPlan): boolean {
  return !isEmpty(fallback.type);
}

/** Makes tentative the plans of the instances for which an early assignment may not add its key. */
export function checkEarlyStore(
  analysis: Analysis,
  maker: Flow,
  inst: Value,
  self: ValueType,
): void {
  const store = maker.plan?.earlyStores.get(inst);
  if (store === undefined || store.slot < store.filled || !isAssignment(maker, inst)) return;
  for (const { plan } of self.things) {
    if (plan === undefined || isTentative(plan) || store.slot >= plan.keys.length) continue;
    const found = lookUp(analysis, plan.prototype, fieldKeyOf(plan.keys[store.slot]));
    if (!mayBe(found, Kind.Foreign) && found.things.every(({ form }) => form !== Form.Accessor))
      continue;
    analysis.makeThingWild(plan.instance);
    analysis.write(plan.fallback, plan.parent === undefined ? FOREIGN : ofKinds(Kind.Hole));
  }
}

/** The one `Construct` that is passed `new.target`, if nothing else could call the parent. */
function findSuperCall(maker: Flow): Value {
  const { fn } = maker;
  const newTarget = fn.parameter(ENTRY, BodyParameter.NewTarget);
  const calls: Value[] = [];
  forEachUse(maker, (value, user, index) => {
    const constructs =
      isOperation(fn, user, Dynamic.Construct) || isOperation(fn, user, Dynamic.ConstructWithList);
    if (value === newTarget && constructs && index === 2) calls.push(user);
  });
  const isSingle = calls.length === 1 && !maker.isInLoop(fn.blockOf(calls[0]));
  return isSingle && fn.argument(calls[0], 0) !== newTarget ? calls[0] : NO_VALUE;
}

/** In an order that follows control, and leaving out returns. */
function usesOf({ image }: Analysis, maker: Flow, self: Value): Use[] {
  const { fn, graph } = maker;
  const uses: Use[] = [];
  forEachUse(maker, (value, inst, index) => {
    if (value !== self || fn.op(inst) === Op.Return) return;
    if (fn.op(inst) === Op.Parameter) {
      uses.push({ inst, block: index as Block, key: undefined });
      return;
    }
    const isRead = isOperation(fn, inst, Dynamic.Get) || isOperation(fn, inst, Dynamic.GetPrivate);
    const isField =
      index === 0 && (isRead || (isStore(maker, inst) && fn.argument(inst, 2) !== self));
    const name = isField ? image.constantOf(fn, fn.argument(inst, 1))?.value : undefined;
    const isPlainName = typeof name === "string" && fieldNamed(name) === name;
    const key =
      isPlainName || (isReference(name) && isPrivateAccess(maker, inst)) ? name : undefined;
    uses.push({ inst, block: fn.blockOf(inst), key });
  });
  return uses.sort((one, other) => graph.order().rank(one.block) - graph.order().rank(other.block));
}

/** The longest run of first uses that only give the instance fields, or touch those it was given. */
function earlyUses(maker: Flow, uses: readonly Use[], inherited: readonly StaticKey[]): Use[] {
  const firstStores = new Map<FieldKey, Block>(inherited.map((key) => [fieldKeyOf(key), ENTRY]));
  const count = uses.findIndex((use) => {
    if (use.key === undefined) return true;
    if (firstStores.has(fieldKeyOf(use.key))) return false;
    const adds = isStore(maker, use.inst) && !isOperation(maker.fn, use.inst, Dynamic.SetPrivate);
    if (!adds || firstStores.size === MOST_PLANNED_FIELDS) return true;
    firstStores.set(fieldKeyOf(use.key), use.block);
    return !isOnEveryPath(maker, use, uses);
  });
  return uses.slice(0, count < 0 ? uses.length : count);
}

/** Whether a use comes before every later one and before every return. */
function isOnEveryPath(maker: Flow, use: Use, uses: readonly Use[]): boolean {
  const dominators = maker.graph.dominators();
  const later = uses.slice(uses.indexOf(use)).map(({ block }) => block);
  const returns = normalReturns(maker).map((inst) => maker.fn.blockOf(inst));
  return [...later, ...returns].every((block) => dominators.dominates(use.block, block));
}

function normalReturns(maker: Flow): Value[] {
  const { fn } = maker;
  const returns: Value[] = [];
  forEachInstruction(maker, (inst) => {
    if (isNormalReturn(fn, inst)) returns.push(inst);
  });
  return returns;
}

function returnsOnly(maker: Flow, self: Value): boolean {
  const { fn } = maker;
  return normalReturns(maker).every(
    (inst) => fn.argument(inst, 0) === self || fn.isConstant(fn.argument(inst, 0)),
  );
}

function isAssignment({ fn }: Flow, inst: Value): boolean {
  return isOperation(fn, inst, Dynamic.Set) || isOperation(fn, inst, Dynamic.SetSloppy);
}

function isPrivateAccess({ fn }: Flow, inst: Value): boolean {
  return fn.immediate(inst) >= Dynamic.GetPrivate && fn.immediate(inst) <= Dynamic.DefinePrivate;
}

function isStore(maker: Flow, inst: Value): boolean {
  const others = [Dynamic.Define, Dynamic.SetPrivate, Dynamic.DefinePrivate];
  return (
    isAssignment(maker, inst) || others.some((operation) => isOperation(maker.fn, inst, operation))
  );
}

/** The keys that a function is sure to give `this`, each with its first store. */
export interface GivenField {
  readonly key: StaticKey;
  readonly store: Value;
  /** Its slot if `this` had no properties before, or -1 if other code may add some first. */
  readonly slot: number;
}

export function fieldsGivenBy(analysis: Analysis, maker: Flow): GivenField[] {
  const self = selfOf(maker);
  const uses = self === NO_VALUE ? [] : usesOf(analysis, maker, self);
  const isFirst = maker.script?.kind !== FunctionKind.DerivedConstructor;
  const early = new Set(isFirst ? earlyUses(maker, uses, []) : []);
  const stores = new Map<FieldKey, Use[]>();
  for (const use of uses) {
    if (use.key === undefined || !isStore(maker, use.inst)) continue;
    const key = fieldKeyOf(use.key);
    if (!stores.get(key)?.push(use)) stores.set(key, [use]);
  }
  return [...stores.values()].slice(0, MOST_PLANNED_FIELDS).flatMap((all, index) => {
    const [{ key, inst }] = all;
    if (!cutsOffReturns(maker, all)) return [];
    return [{ key: key as StaticKey, store: inst, slot: early.has(all[0]) ? index : -1 }];
  });
}

function selfOf(maker: Flow): Value {
  const { fn } = maker;
  if (maker.script?.kind === FunctionKind.DerivedConstructor) {
    const superCall = findSuperCall(maker);
    return superCall === NO_VALUE ? NO_VALUE : givenValue(fn, superCall);
  }
  let self = fn.parameter(ENTRY, BodyParameter.This);
  forEachInstruction(maker, (inst) => {
    if (isOperation(fn, inst, Dynamic.SloppyThis)) self = inst;
  });
  return self;
}

/** Whether every way to a normal return passes one of the uses. */
function cutsOffReturns({ fn }: Flow, uses: readonly Use[]): boolean {
  const stops = new Set(uses.map(({ block }) => block));
  const reached = new Set([ENTRY]);
  // The set grows as it is walked.
  for (const block of reached) {
    if (stops.has(block)) continue;
    if (isNormalReturn(fn, fn.terminator(block))) return false;
    for (let way = 0; way < fn.successorCount(block); way++) reached.add(fn.successor(block, way));
  }
  return true;
}

export function descendsFrom(plan: ClassPlan | undefined, ancestor: ClassPlan): boolean {
  let link = plan;
  while (link !== undefined && link !== ancestor) link = link.parent;
  return link !== undefined;
}
