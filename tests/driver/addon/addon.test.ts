import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { describeWith } from "../../support/oracles.ts";
import { project, ROOT } from "../../support/quern.ts";

const { build } = await import(join(ROOT, "dist/quern.cjs"));
const HOST_SOURCE = join(import.meta.dirname, "host.c");
const PROBED = "threads 8000 2005 5 4 4\nmalloc (nil) Cannot allocate memory\nset own 1 1 1.414\n";
const WITH_VARIABLE = { env: { ...process.env, PROBE: "set" } };

function withProbe(options = {}) {
  const inputs = [join(import.meta.dirname, "probe.c")];
  return project({ "probe.node": build({ inputs, addon: true, ...options }).output });
}

function expectToRun({ run, path }, program, args, stdout) {
  expect(run(program, args, WITH_VARIABLE)).toEqual({ status: 0, stdout, stderr: "" });
  expect(readFileSync(path("left-open.txt"), "utf8")).toBe("never closed");
}

describe("an add-on", () => {
  test.each(["bundled", "system"])("shares Node's process, on the %s libc", (libc) => {
    const script = `const { probe, work } = require("./probe.node");
      console.log("first");
      probe();
      console.log(process.env.PROBE);
      Promise.all([work(), work(), work(), work()]).then((all) => console.log(Math.max(...all)));`;
    const expected = `first\n${PROBED}changed\n16000\nat exit\n`;
    expectToRun(withProbe({ libc }), process.execPath, ["-e", script], expected);
  });

  test.each([
    ["int f(void) { return 1; }", {}, /starts with NAPI_MODULE/],
    ["NAPI_MODULE_INIT() { return napi_create_nothing(); }", {}, /Node-API has no such function/],
    ["NAPI_MODULE_INIT() { pthread_cancel(0); }", {}, /undefined reference to 'pthread_cancel'/],
    ["", { target: "wasm32-wasi" }, /use --library/],
    ["", { flags: ["--checked"] }, /cannot hold the checks/],
  ])("is refused: %s %j", (source, options, message) => {
    const files = { "a.c": `#include <node_api.h>\n${source}` };
    expect(() => build({ inputs: ["a.c"], files, addon: true, ...options })).toThrow(message);
  });

  test("and its fallback give the example package the same results", () => {
    const { folder, path, run, quern } = project();
    cpSync(join(ROOT, "examples/addon"), folder, { recursive: true });
    mkdirSync(path("node_modules"));
    symlinkSync(ROOT, path("node_modules/quern"));
    expect(run(process.execPath, ["build.js"])).toMatchObject({ status: 0, stderr: "" });
    const use = `const { adler32, engine } = await import("./index.js");
      console.log(engine, adler32(Buffer.from("Wikipedia")).toString(16), adler32(new Uint8Array(0)));`;
    const on = (platform) => {
      const script = `Object.defineProperty(process, "platform", { value: "${platform}" }); ${use}`;
      return run(process.execPath, ["--input-type=module", "-e", script]).stdout;
    };
    expect(on("linux")).toBe("native 11e60398 1\n");
    expect(on("darwin")).toBe("wasm 11e60398 1\n");
    expect(quern("build binding.c adler32.c --addon").status).toBe(0);
    expect(readFileSync(path("binding.node"))).toEqual(
      readFileSync(path(`built/${process.arch}.node`)),
    );
  });
});

describeWith(["musl-gcc", "qemu-aarch64", "qemu-riscv64"], "the same add-on", () => {
  const expected = `${PROBED}changed\nat exit\n`;

  test("loads on musl", () => {
    const folder = withProbe();
    expect(folder.run("musl-gcc", [HOST_SOURCE, "-o", "host"]).status).toBe(0);
    expectToRun(folder, "./host", [], expected);
  });

  test.each(["aarch64", "riscv64"])("loads on glibc for %s", (cpu) => {
    const target = `${cpu}-linux`;
    const folder = withProbe({ target });
    const { output } = build({ inputs: [HOST_SOURCE], target, libc: "system" });
    writeFileSync(folder.path("host"), output, { mode: 0o755 });
    expectToRun(folder, `qemu-${cpu}`, ["-L", `/usr/${cpu}-linux-gnu`, "./host"], expected);
  });
});
