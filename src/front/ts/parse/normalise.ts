/**
 * The walk that follows parsing. It checks regular-expression literals and, in TypeScript, erases
 * types and turns enums, namespaces and parameter properties into JavaScript, as tsc does.
 */
import type * as t from "@babel/types";
import { compileLiteral } from "../regexp/literal.ts";
import { expandAccessor } from "./accessors.ts";
import { expandDeclarations } from "./namespaces.ts";
import { boundIdentifiers, isConstructor, isSuperCall, NodeMaker } from "./nodes.ts";
import type { SourceText } from "./source-text.ts";

/** Fields that hold types or the parser's own notes. */
const SKIPPED_FIELDS: ReadonlySet<string> = new Set([
  "loc",
  "extra",
  "typeAnnotation",
  "typeParameters",
  "typeArguments",
  "returnType",
  "superTypeParameters",
  "implements",
]);

export function normalise(program: t.Program, source: SourceText): void {
  const pending: t.Node[] = [program];
  const visit = (child: t.Node): t.Node => {
    const bare = withoutAssertions(child);
    pending.push(bare);
    return bare;
  };
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node.type === "RegExpLiteral") checkRegExp(node, source);
    if (source.isTypeScript) eraseTypes(node, source);
    // Any field that holds an object holds a node or a list of them, but for those skipped.
    const fields = node as unknown as Record<string, t.Node | (t.Node | null)[] | null>;
    for (const name in fields) {
      const field = fields[name];
      if (typeof field !== "object" || field === null || SKIPPED_FIELDS.has(name)) continue;
      if (!Array.isArray(field)) fields[name] = visit(field);
      else {
        for (let index = 0; index < field.length; index++) {
          const item = field[index];
          if (item !== null) field[index] = visit(item);
        }
      }
    }
  }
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
      node.body = expandDeclarations(node.body, source);
      break;
    case "SwitchCase":
      node.consequent = expandDeclarations(node.consequent, source);
      break;
    case "ClassBody":
      node.body = node.body
        .filter(hasRunTimeMeaning)
        .flatMap((member) => expandAccessor(member, source));
      expandParameterProperties(node);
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
function expandParameterProperties(body: t.ClassBody): void {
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
  body.body.unshift(...fields);
  const statements = method.body.body;
  statements.splice(statements.findIndex(isSuperCall) + 1, 0, ...assignments);
}
