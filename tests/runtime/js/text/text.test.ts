import { join } from "node:path";
import { describe, test } from "vitest";
import { expectSameAsNode, testScriptsIn } from "../../../support/scripts.ts";

const DATES = join(import.meta.dirname, "zoned/dates.js");

// These print last digits, messages and locale formats, which other versions of V8 choose otherwise.
describe.runIf(process.versions.node.startsWith("20."))("beside Node 20", () => {
  testScriptsIn(import.meta.dirname, { levels: ["2"] });

  test.each(["UTC", "America/New_York", "Australia/Sydney"])("dates agree in %s", (TZ) =>
    expectSameAsNode(DATES, { levels: ["2"], env: { TZ } }),
  );
});
