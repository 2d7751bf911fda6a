/**
 * An entry of the REPL, as a script. Whatever it declares at its top level becomes a `var`, and so
 * a property of the global object. That is why any name can be declared again, and why code that
 * was entered earlier then sees the new value. An import becomes an `await import()`.
 */
import type * as t from "@babel/types";
import { parseInteractive } from "../parse.ts";
import { boundIdentifiers, NodeMaker, nameOf } from "./nodes.ts";
import type { SourceText } from "./source-text.ts";

export interface ParsedEntry {
  readonly program: t.Program;
  /** Refuses an assignment to a global name, if that is a constant's. */
  checkWrite(node: t.Node, name: string): void;
}

/** `constants` gains the names that the entry declares with `const`, and loses its other names. */
export function parseEntry(source: SourceText, constants: Set<string>): ParsedEntry {
  const program = parseInteractive(source);
  const declared = new Set<t.Node>();
  program.body = program.body.flatMap((statement) =>
    withoutModuleSyntax(statement, source).map((plain) => {
      const isConstant = plain.type === "VariableDeclaration" && plain.kind === "const";
      for (const id of boundIdentifiers(plain)) {
        declared.add(id);
        if (isConstant) constants.add(id.name);
        else constants.delete(id.name);
      }
      return asVariable(plain);
    }),
  );
  const checkWrite = (node: t.Node, name: string): void => {
    if (!constants.has(name) || declared.has(node)) return;
    throw source.error(node, `Assignment to constant variable '${name}'; declare it again instead`);
  };
  return { program, checkWrite };
}

function withoutModuleSyntax(statement: t.Statement, source: SourceText): t.Statement[] {
  switch (statement.type) {
    case "ImportDeclaration":
      return importStatements(statement);
    case "ExportNamedDeclaration":
      return statement.declaration ? [statement.declaration] : [];
    case "ExportDefaultDeclaration":
    case "ExportAllDeclaration":
      throw source.error(statement, "the REPL has nothing to export to");
    default:
      return [statement];
  }
}

function importStatements(node: t.ImportDeclaration): t.Statement[] {
  const make = new NodeMaker(node);
  const namespace = (): t.Expression =>
    make.node({
      type: "AwaitExpression",
      argument: make.node({ type: "ImportExpression", source: node.source }),
    });
  if (node.specifiers.length === 0) {
    const argument = namespace();
    return [
      make.statement(
        make.node({ type: "UnaryExpression", operator: "void", argument, prefix: true }),
      ),
    ];
  }
  return node.specifiers.flatMap((specifier) => {
    const { name } = specifier.local;
    if (specifier.type === "ImportNamespaceSpecifier")
      return make.declare("const", name, namespace());
    if (specifier.type === "ImportSpecifier" && specifier.importKind === "type") return [];
    const key = specifier.type === "ImportSpecifier" ? nameOf(specifier.imported) : "default";
    return make.declare("const", name, make.member(namespace(), key));
  });
}

function asVariable(statement: t.Statement): t.Statement {
  const make = new NodeMaker(statement);
  if (statement.type === "ClassDeclaration" && statement.id) {
    return make.declare("var", statement.id.name, { ...statement, type: "ClassExpression" });
  }
  if (statement.type !== "VariableDeclaration") return statement;
  if (statement.kind !== "let" && statement.kind !== "const") return statement;
  for (const declarator of statement.declarations) declarator.init ??= make.identifier("undefined");
  return { ...statement, kind: "var" };
}
