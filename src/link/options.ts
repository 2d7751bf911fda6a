// What to link and how. `parseLinkArguments` fills this in from GNU ld's command line.

import type { Machine, Visibility } from "../object/elf.ts";
import type { RandomAccessFile } from "../object/lazy-file.ts";
import type { ObjectFile } from "../object/model.ts";
import type { Context } from "./context.ts";
import type { Functions } from "./wasm/functions.ts";

/** An input that is already in memory: the bytes of any kind of file, or a fresh object. */
export interface LinkFile {
  /** What messages call it. */
  readonly name: string;
  readonly contents: Uint8Array | ObjectFile;
}

/** The switches whose position on the command line matters, as they stood at one input. */
export interface InputMode {
  readonly asNeeded: boolean;
  readonly wholeArchive: boolean;
  /** `-l` finds archives only. */
  readonly staticOnly: boolean;
  /** `-b binary`: the file is data to embed as it is. */
  readonly isRawData: boolean;
}

export type LinkInput =
  | { readonly kind: "file"; readonly file: LinkFile; readonly mode: InputMode }
  | {
      readonly kind: "path" | "library" | "carried-libc";
      readonly name: string;
      readonly mode: InputMode;
    }
  /** The archives between these two are searched over and over. */
  | { readonly kind: "group-start" | "group-end" };

export type OutputKind = "executable" | "pie" | "shared" | "relocatable";

export interface LinkOptions {
  inputs: LinkInput[];
  /** Where the caller will write the result; the linker only mentions it. */
  output: string;
  kind: OutputKind;
  /** Taken from the first input unless given. */
  machine: Machine | undefined;
  libraryPaths: string[];
  /** Whether the `ld` command should add the system's folders to `libraryPaths`. */
  searchesSystemPaths: boolean;
  sysroot: string;
  /** Empty for none. */
  entry: string | undefined;
  /** The dynamic linker: `undefined` for the system's, and empty for none (a static PIE). */
  interpreter: string | undefined;
  imageBase: number | undefined;
  pageSize: number | undefined;

  /** Symbols to treat as referenced (`-u`), and those that must also end up defined. */
  undefinedSymbols: string[];
  requiredSymbols: string[];
  /** `--defsym`, as `name=expression`. */
  definitions: string[];
  wrappedSymbols: string[];
  tracedSymbols: string[];
  /** By default an undefined symbol is an error, except in a shared library. */
  unresolved: "default" | "error" | "ignore";
  /** These may stay undefined all the same. */
  ignoredUnresolved: string[];
  unresolvedAreWarnings: boolean;
  allowSharedUndefined: boolean | undefined;
  allowMultipleDefinitions: boolean;
  allowUndefinedVersion: boolean;

  soname: string;
  runPaths: string[];
  /** Use `DT_RUNPATH` rather than `DT_RPATH`. */
  newDynamicTags: boolean;
  versionScripts: string[];
  /** Exports that no script gives a version get one, named as the library is. */
  hasDefaultVersion: boolean;
  dynamicLists: string[];
  exportDynamic: boolean;
  exportedSymbols: string[];
  /** Archives whose symbols are not exported; `ALL` stands for every one. */
  excludedLibraries: string[];
  symbolic: "none" | "functions" | "all";
  hashStyle: "gnu" | "sysv" | "both";
  initFunction: string;
  finiFunction: string;
  bindNow: boolean;
  /** `DynamicFlag1` bits asked for with `-z`. */
  dynamicFlags: number;

  relro: boolean;
  /** Unless given, the stack is executable only if an input asks for that. */
  executableStack: boolean | undefined;
  stackSize: number;
  allowTextRelocations: boolean;
  allowCopyRelocations: boolean;
  /** Pad the file so that no page holds both code and data. */
  separateCode: boolean;

  /** For WebAssembly: what the host may use, and whether it provides undefined functions. */
  hostExports: string[];
  optionalHostExports: string[];
  exportsTable: boolean;
  importsUndefined: boolean;
  /** For WebAssembly, in bytes. */
  initialMemory: number;
  maximumMemory: number | undefined;

