/** The calls that show a program's dynamic operations to the recorder, runtime/js/profile. */
import { Dynamic } from "../../../../ir/dynamic.ts";
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Type } from "../../../../ir/types.ts";
import { FIRST_ARGUMENT } from "../../infer/calls.ts";
import { isOnly, Kind } from "../../infer/value-type.ts";
import { globalCacheFor, staticKeyOf } from "../fields.ts";
import type { Site } from "../site.ts";

const ACCESSES = [
  Dynamic.Get,
  Dynamic.Set,
  Dynamic.SetSloppy,
  Dynamic.Define,
  Dynamic.GetPrivate,
  Dynamic.SetPrivate,
  Dynamic.DefinePrivate,
];

/** Wraps `emit`, which makes the operation itself. `address` is where its sightings go. */
export function recordOperation(site: Site, address: Value, emit: () => Value): Value {
  const { emitter, operation, operands } = site;
  const record = (name: string, ...values: Value[]): void => {
    emitter.callRuntime(name, [address, ...values]);
  };
  const boxed = (index: number): Value =>
    index < operands.length ? emitter.boxed(operands[index]) : emitter.tagged(undefined);
  const mode = (name: string): Value =>
    emitter.int(emitter.image.runtimeNumber(`AccessMode.${name}`));

  if (ACCESSES.includes(operation)) {
    const key = staticKeyOf(site);
    if (key === undefined) record("recordElement", boxed(0), boxed(1));
    else if (key !== "")
      record("recordAccess", boxed(0), emitter.tagged(key), mode(Dynamic[operation]));
  } else if (operation === Dynamic.SloppyThis) {
    record("recordAccess", boxed(0), emitter.tagged(""), mode("Get"));
  } else if (operation === Dynamic.Call || operation === Dynamic.TailCall) {
    record("recordCall", boxed(0), boxed(2), boxed(FIRST_ARGUMENT), boxed(FIRST_ARGUMENT + 1));
  } else if (operation === Dynamic.Construct || operation === Dynamic.ConstructWithList) {
    record("recordCallee", boxed(0));
  }
  const value = emit();
  if (operation === Dynamic.GetGlobal || operation === Dynamic.GetGlobalOrUndefined) {
    record("recordGlobal", globalCacheFor(site));
  } else if (hasKinds(operation) && !isProvedOfIntegers(site)) {
    const isValue = value !== NO_VALUE && emitter.fn.type(value) !== Type.I32;
    const result = isValue
      ? emitter.boxed({ type: site.result, value })
      : emitter.tagged(undefined);
    record("recordKinds", boxed(0), boxed(1), result);
  }
  return value;
}

function hasKinds(operation: Dynamic): boolean {
  return (
    operation <= Dynamic.ToNumeric || (operation >= Dynamic.Less && operation <= Dynamic.IsTruthy)
  );
}

function isProvedOfIntegers({ operation, operands, result }: Site): boolean {
  const types = operands.map(({ type }) => type);
  if (operation < Dynamic.Less) types.push(result);
  return types.every((type) => isOnly(type, Kind.Integer));
}
