/**
 * Generates the interpreter, as IR. `run` is the loop over the handlers, and calls nothing, so that
 * the engine keeps its few variables in registers. It returns for whatever needs a call, which
 * `step` then does; and now and then for no reason, since an engine switches to its own optimised
 * code only when a function is entered.
 */
import { JumpBuffer } from "../../back/wasm/lower/reshape.ts";
import { Builder } from "../../ir/builder.ts";
import { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { GlobalKind, type Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { scalarSignature } from "../../ir/signature.ts";
import { bitWidth, isInteger, Type } from "../../ir/types.ts";
import { ADAPT } from "../bridges.ts";
import {
  ARENA_START,
  BRANCHES_TAKEN,
  CELL_SIZE,
  CURRENT_FRAME,
  CURRENT_INSTRUCTION,
  FrameField,
  LAST_FRAME,
  MOST_SLOTS,
  RECORDS,
  SlotRecord,
} from "../layout.ts";
import {
  Action,
  CallField,
  type Form,
  type InstructionSet,
  isCall,
  WORD_SIZE,
  wordCount,
} from "./forms.ts";
import type { Pattern } from "./patterns.ts";

/** Gives a slot code, or a thunk. */
export const PREPARE = "prepare";
/** Ends the program, whose frames have filled their area. */
export const OVERFLOW = "overflow";
/** In an interpreter that is watched: takes the address of each instruction, and its frame. */
export const WATCH = "watch";
/** Beside the value of an interpreted `setjmp`: the frame that called it. */
export const JUMP_FRAME = 4;

/** How many branches `run` takes before it returns. */
const FUEL = 1 << 16;
const { I32, I64, Ptr, Void } = Type;

/** Builds a function of `i32`s, which it also uses as addresses. */
class Routine extends Builder {
  constructor(
    private readonly module: Module,
    name: string,
    parameterCount: number,
  ) {
    const global = module.declare(name, GlobalKind.Function);
    const signature = scalarSignature(new Array<Type>(parameterCount).fill(I32), I32);
    super(new Func(module.target, global.id, signature));
    global.body = this.fn;
  }

  number(value: number): Value {
    return this.fn.integer(I32, value);
  }

  plus(value: Value, amount: Value): Value {
    return this.binary(Op.Add, value, amount);
  }

  moved(value: Value, distance: number): Value {
    return distance === 0 ? value : this.withConstant(Op.Add, value, distance);
  }

  read(address: Value, offset: number, type = I32): Value {
    return this.load(type, this.convert(Op.Bitcast, Ptr, address), offset);
  }

  write(address: Value, offset: number, value: Value): void {
    this.store(this.convert(Op.Bitcast, Ptr, address), value, offset);
  }

  state(address: number): Value {
    return this.read(this.number(address), 0);
  }

  setState(address: number, value: Value): void {
    this.write(this.number(address), 0, value);
  }

  /** Calls a routine of the host's, or the instruction of that name. */
  callNamed(name: string, result: Type, ...values: Value[]): Value {
    const callee = this.fn.globalAddress(this.module.declare(name, GlobalKind.Function).id);
    return this.callWords(callee, result, values);
  }

  callWords(callee: Value, result: Type, values: readonly Value[]): Value {
    const signature = scalarSignature(new Array<Type>(values.length).fill(I32), result);
    return this.call(this.convert(Op.Bitcast, Ptr, callee), signature, values);
  }

  /** `leave` must end its block. Building goes on where the condition does not hold. */
  when(condition: Value, leave: () => void): void {
    const [inside, after] = [this.fn.addBlock(), this.fn.addBlock()];
    this.branch(condition, inside, after);
    this.atEnd(inside);
    leave();
    this.atEnd(after);
  }

  recordOf(slot: Value): Value {
    const index = this.withConstant(Op.And, slot, MOST_SLOTS - 1);
    return this.moved(this.withConstant(Op.Mul, index, SlotRecord.Size), RECORDS);
  }

  /** `ways` picks one of the new blocks for each opcode. The last serves any that is too high. */
  dispatchOn(pc: Value, ways: readonly number[]): Block[] {
    const blocks = Array.from({ length: Math.max(...ways) + 1 }, () => this.fn.addBlock());
    this.jumpTable(this.read(pc, 0), blocks, ways);
    return blocks;
  }
}

/** Reads an instruction's fields in order, and computes its trees. */
class Operands {
  /** From the instruction's address, in bytes. */
  cursor = 0;

  constructor(
    private readonly code: Routine,
    private readonly pc: Value,
    private readonly frame: Value,
  ) {}

  /** Steps over an opcode, and gives its address. */
  begin(): Value {
    this.cursor += WORD_SIZE;
    return this.code.moved(this.pc, this.cursor - WORD_SIZE);
  }

  constant(type = I32): Value {
    const value = this.code.read(this.pc, this.cursor, type);
    this.cursor += wordCount(type) * WORD_SIZE;
    return value;
  }

  register(): Value {
    return this.code.plus(this.frame, this.constant());
  }

  /** The value is as a register holds it: no narrower than an `i32`. */
  evaluate({ op, type, source, operands }: Pattern): Value {
    const { code } = this;
    if (op === Op.Parameter) return code.read(this.register(), 0, type);
    if (op === Op.Integer) return this.constant(type);
    const [first, second, third] = operands.map((operand) => this.evaluate(operand));
    switch (op) {
      case Op.Load: {
        const value = code.read(code.plus(first, this.constant()), 0, type);
        return type < I32 ? code.convert(Op.ZeroExtend, I32, value) : value;
      }
      case Op.Store:
        code.write(code.plus(first, this.constant()), 0, this.narrowed(second, source));
        return NO_VALUE;
      // As operations, these two would give the interpreter a frame of its own to put back.
      case Op.StackSave:
        return code.callNamed("__wasm_global_get", I32);
      case Op.StackRestore:
        return code.callNamed("__wasm_global_set", Void, first);
      default:
        return code.emit(op, type, this.narrowed(first, source), second, third);
    }
  }

  private narrowed(value: Value, type: Type): Value {
    const isNarrow = isInteger(type) && bitWidth(type) < 32;
    return isNarrow ? this.code.convert(Op.Truncate, type, value) : value;
  }
}

/**
 * The engine takes a sixth of a second to optimise a loop that has the pairs, which a short run
 * would only wait for. So runs start in one that does a pair's halves in turn, and counts its work.
 */
export function generateRun(
  module: Module,
  set: InstructionSet,
  hasPairs: boolean,
  isWatched = false,
): Func {
  return new RunLoop(module, set, hasPairs, isWatched).code.fn;
}

class RunLoop {
  readonly code: Routine;
  private readonly dispatch: Block;
  private readonly pc: Value;
  private readonly frame: Value;
  private readonly fuel: Value;

  constructor(
    module: Module,
    { forms, pairs }: InstructionSet,
    private readonly hasPairs: boolean,
    isWatched: boolean,
  ) {
    const code = new Routine(module, hasPairs ? "runPairs" : "run", 1);
    const { fn } = code;
    this.code = code;
    this.dispatch = fn.addBlock();
    [this.pc, this.frame, this.fuel] = [I32, I32, I32].map((type) =>
      fn.addParameter(this.dispatch, type),
    );
    code.jump(this.dispatch, [
      fn.parameter(ENTRY, 0),
      code.state(CURRENT_FRAME),
      code.number(FUEL),
    ]);
    const sequences = [
      ...forms.map((form) => [form]),
      ...(hasPairs ? pairs : []).map(({ first, second }) => [first, second]),
    ];
    const halves = hasPairs ? [] : pairs.map(({ first }) => first.opcode);
    const ways = [...sequences.keys(), ...halves, sequences.length];
    code.atEnd(this.dispatch);
    if (isWatched) code.callNamed(WATCH, Void, this.pc, this.frame);
    const blocks = code.dispatchOn(this.pc, ways);
    for (const [opcode, sequence] of sequences.entries()) {
      code.atEnd(blocks[opcode]);
      const operands = new Operands(code, this.pc, this.frame);
      for (const form of sequence) this.handle(form, operands);
      if (!fn.isTerminated(code.block)) this.goOn(code.moved(this.pc, operands.cursor));
    }
    code.atEnd(blocks[sequences.length]).emit(Op.Trap, Void);
  }

  private goOn(pc: Value, frame = this.frame): void {
    this.code.jump(this.dispatch, [pc, frame, this.fuel]);
  }

  private leave(pc: Value): void {
    const { code } = this;
    if (!this.hasPairs) {
      const used = code.binary(Op.Sub, code.number(FUEL), this.fuel);
      code.setState(BRANCHES_TAKEN, code.plus(code.state(BRANCHES_TAKEN), used));
    }
    code.return([pc]);
  }

  private goTo(target: Value): void {
    const { code } = this;
    const fuel = code.moved(this.fuel, -1);
    code.when(code.withConstant(Op.Eq, fuel, 0), () => this.leave(target));
    code.jump(this.dispatch, [target, this.frame, fuel]);
  }

  private handle({ action, trees, mayTrap }: Form, operands: Operands): void {
    const { code } = this;
    const start = operands.begin();
    if (mayTrap && !isCall(action)) code.setState(CURRENT_INSTRUCTION, start);
    const values = trees.map((tree) => operands.evaluate(tree));
    const [value] = values;
    switch (action) {
      case Action.Set:
        code.write(operands.register(), 0, value);
        break;
      case Action.Effect:
        break;
      case Action.Branch:
        code.when(value, () => this.goTo(operands.constant()));
        this.goTo(operands.constant());
        break;
      case Action.Table: {
        const last = operands.constant();
        const index = code.select(code.binary(Op.ULt, value, last), value, last);
        const entry = code.plus(this.pc, code.withConstant(Op.Mul, index, WORD_SIZE));
        this.goTo(code.read(entry, operands.cursor));
        break;
      }
      case Action.Jump:
        this.goTo(operands.constant());
        break;
      case Action.Return:
        this.return(values);
        break;
      case Action.MarkJump:
        code.write(value, JumpBuffer.Site, operands.constant());
        code.write(values[1], JUMP_FRAME, this.frame);
        break;
      case Action.Trap:
        code.emit(Op.Trap, Void);
        break;
      case Action.Exit:
        this.leave(code.number(0));
        break;
      default:
        this.call(action, value, start, operands.cursor - CallField.Type);
    }
  }

  /** `length` leads from `pc` to the instruction after the call. */
  private call(action: Action, slot: Value, start: Value, length: number): void {
    const { code, pc } = this;
    const leaveWhen = (condition: Value): void => code.when(condition, () => this.leave(start));
    const record = code.recordOf(slot);
    if (action === Action.CheckedCall || action === Action.CheckedTailCall) {
      const wanted = code.read(pc, length + CallField.Type);
      leaveWhen(code.binary(Op.Ne, code.read(record, SlotRecord.Type), wanted));
    }
    const entry = code.read(record, SlotRecord.Entry);
    leaveWhen(code.withConstant(Op.Eq, entry, 0));
    const frame = code.plus(this.frame, code.read(pc, length + CallField.FrameSize));
    if (action >= Action.TailCall) {
      this.lowerArguments(frame, code.read(pc, length + CallField.ArgumentBytes));
      this.goTo(entry);
      return;
    }
    leaveWhen(code.withConstant(Op.UGt, frame, LAST_FRAME));
    code.write(frame, FrameField.Return, code.moved(pc, length));
    code.setState(CURRENT_FRAME, frame);
    this.goOn(entry, frame);
  }

  private lowerArguments(from: Value, size: Value): void {
    const { code } = this;
    const loop = code.fn.addBlock();
    const offset = code.fn.addParameter(loop, I32);
    code.jump(loop, [code.number(0)]);
    code.atEnd(loop).when(code.binary(Op.ULt, offset, size), () => {
      const cell = code.read(code.plus(from, offset), FrameField.Values, I64);
      code.write(code.plus(this.frame, offset), FrameField.Values, cell);
      code.jump(loop, [code.moved(offset, CELL_SIZE)]);
    });
  }

  private return(values: readonly Value[]): void {
    const { code } = this;
    const next = code.read(this.frame, FrameField.Return);
    const frame = code.binary(Op.Sub, this.frame, code.read(next, CallField.FrameSize));
    deliver(code, frame, next, values);
    this.goOn(next, frame);
  }
}

/** Goes back to a caller's frame, with the results of the call before `next`. */
function deliver(code: Routine, frame: Value, next: Value, results: readonly Value[]): void {
  for (const [index, result] of results.entries()) {
    const register = code.read(next, CallField.FirstResult + index * WORD_SIZE);
    code.write(code.plus(frame, register), 0, result);
  }
  code.setState(CURRENT_FRAME, frame);
}

/** Does the call that `run` left, or readies its callee, and gives the instruction to go on at. */
export function generateStep(module: Module, { forms }: InstructionSet): Func {
  const code = new Routine(module, "step", 1);
  const { fn } = code;
  const pc = fn.parameter(ENTRY, 0);
  const frame = code.state(CURRENT_FRAME);
  const calls = forms.filter(({ action }) => isCall(action));
  const common = fn.addBlock();
  const [slot, next] = [I32, I32].map((type) => fn.addParameter(common, type));
  const blocks = code.dispatchOn(pc, [...new Array(calls[calls.length - 1].opcode + 2).keys()]);
  for (const [opcode, block] of blocks.entries()) {
    code.atEnd(block);
    const form = calls.find((call) => call.opcode === opcode);
    if (form === undefined) {
      code.return([pc]);
      continue;
    }
    const operands = new Operands(code, pc, frame);
    code.setState(CURRENT_INSTRUCTION, operands.begin());
    const given = operands.evaluate(form.trees[0]);
    const after = code.moved(pc, operands.cursor - CallField.Type);
    if (form.action === Action.CheckedCall || form.action === Action.CheckedTailCall) {
      const wanted = code.read(after, CallField.Type);
      code.when(code.binary(Op.Ne, code.read(code.recordOf(given), SlotRecord.Type), wanted), () =>
        code.jump(common, [code.callNamed(ADAPT, I32, given, wanted), after]),
      );
    }
    code.jump(common, [given, after]);
  }

  code.atEnd(common);
  const callee = code.plus(frame, code.read(next, CallField.FrameSize));
  code.when(code.withConstant(Op.UGt, callee, LAST_FRAME), () => {
    code.callNamed(OVERFLOW, Void);
    code.unreachable();
  });
  const record = code.recordOf(slot);
  code.when(code.withConstant(Op.Ne, code.read(record, SlotRecord.Entry), 0), () =>
    code.return([pc]),
  );
  const thunk = code.read(record, SlotRecord.Thunk);
  code.when(code.withConstant(Op.Eq, thunk, 0), () => {
    code.callNamed(PREPARE, Void, slot);
    code.return([pc]);
  });
  code.write(callee, FrameField.Return, next);
  code.setState(CURRENT_FRAME, callee);
  code.callWords(thunk, Void, [callee, slot]);
  const results = [0, CELL_SIZE].map((offset) =>
    code.read(callee, FrameField.Values + offset, I64),
  );
  deliver(code, frame, next, results);
  code.return([next]);
  return fn;
}

/**
 * Takes the buffer that `longjmp` threw, and the frame that was current when the interpreter was
 * last entered. Gives the instruction to go on at; or 0, if `setjmp` was called before that.
 */
export function generateResume(module: Module): Func {
  const code = new Routine(module, "resume", 2);
  const [buffer, base] = code.fn.parameters(ENTRY);
  const passOnWhen = (condition: Value): void =>
    code.when(condition, () => code.return([code.number(0)]));
  code.setState(CURRENT_FRAME, base);
  // Compiled code numbers its sites from one.
  const site = code.read(buffer, JumpBuffer.Site);
  passOnWhen(code.withConstant(Op.ULt, site, ARENA_START));
  const owner = code.read(buffer, JumpBuffer.Owner);
  const frame = code.read(owner, JUMP_FRAME);
  passOnWhen(code.binary(Op.ULe, frame, base));
  code.write(owner, 0, code.read(buffer, JumpBuffer.Value));
  code.setState(CURRENT_FRAME, frame);
  code.return([site]);
  return code.fn;
}
