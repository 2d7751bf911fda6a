// Reads every relocation once before layout, to decide what it will point to and which GOT slots,
// PLT entries and dynamic relocations that takes.
//
// Thread-locals are reached in one of four ways, from slow and general to fast:
// - general dynamic: ask `__tls_get_addr` (or a descriptor's function), given module and offset;
// - local dynamic: ask once for this module's block, then add constant offsets;
// - initial exec: add an offset from the GOT to the thread pointer, for modules loaded at start-up;
// - local exec: add a constant to the thread pointer, for the executable's own variables.
// A compiler must assume the worst, so in an executable the linker rewrites to the last two.

import { SectionFlag, SymbolType, Visibility } from "../object/elf.ts";
import { QuernError } from "../source/error.ts";
import type { Context } from "./context.ts";
import { Action, type Cpu, Reference } from "./cpu.ts";
import type { InputSection } from "./input/files.ts";
import { type LinkSymbol, Origin, SymbolFlag } from "./symbol.ts";
import { UndefinedReferences } from "./undefined.ts";

/** Instructions reach this far, so a larger program keeps its loads from the GOT. */
const RELAXATION_RANGE = 0x70000000;

export class Scan {
  /** The `Action` for each relocation: see `InputSection.firstAction`. */
  readonly actions: Uint8Array;
  /** The symbols with a `Needs` flag, in order of first use. */
  readonly needy: LinkSymbol[] = [];
  movingPointerCount = 0;
  importedPointerCount = 0;
  needsOwnModuleSlots = false;
  usesStaticTls = false;
  hasTextRelocations = false;

  private readonly context: Context;
  private readonly cpu: Cpu;
  private readonly undefinedReferences: UndefinedReferences;
  private readonly relaxesGot: boolean;
  /** How many further relocations the last one's rewrite makes needless. */
  private absorbed = 0;

  constructor(context: Context) {
    this.context = context;
    this.cpu = context.cpu;
    this.undefinedReferences = new UndefinedReferences(context);
    const sections: InputSection[] = [];
    let count = 0;
    let size = 0;
    for (const file of context.objects.concat(context.ownObject)) {
      for (let index = 1; index < file.symbols.length; index++) classify(file.symbols[index]);
      for (let index = 1; index < file.sections.length; index++) {
        const section = file.sections[index];
        if (!section.isLive || !(section.flags & SectionFlag.Alloc)) continue;
        size += section.size;
        section.firstAction = count;
        count += section.relocations.count;
        if (section.relocations.count > 0) sections.push(section);
      }
    }
    this.relaxesGot = context.options.relax && size < RELAXATION_RANGE;
    this.actions = new Uint8Array(count);
    for (const section of sections) this.scanSection(section);
    this.undefinedReferences.report();
  }

  private scanSection(section: InputSection): void {
    const { relocations, firstAction } = section;
    const { references, fieldSizes } = this.cpu;
    const symbols = section.file.symbols;
    const actions = this.actions;
    const size = section.data.length;
    const needsThought = SymbolFlag.Unusual | SymbolFlag.Preemptible | SymbolFlag.ThreadLocal;
    for (let index = 0; index < relocations.count; index++) {
      const type = relocations.type(index);
      const symbol = symbols[relocations.symbol(index)];
      if (symbol === undefined || !(relocations.offset(index) + fieldSizes[type] <= size)) {
        throw malformedRelocation(this.cpu, section, index);
      }
      const reference = references[type];
      // Most relocations are plain distances within the output.
      if (
        reference >= Reference.Relative &&
        reference <= Reference.Call &&
        symbol.origin === Origin.Section &&
        !(symbol.flags & needsThought)
      ) {
        actions[firstAction + index] = Action.Address;
        continue;
      }
      this.absorbed = 0;
      actions[firstAction + index] = this.decide(section, index, symbol, reference);
      index += this.absorbed;
    }
  }

  private need(symbol: LinkSymbol, flags: number): void {
    if (!(symbol.flags & SymbolFlag.NeedsAnything)) this.needy.push(symbol);
    symbol.flags |= flags;
  }

  private refuse(
    section: InputSection,
    index: number,
    symbol: LinkSymbol,
    problem: string,
  ): Action {
    reportRelocation(this.context, section, index, symbol, problem);
    return Action.Skip;
  }

