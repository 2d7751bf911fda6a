/** The analyses of C. Units are added one by one, so that each tree can be dropped before the next. */
import {
  type Global,
  sharesVariables,
  type TranslationUnit,
} from "../front/c/tree/declarations.ts";
import { NO_POSITION, type SourceMap } from "../source/source-map.ts";
import { Program } from "./infer/program.ts";
import { createLibrary } from "./library.ts";
import { proveOwnership } from "./own/prove.ts";
import type { Finding } from "./report/finding.ts";

export class Analysis {
  private readonly library = createLibrary();
  private readonly program = new Program(this.library);
  private readonly findings: Finding[][] = [];

  /** The unit must have no errors, and have been parsed with `readsContracts`. */
  add(unit: TranslationUnit, sources: SourceMap): void {
    const functions = functionsOf(unit, sources);
    const refuted = proveOwnership(unit, functions, sources, this.library);
    for (const findings of refuted.values()) this.findings.push(findings);
    const followed = functions.filter((global) => !sharesVariables(global));
    this.program.add(followed, new Set(refuted.keys()), sources);
  }

  finish(): Finding[] {
    return [...this.findings.flat(), ...this.program.analyse()];
  }
}

/** The findings of one such unit, none of them silenced yet. */
export function analyseUnit(unit: TranslationUnit, sources: SourceMap): Finding[] {
  const analysis = new Analysis();
  analysis.add(unit, sources);
  return analysis.finish();
}

/** Those of the source file itself, and those of headers that they lead to. */
function functionsOf({ definitions }: TranslationUnit, sources: SourceMap): Global[] {
  const isOwn = ({ isNeeded, position }: Global): boolean =>
    isNeeded || sources.fileAt(position).includedAt === NO_POSITION;
  const functions = new Set(
    definitions.filter((global) => global.definition !== null && isOwn(global)),
  );
  for (const { uses } of functions) {
    for (const used of uses ?? []) if (used.definition !== null) functions.add(used);
  }
  return [...functions];
}
