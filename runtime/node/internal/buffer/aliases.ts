/** Each method of a buffer that has `UInt` in its name has a twin with `Uint`. */
import { NumberBuffer } from "./numbers.ts";

export function addAliases(): void {
  const methods = NumberBuffer.prototype as unknown as Record<string, unknown>;
  for (const name of Object.getOwnPropertyNames(methods)) {
    if (name.includes("UInt")) methods[name.replace("UInt", "Uint")] = methods[name];
  }
}
