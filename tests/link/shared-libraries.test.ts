import { spawnSync } from "node:child_process";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeWith } from "../support/oracles.ts";
import { enterFolder, link, linkErrors, program, quern, run, USER_OUTPUT } from "./workspace.ts";

const exportsOf = (file) => quern(`nm -D -U -j ${file}`).trim().split("\n");

describeWith(["gcc", "readelf"], "shared libraries", () => {
  test.each([
    ["-O0", "-fPIE", ""],
    ["-O2", "-fno-pie", "-no-pie"],
    ["-O2 -mtls-dialect=gnu2", "-fPIC -mtls-dialect=gnu2", ""],
    ["-O2 -ftls-model=initial-exec -fno-plt", "-fPIC", "-Wl,-z,now,--gc-sections"],
    ["-O2 -mcmodel=medium", "-fPIC -mcmodel=medium", "-Wl,--hash-style=sysv"],
  ])(
    "built %s work with programs built %s %s, whoever links which",
    (libraryFlags, userFlags, linkFlags) => {
      enterFolder({ "library.c": program("library.c"), "user.c": program("user.c") });
      run(`gcc -c -fPIC ${libraryFlags} library.c`);
      run(`gcc -c -O2 ${userFlags} user.c`);
      for (const linkLibrary of [link, run]) {
        linkLibrary(`gcc library.o ${linkFlags} -shared -o libown.so`);
        for (const linkUser of [link, run]) {
          linkUser(`gcc user.o ${linkFlags} -L. -lown -o user`);
          expect(run("./user")).toBe(USER_OUTPUT);
        }
      }
    },
  );

  test.each(["-Bsymbolic", "-Bsymbolic-functions"])("keep their own functions with %s", (flag) => {
    enterFolder({ "library.c": program("library.c"), "user.c": program("user.c") });
    run("gcc -c -fPIC library.c user.c");
    link(`gcc -shared library.o -Wl,${flag} -o libown.so`);
    link("gcc user.o -L. -lown -o user");
    expect(run("./user")).toBe(USER_OUTPUT.replace("102", "101"));
  });

  test("have a call bound on its first use, or at start-up with -z now", () => {
    enterFolder({
      "a.c":
        '#include <unistd.h>\nint main(void) { write(2, "before\\n", 7); getppid(); write(2, "between\\n", 8); getppid(); }',
    });
    run("gcc -c a.c");
    const events = (flags) => {
      link(`gcc a.o ${flags} -o a`);
      return spawnSync("./a", { env: { LD_DEBUG: "bindings" }, encoding: "utf8" }).stderr.match(
        /before|between|getppid/g,
      );
    };
    expect(events("")).toEqual(["before", "getppid", "between"]);
    expect(events("-Wl,-z,now")).toEqual(["getppid", "before", "between"]);
  });

  test("are found by soname through the run path, and only if needed", () => {
    enterFolder({
      "f.c": "int f(void) { return 0; }",
      "a.c": "int f(void); int main(void) { return f(); }",
    });
    run("gcc -c -fPIC f.c a.c");
    link("gcc -shared f.o -Wl,-soname,libf.so.1 -o libf.so");
    link("gcc a.o -Wl,--as-needed -L. -lf -lm -Wl,-rpath,$ORIGIN/lib -o a");
    mkdirSync("lib");
    renameSync("libf.so", "lib/libf.so.1");
    run("./a");
    expect(run("readelf -d a").match(/(?<=\[).*(?=\])/g)).toEqual([
      "libf.so.1",
      "libc.so.6",
      "$ORIGIN/lib",
    ]);
  });

  test("export what a version script lists, and keep old versions for old programs", () => {
    enterFolder({
      "one.c": "int f(void) { return 1; } int get_a, get_b, secret;",
      "two.c": `int old(void) { return 1; } int new(void) { return 2; }
        __asm__(".symver old, f@V1; .symver new, f@@V2");`,
      "one.map": "\ufeff# comment\r\nV1 { global: f; /* some */ get_[a-c]; local: *; };",
      "two.map": 'V1 { local: *; };\nV2 { extern "C" { "none"; }; } V1;',
      "a.c": '#include <stdio.h>\nint f(void); int main(void) { printf("%d", f()); }',
      "b.c":
        '#include <stdio.h>\nint g(void); __asm__(".symver g, f@V1"); int main(void) { printf("%d", g()); }',
    });
    run("gcc -c -fPIC one.c two.c a.c b.c");
    link("gcc -shared one.o -Wl,--default-symver,-soname,libf.so.1 -o libf.so");
    expect(exportsOf("libf.so")).toContain("secret@@libf.so.1");
    link("gcc -shared one.o -Wl,--version-script=one.map -o libf.so");
    expect(exportsOf("libf.so")).toEqual(["f@@V1", "get_a@@V1", "get_b@@V1"]);
    link("gcc a.o -L. -lf -o old");
    link("gcc -shared two.o -Wl,--version-script=two.map -o libf.so");
    link("gcc a.o -L. -lf -o new");
    run("gcc a.o -L. -lf -o gnu");
    link("gcc b.o -L. -lf -o pinned");
    expect(["old", "new", "gnu", "pinned"].map((name) => run(`./${name}`))).toEqual([
      "1",
      "2",
      "2",
      "1",
    ]);
    expect(linkErrors("gcc -shared two.o -o libf.so")).toContain("no version script defines V1");
  });

  test("see a program's symbols only if it exports them", () => {
    enterFolder({ "a.c": "int one, two; int main(void) {}", list: "{ one; };" });
    run("gcc -c a.c");
    const exported = (flags) => {
      link(`gcc a.o ${flags} -o a`);
      return exportsOf("a").filter((name) => /one|two/.test(name));
    };
    expect(exported("")).toEqual([]);
    expect(exported("-rdynamic")).toEqual(["one", "two"]);
    expect(exported("-Wl,--dynamic-list=list")).toEqual(["one"]);
    expect(exported("-Wl,--export-dynamic-symbol=t*")).toEqual(["two"]);
  });

  test("hide hidden symbols and those of excluded archives", () => {
    enterFolder({
      "a.c":
        'int b(void); __attribute__((visibility("hidden"))) int h; int é(void) { return b(); }',
      "b.c": "int b(void) { return 0; }",
      "m.c": "int é(void); int main(void) { return é(); }",
    });
    run("gcc -c -fPIC a.c b.c m.c");
    quern("ar rc libb.a b.o");
    link("gcc -shared a.o libb.a -Wl,--exclude-libs,ALL -o liba.so");
    expect(exportsOf("liba.so")).toEqual(["é"]);
    link("gcc m.o -L. -la -o m");
    run("./m");
  });

  test("take what they lack from the program's archives, or stop the link", () => {
    enterFolder({
      "f.c": "int g(void); int f(void) { return g(); }",
      "a.c": "int f(void); int main(void) { return f(); }",
    });
    writeFileSync("g.c", "int g(void) { return 0; }");
    run("gcc -c -fPIC f.c g.c a.c");
    expect(linkErrors("gcc -shared f.o -Wl,--no-undefined -o libf.so")).toContain(
      "undefined reference to 'g' from f.o",
    );
    link("gcc -shared f.o -o libf.so");
    expect(linkErrors("gcc a.o -L. -lf -o a")).toContain(
      "undefined reference to 'g' from ./libf.so",
    );
    quern("ar rc libg.a g.o");
    link("gcc a.o -L. -lf -lg -o a");
    run("./a");
  });

  test("run their exit handlers when unloaded, without gcc's start files", () => {
    enterFolder({
      "f.c":
        '#include <stdio.h>\n#include <stdlib.h>\nstatic void bye(void) { puts("bye"); }\n__attribute__((constructor)) static void hi(void) { atexit(bye); }',
      "a.c":
        '#include <dlfcn.h>\n#include <stdio.h>\nint main(void) { dlclose(dlopen("./f.so", RTLD_NOW)); puts("closed"); }',
    });
    run(`gcc -c -fPIC f.c a.c ${import.meta.dirname}/../../runtime/support/dso-handle.c`);
    link("gcc -shared -nostartfiles f.o dso-handle.o -o f.so");
    link("gcc a.o -o a");
    expect(run("./a")).toBe("bye\nclosed\n");
  });

  test("refuse code that is not position-independent", () => {
    enterFolder({ "a.c": "int v; int *f(void) { return &v; }", "b.s": ".text\n.quad f\n" });
    run("gcc -c -fno-pic a.c b.s");
    expect(linkErrors("gcc -shared a.o -o a.so")).toContain(
      "a.o (in 'f'): relocation R_X86_64_32 against 'v' can not be used when making a shared object; recompile with -fPIC",
    );
    expect(linkErrors("gcc -shared b.o -o a.so")).toContain("read-only section .text");
    link("gcc -shared b.o -Wl,-z,notext -o a.so");
    expect(run("readelf -d a.so")).toContain("TEXTREL");
  });
});
