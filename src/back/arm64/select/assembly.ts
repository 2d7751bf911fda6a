/** Binds the operands of inline assembly by gcc's letters, and writes it with them filled in. */
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import type { AssemblyOperand, InlineAssembly } from "../../../ir/inline-assembly.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { QuernError } from "../../../source/error.ts";
import { Constraint, fixed } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import type { Register } from "../../machine/registers.ts";
import {
  addressText,
  fillTemplate,
  integerOf,
  matchingInput,
  resultsOf,
  tiedInput,
} from "../../select/assembly.ts";
import { isFloatClass } from "../../select/selection.ts";
import type { Cursor } from "../emit/cursor.ts";
import type { Emitter } from "../emit/emitter.ts";
import { TextSink } from "../emit/sinks.ts";
import { FRAME_POINTER, LINK, V0 } from "../registers.ts";
import { upperHalf } from "./constants.ts";
import type { Selector } from "./selector.ts";

/** An `operand` counts from the machine instruction's first. */
type BoundOperand =
  | { readonly kind: "general" | "vector" | "memory"; readonly operand: number }
  | { readonly kind: "constant"; readonly value: Value };

/** For each letter, an instruction that holds the constants that it takes. */
const CONSTANT_LETTERS: Readonly<Record<string, readonly [string, string]>> = {
  K: ["tst", "w,#"],
  L: ["tst", "x,#"],
  M: ["mov", "w,#"],
  N: ["mov", "x,#"],
};

export function selectAssembly(selector: Selector, inst: Value): void {
  new Binder(selector, inst).run();
}

class Binder {
  private readonly source: InlineAssembly;
  private readonly results: Map<number, Value>;
  private readonly machineOperands: [VirtualRegister, Constraint][] = [];
  private readonly bound: BoundOperand[] = [];
  /** Outputs that come in the other class of register than their type's. */
  private readonly crossings: [Value, VirtualRegister][] = [];
  /** The operand that says which label was taken, if there are labels. */
  private labelOperand = -1;

  constructor(
    private readonly selector: Selector,
    private readonly inst: Value,
  ) {
    this.source = selector.fn.assembly(inst);
    this.results = resultsOf(selector.fn, inst);
  }

  run(): void {
    const { selector, source } = this;
    source.operands.forEach((operand, index) => {
      this.bound[index] ??= this.bind(operand, index);
    });
    for (const name of new Set(source.clobbers)) this.clobber(name);
    if (source.labels.length > 0) {
      const resultCount = source.operands.filter((operand) => operand.result >= 0).length;
      this.labelOperand = this.define(resultCount, Type.I32, Constraint.Early);
    }
    selector.append((out, cursor) => this.emit(out, cursor), InstructionFlag.NeedsFrame);
    for (const [register, constraint] of this.machineOperands)
      selector.code.use(register, constraint);
    for (const [value, register] of this.crossings)
      selector.alias(value, this.cross(register, selector.fn.type(value)));
  }

  private bind(operand: AssemblyOperand, index: number): BoundOperand {
    const { selector, inst, source } = this;
    const { fn } = selector;
    const value = operand.argument < 0 ? NO_VALUE : fn.argument(inst, operand.argument);
    if (operand.inMemory)
      return { kind: "memory", operand: this.add(selector.register(value), Constraint.Late) };
    if (operand.result < 0 && this.takesConstant(operand, value))
      return { kind: "constant", value };

    const type = this.heldType(operand);
    const kind = isFloatClass(type) ? "vector" : "general";
    const place =
      operand.register === "" ? Constraint.Register : fixed(this.registerNamed(operand.register));
    const isFree = place === Constraint.Register;
    const held = (input: Value): VirtualRegister => {
      const register = selector.register(input);
      return isFloatClass(fn.type(input)) === isFloatClass(type)
        ? register
        : this.cross(register, type);
    };
    if (operand.result < 0) {
      // An output that is tied and also written early must not share its register with an equal input.
      const isExposed = isFree && source.operands.some((other) => other.constraint.includes("&"));
      return { kind, operand: this.add(held(value), isExposed ? Constraint.Late : place) };
    }
    const input = tiedInput(fn, inst, index);
    const early = operand.constraint.includes("&") ? Constraint.Early : 0;
    const timing = input === NO_VALUE ? early : isFree ? Constraint.Tied : 0;
    const bound: BoundOperand = {
      kind,
      operand: this.define(operand.result, type, place | timing),
    };
    if (input !== NO_VALUE) this.add(held(input), place);
    const matching = matchingInput(source, index);
    if (matching >= 0) this.bound[matching] = bound;
    return bound;
  }

  private takesConstant({ constraint, register }: AssemblyOperand, value: Value): boolean {
    const { fn, out } = this.selector;
    if (register !== "") return false;
    if (fn.op(value) === Op.GlobalAddress)
      return /[isS]/.test(constraint) && !/[rg]/.test(constraint);
    if (fn.op(value) !== Op.Integer) return false;
    const low = fn.low(value);
    return [...constraint].some((letter) => {
      if (letter in CONSTANT_LETTERS)
        return out.fits(...CONSTANT_LETTERS[letter], 0, low, upperHalf(fn, value));
      if (letter === "Z") return fn.isInteger(value, 0);
      if (letter !== "I" && letter !== "J") return "ingX".includes(letter);
      const isSignRight = letter === "I" ? low >= 0 : low <= 0;
      return fn.isSmallInteger(value) && isSignRight && out.fits("cmp", "x,#", 0, low);
    });
  }

