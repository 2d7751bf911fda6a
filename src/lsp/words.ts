/** The identifiers of a file as it is written: in directives and in code that is left out, too. */

import type { Dialect } from "../front/c/dialect.ts";
import { Lexer, Lexicon, Spacing } from "../front/c/lex/lexer.ts";
import { toLogicalText } from "../front/c/lex/logical-text.ts";
import { TokenKind } from "../front/c/lex/token-kind.ts";
import { Diagnostics } from "../source/diagnostics.ts";
import { asUserFault } from "../source/error.ts";
import { type SourceFile, SourceMap } from "../source/source-map.ts";
import type { Span } from "./places.ts";

/** Names in different spaces never meet. */
export type NameSpace = "ordinary" | "member" | "tag" | "label";

export interface Word extends Span {
  readonly text: string;
  /** What the token before it suggests. */
  readonly space: NameSpace;
  /** It lies in a directive that only macros can be named in. */
  readonly isInCondition: boolean;
}

const SPACE_AFTER = new Map<string, NameSpace>([
  [".", "member"],
  ["->", "member"],
  ["struct", "tag"],
  ["union", "tag"],
  ["enum", "tag"],
  ["goto", "label"],
]);
const CONDITIONS = /^(if|elif|undef)/;

export function spaceAfter(previous: string): NameSpace {
  return SPACE_AFTER.get(previous) ?? "ordinary";
}

/** Leaves out the names of directives and headers, and the parameters of macros. */
export function wordsOf(file: SourceFile, dialect: Dialect): Word[] {
  const lexicon = new Lexicon(dialect, false, new Diagnostics(new SourceMap()));
  lexicon.diagnostics.muting++;
  const lexer = new Lexer(lexicon, toLogicalText(file.bytes, false), 0);
  const words: Word[] = [];
  const parameters = new Set<string>();
  let directive = "";
  let previous = "";
  let column = 0;
  let isInParameters = false;
  try {
    for (let kind = lexer.next(); kind !== TokenKind.End; kind = lexer.next(), column++) {
      const text = lexicon.names.text(lexer.name);
      if ((lexer.spacing & Spacing.LineStart) !== 0) {
        column = 0;
        directive = kind === TokenKind.Hash ? text : "";
        isInParameters = false;
        parameters.clear();
      }
      const isInCondition = CONDITIONS.test(directive);
      if (directive !== "" && column === 1) {
        directive = text;
      } else if (directive === "define" && column === 3 && kind === TokenKind.LeftParen) {
        isInParameters = lexer.spacing === Spacing.None;
      } else if (isInParameters) {
        parameters.add(text);
        isInParameters = kind !== TokenKind.RightParen;
      } else if (kind === TokenKind.Identifier && !parameters.has(text)) {
        const end = lexer.positionAt(lexer.offset - 1) + 1;
        if (directive === "" || directive === "define" || isInCondition)
          words.push({
            file,
            start: lexer.position,
            end,
            text,
            space: spaceAfter(previous),
            isInCondition,
          });
      }
      previous = text;
    }
  } catch (error) {
    // The rest of the file is a comment that is still being typed.
    asUserFault(error);
  }
  return words;
}
