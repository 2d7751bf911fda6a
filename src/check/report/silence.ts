/**
 * A comment that starts with `quern-ignore` silences the findings on its line or, if it stands
 * alone, on the next. Rules may follow, to silence only those, and then a colon and a reason.
 */
import { COMPILE_ERROR, type Finding } from "./finding.ts";
import type { SourceLines } from "./source-lines.ts";

const COMMENT = /\/[/*]\s*quern-ignore(?![\w-])([\w\s,-]*)/;

export function withoutSilenced(findings: readonly Finding[], lines: SourceLines): Finding[] {
  return findings.filter(({ rule, location }) => {
    if (location === null || rule === COMPILE_ERROR) return true;
    const own = lines.text(location.file, location.line);
    const above = lines.text(location.file, location.line - 1).trimStart();
    return !silences(own, rule) && !(above.search(COMMENT) === 0 && silences(above, rule));
  });
}

function silences(line: string, rule: string): boolean {
  const comment = COMMENT.exec(line);
  if (comment === null) return false;
  return comment[1].match(/[\w-]+/g)?.includes(rule) ?? true;
}
