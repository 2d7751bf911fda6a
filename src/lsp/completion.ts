/**
 * What can be typed at a place. The word there is replaced by a marker, and the file is parsed only
 * as far as that: the parser then holds the open scopes, or the type whose member is wanted.
 */
import {
  type CompletionItem,
  CompletionItemKind,
  type CompletionList,
} from "vscode-languageserver";
import type { Observer, OpenScopes } from "../front/c/check/observer.ts";
import { isReserved, KEYWORDS, TokenKind } from "../front/c/lex/token-kind.ts";
import type { TokenList } from "../front/c/lex/tokens.ts";
import { type Type, TypeKind } from "../front/c/types/type.ts";
import { directoryOf, joinPath } from "../source/path.ts";
import type { Analysis } from "./analysis.ts";
import { declarationOf } from "./describe.ts";
import { type Entity, type EntityKind, isDeclaration, kindOf } from "./entities.ts";
import { byteOffset } from "./places.ts";
import { spaceAfter } from "./words.ts";
import type { Workspace } from "./workspace.ts";

const MARKER = "quern$completion";
const MOST_ITEMS = 200;
const WORD_AT_END = /(?<![\p{ID_Continue}$])[\p{ID_Continue}$]*$/u;
const WORD_AT_START = /^[\p{ID_Continue}$]*/u;
const HEADER_BEING_TYPED = /^\s*#\s*include(?:_next)?\s*([<"])([^>"]*)$/;
const DIRECTIVES = "define elif else endif error if ifdef ifndef include line pragma undef warning";

const ITEM_KINDS: Record<EntityKind, CompletionItemKind> = {
  macro: CompletionItemKind.Constant,
  function: CompletionItemKind.Function,
  variable: CompletionItemKind.Variable,
  local: CompletionItemKind.Variable,
  typedef: CompletionItemKind.Class,
  constant: CompletionItemKind.EnumMember,
  member: CompletionItemKind.Field,
  label: CompletionItemKind.Reference,
  struct: CompletionItemKind.Struct,
  union: CompletionItemKind.Struct,
  enum: CompletionItemKind.Enum,
};

/** A name, and what it stands for unless it is a keyword. */
type Candidate = readonly [string, Entity | null];

/** Listens to the parse that ends at the marker. */
class Cursor implements Observer {
  /** The token before the marker; undefined if the marker is not in code. */
  previous: string | undefined = undefined;
  selected: Type | undefined = undefined;
  /** The innermost first. */
  visible: { ordinary: Entity[]; tags: Entity[] } | undefined = undefined;
  private position = 0;

  cut(tokens: TokenList): Observer | undefined {
    const index = tokens.spellings.subarray(0, tokens.count).indexOf(tokens.names.intern(MARKER));
    if (index < 0) return undefined;
    this.position = tokens.position(index);
    this.previous = index === 0 ? "" : tokens.text(index - 1);
    tokens.count = index + 1;
    tokens.kinds.fill(TokenKind.End, tokens.count);
    tokens.push(TokenKind.End, 0, this.position);
    return this;
  }

  refer(): void {
    // Only the scopes matter.
  }

  select(position: number, type: Type): void {
    if (position === this.position) this.selected = type;
  }

  end({ ordinary, tags }: OpenScopes): void {
    this.visible ??= {
      ordinary: ordinary.open.map(({ value }) => value).reverse(),
      tags: tags.open.flatMap(({ value }) => value.tag ?? []).reverse(),
    };
  }
}

function named(entities: Iterable<Entity>): Candidate[] {
  const isSound = (entity: Entity): boolean =>
    !isDeclaration(entity) || entity.type.kind !== TypeKind.Error;
  return [...entities].filter(isSound).map((entity) => [String(entity.name), entity]);
}

function macrosOf({ macros }: Analysis): Candidate[] {
  return [...macros].map(([name, all]): Candidate => [name, all[all.length - 1]]).reverse();
}

function keywordsOf({ session }: Analysis): Candidate[] {
  const spellings = KEYWORDS.flatMap(([, each]) => each.split(" "));
  return spellings
    .filter((each) => isReserved(each, session.job.dialect))
    .map((each) => [each, null]);
}

/** Those after the marker count too, so they come from the whole file's analysis. */
function labelsAround({ unit, sources, mainFile }: Analysis, offset: number): Candidate[] {
  const position = (mainFile?.start ?? 0) + offset;
  const around = unit?.definitions.findLast(
    (global) => global.definition !== null && sources.filePosition(global.position) <= position,
  );
  return named(
    around?.definition?.labels.filter(({ name, isDefined }) => isDefined && name !== "") ?? [],
  );
}

