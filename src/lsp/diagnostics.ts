/** The compiler's errors and the checker's findings, as an editor shows them. */
import { type Diagnostic, DiagnosticSeverity, DiagnosticTag } from "vscode-languageserver";
import { analyseUnit } from "../check/analyse.ts";
import { COMPILE_ERROR, compilerFindings, type Finding } from "../check/report/finding.ts";
import { withoutSilenced } from "../check/report/silence.ts";
import { SourceLines } from "../check/report/source-lines.ts";
import { type Location, NO_POSITION } from "../source/source-map.ts";
import type { Analysis } from "./analysis.ts";
import { locationOf, rangeOf, type Span, spanAt } from "./places.ts";

const MOST_SHOWN = 200;
const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};
const START_OF_FILE = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

/** The `#include` of the main file through which a header was read. */
function inclusionOf({ sources, mainFile }: Analysis, path: string): Span | undefined {
  let position = sources.files.find((file) => file.path === path)?.includedAt ?? NO_POSITION;
  while (position !== NO_POSITION && sources.fileAt(position) !== mainFile)
    position = sources.fileAt(position).includedAt;
  return position === NO_POSITION ? undefined : spanAt(sources, position);
}

function convert(analysis: Analysis, findings: readonly Finding[]): Diagnostic[] {
  const lines = new SourceLines(analysis.session);
  const find = (location: Location | null): Span | undefined => {
    const position = location === null ? NO_POSITION : lines.position(location);
    return position === NO_POSITION ? undefined : spanAt(lines.sources, position);
  };
  const isHere = ({ location }: Finding): boolean =>
    location === null || location.file === analysis.path;
  // A header's warnings are shown when it is opened itself.
  const shown = withoutSilenced(findings, lines).filter(
    (each) => isHere(each) || each.severity === "error",
  );
  return shown.slice(0, MOST_SHOWN).map((finding) => {
    const { rule, severity, location, path, notes } = finding;
    const isElsewhere = location !== null && !isHere(finding);
    const span = isElsewhere ? inclusionOf(analysis, location.file) : find(location);
    const relatedInformation = [...(isElsewhere ? [finding] : []), ...path, ...notes].flatMap(
      (note) => {
        const place = find(note.location);
        return place === undefined ? [] : [{ location: locationOf(place), message: note.message }];
      },
    );
    return {
      range: span === undefined ? START_OF_FILE : rangeOf(span),
      message: (isElsewhere ? `in ${location.file}:${location.line}: ` : "") + finding.message,
      severity: SEVERITIES[severity],
      source: "quern",
      code: rule === COMPILE_ERROR ? undefined : rule,
      tags: /^unused-(?!result|value)/.test(rule) ? [DiagnosticTag.Unnecessary] : undefined,
      relatedInformation,
    };
  });
}

export function compilerDiagnostics(analysis: Analysis): Diagnostic[] {
  return convert(analysis, compilerFindings(analysis.diagnostics));
}

/** Leaks and their kin, which take longer to find. Code with errors is not looked at. */
export function checkerDiagnostics(analysis: Analysis): Diagnostic[] {
  const { unit, sources, diagnostics } = analysis;
  return unit === undefined || diagnostics.hasErrors
    ? []
    : convert(analysis, analyseUnit(unit, sources));
}
