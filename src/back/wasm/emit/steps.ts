/** Writes the straight-line parts of a function: its steps, the copies on edges, and its frame. */
import type { Block, Edge } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import {
  loadOpcode,
  Opcode,
  STACK_ALIGNMENT,
  STACK_POINTER,
  storeOpcode,
  ValueType,
  WasmRelocation,
} from "../../../object/wasm.ts";
import { isAccess, memoryIndexCount } from "../instructions.ts";
import { type Colouring, NO_COLOUR } from "../locals/colouring.ts";
import { type Locals, NO_LOCAL } from "../locals/locals.ts";
import { callTypeOf } from "../lower/abi.ts";
import { Effect, NO_SYMBOL, type Node, Pseudo } from "../nodes.ts";
import type { Selector } from "../select/selector.ts";
import { Action, actionOf, nodeOfStep, type Schedule } from "../stackify.ts";
import type { WasmWriter } from "../writer.ts";
import type { Records } from "./records.ts";

/** It holds the bytes that end a string or a line, which a runaway copy of one cannot pass. */
const GUARD_WORD = 0x0d0aff00;
const MOST_EARLY_COPIES = 16;
/** By opcode from `eq` up: the comparison that holds exactly when that one does not. */
const OPPOSITES = [1, 0, 8, 9, 6, 7, 4, 5, 2, 3];

/** Of pure nodes, only a division does; the range holds some other arithmetic too. */
function mayTrap(effect: Effect, opcode: number): boolean {
  if (effect === Effect.Pure) return opcode >= Opcode.I32DivS && opcode <= Opcode.I64RemU;
  return effect === Effect.Reads || (effect === Effect.Writes && opcode !== Pseudo.Exit);
}

export class StepEmitter {
  readonly out: WasmWriter;
  /** Holds the stack pointer as it was on entry, if that does not follow from the frame's. */
  private entryPointer = NO_LOCAL;
  /** Where the last integer comparison ends. */
  private comparisonEnd = -1;

  constructor(
    private readonly selector: Selector,
    private readonly schedule: Schedule,
    private readonly colouring: Colouring,
    readonly locals: Locals,
    readonly records: Records,
  ) {
    this.out = records.body;
  }

  private get movesStackPointer(): boolean {
    const { frame } = this.selector;
    return frame.grows || (frame.exists && frame.makesCalls);
  }

  enterFrame(): void {
    const { out } = this;
    const { frame } = this.selector;
    if (!frame.exists) return;
    if (frame.alignment > STACK_ALIGNMENT) this.entryPointer = this.locals.add(ValueType.I32);
    out.indexed(Opcode.GlobalGet, STACK_POINTER);
    if (this.entryPointer !== NO_LOCAL) out.indexed(Opcode.LocalTee, this.entryPointer);
    out.constant(frame.size);
    out.byte(Opcode.I32Sub);
    if (this.entryPointer !== NO_LOCAL) {
      out.constant(-frame.alignment);
      out.byte(Opcode.I32And);
    }
    out.indexed(
      this.movesStackPointer ? Opcode.LocalTee : Opcode.LocalSet,
      this.locals.framePointer,
    );
    if (this.movesStackPointer) out.indexed(Opcode.GlobalSet, STACK_POINTER);
    if (frame.guard < 0) return;
    this.frameAddress(0);
    out.constant(GUARD_WORD);
    out.access(Opcode.I32Store, frame.guard);
  }

  leaveFrame(): void {
    const { out } = this;
    const { guard } = this.selector.frame;
    if (guard >= 0) {
      this.getPlace(~guard, ValueType.I32);
      out.constant(GUARD_WORD);
      out.byte(Opcode.I32Ne);
      out.open(Opcode.If);
      out.byte(Opcode.Unreachable);
      out.byte(Opcode.End);
    }
    if (!this.movesStackPointer) return;
    if (this.entryPointer === NO_LOCAL) this.frameAddress(this.selector.frame.size);
    else this.out.indexed(Opcode.LocalGet, this.entryPointer);
    this.out.indexed(Opcode.GlobalSet, STACK_POINTER);
  }

