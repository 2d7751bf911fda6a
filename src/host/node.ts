/** The host for Node. */
import * as fs from "node:fs";
import type { RandomAccessFile } from "../object/lazy-file.ts";
import { isAbsolute, relativePath, withExtension } from "../source/path.ts";
import { encodeText } from "../source/text.ts";
import { compileForSpeed } from "./engine-flags.ts";
import {
  type FileStatus,
  type FolderEntry,
  type Host,
  isWindows,
  type PartName,
  type Workers,
} from "./host.ts";
import { loadPart } from "./load-bundle.ts";
import { errorCode, readRange, writeAll, writeFileAtomically } from "./node-files.ts";
import { runProgram } from "./node-process.ts";
import { NodeSandbox } from "./node-sandbox.ts";
import { nodeSystem } from "./node-system-name.ts";
import { tryToWrite, unpack } from "./node-unpack.ts";
import { NodeWorkers } from "./node-workers.ts";
import { archiveOf, PACKED_EXTENSION } from "./packed-files.ts";
import type { Sandbox } from "./system.ts";
import { describeFailure } from "./write-file.ts";

const STANDARD_OUTPUT = 1;
const STANDARD_ERROR = 2;
/** Node would make a file of either name on Windows. */
const NULL_DEVICE = /^(nul|\/dev\/null)$/i;
/** It lies beside the bundle; when run from its sources, Quern has one thread. */
const WORKER_SCRIPT = `${import.meta.dirname}/worker.cjs`;

/** Stages rely on `Uint8Array`'s own methods, some of which `Buffer` overrides. */
function plainBytes(buffer: Buffer): Uint8Array {
  return new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length);
}

function statusOf(path: string): fs.BigIntStats | undefined {
  try {
    return fs.statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return undefined;
    throw describeFailure(path, error);
  }
}

function kindOf(entry: fs.BigIntStats | fs.Dirent): FileStatus["kind"] {
  return entry.isFile() ? "file" : entry.isDirectory() ? "directory" : "other";
}

/** An archive is listed as the file that it stands for. */
function asUnpacked(entries: readonly FolderEntry[]): FolderEntry[] {
  const kinds = new Map(
    entries.map(({ name, kind }) => [
      name.endsWith(PACKED_EXTENSION) ? withExtension(name, "") : name,
      kind,
    ]),
  );
  return Array.from(kinds, ([name, kind]) => ({ name, kind }));
}

class NodeHost implements Host {
  readonly packageFolder = import.meta.dirname
    .replaceAll("\\", "/")
    .replace(/\/(dist|src\/host)$/, "");

  readonly system = nodeSystem();

  get currentFolder(): string {
    return process.cwd();
  }

  get processorCount(): number {
    return (require("node:os") as typeof import("node:os")).availableParallelism();
  }

  get outputIsTerminal(): boolean {
    return process.stdout.isTTY === true;
  }

  get errorIsTerminal(): boolean {
    return process.stderr.isTTY === true;
  }

  readFile(path: string): Uint8Array | undefined {
    // Most lookups of headers fail, and an exception costs far more than this check.
    if (!fs.existsSync(path)) return this.readPacked(path);
    try {
      return plainBytes(fs.readFileSync(path));
    } catch (error) {
      if (errorCode(error) === "EISDIR") return undefined;
      throw describeFailure(path, error);
    }
  }

  private readPacked(path: string): Uint8Array | undefined {
    const archive = archiveOf(this.packageFolder, path);
    if (archive === undefined || !fs.existsSync(archive)) return undefined;
    const bytes = unpack(archive);
    tryToWrite(path, bytes, false);
    return bytes;
  }

  private statusOfPacked(path: string): FileStatus | undefined {
    const size = this.readPacked(path)?.length;
    if (size === undefined) return undefined;
    return { kind: "file", identity: path, size, isExecutable: false, modifiedMilliseconds: 0 };
  }

