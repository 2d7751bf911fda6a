// Range thunks. A call reaches 128 MiB on AArch64, and a `jal` 1 MiB on RISC-V. One whose function
// is further away goes to a thunk, which jumps on by way of a register that no call preserves.
// Thunks lie in an island just before or after their caller's input section. Each island moves the
// code that follows it, so layout is repeated until no more calls fall short.

import { SectionFlag, SectionType, SymbolType } from "../object/elf.ts";
import { createSection } from "../object/model.ts";
import type { Context } from "./context.ts";
import { Action, type Image, type ThunkRules } from "./cpu.ts";
import { InputSection } from "./input/files.ts";
import type { OutputSection } from "./sections/output-section.ts";
import { type LinkSymbol, SymbolFlag } from "./symbol.ts";
import type { Tables } from "./tables/tables.ts";

interface Island {
  readonly section: InputSection;
  /** By symbol: the offset of its thunk. */
  readonly offsets: Map<LinkSymbol, number>;
}

/** Calls that only just reach get a thunk too, which spares most further rounds. */
const SURE_SHARE = 7 / 8;

export class Thunks {
  /** By input section: the islands before and after it. */
  private readonly islands = new Map<InputSection, (Island | undefined)[]>();

  constructor(
    private readonly context: Context,
    private readonly actions: Uint8Array,
    private readonly tables: Tables,
  ) {}

  /** Adds the thunks that the present addresses call for. Returns whether there were any. */
  grow(): boolean {
    const rules = this.context.cpu.thunks;
    const code = this.context.outputSections.filter(({ flags }) => flags & SectionFlag.Execute);
    const span =
      Math.max(...code.map(({ end }) => end)) - Math.min(...code.map(({ address }) => address));
    if (rules === undefined || span < rules.reach) return false;
    // The pieces of `.init` and `.fini` run straight on into each other.
    const grown = code.filter(
      (output) => !/^\.(init|fini)$/.test(output.name) && this.growIn(output, rules),
    );
    return grown.length > 0;
  }

  /** Sends a call that does not reach `target` through its thunk. False if it has none in reach. */
  redirect(image: Image, section: InputSection, index: number, target: number): boolean {
    const { cpu } = this.context;
    const { relocations } = section;
    const island = this.islands.get(section)?.[sideOf(section, index)];
    const thunk = island?.offsets.get(section.file.symbols[relocations.symbol(index)]);
    if (cpu.thunks === undefined || island === undefined || thunk === undefined) return false;
    if (!isShortCall(cpu.thunks, section, index)) return false;
    const place = section.address + relocations.offset(index);
    const address = island.section.address + thunk;
    const toFile = (section.output?.offset ?? 0) - (section.output?.address ?? 0);
    return (
      cpu.thunks.write(image, address + toFile, address, target) &&
      cpu.apply(image, relocations.type(index), place + toFile, place, address, 0)
    );
  }

  private growIn(output: OutputSection, rules: ThunkRules): boolean {
    const members = new Set<InputSection>();
    let hasGrown = false;
    for (const section of output.members) {
      for (let index = 0; index < section.relocations.count; index++) {
        if (this.fallsShort(section, index, rules) && this.add(section, index, rules))
          hasGrown = true;
      }
      const [before, after] = this.islands.get(section) ?? [];
      for (const member of [before?.section, section, after?.section]) {
        if (member !== undefined) members.add(member);
      }
    }
    if (!hasGrown) return false;
    output.members = [...members];
    output.placeMembers();
    return true;
  }

  private fallsShort(section: InputSection, index: number, rules: ThunkRules): boolean {
    if (!isShortCall(rules, section, index)) return false;
    const symbol = section.file.symbols[section.relocations.symbol(index)];
    const isInPlt =
      this.actions[section.firstAction + index] === Action.PltEntry ||
      (symbol.flags & SymbolFlag.NeedsCanonicalPlt) !== 0;
    // A jump to a mere label promises nothing about the thunk's register.
    if (!isInPlt && symbol.type !== SymbolType.Function) return false;
    const target = isInPlt ? this.tables.plt.entryAddress(symbol) : symbol.address;
    return (
      Math.abs(target - section.address - section.relocations.offset(index)) >=
      rules.reach * SURE_SHARE
    );
  }

  private add(section: InputSection, index: number, { size }: ThunkRules): boolean {
    const islands = this.islands.get(section) ?? [];
    const side = sideOf(section, index);
    const island = islands[side] ?? newIsland(section);
    islands[side] = island;
    this.islands.set(section, islands);
    const symbol = section.file.symbols[section.relocations.symbol(index)];
    if (island.offsets.has(symbol)) return false;
    island.offsets.set(symbol, island.section.size);
    island.section.size += size;
    return true;
  }
}

function isShortCall({ types }: ThunkRules, { relocations }: InputSection, index: number): boolean {
  return types.includes(relocations.type(index)) && relocations.addend(index) === 0;
}

/** 0 for a relocation in the first half of its section, and 1 for one in the second. */
function sideOf({ relocations, size }: InputSection, index: number): number {
  return Number(relocations.offset(index) * 2 >= size);
}

function newIsland({ file, flags, output }: InputSection): Island {
  const section = new InputSection(
    file,
    createSection(".text.thunks", SectionType.ProgBits, flags, 4),
  );
  section.output = output;
  return { section, offsets: new Map() };
}
