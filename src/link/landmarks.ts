// The symbols that the linker defines: bounds of sections and segments such as `_end` and
// `__start_NAME`, each made only if something refers to it, and those of `--defsym` and scripts.

import { Binding, SectionFlag, SectionType, SymbolType, Visibility } from "../object/elf.ts";
import type { Context } from "./context.ts";
import type { Layout } from "./layout.ts";
import type { Assignment } from "./script/input-script.ts";
import type { OutputSection } from "./sections/output-section.ts";
import { type LinkSymbol, Origin, SymbolFlag } from "./symbol.ts";

/** An address, with the section that a symbol table should attribute it to. */
interface Place {
  readonly section: OutputSection | undefined;
  readonly address: number;
}

type Locate = (layout: Layout) => Place;

/** For `__start_NAME` and `__stop_NAME`, the name. */
export function boundedSectionName(symbolName: string): string | undefined {
  return /^__(?:start|stop)_(\w+)$/.exec(symbolName)?.[1];
}

function imageStart(layout: Layout): Place {
  return { section: layout.sections[0], address: layout.base };
}

/** The bounds of a missing section coincide, so that a loop over it does nothing. */
function boundOf(name: string, isEnd: boolean): Locate {
  return (layout) => {
    const section = layout.find(name);
    if (section === undefined) return imageStart(layout);
    return { section, address: isEnd ? section.end : section.address };
  };
}

function endOfLast(test: (section: OutputSection) => boolean): Locate {
  return (layout) => {
    const section = layout.sections.findLast(
      (each) => each.isAllocated && !isThreadZeros(each) && test(each),
    );
    return section === undefined ? imageStart(layout) : { section, address: section.end };
  };
}

function isThreadZeros(section: OutputSection): boolean {
  return section.type === SectionType.NoBits && (section.flags & SectionFlag.Tls) !== 0;
}

export class Landmarks {
  private readonly context: Context;
  private readonly locators = new Map<LinkSymbol, Locate>();

  constructor(context: Context) {
    this.context = context;
  }

  defineWanted(): void {
    this.defineStandardSymbols();
    this.defineSectionBounds();
  }

  applyAssignments(): void {
    for (const assignment of this.context.assignments) this.assign(assignment);
  }

  private define(name: string, visibility: Visibility, locate: Locate): LinkSymbol | undefined {
    const symbol = this.context.globalsByName.get(name);
    if (symbol === undefined || symbol.isDefined) return undefined;
    // A name such as `end` is not reserved, so a library's definition is the one that is meant.
    if (symbol.origin === Origin.Shared && !name.startsWith("_")) return undefined;
    symbol.origin = Origin.Linker;
    symbol.type = SymbolType.None;
    symbol.library = undefined;
    symbol.size = 0;
    symbol.restrictVisibility(visibility);
    this.locators.set(symbol, locate);
    return symbol;
  }

  private defineStandardSymbols(): void {
    const { isDynamic, isShared } = this.context;
    const hide = (name: string, locate: Locate): LinkSymbol | undefined =>
      this.define(name, Visibility.Hidden, locate);
    hide("__ehdr_start", imageStart);
    hide("__executable_start", imageStart);
    hide("_GLOBAL_OFFSET_TABLE_", boundOf(this.context.cpu.gotBaseSection, false));
    // RISC-V's start-up code loads this, though no code is rewritten to use it.
    hide("__global_pointer$", imageStart);
    hide("__GNU_EH_FRAME_HDR", boundOf(".eh_frame_hdr", false));
    if (isDynamic) hide("_DYNAMIC", boundOf(".dynamic", false));
    for (const array of ["preinit_array", "init_array", "fini_array"]) {
      hide(`__${array}_start`, boundOf("." + array, false));
      hide(`__${array}_end`, boundOf("." + array, true));
    }
    // A static program's start-up code resolves indirect functions; elsewhere the loader does.
    hide("__rela_iplt_start", isDynamic ? imageStart : boundOf(".rela.plt", false));
    hide("__rela_iplt_end", isDynamic ? imageStart : boundOf(".rela.plt", true));
    // Offsets from this symbol become offsets from the thread pointer in an executable.
    const moduleBase = hide("_TLS_MODULE_BASE_", (layout) => ({
      section: layout.find(".tdata") ?? layout.find(".tbss"),
      address: isShared ? layout.tlsStart : layout.threadPointer,
    }));
    if (moduleBase !== undefined) moduleBase.type = SymbolType.Tls;

    const visibility = isShared ? Visibility.Protected : Visibility.Default;
    const codeEnd = endOfLast((section) => (section.flags & SectionFlag.Execute) !== 0);
    const dataEnd = endOfLast((section) => section.type !== SectionType.NoBits);
    for (const name of ["etext", "_etext", "__etext"]) this.define(name, visibility, codeEnd);
    for (const name of ["edata", "_edata", "__bss_start"]) this.define(name, visibility, dataEnd);
    for (const name of ["end", "_end"])
      this.define(
        name,
        visibility,
        endOfLast(() => true),
      );
  }

  private defineSectionBounds(): void {
    const names = new Set<string>();
    for (const { sections } of this.context.objects) {
      for (let index = 1; index < sections.length; index++) {
        const { name, isLive } = sections[index];
        if (isLive && !name.startsWith(".")) names.add(name);
      }
    }
    for (const name of names) {
      this.define("__start_" + name, Visibility.Protected, boundOf(name, false));
      this.define("__stop_" + name, Visibility.Protected, boundOf(name, true));
    }
  }

  private assign({ name, base, offset, onlyIfWanted, isHidden }: Assignment): void {
    const symbol = this.context.globalsByName.get(name);
    if (symbol === undefined || (onlyIfWanted && symbol.isDefined)) return;
    const source = base === undefined ? undefined : this.context.definedGlobal(base);
    // An assigned symbol counts as defined from the start, but has a file only once it has a value.
    if (base !== undefined && source?.file === undefined && source?.origin !== Origin.Linker) {
      this.context.error(`undefined reference to '${base}' in the value given to '${name}'`);
      return;
    }
    symbol.flags |= SymbolFlag.UsedByObject;
    symbol.file = source?.file ?? this.context.ownObject;
    symbol.library = undefined;
    symbol.binding = Binding.Global;
    symbol.origin = source?.origin ?? Origin.Absolute;
    symbol.section = source?.section;
    symbol.value = (source?.value ?? 0) + offset;
    symbol.type = source?.type ?? SymbolType.None;
    symbol.size = offset === 0 ? (source?.size ?? 0) : 0;
    if (isHidden) symbol.restrictVisibility(Visibility.Hidden);
    const locate = source && this.locators.get(source);
    if (locate !== undefined) this.locators.set(symbol, locate);
  }

  place(layout: Layout): void {
    for (const [symbol, locate] of this.locators) {
      const { section, address } = locate(layout);
      symbol.outputSection = section;
      symbol.address = address + symbol.value;
    }
  }
}
