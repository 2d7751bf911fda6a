// `-r`: combines objects into one that can be linked later. Sections of one name are joined and
// symbols are resolved, but relocations are carried over instead of being applied.

import {
  Binding,
  isDebugSection,
  Machine,
  SectionFlag,
  SectionType,
  SymbolType,
} from "../object/elf.ts";
import {
  addSection,
  addSymbol,
  createObject,
  type ObjectFile,
  SpecialSection,
} from "../object/model.ts";
import { PROPERTY_SECTION } from "../object/properties.ts";
import { writeObject } from "../object/write.ts";
import { QuernError } from "../source/error.ts";
import type { Context } from "./context.ts";
import type { InputObject, InputSection } from "./input/files.ts";
import { LARGEST_FILE } from "./layout.ts";
import { malformedRelocation } from "./scan.ts";
import { OutputSection } from "./sections/output-section.ts";
import { type LinkSymbol, Origin, SymbolFlag } from "./symbol.ts";
import { keepsLocal } from "./tables/symbol-table.ts";
import { malformed } from "./wasm/functions.ts";

export function combineObjects(context: Context): Uint8Array {
  return writeObject(new Combiner(context).run());
}

class Combiner {
  private readonly context: Context;
  private readonly object: ObjectFile;
  private readonly outputsByKind = new Map<string, OutputSection>();
  private readonly symbolIndices = new Map<LinkSymbol, number>();

  constructor(context: Context) {
    this.context = context;
    this.object = createObject(context.machine ?? context.cpu.machine);
  }

  run(): ObjectFile {
    const context = this.context;
    for (const file of context.objects) this.gather(file);
    // The symbol for each section comes first, so both have the same index.
    for (const output of context.outputSections) this.addSection(output);
    for (const { symbols } of context.objects) {
      for (const symbol of symbols) {
        if (symbol.binding === Binding.Local && keepsLocal(context, symbol))
          this.symbolIndex(symbol);
      }
    }
    for (const symbol of context.globals) {
      if (symbol.flags & SymbolFlag.UsedByObject) this.symbolIndex(symbol);
    }
    for (const output of context.outputSections) {
      for (const member of output.members) this.addRelocations(member, output);
    }
    for (const file of context.objects) this.addGroups(file);
    return this.object;
  }

  private gather(file: InputObject): void {
    const grouped = new Set(file.object.groups.flatMap((group) => group.members));
    file.sections.forEach((section, index) => {
      const { name, type, flags, source } = section;
      // Each of these notes speaks for a whole file, so joining them would claim too much.
      const isDropped =
        name === PROPERTY_SECTION ||
        (this.context.options.strip !== "none" && isDebugSection(name));
      if (isDropped) section.discard();
      if (!section.isLive) return;
      const staysAlone = grouped.has(index) || (flags & SectionFlag.LinkOrder) !== 0;
      const kind =
        name === ".note.GNU-stack" || name === ".eh_frame"
          ? name
          : `${name} ${type} ${flags} ${source.entrySize}`;
      let output = staysAlone ? undefined : this.outputsByKind.get(kind);
      if (output === undefined) {
        output = new OutputSection(name, type, flags, 1);
        output.index = this.context.outputSections.push(output);
        if (!staysAlone) this.outputsByKind.set(kind, output);
      }
      output.flags |= flags;
      output.members.push(section);
      section.output = output;
    });
  }

  private addSection(output: OutputSection): void {
    output.placeMembers();
    const index = addSection(this.object, output.name, output.type, output.flags, output.alignment);
    addSymbol(this.object, "", index, 0, 0, Binding.Local, SymbolType.Section);
    const section = this.object.sections[index];
    const { source, file } = output.members[0];
    section.entrySize = source.entrySize;
    section.linkedSection = file.sections[source.linkedSection].output?.index ?? 0;
    if (output.type === SectionType.NoBits) {
      section.zeroSize = output.size;
      return;
    }
    if (output.size > LARGEST_FILE)
      throw new QuernError(`${file.name}: section ${output.name} would be too large`);
    section.data = new Uint8Array(output.size);
    if (output.flags & SectionFlag.Execute && this.object.machine !== Machine.Wasm32)
      section.data.fill(this.context.cpu.codePadding);
    for (const member of output.members) section.data.set(member.data, member.offset);
  }

  /** Adds the symbol if it is new. One in a discarded section becomes the null symbol. */
  private symbolIndex(symbol: LinkSymbol): number {
    const { section, type, size, visibility } = symbol;
    if (section !== undefined && section.output === undefined) return 0;
    if (type === SymbolType.Section) return section?.output?.index ?? 0;
    let index = this.symbolIndices.get(symbol);
    if (index !== undefined) return index;
    let place = section?.output?.index ?? SpecialSection.Absolute;
    let binding = symbol.binding;
    if (symbol.origin === Origin.Common) place = SpecialSection.Common;
    if (symbol.origin === Origin.Undefined) {
      place = SpecialSection.Undefined;
      binding = symbol.flags & SymbolFlag.Wanted ? Binding.Global : Binding.Weak;
    }
    const version = this.context.defaultVersions.get(symbol);
    const name = version === undefined ? symbol.name : `${symbol.name}@@${version}`;
    const value = symbol.value + (section?.offset ?? 0);
    index = addSymbol(this.object, name, place, value, size, binding, type, visibility);
    this.symbolIndices.set(symbol, index);
    return index;
  }

  private addRelocations(member: InputSection, output: OutputSection): void {
    const { relocations, file } = member;
    const combined = this.object.sections[output.index].relocations;
    for (let index = 0; index < relocations.count; index++) {
      const symbol = file.symbols[relocations.symbol(index)];
      if (symbol === undefined || relocations.offset(index) > member.size) {
        if (this.object.machine === Machine.Wasm32) throw malformed(member);
        throw malformedRelocation(this.context.cpu, member, index);
      }
      const shift = symbol.type === SymbolType.Section ? (symbol.section?.offset ?? 0) : 0;
      const target = relocations.symbol(index) === 0 ? 0 : this.symbolIndex(symbol);
      const type = symbol.section?.isLive === false ? 0 : relocations.type(index);
      const low = (relocations.addendLow(index) >>> 0) + shift;
      combined.add(member.offset + relocations.offset(index), type, target, 0);
      combined.setAddendWords(
        combined.count - 1,
        low,
        relocations.addendHigh(index) + Math.floor(low / 2 ** 32),
      );
    }
  }

  private addGroups(file: InputObject): void {
    for (const { signature, isComdat, members } of file.object.groups) {
      const kept = members.flatMap((member) => file.sections[member].output?.index ?? []);
      if (kept.length === 0) continue;
      this.object.groups.push({
        signature: this.symbolIndex(file.symbols[signature]),
        isComdat,
        members: kept,
      });
    }
  }
}
