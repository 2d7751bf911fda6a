/** Warns where control can reach the end of a function that has to return a value. */
import { directCallee } from "../check/calls.ts";
import { truthOf } from "../check/fold.ts";
import { Builtin } from "../tree/builtin.ts";
import { Attribute, type FunctionDefinition, type Global } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import {
  type IfStatement,
  type LoopStatement,
  type Statement,
  StatementKind,
  type SwitchStatement,
} from "../tree/statements.ts";
import { TypeKind } from "../types/type.ts";
import type { WarningContext } from "./warn.ts";

function conditionOf(expr: Expr | null): boolean | null {
  if (expr === null) return true;
  return truthOf(expr.kind === ExprKind.Local ? (expr.local.constant ?? expr) : expr);
}

/** Each method takes whether the start of a construct can be reached, and tells of its end. */
class Reachability {
  private hasBreak = false;
  private hasContinue = false;

  afterAll(statements: readonly Statement[], isReached: boolean): boolean {
    return statements.reduce((reached, statement) => this.after(statement, reached), isReached);
  }

  private after(statement: Statement, isReached: boolean): boolean {
    switch (statement.kind) {
      case StatementKind.Expression:
        return isReached && this.finishes(statement.expr);
      case StatementKind.Block:
        return this.afterAll(statement.statements, isReached);
      case StatementKind.If:
        return this.afterIf(statement, isReached);
      case StatementKind.Loop:
        return this.afterLoop(statement, isReached);
      case StatementKind.Switch:
        return isReached && this.afterSwitch(statement);
      case StatementKind.Label:
        return isReached || statement.label.isReferenced;
      case StatementKind.Break:
        this.hasBreak ||= isReached;
        return false;
      case StatementKind.Continue:
        this.hasContinue ||= isReached;
        return false;
      case StatementKind.Declare:
      case StatementKind.Asm:
        return isReached;
      default:
        return false;
    }
  }

  private afterIf(first: IfStatement, isReached: boolean): boolean {
    let ends = false;
    let reachesNext = isReached;
    let next: Statement | null = first;
    for (; next?.kind === StatementKind.If; next = next.otherwise) {
      const truth = conditionOf(next.condition);
      ends = this.after(next.consequent, reachesNext && truth !== false) || ends;
      reachesNext &&= truth !== true;
    }
    return (next === null ? reachesNext : this.after(next, reachesNext)) || ends;
  }

  private afterLoop(loop: LoopStatement, isReached: boolean): boolean {
    const { hasBreak, hasContinue } = this;
    const truth = conditionOf(loop.condition);
    this.hasBreak = false;
    this.hasContinue = false;
    const bodyEnds = this.after(loop.body, isReached && !(loop.testsFirst && truth === false));
    const reachesTest = bodyEnds || this.hasContinue || (isReached && loop.testsFirst);
    const ends = this.hasBreak || (reachesTest && truth !== true);
    this.hasBreak = hasBreak;
    this.hasContinue = hasContinue;
    return ends;
  }

  private afterSwitch(statement: SwitchStatement): boolean {
    const { hasBreak } = this;
    this.hasBreak = false;
    const ends = this.after(statement.body, false) || this.hasBreak;
    this.hasBreak = hasBreak;
    // Cases may cover every value that can occur, of a masked or narrow operand.
    const { kind } = statement.value;
    const mayBeCovered =
      kind === ExprKind.And || kind === ExprKind.Integer || kind === ExprKind.Remainder;
    return ends || (statement.defaultLabel === null && !mayBeCovered);
  }

  private finishes(expr: Expr): boolean {
    switch (expr.kind) {
      case ExprKind.Call: {
        // A pointer may have been declared `noreturn`, which its type does not record.
        const callee = directCallee(expr.callee);
        if (callee === null) return expr.type.kind !== TypeKind.Void;
        return (callee.attributes & Attribute.NoReturn) === 0;
      }
      case ExprKind.Builtin:
        return expr.builtin !== Builtin.Unreachable && expr.builtin !== Builtin.Trap;
      case ExprKind.Convert:
        return this.finishes(expr.operand);
      case ExprKind.Comma:
        return expr.effects.every((effect) => this.finishes(effect)) && this.finishes(expr.value);
      case ExprKind.Conditional:
        return this.finishes(expr.consequent) || this.finishes(expr.otherwise);
      case ExprKind.Statements:
        return (
          this.afterAll(expr.statements, true) && (expr.value === null || this.finishes(expr.value))
        );
      default:
        return true;
    }
  }
}

export function reachesEnd(statements: readonly Statement[]): boolean {
  return new Reachability().afterAll(statements, true);
}

export function warnOfMissingReturn(
  { diagnostics }: WarningContext,
  definition: FunctionDefinition,
  global: Global,
): void {
  if (global.type.base.kind === TypeKind.Void || !global.isNeeded) return;
  if ((global.attributes & Attribute.NoReturn) !== 0) return;
  if (!reachesEnd(definition.body.statements)) return;
  const message = `non-void function '${global.name}' does not return a value in all control paths`;
  diagnostics.warning("return-type", definition.endPosition, message, "all");
}
