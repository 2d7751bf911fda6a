/**
 * Ties the words of a unit's files to what they stand for. The parser says so for the code that it
 * read. A word that it never met, in a branch that is left out or in an argument that a macro drops,
 * is a macro if one has that name, and otherwise the one thing around it that has.
 */
import type { Macro } from "../front/c/preprocess/macro.ts";
import type { Position, SourceFile } from "../source/source-map.ts";
import { decodeText } from "../source/text.ts";
import type { Analysis, Reference } from "./analysis.ts";
import { type Entity, identityOf, isLocal, spaceOf } from "./entities.ts";
import { isOnDisk, type Span, spanAt, textOf } from "./places.ts";
import { type Word, wordsOf } from "./words.ts";

export interface Occurrence extends Span {
  readonly entity: Entity;
  readonly isDeclaration: boolean;
  /**
   * "macro" is a word in a macro's body, which may mean something else at each use. A "pasted" name
   * is written nowhere, so its span is the use of the macro that made it.
   */
  readonly origin: "code" | "macro" | "pasted" | "guess";
}

/** Names the place of an occurrence, whichever unit or inclusion it was seen in. */
export function siteOf({ file, start }: Span, identify: (path: string) => string): string {
  return `${start} ${identify(file.path)}`;
}

export function wordAt(analysis: Analysis, offset: number): Word | undefined {
  const { mainFile, session } = analysis;
  if (mainFile === undefined) return undefined;
  const words = wordsOf(mainFile, session.job.dialect);
  return words.find(({ start, end }) => start <= offset && offset <= end);
}

/**
 * Every appearance of a name in the unit's files, whatever it stands for. The words that could
 * stand for several things, or for none, are added to `unknown`.
 */
export function occurrencesOf(
  analysis: Analysis,
  name: string,
  unknown: Word[] = [],
): Occurrence[] {
  const references = analysis.references.filter(({ target }) => target.name === name);
  const found = references.map((reference) => occurrenceOf(analysis, reference));
  const known = new Set(found.map(({ file, start }) => `${start} ${file.path}`));
  const guesser = new Guesser(analysis, name, references);
  for (const file of filesHolding(analysis, name)) {
    for (const word of wordsOf(file, analysis.session.job.dialect)) {
      if (word.text !== name || known.has(`${word.start} ${file.path}`)) continue;
      const guess = guesser.guess(word);
      if (guess === undefined) unknown.push(word);
      else found.push(guess);
    }
  }
  return found.filter(({ file }) => isOnDisk(file));
}

export function occurrenceAt(analysis: Analysis, offset: number): Occurrence | undefined {
  const word = wordAt(analysis, offset);
  if (word === undefined) return undefined;
  return occurrencesOf(analysis, word.text).find(
    ({ file, start }) => start === word.start && file.path === word.file.path,
  );
}

/** Where the name at a position is written. */
export function spellingOf({ sources }: Analysis, position: Position, name: string): Span {
  const span = spanAt(sources, sources.expansionAt(position)?.spelling ?? position);
  return textOf(span) === name ? span : spanAt(sources, position);
}

function occurrenceOf(
  analysis: Analysis,
  { position, target, isDeclaration }: Reference,
): Occurrence {
  const span = spellingOf(analysis, position, target.name);
  const isInMacro = analysis.sources.expansionAt(position) !== undefined;
  const origin = textOf(span) !== target.name ? "pasted" : isInMacro ? "macro" : "code";
  return { ...span, entity: target, isDeclaration, origin };
}

/** The first inclusion of each. */
function filesHolding({ sources }: Analysis, name: string): SourceFile[] {
  const byPath = new Map(sources.files.toReversed().map((file) => [file.path, file]));
  return [...byPath.values()].filter((file) => decodeText(file.bytes).includes(name));
}

class Guesser {
  private readonly macros: readonly Macro[];

  constructor(
    private readonly analysis: Analysis,
    name: string,
    private readonly references: readonly Reference[],
  ) {
    this.macros = analysis.macros.get(name) ?? [];
  }

  guess(word: Word): Occurrence | undefined {
    const { file, start, end } = word;
    const position = file.start + start;
    const { sources } = this.analysis;
    const macro =
      this.macros.findLast((each) => sources.isAtOrBefore(each.position, position)) ??
      this.macros.at(0);
    if (macro !== undefined) {
      const isDeclaration = macro.position === position;
      return { file, start, end, entity: macro, isDeclaration, origin: "code" };
    }
    const entity = word.isInCondition ? undefined : this.onlyCandidate(word, position);
    return entity && { file, start, end, entity, isDeclaration: false, origin: "guess" };
  }

  private onlyCandidate(word: Word, position: Position): Entity | undefined {
    const { sources, unit } = this.analysis;
    const around = unit?.definitions.find(
      ({ definition, position: start }) =>
        definition !== null &&
        sources.filePosition(start) <= position &&
        position <= sources.filePosition(definition.endPosition),
    );
    const own = new Set<Entity>([
      ...(around?.definition?.locals ?? []),
      ...(around?.definition?.labels ?? []),
    ]);
    const candidates = this.references
      .map(({ target }) => target)
      .filter((target) => spaceOf(target) === word.space && (own.has(target) || !isLocal(target)));
    return new Set(candidates.map(identityOf)).size === 1 ? candidates[0] : undefined;
  }
}
