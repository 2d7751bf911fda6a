/** Binds the operands of inline assembly to registers, memory and immediates, by gcc's letters. */

import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import type { AssemblyOperand, InlineAssembly } from "../../../ir/inline-assembly.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Constraint, fixed } from "../../machine/constraints.ts";
import type { VirtualRegister } from "../../machine/function.ts";
import type { Register } from "../../machine/registers.ts";
import { matchingInput, tiedInput } from "../../select/assembly.ts";
import { type Holding, inOtherClass, OperandBinder } from "../../select/binder.ts";
import { isFloatClass } from "../../select/selection.ts";
import { RegisterClass } from "../instructions/operands.ts";
import { registerName } from "../instructions/registers.ts";
import { Base, MOVD, NO_NAME, Shape } from "../machine.ts";
import { Reg } from "../registers.ts";
import { Address, prepareAddress } from "./addresses.ts";
import type { Selector } from "./selector.ts";

/** An `operand` counts from the machine instruction's first. */
export type BoundOperand =
  | { readonly kind: "register"; readonly operand: number; readonly type: Type }
  | { readonly kind: "constant"; readonly value: Value }
  /** Its `register` is an operand. */
  | { readonly kind: "memory"; readonly address: Address }
  | { readonly kind: "flags"; readonly operand: number; readonly condition: string }
  /** At `depth` on the x87 stack, and otherwise in the vector register of `operand`. */
  | X87Operand;

export interface X87Operand {
  readonly kind: "x87";
  readonly operand: number;
  readonly type: Type;
  readonly depth: number;
}

export interface BoundAssembly {
  readonly source: InlineAssembly;
  readonly operands: readonly BoundOperand[];
  /** What to push first, and how many of those the assembly leaves under its outputs. */
  readonly x87Inputs: readonly X87Operand[];
  readonly x87Leftovers: number;
  /** The operand that says which label was taken, if there are labels. */
  readonly labelOperand: number;
}

const ANY = -1;
const FIXED_LETTERS: Readonly<Record<string, Register>> = {
  a: Reg.Rax,
  A: Reg.Rax,
  b: Reg.Rbx,
  c: Reg.Rcx,
  d: Reg.Rdx,
  S: Reg.Rsi,
  D: Reg.Rdi,
  z: Reg.Xmm0,
};
/** gcc lets a register be named by its own number for it. */
const NUMBERED_REGISTERS = [Reg.Rax, Reg.Rdx, Reg.Rcx, Reg.Rbx, Reg.Rsi, Reg.Rdi, Reg.Rbp];
/** The constants that each letter takes. */
const RANGES: Readonly<Record<string, readonly [number, number]>> = {
  I: [0, 31],
  J: [0, 63],
  K: [-128, 127],
  L: [0xff, 0xffff],
  M: [0, 3],
  N: [0, 255],
  O: [0, 127],
  e: [-(2 ** 31), 2 ** 31],
  g: [-(2 ** 31), 2 ** 31],
  Z: [0, 2 ** 31],
};

export function selectAssembly(selector: Selector, inst: Value): void {
  new Binder(selector, inst).run();
}

class Binder extends OperandBinder<Selector> {
  private readonly bound: BoundOperand[] = [];
  private readonly x87Inputs: X87Operand[] = [];
  private readonly taken = new Set<Register>();

  run(): void {
    const { selector, source } = this;
    const { plan } = selector;
    const clobbered = source.clobbers.flatMap((name) => this.clobberedRegister(name));
    for (const register of clobbered) this.taken.add(register);
    for (const operand of source.operands) this.taken.add(this.fixedRegister(operand));
    source.operands.forEach((operand, index) => {
      this.bound[index] ??= this.bind(operand, index);
    });
    for (const register of new Set(clobbered)) this.clobber(register);
    const labelOperand = this.defineLabelChoice();

    const consumed = source.clobbers.filter((name) => /^%?st(\([01]\))?$/.test(name)).length;
    const outputs = this.bound.filter(
      (operand, at) =>
        operand.kind === "x87" && tiedInput(this.selector.fn, this.inst, at) !== NO_VALUE,
    );
    const x87Leftovers = Math.max(this.x87Inputs.length - outputs.length - consumed, 0);
    const x87Inputs = this.x87Inputs.sort((a, b) => b.depth - a.depth);
    const index = plan.assemblies.push({
      source,
      operands: this.bound,
      x87Inputs,
      x87Leftovers,
      labelOperand,
    });
    selector.start(Shape.Assembly, NO_NAME, selector.constant(index - 1));
    this.attachOperands();
  }

  protected convert(register: VirtualRegister, type: Type): VirtualRegister {
    return this.selector.derive(MOVD + 1, type, register);
  }

  private bind(operand: AssemblyOperand, index: number): BoundOperand {
    const { selector, inst } = this;
    const { fn } = selector;
    const value = operand.argument < 0 ? NO_VALUE : fn.argument(inst, operand.argument);
    if (operand.inMemory) return this.bindMemory(value);
    if (operand.result >= 0) return this.bindOutput(operand, index);
    if (this.takesConstant(operand, value)) return { kind: "constant", value };
    const depth = this.x87Depth(operand);
    if (depth !== ANY) return this.pushInput(value, depth);
    const holding = this.holding(operand);
    return { kind: "register", operand: this.useInput(value, holding), type: holding.type };
  }

