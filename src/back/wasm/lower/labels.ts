/** Code has no addresses, so the address of a label is a small number, unique in its module. */
import { GlobalKind, type Module } from "../../../ir/module.ts";

/** By global: a label's number, from 1 up, and 0 for anything else. */
export function numberLabels(module: Module): Int32Array {
  const numbers = new Int32Array(module.globals.length);
  let count = 0;
  for (const { id, kind } of module.globals) if (kind === GlobalKind.Label) numbers[id] = ++count;
  return numbers;
}
