/**
 * TypeScript's own statements, as JavaScript. Those that only declare types go. An enum or a
 * namespace becomes a function that fills in an object, `((N) => { ... })(N ||= {})`, inside which
 * the names in `membersOf` mean properties of that object.
 */
import type * as t from "@babel/types";
import { type EnumValues, evaluateEnum } from "./enums.ts";
import { boundIdentifiers, declarationIn, NodeMaker, nameOf } from "./nodes.ts";

type Container = t.TSEnumDeclaration | t.TSModuleDeclaration;

/** The parameter that holds the object; no program can write this name. */
export const CONTAINER = "<container>";

export function membersOf(node: t.Node): ReadonlySet<string> | undefined {
  return node.extra?.members as ReadonlySet<string> | undefined;
}

/** The constant members of the enum that an identifier declares. */
export function enumValuesOf(node: t.Identifier): EnumValues | undefined {
  return node.extra?.enumValues as EnumValues | undefined;
}

export function expandDeclarations(statements: t.Statement[]): t.Statement[] {
  return new Expander(statements, false).expand();
}

function isTypeOnly(statement: t.Statement): boolean {
  if ("importKind" in statement && statement.importKind === "type") return true;
  if ("exportKind" in statement && statement.exportKind === "type") return true;
  const node = statement.type === "LabeledStatement" ? statement : declarationIn(statement);
  // The members of a `declare const enum` have values, though nothing else defines them.
  if ("declare" in node && node.declare) return !(node.type === "TSEnumDeclaration" && node.const);
  switch (node.type) {
    case "TSInterfaceDeclaration":
    case "TSTypeAliasDeclaration":
    case "TSDeclareFunction":
    case "TSNamespaceExportDeclaration":
      return true;
    case "TSModuleDeclaration":
      return bodyOf(node).every(isTypeOnly);
    default:
      return false;
  }
}

/** `namespace A.B {}` is `namespace A { export namespace B {} }`. */
function bodyOf({ body }: t.TSModuleDeclaration): t.Statement[] {
  if (!body) return [];
  return body.type === "TSModuleBlock" ? body.body : [new NodeMaker(body).exported(body)];
}

function isContainer(node: t.Node): node is Container {
  return node.type === "TSEnumDeclaration" || node.type === "TSModuleDeclaration";
}

function namesDeclaredBy(node: t.Node): string[] {
  if (isContainer(node) || node.type === "TSImportEqualsDeclaration") return [nameOf(node.id)];
  return node.type.endsWith("Declaration") ? boundIdentifiers(node).map(({ name }) => name) : [];
}

function isExported(statement: t.Statement): boolean {
  if (statement.type === "TSImportEqualsDeclaration") return statement.isExport;
  return statement.type === "ExportNamedDeclaration";
}

/** Expands one list of statements. */
class Expander {
  private readonly statements: t.Statement[];
  /** Names that have a variable already, which a later enum or namespace merges into. */
  private readonly declared = new Set<string>();
  private readonly members = new Map<string, Set<string>>();
  private readonly enums = new Map<string, EnumValues>();

  constructor(
    private readonly given: t.Statement[],
    private readonly isNamespace: boolean,
  ) {
    this.statements = given.filter((statement) => !isTypeOnly(statement));
    for (const node of this.statements.map(declarationIn)) {
      if (isContainer(node)) this.addMembers(node);
      else for (const name of namesDeclaredBy(node)) this.declared.add(name);
    }
  }

  expand(): t.Statement[] {
    return this.statements.flatMap((statement) => this.statement(statement));
  }

  private addMembers(node: Container): void {
    const members = this.members.get(nameOf(node.id)) ?? new Set();
    this.members.set(nameOf(node.id), members);
    if (node.type === "TSEnumDeclaration") {
      for (const { id } of node.members) members.add(nameOf(id));
      return;
    }
    for (const statement of bodyOf(node)) {
      if (!isExported(statement) || isTypeOnly(statement)) continue;
      for (const name of namesDeclaredBy(declarationIn(statement))) members.add(name);
    }
  }

