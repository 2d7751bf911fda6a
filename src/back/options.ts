/** The choices that shape machine code. Plain data, so that they can pass to a worker. */
import { TlsModel } from "../ir/module.ts";
import type { CodeObserver } from "./observer.ts";

/** Where the code may be loaded, which decides how it reaches its globals. */
export enum Placement {
  FixedAddress,
  IndependentExecutable,
  SharedLibrary,
}

export enum StackGuard {
  None,
  /** Functions with a local array, or that allocate on the stack. */
  Arrays,
  All,
}

/** The least size of the guard below a stack. */
export const PROBE_INTERVAL = 4096;

export enum Goal {
  /** `-O0`. */
  Debugging,
  Speed,
  Size,
}

export interface CodeOptions {
  readonly goal: Goal;
  readonly placement: Placement;
  readonly stackGuard: StackGuard;
  /** `-fstack-clash-protection` */
  readonly probesStack: boolean;
  /** `-fcf-protection`: a set of `FlowProtection`s. */
  readonly flowProtection: number;
  /** The least model to use for variables that name none. */
  readonly tlsModel: TlsModel;
  readonly functionSections: boolean;
  readonly dataSections: boolean;
  readonly framePointer: boolean;
  readonly redZone: boolean;
  readonly unwindTables: boolean;
  /** A script's static cells have symbols. There are tens of thousands, so they slow a link. */
  readonly namesCells: boolean;
  /** Functions say where their lines and variables are. */
  readonly marksCode: boolean;
  /** Functions are emitted as assembly text, for `printAssembly`, and not as bytes. */
  readonly asText: boolean;
  /** Checks every register allocation symbolically. */
  readonly verify: boolean;
  readonly observer?: CodeObserver;
}

export const DEFAULT_CODE_OPTIONS: CodeOptions = {
  goal: Goal.Speed,
  placement: Placement.IndependentExecutable,
  stackGuard: StackGuard.Arrays,
  probesStack: false,
  flowProtection: 0,
  tlsModel: TlsModel.Default,
  functionSections: false,
  dataSections: false,
  framePointer: false,
  redZone: true,
  unwindTables: true,
  namesCells: true,
  marksCode: false,
  asText: false,
  verify: false,
};
