/**
 * Large literals of constants, such as tables of test data. Code to build one would be slow to
 * compile and larger than the data, so the runtime builds it from a description in the executable.
 */
import type * as t from "@babel/types";
import type { Value } from "../../../ir/ids.ts";
import type { Constant } from "../image/cells.ts";
import type { Image } from "../image/image.ts";
import { constantKey } from "../parse/nodes.ts";
import type { Context } from "./context.ts";

/** In characters. A shorter literal is left as code, whose types inference can see. */
const SHORTEST_TABLE = 8000;

type Literal = t.ArrayExpression | t.ObjectExpression;

function isLiteral(node: t.Node | null): node is Literal {
  return node?.type === "ArrayExpression" || node?.type === "ObjectExpression";
}

export function lowerTable(context: Context, node: Literal): Value | undefined {
  if ((node.end ?? 0) - (node.start ?? 0) < SHORTEST_TABLE || !isConstant(node)) return undefined;
  // A flat array is one operation already.
  if (node.type === "ArrayExpression" && !node.elements.some(isLiteral)) return undefined;
  const { builder } = context.at(node);
  return context.runtime("buildTable", builder.tagged(describeTable(builder.image, node)));
}

function primitiveOf(node: t.Node | null): string | number | boolean | null | undefined {
  switch (node?.type) {
    case "StringLiteral":
    case "NumericLiteral":
    case "BooleanLiteral":
      return node.value;
    case "NullLiteral":
      return null;
    case "UnaryExpression":
      return node.operator === "-" && node.argument.type === "NumericLiteral"
        ? -node.argument.value
        : undefined;
    default:
      return undefined;
  }
}

function isConstant(node: t.Node | null): boolean {
  switch (node?.type) {
    case "ArrayExpression":
      return node.elements.every(isConstant);
    case "ObjectExpression":
      return node.properties.every(isConstant);
    case "ObjectProperty":
      return !node.computed && constantKey(node.key) !== "__proto__" && isConstant(node.value);
    default:
      return primitiveOf(node) !== undefined;
  }
}

function describeTable(image: Image, node: t.Node | null): Constant {
  if (!isLiteral(node)) return primitiveOf(node);
  if (node.type === "ArrayExpression") {
    return image.list(node.elements.map((item) => describeTable(image, item)));
  }
  const pairs = node.properties.flatMap((property) =>
    property.type === "ObjectProperty"
      ? [constantKey(property.key), describeTable(image, property.value)]
      : [],
  );
  return image.cell("TableObject", {}, pairs);
}
