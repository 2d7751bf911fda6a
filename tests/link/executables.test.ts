import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../support/oracles.ts";
import { enterFolder, link, program, quern, run, tryQuern } from "./workspace.ts";

const HELLO = '#include <stdio.h>\nint main(void) { puts("hello"); return 0; }\n';
const EXIT = ".globl _start\n_start: mov $60, %eax; xor %edi, %edi; syscall\n";

describeWith(["gcc", "clang-19", "musl-gcc", "readelf"], "other compilers' objects", () => {
  test.each([
    ["gcc", "-O2", ""],
    ["gcc", "-O0 -fno-pie", "-no-pie"],
    ["gcc", "-O2 -fPIC -fno-plt", "-Wl,-z,now"],
    ["gcc", "-O2 -fPIC -mtls-dialect=gnu2", "-Wl,-z,norelro,--hash-style=sysv"],
    ["gcc", "-O2 -fPIC -mcmodel=large", "-Wl,-z,separate-code"],
    ["gcc", "-O2 -fPIC -mcmodel=medium -ftls-model=initial-exec", "-Wl,--no-relax"],
    ["gcc", "-O2 -g -ffunction-sections -fdata-sections", "-Wl,--gc-sections"],
    ["gcc", "-O2 -fPIC", "-static"],
    ["gcc", "-O2", "-static-pie -Wl,--gc-sections -s"],
    ["clang-19", "-O2 -g", ""],
    ["clang-19", "-O2 -fPIC -fno-use-init-array", "-static"],
    ["musl-gcc", "-O2 -fno-pie", "-static"],
    ["musl-gcc", "-O2 -fno-pie", "-no-pie"],
  ])("%s %s, linked with %s", (compiler, compileFlags, linkFlags) => {
    enterFolder({ "a.c": program("everyday.c") });
    run(`${compiler} -w -c ${compileFlags} a.c`);
    link(`${compiler} a.o ${linkFlags} -lm -o a`);
    expect(run("./a")).toBe(program("everyday.txt"));
    expect(run("readelf --enable-checks -aW a")).toContain("GNU_STACK");
  });
});

