/** The `__atomic` and `__sync` builtins, reduced to a few operations on integers and pointers. */
import { assignExpr, commaExpr } from "../../tree/build.ts";
import { Builtin } from "../../tree/builtin.ts";
import { type ArithmeticKind, type Expr, ExprKind } from "../../tree/expressions.ts";
import { isComplete, isInteger, type Type, TypeKind } from "../../types/type.ts";
import { aliasing } from "../../types/variants.ts";
import { checkDereference } from "../access.ts";
import { callLibrary } from "../calls.ts";
import { checkCast, isInvalid } from "../conversions.ts";
import { constantInteger } from "../evaluate.ts";
import { convert, foldComplement } from "../fold.ts";
import type { Expansion } from "./expansion.ts";

const CONSUME = 1;
const ACQUIRE = 2;
const RELEASE = 3;
const ACQUIRE_RELEASE = 4;
const SEQUENTIAL = 5;

const OPERATIONS: Readonly<Record<string, readonly [Builtin, ArithmeticKind]>> = {
  add: [Builtin.AtomicFetchAdd, ExprKind.Add],
  sub: [Builtin.AtomicFetchSubtract, ExprKind.Subtract],
  and: [Builtin.AtomicFetchAnd, ExprKind.And],
  or: [Builtin.AtomicFetchOr, ExprKind.Or],
  xor: [Builtin.AtomicFetchXor, ExprKind.Xor],
  nand: [Builtin.AtomicFetchNand, ExprKind.And],
};

/** An order that is not known until the program runs is taken as the strongest. */
function orderOf(call: Expansion, index: number): number {
  const value = call.passed(index, call.types.int);
  const order = constantInteger(call.checker, value, false);
  if (order === null) call.add(value);
  // The upper bits are hints for lock elision.
  return order === null ? SEQUENTIAL : Math.min(Number(order) & 0xffff, SEQUENTIAL);
}

/** One order that is strong enough for both the success and the failure of an exchange. */
function mergeOrders(success: number, failure: number): number {
  const acquires = failure === CONSUME || failure === ACQUIRE;
  return success === RELEASE && acquires ? ACQUIRE_RELEASE : Math.max(success, failure);
}

/** The atomic object, seen as an integer of its size. */
class Cell {
  readonly word: Type;
  readonly pointer: Expr;

  constructor(
    private readonly call: Expansion,
    pointer: Expr,
    word: Type,
  ) {
    this.word = word;
    this.pointer = this.view(pointer);
  }

  view(pointer: Expr): Expr {
    return convert(pointer, this.call.types.pointerTo(aliasing(this.word)));
  }

  /** The object that an operand points at, seen in the same way. */
  at(index: number): Expr {
    const { call } = this;
    const pointer = call.value(index);
    if (pointer.type.kind !== TypeKind.Pointer) return call.reject(index, "a pointer");
    return checkDereference(call.checker, call.hold(this.view(pointer)), call.position);
  }

  load(order: number): Expr {
    return this.call.node(Builtin.AtomicLoad, this.word, this.pointer, this.call.integer(order));
  }

  /** A store, an exchange or a read-modify-write. */
  write(builtin: Builtin, value: Expr, order: number): Expr {
    const { call } = this;
    const type = builtin === Builtin.AtomicStore ? call.types.void : this.word;
    return call.node(builtin, type, this.pointer, convert(value, this.word), call.integer(order));
  }

  compareExchange(expected: Expr, desired: Expr, order: number): Expr {
    const { call, word } = this;
    const values = [convert(expected, word), convert(desired, word), call.integer(order)];
    return call.node(Builtin.AtomicCompareExchange, word, this.pointer, ...values);
  }
}

function cellOf(call: Expansion, pointer: Expr): Cell | null {
  const { base } = pointer.type;
  const word = call.types.integerOfSize(base.size, isInteger(base) && base.isSigned);
  return word === undefined ? null : new Cell(call, pointer, word);
}