  /** A type of the class of register that the operand is to be in. */
  private heldType({ constraint, register, type }: AssemblyOperand): Type {
    const isNamedVector = register !== "" && this.registerNamed(register) >= V0;
    const allowsGeneral = register === "" ? /[rgpX]/.test(constraint) : !isNamedVector;
    const allowsVector = register === "" ? /[wgX]/.test(constraint) : isNamedVector;
    const isFloat = isFloatClass(type);
    const isPlain = type !== Type.Void && type !== Type.I128 && !constraint.includes("@");
    if (isPlain && (isFloat ? allowsVector : allowsGeneral)) return type;
    if (!isPlain || type > Type.F64 || !(allowsGeneral || allowsVector))
      this.fail(`impossible constraint '${constraint}' for this operand of inline assembly`);
    return isFloat ? Type.I64 : Type.F64;
  }

  private cross(register: VirtualRegister, type: Type): VirtualRegister {
    return this.selector.derive(type, "fmov", isFloatClass(type) ? "d,x" : "x,d", register);
  }

  private clobber(name: string): void {
    if (/^(memory|cc|sp|fpsr|fpcr)$/.test(name)) return;
    const register = this.registerNamed(name, true);
    if (register === LINK) {
      this.selector.plan.makesCalls = true;
      return;
    }
    const scratch = this.selector.newRegister(register >= V0 ? Type.F64 : Type.I64);
    this.add(scratch, fixed(register) | Constraint.Early | Constraint.Definition);
  }

  private registerNamed(name: string, isClobber = false): Register {
    const match = /^(?:([xwr])|[vqdshb])(\d|[12]\d|3[01])$/.exec(name === "lr" ? "x30" : name);
    if (match === null) this.fail(`unknown register name '${name}'`);
    const register = Number(match[2]) + (match[1] === undefined ? V0 : 0);
    this.selector.plan.namedRegisters.push(register);
    const isReserved =
      register >= FRAME_POINTER && register < V0 && !(isClobber && register === LINK);
    if (isReserved) this.fail(`inline assembly cannot use the register '${name}'`);
    return register;
  }

  private define(index: number, type: Type, constraint: Constraint): number {
    const { selector } = this;
    const result = this.results.get(index);
    const isDirect = result !== undefined && selector.fn.type(result) === type;
    const register = isDirect ? selector.register(result) : selector.newRegister(type);
    if (result !== undefined && !isDirect) this.crossings.push([result, register]);
    return this.add(register, constraint | Constraint.Definition);
  }

  private add(register: VirtualRegister, constraint: Constraint): number {
    return this.machineOperands.push([register, constraint]) - 1;
  }

  private emit(out: Emitter, cursor: Cursor): void {
    const { source } = this;
    const { fn } = this.selector;
    const { sink } = out;
    const registers = this.machineOperands.map(() => cursor.next());
    const labels = source.labels.map(() => out.newLabel());
    if (labels.length > 0) out.constant(registers[this.labelOperand], 0, 0);
    // A module is only made as bytes if all its assembly is blank.
    if (sink instanceof TextSink && source.template.trim() !== "") {
      const text = fillTemplate(source, {
        position: fn.position(this.inst),
        global: fn.global,
        serial: cursor.assemblies++,
        hasDialects: false,
        operandText: (index, modifier) => this.operandText(this.bound[index], modifier, registers),
        labelName: (index) => sink.labelName(labels[index]),
      });
      out.skip(text.split(/[\n;]/).length * 4);
      sink.verbatim(text);
    }
    if (labels.length === 0) return;
    const end = out.newLabel();
    labels.forEach((label, index) => {
      out.jump(end);
      out.bind(label);
      out.constant(registers[this.labelOperand], index + 1, 0);
    });
    out.bind(end);
  }

  private operandText(bound: BoundOperand, modifier: string, registers: readonly number[]): string {
    const { fn, module } = this.selector;
    if (!/^[wxbhsdqcna]?$/.test(modifier)) this.fail(`unsupported operand modifier '${modifier}'`);
    if (bound.kind === "constant") {
      if (fn.op(bound.value) === Op.GlobalAddress) return addressText(module, fn, bound.value);
      const number = integerOf(fn, bound.value);
      if (number === 0n && /[wx]/.test(modifier)) return `${modifier}zr`;
      return `${modifier === "n" ? -number : number}`;
    }
    const register = registers[bound.operand];
    if (bound.kind === "memory" || modifier === "a") return `[x${register}]`;
    const banks = bound.kind === "general" ? "xw" : "vbhsdq";
    if (!banks.includes(modifier))
      this.fail(`the modifier '${modifier}' does not suit its operand`);
    return `${modifier || banks[0]}${register}`;
  }

  private fail(message: string): never {
    throw new QuernError(message, this.selector.fn.position(this.inst));
  }
}
