/** What `quern check` reports, in any language. Findings are plain data, free of any source map. */
import type { Diagnostics } from "../../source/diagnostics.ts";
import { macroTrail } from "../../source/render.ts";
import { type Location, NO_POSITION } from "../../source/source-map.ts";

export interface Note {
  readonly location: Location | null;
  readonly message: string;
}

export interface Finding {
  /** Names the kind of fault, as a comment that silences it does: `leak`, `unused-variable`. */
  readonly rule: string;
  /** A note is advice: it does not make the command fail. */
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  /** Null for a fault that lies in no source line. */
  readonly location: Location | null;
  /** The steps that lead to the fault, in the order that they run. */
  readonly path: readonly Note[];
  /** Other places that bear on it. */
  readonly notes: readonly Note[];
}

/** The rule of what stops a build. No comment silences it. */
export const COMPILE_ERROR = "compile-error";

/** The compiler's own errors and warnings, each with the notes that follow it. */
export function compilerFindings({ reported, sources }: Diagnostics): Finding[] {
  const locate = sources.locator();
  const findings: Finding[] = [];
  let notes: Note[] = [];
  for (const { severity, name, message, position } of reported) {
    const location = locate(position);
    if (severity === "note") {
      notes.push({ location, message });
      continue;
    }
    const macros = position === NO_POSITION ? [] : macroTrail(sources, position);
    notes = macros.map((step) => ({ location: locate(step.position), message: step.message }));
    findings.push({ rule: name || COMPILE_ERROR, severity, message, location, path: [], notes });
  }
  return findings;
}

/** In order of file and line, and without the repeats that come of a header being read often. */
export function arrangeFindings(findings: readonly Finding[]): Finding[] {
  const unique = new Map<string, Finding>();
  for (const finding of findings) {
    const key = JSON.stringify([finding.location, finding.rule, finding.message]);
    if (!unique.has(key)) unique.set(key, finding);
  }
  return [...unique.values()].sort(({ location: first }, { location: second }) => {
    if (first === null || second === null) return Number(second === null) - Number(first === null);
    if (first.file !== second.file) return first.file < second.file ? -1 : 1;
    return first.line - second.line || first.column - second.column;
  });
}
