// Whole-program optimisation, as the linker sees it. Once every name has its definition, the objects
// that can be compiled together are given to the compiler, and its one object takes their place.

import type { ObjectFile } from "../../object/model.ts";
import { QuernError } from "../../source/error.ts";
import type { Context } from "../context.ts";
import { mattersToLibraries } from "../exports.ts";
import type { Recompiler, Resolution } from "../options.ts";
import { type LinkSymbol, Origin, SymbolFlag } from "../symbol.ts";
import type { InputObject } from "./files.ts";
import type { SearchedArchive } from "./resolver.ts";

/** `add` makes an object the last of the link. Returns whether anything was replaced. */
export function recompileObjects(
  context: Context,
  recompiler: Recompiler,
  archives: readonly SearchedArchive[],
  add: (name: string, object: ObjectFile) => void,
): boolean {
  const groups = new Map<string, InputObject[]>();
  for (const file of context.objects) {
    const key = recompiler.groupOf(file.object);
    if (key !== undefined && groups.get(key)?.push(file) === undefined) groups.set(key, [file]);
  }
  if (groups.size > 0 && context.options.wrappedSymbols.length > 0)
    throw new QuernError("--wrap needs the calls between files to stay as they are");
  for (const files of groups.values()) {
    context.stopOnErrors();
    const members = new Set(files);
    const named = namedOutside(context, members);
    const resolve = (name: string): Resolution => {
      const symbol = context.global(name);
      const isFromObject = symbol.isDefined && !(symbol.flags & SymbolFlag.Assigned);
      return {
        definer: isFromObject ? symbol.file?.object : undefined,
        isSeenOutside:
          named.has(symbol) || mayBeExported(context, symbol) || isOffered(archives, name),
        visibility: symbol.visibility,
        common:
          symbol.origin === Origin.Common
            ? { size: symbol.size, alignment: symbol.value }
            : undefined,
      };
    };
    const object = recompiler.compile(
      files.map((file) => file.object),
      resolve,
    );
    for (const file of files) withdraw(file, named);
    add(files[0].name, object);
    takePlaceOf(context.objects, members);
  }
  return groups.size > 0;
}

/** The symbols that the other objects or the command line mention. */
function namedOutside(context: Context, members: ReadonlySet<InputObject>): Set<LinkSymbol> {
  const { options, assignments, objects } = context;
  const names = context.rootNames().concat(options.initFunction, options.finiFunction);
  for (const { base } of assignments) if (base !== undefined) names.push(base);
  const named = new Set(names.flatMap((name) => context.globalsByName.get(name) ?? []));
  for (const file of objects) {
    if (!members.has(file)) for (const symbol of file.symbols) named.add(symbol);
  }
  return named;
}

function mayBeExported(context: Context, symbol: LinkSymbol): boolean {
  const { exportDynamic, dynamicLists, exportedSymbols } = context.options;
  const exportsMany =
    context.isShared || exportDynamic || dynamicLists.length > 0 || exportedSymbols.length > 0;
  return (exportsMany && !symbol.isHidden) || mattersToLibraries(context, symbol);
}

/** Whether a member that is not in the link defines the name too, and so might join it later. */
function isOffered(archives: readonly SearchedArchive[], name: string): boolean {
  return archives.some((archive) => {
    const offset = archive.index().get(name);
    return offset !== undefined && !archive.extracted.has(offset);
  });
}

/** Takes back an object's definitions. */
function withdraw(file: InputObject, named: ReadonlySet<LinkSymbol>): void {
  for (const symbol of file.symbols) {
    if (symbol.file !== file || !symbol.isDefined || symbol.flags & SymbolFlag.Assigned) continue;
    symbol.origin = Origin.Undefined;
    symbol.section = undefined;
    symbol.file = undefined;
    // Left so, a name that the compiler has made private is neither looked for nor listed.
    if (!named.has(symbol)) symbol.flags &= SymbolFlag.UsedByLibrary;
  }
}

/** Moves the last object to where the first of `members` is, and drops those. */
function takePlaceOf(objects: InputObject[], members: ReadonlySet<InputObject>): void {
  const replacement = objects.splice(-1);
  const place = objects.findIndex((file) => members.has(file));
  const rest = objects.splice(place).filter((file) => !members.has(file));
  for (const file of replacement.concat(rest)) objects.push(file);
}
