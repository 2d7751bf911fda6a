/** Selects loads, stores, atomics, thread-local addresses and the stack's own operations. */
import { Access } from "../../../ir/access.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { TlsModel } from "../../../ir/module.ts";
import { AtomicUpdate, hasTrait, Op, Ordering, ROUGH_STACK_TOP, Trait } from "../../../ir/ops.ts";
import { Convention } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { Constraint, fixed } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { Goal } from "../../options.ts";
import { tlsModelOf } from "../../output/binding.ts";
import { isFloatClass } from "../../select/selection.ts";
import {
  ADD,
  Base,
  LEA,
  MOV,
  MOVSS,
  MOVUPS,
  type Name,
  NEG,
  NO_NAME,
  named,
  PEXTRW,
  PINSRW,
  Shape,
  Size,
  sized,
} from "../machine.ts";
import { CONVENTIONS, Reg } from "../registers.ts";
import { prepareAddress } from "./addresses.ts";
import { MOVZX, updateName } from "./integers.ts";
import { ABSENT, exactSize, MEMORY, type Selector, type Source, workingSize } from "./selector.ts";

const XCHG = sized("xchg");
const XADD = sized("xadd");
const CMPXCHG = sized("cmpxchg");
const MFENCE = named("mfence");
const PREFETCH = named("prefetchnta", "prefetcht2", "prefetcht1", "prefetcht0");

/** The move between memory and a register; an `f80` moves with its padding. */
export function moveName(type: Type): Name {
  if (!isFloatClass(type)) return MOV + exactSize(type);
  return type <= Type.F64 ? MOVSS + type - Type.F32 : MOVUPS;
}

export function selectLoad(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const type = fn.type(inst);
  const result = selector.register(inst);
  const source = selector.memoryOf(inst);
  if (type === Type.F80) {
    const low = selector.derive(MOVSS + 1, type, source);
    selector.address.displacement += 8;
    selector.binary(PINSRW, result, low, source, selector.control(4));
    return;
  }
  selector.start(
    Shape.Unary,
    isFloatClass(type) ? moveName(type) : MOVZX + exactSize(type),
    source,
  );
  if (fn.op(inst) === Op.Load && (fn.flags(inst) & Access.Volatile) === 0)
    code.addFlags(InstructionFlag.Removable);
  code.define(result);
  selector.finish(source);
}

export function selectStore(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const value = fn.second(inst);
  const type = fn.type(value);
  if (fn.op(inst) === Op.Store && selectUpdate(selector, inst)) return;
  if (type === Type.F80) {
    const whole = selector.register(value);
    const exponent = selector.derive(PEXTRW, Type.I32, whole, selector.control(4));
    selector.memoryOf(inst);
    selector.toMemory(MOVSS + 1, whole);
    selector.address.displacement += 8;
    selector.toMemory(MOV + Size.Word, exponent);
    return;
  }
  const isBits =
    fn.op(value) === Op.Float && (type === Type.F32 || fn.high(value) === fn.low(value) >> 31);
  // Clearing a register is shorter than four bytes of zero.
  const isCleared =
    selector.options.goal === Goal.Size && type >= Type.I32 && fn.isInteger(value, 0);
  let source: Source;
  if (isBits) source = selector.constant(fn.low(value));
  else source = isCleared ? selector.register(value) : selector.registerOrImmediate(value);
  selector.memoryOf(inst);
  selector.toMemory(isBits ? MOV + Size.Long + type - Type.F32 : moveName(type), source);
}

/** Selects `place op= operand` as one instruction. */
function selectUpdate(selector: Selector, store: Value): boolean {
  const { fn } = selector;
  const value = fn.second(store);
  const name = updateName(fn.op(value));
  if (name === ABSENT || isFloatClass(fn.type(value)) || !selector.isOwned(value)) return false;
  const isOld = (operand: Value): boolean =>
    selector.isFoldableLoad(operand) &&
    fn.first(operand) === fn.first(store) &&
    fn.immediate(operand) === fn.immediate(store);
  let other = isOld(fn.first(value)) ? fn.second(value) : NO_VALUE;
  if (other === NO_VALUE && hasTrait(fn.op(value), Trait.Commutative) && isOld(fn.second(value)))
    other = fn.first(value);
  if (other === NO_VALUE) return false;
  const source = selector.registerOrImmediate(other);
  selector.memoryOf(store);
  selector.toMemory(name + exactSize(fn.type(value)), source);
  return true;
}

