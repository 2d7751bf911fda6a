/**
 * One function in SSA form: its values (see values.ts) arranged in blocks, joined by edges.
 *
 * A block has parameters in place of phi instructions, and each edge into it passes arguments. The
 * edges out of a block have consecutive ids, and the edges into it are a linked list that is always
 * current. Two edges may join the same pair of blocks. Walk with
 *
 *     for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst))
 *     for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge))
 */
import { type Block, type Edge, NO_BLOCK, NO_EDGE, NO_VALUE, type Value } from "./ids.ts";
import { EMPTY_LIST, enlarged } from "./lists.ts";
import { hasTrait, Op, Trait } from "./ops.ts";
import { argumentTypes, type Signature } from "./signature.ts";
import type { Target } from "./target.ts";
import { Type } from "./types.ts";
import { ValueField, ValueTable } from "./values.ts";
import type { VariableNote } from "./variable-notes.ts";

enum BlockField {
  First,
  Last,
  Parameters,
  FirstEdge,
  EdgeCount,
  FirstIncoming,
  IncomingCount,
  Count = 8,
}

enum EdgeField {
  From,
  To,
  Arguments,
  NextIncoming,
  PreviousIncoming,
  Weight,
  Count,
}

export interface SlotVariable {
  readonly name: string;
  readonly position: number;
}

/** A piece of the stack frame. One whose address no instruction uses takes no room. */
export interface Slot {
  readonly size: number;
  readonly alignment: number;
  /** It holds an array, so the frame deserves a stack canary. */
  readonly holdsArray: boolean;
  /** Its variable's scope, on any scale that follows the source; slots apart can share room. */
  scopeStart: number;
  scopeEnd: number;
  /**
   * The inlined call that it came from, or 0. Slots of two different calls of one sign can share
   * room. Negative calls were inlined in a later round, and so may lie within positive ones.
   */
  inlinedCall: number;
  /** For the reports of a checked build. It is not stored. */
  variable: SlotVariable | null;
}

export const WHOLE_SCOPE = 0x3fffffff;

/** The order in which a back end emits the reachable blocks, with side tables indexed by block. */
export interface Layout {
  /** The entry is first, but a block may come before its dominator. */
  readonly order: readonly Block[];
  /** Estimated runs for each run of the entry. */
  readonly frequency: Float32Array;
  readonly loopDepth: Int32Array;
}

export class Func extends ValueTable {
  /** The number of the global that it defines. */
  readonly global: number;
  signature: Signature;
  slots: Slot[] = [];
  /** The label globals inside it. One that no edge of an `IndirectJump` names may be anywhere. */
  labels: number[] = [];
  /** It calls `setjmp` or the like, so that control can come back into it from any call. */
  callsReturnsTwice = false;
  /**
   * From a profile, for the inliner: how often some of its calls ran, as parts of all that was
   * counted; in C, `NO_VALUE` stands for the function itself. Null if the profile did not know the function.
   */
  heat: Map<Value, number> | null = null;
  hasEdgeWeights = false;
  /** Empty unless debugging information is wanted. */
  notes: VariableNote[] = [];
  /** Set by the last pass, for the back end. */
  layout: Layout | null = null;
  /** One more than the highest id, as for values. Removed blocks keep their ids, and are empty. */
  blockCount = 0;
  edgeCount = 1;
  /** Changes whenever the control-flow graph does, so that analyses of it can be kept till then. */
  graphVersion = 0;
  private blockWords: Int32Array = new Int32Array(16 * BlockField.Count);
  private edgeWords: Int32Array = new Int32Array(24 * EdgeField.Count);

  /** A function with an empty entry block, whose parameters follow the signature. */
  constructor(target: Target, global: number, signature: Signature, expectedValues = 64) {
    super(target, expectedValues);
    this.global = global;
    this.signature = signature;
    const entry = this.addBlock();
    for (const type of argumentTypes(signature)) this.addParameter(entry, type);
  }

  /** A copy in which every value, block and edge has the id that it has here. */
  clone(): Func {
    const copy = new Func(this.target, this.global, this.signature, 2);
    copy.copyValuesFrom(this);
    copy.slots = this.slots.map((slot) => ({ ...slot }));
    copy.labels = this.labels.slice();
    copy.callsReturnsTwice = this.callsReturnsTwice;
    copy.hasEdgeWeights = this.hasEdgeWeights;
    copy.blockCount = this.blockCount;
    copy.edgeCount = this.edgeCount;
    copy.blockWords = this.blockWords.slice();
    copy.edgeWords = this.edgeWords.slice();
    return copy;
  }

