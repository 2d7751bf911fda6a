/** Hidden locals, for spelling a construct in simpler expressions without repeating its effects. */
import { assignExpr, commaExpr, localExpr, unaryExpr } from "../tree/build.ts";
import type { Initializer } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import type { Member, Type } from "../types/type.ts";
import type { Checker } from "./checker.ts";
import { convert, isConstant } from "./fold.ts";

/** A run of expressions that are evaluated in order, before a result that may use their values. */
export class Sequence {
  private readonly effects: Expr[] = [];

  constructor(
    readonly checker: Checker,
    readonly position: number,
  ) {}

  add(effect: Expr): void {
    if (!isConstant(effect)) this.effects.push(effect);
  }

  /** Evaluates `value` now, and returns an expression for it that may be used many times. */
  hold(value: Expr): Expr {
    if (isConstant(value)) return value;
    const { position } = this;
    const temporary = localExpr(this.checker.addLocal("", position, value.type.plain), position);
    this.effects.push(assignExpr(temporary, value, position));
    return temporary;
  }

  finish(result: Expr): Expr {
    return commaExpr(this.position, this.effects, result);
  }
}

/** A value of an aggregate or vector type, built from parts. */
export function aggregateOf(
  checker: Checker,
  type: Type,
  position: number,
  initializer: Initializer,
): Expr {
  const local = checker.addLocal("", position, type);
  const literal: Expr = { kind: ExprKind.CompoundLiteral, type, position, local, initializer };
  return unaryExpr(ExprKind.Convert, type, position, literal);
}

/** A union that holds `value` as `member`. */
export function unionOf(checker: Checker, type: Type, member: Member, value: Expr): Expr {
  const entries = [{ offset: 0, bitField: member.bitField, value: convert(value, member.type) }];
  const zeroFill = member.type.size < type.size || member.bitField !== null;
  return aggregateOf(checker, type.plain, value.position, { zeroFill, entries });
}
