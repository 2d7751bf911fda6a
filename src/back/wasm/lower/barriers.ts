/** The only assembly that WebAssembly has: none at all, which the optimiser cannot look through. */
import type { Func } from "../../../ir/function.ts";
import type { Value } from "../../../ir/ids.ts";
import { ValueType } from "../../../object/wasm.ts";
import { QuernError } from "../../../source/error.ts";
import { resultsOf, tiedInput } from "../../select/assembly.ts";
import { valueTypeOf } from "./abi.ts";

/** Each result, with the input that it is. The two may be integers of different widths. */
export function barrierResults(fn: Func, inst: Value): [Value, Value][] {
  const { template, operands } = fn.assembly(inst);
  const position = fn.position(inst);
  if (template.trim() !== "")
    throw new QuernError(`inline assembly is not supported on ${fn.target.name}`, position);
  return Array.from(resultsOf(fn, inst), ([number, result]) => {
    const output = operands.findIndex((operand) => operand.result === number);
    const input = tiedInput(fn, inst, output) || fn.undefinedValue(fn.type(result));
    const [from, to] = [valueTypeOf(fn.type(input)), valueTypeOf(fn.type(result))];
    if (from !== to && Math.min(from, to) < ValueType.I64)
      throw new QuernError("these matched operands have different types", position);
    return [result, input];
  });
}
