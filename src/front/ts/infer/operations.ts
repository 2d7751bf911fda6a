/** The type that each dynamic operation gives, and what it does to the abstract heap. */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import { KeyReach } from "../image/image.ts";
import { FunctionKind, type ScriptFunction } from "../program.ts";
import type { Analysis } from "./analysis.ts";
import { arithmeticResult, negationResult, numberPart } from "./arithmetic.ts";
import { evaluateCall, evaluateConstruct } from "./calls.ts";
import { checkEarlyStore, planClass } from "./classes.ts";
import { type Flow, forEachUse, isOperation, operationBehind } from "./flow.ts";
import { startIteration, stepIteration } from "./iteration.ts";
import { isInstanceOfClass, narrowByEquality, narrowByTest, TYPEOF_KINDS } from "./narrow.ts";
import {
  fieldNamed,
  getField,
  getPrivate,
  getProperty,
  keysOf,
  knownIndex,
  privateKey,
  writeAnyProperty,
  writeProperty,
} from "./properties.ts";
import { type FieldKey, Form, Group, type Thing } from "./things.ts";
import {
  BOOLEAN,
  expecting,
  FOREIGN,
  isEmpty,
  isLikely,
  isOnly,
  Kind,
  mayBe,
  mayBeObject,
  NOTHING,
  ofKinds,
  ofName,
  ofRange,
  ofThing,
  onlyThing,
  outcomes,
  restrict,
  TEXT,
  UNDEFINED,
  UNKNOWN,
  type ValueType,
  without,
} from "./value-type.ts";

export const MOST_LITERAL_FIELDS = 120;
const MOST_POSITIONS = 4;
const ONE = ofRange(1, 1);

export function evaluateOperation(
  analysis: Analysis,
  flow: Flow,
  inst: Value,
  operands: readonly ValueType[],
): ValueType {
  const operation: Dynamic = flow.fn.immediate(inst);
  if (operation <= Dynamic.Boolean) return evaluateOperator(analysis, operation, operands);
  if (operation <= Dynamic.In) return evaluateTest(analysis, operation, operands);
  if (operation <= Dynamic.GetGlobalOrUndefined)
    return evaluateAccess(analysis, flow, inst, operands);
  const [first, second] = operands;
  switch (operation) {
    case Dynamic.MakeObject:
      return makeObject(analysis, operands);
    case Dynamic.MakeArray:
      return ofThing(fillArray(analysis, analysis.arrayHere(), operands));
    case Dynamic.MakeList:
      for (const type of operands) analysis.escape(type);
      return UNKNOWN;
    case Dynamic.MakeClosure:
      return makeClosure(analysis, flowNamedBy(analysis, flow, inst, 0), operands.slice(1));
    case Dynamic.MakeClass:
      return makeClass(analysis, flow, inst, first, second);
    case Dynamic.Captured: {
      const index = flow.fn.low(flow.fn.argument(inst, 2));
      return analysis.read(flowNamedBy(analysis, flow, inst, 1).capture(index));
    }
    case Dynamic.MakeBox: {
      const box = analysis.thingHere(Form.Box, () => NOTHING);
      analysis.writeField(box, Group.Elements, first);
      return ofThing(box);
    }
    case Dynamic.ReadBox: {
      const values = first.things.map((box) => analysis.readField(box, Group.Elements));
      const held = analysis.joinAll(mayBe(first, Kind.Foreign) ? [...values, UNKNOWN] : values);
      flow.checkedReads ??= findCheckedReads(flow);
      return flow.checkedReads.has(inst) ? held : without(held, Kind.Hole);
    }
    case Dynamic.WriteBox:
      if (mayBe(first, Kind.Foreign)) analysis.escape(second);
      for (const box of first.things) analysis.writeField(box, Group.Elements, second);
      return UNDEFINED;
    case Dynamic.CheckInitialized:
      return without(first, Kind.Hole);
    case Dynamic.SloppyThis: {
      const wrapped = mayBe(first, ~Kind.Nullish) ? expecting(FOREIGN, first.likely) : NOTHING;
      // Once the global object has escaped, it is one of the foreign ones.
      const isCovered = wrapped !== NOTHING && analysis.global.isEscaped;
      const global = mayBe(first, Kind.Nullish) && !isCovered ? ofThing(analysis.global) : NOTHING;
      return analysis.joinAll([restrict(first, 0), wrapped, global]);
    }
    case Dynamic.Call:
    case Dynamic.TailCall:
      return evaluateCall(analysis, flow, inst, operands);
    case Dynamic.Construct:
    case Dynamic.ConstructWithList:
      return evaluateConstruct(analysis, flow, inst, operands);
    case Dynamic.StartIteration:
      return startIteration(analysis, first);
    case Dynamic.StepIteration:
      return analysis.join(stepIteration(analysis, first, knownIndex(second)), ofKinds(Kind.Hole));
    default:
      return UNDEFINED;
  }
}

