/** Reads GNU attributes, `__attribute__((...))`, and standard ones, `[[...]]`. */
import {
  type Attributes,
  attributeFlags,
  classifyAttribute,
  standardAttributeVersion,
  stripUnderscores,
  withFlags,
} from "../attributes.ts";
import type { Checker } from "../check/checker.ts";
import { requireInteger } from "../check/evaluate.ts";
import { isWord, TokenKind } from "../lex/token-kind.ts";
import {
  Attribute,
  DEFAULT_PRIORITY,
  type FormatAttribute,
  type Global,
  type TlsModel,
  type Visibility,
} from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { LARGEST_ALIGNMENT } from "../types/table.ts";
import { TypeKind } from "../types/type.ts";
import { parseContract } from "./contracts.ts";
import { parseAssignment, parseUnevaluated } from "./expressions.ts";
import { parseText } from "./literals.ts";
import type { Parser } from "./parser.ts";

/** The most that an ELF object file allows. */
const ALIGNMENT_LIMIT = 2 ** 28;
const VISIBILITIES: readonly Visibility[] = ["default", "hidden", "protected", "internal"];
const TLS_MODELS: readonly TlsModel[] = [
  "global-dynamic",
  "local-dynamic",
  "initial-exec",
  "local-exec",
];
/** What `copy` takes from another declaration; not its linkage, visibility or inlining. */
const COPIED_FLAGS =
  Attribute.NoReturn |
  Attribute.ReturnsTwice |
  Attribute.Const |
  Attribute.Pure |
  Attribute.Malloc |
  Attribute.Cold |
  Attribute.Used |
  Attribute.WarnUnusedResult;
const OPTIONAL_ARGUMENTS = ["aligned", "constructor", "destructor", "weakref"];

export function asVisibility(name: string): Visibility | null {
  return VISIBILITIES.find((visibility) => visibility === name) ?? null;
}

/** The value of an alignment; 0 asks for nothing. */
export function checkAlignment(checker: Checker, expr: Expr): number {
  const value = Number(requireInteger(checker, expr) ?? 0);
  if (value >= 0 && value <= ALIGNMENT_LIMIT && (value & (value - 1)) === 0) return value;
  checker.error(expr.position, `an alignment must be a power of 2, at most ${ALIGNMENT_LIMIT}`);
  return 0;
}

function parseBounded(parser: Parser, least: number, most: number): number {
  const expr = parseAssignment(parser);
  const value = requireInteger(parser.checker, expr) ?? least;
  if (value >= least && value <= most) return Number(value);
  parser.checker.error(expr.position, `attribute argument must be from ${least} to ${most}`);
  return least;
}

function parseWord(parser: Parser): string {
  if (!isWord(parser.kind())) parser.fail("expected identifier");
  const word = parser.at(TokenKind.Const) ? "const" : stripUnderscores(parser.text());
  parser.advance();
  return word;
}

function parseChoice<Choice extends string>(
  parser: Parser,
  choices: readonly Choice[],
): Choice | null {
  const position = parser.position();
  const text = parseText(parser);
  const choice = choices.find((each) => each === text);
  if (choice === undefined)
    parser.checker.error(position, `expected one of: ${choices.join(", ")}`);
  return choice ?? null;
}

function parseCleanup(parser: Parser): Global | null {
  const expr = parseAssignment(parser);
  if (expr.kind === ExprKind.Global && expr.type.kind === TypeKind.Function) return expr.global;
  if (expr.type.kind === TypeKind.Error) return null;
  parser.checker.error(expr.position, "the argument of 'cleanup' must name a function");
  return null;
}

function parseFormat(parser: Parser): FormatAttribute | null {
  const style = parseWord(parser).replace(/^gnu_/, "");
  parser.expect(TokenKind.Comma);
  const formatIndex = parseBounded(parser, 1, 0xffff);
  parser.expect(TokenKind.Comma);
  const firstValueIndex = parseBounded(parser, 0, 0xffff);
  return style === "printf" || style === "scanf" ? { style, formatIndex, firstValueIndex } : null;
}

