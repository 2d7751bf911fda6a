/** A running program's view of the machine, in a worker: its files are in memory, and end with it. */
import { baseNameOf, directoryOf } from "../../source/path.ts";
import { failWith } from "../kept-streams.ts";
import type { NodeStatus, OpenFile, OpenMode, System } from "../system.ts";

const LARGEST_FILE = 1 << 28;
/** `getRandomValues` refuses more at once. */
const MOST_RANDOM_BYTES = 65_536;

/** A file, or with `entries` a folder. */
class Inode {
  /** It has zeros past `size`. */
  bytes: Uint8Array = new Uint8Array(0);
  size = 0;
  modified = 0n;

  constructor(
    readonly number: number,
    readonly entries?: Map<string, Inode>,
  ) {}

  get status(): NodeStatus {
    const { modified } = this;
    const kind = this.entries === undefined ? "file" : "folder";
    const [inode, size] = [BigInt(this.number), BigInt(this.size)];
    return {
      kind,
      device: 1n,
      inode,
      links: 1n,
      size,
      accessed: modified,
      modified,
      changed: modified,
    };
  }

  resize(size: number): void {
    if (size > LARGEST_FILE) failWith("EFBIG");
    if (size > this.bytes.length) {
      const grown = new Uint8Array(Math.max(size, this.bytes.length * 2));
      grown.set(this.bytes);
      this.bytes = grown;
    }
    this.bytes.fill(0, size, this.size);
    this.size = size;
  }

  write(bytes: Uint8Array, position: number): void {
    this.resize(Math.max(this.size, position + bytes.length));
    this.bytes.set(bytes, position);
  }
}

export class BrowserSystem implements System {
  private inodeCount = 1;
  private readonly root = new Inode(1, new Map());
  /** A page that is not isolated has no `SharedArrayBuffer` by name, but may have one of these. */
  private readonly sleeper = new Int32Array(
    new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer,
  );
  private readonly startTime = performance.now();

  constructor(
    readonly streams: readonly OpenFile[],
    readonly noteStart: () => void,
  ) {}

  /** Makes its folders too. The path is absolute. */
  addFile(path: string, bytes: Uint8Array): void {
    for (let end = path.indexOf("/", 1); end > 0; end = path.indexOf("/", end + 1))
      if (this.find(path.slice(0, end)) === undefined) this.makeFolder(path.slice(0, end));
    if (this.find(path) === undefined) this.create(path).write(bytes, 0);
  }

  isPlainName(name: string): boolean {
    return !name.includes("\\");
  }

  open(path: string, mode: OpenMode): OpenFile {
    const found = this.find(path);
    if (found === undefined && !mode.creates) failWith("ENOENT");
    const file = found === undefined || mode.isExclusive ? this.create(path) : found;
    if (file.entries !== undefined) failWith("EISDIR");
    if (mode.truncates) file.resize(0);
    // A file can seek, so its reads and writes always come with a position.
    return {
      read: (into, position) => {
        if (!mode.reads) failWith("EBADF");
        const start = position ?? 0;
        const part = file.bytes.subarray(start, Math.min(file.size, start + into.length));
        into.set(part);
        return part.length;
      },
      write: (bytes, position) => {
        if (!mode.writes) failWith("EBADF");
        file.write(bytes, position ?? 0);
        file.modified = this.now("real");
        return bytes.length;
      },
      status: () => file.status,
      resize: (size) => file.resize(size),
      setTimes: (_, modified) => {
        file.modified = modified;
      },
      sync: () => {},
      close: () => {},
    };
  }

  status(path: string): NodeStatus | undefined {
    return this.find(path)?.status;
  }

  list(path: string): string[] {
    return [...this.entriesOf(path).keys()];
  }

  makeFolder(path: string): void {
    this.create(path, new Map());
  }

  removeFolder(path: string): void {
    if (this.entriesOf(path).size > 0) failWith("ENOTEMPTY");
    this.unlink(path);
  }

  remove(path: string): void {
    if (this.existing(path).entries !== undefined) failWith("EISDIR");
    this.unlink(path);
  }

  rename(from: string, to: string): void {
    const [moved, replaced] = [this.existing(from), this.find(to)];
    if (moved === replaced) return;
    if (to.startsWith(`${from}/`)) failWith("EINVAL");
    if (replaced !== undefined) {
      if (moved.entries === undefined) this.remove(to);
      else this.removeFolder(to);
    }
    this.entriesOf(directoryOf(to)).set(baseNameOf(to), moved);
    this.unlink(from);
  }

  readLink(): never {
    return failWith("EINVAL");
  }

  link(): never {
    return failWith("ENOTSUP");
  }

  symbolicLink(): never {
    return failWith("ENOTSUP");
  }

  setTimes(path: string, _: bigint, modified: bigint): void {
    this.existing(path).modified = modified;
  }

  now(clock: "real" | "steady" | "processor"): bigint {
    const origin = clock === "real" ? performance.timeOrigin : -this.startTime;
    return BigInt(Math.floor((origin + performance.now()) * 1000)) * 1000n;
  }

  sleep(milliseconds: number): void {
    Atomics.wait(this.sleeper, 0, 0, milliseconds);
  }

  fillRandomly(bytes: Uint8Array): void {
    for (let start = 0; start < bytes.length; start += MOST_RANDOM_BYTES)
      crypto.getRandomValues(bytes.subarray(start, start + MOST_RANDOM_BYTES));
  }

  private find(path: string): Inode | undefined {
    let inode: Inode | undefined = this.root;
    for (const name of path.split("/")) if (name !== "") inode = inode?.entries?.get(name);
    return inode;
  }

  private existing(path: string): Inode {
    return this.find(path) ?? failWith("ENOENT");
  }

  private entriesOf(path: string): Map<string, Inode> {
    return this.existing(path).entries ?? failWith("ENOTDIR");
  }

  private create(path: string, entries?: Map<string, Inode>): Inode {
    if (this.find(path) !== undefined) failWith("EEXIST");
    const inode = new Inode(++this.inodeCount, entries);
    this.entriesOf(directoryOf(path)).set(baseNameOf(path), inode);
    return inode;
  }

  private unlink(path: string): void {
    this.entriesOf(directoryOf(path)).delete(baseNameOf(path));
  }
}