/** Lowering reads a box with no test only where it is sure to be filled, or to copy it to another. */
function findCheckedReads(flow: Flow): Set<Value> {
  const checked = new Set<Value>();
  const tests = [Dynamic.CheckInitialized, Dynamic.IsHole, Dynamic.MakeBox];
  forEachUse(flow, (value, user) => {
    if (tests.some((test) => isOperation(flow.fn, user, test))) checked.add(value);
  });
  return checked;
}

export function flowNamedBy(analysis: Analysis, { fn }: Flow, inst: Value, index: number): Flow {
  return analysis.flows.get(fn.immediate(fn.argument(inst, index))) as Flow;
}

export function mayBeBigInt(analysis: Analysis, type: ValueType): boolean {
  return analysis.hasBigInt && (mayBe(type, Kind.BigInt) || mayBeObject(type));
}

function evaluateOperator(
  analysis: Analysis,
  operation: Dynamic,
  operands: readonly ValueType[],
): ValueType {
  const [left, right] = operands;
  if (operation === Dynamic.Boolean) return left;
  if (operation === Dynamic.TypeOf) return typeOfResult(left);
  if (operation === Dynamic.Concatenate) return TEXT;
  // Converting an object calls its methods.
  for (const type of operands) analysis.convert(type);
  const likely = operands.reduce((all, type) => all | type.likely, 0);
  const bigInt = operands.every((type) => mayBeBigInt(analysis, type))
    ? expecting(ofKinds(Kind.BigInt), likely & Kind.BigInt)
    : NOTHING;
  const number = numberPart(left);
  switch (operation) {
    case Dynamic.ToString:
      return isOnly(left, Kind.String) ? left : TEXT;
    case Dynamic.ToKey:
      return mayBeObject(left)
        ? expecting(
            ofKinds(Kind.Text | Kind.Symbol | Kind.Integer),
            left.likely | (isLikely(left, Kind.Atom) ? Kind.Text : 0),
          )
        : left;
    case Dynamic.ToNumber:
      return number;
    case Dynamic.ToNumeric:
      return analysis.join(number, bigInt);
    case Dynamic.Negate:
      return analysis.join(negationResult(number), bigInt);
    case Dynamic.BitNot:
      return analysis.join(arithmeticResult(Dynamic.BitXor, number, ofRange(-1, -1)), bigInt);
    case Dynamic.Increment:
      return analysis.join(arithmeticResult(Dynamic.Add, number, ONE), bigInt);
    case Dynamic.Decrement:
      return analysis.join(arithmeticResult(Dynamic.Subtract, number, ONE), bigInt);
    case Dynamic.Add: {
      const joins = operands.some((type) => mayBe(type, Kind.String) || mayBeObject(type));
      const [one, other] = operands.map((type) => numberPart(without(type, Kind.String)));
      return analysis.joinAll([
        arithmeticResult(operation, one, other),
        bigInt,
        joins ? expecting(TEXT, (likely & Kind.String) === 0 ? 0 : Kind.Text) : NOTHING,
      ]);
    }
    default:
      return analysis.join(arithmeticResult(operation, number, numberPart(right)), bigInt);
  }
}

function typeOfResult(type: ValueType): ValueType {
  for (const [name, kinds] of TYPEOF_KINDS)
    if (isOnly(type, kinds)) return ofName(Kind.Atom, name as string);
  return ofKinds(Kind.Atom);
}

