// An interpreter for integer IR with its own arithmetic, to check that passes keep meaning.
import { ENTRY } from "../../src/ir/ids.ts";
import { OPS, Op } from "../../src/ir/ops.ts";
import { bitWidth } from "../../src/ir/types.ts";

// a and b are unsigned, x and y the same bits as signed, and w is their width.
const MEANINGS = {
  add: ({ a, b }) => a + b,
  sub: ({ a, b }) => a - b,
  mul: ({ a, b }) => a * b,
  sdiv: ({ x, y }) => x / y,
  udiv: ({ a, b }) => a / b,
  srem: ({ x, y }) => x % y,
  urem: ({ a, b }) => a % b,
  smul_high: ({ x, y, w }) => (x * y) >> w,
  umul_high: ({ a, b, w }) => (a * b) >> w,
  and: ({ a, b }) => a & b,
  or: ({ a, b }) => a | b,
  xor: ({ a, b }) => a ^ b,
  shl: ({ a, b }) => a << b,
  lshr: ({ a, b }) => a >> b,
  ashr: ({ x, b }) => x >> b,
  rotate_left: ({ a, b, w }) => (a << (b % w)) | (a >> (w - (b % w))),
  neg: ({ a }) => -a,
  not: ({ a }) => ~a,
  eq: ({ a, b }) => a === b,
  ne: ({ a, b }) => a !== b,
  slt: ({ x, y }) => x < y,
  sle: ({ x, y }) => x <= y,
  sgt: ({ x, y }) => x > y,
  sge: ({ x, y }) => x >= y,
  ult: ({ a, b }) => a < b,
  ule: ({ a, b }) => a <= b,
  ugt: ({ a, b }) => a > b,
  uge: ({ a, b }) => a >= b,
  sign_extend: ({ x }) => x,
  zero_extend: ({ a }) => a,
  truncate: ({ a }) => a,
  select: ({ a, b, c }) => (a === 1n ? b : c),
};

export function evaluate(fn, inputs) {
  const known = new Map();
  const width = (value) => bitWidth(fn.type(value));
  const read = (value) => (fn.op(value) === Op.Integer ? fn.bits(value) : known.get(value));
  const write = (value, bits) => known.set(value, BigInt.asUintN(width(value), BigInt(bits)));
  for (let block = ENTRY, passed = inputs; ; ) {
    for (const [index, value] of fn.parameters(block).entries()) write(value, passed[index]);
    let inst = fn.firstInstruction(block);
    for (; inst !== fn.terminator(block); inst = fn.next(inst)) {
      const { name, operands } = OPS[fn.op(inst)];
      const [a, b = 0n, c] = Array.from({ length: operands }, (_, at) =>
        read(fn.operand(inst, at)),
      );
      const w = width(fn.first(inst));
      const signed = { x: BigInt.asIntN(w, a), y: BigInt.asIntN(w, b) };
      write(inst, MEANINGS[name]({ a, b, c, w: BigInt(w), ...signed }));
    }
    if (fn.op(inst) === Op.Return) return fn.arguments(inst).map(read);
    let way = 0;
    if (fn.op(inst) === Op.Branch) way = read(fn.first(inst)) === 1n ? 0 : 1;
    if (fn.op(inst) === Op.JumpTable) way = fn.table(inst)[Number(read(fn.first(inst)))];
    if (fn.op(inst) === Op.Switch) {
      const value = BigInt.asIntN(width(fn.first(inst)), read(fn.first(inst)));
      way = fn.switchCases(inst).find(({ low, high }) => low <= value && value <= high)?.edge ?? 0;
    }
    passed = fn.edgeArguments(fn.edge(block, way)).map(read);
    block = fn.successor(block, way);
  }
}
