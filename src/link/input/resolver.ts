// Decides which definition each global name gets, as files join the link one by one.
//
// A strong definition beats a common one, which beats a weak one, which beats a shared library's;
// among equals the first wins. An archive gives only those members that define a name still wanted
// when it is reached. That is GNU ld's rule, with one leniency: at the very end all archives are
// searched again, so that their order matters only for choosing between definitions.

import type { Archive } from "../../object/archive.ts";
import { Binding, SectionFlag, SymbolType, Visibility } from "../../object/elf.ts";
import { type ObjectSymbol, SpecialSection } from "../../object/model.ts";
import { gnuHash } from "../../object/symbol-hashes.ts";
import type { Context } from "../context.ts";
import { LinkSymbol, Origin, SymbolFlag, unversionedName, versionOf } from "../symbol.ts";
import type { InputLibrary, InputObject } from "./files.ts";

/** An archive with its index, and a way to add one of its members to the link. */
export class SearchedArchive {
  readonly archive: Archive;
  readonly extracted = new Set<number>();
  private offsetsByName: Map<string, number> | undefined = undefined;

  constructor(archive: Archive) {
    this.archive = archive;
  }

  /** The offset of the first member that defines each name. */
  index(): Map<string, number> {
    if (this.offsetsByName !== undefined) return this.offsetsByName;
    const { names, offsets } = this.archive.index();
    const index = new Map<string, number>();
    for (let position = names.length - 1; position >= 0; position--) {
      const name = names[position];
      index.set(name, offsets[position]);
      if (name.includes("@@")) {
        index.set(unversionedName(name), offsets[position]);
        index.set(name.replace("@@", "@"), offsets[position]);
      }
    }
    this.offsetsByName = index;
    return index;
  }
}

type Extract = (archive: SearchedArchive, offset: number, wantedFor: LinkSymbol) => void;

export class Resolver {
  private readonly context: Context;
  private readonly extract: Extract;
  private readonly wrapped = new Map<string, string>();
  private readonly groupNames = new Set<string>();
  /** Names that were undefined when first mentioned, and when first wanted. Some no longer are. */
  private undefinedSymbols: LinkSymbol[] = [];
  private wanted: LinkSymbol[] = [];
  /** How many of `wanted` are known to be defined by now. */
  private settledCount = 0;

  constructor(context: Context, extract: Extract) {
    this.context = context;
    this.extract = extract;
    for (const name of context.options.wrappedSymbols) {
      this.wrapped.set(name, "__wrap_" + name);
      this.wrapped.set("__real_" + name, name);
    }
  }

  addObject(file: InputObject): void {
    this.context.objects.push(file);
    this.discardRepeatedGroups(file);
    const sources = file.object.symbols;
    for (let index = 0; index < sources.length; index++) {
      const source = sources[index];
      if (source.binding === Binding.Local) {
        const symbol = new LinkSymbol(source.name);
        define(symbol, file, source);
        if (index === 0) symbol.origin = Origin.Absolute;
        else if (source.section === SpecialSection.Common) symbol.origin = Origin.Undefined;
        file.symbols.push(symbol);
      } else {
        file.symbols.push(this.addGlobal(file, source));
      }
    }
  }

  private discardRepeatedGroups(file: InputObject): void {
    for (const group of file.object.groups) {
      if (!group.isComdat) continue;
      const signature = file.object.symbols[group.signature];
      const name = signature.name || (file.sections[signature.section]?.name ?? "");
      if (this.groupNames.has(name))
        for (const member of group.members) file.sections[member].discard();
      else this.groupNames.add(name);
    }
  }

  private addGlobal(file: InputObject, source: ObjectSymbol): LinkSymbol {
    const libc = this.context.carriedLibc;
    if (
      libc?.holds(file) &&
      source.binding === Binding.Weak &&
      libc.isReplacedByLibrary(this.context, source.name)
    ) {
      return this.addGlobal(file, {
        ...source,
        section: SpecialSection.Undefined,
        binding: Binding.Global,
      });
    }
    const isReference =
      source.section === SpecialSection.Undefined ||
      (source.section > 0 && file.sections[source.section].isDiscarded);
    let name = source.name;
    if (isReference && this.wrapped.size > 0) name = this.wrapped.get(name) ?? name;
    const isDefaultVersion = name.includes("@@");
    const symbol = this.context.global(isDefaultVersion ? unversionedName(name) : name);
    symbol.flags |= SymbolFlag.UsedByObject;
    if (source.visibility !== Visibility.Default) {
      symbol.restrictVisibility(source.visibility);
      // A library cannot provide what an object declares to be its own module's.
      if (symbol.origin === Origin.Shared) this.unbind(symbol);
    }
    if (isReference) {
      if (symbol.origin === Origin.Undefined && symbol.file === undefined) {
        symbol.type = source.type === SymbolType.Tls ? SymbolType.Tls : SymbolType.None;
      }
      symbol.file ??= file;
      this.reference(
        symbol,
        source.binding === Binding.Weak ? SymbolFlag.None : SymbolFlag.Required,
      );
    } else if (this.addDefinition(symbol, file, source) && isDefaultVersion) {
      this.context.defaultVersions.set(symbol, versionOf(name));
    }
    return symbol;
  }

