import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../support/oracles.ts";
import { buildScript } from "../../support/scripts.ts";

const KINDS = ["objects", "arrays", "buffers"];
const FITS = { status: 0, stdout: "start\nfull\n", stderr: "" };
const EXHAUSTED = {
  status: 134,
  stdout: "start\n",
  stderr: "FATAL ERROR: JavaScript heap out of memory\n",
};
const LIMIT = `${64 << 20}\n`;

const CONTAINERS = {
  "version 2": { "proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": LIMIT },
  "version 2, on a group above": {
    "proc/self/cgroup": "0::/system.slice/app.service\n",
    "sys/fs/cgroup/system.slice/app.service/memory.max": "max\n",
    "sys/fs/cgroup/system.slice/memory.max": LIMIT,
  },
  "version 1": {
    "proc/self/cgroup": "5:cpu:/other\n4:memory:/job\n0::/\n",
    "sys/fs/cgroup/memory/job/memory.limit_in_bytes": LIMIT,
    "sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
  },
  "version 1, mounted at its own group": {
    "proc/self/cgroup": "4:memory:/docker/0123abcd\n",
    "sys/fs/cgroup/memory/memory.limit_in_bytes": LIMIT,
  },
};

function systemWith(files) {
  const root = scratchFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return { QUERN_SYSTEM_ROOT: root };
}

describe.each(["gc", "rc"])("with --memory %s", (mode) => {
  const build = () =>
    buildScript(join(import.meta.dirname, "scripts/hoard.js"), ["--memory", mode]);

  test("the heap is bounded as the user or the container says", () => {
    const program = build();
    const run = (kind, megabytes, env) => {
      const { status, stdout, stderr } = spawnSync(program, [kind, megabytes], { env });
      return { status, stdout: String(stdout), stderr: String(stderr) };
    };
    for (const kind of KINDS) {
      expect(run(kind, 12, { QUERN_MAX_HEAP: "24" }), kind).toEqual(FITS);
      expect(run(kind, 60, { QUERN_MAX_HEAP: "24" }), kind).toEqual(EXHAUSTED);
    }
    for (const [name, files] of Object.entries(CONTAINERS)) {
      expect(run("arrays", 24, systemWith(files)), name).toEqual(FITS);
      expect(run("arrays", 64, systemWith(files)), name).toEqual(EXHAUSTED);
    }
    const small = systemWith(CONTAINERS["version 2"]);
    expect(run("arrays", 64, { ...small, QUERN_MAX_HEAP: "100" })).toEqual(FITS);
    expect(run("arrays", 64, systemWith({}))).toEqual(FITS);
    expect(run("arrays", 1, { QUERN_MAX_HEAP: "lots" })).toMatchObject({
      status: 134,
      stderr: "FATAL ERROR: QUERN_MAX_HEAP must be a number of megabytes\n",
    });
  });

  test("memory goes back to the system while the program waits", async () => {
    const program = build();
    const watch = async (kind) => {
      const child = spawn(program, [kind, "100", "idle"]);
      onTestFinished(() => child.kill());
      const megabytes = (field) => {
        const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
        return new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1] / 1024;
      };
      const patience = { timeout: 30_000 };
      await expect.poll(() => megabytes("VmHWM"), patience).toBeGreaterThan(80);
      // `malloc` keeps up to 32 MB of what has been freed.
      await expect
        .poll(() => megabytes("VmRSS"), patience)
        .toBeLessThan(kind === "buffers" ? 40 : 16);
    };
    await Promise.all(KINDS.map(watch));
  });
});
