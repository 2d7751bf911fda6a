/** Picks the operands whose values are worth recording, since a constant there makes better code. */
import type { Loop, Loops } from "../../ir/analysis/loops.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { isIntegerComparison, Op, TailCall } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { blockSize } from "../../opt/analysis/cost.ts";
import type { FunctionContext } from "../../opt/context.ts";
import { enteringEdges, isExitTest, stepOf } from "../../opt/loops/shape.ts";
import { isUnrollable } from "../../opt/loops/unroll.ts";

export enum ProbeKind {
  /** A known callee can be inlined. */
  Callee,
  /** Division by a constant is a multiplication. */
  Divisor,
  /** A short loop with a known end can be unrolled. */
  LoopBound,
}

export interface Probe {
  readonly kind: ProbeKind;
  /** The operand is recorded, or tested, at the start of this block. */
  readonly block: Block;
  readonly user: Value;
  readonly operand: number;
  /** Whether the optimiser would gain by a constant of this value. */
  readonly isUseful: (seen: bigint) => boolean;
}

const LARGEST_UNROLLED_BODY = 40;

/** Splits blocks and edges, so that each probe has a block to start. */
export function placeProbes(context: FunctionContext): Probe[] {
  const { fn, graph, builder } = context;
  const blocks = graph.blocks();
  const hasCycles = blocks.some((block) => graph.order().headsCycle(block));
  const probes = hasCycles ? placeLoopProbes(fn, graph.loops()) : [];
  for (const block of blocks) {
    // From the last, so that each split moves few instructions.
    for (let user = fn.terminator(block); user !== NO_VALUE; ) {
      const previous = fn.previous(user);
      const kind = kindOfProbe(fn, user);
      if (kind !== undefined) {
        const start = fn.splitBefore(user);
        builder.atEnd(block).jump(start);
        const operand = kind === ProbeKind.Callee ? 0 : 1;
        probes.push({ kind, block: start, user, operand, isUseful: isPositive });
      }
      user = previous;
    }
  }
  return probes;
}

function isPositive(seen: bigint): boolean {
  return seen > 0n;
}

function kindOfProbe(fn: Func, inst: Value): ProbeKind | undefined {
  const op = fn.op(inst);
  if (op === Op.Call) {
    const isIndirect = !fn.isConstant(fn.first(inst)) && fn.flags(inst) !== TailCall.Required;
    return isIndirect ? ProbeKind.Callee : undefined;
  }
  const divides = op >= Op.SDiv && op <= Op.URem && isWord(fn.type(inst));
  return divides && !fn.isConstant(fn.second(inst)) ? ProbeKind.Divisor : undefined;
}

function isWord(type: Type): boolean {
  return type === Type.I32 || type === Type.I64;
}

function placeLoopProbes(fn: Func, loops: Loops): Probe[] {
  const probes: Probe[] = [];
  for (const loop of loops.innermostFirst) {
    const entries = enteringEdges(fn, loops, loop);
    if (loop.children.length > 0 || loop.backEdges.length > 1 || entries.length > 1) continue;
    const size = loop.ownBlocks.reduce((sum, block) => sum + blockSize(fn, block), 0);
    const user = size <= LARGEST_UNROLLED_BODY ? countingTest(fn, loops, loop) : NO_VALUE;
    if (user === NO_VALUE) continue;
    const start = fn.edgeArgument(entries[0], fn.immediate(fn.first(user)));
    if (!fn.isSmallInteger(start)) continue;
    const first = fn.low(start);
    const isUseful = (seen: bigint): boolean => isUnrollable(size, Number(seen) - first);
    const block = fn.splitEdge(entries[0]);
    probes.push({ kind: ProbeKind.LoopBound, block, user, operand: 1, isUseful });
  }
  return probes;
}

/** The header's comparison of a counter that goes up by one with a value from outside the loop. */
function countingTest(fn: Func, loops: Loops, loop: Loop): Value {
  if (!isExitTest(fn, loops, loop, loop.header)) return NO_VALUE;
  const test = fn.first(fn.terminator(loop.header));
  if (!isIntegerComparison(fn.op(test)) || fn.blockOf(test) !== loop.header) return NO_VALUE;
  const bound = fn.second(test);
  const step = stepOf(fn, loop, fn.first(test));
  const isInvariant = !fn.isConstant(bound) && !loops.contains(loop, fn.blockOf(bound));
  const counts = step !== NO_VALUE && fn.isInteger(fn.second(step), 1);
  return isInvariant && counts && isWord(fn.type(bound)) ? test : NO_VALUE;
}
