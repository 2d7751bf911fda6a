/**
 * An entry of the REPL, as a script. Whatever it declares at its top level becomes a `var`, and so
 * a property of the global object. That is why any name can be declared again, and why code that
 * was entered earlier then sees the new value. An import becomes an `await import()`.
 */
import type * as t from "@babel/types";
import { QuernError } from "../../../source/error.ts";
import { SourceMap } from "../../../source/source-map.ts";
import { encodeText } from "../../../source/text.ts";
import { parseInteractive } from "../parse.ts";
import { boundIdentifiers, NodeMaker, nameOf } from "./nodes.ts";
import { SourceText } from "./source-text.ts";

export interface ParsedEntry {
  readonly program: t.Program;
  /** Refuses an assignment to a global name, if that is a constant's. */
  checkWrite(node: t.Node, name: string): void;
}

/** An entry that is the start of one is not complete; one with any other error is. */
export function isCompleteScript(text: string): boolean {
  const error = syntaxErrorIn(asExpressionIfObject(text));
  if (error === undefined) return true;
  const isAtEnd = error.position > encodeText(text).length;
  return (
    !isAtEnd && !/^Unterminated (template|comment)/.test(error.message) && !text.endsWith("\\")
  );
}

/** Braces around a whole entry make an object if they can, and else a block. */
export function asExpressionIfObject(text: string): string {
  const wrapped = `(${text})`;
  return /^\s*\{[\s\S]*\}\s*$/.test(text) && syntaxErrorIn(wrapped) === undefined ? wrapped : text;
}

/** Its position is one more than its offset in bytes. */
function syntaxErrorIn(text: string): QuernError | undefined {
  try {
    parseInteractive(SourceText.ofString(new SourceMap(), "", text, true));
    return undefined;
  } catch (error) {
    if (error instanceof QuernError) return error;
    throw error;
  }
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
