import { createRequire } from "node:module";
import type { CheckFinding, CheckOptions } from "../../src/index.ts";

/** The API of the built package. */
export function check(options: CheckOptions): CheckFinding[] {
  return createRequire(import.meta.url)("../../dist/quern.cjs").check(options);
}
