// The TypeScript and JavaScript programs that are measured, each written out into a folder.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { requireInput } from "../scripts/inputs/catalogue.ts";

export interface Script {
  name: string;
  /** Writes any files that it needs, and gives the path of its entry. */
  prepare(folder: string): string;
}

const HERE = import.meta.dirname;

export const TYPED_SCRIPTS: Script[] = [
  ...readdirSync(join(HERE, "typescript"))
    .filter((file) => file !== "words.ts")
    .map((file) => join(HERE, "typescript", file)),
  join(HERE, "../examples/b-tree.ts"),
  join(HERE, "../examples/routes.ts"),
].map((path) => ({ name: basename(path, ".ts"), prepare: () => path }));

/** One that also comes with other input, to record a profile on. */
export interface TrainableScript extends Script {
  prepareTraining(folder: string): string;
}

type Texts = [input: string, file: string][];

/** An npm package's own module, unedited, with a text for it to work on. */
function library(name: string, module: string, measured: Texts, training: Texts): TrainableScript {
  const prepareWith = (texts: Texts, folder: string, adapt = (main: string) => main): string => {
    const text = texts.map(([input, file]) =>
      readFileSync(join(requireInput(input), file), "utf8"),
    );
    writeFileSync(join(folder, "text.mjs"), `export default ${JSON.stringify(text.join("\n"))};\n`);
    copyFileSync(join(requireInput(name), module), join(folder, "library.mjs"));
    const main = readFileSync(join(HERE, `untyped/${name}.mjs`), "utf8");
    writeFileSync(join(folder, "main.mjs"), adapt(main));
    return join(folder, "main.mjs");
  };
  return {
    name,
    prepare: (folder) => prepareWith(measured, folder),
    prepareTraining: (folder) =>
      prepareWith(training, folder, (main) => replaced(main, [[/round < \d+/, "round < 6"]])),
  };
}

type Changes = [from: string | RegExp, to: string][];

function replaced(text: string, changes: Changes): string {
  return changes.reduce((result, [from, to]) => {
    const changed = result.replace(from, to);
    if (changed === result) throw new Error(`the program has no ${from}`);
    return changed;
  }, text);
}

/** Octane's programs read nothing, so their input is the constants that set their problems. */
function octane(name: string, training: Changes): TrainableScript {
  const prepareWith = (changes: Changes, folder: string): string => {
    const own = ["base.js", `${name}.js`].map((file) =>
      join(requireInput("octane"), "lib/octane", file),
    );
    const parts = [...own, join(HERE, "untyped/octane.js")].map((path) =>
      readFileSync(path, "utf8"),
    );
    writeFileSync(join(folder, "main.cjs"), replaced(parts.join("\n"), changes));
    return join(folder, "main.cjs");
  };
  return {
    name,
    prepare: (folder) => prepareWith([], folder),
    prepareTraining: (folder) =>
      prepareWith([...training, ["ROUNDS[benchmark.name]", "10"]], folder),
  };
}

export const UNTYPED_SCRIPTS: TrainableScript[] = [
  library(
    "acorn",
    "dist/acorn.mjs",
    [["acorn", "dist/acorn.mjs"]],
    [
      ["marked", "lib/marked.esm.js"],
      ["octane", "lib/octane/deltablue.js"],
    ],
  ),
  library(
    "marked",
    "lib/marked.esm.js",
    [
      ["marked", "README.md"],
      ["acorn", "README.md"],
      ["acorn", "CHANGELOG.md"],
    ],
    [
      ["cjson", "README.md"],
      ["zstd", "README.md"],
    ],
  ),
  octane("richards", [
    ["COUNT = 1000", "COUNT = 10000"],
    ["QUEUE_COUNT = 2322", "QUEUE_COUNT = 23246"],
    ["HOLD_COUNT = 928", "HOLD_COUNT = 9297"],
  ]),
  octane("deltablue", [
    ["chainTest(100)", "chainTest(37)"],
    ["projectionTest(100)", "projectionTest(61)"],
  ]),
  octane("raytrace", [
    ["Vector(0, 0, -15)", "Vector(1, 2, -12)"],
    ["Vector(-1.5, 1.5, 2)", "Vector(-0.5, 2.5, 3)"],
    ["checkNumber !== 2321", "checkNumber !== 2580"],
  ]),
  octane("splay", [
    ["seed = 49734321", "seed = 1234567"],
    ["kSplayTreeSize = 8000", "kSplayTreeSize = 3000"],
  ]),
];
