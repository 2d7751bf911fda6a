/** Shows diagnostics as clang does: the place, the source line, a caret, and the trails. */
import type { Diagnostic, Diagnostics, Severity } from "./diagnostics.ts";
import { NO_POSITION, type Position, type SourceFile, type SourceMap } from "./source-map.ts";
import { decodeText } from "./text.ts";

const SEVERITY_COLOURS: Record<Severity, string> = { error: "1;31", warning: "1;35", note: "1;36" };
const BOLD = "1";
const CARET_COLOUR = "1;32";
/** A longer trail of macros or includes is shown by its two ends. */
const LONGEST_TRAIL = 10;
/** How many bytes of a very long line are shown on each side of the caret. */
const CONTEXT_BYTES = 120;
const TAB_WIDTH = 8;
const NEWLINE = 10;
const RETURN = 13;

/** `program` stands in for the place of a diagnostic that has none. */
export function renderDiagnostics(
  diagnostics: Diagnostics,
  hasColour: boolean,
  program = "quern",
): string {
  const renderer = new Renderer(diagnostics.sources, hasColour, program);
  return diagnostics.reported.map((diagnostic) => renderer.render(diagnostic)).join("");
}

function abridge(trail: readonly string[], gap: (count: number) => string): string {
  if (trail.length <= LONGEST_TRAIL) return trail.join("");
  const half = LONGEST_TRAIL / 2;
  return [...trail.slice(0, half), gap(trail.length - LONGEST_TRAIL), ...trail.slice(-half)].join(
    "",
  );
}

/** Source text that is safe to send to a terminal, with tabs turned into spaces. */
function printable(bytes: Uint8Array): string {
  let shown = "";
  for (const character of decodeText(bytes).replace(/^\ufeff/, "")) {
    if (character === "\t") shown += " ".repeat(TAB_WIDTH - (shown.length % TAB_WIDTH));
    else shown += /\p{Cc}/u.test(character) ? "\ufffd" : character;
  }
  return shown;
}

function wordAt(sources: SourceMap, position: Position): string {
  const file = sources.fileAt(position);
  const offset = position - file.start;
  return decodeText(file.bytes.subarray(offset, offset + CONTEXT_BYTES)).split(/[\s(\\/]/)[0];
}

/** The macros that `position` lies in, outermost first, each at its place in the definition. */
export function macroTrail(
  sources: SourceMap,
  position: Position,
): { position: Position; message: string }[] {
  const trail: { position: Position; message: string }[] = [];
  let step = sources.expansionAt(position);
  for (; step !== undefined; step = sources.expansionAt(step.invocation)) {
    const message = `expanded from macro '${wordAt(sources, step.definition)}'`;
    trail.push({ position: step.spelling, message });
  }
  return trail.reverse();
}

export class Renderer {
  private lastFile: SourceFile | undefined = undefined;

  constructor(
    private readonly sources: SourceMap,
    private readonly hasColour: boolean,
    private readonly program: string,
  ) {}

  render({ severity, position, message, name }: Diagnostic): string {
    const flag = name === "" ? "" : severity === "error" ? ` [-Werror=${name}]` : ` [-W${name}]`;
    if (position === NO_POSITION) {
      // The linker gives several faults in one message, a line for each; indented lines add detail.
      const faults = (message + flag).split(/\n(?! )/);
      return faults.map((fault) => this.heading(this.program, severity, fault)).join("");
    }
    const inFile = this.sources.filePosition(position);
    const trail = this.includeTrail(inFile);
    return trail + this.entry(inFile, severity, message + flag) + this.macroTrail(position);
  }

  private paint(style: string, text: string): string {
    return this.hasColour ? `\x1b[${style}m${text}\x1b[0m` : text;
  }

  heading(place: string, severity: Severity, message: string): string {
    const label = this.paint(SEVERITY_COLOURS[severity], `${severity}:`);
    const text = severity === "note" ? message : this.paint(BOLD, message);
    return `${this.paint(BOLD, `${place}:`)} ${label} ${text}\n`;
  }

  private entry(position: Position, severity: Severity, message: string): string {
    const { file, line, column } = this.sources.locate(position);
    const heading = this.heading(`${file}:${line}:${column}`, severity, message);
    return heading + this.excerpt(position, line);
  }

  excerpt(position: Position, line: number): string {
    const file = this.sources.fileAt(position);
    const offset = position - file.start;
    const lineStart = file.lineStart(offset);
    const start = Math.max(lineStart, offset - CONTEXT_BYTES);
    const window = file.bytes.subarray(start, offset + CONTEXT_BYTES);
    const newline = window.findIndex((byte) => byte === NEWLINE || byte === RETURN);
    const prefix = start > lineStart ? "..." : "";
    const suffix = newline < 0 && offset + CONTEXT_BYTES < file.bytes.length ? "..." : "";
    const text = printable(newline < 0 ? window : window.subarray(0, newline));
    const indent = prefix.length + [...printable(file.bytes.subarray(start, offset))].length;
    const number = String(line).padStart(5);
    const caret = " ".repeat(indent) + this.paint(CARET_COLOUR, "^");
    return `${number} | ${prefix}${text}${suffix}\n${" ".repeat(number.length)} | ${caret}\n`;
  }

  private includeTrail(position: Position): string {
    const file = this.sources.fileAt(position);
    if (file === this.lastFile) return "";
    this.lastFile = file;
    const trail: string[] = [];
    for (let at = file.includedAt; at !== NO_POSITION; at = this.sources.fileAt(at).includedAt) {
      const { file: includer, line } = this.sources.locate(at);
      trail.unshift(`In file included from ${includer}:${line}:\n`);
    }
    return abridge(trail, (count) => `(${count} more includes)\n`);
  }

  private macroTrail(position: Position): string {
    const trail = macroTrail(this.sources, position);
    const entries = trail.map((step) => this.entry(step.position, "note", step.message));
    return abridge(
      entries,
      (count) => `(${count} more expansions)
`,
    );
  }
}
