/** How much memory the heap may take: what the user says, or what the container or machine has. */
import {
  addressOf,
  advance,
  cString,
  type int,
  type int32,
  isWasm,
  load,
  max,
  min,
  type Pointer,
  stackBytes,
  store,
  type uint8,
  unsignedLess,
  type word,
} from "../system.ts";
import { MEGABYTE } from "./memory.ts";
import { reportFatalError } from "./messages.ts";
import { getenv, textAfter } from "./settings.ts";

declare function sysinfo(information: Pointer): int32;
declare function open(path: Pointer, flags: int32): int32;
declare function read(file: int32, bytes: Pointer, size: word): word;
declare function close(file: int32): int32;

const UNLIMITED = 1 << 60;
/** What a process needs beside its heap: code, stack, nursery, and garbage that waits. */
const OVERHEAD = 16 * MEGABYTE;

// In Linux's `struct sysinfo`.
const INFORMATION_SIZE = 112;
const TOTAL_MEMORY = 32;

const TEXT_SIZE = 4096;
const PATH_SIZE = 3 * TEXT_SIZE;
const LINE_FEED = 0x0a;
const SLASH = 0x2f;
const ZERO = 0x30;

let defaultLimit: int = 0;

/** The most live bytes that the heap may hold, with the memory that its cells own. */
export function findHeapLimit(): int {
  const given = givenHeapLimit();
  if (given !== 0) return given;
  if (defaultLimit === 0) defaultLimit = findDefaultLimit();
  return defaultLimit;
}

/** What the user has asked for, or 0. @noinline */
export function givenHeapLimit(): int {
  const text = getenv(cString("QUERN_MAX_HEAP"));
  if (addressOf(text) === 0 || load<uint8>(text, 0) === 0) return 0;
  const megabytes = parseWhole(text);
  if (megabytes === 0) reportFatalError(cString("QUERN_MAX_HEAP must be a number of megabytes\n"));
  return min(megabytes, UNLIMITED >> 20) * MEGABYTE;
}

/** Less than there is, since the kernel would end the program before any allocation failed. */
function findDefaultLimit(): int {
  if (isWasm) {
    return 4096 * MEGABYTE;
  } else {
    const information = stackBytes(INFORMATION_SIZE);
    const machine = sysinfo(information) === 0 ? load<int>(information, TOTAL_MEMORY) : UNLIMITED;
    const memory = min(machine, findContainerLimit());
    return ((memory - min(OVERHEAD, memory >> 1)) * 3) >> 2;
  }
}

/** The number that a line spells, up to `UNLIMITED`, or else 0. @noinline */
function parseWhole(text: Pointer): int {
  let number = 0;
  for (let at = 0; ; at++) {
    const byte = load<uint8>(text, at);
    if (byte === 0 || byte === LINE_FEED) return number;
    if (!unsignedLess(byte - ZERO, 10)) return 0;
    number = number >= UNLIMITED >> 3 ? UNLIMITED : number * 10 + byte - ZERO;
  }
}

/** The least limit of the process's control groups, of either version, and of those above them. */
function findContainerLimit(): int {
  const given = getenv(cString("QUERN_SYSTEM_ROOT"));
  const path = stackBytes(PATH_SIZE);
  const root = addressOf(given) === 0 ? path : appendLine(path, given);
  appendLine(root, cString("/proc/self/cgroup"));
  const groups = stackBytes(TEXT_SIZE);
  readText(path, groups);
  let mount = appendLine(root, cString("/sys/fs/cgroup"));
  let group = textAfter(groups, cString(":memory:"));
  let file = cString("/memory.limit_in_bytes");
  if (addressOf(group) !== 0) {
    mount = appendLine(mount, cString("/memory"));
  } else {
    group = textAfter(groups, cString("0::"));
    file = cString("/memory.max");
  }
  // A container may see its own group at the mount, under the name that the host gives it.
  let end = addressOf(group) === 0 ? mount : appendLine(mount, group);
  let least = UNLIMITED;
  while (true) {
    appendLine(end, file);
    readText(path, groups);
    const limit = parseWhole(groups);
    if (limit > 0) least = min(least, limit);
    if (addressOf(end) <= addressOf(mount)) return least;
    do end = advance(end, -1);
    while (addressOf(end) > addressOf(mount) && load<uint8>(end, 0) !== SLASH);
  }
}

/** Copies a text up to the end of its first line, and returns where the copy ends. @noinline */
function appendLine(to: Pointer, text: Pointer): Pointer {
  let at = 0;
  for (; at < TEXT_SIZE; at++) {
    const byte = load<uint8>(text, at);
    if (byte === 0 || byte === LINE_FEED) break;
    store<uint8>(to, at, byte);
  }
  store<uint8>(to, at, 0);
  return advance(to, at);
}

/** A file that cannot be read is empty. @noinline */
function readText(path: Pointer, text: Pointer): void {
  const file = open(path, 0);
  const size = file < 0 ? 0 : read(file, text, TEXT_SIZE - 1);
  store<uint8>(text, max(size, 0), 0);
  if (file >= 0) close(file);
}
