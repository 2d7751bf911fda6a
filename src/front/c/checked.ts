/** What the pass behind `--checked` needs from the checked tree, beyond the IR. */
import {
  Check,
  type CheckRequest,
  checksNamed,
  type LibraryFunction,
  type PointerUse,
} from "../../opt/checked/checks.ts";
import type { Global, TranslationUnit } from "./tree/declarations.ts";
import { isComplete, isConst, isInteger, type Type, TypeKind } from "./types/type.ts";

export function requestChecks(
  unit: TranslationUnit,
  checks: number,
  isOfLibrary: (global: Global) => boolean,
): CheckRequest {
  const exemptions = new Map<string, number>();
  const library = new Map<string, LibraryFunction>();
  for (const global of unit.globals) {
    if (global.type.kind !== TypeKind.Function) continue;
    const spared = global.sparedChecks.reduce((sum, name) => sum | (checksNamed(name) ?? 0), 0);
    // Blocks are still to be told apart by where they were allocated.
    if (spared !== 0) exemptions.set(global.symbol, spared & ~Check.Leak);
    if (!isOfLibrary(global)) continue;
    const { parameters } = global.type;
    library.set(global.symbol, {
      name: global.name.replace(/^__builtin_/, ""),
      parameters: parameters.map((_, index) => pointerUse(parameters, index)),
    });
  }
  return { checks, exemptions, library };
}

/** Where an integer could be a length, nothing is assumed of how much a pointer leads to. */
function pointerUse(parameters: readonly Type[], index: number): PointerUse | null {
  const { kind, base, size } = parameters[index];
  if (kind !== TypeKind.Pointer || base.kind === TypeKind.Function) return null;
  const isSize = (type: Type): boolean => isInteger(type) && !type.isSigned && type.size === size;
  const next = parameters.at(index + 1);
  const hasLength = parameters.some(isSize);
  const isCharacter = isInteger(base) && base.size === 1;
  if (isCharacter || base.kind === TypeKind.Void) {
    const isText = isCharacter && isConst(base) && !hasLength;
    return { isText, size: 0, mayWrite: !isConst(base) };
  }
  // Only the library knows what is in a type such as `FILE`.
  if (!isComplete(base)) return { isText: false, size: 1, mayWrite: false };
  const mayBeCounted = hasLength || (next !== undefined && isInteger(next));
  return { isText: false, size: mayBeCounted ? 0 : base.size, mayWrite: !isConst(base) };
}
