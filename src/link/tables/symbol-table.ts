// `.symtab`, which only debuggers and the like read, and the form that symbols take in the output.

import {
  Binding,
  SectionFlag,
  SectionType,
  SYMBOL_SIZE,
  SymbolType,
  VersionIndex,
  Visibility,
} from "../../object/elf.ts";
import { type ObjectSymbol, SpecialSection } from "../../object/model.ts";
import { writeSymbol } from "../../object/records.ts";
import { StringTableBuilder } from "../../object/strings.ts";
import type { Context } from "../context.ts";
import type { Image } from "../cpu.ts";
import type { Layout } from "../layout.ts";
import { DEAD } from "../sections/merge.ts";
import type { OutputSection } from "../sections/output-section.ts";
import { type LinkSymbol, SymbolFlag } from "../symbol.ts";
import { addFixedTable, addTable } from "./table.ts";

export function outputSymbol(symbol: LinkSymbol, layout: Layout): ObjectSymbol {
  const { name, size, type, visibility, address, outputSection } = symbol;
  if (!symbol.isDefined) {
    const binding = symbol.flags & SymbolFlag.Required ? Binding.Global : Binding.Weak;
    return {
      name,
      section: SpecialSection.Undefined,
      value: address,
      size: 0,
      binding,
      type,
      visibility,
    };
  }
  const section = outputSection?.index ?? SpecialSection.Absolute;
  const value = type === SymbolType.Tls ? address - layout.tlsStart : address;
  return { name, section, value, size, binding: symbol.binding, type, visibility };
}

/** Whether a symbol's definition survived into the output. */
export function isPresent({ section, value }: LinkSymbol): boolean {
  return section === undefined || (section.isLive && section.pieces?.poolOffset(value) !== DEAD);
}

/** Whether an object's local symbol belongs in the output's symbol table. */
export function keepsLocal(context: Context, symbol: LinkSymbol): boolean {
  if (symbol.type === SymbolType.Section || symbol.name === "" || !symbol.isDefined) return false;
  const discard = context.options.discardLocals;
  return discard === "none" || (discard === "temporary" && !symbol.name.startsWith(".L"));
}

export class SymbolTable {
  readonly section: OutputSection;
  private readonly symbols: LinkSymbol[] = [];
  private readonly nameOffsets: number[] = [];
  private readonly names = new StringTableBuilder();

  constructor(context: Context) {
    for (const file of context.objects) {
      for (let index = 1; index < file.symbols.length; index++) {
        const symbol = file.symbols[index];
        if (symbol.binding === Binding.Local && keepsLocal(context, symbol) && isPresent(symbol))
          this.add(symbol);
      }
    }
    const globals = context.globals.filter((symbol) =>
      symbol.isDefined
        ? isPresent(symbol)
        : symbol.flags & SymbolFlag.NeedsAnything && !symbol.isHidden,
    );
    for (const symbol of globals) if (becomesLocal(symbol)) this.add(symbol);
    const firstGlobal = this.symbols.length + 1;
    for (const symbol of globals) if (!becomesLocal(symbol)) this.add(symbol);

    const size = (this.symbols.length + 1) * SYMBOL_SIZE;
    this.section = addTable(context, ".symtab", SectionType.SymbolTable, 8, size, SYMBOL_SIZE);
    this.section.info = firstGlobal;
    this.section.linked = addFixedTable(
      context,
      ".strtab",
      SectionType.StringTable,
      1,
      this.names.bytes(),
    );
    this.section.flags = this.section.linked.flags = SectionFlag.None;
  }

  private add(symbol: LinkSymbol): void {
    this.symbols.push(symbol);
    this.nameOffsets.push(this.names.add(symbol.name));
  }

  /** Called before any symbol moves to its PLT entry, so that indirect functions show their code. */
  write({ view }: Image, layout: Layout): void {
    const first = this.section.offset + SYMBOL_SIZE;
    for (let index = 0; index < this.symbols.length; index++) {
      const entry = outputSymbol(this.symbols[index], layout);
      if (index + 1 < this.section.info) {
        entry.binding = Binding.Local;
        entry.visibility = Visibility.Default;
      }
      writeSymbol(view, first + index * SYMBOL_SIZE, this.nameOffsets[index], entry);
    }
  }
}

function becomesLocal(symbol: LinkSymbol): boolean {
  return symbol.isDefined && (symbol.isHidden || symbol.version === VersionIndex.Local);
}