/** The cell of the first operand, which must point at an integer or a pointer. */
function scalarCell(call: Expansion): { cell: Cell; type: Type } | null {
  const pointer = call.value(0);
  const type = pointer.type.base.plain;
  const holdsWord = isInteger(type) || type.kind === TypeKind.Pointer;
  const cell = pointer.type.kind === TypeKind.Pointer && holdsWord ? cellOf(call, pointer) : null;
  if (cell !== null) return { cell, type };
  call.reject(0, "a pointer to an integer or a pointer");
  return null;
}

/** These builtins take integers for pointers, and the reverse, without complaint. */
function operandAs(call: Expansion, index: number, type: Type): Expr {
  const value = call.value(index);
  if (isInteger(value.type) && type.kind === TypeKind.Pointer) return convert(value, type);
  return checkCast(call.checker, type, value, value.position);
}

function readModifyWrite(call: Expansion, cell: Cell, type: Type, order: number): Expr {
  const words = call.stem.split("_");
  const returnsOld = words[0] === "fetch";
  const name = returnsOld ? words[words.length - 1] : words[0];
  const [builtin, operator] = OPERATIONS[name];
  if (type.kind === TypeKind.Bool) return call.reject(0, "a pointer to something other than _Bool");
  const given = operandAs(call, 1, type);
  if (isInvalid(given)) return given;
  if (returnsOld) return convert(cell.write(builtin, given, order), type);
  const value = call.hold(convert(given, cell.word));
  const result = call.binary(operator, cell.write(builtin, value, order), value);
  return convert(name === "nand" ? foldComplement(result, call.position) : result, type);
}

/** Compares with `*expected`, and writes what it found there only if that differs. */
function compareAndUpdate(call: Expansion, cell: Cell, desired: Expr): Expr {
  const { types, position } = call;
  const place = cell.at(1);
  const value = call.hold(desired);
  call.add(call.passed(3, types.bool));
  const order = mergeOrders(orderOf(call, 4), orderOf(call, 5));
  const expected = call.hold(place);
  const found = call.hold(cell.compareExchange(expected, value, order));
  const failure = commaExpr(position, [assignExpr(place, found, position)], call.integer(0));
  const succeeded = call.binary(ExprKind.Equal, found, expected);
  return convert(call.choose(succeeded, call.integer(1), failure), types.bool);
}

/** Objects of other sizes are left to libatomic, which takes a lock. */
function callLibatomic(call: Expansion, size: number): Expr {
  const { checker, types, stem, operands, position } = call;
  const isComparison = stem === "compare_exchange";
  const passed = operands
    .filter((_, index) => !isComparison || index !== 3)
    .map((operand) =>
      checkCast(
        checker,
        isInteger(operand.type) ? types.int : types.voidPointer,
        operand,
        position,
      ),
    );
  passed.unshift(call.integer(size, types.size));
  const type = types.functionOf(
    isComparison ? types.bool : types.void,
    passed.map((each) => each.type),
  );
  return callLibrary(checker, `__atomic_${stem}`, type, passed, position);
}

/** The forms for objects of any type, whose values are passed by pointer. */
function checkGeneric(call: Expansion): Expr {
  const { types, position } = call;
  const pointer = call.value(0);
  if (pointer.type.kind !== TypeKind.Pointer || !isComplete(pointer.type.base)) {
    return call.reject(0, "a pointer to a complete type");
  }
  const cell = cellOf(call, pointer);
  if (cell === null) return callLibatomic(call, pointer.type.base.size);
  const storeTo = (index: number, value: Expr): Expr =>
    convert(assignExpr(cell.at(index), value, position), types.void);
  switch (call.stem) {
    case "load":
      return storeTo(1, cell.load(orderOf(call, 2)));
    case "store":
      return cell.write(Builtin.AtomicStore, cell.at(1), orderOf(call, 2));
    case "exchange":
      return storeTo(2, cell.write(Builtin.AtomicExchange, cell.at(1), orderOf(call, 3)));
    default:
      return compareAndUpdate(call, cell, cell.at(2));
  }
}

