import { join } from "node:path";
import { describe } from "vitest";
import { testScriptsIn } from "../../support/scripts.ts";

for (const folder of ["collections", "error", "timers", "weak"]) {
  describe(folder, () => testScriptsIn(join(import.meta.dirname, folder)));
}
