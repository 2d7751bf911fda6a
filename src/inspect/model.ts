/** What the explorer's page asks of its worker, and what it gets. All of it is plain data. */
import type { Focus, Origin, Program, SourceFunction, TargetName } from "./program.ts";
import type { RunEvent, RunMode, RunOutcome } from "./running/model.ts";

/** A list is cut to this many rows, and a row to this many characters, so that the page stays quick. */
export const MOST_ROWS = 50_000;
export const LONGEST_ROW = 400;
/** The text of any instruction that only takes up room. */
export const PADDING = "nop";

export interface Row {
  readonly origin: Origin;
  readonly text: string;
}

export interface Token {
  readonly text: string;
  readonly kind: "keyword" | "name" | "number" | "string" | "punctuator";
  readonly isFromMacro: boolean;
}

export interface Tokens {
  readonly lines: readonly { readonly origin: Origin; readonly tokens: readonly Token[] }[];
  /** Of the file itself, and of all that it includes. */
  readonly count: number;
  readonly includedCount: number;
}

export interface TreeRow extends Row {
  readonly depth: number;
  readonly type: string;
}

export interface DifferenceRow extends Row {
  readonly change: "kept" | "added" | "removed";
}

export interface PassResult {
  readonly name: string;
  readonly rows: readonly DifferenceRow[];
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** In pixels, with `x` and `y` at its top left. Its first row is its label. */
export interface GraphBlock extends Point {
  readonly width: number;
  readonly height: number;
  readonly rows: readonly Row[];
}

export interface GraphEdge {
  readonly points: readonly Point[];
  readonly kind: "jump" | "true" | "false";
  readonly closesLoop: boolean;
}

export const GRAPH_METRICS = { character: 7.25, line: 17, padding: 8 } as const;

export interface Graph {
  readonly passes: readonly string[];
  readonly pass: number;
  readonly blockCount: number;
  /** Null if there are too many blocks to draw. */
  readonly drawing: {
    readonly width: number;
    readonly height: number;
    readonly blocks: readonly GraphBlock[];
    readonly edges: readonly GraphEdge[];
  } | null;
}

export interface CodeRow extends Row {
  /** Negative in a row that names a function, or that has no bytes yet. */
  readonly offset: number;
  readonly bytes: string;
  readonly isHeading?: boolean;
}

export interface Assembly {
  readonly target: TargetName;
  readonly rows: readonly CodeRow[];
  readonly size: number;
  /** Why there is no code for this target, if there is none. */
  readonly failure: string;
}

export const NO_VALUE_HELD = -1;

export interface RegisterRow extends CodeRow {
  /** By lane: the value that it holds as the instruction starts. */
  readonly holders: number[];
  /** Lanes. */
  readonly reads: number[];
  readonly writes: number[];
}

export interface Registers {
  readonly target: TargetName;
  /** The focus, or a function that it was inlined into. */
  readonly name: string;
  readonly lanes: readonly { readonly name: string; readonly isInMemory: boolean }[];
  /** A value that is no variable has an empty name. */
  readonly values: readonly { readonly name: string; readonly origin: Origin }[];
  readonly rows: readonly RegisterRow[];
  readonly spills: number;
  readonly reloads: number;
}

/** In the second form, the pieces at odd indexes stand out. */
export type Cell = string | readonly string[];

export interface Table {
  readonly title: string;
  readonly columns: readonly { readonly title: string; readonly isNumeric?: boolean }[];
  readonly rows: readonly { readonly origin: Origin; readonly cells: readonly Cell[] }[];
}

export const OWNERS = [
  "Your code",
  "Script runtime",
  "C library",
  "Linker's tables",
  "Symbols and headers",
] as const;

export interface SizeItem {
  readonly name: string;
  readonly section: string;
  readonly owner: (typeof OWNERS)[number];
  readonly size: number;
  readonly origin: Origin;
}

/** A view is null if the build did not get as far as its stage. */
export interface Views {
  readonly problems: null;
  readonly tokens: Tokens | null;
  readonly tree: readonly TreeRow[] | null;
  readonly passes: readonly PassResult[] | null;
  readonly graph: Graph | null;
  readonly registers: Registers | null;
  /** Of the targets that have been compiled for so far. */
  readonly assembly: readonly Assembly[] | null;
  readonly object: readonly Table[] | null;
  readonly link: readonly Table[] | null;
  /** Largest first. They add up to the file's size. */
  readonly size: readonly SizeItem[] | null;
}
export type ViewName = keyof Views;

export interface Problem {
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  readonly origin: Origin;
  /** In UTF-16 units, from 0. */
  readonly column: number;
  /** As `file:line:column`, or empty. */
  readonly place: string;
}

export interface InspectionRequest<Name extends ViewName = ViewName> {
  readonly program: Program;
  readonly view: Name;
  readonly focus: Focus;
  /** For the graph: the pass after which to draw it; by default, the last. */
  readonly pass?: number;
  /** For the assembly, which is made a target at a time: one that is not the program's. */
  readonly otherTarget?: TargetName;
}

export interface Inspection<Name extends ViewName = ViewName> {
  readonly problems: readonly Problem[];
  readonly functions: readonly SourceFunction[];
  readonly view: Views[Name];
}

export interface PassTrial {
  readonly text: string;
  /** Of the functions that changed. */
  readonly rows: readonly DifferenceRow[];
}

/** Each rejects with a message for the user. */
export interface Services {
  inspect(request: InspectionRequest): Promise<Inspection>;
  executable(request: { program: Program }): Promise<{ name: string; bytes: Uint8Array }>;
  /** The IR of one file, as the front end makes it for the VM, and the passes that can be tried on it. */
  lower(request: { program: Program; file: number }): Promise<{ text: string; passes: string[] }>;
  tryPass(request: { text: string; pass: string }): Promise<PassTrial>;
  /** Runs `ir` in the program's place, if it is given. */
  run(
    request: { program: Program; mode: RunMode; ir?: string },
    send: (events: readonly RunEvent[]) => void,
  ): Promise<RunOutcome>;
}

export interface Call<Name extends keyof Services = keyof Services> {
  readonly service: Name;
  readonly request: Parameters<Services[Name]>[0];
}

export type Reply =
  | { readonly events: readonly RunEvent[] }
  | { readonly result: unknown }
  | { readonly failure: string };
