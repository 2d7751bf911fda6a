/**
 * The state of instruction selection that every CPU has.
 *
 * Every IR value has a virtual register. Folding one instruction into another just leaves the
 * first's register unused, and the allocator drops it. An integer narrower than its register has
 * garbage above it, so truncation is free; `isZeroAbove` knows the exceptions.
 */
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, GlobalKind, type Module } from "../../ir/module.ts";
import { isPredicate, Op, TailCall } from "../../ir/ops.ts";
import type { Signature } from "../../ir/signature.ts";
import { isDoubleVector, Type } from "../../ir/types.ts";
import { QuernError } from "../../source/error.ts";
import type { MachineFunction, VirtualRegister } from "../machine/function.ts";
import { RegisterClass } from "../machine/registers.ts";
import { type CodeOptions, StackGuard } from "../options.ts";
import type { FunctionPlan } from "./plan.ts";
import { Survey } from "./survey.ts";

export function isFloatClass(type: Type): boolean {
  return type > Type.Ptr;
}

export abstract class Selection<Plan extends FunctionPlan = FunctionPlan> {
  readonly module: Module;
  readonly options: CodeOptions;
  readonly code: MachineFunction;
  readonly fn: Func;
  readonly plan: Plan;
  readonly survey: Survey;
  /** The registers that the edges of the block being finished pass. */
  readonly passed: VirtualRegister[] = [];
  block: Block = ENTRY;
  /** The last instruction of the block so far that may have written memory. */
  lastWrite = NO_VALUE;

  private readonly registers: Int32Array;

  constructor(module: Module, options: CodeOptions, code: MachineFunction, plan: Plan) {
    this.module = module;
    this.options = options;
    this.code = code;
    this.fn = plan.fn;
    this.plan = plan;
    this.survey = new Survey(plan.fn);
    this.registers = plan.fn.sideTable(plan.fn.valueCount);
    plan.registers = this.registers;
  }

  /** Returns false if the definition holds only from here on, so that the next use needs its own. */
  protected abstract defineConstant(value: Value, register: VirtualRegister): boolean;

  /** The bytes of arguments that a lowered signature puts on the stack. */
  protected abstract stackSizeOf(signature: Signature): number;

  newRegister(type: Type): VirtualRegister {
    if (type === Type.I128) throw new Error("an i128 was not split");
    if (isDoubleVector(type)) {
      this.plan.hasDoubleVectors = true;
      return this.code.newRegister(RegisterClass.Float, 32);
    }
    const bytes = type <= Type.I32 || type === Type.F32 ? 4 : type >= Type.F80 ? 16 : 8;
    return this.code.newRegister(
      isFloatClass(type) ? RegisterClass.Float : RegisterClass.Integer,
      bytes,
    );
  }

  register(value: Value): VirtualRegister {
    const known = value < this.registers.length ? this.registers[value] : 0;
    if (known !== 0) return known - 1;
    const register = this.newRegister(this.fn.type(value));
    const isShared = !this.fn.isConstant(value) || this.defineConstant(value, register);
    if (isShared && value < this.registers.length) this.registers[value] = register + 1;
    return register;
  }

  /** Makes a value the same bits as a register. */
  alias(value: Value, register: VirtualRegister): void {
    this.code.copy(this.register(value), register);
  }

  /** Whether the value is computed in this block for one user alone, which may fold it. */
  isOwned(value: Value): boolean {
    return this.survey.uses[value] === 1 && this.fn.blockOf(value) === this.block;
  }

  /** Whether the value is a load that its one user may do itself. */
  isFoldableLoad(value: Value): boolean {
    const { fn } = this;
    return (
      fn.op(value) === Op.Load &&
      this.isOwned(value) &&
      this.survey.writeBefore[value] === this.lastWrite &&
      value !== this.lastWrite
    );
  }

  /** Whether whatever computes the value leaves the rest of its register zero. */
  isZeroAbove(value: Value): boolean {
    const { fn } = this;
    const op = fn.op(value);
    if (op === Op.Load) return true;
    if (fn.type(value) !== Type.I32) return false;
    // A shift by a count of zero writes its register all the same.
    return (
      (op >= Op.Add && op <= Op.ByteSwap) ||
      isPredicate(op) ||
      op === Op.SignExtend ||
      op === Op.ZeroExtend
    );
  }

  get isInLoop(): boolean {
    return (this.fn.layout?.loopDepth[this.block] ?? 0) > 0;
  }

  get wantsGuard(): boolean {
    const { stackGuard } = this.options;
    if (stackGuard === StackGuard.None) return false;
    if (this.module.globals[this.fn.global].has(Attribute.NoStackGuard)) return false;
    return stackGuard === StackGuard.All || this.survey.hasArrayOnStack;
  }

  isDirectCallee(callee: Value): boolean {
    const { fn } = this;
    return (
      fn.op(callee) === Op.GlobalAddress &&
      fn.addressOffset(callee) === 0 &&
      this.module.globals[fn.immediate(callee)].kind === GlobalKind.Function
    );
  }

  becomesJump(call: Value): boolean {
    const { fn } = this;
    const wish = fn.flags(call);
    if (wish === TailCall.No) return false;
    const signature = fn.callSignature(call);
    const stackSize = this.stackSizeOf(signature);
    if (wish === TailCall.Allowed) return stackSize === 0;
    const fits = stackSize <= this.stackSizeOf(fn.signature);
    if (fits && signature.convention === fn.signature.convention) return true;
    throw new QuernError(
      "cannot make this tail call: its arguments do not fit where the caller's are",
      fn.position(call),
    );
  }
}
