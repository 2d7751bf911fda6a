/** A compiled function. Plain data, so that it can come back from a worker. */
import type { CodeRelocation } from "../code-buffer.ts";
import type { FunctionDebug } from "../debug/marks.ts";

/** As the symbol of a relocation: a label four bytes before it. */
export const PREVIOUS_WORD = -1;

/** Likewise: the word there ends in a site, which must move with its table; see `Sites`. */
export const MOVABLE_SITE = -2;

export interface FunctionBytes {
  readonly global: number;
  readonly bytes: Uint8Array;
  readonly alignment: number;
  /** Their symbols are the numbers of globals, or one of the two above. */
  readonly relocations: readonly CodeRelocation[];
  readonly frameProgram: Uint8Array;
  /** Each label global, with its offset. */
  readonly labels: readonly (readonly [number, number])[];
  readonly debug?: FunctionDebug;
}

export interface FunctionText {
  readonly global: number;
  readonly text: string;
  /** The largest alignment within it, which its start must have for padding to come out the same. */
  readonly alignment: number;
  readonly debug?: FunctionDebug;
}

export type FunctionCode = FunctionBytes | FunctionText;
