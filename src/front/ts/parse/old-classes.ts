/** Classes as TypeScript had them before the standard did: fields that are assigned, and experimental decorators. */
import type * as t from "@babel/types";
import { decoratorsOf, storageOf } from "./accessors.ts";
import {
  constantKey,
  declarationIn,
  isConstructor,
  isField,
  isSuperCall,
  NodeMaker,
} from "./nodes.ts";
import type { SourceText } from "./source-text.ts";

type Member = t.ClassBody["body"][number];

const HELPERS = "node:/internal/decorators.ts";
const DECORATE_CLASS = "<decorateClass>";
const DECORATE_MEMBER = "<decorateMember>";

/** Moves each field's value into the constructor, or into a static block. One with no value is not made. */
export function assignFields({ body, superClass }: t.Class): void {
  const assignments: t.Statement[] = [];
  const isSimple = (field: Member): boolean =>
    !("computed" in field && field.computed) && decoratorsOf(field).length === 0;
  // Where some must stay in place, the others do too, to keep their order.
  const staysInPlace = body.body.some(
    (member) => (isField(member) && !isSimple(member)) || storageOf(member),
  );
  body.body = body.body.flatMap((member): Member[] => {
    if (!isField(member) || !isSimple(member)) return [member];
    const make = new NodeMaker(member);
    const object = make.node<t.Expression>({ type: "ThisExpression" });
    const { key, value } = member;
    const isPrivate = key.type === "PrivateName";
    const target = isPrivate
      ? make.node<t.MemberExpression>({
          type: "MemberExpression",
          object,
          property: { ...key },
          computed: false,
        })
      : make.member(object, constantKey(key) ?? "");
    const statements = value ? [make.statement(make.assign(target, value))] : [];
    if (member.static)
      return isPrivate ? [member] : [make.node({ type: "StaticBlock", body: statements })];
    if (staysInPlace) {
      const id = make.identifier(`field at ${member.start}`);
      const carrier = make.node<Member>({
        type: "ClassPrivateProperty",
        key: make.node({ type: "PrivateName", id }),
        value: value && make.assign(target, value),
        static: false,
      });
      return [isPrivate ? member : carrier];
    }
    assignments.push(...statements);
    return isPrivate ? [{ ...member, value: null }] : [];
  });
  if (assignments.length === 0) return;
  const method = body.body.find(isConstructor) ?? addConstructor(body, Boolean(superClass));
  const statements = method.body.body;
  const afterSuper = statements.findIndex(isSuperCall) + 1;
  statements.splice(afterSuper, 0, ...assignments);
}

/** Like one that is left out, it passes its arguments on to `super` without naming them. */
function addConstructor(body: t.ClassBody, isDerived: boolean): t.ClassMethod {
  const make = new NodeMaker(body);

  const method = make.node<t.ClassMethod>({
    type: "ClassMethod",
    kind: "constructor",
    key: make.identifier("constructor"),
    params: [],
    extra: { isImplicit: true },
    body: make.block(
      isDerived ? [make.statement(make.call(make.node({ type: "Super" }), []))] : [],
    ),
    computed: false,
    static: false,
    generator: false,
    async: false,
  });
  body.body.push(method);
  return method;
}

/** Takes the decorators off the classes that statements declare, and applies them in statements that follow. */
export class OldDecorators {
  private isUsed = false;

  constructor(private readonly source: SourceText) {}

  expand(statements: t.Statement[]): t.Statement[] {
    return statements.flatMap((statement) => {
      const node = declarationIn(statement);
      return node.type === "ClassDeclaration" && !node.declare
        ? this.expandClass(statement, node)
        : [statement];
    });
  }

  addImports(program: t.Program): void {
    const names = new Map(
      [DECORATE_CLASS, DECORATE_MEMBER].map((local) => [local.slice(1, -1), local]),
    );
    if (this.isUsed) program.body.unshift(new NodeMaker(program).imports(names, HELPERS));
  }

  private expandClass(statement: t.Statement, node: t.ClassDeclaration): t.Statement[] {
    const make = new NodeMaker(node);
    const name = node.id?.name ?? "<class>";
    const members = [false, true].flatMap((isStatic) =>
      node.body.body.filter(
        (member) =>
          "static" in member && Boolean(member.static) === isStatic && !isConstructor(member),
      ),
    );
    const applications = members.flatMap((member) => this.applyTo(member, name));
    const own = this.take(node, node.body.body.find(isConstructor));
    if (own === undefined && applications.length === 0) return [statement];
    // The name must come to mean what the decorators return, inside the class too.
    const value = make.node<t.ClassExpression>({ ...node, type: "ClassExpression", id: null });
    const variable = make.declare("let", name, value);
    if (own)
      applications.push(
        make.statement(
          make.assign(
            make.identifier(name),
            make.call(make.identifier(DECORATE_CLASS), [make.identifier(name), ...own]),
          ),
        ),
      );
    if (statement.type === "ExportDefaultDeclaration")
      return [variable, ...applications, { ...statement, declaration: make.identifier(name) }];
    return [statement === node ? variable : make.exported(variable), ...applications];
  }

  private applyTo(member: Member, className: string): t.Statement[] {
    const decorators = this.take(member, member);
    if (decorators === undefined || !("key" in member) || member.key.type === "PrivateName")
      return [];
    const make = new NodeMaker(member);
    const owner = member.static
      ? make.identifier(className)
      : make.member(make.identifier(className), "prototype");
    const key = constantKey(member.key, "computed" in member && member.computed);
    const kind = make.literal(member.type === "ClassProperty" ? "field" : "method");
    return [
      make.statement(
        make.call(make.identifier(DECORATE_MEMBER), [
          owner,
          key === undefined ? structuredClone(member.key) : make.literal(key),
          kind,
          ...decorators,
        ]),
      ),
    ];
  }

  /** A node's decorators, and a list of those of each of a method's parameters. Undefined if there are none. */
  private take(node: t.Node, method: t.Node | undefined): t.Expression[] | undefined {
    const make = new NodeMaker(node);
    const parameters: t.Node[] = method && "params" in method ? method.params : [];
    const [own, ...others] = [node, ...parameters].map((holder) => {
      const decorators =
        decoratorsOf(holder).length > 0 || holder.type !== "AssignmentPattern"
          ? decoratorsOf(holder)
          : decoratorsOf(holder.left);
      Object.assign(holder, { decorators: null });
      return decorators.map(({ expression }) => expression);
    });
    const [first] = [own, ...others].flat();
    if (first === undefined) return undefined;
    if (this.source.settings.emitDecoratorMetadata)
      throw this.source.error(first, "'emitDecoratorMetadata' in tsconfig.json is not supported");
    this.isUsed = true;
    return [make.array(own), make.array(others.map((list) => make.array(list)))];
  }
}
