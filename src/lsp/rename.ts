/** Renames a thing in every file, or says why that would change what the program means. */
import type { TextEdit, WorkspaceEdit } from "vscode-languageserver";
import { isReserved, KEYWORDS } from "../front/c/lex/token-kind.ts";
import { Macro } from "../front/c/preprocess/macro.ts";
import { DeclarationKind } from "../front/c/tree/declarations.ts";
import type { Tag } from "../front/c/types/type.ts";
import { QuernError } from "../source/error.ts";
import { baseNameOf } from "../source/path.ts";
import type { Analysis } from "./analysis.ts";
import { type Entity, identityOf, isDeclaration, isLocal, isMember, spaceOf } from "./entities.ts";
import { spellingOf } from "./names.ts";
import { rangeOf, type Span, uriOf } from "./places.ts";
import type { Search } from "./search.ts";

const IDENTIFIER = /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u;

const MOST_NAMED = 8;

function describePlace({ file, start }: Span): string {
  return `${baseNameOf(file.path)}:${file.lineIndex(start) + 1}`;
}

/** The faults that do not depend on the new name. */
export function checkRenamable(search: Search): void {
  const refuse = (reason: string): never => {
    throw new QuernError(`cannot rename '${search.name}': ${reason}`);
  };
  if (search.isInSystemHeader) refuse("a system header declares it");
  const pasted = search.occurrences.find(({ origin }) => origin === "pasted");
  if (pasted !== undefined) refuse(`a macro puts the name together at ${describePlace(pasted)}`);
  const shared = search.shared.at(0);
  if (shared !== undefined)
    refuse(`the macro at ${describePlace(shared)} uses that word for something else too`);
}

/** The things that are named in the function, or among the members, that `entity` belongs to. */
function neighboursOf(analysis: Analysis, entity: Entity): Set<unknown> {
  const { references, sources, unit } = analysis;
  if (isMember(entity)) {
    const types = references.map(({ target }) =>
      "type" in target ? (target.type?.tag ?? null) : null,
    );
    const holds = (tag: Tag | null): boolean =>
      tag?.membersByName.get(entity.name)?.position === entity.position;
    const members = [...new Set(types)].flatMap((tag) =>
      tag !== null && holds(tag) ? [...tag.membersByName.values()] : [],
    );
    return new Set(members.map(identityOf));
  }
  const uses = references.filter(({ target }) => identityOf(target) === identityOf(entity));
  const neighbours = new Set<unknown>();
  for (const { position, definition } of unit?.definitions ?? []) {
    if (definition === null) continue;
    const [start, end] = [position, definition.endPosition].map((at) => sources.filePosition(at));
    const isInside = (use: { position: number }): boolean =>
      sources.filePosition(use.position) >= start && sources.filePosition(use.position) <= end;
    if (!uses.some(isInside)) continue;
    for (const { target } of references.filter(isInside)) neighbours.add(identityOf(target));
  }
  return neighbours;
}

/** Something that already has the new name, and that the renamed thing could be mistaken for. */
function findClash(analysis: Analysis, entity: Entity, name: string): Entity | undefined {
  const macro = analysis.macros.get(name)?.at(0);
  if (macro !== undefined) return macro;
  const namesakes = analysis.references
    .map(({ target }) => target)
    .filter((each) => each.name === name);
  if (entity instanceof Macro || namesakes.length === 0) return namesakes.at(0);
  const neighbours = neighboursOf(analysis, entity);
  const isUnitWide = (each: Entity): boolean => !isLocal(each) && !isMember(each);
  return namesakes.find(
    (other) =>
      spaceOf(other) === spaceOf(entity) &&
      (neighbours.has(identityOf(other)) || (isUnitWide(entity) && isUnitWide(other))),
  );
}

function checkName(search: Search, name: string): void {
  if (!IDENTIFIER.test(name)) throw new QuernError(`'${name}' is not an identifier`);
  for (const { analysis, entity } of search.units) {
    const isKeyword = KEYWORDS.some(([, spellings]) => spellings.split(" ").includes(name));
    if (isKeyword && isReserved(name, analysis.session.job.dialect))
      throw new QuernError(`'${name}' is a keyword`);
    const clash = findClash(analysis, entity, name);
    if (clash === undefined) continue;
    const isPredefined =
      isDeclaration(clash) && clash.kind === DeclarationKind.Typedef && !clash.position;
    const place = isPredefined
      ? ""
      : ` at ${describePlace(spellingOf(analysis, clash.position, name))}`;
    throw new QuernError(`'${name}' is already declared${place}`);
  }
}

export function rename(search: Search, name: string, warn: (text: string) => void): WorkspaceEdit {
  checkRenamable(search);
  if (name !== search.name) checkName(search, name);
  const doubtful = search.doubtful.map(describePlace);
  if (doubtful.length > 0) {
    const rest =
      doubtful.length > MOST_NAMED ? ` and ${doubtful.length - MOST_NAMED} more places` : "";
    const places = doubtful.slice(0, MOST_NAMED).join(", ") + rest;
    warn(
      `'${search.name}' was left in code that is not compiled, where its meaning is unknown: ${places}`,
    );
  }
  const changes: Record<string, TextEdit[]> = {};
  for (const occurrence of search.occurrences) {
    const uri = uriOf(occurrence.file.path);
    changes[uri] ??= [];
    changes[uri].push({ range: rangeOf(occurrence), newText: name });
  }
  return { changes };
}
