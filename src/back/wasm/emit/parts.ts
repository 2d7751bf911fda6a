/**
 * Writes a function that is too large for an engine as several. Each part holds a run of blocks, and
 * all values live in the one frame. A part takes that frame and the position of a block, runs until
 * control leaves it, and returns the position to go on from; the function itself only calls them.
 */
import { Builder } from "../../../ir/builder.ts";
import type { Func } from "../../../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op, TailCall } from "../../../ir/ops.ts";
import { type CallType, Opcode, ValueType, WasmRelocation } from "../../../object/wasm.ts";
import { QuernError } from "../../../source/error.ts";
import type { Colouring } from "../locals/colouring.ts";
import { Locals, placeInFrame } from "../locals/locals.ts";
import { callTypeOf } from "../lower/abi.ts";
import type { Selector } from "../select/selector.ts";
import type { Schedule } from "../stackify.ts";
import type { Structure } from "../structure.ts";
import { branchByIndex, catchJumps, expectJumps, getRelative } from "./jumps.ts";
import type { Records } from "./records.ts";
import { StepEmitter } from "./steps.ts";

const LONGEST_BLOCK = 4000;
const STEPS_PER_PART = 40_000;
const PART_TYPE: CallType = {
  parameters: [ValueType.I32, ValueType.I32],
  results: [ValueType.I32],
  isVariadic: false,
};
/** The parameters of a part. */
const FRAME = 0;
const POSITION = 1;
const RETURNED = -1;

/** Makes every block small enough for a part. */
export function splitLongBlocks(fn: Func, blocks: readonly Block[]): void {
  const builder = new Builder(fn);
  for (const block of blocks) {
    let length = 0;
    for (let inst = fn.terminator(block); inst !== NO_VALUE; inst = fn.previous(inst)) {
      if (fn.op(inst) === Op.Call && fn.flags(inst) === TailCall.Required)
        throw new QuernError(
          `this function is too large for 'musttail' on ${fn.target.name}`,
          fn.position(inst),
        );
      if (++length < LONGEST_BLOCK || fn.op(inst) === Op.Result) continue;
      const rest = fn.splitBefore(inst);
      builder.atEnd(block).jump(rest);
      inst = fn.terminator(block);
      length = 0;
    }
  }
}

export class PartEmitter {
  private readonly type: CallType;
  private readonly places: number[];
  private readonly resultPlaces: number[];
  /** The position at which each part starts, and then the number of blocks. */
  private readonly bounds = [0];

  constructor(
    private readonly selector: Selector,
    private readonly structure: Structure,
    private readonly schedule: Schedule,
    private readonly colouring: Colouring,
    private readonly records: Records,
  ) {
    const { fn, frame } = selector;
    this.type = callTypeOf(fn.signature);
    this.places = colouring.types.map((type) => placeInFrame(frame, type));
    this.resultPlaces = this.type.results.map((type) => placeInFrame(frame, type));
    frame.grows = true;
    let size = 0;
    structure.order.forEach((block, position) => {
      if (size >= STEPS_PER_PART) {
        this.bounds.push(position);
        size = 0;
      }
      size += schedule.tops[block] - schedule.bottoms[block];
      for (let way = 0; way < fn.successorCount(block); way++)
        size += 1 + fn.edgeArgumentCount(fn.edge(block, way));
    });
    this.bounds.push(structure.order.length);
  }

  /** `jumpValue` is the slot for what `setjmp` returns, if the function calls it. */
  emit(jumpValue: Value): void {
    const { bounds } = this;
    this.emitCaller(jumpValue);
    for (let part = 1; part < bounds.length; part++) this.emitPart(bounds[part - 1], bounds[part]);
  }

  private createSteps(parameterCount: number, hasOwnFrame: boolean): StepEmitter {
    const locals = new Locals(parameterCount);
    locals.places = this.places;
    locals.framePointer = hasOwnFrame ? locals.add(ValueType.I32) : FRAME;
    return new StepEmitter(this.selector, this.schedule, this.colouring, locals, this.records);
  }

