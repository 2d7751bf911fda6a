/** Selects Advanced SIMD for integer vectors, vector comparisons, and moves between lanes. */
import type { Value } from "../../../ir/ids.ts";
import { mirrorComparison, Op } from "../../../ir/ops.ts";
import { bitWidth, isVector, laneCount, laneType, Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { isFloatClass } from "../../select/selection.ts";
import { interleaves, picksEvenLanes } from "../../select/shuffles.ts";
import { shaped } from "../shapes.ts";
import type { Selector } from "./selector.ts";

const BYTES = Type.I8x16;
const LANEWISE = new Map([
  [Op.Add, "add"],
  [Op.Sub, "sub"],
  [Op.Mul, "mul"],
  [Op.Neg, "neg"],
]);
const BITWISE = new Map([
  [Op.And, "and"],
  [Op.Or, "orr"],
  [Op.Xor, "eor"],
  [Op.Not, "mvn"],
]);
/** The others are these, mirrored or inverted. */
const COMPARISONS = new Map([
  [Op.Eq, "cmeq"],
  [Op.SGe, "cmge"],
  [Op.SGt, "cmgt"],
  [Op.UGe, "cmhs"],
  [Op.UGt, "cmhi"],
  [Op.FEq, "fcmeq"],
  [Op.FGe, "fcmge"],
  [Op.FGt, "fcmgt"],
]);

export function selectVectorOperation(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  const type = fn.type(fn.first(inst));
  if (op >= Op.Shl && op <= Op.AShr) {
    selector.alias(inst, shift(selector, inst));
    return;
  }
  const operands = [selector.register(fn.first(inst))];
  if (fn.operandCount(inst) === 2) operands.push(selector.register(fn.second(inst)));
  const name = LANEWISE.get(op) ?? BITWISE.get(op);
  if (name === undefined) {
    selector.alias(inst, compare(selector, op, type, operands[0], operands[1]));
  } else {
    const shape = shaped(operands.length === 2 ? "R,R,R" : "R,R", BITWISE.has(op) ? BYTES : type);
    selector.compute(selector.register(inst), name, shape, ...operands);
  }
}

function compare(
  selector: Selector,
  op: Op,
  type: Type,
  left: VirtualRegister,
  right: VirtualRegister,
): VirtualRegister {
  const inverted = (mask: VirtualRegister): VirtualRegister =>
    selector.derive(type, "mvn", shaped("R,R", BYTES), mask);
  if (op === Op.Ne || op === Op.FNe) return inverted(compare(selector, op - 1, type, left, right));
  if (op === Op.FUnordered) {
    const areNumbers = [left, right].map((one) => compare(selector, Op.FEq, type, one, one));
    return inverted(selector.derive(type, "and", shaped("R,R,R", BYTES), ...areNumbers));
  }
  const name = COMPARISONS.get(op);
  if (name === undefined) return compare(selector, mirrorComparison(op), type, right, left);
  return selector.derive(type, name, shaped("R,R,R", type), left, right);
}

/** By a register, there are only shifts to the left, which take negative counts. */
function shift(selector: Selector, inst: Value): VirtualRegister {
  const { fn } = selector;
  const op = fn.op(inst);
  const type = fn.type(inst);
  const count = fn.second(inst);
  const source = selector.register(fn.first(inst));
  if (fn.isSmallInteger(count)) {
    const amount = fn.low(count) & (bitWidth(laneType(type)) - 1);
    const name = ["shl", "ushr", "sshr"][op - Op.Shl];
    return amount === 0
      ? source
      : selector.derive(type, name, shaped("R,R,#", type), source, amount);
  }
  let counts = selector.register(count);
  if (!isVector(fn.type(count))) counts = selector.derive(type, "dup", shaped("R,L", type), counts);
  if (op !== Op.Shl) counts = selector.derive(type, "neg", shaped("R,R", type), counts);
  return selector.derive(
    type,
    op === Op.AShr ? "sshl" : "ushl",
    shaped("R,R,R", type),
    source,
    counts,
  );
}

export function selectSplat(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const type = fn.type(inst);
  const shape = shaped(isFloatClass(laneType(type)) ? "R,v.E[#]" : "R,L", type);
  selector.compute(selector.register(inst), "dup", shape, selector.register(fn.first(inst)), 0);
}

export function selectExtractLane(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const vector = fn.first(inst);
  const name = isFloatClass(fn.type(inst)) ? "dup" : "umov";
  const shape = shaped("L,v.E[#]", fn.type(vector));
  selector.compute(
    selector.register(inst),
    name,
    shape,
    selector.register(vector),
    fn.immediate(inst),
  );
}

export function selectInsertLane(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const type = fn.type(inst);
  const lane = fn.immediate(inst);
  const shape = shaped(isFloatClass(laneType(type)) ? "v.E[#],v.E[#]" : "v.E[#],L", type);
  const [vector, element] = [selector.register(fn.first(inst)), selector.register(fn.second(inst))];
  selector.append((out, cursor) => {
    const [result, , source] = [cursor.next(), cursor.next(), cursor.next()];
    out.emit("ins", shape, result, lane, source, 0);
  }, InstructionFlag.Removable);
  code.define(selector.register(inst), Constraint.Tied);
  code.use(vector);
  code.use(element);
}

/** In general, a table look-up in each operand that is picked from. An index past the table gives zero. */
export function selectShuffle(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const type = fn.type(inst);
  const picks = fn.table(inst);
  const fits = [interleaves(picks, 0), interleaves(picks, 1), picksEvenLanes(picks)];
  if (fits.includes(true)) {
    const [left, right] = [selector.register(fn.first(inst)), selector.register(fn.second(inst))];
    const name = ["zip1", "zip2", "uzp1"][fits.indexOf(true)];
    selector.compute(selector.register(inst), name, shaped("R,R,R", type), left, right);
    return;
  }
  const laneBytes = 16 / laneCount(type);
  const parts = [0, 1].flatMap((side) => {
    let indexes = 0n;
    for (let byte = 15; byte >= 0; byte--) {
      const pick = Math.max(picks[Math.floor(byte / laneBytes)], 0);
      const index = pick * laneBytes + (byte % laneBytes) - side * 16;
      indexes = (indexes << 8n) | BigInt(index >= 0 && index < 16 ? index : 0xff);
    }
    if (BigInt.asIntN(128, indexes) === -1n) return [];
    const operands = [fn.operand(inst, side), fn.fromBits(BYTES, indexes)];
    const registers = operands.map((value) => selector.register(value));
    return [selector.derive(type, "tbl", "v.16b,{v.16b*1},v.16b", ...registers)];
  });
  if (parts.length === 1) selector.alias(inst, parts[0]);
  else selector.compute(selector.register(inst), "orr", shaped("R,R,R", BYTES), ...parts);
}