function candidatesInCode(
  analysis: Analysis,
  cursor: Cursor,
  labels: () => Candidate[],
): Candidate[] {
  const { previous = "", selected, visible } = cursor;
  switch (spaceAfter(previous)) {
    case "member":
      return named(selected?.tag?.membersByName.values() ?? []);
    case "tag":
      return named(visible?.tags.filter((tag) => kindOf(tag) === previous) ?? []);
    case "label":
      return labels();
    case "ordinary":
      return [...named(visible?.ordinary ?? []), ...keywordsOf(analysis), ...macrosOf(analysis)];
  }
}

/** 0 if the name starts with what was typed, 1 if it does in another case, 2 if it holds its letters. */
function closeness(name: string, typed: string): number | undefined {
  if (name.startsWith("_") && !typed.startsWith("_")) return undefined;
  if (name.startsWith(typed)) return 0;
  const lower = name.toLowerCase();
  if (lower.startsWith(typed.toLowerCase())) return 1;
  let at = 0;
  for (const letter of typed.toLowerCase()) {
    at = lower.indexOf(letter, at) + 1;
    if (at === 0) return undefined;
  }
  return 2;
}

function listOf(
  analysis: Analysis,
  candidates: readonly Candidate[],
  typed: string,
): CompletionList {
  const ranks: Candidate[][] = [[], [], []];
  const seen = new Set([MARKER]);
  for (const candidate of candidates) {
    const [name, entity] = candidate;
    // Members are few, and a struct's private-looking ones are still its user's.
    const rank = closeness(
      entity !== null && kindOf(entity) === "member" && !typed.startsWith("_")
        ? name.replace(/^_+/, "")
        : name,
      typed,
    );
    if (rank !== undefined && !seen.has(name)) ranks[rank].push(candidate);
    seen.add(name);
  }
  const items = ranks
    .flat()
    .slice(0, MOST_ITEMS)
    .map(([label, entity], index): CompletionItem => {
      const sortText = String(index).padStart(3, "0");
      if (entity === null) return { label, sortText, kind: CompletionItemKind.Keyword };
      return {
        label,
        sortText,
        kind: ITEM_KINDS[kindOf(entity)],
        detail: declarationOf(analysis, entity),
      };
    });
  // What is left out depends on the letters typed, so the editor must ask again.
  return { items, isIncomplete: true };
}

function listHeaders(
  workspace: Workspace,
  path: string,
  quote: string,
  typed: string,
): CompletionList {
  const searched = workspace.analyse(path).session.includeDirectories;
  const folders = searched
    .filter(({ kind }) => quote === '"' || kind !== "quote")
    .map((each) => each.path);
  if (quote === '"') folders.unshift(directoryOf(path));
  const items = new Map<string, CompletionItem>();
  for (const folder of folders.map((each) => joinPath(each, directoryOf(typed)))) {
    for (const { name, kind: entryKind } of workspace.list(folder)) {
      const isFolder = entryKind === "directory";
      const kind = isFolder ? CompletionItemKind.Folder : CompletionItemKind.File;
      if (isFolder || name.endsWith(".h")) items.set(name, { label: name, kind });
    }
  }
  return { items: [...items.values()], isIncomplete: false };
}

/** `before` and `after` are the file's text on each side of the cursor. */
export function complete(
  workspace: Workspace,
  path: string,
  before: string,
  after: string,
): CompletionList {
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const header = HEADER_BEING_TYPED.exec(line);
  if (header !== null) return listHeaders(workspace, path, header[1], header[2]);
  const typed = WORD_AT_END.exec(line)?.[0] ?? "";
  const head = before.slice(0, before.length - typed.length);
  // `<`, `>`, `"` and `/` ask for a list too, but only in `#include` and `->`.
  const isOperator = typed === "" && /([<"/]|(?<!-)>|\d\.(?<![\w$]\d+\.))$/.test(line);
  if (isOperator || /^\d/.test(typed)) return { items: [], isIncomplete: false };

  const cursor = new Cursor();
  const text = head + MARKER + after.replace(WORD_AT_START, "");
  const analysis = workspace.prepare(path, text).runWith((tokens) => cursor.cut(tokens));
  const labels = (): Candidate[] => labelsAround(workspace.analyse(path), byteOffset(head));
  let candidates: Candidate[] = [];
  if (cursor.previous !== undefined) candidates = candidatesInCode(analysis, cursor, labels);
  else if (/^\s*#\s*\w*$/.test(line))
    candidates = DIRECTIVES.split(" ").map((name) => [name, null]);
  else if (/^\s*#\s*(if|elif|undef|define\s+\w+\W)/.test(line)) candidates = macrosOf(analysis);
  return listOf(analysis, candidates, typed);
}
