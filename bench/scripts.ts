// The TypeScript and JavaScript programs that are measured, each written out into a folder.

import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { requireInput } from "../scripts/inputs/catalogue.ts";

export interface Script {
  name: string;
  /** Writes any files that it needs, and gives the path of its entry. */
  prepare(folder: string): string;
}

const HERE = import.meta.dirname;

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
      prepareWith(training, folder, (main) => replaced(main, [FEW_ROUNDS])),
  };
}

type Changes = [from: string | RegExp, to: string][];

const FEW_ROUNDS: Changes[number] = [/round < \d+/, "round < 6"];

function replaced(text: string, changes: Changes): string {
  return changes.reduce((result, [from, to]) => {
    const changed = result.replace(from, to);
    if (changed === result) throw new Error(`the program has no ${from}`);
    return changed;
  }, text);
}

/** A driver from bench/packages, beside the `node_modules` of an input. */
function driven(file: string, input: string): TrainableScript {
  const prepareWith = (changes: Changes, folder: string): string => {
    const text = readFileSync(join(HERE, "packages", file), "utf8");
    const entry = join(folder, `main${extname(file)}`);
    symlinkSync(join(requireInput(input), "node_modules"), join(folder, "node_modules"));
    writeFileSync(entry, replaced(text, changes).replace('from "../', `from "${HERE}/`));
    return entry;
  };
  return {
    name: basename(file, extname(file)),
    prepare: (folder) => prepareWith([], folder),
    prepareTraining: (folder) => prepareWith([FEW_ROUNDS, [/(make\w+)\(1,/, "$1(2,"]], folder),
  };
}

function filesIn(folder: string, extension: string): string[] {
  return readdirSync(join(HERE, folder)).filter((file) => file.endsWith(extension));
}

export const OWN_TYPED_SCRIPTS: Script[] = [
  ...filesIn("typescript", ".ts")
    .filter((file) => file !== "words.ts")
    .map((file) => join(HERE, "typescript", file)),
  join(HERE, "../examples/b-tree.ts"),
  join(HERE, "../examples/routes.ts"),
].map((path) => ({ name: basename(path, ".ts"), prepare: () => path }));

export const TYPED_SCRIPTS: Script[] = [
  ...OWN_TYPED_SCRIPTS,
  ...filesIn("packages", ".ts").map((file) => driven(file, "typed-packages")),
];

/** What a program needs if its top-level variables are not those of the global object. */
const AS_MODULE: Record<string, Changes> = {
  pdfjs: [["var PDFJS = {};", "var PDFJS = (PdfJS_window.PDFJS = {});"]],
};

/**
 * Octane's programs read nothing, so their input is the constants that set their problems. One that
 * checks its results against fixed answers is trained on fewer rounds of the same problem.
 */
function octane(name: string, training: Changes = [], ...parts: string[]): TrainableScript {
  const prepareWith = (changes: Changes, folder: string): string => {
    const own = ["base", name, ...parts].map((file) =>
      join(requireInput("octane"), "lib/octane", `${file}.js`),
    );
    const texts = [...own, join(HERE, "untyped/octane.js")].map((path) =>
      readFileSync(path, "utf8"),
    );
    const text = replaced(texts.join("\n"), [...(AS_MODULE[name] ?? []), ...changes]);
    writeFileSync(join(folder, "main.cjs"), text);
    return join(folder, "main.cjs");
  };
  return {
    name,
    prepare: (folder) => prepareWith([], folder),
    prepareTraining: (folder) =>
      prepareWith([...training, ["ROUNDS[benchmark.name]", "$& / 10"]], folder),
  };
}

export const PACKAGE_SCRIPTS: TrainableScript[] = [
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
  ...filesIn("packages", ".mjs").map((file) => driven(file, "packages")),
];

/** All but CodeLoad, Gameboy and zlib, which generate code. */
export const OCTANE_SCRIPTS: TrainableScript[] = [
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
  ...["crypto", "earley-boyer", "regexp", "navier-stokes", "box2d", "pdfjs", "mandreel"].map(
    (name) => octane(name),
  ),
  octane("typescript", [], "typescript-input", "typescript-compiler"),
];

export const UNTYPED_SCRIPTS = [...PACKAGE_SCRIPTS, ...OCTANE_SCRIPTS];
