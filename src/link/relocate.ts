// Copies the input sections into the output and patches them as their relocations say.

import { SectionFlag, SectionType } from "../object/elf.ts";
import { write64 } from "../object/records.ts";
import type { Context } from "./context.ts";
import { Action, type Cpu, type Image, Reference } from "./cpu.ts";
import type { InputSection } from "./input/files.ts";
import type { Layout } from "./layout.ts";
import { malformedRelocation, reportRelocation, type Scan } from "./scan.ts";
import type { OutputSection } from "./sections/output-section.ts";
import { type LinkSymbol, Origin, SymbolFlag } from "./symbol.ts";
import type { Tables } from "./tables/tables.ts";
import type { Thunks } from "./thunks.ts";

/** Gives every symbol that an object or the command line defines its address. */
export function placeSymbols(context: Context): void {
  for (const { symbols } of context.objects) {
    for (let index = 1; index < symbols.length; index++) placeSymbol(symbols[index]);
  }
  for (const symbol of context.globals) placeSymbol(symbol);
}

function placeSymbol(symbol: LinkSymbol): void {
  const section = symbol.section;
  if (section === undefined) {
    if (symbol.origin === Origin.Absolute) symbol.address = symbol.value;
  } else if (section.output !== undefined) {
    symbol.outputSection = section.output;
    symbol.address = section.output.address + section.offset + symbol.value;
  } else if (section.pieces !== undefined) {
    symbol.outputSection = section.pieces.pool?.output;
    symbol.address = mergedAddress(symbol, 0);
  }
}

function mergedAddress({ section, value }: LinkSymbol, addend: number): number {
  const pieces = section?.pieces;
  return pieces?.pool === undefined ? 0 : pieces.pool.address + pieces.poolOffset(value + addend);
}

export class Relocator {
  private readonly context: Context;
  private readonly cpu: Cpu;
  private readonly image: Image;
  private readonly layout: Layout;
  private readonly tables: Tables;
  private readonly thunks: Thunks;
  private readonly actions: Uint8Array;

  constructor(
    context: Context,
    image: Image,
    layout: Layout,
    tables: Tables,
    scan: Scan,
    thunks: Thunks,
  ) {
    this.context = context;
    this.cpu = context.cpu;
    this.image = image;
    this.layout = layout;
    this.tables = tables;
    this.thunks = thunks;
    this.actions = scan.actions;
  }

  writeSection(output: OutputSection): void {
    if (output.type === SectionType.NoBits) return;
    const bytes = this.image.bytes;
    if (output.contents !== undefined) bytes.set(output.contents, output.offset);
    // The pieces of `.init` and `.fini` run straight on through the gaps between them.
    const isCode = (output.flags & SectionFlag.Execute) !== 0;
    let end = output.offset;
    for (let index = 0; index < output.members.length; index++) {
      const section = output.members[index];
      const start = output.offset + section.offset;
      if (isCode && start > end) bytes.fill(this.cpu.codePadding, end, start);
      end = start + section.size;
      if (section.data.length > 0) bytes.set(section.data, start);
      if (section.relocations.count === 0) continue;
      if (section.flags & SectionFlag.Alloc)
        this.relocateLoaded(section, start, output.address + section.offset);
      else this.relocateUnloaded(section, start);
    }
  }

  private relocateLoaded(section: InputSection, start: number, address: number): void {
    const { cpu, image, actions } = this;
    const { relocations, firstAction } = section;
    const symbols = section.file.symbols;
    for (let index = 0; index < relocations.count; index++) {
      const action: Action = actions[firstAction + index];
      if (action === Action.Skip) continue;
      const symbol = symbols[relocations.symbol(index)];
      const offset = relocations.offset(index);
      const addend = relocations.addend(index);
      let target = symbol.address;
      if (symbol.flags & SymbolFlag.MergedSection) target = mergedAddress(symbol, addend) - addend;
      if (action !== Action.Address) {
        if (action <= Action.ImportedPointer) {
          this.writePointer(section, index, action, symbol, target);
          continue;
        }
        target = this.targetOf(action, symbol, target);
      }
      const fits =
        action < Action.RelaxToAddress
          ? cpu.apply(
              image,
              relocations.type(index),
              start + offset,
              address + offset,
              target,
              addend,
            )
          : cpu.relax(image, section, index, action, target);
      if (!fits && !this.thunks.redirect(image, section, index, target))
        this.reportOverflow(section, index, symbol);
    }
    if (cpu.finishSection(image)) return;
    this.context.error(
      `${section.file.name}: a relocation of section ${section.name} lacks its other half`,
    );
  }

