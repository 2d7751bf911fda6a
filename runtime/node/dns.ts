/** Of `node:dns`, the system's own look-up of a name. */

import { lookup as lookUp } from "./dns/promises.ts";
import { checkFunction } from "./internal/errors.ts";
import { PROMISIFIED } from "./internal/later.ts";

export * as promises from "./dns/promises.ts";

type Callback = (error: unknown, address?: unknown, family?: number) => void;

export function lookup(hostname: string, ...rest: unknown[]): void {
  const callback = rest.pop() as Callback;
  checkFunction(callback, "callback");
  lookUp(hostname, rest[0] as number).then(
    (found) => {
      const results = Array.isArray(found) ? [found] : [found.address, found.family];
      process.nextTick(callback, null, ...results);
    },
    (error) => process.nextTick(callback, error),
  );
}
lookup[PROMISIFIED] = lookUp;
