/** Reads, parses, analyses and links every file that a program's entries lead to. */

import type { FolderReader } from "../../../host/host.ts";
import type { Diagnostics } from "../../../source/diagnostics.ts";
import { QuernError } from "../../../source/error.ts";
import type { CImports } from "../foreign/imports.ts";
import { SourceText } from "../parse/source-text.ts";
import { Goal } from "../parse.ts";
import { type LateText, walkLateText } from "../scopes/late-code.ts";
import { Analysis, Evaluating } from "../scopes/model.ts";
import { assignResidences } from "../scopes/residence.ts";
import { Walker } from "../scopes/walker.ts";
import { isBuiltInPath } from "./built-in.ts";
import { CommonJs } from "./commonjs.ts";
import { embedFiles } from "./embedding.ts";
import { runnableUnits } from "./failures.ts";
import { NodeGlobals } from "./globals.ts";
import { readDynamicImports, readImportsAndExports } from "./imports.ts";
import { linkUnits } from "./link.ts";
import { Registry } from "./registry.ts";
import { shakeNodeModules } from "./shake.ts";
import { Unit } from "./unit.ts";

export interface Entry {
  readonly path: string;
  /** By default, what Node would take the file for. */
  readonly goal?: Goal;
}

export interface LoadOptions {
  readonly evaluating?: Evaluating;
  /** Absent where C cannot be imported. */
  readonly cImports?: CImports;
  /** Patterns of files to build in, besides those that the program is seen to read. */
  readonly embedded?: readonly string[];
}

export interface LoadedProgram {
  readonly analysis: Analysis;
  readonly entries: readonly Unit[];
  /** Those that can run. */
  readonly units: readonly Unit[];
}

export function loadProgram(
  given: readonly Entry[],
  files: FolderReader,
  diagnostics: Diagnostics,
  { evaluating = Evaluating.Early, cImports, embedded = [] }: LoadOptions = {},
): LoadedProgram {
  const registry = new Registry(files, diagnostics, new Analysis(evaluating));
  registry.cImports = cImports;
  if (given.some(({ goal }) => goal !== undefined)) registry.importGoal = Goal.Module;
  // A package's command is a link in `node_modules/.bin`, and must find what lies beside its target.
  const paths = given.map(({ path }) =>
    files.status(path)?.kind === "file" ? files.realPath(path) : path,
  );
  registry.entryPath = paths[paths.length - 1];
  const entries = given.map(({ goal }, index) => {
    const unit =
      goal === Goal.Script ? registry.read(paths[index], goal) : registry.find(paths[index], goal);
    if (unit instanceof QuernError) throw unit;
    return unit;
  });
  return load(registry, entries, embedded);
}

/** `name` is the text's in stack traces. */
export function loadLateText(
  name: string,
  late: LateText,
  files: FolderReader,
  diagnostics: Diagnostics,
): LoadedProgram {
  const registry = new Registry(files, diagnostics, new Analysis(Evaluating.Late));
  const text = late.kind === "function" ? "" : late.text;
  const source = SourceText.ofString(diagnostics.sources, name, text, late.kind === "entry");
  const walker = new Walker(registry.analysis, source, diagnostics);
  const walked = walkLateText(walker, source, late);
  const unit = new Unit(walked.code, Goal.Script);
  unit.late = walked;
  unit.hasTopLevelAwait = walker.hasTopLevelAwait;
  registry.entryPath = name;
  registry.walkers.set(unit, walker);
  return load(registry, [unit], []);
}

function load(
  registry: Registry,
  given: readonly Unit[],
  embedded: readonly string[],
): LoadedProgram {
  const { analysis, walkers, diagnostics } = registry;
  const entry = given[given.length - 1];
  const commonJs = new CommonJs(registry, entry);
  const globals = new NodeGlobals(registry);
  const done = new Set<Unit>();
  const follow = (isWanted: (unit: Unit) => boolean): void => {
    // The map grows as it is walked. Scripts share their names, so all are read before any lookup.
    for (const [unit, walker] of walkers) {
      if (done.has(unit) || !isWanted(unit)) continue;
      done.add(unit);
      const free = walker.resolveAll();
      if (unit.late === null) globals.note(unit, walker, free);
      try {
        readImportsAndExports(registry, unit, walker);
        if (unit.late === null) commonJs.read(unit, walker);
      } catch (error) {
        if (!(error instanceof QuernError)) throw error;
        unit.failure = error;
      }
      readDynamicImports(registry, unit, walker);
    }
  };
  // Node's modules wait, since what they hold depends on the program.
  follow(({ path }) => !isBuiltInPath(path));
  globals.noteAliases();
  const embedding = embedFiles(registry, entry, embedded);
  follow(() => true);
  const entries = [...embedding, ...globals.bind(), ...given];
  linkUnits([...walkers.keys()]);
  shakeNodeModules(walkers);
  const units = runnableUnits([...walkers.keys()], entries, diagnostics);
  assignResidences(analysis);
  return { analysis, entries, units };
}
