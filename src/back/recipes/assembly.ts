/** Binds the operands of inline assembly by gcc's letters, and writes it with them filled in. */
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import type { AssemblyOperand } from "../../ir/inline-assembly.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Constraint, fixed } from "../machine/constraints.ts";
import type { VirtualRegister } from "../machine/function.ts";
import { classOf, type Register, RegisterClass } from "../machine/registers.ts";
import { addressText, fillTemplate, integerOf, matchingInput } from "../select/assembly.ts";
import { type Holding, inOtherClass, NO_OPERAND, OperandBinder } from "../select/binder.ts";
import { isFloatClass } from "../select/selection.ts";
import type { Cursor } from "./cursor.ts";
import type { RecipeEmitter } from "./emitter.ts";
import type { RecipeSelection } from "./selection.ts";
import { TextSink } from "./sinks.ts";

/** A CPU's letters and names. The texts are undefined for a modifier that does not suit. */
export interface AssemblyDialect {
  /** The constraint for a floating-point register. */
  readonly floatLetter: string;
  /** What an `i32` is held as: a wider type if an output's upper half then needs attention. */
  readonly wordType: Type;
  readonly modifiers: RegExp;
  /** Clobbers that need nothing done. */
  readonly harmlessClobbers: RegExp;
  /** Registers that may not be named at all, and those that only a clobber may name. */
  readonly reserved: readonly Register[];
  readonly clobberOnly: readonly Register[];
  /** Whether one of the CPU's own letters takes this integer constant. */
  takesConstant(letter: string, value: Value): boolean;
  registerNamed(name: string): Register | undefined;
  registerText(register: Register, modifier: string): string | undefined;
  memoryText(base: Register): string;
  /** Undefined where the plain number will do. */
  constantText(number: bigint, modifier: string): string | undefined;
}

/** An `operand` counts from the machine instruction's first. */
type BoundOperand =
  | { readonly kind: "register" | "memory"; readonly operand: number }
  | { readonly kind: "constant"; readonly value: Value };

export class RecipeBinder<Out extends RecipeEmitter> extends OperandBinder<RecipeSelection<Out>> {
  private readonly bound: BoundOperand[] = [];
  private labelOperand = NO_OPERAND;

  constructor(
    selector: RecipeSelection<Out>,
    inst: Value,
    private readonly dialect: AssemblyDialect,
  ) {
    super(selector, inst);
  }

  run(): void {
    const { selector, source } = this;
    source.operands.forEach((operand, index) => {
      this.bound[index] ??= this.bind(operand, index);
    });
    const names = source.clobbers.filter((name) => !this.dialect.harmlessClobbers.test(name));
    for (const register of new Set(names.map((name) => this.registerNamed(name, true)))) {
      if (register === selector.convention.link) selector.plan.makesCalls = true;
      else this.clobber(register);
    }
    this.labelOperand = this.defineLabelChoice();
    selector.append((out, cursor) => this.emit(out, cursor));
    this.attachOperands();
  }

  protected convert(register: VirtualRegister, type: Type): VirtualRegister {
    return this.selector.reinterpret(register, type);
  }

  private bind(operand: AssemblyOperand, index: number): BoundOperand {
    const { selector } = this;
    const value =
      operand.argument < 0 ? NO_VALUE : selector.fn.argument(this.inst, operand.argument);
    if (operand.inMemory)
      return { kind: "memory", operand: this.use(selector.register(value), Constraint.Late) };
    if (operand.result < 0) {
      if (this.takesConstant(operand, value)) return { kind: "constant", value };
      return { kind: "register", operand: this.useInput(value, this.holding(operand)) };
    }
    const bound: BoundOperand = {
      kind: "register",
      operand: this.defineOutput(index, this.holding(operand)),
    };
    const matching = matchingInput(this.source, index);
    if (matching >= 0) this.bound[matching] = bound;
    return bound;
  }

  private takesConstant({ constraint, register }: AssemblyOperand, value: Value): boolean {
    const op = this.selector.fn.op(value);
    if (register !== "") return false;
    if (op === Op.GlobalAddress) return /[isS]/.test(constraint) && !/[rg]/.test(constraint);
    return (
      op === Op.Integer &&
      [...constraint].some(
        (letter) => "ingX".includes(letter) || this.dialect.takesConstant(letter, value),
      )
    );
  }

  private holding({ constraint, register, type }: AssemblyOperand): Holding {
    let place = Constraint.Register;
    let allowsGeneral = /[rgpX]/.test(constraint);
    let allowsFloat = /[gX]/.test(constraint) || constraint.includes(this.dialect.floatLetter);
    if (register !== "") {
      const named = this.registerNamed(register, false);
      place = fixed(named);
      allowsFloat = classOf(named) === RegisterClass.Float;
      allowsGeneral = !allowsFloat;
    }
    const isFloat = isFloatClass(type);
    const isPlain = type !== Type.Void && type !== Type.I128 && !constraint.includes("@");
    if (isPlain && (isFloat ? allowsFloat : allowsGeneral))
      return { type: type === Type.I32 ? this.dialect.wordType : type, place };
    if (!isPlain || type > Type.F64 || !(allowsGeneral || allowsFloat))
      this.fail(`impossible constraint '${constraint}' for this operand of inline assembly`);
    return { type: inOtherClass(type), place };
  }

  private registerNamed(name: string, isClobber: boolean): Register {
    const { dialect, selector } = this;
    const register = dialect.registerNamed(name) ?? this.fail(`unknown register name '${name}'`);
    selector.plan.namedRegisters.push(register);
    if (
      dialect.reserved.includes(register) ||
      (!isClobber && dialect.clobberOnly.includes(register))
    )
      this.fail(`inline assembly cannot use the register '${name}'`);
    return register;
  }

  private emit(out: Out, cursor: Cursor<Out>): void {
    const { source } = this;
    const { fn } = this.selector;
    const { sink } = out;
    const registers = this.machineOperands.map(() => cursor.register());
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
      out.skip(text.split(/[\n;]/).length);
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

  private operandText(
    bound: BoundOperand,
    modifier: string,
    registers: readonly Register[],
  ): string {
    const { dialect } = this;
    const { fn, module } = this.selector;
    if (!dialect.modifiers.test(modifier)) this.fail(`unsupported operand modifier '${modifier}'`);
    if (bound.kind === "constant") {
      if (fn.op(bound.value) === Op.GlobalAddress) return addressText(module, fn, bound.value);
      const number = integerOf(fn, bound.value);
      return dialect.constantText(number, modifier) ?? `${modifier === "n" ? -number : number}`;
    }
    const register = registers[bound.operand];
    if (bound.kind === "memory" || modifier === "a") return dialect.memoryText(register);
    return (
      dialect.registerText(register, modifier) ??
      this.fail(`the modifier '${modifier}' does not suit its operand`)
    );
  }
}
