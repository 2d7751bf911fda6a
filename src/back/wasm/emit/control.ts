/** Writes a function's body: the scopes that its `Structure` plans, and the branches among them. */
import type { Func } from "../../../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Opcode, ValueType } from "../../../object/wasm.ts";
import { endsInTailCall } from "../select/select.ts";
import type { Selector } from "../select/selector.ts";
import type { Dispatch, Structure } from "../structure.ts";
import type { WasmWriter } from "../writer.ts";
import { branchByIndex, catchJumps, expectJumps, getRelative } from "./jumps.ts";
import type { StepEmitter } from "./steps.ts";

export class ControlEmitter {
  private readonly fn: Func;
  private readonly out: WasmWriter;
  /** For each open scope, outermost first: the position before which it ends. */
  private readonly scopeEnds: number[] = [];
  /** By position: the index among the open scopes of the one that ends there, or loops from there. */
  private readonly blockScopes: Int32Array;
  private readonly loopScopes: Int32Array;
  /** By position: if an `else` comes before it, the position where its `if` ends; otherwise 0. */
  private readonly elseEnds: Int32Array;
  /** Holds an entry number while control is on its way into the middle of a cycle. */
  private readonly entryLocal: number;
  private position = 0;

  constructor(
    private readonly selector: Selector,
    private readonly structure: Structure,
    private readonly steps: StepEmitter,
  ) {
    this.out = steps.out;
    this.fn = selector.fn;
    this.blockScopes = this.fn.sideTable(structure.order.length);
    this.loopScopes = this.fn.sideTable(structure.order.length);
    this.elseEnds = this.fn.sideTable(structure.order.length + 1);
    this.entryLocal = structure.dispatches.size > 0 ? steps.locals.add(ValueType.I32) : 0;
  }

  /** `jumpValue` is the slot for what `setjmp` returns, if the function calls it. */
  emitBody(jumpValue: Value): void {
    const { fn, out } = this;
    const { order } = this.structure;
    this.steps.enterFrame();
    // No branch leaves these two, so they need no place among the scopes.
    if (jumpValue !== NO_VALUE) expectJumps(this.steps);
    for (; this.position < order.length; this.position++) {
      this.closeScopes();
      this.emitBlock(order[this.position]);
    }
    const isNested = this.scopeEnds.length > 0 || jumpValue !== NO_VALUE;
    const last = order[order.length - 1];
    // The end of the body returns too.
    if (
      !isNested &&
      fn.op(fn.terminator(last)) === Op.Return &&
      !endsInTailCall(this.selector, last)
    )
      out.length--;
    this.closeScopes();
    if (jumpValue !== NO_VALUE)
      catchJumps(this.steps, this.entryLocal, this.selector.slotOffsets[fn.immediate(jumpValue)]);
    if (isNested) out.byte(Opcode.Unreachable);
    out.byte(Opcode.End);
  }

  private open(opcode: Opcode, end: number): number {
    this.out.open(opcode);
    return this.scopeEnds.push(end) - 1;
  }

  private close(): void {
    this.out.byte(Opcode.End);
    this.scopeEnds.pop();
  }

  private closeScopes(): void {
    const { scopeEnds } = this;
    while (scopeEnds.length > 0 && scopeEnds[scopeEnds.length - 1] === this.position) this.close();
  }

  private depthOf(block: Block): number {
    const position = this.structure.positions[block];
    const scopes = position > this.position ? this.blockScopes : this.loopScopes;
    return this.scopeEnds.length - 1 - scopes[position];
  }

  private emitBlock(block: Block): void {
    const { fn, out, structure, position } = this;
    if (this.elseEnds[position] !== 0) out.byte(Opcode.Else);
    const ends = this.openLoop();
    const dispatch = structure.dispatches.get(block);
    const op = fn.op(fn.terminator(block));
    const mayBeIf = op === Op.Branch && dispatch === undefined && ends.length > 0;
    const skipping = mayBeIf ? this.wayThatSkips(block, ends[ends.length - 1]) : -1;
    const ifEnd = skipping < 0 ? 0 : this.takeIfScope(ends);
    for (const end of ends) this.blockScopes[end] = this.open(Opcode.Block, end);
    if (dispatch !== undefined) this.emitDispatch(dispatch);
    if (structure.entryNumbers[block] !== 0) this.setEntry(0);
    if (op === Op.JumpTable) {
      this.emitJumpTable(block);
      return;
    }
    this.steps.emitBlock(block);
    if (skipping >= 0) {
      if (skipping === 0) this.steps.negate();
      this.steps.emitCopies(fn.edge(block, skipping));
      this.blockScopes[ifEnd] = this.open(Opcode.If, ifEnd);
      this.follow(fn.edge(block, 1 - skipping), true);
    } else if (op === Op.Branch) {
      this.emitBranch(block);
    } else if (op === Op.Jump) {
      this.follow(fn.edge(block, 0), true);
    } else if (op !== Op.Return) {
      this.steps.trap(block);
    } else if (!endsInTailCall(this.selector, block)) {
      this.steps.leaveFrame();
      out.byte(Opcode.Return);
    }
  }

