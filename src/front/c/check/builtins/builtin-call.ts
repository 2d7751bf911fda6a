/** Sends a call of a builtin to the family that checks it. */
import type { BuiltinFunction } from "../../builtins.ts";
import type { Expr } from "../../tree/expressions.ts";
import { reportArgumentCount } from "../calls.ts";
import type { Checker } from "../checker.ts";
import { isInvalid } from "../conversions.ts";
import { checkAtomic, checkSync } from "./atomics.ts";
import { checkBitOperation, checkOverflow } from "./bits.ts";
import { Expansion } from "./expansion.ts";
import { checkFloatBuiltin } from "./floats.ts";
import { callLibraryBuiltin } from "./fortify.ts";
import { checkGeneralBuiltin } from "./general.ts";
import { checkShuffle } from "./vectors.ts";
import { checkWasmBuiltin } from "./wasm.ts";
import { checkX86Builtin } from "./x86.ts";

export function checkBuiltinCall(
  checker: Checker,
  builtin: BuiltinFunction,
  operands: Expr[],
  position: number,
): Expr {
  const { stem, leastOperands, mostOperands } = builtin;
  if (operands.length < leastOperands || operands.length > mostOperands) {
    return reportArgumentCount(checker, position, operands.length, leastOperands, mostOperands);
  }
  if (operands.some(isInvalid)) return checker.invalid(position);
  const call = new Expansion(checker, builtin, operands, position);
  switch (builtin.family) {
    case "general":
      return call.finish(checkGeneralBuiltin(call));
    case "bits":
      return call.finish(checkBitOperation(call));
    case "overflow":
      return call.finish(checkOverflow(call));
    case "float":
      return call.finish(checkFloatBuiltin(call));
    case "vector":
      return call.finish(checkShuffle(call));
    case "atomic":
      return call.finish(checkAtomic(call));
    case "sync":
      return call.finish(checkSync(call));
    case "x86":
      return call.finish(checkX86Builtin(call));
    case "wasm":
      return call.finish(checkWasmBuiltin(call));
    default:
      return callLibraryBuiltin(checker, stem, operands, position);
  }
}
