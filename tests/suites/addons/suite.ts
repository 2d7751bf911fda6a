// Add-ons from npm, built with no compiler or binutils on the PATH, beside their authors' builds.

import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { requireInput } from "../../../scripts/inputs/catalogue.ts";
import { toolchainFreePath } from "../../support/toolchain-free-path.ts";
import { type Case, type Suite, Verdict } from "../case.ts";

const QUERN = join(import.meta.dirname, "../../../bin/quern");
const EXERCISE = join(import.meta.dirname, "exercise.cjs");

function packageCase(name: string, source: string): Case {
  return {
    name,
    async run(trial) {
      const folder = requireInput(name);
      const prebuilds = join(folder, "prebuilds/linux-x64");
      const prebuilt = join(prebuilds, readdirSync(prebuilds)[0]);
      const PATH = toolchainFreePath(join(trial.folder, "path"));
      const flags = [...trial.flags, "-std=c99", "--addon", "-o", "built.node"];
      await trial.run(["env", `PATH=${PATH}`, QUERN, "build", join(folder, source), ...flags]);
      rmSync(PATH, { recursive: true });
      const resultsOf = (addon: string) => trial.run([process.execPath, EXERCISE, name, addon]);
      if ((await resultsOf("built.node")) !== (await resultsOf(prebuilt)))
        throw new Verdict("wrong result", "differs from the prebuilt add-on");
    },
  };
}

export const addons: Suite = {
  cases: () => [
    packageCase("bufferutil", "src/bufferutil.c"),
    packageCase("utf-8-validate", "src/validation.c"),
  ],
};
