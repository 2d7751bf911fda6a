import { expect, test } from "vitest";
import { exposeConstants } from "../../scripts/build/constants.ts";

test("numbers are worked out, and other top-level variables become constants", () => {
  const enumObject = "var Op = /* @__PURE__ */ ((Op2) => Op2)(Op || {});";
  const { code, numbers } = exposeConstants(
    [
      "var NONE = -1;",
      "var LIMIT = 2 ** 4 - NONE + 3 /* Label */;",
      "var WORD = /word/;",
      "var SIZE = TABLE.length;",
      enumObject,
    ].join("\n"),
  );
  expect(numbers).toEqual({ NONE: "-1", LIMIT: "20" });
  expect(code.trim()).toBe(`const WORD = /word/;\nconst SIZE = TABLE.length;\n${enumObject}`);
});
