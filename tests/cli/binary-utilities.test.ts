import { mkdirSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { enterFolder, program, quern, run, tryQuern } from "../link/workspace.ts";
import { describeWith } from "../support/oracles.ts";

function buildSamples() {
  enterFolder({
    "a.c": program("everyday.c"),
    "library.c": program("library.c"),
    "odd.txt": "odd",
  });
  run("gcc -w -c -g -fPIC a.c library.c");
  run("cp library.o a-member-with-a-long-name.o");
}

describeWith(["gcc", "ar", "nm", "strip"], "beside GNU's tools", () => {
  test("ar writes the same bytes and prints the same text", () => {
    buildSamples();
    for (const line of [
      "rcsv @ a.o odd.txt a-member-with-a-long-name.o",
      "-r -v @ library.o a.o",
      "q @ a.o",
      "dv @ a.o absent",
      "mb odd.txt @ library.o",
      "ra library.o @ a.c",
      "rS @ a.c",
      "s @",
      "t @",
      "tv @ odd.txt",
      "p @ odd.txt",
    ]) {
      expect(quern(`ar ${line.replace("@", "own.a")}`), line).toBe(
        run(`ar ${line.replace("@", "gnu.a")}`, { TZ: "UTC" }),
      );
      expect(readFileSync("own.a", "latin1"), line).toBe(readFileSync("gnu.a", "latin1"));
    }
  });

  test("ar keeps members that share a name, and extracts", () => {
    buildSamples();
    mkdirSync("other");
    run("cp library.o other/a.o");
    quern("ar rcS own.a a.o other/a.o odd.txt");
    quern("ranlib own.a");
    run("ar rc gnu.a a.o other/a.o odd.txt");
    expect(readFileSync("own.a", "latin1")).toBe(readFileSync("gnu.a", "latin1"));
    quern("ar x --output other own.a odd.txt");
    expect(readFileSync("other/odd.txt", "utf8")).toBe("odd");
  });

  test("nm prints the same", () => {
    buildSamples();
    run("gcc a.o -lm -o program");
    run("gcc -shared library.o -o library.so");
    run("ar rc lib.a a.o library.o");
    const flagSets = [
      "",
      "-g",
      "-u",
      "--defined-only -S",
      "-n",
      "-rp",
      "-r",
      "-a",
      "-A",
      "-P",
      "-PA",
      "-j",
      "-td",
      "-s",
      "--size-sort",
    ];
    for (const files of ["a.o", "lib.a", "program", "library.o lib.a", "-D program library.so"]) {
      for (const flags of flagSets)
        expect(quern(`nm ${flags} ${files}`), `${flags} ${files}`).toBe(
          run(`nm ${flags} ${files}`),
        );
    }
  });

  test("strip leaves the same symbols, in files that still work", () => {
    buildSamples();
    run("gcc a.o -lm -o program");
    for (const flags of ["", "-g", "--strip-unneeded", "-x", "-K main", "-N main"]) {
      quern(`strip ${flags} program -o own`);
      run(`strip ${flags} program -o gnu`);
      expect(run("nm own"), flags).toBe(run("nm gnu"));
      expect(statSync("own").size).toBeLessThan(statSync("gnu").size * 1.01);
      expect(run("./own")).toBe(program("everyday.txt"));
    }
    for (const flags of ["-g", "--strip-unneeded", "-x -R .comment"]) {
      run("ar rc lib.a a.o");
      quern(`strip ${flags} lib.a`);
      expect(readFileSync("lib.a").includes(".debug_info")).toBe(false);
      run("gcc lib.a -lm -o own");
      expect(run("./own")).toBe(program("everyday.txt"));
    }
  });

  test.each([
    ["ar t missing.a", "missing.a: no such file"],
    ["ar r a.c a.c", "a.c: not an archive"],
    ["ar z lib.a", "unrecognized option 'z'"],
    ["nm a.c", "a.c: file format not recognized"],
    ["strip --frobnicate a.c", "unrecognized option '--frobnicate'"],
  ])("%s is refused", (line, message) => {
    enterFolder({ "a.c": "int x;" });
    expect(tryQuern(line)).toMatchObject({ status: 1, errors: expect.stringContaining(message) });
  });
});
