/**
 * Orders nodes for a stack machine. Each block is built from its end backward. When a node needs an
 * operand, and this is that value's first use, the value is computed right there and stays on the
 * stack, unless that would move it across something that it must precede. Other uses read a local.
 */
import type { Block } from "../../ir/ids.ts";
import { ValueType } from "../../object/wasm.ts";
import { Effect, type Node, Pseudo } from "./nodes.ts";
import type { Selector } from "./select/selector.ts";

export enum Action {
  /** Runs the node's instruction on the operands that are on the stack. */
  Compute,
  Get,
  /** Takes the value off the stack, into its local if it has any use. */
  Set,
  Tee,
}

const ACTION_BITS = 2;
const PLACED = -1;

export function actionOf(step: number): Action {
  return step & ((1 << ACTION_BITS) - 1);
}

export function nodeOfStep(step: number): Node {
  return (step >> ACTION_BITS) as Node;
}

export class Schedule {
  /** Each is a node and an `Action`. They are in reverse, so a block's run from its top down. */
  readonly steps: number[] = [];
  /** By block: the index of its last step, and one more than that of its first. */
  readonly bottoms: Int32Array;
  readonly tops: Int32Array;
  /** By node: its uses in this block that are not yet placed; or `PLACED`. */
  private readonly waiting: Int32Array;
  private readonly operands: Node[] = [];
  /** The current block's first node, and its last unplaced nodes that write, or read or write. */
  private start = 0;
  private lastWriter = 0;
  private lastAccess = 0;

  constructor(
    private readonly selector: Selector,
    order: readonly Block[],
  ) {
    const { fn, nodes } = selector;
    this.bottoms = fn.sideTable(fn.blockCount);
    this.tops = fn.sideTable(fn.blockCount);
    this.waiting = fn.sideTable(nodes.count);
    for (let position = order.length - 1; position >= 0; position--) {
      const block = order[position];
      this.bottoms[block] = this.steps.length;
      this.scheduleBlock(selector.starts[block], selector.ends[block] - 1);
      this.tops[block] = this.steps.length;
    }
  }

  private scheduleBlock(start: number, exit: number): void {
    const { nodes } = this.selector;
    this.start = start;
    this.lastWriter = this.lastAccess = exit;
    this.countUses(exit);
    for (let node = exit as Node; node >= start; node--) {
      if (this.waiting[node] === PLACED || nodes.opcode(node) === Pseudo.Parameter) continue;
      if (nodes.type(node) !== ValueType.None) this.add(node, Action.Set);
      this.compute(node);
      for (let operand = this.operands.pop(); operand !== undefined; operand = this.operands.pop())
        this.supply(operand);
    }
  }

  /** Also drops the nodes that nothing uses, such as an addition that an access has absorbed. */
  private countUses(exit: number): void {
    const { nodes } = this.selector;
    const { waiting, start } = this;
    for (let node = exit as Node; node >= start; node--) {
      const effect = nodes.effect(node);
      const isDropped =
        effect === Effect.Leaf || (effect <= Effect.Reads && nodes.uses(node) === 0);
      if (isDropped) waiting[node] = PLACED;
      for (let index = nodes.operandCount(node) - 1; index >= 0; index--) {
        const operand = nodes.operand(node, index);
        if (isDropped) nodes.countUse(operand, -1);
        else if (operand >= start) waiting[operand]++;
      }
    }
  }

  private add(node: Node, action: Action): void {
    this.steps.push((node << ACTION_BITS) | action);
  }

  private compute(node: Node): void {
    const { nodes } = this.selector;
    this.waiting[node] = PLACED;
    this.add(node, Action.Compute);
    const count = nodes.operandCount(node);
    for (let index = 0; index < count; index++) this.operands.push(nodes.operand(node, index));
  }

  private supply(operand: Node): void {
    const { nodes } = this.selector;
    if (nodes.effect(operand) === Effect.Leaf) {
      this.add(operand, Action.Compute);
    } else if (operand >= this.start && --this.waiting[operand] === 0 && this.maySink(operand)) {
      if (nodes.uses(operand) > 1) this.add(operand, Action.Tee);
      this.compute(operand);
    } else {
      this.add(operand, Action.Get);
    }
  }

  /** Whether the node may run after all that are not yet placed. */
  private maySink(node: Node): boolean {
    const effect = this.selector.nodes.effect(node);
    if (effect === Effect.Pure || effect === Effect.Fixed) return effect === Effect.Pure;
    if (effect === Effect.Reads) {
      this.lastWriter = this.lastUnplaced(this.lastWriter, Effect.Writes);
      return this.lastWriter < node;
    }
    this.lastAccess = this.lastUnplaced(this.lastAccess, Effect.Reads);
    return this.lastAccess === node;
  }

  private lastUnplaced(from: number, least: Effect): number {
    const { nodes } = this.selector;
    let node = from as Node;
    while (node >= this.start && (this.waiting[node] === PLACED || nodes.effect(node) < least))
      node--;
    return node;
  }
}