  frameAddress(offset: number): void {
    this.out.indexed(Opcode.LocalGet, this.locals.framePointer);
    if (offset === 0) return;
    this.out.constant(offset);
    this.out.byte(Opcode.I32Add);
  }

  emitBlock(block: Block): void {
    const { steps, bottoms, tops } = this.schedule;
    for (let index = tops[block] - 1; index >= bottoms[block]; index--) {
      const node = nodeOfStep(steps[index]);
      const action = actionOf(steps[index]);
      if (action === Action.Compute) this.compute(node);
      else if (action === Action.Get) this.get(node);
      else this.set(node, action === Action.Tee);
    }
  }

  trap(block: Block): void {
    const { fn } = this.selector;
    if (this.records.marksPositions) this.records.markPosition(fn.position(fn.terminator(block)));
    this.out.byte(Opcode.Unreachable);
  }

  /** Negates the condition on top of the stack, by changing the test that made it if it can. */
  negate(): void {
    const { out } = this;
    const last = out.length === this.comparisonEnd ? out.bytes[out.length - 1] : Opcode.Unreachable;
    if (last === Opcode.I32Eqz) {
      out.length--;
    } else if (last === Opcode.Unreachable || last === Opcode.I64Eqz) {
      out.byte(Opcode.I32Eqz);
    } else {
      const first = last < Opcode.I64Eq ? Opcode.I32Eq : Opcode.I64Eq;
      out.bytes[out.length - 1] = first + OPPOSITES[last - first];
    }
  }

  hasCopies(edge: Edge): boolean {
    const count = this.selector.fn.edgeArgumentCount(edge);
    for (let index = 0; index < count; index++) if (this.needsCopy(edge, index)) return true;
    return false;
  }

  /** Whether the copies for one way of a branch harm nothing that the other way needs. */
  mayCopyEarly(edge: Edge): boolean {
    const { fn, starts } = this.selector;
    const other = fn.edge(fn.edgeSource(edge), 1 - fn.edgeIndex(edge));
    const count = fn.edgeArgumentCount(edge);
    for (let index = 0; index < count; index++) {
      if (!this.needsCopy(edge, index)) continue;
      const parameter = (starts[fn.edgeTarget(edge)] + index) as Node;
      if (count > MOST_EARLY_COPIES || this.colouring.isNeededAlong(other, parameter)) return false;
    }
    return true;
  }

  /** All arguments go on the stack before any parameter is set, so their order does not matter. */
  emitCopies(edge: Edge): void {
    const { selector } = this;
    const { fn, nodes } = selector;
    const count = fn.edgeArgumentCount(edge);
    for (let index = 0; index < count; index++) {
      if (!this.needsCopy(edge, index)) continue;
      const node = selector.nodeOf(fn.edgeArgument(edge, index));
      if (nodes.effect(node) === Effect.Leaf) this.compute(node);
      else this.get(node);
    }
    const first = selector.starts[fn.edgeTarget(edge)];
    for (let index = count - 1; index >= 0; index--) {
      if (this.needsCopy(edge, index)) this.set((first + index) as Node, false);
    }
  }

  private needsCopy(edge: Edge, index: number): boolean {
    const { selector } = this;
    const { colours } = this.colouring;
    const argument = selector.fn.edgeArgument(edge, index);
    const wanted = colours[selector.starts[selector.fn.edgeTarget(edge)] + index];
    if (wanted === NO_COLOUR || selector.fn.op(argument) === Op.Undefined) return false;
    return colours[selector.nodeOf(argument)] !== wanted;
  }

  private get(node: Node): void {
    this.getPlace(this.locals.places[this.colouring.colours[node]], this.selector.nodes.type(node));
  }

