/** `node:readline`. */
import { Interface } from "./internal/readline/interface.ts";

export { emitKeypressEvents } from "./internal/readline/keys.ts";
export { clearLine, clearScreenDown, cursorTo, moveCursor } from "./internal/terminal.ts";
export * as promises from "./readline/promises.ts";
export { Interface };

export function createInterface(...values: ConstructorParameters<typeof Interface>): Interface {
  return new Interface(...values);
}
