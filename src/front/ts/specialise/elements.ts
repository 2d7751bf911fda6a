/** Machine-level code for computed keys: the items of arrays, typed arrays and strings. */
import { AliasClass, typedAccess } from "../../../ir/access.ts";
import { Dynamic } from "../../../ir/dynamic.ts";
import { type Block, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { type Field, Storage } from "../image/storage.ts";
import { isUntouched } from "../infer/properties.ts";
import { Form, Group, type Thing } from "../infer/things.ts";
import { sortOfVariety, TYPED_ARRAYS, varietiesAmong } from "../infer/typed-arrays.ts";
import { isLikely, isOnly, Kind, mayBe, restrict, sortsOf } from "../infer/value-type.ts";
import type { Emitter, Operand } from "./emitter.ts";
import { requireObject } from "./fields.ts";
import { asResult, type Site } from "./site.ts";

/** Views of one buffer overlap whatever their kinds, but nothing in the heap lies in a buffer. */
const BUFFER_ACCESS = typedAccess(AliasClass.Double, -1);

function isIndexed({ form }: Thing): boolean {
  return form === Form.Array || form === Form.TypedArray;
}

type Indexed = Pick<Thing, "form" | "variety">;

/** The one sort of indexed thing that the receiver is known or predicted to be. */
export function expectedThing({ isWarm, operands, emitter }: Site): Indexed | undefined {
  const [receiver, key] = operands;
  if (!isWarm || !mayBe(key.type, Kind.Number) || emitter.fn.type(receiver.value) !== Type.Ref)
    return undefined;
  if (isLikely(key.type, Kind.String) && !isLikely(key.type, Kind.Number)) return undefined;
  const [first, ...others] = receiver.type.things.filter(isIndexed);
  if (first !== undefined)
    return others.every(({ variety }) => variety === first.variety) ? first : undefined;
  const sorts = sortsOf(receiver.type);
  const [variety] = varietiesAmong(sorts);
  const isSingle = variety !== undefined && sorts === sortOfVariety(variety);
  return isSingle ? { form: Form.TypedArray, variety } : undefined;
}

/** Goes on if the receiver is of the same sort as the thing. */
function expectSort(site: Site, thing: Indexed, otherwise: Block, general: () => void): void {
  const { emitter } = site;
  const { type, value } = site.operands[0];
  if (type.things.every(isIndexed) && !mayBe(type, ~Kind.Missing)) {
    requireObject(site, general);
    return;
  }
  if (thing.form === Form.Array) emitter.expectInstance(value, "JSArray", otherwise);
  else
    for (const test of testsOfVariety(emitter, value, thing.variety, isMostlyUsual(thing.variety)))
      emitter.expect(test(), otherwise);
}

/** Whether predicted arrays of the variety are likely to have its usual shape, as a Buffer has not. */
export function isMostlyUsual(variety: string): boolean {
  return variety !== "Uint8Array";
}

/** What shows a value to be a typed array of the variety. Each test relies on those before it. */
export function testsOfVariety(
  emitter: Emitter,
  value: Value,
  variety: string,
  isUsual: boolean,
): (() => Value)[] {
  const { kind } = TYPED_ARRAYS[variety];
  const isCell = (): Value => emitter.isCell(value);
  const shape = `${kind.replace("Clamped", "_Clamped").toUpperCase()}_SHAPE`;
  if (isUsual)
    return [
      isCell,
      () => emitter.binary(Op.Eq, emitter.layoutOf(value), emitter.runtimeConstant(shape)),
    ];
  const wanted = emitter.image.runtimeNumber(`ElementKind.${kind}`);
  return [
    isCell,
    () => emitter.cellIsInstance(value, "JSTypedArray"),
    () => emitter.withConstant(Op.Eq, emitter.loadField(value, "JSTypedArray", "kind"), wanted),
  ];
}

export function accessModeOf({ emitter, operation }: Site): Value {
  return emitter.int(emitter.image.runtimeNumber(`AccessMode.${Dynamic[operation]}`));
}

/** The address of a typed array's item, less its field's offset. */
function itemAddress(
  { emitter, operands }: Site,
  item: Field,
  index: Value,
  outside: Block,
): Value {
  const array = operands[0].value;
  emitter.expect(
    emitter.binary(Op.ULt, index, emitter.loadField(array, "JSTypedArray", "length")),
    outside,
  );
  return emitter.itemBase(emitter.loadField(array, "JSTypedArray", "data"), item, index);
}

export function itemField(variety: string): Field {
  return { offset: 0, storage: TYPED_ARRAYS[variety].storage, access: BUFFER_ACCESS };
}

/** The list of an array's items, if the index is within it. */
function itemsAround({ emitter, operands }: Site, index: Value, otherwise: Block): Value {
  const items = emitter.loadField(operands[0].value, "JSArray", "items");
  emitter.expect(
    emitter.binary(Op.ULt, index, emitter.loadField(items, "ValueList", "length")),
    otherwise,
  );
  return items;
}

/** Whether the key is a number, so that a typed array has nothing else to say to it. */
function isSureOfTypedArray(site: Site): boolean {
  const [receiver, key] = site.operands;
  return (
    isOnly(key.type, Kind.Integer) &&
    receiver.type.things.every(isIndexed) &&
    !mayBe(receiver.type, ~Kind.Missing)
  );
}

/** Whether it is proved that nothing lies behind the holes of an array whose shape is dense. */
function areHolesEmpty({ emitter: { analysis }, operands }: Site): boolean {
  if (!analysis.isSolved || mayBe(operands[0].type, Kind.Foreign)) return false;
  const isClean = isUntouched(analysis, analysis.heirOf("ArrayPrototype"), [Group.Elements]);
  return isClean && operands[0].type.things.every(({ isWild }) => !isWild);
}

function unlessHole(site: Site, item: Value, otherwise: Block): Value {
  const { emitter } = site;
  const require = (missing: Block): Value => {
    emitter.expect(emitter.binary(Op.Ne, item, emitter.hole()), missing);
    return item;
  };
  if (!areHolesEmpty(site)) return require(otherwise);
  // As a number, the hole is NaN, just as undefined is.
  if (site.representation === Type.F64) return item;
  return emitter.withFallback(Type.Ref, require, () => emitter.tagged(undefined));
}

/** A step of `for-of` over what is proved to be a plain array, or a typed one. */
export function emitArrayStep(site: Site): Value {
  const { emitter, operands } = site;
  const isTyped = operands[0].type.things[0].form === Form.TypedArray;
  const end = (): Value =>
    isTyped ? emitter.callRuntime("endOfTypedArray", [operands[0].value]) : emitter.hole();
  const step = (ended: Block): Value => {
    const count = emitter.as(Type.I64, operands[1]);
    emitter.guard(
      emitter.binary(
        Op.SLt,
        count,
        emitter.loadField(operands[0].value, isTyped ? "JSTypedArray" : "JSArray", "length"),
      ),
      ended,
    );
    return emitElementRead(site);
  };
  return emitter.withFallback(Type.Ref, step, end);
}

/** The start of `for-of` over what is predicted to be a plain array. */
export function emitLikelyStart({ emitter, operands }: Site, general: () => Value): Value {
  const array = emitter.boxed(operands[0]);
  const start = (otherwise: Block): Value => {
    emitter.expect(emitter.callRuntime("iteratesPlainlyAtOnce", [array]), otherwise);
    return array;
  };
  return emitter.withShortCut(Type.Ref, false, start, general);
}

export function emitLikelyStep(site: Site, general: () => Value): Value {
  const { emitter, operands } = site;
  const [{ value: source }, count] = operands;
  const step = (otherwise: Block): Value => {
    emitter.expectInstance(source, "JSArray", otherwise);
    const index = emitter.as(Type.I64, count);
    const read = (ended: Block): Value => {
      emitter.guard(
        emitter.binary(Op.SLt, index, emitter.loadField(source, "JSArray", "length")),
        ended,
      );
      const item = emitter.loadItem(itemsAround(site, index, otherwise), "ValueList", index);
      emitter.expect(emitter.binary(Op.Ne, item, emitter.hole()), otherwise);
      return item;
    };
    return emitter.withFallback(Type.Ref, read, () => emitter.hole());
  };
  return emitter.withShortCut(Type.Ref, true, step, general);
}

export function emitElementRead(site: Site): Value {
  const { emitter, operands } = site;
  const [receiver, key] = operands;
  const call = (name: string): Value =>
    emitter.callRuntime(name, [emitter.boxed(receiver), emitter.boxed(key)]);
  const general = (): Value => call("getElement");
  const thing = expectedThing(site);
  if (thing === undefined) {
    if (!site.isWarm || !mayBe(key.type, Kind.Integer)) return general();
    if (!mayBe(receiver.type, Kind.Foreign))
      return mayBe(receiver.type, Kind.String) ? call("getUnitInline") : general();
    return call("getElementInline");
  }
  if (thing.form === Form.Array) {
    const read = (otherwise: Block): Value => {
      expectSort(site, thing, otherwise, general);
      const index = emitter.requireInteger(key, otherwise);
      const item = emitter.loadItem(itemsAround(site, index, otherwise), "ValueList", index);
      return convert(unlessHole(site, item, otherwise));
    };
    const isDouble = site.representation === Type.F64;
    const convert = (value: Value): Value => (isDouble ? asResult(site, value) : value);
    return emitter.withFallback(isDouble ? Type.F64 : Type.Ref, read, () => convert(general()));
  }
  const isBits =
    site.isTruncated &&
    isSureOfTypedArray(site) &&
    isOnly(TYPED_ARRAYS[thing.variety].item, Kind.Integer);
  const representation = isBits ? Type.I64 : site.representation;
  const read = (otherwise: Block): Value => {
    expectSort(site, thing, otherwise, general);
    const item = itemField(thing.variety);
    const value = emitter.loadStored(
      itemAddress(site, item, emitter.requireInteger(key, otherwise), otherwise),
      item,
    );
    return emitter.as(representation, { type: TYPED_ARRAYS[thing.variety].item, value });
  };
  const outside = (): Value =>
    isBits
      ? emitter.int(0)
      : site.representation === Type.F64
        ? emitter.fn.float(Type.F64, Number.NaN)
        : emitter.tagged(undefined);
  return emitter.withFallback(
    representation,
    read,
    isSureOfTypedArray(site) ? outside : () => asResult(site, general()),
  );
}

export function storedForm({ emitter }: Site, variety: string, operand: Operand): Value {
  if (variety === "Uint8ClampedArray")
    return emitter.callRuntime("clampToByte", [emitter.toDouble(operand)]);
  const { storage } = TYPED_ARRAYS[variety];
  if (storage === Storage.Float32 || storage === Storage.Float64) return emitter.toDouble(operand);
  return emitter.convert(Op.SignExtend, Type.I64, emitter.toInt32(operand));
}

export function emitElementWrite(site: Site): void {
  const { emitter, operands, operation } = site;
  const [, key, item] = operands;
  const call = (name: string): Value => {
    const mode = accessModeOf(site);
    emitter.callRuntime(name, [...operands.map((operand) => emitter.boxed(operand)), mode]);
    return NO_VALUE;
  };
  const general = (): Value => call("setElement");
  const isAssignment = operation === Dynamic.Set || operation === Dynamic.SetSloppy;
  const thing = isAssignment ? expectedThing(site) : undefined;
  if (thing === undefined) {
    const isLikelyArray =
      isAssignment &&
      site.isWarm &&
      mayBe(key.type, Kind.Integer) &&
      mayBe(operands[0].type, Kind.Foreign);
    call(isLikelyArray ? "setElementInline" : "setElement");
    return;
  }
  const writeToArray = (otherwise: Block): Value => {
    expectSort(site, thing, otherwise, general);
    const index = emitter.requireInteger(key, otherwise);
    const items = itemsAround(site, index, otherwise);

    if (areHolesEmpty(site))
      emitter.expect(
        emitter.binary(Op.ULt, index, emitter.loadField(operands[0].value, "JSArray", "length")),
        otherwise,
      );
    else
      emitter.expect(
        emitter.binary(Op.Ne, emitter.loadItem(items, "ValueList", index), emitter.hole()),
        otherwise,
      );
    emitter.storeBoxed(item, (value) => emitter.storeItem(items, "ValueList", index, value));
    return NO_VALUE;
  };
  const writeToTypedArray = (otherwise: Block): Value => {
    expectSort(site, thing, otherwise, general);
    const index = emitter.requireInteger(key, otherwise);
    const isPlain = isOnly(item.type, Kind.Plain);
    if (!isPlain) emitter.expect(emitter.callRuntime("isNumber", [emitter.boxed(item)]), otherwise);
    const value = storedForm(
      site,
      thing.variety,
      isPlain ? item : { ...item, type: restrict(item.type, Kind.Number, []) },
    );
    const field = itemField(thing.variety);
    emitter.storeStored(itemAddress(site, field, index, otherwise), field, value);
    return NO_VALUE;
  };
  if (thing.form === Form.Array) emitter.withFallback(Type.Void, writeToArray, general);
  else
    emitter.withFallback(
      Type.Void,
      writeToTypedArray,
      isSureOfTypedArray(site) && isOnly(item.type, Kind.Plain) ? () => NO_VALUE : general,
    );
}
