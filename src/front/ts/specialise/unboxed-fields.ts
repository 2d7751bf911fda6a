/**
 * Picks the slots that hold a bare double rather than a tagged word: those that the program only
 * ever gives numbers, some of them fractions, or undefined. Should anything else reach one through
 * reflection, the runtime gives that object a shape of its own; see `JSObject.setSlot`.
 */
import type { Block, Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Analysis } from "../infer/analysis.ts";
import { type ClassPlan, fieldKeyOf } from "../infer/classes.ts";
import type { Thing } from "../infer/things.ts";
import {
  FRACTION,
  isOnly,
  Kind,
  mayBe,
  NOTHING,
  restrict,
  type ValueType,
} from "../infer/value-type.ts";
import type { Emitter, Operand } from "./emitter.ts";
import type { SeenLayouts } from "./seen/layouts.ts";

/** A layout's mask of raw words is a 64-bit integer, and the header comes first. */
const MOST_UNBOXED_SLOTS = 48;
export const STORABLE = Kind.Number | Kind.Undefined;

export class UnboxedFields {
  /** The instances that share the slots of a class: its own and its subclasses'. */
  private readonly families = new Map<ClassPlan, Thing[]>();

  constructor(
    private readonly analysis: Analysis,
    private readonly seen: SeenLayouts | undefined,
  ) {
    for (const { plan } of analysis.flows.values()) {
      for (
        let ancestor = plan;
        plan !== undefined && ancestor !== undefined;
        ancestor = ancestor.parent
      ) {
        this.families.set(ancestor, [...(this.families.get(ancestor) ?? []), plan.instance]);
      }
    }
  }

  isUnboxed(thing: Thing, slot: number): boolean {
    if (slot >= MOST_UNBOXED_SLOTS) return false;
    const key = fieldKeyOf((thing.layout ?? [])[slot]);
    let owner = thing.plan;
    while (owner?.parent !== undefined && slot < owner.parent.keys.length) owner = owner.parent;
    const members = owner === undefined ? [thing] : (this.families.get(owner) ?? []);
    if (members.some((member) => member.isWild && this.seen?.wasTagged(member, key))) return false;
    const types = members.map((member) =>
      // What may befall a wild one is guarded against, so only what the program plainly does counts.
      member.isWild
        ? (member.fields.get(key)?.type ?? NOTHING)
        : this.analysis.readField(member, key),
    );
    return (
      types.every((type) => isOnly(type, STORABLE)) &&
      types.some((type) => mayBe(type, Kind.Fraction))
    );
  }
}

function undefinedBits({ image, fn }: Emitter): Value {
  return fn.fromBits(Type.I64, BigInt(image.runtimeNumber("UNBOXED_UNDEFINED_HIGH")) << 32n);
}

/** What an unboxed slot is to hold for a number or undefined.  */
export function toSlotDouble(emitter: Emitter, operand: Operand): Value {
  const { type } = operand;
  if (isOnly(type, Kind.Undefined))
    return emitter.emit(Op.Bitcast, Type.F64, undefinedBits(emitter));
  if (mayBe(type, Kind.Undefined)) return emitter.callRuntime("toUnboxed", [operand.value]);
  const double = emitter.toDouble(operand);
  // Arithmetic never gives the NaN that stands for undefined, but a copy of one might be it.
  const op = emitter.fn.op(double);
  const isComputed =
    (op >= Op.FAdd && op <= Op.FDiv) ||
    op === Op.FSqrt ||
    op === Op.SignedToFloat ||
    op === Op.Float;
  return isComputed ? double : emitter.callRuntime("withPlainNaN", [double]);
}

/** The value in an unboxed slot, as an `f64` if its type or `wanted` allows. */
export function fromSlotDouble(
  emitter: Emitter,
  double: Value,
  type: ValueType,
  wanted: Type,
): Value {
  if (wanted === Type.F64) return double;
  if (mayBe(type, Kind.Undefined)) {
    // Boxed as a fraction, it comes apart again for nothing where it is used.
    const ordinary = (otherwise: Block): Value => {
      emitter.expect(emitter.binary(Op.FEq, double, double), otherwise);
      return emitter.boxed({ type: FRACTION, value: double });
    };
    const rare = (): Value => emitter.callRuntime("fromRareUnboxed", [double]);
    const value = emitter.isBetting
      ? emitter.withShortCut(Type.Ref, true, ordinary, rare)
      : emitter.callRuntime("fromUnboxed", [double]);
    return emitter.as(wanted, { type, value });
  }
  return emitter.as(wanted, { type: restrict(type, Kind.Number, []), value: double });
}
