/** Finds the name that a misspelt one was meant to be. */

/** Longer names come from programs, which do not misspell. */
const LONGEST_CORRECTED = 64;
const MOST_EDITS = 3;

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

/** The first of the closest `candidates`, if any is close. */
export function closestName(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_CORRECTED) return undefined;
  let best: string | undefined;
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
  return best;
}

/** The end of a message, proposing the closest of `candidates`; empty if none is close. */
export function suggestName(name: string, candidates: Iterable<string>): string {
  const best = closestName(name, candidates);
  return best === undefined ? "" : `; did you mean '${best}'?`;
}
