/** The words of the text form that the printer and the parser share. */

import { Access, CLASS_MASK, CLASS_SHIFT } from "../access.ts";
import { GENERAL_MASK, GENERAL_SHIFT, LEVEL_MASK, LEVEL_SHIFT } from "../odds.ts";
import { Arithmetic, BranchHint, Op, ROUGH_STACK_TOP, TailCall } from "../ops.ts";

// Each list is indexed by the enum that it spells; an empty word is the default.
export const KIND_WORDS = ["function", "data", "thread_local", "label"];
export const LINKAGE_WORDS = ["", "internal", "weak", "common", "inline_only"];
export const VISIBILITY_WORDS = ["", "unexported", "hidden", "protected"];
export const TLS_WORDS = ["", "global_dynamic", "local_dynamic", "initial_exec", "local_exec"];
export const EXTENSION_WORDS = ["", "signed", "unsigned", "frame_map", "chain"];
export const CONVENTION_WORDS = ["", "microsoft", "result_address"];

/** Indexed by the number of the attribute's bit. */
export const ATTRIBUTE_WORDS = [
  "used",
  "constant",
  "anonymous",
  "no_return",
  "returns_twice",
  "cold",
  "writes_nothing",
  "reads_nothing",
  "always_returns",
  "inline_hint",
  "always_inline",
  "never_inline",
  "indirect",
  "no_stack_guard",
  "library",
  "unescaped",
  "never_collects",
  "never_drops",
];

/** An instruction has the flag when its flags, under the mask, equal the bits. */
export interface FlagWord {
  readonly word: string;
  readonly mask: number;
  readonly bits: number;
}

function choices(words: readonly string[], mask: number, shift = 0): FlagWord[] {
  return words.map((word, index) => ({ word, mask: mask << shift, bits: (index + 1) << shift }));
}

export function isAccess(op: Op): boolean {
  return op >= Op.Load && op <= Op.Fill;
}

export function flagWords(op: Op): FlagWord[] {
  if (isAccess(op)) {
    const classes = ["byte", "bit_field", "short", "int", "long", "float", "double", "pointer"];
    return [
      ...choices(["volatile"], Access.Volatile),
      ...choices(classes, CLASS_MASK, CLASS_SHIFT),
    ];
  }
  if (op >= Op.AtomicLoad && op <= Op.Fence) {
    return choices(["consume", "acquire", "release", "acquire_release", "sequential", "signal"], 7);
  }
  if (op === Op.Branch) {
    const levels = Array.from({ length: LEVEL_MASK }, (_, index) => `odds${index + 1}`);
    return [
      ...choices(["likely", "unlikely"], BranchHint.Likely | BranchHint.Unlikely),
      ...choices(["first_general", "second_general"], GENERAL_MASK >> GENERAL_SHIFT, GENERAL_SHIFT),
      ...choices(levels, LEVEL_MASK, LEVEL_SHIFT),
    ];
  }
  if (op === Op.Call) return choices(["tail", "must_tail"], TailCall.Allowed | TailCall.Required);
  if (op === Op.StackSave) return choices(["rough"], ROUGH_STACK_TOP);
  if (op === Op.SignedToFloat) return choices(["exact"], 1, Math.log2(Arithmetic.Exact));
  return choices(["nsw", "short"], Arithmetic.NoSignedWrap | Arithmetic.ShortOperands);
}
