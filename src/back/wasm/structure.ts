/**
 * Fits any control-flow graph to nested blocks and loops, without copying code. The blocks are put
 * in an order in which each cycle is contiguous and only the edges to its header lead backward.
 * Then a `loop` spans each cycle, and a `block` ends before each target of a forward branch.
 *
 * What is left is the edge into the middle of a cycle. It sets a local to its target's *entry
 * number* and goes to the header, which *dispatches* on that local before its own code; the target
 * clears the local. `longjmp` comes back in the same way, through a dispatch in the entry block.
 *
 * Where such cycles nest too deeply for that, only the natural loops are kept, and every other
 * edge that leads backward goes by way of the header of the loop around it.
 */
import { Dominators } from "../../ir/analysis/dominators.ts";
import { type Loop, Loops } from "../../ir/analysis/loops.ts";
import { DepthFirstOrder } from "../../ir/analysis/order.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, ENTRY, NO_BLOCK } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";

/** For each block that is reached by way of a header: where that header sends it next. */
export type Dispatch = Map<Block, Block>;

export class Structure {
  readonly order: Block[] = [];
  /** By block: its index in `order`. */
  readonly positions: Int32Array;
  /** By position: for a loop's header, the position just past the loop; otherwise 0. */
  readonly loopEnds: Int32Array;
  /** By position: the end of the outermost `block` that opens there, or 0. */
  readonly firstScopes: Int32Array;
  /** By the end of a `block`: the end of the next one that opens in the same place, or 0. */
  readonly nextScopes: Int32Array;
  /** By block: its entry number, or 0. Numbers rise with position. */
  readonly entryNumbers: Int32Array;
  readonly dispatches = new Map<Block, Dispatch>();
  /** For each edge into the middle of a cycle: the header that it goes to instead. */
  private readonly detours = new Map<Edge, Block>();
  private readonly loops: Loops;

  constructor(
    private readonly fn: Func,
    reentries: readonly Block[],
  ) {
    const depthFirst = new DepthFirstOrder(fn);
    const count = depthFirst.reversePostorder.length;
    const cycles = new Loops(fn, depthFirst, null);
    this.loops = cycles.knowsAllEntries
      ? cycles
      : new Loops(fn, depthFirst, new Dominators(fn, depthFirst));
    this.positions = fn.sideTable(fn.blockCount);
    this.entryNumbers = fn.sideTable(fn.blockCount);
    this.loopEnds = fn.sideTable(count);
    this.firstScopes = fn.sideTable(count);
    this.nextScopes = fn.sideTable(count);
    this.placeBlocks(depthFirst.reversePostorder);
    for (const loop of this.loops.innermostFirst) {
      for (const edge of loop.sideEntries) this.addDetour(edge);
    }
    if (!this.loops.isComplete) this.divertBackwardEdges();
    for (const block of reentries) this.addStep(ENTRY, block, this.route(ENTRY, block));
    let number = 0;
    for (const block of this.order)
      if (this.entryNumbers[block] !== 0) this.entryNumbers[block] = ++number;
    this.nestScopes();
  }

  /** The block that an edge branches to. If that is not its target, it sets the entry number. */
  destination(edge: Edge): Block {
    return (this.detours.size > 0 ? this.detours.get(edge) : undefined) ?? this.fn.edgeTarget(edge);
  }

  /** Keeps the reverse postorder, but for blocks after a loop, which wait until it is complete. */
  private placeBlocks(blocks: readonly Block[]): void {
    const { loops, order, positions } = this;
    // By header: the next free position in its loop.
    const free = this.fn.sideTable(this.fn.blockCount);
    for (const block of blocks) {
      order.push(block);
      const loop = loops.innermost(block);
      const isHeader = loop?.header === block;
      const owner = (isHeader ? loop.parent : loop)?.header ?? ENTRY;
      const position = free[owner];
      positions[block] = position;
      free[owner] += isHeader ? loop.size : 1;
      if (!isHeader) continue;
      free[block] = position + 1;
      this.loopEnds[position] = position + loop.size;
    }
    for (const block of blocks) order[positions[block]] = block;
  }

  private divertBackwardEdges(): void {
    const { fn, loops, order, positions } = this;
    for (const block of order) {
      for (let way = 0; way < fn.successorCount(block); way++) {
        const target = fn.successor(block, way);
        const loop = loops.innermost(target);
        const isHeader = loop?.header === target;
        if (positions[target] > positions[block] || (isHeader && loops.contains(loop, block)))
          continue;
        const header = (isHeader ? loop.parent : loop)?.header ?? ENTRY;
        if (header === ENTRY) this.loopEnds[0] = order.length;
        this.detours.set(fn.edge(block, way), header);
        this.addStep(header, target, target);
      }
    }
  }

  private addDetour(edge: Edge): void {
    if (!this.detours.has(edge))
      this.detours.set(edge, this.route(this.fn.edgeSource(edge), this.fn.edgeTarget(edge)));
  }

  /** Leads from header to header down to the target, and returns the first on the way. */
  private route(source: Block, target: Block): Block {
    let next = target;
    let loop: Loop | null = this.loops.innermost(target);
    for (; loop !== null && !this.loops.contains(loop, source); loop = loop.parent) {
      if (loop.header !== target) this.addStep(loop.header, target, next);
      next = loop.header;
    }
    return next;
  }

  private addStep(header: Block, target: Block, next: Block): void {
    this.entryNumbers[target] = 1;
    const dispatch = this.dispatches.get(header) ?? new Map<Block, Block>();
    this.dispatches.set(header, dispatch.set(target, next));
  }

  /** By position: the first position from which a branch leads forward to it, or -1. */
  private findFirstBranches(): Int32Array {
    const { fn, order, positions } = this;
    const firsts = fn.sideTable(order.length).fill(-1);
    for (let position = order.length - 1; position >= 0; position--) {
      const block = order[position];
      // A table has no way to fall through. Of a branch's two ways to the next block, one does.
      const op = fn.op(fn.terminator(block));
      let passed = op === Op.JumpTable ? NO_BLOCK : order[position + 1];
      for (let way = 0; way < fn.successorCount(block); way++) {
        const target = this.destination(fn.edge(block, way));
        if (target === passed) passed = NO_BLOCK;
        else if (positions[target] > position) firsts[positions[target]] = position;
      }
      const dispatch = this.dispatches.size > 0 ? this.dispatches.get(block) : undefined;
      if (dispatch !== undefined)
        for (const next of dispatch.values()) firsts[positions[next]] = position;
    }
    return firsts;
  }

  /** Opens each `block` as late as it can be while the scopes still nest. */
  private nestScopes(): void {
    const { loopEnds, firstScopes, nextScopes } = this;
    const firsts = this.findFirstBranches();
    // The starts of the loops around the current position, and the outermost scopes behind it.
    const openLoops: number[] = [];
    const starts: number[] = [];
    const ends: number[] = [];
    const close = (first: number, end: number): number => {
      let start = first;
      while (ends.length > 0 && ends[ends.length - 1] > start) {
        ends.pop();
        start = Math.min(start, starts.pop() ?? start);
      }
      starts.push(start);
      ends.push(end);
      return start;
    };
    for (let position = 0; position < firsts.length; position++) {
      while (openLoops.length > 0 && loopEnds[openLoops[openLoops.length - 1]] === position)
        close(openLoops.pop() ?? 0, position);
      if (firsts[position] >= 0) {
        const start = close(firsts[position], position);
        nextScopes[position] = firstScopes[start];
        firstScopes[start] = position;
      }
      if (loopEnds[position] !== 0) openLoops.push(position);
    }
  }
}
