/** Of `node:v8`, only the heap snapshot. */
import { pathOf } from "./internal/fs/arguments.ts";
import { fileError } from "./internal/system-errors.ts";

declare function nativeProcessId(): number;
declare function nativeWriteHeapSnapshot(path: string): number;

let snapshotCount = 0;

function digits(value: number, count = 2): string {
  return `${value}`.padStart(count, "0");
}

/** The date, the time, the process, the thread and a count. */
function defaultPath(): string {
  const now = new Date();
  const date = `${now.getFullYear()}${digits(now.getMonth() + 1)}${digits(now.getDate())}`;
  const time = digits(now.getHours()) + digits(now.getMinutes()) + digits(now.getSeconds());
  return `Heap.${date}.${time}.${nativeProcessId()}.0.${digits(++snapshotCount, 3)}.heapsnapshot`;
}

export function writeHeapSnapshot(given: unknown = defaultPath()): string {
  const path = pathOf(given);
  const error = nativeWriteHeapSnapshot(path);
  if (error !== 0) throw fileError(-Math.abs(error), error < 0 ? "open" : "write", path);
  return path;
}

export default { writeHeapSnapshot };
