/**
 * Joins the modules of a program's source files into one, as the linker has resolved their names.
 * What nothing else can name becomes internal, which frees it to be inlined, specialised or dropped.
 */
import { decodeFunction } from "../../ir/binary/function.ts";
import {
  Attribute,
  type Data,
  type Global,
  GlobalKind,
  type Initializer,
  Linkage,
  type Module,
  NO_GLOBAL,
  Visibility,
} from "../../ir/module.ts";
import { QuernError } from "../../source/error.ts";
import { unpackHeat } from "./heat.ts";

/** What the link says of a name that is not internal. */
export interface Verdict {
  /** The module whose definition counts, if it is one of those being merged. */
  readonly definer: Module | undefined;
  readonly isSeenOutside: boolean;
  readonly visibility: Visibility;
  /** For a common variable: the most that any file asks for. */
  readonly common: { readonly size: number; readonly alignment: number } | undefined;
}

export interface Part {
  /** Its bodies are packed. */
  readonly module: Module;
  /** By global: see `packHeat`. */
  readonly heat: readonly (readonly number[])[];
}

/** Warnings about a callee, which hold if any file gives them. A promise needs every file's word. */
const CAUTIONS = Attribute.ReturnsTwice;

/** What `whole` declares already is what later stages may call. */
export function mergeModules(
  whole: Module,
  parts: readonly Part[],
  verdictOn: (name: string) => Verdict,
): void {
  const modules = parts.map(({ module }) => module);
  const merger = new Merger(whole, modules, verdictOn);
  // Definitions come first, so that they keep the order of the files.
  const homes = modules.map((part) => part.globals.map((global) => merger.define(part, global)));
  for (const [unit, part] of parts.entries()) {
    const meanings = part.module.globals.map((global) =>
      global.linkage === Linkage.Internal ? homes[unit][global.id] : merger.refer(global),
    );
    fill(whole, part, unit, homes[unit], meanings);
  }
}

class Merger {
  private readonly publicNames = new Set<string>();
  private readonly routines: ReadonlySet<string>;
  private readonly described = new Set<Global>();
  private readonly defined = new Set<Global>();

  constructor(
    private readonly whole: Module,
    parts: readonly Module[],
    private readonly verdictOn: (name: string) => Verdict,
  ) {
    this.routines = new Set(whole.globals.map(({ name }) => name));
    for (const { globals } of parts) {
      for (const { name, linkage } of globals)
        if (linkage !== Linkage.Internal) this.publicNames.add(name);
    }
  }

  /** The global that takes a part's definition, or `NO_GLOBAL` for a declaration. */
  define(part: Module, global: Global): number {
    const { name, linkage } = global;
    if (linkage === Linkage.Internal) return this.definePrivately(global);
    if (!global.isDefined()) return NO_GLOBAL;
    const { definer, isSeenOutside, visibility, common } = this.verdictOn(name);
    // A definition that has lost to another may still be reached through an alias.
    if (definer !== part) return this.definePrivately(global);
    const home = describeLike(this.whole.declare(name, global.kind), global);
    this.described.add(home);
    this.defined.add(home);
    home.visibility = visibility;
    if (common !== undefined) {
      home.alignment = common.alignment;
      home.data = { size: common.size, bytes: new Uint8Array(0), relocations: [] };
    }
    // What is in a named section can be found by walking that section.
    const isFound = global.section !== "" || global.exportName !== "";
    const isSpecial = global.has(Attribute.Used | Attribute.Indirect) || this.routines.has(name);
    if (!isSeenOutside && !isFound && !isSpecial) makeInternal(home);
    return home.id;
  }

  /** The global that a part means by a name that is not internal. */
  refer(global: Global): number {
    const home = this.whole.declare(global.name, global.kind);
    if (!this.described.has(home)) {
      this.described.add(home);
      describeLike(home, global);
      // The definition that counts is elsewhere, and need not be like this one.
      if (global.isDefined()) home.attributes &= CAUTIONS;
      if (global.linkage === Linkage.Common) home.linkage = Linkage.External;
      return home.id;
    }
    if ((home.kind === GlobalKind.ThreadLocal) !== (global.kind === GlobalKind.ThreadLocal))
      throw new QuernError(`'${global.name}' is thread-local in only some files`);
    home.attributes |= global.attributes & CAUTIONS;
    if (this.defined.has(home)) return home.id;
    home.attributes &= global.isDefined() ? CAUTIONS : global.attributes | CAUTIONS;
    home.alignment = Math.min(home.alignment, global.alignment);
    home.tlsModel = Math.min(home.tlsModel, global.tlsModel);
    if (global.linkage !== Linkage.Weak) home.linkage = Linkage.External;
    if (global.visibility !== Visibility.Default) home.visibility = global.visibility;
    if (global.importModule !== "") home.importModule = global.importModule;
    if (global.importName !== "") home.importName = global.importName;
    return home.id;
  }

  private definePrivately(global: Global): number {
    const { whole } = this;
    const { name, kind } = global;
    const isTaken = this.publicNames.has(name) || whole.find(name) !== undefined;
    const home = isTaken ? whole.declareUnique(name, kind) : whole.declare(name, kind);
    makeInternal(describeLike(home, global));
    // A static function may be exported, but not a definition that has lost to another.
    if (global.linkage !== Linkage.Internal) home.exportName = "";
    return home.id;
  }
}

function describeLike(home: Global, global: Global): Global {
  home.kind = global.kind;
  home.position = global.position;
  home.linkage = global.linkage;
  home.visibility = global.visibility;
  home.tlsModel = global.tlsModel;
  home.attributes = global.attributes;
  home.alignment = global.alignment;
  home.section = global.section;
  home.importModule = global.importModule;
  home.importName = global.importName;
  home.exportName = global.exportName;
  return home;
}

function makeInternal(global: Global): void {
  global.linkage = Linkage.Internal;
  global.visibility = Visibility.Default;
}

/** Copies a part's definitions to their `homes`, with each global they name made its meaning. */
function fill(
  whole: Module,
  { module: part, heat }: Part,
  unit: number,
  homes: readonly number[],
  meanings: readonly number[],
): void {
  for (const { id, packedBody, data, aliasOf } of part.globals) {
    if (homes[id] === NO_GLOBAL) continue;
    const home = whole.globals[homes[id]];
    home.unit = unit;
    if (data !== null) home.data ??= renumbered(data, meanings);
    if (aliasOf !== NO_GLOBAL)
      home.aliasOf = homes[aliasOf] === NO_GLOBAL ? meanings[aliasOf] : homes[aliasOf];
    if (packedBody === null) continue;
    home.body = decodeFunction(whole.target, packedBody, undefined, { own: home.id, meanings });
    unpackHeat(home.body, heat[id]);
  }
  const moved = ({ global, priority }: Initializer): Initializer => ({
    global: meanings[global],
    priority,
  });
  for (const initializer of part.constructors) whole.constructors.push(moved(initializer));
  for (const initializer of part.destructors) whole.destructors.push(moved(initializer));
  for (const signature of part.castSignatures) whole.castSignatures.push(signature);
}

function renumbered(data: Data, meanings: readonly number[]): Data {
  const relocations = data.relocations.map((relocation) => ({
    ...relocation,
    target: meanings[relocation.target],
    minus: relocation.minus === NO_GLOBAL ? NO_GLOBAL : meanings[relocation.minus],
  }));
  return { size: data.size, bytes: data.bytes, relocations };
}
