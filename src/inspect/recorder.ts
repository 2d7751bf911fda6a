/** What each file of views/ is given, and what it makes. */
import type { BuildDiagnostic } from "../api/contract.ts";
import type { Observer, Shortcut } from "../driver/observer.ts";
import type { Listings } from "./listings.ts";
import { MOST_ROWS, type Table } from "./model.ts";
import type { TargetName } from "./program.ts";
import { type Survey, shortened } from "./survey.ts";

export interface Setting {
  readonly survey: Survey;
  readonly listings: Listings;
  readonly pass: number | undefined;
  readonly target: TargetName;
}

export interface Recorder<View> {
  readonly observer: Observer;
  /** How little of the build it can do with. */
  readonly shortcut?: Shortcut;
  /** If it needs another than the program's. */
  readonly target?: TargetName;
  /** Called after the build, even one that failed. */
  finish(diagnostics: readonly BuildDiagnostic[]): View | Promise<View>;
}

/** A column whose title starts with `#` holds numbers. */
export function tableOf(title: string, titles: readonly string[], rows: Table["rows"]): Table {
  return {
    title,
    columns: titles.map((each) => ({
      title: each.replace("#", ""),
      isNumeric: each.startsWith("#"),
    })),
    rows: rows.slice(0, MOST_ROWS).map(({ origin, cells }) => ({
      origin,
      cells: cells.map((cell) => (typeof cell === "string" ? shortened(cell) : cell)),
    })),
  };
}
