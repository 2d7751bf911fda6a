/** Everything that one command asks for: its inputs, how far to take them, and how. */
import {
  type CodeOptions,
  DEFAULT_CODE_OPTIONS,
  Goal,
  Placement,
  StackGuard,
} from "../back/options.ts";
import type { CheckOptions } from "../front/c/check/checker.ts";
import { DEFAULT_DIALECT, type Dialect } from "../front/c/dialect.ts";
import { DEFAULT_LOWER_OPTIONS, type LowerOptions } from "../front/c/lower/options.ts";
import type { PrintOptions } from "../front/c/preprocess/print.ts";
import type { MemoryMode } from "../ir/managed.ts";
import { findTarget, type Target, WASM32_WASI, X86_64_LINUX } from "../ir/target.ts";
import { WarningOptions } from "../source/diagnostics.ts";
import { baseNameOf, extensionOf, withExtension } from "../source/path.ts";
import { DEFAULT_TIER_OPTIONS, type TierOptions } from "../vm/optimise/options.ts";
import { BASELINE_FEATURES } from "./flags/cpu-features.ts";
import { BYTECODE_TARGET, parseTarget } from "./flags/values.ts";
import type { Observer } from "./observer.ts";

/**
 * The first leaves it to Node's rules whether a file is a module. A "script" is a global one,
 * and the last is bytecode.
 */
const SCRIPT_LANGUAGES = ["javascript", "script", "module", "stored-script"] as const;
type ScriptLanguage = (typeof SCRIPT_LANGUAGES)[number];

export type Language =
  | "c"
  | "c-header"
  | "preprocessed"
  | "assembler"
  | "assembler-with-cpp"
  | ScriptLanguage
  | "linker";

/** What a job makes, in the order of the stages. */
const PRODUCTS = [
  "preprocessed",
  "tokens",
  "nothing",
  "ast",
  "lowered",
  "ir",
  "asm",
  "object",
  "linked",
] as const;
export type Product = (typeof PRODUCTS)[number];

export type LibcChoice = "bundled" | "system";

export interface InputFile {
  readonly path: string;
  readonly language: Language;
  /** The text of a source that can be read only once, such as a pipe. */
  contents?: Uint8Array;
}

/** A file, or an argument for the linker, which must keep its place among the files. */
export type Input = InputFile | string;

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

/** What `-M` and its family ask for. */
export class DependencyRequest {
  mode: "none" | "instead" | "beside" = "none";
  listsSystemHeaders = true;
  addsPhonyTargets = false;
  allowsMissingHeaders = false;
  file: string | undefined = undefined;
  /** Already quoted for make. */
  readonly targets: string[] = [];
}

/** At a fixed address, the static heap needs no relocating when a program starts. */
const SCRIPT_CODE: Partial<CodeOptions> = {
  placement: Placement.FixedAddress,
  stackGuard: StackGuard.None,
  unwindTables: false,
};

export class Job {
  readonly inputs: Input[] = [];
  /** Files that the API holds in memory. They are in the job so that they reach every thread. */
  readonly memoryFiles = new Map<string, Uint8Array>();
  output: string | undefined = undefined;
  product: Product = "linked";
  /** `-x`: the language of the files that follow. */
  language: Language | undefined = undefined;
  target: Target;
  hasChosenTarget = false;
  /** `--target bytecode`, whose layout is wasm32's. */
  isForVm = false;
  hasLaxVectors = false;
  hasMsExtensions = false;
  readonly cpuFeatures = new Set(BASELINE_FEATURES);
  /** `-march=` */
  processor = "";
  /** Such as `-mno-avx`. They count wherever `-march=` stands. */
  readonly featureFlags: string[] = [];
  libc: LibcChoice | undefined = undefined;
  memory: MemoryMode = "gc";
  sysroot = "";
  /** `-B`: searched first for start files and libraries. */
  readonly prefixes: string[] = [];
  /** Questions such as `--version` and `-print-prog-name=ld`, answered instead of building. */
  readonly queries: string[] = [];
  isVerbose = false;
  /** `--typecheck` */
  checksTypes = false;
  colour: boolean | undefined = undefined;
  readonly warnings = new WarningOptions();

  dialect: Dialect = DEFAULT_DIALECT;
  gnu89Inline: boolean | undefined = undefined;
  hasShortEnums = false;
  hasTrigraphs = false;
  hasPredefinedMacros = true;
  isHosted = true;
  charIsSigned: boolean | undefined = undefined;
  readonly directories = {
    quote: [] as string[],
    user: [] as string[],
    system: [] as string[],
    after: [] as string[],
  };
  usesStandardIncludes = true;
  /** `-D` and `-U`, as directives. */
  readonly macroLines: string[] = [];
  readonly forcedIncludes: string[] = [];
  readonly prefixMap: [string, string][] = [];
  readonly printing: Mutable<PrintOptions> = {
    hasLineMarkers: true,
    hasComments: false,
    definitions: "none",
  };
  readonly dependencies = new DependencyRequest();

