/** A module is one translation unit: its functions and data, by dense number and by name. */
import type { DebugUnit } from "./debug.ts";
import type { Func } from "./function.ts";
import type { Signature } from "./signature.ts";
import type { Target } from "./target.ts";

export enum GlobalKind {
  Function,
  Data,
  ThreadLocal,
  /** A place inside a function whose address is taken; see `Op.IndirectJump`. */
  Label,
}

export enum Linkage {
  External,
  Internal,
  Weak,
  Common,
  /** The body is for inlining only; calls that remain go to a definition elsewhere. */
  InlineOnly,
}

/** Numbered as in ELF. */
export enum Visibility {
  Default,
  Internal,
  Hidden,
  Protected,
}

export enum TlsModel {
  /** The back end picks the best that is safe. */
  Default,
  GlobalDynamic,
  LocalDynamic,
  InitialExec,
  LocalExec,
}

export enum Attribute {
  /** Kept even if nothing refers to it. */
  Used = 1 << 0,
  /** Data that is never written. */
  Constant = 1 << 1,
  /** Constant data whose name and address mean nothing, such as a string literal. */
  Anonymous = 1 << 2,
  NoReturn = 1 << 3,
  ReturnsTwice = 1 << 4,
  /** A function that seldom runs, or data that is seldom touched. */
  Cold = 1 << 5,
  /** A function that writes no memory that its caller can see. */
  WritesNothing = 1 << 6,
  /** A function that reads no memory that can change. Comes with `WritesNothing`. */
  ReadsNothing = 1 << 7,
  /** A function that always returns, so that a call that writes nothing can go if unused. */
  AlwaysReturns = 1 << 8,
  InlineHint = 1 << 9,
  AlwaysInline = 1 << 10,
  NeverInline = 1 << 11,
  /** `aliasOf` names a resolver that picks the function at load time. */
  Indirect = 1 << 12,
  /** A function that gets no stack canary. */
  NoStackGuard = 1 << 13,
  /** A function of the C library with its standard meaning, which the optimiser may rely on. */
  Library = 1 << 14,
  /** Data that is only ever accessed by name, so that no unknown pointer leads to it. */
  Unescaped = 1 << 15,
  /** A function during which no cell moves or dies, so that a call of it is no safepoint. */
  NeverCollects = 1 << 16,
  /** A function that frees no cell which its caller has borrowed; see src/opt/managed/counting. */
  NeverDrops = 1 << 17,
  /** A linker keeps it even if nothing refers to its section. */
  Retained = 1 << 18,
  /** A script's function whose code outside loops seldom runs, and so should be small. */
  SetsUp = 1 << 19,
  /** A function that runs only on processors with AVX2, and so may use double vectors and `popcnt`. */
  Avx2 = 1 << 20,
}

export const NO_GLOBAL = -1;

/** Puts `target + addend` at `offset`; less the address of `minus`, for two labels. */
export interface DataRelocation {
  readonly offset: number;
  readonly size: number;
  readonly target: number;
  readonly minus: number;
  readonly addend: number;
}

export interface Data {
  readonly size: number;
  /** The first bytes; the rest are zero. */
  readonly bytes: Uint8Array;
  /** In order of offset. */
  readonly relocations: readonly DataRelocation[];
}

/** A function, variable or label. One with no body, data or alias is defined elsewhere. */
export class Global {
  readonly id: number;
  /** The symbol's name in the object file. */
  readonly name: string;
  kind: GlobalKind;
  linkage = Linkage.External;
  visibility = Visibility.Default;
  tlsModel = TlsModel.Default;
  attributes = 0;
  alignment = 1;
  /** The section it asks for, or the empty string. */
  section = "";
  /** On WebAssembly, where the host provides this function if no object does; else empty. */
  importModule = "";
  importName = "";
  /** On WebAssembly, the name by which the host calls this function; else empty. */
  exportName = "";
  position = 0;
  body: Func | null = null;
  /** The body in binary form, in place of `body`; see binary/module.ts. */
  packedBody: Uint8Array | null = null;
  data: Data | null = null;
  aliasOf = NO_GLOBAL;
  /** In a module that several were merged into: which of them defined it. */
  unit = 0;

