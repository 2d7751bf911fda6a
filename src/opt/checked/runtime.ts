/** The layouts and numbers that checked code shares with runtime/checked, and its routines. */
import { Attribute, type Global, GlobalKind, type Module, TlsModel } from "../../ir/module.ts";
import { THREAD_SYMBOL } from "./checks.ts";

const PREFIX = "__checked_";

export enum ShadowByte {
  Initialised = 0,
  Uninitialised = 0xff,
}

/** The byte that uninitialised memory is filled with. */
export const POISON = 0xf7;
export const POISON_BITS = 0xf7f7f7f7f7f7f7f7n;

export enum SiteFlag {
  None = 0,
  Writes = 1,
  GetsUninitialised = 2,
}

/** The words of `struct checked_thread`. */
export enum ThreadField {
  Top,
  InTransit,
  Calls,
}

export const DEEPEST_CALL = 511;

/** Arguments take the channels below this, and results those from here on. */
export const FIRST_RESULT_CHANNEL = 16;

export enum Routine {
  Plain = 0,
  /** It changes nothing but the shadow, which checked code only reads as volatile. */
  Examines = 1,
  Rare = 2,
  /** It can go if its result is not used. */
  Optional = 4,
  Reports = 8,
  ExaminesRarely = Examines | Rare,
  RareQuery = Examines | Rare | Optional,
}

export function declareRoutine(module: Module, name: string, kind: Routine): Global {
  const global = module.declare(PREFIX + name, GlobalKind.Function);
  if (kind & Routine.Examines) global.attributes |= Attribute.WritesNothing;
  if (kind & Routine.Optional) global.attributes |= Attribute.AlwaysReturns;
  if (kind & Routine.Reports) global.attributes |= Attribute.NoReturn;
  if (kind & (Routine.Rare | Routine.Reports)) global.attributes |= Attribute.Cold;
  return global;
}

export function declareThread(module: Module): Global {
  const global = module.declare(THREAD_SYMBOL, GlobalKind.ThreadLocal);
  global.tlsModel = TlsModel.InitialExec;
  return global;
}

/** The symbol whose presence in a program says that a function tracks what it initialises. */
export function markerName(global: Global): string {
  return `${PREFIX}function_${global.name}`;
}
