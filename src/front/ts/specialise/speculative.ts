/**
 * For the VM: short cuts for what a value of unknown type may well turn out to be. Ahead of time
 * they would be too much code for their chances. The optimising tier keeps only the ways that have
 * been taken, so there each costs one test, or nothing.
 */
import { Dynamic } from "../../../ir/dynamic.ts";
import { type Block, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { FIRST_ARGUMENT } from "../infer/calls.ts";
import { isOperation, operationBehind } from "../infer/flow.ts";
import { TYPED_ARRAYS } from "../infer/typed-arrays.ts";
import { FRACTION, isOnly, Kind, mayBe, ofKinds } from "../infer/value-type.ts";
import { itemField, storedForm } from "./elements.ts";
import { type Emitter, Merge, type Operand } from "./emitter.ts";
import { staticKeyOf } from "./fields.ts";
import { intrinsicAt, pathOfIntrinsic } from "./intrinsics.ts";
import { asResult, type Site } from "./site.ts";
import { FLOAT_ORDERS, INTEGER_ORDERS } from "./tests.ts";

/** Gives its value, or goes to the block that it is given. */
type Way = (next: Block) => Value;

/** Undefined if there are none. `ordinary` is the code that serves any values. */
export function emitSpeculation(site: Site, ordinary: (site: Site) => Value): Value | undefined {
  const { emitter, operation } = site;
  const ways = site.isWarm ? waysFor(site) : [];
  if (ways.length === 0) return undefined;
  const isWrite = operation === Dynamic.Set || operation === Dynamic.SetSloppy;
  const merge = new Merge(emitter, isWrite ? Type.Void : site.representation);
  for (const way of ways) {
    const next = emitter.fn.addBlock();
    merge.arrive(way(next));
    emitter.atEnd(next);
  }
  const value = ordinary(isOrder(operation) ? { ...site, isWarm: false } : site);
  merge.arrive(isWrite || isOrder(operation) ? value : asResult(site, value));
  return merge.finish();
}

function isOrder(operation: Dynamic): boolean {
  return operation >= Dynamic.Less && operation <= Dynamic.GreaterOrEqual;
}

function isUnknown({ type }: Operand): boolean {
  return mayBe(type, Kind.Foreign) && type.things.length === 0;
}

function waysFor(site: Site): Way[] {
  const { operation, operands } = site;
  if (isOrder(operation)) return operands.some(isUnknown) ? orderings(site) : [];
  if (operands.length === 0 || !isUnknown(operands[0])) return [];
  switch (operation) {
    case Dynamic.Get:
    case Dynamic.Set:
    case Dynamic.SetSloppy:
      return staticKeyOf(site) === undefined && mayBe(operands[1].type, Kind.Integer)
        ? typedItems(site)
        : [];
    case Dynamic.Call:
    case Dynamic.TailCall:
      return builtInCalls(site);
    default:
      return [];
  }
}

function asIntegers(emitter: Emitter, operands: readonly Operand[], next: Block): Operand[] {
  return operands.map((operand) => {
    if (isOnly(operand.type, Kind.Integer)) return operand;
    const value = emitter.boxed(operand);
    emitter.guard(emitter.isInteger(value), next);
    return { type: ofKinds(Kind.Integer), value };
  });
}

function asDoubles(emitter: Emitter, operands: readonly Operand[], next: Block): Operand[] {
  return operands.map((operand) => {
    if (isOnly(operand.type, Kind.Number))
      return { type: FRACTION, value: emitter.toDouble(operand) };
    const value = emitter.boxed(operand);
    emitter.guard(emitter.callRuntime("isImmediateNumber", [value]), next);
    return { type: FRACTION, value: emitter.callRuntime("immediateToDouble", [value]) };
  });
}

/** `use` gets the operands as integers in one way, and as doubles in the other. */
function numericWays(
  emitter: Emitter,
  operands: readonly Operand[],
  use: (numbers: Operand[], next: Block) => Value,
): Way[] {
  const hasDouble = operands.some(({ value }) => emitter.fn.type(value) === Type.F64);
  const conversions = hasDouble ? [asDoubles] : [asIntegers, asDoubles];
  return conversions.map((convert) => (next) => use(convert(emitter, operands, next), next));
}

function orderings({ emitter, operation, operands }: Site): Way[] {
  if (operands.some(({ type }) => !mayBe(type, Kind.Number))) return [];
  const which = operation - Dynamic.Less;
  return numericWays(emitter, operands, ([left, right]) =>
    left.type === FRACTION
      ? emitter.binary(FLOAT_ORDERS[which], left.value, right.value)
      : emitter.binary(
          INTEGER_ORDERS[which],
          emitter.as(Type.I64, left),
          emitter.as(Type.I64, right),
        ),
  );
}

/** A program can hardly have a kind of typed array without naming it. */
function typedItems(site: Site): Way[] {
  const { emitter, operands } = site;
  const [{ value: array }, key, item] = operands;
  const varieties = Object.keys(TYPED_ARRAYS).filter((name) => emitter.image.hasAtom(name));
  const access = (variety: string, index: Value, stored: Operand | undefined): Value => {
    const field = itemField(variety);
    const value = stored && storedForm(site, variety, stored);
    const address = emitter.itemBase(
      emitter.loadField(array, "JSTypedArray", "data"),
      field,
      index,
    );
    if (value !== undefined) emitter.storeStored(address, field, value);
    if (value !== undefined) return NO_VALUE;
    const loaded = { type: TYPED_ARRAYS[variety].item, value: emitter.loadStored(address, field) };
    return emitter.as(site.representation, loaded);
  };
  const way: Way = (next) => {
    emitter.guard(emitter.isCell(array), next);
    emitter.guard(emitter.cellIsInstance(array, "JSTypedArray"), next);
    const index = emitter.requireInteger(key, next);
    emitter.expect(
      emitter.binary(Op.ULt, index, emitter.loadField(array, "JSTypedArray", "length")),
      next,
    );
    let stored: Operand | undefined = item;
    if (item !== undefined && !isOnly(item.type, Kind.Number)) {
      stored = { type: ofKinds(Kind.Integer | Kind.Inexact), value: emitter.boxed(item) };
      emitter.expect(emitter.callRuntime("isImmediateNumber", [stored.value]), next);
    }
    const kind = emitter.loadField(array, "JSTypedArray", "kind");
    const merge = new Merge(emitter, item === undefined ? site.representation : Type.Void);
    for (const variety of varieties) {
      const other = emitter.fn.addBlock();
      const wanted = emitter.image.runtimeNumber(`ElementKind.${TYPED_ARRAYS[variety].kind}`);
      emitter.guard(emitter.withConstant(Op.Eq, kind, wanted), other);
      merge.arrive(access(variety, index, stored));
      emitter.atEnd(other);
    }
    emitter.jump(next);
    return merge.finish();
  };
  return varieties.length > 0 && emitter.fn.type(array) === Type.Ref ? [way] : [];
}

/** A method is likely to be the built-in of its name. */
function builtInCalls(site: Site): Way[] {
  const { emitter, flow, inst, operands } = site;
  const { fn } = flow;
  const read = operationBehind(fn, fn.argument(inst, 0));
  const name =
    isOperation(fn, read, Dynamic.Get) && emitter.image.constantOf(fn, fn.argument(read, 1))?.value;
  const path = typeof name === "string" ? pathOfIntrinsic(name) : undefined;
  const values = operands.slice(FIRST_ARGUMENT);
  const intrinsic = intrinsicAt(path, values.length);
  if (path === undefined || intrinsic === undefined) return [];
  const call = (given: readonly Operand[], next: Block): Value => {
    const builtIn = emitter.tagged(emitter.analysis.builtIns.cellAtPath(path));
    emitter.guard(emitter.binary(Op.Eq, emitter.boxed(operands[0]), builtIn), next);
    return intrinsic(site, given, () => {
      emitter.jump(next);
      emitter.continueUnreachable();
      return emitter.fn.zero(site.representation);
    });
  };
  return path.startsWith("Math.")
    ? numericWays(emitter, values, call)
    : [(next) => call(values, next)];
}
