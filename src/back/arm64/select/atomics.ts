/** Selects atomic operations, as loops of exclusive accesses, which every AArch64 processor has. */
import type { Value } from "../../../ir/ids.ts";
import { AtomicUpdate, Op, Ordering } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import { isFloatClass } from "../../select/selection.ts";
import { SCRATCH, SECOND_SCRATCH } from "../registers.ts";
import { Condition, shaped } from "../shapes.ts";
import { extension } from "./operands.ts";
import type { Selector } from "./selector.ts";

/** By `AtomicUpdate`. */
const UPDATES = ["", "add", "sub", "and", "orr", "eor", "and"];
/** The barrier for the inner shareable domain: every processor that runs the program. */
const ALL_PROCESSORS = 11;

function acquires(ordering: Ordering): boolean {
  return ordering !== Ordering.Relaxed && ordering !== Ordering.Release;
}

function releases(ordering: Ordering): boolean {
  return ordering >= Ordering.Release;
}

function sized(name: string, type: Type): string {
  return name + (type === Type.I8 ? "b" : type === Type.I16 ? "h" : "");
}

export function selectFence(selector: Selector, inst: Value): void {
  const ordering: Ordering = selector.fn.flags(inst);
  if (ordering !== Ordering.Relaxed && ordering !== Ordering.Signal)
    selector.append((out) => out.emit("dmb", "?", ALL_PROCESSORS));
}

export function selectAtomicAccess(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const isLoad = fn.op(inst) === Op.AtomicLoad;
  const value = isLoad ? inst : fn.second(inst);
  const type = fn.type(value);
  const isFloat = isFloatClass(type);
  const bits = !isFloat ? type : type === Type.F32 ? Type.I32 : Type.I64;
  const [plain, ordered] = isLoad ? ["ldr", "ldar"] : ["str", "stlr"];
  const name = sized(fn.flags(inst) === Ordering.Relaxed ? plain : ordered, bits);
  const [register, address] = [selector.register(value), selector.register(fn.first(inst))];
  selector.append((out, cursor) => {
    const held = cursor.next();
    if (isFloat && !isLoad) out.emit("fmov", type === Type.F32 ? "w,s" : "x,d", SCRATCH, held);
    out.emit(name, shaped("R,[x]", bits), isFloat ? SCRATCH : held, cursor.next());
    if (isFloat && isLoad) out.emit("fmov", type === Type.F32 ? "s,w" : "d,x", held, SCRATCH);
  });
  if (isLoad) code.define(register);
  else code.use(register);
  code.use(address);
}

export function selectAtomicUpdate(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const type = fn.type(inst);
  const ordering: Ordering = fn.flags(inst);
  const compares = fn.op(inst) === Op.AtomicCompareExchange;
  const update: AtomicUpdate = compares ? AtomicUpdate.Exchange : fn.immediate(inst);
  const operands = [fn.first(inst), fn.second(inst), ...(compares ? [fn.third(inst)] : [])];
  const registers = operands.map((value) => selector.register(value));
  // A failed comparison has an ordering of its own, which may acquire although this one does not.
  const load = sized(compares || acquires(ordering) ? "ldaxr" : "ldxr", type);
  const store = sized(releases(ordering) ? "stlxr" : "stxr", type);
  selector.append((out, cursor) => {
    const [old, address, operand] = [cursor.next(), cursor.next(), cursor.next()];
    const [retry, done] = [out.newLabel(), out.newLabel()];
    let wanted = compares ? cursor.next() : operand;
    out.bind(retry);
    out.emit(load, shaped("R,[x]", type), old, address);
    if (compares) {
      if (type >= Type.I32) out.emit("cmp", shaped("R,R", type), old, operand);
      else out.emit("cmp", "w,w,%", old, operand, extension(type, false));
      out.branchIf(Condition.NotEqual, done);
    } else if (update !== AtomicUpdate.Exchange) {
      wanted = SCRATCH;
      out.emit(UPDATES[update], shaped("R,R,R", type), wanted, old, operand);
      if (update === AtomicUpdate.Nand) out.emit("mvn", shaped("R,R", type), wanted, wanted);
    }
    out.emit(store, shaped("w,R,[x]", type), SECOND_SCRATCH, wanted, address);
    out.branchOnZero(false, Type.I32, SECOND_SCRATCH, retry);
    out.bind(done);
    // GNU's `__sync` builtins promise a full barrier, which acquiring and releasing fall short of.
    if (ordering === Ordering.Sequential) out.emit("dmb", "?", ALL_PROCESSORS);
  });
  code.define(selector.register(inst), Constraint.Early);
  for (const register of registers) code.use(register);
}
