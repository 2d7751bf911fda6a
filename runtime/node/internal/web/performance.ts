/** Adds marks and measures to `performance`. */
export class PerformanceEntry {
  constructor(
    readonly name: string,
    readonly entryType: string,
    readonly startTime: number,
    readonly duration: number,
    readonly detail: unknown = null,
  ) {}

  toJSON(): object {
    return { ...this };
  }
}

type Moment = string | number | undefined;

let entries: PerformanceEntry[] = [];

function add(entry: PerformanceEntry): PerformanceEntry {
  entries.push(entry);
  return entry;
}

function timeOf(moment: Moment): number | undefined {
  if (typeof moment !== "string") return moment;
  const mark = entries.findLast(({ name, entryType }) => name === moment && entryType === "mark");
  if (mark === undefined)
    throw new DOMException(`The "${moment}" performance mark has not been set`, "SyntaxError");
  return mark.startTime;
}

function matches(
  entry: PerformanceEntry,
  name: string | undefined,
  type: string | undefined,
): boolean {
  return entry.name === (name ?? entry.name) && entry.entryType === (type ?? entry.entryType);
}

function find(name?: string, type?: string): PerformanceEntry[] {
  return entries
    .filter((entry) => matches(entry, name, type))
    .sort((one, other) => one.startTime - other.startTime);
}

function clear(name: string | undefined, type: string): void {
  entries = entries.filter((entry) => !matches(entry, name, type));
}

const members = performance as unknown as Record<string, unknown>;

members.mark = (
  name: string,
  options?: { startTime?: number; detail?: unknown },
): PerformanceEntry =>
  add(
    new PerformanceEntry(
      `${name}`,
      "mark",
      options?.startTime ?? performance.now(),
      0,
      options?.detail,
    ),
  );

members.measure = (
  name: string,
  from?: string | { start?: Moment; end?: Moment; duration?: number; detail?: unknown },
  to?: string,
): PerformanceEntry => {
  const options = typeof from === "object" ? from : { start: from };
  const { duration } = options;
  const first = timeOf(options.start);
  const last =
    timeOf(to ?? options.end) ??
    (first !== undefined && duration !== undefined ? first + duration : performance.now());
  const start = first ?? (duration === undefined ? 0 : last - duration);
  return add(new PerformanceEntry(`${name}`, "measure", start, last - start, options.detail));
};

members.getEntries = (): PerformanceEntry[] => find();
members.getEntriesByName = find;
members.getEntriesByType = (type: string): PerformanceEntry[] => find(undefined, type);
members.clearMarks = (name?: string): void => clear(name, "mark");
members.clearMeasures = (name?: string): void => clear(name, "measure");
