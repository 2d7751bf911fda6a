/** Findings as text for people, and as JSON or SARIF for tools. */
import type { Severity } from "../../source/diagnostics.ts";
import { Renderer } from "../../source/render.ts";
import { NO_POSITION } from "../../source/source-map.ts";
import type { Finding, Note } from "./finding.ts";
import { sarifLog } from "./sarif.ts";
import type { SourceLines } from "./source-lines.ts";

export const FORMATS = ["text", "json", "sarif"] as const;
export type Format = (typeof FORMATS)[number];

export function printFindings(
  findings: readonly Finding[],
  format: Format,
  lines: SourceLines,
  hasColour: boolean,
): string {
  if (format === "text") return printText(findings, lines, hasColour);
  const data = format === "json" ? findings : sarifLog(findings, lines);
  return `${JSON.stringify(data, null, 2)}\n`;
}

function printText(findings: readonly Finding[], lines: SourceLines, hasColour: boolean): string {
  const renderer = new Renderer(lines.sources, hasColour, "quern");
  const show = (severity: Severity, { location, message }: Note): string => {
    if (location === null) return renderer.heading("quern", severity, message);
    const { file, line, column } = location;
    const heading = renderer.heading(`${file}:${line}:${column}`, severity, message);
    const position = lines.position(location);
    return position === NO_POSITION ? heading : heading + renderer.excerpt(position, line);
  };
  const entries = findings.flatMap(({ severity, location, message, rule, path, notes }) => [
    show(severity, { location, message: `${message} [${rule}]` }),
    ...path.map((step, index) =>
      show("note", { location: step.location, message: `(${index + 1}) ${step.message}` }),
    ),
    ...notes.map((note) => show("note", note)),
  ]);
  return entries.join("");
}
