/** Reads `_Defer`, whose statement becomes the cleanup of a hidden variable. */
import type { FunctionBody } from "../check/function-body.ts";
import { ExprKind } from "../tree/expressions.ts";
import { type Statement, StatementKind } from "../tree/statements.ts";
import { isExpr, walk } from "../tree/walk.ts";
import type { Parser } from "./parser.ts";

/** The statement is compiled once for each way out of its scope, so it can have no labels. */
const FORBIDDEN: Readonly<Partial<Record<StatementKind, string>>> = {
  [StatementKind.Return]: "'return' is not allowed",
  [StatementKind.Goto]: "'goto' is not supported",
  [StatementKind.ComputedGoto]: "'goto' is not supported",
  [StatementKind.Label]: "a label or 'case' is not supported",
};

// defer-statement = "_Defer" statement
export function parseDefer(
  parser: Parser,
  body: FunctionBody,
  parseDeferred: () => Statement,
): Statement {
  const { checker } = parser;
  const position = parser.advance();
  const { enclosing } = body;
  body.enclosing = { cases: null, isInLoop: false };
  parser.enter();
  const deferred = parseDeferred();
  parser.leave();
  body.enclosing = enclosing;
  walk(deferred, (node) => {
    const problem = isExpr(node) ? undefined : FORBIDDEN[node.kind];
    if (problem !== undefined) checker.error(node.position, `${problem} in a deferred statement`);
  });
  body.addBarrier(position, "the scope of a deferred statement");
  const local = checker.addLocal("", position, checker.types.char);
  const cleanup = body.addCleanup(local, {
    kind: ExprKind.Statements,
    type: checker.types.void,
    position,
    statements: [deferred],
    value: null,
  });
  return { kind: StatementKind.Declare, position, local, initializer: null, cleanup };
}
