// The files that take part in a link, and their sections.

import { type SectionType, SymbolType } from "../../object/elf.ts";
import {
  type ObjectFile,
  type Relocations,
  type Section,
  sectionSize,
} from "../../object/model.ts";
import type { SharedLibrary } from "../../object/shared-library.ts";
import type { Frame } from "../sections/frames.ts";
import type { Pieces } from "../sections/merge.ts";
import type { OutputSection } from "../sections/output-section.ts";
import type { LinkSymbol } from "../symbol.ts";

export class InputObject {
  readonly name: string;
  readonly object: ObjectFile;
  /** Both are indexed as in `object`. */
  readonly sections: InputSection[] = [];
  readonly symbols: LinkSymbol[] = [];
  /** For a member of an archive: the archive's path, and the symbol that drew the member in. */
  archive = "";
  wantedFor: LinkSymbol | undefined = undefined;

  constructor(name: string, object: ObjectFile) {
    this.name = name;
    this.object = object;
    for (let index = 0; index < object.sections.length; index++)
      this.addSection(object.sections[index]);
    this.sections[0].discard();
  }

  addSection(source: Section): InputSection {
    const section = new InputSection(this, source);
    this.sections.push(section);
    return section;
  }
}

export class InputSection {
  readonly file: InputObject;
  readonly source: Section;
  name: string;
  type: SectionType;
  flags: number;
  alignment: number;
  size: number;
  /** The source's own, unless the linker rewrites the section. */
  data: Uint8Array;
  relocations: Relocations;

  isLive = true;
  /** Never part of the output, even if something refers to it. */
  isDiscarded = false;
  /** The unwind records of the functions in it, as a list. */
  firstFrame: Frame | undefined = undefined;
  /** Set if its contents are merged with those of other sections. */
  pieces: Pieces | undefined = undefined;
  output: OutputSection | undefined = undefined;
  /** Where it starts within `output`. */
  offset = 0;
  /** Where the `Action`s of its relocations start in the link's list of them. */
  firstAction = 0;

  constructor(file: InputObject, source: Section) {
    this.file = file;
    this.source = source;
    this.name = source.name;
    this.type = source.type;
    this.flags = source.flags;
    this.alignment = source.alignment;
    this.size = sectionSize(source);
    this.data = source.data;
    this.relocations = source.relocations;
  }

  get address(): number {
    return (this.output?.address ?? 0) + this.offset;
  }

  discard(): void {
    this.isLive = false;
    this.isDiscarded = true;
  }

  /** Describes a place for a message: by the function or variable around it, if there is one. */
  describe(offset: number): string {
    const index = this.file.sections.indexOf(this);
    const around = this.file.object.symbols.find(
      ({ section, type, value, size }) =>
        section === index &&
        type !== SymbolType.Section &&
        value <= offset &&
        offset < value + size,
    );
    const place =
      around === undefined ? `${this.name}+0x${offset.toString(16)}` : `in '${around.name}'`;
    return `${this.file.name} (${place})`;
  }
}

export class InputLibrary {
  readonly contents: SharedLibrary;
  /** What the output calls it in `DT_NEEDED`. */
  readonly soname: string;
  isNeeded = false;
  /** The names that it needs from others; filled in once it is needed itself. */
  readonly references: LibraryReference[] = [];

  constructor(contents: SharedLibrary, fallbackName: string) {
    this.contents = contents;
    this.soname = contents.soname || fallbackName;
  }

  get name(): string {
    return this.contents.file.name;
  }
}

export interface LibraryReference {
  readonly symbol: LinkSymbol;
  readonly isWeak: boolean;
  readonly isVersioned: boolean;
}
