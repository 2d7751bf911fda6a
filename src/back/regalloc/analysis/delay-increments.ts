/**
 * Moves `next = value + constant` below the last use of `value` that comes before `next` is needed.
 * Then `*p++` needs one register rather than two and a move. This has to wait until after
 * selection, which folds `value` into addresses and so makes new uses of it.
 */

import { Constraint } from "../../machine/constraints.ts";
import {
  InstructionFlag,
  type MachineFunction,
  type MachineInstruction,
} from "../../machine/function.ts";
import type { FlowGraph } from "./flow-graph.ts";
import type { Values } from "./values.ts";

/** How many instructions ahead to look. */
const REACH = 24;

export function delayIncrements(fn: MachineFunction, graph: FlowGraph, values: Values): void {
  const { dropped } = values;
  for (let block = 0; block < graph.blockCount; block++) {
    const terminator = graph.instructionStart[block + 1] - 1;
    for (let at = terminator - 2; at >= graph.instructionStart[block]; at--) {
      if (dropped[at] === 1 || !isIncrement(fn, at)) continue;
      const last = lastUseOfSource(fn, values, at, Math.min(terminator, at + REACH));
      for (let from = at; from < last; from++) values.delay(fn, from);
    }
  }
}

/** An instruction with a three-address form and one source, which so cannot touch memory. */
function isIncrement(fn: MachineFunction, instruction: MachineInstruction): boolean {
  const result = fn.operandStart(instruction);
  return (
    fn.operandEnd(instruction) === result + 2 &&
    (fn.operandConstraint(result) & Constraint.LooselyTied) !== 0 &&
    (fn.flags(instruction) & InstructionFlag.Removable) !== 0
  );
}

function lastUseOfSource(
  fn: MachineFunction,
  { ofRegister, dropped }: Values,
  increment: MachineInstruction,
  limit: MachineInstruction,
): MachineInstruction {
  const result = fn.operandRegister(fn.operandStart(increment));
  const source = ofRegister[fn.operandRegister(fn.operandStart(increment) + 1)];
  let last = increment;
  for (let at = increment + 1; at < limit; at++) {
    if (dropped[at] === 1) continue;
    let usesSource = false;
    for (let operand = fn.operandStart(at); operand < fn.operandEnd(at); operand++) {
      const value = ofRegister[fn.operandRegister(operand)];
      if (value === result) return last;
      usesSource ||= value === source;
    }
    if (usesSource) last = at;
  }
  return last;
}
