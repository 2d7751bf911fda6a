/** `accessor x = 1` is a getter and a setter of a private field. The setter keeps any decorators. */
import type * as t from "@babel/types";
import { NodeMaker } from "./nodes.ts";
import type { SourceText } from "./source-text.ts";

type ClassMember = t.ClassBody["body"][number];

/** The private field of an `accessor`, given its setter. */
export function storageOf(member: t.Node): t.Node | undefined {
  return member.extra?.storage as t.Node | undefined;
}

export function decoratorsOf(node: t.Node): readonly t.Decorator[] {
  return ("decorators" in node && node.decorators) || [];
}

export function expandAccessor(member: ClassMember, source: SourceText): ClassMember[] {
  if (member.type !== "ClassAccessorProperty") return [member];
  const { key, computed, value, decorators } = member;
  // The key is evaluated for the getter, and again for the setter.
  if (computed && !/^(Identifier|MemberExpression|.*Literal)$/.test(key.type)) {
    throw source.error(key, "the computed name of an 'accessor' must be a variable or a literal");
  }
  const make = new NodeMaker(member);
  const name = (): t.PrivateName =>
    make.node({ type: "PrivateName", id: make.identifier(`accessor at ${member.start}`) });
  const field = (): t.MemberExpression => {
    const object = make.node<t.Expression>({ type: "ThisExpression" });
    return make.node({ type: "MemberExpression", object, property: name(), computed: false });
  };
  const method = (
    kind: "get" | "set",
    params: t.Identifier[],
    statement: t.Statement,
  ): ClassMember => {
    const common = { kind, params, body: make.block([statement]), static: member.static };
    return key.type === "PrivateName"
      ? make.node({ ...common, type: "ClassPrivateMethod", key })
      : make.node({
          ...common,
          type: "ClassMethod",
          key,
          computed,
          generator: false,
          async: false,
        });
  };
  const storage = make.node<ClassMember>({
    type: "ClassPrivateProperty",
    key: name(),
    value,
    static: member.static,
  });
  const assignment = make.statement(make.assign(field(), make.identifier("value")));
  return [
    method("get", [], make.node({ type: "ReturnStatement", argument: field() })),
    Object.assign(method("set", [make.identifier("value")], assignment), {
      decorators,
      extra: { storage },
    }),
    storage,
  ];
}
