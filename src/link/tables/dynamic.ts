// `.dynamic`: the list of tags from which the dynamic linker learns everything else.

import {
  DynamicFlag,
  DynamicFlag1,
  DynamicTag,
  RELOCATION_SIZE,
  SectionFlag,
  SectionType,
  SYMBOL_SIZE,
} from "../../object/elf.ts";
import { write64 } from "../../object/records.ts";
import { StringTableBuilder } from "../../object/strings.ts";
import { encodeText } from "../../source/text.ts";
import type { Context } from "../context.ts";
import type { Image } from "../cpu.ts";
import type { Layout } from "../layout.ts";
import type { Scan } from "../scan.ts";
import type { OutputSection } from "../sections/output-section.ts";
import type { DynamicRelocations } from "./dynamic-relocations.ts";
import { DynamicSymbols } from "./dynamic-symbols.ts";
import type { ProcedureLinkageTable } from "./plt.ts";
import { addFixedTable, addTable } from "./table.ts";
import { createVersionTables } from "./versions.ts";

const ENTRY_SIZE = 16;

/** A number, or a section or symbol whose address is wanted. */
type Value = number | { readonly address: number };

export class DynamicSection {
  readonly section: OutputSection;
  private readonly context: Context;
  private readonly symbols: DynamicSymbols;
  private readonly entries: { readonly tag: DynamicTag; readonly value: Value }[] = [];

  constructor(
    context: Context,
    scan: Scan,
    relocations: DynamicRelocations,
    plt: ProcedureLinkageTable,
  ) {
    this.context = context;
    const interpreter =
      context.options.interpreter ?? (context.isShared ? "" : context.cpu.interpreter);
    if (
      interpreter !== "" &&
      !context.outputSections.some((section) => section.name === ".interp")
    ) {
      addFixedTable(context, ".interp", SectionType.ProgBits, 1, encodeText(interpreter + "\0"));
    }
    const strings = new StringTableBuilder();
    this.addNames(strings);
    this.addInitialisers();
    this.symbols = new DynamicSymbols(context, strings);
    const { indices, definitions, needs } = createVersionTables(context, this.symbols, strings);
    const stringTable = addFixedTable(
      context,
      ".dynstr",
      SectionType.StringTable,
      1,
      strings.bytes(),
    );
    this.symbols.section.linked = definitions.linked = needs.linked = stringTable;
    relocations.section.linked = plt.relocations.section.linked = this.symbols.section;

    this.addSection(DynamicTag.Hash, this.symbols.systemVHashTable);
    this.addSection(DynamicTag.GnuHash, this.symbols.gnuHashTable);
    this.addSection(DynamicTag.StringTable, stringTable, DynamicTag.StringTableSize);
    this.addSection(DynamicTag.SymbolTable, this.symbols.section);
    this.add(DynamicTag.SymbolEntrySize, SYMBOL_SIZE);
    if (!context.isShared) this.add(DynamicTag.Debug, 0);
    this.addSection(DynamicTag.PltGot, plt.slots);
    if (
      this.addSection(
        DynamicTag.PltRelocations,
        plt.relocations.section,
        DynamicTag.PltRelocationsSize,
      )
    ) {
      this.add(DynamicTag.PltRelocationKind, DynamicTag.Rela);
    }
    if (this.addSection(DynamicTag.Rela, relocations.section, DynamicTag.RelaSize)) {
      this.add(DynamicTag.RelaEntrySize, RELOCATION_SIZE);
      if (relocations.relativeCount > 0)
        this.add(DynamicTag.RelativeCount, relocations.relativeCount);
    }
    this.addSection(DynamicTag.VersionIndices, indices);
    if (this.addSection(DynamicTag.VersionDefinitions, definitions)) {
      this.add(DynamicTag.VersionDefinitionCount, definitions.info);
    }
    if (this.addSection(DynamicTag.VersionNeeds, needs))
      this.add(DynamicTag.VersionNeedCount, needs.info);
    this.addFlags(scan);
    this.add(DynamicTag.Null, 0);

    this.section = addTable(
      context,
      ".dynamic",
      SectionType.Dynamic,
      8,
      this.entries.length * ENTRY_SIZE,
      ENTRY_SIZE,
    );
    this.section.flags |= SectionFlag.Write;
    this.section.linked = stringTable;
  }

  private add(tag: DynamicTag, value: Value): void {
    this.entries.push({ tag, value });
  }

  /** Returns whether the section exists. */
  private addSection(
    tag: DynamicTag,
    section: OutputSection | undefined,
    sizeTag?: DynamicTag,
  ): boolean {
    if (section === undefined || section.size === 0) return false;
    this.add(tag, section);
    if (sizeTag !== undefined) this.add(sizeTag, section.size);
    return true;
  }

  private addNames(strings: StringTableBuilder): void {
    const { soname, runPaths, newDynamicTags } = this.context.options;
    for (const library of this.context.libraries) {
      if (library.isNeeded) this.add(DynamicTag.Needed, strings.add(library.soname));
    }
    if (soname !== "") this.add(DynamicTag.Soname, strings.add(soname));
    if (runPaths.length > 0) {
      const path = Array.from(new Set(runPaths)).join(":");
      this.add(newDynamicTags ? DynamicTag.Runpath : DynamicTag.Rpath, strings.add(path));
    }
  }

  private addInitialisers(): void {
    const context = this.context;
    const init = context.definedGlobal(context.options.initFunction);
    const fini = context.definedGlobal(context.options.finiFunction);
    if (init !== undefined) this.add(DynamicTag.Init, init);
    if (fini !== undefined) this.add(DynamicTag.Fini, fini);
    const find = (name: string): OutputSection | undefined =>
      context.outputSections.find((section) => section.name === name);
    this.addSection(DynamicTag.PreinitArray, find(".preinit_array"), DynamicTag.PreinitArraySize);
    this.addSection(DynamicTag.InitArray, find(".init_array"), DynamicTag.InitArraySize);
    this.addSection(DynamicTag.FiniArray, find(".fini_array"), DynamicTag.FiniArraySize);
  }

  private addFlags(scan: Scan): void {
    const { options, isShared } = this.context;
    let flags = 0;
    let moreFlags = options.dynamicFlags;
    if (options.bindNow) {
      flags |= DynamicFlag.BindNow;
      moreFlags |= DynamicFlag1.Now;
    }
    if (moreFlags & DynamicFlag1.Origin) flags |= DynamicFlag.Origin;
    if (options.kind === "pie") moreFlags |= DynamicFlag1.Pie;
    if (isShared && options.symbolic === "all") flags |= DynamicFlag.Symbolic;
    if (scan.usesStaticTls) flags |= DynamicFlag.StaticTls;
    if (scan.hasTextRelocations) {
      flags |= DynamicFlag.TextRelocations;
      this.add(DynamicTag.TextRelocations, 0);
    }
    if (flags !== 0) this.add(DynamicTag.Flags, flags);
    if (moreFlags !== 0) this.add(DynamicTag.Flags1, moreFlags);
  }

  write(image: Image, layout: Layout): void {
    this.entries.forEach(({ tag, value }, index) => {
      const at = this.section.offset + index * ENTRY_SIZE;
      write64(image.view, at, tag);
      write64(image.view, at + 8, typeof value === "number" ? value : value.address);
    });
    this.symbols.write(image, layout);
  }
}
