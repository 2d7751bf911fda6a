/**
 * Selects atomic operations, with the psABI's fences. The CPU has none on bytes or halves, so those
 * are loops that reserve the word around them and change only some of its bits.
 */
import type { Value } from "../../../ir/ids.ts";
import { AtomicUpdate, Op, Ordering } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import type { VirtualRegister } from "../../machine/function.ts";
import { ZERO } from "../../recipes/selection.ts";
import { Condition, LOADS, STORES } from "../emit/emitter.ts";
import { ZERO as ZERO_REGISTER } from "../instructions/registers.ts";
import { SCRATCH } from "../registers.ts";
import type { Selector } from "./selector.ts";

/** By `AtomicUpdate`. */
const UPDATES = ["swap", "add", "sub", "and", "or", "xor", "and"];
/** By `Ordering`. */
const SUFFIXES = ["", ".aq", ".aq", ".rl", ".aqrl", ".aqrl"];

/** The accesses that a fence orders. */
enum Accesses {
  Writes = 1,
  Reads = 2,
  All = 3,
}

function fence(selector: Selector, before: Accesses, after: Accesses): void {
  selector.append((out) => out.emit("fence", before, after));
}

export function selectFence(selector: Selector, inst: Value): void {
  const ordering: Ordering = selector.fn.flags(inst);
  if (ordering === Ordering.Relaxed || ordering === Ordering.Signal) return;
  const before = ordering <= Ordering.Acquire ? Accesses.Reads : Accesses.All;
  fence(selector, before, ordering === Ordering.Release ? Accesses.Writes : Accesses.All);
}

export function selectAtomicAccess(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const isLoad = fn.op(inst) === Op.AtomicLoad;
  const ordering: Ordering = fn.flags(inst);
  const value = isLoad ? inst : fn.second(inst);
  const name = (isLoad ? LOADS : STORES)[fn.type(value)];
  const [register, address] = [selector.register(value), selector.register(fn.first(inst))];
  if (isLoad ? ordering === Ordering.Sequential : ordering !== Ordering.Relaxed)
    fence(selector, Accesses.All, isLoad ? Accesses.All : Accesses.Writes);
  selector.append((out, cursor) => out.emit(name, cursor.register(), 0, cursor.register()));
  if (isLoad) code.define(register);
  else code.use(register);
  code.use(address);
  if (isLoad ? ordering !== Ordering.Relaxed : ordering === Ordering.Sequential)
    fence(selector, isLoad ? Accesses.Reads : Accesses.All, Accesses.All);
}

export function selectAtomicUpdate(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const type = fn.type(inst);
  const compares = fn.op(inst) === Op.AtomicCompareExchange;
  const values = compares ? [fn.third(inst), fn.second(inst)] : [fn.second(inst)];
  const address = selector.register(fn.first(inst));
  const result = selector.register(inst);
  if (type < Type.I32) {
    const shift = selector.unary("slli", address, 3);
    const placed = (register: VirtualRegister): VirtualRegister =>
      selector.binary("sllw", register, shift);
    const operands = values.map((value) => placed(selector.extended(value, false)));
    const mask = placed(selector.number((1 << bitWidth(type)) - 1));
    const word = selector.newRegister(Type.I64);
    appendLoop(selector, inst, word, [selector.unary("andi", address, -4), ...operands, mask]);
    selector.binary("srlw", word, shift, result);
    return;
  }
  const operands = values.map((value) => selector.register(value));
  const update: AtomicUpdate = fn.immediate(inst);
  if (compares || update === AtomicUpdate.Nand) {
    appendLoop(selector, inst, result, [address, ...operands]);
    return;
  }
  const subtracts = update === AtomicUpdate.Sub;
  const operand = subtracts ? selector.binary("sub", ZERO, operands[0]) : operands[0];
  const name = `amo${subtracts ? "add" : UPDATES[update]}.${type === Type.I32 ? "w" : "d"}${SUFFIXES[fn.flags(inst)]}`;
  selector.append((out, cursor) =>
    out.emit(name, cursor.register(), cursor.register(), cursor.register()),
  );
  code.define(result);
  code.use(operand);
  code.use(address);
}

/** `uses` are the address, the operand, and where they apply, the value expected and the mask. */
function appendLoop(
  selector: Selector,
  inst: Value,
  result: VirtualRegister,
  uses: readonly VirtualRegister[],
): void {
  const { fn, code } = selector;
  const type = fn.type(inst);
  const ordering: Ordering = fn.flags(inst);
  const compares = fn.op(inst) === Op.AtomicCompareExchange;
  const update: AtomicUpdate = compares ? AtomicUpdate.Exchange : fn.immediate(inst);
  const isPart = type < Type.I32;
  const size = type <= Type.I32 ? "w" : "d";
  // A failed comparison has an ordering of its own, which may acquire although this one does not.
  const acquires = compares || (ordering !== Ordering.Relaxed && ordering !== Ordering.Release);
  const load = `lr.${size}${ordering === Ordering.Sequential ? ".aqrl" : acquires ? ".aq" : ""}`;
  const store = `sc.${size}${ordering >= Ordering.Release ? ".rl" : ""}`;
  selector.append((out, cursor) => {
    const [old, address, operand] = [cursor.register(), cursor.register(), cursor.register()];
    const expected = compares ? cursor.register() : ZERO_REGISTER;
    const mask = isPart ? cursor.register() : ZERO_REGISTER;
    const [retry, done] = [out.newLabel(), out.newLabel()];
    let wanted = operand;
    out.bind(retry);
    out.emit(load, old, address);
    if (compares) {
      if (isPart) out.emit("and", SCRATCH, old, mask);
      out.branchNearby(Condition.NotEqual, isPart ? SCRATCH : old, expected, done);
    } else if (update !== AtomicUpdate.Exchange) {
      wanted = SCRATCH;
      out.emit(UPDATES[update], wanted, old, operand);
      if (update === AtomicUpdate.Nand) out.emit("xori", wanted, wanted, -1);
    }
    if (isPart) {
      out.emit("xor", SCRATCH, old, wanted);
      out.emit("and", SCRATCH, SCRATCH, mask);
      out.emit("xor", SCRATCH, SCRATCH, old);
      wanted = SCRATCH;
    }
    out.emit(store, SCRATCH, wanted, address);
    out.branchNearby(Condition.NotEqual, SCRATCH, ZERO_REGISTER, retry);
    out.bind(done);
  });
  code.define(result, Constraint.Early);
  for (const register of uses) code.use(register);
}
