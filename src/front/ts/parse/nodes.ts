/** Small questions about tree nodes, and a maker of the nodes that TypeScript's syntax turns into. */
import type * as t from "@babel/types";

/** The identifiers that a binding pattern declares, in order. */
export function boundIdentifiers(node: t.Node | null, found: t.Identifier[] = []): t.Identifier[] {
  switch (node?.type) {
    case "Identifier":
      found.push(node);
      break;
    case "AssignmentPattern":
      return boundIdentifiers(node.left, found);
    case "RestElement":
      return boundIdentifiers(node.argument, found);
    case "ObjectProperty":
      return boundIdentifiers(node.value, found);
    case "ArrayPattern":
      for (const element of node.elements) boundIdentifiers(element, found);
      break;
    case "ObjectPattern":
      for (const property of node.properties) boundIdentifiers(property, found);
      break;
    case "VariableDeclaration":
      for (const { id } of node.declarations) boundIdentifiers(id, found);
      break;
    case "FunctionDeclaration":
    case "ClassDeclaration":
      return boundIdentifiers(node.id ?? null, found);
  }
  return found;
}

/** The value of a string literal, or of a sum or template of them. */
export function constantString(node: t.Node | undefined): string | undefined {
  switch (node?.type) {
    case "StringLiteral":
      return node.value;
    case "TemplateLiteral":
      return node.expressions.length === 0 ? (node.quasis[0].value.cooked ?? "") : undefined;
    case "BinaryExpression": {
      const right = node.operator === "+" ? constantString(node.right) : undefined;
      const left = right === undefined ? undefined : constantString(node.left);
      return left === undefined ? undefined : left + right;
    }
    default:
      return undefined;
  }
}

/** The text of a name that may be written as a string, as those of exports and enum members may. */
export function nameOf(node: t.Identifier | t.StringLiteral): string {
  return node.type === "Identifier" ? node.name : node.value;
}

/** The property that a key names, unless only running it can tell. */
export function constantKey(key: t.Node, isComputed: boolean | null = false): string | undefined {
  if (key.type === "Identifier") return isComputed ? undefined : key.name;
  if (key.type === "NumericLiteral") return String(key.value);
  if (key.type === "BigIntLiteral") return BigInt(key.value).toString();
  return constantString(key);
}

/** The declaration under any `export` or labels. */
export function declarationIn(statement: t.Statement): t.Node {
  let node: t.Node = statement;
  while (node.type === "LabeledStatement") node = node.body;
  const isExport =
    node.type === "ExportNamedDeclaration" || node.type === "ExportDefaultDeclaration";
  return isExport ? ((node as t.ExportNamedDeclaration).declaration ?? node) : node;
}

export function isFunctionValue(
  node: t.Node | null | undefined,
): node is t.FunctionExpression | t.ArrowFunctionExpression {
  return node?.type === "FunctionExpression" || node?.type === "ArrowFunctionExpression";
}

export type Member = t.MemberExpression | t.OptionalMemberExpression;

export function isMember(node: t.Node): node is Member {
  return node.type === "MemberExpression" || node.type === "OptionalMemberExpression";
}

export type Field = t.ClassProperty | t.ClassPrivateProperty;

export function isField(node: t.Node): node is Field {
  return node.type === "ClassProperty" || node.type === "ClassPrivateProperty";
}

export function isConstructor(node: t.Node): node is t.ClassMethod & { kind: "constructor" } {
  return node.type === "ClassMethod" && node.kind === "constructor";
}

export function isSuperCall(node: t.Node): boolean {
  if (node.type === "ExpressionStatement") return isSuperCall(node.expression);
  return node.type === "CallExpression" && node.callee.type === "Super";
}

export function hasUseStrict(body: t.Node): boolean {
  if (body.type !== "BlockStatement" && body.type !== "Program") return false;
  return body.directives.some(({ value }) => value.value === "use strict");
}

/** Makes nodes that stand where another did. */
export class NodeMaker {
  constructor(private readonly place: t.Node) {}

  node<Made extends t.Node>(node: Made): Made {
    node.start = this.place.start;
    node.end = this.place.end;
    return node;
  }

  identifier(name: string): t.Identifier {
    return this.node({ type: "Identifier", name });
  }

  literal(value: string | number): t.Expression {
    if (typeof value === "string") return this.node({ type: "StringLiteral", value });
    return this.node({ type: "NumericLiteral", value });
  }

  member(object: t.Expression, key: string | t.Expression): t.MemberExpression {
    const property = typeof key === "string" ? this.literal(key) : key;
    return this.node({ type: "MemberExpression", object, property, computed: true });
  }

  assign(left: t.LVal, right: t.Expression): t.Expression {
    return this.node({ type: "AssignmentExpression", operator: "=", left, right });
  }

  /** `typeof argument !== type`. */
  hasOtherType(argument: t.Expression, type: string): t.Expression {
    const left = this.node<t.Expression>({
      type: "UnaryExpression",
      operator: "typeof",
      argument,
      prefix: true,
    });
    return this.node({
      type: "BinaryExpression",
      operator: "!==",
      left,
      right: this.literal(type),
    });
  }

  statement(expression: t.Expression): t.Statement {
    return this.node({ type: "ExpressionStatement", expression });
  }

  block(body: t.Statement[]): t.BlockStatement {
    return this.node({ type: "BlockStatement", body, directives: [] });
  }

  declare(kind: "var" | "let" | "const", name: string, init?: t.Expression): t.VariableDeclaration {
    const id = this.identifier(name);
    const declarations = [
      this.node<t.VariableDeclarator>({ type: "VariableDeclarator", id, init }),
    ];
    return this.node({ type: "VariableDeclaration", kind, declarations });
  }

  exported(declaration: t.Declaration): t.Statement {
    return this.node({ type: "ExportNamedDeclaration", declaration, specifiers: [] });
  }
}
