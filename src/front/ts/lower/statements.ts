/** Statements other than loops, and the lists that hold them. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import { NO_BLOCK, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Type } from "../../../ir/types.ts";
import { DEFAULT_EXPORT, expected, type Scope, WITH_OBJECT } from "../scopes/model.ts";
import { lowerCall, lowerTaggedTemplate } from "./calls.ts";
import { lowerClass } from "./classes.ts";
import type { Context } from "./context.ts";
import { copyBlockFunction, lowerDeclaration, makeDeclaredFunctions } from "./declarations.ts";
import { withDisposal } from "./disposal.ts";
import { lowerExpression, lowerNamed } from "./expressions.ts";
import { lowerForEach, lowerLoop } from "./loops.ts";
import { branchOn, shortCircuit } from "./operators.ts";
import { lowerParallelAssignment, prepareTarget } from "./patterns.ts";
import { awaitValue, isAsyncGenerator } from "./suspension.ts";
import { inScope, supply, writeVariable } from "./variables.ts";

/** The statements of the present scope. */
export function lowerBody(context: Context, statements: readonly t.Statement[]): void {
  withDisposal(context, statements, () => {
    for (const [index, statement] of statements.entries()) {
      makeDeclaredFunctions(context, index);
      lowerStatement(context, statement);
    }
    makeDeclaredFunctions(context, statements.length);
  });
}

export function lowerBlock(
  context: Context,
  scope: Scope,
  statements: readonly t.Statement[],
): void {
  inScope(context, scope, () => lowerBody(context, statements));
}

/** Sets the value that an `eval` would give if it ended here. */
export function complete(context: Context, value: Value): void {
  if (context.completion !== NO_VALUE) context.builder.store(context.completion, value);
}

export function lowerStatement(context: Context, node: t.Statement, labels: string[] = []): void {
  const { builder, control } = context.at(node);
  if (/^(If|For|While|DoWhile|Switch|Try|With)/.test(node.type))
    complete(context, context.undefined());
  switch (node.type) {
    case "ExpressionStatement":
      if (context.completion === NO_VALUE && lowerParallelAssignment(context, node.expression))
        break;
      complete(context, lowerExpression(context, node.expression));
      break;
    case "VariableDeclaration":
      lowerDeclaration(context, node);
      break;
    case "FunctionDeclaration":
      copyBlockFunction(context, node);
      break;
    case "ClassDeclaration": {
      const value = lowerClass(context, node, node.id?.name ?? "default");
      writeVariable(context, context.scope.binding(node.id?.name ?? DEFAULT_EXPORT), value);
      break;
    }
    case "BlockStatement":
      lowerBlock(context, context.scopeOf(node), node.body);
      break;
    case "IfStatement":
      lowerIf(context, node);
      break;
    case "ReturnStatement":
      if (node.argument) lowerReturn(context, node.argument);
      else control.return(context.undefined());
      break;
    case "ThrowStatement": {
      const exception = lowerExpression(context, node.argument);
      context.at(node).builder.throw(exception);
      break;
    }
    case "BreakStatement":
      control.break(node.label?.name);
      break;
    case "ContinueStatement":
      control.continue(node.label?.name);
      break;
    case "LabeledStatement": {
      const all = [...labels, node.label.name];
      const breakTo = context.fn.addBlock();
      const targets = { labels: all, breakTo, continueTo: NO_BLOCK, takesPlainBreak: false };
      control.within(targets, () => lowerStatement(context, node.body, all));
      context.fallInto(breakTo);
      break;
    }
    case "WhileStatement":
    case "DoWhileStatement":
    case "ForStatement":
      lowerLoop(context, node, labels);
      break;
    case "ForInStatement":
    case "ForOfStatement":
      lowerForEach(context, node, labels);
      break;
    case "SwitchStatement": {
      const value = lowerExpression(context, node.discriminant);
      inScope(context, context.scopeOf(node), () => lowerCases(context, node, value));
      break;
    }
    case "TryStatement":
      lowerTry(context, node);
      break;
    case "WithStatement": {
      const object = builder.callRuntime("toObject", [lowerExpression(context, node.object)]);
      inScope(context, context.scopeOf(node), () => {
        supply(context, WITH_OBJECT, () => object);
        lowerStatement(context, node.body);
      });
      break;
    }
    case "ExportNamedDeclaration":
      if (node.declaration) lowerStatement(context, node.declaration);
      break;
    case "ExportDefaultDeclaration":
      lowerDefaultExport(context, node);
  }
}

