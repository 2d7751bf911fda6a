// Orders the output sections, groups them into segments, and gives them addresses and offsets.
//
// Segments are not padded in the file. Where permissions change, only the address skips a page, so
// the page of the file at the boundary is mapped twice.

import {
  alignUp,
  FILE_HEADER_SIZE,
  PROGRAM_HEADER_SIZE,
  SectionFlag,
  SectionType,
  SegmentFlag,
  SegmentType,
} from "../object/elf.ts";
import type { Segment } from "../object/elf-file.ts";
import { PROPERTY_SECTION } from "../object/properties.ts";
import { QuernError } from "../source/error.ts";
import type { Context } from "./context.ts";
import type { OutputSection } from "./sections/output-section.ts";

export const LARGEST_FILE = 2 ** 31 - 1;
const ADDRESS_SPACE = 2 ** 47;

/** The parts of the output, in order. Those that are loaded each get a segment. */
enum Region {
  ReadOnly,
  Code,
  /** Writable only until the dynamic linker has relocated it. */
  Relro,
  WritableCode,
  Data,
  NotLoaded,
}

/** The order of known sections within a region; `*` is the place of all others. */
const ORDER =
  ".interp notes .hash .gnu.hash .dynsym .dynstr .gnu.version .gnu.version_d .gnu.version_r " +
  ".rela.dyn .rela.plt .rodata .init .plt .text .tdata .tbss .preinit_array .init_array " +
  ".fini_array .data.rel.ro .dynamic .got .got.plt .data * .fini .eh_frame_hdr .eh_frame " +
  ".bss zeros .lbss .symtab .strtab";

const RELRO_NAMES = /^\.((preinit|init|fini)_array|[cd]tors|jcr|data\.rel\.ro|dynamic|got)$/;

export class Layout {
  /** In file order. */
  readonly sections: OutputSection[];
  readonly segments: Segment[] = [];
  readonly base: number;
  /** Where the last section ends in the file. */
  fileSize = 0;
  tlsStart = 0;
  threadPointer = 0;

  private readonly context: Context;
  private readonly pageSize: number;

  constructor(context: Context, hasExecutableStack: boolean) {
    const { options, cpu } = context;
    this.context = context;
    this.pageSize = options.pageSize ?? cpu.pageSize;
    this.base =
      options.imageBase ??
      (context.isPositionIndependent ? 0 : alignUp(cpu.imageBase, this.pageSize));
    if (this.base % this.pageSize !== 0)
      throw new QuernError("the image base is not a multiple of the page size");
    this.sections = this.sortSections();
    const tls = this.sections.filter(
      (section) => section.isAllocated && section.flags & SectionFlag.Tls,
    );
    for (const section of tls) tls[0].alignment = Math.max(tls[0].alignment, section.alignment);

    // The table of segments comes first in the file, so a trial run finds out how long it is.
    for (let trial = 0; trial < 2; trial++) {
      const headersSize = FILE_HEADER_SIZE + this.segments.length * PROGRAM_HEADER_SIZE;
      this.describeSegments(
        this.assignAddresses(headersSize),
        tls,
        headersSize,
        hasExecutableStack,
      );
    }
  }

  find(name: string): OutputSection | undefined {
    return this.sections.find((section) => section.name === name);
  }

  private regionOf(section: OutputSection): Region {
    const { flags, name } = section;
    if (!section.isAllocated) return Region.NotLoaded;
    const { relro, bindNow } = this.context.options;
    if (flags & SectionFlag.Tls) return relro ? Region.Relro : Region.Data;
    if (flags & SectionFlag.Execute)
      return flags & SectionFlag.Write ? Region.WritableCode : Region.Code;
    if (!(flags & SectionFlag.Write)) return Region.ReadOnly;
    return relro && (RELRO_NAMES.test(name) || (bindNow && name === ".got.plt"))
      ? Region.Relro
      : Region.Data;
  }

  private sortSections(): OutputSection[] {
    const order = ORDER.split(" ");
    const ranked = this.context.outputSections.map((section) => {
      const region = this.regionOf(section);
      // Only the end of the last segment can be left out of the file.
      if (
        section.type === SectionType.NoBits &&
        region < Region.Data &&
        !(section.flags & SectionFlag.Tls)
      ) {
        section.type = SectionType.ProgBits;
      }
      let place = section.type === SectionType.Note ? "notes" : section.name;
      if (!order.includes(place)) place = section.type === SectionType.NoBits ? "zeros" : "*";
      return { section, rank: region * order.length + order.indexOf(place) };
    });
    const sections = ranked
      .sort((left, right) => left.rank - right.rank)
      .map(({ section }) => section);
    if (sections.length > 0xf000) throw new QuernError("the output would have too many sections");
    sections.forEach((section, index) => {
      section.index = index + 1;
    });
    for (const section of sections) {
      section.link = section.linked?.index ?? 0;
      if (section.described !== undefined) section.info = section.described.index;
    }
    return sections;
  }

