/** Selects SSE2 for integer vectors, vector comparisons, and moves between lanes. */
import type { Value } from "../../../ir/ids.ts";
import { Arithmetic, Op } from "../../../ir/ops.ts";
import { bitWidth, laneType, Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { isFloatClass } from "../../select/selection.ts";
import { picksEvenLanes } from "../../select/shuffles.ts";
import { MOVD, NO_NAME, named, PEXTRW, PINSRW, Shape, Size } from "../machine.ts";
import { constantMemory } from "./constants.ts";
import { ABSENT, type Selector } from "./selector.ts";
import { findShuffle, NO_CONTROL } from "./shuffles.ts";

const lanewise = (stem: string): number => named(...[..."bwdq"].map((size) => stem + size));
const PADD = lanewise("padd");
const PSUB = lanewise("psub");
const PCMPEQ = lanewise("pcmpeq");
const PCMPGT = lanewise("pcmpgt");
/** In the order of their ops. */
const SHIFTS = ["psll", "psrl", "psra"].map(lanewise);
const LOGIC = named("pand", "por", "pxor");
const PXOR = LOGIC + 2;
const PMULLW = named("pmullw");
const PMADDWD = named("pmaddwd");
const PACK = named("packuswb", "packssdw");
const PMULUDQ = named("pmuludq");
const PSHUFD = named("pshufd");
const PSHUFLW = named("pshuflw");
const PUNPCKL = named("punpcklbw", "punpcklwd", "punpckldq", "punpcklqdq");
const MOVE_LOW = named("movss", "movsd");
const CMPP = named("cmpps", "cmppd");
/** The immediates of `cmpps`, by distance from `Op.FEq`; `>` and `>=` swap their operands. */
const PREDICATES = [0, 4, 1, 2, 1, 2, 3];

const VECTOR = Type.I64x2;
/** By the size of a lane: the mask of the even ones. */
const LOW_HALVES = [0x00ff00ff00ff00ff00ff00ff00ff00ffn, 0x0000ffff0000ffff0000ffff0000ffffn];

function laneSize(type: Type): Size {
  return Math.log2(bitWidth(laneType(type)) / 8);
}

export function selectVectorOperation(selector: Selector, inst: Value): void {
  selector.alias(inst, compute(selector, inst));
}

function compute(selector: Selector, inst: Value): VirtualRegister {
  const { fn } = selector;
  const op = fn.op(inst);
  const size = laneSize(fn.type(inst));
  const left = selector.register(fn.first(inst));
  if (op === Op.Not) return inverted(selector, left);
  if (op === Op.Neg)
    return selector.combine(PSUB + size, VECTOR, selector.register(fn.zero(VECTOR)), left);
  if (op >= Op.Shl && op <= Op.AShr) {
    const count = fn.second(inst);
    const source = fn.isSmallInteger(count)
      ? selector.constant(fn.low(count) & 0xff)
      : selector.derive(MOVD, VECTOR, selector.register(count));
    return selector.combine(SHIFTS[op - Op.Shl] + size, VECTOR, left, source);
  }
  const right = selector.register(fn.second(inst));
  if (op >= Op.FEq) {
    const [a, b] = op === Op.FGt || op === Op.FGe ? [right, left] : [left, right];
    return selector.combine(
      CMPP + size - Size.Long,
      VECTOR,
      a,
      b,
      selector.control(PREDICATES[op - Op.FEq]),
    );
  }
  if (op >= Op.Eq) return compare(selector, op, size, left, right);
  if (op === Op.Mul && fn.flags(inst) === Arithmetic.ShortOperands) {
    // It adds the products of each pair of halves, so the upper halves of one side must be zero.
    const halves = constantMemory(selector, fn.fromBits(VECTOR, LOW_HALVES[Size.Word]));
    return selector.combine(PMADDWD, VECTOR, selector.combine(LOGIC, VECTOR, left, halves), right);
  }
  if (op === Op.Mul) {
    return size === Size.Word
      ? selector.combine(PMULLW, VECTOR, left, right)
      : multiplyLongs(selector, left, right);
  }
  const name = op >= Op.And ? LOGIC + op - Op.And : (op === Op.Add ? PADD : PSUB) + size;
  return selector.combine(name, VECTOR, left, right);
}

function inverted(selector: Selector, vector: VirtualRegister): VirtualRegister {
  return selector.combine(
    PXOR,
    VECTOR,
    vector,
    constantMemory(selector, selector.fn.fromBits(VECTOR, -1n)),
  );
}

function compare(
  selector: Selector,
  op: Op,
  size: Size,
  left: VirtualRegister,
  right: VirtualRegister,
): VirtualRegister {
  // The ops come in pairs, each with its negation second.
  if ((op - Op.Eq) % 2 === 1)
    return inverted(selector, compare(selector, op - 1, size, left, right));
  if (op === Op.Eq) return selector.combine(PCMPEQ + size, VECTOR, left, right);
  if (op === Op.SGt) return selector.combine(PCMPGT + size, VECTOR, left, right);
  if (op === Op.SLt) return selector.combine(PCMPGT + size, VECTOR, right, left);
  const width = 8n << BigInt(size);
  const signs = selector.fn.fromBits(
    VECTOR,
    (((1n << 128n) - 1n) / ((1n << width) - 1n)) << (width - 1n),
  );
  const [a, b] = [left, right].map((side) =>
    selector.combine(PXOR, VECTOR, side, selector.register(signs)),
  );
  return compare(selector, op + Op.SLt - Op.ULt, size, a, b);
}

/** SSE2 only multiplies the even lanes, into 64 bits each. */
function multiplyLongs(
  selector: Selector,
  left: VirtualRegister,
  right: VirtualRegister,
): VirtualRegister {
  const shuffled = (vector: VirtualRegister, control: number): VirtualRegister =>
    selector.derive(PSHUFD, VECTOR, vector, selector.control(control));
  const even = selector.combine(PMULUDQ, VECTOR, left, right);
  const odd = selector.combine(PMULUDQ, VECTOR, shuffled(left, 0xf5), shuffled(right, 0xf5));
  return selector.combine(PUNPCKL + Size.Long, VECTOR, shuffled(even, 0x08), shuffled(odd, 0x08));
}

export function selectShuffle(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const shuffle = findShuffle(fn.type(inst), fn.table(inst));
  if (shuffle === null) {
    if (!picksEvenLanes(fn.table(inst))) throw new Error("a shuffle was not legalised");
    selectEvenLanes(selector, inst);
    return;
  }
  const result = selector.register(inst);
  const source = selector.register(fn.operand(inst, shuffle.source));
  const tied = shuffle.tied < 0 ? ABSENT : selector.register(fn.operand(inst, shuffle.tied));
  const form = shuffle.control === NO_CONTROL ? 0 : selector.control(shuffle.control);
  if (tied === ABSENT) selector.unary(shuffle.name, result, source, Constraint.Register, form);
  else selector.binary(shuffle.name, result, tied, source, form);
}

/** The packing instructions saturate, so each pair of lanes is first made its even one, extended. */
function selectEvenLanes(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const size = laneSize(fn.type(inst));
  const [left, right] = [fn.first(inst), fn.second(inst)].map((value) => {
    const vector = selector.register(value);
    if (size === Size.Byte)
      return selector.combine(
        LOGIC,
        VECTOR,
        vector,
        selector.register(fn.fromBits(VECTOR, LOW_HALVES[size])),
      );
    const raised = selector.combine(SHIFTS[0] + Size.Long, VECTOR, vector, selector.constant(16));
    return selector.combine(SHIFTS[2] + Size.Long, VECTOR, raised, selector.constant(16));
  });
  selector.binary(PACK + size, selector.register(inst), left, right);
}

/** A vector with the scalar in its lowest lane. */
function inLowLane(selector: Selector, scalar: Value): VirtualRegister {
  const type = selector.fn.type(scalar);
  const register = selector.register(scalar);
  return isFloatClass(type)
    ? register
    : selector.derive(MOVD + (type === Type.I64 ? 1 : 0), VECTOR, register);
}

export function selectSplat(selector: Selector, inst: Value): void {
  const size = laneSize(selector.fn.type(inst));
  let vector = inLowLane(selector, selector.fn.first(inst));
  if (size === Size.Byte) vector = selector.combine(PUNPCKL, VECTOR, vector, vector);
  if (size <= Size.Word) vector = selector.derive(PSHUFLW, VECTOR, vector, selector.control(0));
  selector.alias(
    inst,
    selector.derive(PSHUFD, VECTOR, vector, selector.control(size === Size.Quad ? 0x44 : 0)),
  );
}

export function selectExtractLane(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const type = fn.type(inst);
  const size = laneSize(type);
  const lane = fn.immediate(inst);
  const result = selector.register(inst);
  const vector = selector.register(fn.first(inst));
  if (size === Size.Byte) {
    selector.start(Shape.ExtractLane, NO_NAME, selector.constant(lane));
    code.addFlags(InstructionFlag.Removable);
    code.define(result);
    code.use(vector);
  } else if (size === Size.Word) {
    selector.unary(PEXTRW, result, vector, Constraint.Register, selector.control(lane));
  } else {
    const control = size === Size.Long ? lane : 0xee;
    const low =
      lane === 0 ? vector : selector.derive(PSHUFD, VECTOR, vector, selector.control(control));
    if (isFloatClass(type)) selector.alias(inst, low);
    else selector.unary(MOVD + size - Size.Long, result, low, Constraint.Register);
  }
}

export function selectInsertLane(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const size = laneSize(fn.type(inst));
  const lane = fn.immediate(inst);
  const result = selector.register(inst);
  const vector = selector.register(fn.first(inst));
  const into = fn.first(inst);
  const isFirstLaneAlone =
    fn.op(into) === Op.InsertLane &&
    fn.immediate(into) === 0 &&
    fn.op(fn.first(into)) === Op.Undefined;
  if (lane === 0 && fn.op(into) === Op.Undefined) {
    selector.alias(inst, inLowLane(selector, fn.second(inst)));
  } else if (lane === 1 && isFirstLaneAlone) {
    selector.binary(PUNPCKL + size, result, vector, inLowLane(selector, fn.second(inst)));
  } else if (size === Size.Word) {
    selector.binary(
      PINSRW,
      result,
      vector,
      selector.register(fn.second(inst)),
      selector.control(lane),
    );
  } else if (size === Size.Byte) {
    const scalar = selector.register(fn.second(inst));
    selector.start(Shape.InsertLane, NO_NAME, selector.constant(lane));
    selector.code.addFlags(InstructionFlag.Removable);
    selector.code.define(result);
    selector.code.use(vector);
    selector.code.use(scalar);
  } else if (lane === 0 || size === Size.Quad) {
    const name = lane === 0 ? MOVE_LOW + size - Size.Long : PUNPCKL + Size.Quad;
    selector.binary(name, result, vector, inLowLane(selector, fn.second(inst)));
  } else {
    // Exchange the lane with the lowest, replace that, and exchange them back.
    const exchange = (0xe4 & ~(3 << (lane * 2))) | lane;
    const turned = selector.derive(PSHUFD, VECTOR, vector, selector.control(exchange));
    const changed = selector.combine(
      MOVE_LOW,
      VECTOR,
      turned,
      inLowLane(selector, fn.second(inst)),
    );
    selector.unary(PSHUFD, result, changed, Constraint.Register, selector.control(exchange));
  }
}
