/** The walk over statements, which declares variables. */
import type * as t from "@babel/types";
import { enumValuesOf } from "../parse/namespaces.ts";
import { boundIdentifiers, declarationIn, isFunctionValue, isSuperCall } from "../parse/nodes.ts";
import { walkClass } from "./classes.ts";
import { walkExpression, walkPattern } from "./expressions.ts";
import { walkFunction } from "./functions.ts";
import {
  type Binding,
  BindingKind,
  DEFAULT_EXPORT,
  Hoisted,
  NEVER,
  type Scope,
  ScopeKind,
  THIS,
  Use,
  WITH_OBJECT,
} from "./model.ts";
import type { Walker } from "./walker.ts";

/** The statements of the present scope. Its `let`s go to `lexical`. */
export function walkBody(walker: Walker, statements: t.Statement[], lexical = walker.scope): void {
  const { scope } = walker;
  declareLexicals(walker, statements, lexical);
  for (const statement of statements) {
    scope.statementTimes.push(walker.tick());
    const node = statement.type === "LabeledStatement" ? statement : declarationIn(statement);
    if (node.type === "VariableDeclaration") walkDeclaration(walker, node, true);
    else walkStatement(walker, statement);
    const code = scope.owner;
    if (isSuperCall(statement) && scope === code?.body && code.superCalls.length === 1) {
      code.parameters.bindings.get(THIS)?.initializeAt(walker.tick());
    }
  }
  scope.statementTimes.push(walker.tick());
}

function declareLexicals(walker: Walker, statements: t.Statement[], scope: Scope): void {
  for (const statement of statements) {
    const node = declarationIn(statement);
    if (node.type === "VariableDeclaration" && node.kind !== "var") declareNames(node, scope);
    else if (node.type === "ClassDeclaration") {
      scope.declare(node.id?.name ?? DEFAULT_EXPORT, BindingKind.Let);
    } else if (node.type === "FunctionDeclaration") continue;
    else if (statement.type === "ExportDefaultDeclaration") {
      scope.declare(DEFAULT_EXPORT, BindingKind.Const);
    }
  }
  for (const node of statements.map(declarationIn)) {
    if (node.type === "FunctionDeclaration") hoistFunction(walker, node);
  }
}

function declareNames(node: t.VariableDeclaration, scope: Scope): void {
  const kind = node.kind === "let" ? BindingKind.Let : BindingKind.Const;
  for (const id of boundIdentifiers(node))
    scope.declare(id.name, kind).enumValues = enumValuesOf(id);
}

function isBlockLevel({ scope, analysis }: Walker): boolean {
  return scope.kind === ScopeKind.Block && !analysis.outerDeclarations.has(scope);
}

function hoistFunction(walker: Walker, node: t.FunctionDeclaration): void {
  const { scope } = walker;
  const name = node.id?.name ?? DEFAULT_EXPORT;
  const binding = isBlockLevel(walker)
    ? (scope.bindings.get(name) ?? scope.declare(name, BindingKind.BlockFunction))
    : walker.declareVar(name);
  const hoisted = new Hoisted(node, scope, binding);
  scope.hoisted.push(hoisted);
  const code = walker.newFunction(node);
  code.hoisted = hoisted;
  if (binding?.scope === scope && binding.target === null) {
    binding.hoisted = hoisted;
    binding.definition = code;
  } else {
    hoisted.isEager = true;
    walker.referTo(binding, Use.Write);
  }
}

/** ECMA-262's Annex B: in sloppy code, a function in a block is also a `var` if it can be. */
function copyBlockFunction(walker: Walker, node: t.FunctionDeclaration): void {
  const { scope } = walker;
  if (scope.isStrict || node.async || node.generator || !node.id || !scope.parent) return;
  const { name } = node.id;
  if (!isBlockLevel(walker) || walker.isLexicalAbove(scope.parent, name)) return;
  const { scope: variables, outer } = walker.variableScope();
  if (!outer && variables.parent?.bindings.get(name)?.kind === BindingKind.Parameter) return;
  walker.referTo(scope.bindings.get(name));
  const copy = walker.declareVar(name, true);
  walker.referTo(copy, Use.Write);
  walker.analysis.blockFunctionCopies.set(node, copy);
}

/** `runsOnce` holds for a statement directly in its scope's list. */
function walkDeclaration(walker: Walker, node: t.VariableDeclaration, runsOnce: boolean): void {
  if (node.kind === "await using") walker.noteAwait();
  for (const { id, init } of node.declarations) {
    if (node.kind === "var" && !declaresPlainVar(walker, id, runsOnce && Boolean(init))) {
      if (!init) continue;
      walkExpression(walker, init);
      walkPattern(walker, id, false);
    } else if (id.type === "Identifier") {
      walkInitializer(walker, walker.scope.binding(id.name), init);
    } else {
      if (init) walkExpression(walker, init);
      walkPattern(walker, id, true);
    }
  }
}

/** Declares a `var`'s names. True if the declarator is the one initialisation of one name. */
function declaresPlainVar(walker: Walker, id: t.Node, initializesOnce: boolean): boolean {
  const [binding] = boundIdentifiers(id).map(({ name }) => walker.declareVar(name));
  if (id.type !== "Identifier" || !initializesOnce) return false;
  if (binding?.scope !== walker.scope || binding.kind !== BindingKind.Var) return false;
  return !binding.hoisted && !binding.target && binding.readyAt === NEVER;
}

function walkInitializer(walker: Walker, binding: Binding, init?: t.Expression | null): void {
  const before = walker.tick();
  if (init) walkExpression(walker, init);
  binding.initializeAt(walker.tick());
  // Nothing can call a function between its making and its assignment.
  if (isFunctionValue(init)) {
    binding.safeFrom = before;
    binding.definition = walker.analysis.functions.get(init) ?? null;
  }
}