  gcSections: boolean;
  printGcSections: boolean;
  relax: boolean;
  ehFrameHeader: boolean;
  /** A hash of the output, cut to a length, or fixed bytes. */
  buildId: number | Uint8Array | undefined;
  strip: "none" | "debug" | "all";
  discardLocals: "none" | "temporary" | "all";
  /** Where the caller should write `LinkResult.map`; `-` is standard output. */
  mapFile: string | undefined;
  trace: boolean;
  fatalWarnings: boolean;
  /** `--help` and `--version` print and stop; `-v` prints and goes on if there are inputs. */
  request: "link" | "help" | "version" | "version-and-link";
}

export function defaultLinkOptions(): LinkOptions {
  return {
    inputs: [],
    output: "a.out",
    kind: "executable",
    machine: undefined,
    libraryPaths: [],
    searchesSystemPaths: true,
    sysroot: "",
    entry: undefined,
    interpreter: undefined,
    imageBase: undefined,
    pageSize: undefined,
    undefinedSymbols: [],
    requiredSymbols: [],
    definitions: [],
    wrappedSymbols: [],
    tracedSymbols: [],
    unresolved: "default",
    ignoredUnresolved: [],
    unresolvedAreWarnings: false,
    allowSharedUndefined: undefined,
    allowMultipleDefinitions: false,
    allowUndefinedVersion: true,
    soname: "",
    runPaths: [],
    newDynamicTags: true,
    versionScripts: [],
    hasDefaultVersion: false,
    dynamicLists: [],
    exportDynamic: false,
    exportedSymbols: [],
    excludedLibraries: [],
    symbolic: "none",
    hashStyle: "gnu",
    initFunction: "_init",
    finiFunction: "_fini",
    bindNow: false,
    dynamicFlags: 0,
    relro: true,
    executableStack: undefined,
    stackSize: 0,
    allowTextRelocations: false,
    allowCopyRelocations: true,
    separateCode: false,
    hostExports: [],
    optionalHostExports: [],
    exportsTable: false,
    importsUndefined: false,
    initialMemory: 0,
    maximumMemory: undefined,
    gcSections: false,
    printGcSections: false,
    relax: true,
    ehFrameHeader: false,
    buildId: undefined,
    strip: "none",
    discardLocals: "temporary",
    mapFile: undefined,
    trace: false,
    fatalWarnings: false,
    request: "link",
  };
}

/** Sees a finished link and its output; for WebAssembly, its functions too. */
export type LinkObserver = (context: Context, bytes: Uint8Array, functions?: Functions) => void;

/** The linker's view of the outside world. */
export interface LinkEnvironment {
  /** The bytes of a file, or `undefined` if there is no such file. */
  readFile(path: string): Uint8Array | undefined;
  /** Lets the linker read just parts of a library. If this gives nothing, `readFile` is tried. */
  openFile?(path: string): RandomAccessFile | undefined;
  /** Decompresses zlib data; `undefined` if it is corrupt. */
  inflate?(bytes: Uint8Array): Uint8Array | undefined;
  /** Takes a warning, or a line asked for by an option such as `--trace`. */
  report(kind: "warning" | "trace", message: string): void;
  /** Advice to add to the error about an undefined symbol. `near` is defined, and spelt alike. */
  undefinedHint?(symbol: string, near?: string): string | undefined;
  /** Likewise for `-lname`, which none of `folders` has. */
  missingLibraryHint?(name: string, folders: readonly string[]): string | undefined;
  readonly observer?: LinkObserver;
  readonly recompiler?: Recompiler;
}

/** What the link has settled about a global name. */
export interface Resolution {
  /** The object whose definition counts, if any. */
  readonly definer: ObjectFile | undefined;
  /** Whether anything but the objects being compiled together may use the name. */
  readonly isSeenOutside: boolean;
  readonly visibility: Visibility;
  /** For a common symbol: the most that any object asks for. */
  readonly common: { readonly size: number; readonly alignment: number } | undefined;
}

/** The compiler's part in whole-program optimisation. */
export interface Recompiler {
  /** Objects with the same answer can be compiled together; `undefined` leaves one as it is. */
  groupOf(object: ObjectFile): string | undefined;
  compile(objects: readonly ObjectFile[], resolve: (name: string) => Resolution): ObjectFile;
}

export interface LinkResult {
  readonly bytes: Uint8Array;
  /** The text for `LinkOptions.mapFile`, if that is set. */
  readonly map: string | undefined;
  /** The names that a WebAssembly module exports. */
  readonly exports: readonly string[];
}
