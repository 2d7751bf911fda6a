// Static libraries, in the System V `ar` format with GNU's extensions: a member named "/" is the
// symbol index, and one named "//" holds the names that are too long for a header. A thin archive
// stores only the paths of its members.

import { QuernError } from "../source/error.ts";
import { directoryOf, joinPath } from "../source/path.ts";
import { decodeText, encodeText } from "../source/text.ts";
import { Binding, isElf, SectionType } from "./elf.ts";
import { ElfFile, viewOf } from "./elf-file.ts";
import { asLazyFile, type LazyFile } from "./lazy-file.ts";
import { SpecialSection } from "./model.ts";

const MAGIC = "!<arch>\n";
const THIN_MAGIC = "!<thin>\n";
const HEADER_SIZE = 60;

export interface ArchiveMember {
  readonly name: string;
  readonly contents: Uint8Array;
}

/** For each global symbol, the offset of the member that defines it. */
export interface ArchiveIndex {
  readonly names: string[];
  readonly offsets: number[];
}

export function isArchive(bytes: Uint8Array): boolean {
  if (bytes[0] !== 0x21) return false;
  const magic = decodeText(bytes.subarray(0, MAGIC.length));
  return magic === MAGIC || magic === THIN_MAGIC;
}

interface MemberHeader {
  readonly name: string;
  readonly size: number;
  readonly next: number;
}

/** Reads members on demand, since a link wants few of a library's many. */
export class Archive {
  readonly name: string;
  readonly isThin: boolean;
  private readonly file: LazyFile;
  private readonly readFile: (path: string) => Uint8Array | undefined;
  private storedIndex: Uint8Array | undefined = undefined;
  private indexWordSize = 4;
  private longNames: Uint8Array = new Uint8Array(0);
  private firstMember = MAGIC.length;

  /** `readFile` fetches the members of a thin archive. */
  constructor(
    contents: Uint8Array | LazyFile,
    name: string,
    readFile: (path: string) => Uint8Array | undefined,
  ) {
    this.name = name;
    this.file = asLazyFile(contents);
    const bytes = this.file.bytes;
    this.readFile = readFile;
    if (!isArchive(bytes)) throw this.error("not an archive");
    this.isThin = bytes[2] === THIN_MAGIC.charCodeAt(2);
    while (this.firstMember < bytes.length) {
      const header = this.headerAt(this.firstMember);
      if (!isSpecialName(header.name)) break;
      const stored = this.storedContents(this.firstMember, header);
      if (header.name === "//") {
        this.longNames = stored;
      } else {
        this.storedIndex = stored;
        this.indexWordSize = header.name === "/" ? 4 : 8;
      }
      this.firstMember = header.next;
    }
  }

  private error(cause: string): QuernError {
    return new QuernError(`${this.name}: ${cause}`);
  }

