/** The analyses of C. Units are added one by one, so that each tree can be dropped before the next. */
import type { TranslationUnit } from "../front/c/tree/declarations.ts";
import type { SourceMap } from "../source/source-map.ts";
import type { Finding } from "./report/finding.ts";

export class Analysis {
  private readonly findings: Finding[] = [];

  /** The unit must have no errors. */
  add(_unit: TranslationUnit, _sources: SourceMap): void {}

  finish(): Finding[] {
    return this.findings;
  }
}

/** The findings of one unit that has no errors, none of them silenced yet. */
export function analyseUnit(unit: TranslationUnit, sources: SourceMap): Finding[] {
  const analysis = new Analysis();
  analysis.add(unit, sources);
  return analysis.finish();
}
