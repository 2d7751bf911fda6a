/** The values of an enum's members, as far as TypeScript's constant expressions give them. */
import type * as t from "@babel/types";
import { constantKey, nameOf } from "./nodes.ts";

export type EnumValue = number | string;
export type EnumValues = Map<string, EnumValue>;

const ARITHMETIC: Readonly<Record<string, (left: number, right: number) => number>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
  "**": (left, right) => left ** right,
  "|": (left, right) => left | right,
  "&": (left, right) => left & right,
  "^": (left, right) => left ^ right,
  "<<": (left, right) => left << right,
  ">>": (left, right) => left >> right,
  ">>>": (left, right) => left >>> right,
};

/** Adds a declaration's constant members to `enums`, which holds those declared beside it. */
export function evaluateEnum(
  node: t.TSEnumDeclaration,
  enums: Map<string, EnumValues>,
): EnumValues {
  const values: EnumValues = enums.get(node.id.name) ?? new Map();
  enums.set(node.id.name, values);
  let previous: EnumValue | undefined = -1;
  for (const { id, initializer } of node.members) {
    if (initializer) previous = evaluate(initializer, values, enums);
    else previous = typeof previous === "number" ? previous + 1 : undefined;
    if (previous !== undefined) values.set(nameOf(id), previous);
  }
  return values;
}

function evaluate(
  node: t.Node,
  own: EnumValues,
  enums: ReadonlyMap<string, EnumValues>,
): EnumValue | undefined {
  switch (node.type) {
    case "NumericLiteral":
    case "StringLiteral":
      return node.value;
    case "TemplateLiteral":
      return constantKey(node);
    case "Identifier":
      return own.get(node.name);
    case "MemberExpression": {
      const key = constantKey(node.property, node.computed);
      if (node.object.type !== "Identifier" || key === undefined) return undefined;
      return enums.get(node.object.name)?.get(key);
    }
    case "UnaryExpression": {
      const operand = evaluate(node.argument, own, enums);
      if (typeof operand !== "number") return undefined;
      if (node.operator === "~") return ~operand;
      return node.operator === "-" ? -operand : node.operator === "+" ? operand : undefined;
    }
    case "BinaryExpression": {
      const left = evaluate(node.left, own, enums);
      const right = evaluate(node.right, own, enums);
      if (left === undefined || right === undefined) return undefined;
      if (typeof left === "number" && typeof right === "number") {
        return ARITHMETIC[node.operator]?.(left, right);
      }
      return node.operator === "+" ? `${left}${right}` : undefined;
    }
    default:
      return undefined;
  }
}
