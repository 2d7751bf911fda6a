/**
 * Lowers statements. Where control cannot reach, simple statements are skipped and the others are
 * only walked, in case they hold a label; programs rely on `if (0) missing();` linking.
 */
import { type Block, NO_BLOCK, NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { ExprKind, type StatementsExpr } from "../../tree/expressions.ts";
import {
  type BlockStatement,
  type IfStatement,
  type LoopStatement,
  type Statement,
  StatementKind,
} from "../../tree/statements.ts";
import type { Context } from "../context.ts";
import { lowerDeclaration, runCleanups } from "../memory/variables.ts";
import { openLandings } from "../nested.ts";
import { isInMemory } from "../types.ts";
import { lowerEffects, lowerInto, lowerValue } from "../values/expressions.ts";
import { lowerAssembly } from "./assembly.ts";
import { lowerBranch } from "./conditions.ts";
import { arriveAt, goTo, leaveBy, lowerReturn, placeLabel } from "./jumps.ts";
import { lowerSwitch } from "./switch.ts";
import { Exit } from "./targets.ts";

export function lowerStatement(context: Context, statement: Statement): void {
  const mark = context.frame.beginStatement();
  context.builder.position = statement.position;
  switch (statement.kind) {
    case StatementKind.Declare:
      lowerDeclaration(context, statement);
      break;
    case StatementKind.Block:
      lowerBlock(context, statement);
      break;
    case StatementKind.If:
      lowerIf(context, statement);
      break;
    case StatementKind.Loop:
      lowerLoop(context, statement);
      break;
    case StatementKind.Switch:
      lowerSwitch(context, statement);
      break;
    case StatementKind.Label:
      placeLabel(context, statement.label);
      break;
    default:
      if (context.flow.isReachable) lowerSimpleStatement(context, statement);
  }
  context.frame.endStatement(mark);
}

function lowerSimpleStatement(context: Context, statement: Statement): void {
  switch (statement.kind) {
    case StatementKind.Expression:
      lowerEffects(context, statement.expr);
      break;
    case StatementKind.Goto:
      goTo(context, statement.label);
      break;
    case StatementKind.ComputedGoto: {
      const address = lowerValue(context, statement.expr);
      context.flow.jump(context.targets.dispatchBlock(), [address]);
      break;
    }
    case StatementKind.Break:
      leaveBy(context, context.breakExit);
      break;
    case StatementKind.Continue:
      leaveBy(context, context.continueExit);
      break;
    case StatementKind.Return:
      lowerReturn(context, statement);
      break;
    case StatementKind.Asm:
      lowerAssembly(context, statement);
      break;
  }
}

function lowerBlock(context: Context, block: BlockStatement): void {
  const { cleanup } = context;
  const mark = context.frame.beginBlock();
  for (const statement of block.statements) lowerStatement(context, statement);
  runCleanups(context, cleanup);
  context.cleanup = cleanup;
  context.frame.endBlock(mark);
}

export function lowerStatementExpression(context: Context, expr: StatementsExpr): Value {
  const { cleanup, frame, targets, landings } = context;
  // The value may be that of a variable whose life ends here.
  let result = isInMemory(expr.type) ? frame.temporaryFor(expr.type) : NO_VALUE;
  const labelCount = targets.indirect.length;
  const gotoCount = targets.computedGotoCount();
  const mark = frame.beginBlock();
  openLandings(context, expr);
  for (const statement of expr.statements) lowerStatement(context, statement);
  if (expr.value !== null && result !== NO_VALUE) lowerInto(context, expr.value, result);
  else if (expr.value !== null) result = lowerValue(context, expr.value);
  context.landings = landings;
  runCleanups(context, cleanup);
  context.cleanup = cleanup;
  frame.endBlock(mark);
  // No jump may enter an expression, so only its own computed gotos can reach its labels.
  if (targets.computedGotoCount() === gotoCount) targets.indirect.length = labelCount;
  return result;
}

function lowerIf(context: Context, first: IfStatement): void {
  const { flow, fn } = context;
  const join = fn.addBlock();
  let rest: Statement | null = first;
  while (rest !== null && rest.kind === StatementKind.If) {
    const consequent = fn.addBlock();
    const otherwise = rest.otherwise === null ? join : fn.addBlock();
    lowerBranch(context, rest.condition, consequent, otherwise);
    flow.start(consequent);
    lowerStatement(context, rest.consequent);
    flow.jump(join);
    flow.start(otherwise);
    rest = rest.otherwise;
  }
  if (rest === null) return;
  lowerStatement(context, rest);
  flow.fallInto(join);
}

function lowerLoop(context: Context, loop: LoopStatement): void {
  const { flow, fn, breakExit, continueExit } = context;
  const { condition, step, testsFirst } = loop;
  const runsOnce = !testsFirst && condition?.kind === ExprKind.Integer && condition.value === 0;
  const top = runsOnce ? NO_BLOCK : startLoop(context);
  const end = new Exit(context.cleanup);
  const next = runsOnce ? end : new Exit(context.cleanup);
  if (testsFirst && condition !== null) {
    const body = fn.addBlock();
    lowerBranch(context, condition, body, end.target(fn));
    flow.start(body);
  }

  context.breakExit = end;
  context.continueExit = next;
  lowerStatement(context, loop.body);
  context.breakExit = breakExit;
  context.continueExit = continueExit;

  if (!runsOnce) {
    arriveAt(context, next);
    if (step !== null && flow.isReachable) lowerEffects(context, step);
    if (testsFirst || condition === null) flow.jump(top);
    else lowerBranch(context, condition, top, end.target(fn));
    context.loopDepth--;
  }
  arriveAt(context, end);
}

function startLoop(context: Context): Block {
  const { flow } = context;
  const top = context.fn.addBlock();
  flow.jump(top);
  // A jump into the body makes the top reachable too.
  if (context.targets.hasLabels) flow.startAssumingReachable(top);
  else flow.start(top);
  context.loopDepth++;
  return top;
}
