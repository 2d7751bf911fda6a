import { expect, test } from "vitest";
import { build } from "../../src/index.ts";
import { failureOf } from "../front/c/preprocess/preprocessed.ts";

const REDEFINITION = "#define A 1\n#define A 2\n";

function severitiesOf(source, flags = [], files = {}) {
  const options = { inputs: ["a.c"], files: { "a.c": source, ...files }, emit: "tokens", flags };
  try {
    return build(options).diagnostics.map(({ severity }) => severity);
  } catch (error) {
    return error.diagnostics.map(({ severity }) => severity);
  }
}

test("an error shows its line, a caret, and the include and macro trails", () => {
  const files = { "x.h": "#define INNER 1 @\n#define OUTER INNER\n\t/* é */ OUTER\n" };
  expect(failureOf('\n#include "x.h"', { files }).split("\n")).toEqual([
    "In file included from main.c:2:",
    "x.h:3:11: error: stray '@' in program",
    "    3 |         /* é */ OUTER",
    "      |                 ^",
    "x.h:2:15: note: expanded from macro 'OUTER'",
    "    2 | #define OUTER INNER",
    "      |               ^",
    "x.h:1:17: note: expanded from macro 'INNER'",
    "    1 | #define INNER 1 @",
    "      |                 ^",
  ]);
});

test("a long line is cut, and its control characters never reach the terminal", () => {
  const message = failureOf(`${"x ".repeat(5000)}@ /* \x1b[2J */ ${"y ".repeat(5000)}`);
  expect(message.length).toBeLessThan(600);
  expect(message).not.toContain("\x1b");
});

test("errors stop at the limit", () => {
  expect(severitiesOf("@ ".repeat(100))).toHaveLength(21);
  expect(severitiesOf("@ ".repeat(100), ["-fmax-errors=0"])).toHaveLength(100);
});

test.each([
  [[], ["warning", "note"]],
  [["-w"], []],
  [["-Wno-macro-redefined"], []],
  [["-Werror"], ["error", "note"]],
  [
    ["-Werror", "-Wno-error=macro-redefined"],
    ["warning", "note"],
  ],
  [["-Werror=macro-redefined"], ["error", "note"]],
])("a warning under %j", (flags, expected) => {
  expect(severitiesOf(REDEFINITION, flags)).toEqual(expected);
});

test("pragmas switch a warning for a stretch of the unit, included files too", () => {
  const source =
    '#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored "-Wmacro-redefined"\n' +
    '#include "x.h"\n#pragma GCC diagnostic pop\n#define A 3\n';
  expect(severitiesOf(source, [], { "x.h": REDEFINITION })).toEqual(["warning", "note"]);
});

test("system headers get no warnings", () => {
  const files = { "lib/x.h": REDEFINITION };
  expect(severitiesOf("#include <x.h>", ["-isystem", "lib"], files)).toEqual([]);
});
