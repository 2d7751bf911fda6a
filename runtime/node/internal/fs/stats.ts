/** What is known of a file. */
import { call, isX64, toCString } from "../system.ts";
import { Errno, fileError } from "../system-errors.ts";
import { callOnFile, type Options, optionsOf, pathOf } from "./arguments.ts";
import { constants } from "./constants.ts";
import { findEmbedded } from "./embedded.ts";

/** A `struct stat`. Its first fields lie otherwise on x86-64. */
const status = new DataView(new ArrayBuffer(144));

const half = (offset: number): number => status.getUint32(offset, true);
const whole = (offset: number): number =>
  status.getInt32(offset + 4, true) * 2 ** 32 + half(offset);
const milliseconds = (offset: number): number => whole(offset) * 1000 + half(offset + 8) / 1e6;

export abstract class Typed {
  /** The bits of `S_IFMT`. */
  protected abstract get type(): number;

  isFile(): boolean {
    return this.type === constants.S_IFREG;
  }
  isDirectory(): boolean {
    return this.type === constants.S_IFDIR;
  }
  isSymbolicLink(): boolean {
    return this.type === constants.S_IFLNK;
  }
  isCharacterDevice(): boolean {
    return this.type === constants.S_IFCHR;
  }
  isBlockDevice(): boolean {
    return this.type === constants.S_IFBLK;
  }
  isFIFO(): boolean {
    return this.type === constants.S_IFIFO;
  }
  isSocket(): boolean {
    return this.type === constants.S_IFSOCK;
  }
}

/** Made from what the last call left in `status`. */
export class Stats extends Typed {
  dev = whole(0);
  mode = half(isX64() ? 24 : 16);
  nlink = half(isX64() ? 16 : 20);
  uid = half(isX64() ? 28 : 24);
  gid = half(isX64() ? 32 : 28);
  rdev = whole(isX64() ? 40 : 32);
  blksize = half(56);
  ino = whole(8);
  size = whole(48);
  blocks = whole(64);
  atimeMs = milliseconds(72);
  mtimeMs = milliseconds(88);
  ctimeMs = milliseconds(104);
  // As libuv does where the system does not say.
  birthtimeMs = this.ctimeMs;
  atime = new Date(Math.round(this.atimeMs));
  mtime = new Date(Math.round(this.mtimeMs));
  ctime = new Date(Math.round(this.ctimeMs));
  birthtime = new Date(Math.round(this.birthtimeMs));

  protected get type(): number {
    return Number(this.mode) & constants.S_IFMT;
  }
}

function lastStats({ bigint }: Options): Stats {
  const stats = new Stats();
  if (!bigint) return stats;
  const numbers = Object.entries(stats).filter(([, value]) => typeof value === "number");
  const nanoseconds = (offset: number): bigint =>
    BigInt(whole(offset)) * BigInt(1e9) + BigInt(half(offset + 8));
  return Object.assign(
    stats,
    Object.fromEntries(numbers.map(([name, value]) => [name, BigInt(Math.floor(value))])),
    {
      ino: status.getBigUint64(8, true),
      atimeNs: nanoseconds(72),
      mtimeNs: nanoseconds(88),
      ctimeNs: nanoseconds(104),
      birthtimeNs: nanoseconds(104),
    },
  );
}

function describe(name: "stat" | "lstat", given: unknown, settings: unknown): Stats | undefined {
  const path = pathOf(given);
  const options = optionsOf(settings);
  const result = call(name, toCString(path), status);
  const embedded = findEmbedded(path, result);
  if (embedded !== undefined) {
    new Uint8Array(status.buffer).fill(0);
    const isFile = typeof embedded === "string";
    status.setUint32(
      isX64() ? 24 : 16,
      isFile ? constants.S_IFREG | 0o444 : constants.S_IFDIR | 0o555,
      true,
    );
    status.setUint32(48, embedded.length, true);
  } else if (result < 0) {
    if (
      options.throwIfNoEntry === false &&
      (result === Errno.NoEntry || result === Errno.NotFolder)
    )
      return undefined;
    throw fileError(result, name, path);
  }
  return lastStats(options);
}

export function statSync(path: unknown, options?: unknown): Stats | undefined {
  return describe("stat", path, options);
}

export function lstatSync(path: unknown, options?: unknown): Stats | undefined {
  return describe("lstat", path, options);
}

export function fstatSync(file: unknown, options?: unknown): Stats {
  callOnFile("fstat", file, status);
  return lastStats(optionsOf(options));
}

/** 0 for anything but a regular file. */
export function sizeOfFile(file: number): number {
  const isFile =
    call("fstat", file, status) === 0 &&
    (half(isX64() ? 24 : 16) & constants.S_IFMT) === constants.S_IFREG;
  return isFile ? whole(48) : 0;
}
