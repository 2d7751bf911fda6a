/** Finds and loads headers, and remembers which need not be read again. */
import type { FileReader } from "../../../host/host.ts";
import { directoryOf, isAbsolute, joinPath } from "../../../source/path.ts";
import { type LogicalText, toLogicalText } from "../lex/logical-text.ts";
import type { NameId } from "../lex/names.ts";

export interface IncludeDirectory {
  readonly path: string;
  /** `-iquote` directories serve only `"name"`; warnings are silent in system ones. */
  readonly kind: "quote" | "user" | "system";
}

export const NO_GUARD: NameId = -1;
/** The directory index of a file that was not found by searching the directories. */
export const NOT_SEARCHED = -1;

export interface LoadedFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly text: LogicalText;
  /** The macro whose `#ifndef` encloses the whole file, once that is known. */
  guard: NameId;
  /** A file may also be loaded only to see if it exists. */
  isIncluded: boolean;
}

export interface FoundFile {
  readonly file: LoadedFile;
  /** Where in the search list it was found; `#include_next` goes on from there. */
  readonly directoryIndex: number;
  readonly isSystem: boolean;
}

export class Headers {
  private readonly loaded = new Map<string, LoadedFile | undefined>();
  private readonly onceOnly = new Set<string>();

  constructor(
    private readonly files: FileReader,
    private readonly directories: readonly IncludeDirectory[],
    private readonly hasTrigraphs: boolean,
  ) {}

  prepare(path: string, bytes: Uint8Array): LoadedFile {
    const text = toLogicalText(bytes, this.hasTrigraphs);
    return { path, bytes, text, guard: NO_GUARD, isIncluded: false };
  }

  /** Looks up `<name>` or `"name"`, given with its delimiters. */
  find(spelling: string, includer: FoundFile, isNext: boolean): FoundFile | undefined {
    const name = spelling.slice(1, -1);
    const isQuoted = spelling[0] === '"';
    const continues = isNext && includer.directoryIndex !== NOT_SEARCHED;
    if (isAbsolute(name) || (isQuoted && !isNext)) {
      const file = this.load(joinPath(directoryOf(includer.file.path), name));
      if (file !== undefined) {
        return { file, directoryIndex: NOT_SEARCHED, isSystem: includer.isSystem };
      }
      if (isAbsolute(name)) return undefined;
    }
    const directories = this.directories;
    const first = continues ? includer.directoryIndex + 1 : 0;
    for (let directoryIndex = first; directoryIndex < directories.length; directoryIndex++) {
      const { path, kind } = directories[directoryIndex];
      if (kind === "quote" && !isQuoted) continue;
      const file = this.load(joinPath(path, name));
      if (file === undefined) continue;
      return { file, directoryIndex, isSystem: includer.isSystem || kind === "system" };
    }
    return undefined;
  }

  /** The path of what `#embed` names. It is looked for as a header is, but not read. */
  findResource(spelling: string, includer: FoundFile): string | undefined {
    const isQuoted = spelling[0] === '"';
    const searched = this.directories
      .filter(({ kind }) => isQuoted || kind !== "quote")
      .map(({ path }) => path);
    const folders = isQuoted ? [directoryOf(includer.file.path), ...searched] : searched;
    const paths = folders.map((folder) => joinPath(folder, spelling.slice(1, -1)));
    return paths.find((path) => this.files.status(path) !== undefined);
  }

  markOnceOnly(file: LoadedFile): void {
    this.onceOnly.add(this.identify(file));
  }

  isOnceOnly(file: LoadedFile): boolean {
    return this.onceOnly.size > 0 && this.onceOnly.has(this.identify(file));
  }

  /** Under this path or any other. */
  wasIncluded(file: LoadedFile): boolean {
    const identity = this.identify(file);
    return [...this.loaded.values()].some(
      (other) => other?.isIncluded === true && this.identify(other) === identity,
    );
  }

  private identify(file: LoadedFile): string {
    return this.files.status(file.path)?.identity ?? file.path;
  }

  private load(path: string): LoadedFile | undefined {
    if (!this.loaded.has(path)) {
      const bytes = this.files.readFile(path);
      this.loaded.set(path, bytes === undefined ? undefined : this.prepare(path, bytes));
    }
    return this.loaded.get(path);
  }
}
