/**
 * Finds what a file offers to a script: its declarations, and its macros that are constants. The
 * name of each macro is put after the file's text, and what that expands to is read as an expression.
 */
import { encodeText } from "../../../source/text.ts";
import type { CEntity, CExport, CExports } from "../../foreign.ts";
import { Checker, type CheckOptions } from "../check/checker.ts";
import { rvalue } from "../check/conversions.ts";
import { constantInteger, Evaluator } from "../check/evaluate.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { parseExpression } from "../parse/expressions.ts";
import { parseExternalDeclaration } from "../parse/parse.ts";
import { Parser } from "../parse/parser.ts";
import { preprocess } from "../preprocess/preprocess.ts";
import type { Preprocessor } from "../preprocess/preprocessor.ts";
import { type Declaration, DeclarationKind, type Global } from "../tree/declarations.ts";
import { isConst, isRecord, type Tag, type Type, TypeKind } from "../types/type.ts";
import { TypeDescriber } from "./types.ts";

const SEPARATOR = "__quern_next_macro";
const WRAP_IT = "call it from a function of your own in a header";

/** A file's bytes, and then some more text on a line of its own. */
export function withAppendix(source: Uint8Array, text: string): Uint8Array {
  const appendix = encodeText(`\n\n${text}\n`);
  const whole = new Uint8Array(source.length + appendix.length);
  whole.set(source);
  whole.set(appendix, source.length);
  return whole;
}

/** The names of the macros that can be expanded by themselves, with no effect on what follows. */
function listPlainMacros({ macros, names }: Preprocessor): string[] {
  return macros.all().flatMap((macro) => {
    const text = macros.spell(macro);
    const isBalanced = text.split("(").length === text.split(")").length;
    const isPlain = /^[A-Za-z]\w* \S/.test(text) && isBalanced && !text.includes("_Pragma");
    return isPlain ? [names.text(macro.name)] : [];
  });
}

/** Reports any errors in the file through the preprocessors' diagnostics, which they must share. */
export function findExports(
  createPreprocessor: () => Preprocessor,
  path: string,
  source: Uint8Array,
  options: CheckOptions,
): CExports {
  const first = createPreprocessor();
  const { diagnostics } = first;
  preprocess(first, path, source);
  if (diagnostics.hasErrors) return new Map();
  const macroNames = listPlainMacros(first);
  const appendix = macroNames.map((name) => `${SEPARATOR} ${name}`).join("\n");
  const preprocessor = createPreprocessor();
  diagnostics.muting++;
  const tokens = preprocess(preprocessor, path, withAppendix(source, appendix));
  diagnostics.muting--;

  const separator = tokens.names.intern(SEPARATOR);
  const starts: number[] = [];
  for (let index = 0; index < tokens.count; index++) {
    if (tokens.kinds[index] !== TokenKind.Identifier || tokens.spellings[index] !== separator)
      continue;
    tokens.kinds[index] = TokenKind.End;
    starts.push(index + 1);
  }
  const parser = new Parser(tokens, new Checker(tokens, diagnostics, options), null);
  parser.readItems(TokenKind.End, null, parseExternalDeclaration);
  if (diagnostics.hasErrors) return new Map();
  const startOfMacro = new Map(macroNames.map((name, index) => [name, starts[index]]));
  return new ExportFinder(parser, path).run(preprocessor, startOfMacro);
}

class ExportFinder {
  private readonly exports = new Map<string, CExport>();
  private readonly checker: Checker;
  private readonly declarations: Declaration[];
  private readonly types: TypeDescriber;

  constructor(
    private readonly parser: Parser,
    private readonly path: string,
  ) {
    this.checker = parser.checker;
    this.declarations = this.checker.ordinary.boundAt(0).map(({ value }) => value);
    const typedefNames = new Map<Tag, string>();
    for (const { kind, name, type } of this.declarations) {
      if (kind !== DeclarationKind.Typedef || type.tag === null) continue;
      if (typedefNames.get(type.tag)?.startsWith("_") ?? true) typedefNames.set(type.tag, name);
    }
    this.types = new TypeDescriber(typedefNames);
  }

