/** What every view needs to know: which lines are the program's own, its functions, and the focus. */
import type { Func } from "../ir/function.ts";
import { ENTRY, NO_VALUE } from "../ir/ids.ts";
import type { Global, Module } from "../ir/module.ts";
import { normalisePath } from "../source/path.ts";
import { findLastAtMost, type SourceMap } from "../source/source-map.ts";
import { LONGEST_ROW } from "./model.ts";
import {
  type Focus,
  fileOf,
  functionAt,
  NO_ORIGIN,
  type Origin,
  originAt,
  type Program,
  type SourceFunction,
} from "./program.ts";

/** What lowering calls the function that holds a script's top level. */
const TOP_LEVEL = "module";
export const TOP_LEVEL_NAME = "(top level)";

interface FoundFunction extends SourceFunction {
  readonly global: Global;
  readonly module: Module;
}

export class Survey {
  readonly functions: SourceFunction[] = [];
  /** Known once its file has been lowered. */
  focused: FoundFunction | undefined = undefined;
  private readonly fileNumbers = new Map<string, number>();
  /** Each file of C has positions of its own, so they keep their meaning when modules are merged. */
  private readonly maps: SourceMap[] = [];
  private readonly mapStarts: number[] = [];
  private readonly firstLines = new Set<string>();

  constructor(
    readonly program: Program,
    readonly focus: Focus = { origin: NO_ORIGIN },
  ) {
    for (const [number, { name }] of program.files.entries()) this.fileNumbers.set(name, number);
  }

  /** The number of one of the program's files, or -1. */
  fileNumber(path: string): number {
    const number = this.fileNumbers.get(path) ?? this.fileNumbers.get(normalisePath(path)) ?? -1;
    this.fileNumbers.set(path, number);
    return number;
  }

  originOf(location: { readonly file: string; readonly line: number } | null): Origin {
    const file = location === null ? -1 : this.fileNumber(location.file);
    return location === null || file < 0 ? NO_ORIGIN : originAt(file, location.line);
  }

  originIn(module: Module, given: number): Origin {
    const { maps, mapStarts } = this;
    const position = module.innermostPosition(given);
    if (position === 0) return NO_ORIGIN;
    const isC = !module.isManaged && maps.length > 0;
    const sources = isC ? maps[findLastAtMost(mapStarts, maps.length, position)] : module;
    return this.originOf(sources.locate(position));
  }

  isInView(origin: Origin): boolean {
    return origin !== NO_ORIGIN && fileOf(origin) === fileOf(this.focus.origin);
  }

  /** False only if it is known to be another file's. A script's top level has no position. */
  mayBeInView(module: Module, { position }: Global): boolean {
    return position === 0 || this.isInView(this.originIn(module, position));
  }

  isFocus(module: Module, global: number): boolean {
    return module.globals[global] === this.focused?.global;
  }

  noteOpened(sources: SourceMap): void {
    const last = this.maps.at(-1);
    this.mapStarts.push(last === undefined ? 0 : sources.follow(last));
    this.maps.push(sources);
  }

  noteLowered(module: Module): void {
    const found = module.globals.flatMap((global) =>
      global.body === null ? [] : (this.describe(module, global, global.body) ?? []),
    );
    this.focused ??= functionAt(found, this.focus);
    for (const { name, first, last } of found) {
      // A header's function is lowered once for each file that uses it.
      const key = `${name} ${first}`;
      if (!this.firstLines.has(key)) this.functions.push({ name, first, last });
      this.firstLines.add(key);
    }
  }

  private describe(module: Module, global: Global, fn: Func): FoundFunction | undefined {
    let first = this.originIn(module, global.position);
    if (first === NO_ORIGIN && global.position !== 0) return undefined;
    let last = first;
    for (let block = ENTRY; block < fn.blockCount; block++) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const origin = this.originIn(module, fn.position(inst));
        if (origin === NO_ORIGIN || (first !== NO_ORIGIN && fileOf(origin) !== fileOf(first)))
          continue;
        first = Math.min(first || origin, origin);
        last = Math.max(last, origin);
      }
    }
    const isEntry = module.isManaged && global.name === "js.main";
    if (first === NO_ORIGIN || isEntry) return undefined;
    return { name: nameOf(module, global), first, last, global, module };
  }
}

/** A script's functions have numbers in their symbols, which mean nothing to its author. */
export function nameOf(module: Module, { name }: Pick<Global, "name">): string {
  if (!module.isManaged) return name;
  const plain = name.replace(/\.\d+/g, "");
  return plain === TOP_LEVEL ? TOP_LEVEL_NAME : plain;
}

export function shortened(text: string, longest = LONGEST_ROW): string {
  return text.length > longest ? `${text.slice(0, longest - 1)}…` : text;
}
