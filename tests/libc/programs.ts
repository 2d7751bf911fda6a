// Builds and runs the libc's test programs, on any target.

import { join } from "node:path";
import { HOST, TEST_TARGETS, WASM } from "../../bench/targets.ts";
import { describeWith, runTool, scratchFolder } from "../support/oracles.ts";
import { QUERN } from "../support/quern.ts";

export const SEED = process.env.LIBC_SEED ?? "1";

/** glibc on AArch64 stands in for WASI's peer: it has the same `long double`. */
const glibcTarget = (target) => (target === WASM ? TEST_TARGETS[1] : target);

/** A `describe` for each target, with the tools that its programs and its peer's need. */
export function describeTargets(name, body, targets = TEST_TARGETS) {
  for (const target of targets) {
    const { peer, launch } = glibcTarget(target);
    const tools = target === HOST ? ["gcc"] : ["gcc", peer[0], launch([])[0]];
    describeWith(tools, `${name} on ${target.name}`, () => body(target));
  }
}

/** Builds with `library`, "bundled" or "glibc", runs in an empty folder, and returns the output. */
export function outputOf(source, target, library, args = [], options = {}) {
  const cwd = scratchFolder();
  const executable = join(scratchFolder(), "program");
  const runsOn = library === "glibc" ? glibcTarget(target) : target;
  const [compiler, ...flags] =
    library === "glibc"
      ? [...runsOn.peer, "-w"]
      : [process.execPath, QUERN, "build", `--target=${target.name}`];
  if (target === WASM) flags.push("-DLIKE_WASI", "-fsigned-char");
  // Without built-ins, every call reaches the library.
  runTool(compiler, [
    ...flags,
    "-fno-builtin",
    join(import.meta.dirname, source),
    "-o",
    executable,
    "-lm",
  ]);
  const [program, ...rest] = [...(options.launcher ?? []), ...runsOn.launch([executable, ...args])];
  return runTool(program, rest, { cwd, encoding: options.encoding ?? "latin1", timeout: 100_000 });
}
