/** The macros whose values are computed: `__LINE__`, `__has_include`, `_Pragma` and their kin. */
import { baseNameOf, mapPrefix } from "../../../source/path.ts";
import type { Position } from "../../../source/source-map.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { hasEmbed } from "./embed.ts";
import type { Preprocessor } from "./preprocessor.ts";

/** Spells text as a C string literal. */
export function quoteString(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

/** A date's parts as `asctime` writes them. */
function dateParts(date: Date): { weekday: string; day: string; time: string; year: string } {
  const [weekday, day, month, year, time] = date.toUTCString().split(/,? /);
  return { weekday, day: `${month} ${day.replace(/^0/, " ")}`, time, year };
}

export function defineBuiltinMacros(preprocessor: Preprocessor): void {
  const { macros, expander, names, options, diagnostics } = preprocessor;
  const sources = diagnostics.sources;
  const define = (name: string, compute: (position: Position) => string | number): void => {
    macros.defineBuiltin(name, (position) => {
      const value = compute(position);
      const isString = typeof value === "string";
      const spelling = names.intern(isString ? quoteString(value) : String(value));
      expander.pushToken(isString ? TokenKind.String : TokenKind.Number, 0, spelling, position);
      return true;
    });
  };

  let counter = 0;
  define("__COUNTER__", () => counter++);
  define("__LINE__", (position) => sources.locate(position).line);
  define("__FILE__", (position) => mapPrefix(options.prefixMap, sources.locate(position).file));
  define("__FILE_NAME__", (position) => baseNameOf(sources.locate(position).file));
  define("__BASE_FILE__", () =>
    mapPrefix(options.prefixMap, preprocessor.openFiles[0].source.path),
  );
  define("__INCLUDE_LEVEL__", () => preprocessor.openFiles.length - 1);
  define("__TIME__", () => dateParts(options.now()).time);
  define("__DATE__", () => {
    const { day, year } = dateParts(options.now());
    return `${day} ${year}`;
  });
  define("__TIMESTAMP__", () => {
    const status = preprocessor.files.status(preprocessor.current.source.path);
    const modified = new Date(status?.modifiedMilliseconds ?? options.now().getTime());
    const { weekday, day, time, year } = dateParts(modified);
    return `${weekday} ${day} ${time} ${year}`;
  });
  define("__has_include", () => hasInclude(preprocessor, false));
  define("__has_include_next", () => hasInclude(preprocessor, true));
  define("__has_embed", () =>
    expect(preprocessor, TokenKind.LeftParen, "'(' after __has_embed") ? hasEmbed(preprocessor) : 0,
  );
  define("__has_builtin", () => Number(options.features.hasBuiltin(readName(preprocessor))));
  define("__has_attribute", () => attributeVersion(preprocessor, true));
  define("__has_cpp_attribute", () => attributeVersion(preprocessor, true));
  define("__has_c_attribute", () => attributeVersion(preprocessor, false));
  macros.defineBuiltin("_Pragma", (position) => runPragmaOperator(preprocessor, position));
}

function expect({ expander, diagnostics }: Preprocessor, kind: TokenKind, what: string): boolean {
  if (expander.next() === kind) return true;
  diagnostics.error(expander.position, `expected ${what}`);
  return false;
}

function hasInclude(preprocessor: Preprocessor, isNext: boolean): number {
  if (!expect(preprocessor, TokenKind.LeftParen, "'(' after __has_include")) return 0;
  const spelling = preprocessor.readHeaderName();
  if (spelling === undefined || !expect(preprocessor, TokenKind.RightParen, "')'")) return 0;
  const { headers, current } = preprocessor;
  return Number(headers.find(spelling, current.found, isNext) !== undefined);
}

/** Reads `(name)` or `(scope::name)`. */
function readName(preprocessor: Preprocessor): string {
  const { expander, names, diagnostics } = preprocessor;
  if (!expect(preprocessor, TokenKind.LeftParen, "'(' and a name")) return "";
  let name = "";
  let kind = expander.next();
  for (; kind === TokenKind.Identifier || kind === TokenKind.Colon; kind = expander.next()) {
    name += names.text(expander.name);
  }
  if (kind !== TokenKind.RightParen)
    diagnostics.error(expander.position, "expected a name and ')'");
  return name;
}

function attributeVersion(preprocessor: Preprocessor, allowsUnscopedGnu: boolean): number {
  const parts = readName(preprocessor)
    .split("::")
    .map((part) => part.replace(/^__(.+)__$/, "$1"));
  const { hasAttribute, standardAttributeVersion } = preprocessor.options.features;
  const standard = parts.length === 1 ? standardAttributeVersion(parts[0]) : 0;
  const isGnu = parts.length === 1 ? allowsUnscopedGnu : parts[0] === "gnu";
  const name = parts[parts.length - 1];
  return standard || Number(isGnu && hasAttribute(name));
}

function runPragmaOperator(preprocessor: Preprocessor, position: Position): boolean {
  const expander = preprocessor.expander;
  if (expander.argumentDepth > 0 || expander.lexer.inDirective) {
    // It takes effect where the argument ends up, when that is rescanned.
    return false;
  }
  if (!expect(preprocessor, TokenKind.LeftParen, "'(' after _Pragma")) return true;
  if (!expect(preprocessor, TokenKind.String, "a string literal in _Pragma")) return true;
  const literal = expander.name;
  if (expect(preprocessor, TokenKind.RightParen, "')'")) {
    preprocessor.pragmas.runString(literal, position);
  }
  return true;
}
