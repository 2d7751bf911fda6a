/**
 * Closes the braces that a half-typed file has left open. Otherwise every later function would seem
 * to lie inside the unfinished one. Indentation is the guide: code that is back in the first column
 * is taken to be back at file scope.
 */
import { TokenKind } from "../front/c/lex/token-kind.ts";
import { TokenList } from "../front/c/lex/tokens.ts";
import type { Diagnostics } from "../source/diagnostics.ts";

const STAYS_INSIDE = [
  TokenKind.LeftBrace,
  TokenKind.RightBrace,
  TokenKind.Case,
  TokenKind.Default,
  TokenKind.Pragma,
];

function depthChange(kind: TokenKind): number {
  return kind === TokenKind.LeftBrace ? 1 : kind === TokenKind.RightBrace ? -1 : 0;
}

export function closeOpenBraces(tokens: TokenList, diagnostics: Diagnostics): TokenList {
  let unclosed = 0;
  for (let index = 0; index < tokens.count; index++) unclosed += depthChange(tokens.kind(index));
  if (unclosed <= 0) return tokens;

  const { sources } = diagnostics;
  const isAtFileScope = (index: number): boolean => {
    const position = tokens.position(index);
    if (tokens.kind(index) === TokenKind.End) return true;
    if (STAYS_INSIDE.includes(tokens.kind(index)) || tokens.kind(index + 1) === TokenKind.Colon)
      return false;
    const isFirstOfMacro =
      sources.filePosition(tokens.position(index - 1)) !== sources.filePosition(position);
    return isFirstOfMacro && sources.locate(position).column === 1;
  };
  const mended = new TokenList(tokens.names, tokens.macros);
  const openings: number[] = [];
  for (let index = 0; index < tokens.count; index++) {
    const kind = tokens.kind(index);
    if (unclosed > 0 && openings.length > 0 && isAtFileScope(index)) {
      const last = tokens.position(index - 1);
      diagnostics.error(last, "expected '}'");
      diagnostics.note(openings[openings.length - 1], "to match this '{'");
      for (; unclosed > 0 && openings.pop() !== undefined; unclosed--)
        mended.push(TokenKind.RightBrace, tokens.names.intern("}"), last);
    }
    if (kind === TokenKind.LeftBrace) openings.push(tokens.position(index));
    else if (kind === TokenKind.RightBrace) openings.pop();
    mended.push(kind, tokens.spelling(index), tokens.position(index));
  }
  return mended;
}
