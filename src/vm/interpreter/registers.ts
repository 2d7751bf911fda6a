/**
 * Gives each value a place in the frame. Values that live within one block share a few registers.
 * A block's parameter shares one with its arguments where their lives do not overlap, which saves
 * the moves. Any other value has a register to itself, as a frame's size costs no time.
 */
import { callTypeOf } from "../../back/wasm/lower/abi.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_EDGE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Chains, END } from "../../opt/transform/chains.ts";
import { cellOffsets } from "../bridges.ts";
import { CELL_SIZE, FrameField } from "../layout.ts";
import { Field } from "./forms.ts";
import { IN_CALLEE, type Selection } from "./select.ts";

/** Sharing stops after this much work for each instruction, so that it is never quadratic. */
const BUDGET_PER_STEP = 200;
/** As a value's last use: it has one in another block, or on an edge. */
const BEYOND = 0x3fffffff;

/** The times at which values are live, as starts and ends in rising order. */
type Life = number[];

export class Registers {
  frameSize: number;
  /** By value, or by the one that leads its group. Zero until it is given. */
  private readonly offsets: Int32Array;
  private readonly leaders: Int32Array;
  /** A step reads at an even time, and writes just after. */
  private readonly births: Int32Array;
  private readonly lastUses: Int32Array;
  private readonly homes: Int32Array;
  /** By value: each block that uses it, with the time. */
  private readonly users: Chains;
  private readonly blockStarts: Int32Array;
  private readonly blockEnds: Int32Array;
  private readonly lives = new Map<Value, Life>();
  /** By block, while one value's life is found: that value, and how far into the block it lives. */
  private readonly visitors: Int32Array;
  private readonly reaches: Int32Array;
  private budget = 0;

  constructor(
    private readonly fn: Func,
    private readonly selection: Selection,
    order: readonly Block[],
  ) {
    const byValue = (): Int32Array => fn.sideTable(fn.valueCount);
    const byBlock = (): Int32Array => fn.sideTable(fn.blockCount);
    [this.offsets, this.leaders, this.births] = [byValue(), byValue(), byValue()];
    [this.lastUses, this.homes] = [byValue(), byValue()];
    [this.blockStarts, this.blockEnds] = [byBlock(), byBlock()];
    [this.visitors, this.reaches] = [byBlock(), byBlock()];
    this.users = new Chains(fn, fn.valueCount);
    const cells = cellOffsets(callTypeOf(fn.signature).parameters);
    for (const [index, parameter] of fn.parameters(ENTRY).entries())
      this.offsets[parameter] = FrameField.Values + cells[index];
    this.frameSize = FrameField.Values + cells[cells.length - 1];
    this.findUses(order);
    // `longjmp` arrives by no edge of the graph. The edges that close loops come last, and matter most.
    for (const block of fn.callsReturnsTwice ? [] : order.toReversed()) this.shareAlongEdges(block);
    this.assign(order);
  }

  /** Of a value or a fixed place. */
  offsetOf(register: number): number {
    if (register > 0) return this.offsets[this.leaderOf(register as Value)] || FrameField.Discard;
    return ~register & IN_CALLEE ? this.frameSize + ~register - IN_CALLEE : ~register;
  }

  /** A register that no value has. */
  spare(): number {
    return this.reserve(2 * CELL_SIZE);
  }

  private reserve(size: number): number {
    this.frameSize += size;
    return this.frameSize - size;
  }

  private leaderOf(value: Value): Value {
    let leader = value;
    while (this.leaders[leader] !== 0) leader = this.leaders[leader] as Value;
    if (leader !== value) this.leaders[value] = leader;
    return leader;
  }

  private findUses(order: readonly Block[]): void {
    const { fn, births, homes, lastUses, users } = this;
    let time = 0;
    for (const block of order) {
      this.blockStarts[block] = time += 2;
      for (let index = 0; index < fn.parameterCount(block); index++) {
        births[fn.parameter(block, index)] = time;
        homes[fn.parameter(block, index)] = block;
      }
      for (const { form, words } of this.selection.steps[block]) {
        time += 2;
        for (let index = 0; index < form.fields.length; index++) {
          const value = words[index];
          if (value <= 0) continue;
          if (form.fields[index] === Field.Output) {
            births[value] = time + 1;
            homes[value] = block;
          } else if (form.fields[index] === Field.Input) {
            users.add(value, block, time);
            lastUses[value] = Math.max(lastUses[value], homes[value] === block ? time : BEYOND);
          }
        }
      }
      this.blockEnds[block] = time + 1;
      this.forEachArgument(block, (argument) => {
        users.add(argument, block, time);
        lastUses[argument] = BEYOND;
      });
    }
    this.budget = time * BUDGET_PER_STEP;
  }