  private reportOverflow(section: InputSection, index: number, symbol: LinkSymbol): void {
    const problem = `does not fit: the symbol is at 0x${symbol.address.toString(16)}`;
    reportRelocation(this.context, section, index, symbol, problem);
  }

  private targetOf(action: Action, symbol: LinkSymbol, address: number): number {
    const { got, plt } = this.tables;
    switch (action) {
      case Action.PltEntry:
        return plt.entryAddress(symbol);
      case Action.AddressSlot:
        return got.slotAddress(symbol.tableEntries().addressSlot);
      case Action.GotBase:
        return this.image.gotBase;
      case Action.Size:
        return symbol.size;
      case Action.ModuleSlots:
        return got.slotAddress(symbol.tableEntries().moduleSlots);
      case Action.OwnModuleSlots:
        return got.slotAddress(got.ownModuleSlots);
      case Action.DescriptorSlots:
        return got.slotAddress(symbol.tableEntries().descriptorSlots);
      case Action.ThreadOffsetSlot:
      case Action.RelaxToThreadOffsetSlot:
        return got.slotAddress(symbol.tableEntries().threadOffsetSlot);
      case Action.ModuleOffset:
        return address - this.layout.tlsStart - this.cpu.moduleOffsetBias;
      case Action.ThreadOffset:
      case Action.RelaxToThreadOffset:
        return symbol.isDefined ? address - this.layout.threadPointer : 0;
      default:
        return address;
    }
  }

  private writePointer(
    section: InputSection,
    index: number,
    action: Action,
    symbol: LinkSymbol,
    target: number,
  ): void {
    const { image, tables, cpu } = this;
    const offset = section.relocations.offset(index);
    const place = section.address + offset;
    if (action === Action.ImportedPointer) {
      const at = tables.relocations.add(
        image,
        cpu.dynamic.pointer,
        place,
        symbol.tableEntries().dynamic,
        0,
      );
      this.writeSum(at, 0, section, index);
      return;
    }
    this.writeSum((section.output?.offset ?? 0) + section.offset + offset, target, section, index);
    if (action === Action.MovingPointer) {
      this.writeSum(
        tables.relocations.add(image, cpu.dynamic.relative, place, 0, 0),
        target,
        section,
        index,
      );
    }
  }

  /** Adds the addend in two halves, as it may use all 64 bits: think of a tagged pointer. */
  private writeSum(at: number, target: number, { relocations }: InputSection, index: number): void {
    const view = this.image.view;
    write64(view, at, target + (relocations.addendLow(index) >>> 0));
    const high = relocations.addendHigh(index);
    if (high !== 0) view.setInt32(at + 4, view.getInt32(at + 4, true) + high, true);
  }

  /** Debugging information and the like: only offsets and link-time addresses, never a table. */
  private relocateUnloaded(section: InputSection, start: number): void {
    const { cpu, image } = this;
    const { references, fieldSizes } = cpu;
    const relocations = section.relocations;
    const symbols = section.file.symbols;
    const size = section.data.length;
    // What stands for code that was dropped. In these two lists, a zero would mark the end.
    const tombstone = section.name === ".debug_loc" || section.name === ".debug_ranges" ? 1 : 0;
    for (let index = 0; index < relocations.count; index++) {
      const type = relocations.type(index);
      const offset = relocations.offset(index);
      const symbol = symbols[relocations.symbol(index)];
      const reference = references[type];
      if (symbol === undefined || !reference || offset + fieldSizes[type] > size) {
        throw malformedRelocation(cpu, section, index);
      }
      if (reference === Reference.None) continue;
      let value = symbol.address + relocations.addend(index);
      if (symbol.section !== undefined && !symbol.section.isLive) value = tombstone;
      else if (symbol.flags & SymbolFlag.MergedSection)
        value = Math.max(mergedAddress(symbol, relocations.addend(index)), 0);
      else if (reference === Reference.TlsModuleOffset)
        value -= this.layout.tlsStart + cpu.moduleOffsetBias;
      else if (reference === Reference.Size) value += symbol.size - symbol.address;
      else if (value < 0 && symbol.section?.pieces !== undefined) value = tombstone;
      if (!cpu.apply(image, type, start + offset, section.offset + offset, value, 0)) {
        this.reportOverflow(section, index, symbol);
      }
    }
  }
}