describeWith(["gcc", "readelf", "addr2line", "strip"], "an executable", () => {
  test("has a stack that cannot be executed, and RELRO that protects", () => {
    enterFolder({
      "a.c":
        "int main(void); void *const table[] = {main}; int main(void) { *(void *volatile *)table = 0; }",
      "b.s": "nop\n",
    });
    run("gcc -c a.c b.s");
    link("gcc a.o b.o -o a");
    expect(run("readelf -lW a")).toMatch(/GNU_STACK.* RW /);
    expect(() => run("./a")).toThrow("SIGSEGV");
  });

  test("gets an executable stack if an object asks for one", () => {
    enterFolder({ "a.s": `${EXIT}.section .note.GNU-stack,"x"\n` });
    run("gcc -c a.s");
    quern("ld a.o");
    expect(run("readelf -lW a.out")).toMatch(/GNU_STACK.* RWE /);
  });

  test("is not padded to whole pages", () => {
    enterFolder({ "a.s": `${EXIT}.data\n.quad 1\n.bss\n.zero 1000000\n` });
    run("gcc -c a.s");
    quern("ld -s a.o");
    run("./a.out");
    expect(statSync("a.out").size).toBeLessThan(800);
  });

  test.each(["-pie", "-no-pie"])("keeps all 64 bits of an addend: %s", (flag) => {
    enterFolder({
      "a.c":
        "char v, *p = &v + 0x7234000000000001; int main(void) { return (long)p - (long)&v != 0x7234000000000001; }",
    });
    run("gcc -w -c a.c");
    link(`gcc a.o ${flag} -o a`);
    expect(run("./a")).toBe("");
  });

  test("may have more than 2 GiB of zeros", () => {
    enterFolder({
      "a.c":
        "char big[3L << 30]; int small; int main(void) { return ++big[sizeof big - 1] - ++small; }",
    });
    run("gcc -c -mcmodel=medium a.c");
    link("gcc a.o -o a");
    expect(run("./a")).toBe("");
  });

  test("keeps its debugging information, even if compressed or about dropped code", () => {
    enterFolder({ "a.c": `int unused(void) { return 1; }\n${HELLO}`, "b.c": "int other;\n" });
    run("gcc -c -g -gz -ffunction-sections b.c a.c");
    link("gcc b.o a.o -Wl,--gc-sections -o a");
    const symbols = quern("nm a");
    expect(symbols).not.toContain("unused");
    expect(run(`addr2line -f -s -e a ${/(\w+) T main/.exec(symbols)[1]}`)).toBe("main\na.c:3\n");
    link("gcc a.o -Wl,-S -o a");
    expect(run("readelf -S a")).not.toContain(".debug");
  });

  test("holds equal strings once, and unused ones never", () => {
    enterFolder({
      "a.c":
        'const char *b(void); const char *unused(void) { return "never needed"; } int main(void) { const char *volatile a = "the same text"; return a != b(); }',
      "b.c": 'const char *b(void) { return "the same text"; }',
    });
    run("gcc -c -O1 -ffunction-sections a.c b.c");
    link("gcc a.o b.o -Wl,--gc-sections -o a");
    run("./a");
    expect(readFileSync("a").includes("never needed")).toBe(false);
  });

  test("is the same bytes each time, with a build ID that follows them", () => {
    enterFolder({ "a.c": HELLO, "b.c": HELLO.replace("hello", "hellp") });
    run("gcc -c a.c b.c");
    for (const [object, output] of ["aa", "ac", "bb"])
      link(`gcc ${object}.o -s -Wl,--build-id -o ${output}`);
    const id = (file) => /Build ID: (\w{40})\n/.exec(run(`readelf -n ${file}`))[1];
    expect(readFileSync("c").equals(readFileSync("a"))).toBe(true);
    expect(id("b")).not.toBe(id("a"));
  });

  test("still runs after GNU strip", () => {
    enterFolder({ "a.c": program("everyday.c") });
    run("gcc -w -c a.c");
    link("gcc a.o -lm -o a");
    run("strip a");
    expect(run("./a")).toBe(program("everyday.txt"));
  });

  test("is described by its map", () => {
    enterFolder({ "a.c": HELLO });
    run("gcc -c a.c");
    link("gcc a.o -static -Wl,-Map=map -o a");
    const address = /(\w+) T main/.exec(quern("nm a"))[1];
    expect(readFileSync("map", "utf8")).toMatch(/libc\.a\(ioputs\.o\): puts, for a\.o/);
    expect(readFileSync("map", "utf8")).toMatch(new RegExp(`${address} .* main\n`));
  });

  test("comes from a linker that build systems recognise", () => {
    expect(tryQuern("ld --version").output).toContain("GNU");
    expect(tryQuern("ld --help").output).toMatch(/: supported targets:.* elf/);
  });

  test("cancels threads through Quern's own unwinder when static", () => {
    const folder = join(import.meta.dirname, "../../runtime/support/unwind");
    enterFolder({ "a.c": program("cancel.c") });
    run(
      `gcc -c -O2 ${["frames.c", "numbers.c", "unwind.c", "x86_64.S"].map((name) => join(folder, name)).join(" ")}`,
    );
    for (const flags of ["", "-fexceptions"]) {
      run(`gcc -c -O2 -w ${flags} a.c`);
      link("gcc -static a.o frames.o numbers.o unwind.o x86_64.o -Wl,--eh-frame-hdr,-Map=map -o a");
      expect(readFileSync("map", "utf8")).not.toContain("unwind-dw2");
      expect(run("./a")).toBe("inner\nouter\ninitialised\n7\ncancelled\n1 0 4\n");
    }
  });
});

describeWith(["g++"], "COMDAT groups and unwind tables", () => {
  const shared =
    "inline int &once() { static int n; return n; }\ninline void fail() { throw ++once(); }\n";
  test.each(["", "-static -Wl,--gc-sections", "partial"])("let C++ throw: %s", (flags) => {
    enterFolder({
      "a.cc": `${shared}void b(); int main() { try { b(); } catch (int) { try { fail(); } catch (int n) { return n - 2; } } return 1; }`,
      "b.cc": `${shared}void b() { fail(); }`,
    });
    run("g++ -c -g a.cc b.cc");
    if (flags === "partial") quern("ld -r a.o b.o -o both.o");
    link(flags === "partial" ? "g++ both.o -o a" : `g++ a.o b.o ${flags} -o a`);
    expect(run("./a")).toBe("");
  });
});

describeWith(["gcc", "ld", "ld.lld-19"], "a partial link", () => {
  test("gives an object that every linker takes", () => {
    enterFolder({
      "a.c": program("everyday.c"),
      "b.c": 'const char *b(void) { return "b"; } int tentative;',
    });
    run("gcc -w -c -O2 -g -fcommon b.c a.c");
    quern("ld -r b.o a.o -o both.o");
    link("gcc both.o -lm -o own");
    run("gcc both.o -lm -o gnu");
    run("gcc both.o -lm -B/usr/lib/llvm-19/bin -fuse-ld=lld -o lld");
    for (const name of ["own", "gnu", "lld"])
      expect(run(`./${name}`)).toBe(program("everyday.txt"));
  });
});
