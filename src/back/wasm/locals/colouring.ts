/**
 * Lets values whose lives do not overlap share a local, its *colour*. In SSA form one walk in the
 * order of dominance does that. To spare the copies on edges, a value that is passed to a parameter
 * asks for that parameter's colour, or else proposes its own, which is then kept from other values.
 */
import { type Block, type Edge, ENTRY } from "../../../ir/ids.ts";
import { ValueType } from "../../../object/wasm.ts";
import { NO_NODE, type Node } from "../nodes.ts";
import type { Selector } from "../select/selector.ts";
import { Action, actionOf, nodeOfStep, type Schedule } from "../stackify.ts";
import { END, Liveness } from "./liveness.ts";

export const NO_COLOUR = -1;
const FOR_EVER = 0x3fffffff;
/** How many parameters a value looks ahead through for a colour. */
const FARTHEST_HINT = 8;

/** The colours of one type. */
class Palette {
  readonly colours: number[] = [];
  /** Within a block: those freed so far, and how many of `colours` were found to be taken. */
  readonly freed: number[] = [];
  searched = 0;
}

export class Colouring {
  /** By node. Until a parameter's block is reached, this is only the colour proposed for it. */
  readonly colours: Int32Array;
  /** By colour. The first colours are the function's parameters. */
  readonly types: ValueType[] = [];
  readonly weights: number[] = [];
  /** By colour: it is taken while this is at least the number of the current block's first node. */
  private readonly takenUntil: number[] = [];
  /** By colour: the last parameter that it was proposed for, or that must be able to return to it. */
  private readonly keptUntil: number[] = [];
  private readonly palettes = Array.from({ length: 5 }, () => new Palette());
  /** By node: a parameter that it is passed to, and the `Exit` of the last block that passes one. */
  private readonly receivers: Int32Array;
  private readonly lastSenders: Int32Array;
  /** By node: the first node of the last block found to need it at its end, and its last `Get`. */
  private readonly liveOut: Int32Array;
  private readonly lastReads: Int32Array;
  private readonly liveness: Liveness;
  /** The current block's nodes. */
  private start = 0;
  private end = 0;

  constructor(
    private readonly selector: Selector,
    private readonly schedule: Schedule,
    order: readonly Block[],
  ) {
    const { fn, nodes } = selector;
    this.liveness = new Liveness(selector, schedule, order);
    this.colours = fn.sideTable(nodes.count).fill(NO_COLOUR);
    this.receivers = fn.sideTable(nodes.count);
    this.lastSenders = fn.sideTable(nodes.count);
    this.liveOut = fn.sideTable(nodes.count);
    this.lastReads = fn.sideTable(nodes.count);
    for (const block of order) this.findReceivers(block);
    for (const block of order) this.colourBlock(block);
  }

  /** Whether the node's colour may hold something that is needed along the edge. */
  isNeededAlong(edge: Edge, node: Node): boolean {
    const { selector, colours } = this;
    const { fn } = selector;
    const { liveIn, isPinned } = this.liveness;
    for (let at = liveIn.heads[fn.edgeTarget(edge)]; at !== END; at = liveIn.links[at]) {
      if (colours[liveIn.items[at]] === colours[node]) return true;
    }
    const isPassed = fn
      .edgeArguments(edge)
      .some((value) => colours[selector.nodeOf(value)] === colours[node]);
    return isPassed || isPinned[node] === 1;
  }

