import { expect, test } from "vitest";
import { build } from "../../../../src/index.ts";
import { buildAndRun } from "../../../support/programs.ts";

const program = (body) => ({
  inputs: ["a.c"],
  files: { "a.c": `#include <stdio.h>\nint main(int count, char **words) { ${body} }` },
});

const callsPrintf = (options) =>
  /call @f?printf/.test(new TextDecoder().decode(build({ ...options, emit: "lowered" }).output));

test("a printf that formats nothing prints the same through simpler functions", () => {
  const options = program(String.raw`
    const char *text = "100%";
    printf(""); printf("a"); printf("bc\n"); printf("d\n\0e"); printf("%s", "%d\n");
    printf("%s\n", text); printf("%c", 'f' + count++); printf("\n", count++);
    fprintf(stdout, "hi"); fprintf(stdout, "%s", text); fprintf(stdout, "%c", '0' + count);`);
  expect(callsPrintf(options)).toBe(false);
  expect(buildAndRun(options)).toBe("abc\nd\n%d\n100%\ng\nhi100%3");
});

test.each([
  String.raw`return printf("used\n");`,
  String.raw`printf("100%%\n");`,
  'printf("no newline");',
  "printf(words[0]);",
])("%s stays as it is", (body) => {
  expect(callsPrintf(program(body))).toBe(true);
});
