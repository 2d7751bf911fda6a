/** Instruction selection: one walk over the blocks in layout order, from IR to machine IR. */
import { type Block, ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import type { Selection } from "./selection.ts";
import { ordersMemory } from "./survey.ts";

export interface SelectionRules<Selector> {
  /** Defines the function's parameters. */
  selectEntry(selector: Selector): void;
  /** Returns whether the call became a jump, which ends its block. */
  selectCall(selector: Selector, inst: Value): boolean;
  selectInstruction(selector: Selector, inst: Value): void;
  /** Any but a plain jump. The walk adds the edges. */
  selectTerminator(selector: Selector, inst: Value): void;
}

export function selectFunction<Selector extends Selection>(
  selector: Selector,
  rules: SelectionRules<Selector>,
): void {
  const { fn, code } = selector;
  const { layout } = fn;
  if (layout === null) throw new Error("a function has no layout");
  code.reset();
  code.returnsTwice = fn.callsReturnsTwice;
  const machineBlocks = fn.sideTable(fn.blockCount);
  for (const block of layout.order) machineBlocks[block] = code.newBlock(layout.frequency[block]);
  for (const block of layout.order) {
    code.startBlock(machineBlocks[block]);
    selector.block = block;
    selector.lastWrite = NO_VALUE;
    if (block === ENTRY) rules.selectEntry(selector);
    for (let index = 0; block !== ENTRY && index < fn.parameterCount(block); index++) {
      code.addParameter(selector.register(fn.parameter(block, index)));
    }
    selectBlock(selector, rules, block, machineBlocks);
  }
}

function selectBlock<Selector extends Selection>(
  selector: Selector,
  rules: SelectionRules<Selector>,
  block: Block,
  machineBlocks: Int32Array,
): void {
  const { fn, code } = selector;
  const terminator = fn.terminator(block);
  for (let inst = fn.firstInstruction(block); inst !== terminator; inst = fn.next(inst)) {
    code.currentPosition = fn.position(inst);
    if (fn.op(inst) !== Op.Call) rules.selectInstruction(selector, inst);
    else if (rules.selectCall(selector, inst)) return;
    if (ordersMemory(fn, inst)) selector.lastWrite = inst;
  }

  // Constants among the arguments must be appended before the terminator is.
  const count = fn.successorCount(block);
  const passed = selector.passed;
  let total = 0;
  for (let way = 0; way < count; way++) {
    const edge = fn.edge(block, way);
    for (let index = 0; index < fn.edgeArgumentCount(edge); index++) {
      passed[total++] = selector.register(fn.edgeArgument(edge, index));
    }
  }
  code.currentPosition = fn.position(terminator);
  const isJump = fn.op(terminator) === Op.Jump;
  if (!isJump) {
    rules.selectTerminator(selector, terminator);
    selector.plan.firstEdges.set(code.instructionCount - 1, code.edgeCount);
  }
  total = 0;
  for (let way = 0; way < count; way++) {
    const target = machineBlocks[fn.successor(block, way)];
    if (isJump) code.jump(target);
    else code.addEdge(target);
    for (let left = fn.edgeArgumentCount(fn.edge(block, way)); left > 0; left--)
      code.addArgument(passed[total++]);
  }
}