  private statement(statement: t.Statement): t.Statement[] {
    const node = declarationIn(statement);
    const make = new NodeMaker(statement);
    if (isContainer(node)) return this.container(node, isExported(statement));
    if (node.type === "Identifier" && this.namesOnlyType(node.name)) return [];
    if (node.type === "TSExportAssignment") {
      const exports = make.member(make.identifier("module"), "exports");
      return [make.statement(make.assign(exports, node.expression))];
    }
    if (node.type === "TSImportEqualsDeclaration") {
      const alias = make.declare("var", node.id.name, this.entity(node.moduleReference));
      return node.isExport ? this.statement(make.exported(alias)) : [alias];
    }
    if (!this.isNamespace || !isExported(statement)) return [statement];
    if (node.type === "VariableDeclaration") {
      return node.declarations.flatMap(({ id, init }) =>
        init ? [make.statement(make.assign(id as t.LVal, init))] : [],
      );
    }
    const copies = namesDeclaredBy(node).map((name) =>
      make.statement(
        make.assign(make.member(make.identifier(CONTAINER), name), make.identifier(name)),
      ),
    );
    return [node as t.Statement, ...copies];
  }

  /** For `export default Name`. */
  private namesOnlyType(name: string): boolean {
    if (this.declared.has(name) || this.members.has(name)) return false;
    return this.given.some((statement) => {
      const node = declarationIn(statement);
      if (node.type === "TSInterfaceDeclaration" || node.type === "TSTypeAliasDeclaration") {
        return node.id.name === name;
      }
      const isTypeImport = node.type === "ImportDeclaration" && node.importKind === "type";
      return isTypeImport && node.specifiers.some(({ local }) => local.name === name);
    });
  }

  /** The right side of `import a = B.c`. If it names a type, nothing need be there. */
  private entity(node: t.TSImportEqualsDeclaration["moduleReference"]): t.Expression {
    const make = new NodeMaker(node);
    if (node.type === "Identifier") {
      const test = make.hasOtherType(node, "undefined");
      const [consequent, alternate] = [node.name, "undefined"].map((name) => make.identifier(name));
      return make.node({ type: "ConditionalExpression", test, consequent, alternate });
    }
    if (node.type === "TSExternalModuleReference")
      return make.call(make.identifier("require"), [node.expression]);
    const object = this.entity(node.left);
    return make.node({
      type: "OptionalMemberExpression",
      object,
      property: node.right,
      computed: false,
      optional: true,
    });
  }

  private container(node: Container, isExport: boolean): t.Statement[] {
    const make = new NodeMaker(node);
    const name = nameOf(node.id);
    const isMember = isExport && this.isNamespace;
    const body =
      node.type === "TSEnumDeclaration"
        ? this.enumBody(node)
        : new Expander(bodyOf(node), true).expand();
    const filler = make.node<t.ArrowFunctionExpression>({
      type: "ArrowFunctionExpression",
      params: [make.identifier(CONTAINER)],
      body: make.block(body),
      async: false,
      expression: false,
      extra: { members: this.members.get(name) },
    });
    const empty = make.node<t.Expression>({ type: "ObjectExpression", properties: [] });
    const fill = (object: t.Expression): t.Statement => make.statement(make.call(filler, [object]));
    if (this.declared.has(name)) return [fill(make.identifier(name))];
    this.declared.add(name);
    // An exported member may have been made by an earlier declaration of the namespace around it.
    const initial = isMember
      ? make.node<t.Expression>({
          type: "AssignmentExpression",
          operator: "||=",
          left: make.member(make.identifier(CONTAINER), name),
          right: empty,
        })
      : empty;
    const variable = make.declare("let", name, initial);
    variable.declarations[0].id.extra = { enumValues: this.enums.get(name) };
    return [
      isExport && !isMember ? make.exported(variable) : variable,
      fill(make.identifier(name)),
    ];
  }

  private enumBody(node: t.TSEnumDeclaration): t.Statement[] {
    const values = evaluateEnum(node, this.enums);
    return node.members.flatMap((member, index) => {
      const make = new NodeMaker(member);
      const property = (key: string | t.Expression): t.MemberExpression =>
        make.member(make.identifier(CONTAINER), key);
      const name = nameOf(member.id);
      const known = values.get(name);
      const value =
        known !== undefined
          ? make.literal(known)
          : (member.initializer ??
            make.node<t.Expression>({
              type: "BinaryExpression",
              operator: "+",
              left: property(nameOf(node.members[index - 1].id)),
              right: make.literal(1),
            }));
      const forward = make.statement(make.assign(property(name), value));
      if (typeof known === "string" || value.type === "TemplateLiteral") return [forward];
      const key = known === undefined ? property(name) : make.literal(known);
      const backward = make.statement(make.assign(property(key), make.literal(name)));
      if (known !== undefined) return [forward, backward];
      // Only numbers map back to their names.
      const test = make.hasOtherType(property(name), "string");
      return [forward, make.node({ type: "IfStatement", test, consequent: backward })];
    });
  }
}