  private forEachArgument(block: Block, visit: (argument: Value, parameter: Value) => void): void {
    const { fn } = this;
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = 0; index < fn.edgeArgumentCount(edge); index++) {
        const argument = fn.edgeArgument(edge, index);
        if (!fn.isConstant(argument)) visit(argument, fn.parameter(fn.edgeTarget(edge), index));
      }
    }
  }

  private shareAlongEdges(block: Block): void {
    const { fn, offsets, lives } = this;
    this.forEachArgument(block, (argument, parameter) => {
      const [one, other] = [this.leaderOf(argument), this.leaderOf(parameter)];
      if (one === other || this.budget < 0 || this.lastUses[parameter] === 0) return;
      if (offsets[one] !== 0 && offsets[other] !== 0) return;
      if ((fn.type(one) === Type.I8x16) !== (fn.type(other) === Type.I8x16)) return;
      const [oneLife, otherLife] = [this.lifeOf(one), this.lifeOf(other)];
      this.budget -= oneLife.length + otherLife.length;
      const joined = joinLives(oneLife, otherLife);
      if (joined === undefined) return;
      this.leaders[one] = other;
      offsets[other] ||= offsets[one];
      lives.set(other, joined).delete(one);
    });
  }

  /** Walks back from each use to the definition. */
  private lifeOf(value: Value): Life {
    const { fn, users, visitors, reaches, blockStarts } = this;
    const known = this.lives.get(value);
    if (known !== undefined) return known;
    const home = this.homes[value];
    const blocks: Block[] = [];
    const reach = (block: Block, time: number): void => {
      if (visitors[block] !== value) blocks.push(block);
      reaches[block] = visitors[block] === value ? Math.max(reaches[block], time) : time;
      visitors[block] = value;
      this.budget--;
    };
    for (let link = users.first(value); link !== END; link = users.next(link))
      reach(users.item(link) as Block, users.detail(link) + 1);
    // The list grows as it is walked.
    for (const block of blocks) {
      if (block === home) continue;
      for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge))
        reach(fn.edgeSource(edge), this.blockEnds[fn.edgeSource(edge)]);
    }
    const life: Life = [];
    for (const block of blocks.sort((one, other) => blockStarts[one] - blockStarts[other]))
      life.push(block === home ? this.births[value] : blockStarts[block], reaches[block]);
    this.lives.set(value, life);
    return life;
  }

  private assign(order: readonly Block[]): void {
    const { fn, offsets, lastUses } = this;
    const free: number[] = [];
    const isBrief = (value: Value): boolean =>
      lastUses[value] !== BEYOND && fn.op(value) !== Op.Parameter && fn.type(value) !== Type.I8x16;
    const define = (value: Value): void => {
      const isVector = fn.type(value) === Type.I8x16;
      if (lastUses[value] === 0 && !isVector) return;
      offsets[this.leaderOf(value)] ||=
        (isBrief(value) ? free.pop() : undefined) ??
        this.reserve(isVector ? 2 * CELL_SIZE : CELL_SIZE);
    };
    for (const block of order) {
      for (let index = 0; index < fn.parameterCount(block); index++)
        define(fn.parameter(block, index));
      let time = this.blockStarts[block];
      for (const { form, words } of this.selection.steps[block]) {
        time += 2;
        // A form's inputs come before its outputs, and its handler reads them first.
        for (let index = 0; index < form.fields.length; index++) {
          const value = words[index] as Value;
          if (value <= 0) continue;
          if (form.fields[index] === Field.Output) {
            define(value);
          } else if (
            form.fields[index] === Field.Input &&
            lastUses[value] === time &&
            isBrief(value)
          ) {
            free.push(offsets[value]);
            lastUses[value] = BEYOND;
          }
        }
      }
    }
  }
}

/** Undefined if they overlap. */
function joinLives(one: Life, other: Life): Life | undefined {
  const joined: Life = [];
  for (let left = 0, right = 0; left < one.length || right < other.length; ) {
    const takesLeft = right === other.length || (left < one.length && one[left] < other[right]);
    const start = takesLeft ? one[left++] : other[right++];
    if (joined.length > 0 && start < joined[joined.length - 1]) return undefined;
    joined.push(start, takesLeft ? one[left++] : other[right++]);
  }
  return joined;
}
