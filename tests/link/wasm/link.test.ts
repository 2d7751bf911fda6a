import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeWith } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";
import { outputOnWasm, TARGET, validate } from "../../support/wasm.ts";

const HELLO = '#include <stdio.h>\nint main(int count, char **) { printf("hello %d\\n", count); }';

describeWith(["wasm-validate"], "linking WebAssembly", () => {
  test("objects and archives link, and what nothing uses is left out", () => {
    const { quern, path } = project({
      "main.c": '#include <stdio.h>\nint twice(int); int main(void) { printf("%d", twice(21)); }',
      "twice.c":
        "static int own(int x) { return x; } int twice(int x) { return own(x) * 2; } int neverCalled(void) { return 1; }",
      "spare.c":
        "void missing(void); static int own(void) { return 1; } int spare(void) { missing(); return own(); }",
    });
    for (const command of [
      `cc ${TARGET} -c main.c twice.c spare.c`,
      `cc ${TARGET} -r spare.o twice.o -o both.o`,
      "ar rc libmine.a both.o",
      "ranlib libmine.a",
      `cc ${TARGET} main.o -L. -lmine -o main.wasm`,
    ])
      expect(quern(command)).toMatchObject({ status: 0, stderr: "" });
    validate(path("main.wasm"));
    expect(quern("nm libmine.a").stdout).toMatch(/U missing\n[\s\S]* T twice\n/);
    expect(quern("run main.wasm").stdout).toBe("42");
    expect(readFileSync(path("main.wasm"), "latin1")).not.toContain("neverCalled");
  });

  test("weak, common, aliased and sectioned symbols resolve as on other targets", () => {
    const source = `
      __attribute__((weak)) int replaced(void) { return 1; }
      __attribute__((weak)) void absent(void);
      int shared, second(void);
      extern int __start_rows[], __stop_rows[];
      __attribute__((section("rows"), used)) static int row = 10;
      int main(void) {
        if (absent) absent();
        int sum = 0;
        for (int *at = __start_rows; at < __stop_rows; at++) sum += *at;
        shared = 5;
        printf("%d %d %d", replaced(), second(), sum);
      }`;
    const other = `
      int shared;
      int replaced(void) { return 2 + shared; }
      int second(void) __attribute__((alias("replaced")));
      __attribute__((section("rows"), used)) static int row = 20;`;
    expect(outputOnWasm(source, ["-fcommon"], { "other.c": other })).toBe("7 7 30");
  });

  test("constructors and destructors run in order of priority", () => {
    const hook = (kind, text) =>
      `__attribute__((${kind})) static void ${text}(void) { printf("${text}"); }\n`;
    const source = `${hook("constructor", "c")}${hook("destructor(200)", "z")} int main(void) { printf("m"); }`;
    const other = `#include <stdio.h>\n${hook("constructor(300)", "b")}${hook("constructor(200)", "a")}${hook("destructor", "y")}`;
    expect(outputOnWasm(source, [], { "other.c": other })).toBe("abcmyz");
  });

  test("a direct call may disagree with its callee", () => {
    const source = `
      int fewer(int, int, int), more(int), unprototyped(), variadic(), fixed(int, ...);
      void discarded(double, int);
      int main(void) {
        discarded(1.5, 2);
        printf("%d %d %d %d %d", fewer(1, 2, 3), more(4), unprototyped(5, 6.0), variadic(2, 7, 8.0), fixed(1, 2, 3LL));
      }`;
    const other = `
      #include <stdarg.h>
      #include <stdio.h>
      int fewer(int a) { return a; }
      int more(int a, int unused) { return a; }
      int unprototyped(int a, double b) { return a + b; }
      long long discarded(long long a, double b) { printf("%lld %g ", a, b); return 9; }
      int fixed(int a, int b, long long c) { return a + b + c; }
      int variadic(int a, ...) {
        va_list list;
        va_start(list, a);
        a += va_arg(list, int);
        return a + va_arg(list, double);
      }`;
    expect(outputOnWasm(source, [], { "other.c": other })).toBe("2 1.5 1 4 11 17 6");
  });

  test("a pointer may be cast to another function type, in one file, and called in another", () => {
    const source = `
      void each(void (*visit)(void *, void *));
      static int show(const char *text) { return printf("%s ", text); }
      static void both(void *one, void *other) { printf("%s%s ", (char *)one, (char *)other); }
      static int add(int a, int b) { return a + b; }
      int (*volatile old)() = add, (*volatile print)() = (int (*)())printf;
      int main(void) {
        each((void (*)(void *, void *))show);
        each(both);
        print("%d %g", old(1, 2), 0.5);
      }`;
    const other = 'void each(void (*visit)(void *, void *)) { visit("a", "b"); }';
    expect(outputOnWasm(source, [], { "other.c": other })).toBe("a ab 3 0.5");
  });
});

