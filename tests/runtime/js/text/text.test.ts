import { join } from "node:path";
import { test } from "vitest";
import { expectSameAsNode, testScriptsIn } from "../../../support/scripts.ts";

testScriptsIn(import.meta.dirname, { levels: ["2"] });

test.each(["UTC", "America/New_York", "Australia/Sydney"])("dates agree with Node's in %s", (TZ) =>
  expectSameAsNode(join(import.meta.dirname, "zoned/dates.js"), { levels: ["2"], env: { TZ } }),
);