  optimization: "0" | "1" | "2" | "s" = "0";
  /** `-Og`: the code of `-O0`, from headers that are told it is optimised. */
  isForDebugger = false;
  /** Undefined leaves it to the optimisation level, as gcc does. */
  strictAliasing: boolean | undefined = undefined;
  readonly lowering: Mutable<LowerOptions> = { ...DEFAULT_LOWER_OPTIONS };
  readonly code: Mutable<CodeOptions> = { ...DEFAULT_CODE_OPTIONS };
  /** Undefined leaves it to the target: WebAssembly keeps return addresses out of reach anyway. */
  stackGuard: StackGuard | undefined = undefined;
  /** Sets of `Check`, by `--checked` and `-fsanitize=`, and by `-fno-sanitize=`. */
  wantedChecks = 0;
  refusedChecks = 0;
  recognisesLoopIdioms = true;
  /** `-flto` and `-fno-lto`; undefined leaves it to the command. */
  wantsWholeProgram: boolean | undefined = undefined;
  allowsInterposition = true;
  /** What assembled files say of the stack; undefined leaves it to their text. */
  needsExecutableStack: boolean | undefined = undefined;
  readonly disabledPasses: string[] = [];
  readonly dumpedPasses: string[] = [];
  timesPasses = false;
  /** A job that has one stays on its thread. */
  observer: Observer | undefined = undefined;
  /** `--write-profile`: the file that the program adds each of its runs to. */
  profileOutput: string | undefined = undefined;
  /** `--profile`: the files that guide optimisation. */
  readonly profileInputs: string[] = [];
  /** The patterns of `--embed`. */
  readonly embedded: string[] = [];
  /** The most threads to compile on; undefined leaves it to the machine. */
  threads: number | undefined = undefined;
  /** The commands use the build cache, unless given `--no-cache`; the API does not. */
  usesCache = false;
  /** When the command began, if it may show its progress on a terminal. */
  startTime: number | undefined = undefined;

  linkKind: "executable" | "shared" | "relocatable" | "library" = "executable";
  /** `--addon`: the shared library is for Node. */
  isAddon = false;
  isStatic = false;
  /** Undefined means position-independent unless static. */
  isPie: boolean | undefined = undefined;
  /** `--open-world`: assume nothing of a script that code from elsewhere could make untrue. */
  isOpenWorld = false;
  /** `-g1` gives lines and functions, and `-g` variables and types too. */
  debugLevel: 0 | 1 | 2 = 0;
  readonly debugPrefixMap: [string, string][] = [];
  usesStartFiles = true;
  usesLibc = true;
  usesSupport = true;
  /** Libraries linked after the inputs, if needed, when the libc is the system's. */
  readonly impliedLibraries: string[] = [];

  /** `--dir`: the folders, beside the current one, that a WebAssembly program may use when run. */
  readonly runFolders: string[] = [];
  /** `--vm`, or a flag that sets the tiers. */
  wantsVm = false;
  /** `--max-memory` in bytes, and `--timeout` in seconds. */
  memoryLimit: number | undefined = undefined;
  timeLimit: number | undefined = undefined;
  /** What is built is run, and not kept. */
  isRunAtOnce = false;
  readonly tiers: TierOptions = { ...DEFAULT_TIER_OPTIONS };

  /** `build` optimises by default, and leaves out what the program never uses. */
  /** The default target is the `system` that Quern runs on, if that is one. */
  constructor(
    readonly command: "cc" | "build",
    system = "",
  ) {
    this.target = findTarget(system) ?? X86_64_LINUX;
    if (command === "cc") return;
    this.optimization = "2";
    this.inputs.push("--gc-sections");
    this.impliedLibraries.push("-lm", "-lpthread", "-ldl");
  }

  /** A job loses its methods on the way between threads, and between bundles. */
  static copyOf(job: Job): Job {
    return Object.assign(new Job(job.command), job);
  }

  /** What `quern build` and `quern run` start from. */
  static forCommand(system: string): Job {
    return Object.assign(new Job("build", system), { usesCache: true, startTime: Date.now() });
  }

  /** The choices that the runtime of scripts is compiled with. */
  static forScripts(): Job {
    const job = new Job("build");
    job.addFile("runtime.ts");
    return job;
  }

  get hasScript(): boolean {
    return this.files.some(isScript);
  }

  /** Whether its link compiles together the objects that carry IR. */
  get linksWholeProgram(): boolean {
    const isFinal = this.linkKind === "executable" || this.linkKind === "shared";
    return isFinal && this.product === "linked" && this.wantsWholeProgram !== false;
  }

  /** Whether the objects that it makes of C carry their IR. */
  get compilesForWholeProgram(): boolean {
    const isWanted = this.wantsWholeProgram ?? (this.command === "build" && this.linksWholeProgram);
    const isPlain = !this.hasScript && !this.writesDwarf && this.wantedChecks === 0;
    const isOfUse = this.product === "object" || this.linksWholeProgram;
    return isWanted && isPlain && isOfUse && this.optimization !== "0";
  }

  get writesDwarf(): boolean {
    return this.debugLevel > 0 && this.target.cpu !== "wasm32";
  }

