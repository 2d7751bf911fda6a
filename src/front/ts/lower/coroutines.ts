/**
 * Turns generators and async functions into state machines, once they are machine-level IR.
 *
 * The body moves to a function that the runtime resumes, (frame, value, whether it threw), which
 * starts with a switch on the frame's state. What is left only fills a frame and starts it. A value
 * lives across a suspension exactly if, in the new graph, it no longer dominates some use. It is
 * saved where it is defined, and loaded in the highest block that dominates that use.
 */
import type { Dominators } from "../../../ir/analysis/dominators.ts";
import { Graph } from "../../../ir/analysis/graph.ts";
import { Copier } from "../../../ir/copy.ts";
import { Func } from "../../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { type Global, GlobalKind } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { countUses } from "../../../opt/analysis/uses.ts";
import { removeUnreachableBlocks } from "../../../opt/clean-graph.ts";
import { FunctionContext } from "../../../opt/context.ts";
import { promoteSlots } from "../../../opt/promote.ts";
import type { Image } from "../image/image.ts";
import { INTEGER_SHIFT } from "../image/tags.ts";
import { ManagedBuilder, managedSignature } from "../managed.ts";
import { BodyParameter, FunctionKind, type ScriptProgram } from "../program.ts";
import { SUSPEND } from "./suspension.ts";

const STARTERS: ReadonlyMap<FunctionKind, string> = new Map([
  [FunctionKind.Generator, "startGenerator"],
  [FunctionKind.Async, "startAsyncFunction"],
  [FunctionKind.AsyncGenerator, "startAsyncGenerator"],
]);

/** A frame's first item: where to go on, and in the low bits, why it stopped. 0 while it runs. */
const STATE = 0;
const PAUSE_BITS = 2;

enum ResumeParameter {
  Frame,
  Sent,
  Threw,
}

export function splitCoroutines({ functions }: ScriptProgram, image: Image): void {
  for (const { kind, body } of functions) {
    const starter = STARTERS.get(kind);
    if (starter !== undefined && body.body !== null) new Split(image, body, body.body).run(starter);
  }
}

class Split {
  private readonly resume: Global;
  private readonly fn: Func;
  private readonly builder: ManagedBuilder;
  private readonly frame: Value;
  /** Where each saved value is: in the frame, or for 64 raw bits, in a list that the frame holds. */
  private readonly indexes = new Map<Value, number>();
  private itemCount = STATE + 1;
  private rawCount = 0;
  private rawListIndex = 0;

  constructor(
    private readonly image: Image,
    private readonly global: Global,
    private readonly original: Func,
  ) {
    const signature = managedSignature([Type.Ref, Type.Ref, Type.I32], Type.Ref, true);
    this.resume = image.module.declareUnique(`${global.name}.resume`, GlobalKind.Function);
    this.resume.position = global.position;
    this.fn = new Func(original.target, this.resume.id, signature, original.valueCount + 64);
    this.resume.body = this.fn;
    this.builder = new ManagedBuilder(image, this.fn);
    this.frame = this.fn.parameter(ENTRY, ResumeParameter.Frame);
  }

  run(starter: string): void {
    const context = new FunctionContext(this.image.module, this.original, { level: 1 });
    removeUnreachableBlocks(context);
    promoteSlots(context);
    const start = this.fn.addBlock();
    const passed = this.copyBody(context.graph.blocks(), start);
    this.dispatch([start, ...this.cutAtMarkers()]);
    this.restoreAcrossSuspensions();
    this.writeStart(starter, passed);
  }

  /** Gives the indexes of the parameters that the body uses, which follow the frame's state. */
  private copyBody(blocks: readonly Block[], start: Block): number[] {
    const { original, fn, builder } = this;
    const copier = new Copier(original, fn);
    const uses = countUses(original, blocks);
    const passed: number[] = [];
    builder.atEnd(start);
    for (const [index, parameter] of original.parameters(ENTRY).entries()) {
      if (uses[parameter] === 0) continue;
      const value = this.loadItem(this.itemCount);
      this.indexes.set(value, this.itemCount++);
      copier.setValue(parameter, value);
      passed.push(index);
    }
    copier.setBlock(ENTRY, start);
    for (const block of blocks.slice(1)) copier.declareBlock(block);
    for (const block of blocks) copier.fillBlock(block);
    return passed;
  }

  /** Makes each marker a return, and gives the blocks that follow them. */
  private cutAtMarkers(): Block[] {
    const { fn, builder } = this;
    const marker = this.image.module.find(SUSPEND)?.id;
    const isMarker = (inst: Value): boolean =>
      fn.op(inst) === Op.Call &&
      fn.op(fn.first(inst)) === Op.GlobalAddress &&
      fn.immediate(fn.first(inst)) === marker;
    const markers: Value[] = [];
    for (let inst = 1 as Value; inst < fn.valueCount; inst++) {
      if (isMarker(inst)) markers.push(inst);
      if (fn.op(inst) !== Op.Result || !isMarker(fn.first(inst))) continue;
      // A value of its own, since the parameter differs each time that the function is resumed.
      const given = fn.parameter(ENTRY, ResumeParameter.Sent + fn.immediate(inst));
      fn.rewrite(inst, Op.Select, builder.flag(true), given, given);
    }
    return markers.map((call, index) => {
      const [pause, value] = fn.arguments(call);
      const block = fn.blockOf(call);
      builder.position = fn.position(call);
      const after = fn.splitBefore(call);
      fn.remove(call);
      builder.atEnd(block);
      this.storeItem(STATE, builder.tagged(((index + 1) << PAUSE_BITS) | fn.low(pause)));
      builder.returnNormally(value);
      return after;
    });
  }

