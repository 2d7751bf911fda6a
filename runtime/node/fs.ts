/** `node:fs`. There are no threads, so a function with a callback does its work in a later round of the loop. */
import { checkFunction } from "./internal/errors.ts";
import { copyTree } from "./internal/fs/folders.ts";
import {
  accessSync,
  appendFileSync,
  chmodSync,
  chownSync,
  closeSync,
  copyFileSync,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  futimesSync,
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
  readSync,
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
  writeSync,
  writevSync,
} from "./internal/fs/synchronous.ts";
import { later, PROMISIFIED, type Work } from "./internal/later.ts";

export * as promises from "./fs/promises.ts" with { when: "promises" };
export { constants } from "./internal/fs/constants.ts";
export {
  createReadStream,
  createWriteStream,
  ReadStream,
  WriteStream,
} from "./internal/fs/streams.ts" with { when: "(create)?(Read|Write)Stream" };
export * from "./internal/fs/synchronous.ts";

type Callback = (error: unknown, ...results: unknown[]) => void;

function callBack(work: Work, values: unknown[], callback: unknown, ...extra: unknown[]): void {
  checkFunction(callback, "cb");
  const done = callback as Callback;
  later(
    work,
    values,
    (result) => (result === undefined ? done(null) : done(null, result, ...extra)),
    done,
  );
}

function withCallback(work: Work): (...values: unknown[]) => void {
  return (...values) => callBack(work, values.slice(0, -1), values.at(-1));
}

/** Its callback is given the count and the data, and its promise an object of both. */
function transferring(work: Work, countName: string, dataName: string): unknown {
  const transfer = (file: unknown, data: unknown, ...rest: unknown[]): void =>
    callBack(work, [file, data, ...rest.slice(0, -1)], rest.at(-1), data);
  transfer[PROMISIFIED] = (file: unknown, data: unknown, ...rest: unknown[]): Promise<unknown> =>
    new Promise((resolve, reject) =>
      later(
        work,
        [file, data, ...rest],
        (count) => resolve({ [countName]: count, [dataName]: data }),
        reject,
      ),
    );
  return transfer;
}

export const access = withCallback(accessSync);
export const appendFile = withCallback(appendFileSync);
export const chmod = withCallback(chmodSync);
export const chown = withCallback(chownSync);
export const copyFile = withCallback(copyFileSync);
export const fchmod = withCallback(fchmodSync);
export const fchown = withCallback(fchownSync);
export const fstat = withCallback(fstatSync);
export const fsync = withCallback(fsyncSync);
export const ftruncate = withCallback(ftruncateSync);
export const futimes = withCallback(futimesSync);
export const lchown = withCallback(lchownSync);
export const link = withCallback(linkSync);
export const lstat = withCallback(lstatSync);
export const lutimes = withCallback(lutimesSync);
export const mkdir = withCallback(mkdirSync);
export const mkdtemp = withCallback(mkdtempSync);
export const open = withCallback(openSync);
export const opendir = withCallback(opendirSync);
export const readFile = withCallback(readFileSync);
export const readdir = withCallback(readdirSync);
export const readlink = withCallback(readlinkSync);
export const realpath = Object.assign(withCallback(realpathSync), {
  native: withCallback(realpathSync),
});
export const rename = withCallback(renameSync);
export const rm = withCallback(rmSync);
export const rmdir = withCallback(rmdirSync);
export const stat = withCallback(statSync);
export const symlink = withCallback(symlinkSync);
export const truncate = withCallback(truncateSync);
export const unlink = withCallback(unlinkSync);
export const utimes = withCallback(utimesSync);
export const writeFile = withCallback(writeFileSync);
export const fdatasync = fsync;
export const read = transferring(readSync, "bytesRead", "buffer");
export const write = transferring(writeSync, "bytesWritten", "buffer");
export const writev = transferring(writevSync, "bytesWritten", "buffers");

export const F_OK = 0;
export const R_OK = 4;
export const W_OK = 2;
export const X_OK = 1;

export function close(file: unknown, callback: Callback = () => {}): void {
  callBack(closeSync, [file], callback);
}

export function exists(path: unknown, callback: (isThere: boolean) => void): void {
  setImmediate(() => callback(existsSync(path)));
}
exists[PROMISIFIED] = async (path: unknown): Promise<boolean> => existsSync(path);

export function cp(from: unknown, to: unknown, ...rest: unknown[]): void {
  const callback = rest.pop() as Callback;
  copyTree(from, to, rest[0]).then(
    () => process.nextTick(callback, null),
    (error) => process.nextTick(callback, error),
  );
}