  addSlot(size: number, alignment: number, holdsArray = false): number {
    const slot = {
      size,
      alignment,
      holdsArray,
      scopeStart: 0,
      scopeEnd: WHOLE_SCOPE,
      inlinedCall: 0,
      variable: null,
    };
    return this.slots.push(slot) - 1;
  }

  // Blocks and their instructions

  addBlock(): Block {
    const end = (this.blockCount + 1) * BlockField.Count;
    if (end > this.blockWords.length) this.blockWords = enlarged(this.blockWords, end);
    this.graphVersion++;
    return this.blockCount++ as Block;
  }

  firstInstruction(block: Block): Value {
    return this.blockWords[block * BlockField.Count + BlockField.First] as Value;
  }

  /** The last instruction, which in a finished block is its terminator. */
  terminator(block: Block): Value {
    return this.blockWords[block * BlockField.Count + BlockField.Last] as Value;
  }

  isTerminated(block: Block): boolean {
    return hasTrait(this.op(this.terminator(block)), Trait.Terminator);
  }

  /** Puts an instruction that is in no block before another, or last if that is `NO_VALUE`. */
  insert(inst: Value, block: Block, before: Value): void {
    const after = before === NO_VALUE ? this.terminator(block) : this.previous(before);
    this.setField(inst, ValueField.Block, block);
    this.linkInstructions(block, after, inst);
    this.linkInstructions(block, inst, before);
  }

  /** Moves an instruction to just before another, in any block. */
  moveBefore(inst: Value, before: Value): void {
    this.unlink(inst);
    this.insert(inst, this.blockOf(before), before);
  }

  /** Removes an instruction that nothing uses. For a terminator, see `removeTerminator`. */
  remove(inst: Value): void {
    this.unlink(inst);
    this.setField(inst, ValueField.Header, Op.Nop);
  }

  /** Removes an instruction, and makes all its uses mean another value. */
  replace(inst: Value, replacement: Value): void {
    this.unlink(inst);
    this.rewrite(inst, Op.Alias, replacement);
  }

  /** Moves `inst`, all after it and the outgoing edges to a new block. The old one is left open. */
  splitBefore(inst: Value): Block {
    const tail = this.addBlock();
    this.moveTail(inst, tail);
    return tail;
  }

  /** Moves `start`, all after it and the outgoing edges to the end of an open block. */
  moveTail(start: Value, to: Block): void {
    const from = this.blockOf(start);
    const last = this.terminator(from);
    this.linkInstructions(from, this.previous(start), NO_VALUE);
    this.linkInstructions(to, this.terminator(to), start);
    this.setBlockField(to, BlockField.Last, last);
    for (let inst = start; inst !== NO_VALUE; inst = this.next(inst)) {
      this.setField(inst, ValueField.Block, to);
    }
    this.graphVersion++;
    const count = this.successorCount(from);
    this.setBlockField(to, BlockField.FirstEdge, this.edge(from, 0));
    this.setBlockField(to, BlockField.EdgeCount, count);
    this.setBlockField(from, BlockField.EdgeCount, 0);
    for (let index = 0; index < count; index++) {
      this.setEdgeField(this.edge(to, index), EdgeField.From, to);
    }
  }

  /** Removes the terminator and the outgoing edges, leaving the block open. */
  removeTerminator(block: Block): void {
    for (let index = 0; index < this.successorCount(block); index++) {
      this.detach(this.edge(block, index));
    }
    this.setBlockField(block, BlockField.EdgeCount, 0);
    if (this.isTerminated(block)) this.remove(this.terminator(block));
  }

  /** Empties a block that can no longer be reached. */
  removeBlock(block: Block): void {
    this.removeTerminator(block);
    this.setBlockField(block, BlockField.First, NO_VALUE);
    this.setBlockField(block, BlockField.Last, NO_VALUE);
  }

  // Parameters

  parameterCount(block: Block): number {
    return this.lists.length(this.blockWords[block * BlockField.Count + BlockField.Parameters]);
  }

  parameter(block: Block, index: number): Value {
    return this.lists.get(
      this.blockWords[block * BlockField.Count + BlockField.Parameters],
      index,
    ) as Value;
  }

  parameters(block: Block): Value[] {
    return this.resolveList(this.blockWords[block * BlockField.Count + BlockField.Parameters]);
  }