  /** Returns whether the symbol now has this definition. */
  private addDefinition(symbol: LinkSymbol, file: InputObject, source: ObjectSymbol): boolean {
    if (symbol.flags & SymbolFlag.Assigned) return false;
    const isCommon = source.section === SpecialSection.Common;
    if (symbol.isDefined) {
      const section = source.section > 0 ? file.sections[source.section] : undefined;
      if (symbol.origin === Origin.Common && isCommon) {
        symbol.size = Math.max(symbol.size, source.size);
        symbol.value = Math.max(symbol.value, source.value);
        return true;
      }
      // `.symver` gives one definition two names, and objects may repeat an absolute value.
      const isSame = symbol.section === section && symbol.value === source.value;
      if (isSame && symbol.origin !== Origin.Common && !isCommon) return true;
      if (source.binding === Binding.Weak) return false;
      if (symbol.binding !== Binding.Weak && symbol.origin !== Origin.Common) {
        const isAllowed =
          this.context.options.allowMultipleDefinitions || source.binding === Binding.Unique;
        if (!isCommon && !isAllowed) {
          this.context.error(
            `multiple definition of '${symbol.name}': in ${file.name}, and first in ${symbol.file?.name}`,
          );
        }
        return false;
      }
    }
    define(symbol, file, source);
    return true;
  }

  /** Makes the link look for a name that the command line or a script mentions. */
  require(name: string): LinkSymbol {
    const symbol = this.context.global(name);
    symbol.flags |= SymbolFlag.UsedByObject;
    this.reference(symbol, SymbolFlag.Wanted);
    return symbol;
  }

  /** `strength` is Required for an object's strong reference, Wanted for another's, or None. */
  private reference(symbol: LinkSymbol, strength: SymbolFlag): void {
    const before = symbol.flags;
    symbol.flags |=
      SymbolFlag.Referenced | (strength === SymbolFlag.None ? 0 : strength | SymbolFlag.Wanted);
    if (symbol.origin === Origin.Undefined && !(before & SymbolFlag.Referenced)) {
      const libraries = this.context.libraries;
      for (let index = 0; index < libraries.length; index++) {
        if (this.bind(symbol, libraries[index])) break;
      }
      if (symbol.origin === Origin.Undefined) this.undefinedSymbols.push(symbol);
    }
    if (symbol.origin === Origin.Undefined) {
      if (symbol.flags & ~before & SymbolFlag.Wanted) this.wanted.push(symbol);
    }
  }

  /** Gives an undefined symbol a library's definition, if it has one. */
  private bind(symbol: LinkSymbol, library: InputLibrary): boolean {
    if (symbol.visibility !== Visibility.Default) return false;
    const name = unversionedName(symbol.name);
    const index = library.contents.find(name, gnuHash(name), versionOf(symbol.name));
    if (index !== 0) bindToLibrary(symbol, library, index);
    return index !== 0;
  }

  private unbind(symbol: LinkSymbol): void {
    symbol.origin = Origin.Undefined;
    symbol.library = undefined;
    if (symbol.flags & SymbolFlag.Wanted) this.wanted.push(symbol);
  }

  addLibrary(library: InputLibrary, isNeeded: boolean): void {
    if (!this.context.libraries.includes(library)) {
      this.context.libraries.push(library);
      this.undefinedSymbols = this.undefinedSymbols.filter((symbol) => {
        if (symbol.origin !== Origin.Undefined) return false;
        if (!this.bind(symbol, library)) return true;
        isNeeded ||= (symbol.flags & SymbolFlag.Required) !== 0;
        return false;
      });
    }
    if (isNeeded) this.markNeeded(library);
  }

