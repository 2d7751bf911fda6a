/**
 * Cuts a lowered function down to what the interpreter's forms match. The result is no longer valid
 * IR, and is only for the translator:
 *
 * - globals are numbers, and slots are offsets from a frame that plain operations make;
 * - pointers and narrow integers are `i32`s, which are extended wherever their upper bits matter;
 * - a conversion that changes no bits of a register is gone, so an instruction's flags say what
 *   type its first operand is read as (see `Pattern.source`);
 * - vector arithmetic and the engine's own instructions are calls of small compiled functions.
 */
import { Frame } from "../../back/wasm/frame.ts";
import { callTypeOf } from "../../back/wasm/lower/abi.ts";
import { barrierResults } from "../../back/wasm/lower/barriers.ts";
import { ignoresUpperBits, isSignedOp } from "../../back/wasm/select/arithmetic.ts";
import { namesInstruction } from "../../back/wasm/select/calls.ts";
import { endsInTailCall } from "../../back/wasm/select/select.ts";
import { Builder } from "../../ir/builder.ts";
import { fold } from "../../ir/fold.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import type { Module } from "../../ir/module.ts";
import { hasTrait, mirrorComparison, Op, TailCall, Trait } from "../../ir/ops.ts";
import { Extension, type Parameter, scalarSignature } from "../../ir/signature.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { type CallType, STACK_ALIGNMENT } from "../../object/wasm.ts";

/** What translating needs of the machine. */
export interface Surroundings {
  readonly module: Module;
  addressOf(global: number): number;
  /** The slot to call a function by, which has the call's type. */
  calleeOf(global: number, type: CallType): number;
  /** As a slot's record has it. */
  typeNumber(type: CallType): number;
  /** The slot of a function that takes the instruction's operands, less a callee, and does it. */
  outline(fn: Func, inst: Value): number;
}

const { I32, I64, I8x16: V128, Ptr } = Type;

/** The type that a register holds it as. */
export function heldType(type: Type): Type {
  if (type === Ptr || (type > Type.Void && type < I32)) return I32;
  return type >= Type.F128 ? V128 : type;
}

/** As `heldType`, for what only moves the bits. */
export function movedType(type: Type): Type {
  return type === Type.F32 ? I32 : type === Type.F64 ? I64 : heldType(type);
}

function storedType(type: Type): Type {
  return type < I32 ? type : movedType(type);
}

export class Flattener {
  /** The calls whose callee is known to have their type. */
  readonly directCalls = new Set<Value>();
  private readonly builder: Builder;
  private readonly frame = new Frame();
  private readonly slotOffsets: number[] = [];
  /** The frame's address, as a placeholder until its size is known. */
  private base = NO_VALUE;
  private readonly exits: Value[] = [];

  constructor(
    readonly fn: Func,
    private readonly order: readonly Block[],
    private readonly surroundings: Surroundings,
  ) {
    this.builder = new Builder(fn);
  }

  run(): void {
    const { fn } = this;
    this.forEachInstruction((inst) => this.expand(inst));
    this.forEachInstruction((inst) => this.placeOperands(inst));
    if (this.frame.exists) this.makeFrame();
    this.forEachInstruction((inst) => this.noteSource(inst));
    for (const block of this.order) {
      for (let index = 0; index < fn.parameterCount(block); index++) {
        const parameter = fn.parameter(block, index);
        fn.setType(parameter, heldType(fn.type(parameter)));
      }
    }
    this.forEachInstruction((inst) => this.retype(inst));
  }