function walkLoop(walker: Walker, walk: () => void): void {
  const { scope } = walker;
  scope.openLoops++;
  walk();
  scope.openLoops--;
}

/** The branch of an `if` may be a function in sloppy code, and is then as if in a block. */
function walkBranch(walker: Walker, node: t.Statement): void {
  if (node.type === "FunctionDeclaration") walker.inBlock(node, () => walkBody(walker, [node]));
  else walkStatement(walker, node);
}

function walkStatement(walker: Walker, node: t.Statement): void {
  switch (node.type) {
    case "ExpressionStatement":
      walkExpression(walker, node.expression);
      break;
    case "VariableDeclaration":
      walkDeclaration(walker, node, false);
      break;
    case "FunctionDeclaration":
      walkFunction(walker, node, walker.analysis.functions.get(node));
      copyBlockFunction(walker, node);
      break;
    case "ClassDeclaration":
      walkClass(walker, node);
      walker.scope.binding(node.id?.name ?? DEFAULT_EXPORT).initializeAt(walker.tick());
      break;
    case "ReturnStatement":
    case "ThrowStatement":
      if (node.argument) walkExpression(walker, node.argument);
      break;
    case "BlockStatement":
      walker.inBlock(node, () => walkBody(walker, node.body));
      break;
    case "IfStatement": {
      let rest: t.Statement | null | undefined = node;
      for (; rest?.type === "IfStatement"; rest = rest.alternate) {
        walkExpression(walker, rest.test);
        walkBranch(walker, rest.consequent);
      }
      if (rest) walkBranch(walker, rest);
      break;
    }
    case "LabeledStatement":
      walkStatement(walker, node.body);
      break;
    case "WhileStatement":
    case "DoWhileStatement":
      walkLoop(walker, () => {
        walkExpression(walker, node.test);
        walkStatement(walker, node.body);
      });
      break;
    case "ForStatement":
      walkLoop(walker, () => walker.inBlock(node, (scope) => walkFor(walker, node, scope)));
      break;
    case "ForInStatement":
    case "ForOfStatement":
      walkLoop(walker, () => walker.inBlock(node, (scope) => walkForEach(walker, node, scope)));
      break;
    case "SwitchStatement":
      walkExpression(walker, node.discriminant);
      walker.inBlock(node, (scope) => walkCases(walker, node, scope));
      break;
    case "TryStatement":
      walker.tryDepth += node.handler ? 1 : 0;
      walkStatement(walker, node.block);
      walker.tryDepth -= node.handler ? 1 : 0;
      if (node.handler) walkCatch(walker, node.handler);
      if (node.finalizer) walkStatement(walker, node.finalizer);
      break;
    case "WithStatement":
      walkExpression(walker, node.object);
      walker.inBlock(node, (scope) => {
        walker.declareReady(scope, WITH_OBJECT, BindingKind.WithObject);
        walkStatement(walker, node.body);
      });
      break;
    case "ExportNamedDeclaration":
      if (node.declaration) walkStatement(walker, node.declaration);
      break;
    case "ExportDefaultDeclaration": {
      const { declaration } = node;
      if (declaration.type === "FunctionDeclaration" || declaration.type === "ClassDeclaration") {
        walkStatement(walker, declaration);
      } else {
        walkInitializer(walker, walker.scope.binding(DEFAULT_EXPORT), declaration as t.Expression);
      }
    }
  }
}

function walkFor(walker: Walker, node: t.ForStatement, scope: Scope): void {
  const { init } = node;
  if (init?.type === "VariableDeclaration") {
    if (init.kind !== "var") declareNames(init, scope);
    walkDeclaration(walker, init, false);
  } else if (init) walkExpression(walker, init);
  if (node.test) walkExpression(walker, node.test);
  walkStatement(walker, node.body);
  if (node.update) walkExpression(walker, node.update);
}

function walkForEach(walker: Walker, node: t.ForXStatement, scope: Scope): void {
  const { left } = node;
  const isDeclaration = left.type === "VariableDeclaration";
  const isLexical = isDeclaration && left.kind !== "var";
  if (isLexical) declareNames(left, scope);
  else if (isDeclaration) walkDeclaration(walker, left, false);
  const disposes = isDeclaration && left.kind === "await using";
  if (disposes || (node.type === "ForOfStatement" && node.await)) walker.noteAwait();
  walkExpression(walker, node.right);
  walkPattern(walker, isDeclaration ? left.declarations[0].id : left, isLexical);
  walkStatement(walker, node.body);
}

function walkCases(walker: Walker, node: t.SwitchStatement, scope: Scope): void {
  scope.statementTimes.push(walker.tick());
  const statements = node.cases.flatMap(({ consequent }) => consequent);
  declareLexicals(walker, statements, scope);
  for (const hoisted of scope.hoisted) hoisted.isEager = true;
  for (const { test } of node.cases) if (test) walkExpression(walker, test);
  for (const { consequent } of node.cases) {
    for (const statement of consequent) walkStatement(walker, statement);
    const end = walker.tick();
    for (const { name } of consequent.flatMap((statement) => boundIdentifiers(statement))) {
      const binding = scope.bindings.get(name);
      if (binding !== undefined) binding.safeUntil = end;
    }
  }
}

function walkCatch(walker: Walker, node: t.CatchClause): void {
  walker.inBlock(node, (scope) => {
    if (node.param) {
      const kind = node.param.type === "Identifier" ? BindingKind.CatchParameter : BindingKind.Let;
      for (const { name } of boundIdentifiers(node.param)) scope.declare(name, kind);
      walkPattern(walker, node.param, true);
    }
    walkStatement(walker, node.body);
  });
}
