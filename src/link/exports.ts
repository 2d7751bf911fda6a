// Decides which symbols the output shares with other modules, and under which versions.
//
// An exported symbol of a shared library is normally also preemptible: a definition in the
// executable or an earlier library replaces it at run time, even for the library's own calls.

import { SymbolType, VersionIndex, Visibility } from "../object/elf.ts";
import { matchesGlob } from "../object/glob.ts";
import { gnuHash } from "../object/symbol-hashes.ts";
import { QuernError } from "../source/error.ts";
import { baseNameOf } from "../source/path.ts";
import type { Context } from "./context.ts";
import {
  parseVersionScript,
  type SymbolPattern,
  symbolPattern,
  type VersionNode,
} from "./script/version-script.ts";
import { type LinkSymbol, Origin, SymbolFlag, versionOf } from "./symbol.ts";

export function chooseExports(context: Context): void {
  const options = context.options;
  for (const node of readVersionScripts(context, options.versionScripts))
    context.versions.push(node);
  if (!context.isDynamic) return;
  if (options.hasDefaultVersion)
    context.versions.unshift({ name: ownName(context), parents: [], globals: [], locals: [] });
  assignVersions(context);

  const listed = new PatternTable(context);
  for (const node of readVersionScripts(context, options.dynamicLists)) listed.add(node.globals, 1);
  listed.add(
    options.exportedSymbols.map((text) => symbolPattern(text, false, false)),
    1,
  );
  const bindsLocally = options.symbolic === "all" || options.dynamicLists.length > 0;
  const libc = context.carriedLibc?.isWhole ? context.carriedLibc : undefined;
  // Nothing could ever define a name for a static PIE.
  const canImport = context.isShared || options.interpreter !== "" || libc !== undefined;

  for (const symbol of context.globals) {
    if (!symbol.isDefined) {
      if (canImport && symbol.visibility === Visibility.Default)
        symbol.flags |= SymbolFlag.Preemptible;
      continue;
    }
    // Libraries need the carried libc, whatever the program chooses to hide of its own.
    if (libc?.defines(symbol.name)) symbol.version = VersionIndex.Global;
    else if (isFromExcludedArchive(context, symbol)) symbol.version = VersionIndex.Local;
    if (symbol.isHidden || symbol.version === VersionIndex.Local) continue;
    const isListed = listed.find(symbol.name) !== undefined;
    if (context.isShared) {
      const isFunction = symbol.type === SymbolType.Function || symbol.type === SymbolType.Indirect;
      const isBound =
        !isListed && (bindsLocally || (options.symbolic === "functions" && isFunction));
      symbol.flags |= SymbolFlag.Exported;
      if (symbol.visibility === Visibility.Default && !isBound)
        symbol.flags |= SymbolFlag.Preemptible;
    } else if (
      options.exportDynamic ||
      isListed ||
      libc?.defines(symbol.name) ||
      mattersToLibraries(context, symbol)
    ) {
      symbol.flags |= SymbolFlag.Exported;
    }
  }
}

/** The name by which other modules know the output. */
export function ownName({ options }: Context): string {
  return options.soname || baseNameOf(options.output);
}

function readVersionScripts(context: Context, paths: readonly string[]): VersionNode[] {
  return paths.flatMap((path) => {
    const bytes = context.environment.readFile(path);
    if (bytes === undefined) throw new QuernError(`cannot find ${path}`);
    return parseVersionScript(bytes, path);
  });
}

/** Whether a library uses an executable's symbol, or has a definition that it should replace. */
export function mattersToLibraries(context: Context, symbol: LinkSymbol): boolean {
  if (symbol.flags & SymbolFlag.UsedByLibrary) return true;
  const hash = gnuHash(symbol.name);
  for (const library of context.libraries) {
    if (library.isNeeded && library.contents.find(symbol.name, hash, "") !== 0) return true;
  }
  return false;
}

function isFromExcludedArchive(context: Context, symbol: LinkSymbol): boolean {
  const excluded = context.options.excludedLibraries;
  if (excluded.length === 0 || !symbol.file?.archive) return false;
  const name = baseNameOf(symbol.file.archive);
  return excluded.some((each) => each === "ALL" || each === name || each + ".a" === name);
}

/** The nodes of the version scripts that define versions, which are numbered from 2 in this order. */
export function definedVersions(context: Context): VersionNode[] {
  return context.versions.filter((node) => node.name !== "");
}

