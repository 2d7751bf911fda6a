/**
 * Functions that use `__builtin_va_arg_pack`. Each call of one goes to a copy of its own, in which
 * the variable arguments are further parameters.
 */
import type { Value } from "../../../../ir/ids.ts";
import { GlobalKind, type Global as IrGlobal } from "../../../../ir/module.ts";
import { QuernError } from "../../../../source/error.ts";
import { Attribute, type FunctionDefinition, type Global } from "../../tree/declarations.ts";
import type { Type } from "../../types/type.ts";
import type { Context } from "../context.ts";

/** Copies may call further copies; only recursion goes deeper than this. */
const DEEPEST_COPY = 16;

export interface ForwardingCopy {
  readonly global: Global;
  readonly definition: FunctionDefinition;
  readonly symbol: IrGlobal;
  /** Those of the variable arguments. */
  readonly types: readonly Type[];
  readonly depth: number;
}

export function forwardsArguments(global: Global): boolean {
  return (global.attributes & Attribute.ForwardsArguments) !== 0 && global.definition !== null;
}

/** The function being lowered, which must be such a copy. */
export function currentCopy({ copy }: Context, position: number): ForwardingCopy {
  if (copy !== null) return copy;
  const message =
    "a function that uses '__builtin_va_arg_pack' must be inline, and called directly";
  throw new QuernError(message, position);
}

/** The address of a new copy, for a call with operands of these types. */
export function addressOfCopy(
  context: Context,
  global: Global,
  types: readonly Type[],
  position: number,
): Value {
  const { unit } = context;
  const { definition } = global;
  if (definition === null || !context.flow.isReachable) return context.addressOfGlobal(global);
  const depth = (context.copy?.depth ?? 0) + 1;
  const hasLabelValues = definition.labels.some((label) => label.isAddressTaken);
  if (depth > DEEPEST_COPY || hasLabelValues || global.nesting !== null) {
    const message = `'${global.name}' uses '__builtin_va_arg_pack', but cannot be inlined`;
    throw new QuernError(message, position);
  }
  const symbol = unit.module.declareUnique(global.name, GlobalKind.Function);
  symbol.position = global.position;
  symbol.attributes = unit.symbolOf(global).attributes;
  const variable = types.slice(definition.parameters.length);
  unit.pendingCopies.push({ global, definition, symbol, types: variable, depth });
  return context.fn.globalAddress(symbol.id);
}
