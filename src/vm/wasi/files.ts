/** The calls of WASI preview 1 that take a descriptor or a path. */
import type { Grant, NodeStatus, System } from "../../host/system.ts";
import { encodeText } from "../../source/text.ts";
import { Confinement, type Place } from "./confinement.ts";
import {
  DescriptorFlag,
  Descriptors,
  FILE_TYPES,
  File,
  Folder,
  type Rights,
} from "./descriptors.ts";
import { codeOf, Exit, fail } from "./errors.ts";
import type { GuestMemory } from "./memory.ts";

/** A call gives nothing, and throws its error. */
export type Calls = Record<string, (...values: never[]) => void>;

const MAY_READ = 1n << 1n;
const MAY_SEEK = (1n << 2n) | (1n << 5n);
const MAY_WRITE = 1n << 6n;
const MAY_ANYTHING = (1n << 30n) - 1n;
const ALL_RIGHTS: Rights = { own: MAY_ANYTHING, inherited: MAY_ANYTHING };
const FOLLOWS_LINKS = 1;
const ENTRY_HEADER_SIZE = 24;
/** As a shell reports a death by `SIGPIPE`. */
const BROKEN_PIPE_STATUS = 141;

enum OpenFlag {
  Create = 1,
  MustBeFolder = 2,
  Exclusive = 4,
  Truncate = 8,
}

/** For the time of access; those for the time of change are two places to the left. */
enum TimeFlag {
  Given = 1,
  Now = 2,
}

export class Files {
  readonly descriptors = new Descriptors();
  private readonly confinement: Confinement;

  constructor(
    private readonly system: System,
    private readonly memory: GuestMemory,
    grants: readonly Grant[],
  ) {
    this.confinement = new Confinement(
      system,
      grants.map(({ path }) => path),
    );
    for (const [number, stream] of system.streams.entries()) {
      const own = MAY_ANYTHING & ~(number === 0 ? MAY_WRITE : MAY_READ);
      this.descriptors.add(() => new File(system, stream, { own, inherited: 0n }, 0, true));
    }
    for (const { name, path } of grants)
      this.descriptors.add(() => new Folder(path, ALL_RIGHTS, name));
  }

  descriptorCalls(): Calls {
    const { descriptors, memory } = this;
    const sync = (number: number): void => {
      const descriptor = descriptors.get(number);
      if (descriptor instanceof File) descriptor.handle.sync();
    };
    const nameOf = (number: number): Uint8Array => {
      const descriptor = descriptors.get(number);
      return encodeText(
        (descriptor instanceof Folder ? descriptor.name : undefined) ?? fail("EBADF"),
      );
    };
    return {
      fd_advise: (number: number) => descriptors.file(number),
      fd_allocate: (number: number, offset: bigint, size: bigint) => {
        const { handle } = descriptors.file(number);
        if (offset + size > handle.status().size) handle.resize(Number(offset + size));
      },
      fd_close: (number: number) => descriptors.close(number),
      fd_datasync: sync,
      fd_sync: sync,
      fd_fdstat_get: (number: number, result: number) => this.describe(number, result),
      fd_fdstat_set_flags: (number: number, flags: number) => {
        descriptors.get(number).flags = flags & 0xffff;
      },
      fd_fdstat_set_rights: () => fail("ENOSYS"),
      fd_filestat_get: (number: number, result: number) => {
        const descriptor = descriptors.get(number);
        const isFile = descriptor instanceof File;
        this.setStatus(
          result,
          isFile ? descriptor.handle.status() : this.existing(this.ownPlace(descriptor)),
        );
      },
      fd_filestat_set_size: (number: number, size: bigint) =>
        descriptors.file(number).handle.resize(size < 0n ? fail("EINVAL") : Number(size)),
      fd_filestat_set_times: (
        number: number,
        accessed: bigint,
        modified: bigint,
        flags: number,
      ) => {
        const descriptor = descriptors.get(number);
        if (descriptor instanceof Folder)
          this.setTimes(this.ownPlace(descriptor), accessed, modified, flags);
        else
          descriptor.handle.setTimes(
            ...this.times(descriptor.handle.status(), accessed, modified, flags),
          );
      },
      fd_prestat_get: (number: number, result: number) =>
        memory.setWides(result, BigInt(nameOf(number).length) << 32n),
      fd_prestat_dir_name: (number: number, name: number, length: number) =>
        memory.bytes(name, length).set(nameOf(number).subarray(0, length >>> 0)),
      fd_read: (number: number, pieces: number, count: number, result: number) =>
        memory.setWord(result, this.read(descriptors.file(number), memory.pieces(pieces, count))),
      fd_write: (number: number, pieces: number, count: number, result: number) =>
        memory.setWord(result, this.write(descriptors.file(number), memory.pieces(pieces, count))),
      fd_pread: (number: number, pieces: number, count: number, offset: bigint, result: number) =>
        memory.setWord(
          result,
          this.transferAt(number, memory.pieces(pieces, count), offset, "read"),
        ),
      fd_pwrite: (number: number, pieces: number, count: number, offset: bigint, result: number) =>
        memory.setWord(
          result,
          this.transferAt(number, memory.pieces(pieces, count), offset, "write"),
        ),
      fd_readdir: (number: number, buffer: number, size: number, cookie: bigint, result: number) =>
        memory.setWord(
          result,
          this.list(descriptors.folder(number), memory.bytes(buffer, size), Number(cookie)),
        ),
      fd_renumber: (from: number, to: number) => descriptors.renumber(from, to),
      fd_seek: (number: number, offset: bigint, origin: number, result: number) =>
        memory.setWides(result, this.seek(descriptors.file(number), offset, origin)),
      fd_tell: (number: number, result: number) =>
        memory.setWides(result, descriptors.file(number).position),
    };
  }