function checkScalar(call: Expansion): Expr {
  const found = scalarCell(call);
  if (found === null) return call.checker.invalid(call.position);
  const { cell, type } = found;
  const stem = call.stem.replace(/_n$/, "");
  if (stem === "compare_exchange") return compareAndUpdate(call, cell, operandAs(call, 2, type));
  const order = orderOf(call, call.operands.length - 1);
  switch (stem) {
    case "load":
      return convert(cell.load(order), type);
    case "store":
      return cell.write(Builtin.AtomicStore, operandAs(call, 1, type), order);
    case "exchange":
      return convert(cell.write(Builtin.AtomicExchange, operandAs(call, 1, type), order), type);
    default:
      return readModifyWrite(call, cell, type, order);
  }
}

/** A form such as `__atomic_load_4` is `__atomic_load_n` on an unsigned integer of that size. */
function checkSized(call: Expansion): Expr {
  const { types, operands } = call;
  const word = types.integerOfSize(Number(call.suffix.slice(1)), false) ?? types.error;
  operands[0] = convert(call.passed(0, call.readOnlyPointer), types.pointerTo(word));
  return checkScalar(call);
}

export function checkAtomic(call: Expansion): Expr {
  const { types, stem } = call;
  if (call.suffix !== "") return checkSized(call);
  switch (stem) {
    case "thread_fence":
      return call.node(Builtin.AtomicThreadFence, types.void, call.integer(orderOf(call, 0)));
    case "signal_fence":
      return call.node(Builtin.AtomicSignalFence, types.void, call.integer(orderOf(call, 0)));
    case "always_lock_free":
    case "is_lock_free": {
      // The sizes 1, 2, 4 and 8 are the set bits of this mask.
      const size = call.hold(call.passed(0, types.size));
      const isSmall = call.binary(ExprKind.LessEqual, size, call.integer(8));
      const shift = call.binary(ExprKind.And, size, call.integer(15));
      const bits = call.binary(ExprKind.ShiftRight, call.integer(0b1_0001_0110), shift);
      return convert(call.binary(ExprKind.And, isSmall, bits), types.bool);
    }
    case "test_and_set":
    case "clear": {
      const pointer = call.value(0);
      if (pointer.type.kind !== TypeKind.Pointer) return call.reject(0, "a pointer");
      const flag = new Cell(call, pointer, types.unsignedChar);
      const order = orderOf(call, 1);
      if (stem === "clear") return flag.write(Builtin.AtomicStore, call.integer(0), order);
      return convert(flag.write(Builtin.AtomicExchange, call.integer(1), order), types.bool);
    }
    case "load":
    case "store":
    case "exchange":
    case "compare_exchange":
      return checkGeneric(call);
    default:
      return checkScalar(call);
  }
}

export function checkSync(call: Expansion): Expr {
  const { types, stem } = call;
  if (stem === "synchronize") {
    return call.node(Builtin.AtomicThreadFence, types.void, call.integer(SEQUENTIAL));
  }
  const found = scalarCell(call);
  if (found === null) return call.checker.invalid(call.position);
  const { cell, type } = found;
  switch (stem) {
    case "lock_release":
      return cell.write(Builtin.AtomicStore, call.integer(0), RELEASE);
    case "lock_test_and_set":
      return convert(cell.write(Builtin.AtomicExchange, operandAs(call, 1, type), ACQUIRE), type);
    case "val_compare_and_swap":
    case "bool_compare_and_swap": {
      const expected = call.hold(convert(operandAs(call, 1, type), cell.word));
      const old = cell.compareExchange(expected, operandAs(call, 2, type), SEQUENTIAL);
      if (stem === "val_compare_and_swap") return convert(old, type);
      return convert(call.binary(ExprKind.Equal, old, expected), types.bool);
    }
    default:
      return readModifyWrite(call, cell, type, SEQUENTIAL);
  }
}