  get effectiveTarget(): Target {
    const { target, charIsSigned } = this;
    return charIsSigned === undefined ? target : { ...target, charIsSigned };
  }

  get usesGnu89Inline(): boolean {
    return this.gnu89Inline ?? this.dialect.year === 1989;
  }

  get checkOptions(): CheckOptions {
    return {
      target: this.effectiveTarget,
      dialect: this.dialect,
      gnu89Inline: this.usesGnu89Inline,
      noBuiltins: !this.lowerOptions.builtins,
      disabledBuiltins: this.lowering.disabledBuiltins,
      shortEnums: this.hasShortEnums,
      hasAvx: this.cpuFeatures.has("avx"),
      msExtensions: this.hasMsExtensions,
      laxVectors: this.hasLaxVectors,
    };
  }

  get lowerOptions(): LowerOptions {
    const optimizesFully = this.optimization === "2" || this.optimization === "s";
    return {
      ...this.lowering,
      optimizes: this.optimization !== "0",
      strictAliasing: this.strictAliasing ?? optimizesFully,
      builtins: this.lowering.builtins && this.isHosted,
      notesVariables: this.observer?.code?.allocated !== undefined,
    };
  }

  /** Whether a loop may become a call of `memset` or `memcpy`. */
  get mayCallMemoryFunctions(): boolean {
    const { builtins, disabledBuiltins } = this.lowerOptions;
    const areDisabled = disabledBuiltins.some((name) => name.startsWith("mem"));
    return this.recognisesLoopIdioms && builtins && !areDisabled;
  }

  /** A program with scripts has symbols only under `-g`. */
  get isStripped(): boolean {
    return this.product === "linked" && this.hasScript && this.debugLevel === 0;
  }

  get codeOptions(): CodeOptions {
    const { optimization, code } = this;
    const isForLibrary = this.product === "linked" && this.linkKind === "shared";
    return {
      ...code,
      goal: optimization === "0" ? Goal.Debugging : optimization === "s" ? Goal.Size : Goal.Speed,
      placement: isForLibrary ? Placement.SharedLibrary : code.placement,
      stackGuard:
        this.stackGuard ?? (this.target.cpu === "wasm32" ? StackGuard.None : code.stackGuard),
      asText: this.product === "asm",
      observer: this.observer?.code,
      namesCells: !this.isStripped || this.observer !== undefined,
      ...(this.hasScript ? SCRIPT_CODE : {}),
      ...(this.writesDwarf ? this.debuggingCode : {}),
    };
  }

  /** Stepping into a function, gdb knows only a prologue that sets the frame pointer. */
  private get debuggingCode(): Partial<CodeOptions> {
    const framePointer = this.code.framePointer || (this.optimization === "0" && !this.hasScript);
    return { marksCode: true, unwindTables: true, framePointer };
  }

  get files(): InputFile[] {
    return this.inputs.filter((input) => typeof input !== "string");
  }

  /** Scripts are compiled together, so the first stands for them all. */
  get sources(): InputFile[] {
    const script = this.files.find(isScript);
    return this.files.filter((file) =>
      isScript(file) ? file === script : file.language !== "linker",
    );
  }

  get linksAsPie(): boolean {
    return !this.hasScript && (this.isPie ?? !this.isStatic);
  }

  get writesBytecode(): boolean {
    return this.isForVm && PRODUCTS.indexOf(this.product) >= PRODUCTS.indexOf("object");
  }

  get makesCode(): boolean {
    return PRODUCTS.indexOf(this.product) >= PRODUCTS.indexOf("asm");
  }

  /** What `build` calls a program: its first file, less the folder and the extension. */
  get programName(): string {
    const first = this.files.at(0)?.path ?? "-";
    return extensionOf(first) === "" ? "a.out" : withExtension(baseNameOf(first), "") || "a.out";
  }

  chooseTarget(name: string): void {
    this.hasChosenTarget = true;
    this.isForVm = name === BYTECODE_TARGET;
    this.target = this.isForVm ? WASM32_WASI : parseTarget(name);
  }

  addFile(path: string): void {
    this.inputs.push({ path, language: this.language ?? languageOf(path) });
  }

  /** Of several flags such as `-E` and `-c`, the one that stops soonest wins. */
  stopAt(product: Product): void {
    if (PRODUCTS.indexOf(product) < PRODUCTS.indexOf(this.product)) this.product = product;
  }
}

export function isScript({ language }: InputFile): boolean {
  return SCRIPT_LANGUAGES.some((name) => name === language);
}

function languageOf(path: string): Language {
  switch (extensionOf(path)) {
    case ".c":
      return "c";
    case ".h":
      return "c-header";
    case ".i":
      return "preprocessed";
    case ".s":
      return "assembler";
    case ".S":
    case ".sx":
      return "assembler-with-cpp";
    case ".ts":
    case ".tsx":
    case ".jsx":
    case ".mts":
    case ".cts":
    case ".js":
    case ".mjs":
    case ".cjs":
      return "javascript";
    default:
      return path === "-" ? "c" : "linker";
  }
}