  private headerAt(offset: number): MemberHeader {
    const bytes = this.file.bytes;
    if (offset + HEADER_SIZE > bytes.length) throw this.error("archive is truncated");
    // The name takes 16 bytes, and the size and a closing mark the last 12.
    const text = decodeText(this.file.slice(offset, HEADER_SIZE));
    const sizeText = text.slice(-12);
    if (!/^\d+ *`\n$/.test(sizeText))
      throw this.error(`malformed archive member at offset ${offset}`);
    const name = text.slice(0, 16 - HEADER_SIZE).trimEnd();
    const size = Number.parseInt(sizeText, 10);
    const end = offset + HEADER_SIZE + (this.isThin && !isSpecialName(name) ? 0 : size);
    if (end > bytes.length) throw this.error("archive is truncated");
    return { name, size, next: end + (end % 2) };
  }

  private storedContents(offset: number, header: MemberHeader): Uint8Array {
    return this.file.slice(offset + HEADER_SIZE, header.size);
  }

  private longName(offset: number): string {
    const end = this.longNames.indexOf(0x0a, offset);
    if (end < 0) throw this.error("malformed table of long member names");
    return decodeText(this.longNames.subarray(offset, end));
  }

  memberAt(offset: number): ArchiveMember {
    const header = this.headerAt(offset);
    const isLong = /^\/\d/.test(header.name);
    const stored = isLong ? this.longName(Number.parseInt(header.name.slice(1), 10)) : header.name;
    const name = stored.endsWith("/") ? stored.slice(0, -1) : stored;
    if (!this.isThin) return { name, contents: this.storedContents(offset, header) };
    const path = joinPath(directoryOf(this.name), name);
    const contents = this.readFile(path);
    if (contents === undefined)
      throw this.error(`cannot find the member ${path} of this thin archive`);
    return { name, contents };
  }

  memberOffsets(): number[] {
    const offsets: number[] = [];
    for (
      let offset = this.firstMember;
      offset < this.file.bytes.length;
      offset = this.headerAt(offset).next
    ) {
      offsets.push(offset);
    }
    return offsets;
  }

  members(): ArchiveMember[] {
    return this.memberOffsets().map((offset) => this.memberAt(offset));
  }

  /** The stored index or, if the archive has none, one made from its members. */
  index(): ArchiveIndex {
    if (this.storedIndex !== undefined) return this.parseIndex(this.storedIndex);
    const index: ArchiveIndex = { names: [], offsets: [] };
    for (const offset of this.memberOffsets()) {
      for (const name of definedNames(this.memberAt(offset), this.name)) {
        index.names.push(name);
        index.offsets.push(offset);
      }
    }
    return index;
  }

  /** A count, that many member offsets (all big-endian), and that many names. */
  private parseIndex(bytes: Uint8Array): ArchiveIndex {
    const wordSize = this.indexWordSize;
    const view = viewOf(bytes);
    const count = bytes.length < wordSize ? 0 : view.getUint32(wordSize - 4);
    const namesStart = (count + 1) * wordSize;
    const names = decodeText(bytes.subarray(namesStart)).split("\0", count);
    if (namesStart > bytes.length || names.length < count)
      throw this.error("malformed symbol index");
    const offsets: number[] = [];
    for (let at = 2 * wordSize - 4; at < namesStart; at += wordSize)
      offsets.push(view.getUint32(at));
    return { names, offsets };
  }
}

function isSpecialName(name: string): boolean {
  return name === "/" || name === "//" || name === "/SYM64/";
}

function definedNames(member: ArchiveMember, archiveName: string): string[] {
  if (!isElf(member.contents)) return [];
  const file = new ElfFile(member.contents, `${archiveName}(${member.name})`);
  const table = file.findSection(SectionType.SymbolTable);
  if (table === undefined) return [];
  return file
    .symbols(table)
    .filter(
      (symbol) => symbol.binding !== Binding.Local && symbol.section !== SpecialSection.Undefined,
    )
    .map((symbol) => symbol.name);
}

/** Dates and owners are zero, so that equal members give equal archives. `name` is for messages. */
export function writeArchive(
  members: readonly ArchiveMember[],
  name: string,
  wantsIndex = true,
): Uint8Array {
  let longNames = "";
  let longNamesSize = 0;
  const headerNames = members.map((member) => {
    const size = encodeText(member.name).length;
    const isShort = size < 16 && size === member.name.length && !member.name.includes("/");
    if (isShort) return member.name + "/";
    const reference = "/" + longNamesSize;
    longNames += member.name + "/\n";
    longNamesSize += size + 2;
    return reference;
  });
  if (longNamesSize % 2 !== 0) longNames += "\n";

  const symbols = members.map((member) => (wantsIndex ? definedNames(member, name) : []));
  const index = createIndex(symbols.flat());
  const hasIndex = wantsIndex && members.some((member) => isElf(member.contents));

  const output = new ArchiveOutput();
  if (hasIndex) output.addMember("/", "0", index);
  if (longNames !== "") output.addMember("//", undefined, encodeText(longNames));
  const indexView = viewOf(index);
  let at = 0;
  members.forEach((member, position) => {
    for (let count = symbols[position].length; count > 0; count--) {
      at += 4;
      indexView.setUint32(at, output.size);
    }
    output.addMember(headerNames[position], "644", member.contents);
  });
  if (output.size > 0x7fffffff) throw new QuernError(`${name}: an archive may hold at most 2 GiB`);
  return output.bytes();
}

/** An index whose member offsets are still to be filled in. */
function createIndex(names: string[]): Uint8Array {
  const text = encodeText(names.map((name) => name + "\0").join(""));
  const start = 4 + names.length * 4;
  const index = new Uint8Array(start + text.length + (text.length % 2));
  viewOf(index).setUint32(0, names.length);
  index.set(text, start);
  return index;
}

class ArchiveOutput {
  size = 0;
  private readonly parts: Uint8Array[] = [];

  constructor() {
    this.add(encodeText(MAGIC));
  }

  private add(part: Uint8Array): void {
    this.parts.push(part);
    this.size += part.length;
  }

  addMember(name: string, mode: string | undefined, contents: Uint8Array): void {
    const attributes = mode === undefined ? "" : `0           0     0     ${mode}`;
    const size = String(contents.length);
    this.add(encodeText(`${name.padEnd(16)}${attributes.padEnd(32)}${size.padEnd(10)}\`\n`));
    this.add(contents);
    if (this.size % 2 !== 0) this.add(encodeText("\n"));
  }

  bytes(): Uint8Array {
    const bytes = new Uint8Array(this.size);
    let offset = 0;
    for (const part of this.parts) {
      bytes.set(part, offset);
      offset += part.length;
    }
    return bytes;
  }
}
