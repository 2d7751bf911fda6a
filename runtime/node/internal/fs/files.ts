/** Opens, reads and writes files. */
import { bytesOf } from "../buffer/buffer.ts";
import { abortError, checkInteger, coded, invalidType } from "../errors.ts";
import { call, toCString } from "../system.ts";
import { Errno, fileError } from "../system-errors.ts";
import { callOnFile, modeOf, type Options, optionsOf, pathOf, timesOf } from "./arguments.ts";
import { CLOSE_ON_EXEC, constants, openFlags } from "./constants.ts";
import { findEmbedded } from "./embedded.ts";
import { sizeOfFile, statSync } from "./stats.ts";

interface Span {
  readonly offset?: number;
  readonly length?: number;
  readonly position?: number | bigint | null;
}

const CHUNK_SIZE = 65536;
const LARGEST_FILE = 2 ** 31 - 1;
const READ_ONLY = -30;
/** Far above any that the system gives. */
const FIRST_EMBEDDED_FILE = 2 ** 30;

const openEmbedded = new Map<number, { readonly bytes: Buffer; position: number }>();

export function openSync(given: unknown, flags?: unknown, mode?: unknown): number {
  const path = pathOf(given);
  const bits = openFlags(flags);
  const embedded = findEmbedded(path);
  if (typeof embedded === "string") {
    if ((bits & (constants.O_WRONLY | constants.O_RDWR)) !== 0)
      throw fileError(READ_ONLY, "open", path);
    let file = FIRST_EMBEDDED_FILE;
    while (openEmbedded.has(file)) file++;
    openEmbedded.set(file, { bytes: Buffer.from(embedded, "latin1"), position: 0 });
    return file;
  }
  const file = call("open", toCString(path), bits | CLOSE_ON_EXEC, modeOf(mode, 0o666));
  if (file < 0) throw fileError(file, "open", path);
  return file;
}

export function closeSync(file: unknown): void {
  if (!openEmbedded.delete(file as number)) callOnFile("close", file);
}

/** Waits if another process has made a shared pipe non-blocking. */
export function transfer(
  name: "read" | "write",
  file: unknown,
  bytes: Uint8Array,
  position = -1,
): number {
  checkInteger(file, "fd", 0, 2 ** 31 - 1);
  const embedded =
    file >= FIRST_EMBEDDED_FILE && name === "read" ? openEmbedded.get(file) : undefined;
  if (embedded !== undefined) {
    const count = embedded.bytes.copy(
      bytes,
      0,
      Math.min(position < 0 ? embedded.position : position, embedded.bytes.length),
    );
    if (position < 0) embedded.position += count;
    return count;
  }
  for (;;) {
    const count = call(name, file, bytes, bytes.length, position);
    if (count >= 0) return count;
    if (count === Errno.Again) call("poll", Int32Array.of(file, name === "read" ? 1 : 4), 1, -1);
    else if (count !== Errno.Interrupted) throw fileError(count, name);
  }
}

function transferSpan(
  name: "read" | "write",
  file: unknown,
  view: unknown,
  first: unknown,
  count: unknown,
  place: unknown,
): number {
  if (!ArrayBuffer.isView(view))
    throw invalidType("buffer", "an instance of Buffer, TypedArray, or DataView", view);
  const span = (
    typeof first === "object" && first !== null
      ? first
      : { offset: first, length: count, position: place }
  ) as Span;
  const offset = span.offset ?? 0;
  checkInteger(offset, "offset", 0, view.byteLength);
  const length = span.length ?? view.byteLength - offset;
  checkInteger(length, "length", 0, view.byteLength - offset);
  return transfer(
    name,
    file,
    new Uint8Array(view.buffer, view.byteOffset + offset, length),
    Number(span.position ?? -1),
  );
}

export function readSync(
  file: unknown,
  view: unknown,
  offset?: unknown,
  length?: unknown,
  position?: unknown,
): number {
  return transferSpan("read", file, view, offset, length, position);
}

export function writeSync(
  file: unknown,
  data: unknown,
  third?: unknown,
  fourth?: unknown,
  position?: unknown,
): number {
  if (typeof data !== "string") return transferSpan("write", file, data, third, fourth, position);
  return transfer("write", file, bytesOf(data, fourth), typeof third === "number" ? third : -1);
}

