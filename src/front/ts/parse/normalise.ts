/**
 * The walk that follows parsing. It checks regular-expression literals, expands JSX and, in TypeScript, erases
 * types and turns enums, namespaces and parameter properties into JavaScript, as tsc does.
 */
import type * as t from "@babel/types";
import { compileLiteral } from "../regexp/literal.ts";
import { expandAccessor } from "./accessors.ts";
import { JsxExpander } from "./jsx.ts";
import { expandDeclarations } from "./namespaces.ts";
import { boundIdentifiers, forEachNode, isConstructor, isSuperCall, NodeMaker } from "./nodes.ts";
import { assignFields, OldDecorators } from "./old-classes.ts";
import { assignsFields } from "./settings.ts";
import type { SourceText } from "./source-text.ts";

export function normalise(program: t.Program, source: SourceText): void {
  const jsx = source.hasJsx ? new JsxExpander(source) : undefined;
  const decorators =
    source.isTypeScript && source.settings.experimentalDecorators
      ? new OldDecorators(source)
      : undefined;
  const plain = (node: t.Node): t.Node => {
    const bare = withoutAssertions(node);
    return jsx && (bare.type === "JSXElement" || bare.type === "JSXFragment")
      ? jsx.expand(bare)
      : bare;
  };
  const visit = (node: t.Node): void => {
    if (node.type === "RegExpLiteral") checkRegExp(node, source);
    if (decorators && node.type === "Decorator")
      throw source.error(node, "Decorators are not valid here");
    if (decorators && /^(Program|BlockStatement)$/.test(node.type))
      (node as t.Program).body = decorators.expand((node as t.Program).body);
    if (source.isTypeScript) eraseTypes(node, source);
  };
  forEachNode(program, visit, plain);
  jsx?.addImports(program);
  decorators?.addImports(program);
}

function checkRegExp(node: t.RegExpLiteral, source: SourceText): void {
  const compiled = compileLiteral(node.pattern, node.flags);
  if (typeof compiled === "string") throw source.error(node, compiled);
}

function withoutAssertions(node: t.Node): t.Node {
  switch (node.type) {
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSTypeAssertion":
    case "TSNonNullExpression":
    case "TSInstantiationExpression":
      return withoutAssertions(node.expression);
    default:
      return node;
  }
}

function eraseTypes(node: t.Node, source: SourceText): void {
  switch (node.type) {
    case "Program":
    case "BlockStatement":
    case "StaticBlock":
      node.body = expandDeclarations(node.body);
      break;
    case "SwitchCase":
      node.consequent = expandDeclarations(node.consequent);
      break;
    case "ClassDeclaration":
    case "ClassExpression":
      node.body.body = node.body.body
        .filter(hasRunTimeMeaning)
        .flatMap((member) => expandAccessor(member, source));
      if (assignsFields(source.settings)) assignFields(node);
      expandParameterProperties(node.body, !assignsFields(source.settings));
      break;
    case "FunctionDeclaration":
    case "FunctionExpression":
    case "ObjectMethod":
    case "ClassMethod":
    case "ClassPrivateMethod": {
      const [first] = node.params;
      if (first?.type === "Identifier" && first.name === "this") node.params.shift();
    }
  }
}

function hasRunTimeMeaning(member: t.ClassBody["body"][number]): boolean {
  if (member.type === "TSDeclareMethod" || member.type === "TSIndexSignature") return false;
  return !("declare" in member && member.declare) && !("abstract" in member && member.abstract);
}

/** Each becomes a field, declared before the others, and an assignment just after any `super()`. */
function expandParameterProperties(body: t.ClassBody, declaresFields: boolean): void {
  const method = body.body.find(isConstructor);
  if (method === undefined) return;
  const fields: t.ClassProperty[] = [];
  const assignments: t.Statement[] = [];
  method.params = method.params.map((parameter) => {
    if (parameter.type !== "TSParameterProperty") return parameter;
    const make = new NodeMaker(parameter);
    const [{ name }] = boundIdentifiers(parameter.parameter);
    const key = make.identifier(name);
    fields.push(make.node({ type: "ClassProperty", key, computed: false, static: false }));
    const target = make.member(make.node({ type: "ThisExpression" }), name);
    assignments.push(make.statement(make.assign(target, make.identifier(name))));
    return parameter.parameter;
  });
  if (declaresFields) body.body.unshift(...fields);
  const statements = method.body.body;
  statements.splice(statements.findIndex(isSuperCall) + 1, 0, ...assignments);
}
