/** What is done to a file by its name: links, permissions, times and removal. */
import { checkInteger } from "../errors.ts";
import { resolve } from "../path/posix.ts";
import { call, fromCString, LONGEST_PATH, linux, toCString } from "../system.ts";
import { fileError } from "../system-errors.ts";
import { callOnPath, encodeName, modeOf, optionsOf, pathOf, timesOf } from "./arguments.ts";
import { constants } from "./constants.ts";
import { findEmbedded } from "./embedded.ts";

const CURRENT_FOLDER = -100;
const NO_FOLLOW = 0x100;

export function accessSync(given: unknown, mode = 0): void {
  const path = pathOf(given);
  if ((mode & constants.W_OK) !== 0 || findEmbedded(path) === undefined)
    callOnPath("access", path, mode);
}

export function existsSync(given: unknown): boolean {
  try {
    const path = pathOf(given);
    return (
      call("access", toCString(path), constants.F_OK) === 0 || findEmbedded(path) !== undefined
    );
  } catch {
    return false;
  }
}

function callOnTwo(name: string, from: string, to: string): void {
  const result = call(name, toCString(from), toCString(to));
  if (result < 0) throw fileError(result, name, from, to);
}

export function renameSync(from: unknown, to: unknown): void {
  callOnTwo("rename", pathOf(from, "oldPath"), pathOf(to, "newPath"));
}

export function linkSync(from: unknown, to: unknown): void {
  callOnTwo("link", pathOf(from, "existingPath"), pathOf(to, "newPath"));
}

export function symlinkSync(target: unknown, path: unknown): void {
  callOnTwo("symlink", pathOf(target, "target"), pathOf(path));
}

export function unlinkSync(path: unknown): void {
  callOnPath("unlink", pathOf(path));
}

function askForPath(name: string, path: string, options: unknown): string | Buffer {
  const answer = new Uint8Array(LONGEST_PATH + 1);
  callOnPath(name, path, answer, LONGEST_PATH);
  return encodeName(fromCString(answer), optionsOf(options));
}

export function readlinkSync(path: unknown, options?: unknown): string | Buffer {
  return askForPath("readlink", pathOf(path), options);
}

export function realpathSync(given: unknown, options?: unknown): string | Buffer {
  const path = resolve(pathOf(given));
  if (findEmbedded(path, call("access", toCString(path), constants.F_OK)) !== undefined)
    return path;
  return askForPath("realpath", path, options);
}
realpathSync.native = realpathSync;

export function chmodSync(path: unknown, mode: unknown): void {
  callOnPath("chmod", pathOf(path), modeOf(mode, Number.NaN));
}

function changeOwner(name: string, path: string, user: number, group: number, flags: number): void {
  const result = linux("fchownat", CURRENT_FOLDER, toCString(path), user, group, flags);
  if (result < 0) throw fileError(result, name, path);
}

export function chownSync(path: unknown, user: number, group: number): void {
  changeOwner("chown", pathOf(path), user, group, 0);
}

export function lchownSync(path: unknown, user: number, group: number): void {
  changeOwner("lchown", pathOf(path), user, group, NO_FOLLOW);
}

export function fchownSync(file: number, user: number, group: number): void {
  checkInteger(file, "fd");
  const result = linux("fchown", file, user, group);
  if (result < 0) throw fileError(result, "fchown");
}

export function utimesSync(path: unknown, accessed: unknown, modified: unknown): void {
  callOnPath("utime", pathOf(path), timesOf(accessed, modified), 0);
}

export function lutimesSync(path: unknown, accessed: unknown, modified: unknown): void {
  callOnPath("utime", pathOf(path), timesOf(accessed, modified), NO_FOLLOW);
}
