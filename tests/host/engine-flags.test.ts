import { cachedDataVersionTag } from "node:v8";
import { expect, test } from "vitest";
import { compileForSpeed, tuneEngine } from "../../src/host/engine-flags.ts";
import { WASM_HEADER } from "../../src/object/wasm.ts";

test("compiling for speed leaves the flags that the code caches were made under", () => {
  tuneEngine();
  const tag = cachedDataVersionTag();
  for (const isAtOnce of [false, true]) compileForSpeed(Uint8Array.from(WASM_HEADER), isAtOnce);
  expect(cachedDataVersionTag()).toBe(tag);
});
