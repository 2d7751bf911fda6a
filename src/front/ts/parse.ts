/**
 * Text to a tree of plain JavaScript. Babel parses and finds most early errors. One walk then
 * checks regular-expression literals, and takes out or rewrites what only TypeScript has.
 */
import { type ParserOptions, type ParserPlugin, parse } from "@babel/parser";
import type { FunctionExpression, Program } from "@babel/types";
import { QuernError } from "../../source/error.ts";
import { normalise } from "./parse/normalise.ts";
import type { SourceText } from "./parse/source-text.ts";

export enum Goal {
  Module,
  /** A global script, whose `var`s are properties of the global object. */
  Script,
  /** The body of a function, as Node runs a file that is not a module. */
  CommonJs,
}

function pluginsFor({ hasJsx, isTypeScript, settings }: SourceText): ParserPlugin[] {
  const decorators = settings.experimentalDecorators ? "decorators-legacy" : "decorators";
  const plugins: ParserPlugin[] = isTypeScript
    ? ["typescript", decorators, "decoratorAutoAccessors"]
    : [];
  return hasJsx ? [...plugins, "jsx"] : plugins;
}

export interface ScriptToken {
  readonly start: number;
  readonly end: number;
  readonly type: string | { readonly label: string; readonly keyword?: string };
}

/** Babel's tokens, in order, of a source that is known to parse. */
export function tokensOf(source: SourceText): ScriptToken[] {
  const options = { sourceType: "unambiguous", errorRecovery: true, tokens: true } as const;
  return parse(source.text, { ...options, plugins: pluginsFor(source) }).tokens ?? [];
}

function parseWith(source: SourceText, options: ParserOptions, excused = ""): Program {
  try {
    const { program, errors } = parse(source.text, {
      attachComment: false,
      createImportExpressions: true,
      plugins: pluginsFor(source),
      errorRecovery: excused !== "",
      ...options,
    });
    const error = errors?.find(({ reasonCode }) => reasonCode !== excused);
    if (error !== undefined) throw error;
    normalise(program, source);
    return program;
  } catch (error) {
    if (!(error instanceof SyntaxError && "pos" in error)) throw error;
    const message = error.message.replace(/\.? \(\d+:\d+\)$/, "");
    throw new QuernError(message, source.position(Number(error.pos)));
  }
}

/** Throws a `QuernError` at the first syntax error. */
export function parseProgram(source: SourceText, goal: Goal): Program {
  const isFunction = goal === Goal.CommonJs;
  return parseWith(source, {
    sourceType: goal === Goal.Module ? "module" : isFunction ? "commonjs" : "script",
    // Babel does not know every name that TypeScript lets a module export.
    allowUndeclaredExports: source.isTypeScript,
  });
}

/** As Node does for a file that does not say: it is a module only if it has to be. */
export function parseEitherGoal(source: SourceText): { program: Program; goal: Goal } {
  const attempt = (goal: Goal): Program | QuernError => {
    try {
      return parseProgram(source, goal);
    } catch (error) {
      if (error instanceof QuernError) return error;
      throw error;
    }
  };
  const script = attempt(Goal.CommonJs);
  if (!(script instanceof QuernError)) return { program: script, goal: Goal.CommonJs };
  const module = attempt(Goal.Module);
  if (!(module instanceof QuernError)) return { program: module, goal: Goal.Module };
  throw module.position >= script.position ? module : script;
}

/** A file with more keys than this is a table, which no program imports by name. */
const MOST_JSON_EXPORTS = 256;

/** A JSON file, as a module that exports its value, and as TypeScript allows, each property. */
export function parseJson(source: SourceText): Program {
  let value: unknown;
  try {
    value = JSON.parse(source.text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const [, message, offset] = /^(.*?)(?: at position (\d+).*)?$/s.exec(error.message) ?? [];
    throw new QuernError(message, source.position(Number(offset ?? 0)));
  }
  const keys = typeof value === "object" ? Object.keys(value ?? {}) : [];
  const names = keys.length > MOST_JSON_EXPORTS ? [] : keys;
  const lines = names
    .filter((name) => /^[A-Za-z_$][\w$]*$/.test(name) && name !== "default")
    .map((name) => `const _${name} = value.${name}; export { _${name} as ${name} };`);
  const head = `const value = JSON.parse(${JSON.stringify(source.text)}); export default value;`;
  return parseProgram(source.embedded(head + lines.join(""), 0), Goal.Module);
}

/**
 * The text given to `eval`. In a direct one, whether `super`, `new.target` and private names are
 * allowed depends on the scopes around it, and is left to their analysis.
 */
export function parseEval(source: SourceText, isDirect: boolean, isStrict: boolean): Program {
  const options: ParserOptions = {
    sourceType: "script",
    strictMode: isStrict || undefined,
    allowNewTargetOutsideFunction: isDirect,
    allowSuperOutsideMethod: isDirect,
  };
  return parseWith(source, options, isDirect ? "InvalidPrivateFieldResolution" : "");
}

/** An entry of the REPL: sloppy, but with `await`, `import` and `export`. */
export function parseInteractive(source: SourceText): Program {
  return parseWith(source, {
    sourceType: "script",
    allowAwaitOutsideFunction: true,
    allowImportExportEverywhere: true,
    allowUndeclaredExports: true,
  });
}

/** The function that `Function` or its kin makes of strings. `keyword` is as in `async function`. */
export function parseFunction(
  place: SourceText,
  offset: number,
  keyword: string,
  strings: readonly string[],
): { node: FunctionExpression; source: SourceText } {
  const head = `(${keyword} anonymous(${strings.slice(0, -1).join(",")}\n) `;
  const source = place.embedded(`${head}{\n${strings.at(-1) ?? ""}\n})`, offset);
  const { body } = parseEval(source, false, false);
  const node =
    body.length === 1 && body[0].type === "ExpressionStatement" ? body[0].expression : null;
  // Neither part may end early, or open a comment that the other closes.
  if (node?.type !== "FunctionExpression" || node.body.start !== head.length) {
    throw new QuernError("Arg string terminates parameters early", source.position(0));
  }
  return { node, source };
}
