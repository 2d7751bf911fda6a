import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../bench/explorer.ts";
import { build } from "../../src/index.ts";
import { describeWith } from "../support/oracles.ts";
import { project, ROOT } from "../support/quern.ts";
import { serveFolder } from "../support/static-host.ts";
import { TARGET, validate } from "../support/wasm.ts";

const SOURCE = `
  #include <ctype.h>
  #include <stdio.h>
  #include <stdlib.h>
  #include <string.h>
  static int ready;
  __attribute__((constructor)) static void prepare(void) { ready = 1; }
  __attribute__((import_name("ask"))) int ask(int);
  _Bool isReady(_Bool really) { return ready && really; }
  unsigned negate(int new) { return -new; }
  unsigned long long twice(long long x) { return x * 2; }
  size_t length(const char *text) { return text ? strlen(text) : 99; }
  const char *rest(const char *text) { return *text ? text + 1 : NULL; }
  __attribute__((malloc)) char *greet(const char *name) {
    char *text = malloc(strlen(name) + 8);
    sprintf(text, "hello %s", name);
    return text;
  }
  void upper(unsigned char *bytes, size_t count) { while (count--) bytes[count] = toupper(bytes[count]); }
  void scale(double *to, const double *from, int count) { while (count--) to[count] += from[count] * 2; }
  int delete(int x) { printf("asked %d\\n", x); return ask(x); }
  void fail(void) { volatile char room[1 << 20]; room[0] = ask(0); __builtin_trap(); }
  __attribute__((visibility("hidden"))) int secret(void) { return 1; }
  int sum(int count, ...) { return count; }`;

function buildLibrary() {
  const made = project({ "my lib.c": SOURCE, "package.json": '{ "type": "module" }' });
  return {
    ...made,
    built: made.quern(["build", "my lib.c", TARGET, "--library", "-o", "my #1.js"]),
  };
}

test("Node calls a library with numbers, strings and arrays", () => {
  const { built, run } = buildLibrary();
  expect(built.stderr).toMatch(
    /my lib.c:\d+: 'sum' is left out of the library, since it takes variable/,
  );
  const script = `
    import * as lib from "./my %231.js";
    const bytes = new TextEncoder().encode("[abc]");
    lib.upper(bytes.subarray(1), 2);
    const numbers = Float64Array.of(1, 2);
    lib.scale(numbers, numbers, 2);
    lib.wasm.imports.env.ask = (x) => x + 1;
    const problem = (work) => { try { work(); } catch (error) { return error.message; } };
    for (let turn = 0; turn < 20; turn++) problem(lib.fail);
    const before = lib.wasm.memory.buffer.byteLength;
    for (let turn = 0; turn < 1000; turn++) lib.greet("x".repeat(10000));
    console.log(JSON.stringify([
      lib.isReady(true), lib.negate(1), String(lib.twice(-1)), lib.length("é"), lib.length(null),
      lib.rest("añ"), lib.rest(""), lib.greet("you"), new TextDecoder().decode(bytes), [...numbers],
      lib.delete(4), "secret" in lib, problem(lib.fail), problem(() => lib.scale(bytes, numbers, 1)),
      lib.wasm.memory.buffer.byteLength - before < 2e6, lib.length("y".repeat(5e7)),
    ]));`;
  const { stdout, stderr } = run(process.execPath, ["--input-type=module", "-e", script]);
  expect(stderr).toBe("");
  const [printed, results] = stdout.split("\n");
  expect(printed).toBe("asked 4");
  expect(JSON.parse(results)).toEqual([
    ...[true, 2 ** 32 - 1, "18446744073709551614", 2, 99, "ñ", null, "hello you", "[ABc]", [3, 6]],
    ...[
      5,
      false,
      "unreachable",
      "argument 1 of scale must be Float64Array, or an address",
      true,
      5e7,
    ],
  ]);
});

test("the declarations accept right calls and refuse wrong ones", () => {
  const { quern, run } = project({
    "lib.c": SOURCE,
    "use.mts": `
      import { greet, scale, twice, wasm } from "./lib.mjs";
      export const text: string | null = greet("you");
      export const wide: bigint = twice(1);
      scale(new Float64Array(1), wasm.malloc(8), 1);
      // @ts-expect-error
      scale(new Float32Array(1), null, 1);`,
  });
  quern(`build lib.c ${TARGET} --library -o lib.mjs`);
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "use.mts"];
  expect(run(join(ROOT, "node_modules/.bin/tsc"), flags)).toMatchObject({ status: 0, stdout: "" });
});

test("the API returns a library's files", () => {
  const files = { "lib.c": "int next(int x) { return x + 1; }" };
  const { output, libraryFiles } = build({
    inputs: ["lib.c"],
    files,
    target: "wasm32-wasi",
    library: "lib.js",
  });
  expect(Object.keys(libraryFiles)).toEqual(["lib.js", "lib.wasm", "lib.d.ts"]);
  expect(libraryFiles["lib.wasm"]).toBe(output);
  expect(new TextDecoder().decode(libraryFiles["lib.d.ts"])).toContain("(x: number): number;");
  expect(existsSync("lib.js")).toBe(false);
});

test.each([
  ["build lib.c --library", "--library needs --target wasm32-wasi"],
  [`build lib.c ${TARGET} --library -o lib.wasm`, "an output that ends in .js or .mjs"],
  [`build lib.c ${TARGET} --library`, "the library has no functions"],
])("a library that cannot be made leaves nothing: %s", (command, message) => {
  const { quern, folder } = project({ "lib.c": "int x;" });
  expect(quern(command)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  expect(readdirSync(folder)).toEqual(["lib.c"]);
});

const ZLIB = join(ROOT, ".cache/inputs/zlib");
const PAGE = `<!doctype html><output></output><script type="module">
  import { compress, compressBound, uncompress, zlibVersion } from "./zlib.js";
  const text = "the quick brown fox ".repeat(1000);
  const packed = new Uint8Array(compressBound(text.length));
  const size = Uint32Array.of(packed.length);
  compress(packed, size, text, text.length);
  const back = new Uint8Array(text.length);
  uncompress(back, Uint32Array.of(back.length), packed, size[0]);
  const isSame = new TextDecoder().decode(back) === text;
  document.querySelector("output").textContent = JSON.stringify([zlibVersion(), isSame, [...packed.subarray(0, size[0])]]);
</script>`;

describeWith(["chromium", "wasm-validate"], "a library in a browser", () => {
  test.runIf(existsSync(ZLIB) || process.env.CI)("a page compresses with zlib", async () => {
    const { quern, folder, path } = project({ "index.html": PAGE });
    const names =
      "adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil".split(" ");
    const inputs = ["zlib.h", ...names.map((name) => `${name}.c`)].map((name) => join(ZLIB, name));
    expect(quern(["build", ...inputs, TARGET, "--library", "-o", "zlib.js"]).status).toBe(0);
    validate(path("zlib.wasm"));
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(`${await serveFolder(folder)}/index.html`);
    const [version, isSame, packed] = JSON.parse(
      await page.locator("output:not(:empty)").textContent(),
    );
    expect([version, isSame]).toEqual(["1.2.13", true]);
    expect(inflateSync(Uint8Array.from(packed)).toString()).toBe(
      "the quick brown fox ".repeat(1000),
    );
  });
});
