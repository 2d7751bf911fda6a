// The procedure linkage table: a stub for each function whose address is found at run time, with a
// slot in `.got.plt` to jump through. The slot is filled by the dynamic linker, at the first call
// unless `-z now` is given, or from what an indirect function's resolver returns.

import { SectionFlag, SectionType } from "../../object/elf.ts";
import { write64 } from "../../object/records.ts";
import type { Context } from "../context.ts";
import type { Image } from "../cpu.ts";
import type { Scan } from "../scan.ts";
import type { OutputSection } from "../sections/output-section.ts";
import { type LinkSymbol, SymbolFlag } from "../symbol.ts";
import { DynamicRelocations } from "./dynamic-relocations.ts";
import { SLOT_SIZE } from "./got.ts";
import { addTable } from "./table.ts";

export class ProcedureLinkageTable {
  readonly section: OutputSection;
  readonly slots: OutputSection;
  readonly relocations: DynamicRelocations;
  private readonly context: Context;
  private readonly symbols: LinkSymbol[];
  /** The addresses of resolvers, which their symbols give up for those of their entries. */
  private resolvers: number[] = [];

  constructor(context: Context, scan: Scan) {
    const { headerSize, entrySize, reservedSlots } = context.cpu.plt;
    this.context = context;
    // Resolvers run last, since they may call through the other entries.
    const callees = scan.needy.filter((symbol) => symbol.flags & SymbolFlag.NeedsPlt);
    const imported = callees.filter((symbol) => symbol.flags & SymbolFlag.Preemptible);
    this.symbols = imported.concat(
      callees.filter((symbol) => !(symbol.flags & SymbolFlag.Preemptible)),
    );
    this.symbols.forEach((symbol, index) => {
      symbol.tableEntries().plt = index;
    });

    const count = callees.length;
    const size = count === 0 ? 0 : headerSize + count * entrySize;
    this.section = addTable(context, ".plt", SectionType.ProgBits, 16, size, entrySize);
    this.section.flags |= SectionFlag.Execute;
    const hasSlots = count > 0 || context.globalsByName.has("_GLOBAL_OFFSET_TABLE_");
    const slotsSize = hasSlots ? (reservedSlots + count) * SLOT_SIZE : 0;
    this.slots = addTable(context, ".got.plt", SectionType.ProgBits, 8, slotsSize, SLOT_SIZE);
    this.slots.flags |= SectionFlag.Write;
    this.relocations = new DynamicRelocations(context, ".rela.plt", 0, count);
    this.relocations.section.flags |= SectionFlag.InfoLink;
    this.relocations.section.described = this.slots;
  }

  entryAddress(symbol: LinkSymbol): number {
    const { headerSize, entrySize } = this.context.cpu.plt;
    return this.section.address + headerSize + symbol.tableEntries().plt * entrySize;
  }

  /** Moves the functions that are known by the address of their entry there. */
  placeCanonicalEntries(): void {
    this.resolvers = this.symbols.map((symbol) => symbol.address);
    for (const symbol of this.symbols) {
      if (symbol.flags & SymbolFlag.NeedsCanonicalPlt) symbol.address = this.entryAddress(symbol);
    }
  }

  write(image: Image, dynamicAddress: number): void {
    const { section, slots } = this;
    const { plt, dynamic } = this.context.cpu;
    if (slots.size > 0) write64(image.view, slots.offset, dynamicAddress);
    if (section.size > 0) plt.writeHeader(image, section.offset, section.address, slots.address);
    this.symbols.forEach((symbol, index) => {
      const address = this.entryAddress(symbol);
      const slotOffset = (plt.reservedSlots + index) * SLOT_SIZE;
      const slot = slots.address + slotOffset;
      const unbound = plt.writeEntry(
        image,
        section.offset + address - section.address,
        address,
        slot,
        index,
      );
      write64(image.view, slots.offset + slotOffset, unbound);
      if (symbol.flags & SymbolFlag.Preemptible) {
        this.relocations.add(image, dynamic.jumpSlot, slot, symbol.tableEntries().dynamic, 0);
      } else {
        this.relocations.add(image, dynamic.indirect, slot, 0, this.resolvers[index]);
      }
    });
  }
}
