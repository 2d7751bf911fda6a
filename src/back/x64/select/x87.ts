/**
 * Selects `long double` arithmetic. An `f80` rests in a vector register, and moving one to or from
 * the x87 stack is slow, so a whole expression is one machine instruction: a program in postfix
 * order, whose leaves are the instruction's operands.
 */
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { floatFromNumber } from "../../../ir/softfloat.ts";
import { Type } from "../../../ir/types.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { type Name, NO_NAME, named, Shape, X87_LOAD, X87_STORE } from "../machine.ts";
import { constantIndex } from "./constants.ts";
import type { Selector } from "./selector.ts";

export enum X87Op {
  /** Push the next operand, an integer or a float, with the mnemonic. */
  PushInteger,
  PushFloat,
  /** Push constant number `constant`. */
  PushConstant,
  /** The mnemonic alone, or on the top two of the stack. */
  Plain,
  Binary,
  /** Pop the result with the mnemonic. */
  PopInteger,
  PopFloat,
}

export interface X87Step {
  readonly op: X87Op;
  readonly name: Name;
  readonly constant: number;
}

/** In the order of their ops. AT&T syntax names the two reversed forms the other way round. */
const ARITHMETIC = named("faddp", "fsubrp", "fmulp", "fdivrp", "fchs", "fabs", "fsqrt");
const LOAD_INTEGER = named("fildl", "fildq");
const STORE_INTEGER = named("fistpl", "fistpq");
const LOAD_ZERO = named("fldz");
const LOAD_ONE = named("fld1");
const LOAD_F80 = X87_LOAD + Type.F80 - Type.F32;

/** The stack has eight places, and leaves need registers. */
const DEEPEST = 2;

/** Selects an operation that takes or gives an `f80`. */
export function selectX87(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const type = fn.type(inst);
  const program = new Program(selector);
  if (type === Type.F80) program.compute(inst, 0);
  else program.push(fn.first(inst), 1);
  if (type <= Type.I64) program.add(X87Op.PopInteger, STORE_INTEGER + type - Type.I32);
  else program.add(X87Op.PopFloat, X87_STORE + type - Type.F32);

  const result = selector.register(inst);
  selector.start(
    Shape.X87,
    NO_NAME,
    selector.constant(selector.plan.x87Programs.push(program.steps) - 1),
  );
  code.addFlags(InstructionFlag.Removable);
  code.define(result);
  for (const leaf of program.leaves) code.use(leaf);
}

class Program {
  readonly steps: X87Step[] = [];
  readonly leaves: VirtualRegister[] = [];

  constructor(private readonly selector: Selector) {}

  add(op: X87Op, name: Name, constant = 0): void {
    this.steps.push({ op, name, constant });
  }

  push(value: Value, depth: number): void {
    const { selector } = this;
    const { fn } = selector;
    const op = fn.op(value);
    const isComputed =
      (op >= Op.FAdd && op <= Op.FSqrt) || op === Op.FloatConvert || op === Op.SignedToFloat;
    if (isComputed && depth <= DEEPEST && selector.isOwned(value)) this.compute(value, depth);
    else if (op !== Op.Wide) this.pushLeaf(X87Op.PushFloat, LOAD_F80, value);
    else if (fn.bits(value) === 0n) this.add(X87Op.Plain, LOAD_ZERO);
    else if (fn.bits(value) === floatFromNumber("f80", 1)) this.add(X87Op.Plain, LOAD_ONE);
    else this.add(X87Op.PushConstant, LOAD_F80, constantIndex(selector, value));
  }

  compute(inst: Value, depth: number): void {
    const { fn } = this.selector;
    const op = fn.op(inst);
    const operand = fn.first(inst);
    if (op === Op.SignedToFloat) {
      this.pushLeaf(X87Op.PushInteger, LOAD_INTEGER + fn.type(operand) - Type.I32, operand);
    } else if (op === Op.FloatConvert) {
      this.pushLeaf(X87Op.PushFloat, X87_LOAD + fn.type(operand) - Type.F32, operand);
    } else {
      this.push(operand, depth + 1);
      if (op <= Op.FDiv) this.push(fn.second(inst), depth + 1);
      this.add(op <= Op.FDiv ? X87Op.Binary : X87Op.Plain, ARITHMETIC + op - Op.FAdd);
    }
  }

  private pushLeaf(op: X87Op, name: Name, value: Value): void {
    this.leaves.push(this.selector.register(value));
    this.add(op, name);
  }
}
