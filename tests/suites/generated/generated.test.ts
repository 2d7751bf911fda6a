import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../support/oracles.ts";
import { runScript } from "../../support/scripts.ts";
import { asTypeScript } from "./context.ts";
import { usableProgram } from "./suite.ts";

const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);

test.each(SEEDS)("generated program %i prints what it prints in Node", (seed) => {
  const { program, expected } = usableProgram(seed);
  const path = join(scratchFolder(), "test.ts");
  writeFileSync(path, asTypeScript(program));
  expect(runScript(path)).toMatchObject({ status: 0, stdout: expected });
});
