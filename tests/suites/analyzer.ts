// GCC's tests of its own analyser, as a measure of how many known faults `quern check` finds.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { check } from "../support/check.ts";
import { type Suite, Verdict } from "./case.ts";

/** Every C file that is named for allocating, freeing, leaking or files, less those about tainted input. */
const SELECTED = /^(?!taint).*(alloc|free|leak|file).*\.c$/;
/** The kinds of fault that a test may expect, by their wording, and the rules that count as finding each. */
const KINDS: [RegExp, string[]][] = [
  [/double/, ["double-free"]],
  [/leak/, ["leak"]],
  [/use after/, ["use-after-free"]],
  [/NULL/, ["null-dereference", "unchecked-allocation"]],
  [/should have been deallocated|mismatched allocation/, ["mismatched-free"]],
  [/on the stack|not on the heap/, ["invalid-free"]],
];
const DIRECTIVE = /\{ dg-warning "((?:\\.|[^"\\])*)"(.*)/g;
const LEAST_SHARE = 0.8;

interface Expectation {
  place: string;
  rules: string[];
  /** GCC's authors know of the fault, but GCC does not find it. It counts neither way. */
  isMissedByGcc: boolean;
}

/** A directive may name another line: by its number, its distance, or a `dg-line` label. */
function lineMeant(name: string, own: number, lines: string[]): number {
  if (name.startsWith(".")) return own + Number(name.slice(1));
  return Number(name) || lines.findIndex((line) => line.includes(`dg-line ${name} `)) + 1 || own;
}

function expectationsOf(folder: string, name: string): Expectation[] {
  const lines = readFileSync(join(folder, name), "utf8").split("\n");
  return lines.flatMap((text, index) =>
    [...text.matchAll(DIRECTIVE)].flatMap(([, wording, rest]) => {
      const rules = KINDS.find(([pattern]) => pattern.test(wording))?.[1];
      const line = lineMeant(/\} (\S+) \}/.exec(rest)?.[1] ?? ".+0", index + 1, lines);
      return rules === undefined
        ? []
        : [{ place: `${name}:${line}`, rules, isMissedByGcc: rest.includes("xfail") }];
    }),
  );
}

function reportsOn(folder: string, files: string[]) {
  const placeOf = ({ file, line }): string => `${file.replace(`${folder}/`, "")}:${line}`;
  return check({ inputs: files.map((name) => join(folder, name)), flags: ["-w"] }).map(
    ({ rule, message, location, notes }) => ({
      rule,
      message,
      place: placeOf(location),
      // Quern reports a fault in a callee at the call; GCC, at the line that Quern's last note names.
      innermost: placeOf(notes.at(-1)?.location ?? location),
    }),
  );
}

function measure(): void {
  const folder = join(requireInput("torture"), "gcc.dg/analyzer");
  const names = readdirSync(folder).filter((name) => SELECTED.test(name));
  const counts = { expected: 0, found: 0, exact: 0, unexpected: 0 };
  // The files of one link-time test end in -a.c, -b.c and so on.
  const testOf = (name: string): string => name.replace(/(?<=lto.*)-[a-z]\.c$/, "");
  for (const test of new Set(names.map(testOf))) {
    const files = names.filter((name) => testOf(name) === test);
    const expectations = files.flatMap((name) => expectationsOf(folder, name));
    const reports = reportsOn(folder, files);
    const meets = (report, { place, rules }: Expectation): boolean =>
      [report.place, report.innermost].includes(place) && rules.includes(report.rule);
    for (const expectation of expectations.filter(({ isMissedByGcc }) => !isMissedByGcc)) {
      const matches = reports.filter((report) => meets(report, expectation));
      counts.expected++;
      counts.found += Number(matches.length > 0);
      counts.exact += Number(matches.some(({ place }) => place === expectation.place));
      if (matches.length === 0)
        console.log(`missed      ${expectation.place} ${expectation.rules[0]}`);
    }
    for (const report of reports) {
      if (expectations.some((expectation) => meets(report, expectation))) continue;
      counts.unexpected++;
      console.log(`unexpected  ${report.place} ${report.message}`);
    }
  }
  const { expected, found, exact, unexpected } = counts;
  console.log(
    `${names.length} files: ${found} of ${expected} faults found, ${exact} of them at GCC's line; ` +
      `${unexpected} reports that no test expects`,
  );
  if (found < expected * LEAST_SHARE) throw new Verdict("wrong result", "too few faults are found");
}

export const analyzer: Suite = {
  defaultLevels: "0",
  cases: () => [{ name: "gcc.dg", run: async () => measure() }],
};
