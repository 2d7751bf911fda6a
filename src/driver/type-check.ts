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
  --allowImportingTsExtensions --allowArbitraryExtensions --resolveJsonModule --skipLibCheck`.split(
  /\s+/,
);
/** From this version on, a configuration that is not to be read must be waved away. */
const IGNORES_ON_REQUEST = 6;

function isTypeScript(path: string): boolean {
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

/** What one run of `tsc` said. */
interface Verdict {
  /** Each may have further, indented lines. */
  readonly errors: string[];
  /** The identities of the files that it read. */
  readonly files: Set<string | undefined>;
}

class TypeChecker {
  /** By the identity of the configuration. */
  private readonly verdicts = new Map<string | undefined, Verdict>();

  constructor(
    private readonly host: Host,
    private readonly compiler: string,
  ) {}

  /** The errors of the project that a file belongs to. */
  check(path: string): string[] {
    const { host, verdicts } = this;
    const nearest = findAbove(host, path, CONFIGURATION);
    // A configuration may only refer to others. The list grows as it is walked.
    const candidates = nearest === undefined ? [] : [nearest];
    const tried = new Set<string | undefined>();
    for (const configuration of candidates) {
      const identity = host.status(configuration)?.identity;
      if (tried.has(identity)) continue;
      tried.add(identity);
      const verdict = verdicts.get(identity) ?? this.run(["--project", configuration]);
      verdicts.set(identity, verdict);
      const isBroken = verdict.files.size === 0 && verdict.errors.length > 0;
      if (isBroken || verdict.files.has(host.status(path)?.identity)) return verdict.errors;
      candidates.push(...this.referencesOf(configuration));
    }
    if (!isTypeScript(path)) return [];
    const version = Number(/\d+/.exec(this.ask(["--version"]))?.[0]);
    const ignoring = version >= IGNORES_ON_REQUEST ? ["--ignoreConfig"] : [];
    return this.run([...DEFAULT_FLAGS, ...ignoring, joinPath(".", path)]).errors;
  }

  private ask(args: readonly string[]): string {
    const { status, output } = this.host.runScript(this.compiler, args);
    if (status === 0 || /error TS\d+/.test(output)) return output;
    throw new QuernError(
      `${this.compiler} failed: ${output.trim().split("\n").slice(0, 5).join("\n ")}`,
    );
  }

  private run(args: readonly string[]): Verdict {
    const output = this.ask([...args, "--noEmit", "--pretty", "false", "--listFiles"]);
    const verdict: Verdict = { errors: [], files: new Set() };
    for (const item of output.trimEnd().split(/\r?\n(?! )/)) {
      if (ERROR_LINE.test(item)) verdict.errors.push(item);
      else if (item !== "") verdict.files.add(this.host.status(item)?.identity);
    }
    return verdict;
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
  const errors = new Set<string>();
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
    for (const error of checker.check(path)) errors.add(error);
  }
  for (const error of errors) {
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