  /** What a needed library lacks may come from archives, and must then be exported. */
  private markNeeded(library: InputLibrary): void {
    if (library.isNeeded) return;
    library.isNeeded = true;
    const contents = library.contents;
    for (const index of contents.undefinedSymbols()) {
      const source = contents.symbol(index);
      if (source.binding === Binding.Local) continue;
      const symbol = this.context.global(source.name);
      const isWeak = source.binding === Binding.Weak;
      const isVersioned = contents.version(index) !== "";
      symbol.flags |= SymbolFlag.UsedByLibrary;
      library.references.push({ symbol, isWeak, isVersioned });
      // A reference with a version was bound to some other library when this one was linked.
      if (!isVersioned) this.reference(symbol, isWeak ? SymbolFlag.None : SymbolFlag.Wanted);
    }
  }

  /** Takes members from the archives until none of them defines a name that is still wanted. */
  search(archives: readonly SearchedArchive[]): void {
    if (archives.length === 0) return;
    const wanted = this.wanted;
    let next = this.settledCount;
    // Among many small archives, going through all wanted names for each would be quadratic.
    if (
      archives.length === 1 &&
      wanted.length - next > 256 &&
      archives[0].index().size < wanted.length - next
    ) {
      next = wanted.length;
      for (const name of Array.from(archives[0].index().keys()).reverse()) {
        const symbol = this.context.globalsByName.get(name);
        if (symbol !== undefined && symbol.flags & SymbolFlag.Wanted)
          this.searchFor(symbol, archives);
      }
    }
    for (; next < wanted.length; next++) this.searchFor(wanted[next], archives);
    while (this.settledCount < next && wanted[this.settledCount].origin !== Origin.Undefined)
      this.settledCount++;
  }

  private searchFor(symbol: LinkSymbol, archives: readonly SearchedArchive[]): void {
    // One that whole-program optimisation has made private is wanted no more.
    if (!(symbol.flags & SymbolFlag.Wanted)) return;
    for (let index = 0; index < archives.length && symbol.origin === Origin.Undefined; index++) {
      const offset = archives[index].index().get(symbol.name);
      if (offset !== undefined) this.extract(archives[index], offset, symbol);
    }
  }

  /** Once every input is in, looks everywhere for what is still wanted. */
  searchAgain(archives: readonly SearchedArchive[]): void {
    do this.search(archives);
    while (this.markUsedLibraries());
  }

  finish(): void {
    const replacements = new Map<LinkSymbol, LinkSymbol>();
    for (const [symbol, version] of this.context.defaultVersions) {
      const versioned = this.context.globalsByName.get(`${symbol.name}@${version}`);
      if (versioned !== undefined && !versioned.isDefined) replacements.set(versioned, symbol);
    }
    this.context.redirect(replacements);
    for (const symbol of this.context.globals) {
      if (symbol.origin === Origin.Shared && !symbol.library?.isNeeded) this.unbind(symbol);
    }
  }

  /** `--as-needed`: finds the libraries that something depends on. Returns whether any are new. */
  private markUsedLibraries(): boolean {
    const libraries = this.context.libraries;
    if (libraries.every((library) => library.isNeeded)) return false;
    const needed = libraries.filter((library) => library.isNeeded);
    const loadedAnyway = new Set(needed.flatMap((library) => library.contents.dependencies));
    let isChanged = false;
    for (const { origin, library, flags } of this.context.globals) {
      if (origin !== Origin.Shared || library === undefined || library.isNeeded) continue;
      if (
        flags & SymbolFlag.Required ||
        (flags & SymbolFlag.Wanted && !loadedAnyway.has(library.soname))
      ) {
        this.markNeeded(library);
        isChanged = true;
      }
    }
    return isChanged;
  }
}

export function bindToLibrary(symbol: LinkSymbol, library: InputLibrary, index: number): void {
  const source = library.contents.symbol(index);
  symbol.origin = Origin.Shared;
  symbol.library = library;
  symbol.libraryIndex = index;
  symbol.type = source.type === SymbolType.Indirect ? SymbolType.Function : source.type;
  symbol.size = source.size;
}

function define(symbol: LinkSymbol, file: InputObject, source: ObjectSymbol): void {
  symbol.file = file;
  symbol.library = undefined;
  symbol.binding = source.binding;
  symbol.type = source.type;
  symbol.value = source.value;
  symbol.size = source.size;
  if (source.section > 0) {
    const section = file.sections[source.section];
    symbol.origin = Origin.Section;
    symbol.section = section;
    if (section.flags & SectionFlag.Tls && source.type === SymbolType.None)
      symbol.type = SymbolType.Tls;
    return;
  }
  symbol.section = undefined;
  if (source.section === SpecialSection.Absolute) symbol.origin = Origin.Absolute;
  else if (source.section === SpecialSection.Common) symbol.origin = Origin.Common;
}
