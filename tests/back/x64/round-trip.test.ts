import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../../support/quern.ts";

const LOOPS = `
  int first(int x) { return x + 1; }
  int length(const char *text) { int count = 0; while (text[count] > 3) count += text[count]; return count; }
  double scale(double x) { return x * 1.5; }
  int last(const int *next) { int at = 0; while (next[at]) at = next[at]; return at; }`;

test.each(["-O2", "-Os"])(
  "at %s, assembly text gives the code of the object, padding included",
  (level) => {
    const { quern, path } = project({ "loops.c": LOOPS });
    quern(`cc ${level} -c loops.c -o direct.o`);
    quern(`cc ${level} -S loops.c`);
    quern("as loops.s -o text.o");
    const codeOf = (file) => quern(`objdump -d ${file}`).stdout.replace(file, "");
    expect(readFileSync(path("loops.s"), "utf8")).toContain(".p2align");
    expect(codeOf("direct.o")).toContain("<last>:");
    expect(codeOf("text.o")).toBe(codeOf("direct.o"));
  },
);
