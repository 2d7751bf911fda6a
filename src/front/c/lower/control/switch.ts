/** Lowers `switch` to the IR's own, which the optimiser turns into tables and trees of tests. */
import type { Block, Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { bitWidth, Type } from "../../../../ir/types.ts";
import type { SwitchCase } from "../../../../ir/values.ts";
import type { Label } from "../../tree/declarations.ts";
import type { SwitchStatement } from "../../tree/statements.ts";
import type { Context } from "../context.ts";
import { lowerValue } from "../values/expressions.ts";
import { arriveAt } from "./jumps.ts";
import { lowerStatement } from "./statements.ts";
import { Exit } from "./targets.ts";

export function lowerSwitch(context: Context, statement: SwitchStatement): void {
  const { breakExit, flow, fn, targets } = context;
  const end = new Exit(context.cleanup);
  const value = lowerValue(context, statement.value);
  if (flow.isReachable) {
    const { defaultLabel } = statement;
    const fallback = defaultLabel === null ? end.target(fn) : targets.blockOf(defaultLabel);
    if (fn.op(value) === Op.Integer) jumpToCase(context, statement, value, fallback);
    else if (fn.type(value) === Type.I128) testEachCase(context, statement, value, fallback);
    else emitSwitch(context, statement, value, fallback);
  }
  context.breakExit = end;
  lowerStatement(context, statement.body);
  context.breakExit = breakExit;
  arriveAt(context, end);
}

function jumpToCase(
  context: Context,
  statement: SwitchStatement,
  constant: Value,
  fallback: Block,
): void {
  const { type } = statement.value;
  const bits = context.fn.bits(constant);
  const value = type.isSigned ? BigInt.asIntN(type.bits, bits) : bits;
  const taken = statement.cases.find(({ low, high }) => low <= value && value <= high);
  context.flow.jump(taken === undefined ? fallback : context.targets.blockOf(taken.label));
}

function testEachCase(
  context: Context,
  statement: SwitchStatement,
  value: Value,
  fallback: Block,
): void {
  const { builder, flow, fn, targets } = context;
  for (const { low, high, label } of statement.cases) {
    const distance = builder.binary(Op.Sub, value, fn.fromBits(Type.I128, BigInt(low)));
    const span = fn.fromBits(Type.I128, BigInt(high) - BigInt(low));
    const next = fn.addBlock();
    flow.branch(builder.binary(Op.ULe, distance, span), targets.blockOf(label), next);
    flow.start(next);
  }
  flow.jump(fallback);
}

function emitSwitch(
  context: Context,
  statement: SwitchStatement,
  value: Value,
  fallback: Block,
): void {
  const width = bitWidth(context.fn.type(value));
  const largest = (1n << BigInt(width - 1)) - 1n;
  const blocks = [fallback];
  const edges = new Map<Label | null, number>([[statement.defaultLabel, 0]]);
  const cases: SwitchCase[] = [];
  for (const range of statement.cases) {
    const edge = edges.get(range.label) ?? blocks.push(context.targets.blockOf(range.label)) - 1;
    edges.set(range.label, edge);
    // The IR reads cases as signed, which cuts an unsigned range across the sign bit in two.
    const low = BigInt.asIntN(width, BigInt(range.low));
    const high = BigInt.asIntN(width, BigInt(range.high));
    if (low <= high) cases.push({ low, high, edge });
    else cases.push({ low, high: largest, edge }, { low: -largest - 1n, high, edge });
  }
  context.builder.switch(value, blocks, cases);
  context.flow.stop();
}
