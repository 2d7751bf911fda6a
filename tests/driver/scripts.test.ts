import { readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { describeWith } from "../support/oracles.ts";
import { project } from "../support/quern.ts";

const HELLO = 'const who: string = "world";\nconsole.log("hello, " + who);\n';

describe("building a script", () => {
  test.each(["ts", "mts", "cts", "js", "mjs", "cjs"])(
    "app.%s becomes the program 'app'",
    (extension) => {
      const { quern, run } = project({ [`app.${extension}`]: 'console.log("built");' });
      expect(quern(`build app.${extension}`)).toMatchObject({ status: 0, stderr: "" });
      expect(run("./app").stdout).toBe("built\n");
    },
  );

  test("a file with a mark, CRLF and accents in a folder with spaces builds as a clean one does", () => {
    const { quern } = project({
      "my café/a b.ts": `\ufeff${HELLO.replaceAll("\n", "\r\n").trimEnd()}`,
    });
    expect(quern(["run", "my café/a b.ts"])).toEqual({
      status: 0,
      stdout: "hello, world\n",
      stderr: "",
    });
  });

  test("the same source gives the same bytes, on any number of threads", () => {
    const { quern, path } = project({ "a.ts": `${HELLO} console.log([1, 2].map((n) => n * 2));` });
    quern("build a.ts -o one --threads 1");
    quern("build a.ts -o two --threads 2");
    expect(readFileSync(path("one")).equals(readFileSync(path("two")))).toBe(true);
  });

  test("standard input can be the script", () => {
    expect(project().quern("run -x javascript -", { input: "console.log(6 * 7)" }).stdout).toBe(
      "42\n",
    );
  });

  test("global scripts run in order and share their names", () => {
    const { quern } = project({
      "a.js": "var one = 1; let two = 2;",
      "b.js": "console.log(this.one + two);",
    });
    expect(quern("run -x script a.js b.js").stdout).toBe("3\n");
  });

  test.each([
    ["lowered", /dynamic/],
    ["ir", /call @js\.print/],
    ["asm", /^js\.main:/m],
  ])("--emit %s shows the program without the runtime", (stage, pattern) => {
    const { stdout } = project({ "a.ts": HELLO }).quern(`build a.ts --emit ${stage}`);
    expect(stdout).toMatch(pattern);
    expect(stdout.split("\n").length).toBeLessThan(200);
  });

  test.each([
    ["build a.ts -o b.ts", "the output 'b.ts' would replace the input"],
    ["build a.ts --emit tokens", "a script has no 'tokens' form"],
    ["build a.ts -shared", "can only be built into an executable"],
    ["build missing.ts", "missing.ts: no such file"],
    ["build main.rs", "main.rs: only C, assembly, TypeScript and JavaScript"],
  ])("'%s' is refused", (command, message) => {
    const files = { "a.ts": 'import "./b.ts";', "b.ts": HELLO, "main.rs": "" };
    const { quern, path } = project(files);
    const { status, stderr } = quern(command);
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect(readFileSync(path("b.ts"), "utf8")).toBe(HELLO);
  });
});

describe("what an executable holds", () => {
  function build(source, ...flags) {
    const { quern, run, path } = project({ "a.js": source });
    expect(quern(["build", "a.js", ...flags]).stderr).toBe("");
    return {
      stdout: run("./a").stdout,
      bytes: readFileSync(path("a")),
      size: statSync(path("a")).size,
    };
  }

  test("hello is small", () => {
    expect(build('console.log("hello");').size).toBeLessThan(29_000);
  });

  test("printing primitives needs no inspector, unless there is a format", () => {
    const { stdout, bytes } = build('console.log("a", -0, 2n, null); console.log(1, "%s", true);');
    expect([stdout, bytes.includes("[Circular")]).toEqual(["a -0 2n null\n1 %s true\n", false]);
    expect(build('console.log("%s!", "a");').stdout).toBe("a!\n");
  });

  test("a built-in's method is there only if the program names it", () => {
    const { stdout, bytes } = build("console.log([3, 4].findLast((n) => n < 4));");
    expect([stdout, bytes.includes("copyWithin")]).toEqual(["3\n", false]);
  });

  test.each([
    ["a computed key", 'console.log(typeof []["copy" + ["With", "in"].join("")]);', "function\n"],
    ["reflection", "console.log(Object.getOwnPropertyNames(Math).length);", "43\n"],
    ["enumeration", "console.log(Object.keys({ ...console }).length > 10);", "true\n"],
    [
      "the global object",
      'console.log(typeof globalThis[["Weak", "Set"].join("")]);',
      "function\n",
    ],
  ])("%s finds what the program never names", (_, source, expected) => {
    expect(build(source).stdout).toBe(expected);
  });

  test("a program that can reach every built-in is under 3 MB", () => {
    expect(build("console.log(Reflect.ownKeys(globalThis).length);").size).toBeLessThan(3_000_000);
  });

  test("only -g keeps the symbols", () => {
    const hasSymbols = (...flags) => build('console.log("a");', ...flags).bytes.includes("js.main");
    expect([hasSymbols(), hasSymbols("-g")]).toEqual([false, true]);
  });
});

describeWith(["qemu-aarch64", "qemu-riscv64"], "other targets", () => {
  const source = `const counts = new Map<string, number>();
    for (let n = 0; n < 200000; n++) counts.set("k" + (n % 7), n / 4);
    try { (null as any).x; } catch (error) { console.log(error instanceof TypeError, counts.get("k3")); }`;

  test.each(["aarch64-linux", "riscv64-linux", "wasm32-wasi"])(
    "%s allocates, collects and throws",
    (target) => {
      const { stdout, stderr } = project({ "a.ts": source }).quern(`run a.ts --target ${target}`);
      expect(stdout + stderr).toBe("true 49998.25\n");
    },
  );
});

test("a script can use the system's C library, and its variables", () => {
  const { quern } = project({ "main.js": "console.log(process.env.WORD);" });
  const env = { ...process.env, WORD: "shared" };
  expect(quern("run main.js --libc system", { env })).toMatchObject({ stdout: "shared\n" });
});
