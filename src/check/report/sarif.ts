/** Findings as a log in SARIF 2.1.0, the OASIS format that code hosts and editors read. */
import { isAbsolute } from "../../source/path.ts";
import type { Location } from "../../source/source-map.ts";
import { VERSION } from "../../source/version.ts";
import type { Finding, Note } from "./finding.ts";
import type { SourceLines } from "./source-lines.ts";

export function sarifLog(findings: readonly Finding[], lines: SourceLines): object {
  const rules = [...new Set(findings.map(({ rule }) => rule))].sort();
  const physical = (location: Location): object => ({
    artifactLocation: { uri: uriOf(location.file) },
    region: { startLine: Math.max(location.line, 1), startColumn: lines.characterColumn(location) },
  });
  const described = ({ location, message }: Note): object => ({
    physicalLocation: location === null ? undefined : physical(location),
    message: { text: message },
  });
  const results = findings.map(({ rule, severity, message, location, path, notes }) => {
    const steps = [...path, { location, message }].map((step) => ({ location: described(step) }));
    return {
      ruleId: rule,
      ruleIndex: rules.indexOf(rule),
      level: severity,
      message: { text: message },
      locations: location === null ? [] : [{ physicalLocation: physical(location) }],
      codeFlows: path.length === 0 ? [] : [{ threadFlows: [{ locations: steps }] }],
      relatedLocations: notes.map((note, id) => ({ id, ...described(note) })),
    };
  });
  const driver = { name: "Quern", version: VERSION, rules: rules.map((id) => ({ id })) };
  return { version: "2.1.0", runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", results }] };
}

function uriOf(path: string): string {
  const escaped = path.split(/[\\/]/).map(encodeURIComponent).join("/");
  if (!isAbsolute(path)) return escaped;
  return `file://${escaped.replace(/^([A-Za-z])%3A/, "/$1:")}`;
}
