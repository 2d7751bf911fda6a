/**
 * The registers and memory accesses of a routine that is being built. Scalars whose address is never
 * taken live in registers, which are handed out as a stack: a scope's variables, and above them a
 * statement's temporaries. A struct is copied a scalar at a time.
 */
import type { Local } from "../../front/c/tree/declarations.ts";
import type { Expr } from "../../front/c/tree/expressions.ts";
import { type Statement, StatementKind } from "../../front/c/tree/statements.ts";
import { isVolatile, type Type, TypeKind } from "../../front/c/types/type.ts";
import { FlowBuilder } from "../flow/builder.ts";
import { isAggregate, rangeOf, scalarsOf } from "./layout.ts";
import {
  type Binding,
  Instruction,
  NO_REGISTER,
  Op,
  type Operand,
  type RoutineBlock,
  type Test,
} from "./routine.ts";
import { Value } from "./values.ts";

/** A place in memory. `name` is that of the pointer by which it is reached. */
export interface Place {
  readonly base: Operand;
  readonly offset: number;
  readonly size: number;
  readonly name: string;
}

export function isInRegister({ type, isAddressTaken }: Local): boolean {
  return !isAddressTaken && !isAggregate(type) && !isVolatile(type);
}

export abstract class Emitter extends FlowBuilder<Instruction, Test> {
  protected readonly heights: number[] = [];
  protected readonly bindings: (Binding | null)[] = [];
  protected readonly constants: Value[] = [];
  private readonly constantOperands = new Map<number, Operand>();
  protected readonly variables = new Map<Local, Binding>();
  protected binding: Binding | null = null;
  protected height = 0;
  protected isReturning = false;

  protected override start(block: RoutineBlock): void {
    super.start(block);
    this.heights.push(this.height);
    this.bindings.push(this.binding);
  }

  protected override statement(statement: Statement): void {
    const { height, binding } = this;
    super.statement(statement);
    if (statement.kind === StatementKind.Declare) return;
    this.height = height;
    this.binding = binding;
  }

  protected endLife(local: Local, position: number): void {
    if (this.isReturning || local.name === "") return;
    const register = this.variables.get(local)?.register;
    if (register === undefined) this.markLife(Op.Expire, local, position);
    this.sweep(register ?? this.height, position);
  }

  protected add(op: Op, position: number, first: Operand = 0, second: Operand = 0): Instruction {
    const instruction = new Instruction(op, position);
    instruction.first = first;
    instruction.second = second;
    this.emit(instruction);
    return instruction;
  }

  /** Adds an instruction that gives a value of the type of `expr`, in a new register. */
  protected compute(
    op: Op,
    expr: Pick<Expr, "type" | "position">,
    first = 0,
    second = 0,
  ): Instruction {
    const { type, position } = expr;
    const instruction = this.add(op, position, first, second);
    instruction.result = this.height++;
    instruction.size = type.size;
    instruction.range = rangeOf(type);
    instruction.isPointer = type.kind === TypeKind.Pointer;
    return instruction;
  }

  protected markLife(op: Op, { index, name }: Local, position: number): void {
    const instruction = this.add(op, position);
    instruction.number = index;
    instruction.name = name;
  }

  protected sweep(height: number, position: number): void {
    this.add(Op.Sweep, position).number = height;
  }

  protected constant(number: number): Operand {
    let operand = this.constantOperands.get(number);
    if (operand === undefined) {
      operand = ~(this.constants.push(new Value(null, number)) - 1);
      this.constantOperands.set(number, operand);
    }
    return operand;
  }

  protected bind(local: Local): void {
    const block = this.blocks.length - 1;
    this.binding = { outer: this.binding, register: this.height++, lastBlock: block };
    this.variables.set(local, this.binding);
  }

  /** `NO_REGISTER` for a variable in memory. That of a struct parameter holds its address. */
  protected registerOf(local: Local): number {
    const binding = this.variables.get(local);
    if (binding === undefined) return NO_REGISTER;
    binding.lastBlock = this.blocks.length - 1;
    return binding.register;
  }

  protected placeOfLocal(local: Local): Place {
    let base = this.registerOf(local);
    if (base === NO_REGISTER) {
      const instruction = this.compute(Op.Variable, local);
      instruction.number = local.index;
      instruction.name = local.name;
      base = instruction.result;
    }
    return { base, offset: 0, size: local.type.size, name: "" };
  }

  protected addressOf({ base, offset }: Place, expr: Expr): Operand {
    if (offset === 0) return base;
    const instruction = this.compute(Op.Index, expr, base, this.constant(offset));
    instruction.number = 1;
    return instruction.result;
  }

  protected access(
    instruction: Instruction,
    { offset, size, name }: Place,
    type: Type,
  ): Instruction {
    instruction.number = offset;
    instruction.size = size;
    instruction.name = name;
    instruction.isUnsteady = isVolatile(type);
    return instruction;
  }

  protected load(place: Place, type: Type, position: number): Operand {
    return this.access(this.compute(Op.Load, { type, position }, place.base), place, type).result;
  }

  protected store(
    place: Place,
    type: Type,
    value: Operand,
    position: number,
    target: string,
  ): void {
    if (!isAggregate(type)) {
      this.access(this.add(Op.Store, position, place.base, value), place, type).target = target;
      return;
    }
    const scalars = scalarsOf(type);
    if (scalars === null) {
      this.add(Op.Share, position, value);
      this.add(Op.Blur, position, place.base).name = place.name;
      return;
    }
    const { height } = this;
    for (const { offset, size, type: scalar } of scalars) {
      const part = this.load({ base: value, offset, size, name: "" }, scalar, position);
      this.store({ ...place, offset: place.offset + offset, size }, scalar, part, position, "");
      this.height = height;
    }
  }

  protected copyTo(local: Local, value: Operand, position: number): void {
    const instruction = this.add(Op.Copy, position, value);
    instruction.result = this.registerOf(local);
    instruction.target = local.name;
  }
}
