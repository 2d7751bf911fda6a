/**
 * The C library, for Node's modules. An argument is a number, or a typed array that stands for its
 * bytes' address. A failure gives the error's number, negated.
 */
import {
  addressOf,
  advance,
  type int,
  type int32,
  isWasm,
  load,
  type Pointer,
  pointerTo,
  type uint8,
  type Value,
  type word,
} from "../../system.ts";
import { JSView } from "../buffers/view.ts";
import { flushOutput, Stream } from "../console/output.ts";
import { toClampedInteger } from "../core/convert.ts";
import { defineFunction } from "../core/declare.ts";
import { memcpy, strlen, write } from "../core/libc.ts";

declare function __errno_location(): Pointer;
declare function open(path: Pointer, flags: int32, mode: int32): int32;
declare function close(file: int32): int32;
declare function read(file: int32, bytes: Pointer, size: word): word;
declare function pread(file: int32, bytes: Pointer, size: word, position: int): word;
declare function pwrite(file: int32, bytes: Pointer, size: word, position: int): word;
declare function poll(requests: Pointer, count: word, milliseconds: int32): int32;
declare function stat(path: Pointer, status: Pointer): int32;
declare function lstat(path: Pointer, status: Pointer): int32;
declare function fstat(file: int32, status: Pointer): int32;
declare function access(path: Pointer, mode: int32): int32;
declare function mkdir(path: Pointer, mode: int32): int32;
declare function rmdir(path: Pointer): int32;
declare function unlink(path: Pointer): int32;
declare function rename(from: Pointer, to: Pointer): int32;
declare function link(from: Pointer, to: Pointer): int32;
declare function symlink(target: Pointer, path: Pointer): int32;
declare function readlink(path: Pointer, bytes: Pointer, size: word): word;
declare function realpath(path: Pointer, resolved: Pointer): Pointer;
declare function chmod(path: Pointer, mode: int32): int32;
declare function fchmod(file: int32, mode: int32): int32;
declare function ftruncate(file: int32, size: int): int32;
declare function fsync(file: int32): int32;
declare function utimensat(folder: int32, path: Pointer, times: Pointer, flags: int32): int32;
declare function futimens(file: int32, times: Pointer): int32;
declare function opendir(path: Pointer): Pointer;
declare function readdir(folder: Pointer): Pointer;
declare function closedir(folder: Pointer): int32;
declare function getcwd(path: Pointer, size: word): Pointer;
declare function chdir(path: Pointer): int32;
declare function isatty(file: int32): int32;
declare function uname(names: Pointer): int32;
declare function getentropy(bytes: Pointer, size: word): int32;
declare function syscall(number: word, a: word, b: word, c: word, d: word, e: word, f: word): word;
declare function getaddrinfo(host: Pointer, service: Pointer, hints: Pointer, list: Pointer): int32;
declare function freeaddrinfo(list: Pointer): void;

const NOT_IMPLEMENTED = 38;
/** In a `struct dirent`. The name follows. */
const ENTRY_TYPE_OFFSET = 18;

export const nativeCall = defineFunction("call", callLibrary);
export const nativeLinuxCall = defineFunction("linuxCall", callLinux);
export const nativeAddressOf = defineFunction("addressOf", wordOf);
export const nativeLookUpHost = defineFunction("lookUpHost", lookUpHost);

export function lastError(): int {
  return load<int32>(__errno_location(), 0);
}

function wordOf(value: Value): int {
  return value instanceof JSView ? addressOf(value.data) : toClampedInteger(value);
}

function callLibrary(name: Value, a: Value, b: Value, c: Value, d: Value): int {
  const result = dispatch(name as string, wordOf(a), wordOf(b), wordOf(c), wordOf(d));
  return result < 0 ? -lastError() : result;
}

function lengthOf(text: Pointer): int {
  return addressOf(text) === 0 ? -1 : strlen(text);
}