export function writeAll(file: unknown, bytes: Uint8Array, position = -1): void {
  for (let done = 0; done < bytes.length; )
    done += transfer("write", file, bytes.subarray(done), position < 0 ? -1 : position + done);
}

export function writevSync(
  file: unknown,
  views: readonly ArrayBufferView[],
  position?: unknown,
): number {
  const bytes = Buffer.concat(views.map((view) => bytesOf(view, undefined)));
  writeAll(file, bytes, typeof position === "number" ? position : -1);
  return bytes.length;
}

/** A descriptor is used as it is; a path is opened and closed. */
function withFile<Result>(
  target: unknown,
  options: Options,
  flag: string,
  use: (file: number) => Result,
): Result {
  if (options.signal?.aborted) throw abortError(options.signal);
  const open = typeof target === "object" && target !== null && "fd" in target ? target.fd : target;
  if (typeof open === "number") return use(open);
  const file = openSync(target, options.flag ?? flag, options.mode);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

function readToEnd(file: number): Buffer {
  const size = sizeOfFile(file);
  if (size > LARGEST_FILE)
    throw coded(
      new RangeError(`File size (${size}) is greater than 2 GiB`),
      "ERR_FS_FILE_TOO_LARGE",
    );
  // One byte more lets the read that finds the end go without a larger buffer.
  let bytes = Buffer.allocUnsafeSlow(size === 0 ? CHUNK_SIZE : size + 1);
  for (let length = 0; ; ) {
    const count = transfer("read", file, bytes.subarray(length));
    // Programs take the `buffer` of a large file's bytes to hold those alone.
    if (count === 0) return Buffer.from(bytes.buffer.slice(0, length));
    length += count;
    if (length === bytes.length) bytes = Buffer.concat([bytes], length * 2);
  }
}

export function readFileSync(target: unknown, settings?: unknown): string | Buffer {
  const options = optionsOf(settings);
  const bytes = withFile(target, options, "r", readToEnd);
  return options.encoding && options.encoding !== "buffer"
    ? bytes.toString(options.encoding)
    : bytes;
}

function writeWhole(target: unknown, data: unknown, options: Options, flag: string): void {
  const bytes = bytesOf(data, options.encoding);
  withFile(target, options, flag, (file) => writeAll(file, bytes));
}

export function writeFileSync(target: unknown, data: unknown, options?: unknown): void {
  writeWhole(target, data, optionsOf(options), "w");
}

export function appendFileSync(target: unknown, data: unknown, options?: unknown): void {
  writeWhole(target, data, optionsOf(options), "a");
}

export function copyFileSync(source: unknown, destination: unknown, mode = 0): void {
  const [from, to] = [pathOf(source, "src"), pathOf(destination, "dest")];
  try {
    const [old, replaced] = [statSync(from), statSync(to, { throwIfNoEntry: false })];
    const isExclusive = (mode & constants.COPYFILE_EXCL) !== 0;
    if (!isExclusive && old?.ino === replaced?.ino && old?.dev === replaced?.dev) return;
    const chunk = Buffer.allocUnsafeSlow(CHUNK_SIZE);
    withFile(from, {}, "r", (input) => {
      // A folder fails here, before the destination is emptied.
      let count = transfer("read", input, chunk);
      withFile(to, {}, isExclusive ? "wx" : "w", (output) => {
        call("fchmod", output, (old?.mode ?? 0) | (input >= FIRST_EMBEDDED_FILE ? 0o200 : 0));
        for (; count > 0; count = transfer("read", input, chunk))
          writeAll(output, chunk.subarray(0, count));
      });
    });
  } catch (error) {
    throw fileError((error as { errno: number }).errno, "copyfile", from, to);
  }
}

export function ftruncateSync(file: unknown, length = 0): void {
  callOnFile("ftruncate", file, Math.max(length, 0));
}

export function truncateSync(path: unknown, length = 0): void {
  withFile(path, {}, "r+", (file) => ftruncateSync(file, length));
}

export function fsyncSync(file: unknown): void {
  callOnFile("fsync", file);
}

export function fchmodSync(file: unknown, mode: unknown): void {
  callOnFile("fchmod", file, modeOf(mode, Number.NaN));
}

export function futimesSync(file: unknown, accessed: unknown, modified: unknown): void {
  callOnFile("futime", file, timesOf(accessed, modified));
}
