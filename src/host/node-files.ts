/** Reading and writing files through Node. */
import * as fs from "node:fs";
import { QuernError } from "../source/error.ts";
import { describeFailure, FILE_MODE_BITS, type FileWriter, replaceFile } from "./write-file.ts";

const RETRY_MILLISECONDS = 1;

export function errorCode(error: unknown): unknown {
  return typeof error === "object" && error !== null && "code" in error ? error.code : undefined;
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

const NODE_FILES: FileWriter = {
  describe(path) {
    const status = fs.statSync(path, { throwIfNoEntry: false });
    return status && { isFile: status.isFile(), mode: status.mode & FILE_MODE_BITS };
  },
  realPath: (path) => fs.realpathSync.native(path),
  open: (path, isNew, mode) => fs.openSync(path, isNew ? "wx" : "a", mode),
  writeAll,
  close: (descriptor) => fs.closeSync(descriptor),
  changeMode: (path, mode) => fs.chmodSync(path, mode),
  rename: (from, to) => fs.renameSync(from, to),
  remove: (path) => fs.rmSync(path, { force: true }),
};

export function writeFileAtomically(path: string, bytes: Uint8Array, isExecutable: boolean): void {
  replaceFile(NODE_FILES, path, bytes, isExecutable);
}