  private decide(
    section: InputSection,
    index: number,
    symbol: LinkSymbol,
    reference: Reference,
  ): Action {
    if (reference === Reference.None) return Action.Skip;
    if (reference === Reference.Unsupported) throw malformedRelocation(this.cpu, section, index);
    if (symbol.flags & SymbolFlag.Unusual && !this.checkUnusual(section, index, symbol))
      return Action.Skip;
    const isThreadLocal = (symbol.flags & SymbolFlag.ThreadLocal) !== 0;
    if (reference >= Reference.TlsGeneral) {
      if (
        isThreadLocal ||
        symbol.origin === Origin.Undefined ||
        reference === Reference.TlsModule
      ) {
        return this.decideThreadLocal(section, index, symbol, reference);
      }
      return this.refuse(
        section,
        index,
        symbol,
        "is for a thread-local variable, which this is not",
      );
    }
    if (reference === Reference.Size) return Action.Size;
    if (isThreadLocal)
      return this.refuse(section, index, symbol, "cannot refer to a thread-local variable");

    const isPreemptible = (symbol.flags & SymbolFlag.Preemptible) !== 0;
    switch (reference) {
      case Reference.Constant:
        return Action.Address;
      case Reference.GotBase:
        return Action.GotBase;
      case Reference.Call:
        if (!isPreemptible) {
          if (symbol.origin === Origin.Undefined) return Action.Address;
          return this.decideDirect(section, index, symbol, Reference.Relative);
        }
        this.need(symbol, SymbolFlag.NeedsPlt);
        return Action.PltEntry;
      case Reference.GotSlot:
        if (
          this.relaxesGot &&
          !isPreemptible &&
          !symbol.hasFixedAddress &&
          this.relaxes(section, index)
        ) {
          return Action.RelaxToAddress;
        }
        this.need(symbol, SymbolFlag.NeedsGot);
        return Action.AddressSlot;
      case Reference.Pointer:
        return this.decidePointer(section, index, symbol);
      default:
        return this.decideDirect(section, index, symbol, reference);
    }
  }

  /** Returns whether the relocation can go ahead. */
  private checkUnusual(section: InputSection, index: number, symbol: LinkSymbol): boolean {
    if (symbol.origin === Origin.Undefined) {
      return this.undefinedReferences.permits(symbol, section, section.relocations.offset(index));
    }
    if (symbol.section?.isLive === false) {
      // Tables of landing pads may mention a function of which another copy was kept.
      if (section.name === ".eh_frame" || section.name.startsWith(".gcc_except_table"))
        return false;
      this.refuse(section, index, symbol, `refers to the discarded section ${symbol.section.name}`);
      return false;
    }
    // An indirect function's address is that of a PLT entry, whose slot its resolver fills.
    if (!(symbol.flags & SymbolFlag.Preemptible))
      this.need(symbol, SymbolFlag.NeedsPlt | SymbolFlag.NeedsCanonicalPlt);
    return true;
  }

  private relaxes(section: InputSection, index: number): boolean {
    const count = this.cpu.relaxableCount(section, index);
    if (count > 0) this.absorbed = count - 1;
    return count > 0;
  }

  private decidePointer(section: InputSection, index: number, symbol: LinkSymbol): Action {
    const { isPositionIndependent, options } = this.context;
    const isPreemptible = (symbol.flags & SymbolFlag.Preemptible) !== 0;
    if (!isPreemptible && (!isPositionIndependent || symbol.hasFixedAddress)) return Action.Pointer;
    if (!(section.flags & SectionFlag.Write)) {
      if (!isPositionIndependent) {
        const action = this.decideDirect(section, index, symbol, Reference.Absolute);
        return action === Action.Skip ? action : Action.Pointer;
      }
      if (!options.allowTextRelocations) {
        const problem = `would patch the read-only section ${section.name} at load time`;
        return this.refuse(
          section,
          index,
          symbol,
          `${problem}; recompile with -fPIC, or link with -z notext`,
        );
      }
      this.hasTextRelocations = true;
    }
    if (!isPreemptible) {
      this.movingPointerCount++;
      return Action.MovingPointer;
    }
    this.need(symbol, SymbolFlag.NeedsDynamicSymbol);
    this.importedPointerCount++;
    return Action.ImportedPointer;
  }

