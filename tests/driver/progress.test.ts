import { expect, test } from "vitest";
import { Progress } from "../../src/driver/progress.ts";

function shown({ age, errorIsTerminal = true, TERM = "xterm" }) {
  let text = "";
  const host = { errorIsTerminal, environment: () => TERM, writeError: (more) => (text += more) };
  const progress = new Progress(host, age === undefined ? undefined : Date.now() - age);
  progress.subject = "src/a\x1b.ts";
  progress.report("optimising", 0.426);
  progress.clear();
  return text;
}

test("a build that has lasted a second says what it is doing, and then erases that", () => {
  expect(shown({ age: 60_000 })).toMatch(/^\r.\[K\[6\d s\] a\?\.ts: optimising 42%\r.\[K$/);
});

test.each([
  ["the build is young", { age: -60_000 }],
  ["the job is no command's", {}],
  ["errors go to a file", { age: 60_000, errorIsTerminal: false }],
  ["the terminal cannot erase", { age: 60_000, TERM: "dumb" }],
])("nothing is shown if %s", (_, setting) => {
  expect(shown(setting)).toBe("");
});
