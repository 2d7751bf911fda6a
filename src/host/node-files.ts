/** Writing files so that a failure never leaves half of one, and putting failures into words. */
import * as fs from "node:fs";
import { QuernError } from "../source/error.ts";
import { directoryOf } from "../source/path.ts";

const RETRY_MILLISECONDS = 1;

export function errorCode(error: unknown): unknown {
  return typeof error === "object" && error !== null && "code" in error ? error.code : undefined;
}

/** Node words a failure as "ENOENT: no such file or directory, open 'x'"; this keeps the cause. */
export function describeFailure(subject: string, error: unknown): QuernError {
  if (error instanceof QuernError) return error;
  const message = String((error as Error).message);
  return new QuernError(`${subject}: ${/^E\w+: ([^,]+)/.exec(message)?.[1] ?? message}`);
}

export function readRange(path: string, into: Uint8Array, offset: number): void {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(path, "r");
    for (let filled = 0; filled < into.length; ) {
      const count = fs.readSync(descriptor, into, filled, into.length - filled, offset + filled);
      if (count === 0) throw new QuernError(`${path}: the file shrank while it was being read`);
      filled += count;
    }
  } catch (error) {
    throw describeFailure(path, error);
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

export function writeAll(descriptor: number, bytes: Uint8Array, name: string): void {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += fs.writeSync(descriptor, bytes, written);
    } catch (error) {
      // The reader has seen enough, as with `| head`.
      if (errorCode(error) === "EPIPE") return;
      if (errorCode(error) !== "EAGAIN") throw describeFailure(`cannot write ${name}`, error);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MILLISECONDS);
    }
  }
}

function writeThrough(
  path: string,
  flags: string,
  mode: number,
  bytes: Uint8Array,
  name: string,
): void {
  const descriptor = fs.openSync(path, flags, mode);
  try {
    writeAll(descriptor, bytes, name);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function writeFileAtomically(path: string, bytes: Uint8Array, isExecutable: boolean): void {
  const mode = isExecutable ? 0o777 : 0o666;
  let temporary: string | undefined;
  try {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    const namesStream = /^\/(dev\/(stdout|stderr|fd\/\d+)|proc\/\w+\/fd\/\d+)$/.test(path);
    if (namesStream || (existing !== undefined && !existing.isFile())) {
      writeThrough(path, "a", mode, bytes, path);
      return;
    }
    const destination = existing === undefined ? path : fs.realpathSync.native(path);
    temporary = `${directoryOf(destination)}.quern-${Math.random().toString(36).slice(2)}`;
    writeThrough(temporary, "wx", mode, bytes, path);
    const keepsMode = existing !== undefined && ((existing.mode & 0o111) !== 0) === isExecutable;
    if (keepsMode) fs.chmodSync(temporary, existing.mode & 0o777);
    fs.renameSync(temporary, destination);
  } catch (error) {
    if (temporary !== undefined && fs.existsSync(temporary)) fs.unlinkSync(temporary);
    throw describeFailure(`cannot write ${path}`, error);
  }
}
