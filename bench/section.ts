// What a section of the benchmark is given, and how it prints its figures.

export interface Contender {
  name: string;
  /** Takes gcc's flags. */
  command: string[];
  isPeer: boolean;
}

export interface Options {
  /** Ratios are taken over the first. */
  contenders: Contender[];
  /** The compiler under test, and the flags that the user added to it. */
  subject: { command: string[]; isQuern: boolean; flags: string[] };
  /** Whether the user asked for this row. */
  wants(row: string): boolean;
  wantsAll: boolean;
  /** The targets that the user asked for, if any. */
  targets?: string[];
  /** How many times to repeat a timing; the best counts. */
  runs: number;
  reusePeers: boolean;
  /** Time programs by CPU use, which is steadier than the clock on a busy machine. */
  useCpuTime: boolean;
  /** Whether real programs are also built whole, with a profile of their workloads. */
  addsTrained: boolean;
  hasQuickJs: boolean;
}

export type Section = (options: Options) => Promise<unknown>;

export interface Row {
  name: string;
  /** One figure for each column. */
  figures: number[];
}

export interface Table {
  title: string;
  columns: string[];
  rows: Row[];
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function printTable(lines: string[][]): void {
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  console.log(`\n${lines.map((line) => line.map(pad).join("   ")).join("\n")}`);
}

export function formatFigure(value: number): string {
  return value >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

/**
 * Prints each figure with its ratio to the first column, then each column's mean ratio. NaN is for
 * a figure that could not be had.
 */
export function printRatios(
  title: string,
  columns: string[],
  rows: Row[],
  { hasMean = rows.length > 1 } = {},
): Table {
  const ratio = (row: Row, column: number): number => row.figures[column] / row.figures[0];
  const times = (value: number): string => `${value.toFixed(2)}x`.padStart(7);
  const body = rows.map((row) => [
    row.name,
    ...row.figures.map((figure, column) =>
      Number.isNaN(figure) ? "-" : formatFigure(figure) + times(ratio(row, column)),
    ),
  ]);
  const means = columns.map((_, column) => {
    const ratios = rows.map((row) => ratio(row, column)).filter((one) => !Number.isNaN(one));
    return ratios.length === 0 ? "-" : times(geometricMean(ratios));
  });
  const footer = hasMean ? [["geometric mean", ...means]] : [];
  printTable([[title, ...columns], ...body, ...footer]);
  return { title, columns, rows };
}

/** The least time of each task. They take turns, so a slow spell falls on all of them alike. */
export async function bestTimes(runs: number, tasks: (() => Promise<number>)[]): Promise<number[]> {
  const best = tasks.map(() => Number.POSITIVE_INFINITY);
  for (let run = 0; run < runs; run++) {
    for (const [index, task] of tasks.entries()) best[index] = Math.min(best[index], await task());
  }
  return best;
}
