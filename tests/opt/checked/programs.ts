// The programs that a checked build is held to, and what each must do. See faults/case.h.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const FAULT_STATUS = 70;

function programsIn(folder) {
  const root = join(import.meta.dirname, folder);
  return readdirSync(root)
    .filter((file) => file.endsWith(".c"))
    .map((file) => {
      const path = join(root, file);
      const source = readFileSync(path, "utf8");
      return { name: file.slice(0, -2), path, source, needsLinux: source.includes("// needs: ") };
    });
}

export const faultyPrograms = () => programsIn("faults");
export const soundPrograms = () => programsIn("sound");

/** What a faulty program's comments say that its report must show. */
export function expectedReport({ source }) {
  const expected = { status: FAULT_STATUS };
  source.split("\n").forEach((line, index) => {
    const [, mark, kind] = /\/\/ (fault|allocated|freed|declared)(?:: (.*))?$/.exec(line) ?? [];
    if (kind !== undefined) expected.kind = kind;
    if (mark !== undefined) expected[mark] = index + 1;
  });
  return expected;
}

/** The same facts of a run. Each part of a report gives its first line in the program's own file. */
export function actualReport({ name }, { status, stderr }) {
  const [first, ...others] = stderr.split(/\n(?=\S)/);
  const kind = /^error: ([^:\n]+)/.exec(first)?.[1];
  const lineIn = (part = "") => Number(new RegExp(`/${name}\\.c:(\\d+)`).exec(part)?.[1]);
  const lineOf = (word) => lineIn(others.find((part) => part.includes(`${word}\n`)));
  const [allocated, freed, declared] = ["allocated", "freed", "declared"].map(lineOf);
  const fault = kind === "memory leak" ? allocated : lineIn(first);
  return { status, kind, fault, allocated, freed, declared };
}
