/**
 * Selects SSE2 for integer vectors, vector comparisons, and moves between lanes. On double vectors
 * the same names stand for the instructions of AVX2, which work on each half apart.
 */
import type { Value } from "../../../ir/ids.ts";
import { Arithmetic, Op } from "../../../ir/ops.ts";
import {
  bitWidth,
  isDoubleVector,
  laneCount,
  laneType,
  singleOf,
  Type,
} from "../../../ir/types.ts";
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
const PMULL = named("pmullw", "pmulld");
const BROADCAST = lanewise("vpbroadcast");
const EXTRACT_HALF = named("vextracti128");
const JOIN_HALVES = named("vperm2i128");
/** Its controls for the lower halves of both sources, and for the upper ones. */
const SAME_HALVES = [0x20, 0x31];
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

/** One type for each width, so that equal constants are kept once. */
export function plainVector(type: Type): Type {
  return isDoubleVector(type) ? Type.I64x4 : VECTOR;
}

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
  const type = plainVector(fn.type(inst));
  const left = selector.register(fn.first(inst));
  if (op === Op.Not) return inverted(selector, type, left);
  if (op === Op.Neg)
    return selector.combine(PSUB + size, type, selector.register(fn.zero(type)), left);
  if (op >= Op.Shl && op <= Op.AShr) {
    const count = fn.second(inst);
    const source = fn.isSmallInteger(count)
      ? selector.constant(fn.low(count) & 0xff)
      : selector.derive(MOVD, VECTOR, selector.register(count));
    return selector.combine(SHIFTS[op - Op.Shl] + size, type, left, source);
  }
  if (op < Op.Eq && op !== Op.Mul) {
    const name = op >= Op.And ? LOGIC + op - Op.And : (op === Op.Add ? PADD : PSUB) + size;
    return selector.combine(name, type, left, selector.registerOrMemory(fn.second(inst)));
  }
  const right = selector.register(fn.second(inst));
  if (op >= Op.FEq) {
    const [a, b] = op === Op.FGt || op === Op.FGe ? [right, left] : [left, right];
    const predicate = selector.control(PREDICATES[op - Op.FEq]);
    return selector.combine(CMPP + size - Size.Long, type, a, b, predicate);
  }
  if (op >= Op.Eq) return compare(selector, op, fn.type(inst), left, right);
  if (fn.flags(inst) === Arithmetic.ShortOperands) {
    // It adds the products of each pair of halves, so the upper halves of one side must be zero.
    const halves = constantMemory(selector, fn.fromBits(type, LOW_HALVES[Size.Word]));
    return selector.combine(PMADDWD, type, selector.combine(LOGIC, type, left, halves), right);
  }
  return size === Size.Word || isDoubleVector(type)
    ? selector.combine(PMULL + size - Size.Word, type, left, right)
    : multiplyLongs(selector, left, right);
}

function inverted(selector: Selector, type: Type, vector: VirtualRegister): VirtualRegister {
  const ones = constantMemory(selector, selector.fn.fromBits(plainVector(type), -1n));
  return selector.combine(PXOR, type, vector, ones);
}

function compare(
  selector: Selector,
  op: Op,
  type: Type,
  left: VirtualRegister,
  right: VirtualRegister,
): VirtualRegister {
  const size = laneSize(type);
  // The ops come in pairs, each with its negation second.
  if ((op - Op.Eq) % 2 === 1)
    return inverted(selector, type, compare(selector, op - 1, type, left, right));
  if (op === Op.Eq) return selector.combine(PCMPEQ + size, type, left, right);
  if (op === Op.SGt) return selector.combine(PCMPGT + size, type, left, right);
  if (op === Op.SLt) return selector.combine(PCMPGT + size, type, right, left);
  const width = 8n << BigInt(size);
  const signs = selector.fn.fromBits(
    plainVector(type),
    (((1n << 128n) - 1n) / ((1n << width) - 1n)) << (width - 1n),
  );
  const [a, b] = [left, right].map((side) =>
    selector.combine(PXOR, type, side, selector.register(signs)),
  );
  return compare(selector, op + Op.SLt - Op.ULt, type, a, b);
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
  const type = fn.type(fn.first(inst));
  if (!isDoubleVector(type)) {
    selectPicks(selector, inst, fn.table(inst));
    return;
  }
  const picks = fn.table(inst);
  const count = laneCount(type) / 2;
  const [result, left] = [selector.register(inst), selector.register(fn.first(inst))];
  const half = picks[0] / count;
  if (picks.length === count) {
    selector.unary(EXTRACT_HALF, result, left, Constraint.Register, selector.control(half));
  } else if (picks[count] === picks[0] + 2 * count) {
    const right = selector.register(fn.second(inst));
    selector.binary(JOIN_HALVES, result, left, right, selector.control(SAME_HALVES[half]));
  } else {
    // The vectoriser's other shuffles do in the upper halves what they do in the lower ones.
    const lower = picks.slice(0, count).map((pick) => (pick < count ? pick : pick - count));
    selectPicks(selector, inst, lower);
  }
}

/** `picks` are for one vector of 128 bits. */
function selectPicks(selector: Selector, inst: Value, picks: readonly number[]): void {
  const { fn } = selector;
  const shuffle = findShuffle(singleOf(fn.type(inst)), picks);
  if (shuffle === null) {
    if (!picksEvenLanes(picks)) throw new Error("a shuffle was not legalised");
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
  const type = plainVector(fn.type(inst));
  const [left, right] = [fn.first(inst), fn.second(inst)].map((value) => {
    const vector = selector.register(value);
    if (size === Size.Byte) {
      const mask = selector.register(fn.fromBits(type, LOW_HALVES[size]));
      return selector.combine(LOGIC, type, vector, mask);
    }
    const raised = selector.combine(SHIFTS[0] + Size.Long, type, vector, selector.constant(16));
    return selector.combine(SHIFTS[2] + Size.Long, type, raised, selector.constant(16));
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
  if (isDoubleVector(selector.fn.type(inst))) {
    selector.unary(BROADCAST + size, selector.register(inst), vector, Constraint.Register);
    return;
  }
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
