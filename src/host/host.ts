/**
 * What Quern needs from the machine it runs on. All but running a program is synchronous, and every failure
 * that is the environment's fault is a `QuernError` that names the path and the cause.
 */
import type { RandomAccessFile } from "../object/lazy-file.ts";
import { QuernError } from "../source/error.ts";
import type { Sandbox } from "./system.ts";

export interface FileStatus {
  readonly kind: "file" | "directory" | "other";
  /** Equal for two paths exactly when they name the same file. */
  readonly identity: string;
  readonly size: number;
  readonly isExecutable: boolean;
  readonly modifiedMilliseconds: number;
}

export interface FolderEntry {
  readonly name: string;
  /** A symbolic link is "other". */
  readonly kind: FileStatus["kind"];
}

/** The reading half of a host: all that a stage may be handed. */
export interface FileReader {
  /** The file's bytes, or undefined when no file has that path (a directory is no file). */
  readFile(path: string): Uint8Array | undefined;
  /** Follows symbolic links. Undefined when nothing has that path. */
  status(path: string): FileStatus | undefined;
}

/** What finding a program's modules needs. */
export interface FolderReader extends FileReader {
  /** Empty if the folder is missing or may not be read. */
  listFolder(path: string): FolderEntry[];
  /** The path of a file with symbolic links followed. It is relative if the one given is. */
  realPath(path: string): string;
  readonly currentFolder: string;
}

/** Turns a task, on a worker, into the function that does its item with a given index. */
export type TaskOpener = (task: unknown) => (index: number) => unknown;

export interface Workers {
  /**
   * Shares a task's items between the workers and this thread, which does its part through `work`.
   * The task, which `describe` gives, and the results are plain data. An item that failed has no result.
   */
  share<Result>(
    describe: () => unknown,
    count: number,
    work: (index: number) => Result,
  ): (Result | undefined)[];
  stop(): void;
}

/** Does one of a task's items, as `Workers.share` does. */
export function attempt<Result>(
  work: (index: number) => Result,
  index: number,
): Result | undefined {
  try {
    return work(index);
  } catch {
    return undefined;
  }
}

/** The bundles that are loaded only by the commands that need them. */
export const PART_NAMES = ["scripts", "check", "checked", "lsp", "vm", "live", "explore"] as const;
export type PartName = (typeof PART_NAMES)[number];

export interface Host extends FolderReader {
  /** For reading only parts of a large file. Undefined unless it is a regular file on disk. */
  openFile(path: string): RandomAccessFile | undefined;
  /**
   * Replaces a file all at once, so that a failure leaves the old one as it was. A device or a
   * pipe is written to instead, and the path "-" is standard output.
   */
  writeFile(path: string, bytes: Uint8Array, isExecutable?: boolean): void;
  /** Undoes zlib compression. Undefined if the data is damaged. */
  inflate(bytes: Uint8Array): Uint8Array | undefined;
  readStandardInput(): Uint8Array;
  writeOutput(data: string | Uint8Array): void;
  writeError(text: string): void;
  readonly outputIsTerminal: boolean;
  readonly errorIsTerminal: boolean;
  environment(name: string): string | undefined;
  /** Runs an executable on this process's streams. Death by signal N gives the status 128 + N. */
  runProgram(
    executable: Uint8Array,
    name: string,
    args: readonly string[],
    emulator?: string,
  ): Promise<number>;
  /** Runs a development tool of the user's that is written for Node. Gives all that it printed. */
  runScript(path: string, args: readonly string[]): { status: number; output: string };
  /** Starts a thread on which a part will run a program. Until then, it keeps no process alive. */
  startSandbox(part: PartName): Sandbox;
  /**
   * Has the engine make its best code, however large a function: at once, which a loop that is
   * running would never get otherwise, or else for each function that turns out to be hot.
   */
  compileForSpeed(module: Uint8Array, isAtOnce: boolean): WebAssembly.Module;
  /** The CPU and the operating system, spelled as in the name of a target. */
  readonly system: string;
  readonly processorCount: number;
  /** Workers are copies of this process, so they start at once and have nothing to warm up. */
  readonly forksWorkers?: boolean;
  /** Undefined where there are no threads to be had. */
  startWorkers(count: number): Workers | undefined;
  /** Does a task's first item on a thread with a very large stack. Undefined if that fails. */
  runOnLargeStack(task: unknown): unknown;
  /** What a part's entry point exports. Each has `rehearse` too, for its code cache. */
  loadPart(name: PartName): unknown;
  /** The folder that holds the package's `runtime` and `dist`. */
  readonly packageFolder: string;
}

/** Reads a file that must exist. */
export function readRequiredFile(files: FileReader, path: string): Uint8Array {
  const bytes = files.readFile(path);
  if (bytes !== undefined) return bytes;
  const cause = files.status(path) === undefined ? "no such file" : "is a directory";
  throw new QuernError(`${path}: ${cause}`);
}

export function isWindows({ system }: Pick<Host, "system">): boolean {
  return system.endsWith("-win32");
}