  /** Returns the segment of each region that has one. */
  private assignAddresses(headersSize: number): Map<Region, Segment> {
    const { pageSize, base } = this;
    let region = Region.ReadOnly;
    let load = this.startLoad(region, 0, base, pageSize);
    const loads = new Map([[region as Region, load]]);
    let offset = headersSize;
    let address = base + headersSize;
    load.fileSize = load.memorySize = headersSize;

    for (const section of this.sections) {
      const isStored = section.type !== SectionType.NoBits;
      if (!section.isAllocated) {
        section.offset = alignUp(offset, section.alignment);
        offset = section.offset + (isStored ? section.size : 0);
        continue;
      }
      const own = this.regionOf(section);
      if (own !== region && section.size > 0) {
        const bordersCode = own === Region.Code || region === Region.Code;
        if (bordersCode && this.context.options.separateCode) offset = alignUp(offset, pageSize);
        offset = alignUp(offset, Math.min(section.alignment, pageSize));
        address = alignUp(alignUp(address, pageSize) + (offset % pageSize), section.alignment);
        region = own;
        load = this.startLoad(region, offset, address, pageSize);
        loads.set(region, load);
      }
      section.address = alignUp(address, section.alignment);
      section.offset = load.offset + section.address - load.address;
      load.alignment = Math.max(load.alignment, section.alignment);
      // Each thread has its own zeroed variables elsewhere, so they take no room here.
      if (!isStored && section.flags & SectionFlag.Tls) continue;
      address = section.end;
      load.memorySize = address - load.address;
      if (isStored) {
        offset = section.offset + section.size;
        load.fileSize = offset - load.offset;
      } else {
        section.offset = offset;
      }
    }
    if (offset > LARGEST_FILE || address > ADDRESS_SPACE) this.refuseSize();
    this.fileSize = offset;
    return loads;
  }

  private refuseSize(): never {
    const members = this.sections.flatMap((section) => section.members);
    const cost = (member: (typeof members)[number]): number => member.size + member.alignment;
    const largest = members.reduce(
      (best, member) => (cost(member) > cost(best) ? member : best),
      members[0],
    );
    throw new QuernError(
      `the output is too large; its largest part is ${largest?.name} from ${largest?.file.name}`,
    );
  }

  private startLoad(region: Region, offset: number, address: number, alignment: number): Segment {
    let flags: number = SegmentFlag.Read;
    if (region === Region.Code || region === Region.WritableCode) flags |= SegmentFlag.Execute;
    if (region >= Region.Relro) flags |= SegmentFlag.Write;
    return {
      type: SegmentType.Load,
      flags,
      offset,
      address,
      fileSize: 0,
      memorySize: 0,
      alignment,
    };
  }

  private describeSegments(
    loads: Map<Region, Segment>,
    tls: readonly OutputSection[],
    headersSize: number,
    hasExecutableStack: boolean,
  ): void {
    const { segments, context } = this;
    segments.length = 0;
    const interpreter = this.find(".interp");
    if (interpreter !== undefined) {
      const size = headersSize - FILE_HEADER_SIZE;
      segments.push({
        type: SegmentType.ProgramHeaders,
        flags: SegmentFlag.Read,
        offset: FILE_HEADER_SIZE,
        address: this.base + FILE_HEADER_SIZE,
        fileSize: size,
        memorySize: size,
        alignment: 8,
      });
      this.addSegment(SegmentType.Interpreter, [interpreter]);
    }
    for (const load of loads.values()) if (load.memorySize > 0) segments.push(load);
    for (const section of this.sections) {
      if (!section.isAllocated) break;
      if (section.type === SectionType.Dynamic)
        this.addSegment(SegmentType.Dynamic, [section]).flags |= SegmentFlag.Write;
      if (section.type === SectionType.Note) this.addSegment(SegmentType.Note, [section]);
      if (section.name === PROPERTY_SECTION) this.addSegment(SegmentType.Properties, [section]);
      if (section.name === ".eh_frame_hdr") this.addSegment(SegmentType.EhFrame, [section]);
    }
    if (tls.length > 0) {
      const { address, memorySize, alignment } = this.addSegment(SegmentType.Tls, tls);
      this.tlsStart = address;
      this.threadPointer = context.cpu.threadPointer(address, memorySize, alignment);
    }
    segments.push({
      type: SegmentType.Stack,
      flags: SegmentFlag.Read | SegmentFlag.Write | (hasExecutableStack ? SegmentFlag.Execute : 0),
      offset: 0,
      address: 0,
      fileSize: 0,
      memorySize: context.options.stackSize,
      alignment: 16,
    });
    const relro = loads.get(Region.Relro);
    if (relro !== undefined && relro.memorySize > 0) {
      // Only whole pages can be protected, and the next segment starts on a new one anyway.
      const memorySize =
        alignUp(relro.address + relro.memorySize, context.cpu.pageSize) - relro.address;
      segments.push({
        ...relro,
        type: SegmentType.Relro,
        flags: SegmentFlag.Read,
        memorySize,
        alignment: 1,
      });
    }
  }

  private addSegment(type: SegmentType, sections: readonly OutputSection[]): Segment {
    const { offset, address, alignment } = sections[0];
    const segment = {
      type,
      flags: SegmentFlag.Read,
      offset,
      address,
      fileSize: 0,
      memorySize: 0,
      alignment,
    };
    for (const section of sections) {
      segment.memorySize = section.end - address;
      if (section.type !== SectionType.NoBits) segment.fileSize = segment.memorySize;
    }
    this.segments.push(segment);
    return segment;
  }
}
