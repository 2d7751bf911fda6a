// The smallest build, where start-up is nearly the whole cost, beside Node doing nothing.

import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, mustExecute } from "../execute.ts";
import { bestTimes, type Options, printRatios, printTable } from "../section.ts";
import { QUERN } from "../targets.ts";

const SOURCE = '#include <stdio.h>\nint main(void) { printf("hello, %d\\n", 42); return 0; }\n';

/** These timings are short and so noisier, but cheap to repeat. */
const EXTRA_REPEATS = 5;

export async function hello({ contenders, subject, runs, wants }: Options): Promise<void> {
  if (!wants("hello")) return;
  const builders = contenders.map(({ name, command }) => ({ name, command }));
  if (subject.isQuern)
    builders.push({ name: "quern build", command: [QUERN, "build", ...subject.flags] });
  const names = builders.map(({ name }) => name);

  await inScratchFolder(async (cwd) => {
    writeFileSync(join(cwd, "hello.c"), SOURCE);
    const outputs = builders.map((_, index) => join(cwd, `hello-${index}`));
    const builds = builders.map(({ command }, index) => [
      ...command,
      "hello.c",
      "-o",
      outputs[index],
    ]);
    const tasks = [[process.execPath, "-e", "0"], ...builds].map(
      (command) => async (): Promise<number> =>
        (await mustExecute(command, { cwd })).seconds * 1000,
    );
    const figures = await bestTimes(Math.max(runs, 1) * EXTRA_REPEATS, tasks);
    for (const [index, output] of outputs.entries()) {
      const { stdout } = await mustExecute([output], { cwd });
      if (stdout !== "hello, 42\n") throw new Error(`${names[index]}'s hello printed ${stdout}`);
    }
    printRatios("Build, wall ms", ["node -e 0", ...names], [{ name: "hello", figures }]);
    const sizes = outputs.map((output) => String(statSync(output).size));
    printTable([
      ["File, bytes", ...names],
      ["hello", ...sizes],
    ]);
  });
}
