import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeWith, runTool } from "../support/oracles.ts";
import { project } from "../support/quern.ts";

const PRINTF = "int printf(const char *, ...);";
const FILES = {
  "main.c": `${PRINTF} int twice(int), counter(void); static int state = 40;
    int main(int argc, char **argv) { counter(); printf("%d %d\\n", twice(state++ + argc), counter()); }`,
  "parts.c": `static int state; int twice(int x) { return 2 * x; }
    int counter(void) { return ++state; } int unused(void) { return 7; }`,
};

function setUp(files) {
  const tools = project(files);
  const quern = (command) => {
    const { status, stdout, stderr } = tools.quern(command);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return stdout;
  };
  const holds = (name) => readFileSync(tools.path("app")).includes(`\0${name}\0`);
  return { ...tools, quern, tryQuern: tools.quern, holds, output: () => tools.run("./app").stdout };
}

test("build inlines across files and drops what is unused, unless told not to", () => {
  const { quern, holds, output } = setUp(FILES);
  quern("build main.c parts.c --verify -o app");
  expect([output(), holds("twice"), holds("unused")]).toEqual(["82 2\n", false, false]);
  quern("build main.c parts.c -fno-lto -o app");
  expect([output(), holds("twice")]).toEqual(["82 2\n", true]);
});

test("objects in archives take part, and what other objects use is kept", () => {
  const { quern, holds, output } = setUp({
    ...FILES,
    "plain.c": `${PRINTF} int unused(void);
      __attribute__((constructor)) static void start(void) { printf("%d ", unused()); }`,
  });
  quern("cc -O2 -flto -c main.c parts.c");
  quern("ar rc libparts.a parts.o");
  quern("cc -O2 main.o plain.c -L. -lparts -o app");
  expect([output(), holds("twice"), holds("unused")]).toEqual(["7 82 2\n", false, true]);
});

test("a shared library keeps its exports replaceable, and a program what its libraries call", () => {
  const { quern, output } = setUp({
    "one.c":
      "int hook(void), inner(void), back(void); int run(void) { return hook() + inner() + back(); }",
    "two.c": `int hook(void) { return 1; }
      __attribute__((visibility("hidden"))) int inner(void) { return 20; }`,
    "main.c": `${PRINTF} int run(void); int hook(void) { return 2; } int back(void) { return 300; }
      int main(void) { printf("%d\\n", run()); }`,
  });
  quern("cc -O2 -flto -fPIC -shared one.c two.c -o libone.so");
  quern("cc -O2 -flto main.c ./libone.so -o app");
  expect(output()).toBe("322\n");
});

const NAMES = {
  "main.c": `${PRINTF}
    __attribute__((weak)) int choice(void) { return 1; }
    int original(void) __attribute__((alias("choice")));
    __attribute__((weak)) int missing(void);
    int shared[1]; extern _Thread_local int own; int jump(int), fill(void);
    static int memset(void) { return 5; }
    __attribute__((constructor)) static void first(void) { printf("a"); }
    int main(int argc, char **argv) {
      shared[0] = fill();
      printf(" %d %d %d %d %d %d", choice(), original(), !missing, shared[0], own++, jump(argc));
      printf(" %d\\n", memset());
      return 0;
    }`,
  "other.c": `${PRINTF}
    int choice(void) { return 2; } int shared[1000]; _Thread_local int own = 9;
    int fill(void) { for (int i = 0; i < 1000; i++) shared[i] = 0x01010101; return shared[999] & 15; }
    int jump(int i) { static void *ways[] = {&&zero, &&one}; goto *ways[i]; zero: return 3; one: return 4; }
    __attribute__((constructor)) static void first(void) { printf("b"); }`,
};

test.each(["x86_64-linux", "wasm32-wasi"])("names mean what the linker says on %s", (target) => {
  const { quern } = setUp(NAMES);
  const output = quern(`run main.c other.c -w -fcommon --verify --target ${target}`);
  expect(output).toBe("ab 2 1 1 1 9 4 5\n");
});

test("what is found by its section, or named in assembly, is kept", () => {
  const { quern, output } = setUp({
    "main.c": `${PRINTF} extern int __start_entries[], __stop_entries[]; int viaAssembly(void);
      int main(void) { printf("%d %d\\n", (int)(__stop_entries - __start_entries), viaAssembly()); }`,
    "entry.c": `__attribute__((section("entries"))) int entry = 1; int target(void) { return 6; }`,
    "glue.c": `__asm__(".text; .globl viaAssembly; viaAssembly: jmp target");`,
  });
  quern("build main.c entry.c glue.c -o app");
  expect(output()).toBe("1 6\n");
});

test("a local of a function from another file does not share room with its inlined caller's", () => {
  const { quern, output } = setUp({
    "main.c": `${PRINTF} void inner(void), touch(int *);
      static int outer(void) { int kept = 1; touch(&kept); inner(); touch(&kept); return kept; }
      int main(void) { printf("%d\\n", outer()); }`,
    "inner.c": `__attribute__((noinline)) void touch(int *number) { ++*number; }
      static void first(void) { int other = 50; touch(&other); }
      void inner(void) { int own = 100; touch(&own); first(); }`,
  });
  quern("build main.c inner.c -o app");
  expect(output()).toBe("3\n");
});

test("memory may still change its type between files", () => {
  const { quern, output } = setUp({
    "main.c": `${PRINTF} void put(void *); volatile int zero;
      __attribute__((noinline)) int get(int *word, void *same) { *word = 1; put(same); return *word; }
      int main(void) { int word[2]; printf("%x\\n", get(word, word + zero)); }`,
    "put.c": "void put(float *number) { *number = 1; }",
  });
  quern("build main.c put.c -o app");
  expect(output()).toBe("3f800000\n");
});

test("--wrap still sees the calls between files", () => {
  const { quern, output } = setUp({
    ...FILES,
    "wrap.c": "int __real_twice(int); int __wrap_twice(int x) { return __real_twice(x) + 1; }",
  });
  quern("build main.c parts.c wrap.c -Wl,--wrap=twice -o app");
  expect(output()).toBe("83 2\n");
});

test("an error of the link names the file that it is in", () => {
  const { tryQuern } = setUp({
    "main.c": "int middle(void); int main(void) { return middle(); }",
    "middle.c": "int absent(void); int middle(void) { return absent() + 1; }",
  });
  const { status, stderr } = tryQuern("build main.c middle.c");
  expect(status).toBe(1);
  expect(stderr).toContain("undefined reference to 'absent' from middle.c (in 'middle')");
});

describeWith(["gcc", "ld", "objcopy"], "with GNU's tools", () => {
  test("the objects link as ordinary ones, and edited ones are taken as they now are", () => {
    const { quern, output, folder } = setUp({
      ...FILES,
      "thrice.c": "int twice(int x) { return 3 * x; }",
    });
    const run = (tool, args) => runTool(tool, args.split(" "), { cwd: folder });
    quern("cc -O2 -flto -c main.c parts.c thrice.c");
    run("gcc", "main.o parts.o -o app");
    expect(output()).toBe("82 2\n");
    run("ld", "-r main.o parts.o -o both.o");
    quern("cc -flto both.o -o app");
    expect(output()).toBe("82 2\n");
    run("objcopy", "--redefine-sym twice=unheard parts.o");
    quern("cc -flto main.o parts.o thrice.o -o app");
    expect(output()).toBe("123 2\n");
  });
});
