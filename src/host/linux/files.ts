/** Files and streams for the native executable, with failures worded as the host for Node has them. */
import { QuernError } from "../../source/error.ts";
import { decodeText } from "../../source/text.ts";
import type { FileStatus } from "../host.ts";
import { FILE_MODE_BITS, type FileWriter, SystemFailure } from "../write-file.ts";
import {
  change_mode,
  close_file,
  describe_error,
  describe_path,
  ENOENT,
  ENOTDIR,
  EPIPE,
  FACT_DEVICE,
  FACT_INODE,
  FACT_INODE_HIGH,
  FACT_MODE,
  FACT_MODIFIED,
  FACT_SIZE,
  FACTS,
  open_file,
  read_fully,
  real_path,
  remove_file,
  rename_file,
  S_IFDIR,
  S_IFMT,
  S_IFREG,
  TO_APPEND,
  TO_CREATE,
  TO_READ,
  write_fully,
} from "./system.c";

const LONGEST_TEXT = 4096;
const FIRST_STREAM_BUFFER = 1 << 16;
/** As an offset: wherever the last read ended. */
const ONWARD = -1;

export interface PathStatus extends FileStatus {
  readonly mode: number;
}

function causeOf(result: number): string {
  const text = textFrom((buffer, room) => describe_error(-result, buffer, room));
  return text.charAt(0).toLowerCase() + text.slice(1);
}

/** Passes on what a call of the system gave, unless that is an error's number. */
export function checked(result: number, subject?: string): number {
  if (result >= 0) return result;
  const cause = causeOf(result);
  throw subject === undefined ? new SystemFailure(cause) : new QuernError(`${subject}: ${cause}`);
}

export function textFrom(
  fill: (buffer: Uint8Array, room: number) => number,
  subject?: string,
): string {
  const buffer = new Uint8Array(LONGEST_TEXT);
  return decodeText(buffer.subarray(0, checked(fill(buffer, buffer.length), subject)));
}

export function statusOf(path: string): PathStatus | undefined {
  const facts = new Float64Array(FACTS);
  const result = path.includes("\0") ? -ENOENT : describe_path(path, facts);
  if (result === -ENOENT || result === -ENOTDIR) return undefined;
  checked(result, path);
  const mode = facts[FACT_MODE];
  const type = mode & S_IFMT;
  return {
    kind: type === S_IFREG ? "file" : type === S_IFDIR ? "directory" : "other",
    identity: `${facts[FACT_DEVICE]}:${facts[FACT_INODE_HIGH]}:${facts[FACT_INODE]}`,
    size: Math.trunc(facts[FACT_SIZE]),
    isExecutable: (mode & 0o111) !== 0,
    modifiedMilliseconds: facts[FACT_MODIFIED],
    mode: mode & FILE_MODE_BITS,
  };
}

export function withOpenFile<Result>(path: string, use: (file: number) => Result): Result {
  const file = checked(open_file(path, TO_READ, 0), path);
  try {
    return use(file);
  } finally {
    close_file(file);
  }
}

export function readRange(path: string, into: Uint8Array, offset: number): void {
  const count = withOpenFile(path, (file) => read_fully(file, into, into.length, offset));
  if (checked(count, path) < into.length)
    throw new QuernError(`${path}: the file shrank while it was being read`);
}

/** `expectedSize` is only a hint: a stream has none, and a file may have grown. */
export function readToEnd(file: number, name: string, expectedSize = 0): Uint8Array {
  let buffer = new Uint8Array(expectedSize > 0 ? expectedSize + 1 : FIRST_STREAM_BUFFER);
  for (let filled = 0; ; ) {
    const rest = buffer.subarray(filled);
    filled += checked(read_fully(file, rest, rest.length, ONWARD), name);
    if (filled < buffer.length) return buffer.subarray(0, filled);
    const larger = new Uint8Array(buffer.length * 2);
    larger.set(buffer);
    buffer = larger;
  }
}

export function writeAll(file: number, bytes: Uint8Array, name: string): void {
  const result = write_fully(file, bytes, bytes.length);
  // The reader has seen enough, as with `| head`.
  if (result !== -EPIPE) checked(result, `cannot write ${name}`);
}

export function realPathOf(path: string): string {
  return textFrom((buffer, room) => real_path(path, buffer, room));
}

export const LINUX_FILES: FileWriter = {
  describe(path) {
    const status = statusOf(path);
    return status && { isFile: status.kind === "file", mode: status.mode };
  },
  realPath: realPathOf,
  open: (path, isNew, mode) => checked(open_file(path, isNew ? TO_CREATE : TO_APPEND, mode)),
  writeAll,
  close: (file) => checked(close_file(file)),
  changeMode: (path, mode) => checked(change_mode(path, mode)),
  rename: (from, to) => checked(rename_file(from, to)),
  remove: (path) => remove_file(path),
};
