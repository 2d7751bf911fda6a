/**
 * Covers a flattened function with the interpreter's forms. Each block is taken from its end, and
 * each instruction gets the heaviest form that matches, swallowing operands that have no other use.
 */
import { callTypeOf } from "../../back/wasm/lower/abi.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { mirrorComparison, negateComparison, OPS, Op, TailCall } from "../../ir/ops.ts";
import type { Parameter } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import { cellOffsets } from "../bridges.ts";
import { FrameField } from "../layout.ts";
import { type Flattener, movedType, type Surroundings } from "./flatten.ts";
import { Action, type Form, formKey, type InstructionSet, wordCount } from "./forms.ts";
import type { Pattern } from "./patterns.ts";

/**
 * One instruction. Until registers are allocated, a register is a value or a fixed place, and a
 * target is an edge, or the complement of a block.
 */
export class Step {
  constructor(
    readonly form: Form,
    readonly words: number[],
    readonly position: number,
  ) {}
}

/** Fixed places are negative: an offset in this frame, or in that of the next call. */
export function ownPlace(offset: number): number {
  return ~offset;
}

/** Offsets are even, so the lowest bit is free. */
export const IN_CALLEE = 1;

function calleePlace(offset: number): number {
  return ~(offset | IN_CALLEE);
}

/** Appends the bits of a constant. */
export function pushConstant(fn: Func, words: number[], value: Value, count: number): void {
  if (fn.op(value) === Op.Wide) {
    words.push(...fn.table(value));
    return;
  }
  // The words of `Undefined` are zero.
  words.push(fn.low(value));
  for (let index = 1; index < count; index++) words.push(fn.high(value));
}

function sizeInWords({ type }: Parameter): number {
  return wordCount(movedType(type));
}

export class Selection {
  /** By block. */
  readonly steps: Step[][] = [];
  /** By value: how many operands and edges name it. */
  readonly uses: Int32Array;
  /** By value: a fixed place that it is computed into, or 0. */
  private readonly places: Int32Array;
  /** By instruction: how many calls, and how many writes of any kind, come before it. */
  private readonly callsBefore: Int32Array;
  private readonly writesBefore: Int32Array;
  private readonly isSwallowed: Uint8Array;
  private readonly fn: Func;
  /** The current block's, last first. */
  private reversed: Step[] = [];
  /** The steps that put constants in registers for the step being made. */
  private readonly preludes: Step[] = [];
  private root = NO_VALUE;
  private position = 0;

  constructor(
    private readonly set: InstructionSet,
    private readonly flattened: Flattener,
    private readonly surroundings: Surroundings,
    /** For each store that is to tell a `jmp_buf` where to go on: that block. */
    private readonly jumpSites: ReadonlyMap<Value, Block>,
  ) {
    const { fn } = flattened;
    this.fn = fn;
    this.uses = fn.sideTable(fn.valueCount);
    this.places = fn.sideTable(fn.valueCount);
    this.callsBefore = fn.sideTable(fn.valueCount);
    this.writesBefore = fn.sideTable(fn.valueCount);
    this.isSwallowed = fn.sideFlags(fn.valueCount);
  }

  run(order: readonly Block[]): void {
    const { fn } = this;
    for (const block of order) this.survey(block);
    for (const block of order) {
      this.reversed = [];
      for (let inst = fn.terminator(block); inst !== NO_VALUE; inst = fn.previous(inst)) {
        if (this.isSwallowed[inst] === 1) continue;
        this.root = inst;
        this.position = fn.position(inst);
        this.select(inst);
      }
      this.steps[block] = this.reversed.reverse();
    }
  }

