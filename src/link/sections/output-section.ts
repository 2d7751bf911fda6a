import { alignUp, SectionFlag, type SectionType } from "../../object/elf.ts";
import type { SectionHeader } from "../../object/elf-file.ts";
import type { InputSection } from "../input/files.ts";

/** A section of the output: either input sections end to end, or a table that the linker makes. */
export class OutputSection implements SectionHeader {
  name: string;
  type: SectionType;
  flags: number;
  address = 0;
  offset = 0;
  size = 0;
  link = 0;
  info = 0;
  alignment: number;
  entrySize = 0;
  /** Its index in the section table, once the order is fixed. */
  index = 0;
  /** The sections whose indices go into `link` and `info`. */
  linked: OutputSection | undefined = undefined;
  described: OutputSection | undefined = undefined;
  members: InputSection[] = [];
  /** For a table that does not depend on addresses, its bytes. */
  contents: Uint8Array | undefined = undefined;

  constructor(name: string, type: SectionType, flags: number, alignment: number) {
    this.name = name;
    this.type = type;
    this.flags = flags;
    this.alignment = alignment;
  }

  get end(): number {
    return this.address + this.size;
  }

  get isAllocated(): boolean {
    return (this.flags & SectionFlag.Alloc) !== 0;
  }

  /** Gives each member its offset. */
  placeMembers(): void {
    let size = 0;
    for (let index = 0; index < this.members.length; index++) {
      const member = this.members[index];
      if (member.alignment > this.alignment) this.alignment = member.alignment;
      member.offset = alignUp(size, member.alignment);
      size = member.offset + member.size;
    }
    this.size = size;
  }
}
