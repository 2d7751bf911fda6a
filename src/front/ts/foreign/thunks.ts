/**
 * A *thunk* is a generated C function through which a script does one thing in C: call a function,
 * or read or write a place. It takes and gives only `long long` and `double`, so the C compiler
 * sees to layouts and conventions. The script calls its *gate*, a function of the script's own
 * module that gates.ts defines once the C is compiled.
 */
import type { Func } from "../../../ir/function.ts";
import type { Value } from "../../../ir/ids.ts";
import { type Global, GlobalKind, type Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { type Signature, scalarSignature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";

/** How a value travels. The script has made sure that an argument fits. */
export type Lane =
  | { readonly kind: "void" | "double" }
  | { readonly kind: "integer"; readonly low: number; readonly high: number }
  /** 64 bits, from a number or a BigInt; back as a BigInt if `isBig`, or if no number is exact. */
  | { readonly kind: "wide"; readonly isSigned: boolean; readonly isBig: boolean };

export interface Thunk {
  readonly symbol: string;
  readonly parameters: readonly Lane[];
  readonly result: Lane;
  /** The file after whose text it is compiled. */
  readonly path: string;
  readonly definition: string;
  /** It hands C a way to call the script. */
  readonly makesCallback: boolean;
}

/** What C calls to run a callback: `void (int number, void **values)`. */
export const CALLBACK_ENTRY = "__quern_call_back";

/** In a generated module, `(value, low, high)` of this name says whether inference proved that range. */
export const PROVED_IN = "__quern_is_proved_in";

/** The function that is called after a gate, and throws what a callback threw, if one did. */
export function finisherOf(module: Module, { symbol }: Thunk): Global {
  return module.declare(`${symbol}.finish`, GlobalKind.Function);
}

function typeOfLane({ kind }: Lane): Type {
  return kind === "void" ? Type.Void : kind === "double" ? Type.F64 : Type.I64;
}

export function signatureOf({ parameters, result }: Thunk): Signature {
  return scalarSignature(parameters.map(typeOfLane), typeOfLane(result));
}

/** The thunk whose gate an instruction calls, or `PROVED_IN` if it calls that. */
export function foreignCalleeOf(
  { module, thunks }: { module: Module; thunks: ReadonlyMap<number, Thunk> },
  fn: Func,
  inst: Value,
): Thunk | typeof PROVED_IN | undefined {
  if (fn.op(inst) !== Op.Call || fn.op(fn.first(inst)) !== Op.GlobalAddress) return undefined;
  const id = fn.immediate(fn.first(inst));
  return module.globals[id].name === PROVED_IN ? PROVED_IN : thunks.get(id);
}