  private emitCaller(jumpValue: Value): void {
    const { type, bounds, records, selector } = this;
    const steps = this.createSteps(type.parameters.length, true);
    const { out, locals } = steps;
    const position = locals.add(ValueType.I32);
    steps.enterFrame();
    type.parameters.forEach((parameter, index) => {
      out.indexed(Opcode.LocalGet, index);
      steps.setPlace(this.places[index], parameter, false);
    });
    if (jumpValue !== NO_VALUE) expectJumps(steps);
    out.open(Opcode.Loop);
    for (let part = 1; part < bounds.length; part++) {
      out.indexed(Opcode.LocalGet, position);
      out.constant(bounds[part]);
      out.byte(Opcode.I32LtU);
      out.open(Opcode.If);
      steps.frameAddress(0);
      out.indexed(Opcode.LocalGet, position);
      out.byte(Opcode.Call);
      records.relocate(WasmRelocation.Part, selector.fn.global, part);
      out.indexed(Opcode.LocalSet, position);
      out.indexed(Opcode.Br, 1);
      out.byte(Opcode.End);
    }
    out.byte(Opcode.End);
    if (jumpValue !== NO_VALUE)
      catchJumps(steps, position, selector.slotOffsets[selector.fn.immediate(jumpValue)]);
    for (const [index, result] of type.results.entries())
      steps.getPlace(this.resultPlaces[index], result);
    steps.leaveFrame();
    out.byte(Opcode.End);
    records.finishRecord(type, locals);
  }

  private emitPart(start: number, end: number): void {
    const steps = this.createSteps(PART_TYPE.parameters.length, false);
    const { out } = steps;
    // One scope ends before each block, and one more where control leaves the part.
    out.open(Opcode.Loop);
    const depths = Array.from({ length: end - start + 1 }, (_, depth) => depth);
    for (let count = depths.length; count > 0; count--) out.open(Opcode.Block);
    getRelative(steps, POSITION, start);
    branchByIndex(steps, depths);
    for (let position = start; position < end; position++) {
      out.byte(Opcode.End);
      this.emitBlock(steps, this.structure.order[position], end - position);
    }
    out.byte(Opcode.End);
    out.byte(Opcode.End);
    out.indexed(Opcode.LocalGet, POSITION);
    out.byte(Opcode.End);
    this.records.finishRecord(PART_TYPE, steps.locals);
  }

  private emitBlock(steps: StepEmitter, block: Block, loopDepth: number): void {
    const { fn } = this.selector;
    const { out } = steps;
    const follow = (edge: Edge, scopes: number): void => {
      steps.emitCopies(edge);
      out.constant(this.structure.positions[fn.edgeTarget(edge)]);
      out.indexed(Opcode.LocalSet, POSITION);
      out.indexed(Opcode.Br, loopDepth + scopes);
    };
    const terminator = fn.terminator(block);
    const op = fn.op(terminator);
    const count = op === Op.Branch || op === Op.JumpTable ? fn.successorCount(block) : 0;
    for (let way = 0; way < count; way++) out.open(Opcode.Block);
    steps.emitBlock(block);
    if (count > 0) branchByIndex(steps, op === Op.Branch ? [1, 0] : fn.table(terminator));
    for (let way = 0; way < count; way++) {
      out.byte(Opcode.End);
      follow(fn.edge(block, way), count - 1 - way);
    }
    if (op === Op.Jump) {
      follow(fn.edge(block, 0), 0);
    } else if (op === Op.Return) {
      const { results } = this.type;
      for (let index = results.length - 1; index >= 0; index--)
        steps.setPlace(this.resultPlaces[index], results[index], false);
      out.constant(RETURNED);
      out.byte(Opcode.Return);
    } else if (count === 0) {
      out.byte(Opcode.Unreachable);
    }
  }
}
