/** Compiles a regular expression literal, with the same code that `new RegExp` runs. */
import {
  type CompiledPattern,
  compilePattern,
} from "../../../../runtime/js/regexp/pattern/compile.ts";
import {
  PatternError,
  PatternHost,
  parsePatternFlags,
} from "../../../../runtime/js/regexp/pattern/program.ts";
import { PROPERTY_DATA, PROPERTY_NAMES } from "../../../../runtime/js/unicode/tables.generated.ts";

/** The compiled pattern, or else what is wrong with it. */
export function compileLiteral(source: string, letters: string): CompiledPattern | string {
  const flags = parsePatternFlags(letters);
  if (flags < 0) return "Invalid regular expression flags";
  try {
    // Node checks its own stack.
    return compilePattern(source, flags, new PatternHost(() => {}, PROPERTY_NAMES, PROPERTY_DATA));
  } catch (error) {
    if (!(error instanceof PatternError || error instanceof RangeError)) throw error;
    const fault = error instanceof PatternError ? error.message : "Regular expression too large";
    return `Invalid regular expression: /${source}/${letters}: ${fault}`;
  }
}
