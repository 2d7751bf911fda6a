/** Hints that go with an error about a name: a likely misspelling, or a forgotten header. */
import { findLibraryFunction } from "../library-functions.ts";
import { DeclarationKind } from "../tree/declarations.ts";
import { TypeKind } from "../types/type.ts";
import type { Checker } from "./checker.ts";

/** Longer names come from programs, which do not misspell. */
const LONGEST_CORRECTED = 64;
const MOST_EDITS = 3;
/** Each search looks at every visible name, and so many errors have some other cause. */
const MOST_SUGGESTIONS = 50;

const HEADERS: readonly (readonly [string, RegExp])[] = [
  ["stddef.h", /^(NULL|size_t|ptrdiff_t|wchar_t|offsetof)$/],
  ["stdbool.h", /^(bool|true|false)$/],
  ["stdint.h", /^(u?int(8|16|32|64|ptr|max)_t|U?INT(8|16|32|64)_M(IN|AX)|SIZE_MAX)$/],
  ["stdio.h", /^(FILE|EOF|stdin|stdout|stderr|SEEK_(SET|CUR|END))$/],
  ["stdlib.h", /^(EXIT_SUCCESS|EXIT_FAILURE|RAND_MAX)$/],
  ["stdarg.h", /^va_(list|start|arg|end|copy)$/],
  ["limits.h", /^(CHAR_BIT|U?(CHAR|SHRT|INT|L?LONG)_M(IN|AX))$/],
  ["errno.h", /^(errno|EINVAL|ENOMEM|ENOENT|ERANGE)$/],
  ["assert.h", /^assert$/],
  ["time.h", /^(time_t|clock_t)$/],
];

/** How many insertions, deletions, replacements and swaps of neighbours turn one into the other. */
function editDistance(first: string, second: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: second.length + 1 }, (_, column) => column);
  for (let row = 1; row <= first.length; row++) {
    const current = [row];
    for (let column = 1; column <= second.length; column++) {
      const replaced = previous[column - 1] + (first[row - 1] === second[column - 1] ? 0 : 1);
      let best = Math.min(replaced, previous[column] + 1, current[column - 1] + 1);
      const isSwap = first[row - 1] === second[column - 2] && first[row - 2] === second[column - 1];
      if (isSwap) best = Math.min(best, older[column - 2] + 1);
      current.push(best);
    }
    older = previous;
    previous = current;
  }
  return previous[second.length];
}

/** A bit for each letter in a name, whatever its case. Other characters share those bits. */
function lettersOf(name: string): number {
  let letters = 0;
  for (let index = 0; index < name.length; index++) letters |= 1 << name.charCodeAt(index);
  return letters;
}

function countBits(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/** The end of a message, proposing the closest of `candidates`; empty if none is close. */
export function suggestName(name: string, candidates: Iterable<string>): string {
  if (name.length > LONGEST_CORRECTED) return "";
  let best = "";
  let limit = Math.min(Math.floor(name.length / 3), MOST_EDITS);
  const letters = lettersOf(name);
  for (const candidate of candidates) {
    if (candidate === name || Math.abs(candidate.length - name.length) > limit) continue;
    // Each letter that only one of them has takes an edit, and that is much quicker to count.
    const others = lettersOf(candidate);
    if (countBits(letters & ~others) > limit || countBits(others & ~letters) > limit) continue;
    const distance = editDistance(name.toLowerCase(), candidate.toLowerCase());
    if (distance > limit) continue;
    best = candidate;
    limit = distance - 1;
  }
  return best === "" ? "" : `; did you mean '${best}'?`;
}

function headerOf(name: string): string | undefined {
  return HEADERS.find(([, names]) => names.test(name))?.[0] ?? findLibraryFunction(name)?.header;
}

export function suggestVisibleName(checker: Checker, name: string, wantsType: boolean): string {
  const { muting, errorCount } = checker.diagnostics;
  if (muting > 0 || errorCount > MOST_SUGGESTIONS || headerOf(name) !== undefined) return "";
  const candidates: string[] = [];
  for (const { value } of checker.ordinary.open) {
    const isType = value.kind === DeclarationKind.Typedef;
    if (isType === wantsType && value.type.kind !== TypeKind.Error) candidates.push(value.name);
  }
  if (wantsType) candidates.push("char", "short", "int", "long", "float", "double", "void");
  return suggestName(name, candidates.reverse());
}

/** Adds a note to the last message if a standard header declares `name`. */
export function suggestHeader(checker: Checker, name: string, position: number): void {
  const header = headerOf(name);
  if (header === undefined || header === "") return;
  checker.diagnostics.note(position, `'${name}' is declared in <${header}>; is it included?`);
}
