/** Refuses the few types that Quern could not pass between functions as other compilers do. */
import { Attribute, type Global } from "../tree/declarations.ts";
import { quoteType } from "../types/spell.ts";
import { isHalf, isRecord, membersOf, type Type, TypeKind } from "../types/type.ts";
import type { Checker } from "./checker.ts";

/** Larger records travel in memory on every target, whatever they hold. */
const LARGEST_IN_REGISTERS = 16;
const AVX_VECTOR_SIZE = 32;

function holdsHalf(type: Type): boolean {
  if (type.kind === TypeKind.Array) return holdsHalf(type.base);
  return isHalf(type) || membersOf(type).some((member) => holdsHalf(member.type));
}

function isAvxVector(type: Type): boolean {
  if (type.size !== AVX_VECTOR_SIZE) return false;
  if (type.kind === TypeKind.Array) return isAvxVector(type.base);
  if (type.kind === TypeKind.Vector) return true;
  return membersOf(type).some((member) => isAvxVector(member.type));
}

/** Whether code from another compiler may call, or be, this function. */
export function isShared(global: Global | null): boolean {
  return global?.isExternal === true && (global.attributes & Attribute.Inline) === 0;
}

/** For a parameter or a result, of a call or a definition. */
export function checkPassing(
  checker: Checker,
  type: Type,
  isExternal: boolean,
  position: number,
): void {
  if (type.kind < TypeKind.Vector) return;
  if (isRecord(type) && type.size <= LARGEST_IN_REGISTERS && holdsHalf(type)) {
    const message = `passing ${quoteType(type)}, which holds a '_Float16', by value is not supported`;
    checker.error(position, message);
  } else if (isExternal && checker.options.hasAvx === true && isAvxVector(type)) {
    const message = `with -mavx, passing ${quoteType(type)} by value is not supported; make the function 'static', or pass a pointer`;
    checker.error(position, message);
  }
}
