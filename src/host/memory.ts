import type { RandomAccessFile } from "../object/lazy-file.ts";
import { baseNameOf, directoryOf, normalisePath } from "../source/path.ts";
import type { FileStatus, FolderEntry, Host, PartName, Workers } from "./host.ts";
import type { Sandbox } from "./system.ts";

/** Lays files held in memory over another host's, and keeps the output instead of writing it. */
export class MemoryHost implements Host {
  /** What is written to this path lands in `output`. */
  static readonly OUTPUT = "<output>";

  output: Uint8Array | undefined = undefined;
  /** What was written to the paths given to `keep`. */
  readonly kept = new Map<string, Uint8Array>();
  readonly packageFolder: string;
  private readonly files = new Map<string, Uint8Array>();
  private readonly folders = new Set<string>();

  constructor(
    private readonly base: Host,
    files: ReadonlyMap<string, Uint8Array> = new Map(),
  ) {
    for (const [path, bytes] of files) this.addFile(path, bytes);
    this.packageFolder = base.packageFolder;
  }

  get outputIsTerminal(): boolean {
    return this.base.outputIsTerminal;
  }

  get errorIsTerminal(): boolean {
    return this.base.errorIsTerminal;
  }

  get system(): string {
    return this.base.system;
  }

  get currentFolder(): string {
    return this.base.currentFolder;
  }

  get processorCount(): number {
    return this.base.processorCount;
  }

  keep(path: string): void {
    this.kept.set(path, new Uint8Array(0));
  }

  private addFile(path: string, bytes: Uint8Array): void {
    const name = normalisePath(path);
    this.files.set(name, bytes);
    for (let folder = directoryOf(name); folder.length > 1; ) {
      this.folders.add(folder.slice(0, -1));
      folder = directoryOf(folder.slice(0, -1));
    }
  }

  readFile(path: string): Uint8Array | undefined {
    return this.files.get(normalisePath(path)) ?? this.base.readFile(path);
  }

  openFile(path: string): RandomAccessFile | undefined {
    return this.files.has(normalisePath(path)) ? undefined : this.base.openFile(path);
  }

  status(path: string): FileStatus | undefined {
    const identity = normalisePath(path);
    const size = this.files.get(identity)?.length ?? 0;
    const inMemory = { identity, size, isExecutable: false, modifiedMilliseconds: 0 };
    if (this.files.has(identity)) return { kind: "file", ...inMemory };
    const status = this.base.status(path);
    return status ?? (this.folders.has(identity) ? { kind: "directory", ...inMemory } : undefined);
  }

  writeFile(path: string, bytes: Uint8Array, isExecutable?: boolean): void {
    if (path === MemoryHost.OUTPUT) this.output = bytes;
    else if (this.kept.has(path)) this.kept.set(path, bytes);
    else this.base.writeFile(path, bytes, isExecutable);
  }

  listFolder(path: string): FolderEntry[] {
    const entries = new Map(this.base.listFolder(path).map((entry) => [entry.name, entry]));
    for (const each of [...this.files.keys(), ...this.folders]) {
      const name = baseNameOf(each);
      const kind = this.files.has(each) ? "file" : "directory";
      if (normalisePath(directoryOf(each)) === normalisePath(path))
        entries.set(name, { name, kind });
    }
    return [...entries.values()];
  }

  realPath(path: string): string {
    return this.files.has(normalisePath(path)) ? path : this.base.realPath(path);
  }

  inflate(bytes: Uint8Array): Uint8Array | undefined {
    return this.base.inflate(bytes);
  }

  readStandardInput(): Uint8Array {
    return this.base.readStandardInput();
  }

  writeOutput(data: string | Uint8Array): void {
    this.base.writeOutput(data);
  }

  writeError(text: string): void {
    this.base.writeError(text);
  }

  environment(name: string): string | undefined {
    return this.base.environment(name);
  }

  startWorkers(count: number): Workers | undefined {
    return this.base.startWorkers(count);
  }

  loadPart(name: PartName): unknown {
    return this.base.loadPart(name);
  }

  runOnLargeStack(task: unknown): unknown {
    return this.base.runOnLargeStack(task);
  }

  startSandbox(part: PartName): Sandbox {
    return this.base.startSandbox(part);
  }

  compileForSpeed(module: Uint8Array, isAtOnce: boolean): WebAssembly.Module {
    return this.base.compileForSpeed(module, isAtOnce);
  }

  runScript(path: string, args: readonly string[]): { status: number; output: string } {
    return this.base.runScript(path, args);
  }

  runProgram(
    executable: Uint8Array,
    name: string,
    args: readonly string[],
    emulator?: string,
  ): Promise<number> {
    return this.base.runProgram(executable, name, args, emulator);
  }
}
