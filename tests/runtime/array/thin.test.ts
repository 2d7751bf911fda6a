import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../support/oracles.ts";
import { runScript } from "../../support/scripts.ts";

test("an array with few items far apart takes little memory", () => {
  const path = join(scratchFolder(), "thin.js");
  writeFileSync(
    path,
    `const [doubling, strided, close] = [[], [], []];
    for (let index = 2; index <= 2 ** 32; index *= 2) doubling[index - 2] = index;
    for (let index = 0; index < 50_000; index++) strided[index * 4000] = index;
    for (let index = 0; index < 400_000; index++) close[index * 3] = index;
    for (const array of [doubling, strided, close])
      console.log(array.length, Object.values(array).length, array.at(-1), array[1]);`,
  );
  expect(runScript(path, { env: { QUERN_MAX_HEAP: "100" } }).stdout).toBe(
    "4294967295 32 4294967296 undefined\n199996001 50000 49999 undefined\n1199998 400000 399999 undefined\n",
  );
});