  /** For code that takes the symbol to be in this module, at an address known when linking. */
  private decideDirect(
    section: InputSection,
    index: number,
    symbol: LinkSymbol,
    reference: Reference,
  ): Action {
    const { isPositionIndependent, isShared, options } = this.context;
    const isPreemptible = (symbol.flags & SymbolFlag.Preemptible) !== 0;
    const movesWrongly =
      isPositionIndependent && (reference === Reference.Relative) === symbol.hasFixedAddress;
    if (movesWrongly || (isPreemptible && isShared)) {
      const making = isShared
        ? "a shared object; recompile with -fPIC"
        : "a PIE; recompile with -fPIE, or link with -no-pie";
      return this.refuse(section, index, symbol, `can not be used when making ${making}`);
    }
    if (symbol.library === undefined) return Action.Address;

    // The executable provides the one address that the libraries will then use too: a PLT entry
    // for a function, and for a variable a copy that the dynamic linker initialises.
    const isProtected =
      symbol.library.contents.symbol(symbol.libraryIndex).visibility === Visibility.Protected;
    if (symbol.type === SymbolType.Function) {
      this.need(symbol, SymbolFlag.NeedsPlt | SymbolFlag.NeedsCanonicalPlt);
    } else if (isProtected || !options.allowCopyRelocations) {
      const what = `${isProtected ? "protected " : ""}variable in ${symbol.library.name}`;
      return this.refuse(
        section,
        index,
        symbol,
        `would need a copy of that ${what}; recompile with -fPIC`,
      );
    } else {
      this.need(symbol, SymbolFlag.NeedsCopy);
    }
    return Action.Address;
  }

  private decideThreadLocal(
    section: InputSection,
    index: number,
    symbol: LinkSymbol,
    reference: Reference,
  ): Action {
    const isShared = this.context.isShared;
    const isOwn = !(symbol.flags & SymbolFlag.Preemptible);
    switch (reference) {
      case Reference.TlsModuleOffset:
        return isShared ? Action.ModuleOffset : Action.ThreadOffset;
      case Reference.TlsExec:
        if (!isShared && isOwn) return Action.ThreadOffset;
        return this.refuse(
          section,
          index,
          symbol,
          "is only for an executable's own variables; recompile with -fPIC",
        );
      case Reference.TlsInitial:
        if (!isShared && isOwn && this.relaxes(section, index)) return Action.RelaxToThreadOffset;
        this.usesStaticTls ||= isShared;
        this.need(symbol, SymbolFlag.NeedsThreadOffsetSlot);
        return Action.ThreadOffsetSlot;
      default:
        break;
    }
    if (!isShared && (this.cpu.relaxesTlsCalls || reference === Reference.TlsDescriptor)) {
      if (!this.relaxes(section, index)) {
        return this.refuse(
          section,
          index,
          symbol,
          "is not on the instructions that the ABI prescribes",
        );
      }
      if (isOwn || reference === Reference.TlsModule) return Action.RelaxToThreadOffset;
      this.need(symbol, SymbolFlag.NeedsThreadOffsetSlot);
      return Action.RelaxToThreadOffsetSlot;
    }
    if (reference === Reference.TlsModule) {
      this.needsOwnModuleSlots = true;
      return Action.OwnModuleSlots;
    }
    const isGeneral = reference === Reference.TlsGeneral;
    this.need(symbol, isGeneral ? SymbolFlag.NeedsModuleSlots : SymbolFlag.NeedsDescriptor);
    return isGeneral ? Action.ModuleSlots : Action.DescriptorSlots;
  }
}

/** Sums up in flags what the loops over relocations need to know about a symbol. */
function classify(symbol: LinkSymbol): void {
  const { section, type } = symbol;
  if (section === undefined) {
    if (type === SymbolType.Tls) symbol.flags |= SymbolFlag.ThreadLocal;
    if (symbol.origin === Origin.Undefined) symbol.flags |= SymbolFlag.Unusual;
    return;
  }
  if (section.flags & SectionFlag.Tls) symbol.flags |= SymbolFlag.ThreadLocal;
  if (!section.isLive || type === SymbolType.Indirect) symbol.flags |= SymbolFlag.Unusual;
  if (type === SymbolType.Section && section.pieces !== undefined)
    symbol.flags |= SymbolFlag.MergedSection;
}

export function malformedRelocation(cpu: Cpu, section: InputSection, index: number): QuernError {
  const { relocations, file } = section;
  const type = relocations.type(index);
  let problem = "lies outside the section";
  if (!cpu.references[type]) problem = `is not supported: ${cpu.relocationName(type)}`;
  else if (file.symbols[relocations.symbol(index)] === undefined)
    problem = "refers to a symbol that does not exist";
  return new QuernError(`${file.name}: relocation ${index} of section ${section.name} ${problem}`);
}

export function reportRelocation(
  context: Context,
  section: InputSection,
  index: number,
  symbol: LinkSymbol,
  problem: string,
): void {
  const relocations = section.relocations;
  const place = context.showsErrors ? section.describe(relocations.offset(index)) : "";
  const type = context.cpu.relocationName(relocations.type(index));
  context.error(`${place}: relocation ${type} against '${symbol.displayName}' ${problem}`);
}
