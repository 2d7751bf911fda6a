/** `node:fs/promises`. */

import { FileHandle } from "../internal/fs/file-handle.ts";
import {
  accessSync,
  appendFileSync,
  chmodSync,
  chownSync,
  copyFileSync,
  lchownSync,
  linkSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  mkdtempSync,
  opendirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  unlinkSync,
  utimesSync,
  writeFileSync,
} from "../internal/fs/synchronous.ts";
import { promised, type Work } from "../internal/later.ts";
import { buffer } from "../stream/consumers.ts";

export { constants } from "../internal/fs/constants.ts";
export { copyTree as cp } from "../internal/fs/folders.ts";

type Promising = (...values: unknown[]) => Promise<unknown>;

function withPromise(work: Work): Promising {
  return (...values) => promised(work, ...values);
}

/** The data may also come in chunks. */
function writing(work: Work): Promising {
  return async (path, data, options) => {
    const isChunked =
      typeof data === "object" &&
      data !== null &&
      !ArrayBuffer.isView(data) &&
      (Symbol.iterator in data || Symbol.asyncIterator in data);
    return promised(
      work,
      path,
      isChunked ? await buffer(data as AsyncIterable<string>) : data,
      options,
    );
  };
}

export const access = withPromise(accessSync);
export const chmod = withPromise(chmodSync);
export const chown = withPromise(chownSync);
export const copyFile = withPromise(copyFileSync);
export const lchown = withPromise(lchownSync);
export const link = withPromise(linkSync);
export const lstat = withPromise(lstatSync);
export const lutimes = withPromise(lutimesSync);
export const mkdir = withPromise(mkdirSync);
export const mkdtemp = withPromise(mkdtempSync);
export const opendir = withPromise(opendirSync);
export const readFile = withPromise(readFileSync);
export const readdir = withPromise(readdirSync);
export const readlink = withPromise(readlinkSync);
export const realpath = withPromise(realpathSync);
export const rename = withPromise(renameSync);
export const rm = withPromise(rmSync);
export const rmdir = withPromise(rmdirSync);
export const stat = withPromise(statSync);
export const symlink = withPromise(symlinkSync);
export const truncate = withPromise(truncateSync);
export const unlink = withPromise(unlinkSync);
export const utimes = withPromise(utimesSync);
export const appendFile = writing(appendFileSync);
export const writeFile = writing(writeFileSync);

export async function open(path: unknown, flags?: unknown, mode?: unknown): Promise<FileHandle> {
  return new FileHandle((await promised(openSync, path, flags, mode)) as number);
}
