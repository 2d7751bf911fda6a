import { describe, expect, it } from "vitest";
import { project } from "../../support/quern.ts";

const FAULTS = `
#include <stdio.h>
#include <stdlib.h>
#ifndef SPARE
#define SPARE
#endif
SPARE static int overrun(volatile char *bytes) { return bytes[8], 0; }
SPARE static int overflow(int number) { return number + 0x7fffffff == 5; }
SPARE static void decide(char *bytes) { if (*bytes == 1) puts(""); }
int main(int count, char **arguments) {
  char *bytes = malloc(8);
  switch (*arguments[1]) {
  case 'a': overrun(bytes); break;
  case 'o': overflow(count); break;
  case 'u': decide(bytes); break;
  case 'l': return 0;
  }
  free(bytes);
}`;

/** The letters of the faults that a build reports. */
function reported(flags) {
  const { quern, run } = project({ "main.c": FAULTS });
  expect(quern(["cc", "-O2", "-w", "main.c", ...flags.split(" ")]).stderr).toBe("");
  return [..."aoul"].filter((letter) => run("./a.out", [letter]).status !== 0).join("");
}

describe("the checks of a build", () => {
  it.each([
    ["-fsanitize=address,undefined --libc=bundled", "aoul"],
    ["-fsanitize=address -fsanitize=undefined --libc=system", "aol"],
    ["-fsanitize=address --libc=bundled -static", "al"],
    ["-fsanitize=address --libc=system -static", "al"],
    ["-fsanitize=undefined -fno-sanitize-recover=all", "o"],
    ["-fsanitize=leak -no-pie", "l"],
    ["--checked --libc=bundled -fno-sanitize=signed-integer-overflow,vptr,leak", "au"],
    ["--checked -fno-sanitize=all", ""],
    ['--checked --libc=bundled -DSPARE=__attribute__((no_sanitize("address","undefined")))', "l"],
    ["--checked --libc=bundled -DSPARE=__attribute__((no_sanitize_memory))", "aol"],
  ])("with %s are '%s'", (flags, letters) => {
    expect(reported(flags)).toBe(letters);
  });
});

const MIXED = {
  "plain.c": `
    #include <stdlib.h>
    void fill(char *byte) { *byte = 0xf7; }
    void fill_held(int **place) { **place = 0xf7f701f7; }
    char *make(void) { char *bytes = malloc(2); bytes[1] = 0xf7; return bytes; }`,
  "library.c": "int table[2];\nint at(const int *numbers, int index) { return numbers[index]; }",
  "main.c": `
    #include <stdlib.h>
    void fill(char *), fill_held(int **);
    char *make(void);
    extern int table[];
    int at(const int *, int);
    int main(int count, char **arguments) {
      char byte, *made = make();
      int number, *place = &number;
      fill(&byte), fill_held(&place);
      if (byte != made[1] || *(char *)&number != byte) return 1;
      free(made);
      return at(table, count);
    }`,
};

describe("a checked program", () => {
  it.each(["bundled", "system"])("mixes with unchecked and shared code on the %s libc", (libc) => {
    const { quern, run } = project(MIXED);
    const cc = (args) => expect(quern(`cc -O2 --libc=${libc} ${args}`).stderr).toBe("");
    cc("-c plain.c");
    cc("--checked -shared -fPIC library.c -o library.so");
    cc("--checked main.c plain.o ./library.so");
    expect(run("./a.out")).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(run("./a.out", ["x"]).stderr).toMatch(
      /^error: global out of bounds: .*\n {4}at library.c:2:\d+ in at\n {4}at main.c:13:\d+ in main\n/,
    );
  });

  it("says how to link an object that is checked", () => {
    const { quern } = project({ "main.c": FAULTS });
    quern("cc -c -w --checked main.c");
    expect(quern("cc main.o").stderr).toContain("link with the checks that it was compiled with");
  });

  it("reports a stack overflow", () => {
    const source = "int main(int count) { return count + main(count); }";
    const { status, stderr } = project({ "main.c": source }).quern("run --checked -w main.c");
    expect([status, stderr.split("\n")[0]]).toEqual([70, "error: stack overflow"]);
  });
});
