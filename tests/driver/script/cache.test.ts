import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { expect, test } from "vitest";
import { project, QUERN } from "../../support/quern.ts";

const FILES = {
  "main.ts": 'import { Size, twice } from "./lib"; console.log(twice(Size.Large));',
  "lib/index.ts": "export enum Size { Large = 3 } export const twice = (n: number) => n * 2;",
};

function cached(files = FILES) {
  const { path, run, quern, folder } = project(files);
  const envWith = (more) => ({ ...process.env, QUERN_CACHE: path("cache"), ...more });
  const entries = () => readdirSync(path("cache")).filter((name) => name !== "quern-tally");
  /** Gives how many entries the build added or replaced, and what the program prints. */
  const build = (flags = "", env = {}) => {
    const stamp = (name) => `${name} ${statSync(path(`cache/${name}`)).ino}`;
    const stamps = () => (existsSync(path("cache")) ? entries().map(stamp) : []);
    const before = stamps();
    const { status, stderr } = quern(`build main.ts ${flags}`.trim(), { env: envWith(env) });
    expect(status, stderr).toBe(0);
    const written = stamps().filter((entry) => !before.includes(entry)).length;
    return { written, stderr, stdout: run("./main").stdout, bytes: readFileSync(path("main")) };
  };
  return { path, folder, quern, build, entries, envWith };
}

test("a build is done again only if its flags, a file or the way to a file has changed", () => {
  const { build, path } = cached({
    ...FILES,
    "main.ts": `${FILES["main.ts"]} if (Math.random() > 1) eval(String(1));`,
  });
  const first = build();
  expect(first.stderr).toMatch(/-Weval/);
  const second = build();
  expect(second).toMatchObject({ written: 0, stderr: first.stderr });
  expect(second.bytes.equals(first.bytes)).toBe(true);
  expect(build("-O0").written).toBeGreaterThan(0);
  writeFileSync(path("lib.ts"), FILES["lib/index.ts"].replace("* 2", "* 5"));
  expect(build().stdout).toMatch(/^15\n/);
});

test("at -O1 an edit compiles only the files whose code it changes, to the same bytes", () => {
  const { build, path } = cached({
    ...FILES,
    "main.ts": `import "./other"; ${FILES["main.ts"]}`,
    "other.ts": 'console.log(new Error().stack.split("\\n")[1].replace(/.*other/, ""));',
  });
  const WHOLE_BUILD = 2;
  expect(build("-O1").stdout).toMatch(/^\.ts:1:13\)?\n6\n$/);
  writeFileSync(path("other.ts"), `\n${readFileSync(path("other.ts"))}`);
  expect(build("-O1").written).toBe(WHOLE_BUILD + 1);
  // The member's value is part of the code of the file that names it.
  writeFileSync(path("lib/index.ts"), FILES["lib/index.ts"].replace("3", "4"));
  const rebuilt = build("-O1");
  expect(rebuilt.written).toBe(WHOLE_BUILD + 2);
  expect(rebuilt.stdout).toMatch(/^\.ts:2:13\)?\n8\n$/);
  const uncached = build("-O1 --no-cache");
  expect(uncached.written).toBe(0);
  expect(uncached.bytes.equals(rebuilt.bytes)).toBe(true);
});

test("builds can share the cache at once, and damaged entries count as missing", async () => {
  const { build, path, folder, entries, envWith } = cached();
  const options = { cwd: folder, env: envWith({}) };
  const children = ["one", "two"].map((name) =>
    spawn(process.execPath, [QUERN, "build", "-O1", "main.ts", "-o", name], options),
  );
  await Promise.all(children.map((child) => once(child, "exit")));
  for (const [index, name] of entries().entries()) {
    const bytes = readFileSync(path(`cache/${name}`));
    bytes[bytes.length >> 1] ^= 1;
    if (index % 2 === 0) writeFileSync(path(`cache/${name}`), bytes);
    else truncateSync(path(`cache/${name}`), index * 9);
  }
  writeFileSync(path("cache/quern-tally"), "\0junk");
  const { bytes, stdout } = build("-O1");
  expect(stdout).toBe("6\n");
  for (const name of ["one", "two"]) expect(readFileSync(path(name)).equals(bytes)).toBe(true);
});

test("past its limit the cache drops its oldest entries, and nothing of anyone else's", () => {
  const { build, path, entries } = cached();
  mkdirSync(path("cache"));
  const old = `quern-${"0".repeat(64)}`;
  for (const name of [old, "notes.txt"]) writeFileSync(path(`cache/${name}`), Buffer.alloc(3e6));
  build("", { QUERN_CACHE_SIZE: "2" });
  expect(entries()).toHaveLength(3);
  expect(entries()).toContain("notes.txt");
  expect(entries()).not.toContain(old);
});

test("a cache that cannot be written is no error, but a limit that is no number is", () => {
  const { quern, path, envWith } = cached({ "main.ts": "console.log(1)" });
  const run = (env) => quern("run main.ts", { env: envWith(env) });
  expect(run({ QUERN_CACHE: path("main.ts/cache") })).toEqual({
    status: 0,
    stdout: "1\n",
    stderr: "",
  });
  expect(run({ QUERN_CACHE_SIZE: "lots" })).toMatchObject({
    status: 1,
    stderr: "quern: error: QUERN_CACHE_SIZE is 'lots', and must be a number of megabytes\n",
  });
});

test("imported C is compiled again only if it changes, or reads the clock", () => {
  const { build, path } = cached({
    "main.ts": 'import { answer } from "./a.c"; console.log(answer());',
    "a.c": '#include "a.h"\nint answer(void) { return ANSWER; }',
    "a.h": "#define ANSWER 42",
  });
  // A build that writes declarations is not kept as a whole, though its C is.
  expect(build()).toMatchObject({ written: 2, stdout: "42\n" });
  writeFileSync(path("main.ts"), `${readFileSync(path("main.ts"))} console.log(1);`);
  expect(build()).toMatchObject({ written: 2, stdout: "42\n1\n" });
  writeFileSync(path("a.h"), "#define ANSWER (int)sizeof __TIME__");
  expect(build("", { SOURCE_DATE_EPOCH: "" })).toMatchObject({ written: 0, stdout: "9\n1\n" });
});
