import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { TOOLS } from "../../src/cli/tools.ts";
import { NATIVE_COMMANDS } from "../../src/host/native-layout.ts";
import { nodeSystem } from "../../src/host/node-system-name.ts";
import { project, ROOT } from "../support/quern.ts";

const STAND_IN = '#!/bin/sh\necho native "$@"\nexit 3\n';
const DIGEST = "0".repeat(64);
const FOLDER = "it's here";

/** The package as npm installs it, with a stand-in for the native executable. */
function installed(executable = STAND_IN) {
  const made = project({
    [`${FOLDER}/dist/native/${nodeSystem()}.${DIGEST}.br`]: brotliCompressSync(executable),
  });
  const inPackage = (name) => made.path(join(FOLDER, name));
  for (const name of [
    "bin",
    "dist/commands",
    "dist/commands.cjs",
    "dist/launch.cjs",
    "dist/quern.cjs",
  ])
    cpSync(join(ROOT, name), inPackage(name), { recursive: true });
  for (const name of ["quern", "quern-cc"]) {
    // A run in this repository may have rewritten it.
    const path = inPackage(`dist/commands/${name}`);
    writeFileSync(path, `#!/usr/bin/env node\n${readFileSync(path, "utf8").split("\n").at(-2)}\n`);
    symlinkSync(join(FOLDER, "dist/commands", name), made.path(name));
  }
  const withoutNode = (program, args) => made.run(program, args, { env: { PATH: "/none" } });
  return { ...made, inPackage, withoutNode };
}

test("the launchers know each command of the native executable", () => {
  expect(NATIVE_COMMANDS).toEqual([...TOOLS.keys()]);
  expect(readFileSync(join(ROOT, "bin/quern"), "utf8")).toContain(NATIVE_COMMANDS.join("|"));
});

describe.runIf(process.platform === "linux")("an installed command", () => {
  test("needs Node only for its first run", () => {
    const { run, withoutNode, inPackage } = installed();
    const expected = { status: 3, stdout: "native cc a b.c\n", stderr: "" };
    expect(run("./quern-cc", ["a b.c"])).toEqual(expected);
    expect(readdirSync(inPackage("dist/native"))).toEqual(["quern"]);
    expect(withoutNode("./quern-cc", ["a b.c"])).toEqual(expected);
    expect(withoutNode(`${FOLDER}/bin/quern-cc`, ["a b.c"])).toEqual(expected);
    expect(run(process.execPath, ["quern-cc", "a b.c"])).toEqual(expected);
  });

  test("leaves the other commands to Node", () => {
    const { run, withoutNode } = installed();
    run("./quern", ["build"]);
    expect(withoutNode("./quern", ["ar", "t"]).stdout).toBe("native ar t\n");
    expect(run("./quern", ["--version"]).stdout).toMatch(/^quern \d/);
  });

  test("goes on working when the package is moved", () => {
    const { run, path, withoutNode } = installed();
    run("./quern-cc");
    renameSync(path(FOLDER), path("moved"));
    expect(run("moved/dist/commands/quern-cc").stdout).toBe("native cc\n");
    expect(withoutNode("moved/dist/commands/quern-cc").stdout).toBe("native cc\n");
  });

  test("runs the JavaScript where there is no native executable", () => {
    const { run, inPackage } = installed();
    run("./quern-cc");
    rmSync(inPackage("dist/native"), { recursive: true });
    expect(run("./quern-cc", ["-dumpversion"]).stdout).toBe("12\n");
  });

  test("runs the JavaScript where the native executable cannot start", () => {
    const { run } = installed("#!/none\n");
    expect(run("./quern-cc", ["-dumpversion"]).stdout).toBe("12\n");
    expect(run("./quern-cc", ["-dumpversion"]).stdout).toBe("12\n");
  });

  test.skipIf(process.getuid?.() === 0)("unpacks into the cache if it is read-only", () => {
    const { run, path, inPackage } = installed();
    chmodSync(inPackage("dist/native"), 0o555);
    const env = { ...process.env, QUERN_CACHE: path("cache") };
    expect(run("./quern-cc", [], { env }).stdout).toBe("native cc\n");
    chmodSync(inPackage("dist/native"), 0o755);
    expect(existsSync(path(`cache/quern-${DIGEST}`))).toBe(true);
  });

  test("unpacks a file of the runtime when it is first wanted", () => {
    const { run, path, inPackage } = installed();
    const loader = `dist/runtime/${nodeSystem()}/load`;
    mkdirSync(inPackage(`dist/runtime/${nodeSystem()}`), { recursive: true });
    writeFileSync(inPackage(`${loader}.br`), brotliCompressSync(STAND_IN));
    writeFileSync(path("program"), "");
    expect(run("./quern", ["load", "program"]).stdout).toBe("native quiet program\n");
    expect(readFileSync(inPackage(loader), "utf8")).toBe(STAND_IN);
  });
});
