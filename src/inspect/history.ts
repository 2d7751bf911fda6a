/** The focused function's IR as it is lowered, and after each pass that changes its text. */
import { type Observer, type Shortcut, UNPACKING } from "../driver/observer.ts";
import type { Func } from "../ir/function.ts";
import type { Module } from "../ir/module.ts";
import { Op } from "../ir/ops.ts";
import { listFunction, Numbering } from "../ir/text/print.ts";
import type { Row } from "./model.ts";
import { type Survey, shortened } from "./survey.ts";

/** Each pass keeps a copy, so this is less than for other lists. */
const MOST_IR_ROWS = 4000;

export interface SnapshotBlock {
  readonly firstRow: number;
  /** Indexes of blocks. A branch goes to the first if its condition holds. */
  readonly successors: readonly number[];
  readonly branches: boolean;
}

export interface Snapshot {
  readonly pass: string;
  /** Values have the same names in both. */
  readonly before: readonly Row[];
  readonly rows: readonly Row[];
  readonly blocks: readonly SnapshotBlock[];
}

export class History {
  readonly snapshots: Snapshot[] = [];
  readonly observer: Observer = {
    lowered: (module) => {
      const { focused } = this.survey;
      if (focused?.module === module && focused.global.body !== null)
        this.add("lower", module, focused.global.body);
    },
    changed: (pass, module, fn) => {
      if (this.survey.isFocus(module, fn.global)) this.add(pass, module, fn);
    },
  };
  readonly shortcut: Shortcut = {
    onlyCodeOf: (module, global) => this.survey.isFocus(module, global.id),
  };
  private fn: Func | undefined = undefined;
  private numbering = new Numbering();
  private rows: readonly Row[] | undefined = undefined;

  constructor(private readonly survey: Survey) {}

  private add(pass: string, module: Module, fn: Func): void {
    if (fn !== this.fn) this.numbering = new Numbering();
    this.fn = fn;
    const lines = listFunction(module, fn, this.numbering);
    const rows = lines.slice(0, MOST_IR_ROWS).map(({ text, position }) => ({
      origin: this.survey.originIn(module, position),
      // A block's frequency would make a change of every block.
      text: shortened(text.replace(/: ; [\d.e+-]+$/, ":")),
    }));
    if (lines.length > rows.length) rows.push({ origin: 0, text: "; the rest is left out" });
    const before = this.rows ?? rows;
    this.rows = rows;
    const isSame =
      rows.length === before.length && rows.every(({ text }, at) => text === before[at].text);
    if (pass === UNPACKING || (isSame && before !== rows && lines.length <= MOST_IR_ROWS)) return;

    const labels = lines.flatMap(({ block }, firstRow) =>
      block === undefined ? [] : { block, firstRow },
    );
    const indexes = new Map(labels.map(({ block }, index) => [block, index]));
    const blocks = labels.map(({ block, firstRow }) => ({
      firstRow,
      successors: Array.from(
        { length: fn.successorCount(block) },
        (_, way) => indexes.get(fn.successor(block, way)) ?? 0,
      ),
      branches: fn.op(fn.terminator(block)) === Op.Branch,
    }));
    this.snapshots.push({ pass, before, rows, blocks });
  }
}
