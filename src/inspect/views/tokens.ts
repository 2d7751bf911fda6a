/** The tokens of the file in view, by line: C's after preprocessing, and a script's as Babel reads them. */
import { TokenKind } from "../../front/c/lex/token-kind.ts";
import type { TokenList } from "../../front/c/lex/tokens.ts";
import type { SourceText } from "../../front/ts/parse/source-text.ts";
import type { SourceMap } from "../../source/source-map.ts";
import { MOST_ROWS, type Token, type Tokens, type Views } from "../model.ts";
import { fileOf, type Origin } from "../program.ts";
import type { Recorder, Setting } from "../recorder.ts";
import { type Survey, shortened } from "../survey.ts";

const MOST_TOKENS_IN_LINE = 200;
const LONGEST_TOKEN = 80;

export class TokenLines implements Tokens {
  readonly lines: { origin: Origin; tokens: Token[] }[] = [];
  count = 0;
  includedCount = 0;

  add(origin: Origin, text: string, kind: Token["kind"], isFromMacro: boolean): void {
    const { lines } = this;
    if (++this.count > MOST_ROWS * 4) return;
    const last = lines.at(-1);
    if (last?.origin !== origin || last.tokens.length === MOST_TOKENS_IN_LINE)
      lines.push({ origin, tokens: [] });
    lines[lines.length - 1].tokens.push({
      text: shortened(text, LONGEST_TOKEN),
      kind,
      isFromMacro,
    });
  }
}

export function recordTokens({ survey }: Setting): Recorder<Views["tokens"]> {
  let found: Tokens | null = null;
  let script: SourceText | undefined;
  const file = fileOf(survey.focus.origin);
  return {
    observer: {
      preprocessed: (tokens, sources) => {
        if (found === null && sources.files.some(({ path }) => survey.fileNumber(path) === file))
          found = listC(survey, tokens, sources);
      },
      script: {
        loaded: (units) => {
          script = units.find(({ path }) => survey.fileNumber(path) === file)?.code.source;
        },
      },
    },
    shortcut: { upTo: "lowering" },
    finish: async () =>
      script === undefined ? found : (await import("./scripts.ts")).listTokens(script, file),
  };
}

function listC(survey: Survey, tokens: TokenList, sources: SourceMap): Tokens {
  const listed = new TokenLines();
  for (let index = 0; index < tokens.count - 1; index++) {
    const position = tokens.position(index);
    const origin = survey.originOf(sources.locate(position));
    const isFromMacro = sources.expansionAt(position) !== undefined;
    if (survey.isInView(origin))
      listed.add(origin, tokens.text(index), kindOf(tokens.kind(index)), isFromMacro);
    else listed.includedCount++;
  }
  return listed;
}

function kindOf(kind: TokenKind): Token["kind"] {
  if (kind === TokenKind.Identifier) return "name";
  if (kind === TokenKind.Number) return "number";
  if (kind >= TokenKind.Character && kind <= TokenKind.Bytes) return "string";
  return kind >= TokenKind.Auto ? "keyword" : "punctuator";
}