function evaluateTest(
  analysis: Analysis,
  operation: Dynamic,
  operands: readonly ValueType[],
): ValueType {
  const [left, right] = operands;
  const decide = (narrowed: (holds: boolean) => ValueType): ValueType =>
    outcomes(!isEmpty(narrowed(true)), !isEmpty(narrowed(false)));
  switch (operation) {
    case Dynamic.IsTruthy:
    case Dynamic.IsNullish:
    case Dynamic.IsHole:
      return decide((holds) => narrowByTest(operation, left, holds));
    case Dynamic.StrictEquals:
      return decide((holds) => narrowByEquality(left, right, holds));
    case Dynamic.InstanceOf: {
      if (
        !mayBe(right, Kind.Foreign) &&
        right.things.every((maker) => analysis.hasOrdinaryInstanceTest(maker))
      ) {
        const answers = left.things.map((thing) => isInstanceOfClass(analysis, thing, right));
        if (mayBe(left, Kind.Foreign)) return BOOLEAN;
        const mayFail = left.kinds !== 0 || answers.some((answer) => answer !== true);
        return outcomes(
          answers.some((answer) => answer !== false),
          mayFail,
        );
      }
      break;
    }
    case Dynamic.In:
      analysis.convert(left);
      if (keysOf(left) === undefined)
        analysis.reachKeys(
          right.things.includes(analysis.global) ? KeyReach.Everything : KeyReach.Unknown,
        );
      return BOOLEAN;
    case Dynamic.LooseEquals:
      if (isOnly(right, Kind.Nullish))
        return decide((holds) => narrowByTest(Dynamic.IsNullish, left, holds));
      if (operands.every((type) => !mayBe(type, ~(Kind.Nullish | Kind.Foreign)))) return BOOLEAN;
      break;
  }
  for (const type of operands) analysis.convert(type);
  return BOOLEAN;
}

function evaluateAccess(
  analysis: Analysis,
  flow: Flow,
  inst: Value,
  operands: readonly ValueType[],
): ValueType {
  const operation: Dynamic = flow.fn.immediate(inst);
  const [object, key, value] = operands;
  switch (operation) {
    case Dynamic.Get:
      return getProperty(analysis, object, key);
    case Dynamic.GetFor:
      return getProperty(analysis, object, key, value);
    case Dynamic.GetPrivate:
      return getPrivate(analysis, object, privateKey(key));
    case Dynamic.GetGlobal:
    case Dynamic.GetGlobalOrUndefined:
      return getField(analysis, ofThing(analysis.global), fieldNamed(object.name as string));
    case Dynamic.PrototypeOf: {
      const parents = object.things.map((thing) => {
        analysis.read(thing.state);
        return analysis.join(analysis.read(thing.prototype), thing.isWild ? UNKNOWN : NOTHING);
      });
      return analysis.joinAll(mayBe(object, Kind.Foreign) ? [...parents, UNKNOWN] : parents);
    }
    case Dynamic.DefineAccessor: {
      // The two halves of one property are defined apart.
      const owner = onlyThing(object);
      const pair =
        owner !== undefined && typeof key.name === "string"
          ? owner.fields.get(key.name)?.type.things
          : [];
      const accessor =
        pair?.find(({ form }) => form === Form.Accessor) ??
        analysis.thingHere(Form.Accessor, () => NOTHING);
      analysis.writeField(accessor, Group.Getter, without(operands[2], Kind.Undefined));
      analysis.writeField(accessor, Group.Setter, without(operands[3], Kind.Undefined));
      // Merely reading one runs code, and the runtime reads under names that it is handed.
      return define(analysis, flow, inst, object, key, ofThing(accessor), false);
    }
    case Dynamic.DefineMethod:
      return define(analysis, flow, inst, object, key, value, true);
  }
  checkEarlyStore(analysis, flow, inst, object);
  // What a planned instance is given and then loses unseen is never in its field.
  const isUnseen = flow.plan?.overwritten.has(inst) ?? false;
  const targets = isUnseen
    ? restrict(
        object,
        ~0,
        object.things.filter(
          ({ plan }) => plan === undefined || !isEmpty(analysis.read(plan.fallback)),
        ),
      )
    : object;
  if (operation === Dynamic.SetPrivate || operation === Dynamic.DefinePrivate) {
    writeProperty(analysis, targets, privateKey(key), value, false);
    return UNDEFINED;
  }
  analysis.convert(key);
  const keys = keysOf(key);
  if (keys === undefined) writeAnyProperty(analysis, targets, value);
  for (const one of keys ?? [])
    writeProperty(analysis, targets, one, value, operation !== Dynamic.Define);
  return UNDEFINED;
}

/** A method or an accessor of a class or of an object literal. */
function define(
  analysis: Analysis,
  flow: Flow,
  inst: Value,
  object: ValueType,
  key: ValueType,
  value: ValueType,
  isHidden: boolean,
): ValueType {
  const { fn } = flow;
  analysis.convert(key);
  const keys = keysOf(key);
  if (keys === undefined) writeAnyProperty(analysis, object, value);
  const holder = operationBehind(fn, fn.argument(inst, 0));
  const isStatic = isOperation(fn, holder, Dynamic.MakeClosure);
  // The inspector asks these of the class of any instance that it is shown.
  if (isStatic && (keys?.includes("name") || keys?.includes(Group.Symbols)))
    analysis.escape(object);
  for (const one of keys ?? []) {
    for (const thing of object.things) {
      // Its slot would no longer hold a plain value.
      if (thing.layout !== undefined && thing.definite.has(one)) analysis.makeThingWild(thing);
      if (typeof one !== "string" || keys?.length !== 1) continue;
      if (isHidden && !thing.fields.has(one)) thing.hidden.add(one);
      // Nothing can look at a class until it has all its methods.
      if (isStatic || isOperation(fn, holder, Dynamic.MakeClass)) thing.definite.add(one);
    }
    writeProperty(analysis, object, one, value, false);
  }
  return UNDEFINED;
}

