/** An expression as V8 writes it in a message such as "a.b(...).c is not a function". */
import type * as t from "@babel/types";

const UNKNOWN = "(intermediate value)";
/** Keeps the names of a long chain of calls from growing with its square. */
const DEEPEST = 8;

export function describe(node: t.Node, depth = 0): string {
  if (depth > DEEPEST) return UNKNOWN;
  const inner = (part: t.Node): string => describe(part, depth + 1);
  switch (node.type) {
    case "Identifier":
      return node.name;
    case "PrivateName":
      return `#${node.id.name}`;
    case "ThisExpression":
      return "this";
    case "NullLiteral":
      return "null";
    case "NumericLiteral":
    case "BooleanLiteral":
      return String(node.value);
    case "StringLiteral":
      return `"${node.value}"`;
    case "MemberExpression":
    case "OptionalMemberExpression": {
      const { property } = node;
      const object = inner(node.object);
      const dot = node.optional ? "?." : ".";
      if (property.type === "StringLiteral") return `${object}${dot}${property.value}`;
      if (!node.computed) return `${object}${dot}${inner(property)}`;
      return `${object}${node.optional ? dot : ""}[${inner(property)}]`;
    }
    case "CallExpression":
    case "OptionalCallExpression":
      return `${inner(node.callee)}(...)`;
    case "BinaryExpression":
    case "LogicalExpression":
      return `(${inner(node.left)} ${node.operator} ${inner(node.right)})`;
    case "SequenceExpression":
      return `(${node.expressions.map(inner).join(" , ")})`;
    case "ArrayExpression":
      if (node.elements.length > DEEPEST) return UNKNOWN;
      return `[${node.elements.map((element) => (element ? inner(element) : "")).join(",")}]`;
    default:
      return UNKNOWN;
  }
}
