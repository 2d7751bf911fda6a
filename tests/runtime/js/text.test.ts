import { join } from "node:path";
import { describe, test } from "vitest";
import { expectSameAsNode, testScriptsIn } from "../../support/scripts.ts";

const DATES = join(import.meta.dirname, "text/zoned/dates.js");

// These print last digits, messages and formats that other versions of V8 choose otherwise.
describe.runIf(process.versions.node.startsWith("20."))("beside Node 20", () => {
  testScriptsIn(join(import.meta.dirname, "text"), { levels: ["2"] });

  test.each(["UTC", "America/New_York", "Australia/Sydney"])("dates agree in %s", (TZ) =>
    expectSameAsNode(DATES, { levels: ["2"], env: { TZ } }),
  );
});
