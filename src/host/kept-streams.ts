/** Standard streams in memory, which act as pipes. */
import type { NodeStatus, OpenFile } from "./system.ts";

const PIPE: NodeStatus = {
  kind: "socket",
  device: 0n,
  inode: 0n,
  links: 1n,
  size: 0n,
  accessed: 0n,
  modified: 0n,
  changed: 0n,
};

/** Fails as a `System` does. */
export function failWith(code: string): never {
  throw Object.assign(new Error(code), { code });
}

/** `keep` gets a copy of what is written to stream 1 or 2. */
export function keptStreams(
  input: Uint8Array,
  keep: (stream: number, bytes: Uint8Array) => void,
): OpenFile[] {
  let unread = input;
  return [0, 1, 2].map((stream) => ({
    read: (into) => {
      if (stream !== 0) failWith("EBADF");
      const taken = unread.subarray(0, into.length);
      into.set(taken);
      unread = unread.subarray(taken.length);
      return taken.length;
    },
    write: (bytes) => {
      if (stream === 0) failWith("EBADF");
      keep(stream, bytes.slice());
      return bytes.length;
    },
    status: () => PIPE,
    resize: () => failWith("EINVAL"),
    setTimes: () => {},
    sync: () => failWith("EINVAL"),
    close: () => {},
  }));
}