  /** The caller adds the matching argument to each incoming edge. */
  addParameter(block: Block, type: Type): Value {
    const list = this.blockWords[block * BlockField.Count + BlockField.Parameters];
    const parameter = this.create(Op.Parameter, type, 0, 0, this.lists.length(list));
    this.setField(parameter, ValueField.Block, block);
    this.setBlockField(block, BlockField.Parameters, this.lists.push(list, parameter));
    return parameter;
  }

  /**
   * Removes a parameter and its arguments; the last parameter takes its index. Its uses, if it has
   * any, then mean `replacement`.
   */
  removeParameter(parameter: Value, replacement = NO_VALUE): void {
    const block = this.blockOf(parameter);
    const index = this.immediate(parameter);
    this.setImmediate(this.parameter(block, this.parameterCount(block) - 1), index);
    this.lists.swapRemove(this.blockWords[block * BlockField.Count + BlockField.Parameters], index);
    for (let edge = this.firstIncoming(block); edge !== NO_EDGE; edge = this.nextIncoming(edge)) {
      this.lists.swapRemove(this.edgeWords[edge * EdgeField.Count + EdgeField.Arguments], index);
    }
    this.rewrite(parameter, replacement === NO_VALUE ? Op.Nop : Op.Alias, replacement);
  }

  /** Takes all parameters off a block and returns them, for `redefine`. Edges are not changed. */
  detachParameters(block: Block): Value[] {
    const parameters = this.parameters(block);
    this.setBlockField(block, BlockField.Parameters, EMPTY_LIST);
    return parameters;
  }

  /** Makes all uses of a detached parameter mean another value. */
  redefine(parameter: Value, replacement: Value): void {
    this.rewrite(parameter, Op.Alias, replacement);
  }

  // Edges

  successorCount(block: Block): number {
    return this.blockWords[block * BlockField.Count + BlockField.EdgeCount];
  }

  edge(block: Block, index: number): Edge {
    return (this.blockWords[block * BlockField.Count + BlockField.FirstEdge] + index) as Edge;
  }

  successor(block: Block, index: number): Block {
    const edge = this.blockWords[block * BlockField.Count + BlockField.FirstEdge] + index;
    return this.edgeWords[edge * EdgeField.Count + EdgeField.To] as Block;
  }

  edgeSource(edge: Edge): Block {
    return this.edgeWords[edge * EdgeField.Count + EdgeField.From] as Block;
  }

  edgeTarget(edge: Edge): Block {
    return this.edgeWords[edge * EdgeField.Count + EdgeField.To] as Block;
  }

  /** Which of its source's edges this is. */
  edgeIndex(edge: Edge): number {
    return edge - this.edge(this.edgeSource(edge), 0);
  }

  /** From a profile, for an edge of a multiway jump: its runs, on its block's own scale; else 0. */
  edgeWeight(edge: Edge): number {
    return this.edgeWords[edge * EdgeField.Count + EdgeField.Weight];
  }

  setEdgeWeight(edge: Edge, weight: number): void {
    this.setEdgeField(edge, EdgeField.Weight, weight);
    this.hasEdgeWeights ||= weight !== 0;
  }

  incomingCount(block: Block): number {
    return this.blockWords[block * BlockField.Count + BlockField.IncomingCount];
  }

  firstIncoming(block: Block): Edge {
    return this.blockWords[block * BlockField.Count + BlockField.FirstIncoming] as Edge;
  }

  nextIncoming(edge: Edge): Edge {
    return this.edgeWords[edge * EdgeField.Count + EdgeField.NextIncoming] as Edge;
  }

  /** A snapshot, for walks that change the edges. */
  incomingEdges(block: Block): Edge[] {
    const edges: Edge[] = [];
    for (let edge = this.firstIncoming(block); edge !== NO_EDGE; edge = this.nextIncoming(edge)) {
      edges.push(edge);
    }
    return edges;
  }

  edgeArgumentCount(edge: Edge): number {
    return this.lists.length(this.edgeWords[edge * EdgeField.Count + EdgeField.Arguments]);
  }

  edgeArgument(edge: Edge, index: number): Value {
    return this.resolve(
      this.lists.get(this.edgeWords[edge * EdgeField.Count + EdgeField.Arguments], index) as Value,
    );
  }

  edgeArguments(edge: Edge): Value[] {
    return this.resolveList(this.edgeWords[edge * EdgeField.Count + EdgeField.Arguments]);
  }

  setEdgeArgument(edge: Edge, index: number, value: Value): void {
    this.lists.set(this.edgeWords[edge * EdgeField.Count + EdgeField.Arguments], index, value);
  }

