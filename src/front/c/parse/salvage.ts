/**
 * Reads what can be read of an item with a syntax error, so that an editor still knows what its
 * names mean. Each token is tried as the start of a block, a declaration or an expression. The
 * trees and the errors are thrown away.
 */
import { TokenKind } from "../lex/token-kind.ts";
import { parseDeclaration } from "./declarations.ts";
import { parseAssignment } from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { startsDeclaration } from "./specifiers.ts";
import { parseBlockItems } from "./statements.ts";

function readFragment(parser: Parser): void {
  const { checker } = parser;
  if (checker.body !== null && parser.accept(TokenKind.LeftBrace)) {
    parser.enter();
    checker.openScope();
    parseBlockItems(parser, []);
    parser.expect(TokenKind.RightBrace);
    checker.closeScope();
    parser.leave();
  } else if (startsDeclaration(parser)) {
    parseDeclaration(parser, []);
  } else if (parser.at(TokenKind.Identifier) || parser.at(TokenKind.LeftParen)) {
    parseAssignment(parser);
  }
}

function followsSelector(parser: Parser): boolean {
  const previous = parser.peek(-1);
  return previous === TokenKind.Dot || previous === TokenKind.Arrow || previous === TokenKind.Goto;
}

/** Reads from the token at which the item failed, up to the token at `end`. */
export function salvage(parser: Parser, end: number): void {
  const { checker } = parser;
  checker.diagnostics.muting++;
  checker.openScope();
  while (parser.index < end) {
    const start = parser.index;
    if (!followsSelector(parser)) parser.attempt(readFragment);
    parser.index = Math.max(parser.index, start + 1);
  }
  checker.diagnostics.muting--;
}
