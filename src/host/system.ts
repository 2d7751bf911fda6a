/**
 * What a running program needs of the machine: files by their real paths, clocks and chance. It
 * confines nothing, since src/vm/wasi does that above it. A failure is an error whose `code` is the
 * name of an `errno` value.
 */

export type NodeKind =
  "file" | "folder" | "link" | "terminal" | "device" | "block" | "socket" | "other";

/** Times are nanoseconds since 1970. */
export interface NodeStatus {
  readonly kind: NodeKind;
  readonly device: bigint;
  readonly inode: bigint;
  readonly links: bigint;
  readonly size: bigint;
  readonly accessed: bigint;
  readonly modified: bigint;
  readonly changed: bigint;
}

export interface OpenMode {
  readonly reads: boolean;
  readonly writes: boolean;
  readonly creates: boolean;
  readonly isExclusive: boolean;
  readonly truncates: boolean;
  readonly appends: boolean;
}

export interface OpenFile {
  /** With no position, from where the last such call stopped. Zero is the end. */
  read(into: Uint8Array, position: number | null): number;
  write(bytes: Uint8Array, position: number | null): number;
  status(): NodeStatus;
  resize(size: number): void;
  setTimes(accessed: bigint, modified: bigint): void;
  sync(): void;
  close(): void;
}

/** Paths are absolute, with forward slashes. No call follows a link that its path ends in. */
export interface System {
  /** Input, output and errors. */
  readonly streams: readonly OpenFile[];
  /** Whether a file's name is just a name here, as one with a backslash is not on Windows. */
  isPlainName(name: string): boolean;
  open(path: string, mode: OpenMode): OpenFile;
  /** Undefined if nothing has that path. */
  status(path: string): NodeStatus | undefined;
  list(path: string): string[];
  readLink(path: string): string;
  makeFolder(path: string): void;
  removeFolder(path: string): void;
  remove(path: string): void;
  rename(from: string, to: string): void;
  link(existing: string, path: string): void;
  symbolicLink(target: string, path: string): void;
  setTimes(path: string, accessed: bigint, modified: bigint): void;
  /** The program is loaded, and its time starts to count. */
  readonly noteStart: () => void;
  /** In nanoseconds. */
  now(clock: "real" | "steady" | "processor"): bigint;
  sleep(milliseconds: number): void;
  fillRandomly(bytes: Uint8Array): void;
}

/** A folder that a program may use. */
export interface Grant {
  /** What the program calls it. */
  readonly name: string;
  /** With no link in it. */
  readonly path: string;
}

/** A program to run on a thread of its own. It is plain data. */
export interface SandboxRequest {
  /** Bytecode, or a WebAssembly module. */
  readonly program: Uint8Array;
  /** The first is the program's name. */
  readonly args: readonly string[];
  /** By default, this process's. */
  readonly environment?: Readonly<Record<string, string>>;
  /** The first is where it starts. */
  readonly folders: readonly string[];
  /** In bytes, and in seconds. */
  readonly memoryLimit?: number;
  readonly timeLimit?: number;
  /** Its whole input. With this, its output is kept too, and it has none of this process's streams. */
  readonly input?: Uint8Array;
  /** For the part that runs it. */
  readonly settings: unknown;
}

/** A request, as the thread gets it. */
export interface SandboxTask extends SandboxRequest {
  readonly environment: Readonly<Record<string, string>>;
  readonly grants: readonly Grant[];
}

export interface SourceCall {
  readonly name: string;
  /** As `file:line:column`; empty for code that has no source here. */
  readonly place: string;
}

/** How a program ended. A trap has the calls that led to it, the innermost first. */
export type Ending =
  | { readonly kind: "exit"; readonly status: number }
  | { readonly kind: "trap"; readonly cause: string; readonly calls: readonly SourceCall[] }
  | { readonly kind: "memory" | "time" };

export interface SandboxResult {
  readonly ending: Ending;
  /** Empty unless the request has an input. */
  readonly output: Uint8Array;
  readonly errors: Uint8Array;
}

/** What the thread sends: output that is kept, and how the program ended or why it never ran. */
export type SandboxMessage =
  | { readonly stream: number; readonly bytes: Uint8Array }
  | { readonly hasStarted: true }
  | { readonly ending: Ending }
  | { readonly refusal: string };

/** A thread that is getting ready for one program. */
export interface Sandbox {
  run(request: SandboxRequest): Promise<SandboxResult>;
  /** For when there turns out to be none. */
  cancel(): void;
}

/** What a part that runs programs exports. A `QuernError` says why it cannot. */
export interface ProgramRunner {
  runProgram(task: SandboxTask, system: System): Ending;
}
