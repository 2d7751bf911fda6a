/**
 * Gives the register operands of inline assembly their machine operands. A CPU decides from the
 * constraint letters how each is held; tying, early clobbers and moves between the two classes of
 * register are the same everywhere.
 */
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import type { InlineAssembly } from "../../ir/inline-assembly.ts";
import { Type } from "../../ir/types.ts";
import { QuernError } from "../../source/error.ts";
import { Constraint, fixed } from "../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../machine/function.ts";
import { classOf, type Register, RegisterClass } from "../machine/registers.ts";
import { resultsOf, tiedInput } from "./assembly.ts";
import { isFloatClass, type Selection } from "./selection.ts";

export const NO_OPERAND = -1;

/** How an operand is to be held: a type of the right class, and any register or a fixed one. */
export interface Holding {
  readonly type: Type;
  readonly place: Constraint;
}

/** The type that holds the same bits in the other class of register. */
export function inOtherClass(type: Type): Type {
  if (isFloatClass(type)) return type === Type.F32 ? Type.I32 : Type.I64;
  return type <= Type.I32 ? Type.F32 : Type.F64;
}

/** Methods that add a machine operand return its number, counting from the instruction's first. */
export abstract class OperandBinder<Selector extends Selection> {
  protected readonly source: InlineAssembly;
  protected readonly machineOperands: [VirtualRegister, Constraint][] = [];
  private readonly results: Map<number, Value>;
  /** Outputs that are held as another type than their own. */
  private readonly conversions: [Value, VirtualRegister][] = [];

  constructor(
    protected readonly selector: Selector,
    protected readonly inst: Value,
  ) {
    this.source = selector.fn.assembly(inst);
    this.results = resultsOf(selector.fn, inst);
  }

  /** The same bits in a new register of the type. */
  protected abstract convert(register: VirtualRegister, type: Type): VirtualRegister;

  protected useInput(value: Value, { type, place }: Holding): number {
    // An output that is tied and also written early must not share its register with an equal input.
    const isExposed =
      place === Constraint.Register &&
      this.source.operands.some((other) => other.constraint.includes("&"));
    return this.use(this.heldAs(value, type), isExposed ? Constraint.Late : place);
  }

  protected defineOutput(index: number, { type, place }: Holding): number {
    const { result, constraint } = this.source.operands[index];
    const input = tiedInput(this.selector.fn, this.inst, index);
    if (input === NO_VALUE)
      return this.defineResult(
        result,
        type,
        constraint.includes("&") ? place | Constraint.Early : place,
      );
    const held = this.heldAs(input, type);
    const at = this.defineResult(
      result,
      type,
      place === Constraint.Register ? Constraint.Tied : place,
    );
    this.use(held, place);
    return at;
  }

  protected defineResult(index: number, type: Type, constraint: Constraint): number {
    const { selector } = this;
    const result = this.results.get(index);
    const isDirect = result !== undefined && selector.fn.type(result) === type;
    const register = isDirect ? selector.register(result) : selector.newRegister(type);
    if (result !== undefined && !isDirect) this.conversions.push([result, register]);
    return this.use(register, constraint | Constraint.Definition);
  }

  protected clobber(register: Register): void {
    const type = classOf(register) === RegisterClass.Float ? Type.F64 : Type.I64;
    const constraint = fixed(register) | Constraint.Early | Constraint.Definition;
    this.use(this.selector.newRegister(type), constraint);
  }

  /** The operand that says which label was taken, if there are labels. */
  protected defineLabelChoice(): number {
    const { labels, operands } = this.source;
    if (labels.length === 0) return NO_OPERAND;
    const resultCount = operands.filter((operand) => operand.result >= 0).length;
    return this.defineResult(resultCount, Type.I32, Constraint.Early);
  }

  protected use(register: VirtualRegister, constraint: Constraint): number {
    return this.machineOperands.push([register, constraint]) - 1;
  }

  /** Gives the operands to the instruction just appended. */
  protected attachOperands(): void {
    const { selector } = this;
    selector.code.addFlags(InstructionFlag.NeedsFrame);
    for (const [register, constraint] of this.machineOperands)
      selector.code.use(register, constraint);
    for (const [value, register] of this.conversions)
      selector.alias(value, this.convert(register, selector.fn.type(value)));
  }

  protected fail(message: string): never {
    throw new QuernError(message, this.selector.fn.position(this.inst));
  }

  private heldAs(value: Value, type: Type): VirtualRegister {
    const register = this.selector.register(value);
    const isSameClass = isFloatClass(this.selector.fn.type(value)) === isFloatClass(type);
    return isSameClass ? register : this.convert(register, type);
  }
}
