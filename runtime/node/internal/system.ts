/** Calls of the C library, which every target has, and of Linux. A failure is a negative number. */
import { fileError } from "./system-errors.ts";

/** Bytes stand for their address. */
export type Word = number | ArrayBufferView;

declare function nativeCall(name: string, a?: Word, b?: Word, c?: Word, d?: Word): number;
declare function nativeLinuxCall(
  number: number,
  a?: Word,
  b?: Word,
  c?: Word,
  d?: Word,
  e?: Word,
  f?: Word,
): number;
declare function nativeUtf8Length(text: string): number;
declare function nativeWriteText(
  text: string,
  unitSize: 0,
  bytes: Uint8Array,
  start: number,
  end: number,
): number;
declare function nativeReadText(unitSize: 0, bytes: Uint8Array, start: number, end: number): string;

export const LONGEST_PATH = 4096;
const NAME_SIZE = 65;

/** The number of each call on x86-64, and on the other CPUs. */
const LINUX_CALLS = {
  accept4: [288, 242],
  bind: [49, 200],
  connect: [42, 203],
  epoll_create1: [291, 20],
  epoll_ctl: [233, 21],
  epoll_pwait: [281, 22],
  fchown: [93, 55],
  fchownat: [260, 54],
  fcntl: [72, 25],
  getegid: [108, 177],
  geteuid: [107, 175],
  getgid: [104, 176],
  getpeername: [52, 205],
  getppid: [110, 173],
  getrandom: [318, 278],
  getrusage: [98, 165],
  getsockname: [51, 204],
  getsockopt: [55, 209],
  getuid: [102, 174],
  ioctl: [16, 29],
  kill: [62, 129],
  listen: [50, 201],
  rt_sigprocmask: [14, 135],
  sched_getaffinity: [204, 123],
  sendto: [44, 206],
  setsockopt: [54, 208],
  shutdown: [48, 210],
  signalfd4: [289, 74],
  socket: [41, 198],
  socketpair: [53, 199],
  umask: [95, 166],
  wait4: [61, 260],
} as const;

export enum SystemName {
  Kernel,
  Host,
  Release,
  Version,
  Machine,
}

let knownMachine: string | undefined;

export function call(name: string, a?: Word, b?: Word, c?: Word, d?: Word): number {
  return nativeCall(name, a, b, c, d);
}

export function linux(
  name: keyof typeof LINUX_CALLS,
  a?: Word,
  b?: Word,
  c?: Word,
  d?: Word,
  e?: Word,
  f?: Word,
): number {
  return nativeLinuxCall(LINUX_CALLS[name][isX64() ? 0 : 1], a, b, c, d, e, f);
}

export function toCString(text: string): Uint8Array {
  const bytes = new Uint8Array(nativeUtf8Length(text) + 1);
  nativeWriteText(text, 0, bytes, 0, bytes.length);
  return bytes;
}

export function fromCString(bytes: Uint8Array, start = 0): string {
  return nativeReadText(0, bytes, start, bytes.indexOf(0, start));
}

export function systemName(which: SystemName): string {
  const names = new Uint8Array(6 * NAME_SIZE);
  nativeCall("uname", names);
  return fromCString(names, which * NAME_SIZE);
}

export function machine(): string {
  knownMachine ??= systemName(SystemName.Machine);
  return knownMachine;
}

export function isX64(): boolean {
  return machine() === "x86_64";
}

export function isWasi(): boolean {
  return process.platform !== "linux";
}

/** As Node names it. */
export function architecture(): string {
  return isX64() ? "x64" : machine().replace("aarch64", "arm64");
}

export function currentFolder(): string {
  const path = new Uint8Array(LONGEST_PATH);
  const length = nativeCall("getcwd", path, path.length);
  if (length < 0) throw fileError(length, "uv_cwd");
  return nativeReadText(0, path, 0, length);
}
