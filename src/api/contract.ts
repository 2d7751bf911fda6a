/** What the API takes and gives, on Node and in a browser. Its declarations ship, so it imports nothing. */

export interface BuildOptions {
  /** Paths of sources, objects and libraries, in `files` or on disk. */
  readonly inputs: readonly string[];
  /** Files held in memory, headers too. They hide those on disk that have the same path. */
  readonly files?: Readonly<Record<string, string | Uint8Array>>;
  /** What to make, if not an executable. Each of these takes a single source. */
  readonly emit?: "preprocessed" | "tokens" | "ast" | "lowered" | "ir" | "asm" | "object";
  /** The default is 2. */
  readonly optimize?: 0 | 1 | 2 | "s";
  readonly target?: string;
  readonly libc?: "bundled" | "system";
  /** How a script frees memory: by a tracing collector, which is the default, or by counts. */
  readonly memory?: "gc" | "rc";
  readonly includeFolders?: readonly string[];
  readonly defines?: Readonly<Record<string, string | number>>;
  readonly libraries?: readonly string[];
  readonly libraryFolders?: readonly string[];
  /** Makes a library for JavaScript, as `--library` does. This is its ES module's name. */
  readonly library?: string;
  /** Makes a Node-API add-on, as `--addon` does. */
  readonly addon?: boolean;
  /** Any other flags of `quern cc`. */
  readonly flags?: readonly string[];
}

/** Lines and columns count from 1, and columns are in bytes. */
export interface BuildLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface BuildDiagnostic {
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  /** The warning's name as in `-Wname`, or "". */
  readonly name: string;
  /** Null for a fault that lies in no source line. */
  readonly location: BuildLocation | null;
}

export interface BuildResult {
  /** Text is UTF-8. */
  readonly output: Uint8Array;
  /** For a library, by name: the ES module, its declarations, and the output. */
  readonly libraryFiles: Readonly<Record<string, Uint8Array>>;
  /** The warnings, with their notes. */
  readonly diagnostics: readonly BuildDiagnostic[];
}

/** A build failed. The message is what the command line would print. */
export class BuildError extends Error {
  override readonly name = "BuildError";

  constructor(
    message: string,
    readonly diagnostics: readonly BuildDiagnostic[],
  ) {
    super(message);
  }
}

export interface CheckOptions
  extends Pick<
    BuildOptions,
    "files" | "target" | "libc" | "memory" | "includeFolders" | "defines" | "flags"
  > {
  /** Paths of sources. With none, those that `compile_commands.json` lists are checked. */
  readonly inputs: readonly string[];
  /** That file or its folder, if it is not in the current folder or in `build`. */
  readonly compileCommands?: string;
  /** Also say why functions of a script stay generic. */
  readonly explain?: boolean;
}

export interface CheckNote {
  readonly location: BuildLocation | null;
  readonly message: string;
}

export interface CheckFinding extends CheckNote {
  /** The kind of fault, such as `leak`; a warning's name; or `compile-error`. */
  readonly rule: string;
  readonly severity: "error" | "warning" | "note";
  /** The steps that lead to the fault, in the order that they run. */
  readonly path: readonly CheckNote[];
  readonly notes: readonly CheckNote[];
}

export interface RunOptions {
  /** What `build` made for the target `bytecode` or `wasm32-wasi`. */
  readonly program: Uint8Array;
  /** What it sees as its name, and messages call it. */
  readonly name?: string;
  readonly args?: readonly string[];
  /** Its standard input. */
  readonly input?: string | Uint8Array;
  /** By default it has no variables, and may use no folder. It starts in the first folder. */
  readonly environment?: Readonly<Record<string, string>>;
  readonly folders?: readonly string[];
  /** In bytes, and in seconds. */
  readonly maxMemory?: number;
  readonly timeout?: number;
  readonly maxTier?: "interpreter" | "baseline" | "optimizing";
  /** Any other flags of `quern run` that set the tiers. */
  readonly flags?: readonly string[];
}

export interface RunResult {
  /** As the command's. */
  readonly status: number;
  readonly ending: "exit" | "trap" | "memory" | "time";
  /** What the command would say of any ending but an exit, with the calls that led to a trap. */
  readonly message: string;
  readonly stdout: Uint8Array;
  readonly stderr: Uint8Array;
}
