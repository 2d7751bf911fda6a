// The global offset table: addresses and thread-local offsets that code loads rather than holds, so
// that the dynamic linker patches one word of data instead of every instruction.

import { SectionFlag, SectionType } from "../../object/elf.ts";
import { write64 } from "../../object/records.ts";
import type { Context } from "../context.ts";
import type { Image } from "../cpu.ts";
import type { Layout } from "../layout.ts";
import type { Scan } from "../scan.ts";
import type { OutputSection } from "../sections/output-section.ts";
import { type LinkSymbol, SymbolFlag } from "../symbol.ts";
import type { DynamicRelocations } from "./dynamic-relocations.ts";
import { addTable } from "./table.ts";

export const SLOT_SIZE = 8;
const NO_RELOCATION = 0;

/** What the linker itself knows of a slot's value. */
enum Known {
  Nothing,
  Address,
  ModuleOffset,
  /** As `ModuleOffset`, in the form that `__tls_get_addr` takes. */
  BiasedOffset,
  ThreadOffset,
  /** The executable's own module number. */
  FirstModule,
}

interface Slot {
  readonly symbol: LinkSymbol | undefined;
  readonly known: Known;
  /** The dynamic relocation that completes it. It names the symbol if nothing is known. */
  readonly relocation: number;
}

export class GlobalOffsetTable {
  readonly section: OutputSection;
  /** The pair that asks `__tls_get_addr` for this module's whole block. */
  ownModuleSlots = 0;
  relativeCount = 0;
  otherRelocationCount = 0;
  private readonly context: Context;
  private readonly slots: Slot[] = [];

  constructor(context: Context, scan: Scan) {
    this.context = context;
    for (const symbol of scan.needy) this.addSlotsFor(symbol);
    if (scan.needsOwnModuleSlots) {
      this.ownModuleSlots = this.add(undefined, Known.Nothing, context.cpu.dynamic.tlsModule);
      this.add(undefined, Known.Nothing, NO_RELOCATION);
    }
    this.section = addTable(
      context,
      ".got",
      SectionType.ProgBits,
      8,
      this.slots.length * SLOT_SIZE,
      SLOT_SIZE,
    );
    this.section.flags |= SectionFlag.Write;
  }

  private add(symbol: LinkSymbol | undefined, known: Known, relocation: number): number {
    if (relocation === this.context.cpu.dynamic.relative) this.relativeCount++;
    else if (relocation !== NO_RELOCATION) this.otherRelocationCount++;
    return this.slots.push({ symbol, known, relocation }) - 1;
  }

  private addSlotsFor(symbol: LinkSymbol): void {
    const { isPositionIndependent, isShared, cpu } = this.context;
    const types = cpu.dynamic;
    const flags = symbol.flags;
    const entries = symbol.tableEntries();
    const isPreemptible = (flags & SymbolFlag.Preemptible) !== 0;
    const offset = isPreemptible ? Known.Nothing : Known.ModuleOffset;
    if (flags & SymbolFlag.NeedsGot) {
      const moves = isPositionIndependent && !symbol.hasFixedAddress;
      entries.addressSlot = isPreemptible
        ? this.add(symbol, Known.Nothing, types.addressSlot)
        : this.add(symbol, Known.Address, moves ? types.relative : NO_RELOCATION);
    }
    if (flags & SymbolFlag.NeedsThreadOffsetSlot) {
      entries.threadOffsetSlot =
        isPreemptible || isShared
          ? this.add(symbol, offset, types.tlsThreadOffset)
          : this.add(symbol, Known.ThreadOffset, NO_RELOCATION);
    }
    if (flags & SymbolFlag.NeedsModuleSlots) {
      entries.moduleSlots =
        isPreemptible || isShared
          ? this.add(isPreemptible ? symbol : undefined, Known.Nothing, types.tlsModule)
          : this.add(undefined, Known.FirstModule, NO_RELOCATION);
      if (isPreemptible) this.add(symbol, Known.Nothing, types.tlsModuleOffset);
      else this.add(symbol, Known.BiasedOffset, NO_RELOCATION);
    }
    if (flags & SymbolFlag.NeedsDescriptor) {
      entries.descriptorSlots = this.add(symbol, offset, types.tlsDescriptor);
      this.add(undefined, Known.Nothing, NO_RELOCATION);
    }
  }

  slotAddress(slot: number): number {
    return this.section.address + slot * SLOT_SIZE;
  }

  write(image: Image, layout: Layout, relocations: DynamicRelocations): void {
    this.slots.forEach(({ symbol, known, relocation }, slot) => {
      let value = known === Known.Nothing ? 0 : (symbol?.address ?? 0);
      if (known === Known.ModuleOffset) value -= layout.tlsStart;
      if (known === Known.BiasedOffset)
        value -= layout.tlsStart + this.context.cpu.moduleOffsetBias;
      if (known === Known.FirstModule) value = 1;
      if (known === Known.ThreadOffset) value -= layout.threadPointer;
      write64(image.view, this.section.offset + slot * SLOT_SIZE, value);
      if (relocation === NO_RELOCATION) return;
      const index = known === Known.Nothing ? (symbol?.tableEntries().dynamic ?? 0) : 0;
      relocations.add(image, relocation, this.slotAddress(slot), index, value);
    });
  }
}