test("imports and exports have the names that their attributes give", () => {
  const { quern, path } = project({
    "main.c": `
      __attribute__((import_module("host"), import_name("scale"))) double scale(double);
      int offset(void);
      int counter = 3;
      int plain(void) { return offset(); }
      __attribute__((export_name("run it"))) static double run(double x) { return scale(x) + 1; }`,
  });
  const flags = "-nostdlib -Wl,--no-entry,--allow-undefined,--export=plain,--export=counter";
  expect(quern(`build ${TARGET} main.c ${flags}`).stderr).toBe("");
  const { exports } = new WebAssembly.Instance(
    new WebAssembly.Module(readFileSync(path("main.wasm"))),
    {
      host: { scale: (x) => x * 10 },
      env: { offset: () => 8 },
    },
  );
  const counter = new DataView(exports.memory.buffer).getInt32(exports.counter.value, true);
  expect([exports["run it"](2), exports.plain(), counter]).toEqual([21, 8, 3]);
});

test("strip takes the names out of a module, as -s does", () => {
  const { quern, path } = project({ "hello.c": HELLO });
  for (const command of [
    `build ${TARGET} hello.c`,
    "strip hello.wasm -o stripped.wasm",
    `build ${TARGET} hello.c -s -o bare.wasm`,
  ])
    quern(command);
  const [named, stripped, bare] = ["hello", "stripped", "bare"].map((name) =>
    readFileSync(path(`${name}.wasm`), "latin1"),
  );
  expect([named.includes("printf"), bare.includes("printf"), stripped]).toEqual([
    true,
    false,
    bare,
  ]);
});

test("a program that uses printf is small", () => {
  const { quern, path } = project({ "hello.c": HELLO });
  quern(`build ${TARGET} hello.c`);
  expect(readFileSync(path("hello.wasm")).length).toBeLessThanOrEqual(18_000);
});

test.each([
  [`cc ${TARGET} native.o`, "native.o: is for x86-64, not wasm32"],
  ["cc wasm.o", "wasm.o: is for wasm32, not x86-64"],
  [`cc ${TARGET} module.wasm`, "module.wasm: is a WebAssembly module"],
  [`cc ${TARGET} -shared wasm.o`, "wasm32-wasi has no shared libraries"],
  [`cc ${TARGET} wasm.o -Wl,--max-memory=65536`, "the stack and data need"],
  [`cc ${TARGET} wasm.o -Wl,--export=nothing`, "'nothing' is to be exported, but is not defined"],
  ["cc --target=wasm64-wasi main.c", /wasm64-wasi.*wasm32-wasi/],
])("a link that cannot work says why: %s", (command, message) => {
  const { quern } = project({
    "main.c": "int main(void) { return 0; }",
    "module.wasm": Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0),
  });
  if (command.includes("native.o")) quern("cc -c main.c -o native.o");
  if (command.includes("wasm.o")) quern(`cc ${TARGET} -c main.c -o wasm.o`);
  const { status, stderr } = quern(command);
  expect(status).toBe(1);
  expect(stderr).toMatch(message);
});