/** Every plain load acquires and every plain store releases, so only the rest need more. */
export function selectAtomic(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const op = fn.op(inst);
  if (op === Op.Fence) {
    if (fn.flags(inst) === Ordering.Sequential) selector.start(Shape.Effect, MFENCE, ABSENT);
    return;
  }
  if (op === Op.AtomicStore && fn.flags(inst) !== Ordering.Sequential) {
    selectStore(selector, inst);
    return;
  }
  const type = fn.type(fn.second(inst));
  const size = exactSize(type);
  const result = op === Op.AtomicStore ? selector.newRegister(type) : selector.register(inst);
  let operand = selector.register(fn.second(inst));
  if (op === Op.AtomicCompareExchange) {
    const wanted = selector.register(fn.third(inst));
    prepareAddress(selector, fn.first(inst), 0);
    selector.start(Shape.Locked, CMPXCHG + size, wanted, MEMORY);
    code.use(wanted);
    code.use(operand, fixed(Reg.Rax));
    code.define(result, fixed(Reg.Rax));
  } else {
    const update = op === Op.AtomicStore ? AtomicUpdate.Exchange : fn.immediate(inst);
    if (update === AtomicUpdate.Sub)
      operand = selector.combine(NEG + workingSize(type), type, operand, ABSENT);
    prepareAddress(selector, fn.first(inst), 0);
    selector.start(
      Shape.Exchange,
      (update === AtomicUpdate.Exchange ? XCHG : XADD) + size,
      ABSENT,
      MEMORY,
    );
    code.define(result, Constraint.Tied);
    code.use(operand);
  }
  selector.finish(ABSENT, MEMORY);
}

export function selectPrefetch(selector: Selector, inst: Value): void {
  const { fn } = selector;
  prepareAddress(selector, fn.first(inst), 0);
  selector.toMemory(PREFETCH + (fn.immediate(inst) & 3), ABSENT);
}

export function selectThreadLocal(selector: Selector, inst: Value): void {
  const { fn, code, module, address } = selector;
  const global = fn.immediate(inst);
  const model = tlsModelOf(module.globals[global], selector.options);
  const result = selector.register(inst);
  if (model < TlsModel.InitialExec) {
    const { clobberedIntegers, clobberedFloats } = CONVENTIONS[Convention.Default];
    selector.plan.makesCalls = true;
    selector.start(Shape.ThreadLocalCall, NO_NAME, selector.constant(global));
    code.addFlags(InstructionFlag.Removable | InstructionFlag.NeedsFrame);
    code.define(result, fixed(Reg.Rax));
    code.clobber(clobberedIntegers, clobberedFloats);
    return;
  }
  const thread = loadPointer(selector, address.set(Base.Thread, 0, 0));
  if (model === TlsModel.LocalExec) {
    selector.unary(LEA + Size.Quad, result, address.set(Base.ThreadOffset, global, 0, thread));
  } else {
    selector.binary(ADD + Size.Quad, result, thread, address.set(Base.GotThreadOffset, global, 0));
  }
}

export function loadPointer(selector: Selector, memory: Source): VirtualRegister {
  return selector.derive(MOV + Size.Quad, Type.Ptr, memory);
}

export function selectStackOperation(selector: Selector, inst: Value): void {
  const { fn, code, plan, address } = selector;
  const op = fn.op(inst);
  if (op === Op.FrameAddress || op === Op.ReturnAddress) {
    selector.alias(inst, walkFrames(selector, op, fn.immediate(inst)));
    return;
  }
  const isRough = op === Op.StackSave && fn.flags(inst) === ROUGH_STACK_TOP;
  plan.allocatesDynamically ||= !isRough;
  if (op === Op.StackSave) {
    const result = selector.register(inst);
    const base = isRough ? Base.Incoming : Base.Outgoing;
    selector.start(Shape.Unary, LEA + Size.Quad, address.set(base, 0, 0));
    code.define(result);
    return;
  }
  const operand = selector.register(fn.first(inst));
  if (op === Op.StackRestore) {
    selector.start(Shape.StackAllocate, NO_NAME, operand);
  } else {
    const result = selector.register(inst);
    selector.start(Shape.StackAllocate, NO_NAME, selector.constant(fn.immediate(inst)));
    code.define(result);
  }
  code.addFlags(InstructionFlag.NeedsFrame);
  code.use(operand);
}

function walkFrames(selector: Selector, op: Op, levels: number): VirtualRegister {
  const { address } = selector;
  if (op === Op.ReturnAddress && levels === 0)
    return loadPointer(selector, address.set(Base.Incoming, 0, -8));
  selector.plan.needsFramePointer = true;
  let frame = selector.derive(LEA + Size.Quad, Type.Ptr, address.set(Base.FramePointer, 0, 0));
  selector.code.addFlags(InstructionFlag.NeedsFrame);
  for (let level = 0; level < levels; level++)
    frame = loadPointer(selector, address.set(Base.Register, 0, 0, frame));
  return op === Op.FrameAddress
    ? frame
    : loadPointer(selector, address.set(Base.Register, 0, 8, frame));
}
