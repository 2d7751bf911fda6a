/** Machine-level code that makes objects, arrays, closures, classes and boxes. */
import { Dynamic } from "../../../ir/dynamic.ts";
import { type Block, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { slotAccess } from "../image/storage.ts";
import { flowNamedBy, MOST_LITERAL_FIELDS } from "../infer/operations.ts";
import { expectedThings } from "../infer/things.ts";
import { Kind, mayBe, onlyThing } from "../infer/value-type.ts";
import type { ScriptFunction } from "../program.ts";
import type { Site } from "./site.ts";

import { toSlotDouble } from "./unboxed-fields.ts";

/** A longer literal of constants is copied from a static list. */
const MOST_STORED_CONSTANTS = 8;

export function emitMaking(site: Site): Value {
  const { emitter, flow, inst, operands } = site;
  const [first, second] = operands;
  switch (site.operation) {
    case Dynamic.MakeObject:
      return makeObject(site);
    case Dynamic.MakeArray:
      return makeArray(site);
    case Dynamic.MakeList:
      return emitter.list(operands.map((operand) => emitter.boxed(operand)));
    case Dynamic.MakeClosure:
      return makeClosure(site);
    case Dynamic.MakeClass:
      return makeClass(site);
    case Dynamic.Captured: {
      const offset = emitter.statics.captureOffset(flow.fn.low(flow.fn.argument(inst, 2)));
      return emitter.load(Type.Ref, emitter.cellAddress(first.value), offset, CAPTURE_ACCESS);
    }
    case Dynamic.MakeBox: {
      const value = emitter.boxed(first);
      const box = emitter.allocate("Box");
      emitter.storeField(box, "Box", "value", value);
      return box;
    }
    case Dynamic.ReadBox:
      return emitter.loadField(first.value, "Box", "value");
    case Dynamic.WriteBox:
      emitter.storeBoxed(second, (value) => emitter.storeField(first.value, "Box", "value", value));
      return NO_VALUE;
    case Dynamic.CheckInitialized:
      if (mayBe(first.type, Kind.Hole)) requireInitialized(site);
      return first.value;
    default:
      if (!mayBe(first.type, ~Kind.Foreign)) return first.value;
      if (emitter.isForeseeing && expectedThings(first.type).length > 0) return expectObject(site);
      return emitter.callRuntime(site.isWarm ? "sloppyReceiver" : "otherSloppyReceiver", [
        emitter.boxed(first),
      ]);
  }
}

const CAPTURE_ACCESS = slotAccess(0);

function expectObject({ emitter, operands }: Site): Value {
  const receiver = emitter.boxed(operands[0]);
  const keep = (otherwise: Block): Value => {
    emitter.expectInstance(receiver, "JSObject", otherwise);
    return receiver;
  };
  return emitter.withShortCut(Type.Ref, true, keep, () =>
    emitter.callRuntime("otherSloppyReceiver", [receiver]),
  );
}

function requireInitialized({ emitter, operands }: Site): void {
  const missing = emitter.fn.addBlock();
  emitter.expect(emitter.binary(Op.Ne, operands[0].value, emitter.hole()), missing);
  const rest = emitter.block;
  emitter.atEnd(missing).callRuntime("throwUninitialized", [operands[1].value]);
  emitter.unreachable();
  emitter.atEnd(rest);
}

function makeObject({ emitter, operands, result }: Site): Value {
  const { statics } = emitter;
  const names = operands.filter((_, index) => index % 2 === 0).map(({ value }) => value);
  const keys = names.map((name) => emitter.image.constantOf(emitter.fn, name)?.value);
  const isShaped =
    keys.length <= MOST_LITERAL_FIELDS && keys.every((key) => typeof key === "string");
  const thing = onlyThing(result);
  const shape =
    thing?.layout !== undefined
      ? statics.shapeOf(thing)
      : statics.literalShape(isShaped ? keys : []);
  const values = operands
    .filter((_, index) => index % 2 === 1)
    .map((operand, slot) =>
      shape.unboxed[slot] ? toSlotDouble(emitter, operand) : emitter.boxed(operand),
    );
  const object = emitter.allocateWithLayout(emitter.tagged(shape), emitter.int(shape.size));
  for (const [slot, value] of values.entries()) {
    const offset = statics.slotOffset(slot);
    if (isShaped) emitter.store(emitter.cellAddress(object), value, offset, slotAccess(offset));
    else emitter.callQuietly("createProperty", [object, names[slot], value]);
  }
  return object;
}

function makeArray({ emitter, operands }: Site): Value {
  const { image } = emitter;
  const values = operands.map((operand) => emitter.boxed(operand));
  const constants = values.flatMap((value) => image.constantOf(emitter.fn, value) ?? []);
  if (values.length > MOST_STORED_CONSTANTS && constants.length === values.length) {
    const list = emitter.tagged(image.list(constants.map(({ value }) => value)));
    return emitter.callRuntime("arrayOfRange", [list, emitter.int(0), emitter.int(values.length)]);
  }
  const items = values.length === 0 ? emitter.runtimeConstant("NO_VALUES") : emitter.list(values);
  const array = emitter.allocateWithLayout(
    emitter.runtimeConstant("ARRAY_SHAPE"),
    emitter.int(image.runtimeClass("JSArray").size),
  );
  emitter.storeField(array, "JSArray", "items", items);
  emitter.storeField(array, "JSArray", "length", emitter.int(values.length));
  return array;
}

function makeClosure({ emitter, flow, inst, operands }: Site): Value {
  const { statics } = emitter;
  const target = flowNamedBy(emitter.analysis, flow, inst, 0);
  if (target.hasStaticClosure) return emitter.tagged(statics.closureOf(target));
  const { entry, info } = statics.staticsOf(target);
  const captures = operands.slice(1).map((operand) => emitter.boxed(operand));
  const shape = statics.closureShape(target.script as ScriptFunction, captures.length);
  const closure = emitter.allocateWithLayout(emitter.tagged(shape), emitter.int(shape.size));
  emitter.storeField(closure, "JSFunction", "entry", emitter.addressOf(entry));
  emitter.storeField(closure, "JSFunction", "info", emitter.tagged(info));
  for (const [index, value] of captures.entries()) {
    emitter.store(
      emitter.cellAddress(closure),
      value,
      statics.captureOffset(index),
      CAPTURE_ACCESS,
    );
  }
  return closure;
}

function makeClass({ emitter, operands }: Site): Value {
  const prototype = emitter.callRuntime(
    "joinClass",
    operands.map((operand) => emitter.boxed(operand)),
  );
  const plan = onlyThing(operands[0].type)?.flow?.plan;
  if (plan !== undefined) {
    emitter.storeField(
      emitter.tagged(emitter.statics.shapeOf(plan.instance)),
      "Shape",
      "prototype",
      prototype,
    );
  }
  return prototype;
}