  openFile(path: string): RandomAccessFile | undefined {
    const status = statusOf(path);
    if (!status?.isFile()) return undefined;
    return { size: Number(status.size), read: (into, offset) => readRange(path, into, offset) };
  }

  status(path: string): FileStatus | undefined {
    const status = statusOf(path);
    if (status === undefined) return this.statusOfPacked(path);
    return {
      kind: kindOf(status),
      // Some network drives on Windows give every file the number 0.
      identity:
        status.ino === 0n && (status.isFile() || status.isDirectory())
          ? fs.realpathSync.native(path)
          : `${status.dev}:${status.ino}`,
      size: Number(status.size),
      isExecutable: (status.mode & 0o111n) !== 0n,
      modifiedMilliseconds: Number(status.mtimeMs),
    };
  }

  writeFile(path: string, bytes: Uint8Array, isExecutable = false): void {
    if (path === "-") this.writeOutput(bytes);
    else if (!(isWindows(this) && NULL_DEVICE.test(path)))
      writeFileAtomically(path, bytes, isExecutable);
  }

  listFolder(path: string): FolderEntry[] {
    try {
      const entries = fs.readdirSync(path || ".", { withFileTypes: true });
      const listed = entries.map((entry) => ({ name: entry.name, kind: kindOf(entry) }));
      return archiveOf(this.packageFolder, path) === undefined ? listed : asUnpacked(listed);
    } catch {
      return [];
    }
  }

  realPath(path: string): string {
    try {
      const real = fs.realpathSync.native(path);
      return isAbsolute(path) ? real : relativePath(this.currentFolder, real);
    } catch {
      return path;
    }
  }

  inflate(bytes: Uint8Array): Uint8Array | undefined {
    try {
      return plainBytes((require("node:zlib") as typeof import("node:zlib")).inflateSync(bytes));
    } catch {
      return undefined;
    }
  }

  readStandardInput(): Uint8Array {
    try {
      return plainBytes(fs.readFileSync(0));
    } catch (error) {
      throw describeFailure("standard input", error);
    }
  }

  writeOutput(data: string | Uint8Array): void {
    writeAll(
      STANDARD_OUTPUT,
      typeof data === "string" ? encodeText(data) : data,
      "standard output",
    );
  }

  writeError(text: string): void {
    writeAll(STANDARD_ERROR, encodeText(text), "standard error");
  }

  environment(name: string): string | undefined {
    return process.env[name];
  }

  startWorkers(count: number): Workers | undefined {
    return fs.existsSync(WORKER_SCRIPT) ? new NodeWorkers(WORKER_SCRIPT, count) : undefined;
  }

  loadPart(name: PartName): unknown {
    return loadPart(name, `${this.packageFolder}/dist`);
  }

  runOnLargeStack(task: unknown): unknown {
    return fs.existsSync(WORKER_SCRIPT)
      ? new NodeWorkers(WORKER_SCRIPT, 1).delegate(task)
      : undefined;
  }

  startSandbox(part: PartName): Sandbox {
    return new NodeSandbox(`${this.packageFolder}/dist`, part);
  }

  compileForSpeed(module: Uint8Array, isAtOnce: boolean): WebAssembly.Module {
    return compileForSpeed(module, isAtOnce);
  }

  runScript(path: string, args: readonly string[]): { status: number; output: string } {
    const { spawnSync } = require("node:child_process") as typeof import("node:child_process");
    const options = { encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY } as const;
    const { error, status, stdout, stderr } = spawnSync(process.execPath, [path, ...args], options);
    if (error !== undefined) throw describeFailure(`cannot run ${path}`, error);
    return { status: status ?? 1, output: stdout + stderr };
  }

  runProgram(
    executable: Uint8Array,
    name: string,
    args: readonly string[],
    emulator?: string,
  ): Promise<number> {
    return runProgram(executable, name, args, emulator);
  }
}

export function createNodeHost(): Host {
  return new NodeHost();
}