  addEdgeArgument(edge: Edge, value: Value): void {
    const list = this.lists.push(
      this.edgeWords[edge * EdgeField.Count + EdgeField.Arguments],
      value,
    );
    this.setEdgeField(edge, EdgeField.Arguments, list);
  }

  /** Adds the next edge out of a block. All of one block's edges must be added in a row. */
  addEdge(from: Block, to: Block, values: readonly Value[]): Edge {
    const edge = this.edgeCount++ as Edge;
    const end = this.edgeCount * EdgeField.Count;
    if (end > this.edgeWords.length) this.edgeWords = enlarged(this.edgeWords, end);
    const count = this.successorCount(from);
    if (count === 0) this.setBlockField(from, BlockField.FirstEdge, edge);
    this.setBlockField(from, BlockField.EdgeCount, count + 1);
    this.setEdgeField(edge, EdgeField.From, from);
    this.attach(edge, to, this.lists.create(values));
    return edge;
  }

  redirect(edge: Edge, to: Block, values: readonly Value[]): void {
    this.detach(edge);
    this.attach(edge, to, this.lists.create(values));
  }

  /** Turns the terminator into a jump along one of its edges, and drops the others. */
  keepOnlyEdge(edge: Edge): void {
    const block = this.edgeSource(edge);
    for (let index = 0; index < this.successorCount(block); index++) {
      if (this.edge(block, index) !== edge) this.detach(this.edge(block, index));
    }
    this.setBlockField(block, BlockField.FirstEdge, edge);
    this.setBlockField(block, BlockField.EdgeCount, 1);
    this.rewrite(this.terminator(block), Op.Jump, NO_VALUE);
  }

  /** Puts a new block on an edge, which then leads to it with no arguments. */
  splitEdge(edge: Edge): Block {
    const middle = this.addBlock();
    const position = this.position(this.terminator(this.edgeSource(edge)));
    this.insert(this.create(Op.Jump, Type.Void, 0, 0, 0, position), middle, NO_VALUE);
    this.addEdge(middle, this.edgeTarget(edge), this.edgeArguments(edge));
    this.redirect(edge, middle, []);
    return middle;
  }

  private attach(edge: Edge, to: Block, values: number): void {
    this.graphVersion++;
    const next = this.firstIncoming(to);
    this.setEdgeField(edge, EdgeField.To, to);
    this.setEdgeField(edge, EdgeField.Arguments, values);
    this.setEdgeField(edge, EdgeField.NextIncoming, next);
    this.setEdgeField(edge, EdgeField.PreviousIncoming, NO_EDGE);
    if (next !== NO_EDGE) this.setEdgeField(next, EdgeField.PreviousIncoming, edge);
    this.setBlockField(to, BlockField.FirstIncoming, edge);
    this.setBlockField(to, BlockField.IncomingCount, this.incomingCount(to) + 1);
  }

  private detach(edge: Edge): void {
    this.graphVersion++;
    const to = this.edgeTarget(edge);
    const next = this.nextIncoming(edge);
    const previous = this.edgeWords[edge * EdgeField.Count + EdgeField.PreviousIncoming] as Edge;
    if (previous === NO_EDGE) this.setBlockField(to, BlockField.FirstIncoming, next);
    else this.setEdgeField(previous, EdgeField.NextIncoming, next);
    if (next !== NO_EDGE) this.setEdgeField(next, EdgeField.PreviousIncoming, previous);
    this.setBlockField(to, BlockField.IncomingCount, this.incomingCount(to) - 1);
    this.setEdgeField(edge, EdgeField.To, NO_BLOCK);
  }

  private unlink(inst: Value): void {
    this.linkInstructions(this.blockOf(inst), this.previous(inst), this.next(inst));
  }

  private linkInstructions(block: Block, earlier: Value, later: Value): void {
    if (earlier === NO_VALUE) this.setBlockField(block, BlockField.First, later);
    else this.setField(earlier, ValueField.Next, later);
    if (later === NO_VALUE) this.setBlockField(block, BlockField.Last, earlier);
    else this.setField(later, ValueField.Previous, earlier);
  }

  private setBlockField(block: Block, field: BlockField, word: number): void {
    this.blockWords[block * BlockField.Count + field] = word;
  }

  private setEdgeField(edge: Edge, field: EdgeField, word: number): void {
    this.edgeWords[edge * EdgeField.Count + field] = word;
  }
}
