import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeWith } from "../support/oracles.ts";
import { enterFolder, link, linkErrors, quern, run, tryQuern } from "./workspace.ts";

const MAIN = "int f(void); int main(void) { return f(); }";
const returning = (name, value) => `int g(void), h(void); int ${name}(void) { return ${value}; }`;

/** Compiles each source to NAME.o, and puts that in libNAME.a too. */
function compile(sources, flags = "") {
  const names = Object.keys(sources);
  enterFolder(Object.fromEntries(names.map((name) => [`${name}.c`, sources[name]])));
  run(`gcc -c ${flags} ${names.map((name) => `${name}.c`).join(" ")}`);
  for (const name of names) quern(`ar rc lib${name}.a ${name}.o`);
}

function statusOf(inputs) {
  link(`gcc -L. ${inputs} -o program`);
  return spawnSync("./program").status;
}

describeWith(["gcc"], "symbol resolution", () => {
  test("prefers strong to common to weak, and the largest common", () => {
    compile(
      {
        main: "extern int v; int main(void) { return v; }",
        weak: "__attribute__((weak)) int v = 1;",
        common: "int v;",
        large: "int v[100];",
        strong: "int v = 3;",
      },
      "-fcommon",
    );
    expect(statusOf("main.o weak.o")).toBe(1);
    expect(statusOf("main.o weak.o common.o large.o weak.o")).toBe(0);
    expect(quern("nm -S program")).toMatch(/0190 B v\n/);
    expect(statusOf("main.o weak.o common.o strong.o large.o")).toBe(3);
  });

  test("takes from archives what GNU ld takes, and then looks back", () => {
    compile({
      main: MAIN,
      f: returning("f", "g()"),
      one: returning("g", 1),
      two: returning("g", 2),
    });
    expect(statusOf("main.o -lf -lone -ltwo")).toBe(1);
    expect(statusOf("main.o -lone -lf -ltwo")).toBe(2);
    expect(statusOf("main.o -lone -lf two.o")).toBe(2);
    expect(statusOf("main.o -Wl,-( -lone -lf -Wl,-) -ltwo")).toBe(1);
    expect(statusOf("-lone -lf main.o")).toBe(1);
  });

  test("takes no member for a weak reference, unless told to", () => {
    compile({
      main: "__attribute__((weak)) int f(void); int main(void) { return f ? f() : 9; }",
      f: returning("f", 1),
    });
    expect(statusOf("main.o -lf")).toBe(9);
    expect(statusOf("main.o -u f -lf")).toBe(1);
    expect(statusOf("main.o -Wl,--whole-archive -lf -Wl,--no-whole-archive")).toBe(1);
  });

  test("reads thin archives, and archives without an index", () => {
    compile({ main: MAIN, f: returning("f", 4) });
    run("ar rcT libthin.a f.o");
    run("ar rcS libbare.a f.o");
    expect(statusOf("main.o -lthin")).toBe(4);
    expect(statusOf("main.o -l:libbare.a")).toBe(4);
  });

  test("follows --wrap, --defsym and scripts", () => {
    compile({
      main: MAIN,
      f: returning("f", 1),
      g: returning("g", 2),
      wrap: "int __real_f(void); int __wrap_f(void) { return __real_f() + 10; }",
    });
    writeFileSync(
      "libscript.so",
      '/* comment */ OUTPUT_FORMAT(elf64-x86-64)\r\nGROUP ( "libg.a", AS_NEEDED ( -lm ) )\r\nPROVIDE(f = g);',
    );
    expect(statusOf("main.o wrap.o -lf -Wl,--wrap=f")).toBe(11);
    expect(statusOf("main.o f.o -lg -Wl,--defsym=f=g,--defsym,n=0x10+2K")).toBe(2);
    expect(quern("nm program")).toContain("0810 A n\n");
    expect(statusOf("main.o -lscript")).toBe(2);
    expect(statusOf("main.o f.o -lscript")).toBe(1);
  });

  test("embeds a file with -b binary", () => {
    compile({
      main: "extern char _binary_a_txt_start[], _binary_a_txt_end[]; int main(void) { return _binary_a_txt_end[-1] - *_binary_a_txt_start; }",
    });
    writeFileSync("a.txt", "abc");
    quern("ld -r -b binary a.txt -o a.o");
    expect(statusOf("main.o a.o")).toBe(2);
  });

  test("names the symbol and the files of an undefined reference, and keeps the old output", () => {
    compile({ main: MAIN, other: "int f(void); int (*pointer)(void) = f;" });
    writeFileSync("program", "old");
    expect(linkErrors("gcc main.o -u pointer libother.a -o program")).toBe(
      "undefined reference to 'f' from main.o (in 'main'), libother.a(other.o) (in 'pointer')\n",
    );
    expect(readFileSync("program", "utf8")).toBe("old");
  });

  test("names the symbol and the files of a multiple definition", () => {
    compile({ main: MAIN, one: returning("f", 1), two: returning("f", 2) });
    expect(linkErrors("gcc main.o one.o two.o")).toContain(
      "multiple definition of 'f': in two.o, and first in one.o",
    );
    expect(statusOf("main.o one.o two.o -z muldefs")).toBe(1);
  });

  test("ignores undefined references in code that is dropped", () => {
    compile(
      { main: `${returning("unused", "g()")} int main(void) { return 5; }` },
      "-ffunction-sections",
    );
    expect(statusOf("main.o -Wl,--gc-sections")).toBe(5);
  });

  test("refuses to mix thread-local and ordinary uses of a name", () => {
    compile({ main: "extern int v; int main(void) { return v; }", v: "__thread int v;" });
    expect(linkErrors("gcc main.o v.o")).toContain(
      "against 'v' cannot refer to a thread-local variable",
    );
  });

  test("names the symbol of a relocation that does not fit", () => {
    compile({ main: "extern int far; int main(void) { return far; }" }, "-fno-pie");
    expect(linkErrors("gcc -no-pie main.o -Wl,--defsym=far=0x500000000")).toContain(
      "main.o (in 'main'): relocation R_X86_64_PC32 against 'far' does not fit",
    );
  });

  test.each([
    ["ld", "no input files"],
    ["ld main.o --frobnicate", "unrecognized linker option '--frobnicate'"],
    ["ld main.o -z nonsense", "unsupported value 'nonsense'"],
    ["ld main.o -o", "'-o' needs a value"],
    ["ld main.o -lmissing", "cannot find -lmissing"],
    ["ld missing.o", "cannot find missing.o"],
    ["ld -r main.o -o main.o", "main.o: is both an input and the output"],
    ["ld main.c", "main.c:1: file format not recognized"],
    ["ld -T layout.ld main.o", "layout.ld:2: the linker script command SECTIONS is not supported"],
    ["ld loop.ld", "loop.ld: linker script includes itself"],
    ["ld main.o arm.o", "arm.o: is for AArch64, not x86-64"],
    ["ld short.o", "short.o: file is truncated"],
  ])("%s is refused", (line, message) => {
    compile({ main: MAIN });
    const object = readFileSync("main.o");
    writeFileSync("short.o", object.subarray(0, 300));
    writeFileSync("arm.o", object.fill(183, 18, 19));
    writeFileSync("layout.ld", "\nSECTIONS { }");
    writeFileSync("loop.ld", "INPUT(loop.ld)");
    expect(tryQuern(line)).toMatchObject({ status: 1, errors: expect.stringContaining(message) });
  });
});