  private survey(block: Block): void {
    const { fn, uses } = this;
    let calls = 0;
    let writes = 0;
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--)
        uses[fn.operand(inst, index)]++;
      this.callsBefore[inst] = calls;
      this.writesBefore[inst] = writes;
      if (op === Op.Call) calls++;
      if (op === Op.Call || op === Op.Store || op === Op.StackRestore) writes++;
    }
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--)
        uses[fn.edgeArgument(edge, index)]++;
    }
  }

  private select(inst: Value): void {
    const { fn, set } = this;
    const block = fn.blockOf(inst);
    const op = fn.op(inst);
    switch (op) {
      case Op.Result:
        return;
      case Op.Call:
        this.selectCall(inst);
        return;
      case Op.Return:
        this.selectReturn(inst);
        return;
      case Op.Jump:
        this.add(set.jump, [fn.edge(block, 0)]);
        return;
      case Op.Branch: {
        const way = this.negates(fn.first(inst)) ? 1 : 0;
        this.cover(Action.Branch, fn.first(inst), [fn.edge(block, way), fn.edge(block, 1 - way)]);
        return;
      }
      case Op.JumpTable: {
        const edges = fn.table(inst).map((way) => fn.edge(block, way));
        this.cover(Action.Table, fn.first(inst), [edges.length - 1].concat(edges));
        return;
      }
      case Op.Trap:
      case Op.Unreachable:
        this.add(set.trap, []);
        return;
    }
    const site = op === Op.Store ? this.jumpSites.get(inst) : undefined;
    if (site !== undefined) {
      const registers = [fn.first(inst), fn.second(inst)].map((value) => this.inRegister(value, 1));
      this.add(set.markJump, [...registers, ~site]);
    } else if (op === Op.Store || op === Op.StackRestore) {
      this.cover(Action.Effect, inst, []);
    } else if (this.uses[inst] > 0 || op === Op.Load) {
      this.cover(Action.Set, inst, [this.places[inst] || inst]);
    }
  }

  private add(form: Form, words: number[]): void {
    const { reversed, preludes } = this;
    reversed.push(new Step(form, words, this.position));
    for (let prelude = preludes.pop(); prelude !== undefined; prelude = preludes.pop())
      reversed.push(prelude);
  }

  /** Turns a branch's own comparison into one that has a form, and says if that is its opposite. */
  private negates(condition: Value): boolean {
    const { fn } = this;
    const op = fn.op(condition);
    const isOpposite = op === Op.FNe || (op >= Op.Eq && op <= Op.ULe && (op - Op.Eq) % 2 === 1);
    if (!isOpposite || !this.mayMoveToRoot(condition)) return false;
    const source = fn.flags(condition);
    const [left, right] = [fn.first(condition), fn.second(condition)];
    const opposite = op === Op.FNe ? Op.FEq : negateComparison(op);
    if ((opposite === Op.SGt || opposite === Op.UGt) && !fn.isConstant(right))
      fn.rewrite(condition, mirrorComparison(opposite), right, left);
    else fn.rewrite(condition, opposite, left, right);
    fn.setFlags(condition, source);
    return true;
  }

  /** Adds the best form for the tree at `value`, with `rest` as its last words. */
  private cover(action: Action, value: Value, rest: readonly number[]): void {
    const { fn, set } = this;
    const matches = (form: Form): boolean => this.matches(form.trees[0], value);
    const form =
      set.find(formKey(action, fn.op(value), fn.flags(value))).find(matches) ??
      set.find(formKey(action, Op.Parameter, Type.Void)).at(0);
    if (form === undefined) throw new Error(`the interpreter has no ${OPS[fn.op(value)].name}`);
    const words: number[] = [];
    this.take(form.trees[0], value, words);
    for (const word of rest) words.push(word);
    this.add(form, words);
  }

  private matches(pattern: Pattern, value: Value): boolean {
    const { fn } = this;
    const { op, operands } = pattern;
    if (op === Op.Parameter) return true;
    if (op === Op.Integer) return fn.isConstant(value);
    if (fn.op(value) !== op || fn.type(value) !== pattern.type) return false;
    if (fn.flags(value) !== pattern.source || !this.mayMoveToRoot(value)) return false;
    for (let index = 0; index < operands.length; index++) {
      if (!this.matches(operands[index], this.operand(value, index))) return false;
    }
    return true;
  }

  private mayMoveToRoot(value: Value): boolean {
    const { fn, root } = this;
    if (value === root) return true;
    if (this.uses[value] !== 1 || fn.blockOf(value) !== fn.blockOf(root)) return false;
    const reads = fn.op(value) === Op.Load || fn.op(value) === Op.StackSave;
    return !reads || this.writesBefore[value] === this.writesBefore[root];
  }

  /** An access's offset takes in a constant that is added to its address. */
  private operand(value: Value, index: number): Value {
    const { fn } = this;
    const operand = fn.operand(value, index);
    return index === 0 && this.foldsOffset(value) ? fn.first(operand) : operand;
  }

  private foldsOffset(access: Value): boolean {
    const { fn } = this;
    if (fn.op(access) !== Op.Load && fn.op(access) !== Op.Store) return false;
    const address = fn.first(access);
    return (
      fn.op(address) === Op.Add && fn.isConstant(fn.second(address)) && this.mayMoveToRoot(address)
    );
  }

  private take({ op, type, operands }: Pattern, value: Value, words: number[]): void {
    const { fn } = this;
    if (op === Op.Parameter) {
      words.push(this.inRegister(value, wordCount(type)));
    } else if (op === Op.Integer) {
      pushConstant(fn, words, value, wordCount(type));
    } else {
      this.isSwallowed[value] = 1;
      for (let index = 0; index < operands.length; index++)
        this.take(operands[index], this.operand(value, index), words);
      if (op !== Op.Load && op !== Op.Store) return;
      // A trap is most likely the access's.
      if (fn.op(this.root) !== Op.Store) this.position = fn.position(value);
      const address = fn.first(value);
      const folds = this.foldsOffset(value);
      if (folds) this.isSwallowed[address] = 1;
      words.push(fn.immediate(value) + (folds ? fn.low(fn.second(address)) : 0));
    }
  }

  private inRegister(value: Value, size: number): number {
    const { fn } = this;
    if (!fn.isConstant(value)) return value;
    const register = fn.create(Op.Nop, size > 2 ? Type.I8x16 : Type.I64, 0, 0, 0);
    this.preludes.push(moveStep(this.set, fn, value, register, size));
    return register;
  }

  private selectCall(call: Value): void {
    const { fn, set, reversed } = this;
    const signature = fn.callSignature(call);
    const type = callTypeOf(signature);
    const sizes = signature.results.map(sizeInWords);
    const results: number[] = fn.type(call) === Type.Void ? [] : [call];
    for (let inst = fn.next(call); fn.op(inst) === Op.Result; inst = fn.next(inst)) {
      // The same result may be asked for twice.
      const index = fn.immediate(inst);
      if (results[index] === undefined) results[index] = inst;
      else reversed.push(moveStep(set, fn, results[index], inst, sizes[index]));
    }
    const isDelivered = set.returns.has(sizes.join());
    const offsets = cellOffsets(type.results);
    if (!isDelivered) {
      results.forEach((result, index) => {
        const place = calleePlace(FrameField.Values + offsets[index]);
        reversed.push(moveStep(set, fn, place, result, sizes[index]));
      });
    }
    const [first, second] = [0, 1].map(
      (index) => (isDelivered ? results[index] : undefined) ?? ownPlace(FrameField.Discard),
    );
    const isTail = fn.flags(call) === TailCall.Required;
    const isDirect = this.flattened.directCalls.has(call);
    const callee = isDirect ? fn.low(fn.first(call)) : this.inRegister(fn.first(call), 1);
    const [direct, checked] = isTail
      ? [set.tailCall, set.checkedTailCall]
      : [set.call, set.checkedCall];
    const typeNumber = isDirect ? 0 : this.surroundings.typeNumber(type);
    const argumentOffsets = cellOffsets(type.parameters);
    const argumentBytes = argumentOffsets[type.parameters.length];
    this.add(isDirect ? direct : checked, [callee, typeNumber, argumentBytes, 0, first, second]);
    this.pass(call, signature.parameters, argumentOffsets);
  }

  /** Puts an instruction's arguments in the frame of the next call. */
  private pass(user: Value, parameters: readonly Parameter[], offsets: readonly number[]): void {
    const { fn } = this;
    for (let index = parameters.length - 1; index >= 0; index--) {
      const value = fn.argument(user, index);
      const place = calleePlace(FrameField.Values + offsets[index]);
      const op = fn.op(value);
      const isComputed = op > Op.SlotAddress && op < Op.Call;
      const isFree = this.uses[value] === 1 && fn.blockOf(value) === fn.blockOf(user);
      if (isComputed && isFree && this.callsBefore[value] === this.callsBefore[user])
        this.places[value] = place;
      else this.reversed.push(moveStep(this.set, fn, value, place, sizeInWords(parameters[index])));
    }
  }

  private selectReturn(inst: Value): void {
    const { fn, set } = this;
    const { results } = fn.signature;
    const sizes = results.map(sizeInWords);
    const form = set.returns.get(sizes.join());
    if (form !== undefined) {
      this.add(
        form,
        sizes.map((size, index) => this.inRegister(fn.argument(inst, index), size)),
      );
      return;
    }
    // The results go where the parameters are, and so by way of somewhere else.
    this.add(set.returnNothing, []);
    const offsets = cellOffsets(callTypeOf(fn.signature).results);
    for (let index = results.length - 1; index >= 0; index--) {
      const offset = FrameField.Values + offsets[index];
      this.reversed.push(moveStep(set, fn, calleePlace(offset), ownPlace(offset), sizes[index]));
    }
    this.pass(inst, results, offsets);
  }
}

/** Moves so many words, from a constant, a value or a fixed place. */
export function moveStep(
  set: InstructionSet,
  fn: Func,
  from: number,
  to: number,
  size: number,
): Step {
  const isConstant = from > 0 && fn.isConstant(from as Value);
  const words = isConstant ? [] : [from];
  if (isConstant) pushConstant(fn, words, from as Value, size);
  words.push(to);
  return new Step((isConstant ? set.constants : set.copies)[size], words, 0);
}
