// A symbol as the link sees it. All files that mention a global name share one `LinkSymbol`.

import { Binding, SymbolType, VersionIndex, Visibility } from "../object/elf.ts";
import type { InputLibrary, InputObject, InputSection } from "./input/files.ts";
import type { OutputSection } from "./sections/output-section.ts";

/** Where a symbol's definition comes from. The kinds from Common up are defined in the output. */
export enum Origin {
  Undefined,
  Shared,
  Common,
  Section,
  Absolute,
  /** A landmark that the linker places, such as `_end`. */
  Linker,
}

export enum SymbolFlag {
  None = 0,
  /** An object or the command line mentions it, as opposed to shared libraries alone. */
  UsedByObject = 1 << 0,
  /** One of those references is not weak. */
  Required = 1 << 1,
  UsedByLibrary = 1 << 2,
  /** Some reference is not weak, so archives are searched for it. */
  Wanted = 1 << 3,
  /** Given its value by `--defsym` or a script, which overrides the objects. */
  Assigned = 1 << 4,
  Exported = 1 << 5,
  /** Only the dynamic linker knows its address, as the definition may be in another module. */
  Preemptible = 1 << 6,
  ThreadLocal = 1 << 7,
  /** Stands for a merged section, so that a relocation's addend selects the piece. */
  MergedSection = 1 << 8,
  /** A relocation to it needs a closer look: it is undefined, discarded or an indirect function. */
  Unusual = 1 << 9,

  // What the relocations turned out to need.
  NeedsGot = 1 << 10,
  NeedsPlt = 1 << 11,
  /** The executable takes the address of a library's function, which is then its PLT entry. */
  NeedsCanonicalPlt = 1 << 12,
  NeedsCopy = 1 << 13,
  NeedsThreadOffsetSlot = 1 << 14,
  NeedsModuleSlots = 1 << 15,
  NeedsDescriptor = 1 << 16,
  NeedsDynamicSymbol = 1 << 17,
  NeedsAnything = 0xff << 10,

  /** Something refers to it, so shared libraries are searched for it. */
  Referenced = 1 << 18,
}

/** What only symbols with table entries need. Slots are indices into the GOT. */
export class TableEntries {
  addressSlot = 0;
  threadOffsetSlot = 0;
  moduleSlots = 0;
  descriptorSlots = 0;
  plt = 0;
  /** Its index in `.dynsym`. */
  dynamic = 0;
}

export class LinkSymbol {
  /** For a version other than the default, `name@version`. */
  readonly name: string;
  origin = Origin.Undefined;
  flags = 0;
  binding = Binding.Global;
  type = SymbolType.None;
  visibility = Visibility.Default;
  /** The object that defines it or, failing that, the first to mention it. */
  file: InputObject | undefined = undefined;
  section: InputSection | undefined = undefined;
  /** An offset into `section`, an absolute value, or a common symbol's alignment. */
  value = 0;
  size = 0;
  library: InputLibrary | undefined = undefined;
  /** Its index among the dynamic symbols of `library`. */
  libraryIndex = 0;
  /** Its entry in the output's `.gnu.version`. */
  version: number = VersionIndex.Global;
  entries: TableEntries | undefined = undefined;
  /** Both are known after layout. */
  outputSection: OutputSection | undefined = undefined;
  address = 0;

  constructor(name: string) {
    this.name = name;
  }

  get isDefined(): boolean {
    return this.origin >= Origin.Common;
  }

  get isHidden(): boolean {
    return this.visibility === Visibility.Hidden || this.visibility === Visibility.Internal;
  }

  /** Whether its address stays the same wherever the output is loaded. */
  get hasFixedAddress(): boolean {
    return this.origin === Origin.Absolute || this.origin === Origin.Undefined;
  }

  /** What messages call it. */
  get displayName(): string {
    return this.name || (this.section?.name ?? "");
  }

  tableEntries(): TableEntries {
    this.entries ??= new TableEntries();
    return this.entries;
  }

  defineInSection(section: InputSection, value: number): void {
    this.origin = Origin.Section;
    this.section = section;
    this.value = value;
  }

  /** The strictest visibility that any object gives a name holds for all. */
  restrictVisibility(visibility: Visibility): void {
    if (visibility === Visibility.Default) return;
    if (this.visibility === Visibility.Default || visibility < this.visibility)
      this.visibility = visibility;
  }
}

/** A symbol's name without its `@version`. */
export function unversionedName(name: string): string {
  const at = name.indexOf("@");
  return at < 0 ? name : name.slice(0, at);
}

export function versionOf(name: string): string {
  const at = name.lastIndexOf("@");
  return at < 0 ? "" : name.slice(at + 1);
}
