import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/quern.ts";

const TWICE = "#include <stdlib.h>\nvoid f(char *p) {\n  free(p);\n  /* é */ free(p);\n}\n";

test("a finding is shown with its path, and makes the command fail", () => {
  const { status, stdout } = project({ "a.c": TWICE }).quern("check a.c");
  expect(status).toBe(1);
  expect(stdout.split("\n").filter((line) => line.startsWith("a.c"))).toEqual([
    "a.c:4:12: warning: 'p' is freed twice [double-free]",
    "a.c:3:3: note: (1) 'p' is freed here",
  ]);
});

test("SARIF has escaped paths, columns in characters, and the path as a code flow", () => {
  const { quern, path } = project({ "my file.c": TWICE });
  quern(["check", "--format=sarif", "-o", "out.sarif", "my file.c"]);
  const { version, runs } = JSON.parse(readFileSync(path("out.sarif"), "utf8"));
  const [{ ruleId, locations, codeFlows }] = runs[0].results;
  expect([version, ruleId]).toEqual(["2.1.0", "double-free"]);
  expect(locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: "my%20file.c" },
    region: { startLine: 4, startColumn: 11 },
  });
  expect(codeFlows[0].threadFlows[0].locations).toHaveLength(2);
});

test("a comment silences the rules that it names, but no error of the compiler", () => {
  const source = (comment) => TWICE.replace("  /* é */", `  ${comment}\r\n`);
  const { quern } = project({
    "all.c": source("// quern-ignore: it is meant"),
    "named.c": source("/* quern-ignore leak, double-free */"),
    "other.c": source("// quern-ignore leak"),
    "error.c": "int x = y; // quern-ignore",
  });
  const findings = JSON.parse(quern("check --format json all.c named.c other.c error.c").stdout);
  expect(findings.map(({ location, rule }) => `${location.file} ${rule}`)).toEqual([
    "error.c compile-error",
    "other.c double-free",
  ]);
});

test("compile_commands.json gives the files and their flags", () => {
  const command =
    'gcc -I ../include "-DDROP(p)=free(p); free(p)" -fother-compilers -Wall -c ../a.c';
  const { quern } = project({
    "include/all.h": "#include <stdlib.h>",
    "a.c": '#include "all.h"\nvoid f(char *p) { int spare; DROP(p); }',
    "build/compile_commands.json": JSON.stringify([{ directory: ".", file: "../a.c", command }]),
  });
  for (const args of ["", " -p build", " a.c"]) {
    const findings = JSON.parse(quern(`check --format json${args}`).stdout);
    expect(findings.map(({ rule }) => rule)).toEqual(["unused-variable", "double-free"]);
  }
});

test.each([
  ["check", "no input files"],
  ["check missing.c", "missing.c: no such file"],
  ["check a.c --format xml", "--format"],
  ["check -p bad.json", "bad.json: entry 1 needs"],
  ["check a.c -o a.c", "would replace the input"],
])("'%s' is refused", (line, message) => {
  const { status, stderr } = project({ "a.c": "int x;", "bad.json": "[{}]" }).quern(line);
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});
