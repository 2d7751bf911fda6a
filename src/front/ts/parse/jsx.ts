/** JSX, as calls: of `react/jsx-runtime` or its like, or under `"jsx": "react"`, of `React.createElement`. */
import type * as t from "@babel/types";
import { NodeMaker } from "./nodes.ts";
import type { SourceText } from "./source-text.ts";

type Element = t.JSXElement | t.JSXFragment;
type Property = t.ObjectProperty | t.SpreadElement;

export class JsxExpander {
  /** The names used of the runtime, each with the variable that it is imported as. */
  private readonly imported = new Map<string, string>();
  private readonly isClassic: boolean;

  constructor(private readonly source: SourceText) {
    const runtime = this.pragma("jsxRuntime");
    this.isClassic = runtime
      ? runtime === "classic"
      : this.pragma("jsx") !== undefined ||
        (source.settings.jsx === "react" && !this.pragma("jsxImportSource"));
  }

  /** Its children and attributes may still hold JSX. */
  expand(node: Element): t.Expression {
    const make = new NodeMaker(node);
    const { jsxFactory, jsxFragmentFactory } = this.source.settings;
    const children = node.children.flatMap(childOf);
    const properties =
      node.type === "JSXElement" ? node.openingElement.attributes.map(propertyOf) : [];
    const object = (all: Property[]): t.Expression =>
      make.node({ type: "ObjectExpression", properties: all });
    if (this.isClassic) {
      const type =
        node.type === "JSXElement"
          ? typeOf(node.openingElement.name)
          : dotted(make, this.pragma("jsxFrag") ?? jsxFragmentFactory ?? "React.Fragment");
      const given =
        properties.length > 0
          ? object(properties)
          : make.node<t.Expression>({ type: "NullLiteral" });
      return make.call(dotted(make, this.pragma("jsx") ?? jsxFactory ?? "React.createElement"), [
        type,
        given,
        ...children,
      ]);
    }
    const type =
      node.type === "JSXElement" ? typeOf(node.openingElement.name) : this.use(make, "Fragment");
    const key = properties.find(
      (each): each is t.ObjectProperty =>
        each.type === "ObjectProperty" && "value" in each.key && each.key.value === "key",
    );
    const isList = children.length > 1 || children[0]?.type === "SpreadElement";
    if (children.length > 0)
      properties.push(
        make.property("children", isList ? make.array(children) : (children[0] as t.Expression)),
      );
    const values = [
      type,
      object(properties.filter((each) => each !== key)),
      ...(key ? [key.value as t.Expression] : []),
    ];
    return make.call(this.use(make, isList ? "jsxs" : "jsx"), values);
  }

  addImports(program: t.Program): void {
    const from = this.pragma("jsxImportSource") ?? this.source.settings.jsxImportSource ?? "react";
    if (this.imported.size > 0)
      program.body.unshift(new NodeMaker(program).imports(this.imported, `${from}/jsx-runtime`));
  }

  private use(make: NodeMaker, name: string): t.Expression {
    this.imported.set(name, `<${name}>`);
    return make.identifier(`<${name}>`);
  }

  private pragma(name: string): string | undefined {
    return new RegExp(`/\\*[*\\s]*(?:@\\w+ +[^\\s*]+[*\\s]+)*@${name} +([^\\s*]+)`).exec(
      this.source.text,
    )?.[1];
  }
}

function dotted(make: NodeMaker, path: string): t.Expression {
  const [first, ...rest] = path.split(".");
  const start =
    first === "this" ? make.node<t.Expression>({ type: "ThisExpression" }) : make.identifier(first);
  return rest.reduce<t.Expression>((object, key) => make.member(object, key), start);
}

function textOf(name: t.JSXOpeningElement["name"]): string {
  if (name.type === "JSXIdentifier") return name.name;
  return name.type === "JSXNamespacedName"
    ? `${name.namespace.name}:${name.name.name}`
    : `${textOf(name.object)}.${name.property.name}`;
}

function typeOf(name: t.JSXOpeningElement["name"]): t.Expression {
  const isTag = name.type !== "JSXMemberExpression" && /^[a-z]|[-:]/.test(textOf(name));
  return isTag
    ? new NodeMaker(name).literal(textOf(name))
    : dotted(new NodeMaker(name), textOf(name));
}

function propertyOf(attribute: t.JSXAttribute | t.JSXSpreadAttribute): Property {
  const make = new NodeMaker(attribute);
  if (attribute.type === "JSXSpreadAttribute")
    return make.node({ type: "SpreadElement", argument: attribute.argument });
  const value = attribute.value ?? make.node<t.Expression>({ type: "BooleanLiteral", value: true });
  return make.property(
    textOf(attribute.name),
    value.type === "JSXExpressionContainer" ? (value.expression as t.Expression) : value,
  );
}

function childOf(child: Element["children"][number]): (t.Expression | t.SpreadElement)[] {
  const make = new NodeMaker(child);
  if (child.type === "JSXSpreadChild")
    return [make.node({ type: "SpreadElement", argument: child.expression })];
  if (child.type === "JSXExpressionContainer")
    return child.expression.type === "JSXEmptyExpression" ? [] : [child.expression];
  if (child.type !== "JSXText") return [child];
  // Lines are trimmed where they meet, and joined by spaces.
  const text = child.value
    .split(/[ \t]*(?:\r\n|\n|\r)[ \t]*/)
    .filter((line) => line !== "")
    .join(" ");
  return text === "" ? [] : [make.literal(text)];
}