  /** Opens any loop that starts here, after the scopes around it. Gives the ends of the others. */
  private openLoop(): number[] {
    const { structure, position } = this;
    const loopEnd = structure.loopEnds[position];
    const ends: number[] = [];
    for (let end = structure.firstScopes[position]; end !== 0; end = structure.nextScopes[end]) {
      if (loopEnd === 0 || end < loopEnd) ends.push(end);
      else this.blockScopes[end] = this.open(Opcode.Block, end);
    }
    if (loopEnd !== 0) this.loopScopes[position] = this.open(Opcode.Loop, loopEnd);
    return ends;
  }

  /** The way of a branch that goes straight to `end`, so that an `if` can be that scope; or -1. */
  private wayThatSkips(block: Block, end: number): number {
    for (let way = 0; way < 2; way++) {
      const edge = this.fn.edge(block, way);
      if (this.structure.positions[this.fn.edgeTarget(edge)] === end && this.isShort(edge))
        return way;
    }
    return -1;
  }

  /** Takes the innermost scope for an `if`; and the next one too, if the first can end in `else`. */
  private takeIfScope(ends: number[]): number {
    const skipped = ends.pop() ?? 0;
    const { order, entryNumbers } = this.structure;
    const hasOneWayIn =
      this.fn.incomingCount(order[skipped]) === 1 && entryNumbers[order[skipped]] === 0;
    if (!hasOneWayIn || ends.length === 0) return skipped;
    this.elseEnds[skipped] = ends.pop() ?? 0;
    return this.elseEnds[skipped];
  }

  /** Whether an edge of a branch needs nothing that cannot be done before the test takes effect. */
  private isShort(edge: Edge): boolean {
    const isDirect = this.structure.destination(edge) === this.fn.edgeTarget(edge);
    return isDirect && (!this.steps.hasCopies(edge) || this.steps.mayCopyEarly(edge));
  }

  /** Whether taking the edge is nothing but a branch. */
  private isBare(edge: Edge): boolean {
    const isDirect = this.structure.destination(edge) === this.fn.edgeTarget(edge);
    return isDirect && !this.steps.hasCopies(edge);
  }

  private leadsToNext(edge: Edge): boolean {
    const next = this.elseEnds[this.position + 1] || this.position + 1;
    return this.structure.positions[this.structure.destination(edge)] === next;
  }

  private setEntry(number: number): void {
    this.out.constant(number);
    this.out.indexed(Opcode.LocalSet, this.entryLocal);
  }

  private follow(edge: Edge, isLast: boolean): void {
    const { structure } = this;
    const target = this.fn.edgeTarget(edge);
    const destination = structure.destination(edge);
    this.steps.emitCopies(edge);
    if (destination !== target) this.setEntry(structure.entryNumbers[target]);
    if (!isLast || !this.leadsToNext(edge)) this.out.indexed(Opcode.Br, this.depthOf(destination));
  }

  private emitBranch(block: Block): void {
    let [taken, other] = [this.fn.edge(block, 0), this.fn.edge(block, 1)];
    const isReversed =
      !this.leadsToNext(other) && (this.leadsToNext(taken) || !this.isShort(taken));
    if (isReversed) {
      [taken, other] = [other, taken];
      this.steps.negate();
    }
    if (this.isShort(taken)) {
      this.steps.emitCopies(taken);
      this.out.indexed(Opcode.BrIf, this.depthOf(this.fn.edgeTarget(taken)));
    } else {
      this.open(Opcode.If, 0);
      this.follow(taken, false);
      this.close();
    }
    this.follow(other, true);
  }

  /** An edge that does more than branch gets a scope of its own, after whose end it does that. */
  private emitJumpTable(block: Block): void {
    const { fn } = this;
    const edges = Array.from({ length: fn.successorCount(block) }, (_, way) => fn.edge(block, way));
    const scopes = edges.map((edge) => (this.isBare(edge) ? -1 : this.open(Opcode.Block, 0)));
    this.steps.emitBlock(block);
    const depths = scopes.map((scope, way) =>
      scope < 0 ? this.depthOf(fn.edgeTarget(edges[way])) : this.scopeEnds.length - 1 - scope,
    );
    branchByIndex(
      this.steps,
      fn.table(fn.terminator(block)).map((way) => depths[way]),
    );
    for (let way = edges.length - 1; way >= 0; way--) {
      if (scopes[way] < 0) continue;
      this.close();
      this.follow(edges[way], false);
    }
  }

  private emitDispatch(dispatch: Dispatch): void {
    const { out } = this;
    const { entryNumbers } = this.structure;
    let least = Number.POSITIVE_INFINITY;
    for (const target of dispatch.keys()) least = Math.min(least, entryNumbers[target]);
    // Most turns of the loop come with no entry number, and take only this test.
    out.indexed(Opcode.LocalGet, this.entryLocal);
    this.open(Opcode.If, 0);
    const depths: number[] = [];
    for (const [target, next] of dispatch) {
      while (depths.length <= entryNumbers[target] - least + 1) depths.push(0);
      depths[entryNumbers[target] - least] = this.depthOf(next);
    }
    getRelative(this.steps, this.entryLocal, least);
    branchByIndex(this.steps, depths);
    this.close();
  }
}
