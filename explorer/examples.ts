/** The programs that the page offers. */
import { DEFAULT_SETTINGS, type Program, type Settings } from "../src/inspect/program.ts";
import type { StageName } from "./stages.ts";

/** By file name. The build of the page puts them in. */
declare const EXAMPLE_TEXTS: Readonly<Record<string, string>>;

export interface Example {
  readonly title: string;
  readonly program: Program;
  /** The view that shows it best, and the line to look at. */
  readonly stage: StageName;
  readonly line: number;
}

function example(
  title: string,
  names: string,
  stage: StageName,
  mark: string,
  settings: Partial<Settings> = {},
): Example {
  const files = names.split(" ").map((name) => ({ name, text: EXAMPLE_TEXTS[name] }));
  const program = { ...DEFAULT_SETTINGS, ...settings, files };
  return { title, program, stage, line: lineWith(program, mark) };
}

/** The first line of the first file that has some text. */
export function lineWith({ files }: Program, text: string): number {
  return files[0].text.split("\n").findIndex((line) => line.includes(text)) + 1;
}

export const EXAMPLES: readonly Example[] = [
  example("C: Collatz sequences", "collatz.c", "assembly", "n = NEXT(n)", { input: "300000\n" }),
  example("C: counting words", "word-count.c", "graph", "slot = (slot + 1)", {
    input: "It was the best of times, it was the worst of times,\nit was the age of wisdom\n",
  }),
  example("C: too few registers", "spills.c", "registers", "MIX(a, f"),
  example("C: several files", "calculator.c stack.c stack.h", "link", "pop() + pop()", {
    input: "3 4 + 6 *\n",
    flags: "-Wall -fno-lto",
  }),
  example("C: an allocator", "first-fit.c", "heap", "quern_heap_allocate"),
  example("TypeScript: inferred types", "shapes.ts", "tree", "total +="),
  example("TypeScript: reading input", "anagrams.ts", "output", "readFileSync(0", {
    input: "listen silent stone notes onset\ntinsel quern tones\n",
  }),
  example("TypeScript: garbage", "garbage.ts", "heap", "left: grow"),
  example("JavaScript: a lost bet", "dot.js", "tiers", "sum +=", {
    flags: "--open-world --no-osr",
  }),
];
