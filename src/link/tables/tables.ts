// All the sections that the linker makes: sized before layout, and written after it.

import { SectionType } from "../../object/elf.ts";
import type { Context } from "../context.ts";
import type { Image } from "../cpu.ts";
import type { Layout } from "../layout.ts";
import type { Scan } from "../scan.ts";
import type { UnwindTables } from "../sections/frames.ts";
import type { OutputSection } from "../sections/output-section.ts";
import type { LinkSymbol } from "../symbol.ts";
import { addBuildIdNote } from "./build-id.ts";
import { DynamicSection } from "./dynamic.ts";
import { DynamicRelocations } from "./dynamic-relocations.ts";
import { GlobalOffsetTable } from "./got.ts";
import { ProcedureLinkageTable } from "./plt.ts";
import { addPropertyNote } from "./properties.ts";
import { SymbolTable } from "./symbol-table.ts";
import { addTable } from "./table.ts";

export class Tables {
  readonly got: GlobalOffsetTable;
  readonly plt: ProcedureLinkageTable;
  readonly relocations: DynamicRelocations;
  /** Set if the note is to hold a hash of the file. */
  readonly buildId: OutputSection | undefined;
  private readonly context: Context;
  private readonly copied: readonly LinkSymbol[];
  private readonly unwindTables: UnwindTables;
  private readonly unwindIndex: OutputSection;
  private readonly dynamic: DynamicSection | undefined;
  private readonly symbolTable: SymbolTable | undefined;

  constructor(
    context: Context,
    scan: Scan,
    copied: readonly LinkSymbol[],
    unwindTables: UnwindTables,
  ) {
    this.context = context;
    this.copied = copied;
    this.unwindTables = unwindTables;
    this.got = new GlobalOffsetTable(context, scan);
    this.plt = new ProcedureLinkageTable(context, scan);
    this.relocations = new DynamicRelocations(
      context,
      ".rela.dyn",
      this.got.relativeCount + scan.movingPointerCount,
      this.got.otherRelocationCount + scan.importedPointerCount + copied.length,
    );
    this.dynamic = context.isDynamic
      ? new DynamicSection(context, scan, this.relocations, this.plt)
      : undefined;
    const indexSize = context.options.ehFrameHeader ? unwindTables.indexSize : 0;
    this.unwindIndex = addTable(context, ".eh_frame_hdr", SectionType.ProgBits, 4, indexSize);
    addPropertyNote(context);
    this.buildId = addBuildIdNote(context);
    this.symbolTable = context.options.strip === "all" ? undefined : new SymbolTable(context);
    this.plt.relocations.section.linked ??= this.symbolTable?.section;
  }

  write(image: Image, layout: Layout): void {
    // These two describe code, so they come before any function's address becomes a PLT entry's.
    this.symbolTable?.write(image, layout);
    if (this.unwindIndex.size > 0) this.unwindTables.writeIndex(image, this.unwindIndex);
    this.plt.placeCanonicalEntries();

    this.plt.write(image, this.dynamic?.section.address ?? 0);
    this.got.write(image, layout, this.relocations);
    for (const symbol of this.copied) {
      this.relocations.add(
        image,
        this.context.cpu.dynamic.copy,
        symbol.address,
        symbol.tableEntries().dynamic,
        0,
      );
    }
    this.dynamic?.write(image, layout);
  }
}
