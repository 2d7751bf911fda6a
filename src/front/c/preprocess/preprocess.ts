/** Runs the preprocessor over a whole unit and turns its output into the parser's tokens. */
import { QuernError } from "../../../source/error.ts";
import type { Position, SourceMap } from "../../../source/source-map.ts";
import type { NameId } from "../lex/names.ts";
import { isReserved, KEYWORDS, TokenKind } from "../lex/token-kind.ts";
import { TokenList } from "../lex/tokens.ts";
import type { Preprocessor } from "./preprocessor.ts";
import type { Token } from "./token-stack.ts";

const UNIT_TOKEN_LIMIT = 2 ** 26;
/** Real C has a token every six to ten bytes; guessing spares most of the regrowth. */
const BYTES_PER_TOKEN = 8;
const PARSER_PRAGMAS = ["pack", "weak", "redefine_extname", "GCC visibility", "GCC optimize"];

export function preprocess(preprocessor: Preprocessor, path: string, bytes: Uint8Array): TokenList {
  const { names, expander } = preprocessor;
  const wordKinds = internKeywords(preprocessor);
  const tokens = new TokenList(names, () => preprocessor.macros.all());
  tokens.reserve(Math.ceil(bytes.length / BYTES_PER_TOKEN));
  const add = (kind: TokenKind, name: NameId, position: Position): void => {
    if (kind === TokenKind.Identifier && name < wordKinds.length) {
      tokens.push(wordKinds[name], name, position);
    } else if (kind === TokenKind.Stray || kind === TokenKind.Hash || kind === TokenKind.HashHash) {
      reportStray(preprocessor, name, position);
    } else {
      tokens.push(kind, name, position);
    }
  };
  preprocessor.listener = {
    ...preprocessor.listener,
    pragma: (line, position) => {
      if (!isParserPragma(preprocessor, line, position)) return;
      tokens.push(TokenKind.Pragma, names.intern("#pragma"), position);
      for (const token of line) add(token.kind, token.name, token.position);
      tokens.push(TokenKind.PragmaEnd, 0, line[line.length - 1].position);
    },
  };

  try {
    preprocessor.start(path, bytes);
    for (let kind = expander.next(); kind !== TokenKind.End; kind = expander.next()) {
      add(kind, expander.name, expander.position);
      if (tokens.count > UNIT_TOKEN_LIMIT) {
        const message = `translation unit is too large (the limit is ${UNIT_TOKEN_LIMIT} tokens)`;
        throw new QuernError(message, expander.position);
      }
    }
  } catch (error) {
    if (!(error instanceof QuernError) || !preprocessor.isEditing) throw error;
    preprocessor.diagnostics.fatal(error);
  }
  if (preprocessor.options.hasDistinctPositions)
    separateRepeats(tokens, preprocessor.diagnostics.sources);
  const end = tokens.count > 0 ? tokens.position(tokens.count - 1) : expander.position;
  tokens.push(TokenKind.End, 0, end);
  return tokens;
}

/** A macro may use an argument twice. The second time, its tokens get positions of their own. */
function separateRepeats(
  { positions, spellings, count, names }: TokenList,
  sources: SourceMap,
): void {
  let last = 0;
  for (let index = 0; index < count; index++) last = Math.max(last, positions[index]);
  const seen = new Uint8Array((last >> 3) + 1);
  for (let index = 0; index < count; index++) {
    const position = positions[index];
    const bit = 1 << (position & 7);
    if ((seen[position >> 3] & bit) !== 0) {
      const name = spellings[index];
      positions[index] = sources.addCopy(position, names.end(name) - names.start(name));
    }
    seen[position >> 3] |= bit;
  }
}

/** Interns the keywords while ids are still low, and returns the kind of each word among them. */
function internKeywords({ names, options }: Preprocessor): Uint8Array {
  const kinds: TokenKind[] = [];
  for (const [kind, spellings] of KEYWORDS) {
    for (const spelling of spellings.split(" ")) {
      if (!isReserved(spelling, options.dialect)) continue;
      const name = names.intern(spelling);
      while (kinds.length <= name) kinds.push(TokenKind.Identifier);
      kinds[name] = kind;
    }
  }
  return Uint8Array.from(kinds);
}

function isParserPragma(
  { names, diagnostics }: Preprocessor,
  line: readonly Token[],
  position: Position,
): boolean {
  const [first, second] = line.slice(0, 2).map((token) => names.text(token.name));
  if (first === "scalar_storage_order") {
    diagnostics.error(position, "#pragma scalar_storage_order is not supported");
  }
  return PARSER_PRAGMAS.includes(first === "GCC" ? `GCC ${second}` : first);
}

function reportStray({ names, diagnostics }: Preprocessor, name: NameId, position: Position): void {
  const text = names.text(name);
  const quote = /^\w*(["'])/.exec(text)?.[1];
  if (quote !== undefined) {
    diagnostics.error(position, `missing terminating ${quote} character`);
    return;
  }
  const shown = text.replace(/[^!-~]/gu, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return character === "\ufffd" ? "<not UTF-8>" : `<U+${code.padStart(4, "0")}>`;
  });
  diagnostics.error(position, `stray '${shown}' in program`);
}