  pathCalls(): Calls {
    const { system, memory } = this;
    const place = (folder: number, lookup: number, path: number, length: number): Place =>
      this.confinement.resolve(
        this.descriptors.folder(folder).path,
        memory.path(path, length),
        (lookup & FOLLOWS_LINKS) !== 0,
      );
    const entry = (folder: number, path: number, length: number): Place =>
      this.confinement.resolveEntry(
        this.descriptors.folder(folder).path,
        memory.path(path, length),
      );
    const vacant = (folder: number, path: number, length: number, isFolder = false): string => {
      const found = place(folder, 0, path, length);
      if (found.status !== undefined) fail("EEXIST");
      return found.namesFolder && !isFolder ? fail("ENOENT") : found.path;
    };
    return {
      path_create_directory: (folder: number, path: number, length: number) =>
        system.makeFolder(vacant(folder, path, length, true)),
      path_filestat_get: (
        folder: number,
        lookup: number,
        path: number,
        length: number,
        result: number,
      ) => this.setStatus(result, this.existing(place(folder, lookup, path, length))),
      path_filestat_set_times: (
        folder: number,
        lookup: number,
        path: number,
        length: number,
        accessed: bigint,
        modified: bigint,
        flags: number,
      ) => this.setTimes(place(folder, lookup, path, length), accessed, modified, flags),
      // Some systems follow a link here whatever is asked, so it is followed first, within bounds.
      path_link: (
        folder: number,
        _: number,
        path: number,
        length: number,
        ...to: [number, number, number]
      ) => system.link(place(folder, FOLLOWS_LINKS, path, length).path, vacant(...to)),
      path_open: (
        folder: number,
        lookup: number,
        path: number,
        length: number,
        how: number,
        own: bigint,
        inherited: bigint,
        flags: number,
        result: number,
      ) => {
        const follows = how & OpenFlag.Create && how & OpenFlag.Exclusive ? 0 : lookup;
        const found = place(folder, follows, path, length);
        memory.bytes(result, 4);
        memory.setWord(
          result,
          this.descriptors.add(() => this.open(found, how, { own, inherited }, flags)),
        );
      },
      path_readlink: (
        folder: number,
        path: number,
        length: number,
        buffer: number,
        size: number,
        result: number,
      ) => {
        const target = encodeText(system.readLink(place(folder, 0, path, length).path)).subarray(
          0,
          size >>> 0,
        );
        memory.bytes(buffer, size).set(target);
        memory.setWord(result, target.length);
      },
      path_remove_directory: (...name: [number, number, number]) =>
        system.removeFolder(entry(...name).path),
      path_rename: (
        folder: number,
        path: number,
        length: number,
        ...name: [number, number, number]
      ) => {
        const [from, to] = [entry(folder, path, length), entry(...name)];
        if (to.namesFolder && this.existing(from).kind !== "folder") fail("ENOTDIR");
        system.rename(from.path, to.path);
      },
      path_symlink: (target: number, length: number, ...name: [number, number, number]) =>
        system.symbolicLink(memory.path(target, length), vacant(...name)),
      path_unlink_file: (...name: [number, number, number]) => system.remove(entry(...name).path),
    };
  }

  private ownPlace({ path }: Folder): Place {
    return this.confinement.resolve(path, ".", true);
  }

  private existing({ status }: Place): NodeStatus {
    return status ?? fail("ENOENT");
  }

  private open(place: Place, how: number, rights: Rights, flags: number): File | Folder {
    const { path, status } = place;
    const mode = {
      reads: (rights.own & MAY_READ) !== 0n,
      writes: (rights.own & MAY_WRITE) !== 0n,
      creates: (how & OpenFlag.Create) !== 0,
      isExclusive: (how & OpenFlag.Exclusive) !== 0,
      truncates: (how & OpenFlag.Truncate) !== 0,
      appends: (flags & DescriptorFlag.Append) !== 0,
    };
    if (status !== undefined && mode.creates && mode.isExclusive) fail("EEXIST");
    if (status?.kind === "link") fail("ELOOP");
    if (status?.kind === "folder")
      return mode.writes || mode.creates || mode.truncates
        ? fail("EISDIR")
        : new Folder(path, rights);
    if (status === undefined && !mode.creates) fail("ENOENT");
    if (place.namesFolder) fail("EISDIR");
    if (how & OpenFlag.MustBeFolder) fail("ENOTDIR");
    return new File(this.system, this.system.open(path, mode), rights, flags & 0xffff, false);
  }

