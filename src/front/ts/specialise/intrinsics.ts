/** Short cuts for calls of built-in functions. */
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { FIRST_ARGUMENT } from "../infer/calls.ts";
import type { Thing } from "../infer/things.ts";
import { FRACTION, isOnly, Kind, LIKELY_INTEGER, mayBe } from "../infer/value-type.ts";
import { emitPower } from "./arithmetic.ts";
import type { Operand } from "./emitter.ts";
import { asResult, type Site } from "./site.ts";

/** Gives the result in the site's representation. `general` makes the ordinary call. */
type Intrinsic = (site: Site, values: readonly Operand[], general: () => Value) => Value;

function areIntegers(values: readonly Operand[]): boolean {
  return values.every(({ type }) => isOnly(type, Kind.Integer));
}

function givingDouble(site: Site, value: Value): Value {
  return site.emitter.as(site.representation, {
    type: mayBe(site.result, Kind.Double) ? FRACTION : LIKELY_INTEGER,
    value,
  });
}

/** A function from doubles to a double. */
function ofDoubles(compute: (site: Site, doubles: readonly Value[]) => Value): Intrinsic {
  return (site, values) =>
    givingDouble(
      site,
      compute(
        site,
        values.map((operand) => site.emitter.toDouble(operand)),
      ),
    );
}

/** `onIntegers` is for operands that are held as integers, and `onDoubles` for any others. */
function ofNumbers(
  onIntegers: (site: Site, integers: readonly Value[]) => Value,
  onDoubles: Intrinsic,
): Intrinsic {
  return (site, values, general) => {
    const { emitter } = site;
    if (values.some(({ type }) => mayBe(type, Kind.Double) || !mayBe(type, Kind.Integer)))
      return onDoubles(site, values, general);
    return emitter.withFallback(
      site.representation,
      (otherwise) =>
        asResult(
          site,
          onIntegers(
            site,
            values.map((operand) => emitter.requireInteger(operand, otherwise)),
          ),
        ),
      general,
    );
  };
}

function rounding(name: string): Intrinsic {
  const onDoubles: Intrinsic = (site, [operand], general) => {
    const { emitter } = site;
    const number = emitter.toDouble(operand);
    return emitter.withFallback(
      site.representation,
      (otherwise) => {
        emitter.expect(emitter.callRuntime("roundsToInteger", [number]), otherwise);
        return asResult(site, emitter.callRuntime(name, [number]));
      },
      isOnly(operand.type, Kind.Plain)
        ? general
        : () =>
            asResult(
              site,
              emitter.callRuntime("callOnNumber", [emitter.boxed(site.operands[0]), number]),
            ),
    );
  };
  return ofNumbers((_, [integer]) => integer, onDoubles);
}

function extreme(comparison: Op, name: string): Intrinsic {
  return ofNumbers(
    ({ emitter }, integers) =>
      integers.reduce((best, next) =>
        emitter.select(emitter.binary(comparison, next, best), next, best),
      ),
    ofDoubles(({ emitter }, doubles) =>
      doubles.reduce((best, next) => emitter.callRuntime(name, [best, next])),
    ),
  );
}

/** A method whose runtime short cut gives the hole where it does not apply. */
function shortCut(name: string): Intrinsic {
  return (site, values, general) => {
    const { emitter } = site;
    return emitter.withFallback(
      site.representation,
      (otherwise) => {
        const boxed = [site.operands[2], ...values].map((operand) => emitter.boxed(operand));
        emitter.expect(emitter.callRuntime(`can${name}`, boxed), otherwise);
        return asResult(site, emitter.callRuntime(`do${name}`, boxed));
      },
      general,
    );
  };
}

const absolute: Intrinsic = (site, values, general) => {
  const { emitter } = site;
  const onDoubles = ofDoubles((_, [number]) => emitter.unary(Op.FAbs, number));
  const magnitude = (integer: Value): Value =>
    emitter.select(
      emitter.withConstant(Op.SLt, integer, 0),
      emitter.unary(Op.Neg, integer),
      integer,
    );
  if (areIntegers(values) && isOnly(site.result, Kind.Integer))
    return asResult(site, magnitude(emitter.as(Type.I64, values[0])));
  return onDoubles(site, values, general);
};

/** By path: the least and the most arguments that it is for, and the short cut. */
const INTRINSICS = new Map<string | undefined, readonly [number, number, Intrinsic]>([
  ["Math.sqrt", [1, 1, ofDoubles(({ emitter }, [number]) => emitter.unary(Op.FSqrt, number))]],
  [
    "Math.fround",
    [
      1,
      1,
      ofDoubles(({ emitter }, [number]) =>
        emitter.convert(
          Op.FloatConvert,
          Type.F64,
          emitter.convert(Op.FloatConvert, Type.F32, number),
        ),
      ),
    ],
  ],
  ["Math.pow", [2, 2, ofDoubles((site, [base, exponent]) => emitPower(site, base, exponent))]],
  ["Math.abs", [1, 1, absolute]],
  ["Math.floor", [1, 1, rounding("floorToInteger")]],
  ["Math.ceil", [1, 1, rounding("ceilingToInteger")]],
  ["Math.trunc", [1, 1, rounding("truncateToInteger")]],
  ["Math.round", [1, 1, rounding("roundToInteger")]],
  ["Math.min", [2, 4, extreme(Op.SLt, "leastOfDoubles")]],
  ["Math.max", [2, 4, extreme(Op.SGt, "greatestOfDoubles")]],
  [
    "Math.imul",
    [
      2,
      2,
      (site, values) => {
        const { emitter } = site;
        const [left, right] = values.map((operand) => emitter.toInt32(operand));
        return asResult(
          site,
          emitter.convert(Op.SignExtend, Type.I64, emitter.binary(Op.Mul, left, right)),
        );
      },
    ],
  ],
  ["Array.prototype.push", [1, 1, shortCut("Push")]],
  ["Array.prototype.pop", [0, 0, shortCut("Pop")]],
  ["String.prototype.charCodeAt", [1, 1, shortCut("ReadUnit")]],
]);

/** A call of console.log with one primitive needs no inspector. */
const printText: Intrinsic = (site, [operand]) => {
  site.emitter.callRuntime(isOnly(operand.type, Kind.String) ? "printLine" : "printPrimitive", [
    site.emitter.boxed(operand),
  ]);
  return site.emitter.tagged(undefined);
};

export function intrinsicFor(
  site: Site,
  callee: Thing,
): ((general: () => Value) => Value) | undefined {
  const values = site.operands.slice(FIRST_ARGUMENT);
  const path = site.emitter.analysis.builtIns.pathOf(callee);
  if (path === "console.log" && values.length === 1 && isOnly(values[0].type, ~Kind.Foreign)) {
    return (general) => printText(site, values, general);
  }
  const [least, most, intrinsic] = INTRINSICS.get(path) ?? [1, 0, undefined];
  if (!site.isWarm || values.length < least || values.length > most) return undefined;
  return (general) => (intrinsic as Intrinsic)(site, values, general);
}