  private findReceivers(block: Block): void {
    const { selector, receivers } = this;
    const { fn } = selector;
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      const first = selector.starts[fn.edgeTarget(edge)];
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
        const node = selector.nodeOf(fn.edgeArgument(edge, index));
        const parameter = first + index;
        this.lastSenders[parameter] = selector.ends[block];
        // The way back into a loop is the one most often taken.
        const leadsBack = parameter < node;
        if (node !== parameter && (receivers[node] === NO_NODE || leadsBack))
          receivers[node] = parameter;
      }
    }
  }

  private colourBlock(block: Block): void {
    const { selector, colours, lastReads } = this;
    const { steps, bottoms, tops } = this.schedule;
    const { liveIn } = this.liveness;
    this.start = selector.starts[block];
    this.end = selector.ends[block];
    for (const palette of this.palettes) palette.searched = palette.freed.length = 0;
    for (let at = liveIn.heads[block]; at !== END; at = liveIn.links[at])
      this.takenUntil[colours[liveIn.items[at]]] = this.start;
    this.markLiveOut(block);
    for (let index = tops[block] - 1; index >= bottoms[block]; index--) {
      if (actionOf(steps[index]) === Action.Get) lastReads[nodeOfStep(steps[index])] = index;
    }
    this.colourParameters(block);
    for (let index = tops[block] - 1; index >= bottoms[block]; index--) {
      const action = actionOf(steps[index]);
      const node = nodeOfStep(steps[index]);
      if (action === Action.Compute || selector.nodes.uses(node) === 0) continue;
      if (action !== Action.Get) this.assign(node, this.choose(node));
      else if (lastReads[node] === index && this.liveOut[node] !== this.start) this.release(node);
      this.weights[colours[node]]++;
    }
  }

  private markLiveOut(block: Block): void {
    const { selector, liveOut, start } = this;
    const { fn } = selector;
    const { liveIn } = this.liveness;
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let at = liveIn.heads[fn.edgeTarget(edge)]; at !== END; at = liveIn.links[at])
        liveOut[liveIn.items[at]] = start;
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--)
        liveOut[selector.nodeOf(fn.edgeArgument(edge, index))] = start;
    }
  }

  /** Those whose proposed colour is free go first, so that no other parameter takes it. */
  private colourParameters(block: Block): void {
    const { fn, nodes } = this.selector;
    const { colours, start } = this;
    const end = start + fn.parameterCount(block);
    for (let node = start as Node; node < end; node++) {
      if (block === ENTRY) colours[node] = this.addColour(nodes.type(node));
      const isKept = nodes.uses(node) > 0 && this.mayTake(node, colours[node]);
      if (isKept) this.assign(node, colours[node]);
      else colours[node] = NO_COLOUR;
    }
    for (let node = start as Node; node < end; node++) {
      if (colours[node] === NO_COLOUR && nodes.uses(node) > 0) this.assign(node, this.choose(node));
    }
  }

  private mayTake(node: Node, colour: number): boolean {
    if (colour === NO_COLOUR || this.takenUntil[colour] >= this.start) return false;
    // A colour that has served before may be live in a block that comes earlier but runs later.
    return this.liveness.isPinned[node] === 0 || this.takenUntil[colour] < 0;
  }

  private choose(node: Node): number {
    const { colours, receivers } = this;
    const type = this.selector.nodes.type(node);
    if (this.liveness.isPinned[node] === 1) return this.addColour(type);
    let receiver = receivers[node];
    for (let hops = 0; receiver !== NO_NODE && hops < FARTHEST_HINT; hops++) {
      if (this.mayTake(node, colours[receiver])) return colours[receiver];
      receiver = receivers[receiver];
    }
    const palette = this.palettes[ValueType.I32 - type];
    for (;;) {
      const isExhausted = palette.searched === palette.colours.length;
      if (palette.freed.length === 0 && isExhausted) return this.addColour(type);
      const colour = palette.freed.pop() ?? palette.colours[palette.searched++];
      if (this.mayTake(node, colour) && this.keptUntil[colour] < this.start) return colour;
    }
  }

  private addColour(type: ValueType): number {
    const colour = this.types.push(type) - 1;
    this.weights.push(0);
    this.takenUntil.push(-1);
    this.keptUntil.push(-1);
    return colour;
  }

  private assign(node: Node, colour: number): void {
    const { colours, keptUntil } = this;
    colours[node] = colour;
    if (this.liveness.isPinned[node] === 1) {
      this.takenUntil[colour] = FOR_EVER;
      return;
    }
    if (this.takenUntil[colour] < 0)
      this.palettes[ValueType.I32 - this.types[colour]].colours.push(colour);
    this.takenUntil[colour] = this.start;
    keptUntil[colour] = Math.max(keptUntil[colour], this.lastSenders[node] - 1);
    const receiver = this.receivers[node];
    if (receiver >= this.end && colours[receiver] === NO_COLOUR) {
      colours[receiver] = colour;
      keptUntil[colour] = Math.max(keptUntil[colour], receiver);
    }
  }

  private release(node: Node): void {
    if (this.liveness.isPinned[node] === 1) return;
    const colour = this.colours[node];
    this.takenUntil[colour] = 0;
    this.palettes[ValueType.I32 - this.types[colour]].freed.push(colour);
  }
}
