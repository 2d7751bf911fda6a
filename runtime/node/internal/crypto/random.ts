/** Random values, from the system's generator. */
import { checkInteger, outOfRange } from "../errors.ts";
import { call, isWasi, linux } from "../system.ts";
import { systemError } from "../system-errors.ts";

type Callback<Result> = (error: null, result: Result) => void;

/** The most that `getentropy` gives at once. */
const PORTION = 256;
const POOL_SIZE = 2048;
const RANGE = 2 ** 48;

/** Bytes that were drawn ahead, so that a small request seldom calls the system. */
let pool: Buffer | undefined;
let poolUsed = POOL_SIZE;

/** Gives the pool, and where in it that many unused bytes start. */
function drawFromPool(size: number): [Buffer, number] {
  pool ??= Buffer.alloc(POOL_SIZE);
  if (poolUsed + size > POOL_SIZE) {
    randomFillSync(pool);
    poolUsed = 0;
  }
  poolUsed += size;
  return [pool, poolUsed - size];
}

function deliver<Result>(result: Result, callback: unknown): Result | undefined {
  if (typeof callback !== "function") return result;
  setImmediate(callback as Callback<Result>, null, result);
  return undefined;
}

export function randomFillSync<View extends ArrayBufferView | ArrayBuffer>(
  view: View,
  offset = 0,
  size?: number,
): View {
  const all = ArrayBuffer.isView(view)
    ? new Uint8Array(view.buffer, view.byteOffset, view.byteLength)
    : new Uint8Array(view);
  const unit = (view as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
  checkInteger(offset * unit, "offset", 0, all.length);
  const end = size === undefined ? all.length : (offset + size) * unit;
  checkInteger(end, "size + offset", offset * unit, all.length);
  for (let at = offset * unit; at < end; ) at += fillSome(all.subarray(at, end));
  return view;
}

/** Gives how many of the first bytes it filled. Linux fills any number, unless a signal comes. */
function fillSome(bytes: Uint8Array): number {
  const filled = isWasi() ? 0 : linux("getrandom", bytes, bytes.length, 0);
  if (filled > 0) return filled;
  const count = Math.min(PORTION, bytes.length);
  const result = call("getentropy", bytes, count);
  if (result < 0) throw systemError(result, "getentropy");
  return count;
}

export function randomFill(view: ArrayBufferView, ...rest: unknown[]): void {
  const callback = rest.pop();
  deliver(randomFillSync(view, ...(rest as number[])), callback);
}

export function getRandomValues(view: ArrayBufferView): ArrayBufferView {
  return randomFillSync(view);
}

export function randomBytes(size: number, callback?: Callback<Buffer>): Buffer | undefined {
  checkInteger(size, "size", 0, 2 ** 31 - 1);
  return deliver(randomFillSync(Buffer.alloc(size)), callback);
}

export function randomInt(...values: unknown[]): number | undefined {
  const callback = typeof values.at(-1) === "function" ? values.pop() : undefined;
  const [least, limit] = values[1] === undefined ? [0, values[0]] : values;
  checkInteger(least, "min", Number.MIN_SAFE_INTEGER);
  checkInteger(limit, "max", Number.MIN_SAFE_INTEGER);
  if (limit <= least) throw outOfRange("max", `greater than the value of "min" (${least})`, limit);
  const span = limit - least;
  if (span >= RANGE) throw outOfRange("max - min", `<= ${RANGE - 1}`, span);
  for (;;) {
    const [bytes, at] = drawFromPool(6);
    const drawn = bytes.readUIntBE(at, 6);
    // The rest would favour the small numbers.
    if (drawn < RANGE - (RANGE % span)) return deliver(least + (drawn % span), callback);
  }
}

export function randomUUID(): string {
  const [bytes, at] = drawFromPool(16);
  bytes[at + 6] = (bytes[at + 6] & 0x0f) | 0x40;
  bytes[at + 8] = (bytes[at + 8] & 0x3f) | 0x80;
  const hex = bytes.toString("hex", at, at + 16);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}