  private bindOutput(operand: AssemblyOperand, index: number): BoundOperand {
    const flag = /@cc(\w+)/.exec(operand.constraint);
    if (flag !== null) {
      const at = this.defineResult(operand.result, operand.type, Constraint.Register);
      return { kind: "flags", operand: at, condition: flag[1] };
    }
    const input = tiedInput(this.selector.fn, this.inst, index);
    const depth = this.x87Depth(operand);
    let bound: BoundOperand;
    if (depth !== ANY) {
      const at = this.defineResult(operand.result, operand.type, Constraint.Register);
      bound = { kind: "x87", operand: at, type: operand.type, depth };
      if (input !== NO_VALUE) this.pushInput(input, depth);
    } else {
      const holding = this.holding(operand);
      bound = { kind: "register", operand: this.defineOutput(index, holding), type: holding.type };
    }
    const matching = matchingInput(this.source, index);
    if (matching >= 0) {
      const { type } = this.source.operands[matching];
      const isSameClass =
        bound.kind === "register" && isFloatClass(type) === isFloatClass(bound.type);
      this.bound[matching] = isSameClass ? { ...bound, kind: "register", type } : bound;
    }
    return bound;
  }

  private bindMemory(pointer: Value): BoundOperand {
    const { selector } = this;
    prepareAddress(selector, pointer, 0);
    const address = Object.assign(new Address(), selector.address);
    if (address.base === Base.Register)
      address.register = this.use(address.register, Constraint.Late);
    return { kind: "memory", address };
  }

  private pushInput(value: Value, depth: number): X87Operand {
    const { selector } = this;
    const operand = this.use(selector.register(value), Constraint.Register);
    const input: X87Operand = { kind: "x87", operand, type: selector.fn.type(value), depth };
    this.x87Inputs.push(input);
    return input;
  }

  private takesConstant({ constraint, register }: AssemblyOperand, value: Value): boolean {
    const { fn } = this.selector;
    if (register !== "") return false;
    const allowsRegister = /[rqRQlgxvXabcdSD]/.test(constraint);
    if (fn.op(value) === Op.GlobalAddress) return /[is]/.test(constraint) && !allowsRegister;
    if (fn.op(value) !== Op.Integer) return false;
    if (/[inX]/.test(constraint) && (fn.isSmallInteger(value) || !allowsRegister)) return true;
    const fits = (letter: string): boolean =>
      letter in RANGES && fn.low(value) >= RANGES[letter][0] && fn.low(value) <= RANGES[letter][1];
    return fn.isSmallInteger(value) && [...constraint].some(fits);
  }

  private x87Depth({ constraint }: AssemblyOperand): number {
    if (/[rgx]/.test(constraint) || !/[tuf]/.test(constraint)) return ANY;
    if (!constraint.includes("f")) return constraint.includes("t") ? 0 : 1;
    const named = this.source.operands.filter((other) => /[tu]/.test(other.constraint)).length;
    return Math.max(Math.min(named, 2), this.x87Inputs.length);
  }

  private holding(operand: AssemblyOperand): Holding {
    const { constraint } = operand;
    let register = this.fixedRegister(operand);
    if (register === ANY && /Q/.test(constraint)) {
      register = [Reg.Rax, Reg.Rdx, Reg.Rcx, Reg.Rbx].find((one) => !this.taken.has(one)) ?? ANY;
      this.taken.add(register);
    }
    const allowsGeneral = register === ANY ? /[rqRlgpX]/.test(constraint) : register < Reg.Xmm0;
    const allowsVector = register === ANY ? /[xvX]/.test(constraint) : register >= Reg.Xmm0;
    const isFloat = isFloatClass(operand.type);
    const isAtHome = isFloat
      ? allowsVector || (operand.type >= Type.F80 && /g/.test(constraint))
      : allowsGeneral;
    const canCross = (isFloat ? allowsGeneral : allowsVector) && operand.type <= Type.F64;
    if (operand.type === Type.Void || operand.type === Type.I128 || (!isAtHome && !canCross)) {
      this.fail(`impossible constraint '${constraint}' for this operand of inline assembly`);
    }
    return {
      type: isAtHome ? operand.type : inOtherClass(operand.type),
      place: register === ANY ? Constraint.Register : fixed(register),
    };
  }

  private fixedRegister({ constraint, register, inMemory }: AssemblyOperand): Register {
    if (inMemory || constraint.includes("@")) return ANY;
    if (register !== "")
      return registerNamed(register) ?? this.fail(`unknown register name '${register}'`);
    const letters = constraint.replace(/\[\w+\]/, "");
    if (/[rqRlgxv]/.test(letters)) return ANY;
    const letter = [...letters].find((one) => one in FIXED_LETTERS);
    return letter === undefined ? ANY : FIXED_LETTERS[letter];
  }

  private clobberedRegister(name: string): Register[] {
    if (/^%?(memory|cc|flags|dirflag|fpsr|fpcr|st(\(\d\))?|mm\d|k\d|[re]?sp)$/.test(name))
      return [];
    return [
      registerNamed(name) ?? this.fail(`unknown register name '${name}' in the clobber list`),
    ];
  }
}

function registerNamed(spelling: string): Register | undefined {
  if (/^[0-6]$/.test(spelling)) return NUMBERED_REGISTERS[Number(spelling)];
  const name = spelling.replace(/^%/, "").replace(/^ymm/, "xmm");
  for (let number = 0; number < 16; number++) {
    if (name === `xmm${number}`) return Reg.Xmm0 + number;
    const widths = [RegisterClass.Byte, RegisterClass.Word, RegisterClass.Long, RegisterClass.Quad];
    if (widths.some((width) => registerName(width + number) === name)) return number;
  }
  return undefined;
}