  private describe(number: number, result: number): void {
    const descriptor = this.descriptors.get(number);
    const isFile = descriptor instanceof File;
    const { own, inherited } = descriptor.rights;
    const type = FILE_TYPES[isFile ? descriptor.kind : "folder"];
    // A device that cannot seek is what a C library takes for a terminal.
    const rights =
      isFile && !descriptor.isSeekable && descriptor.kind !== "device" ? own & ~MAY_SEEK : own;
    this.memory.setWides(result, type + descriptor.flags * 0x10000, rights, inherited);
  }

  private setStatus(result: number, status: NodeStatus): void {
    const { device, inode, kind, links, size, accessed, modified, changed } = status;
    this.memory.setWides(
      result,
      device,
      inode,
      FILE_TYPES[kind],
      links,
      size,
      accessed,
      modified,
      changed,
    );
  }

  private times(
    status: NodeStatus,
    accessed: bigint,
    modified: bigint,
    flags: number,
  ): [bigint, bigint] {
    const pick = (choice: number, given: bigint, old: bigint): bigint =>
      choice & TimeFlag.Now ? this.system.now("real") : choice & TimeFlag.Given ? given : old;
    return [pick(flags, accessed, status.accessed), pick(flags >> 2, modified, status.modified)];
  }

  private setTimes(place: Place, accessed: bigint, modified: bigint, flags: number): void {
    this.system.setTimes(
      place.path,
      ...this.times(this.existing(place), accessed, modified, flags),
    );
  }

  private seek(file: File, offset: bigint, origin: number): number {
    const bases = [() => 0, () => file.position, () => Number(file.handle.status().size)];
    file.moveTo((bases[origin] ?? fail("EINVAL"))() + Number(offset));
    return file.position;
  }

  /** One call of the system's, since a second might wait though the first gave something. */
  private read(file: File, pieces: readonly Uint8Array[]): number {
    if (pieces.length === 1) return file.read(pieces[0]);
    const joined = joinedRoom(pieces);
    let rest = joined.subarray(0, file.read(joined));
    const count = rest.length;
    for (const piece of pieces) {
      piece.set(rest.subarray(0, piece.length));
      rest = rest.subarray(piece.length);
    }
    return count;
  }

  /** WASI has no signals, so without an exit a program would go on writing to a pipe that has closed. */
  private write(file: File, pieces: readonly Uint8Array[]): number {
    try {
      return pieces.reduce((sum, piece) => sum + (piece.length === 0 ? 0 : file.write(piece)), 0);
    } catch (error) {
      throw codeOf(error) === "EPIPE" ? new Exit(BROKEN_PIPE_STATUS) : error;
    }
  }

  private transferAt(
    number: number,
    pieces: readonly Uint8Array[],
    offset: bigint,
    way: "read" | "write",
  ): number {
    const { handle, isSeekable } = this.descriptors.file(number);
    if (!isSeekable || offset < 0n) fail(isSeekable ? "EINVAL" : "ESPIPE");
    let done = 0;
    for (const piece of pieces) {
      const count = handle[way](piece, Number(offset) + done);
      done += count;
      if (count < piece.length) break;
    }
    return done;
  }

  /** Fills the buffer to its end, which may cut the last entry short, unless the folder ends first. */
  private list(folder: Folder, buffer: Uint8Array, first: number): number {
    const { path } = this.ownPlace(folder);
    if (first === 0 || folder.names.length === 0)
      folder.names = [".", "..", ...this.system.list(path)];
    let used = 0;
    for (
      let index = Math.max(first, 0);
      index < folder.names.length && used < buffer.length;
      index++
    ) {
      // The parent may be out of bounds, so both dots are described as the folder itself.
      const status = this.system.status(index < 2 ? path : `${path}/${folder.names[index]}`);
      if (status === undefined) continue;
      const name = encodeText(folder.names[index]);
      const entry = new Uint8Array(ENTRY_HEADER_SIZE + name.length);
      const header = new DataView(entry.buffer);
      header.setBigUint64(0, BigInt(index + 1), true);
      header.setBigUint64(8, status.inode, true);
      header.setUint32(16, name.length, true);
      header.setUint8(20, FILE_TYPES[status.kind]);
      entry.set(name, ENTRY_HEADER_SIZE);
      buffer.set(entry.subarray(0, buffer.length - used), used);
      used += entry.length;
    }
    return Math.min(used, buffer.length);
  }
}

/** A read may be short, so there is no need for room for more than this. */
const LARGEST_JOINED_READ = 1 << 24;

function joinedRoom(pieces: readonly Uint8Array[]): Uint8Array {
  const size = pieces.reduce((sum, { length }) => sum + length, 0);
  return new Uint8Array(Math.min(size, LARGEST_JOINED_READ));
}
