/**
 * A call to a function of the same section is one `jal`, half the size of a call that reaches
 * anywhere. Functions are compiled before their places are known, so in a section of over 1 MiB
 * some of those calls turn out too short, and are sent through a thunk at their function's end.
 */
import { Linkage, type Module, NO_GLOBAL } from "../../ir/module.ts";
import { Riscv64Relocation as Relocation } from "../../object/riscv64-relocations.ts";
import { storeInteger } from "../byte-writer.ts";
import type { CodeOptions } from "../options.ts";
import { bindsLocally } from "../output/binding.ts";
import type { FunctionBytes } from "../output/function-code.ts";
import { functionSection } from "../output/module-writer.ts";
import { instructionSet } from "./instructions/instruction-set.ts";
import { JUMP_REACH, THUNK } from "./instructions/rules.ts";

const THUNK_SIZE = THUNK.length * 4;

export function isNearCall(
  module: Module,
  options: CodeOptions,
  from: number,
  to: number,
): boolean {
  const callee = module.globals[to];
  return (
    callee.isDefined() &&
    callee.aliasOf === NO_GLOBAL &&
    callee.linkage !== Linkage.Weak &&
    bindsLocally(callee, options) &&
    functionSection(callee, options) === functionSection(module.globals[from], options)
  );
}

export function addThunks(module: Module, functions: readonly FunctionBytes[]): FunctionBytes[] {
  // As if all were in one section and needed every thunk, which can only make distances longer.
  const starts = new Map<number, number>();
  let end = 0;
  for (const code of functions.toSorted((a, b) => a.global - b.global)) {
    end += Math.max(code.alignment, module.globals[code.global].alignment);
    starts.set(code.global, end);
    end += code.bytes.length + nearCallees(code).size * THUNK_SIZE;
  }
  return functions.map((code) => {
    const start = starts.get(code.global) ?? 0;
    const isFar = (callee: number): boolean =>
      Math.abs((starts.get(callee) ?? Infinity) - start) + code.bytes.length >= JUMP_REACH;
    const far = [...nearCallees(code)].filter(isFar);
    return far.length === 0 ? code : withThunks(code, far);
  });
}

function nearCallees({ relocations }: FunctionBytes): Set<number> {
  return new Set(
    relocations.filter(({ type }) => type === Relocation.Jal).map(({ symbol }) => symbol),
  );
}

function withThunks(code: FunctionBytes, callees: readonly number[]): FunctionBytes {
  const thunks = new Map(
    callees.map((callee, index) => [callee, code.bytes.length + index * THUNK_SIZE]),
  );
  const bytes = new Uint8Array(code.bytes.length + callees.length * THUNK_SIZE);
  bytes.set(code.bytes);
  const relocations = code.relocations.filter(({ type, symbol, offset }) => {
    const thunk = type === Relocation.Jal ? thunks.get(symbol) : undefined;
    if (thunk !== undefined) instructionSet().fields.jump.store(bytes, offset, thunk - offset);
    return thunk === undefined;
  });
  for (const [symbol, offset] of thunks) {
    for (const [index, word] of THUNK.entries()) storeInteger(bytes, offset + index * 4, word, 4);
    relocations.push({ offset, type: Relocation.CallPlt, symbol, addend: 0 });
  }
  return { ...code, bytes, relocations };
}