  constructor(id: number, name: string, kind: GlobalKind) {
    this.id = id;
    this.name = name;
    this.kind = kind;
  }

  isDefined(): boolean {
    const hasBody = this.body !== null || this.packedBody !== null;
    return hasBody || this.data !== null || this.aliasOf !== NO_GLOBAL;
  }

  /** Whether it has any of the attributes. */
  has(attributes: number): boolean {
    return (this.attributes & attributes) !== 0;
  }
}

/** A function to run before `main` or after it. */
export interface Initializer {
  readonly global: number;
  /** Lower runs earlier; `DEFAULT_PRIORITY` when none is given. */
  readonly priority: number;
}

export const DEFAULT_PRIORITY = 65536;

export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** In a script: the name of the function around it, for stack traces; empty if it has none. */
  readonly owner?: string;
}

export class Module {
  readonly target: Target;
  readonly globals: Global[] = [];
  readonly constructors: Initializer[] = [];
  readonly destructors: Initializer[] = [];
  /** File-scope assembly, in order. */
  readonly assembly: { readonly text: string; readonly position: number }[] = [];
  /** The signatures of pointers that may hold a function with another; only WebAssembly cares. */
  readonly castSignatures: Signature[] = [];
  sourceName = "";
  /** Built for a shared library, where another module's symbol may take the place of ours. */
  allowsInterposition = false;
  /** Turns the positions of instructions and globals into places in the source. */
  locate: (position: number) => SourceLocation | null = () => null;
  /** Its code has `ref`s, which src/opt/managed must lower before a back end sees it. */
  isManaged = false;
  /** Those are to be counted, and not traced. */
  countsReferences = false;
  debug: DebugUnit | null = null;
  /** Whatever may trap keeps the calls that it was inlined at, for the VM's report. */
  tracksInlining = false;
  /** Its bytecode is to have the place of every instruction, for stepping. */
  keepsAllPlaces = false;
  /** Set while src/opt/checked inlines. */
  isBeingChecked = false;
  /**
   * In a managed module, or with either of the above, position `~n` stands for entry `n`: a position, that of
   * the call which it was inlined at, and the number of the function called.
   */
  readonly inlinedPositions: (readonly [number, number, number])[] = [];
  private readonly byName = new Map<string, Global>();

  constructor(target: Target) {
    this.target = target;
  }

  /** Whether every instruction, and not only one that can stop the program, tells where it was inlined. */
  get tracksAllInlining(): boolean {
    return this.debug !== null || this.isBeingChecked;
  }

  find(name: string): Global | undefined {
    return this.byName.get(name);
  }

  /** The global of this name, made as an external declaration if it is new. */
  declare(name: string, kind: GlobalKind): Global {
    let global = this.byName.get(name);
    if (global === undefined) {
      global = new Global(this.globals.length, name, kind);
      this.globals.push(global);
      this.byName.set(name, global);
    }
    return global;
  }

  /** A new internal global, named by the stem and a number. */
  declareUnique(stem: string, kind: GlobalKind): Global {
    let number = this.globals.length;
    while (this.byName.has(`${stem}.${number}`)) number++;
    const global = this.declare(`${stem}.${number}`, kind);
    global.linkage = Linkage.Internal;
    return global;
  }

  /** A position without the calls that it was inlined at. */
  innermostPosition(position: number): number {
    let inner = position;
    while (inner < 0) inner = this.inlinedPositions[~inner][0];
    return inner;
  }

  /** Whether the body or data here is what the program will use, so that it can be relied on. */
  isDefinitive(global: Global): boolean {
    if (global.linkage === Linkage.Weak || global.linkage === Linkage.Common) return false;
    if (global.linkage !== Linkage.External) return true;
    return !this.allowsInterposition || global.visibility !== Visibility.Default;
  }
}
