/**
 * `#embed` and `__has_embed`. A resource stands for its bytes as a list of numbers. All but the ends
 * of a long one travel as a single token, which an initialiser copies whole.
 */
import { QuernError } from "../../../source/error.ts";
import type { Position } from "../../../source/source-map.ts";
import { stripUnderscores } from "../attributes.ts";
import { TokenKind } from "../lex/token-kind.ts";
import type { Preprocessor } from "./preprocessor.ts";
import type { Token } from "./token-stack.ts";

const LARGEST_RESOURCE = 2 ** 29;
const LONGEST_PLAIN_LIST = 64;
const CLAUSES = ["prefix", "suffix", "if_empty"];
const OPENERS = [TokenKind.LeftParen, TokenKind.LeftBracket, TokenKind.LeftBrace];

/** The values of `__has_embed`. */
enum EmbedAnswer {
  NotFound,
  Found,
  Empty,
}

class Request {
  limit = Number.POSITIVE_INFINITY;
  readonly clauses = new Map<string, Token[]>();
  /** The first parameter that is not known, or is given twice. */
  unsupported: string | undefined = undefined;
  path: string | undefined = undefined;

  constructor(
    readonly spelling: string,
    readonly position: Position,
  ) {}
}

/** Reads up to the parenthesis that closes the one just read. */
function readClause({ expander, diagnostics }: Preprocessor): Token[] | undefined {
  const tokens: Token[] = [];
  for (let depth = 0, kind = expander.next(); kind !== TokenKind.End; kind = expander.next()) {
    if (kind === TokenKind.RightParen && depth === 0) return tokens;
    // Each closing bracket follows its opening one among the kinds.
    depth += Number(OPENERS.includes(kind)) - Number(OPENERS.includes(kind - 1));
    tokens.push(expander.current(kind));
  }
  diagnostics.error(expander.position, "expected ')' to end a parameter of #embed");
  return undefined;
}

// request   = header-name parameter*
// parameter = name ["::" name] ["(" balanced-token* ")"]
function readRequest(preprocessor: Preprocessor, end: TokenKind): Request | undefined {
  const { expander, names, diagnostics, headers, current } = preprocessor;
  const spelling = preprocessor.readHeaderName();
  if (spelling === undefined) return undefined;
  const request = new Request(spelling, diagnostics.sources.filePosition(expander.position));
  request.path = headers.findResource(spelling, current.found);
  let kind = expander.next();
  while (kind === TokenKind.Identifier) {
    let name = stripUnderscores(names.text(expander.name));
    for (
      kind = expander.next();
      kind === TokenKind.Colon || (kind === TokenKind.Identifier && name.endsWith(":"));
      kind = expander.next()
    )
      name += names.text(expander.name);
    const hasClause = kind === TokenKind.LeftParen;
    const isKnown = hasClause && (name === "limit" || CLAUSES.includes(name));
    if (!isKnown || request.clauses.has(name)) request.unsupported ??= name;
    if (!hasClause) continue;
    const limit = name === "limit" ? preprocessor.conditions.evaluateOperand() : 0n;
    if (limit !== undefined && limit < 0n)
      diagnostics.error(expander.position, "the limit of #embed is negative");
    const clause = name === "limit" ? [] : readClause(preprocessor);
    if (limit === undefined || limit < 0n || clause === undefined) return undefined;
    if (name === "limit") request.limit = Number(limit);
    request.clauses.set(name, clause);
    kind = expander.next();
  }
  if (kind === end) return request;
  diagnostics.error(expander.position, "expected a parameter of #embed");
  return undefined;
}

function readBytes(
  { files }: Preprocessor,
  { limit, position }: Request,
  path: string,
): Uint8Array {
  const status = files.status(path);
  if (status?.kind !== "file")
    throw new QuernError(`cannot embed '${path}', which is not a regular file`, position);
  if (status.size > LARGEST_RESOURCE)
    throw new QuernError(`cannot embed '${path}' (the limit is 512 MiB)`, position);
  return files.readFile(path)?.subarray(0, limit) ?? new Uint8Array(0);
}

/** Starts after the `(`. */
export function hasEmbed(preprocessor: Preprocessor): EmbedAnswer {
  const request = readRequest(preprocessor, TokenKind.RightParen);
  if (request?.path === undefined || request.unsupported !== undefined) return EmbedAnswer.NotFound;
  const isEmpty = request.limit === 0 || preprocessor.files.status(request.path)?.size === 0;
  return isEmpty ? EmbedAnswer.Empty : EmbedAnswer.Found;
}

/** Reads the rest of the directive, and gives the tokens that take its place. */
export function readEmbed(preprocessor: Preprocessor): Token[] {
  const { names, diagnostics, dependencies, expander } = preprocessor;
  const request = readRequest(preprocessor, TokenKind.End);
  if (request === undefined) return [];
  const { path, spelling, position, clauses, unsupported } = request;
  if (unsupported !== undefined)
    diagnostics.error(position, `#embed does not take '${unsupported}' here`);
  if (path === undefined) {
    preprocessor.failUnlessEditing(`'${spelling.slice(1, -1)}' file not found`, position);
    return [];
  }
  dependencies.set(path, { path, isSystem: false });
  const bytes = readBytes(preprocessor, request, path);
  if (bytes.length === 0) return clauses.get("if_empty") ?? [];

  const token = (kind: TokenKind, name: number): Token => ({ kind, name, flags: 0, position });
  const number = (byte: number): Token => token(TokenKind.Number, names.intern(String(byte)));
  // A macro's arguments are parted by the commas.
  const isPlain = bytes.length <= LONGEST_PLAIN_LIST || expander.isCollecting;
  const last = bytes.length - 1;
  const items = isPlain
    ? Array.from(bytes, number)
    : [
        number(bytes[0]),
        token(TokenKind.Bytes, names.internBytes(bytes, 1, last)),
        number(bytes[last]),
      ];
  const comma = token(TokenKind.Comma, names.intern(","));
  const list = items.flatMap((item, index) => (index === 0 ? [item] : [comma, item]));
  return [...(clauses.get("prefix") ?? []), ...list, ...(clauses.get("suffix") ?? [])];
}
