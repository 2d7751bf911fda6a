/** Loops. Each tests at its top, and the optimiser turns it round. */
import type * as t from "@babel/types";
import { NO_BLOCK } from "../../../ir/ids.ts";
import type { Context } from "./context.ts";
import { lowerDeclaration } from "./declarations.ts";
import { describe } from "./describe.ts";
import { noteDisposable, withDisposal } from "./disposal.ts";
import { lowerExpression } from "./expressions.ts";
import { AsyncIteration, Enumeration, Iteration, type Walk } from "./iteration.ts";
import { branchOn } from "./operators.ts";
import { prepareTarget } from "./patterns.ts";
import { lowerStatement } from "./statements.ts";
import { inScope, renewBoxes } from "./variables.ts";

type Loop = t.WhileStatement | t.DoWhileStatement | t.ForStatement;

export function lowerLoop(context: Context, node: Loop, labels: string[]): void {
  if (node.type !== "ForStatement") {
    lowerTurns(context, node, labels, () => undefined);
    return;
  }
  const scope = context.scopeOf(node);
  const { init, update } = node;
  const advance = (): void => {
    renewBoxes(context, scope);
    if (update) lowerExpression(context, update);
  };
  inScope(context, scope, () =>
    withDisposal(context, [init], () => {
      if (init?.type === "VariableDeclaration") lowerDeclaration(context, init);
      else if (init) lowerExpression(context, init);
      renewBoxes(context, scope);
      lowerTurns(context, node, labels, advance);
    }),
  );
}

function lowerTurns(context: Context, node: Loop, labels: string[], advance: () => void): void {
  const { builder, fn } = context;
  const [test, body, continueTo, breakTo] = [0, 1, 2, 3].map(() => fn.addBlock());
  builder.jump(node.type === "DoWhileStatement" ? body : test);
  builder.atEnd(test);
  if (node.test) branchOn(context, node.test, body, breakTo);
  else builder.jump(body);
  builder.atEnd(body);
  context.allowInterrupt();
  const targets = { labels, breakTo, continueTo, takesPlainBreak: true };
  context.control.within(targets, () => lowerStatement(context, node.body));
  context.fallInto(continueTo);
  advance();
  builder.jump(test);
  builder.atEnd(breakTo);
}

function startWalk(context: Context, node: t.ForXStatement): Walk {
  // The loop's own variables are there, in their dead zone, while its subject is evaluated.
  const subject = inScope(context, context.scopeOf(node), () =>
    lowerExpression(context, node.right),
  );
  context.at(node.right);
  if (node.type === "ForInStatement") return new Enumeration(context, subject);
  return new (node.await ? AsyncIteration : Iteration)(context, subject, describe(node.right));
}

export function lowerForEach(context: Context, node: t.ForXStatement, labels: string[]): void {
  const { builder, control, fn } = context;
  const { left } = node;
  const declaration = left.type === "VariableDeclaration" ? left : undefined;
  if (declaration?.kind === "var") lowerDeclaration(context, declaration);
  const walk = startWalk(context, node);
  const head = fn.addBlock();
  const breakTo = fn.addBlock();
  context.fallInto(head);
  const value = walk.next(breakTo);
  const lowerTurn = (): void => {
    context.allowInterrupt();
    const initializes = declaration !== undefined && declaration.kind !== "var";
    if (declaration) noteDisposable(context, declaration, value);
    prepareTarget(context, declaration?.declarations[0].id ?? left, initializes)(value);
    lowerStatement(context, node.body);
  };
  const lowerScopedTurn = (): void =>
    inScope(context, context.scopeOf(node), () => withDisposal(context, [left], lowerTurn));
  // A `break` passes the iterator's closing on its way out, and a `continue` does not.
  const outer = { labels: [], breakTo, continueTo: NO_BLOCK, takesPlainBreak: true };
  const inner = { labels, breakTo: NO_BLOCK, continueTo: head, takesPlainBreak: false };
  control.within(outer, () => walk.closeOnExit(() => control.within(inner, lowerScopedTurn)));
  builder.jump(head);
  builder.atEnd(breakTo);
}
