/** A program's open files and folders. */
import type { NodeKind, NodeStatus, OpenFile, System } from "../../host/system.ts";
import { codeOf, fail } from "./errors.ts";

export enum DescriptorFlag {
  Append = 1,
  NonBlocking = 4,
}

const MOST_DESCRIPTORS = 1024;
const RETRY_MILLISECONDS = 1;

export interface Rights {
  readonly own: bigint;
  readonly inherited: bigint;
}

export class Folder {
  flags = 0;
  /** The names in it, as they were when it was last listed from the start. */
  names: string[] = [];

  /** Only a grant has a name. */
  constructor(
    readonly path: string,
    readonly rights: Rights,
    readonly name?: string,
  ) {}
}

export class File {
  private offset = 0;
  private knownKind: NodeKind | undefined = undefined;

  /** A stream that other processes share is read and written where they left it, until it is moved. */
  constructor(
    private readonly system: System,
    readonly handle: OpenFile,
    readonly rights: Rights,
    public flags: number,
    private isShared: boolean,
  ) {}

  get kind(): NodeKind {
    this.knownKind ??= this.handle.status().kind;
    return this.knownKind;
  }

  get isSeekable(): boolean {
    return this.kind === "file" || this.kind === "block";
  }

  get position(): number {
    return this.isSeekable ? this.offset : fail("ESPIPE");
  }

  moveTo(position: number): void {
    if (position === this.position) return;
    if (position < 0 || !Number.isSafeInteger(position)) fail("EINVAL");
    this.offset = position;
    this.isShared = false;
  }

  read(into: Uint8Array): number {
    return this.advance(() => this.handle.read(into, this.ownPosition));
  }

  write(bytes: Uint8Array): number {
    if (this.flags & DescriptorFlag.Append && this.isSeekable)
      this.offset = Number(this.handle.status().size);
    let written = 0;
    do written += this.advance(() => this.handle.write(bytes.subarray(written), this.ownPosition));
    while (written < bytes.length && !(this.flags & DescriptorFlag.NonBlocking));
    return written;
  }

  private get ownPosition(): number | null {
    return this.isShared || !this.isSeekable ? null : this.offset;
  }

  /** The host's stream may be one that never waits, which the program did not ask for. */
  private advance(transfer: () => number): number {
    for (;;) {
      try {
        const count = transfer();
        this.offset += count;
        return count;
      } catch (error) {
        if (codeOf(error) !== "EAGAIN" || this.flags & DescriptorFlag.NonBlocking) throw error;
        this.system.sleep(RETRY_MILLISECONDS);
      }
    }
  }
}

export type Descriptor = File | Folder;

export class Descriptors {
  private readonly open: (Descriptor | undefined)[] = [];

  has(number: number): boolean {
    return this.open[number] !== undefined;
  }

  get(number: number): Descriptor {
    return this.open[number] ?? fail("EBADF");
  }

  file(number: number): File {
    const descriptor = this.get(number);
    return descriptor instanceof File ? descriptor : fail("EISDIR");
  }

  folder(number: number): Folder {
    const descriptor = this.get(number);
    return descriptor instanceof Folder ? descriptor : fail("ENOTDIR");
  }

  /** Gives the lowest free number to what `make` opens. */
  add(make: () => Descriptor): number {
    const free = this.open.indexOf(undefined);
    const number = free < 0 ? this.open.length : free;
    if (number >= MOST_DESCRIPTORS) fail("EMFILE");
    this.open[number] = make();
    return number;
  }

  close(number: number): void {
    const descriptor = this.get(number);
    this.open[number] = undefined;
    if (descriptor instanceof File) descriptor.handle.close();
  }

  renumber(from: number, to: number): void {
    const descriptor = this.get(from);
    if (from === to) return;
    this.close(to);
    [this.open[from], this.open[to]] = [undefined, descriptor];
  }

  closeAll(): void {
    for (const [number, descriptor] of this.open.entries())
      if (descriptor !== undefined) this.close(number);
  }
}

/** WASI's number for each. */
export const FILE_TYPES: Readonly<Record<NodeStatus["kind"], number>> = {
  other: 0,
  block: 1,
  terminal: 2,
  device: 2,
  folder: 3,
  file: 4,
  socket: 6,
  link: 7,
};