  /** Of several things with one name, a macro hides a declaration, and that hides a tag. */
  run({ macros, names }: Preprocessor, startOfMacro: ReadonlyMap<string, number>): CExports {
    const { checker, exports } = this;
    for (const { value: type } of checker.tags.boundAt(0)) {
      if (type.tag !== null) this.add(type.tag.name, type.tag.position, this.describeType(type));
    }
    for (const declaration of this.declarations)
      this.add(declaration.name, declaration.position, this.describe(declaration));
    checker.diagnostics.muting++;
    for (const { name: id, position } of macros.all()) {
      const name = names.text(id);
      const start = startOfMacro.get(name);
      const constant = start === undefined ? undefined : this.readMacro(start);
      const reason = `it is a macro, and no constant; ${WRAP_IT}`;
      if (constant !== undefined || !exports.has(name))
        this.add(name, position, constant ?? { kind: "refused", reason });
    }
    checker.diagnostics.muting--;
    this.types.finish();
    return exports;
  }

  private add(name: string, position: number, entity: CEntity): void {
    const { sources } = this.checker.diagnostics;
    if (name === "" || position === 0) return;
    const { file, line } = sources.locate(position);
    const isFromSystem = file.startsWith("<") || sources.isInSystemHeader(position);
    this.exports.set(name, { ...entity, name, place: `${file}:${line}`, isFromSystem });
  }

  private describe(declaration: Declaration): CEntity {
    if (declaration.kind === DeclarationKind.Global) return this.describeGlobal(declaration);
    if (declaration.kind !== DeclarationKind.Constant) return this.describeType(declaration.type);
    return { kind: "value", type: this.types.describe(declaration.type), value: declaration.value };
  }

  private describeType(type: Type): CEntity {
    if (type.tag?.keyword !== "enum") return { kind: "type", type: this.types.describe(type) };
    const members = type.tag.constants.map(({ name, value }) => [name, value] as const);
    return { kind: "enumeration", members };
  }

  private describeGlobal({ type, definition, isExternal, position }: Global): CEntity {
    const { file } = this.checker.diagnostics.sources.locate(position);
    if (!isExternal && file === this.path && file.endsWith(".c"))
      return { kind: "refused", reason: "it is static" };
    if (type.kind === TypeKind.Function) {
      const locals = definition?.parameters;
      return {
        kind: "function",
        type: this.types.describeFunction(
          type,
          locals?.map((local) => local.type),
        ),
        parameterNames: locals?.map((local) => local.name) ?? [],
        isDefined: definition !== null,
      };
    }
    // An array or a record crosses as its address, which never changes.
    return isConst(type) || type.kind === TypeKind.Array || isRecord(type)
      ? { kind: "value", type: this.types.describe(type) }
      : { kind: "refused", reason: "it is a variable; read it in a function of your own" };
  }

  private readMacro(start: number): CEntity | undefined {
    const { parser, checker, types } = this;
    let entity: CEntity | undefined;
    parser.index = start;
    parser.attempt(() => {
      const written = parseExpression(parser);
      if (!parser.at(TokenKind.End) || written.type.kind === TypeKind.Error) return;
      if (written.type.kind === TypeKind.Function) {
        const type = types.describeFunction(written.type);
        entity = { kind: "function", type, parameterNames: [], isDefined: false };
        return;
      }
      const expr = rvalue(checker, written);
      if (new Evaluator(checker).evaluate(expr) === null) return;
      const type = types.describe(expr.type);
      const value = constantInteger(checker, expr) ?? undefined;
      // The characters of a string literal are not `const` in C, though nothing may change them.
      const isText = written.type.kind === TypeKind.Array && type.kind === "pointer";
      entity = { kind: "value", type: isText ? { ...type, pointsToConstant: true } : type, value };
    });
    return entity;
  }
}