function objectPrototype(analysis: Analysis): ValueType {
  return ofThing(analysis.runtimeThing("ObjectPrototype"));
}

function makeObject(analysis: Analysis, operands: readonly ValueType[]): ValueType {
  const thing = analysis.thingHere(Form.Object, () => objectPrototype(analysis));
  const names: string[] = [];
  for (let index = 0; index < operands.length; index += 2) {
    const { name } = operands[index];
    const key = typeof name === "string" ? fieldNamed(name) : Group.Symbols;
    analysis.writeField(thing, key, operands[index + 1]);
    if (typeof name === "string") names.push(name);
    if (key === name) thing.definite.add(key);
  }
  if (names.length * 2 === operands.length && names.length <= MOST_LITERAL_FIELDS)
    thing.layout = names;
  return ofThing(thing);
}

export function fillArray(analysis: Analysis, array: Thing, items: readonly ValueType[]): Thing {
  const isTuple = items.length > 1 && items.length <= MOST_POSITIONS;
  if (isTuple) array.positionCount = items.length;
  for (const [index, item] of items.entries()) {
    const key: FieldKey = isTuple ? Group.FirstPosition - index : Group.Elements;
    analysis.writeField(array, key, without(item, Kind.Hole));
  }
  return array;
}

function makeClosure(analysis: Analysis, target: Flow, captures: readonly ValueType[]): ValueType {
  if (target.closure === undefined) {
    const isPlain = (target.script as ScriptFunction).kind < FunctionKind.Generator;
    const prototype = isPlain ? ofThing(analysis.runtimeThing("FunctionPrototype")) : FOREIGN;
    const isDerived = target.script?.kind === FunctionKind.DerivedConstructor;
    target.closure = analysis.makeThing(Form.Closure, isDerived ? NOTHING : prototype);
    target.closure.flow = target;
  }
  for (const [index, type] of captures.entries()) analysis.write(target.capture(index), type);
  return ofThing(target.closure);
}

function makeClass(
  analysis: Analysis,
  flow: Flow,
  inst: Value,
  makers: ValueType,
  parent: ValueType,
): ValueType {
  const maker = onlyThing(makers);
  const target = maker?.flow;
  if (maker === undefined || target === undefined) {
    analysis.makeWild(makers, FOREIGN);
    analysis.escape(parent);
    return FOREIGN;
  }
  const isNew = !maker.definite.has("prototype");
  const prototype = analysis.thingHere(Form.Object, () => NOTHING);
  for (const [thing, key, value] of [
    [maker, "prototype", prototype],
    [prototype, "constructor", maker],
  ] as const) {
    thing.definite.add(key);
    thing.hidden.add(key);
    analysis.writeField(thing, key, ofThing(value));
  }
  const parents = restrict(parent, Kind.Foreign);
  const inherited = restrict(getField(analysis, parents, "prototype"), Kind.Foreign | Kind.Null);
  const isDerived = target.script?.kind === FunctionKind.DerivedConstructor;
  // A foreign constructor's prototype is only inherited from here, not reflected on.
  const known = restrict(
    inherited,
    ~0,
    inherited.things.filter(({ form }) => form !== Form.Reflection),
  );
  analysis.addPrototype(
    prototype,
    isDerived ? analysis.join(known, restrict(parent, Kind.Null, [])) : objectPrototype(analysis),
  );
  if (isDerived) {
    const ifNull = mayBe(parent, Kind.Null)
      ? ofThing(analysis.runtimeThing("FunctionPrototype"))
      : NOTHING;
    analysis.addPrototype(maker, analysis.join(parents, ifNull));
  }
  if (isNew && target.hasOneClosure && flow.isOnce(inst)) {
    target.plan = planClass(
      analysis,
      target,
      prototype,
      onlyThing(parent, Kind.Undefined)?.flow?.plan,
    );
    analysis.releaseAgain(target);
  }
  return ofThing(prototype);
}
