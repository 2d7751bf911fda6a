/**
 * Turns preprocessed tokens into a checked tree, by recursive descent. Each rule is a function with
 * its production above it; `../check` gives the meaning of what the rules read.
 */
import type { Diagnostics } from "../../../source/diagnostics.ts";
import { Checker, type CheckOptions } from "../check/checker.ts";
import { finishUnit } from "../check/finish-unit.ts";
import { TokenKind } from "../lex/token-kind.ts";
import type { TokenList } from "../lex/tokens.ts";
import type { TranslationUnit } from "../tree/declarations.ts";
import { warnAboutUnit } from "../warn/warn.ts";
import { parseTopLevelAsm } from "./asm.ts";
import { parseDeclaration, parseStaticAssert } from "./declarations.ts";
import { Parser } from "./parser.ts";
import { parsePragma } from "./pragmas.ts";
import { salvage } from "./salvage.ts";
import { startsDeclaration } from "./specifiers.ts";

// external-declaration = function-definition | declaration | asm-definition | pragma | ";"
export function parseExternalDeclaration(parser: Parser): void {
  const { checker } = parser;
  checker.uses = [];
  checker.locals = [];
  while (parser.accept(TokenKind.Extension));
  switch (parser.kind()) {
    case TokenKind.Semicolon:
      parser.advance();
      break;
    case TokenKind.Pragma:
      parsePragma(parser);
      break;
    case TokenKind.Asm:
      parseTopLevelAsm(parser);
      break;
    case TokenKind.StaticAssert:
      parseStaticAssert(parser);
      break;
    case TokenKind.RightBrace:
      checker.error(parser.advance(), "extraneous closing brace ('}')");
      break;
    case TokenKind.Identifier:
    case TokenKind.Star:
    case TokenKind.LeftParen:
    case TokenKind.LeftBracket:
      parseDeclaration(parser, []);
      break;
    default:
      if (!startsDeclaration(parser)) parser.fail("expected a declaration");
      parseDeclaration(parser, []);
  }
}

/** The unit can be lowered only if `diagnostics` has no errors afterwards. */
export function parse(
  tokens: TokenList,
  diagnostics: Diagnostics,
  options: CheckOptions,
): TranslationUnit {
  const checker = new Checker(tokens, diagnostics, options);
  const parser = new Parser(tokens, checker, checker.observer === null ? null : salvage);
  parser.readItems(TokenKind.End, null, parseExternalDeclaration);
  const unit = finishUnit(checker);
  if (!diagnostics.hasErrors) warnAboutUnit(checker, unit);
  return unit;
}
