/** Short cuts for calls of built-in functions. */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Block, Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { FIRST_ARGUMENT } from "../infer/calls.ts";
import type { Thing } from "../infer/things.ts";
import { VIEWED_ARRAYS } from "../infer/typed-arrays.ts";
import { FRACTION, isLikely, isOnly, Kind, LIKELY_INTEGER, mayBe } from "../infer/value-type.ts";
import { emitPower } from "./arithmetic.ts";
import { itemLoopFor } from "./callbacks.ts";
import { emitCall, undefinedOperand } from "./calls.ts";
import { directTargets } from "./conventions.ts";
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
    return emitter.withShortCut(
      site.representation,
      values.every(({ type }) => isLikely(type, Kind.Integer)),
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

function rounding(toInteger: string, toDouble: string): Intrinsic {
  const onDoubles: Intrinsic = (site, [operand]) => {
    const { emitter } = site;
    const number = emitter.toDouble(operand);
    const round = (otherwise: Block): Value => {
      emitter.expect(emitter.callRuntime("roundsToInteger", [number]), otherwise);
      return asResult(site, emitter.callRuntime(toInteger, [number]));
    };
    return emitter.withFallback(site.representation, round, () =>
      givingDouble(site, emitter.callRuntime(toDouble, [number])),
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

/** A method for which the runtime has a test of the usual case, and a short cut for that. */
function shortCut(test: string, action: string, isSure = true): Intrinsic {
  return (site, values, general) => {
    const { emitter } = site;
    return emitter.withShortCut(
      site.representation,
      isSure,
      (otherwise) => {
        const boxed = [site.operands[2], ...values].map((operand) => emitter.boxed(operand));
        const applies = emitter.callRuntime(test, boxed);
        if (site.require === undefined) emitter.expect(applies, otherwise);
        else site.require(applies);
        return asResult(site, emitter.callRuntime(action, boxed));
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

const multiplyInt32: Intrinsic = (site, values) => {
  const { emitter } = site;
  const [left, right] = values.map((operand) => emitter.toInt32(operand));
  const product = emitter.binary(Op.Mul, left, right);
  return asResult(site, emitter.convert(Op.SignExtend, Type.I64, product));
};

const countLeadingZeros: Intrinsic = (site, [operand]) => {
  const { emitter } = site;
  const word = emitter.convert(Op.ZeroExtend, Type.I64, emitter.toInt32(operand));
  // The operation is unspecified for zero, so a bit is set below the number.
  const marked = emitter.withConstant(Op.Or, emitter.withConstant(Op.Shl, word, 1), 1);
  return asResult(site, emitter.withConstant(Op.Sub, emitter.unary(Op.LeadingZeros, marked), 31));
};

function calling(routine: string): Intrinsic {
  return ofDoubles(({ emitter }, doubles) => emitter.callRuntime(routine, doubles));
}

const readUnit: Intrinsic = (site, values, general) => {
  const name = site.emitter.isBetting || site.isInLoop ? "ReadFlatUnit" : "ReadUnit";
  return shortCut(`can${name}`, `do${name}`)(site, values, general);
};

/** A getter or a setter of a DataView. */
function viewAccess(kindName: string, isWrite: boolean): Intrinsic {
  return (site, values, general) => {
    const { emitter } = site;
    const access = (otherwise: Block): Value => {
      const kind = emitter.int(emitter.image.runtimeNumber(`ElementKind.${kindName}`));
      const [view, offset, ...rest] = [site.operands[2], ...values].map((operand) =>
        emitter.boxed(operand),
      );
      const [first = emitter.tagged(undefined), second = emitter.tagged(undefined)] = rest;
      emitter.expect(emitter.callRuntime("canUseView", [view, kind, offset]), otherwise);
      if (!isWrite)
        return asResult(site, emitter.callRuntime("doReadView", [view, kind, offset, first]));
      emitter.expect(emitter.callRuntime("isImmediateNumber", [first]), otherwise);
      emitter.callRuntime("doWriteView", [view, kind, offset, first, second]);
      return asResult(site, emitter.tagged(undefined));
    };
    return emitter.withShortCut(site.representation, true, access, general);
  };
}

/** A path, the least and the most arguments that its short cut is for, and that. */
type Row = [string | undefined, readonly [number, number, Intrinsic]];

const INTRINSICS = new Map<Row[0], Row[1]>([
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
  ...Object.entries({
    sin: "sine",
    cos: "cosine",
    tan: "tangent",
    exp: "exponential",
    log: "logarithm",
    atan: "arcTangent",
  }).map(([name, routine]): Row => [`Math.${name}`, [1, 1, calling(routine)]]),
  ["Math.atan2", [2, 2, calling("arcTangentOfRatio")]],
  ["Math.random", [0, 0, calling("randomFraction")]],
  ["Math.abs", [1, 1, absolute]],
  ["Math.floor", [1, 1, rounding("floorToInteger", "roundDownward")]],
  ["Math.ceil", [1, 1, rounding("ceilingToInteger", "roundUpward")]],
  ["Math.trunc", [1, 1, rounding("truncateToInteger", "roundTowardZero")]],
  ["Math.round", [1, 1, rounding("roundToInteger", "roundHalfUp")]],
  ["Math.min", [2, 4, extreme(Op.SLt, "lesserOf")]],
  ["Math.max", [2, 4, extreme(Op.SGt, "greaterOf")]],
  ["Math.imul", [2, 2, multiplyInt32]],
  ["Math.clz32", [1, 1, countLeadingZeros]],
  ["Array.prototype.push", [1, 1, shortCut("canPush", "doPush")]],
  ["Array.prototype.pop", [0, 0, shortCut("canPop", "doPop", false)]],
  ["String.prototype.charCodeAt", [1, 1, readUnit]],
  ["String.fromCharCode", [1, 1, shortCut("canMakeUnit", "doMakeUnit")]],
  ["Array.isArray", [1, 1, shortCut("canTestForArray", "doTestForArray", false)]],
  ...VIEWED_ARRAYS.flatMap(({ kind }): Row[] => [
    [`DataView.prototype.get${kind}`, [1, 2, viewAccess(kind, false)]],
    [`DataView.prototype.set${kind}`, [2, 3, viewAccess(kind, true)]],
  ]),
]);

/** A call of console.log with primitives and no format needs no inspector. */
function printsPlainly({ emitter }: Site, values: readonly Operand[]): boolean {
  if (values.length === 0 || !values.every(({ type }) => isOnly(type, ~Kind.Foreign))) return false;
  if (values.length === 1 || !mayBe(values[0].type, Kind.String)) return true;
  const first = emitter.image.constantOf(emitter.fn, values[0].value)?.value;
  return typeof first === "string" && !first.includes("%");
}

const printText: Intrinsic = ({ emitter }, operands) => {
  const values = operands.map((operand) => emitter.boxed(operand));
  if (values.length > 1) emitter.callRuntime("printPrimitives", [emitter.list(values)]);
  else
    emitter.callRuntime(
      isOnly(operands[0].type, Kind.String) ? "printLine" : "printPrimitive",
      values,
    );
  return emitter.tagged(undefined);
};

export function intrinsicFor(
  site: Site,
  callee: Thing,
): ((general: () => Value) => Value) | undefined {
  const values = site.operands.slice(FIRST_ARGUMENT);
  const path = site.emitter.analysis.builtIns.pathOf(callee);
  if (path === "console.log" && printsPlainly(site, values)) {
    return (general) => printText(site, values, general);
  }
  if (
    path === "Function.prototype.call" &&
    site.isWarm &&
    directTargets(site.operands[2].type).length > 0
  ) {
    // It is a call of its receiver, with the rest moved down one place.
    const [, name, target] = site.operands;
    const operands = [
      target,
      name,
      values[0] ?? undefinedOperand(site.emitter),
      ...values.slice(1),
    ];
    return () => emitCall({ ...site, operation: Dynamic.Call, operands });
  }
  const loop = itemLoopFor(site, path);
  if (loop !== undefined) return loop;
  const intrinsic = site.isWarm ? intrinsicAt(path, values.length) : undefined;
  return intrinsic && ((general) => intrinsic(site, values, general));
}

export function intrinsicAt(
  path: string | undefined,
  argumentCount: number,
): Intrinsic | undefined {
  const [least, most, intrinsic] = INTRINSICS.get(path) ?? [1, 0, undefined];
  return argumentCount >= least && argumentCount <= most ? intrinsic : undefined;
}

/** The path of the built-in function with this `name`, if one has a short cut. */
export function pathOfIntrinsic(name: string): string | undefined {
  return [...INTRINSICS.keys()].find((path) => path?.endsWith(`.${name}`));
}