  private set(node: Node, keeps: boolean): void {
    const colour = this.colouring.colours[node];
    if (colour === NO_COLOUR) this.out.byte(Opcode.Drop);
    else this.setPlace(this.locals.places[colour], this.selector.nodes.type(node), keeps);
  }

  getPlace(place: number, type: ValueType): void {
    this.out.indexed(Opcode.LocalGet, place >= 0 ? place : this.locals.framePointer);
    if (place < 0) this.out.access(loadOpcode(type), ~place);
  }

  setPlace(place: number, type: ValueType, keeps: boolean): void {
    const { out } = this;
    const local = place >= 0 ? place : this.locals.scratch(type);
    out.indexed(keeps ? Opcode.LocalTee : Opcode.LocalSet, local);
    if (place >= 0) return;
    this.frameAddress(0);
    out.indexed(Opcode.LocalGet, local);
    out.access(storeOpcode(type), ~place);
  }

  private compute(node: Node): void {
    const { out, records } = this;
    const { nodes } = this.selector;
    const opcode = nodes.opcode(node);
    if (records.isObserved || (records.marksPositions && mayTrap(nodes.effect(node), opcode)))
      records.markPosition(nodes.position(node));
    if (opcode >= Opcode.I32Eqz && opcode < Pseudo.Parameter) {
      out.byte(opcode);
      if (opcode <= Opcode.I64GeU) this.comparisonEnd = out.length;
    } else if (isAccess(opcode)) {
      out.startAccess(opcode);
      if (nodes.extra(node) === NO_SYMBOL) out.unsignedLeb(nodes.immediate(node));
      else this.records.relocate(WasmRelocation.Offset, nodes.extra(node), nodes.immediate(node));
    } else if (opcode >= Opcode.Call && opcode <= Opcode.ReturnCallIndirect) {
      this.call(node, opcode);
    } else if (opcode === Pseudo.FrameAddress) {
      this.frameAddress(nodes.immediate(node));
    } else if (opcode !== Pseudo.Exit && opcode !== Pseudo.Result) {
      out.opcode(opcode);
      this.writeImmediates(opcode, nodes.immediate(node), nodes.extra(node));
    }
  }

  private call(node: Node, opcode: Opcode): void {
    const { fn, nodes } = this.selector;
    if (opcode >= Opcode.ReturnCall) this.leaveFrame();
    if (nodes.extra(node) === NO_SYMBOL) {
      const isTail = opcode === Opcode.ReturnCallIndirect;
      this.records.relocate(isTail ? WasmRelocation.IndirectTailCall : WasmRelocation.IndirectCall);
    } else {
      this.out.byte(opcode);
      this.records.relocate(WasmRelocation.Callee, nodes.extra(node));
    }
    this.out.callType(callTypeOf(fn.signatures[nodes.immediate(node)]));
  }

  private writeImmediates(opcode: Opcode, immediate: number, extra: number): void {
    const { out } = this;
    switch (opcode) {
      case Opcode.I32Const:
        if (extra === NO_SYMBOL) out.signedLeb(immediate);
        else this.records.relocate(WasmRelocation.Constant, extra, immediate);
        break;
      case Opcode.I64Const:
        out.wideLeb(immediate, extra);
        break;
      case Opcode.F32Const:
      case Opcode.F64Const:
        out.integer(immediate, 4);
        if (opcode === Opcode.F64Const) out.integer(extra, 4);
        break;
      case Opcode.V128Const:
      case Opcode.Shuffle:
        for (const byte of this.selector.vectors[immediate]) out.byte(byte);
        break;
      case Opcode.Throw:
        this.records.relocate(WasmRelocation.Tag);
        break;
      case Opcode.GlobalGet:
      case Opcode.GlobalSet:
        out.byte(STACK_POINTER);
        break;
      default:
        out.integer(0, memoryIndexCount(opcode));
        if (opcode >= Opcode.FirstLane && opcode <= Opcode.LastLane) out.byte(immediate);
    }
  }
}