function lowerDefaultExport(context: Context, { declaration }: t.ExportDefaultDeclaration): void {
  if (declaration.type === "FunctionDeclaration" || declaration.type === "ClassDeclaration") {
    lowerStatement(context, declaration);
  } else {
    const value = lowerNamed(context, declaration, "default");
    writeVariable(context, context.scope.binding(DEFAULT_EXPORT), value);
  }
}

function lowerIf(context: Context, node: t.IfStatement): void {
  const { builder, fn } = context;
  const lowerBranch = (branch: t.Statement): void => {
    if (branch.type === "FunctionDeclaration")
      lowerBlock(context, context.scopeOf(branch), [branch]);
    else lowerStatement(context, branch);
  };
  const after = fn.addBlock();
  let rest: t.Statement | null | undefined = node;
  for (; rest?.type === "IfStatement"; rest = rest.alternate) {
    const whenTrue = fn.addBlock();
    const whenFalse = fn.addBlock();
    branchOn(context, rest.test, whenTrue, whenFalse);
    builder.atEnd(whenTrue);
    lowerBranch(rest.consequent);
    builder.jump(after);
    builder.atEnd(whenFalse);
  }
  if (rest) lowerBranch(rest);
  context.fallInto(after);
}

export function lowerReturn(context: Context, node: t.Expression): void {
  const { builder, control, fn } = context;
  if (!context.allowsTailCalls || builder.handler !== NO_BLOCK) {
    const value = lowerExpression(context, node);
    control.return(isAsyncGenerator(context) ? awaitValue(context, value) : value);
    return;
  }
  switch (node.type) {
    case "CallExpression":
      control.return(lowerCall(context, node, true));
      break;
    case "TaggedTemplateExpression":
      control.return(lowerTaggedTemplate(context, node, true));
      break;
    case "ConditionalExpression": {
      const whenTrue = fn.addBlock();
      const whenFalse = fn.addBlock();
      branchOn(context, node.test, whenTrue, whenFalse);
      builder.atEnd(whenTrue);
      lowerReturn(context, node.consequent);
      context.fallInto(whenFalse);
      lowerReturn(context, node.alternate);
      break;
    }
    case "LogicalExpression": {
      const returnRight = (): Value => {
        lowerReturn(context, node.right);
        return context.undefined();
      };
      const left = lowerExpression(context, node.left);
      control.return(shortCircuit(context, node.operator, left, returnRight));
      break;
    }
    case "SequenceExpression":
      for (const part of node.expressions.slice(0, -1)) lowerExpression(context, part);
      lowerReturn(context, expected(node.expressions.at(-1)));
      break;
    default:
      control.return(lowerExpression(context, node));
  }
}

function lowerCases(context: Context, { cases }: t.SwitchStatement, value: Value): void {
  const { builder, fn } = context;
  makeDeclaredFunctions(context, 0);
  const breakTo = fn.addBlock();
  const bodies = cases.map(() => fn.addBlock());
  for (const [index, { test }] of cases.entries()) {
    if (!test) continue;
    const wanted = lowerExpression(context, test);
    context.leaveIf(context.emit(Dynamic.StrictEquals, value, wanted), bodies[index]);
  }
  builder.jump(bodies[cases.findIndex(({ test }) => !test)] ?? breakTo);
  builder.continueUnreachable();
  context.control.within(
    { labels: [], breakTo, continueTo: NO_BLOCK, takesPlainBreak: true },
    () => {
      for (const [index, { consequent }] of cases.entries()) {
        context.fallInto(bodies[index]);
        for (const statement of consequent) lowerStatement(context, statement);
      }
    },
  );
  context.fallInto(breakTo);
}

function lowerTry(context: Context, { block, handler, finalizer }: t.TryStatement): void {
  const { builder, control, completion } = context;
  const lowerTried = (): void => lowerStatement(context, block);
  const lowerCaught = (): void => {
    if (!handler) lowerTried();
    else control.tryCatch(lowerTried, (exception) => lowerCatch(context, handler, exception));
  };
  if (!finalizer) {
    lowerCaught();
    return;
  }
  control.tryFinally(lowerCaught, () => {
    const kept = completion === NO_VALUE ? NO_VALUE : builder.load(Type.Ref, completion);
    complete(context, context.undefined());
    lowerStatement(context, finalizer);
    complete(context, kept);
  });
}

function lowerCatch(context: Context, node: t.CatchClause, exception: Value): void {
  inScope(context, context.scopeOf(node), () => {
    complete(context, context.undefined());
    if (node.param) prepareTarget(context, node.param, true)(exception);
    lowerStatement(context, node.body);
  });
}