function assignVersions(context: Context): void {
  const indices = new Map<string, number>([["", VersionIndex.Global]]);
  for (const { name } of definedVersions(context)) {
    if (indices.has(name)) throw new QuernError(`version script: version ${name} is defined twice`);
    indices.set(name, indices.size + 1);
  }
  const unlisted = context.options.hasDefaultVersion
    ? VersionIndex.Global + 1
    : VersionIndex.Global;
  indices.set("", unlisted);
  const table = new PatternTable(context);
  for (const node of context.versions) {
    table.add(node.globals, indices.get(node.name) ?? unlisted);
    if (!context.options.allowUndefinedVersion) checkPatternsAreDefined(context, node);
    const missing = node.parents.find((parent) => !indices.has(parent));
    if (missing !== undefined)
      context.error(`version script: ${node.name} depends on the unknown version ${missing}`);
  }
  for (const node of context.versions) table.add(node.locals, VersionIndex.Local);

  for (const symbol of context.globals) {
    if (!symbol.isDefined) continue;
    const defaultVersion = context.defaultVersions.get(symbol);
    const version = defaultVersion ?? versionOf(symbol.name);
    const index = indices.get(version);
    if (version === "") {
      symbol.version = table.find(symbol.name) ?? unlisted;
    } else if (index !== undefined) {
      symbol.version = defaultVersion === undefined ? index | VersionIndex.HiddenBit : index;
    } else if (context.isShared) {
      context.error(
        `${symbol.file?.name}: no version script defines ${version}, the version of '${symbol.name}'`,
      );
    } else if (defaultVersion === undefined) {
      symbol.version = VersionIndex.Local;
    }
  }
}

function checkPatternsAreDefined(context: Context, node: VersionNode): void {
  for (const { text, isGlob, isDemangled } of node.globals) {
    if (
      isGlob ||
      isDemangled ||
      context.definedGlobal(text) ||
      context.definedGlobal(`${text}@${node.name}`)
    )
      continue;
    context.error(`version script: '${text}' is not defined`);
  }
}

/** Finds what a name is listed as. Exact names come before patterns, and `*` comes last. */
class PatternTable {
  private readonly context: Context;
  private readonly exact = new Map<string, number>();
  private readonly globs: { readonly text: string; readonly value: number }[] = [];
  private fallback: number | undefined = undefined;
  private hasDemangledPatterns = false;

  constructor(context: Context) {
    this.context = context;
  }

  add(patterns: readonly SymbolPattern[], value: number): void {
    for (const { text, isGlob, isDemangled } of patterns) {
      if (isGlob && text === "*") this.fallback ??= value;
      else if (isGlob) this.globs.push({ text, value });
      else if (!this.exact.has(text)) this.exact.set(text, value);
      this.hasDemangledPatterns ||= isDemangled && text !== "*";
    }
  }

  find(name: string): number | undefined {
    if (this.hasDemangledPatterns && name.startsWith("_Z")) {
      this.context.error(
        `version script: extern "C++" patterns are not supported, and may apply to '${name}'`,
      );
      this.hasDemangledPatterns = false;
    }
    const value = this.exact.get(name);
    if (value !== undefined || this.globs.length === 0) return value ?? this.fallback;
    // Of several patterns that export a name, GNU ld takes the one in the last version.
    const matches = this.globs.filter((glob) => matchesGlob(glob.text, name));
    const match = matches.findLast((glob) => glob.value !== VersionIndex.Local) ?? matches[0];
    return match?.value ?? this.fallback;
  }
}

/** An executable should not be left to fail at run time for what one of its libraries lacks. */
export function checkLibraryReferences(context: Context): void {
  if (context.options.allowSharedUndefined ?? context.isShared) return;
  const sonames = new Set(context.libraries.map((library) => library.soname));
  // A library that is not part of the link might define anything.
  const isComplete = context.libraries.every(
    (library) =>
      !library.isNeeded || library.contents.dependencies.every((name) => sonames.has(name)),
  );
  if (!isComplete) return;
  for (const library of context.libraries) {
    for (const { symbol, isWeak, isVersioned } of library.references) {
      if (isWeak || isVersioned || symbol.flags & SymbolFlag.Exported) continue;
      const hash = gnuHash(symbol.name);
      if (context.libraries.some((each) => each.contents.find(symbol.name, hash, "") !== 0))
        continue;
      const detail =
        symbol.origin === Origin.Undefined ? "" : `; it is hidden in ${symbol.file?.name}`;
      context.error(`undefined reference to '${symbol.name}' from ${library.name}${detail}`);
    }
  }
}
