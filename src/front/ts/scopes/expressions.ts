/** The walk over expressions and patterns, which notes each use of a name. */
import type * as t from "@babel/types";
import { constantKey, isFunctionValue, isMember, type Member } from "../parse/nodes.ts";
import { walkClass, walkPrivateName, walkSuperCall } from "./classes.ts";
import { walkEvaluation } from "./evaluation.ts";
import { walkFunction } from "./functions.ts";
import { expected, HOME, NEW_TARGET, ScopeKind, THIS, Use } from "./model.ts";
import { EvalSyntaxError, type Walker } from "./walker.ts";

export function walkExpression(walker: Walker, node: t.Node): void {
  switch (node.type) {
    case "Identifier":
      walkName(walker, node, Use.Read);
      break;
    case "StringLiteral":
      if (/^\.\.?\//.test(node.value)) walker.pathLiterals.push(node);
      break;
    case "MemberExpression":
    case "OptionalMemberExpression":
      walkMember(walker, node, true);
      break;
    case "CallExpression":
    case "OptionalCallExpression":
    case "NewExpression":
      walkCall(walker, node);
      break;
    case "BinaryExpression":
    case "LogicalExpression":
      walkExpression(walker, node.left);
      walkExpression(walker, node.right);
      break;
    case "AssignmentExpression":
      walkPattern(walker, node.left, false);
      walkExpression(walker, node.right);
      break;
    case "UpdateExpression":
      walkPattern(walker, node.argument, false);
      break;
    case "UnaryExpression":
      if (node.operator === "delete") walkWholeObject(walker, node.argument);
      else walkExpression(walker, node.argument);
      break;
    case "ThisExpression":
      walker.refer(node, THIS);
      break;
    case "Super": {
      const home = walker.scope.thisScope()?.home;
      if (!home) throw new EvalSyntaxError("'super' keyword unexpected here");
      walker.referTo(home);
      walker.refer(node, THIS);
      break;
    }
    case "PrivateName":
      walkPrivateName(walker, node);
      break;
    case "MetaProperty":
      if (node.meta.name !== "new") break;
      if (!walker.scope.thisScope()?.bindings.has(NEW_TARGET)) {
        throw new EvalSyntaxError("new.target expression is not allowed here");
      }
      walker.refer(node, NEW_TARGET);
      break;
    case "ConditionalExpression":
      walkAll(walker, [node.test, node.consequent, node.alternate]);
      break;
    case "FunctionExpression":
    case "ArrowFunctionExpression":
      walkFunction(walker, node);
      break;
    case "ClassExpression":
      walkClass(walker, node);
      break;
    case "ObjectExpression":
      if (!node.properties.some(({ type }) => type === "ObjectMethod")) walkObject(walker, node);
      else walker.inBlock(node, () => walkObject(walker, node, true));
      break;
    case "ArrayExpression":
      walkAll(walker, node.elements);
      break;
    case "SequenceExpression":
    case "TemplateLiteral":
      walkAll(walker, node.expressions);
      break;
    case "TaggedTemplateExpression":
      walkWholeObject(walker, node.tag);
      walkExpression(walker, node.quasi);
      break;
    case "AwaitExpression":
      walker.noteAwait();
      walkExpression(walker, node.argument);
      break;
    case "YieldExpression":
    case "SpreadElement":
      if (node.argument) walkExpression(walker, node.argument);
      break;
    case "ImportExpression":
      walker.dynamicImports.push(node);
      walkAll(walker, [node.source, node.options]);
  }
}

function walkAll(walker: Walker, nodes: readonly (t.Node | null | undefined)[]): void {
  for (const node of nodes) if (node) walkExpression(walker, node);
}

function walkName(walker: Walker, node: t.Identifier, use: Use): void {
  if (node.name === "arguments" && walker.scope.thisScope()?.kind === ScopeKind.Initializer) {
    throw new EvalSyntaxError("'arguments' is not allowed in class field initializer");
  }
  walker.refer(node, node.name, use);
}

function walkMember(walker: Walker, node: Member, isPlainRead: boolean): void {
  const { object, property } = node;
  if (isPlainRead && object.type === "Identifier") walkName(walker, object, Use.Inspect);
  else walkExpression(walker, object);
  if (node.computed || property.type === "PrivateName") walkExpression(walker, property);
}

/** An expression that, if it is a property, is written, deleted or called on its object. */
function walkWholeObject(walker: Walker, node: t.Node): void {
  if (isMember(node)) walkMember(walker, node, false);
  else walkExpression(walker, node);
}

function walkCall(
  walker: Walker,
  node: t.CallExpression | t.OptionalCallExpression | t.NewExpression,
): void {
  const { callee } = node;
  if (callee.type === "Super") walkSuperCall(walker);
  else walkWholeObject(walker, callee);
  walkAll(walker, node.arguments);
  if (node.type === "CallExpression" && isFunctionValue(callee)) {
    expected(walker.analysis.functions.get(callee)).isCalledAtOnce = !walker.scope.isRepeating;
  }
  if (node.type === "CallExpression" && node.arguments.length > 0 && namesRequire(callee))
    walker.requireCalls.push({ node, isInTry: walker.tryDepth > 0 });
  walkEvaluation(walker, node);
}

function namesRequire(node: t.Node): boolean {
  if (node.type === "Identifier") return /^_*require[$\d]*$/.test(node.name);
  if (node.type !== "MemberExpression" || node.object.type !== "Identifier") return false;
  const key = constantKey(node.property, node.computed);
  return key === "resolve"
    ? namesRequire(node.object)
    : key === "require" && /module$/i.test(node.object.name);
}

function walkObject(walker: Walker, node: t.ObjectExpression, hasMethods = false): void {
  const home = hasMethods ? walker.declareReady(walker.scope, HOME) : null;
  for (const property of node.properties) {
    if (property.type === "SpreadElement") {
      walkExpression(walker, property.argument);
      continue;
    }
    if (property.computed) walkExpression(walker, property.key);
    if (property.type === "ObjectProperty") walkExpression(walker, property.value);
    else {
      const code = walker.newFunction(property);
      code.parameters.home = home;
      walkFunction(walker, property, code);
    }
  }
}

/** A target of an assignment, or with `initializes`, of a lexical declaration or parameter list. */
export function walkPattern(walker: Walker, node: t.Node, initializes: boolean): void {
  switch (node.type) {
    case "Identifier":
      if (initializes) walker.scope.binding(node.name).initializeAt(walker.tick());
      else walkName(walker, node, Use.Write);
      break;
    case "AssignmentPattern":
      walkExpression(walker, node.right);
      walkPattern(walker, node.left, initializes);
      break;
    case "RestElement":
      walkPattern(walker, node.argument, initializes);
      break;
    case "ArrayPattern":
      for (const element of node.elements) if (element) walkPattern(walker, element, initializes);
      break;
    case "ObjectPattern":
      for (const property of node.properties) walkPattern(walker, property, initializes);
      break;
    case "ObjectProperty":
      if (node.computed) walkExpression(walker, node.key);
      walkPattern(walker, node.value, initializes);
      break;
    default:
      walkWholeObject(walker, node);
  }
}
