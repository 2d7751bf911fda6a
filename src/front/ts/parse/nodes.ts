/** Small questions about tree nodes, and a maker of the nodes that TypeScript's syntax turns into. */
import type * as t from "@babel/types";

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

/** Visits a node before those in it, each of which `replace` may first put another in place of. */
export function forEachNode(
  root: t.Node,
  visit: (node: t.Node) => void,
  replace = (node: t.Node): t.Node => node,
): void {
  const pending = [root];
  const queue = (child: t.Node): t.Node => pending[pending.push(replace(child)) - 1];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    visit(node);
    if (node.type === "StringLiteral" || isBareName(node)) continue;
    // Any field that holds an object holds a node or a list of them, but for those skipped.
    const fields = node as unknown as Record<string, t.Node | (t.Node | null)[] | null>;
    for (const name in fields) {
      const field = fields[name];
      if (typeof field !== "object" || field === null || SKIPPED_FIELDS.has(name)) continue;
      if (!Array.isArray(field)) {
        // A store under a computed name is slow, and is seldom needed.
        const kept = queue(field);
        if (kept !== field) fields[name] = kept;
      } else {
        for (let index = 0; index < field.length; index++) {
          const item = field[index];
          if (item !== null) field[index] = queue(item);
        }
      }
    }
  }
}

/** A third of all nodes are. Only a parameter's decorators can lie in one. */
function isBareName(node: t.Node): boolean {
  return node.type === "Identifier" && !node.decorators;
}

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

  call(callee: t.Expression, values: t.CallExpression["arguments"]): t.CallExpression {
    return this.node({ type: "CallExpression", callee, arguments: values });
  }

  property(name: string, value: t.Expression): t.ObjectProperty {
    return this.node({
      type: "ObjectProperty",
      key: this.literal(name),
      value,
      computed: false,
      shorthand: false,
    });
  }

  array(elements: t.ArrayExpression["elements"]): t.Expression {
    return this.node({ type: "ArrayExpression", elements });
  }

  /** `import { name as local } from source`, for each pair. */
  imports(names: ReadonlyMap<string, string>, source: string): t.Statement {
    const specifiers = [...names].map(([name, local]) =>
      this.node<t.ImportSpecifier>({
        type: "ImportSpecifier",
        imported: this.identifier(name),
        local: this.identifier(local),
      }),
    );
    return this.node({
      type: "ImportDeclaration",
      specifiers,
      source: this.node({ type: "StringLiteral", value: source }),
    });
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