  /** Skips what is put before the current instruction. */
  private forEachInstruction(visit: (inst: Value) => void): void {
    const { fn } = this;
    for (const block of this.order) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst))
        visit(inst);
    }
  }

  private expand(inst: Value): void {
    const { fn, builder } = this;
    const op = fn.op(inst);
    builder.at(inst);
    if (op >= Op.Add && op <= Op.Shuffle) {
      this.expandArithmetic(inst);
      return;
    }
    switch (op) {
      case Op.Call:
        this.expandCall(inst);
        break;
      case Op.Return:
        this.extendArguments(inst, fn.signature.results);
        if (!endsInTailCall(this, fn.blockOf(inst))) this.exits.push(inst);
        break;
      case Op.StackAllocate: {
        const lowered = builder.binary(Op.Sub, builder.emit(Op.StackSave, I32), fn.first(inst));
        const alignment = Math.max(fn.immediate(inst), STACK_ALIGNMENT);
        fn.replace(inst, this.setStack(builder.withConstant(Op.And, lowered, -alignment)));
        this.frame.grows = true;
        break;
      }
      case Op.StackRestore:
        this.frame.grows = true;
        break;
      case Op.FrameAddress:
      case Op.ReturnAddress: {
        const isOwn = op === Op.FrameAddress && fn.immediate(inst) === 0;
        fn.replace(inst, isOwn ? fn.slotAddress(fn.addSlot(1, 1)) : fn.zero(Ptr));
        break;
      }
      case Op.Assembly:
        for (const [result, input] of barrierResults(fn, inst)) {
          const widens = fn.type(result) === I64 && fn.type(input) !== I64;
          const held = builder.emit(Op.Bitcast, widens ? I32 : fn.type(result), input);
          fn.replace(result, widens ? builder.emit(Op.ZeroExtend, I64, held) : held);
        }
        fn.remove(inst);
        break;
      case Op.Prefetch:
      case Op.Fence:
        fn.remove(inst);
    }
  }

  private expandArithmetic(inst: Value): void {
    const { fn, builder } = this;
    const op = fn.op(inst);
    const first = fn.first(inst);
    const type = fn.type(inst);
    if (op === Op.Bitcast) return;
    if (heldType(type) === V128 || heldType(fn.type(first)) === V128) {
      const values = Array.from({ length: fn.operandCount(inst) }, (_, at) => fn.operand(inst, at));
      const signature = scalarSignature(
        values.map((value) => fn.type(value)),
        type,
      );
      const slot = fn.integer(Ptr, this.surroundings.outline(fn, inst));
      const call = builder.call(slot, signature, values);
      this.directCalls.add(call);
      fn.replace(inst, call);
    } else if (fn.type(first) < I32 && op !== Op.Truncate) {
      this.extendOperands(inst);
    }
  }

  private extendOperands(inst: Value): void {
    const { fn, builder } = this;
    const op = fn.op(inst);
    const first = fn.first(inst);
    const type = fn.type(inst);
    if ((op === Op.SignExtend || op === Op.ZeroExtend) && type !== I64) {
      fn.replace(inst, builder.emit(Op.Bitcast, type, this.extended(first, op === Op.SignExtend)));
    } else if (!ignoresUpperBits(op) && op !== Op.Neg && op !== Op.Not) {
      const count = op === Op.LShr || op === Op.AShr ? 1 : fn.operandCount(inst);
      for (let index = 0; index < count; index++)
        fn.setOperand(inst, index, this.extended(fn.operand(inst, index), isSignedOp(op)));
    }
  }

  private expandCall(call: Value): void {
    const { fn, surroundings } = this;
    const callee = fn.first(call);
    if (fn.op(callee) === Op.GlobalAddress && fn.addressOffset(callee) === 0) {
      const type = callTypeOf(fn.callSignature(call));
      const isInstruction = namesInstruction(
        surroundings.module.globals[fn.immediate(callee)].name,
      );
      const slot = isInstruction
        ? surroundings.outline(fn, call)
        : surroundings.calleeOf(fn.immediate(callee), type);
      fn.setOperand(call, 0, fn.integer(Ptr, slot));
      this.directCalls.add(call);
    }
    this.extendArguments(call, fn.callSignature(call).parameters);
    if (fn.flags(call) === TailCall.Required) this.exits.push(call);
  }

  private extendArguments(inst: Value, parameters: readonly Parameter[]): void {
    const { fn } = this;
    const first = fn.op(inst) === Op.Call ? 1 : 0;
    for (let index = 0; index < parameters.length; index++) {
      const { extension } = parameters[index];
      if (extension === Extension.None) continue;
      const value = this.extended(fn.argument(inst, index), extension === Extension.Sign);
      fn.setOperand(inst, first + index, value);
    }
  }

  /** The value with all 32 bits right. */
  private extended(value: Value, isSigned: boolean): Value {
    const { fn, builder } = this;
    const type = fn.type(value);
    if (type >= I32) return value;
    const mask = (1 << bitWidth(type)) - 1;
    if (fn.op(value) === Op.Integer) return fn.integer(I32, fn.low(value) & (isSigned ? -1 : mask));
    if (isSigned) return builder.emit(Op.SignExtend, I32, value);
    const word = builder.emit(Op.Bitcast, I32, value);
    return fn.op(value) === Op.Load ? word : builder.withConstant(Op.And, word, mask);
  }

  private setStack(address: Value): Value {
    this.builder.emit(Op.StackRestore, Type.Void, address);
    return address;
  }

  private placeOperands(inst: Value): void {
    const { fn } = this;
    for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
      const value = fn.operand(inst, index);
      if (fn.isConstant(value)) fn.setOperand(inst, index, this.placed(value, inst));
    }
    this.foldAddress(inst);
    if (!hasTrait(fn.op(inst), Trait.Terminator)) return;
    const block = fn.blockOf(inst);
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--)
        fn.setEdgeArgument(edge, index, this.placed(fn.edgeArgument(edge, index), inst));
    }
  }

  /** A static cell's reference is computed from its address, which has just become a number. */
  private foldAddress(inst: Value): void {
    const { fn } = this;
    const op = fn.op(inst);
    if (op !== Op.Bitcast && op !== Op.ZeroExtend && op !== Op.Add) return;
    const first = fn.first(inst);
    const second = op === Op.Add ? fn.second(inst) : first;
    if (fn.op(first) !== Op.Integer || fn.op(second) !== Op.Integer) return;
    const isSame = op === Op.Bitcast && fn.type(inst) === I32 && fn.type(first) === I32;
    const folded = isSame
      ? first
      : op === Op.Bitcast
        ? NO_VALUE
        : fold(fn, op, fn.type(inst), first, second);
    if (folded !== NO_VALUE) fn.replace(inst, folded);
  }

  private placed(value: Value, user: Value): Value {
    const { fn } = this;
    const op = fn.op(value);
    if (op !== Op.GlobalAddress && op !== Op.SlotAddress) return value;
    const owner = fn.immediate(value);
    const distance = fn.addressOffset(value);
    if (op === Op.GlobalAddress)
      return fn.integer(I32, this.surroundings.addressOf(owner) + distance);
    this.base ||= fn.create(Op.Parameter, I32, 0, 0, 0);
    this.slotOffsets[owner] ??= this.frame.reserve(fn.slots[owner].size, fn.slots[owner].alignment);
    const offset = this.slotOffsets[owner] + distance;
    return offset === 0 ? this.base : this.builder.at(user).withConstant(Op.Add, this.base, offset);
  }

  private makeFrame(): void {
    const { fn, builder, frame } = this;
    frame.checkSize(this.surroundings.module.globals[fn.global]);
    const top = builder.at(fn.firstInstruction(ENTRY)).emit(Op.StackSave, I32);
    const isAligned = frame.alignment === STACK_ALIGNMENT;
    let base = builder.withConstant(Op.Add, top, -frame.size);
    if (!isAligned) base = builder.withConstant(Op.And, base, -frame.alignment);
    this.setStack(base);
    if (this.base !== NO_VALUE) fn.redefine(this.base, base);
    for (const exit of this.exits) {
      builder.at(exit);
      this.setStack(isAligned ? builder.withConstant(Op.Add, base, frame.size) : top);
    }
  }

  private noteSource(inst: Value): void {
    const { fn } = this;
    const op = fn.op(inst);
    if (op === Op.PtrAdd) fn.rewrite(inst, Op.Add, fn.first(inst), fn.second(inst));
    if (op >= Op.Call) return;
    const type = op === Op.StackSave ? Type.Void : fn.type(fn.first(inst));
    if (op === Op.Store) fn.setFlags(inst, storedType(fn.type(fn.second(inst))));
    else fn.setFlags(inst, op === Op.SignExtend ? type : heldType(type));
  }

  private retype(inst: Value): void {
    const { fn } = this;
    const op = fn.op(inst);
    if (op === Op.Truncate || op === Op.Bitcast) {
      fn.replace(inst, fn.first(inst));
      return;
    }
    const type = fn.type(inst);
    fn.setType(
      inst,
      op === Op.Load ? storedType(type) : op === Op.Select ? movedType(type) : heldType(type),
    );
    if (op <= Op.FLe && fn.operandCount(inst) === 2) this.canonicalise(inst);
  }

  /** Leaves fewer shapes to have forms for: the right operand is the constant, or the deeper tree. */
  private canonicalise(inst: Value): void {
    const { fn } = this;
    const source = fn.flags(inst);
    const depth = (value: Value): number =>
      fn.isConstant(value) ? 3 : fn.op(value) === Op.Mul ? 2 : Number(fn.op(value) === Op.Load);
    let op = fn.op(inst);
    let [left, right] = [fn.first(inst), fn.second(inst)];
    if (op === Op.Shl && source === I32 && fn.op(right) === Op.Integer) {
      [op, right] = [Op.Mul, fn.integer(I32, 1 << fn.low(right))];
    } else if (op === Op.Sub && source === I32 && fn.op(right) === Op.Integer) {
      [op, right] = [Op.Add, fn.integer(I32, -fn.low(right))];
    } else if (hasTrait(op, Trait.Commutative) && op !== Op.FAdd && op !== Op.FMul) {
      if (depth(left) > depth(right)) [left, right] = [right, left];
    } else if (op >= Op.SLt) {
      const hasConstant = op < Op.FEq && (fn.isConstant(left) || fn.isConstant(right));
      if (hasConstant ? !fn.isConstant(right) : isGreater(op))
        [op, left, right] = [mirrorComparison(op), right, left];
    }
    fn.rewrite(inst, op, left, right);
    fn.setFlags(inst, source);
  }
}

function isGreater(op: Op): boolean {
  const less = op >= Op.FLt ? Op.FLt : op >= Op.ULt ? Op.ULt : Op.SLt;
  return op - less === 1 || op - less === 2;
}
