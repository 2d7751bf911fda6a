// `--gc-sections`: keeps only the sections that can be reached, through relocations, from the entry
// point, the exported symbols and the sections that run without being called.

import { SectionFlag, SectionType, SymbolType } from "../../object/elf.ts";
import type { Context } from "../context.ts";
import type { InputSection } from "../input/files.ts";
import { boundedSectionName } from "../landmarks.ts";
import { type LinkSymbol, Origin, SymbolFlag } from "../symbol.ts";
import { isFrameSection } from "./frames.ts";

export function collectUnusedSections(context: Context): void {
  new Collector(context).run();
}

class Collector {
  private readonly context: Context;
  private readonly pending: InputSection[] = [];
  /** The sections that `__start_NAME` and `__stop_NAME` keep, by name. */
  private readonly named = new Map<string, InputSection[]>();
  /** The sections that describe another, and live exactly if it does. */
  private readonly companions = new Map<InputSection, InputSection[]>();

  constructor(context: Context) {
    this.context = context;
  }

  run(): void {
    const { context, pending } = this;
    const candidates: InputSection[] = [];
    for (const file of context.objects.concat(context.ownObject)) {
      for (let index = 1; index < file.sections.length; index++) {
        const section = file.sections[index];
        if (!section.isLive || !(section.flags & SectionFlag.Alloc) || isFrameSection(section))
          continue;
        candidates.push(section);
        this.addCandidate(section);
      }
    }
    const { initFunction, finiFunction } = context.options;
    const assigned = context.assignments.map((assignment) => assignment.name);
    for (const name of context.rootNames().concat(initFunction, finiFunction, assigned)) {
      this.markSymbol(context.globalsByName.get(name), 0);
    }
    for (const symbol of context.globals) {
      if (symbol.flags & SymbolFlag.Exported) this.markSymbol(symbol, 0);
    }
    for (let section = pending.pop(); section !== undefined; section = pending.pop())
      this.visit(section);

    if (!context.options.printGcSections) return;
    for (const { isLive, size, name, file } of candidates) {
      if (isLive || size === 0) continue;
      context.environment.report(
        "trace",
        `removing unused section '${name}' in file '${file.name}'`,
      );
    }
  }

  private addCandidate(section: InputSection): void {
    section.isLive = false;
    const described = section.source.linkedSection;
    if (described !== 0) addTo(this.companions, section.file.sections[described], section);
    else if (isRoot(section)) this.markSection(section);
    else if (!section.name.startsWith(".")) addTo(this.named, section.name, section);
  }

  private markSection(section: InputSection): void {
    if (section.isLive || section.isDiscarded) return;
    section.isLive = true;
    this.pending.push(section);
  }

  private markSymbol(symbol: LinkSymbol | undefined, addend: number): void {
    if (symbol === undefined) return;
    const section = symbol.section;
    if (section !== undefined) {
      section.pieces?.markLive(
        symbol.type === SymbolType.Section ? symbol.value + addend : symbol.value,
      );
      this.markSection(section);
    } else if (symbol.origin === Origin.Linker) {
      const name = boundedSectionName(symbol.name) ?? "";
      for (const each of this.named.get(name) ?? []) this.markSection(each);
      this.named.delete(name);
    }
  }

  private markRelocations({ relocations, file }: InputSection, first: number, end: number): void {
    for (let index = first; index < end; index++) {
      this.markSymbol(file.symbols[relocations.symbol(index)], relocations.addend(index));
    }
  }

  private visit(section: InputSection): void {
    this.markRelocations(section, 0, section.relocations.count);
    // Unwinding a function may need its exception table and its personality routine.
    for (let frame = section.firstFrame; frame !== undefined; frame = frame.next) {
      this.markRelocations(frame.section, frame.firstRelocation + 1, frame.endRelocation);
      const common = frame.common;
      if (common !== undefined)
        this.markRelocations(frame.section, common.firstRelocation, common.endRelocation);
    }
    if (this.companions.size === 0) return;
    for (const companion of this.companions.get(section) ?? []) this.markSection(companion);
  }
}

function isRoot({ type, flags, name }: InputSection): boolean {
  if (flags & SectionFlag.Retain) return true;
  if (type !== SectionType.ProgBits && type !== SectionType.NoBits) return true;
  return /^\.(init|fini|jcr|[cd]tors|(preinit|init|fini)_array)(\.|$)/.test(name);
}

function addTo<Key>(map: Map<Key, InputSection[]>, key: Key, section: InputSection): void {
  const sections = map.get(key);
  if (sections === undefined) map.set(key, [section]);
  else sections.push(section);
}
