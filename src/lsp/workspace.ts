/** The project as the editor sees it: its folders, with the open documents laid over their files. */
import { createJob } from "../driver/check/check.ts";
import type { CompileCommand } from "../driver/check/compile-commands.ts";
import { Session } from "../driver/session.ts";
import type { FolderEntry, Host } from "../host/host.ts";
import { MemoryHost } from "../host/memory.ts";
import { QuernError } from "../source/error.ts";
import { directoryOf, extensionOf, joinPath } from "../source/path.ts";
import { decodeText, encodeText } from "../source/text.ts";
import { Analysis } from "./analysis.ts";
import { BuildFlags } from "./build-flags.ts";
import { isOnDisk, normalPath } from "./places.ts";

/** Past this, the folder is no project, but a home folder or a disk. */
const MOST_ENTRIES = 500_000;
const SKIPPED_FOLDER = /^(\.|node_modules$)/;

export class Workspace {
  roots: string[] = [];
  private readonly documents = new Map<string, Uint8Array>();
  /** Of open documents only. */
  private readonly analyses = new Map<string, Analysis>();
  private readonly buildFlags: BuildFlags;

  /** `flags` are those of `quern cc`, for every file. */
  constructor(
    private readonly host: Host,
    private readonly flags: readonly string[],
  ) {
    this.buildFlags = new BuildFlags(host);
  }

  get openPaths(): string[] {
    return [...this.documents.keys()];
  }

  /** Opens, changes or closes a document. Gives the open ones whose meaning that may change. */
  setText(path: string, text: string | undefined): string[] {
    if (text === undefined) this.documents.delete(path);
    else this.documents.set(path, encodeText(text));
    const reads = ({ sources }: Analysis): boolean =>
      sources.files.some((file) => normalPath(file.path) === path);
    this.analyses.delete(path);
    for (const [other, analysis] of this.analyses) if (reads(analysis)) this.analyses.delete(other);
    return this.openPaths.filter((each) => !this.analyses.has(each));
  }

  /** For when files have changed on disk. */
  forgetAnalyses(): void {
    this.analyses.clear();
  }

  analyse(path: string): Analysis {
    const known = this.analyses.get(path);
    const analysis =
      known !== undefined && this.isCurrent(known) ? known : this.prepare(path).run();
    if (this.documents.has(path)) this.analyses.set(path, analysis);
    return analysis;
  }

  /** An analysis that has not run yet; of `text`, if that is given, in place of the file's own. */
  prepare(path: string, text?: string): Analysis {
    const documents = new Map(this.documents);
    if (text !== undefined) documents.set(path, encodeText(text));
    const host = new MemoryHost(this.host, documents);
    let fault: QuernError | undefined;
    let flags: CompileCommand["flags"] | undefined;
    try {
      flags = this.buildFlags.of(path);
    } catch (error) {
      if (!(error instanceof QuernError)) throw error;
      fault = error;
    }
    // What a header defines is for its includers to use.
    const isHeader = extensionOf(path) !== ".c";
    const quiet = isHeader ? ["-Wno-unused-function", "-Wno-unused-variable"] : [];
    const job = createJob(host, flags ?? this.guessFlags(), [...quiet, ...this.flags]);
    const analysis = new Analysis(new Session(job, host), path);
    if (fault !== undefined) analysis.diagnostics.warning("compile-commands", 0, fault.message);
    return analysis;
  }

  list(folder: string): FolderEntry[] {
    return this.host.listFolder(folder);
  }

  /** The C files whose text passes a test; sources before headers, which those mostly include. */
  *filesHolding(test: (text: string) => boolean): Generator<string> {
    const paths = new Set([...this.openPaths, ...this.findFiles()]);
    const isSource = (path: string): number => Number(extensionOf(path) === ".c");
    for (const path of [...paths].sort((first, second) => isSource(second) - isSource(first))) {
      const bytes = this.documents.get(path) ?? this.host.readFile(path);
      if (bytes !== undefined && test(decodeText(bytes))) yield path;
    }
  }

  /** Not every editor tells of changes on disk, such as a checkout makes. */
  private isCurrent({ sources }: Analysis): boolean {
    return sources.files.filter(isOnDisk).every(({ path, bytes }) => {
      const now = this.documents.get(normalPath(path)) ?? this.host.readFile(path);
      return now?.length === bytes.length && now.every((byte, index) => byte === bytes[index]);
    });
  }

  private guessFlags(): CompileCommand["flags"] {
    const folders = this.roots.flatMap((root) =>
      ["include", "src", ""].map((name) => joinPath(root, name)),
    );
    return [["-Wall"], ...folders.map((folder) => ["-I", folder])];
  }

  private findFiles(): string[] {
    const folders = new Set(this.roots.length > 0 ? this.roots : this.openPaths.map(directoryOf));
    const files: string[] = [];
    let count = 0;
    // The set grows as it is walked.
    for (const folder of folders) {
      for (const { name, kind } of this.list(folder)) {
        if (++count > MOST_ENTRIES)
          throw new QuernError(
            `the project has too many files to search (the limit is ${MOST_ENTRIES})`,
          );
        const path = joinPath(folder, name);
        if (kind === "directory" && !SKIPPED_FOLDER.test(name)) folders.add(path);
        else if (kind === "file" && /\.[ch]$/.test(name)) files.push(normalPath(path));
      }
    }
    return files;
  }
}
