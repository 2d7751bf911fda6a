/** What the calls that lowering makes of the runtime do to the abstract heap. */

import { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { foreignCalleeOf, type Lane, PROVED_IN } from "../foreign/thunks.ts";
import type { Analysis } from "./analysis.ts";
import { callValue } from "./calls.ts";
import { type Flow, forEachInstruction, forEachUse, isOperation } from "./flow.ts";
import { itemsOfIterable } from "./iteration.ts";
import { addItems } from "./models/arrays.ts";
import { getField } from "./properties.ts";
import { Group } from "./things.ts";
import {
  BOOLEAN,
  FOREIGN,
  FRACTION,
  Kind,
  NOTHING,
  ofKinds,
  ofRange,
  ofThing,
  restrict,
  TEXT,
  UNDEFINED,
  UNKNOWN,
  type ValueType,
} from "./value-type.ts";

type RuntimeModel = (analysis: Analysis, values: readonly ValueType[], flow: Flow) => ValueType;

/** These neither keep their arguments nor run any code of them. */
const INERT = `canApplyToList nameFunction startEnumeration advanceEnumeration hasPrivateMember isBuiltInNamed
  requireGlobal checkDerivedResult throwNotDestructurable takeException`;

/** These do no more with their arguments than foreign code may. Any other makes its own wild. */
const FOREIGN_CODE = `raise suspend addDisposable makeDisposals disposeUntilAwait finishDisposal
  noteDisposalFailure getAsyncIterator getIterator callIteratorNext callIteratorReturn
  valueOfIteratorResult requireIteratorResult constructSpread defineModule runModule importModule requireModule throwUnloadable finishTurn
  importMeta namespaceOf hasScopedName argumentsObjectOf lengthOfArguments itemOfArguments applyToList mapArgument
  restOfProperties templateObject toObject`;

const escapeAll: RuntimeModel = (analysis, values) => {
  for (const type of values) analysis.escape(type);
  return UNKNOWN;
};

const changeFirst: RuntimeModel = (analysis, values, flow) => {
  analysis.makeWild(values[0], NOTHING);
  return escapeAll(analysis, values, flow);
};

const setPrototype: RuntimeModel = (analysis, values, flow) => {
  analysis.makeWild(values[0], values[1]);
  return escapeAll(analysis, values, flow);
};

function restArray(analysis: Analysis, _values: readonly ValueType[], flow: Flow): ValueType {
  const array = analysis.arrayHere();
  addItems(analysis, array, [analysis.read(flow.trailing)]);
  return ofThing(array);
}

function callSpread(analysis: Analysis, values: readonly ValueType[], flow: Flow): ValueType {
  const [callee, , receiver, array] = values;
  const takesAnyCount = (path = ""): boolean => /^Math\.|^console\.|\.push$/.test(path);
  const followed = callee.things.filter(
    (thing) => thing.flow !== undefined || takesAnyCount(analysis.builtIns.pathOf(thing)),
  );
  const others = restrict(
    callee,
    Kind.Foreign,
    callee.things.filter((thing) => !followed.includes(thing)),
  );
  const isForeign = others.kinds !== 0 || others.things.length > 0;
  const count =
    Math.max(0, ...followed.map((thing) => thing.flow?.script?.parameterCount ?? 0)) + 1;
  const items = new Array<ValueType>(count).fill(getField(analysis, array, Group.Elements));
  return analysis.join(
    callValue(analysis, restrict(callee, 0, followed), receiver, items),
    isForeign ? escapeAll(analysis, [others, receiver, array], flow) : NOTHING,
  );
}

function typeOfLane(lane: Lane): ValueType {
  if (lane.kind === "integer") return ofRange(lane.low, lane.high);
  if (lane.kind === "wide") return ofKinds(Kind.BigInt | (lane.isBig ? 0 : Kind.Integer));
  return lane.kind === "double" ? FRACTION : UNDEFINED;
}

const MODELS = new Map<string, RuntimeModel>([
  ...INERT.split(/\s+/).map((name): [string, RuntimeModel] => [name, () => UNKNOWN]),
  ...FOREIGN_CODE.split(/\s+/).map((name): [string, RuntimeModel] => [name, escapeAll]),
  ["spreadProperties", changeFirst],
  ["setLiteralPrototype", setPrototype],
  ["deleteMember", changeFirst],
  ["arrayOfList", restArray],
  ["restOfArguments", restArray],
  ["callSpread", callSpread],
  ["enumeratedKey", () => TEXT],
  ["makePrivateName", () => ofKinds(Kind.Symbol)],
  ["cachedBigInt", () => ofKinds(Kind.BigInt)],
  ["makeRegExp", () => FOREIGN],
  [
    "appendItem",
    (analysis, [array, item]) => {
      for (const thing of array.things) addItems(analysis, thing, [item]);
      return UNDEFINED;
    },
  ],
  [
    "appendSpread",
    (analysis, [array, iterable]) => {
      for (const thing of array.things)
        addItems(analysis, thing, [itemsOfIterable(analysis, iterable)]);
      return UNDEFINED;
    },
  ],
]);

/** The name that the runtime exports the callee under, or the empty string. */
export function runtimeCalleeOf({ image }: Analysis, { fn }: Flow, inst: Value): string {
  if (fn.op(inst) !== Op.Call || fn.op(fn.first(inst)) !== Op.GlobalAddress) return "";
  const { name } = image.module.globals[fn.immediate(fn.first(inst))];
  return name.startsWith("js.") ? name.slice("js.".length) : "";
}

export function evaluateRuntimeCall(
  analysis: Analysis,
  flow: Flow,
  inst: Value,
  values: readonly ValueType[],
): ValueType {
  const foreign = foreignCalleeOf(analysis.image, flow.fn, inst);
  if (foreign !== undefined) return foreign === PROVED_IN ? BOOLEAN : typeOfLane(foreign.result);
  const model = MODELS.get(runtimeCalleeOf(analysis, flow, inst));
  if (model !== undefined) return model(analysis, values, flow);
  for (const type of values) analysis.makeWild(type, FOREIGN);
  return UNKNOWN;
}

/** Whether a body's trailing list is only turned into an array, or passed on to a constructor. */
export function followsTrailingList(analysis: Analysis, flow: Flow, list: Value): boolean {
  let isFollowed = true;
  forEachUse(flow, (value, user) => {
    if (value !== list || isOperation(flow.fn, user, Dynamic.ConstructWithList)) return;
    isFollowed &&= MODELS.get(runtimeCalleeOf(analysis, flow, user)) === restArray;
  });
  return isFollowed;
}

function someInstruction(analysis: Analysis, test: (flow: Flow, inst: Value) => boolean): boolean {
  let isFound = false;
  for (const flow of analysis.flows.values()) {
    forEachInstruction(flow, (inst) => {
      isFound ||= test(flow, inst);
    });
  }
  return isFound;
}

function readsGlobal({ image }: Analysis, { fn }: Flow, inst: Value, names: RegExp): boolean {
  const isRead =
    isOperation(fn, inst, Dynamic.GetGlobal) || isOperation(fn, inst, Dynamic.GetGlobalOrUndefined);
  return isRead && names.test(String(image.constantOf(fn, fn.argument(inst, 0))?.value));
}

export function mayReachGlobalObject(analysis: Analysis): boolean {
  return someInstruction(analysis, (flow, inst) => {
    const isNamed = analysis.image.cellNamedBy(flow.fn, inst)?.id === analysis.global.cell?.id;
    return (
      isNamed ||
      isOperation(flow.fn, inst, Dynamic.SloppyThis) ||
      readsGlobal(analysis, flow, inst, /^global(This)?$/)
    );
  });
}

/** Whether any value can be a BigInt. */
export function usesBigInt(analysis: Analysis): boolean {
  const names = /^(Big|DataView$|process$)/;
  const isSource = (flow: Flow, inst: Value): boolean =>
    runtimeCalleeOf(analysis, flow, inst) === "cachedBigInt" ||
    readsGlobal(analysis, flow, inst, names);
  if (analysis.image.thunks.size > 0) return true;
  return someInstruction(analysis, isSource) || mayReachGlobalObject(analysis);
}
