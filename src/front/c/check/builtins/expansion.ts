/** One call of a builtin, with shorthand for checking its operands and writing what it means. */
import type { BuiltinFunction } from "../../builtins.ts";
import { builtinExpr, integerExpr } from "../../tree/build.ts";
import type { Builtin } from "../../tree/builtin.ts";
import type { Expr, Integer } from "../../tree/expressions.ts";
import { quoteType } from "../../types/spell.ts";
import type { TypeTable } from "../../types/table.ts";
import { Qualifier, type Type } from "../../types/type.ts";
import { qualified } from "../../types/variants.ts";
import { convertAsIfAssigned, Purpose } from "../assignment.ts";
import type { Checker } from "../checker.ts";
import { rvalue } from "../conversions.ts";
import { requireInteger } from "../evaluate.ts";
import { type BinaryOperator, checkBinary, checkConditional } from "../operators.ts";
import { Sequence } from "../temporaries.ts";

export class Expansion extends Sequence {
  readonly types: TypeTable;
  readonly stem: string;
  readonly suffix: string;

  constructor(
    checker: Checker,
    builtin: BuiltinFunction,
    readonly operands: Expr[],
    position: number,
  ) {
    super(checker, position);
    this.types = checker.types;
    this.stem = builtin.stem;
    this.suffix = builtin.suffix;
  }

  /** The type that any pointer to an object converts to. */
  get readOnlyPointer(): Type {
    const { types } = this;
    return types.pointerTo(qualified(types.void, Qualifier.Const | Qualifier.Volatile));
  }

  value(index: number): Expr {
    return rvalue(this.checker, this.operands[index]);
  }

  /** An operand, converted as if it were passed to a parameter of this type. */
  passed(index: number, type: Type): Expr {
    return convertAsIfAssigned(this.checker, this.operands[index], type, Purpose.Passing);
  }

  /** An operand that must be a constant from `least` to `most`; `least` after an error. */
  constant(index: number, least: number, most: number): number {
    const operand = this.operands[index];
    const value = requireInteger(this.checker, operand) ?? least;
    if (value >= least && value <= most) return Number(value);
    const message = `argument value ${value} is outside the valid range [${least}, ${most}]`;
    this.checker.error(operand.position, message);
    return least;
  }

  /** Reports that an operand is not what `wanted` describes. */
  reject(index: number, wanted: string): Expr {
    const { type, position } = this.operands[index];
    const message = `argument ${index + 1} of this builtin must be ${wanted}, not ${quoteType(type)}`;
    return this.checker.error(position, message);
  }

  integer(value: Integer, type = this.types.int): Expr {
    return integerExpr(type, this.position, value);
  }

  node(builtin: Builtin, type: Type, ...operands: Expr[]): Expr {
    return builtinExpr(type, this.position, builtin, operands);
  }

  binary(operator: BinaryOperator, left: Expr, right: Expr): Expr {
    return checkBinary(this.checker, operator, left, right, this.position);
  }

  choose(condition: Expr, consequent: Expr, otherwise: Expr): Expr {
    return checkConditional(this.checker, condition, consequent, otherwise, this.position);
  }
}
