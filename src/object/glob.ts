/**
 * Matches a symbol or section name against a shell pattern with `*`, `?` and `[...]`. Only the
 * last `*` is ever retried, so no pattern takes exponential time as a regular expression could.
 */
export function matchesGlob(pattern: string, name: string): boolean {
  let at = 0;
  let afterStar = -1;
  let retryFrom = 0;
  for (let position = 0; position < name.length; ) {
    if (pattern[at] === "*") {
      afterStar = ++at;
      retryFrom = position;
      continue;
    }
    at = matchCharacter(pattern, at, name[position++]);
    if (at >= 0) continue;
    if (afterStar < 0) return false;
    at = afterStar;
    position = ++retryFrom;
  }
  while (pattern[at] === "*") at++;
  return at === pattern.length;
}

/** Where the pattern goes on after its element at `at` has matched, or -1. */
function matchCharacter(pattern: string, at: number, character: string): number {
  if (pattern[at] === "?") return at + 1;
  if (pattern[at] === "\\") return pattern[at + 1] === character ? at + 2 : -1;
  const isNegated = pattern[at + 1] === "!" || pattern[at + 1] === "^";
  const first = at + (isNegated ? 2 : 1);
  const end = pattern[at] === "[" ? pattern.indexOf("]", first + 1) : -1;
  if (end < 0) return pattern[at] === character ? at + 1 : -1;
  let isListed = false;
  for (let index = first; index < end; index++) {
    const low = pattern[index];
    if (pattern[index + 1] === "-" && index + 2 < end) index += 2;
    isListed ||= low <= character && character <= pattern[index];
  }
  return isListed === isNegated ? -1 : end + 1;
}
