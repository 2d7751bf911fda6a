/**
 * Finds a thing in all of a project. There is no index to go stale: only the files whose text holds
 * its name are read, when someone asks. Things of two units are the same if both have external
 * linkage, or if one word of a header that they share stands for both.
 */
import type { Analysis } from "./analysis.ts";
import { type Entity, identityOf, isDefined, isExternal, isLocal, spaceOf } from "./entities.ts";
import { type Occurrence, occurrencesOf, siteOf, spellingOf, wordAt } from "./names.ts";
import { isOnDisk, normalPath, type Span } from "./places.ts";
import type { Word } from "./words.ts";
import type { Workspace } from "./workspace.ts";

/** The appearances of one thing in one unit. */
interface Group {
  readonly analysis: Analysis;
  readonly entity: Entity;
  readonly occurrences: Occurrence[];
  /** Groups that share one of these are the same thing. */
  readonly links: Set<string>;
}

const EXTERNAL = "external";

export class Search {
  private readonly groups: Group[] = [];
  private readonly unknown: Word[] = [];
  private readonly pathsSeen = new Set<string>();

  private constructor(
    private readonly workspace: Workspace,
    readonly word: Span,
    readonly name: string,
  ) {}

  /** Starts from the word at an offset in the main file. Undefined if that stands for nothing. */
  static from(workspace: Workspace, analysis: Analysis, offset: number): Search | undefined {
    const word = wordAt(analysis, offset);
    if (word === undefined) return undefined;
    const search = new Search(workspace, word, word.text);
    search.add(analysis);
    return search.first === undefined ? undefined : search;
  }

  get entity(): Entity {
    return this.matches()[0].entity;
  }

  /** Each place once, in the units read so far. */
  get occurrences(): Occurrence[] {
    const all = this.matches().flatMap(({ occurrences }) => occurrences);
    return [...new Map(all.map((occurrence) => [this.siteOf(occurrence), occurrence])).values()];
  }

  /** The occurrences in macros' bodies that, at other uses of the macro, stand for something else. */
  get shared(): Occurrence[] {
    const matches = new Set(this.matches());
    const others = this.groups.filter((group) => !matches.has(group));
    const foreign = others.flatMap(({ occurrences }) => occurrences);
    const sites = new Set(foreign.filter(({ origin }) => origin === "macro").map(this.siteOf));
    return this.occurrences.filter((occurrence) => sites.has(this.siteOf(occurrence)));
  }

  /** The words that no unit compiles, and that could stand for this thing or for a namesake. */
  get doubtful(): Word[] {
    const { entity } = this;
    if (isLocal(entity)) return [];
    const known = new Set(this.groups.flatMap(({ occurrences }) => occurrences.map(this.siteOf)));
    const words = new Map(this.unknown.map((word) => [this.siteOf(word), word]));
    const mayBeIt = ({ space, file, start }: Word): boolean =>
      space === spaceOf(entity) && !file.markAt(start).isSystem && isOnDisk(file);
    return [...words]
      .filter(([site, word]) => !known.has(site) && mayBeIt(word))
      .map(([, word]) => word);
  }

  /** The units read so far that know the thing. */
  get units(): { readonly analysis: Analysis; readonly entity: Entity }[] {
    return this.matches();
  }

  get isInSystemHeader(): boolean {
    return this.occurrences.some(
      ({ file, start, isDeclaration }) => isDeclaration && file.markAt(start).isSystem,
    );
  }

  /** Reads the other files that could name the thing. */
  widen(): this {
    if (isLocal(this.entity) && this.occurrences.every(({ origin }) => origin !== "macro"))
      return this;
    for (const path of this.workspace.filesHolding((text) => text.includes(this.name)))
      this.addFile(path);
    return this;
  }

  /** Where it is defined; failing that, where it is declared. */
  findDefinition(): Span | undefined {
    const find = (): Group | undefined => this.matches().find(({ entity }) => isDefined(entity));
    if (find() === undefined && !this.isInSystemHeader) {
      // A definition starts on a line that is not indented, unlike nearly all uses.
      const pattern = new RegExp(`^(\\S.*)?${this.name.replaceAll("$", "\\$&")}`, "m");
      const mayDefine = (text: string): boolean => text.includes(this.name) && pattern.test(text);
      for (const path of this.workspace.filesHolding(mayDefine)) {
        this.addFile(path);
        if (find() !== undefined) break;
      }
    }
    const group = find() ?? this.matches()[0];
    // A macro may have had several definitions, and the one in force is wanted.
    const here = group.occurrences.find((each) => this.siteOf(each) === this.siteOf(this.word));
    const { position } = here?.entity ?? group.entity;
    const span = position === 0 ? undefined : spellingOf(group.analysis, position, this.name);
    return span !== undefined && isOnDisk(span.file) ? span : undefined;
  }

  private readonly siteOf = (span: Span): string => siteOf(span, normalPath);

  private get first(): Group | undefined {
    const site = this.siteOf(this.word);
    return this.groups.find(({ occurrences }) =>
      occurrences.some((each) => each.origin !== "pasted" && this.siteOf(each) === site),
    );
  }

  private matches(): Group[] {
    const { first } = this;
    const found = new Set(first === undefined ? [] : [first]);
    const links = new Set(first?.links);
    for (let count = 0; count !== found.size; ) {
      count = found.size;
      for (const group of this.groups) {
        if (found.has(group) || ![...group.links].some((link) => links.has(link))) continue;
        found.add(group);
        for (const link of group.links) links.add(link);
      }
    }
    return [...found];
  }

  private addFile(path: string): void {
    if (!this.pathsSeen.has(path)) this.add(this.workspace.analyse(path));
  }

  private add(analysis: Analysis): void {
    for (const { path } of analysis.sources.files) this.pathsSeen.add(normalPath(path));
    const groups = new Map<unknown, Group>();
    for (const occurrence of occurrencesOf(analysis, this.name, this.unknown)) {
      const { entity, origin } = occurrence;
      const identity = identityOf(entity);
      const links = new Set(isExternal(entity) ? [EXTERNAL] : []);
      const group = groups.get(identity) ?? { analysis, entity, occurrences: [], links };
      groups.set(identity, group);
      group.occurrences.push(occurrence);
      if (origin === "code") group.links.add(this.siteOf(occurrence));
      // What a macro declares is told apart by the place where the macro is used.
      else if (occurrence.isDeclaration) group.links.add(this.useOfMacro(analysis, entity));
    }
    this.groups.push(...groups.values());
  }

  private useOfMacro({ sources }: Analysis, { position }: Entity): string {
    const file = sources.fileAt(position);
    const start = sources.filePosition(position) - file.start;
    return `made at ${this.siteOf({ file, start, end: start })}`;
  }
}
