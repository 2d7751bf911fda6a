import { expect, test } from "vitest";
import { diagnosticsOf } from "../front/c/checked.ts";
import { project } from "../support/quern.ts";

test.each([
  ["int count; int f(void) { return cuont; }", "did you mean 'count'?"],
  ["int helper(void); int f(void) { return hepler(); }", "did you mean 'helper'?"],
  ["#define MAX_SIZE 3\nint n = MAX_SIZ;", "did you mean 'MAX_SIZE'?"],
  ["int f(void) { retrun 0; }", "did you mean 'return'?"],
  ["struct colour { int n; }; void f(void) { struct color c; }", "did you mean 'colour'?"],
  ["void f(void) { goto doen; done:; }", "did you mean 'done'?"],
  ["#defien A", "did you mean 'define'?"],
  ["void f(void) { struct timeval now; }", "<sys/time.h>"],
])("%s gets the hint: %s", (source, hint) => {
  expect(
    diagnosticsOf(source, [])
      .map(({ message }) => message)
      .join("\n"),
  ).toContain(hint);
});

test.each([
  ["<stdoi.h>", "did you mean 'stdio.h'?"],
  ['"Config.h"', "did you mean 'config.h'?"],
  ["<config.h>", 'did you mean "config.h", in quotes?'],
  ["<shapes/box.h>", "did you mean to add -Iinclude?"],
  ["<iostream>", "it belongs to C++"],
])("#include %s gets the hint: %s", (header, hint) => {
  const { quern } = project({
    "main.c": `#include ${header}\n`,
    "config.h": "",
    "include/shapes/box.h": "",
  });
  expect(quern("cc -c main.c").stderr).toContain(hint);
});

test("a well-known name gets its header", () => {
  const { quern } = project({ "main.c": "void f(void) { sleep(1); }" });
  expect(quern("cc -c main.c").stderr).toContain("'sleep' is declared in <unistd.h>");
});

test("a misspelt library or symbol gets the name that exists", () => {
  const { quern } = project({
    "main.c":
      "int helper(void); int hepler(void) { return 0; } int main(void) { return helper(); }",
    "libs/libshapes.a": "!<arch>\n",
    "libs/libold.so.1": "",
  });
  expect(quern("cc main.c").stderr).toMatch(/'helper'.*'hepler' is defined/);
  quern("cc -c main.c");
  expect(quern("cc main.o -Llibs -lshaeps").stderr).toContain("did you mean -lshapes?");
  expect(quern("cc main.o -Llibs -lold").stderr).toContain("not its development package");
});
