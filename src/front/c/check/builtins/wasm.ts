/**
 * Builtins that only WebAssembly has, spelled as clang spells them. Each becomes a call of a
 * reserved name, which the back end turns into the instruction.
 */
import { QuernError } from "../../../../source/error.ts";
import type { Expr } from "../../tree/expressions.ts";
import type { Type } from "../../types/type.ts";
import { callLibrary } from "../calls.ts";
import type { Expansion } from "./expansion.ts";

/** The tag of `longjmp`, which is the only one. */
const JUMP_TAG = 1;

export function checkWasmBuiltin(call: Expansion): Expr {
  const { checker, types, operands, stem, position } = call;
  const { target } = checker.options;
  if (target.cpu !== "wasm32")
    throw new QuernError(`'__builtin_wasm_${stem}' is not available on ${target.name}`, position);
  const { size, voidPointer } = types;
  // The leading operands name a memory or a tag, of which a module has one.
  const instruction = (result: Type, parameters: Type[], index = 0): Expr => {
    const indexCount = operands.length - parameters.length;
    for (let operand = 0; operand < indexCount; operand++) call.constant(operand, index, index);
    const type = types.functionOf(result, parameters);
    return callLibrary(checker, `__wasm_${stem}`, type, operands.slice(indexCount), position);
  };
  switch (stem) {
    case "memory_size":
      return instruction(size, []);
    case "memory_grow":
      return instruction(size, [size]);
    case "memory_copy":
      return instruction(types.void, [voidPointer, call.readOnlyPointer, size]);
    case "memory_fill":
      return instruction(types.void, [voidPointer, types.int, size]);
    default:
      return instruction(types.void, [voidPointer], JUMP_TAG);
  }
}