/** Takes from `optimize` the options that change what code means, and not only how fast it is. */
export function requestOptions(checker: Checker, options: string, position: number): void {
  for (const option of options.split(/[\s,"()]+/).map((word) => word.replace(/^-f/, ""))) {
    if (option === "wrapv" || option === "no-strict-overflow") {
      checker.requestedOptions.wrapsSigned = true;
    } else if (option === "no-strict-aliasing") {
      checker.requestedOptions.strictAliasing = false;
    } else if (option === "trapv" || option === "rounding-math") {
      checker.error(position, `'-f${option}' is not supported in 'optimize'`);
    }
  }
}

function parseOptimize(parser: Parser): void {
  do {
    const position = parser.position();
    if (parser.at(TokenKind.String)) requestOptions(parser.checker, parseText(parser), position);
    else parseAssignment(parser);
  } while (parser.accept(TokenKind.Comma));
}

function parseSanitizers(parser: Parser): string[] {
  const names: string[] = [];
  do names.push(...parseText(parser).split(","));
  while (parser.accept(TokenKind.Comma));
  return names;
}

function sparing(old: Attributes, sanitizers: readonly string[]): Attributes {
  return { ...old, sparedChecks: [...old.sparedChecks, ...sanitizers] };
}

function parseCopy(parser: Parser, old: Attributes): Attributes {
  const expr = parseUnevaluated(parser, parseAssignment);
  if (expr.kind !== ExprKind.Global) {
    if (expr.type.kind === TypeKind.Error) return old;
    parser.checker.error(
      expr.position,
      "'copy' is not supported for anything but a function or variable",
    );
    return old;
  }
  const { attributes, align, section } = expr.global;
  const copied = withFlags(old, attributes & COPIED_FLAGS);
  return { ...copied, align: Math.max(old.align, align), section: old.section || section };
}

/** Reads the arguments of an attribute, if `isGiven`, up to their `)`. */
function parseArguments(
  parser: Parser,
  name: string,
  isGiven: boolean,
  old: Attributes,
): Attributes {
  switch (name) {
    case "aligned": {
      const align = isGiven
        ? checkAlignment(parser.checker, parseAssignment(parser))
        : LARGEST_ALIGNMENT;
      return { ...old, align: Math.max(old.align, align), lastAlign: align };
    }
    case "constructor":
    case "destructor": {
      const priority = isGiven ? parseBounded(parser, 0, DEFAULT_PRIORITY - 1) : DEFAULT_PRIORITY;
      if (name === "constructor") return { ...old, constructorPriority: priority };
      return { ...old, destructorPriority: priority };
    }
    case "weakref":
      return {
        ...withFlags(old, Attribute.WeakReference),
        alias: isGiven ? parseText(parser) : old.alias,
      };
    case "ifunc":
      return { ...withFlags(old, Attribute.Ifunc), alias: parseText(parser) };
    case "alias":
      return { ...old, alias: parseText(parser) };
    case "section":
      return { ...old, section: parseText(parser) };
    case "import_module":
      return { ...old, importModule: parseText(parser) };
    case "import_name":
      return { ...old, importName: parseText(parser) };
    case "export_name":
      return { ...withFlags(old, Attribute.Used), exportName: parseText(parser) };
    case "symver":
      return { ...old, version: parseText(parser) };
    case "visibility":
      return { ...old, visibility: parseChoice(parser, VISIBILITIES) };
    case "tls_model":
      return { ...old, tlsModel: parseChoice(parser, TLS_MODELS) };
    case "vector_size":
      return { ...old, vectorSize: parseBounded(parser, 1, ALIGNMENT_LIMIT) };
    case "mode":
      return { ...old, mode: parseWord(parser) };
    case "cleanup":
      return { ...old, cleanup: parseCleanup(parser) };
    case "copy":
      return parseCopy(parser, old);
    case "format_arg": {
      const formatIndex = parseBounded(parser, 1, 0xffff);
      const format: FormatAttribute = { style: "translated", formatIndex, firstValueIndex: 0 };
      return { ...old, format: old.format ?? format };
    }
    case "format":
      return { ...old, format: parseFormat(parser) };
    case "no_sanitize":
      return sparing(old, parseSanitizers(parser));
    case "no_address_safety_analysis":
      return sparing(old, ["address"]);
    case "no_sanitize_address":
    case "no_sanitize_memory":
    case "no_sanitize_undefined":
      return sparing(old, [name.slice("no_sanitize_".length)]);
    default:
      parseOptimize(parser);
      return old;
  }
}

// attribute = [prefix "::"] word ["(" arguments ")"]
function parseAttribute(parser: Parser, isStandard: boolean, old: Attributes): Attributes {
  const { checker } = parser;
  const position = parser.position();
  let name = parseWord(parser);
  let isKnown = !isStandard || standardAttributeVersion(name) !== 0;
  if (isStandard && parser.accept(TokenKind.Colon)) {
    parser.expect(TokenKind.Colon);
    isKnown = name === "gnu" || name === "clang";
    name = parseWord(parser);
  }
  const opening = parser.position();
  const hasParens = parser.accept(TokenKind.LeftParen);
  const isGiven = hasParens && !parser.at(TokenKind.RightParen);
  const found = isKnown ? classifyAttribute(name) : "unknown";
  let attributes = old;
  if (found === "flag") {
    attributes = withFlags(old, attributeFlags(name));
  } else if (found === "unknown") {
    checker.diagnostics.warning("attributes", position, `unknown attribute '${name}' ignored`);
  } else if (found === "unsupported") {
    checker.error(position, `attribute '${name}' is not supported`);
  } else if (found === "arguments") {
    const isComplete =
      isGiven || OPTIONAL_ARGUMENTS.includes(name) || /^no_(address|sanitize)_/.test(name);
    if (isComplete) attributes = parseArguments(parser, name, isGiven, old);
    else checker.error(position, `attribute '${name}' needs an argument`);
  }
  if (checker.options.readsContracts === true && (found === "hint" || found === "flag")) {
    const contract = parseContract(parser, name, isGiven, old.contract);
    if (contract !== old.contract) attributes = { ...attributes, contract };
  }
  if (hasParens && found !== "arguments") parser.skipToClosingParen();
  if (hasParens) parser.close(TokenKind.RightParen, opening);
  return attributes;
}

export function startsAttributes(parser: Parser): boolean {
  const kind = parser.kind();
  if (kind === TokenKind.Attribute) return true;
  return kind === TokenKind.LeftBracket && parser.peek(1) === TokenKind.LeftBracket;
}

// attributes = ("__attribute__" "(" "(" list ")" ")" | "[" "[" list "]" "]")*
// list       = [attribute] ("," [attribute])*
/** Returns `inherited` with what is read added to it. */
export function parseAttributes(parser: Parser, inherited: Attributes): Attributes {
  let attributes = inherited;
  while (startsAttributes(parser)) {
    const isStandard = !parser.accept(TokenKind.Attribute);
    const left = isStandard ? TokenKind.LeftBracket : TokenKind.LeftParen;
    const right = isStandard ? TokenKind.RightBracket : TokenKind.RightParen;
    parser.enter();
    const outer = parser.expect(left);
    const inner = parser.expect(left);
    do {
      if (isWord(parser.kind())) attributes = parseAttribute(parser, isStandard, attributes);
    } while (parser.accept(TokenKind.Comma));
    parser.close(right, inner);
    parser.close(right, outer);
    parser.leave();
  }
  return attributes;
}
