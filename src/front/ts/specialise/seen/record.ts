/**
 * The calls that show a program's dynamic operations to the recorder, runtime/js/profile. What is
 * proved is not shown, since no short cut could improve on it, and recording takes time.
 */
import { Dynamic } from "../../../../ir/dynamic.ts";
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Type } from "../../../../ir/types.ts";
import type { StaticKey } from "../../image/cells.ts";
import { FIRST_ARGUMENT } from "../../infer/calls.ts";
import { isOnly, Kind, mayBe } from "../../infer/value-type.ts";
import { mayCallIndirectly } from "../conventions.ts";
import { staticKeyOf } from "../fields.ts";
import type { Site } from "../site.ts";
import { wantsKinds } from "./kinds.ts";

/** Calls the recorder, if the program records. */
export function record(site: Site, routine: string, values: () => Value[]): void {
  if (site.recordAt !== undefined) site.emitter.callRuntime(routine, [site.recordAt, ...values()]);
}

function boxedOperands({ emitter, operands }: Site, ...indexes: number[]): Value[] {
  return indexes.map((index) =>
    index < operands.length ? emitter.boxed(operands[index]) : emitter.tagged(undefined),
  );
}

/** The empty key stands for `this` in a sloppy function. */
export function recordAccess(site: Site, key: StaticKey, mode: string): void {
  const { emitter } = site;
  record(site, "recordAccess", () => [
    ...boxedOperands(site, 0),
    emitter.tagged(key),
    emitter.int(emitter.image.runtimeNumber(`AccessMode.${mode}`)),
  ]);
}

/** Wraps `emit`, which makes the operation itself, and records any named property or global. */
export function recordOperation(site: Site, emit: () => Value): Value {
  const { emitter, operation, operands } = site;
  const isUnknown = operands.length > 0 && mayBe(operands[0].type, Kind.Foreign);
  switch (operation) {
    case Dynamic.Get:
    case Dynamic.Set:
    case Dynamic.SetSloppy:
      if (isUnknown && staticKeyOf(site) === undefined)
        record(site, "recordElement", () => boxedOperands(site, 0, 1));
      break;
    case Dynamic.SloppyThis:
      if (mayBe(operands[0].type, ~Kind.Foreign)) recordAccess(site, "", "Get");
      break;
    case Dynamic.Call:
    case Dynamic.TailCall:
      if (wantsCallee(site))
        record(site, "recordCall", () =>
          boxedOperands(site, 0, 2, FIRST_ARGUMENT, FIRST_ARGUMENT + 1),
        );
      break;
    case Dynamic.Construct:
    case Dynamic.ConstructWithList:
      if (isUnknown) record(site, "recordCallee", () => boxedOperands(site, 0));
  }
  const value = emit();
  if (wantsKinds(site)) {
    const isValue = value !== NO_VALUE && emitter.fn.type(value) !== Type.I32;
    record(site, "recordKinds", () => [
      ...boxedOperands(site, 0, 1),
      isValue ? emitter.boxed({ type: site.result, value }) : emitter.tagged(undefined),
    ]);
  }
  return value;
}

function wantsCallee({ emitter, operands }: Site): boolean {
  const [{ type }] = operands;
  if (mayCallIndirectly(type)) return true;
  const isOnNumbers = operands.slice(FIRST_ARGUMENT).every((one) => isOnly(one.type, Kind.Plain));
  return type.things.some(
    (thing) =>
      thing.cell !== undefined &&
      !(isOnNumbers && emitter.analysis.builtIns.pathOf(thing)?.startsWith("Math.")),
  );
}
