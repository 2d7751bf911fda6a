/** Asks a project's own `tsc` about its types. Quern's compiler never reads annotations itself. */
import type { Host } from "../host/host.ts";
import type { Diagnostics } from "../source/diagnostics.ts";
import { QuernError } from "../source/error.ts";
import { directoryOf, extensionOf, joinPath } from "../source/path.ts";
import { NO_POSITION, type Position } from "../source/source-map.ts";
import { decodeText, encodeText } from "../source/text.ts";
import { isScript, type Job } from "./job.ts";

export const TYPE_ERROR = /^TS\d+: /;
const COMPILER = "node_modules/typescript/bin/tsc";
const CONFIGURATION = "tsconfig.json";
const ERROR_LINE = /^(?:(.*)\((\d+),(\d+)\): )?error (TS\d+: .*)$/s;
/** For a file that no configuration lists: the language and the imports that Quern takes. */
const DEFAULT_FLAGS = `--strict --target esnext --module esnext --moduleResolution bundler
  --allowImportingTsExtensions --resolveJsonModule --skipLibCheck`.split(/\s+/);
/** From this version on, a configuration that is not to be read must be waved away. */
const IGNORES_ON_REQUEST = 6;

export function isTypeScript(path: string): boolean {
  return /^\.[cm]?tsx?$/.test(extensionOf(path));
}

/** The nearest file of a name, in the folder of `path` or above it. */
function findAbove(host: Host, path: string, name: string): string | undefined {
  let below: string | undefined;
  for (let folder = directoryOf(path) || "./"; ; folder += "../") {
    const identity = host.status(folder)?.identity;
    if (identity === undefined || identity === below) return undefined;
    if (host.status(folder + name)?.kind === "file") return folder + name;
    below = identity;
  }
}

class TypeChecker {
  /** Each is one error, which may have further, indented lines. */
  readonly errors = new Set<string>();
  private readonly checked = new Set<string | undefined>();
  private readonly configurations = new Set<string | undefined>();

  constructor(
    private readonly host: Host,
    private readonly compiler: string,
  ) {}

  check(path: string): void {
    const isChecked = (): boolean => this.checked.has(this.host.status(path)?.identity);
    const nearest = findAbove(this.host, path, CONFIGURATION);
    // A configuration may list no files, and only refer to others. The set grows as it is walked.
    const candidates = new Set(nearest === undefined ? [] : [nearest]);
    for (const configuration of candidates) {
      const identity = this.host.status(configuration)?.identity;
      if (isChecked() || this.configurations.has(identity)) continue;
      this.configurations.add(identity);
      this.run(["--project", configuration]);
      if (!isChecked()) for (const other of this.referencesOf(configuration)) candidates.add(other);
    }
    if (isChecked() || !isTypeScript(path)) return;
    const version = Number(/\d+/.exec(this.ask(["--version"]))?.[0]);
    this.run([
      ...DEFAULT_FLAGS,
      ...(version >= IGNORES_ON_REQUEST ? ["--ignoreConfig"] : []),
      joinPath(".", path),
    ]);
  }

  private ask(args: readonly string[]): string {
    const { status, output } = this.host.runScript(this.compiler, args);
    if (status === 0 || /error TS\d+/.test(output)) return output;
    throw new QuernError(
      `${this.compiler} failed: ${output.trim().split("\n").slice(0, 5).join("\n ")}`,
    );
  }

  private run(args: readonly string[]): void {
    const output = this.ask([...args, "--noEmit", "--pretty", "false", "--listFiles"]);
    for (const item of output.trimEnd().split(/\r?\n(?! )/)) {
      if (ERROR_LINE.test(item)) this.errors.add(item);
      else this.checked.add(this.host.status(item)?.identity);
    }
  }

  private referencesOf(configuration: string): string[] {
    const shown = this.ask(["--project", configuration, "--showConfig"]);
    const { references = [] }: { references?: { path: string }[] } = shown.startsWith("{")
      ? JSON.parse(shown)
      : {};
    return references.map(({ path }) => {
      const other = joinPath(directoryOf(configuration), path);
      return this.host.status(other)?.kind === "directory" ? joinPath(other, CONFIGURATION) : other;
    });
  }
}

/** `tsc` counts columns in UTF-16 units, and leaves out a byte-order mark. */
function findPosition(
  host: Host,
  { sources }: Diagnostics,
  path: string,
  line: number,
  column: number,
): Position {
  const bytes = host.readFile(path);
  if (bytes === undefined) return NO_POSITION;
  const file = sources.files.find((each) => each.path === path) ?? sources.addFile(path, bytes);
  const range = file.lineRange(line - 1);
  if (range === undefined) return NO_POSITION;
  const text = decodeText(bytes.subarray(range.start, range.end));
  const before = text.slice(0, column - 1 + Number(text.startsWith("\ufeff")));
  return file.start + range.start + encodeText(before).length;
}

/** Reports the type errors of a job's scripts. Gives the files that it has no way to check. */
export function checkTypes(job: Job, host: Host, diagnostics: Diagnostics): string[] {
  const checkers = new Map<string, TypeChecker>();
  const unchecked: string[] = [];
  for (const { path } of job.files.filter(isScript)) {
    const isOnDisk = host.openFile(path) !== undefined;
    const compiler = isOnDisk ? findAbove(host, path, COMPILER) : undefined;
    if (compiler === undefined) {
      if (isTypeScript(path)) unchecked.push(path);
      continue;
    }
    const identity = host.status(compiler)?.identity ?? compiler;
    const checker = checkers.get(identity) ?? new TypeChecker(host, compiler);
    checkers.set(identity, checker);
    checker.check(path);
  }
  for (const error of [...checkers.values()].flatMap(({ errors }) => [...errors])) {
    const [, path, line, column, message] = ERROR_LINE.exec(error) ?? [];
    const position = path
      ? findPosition(host, diagnostics, path, Number(line), Number(column))
      : NO_POSITION;
    diagnostics.error(position, message);
  }
  return unchecked;
}

export function describeUnchecked(path: string): string {
  return `the types of ${path} cannot be checked: it must be on disk, in a project that has the typescript package`;
}