function dispatch(name: string, a: int, b: int, c: int, d: int): int {
  const first = pointerTo(a);
  const second = pointerTo(b);
  switch (name) {
    case "read":
      if (a === 0) flushOutput();
      return d < 0 ? read(a, second, c) : pread(a, second, c, d);
    case "write":
      if (a <= Stream.Error) flushOutput();
      return d < 0 ? write(a, second, c) : pwrite(a, second, c, d);
    case "flush":
      flushOutput();
      return 0;
    case "close":
      return close(a);
    case "open":
      return open(first, b, c);
    case "stat":
      return stat(first, second);
    case "lstat":
      return lstat(first, second);
    case "fstat":
      return fstat(a, second);
    case "readdir":
      return readEntry(first, second);
    case "poll":
      return poll(first, b, c);
    case "ftruncate":
      return ftruncate(a, b);
    case "fsync":
      return fsync(a);
    case "fchmod":
      return fchmod(a, b);
    case "futime":
      return futimens(a, second);
    case "isatty":
      return isatty(a);
    case "uname":
      return uname(first);
    case "getentropy":
      return getentropy(first, b);
    case "closedir":
      return closedir(first);
    default:
      return dispatchOnPath(name, first, b, c);
  }
}

function dispatchOnPath(name: string, path: Pointer, b: int, c: int): int {
  const second = pointerTo(b);
  switch (name) {
    case "scandir": {
      const folder = addressOf(opendir(path));
      return folder === 0 ? -1 : folder;
    }
    case "access":
      return access(path, b);
    case "mkdir":
      return mkdir(path, b);
    case "rmdir":
      return rmdir(path);
    case "unlink":
      return unlink(path);
    case "rename":
      return rename(path, second);
    case "link":
      return link(path, second);
    case "symlink":
      return symlink(path, second);
    case "readlink":
      return readlink(path, second, c);
    case "realpath":
      return lengthOf(realpath(path, second));
    case "chmod":
      return chmod(path, b);
    case "utime":
      return utimensat(-100, path, second, c);
    case "getcwd":
      return lengthOf(getcwd(path, b));
    default:
      return chdir(path);
  }
}

/** Copies the next entry's type and name, and gives their size; 0 at the end. */
function readEntry(folder: Pointer, bytes: Pointer): int {
  const entry = readdir(folder);
  if (addressOf(entry) === 0) return 0;
  const size = 1 + strlen(advance(entry, ENTRY_TYPE_OFFSET + 1));
  memcpy(bytes, advance(entry, ENTRY_TYPE_OFFSET), size);
  return size;
}

function callLinux(number: Value, a: Value, b: Value, c: Value, d: Value, e: Value, f: Value): int {
  if (isWasm) return -NOT_IMPLEMENTED;
  const result = syscall(
    wordOf(number),
    wordOf(a),
    wordOf(b),
    wordOf(c),
    wordOf(d),
    wordOf(e),
    wordOf(f),
  );
  return result === -1 ? -lastError() : result;
}

// In a `struct addrinfo`.
const ADDRESS_SIZE_OFFSET = 16;
const ADDRESS_OFFSET = 24;
const NEXT_OFFSET = 40;
/** What `addresses` has room for of each. */
const ADDRESS_ROOM = 32;

/** Fills `addresses` with socket addresses, and gives their number, or getaddrinfo's negative code. */
function lookUpHost(host: Value, hints: Value, addresses: Value, most: Value): int {
  if (isWasm) return -1;
  const out = pointerTo(wordOf(addresses));
  const status = getaddrinfo(pointerTo(wordOf(host)), pointerTo(0), pointerTo(wordOf(hints)), out);
  if (status !== 0) return status;
  const list = load<Pointer>(out, 0);
  let count = 0;
  for (
    let item = list;
    addressOf(item) !== 0 && count < wordOf(most);
    item = load<Pointer>(item, NEXT_OFFSET)
  ) {
    memcpy(
      advance(out, ADDRESS_ROOM * count++),
      load<Pointer>(item, ADDRESS_OFFSET),
      load<uint8>(item, ADDRESS_SIZE_OFFSET),
    );
  }
  freeaddrinfo(list);
  return count;
}
