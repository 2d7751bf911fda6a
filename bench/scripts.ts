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

/** An npm package's own module, unedited, with a text for it to work on. */
function library(name: string, module: string, texts: [input: string, file: string][]): Script {
  const prepare = (folder: string): string => {
    const text = texts.map(([input, file]) =>
      readFileSync(join(requireInput(input), file), "utf8"),
    );
    writeFileSync(join(folder, "text.mjs"), `export default ${JSON.stringify(text.join("\n"))};\n`);
    copyFileSync(join(requireInput(name), module), join(folder, "library.mjs"));
    copyFileSync(join(HERE, `untyped/${name}.mjs`), join(folder, "main.mjs"));
    return join(folder, "main.mjs");
  };
  return { name, prepare };
}

function octane(name: string): Script {
  const prepare = (folder: string): string => {
    const own = ["base.js", `${name}.js`].map((file) =>
      join(requireInput("octane"), "lib/octane", file),
    );
    const parts = [...own, join(HERE, "untyped/octane.js")].map((path) =>
      readFileSync(path, "utf8"),
    );
    writeFileSync(join(folder, "main.cjs"), parts.join("\n"));
    return join(folder, "main.cjs");
  };
  return { name, prepare };
}

export const UNTYPED_SCRIPTS: Script[] = [
  library("acorn", "dist/acorn.mjs", [["acorn", "dist/acorn.mjs"]]),
  library("marked", "lib/marked.esm.js", [
    ["marked", "README.md"],
    ["acorn", "README.md"],
    ["acorn", "CHANGELOG.md"],
  ]),
  ...["richards", "deltablue", "raytrace", "splay"].map(octane),
];