  private dispatch(targets: readonly Block[]): void {
    const { builder } = this;
    builder.position = this.global.position;
    builder.atEnd(ENTRY);
    const state = builder.bitsOf(this.loadItem(STATE));
    this.storeItem(STATE, builder.tagged(0));
    const point = builder.withConstant(Op.AShr, state, INTEGER_SHIFT + PAUSE_BITS);
    const cases = targets.map((_, edge) => ({ low: BigInt(edge), high: BigInt(edge), edge }));
    if (targets.length === 1) builder.jump(targets[0]);
    else builder.switch(point, targets, cases.slice(1));
  }

  private restoreAcrossSuspensions(): void {
    const { fn } = this;
    const dominators = new Graph(fn).dominators();
    const tops = highestDominators(fn, dominators);
    const restored = new Map<number, Value>();
    const available = (value: Value, block: Block): Value => {
      if (fn.isConstant(value) || dominators.dominates(fn.blockOf(value), block)) return value;
      const top = tops[block] as Block;
      const key = value * fn.blockCount + top;
      const copy = restored.get(key) ?? this.restore(value, top);
      restored.set(key, copy);
      return copy;
    };
    for (const block of dominators.treeOrder) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        for (let index = 0; index < fn.operandCount(inst); index++) {
          const operand = fn.operand(inst, index);
          if (operand !== NO_VALUE) fn.setOperand(inst, index, available(operand, block));
        }
      }
      for (let way = 0; way < fn.successorCount(block); way++) {
        const edge = fn.edge(block, way);
        for (const [index, value] of fn.edgeArguments(edge).entries()) {
          fn.setEdgeArgument(edge, index, available(value, block));
        }
      }
    }
  }

  private restore(value: Value, block: Block): Value {
    const { fn, builder } = this;
    const type = fn.type(value);
    const isStaticCell = fn.op(value) === Op.CellOf && fn.isConstant(fn.first(value));
    const index = isStaticCell ? 0 : (this.indexes.get(value) ?? this.save(value));
    builder.at(fn.firstInstruction(block));
    if (isStaticCell) return builder.emit(Op.CellOf, Type.Ref, fn.first(value));
    if (type === Type.Ref) return this.loadItem(index);
    if (type === Type.I32) {
      const bits = builder.bitsOf(this.loadItem(index));
      return builder.resize(type, builder.withConstant(Op.AShr, bits, INTEGER_SHIFT), true);
    }
    const bits = builder.loadItem(this.loadItem(this.rawListIndex), "IntList", builder.int(index));
    return builder.convert(Op.Bitcast, type, bits);
  }

  private save(value: Value): number {
    const { fn, builder } = this;
    const type = fn.type(value);
    let next =
      fn.op(value) === Op.Parameter ? fn.firstInstruction(fn.blockOf(value)) : fn.next(value);
    while (fn.op(next) === Op.Result) next = fn.next(next);
    builder.at(next);
    const isRaw = type === Type.I64 || type === Type.F64;
    const index = isRaw ? this.rawCount++ : this.itemCount++;
    this.indexes.set(value, index);
    if (type === Type.Ref) this.storeItem(index, value);
    else if (type === Type.I32) {
      this.storeItem(index, builder.boxInteger(builder.resize(Type.I64, value, true)));
    } else if (isRaw) {
      this.rawListIndex ||= this.itemCount++;
      const bits = builder.convert(Op.Bitcast, Type.I64, value);
      builder.storeItem(this.loadItem(this.rawListIndex), "IntList", builder.int(index), bits);
    } else throw new Error(`a value of type ${Type[type]} lives across a suspension`);
    return index;
  }

  private loadItem(index: number): Value {
    return this.builder.loadItem(this.frame, "ValueList", this.builder.int(index));
  }

  private storeItem(index: number, value: Value): void {
    this.builder.storeItem(this.frame, "ValueList", this.builder.int(index), value);
  }

  private writeStart(starter: string, passed: readonly number[]): void {
    const { global, original } = this;
    const fn = new Func(original.target, global.id, original.signature);
    global.body = fn;
    const builder = new ManagedBuilder(this.image, fn);
    builder.position = global.position;
    const raw =
      this.rawCount > 0 ? builder.allocate("IntList", builder.int(this.rawCount)) : NO_VALUE;
    const frame = builder.allocate("ValueList", builder.int(this.itemCount));
    const store = (index: number, value: Value): void =>
      builder.storeItem(frame, "ValueList", builder.int(index), value);
    if (raw !== NO_VALUE) store(this.rawListIndex, raw);
    for (const [at, index] of passed.entries()) store(STATE + 1 + at, fn.parameter(ENTRY, index));
    const values = [
      fn.parameter(ENTRY, BodyParameter.Callee),
      builder.addressOf(this.resume),
      frame,
    ];
    builder.returnNormally(builder.callRuntime(starter, values));
  }
}

/** For each block, its dominator just below the entry. */
function highestDominators(fn: Func, dominators: Dominators): Int32Array {
  const tops = fn.sideTable(fn.blockCount);
  for (const block of dominators.treeOrder.slice(1)) {
    const parent = dominators.parent(block);
    tops[block] = parent === ENTRY ? block : tops[parent];
  }
  return tops;
}
