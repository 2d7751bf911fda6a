/** A running program's view of the machine, on Node. */
import * as fs from "node:fs";
import { errorCode } from "./node-files.ts";
import type { NodeKind, NodeStatus, OpenFile, OpenMode, System } from "./system.ts";

const NANOSECONDS_PER_SECOND = 1e9;
/** Windows reads these as a path, a stream, a device, or the same name without its end. */
const SPECIAL_ON_WINDOWS =
  /[\\:]|[. ]$|^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i;

function kindOf(status: fs.BigIntStats): NodeKind {
  if (status.isFile()) return "file";
  if (status.isDirectory()) return "folder";
  if (status.isSymbolicLink()) return "link";
  if (status.isCharacterDevice()) return "device";
  return status.isBlockDevice()
    ? "block"
    : status.isSocket() || status.isFIFO()
      ? "socket"
      : "other";
}

function describe(status: fs.BigIntStats): NodeStatus {
  return {
    kind: kindOf(status),
    device: status.dev,
    inode: status.ino,
    links: status.nlink,
    size: status.size,
    accessed: status.atimeNs,
    modified: status.mtimeNs,
    changed: status.ctimeNs,
  };
}

function inSeconds(time: bigint): number {
  return Number(time) / NANOSECONDS_PER_SECOND;
}

class NodeFile implements OpenFile {
  constructor(private readonly descriptor: number) {}

  read(into: Uint8Array, position: number | null): number {
    try {
      return fs.readSync(this.descriptor, into, 0, into.length, position);
    } catch (error) {
      // How Windows says that a pipe has closed.
      if (errorCode(error) === "EOF") return 0;
      throw error;
    }
  }

  write(bytes: Uint8Array, position: number | null): number {
    return fs.writeSync(this.descriptor, bytes, 0, bytes.length, position);
  }

  status(): NodeStatus {
    const status = describe(fs.fstatSync(this.descriptor, { bigint: true }));
    const isTerminal =
      status.kind === "device" &&
      (require("node:tty") as typeof import("node:tty")).isatty(this.descriptor);
    return isTerminal ? { ...status, kind: "terminal" } : status;
  }

  resize(size: number): void {
    fs.ftruncateSync(this.descriptor, size);
  }

  setTimes(accessed: bigint, modified: bigint): void {
    fs.futimesSync(this.descriptor, inSeconds(accessed), inSeconds(modified));
  }

  sync(): void {
    fs.fsyncSync(this.descriptor);
  }

  close(): void {
    // The standard streams are still needed for Quern's own messages.
    if (this.descriptor > 2) fs.closeSync(this.descriptor);
  }
}

export class NodeSystem implements System {
  private readonly sleeper = new Int32Array(new SharedArrayBuffer(4));

  constructor(
    readonly streams: readonly OpenFile[] = [0, 1, 2].map((each) => new NodeFile(each)),
    readonly noteStart = (): void => {},
  ) {}

  isPlainName(name: string): boolean {
    return process.platform !== "win32" || !SPECIAL_ON_WINDOWS.test(name);
  }

  open(path: string, mode: OpenMode): OpenFile {
    const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_NOFOLLOW } =
      fs.constants;
    const flags =
      (mode.writes ? (mode.reads ? O_RDWR : O_WRONLY) : O_RDONLY) |
      (mode.creates ? O_CREAT : 0) |
      (mode.isExclusive ? O_EXCL : 0) |
      (mode.truncates ? O_TRUNC : 0) |
      (mode.appends ? O_APPEND : 0);
    return new NodeFile(fs.openSync(path, flags | O_NOFOLLOW));
  }

  status(path: string): NodeStatus | undefined {
    const status = fs.lstatSync(path, { bigint: true, throwIfNoEntry: false });
    return status && describe(status);
  }

  list(path: string): string[] {
    return fs.readdirSync(path);
  }

  readLink(path: string): string {
    const target = fs.readlinkSync(path);
    return process.platform === "win32" ? target.replaceAll("\\", "/") : target;
  }

  makeFolder(path: string): void {
    fs.mkdirSync(path);
  }

  removeFolder(path: string): void {
    fs.rmdirSync(path);
  }

  remove(path: string): void {
    fs.unlinkSync(path);
  }

  rename(from: string, to: string): void {
    fs.renameSync(from, to);
  }

  link(existing: string, path: string): void {
    fs.linkSync(existing, path);
  }

  symbolicLink(target: string, path: string): void {
    fs.symlinkSync(target, path);
  }

  setTimes(path: string, accessed: bigint, modified: bigint): void {
    fs.lutimesSync(path, inSeconds(accessed), inSeconds(modified));
  }

  now(clock: "real" | "steady" | "processor"): bigint {
    if (clock === "steady") return process.hrtime.bigint();
    if (clock === "real")
      return BigInt(Math.floor((performance.timeOrigin + performance.now()) * 1e3)) * 1000n;
    const { user, system } = process.cpuUsage();
    return BigInt(user + system) * 1000n;
  }

  sleep(milliseconds: number): void {
    Atomics.wait(this.sleeper, 0, 0, milliseconds);
  }

  fillRandomly(bytes: Uint8Array): void {
    (require("node:crypto") as typeof import("node:crypto")).randomFillSync(bytes);
  }
}
