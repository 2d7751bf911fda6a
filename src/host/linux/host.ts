/**
 * The host of the native executable: Quern compiled by Quern, on Linux. Whatever needs Node starts
 * the command again there, in this process's place. So that nothing is seen to happen twice, messages
 * are held back until the end, and standard input is put back if it was read.
 */
import type { RandomAccessFile } from "../../object/lazy-file.ts";
import { QuernError } from "../../source/error.ts";
import { encodeText } from "../../source/text.ts";
import type { FileStatus, Host, Workers } from "../host.ts";
import { archiveOf } from "../packed-files.ts";
import { replaceFile } from "../write-file.ts";
import {
  checked,
  LINUX_FILES,
  readRange,
  readToEnd,
  statusOf,
  textFrom,
  withOpenFile,
  writeAll,
} from "./files.ts";
import {
  count_processors,
  current_folder,
  is_terminal,
  make_standard_input,
  name_cpu,
  open_scratch_file,
  read_link,
  replace_process,
  rewind_file,
} from "./system.c";
import { ForkedWorkers, Sharing } from "./workers.ts";

const STANDARD_INPUT = 0;
const STANDARD_OUTPUT = 1;
const STANDARD_ERROR = 2;
const OWN_PATH = "/proc/self/exe";
/** The executable is `dist/native/NAME`. */
const DEPTH_IN_PACKAGE = 3;

function findPackage(): string {
  const path = textFrom((buffer, room) => read_link(OWN_PATH, buffer, room), OWN_PATH);
  return path.split("/").slice(0, -DEPTH_IN_PACKAGE).join("/");
}

export class LinuxHost implements Host {
  readonly system = `${textFrom(name_cpu)}-linux`;
  readonly packageFolder: string;
  readonly forksWorkers = true;
  /** The command and its arguments. */
  readonly commandLine: readonly string[] = process.argv.slice(2);
  private heldErrors = "";
  private standardInput: Uint8Array | undefined = undefined;
  private readonly sharing = new Sharing();

  constructor() {
    this.packageFolder = this.environment("QUERN_PACKAGE") || findPackage();
  }

  get currentFolder(): string {
    return textFrom(current_folder, "the current folder");
  }

  get processorCount(): number {
    return count_processors();
  }

  get outputIsTerminal(): boolean {
    return is_terminal(STANDARD_OUTPUT) === 1;
  }

  get errorIsTerminal(): boolean {
    return is_terminal(STANDARD_ERROR) === 1;
  }

  readFile(path: string): Uint8Array | undefined {
    let status: FileStatus | undefined;
    try {
      status = statusOf(path);
    } catch {
      // A folder that may not be searched holds no header.
      return undefined;
    }
    const archive = status === undefined ? archiveOf(this.packageFolder, path) : undefined;
    if (archive !== undefined && statusOf(archive) !== undefined) this.handOver();
    if (status === undefined || status.kind === "directory") return undefined;
    // What is read from a pipe could not be put back.
    if (status.kind === "other" && path !== "/dev/null") this.handOver();
    const { size } = status;
    return withOpenFile(path, (file) => readToEnd(file, path, size));
  }

  openFile(path: string): RandomAccessFile | undefined {
    const status = statusOf(path);
    if (status?.kind !== "file") return undefined;
    return { size: status.size, read: (into, offset) => readRange(path, into, offset) };
  }

  status(path: string): FileStatus | undefined {
    return statusOf(path);
  }

  writeFile(path: string, bytes: Uint8Array, isExecutable = false): void {
    if (path === "-") this.writeOutput(bytes);
    else replaceFile(LINUX_FILES, path, bytes, isExecutable);
  }

  readStandardInput(): Uint8Array {
    const bytes = readToEnd(STANDARD_INPUT, "standard input");
    this.standardInput ??= bytes;
    return bytes;
  }

  writeOutput(data: string | Uint8Array): void {
    this.releaseErrors();
    const bytes = typeof data === "string" ? encodeText(data) : data;
    writeAll(STANDARD_OUTPUT, bytes, "standard output");
  }

  writeError(text: string): void {
    this.heldErrors += text;
  }

  exit(status: number): never {
    try {
      this.releaseErrors();
    } finally {
      process.exit(status);
    }
  }

  private releaseErrors(): void {
    const bytes = encodeText(this.heldErrors);
    this.heldErrors = "";
    writeAll(STANDARD_ERROR, bytes, "standard error");
  }

  environment(name: string): string | undefined {
    return process.env[name];
  }

  startWorkers(count: number): Workers {
    return new ForkedWorkers(count, this.sharing);
  }

  /** This stack is as large as any. */
  runOnLargeStack(): undefined {
    return undefined;
  }

  /** Runs the same command line in Node. */
  handOver(): never {
    // The item is then done again, once the workers have ended.
    if (this.sharing.depth > 0) throw new Error("a worker cannot start Node");
    if (this.standardInput !== undefined) {
      const file = checked(open_scratch_file(), "standard input");
      writeAll(file, this.standardInput, "standard input");
      rewind_file(file);
      make_standard_input(file);
    }
    const node = this.environment("QUERN_NODE") || "node";
    const words = [node, `${this.packageFolder}/bin/quern`, ...this.commandLine];
    const result = replace_process(encodeText(words.join("\0") + "\0"), words.length);
    checked(result, `cannot run ${node}`);
    throw new QuernError(`cannot run ${node}`);
  }

  listFolder(): never {
    this.handOver();
  }

  realPath(): never {
    this.handOver();
  }

  inflate(): never {
    this.handOver();
  }

  loadPart(): never {
    this.handOver();
  }

  startSandbox(): never {
    this.handOver();
  }

  compileForSpeed(): never {
    this.handOver();
  }

  runScript(): never {
    this.handOver();
  }

  runProgram(): never {
    this.handOver();
  }
}
