// The time from an edit to its diagnostics, beside clangd, in real files with system headers.

import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { Editor } from "../editor.ts";
import { inScratchFolder } from "../execute.ts";
import { type Options, printRatios, type Row } from "../section.ts";
import { QUERN } from "../targets.ts";

const SERVERS: Record<string, string[]> = {
  clangd: ["clangd-19", "--background-index=false", "--clang-tidy=false"],
  quern: [QUERN, "lsp"],
};
/** Of about 5,000 lines each. */
const FILES = [
  ["libpng", "pngrtran.c"],
  ["git", "apply.c"],
] as const;
const EDITS_FOR_EACH_RUN = 5;
/** As between words, so that no server is still busy with the edit before. */
const PAUSE_MILLISECONDS = 1000;

/** The time to the first diagnostics, and the median time after an edit. */
async function timeServer(command: string[], path: string, edits: number): Promise<number[]> {
  return inScratchFolder(async (folder) => {
    const name = basename(path);
    const text = readFileSync(path, "utf8");
    const words = ["cc", "-Wall", "-I", dirname(path), "-c", name];
    writeFileSync(join(folder, name), text);
    writeFileSync(join(folder, "pnglibconf.h"), '#include "scripts/pnglibconf.h.prebuilt"\n');
    const commands = [{ directory: folder, file: name, arguments: [...words, "-I."] }];
    writeFileSync(join(folder, "compile_commands.json"), JSON.stringify(commands));

    const times: number[] = [];
    let start = performance.now();
    const editor = await new Editor(command, folder).start();
    for (let edit = 0; edit <= edits; edit++) {
      const shown = await editor.type(
        name,
        `${text}\nint edited(void) { return never_declared_${edit}; }\n`,
      );
      times.push(performance.now() - start);
      const errors = shown.filter(({ severity }) => severity === 1).map(({ message }) => message);
      if (errors.length !== 1 || !String(errors[0]).includes(`never_declared_${edit}`))
        throw new Error(`${command[0]} said of ${name}: ${errors.join("; ")}`);
      await sleep(PAUSE_MILLISECONDS);
      start = performance.now();
    }
    await editor.stop();
    return [times[0], times.slice(1).sort((first, second) => first - second)[edits >> 1]];
  });
}

export async function lsp({ runs, wants }: Options): Promise<void> {
  const opened: Row[] = [];
  const edited: Row[] = [];
  for (const [input, name] of FILES.filter(([each]) => wants(each))) {
    const path = join(requireInput(input), name);
    const times: number[][] = [];
    for (const command of Object.values(SERVERS))
      times.push(await timeServer(command, path, Math.max(runs, 1) * EDITS_FOR_EACH_RUN));
    opened.push({ name, figures: times.map(([first]) => first) });
    edited.push({ name, figures: times.map(([, median]) => median) });
  }
  printRatios("Start and open, ms", Object.keys(SERVERS), opened);
  printRatios("Edit, median ms", Object.keys(SERVERS), edited);
}
