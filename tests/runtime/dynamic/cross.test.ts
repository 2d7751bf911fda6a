// The dynamic linker and `quern load` on the other CPUs.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CROSS_TARGETS, WASM } from "../../../bench/targets.ts";
import { describeTargets } from "../../libc/programs.ts";
import { program, USER_OUTPUT } from "../../link/workspace.ts";
import { project } from "../../support/quern.ts";

const own = (name) => readFileSync(join(import.meta.dirname, name));

function workspace(target) {
  const { quern, run } = project({
    "library.c": program("library.c"),
    "user.c": program("user.c"),
    "everyday.c": program("everyday.c"),
    "plugin.c": own("plugin.c"),
    "host.c": own("host.c"),
  });
  const succeeded = { status: 0, stderr: "" };
  const cc = (line) =>
    expect(quern(`cc --libc=bundled --target=${target.name} -w ${line}`)).toMatchObject(succeeded);
  const peer = (line) =>
    expect(run(target.peer[0], [...target.peer.slice(1), "-w", ...line.split(" ")])).toMatchObject(
      succeeded,
    );
  const start = (...command) => {
    const [launcher, ...args] = target.launch(command);
    return run(launcher, args);
  };
  return { quern, cc, peer, start };
}

describeTargets(
  "shared libraries",
  (target) => {
    test("a program shares with its library, bound lazily or at once", () => {
      const { cc, start, quern } = workspace(target);
      cc("-shared -fPIC -fsemantic-interposition library.c -o libown.so");
      for (const flags of ["-fno-pie -no-pie", "-Wl,-z,now", "-O2"]) {
        cc(`user.c ${flags} -L. -lown -o user`);
        expect(start("./user"), flags).toMatchObject({ status: 0, stdout: USER_OUTPUT });
      }
      expect(quern("load --trace user")).toMatchObject({
        stdout: USER_OUTPUT,
        stderr: expect.stringMatching(/bind bump .* at its first call/),
      });
    });

    test("a library may come from clang", () => {
      const { cc, peer, start } = workspace(target);
      peer("-shared -fPIC -nostdlib library.c -o libown.so");
      cc("user.c -L. -lown -o user");
      expect(start("./user")).toMatchObject({ status: 0, stdout: USER_OUTPUT });
    });

    test("dlopen loads a library with its needs, for threads old and new", () => {
      const { cc, start } = workspace(target);
      cc("-shared -fPIC library.c -o libown.so");
      cc("-shared -fPIC -O2 plugin.c -L. -lown -o plugin.so");
      cc("-rdynamic host.c -o host");
      expect(start("./host", "word").stdout).toBe(
        "constructed with 2 word\n44 44 46 42\n123456 0.5\n141.25\nmix 1 1\n0 1 1 1\n42\ndestroyed\n",
      );
    });

    test("quern load runs static programs on either libc", () => {
      const { cc, peer, quern } = workspace(target);
      cc("-static everyday.c -o bundled");
      cc("-static --libc=system everyday.c -lm -o ours");
      peer("-static everyday.c -lm -o theirs");
      for (const name of ["bundled", "ours", "theirs"]) {
        expect(quern(["load", name]).stdout, name).toBe(program("everyday.txt"));
      }
    });
  },
  CROSS_TARGETS.filter((target) => target !== WASM),
);
