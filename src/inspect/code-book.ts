/** Leads from a symbol or an offset in an object back to the source line that it came from. */
import type { FunctionCode } from "../back/output/function-code.ts";
import type { Observer } from "../driver/observer.ts";
import type { Module } from "../ir/module.ts";
import { SymbolType } from "../object/elf.ts";
import type { ObjectFile, ObjectSymbol } from "../object/model.ts";
import { findLastAtMost } from "../source/source-map.ts";
import type { CodeRow } from "./model.ts";
import { NO_ORIGIN, type Origin } from "./program.ts";
import type { Setting } from "./recorder.ts";

export interface Place {
  /** The function or variable around it. */
  readonly symbol: ObjectSymbol | undefined;
  /** Its instruction, if the function was compiled just now. */
  readonly row: CodeRow | undefined;
  readonly origin: Origin;
}

interface Entry {
  readonly origin: Origin;
  list?(): CodeRow[];
}

/** Things that each start at an offset. */
class Run<Item> {
  private readonly starts: number[];

  constructor(
    private readonly items: readonly Item[],
    startOf: (item: Item) => number,
  ) {
    this.starts = items.map(startOf);
  }

  at(offset: number): Item | undefined {
    return this.items[findLastAtMost(this.starts, this.starts.length, offset)];
  }
}

export class CodeBook {
  readonly observer: Observer = {
    lowered: (module) => this.addGlobals(module),
    code: { emitted: (module, code) => this.addCode(module, code) },
  };
  /** By source file, and then by symbol. */
  private readonly entries = new Map<string, Map<string, Entry>>();
  private readonly modules = new Set<Module>();
  private readonly listed = new Map<Entry, Run<CodeRow>>();

  constructor(private readonly setting: Setting) {}

  originOf(path: string, symbol: string): Origin {
    return this.entries.get(path)?.get(symbol)?.origin ?? NO_ORIGIN;
  }

  /** Gives what finds the place of an offset in one of an object's sections. */
  placesIn(path: string, object: ObjectFile): (section: number, offset: number) => Place {
    const bySection = object.sections.map((): ObjectSymbol[] => []);
    for (const symbol of object.symbols.toSorted((one, other) => one.value - other.value))
      if (symbol.size > 0 && symbol.type !== SymbolType.Section)
        bySection[symbol.section]?.push(symbol);
    const runs = bySection.map((symbols) => new Run(symbols, ({ value }) => value));
    return (section, offset) => {
      const symbol = runs[section]?.at(offset);
      if (symbol === undefined || offset >= symbol.value + symbol.size)
        return { symbol: undefined, row: undefined, origin: NO_ORIGIN };
      const entry = this.entries.get(path)?.get(symbol.name);
      const row = entry && this.rowsOf(entry).at(offset - symbol.value);
      return { symbol, row, origin: row?.origin || (entry?.origin ?? NO_ORIGIN) };
    };
  }

  private rowsOf(entry: Entry): Run<CodeRow> {
    const rows = this.listed.get(entry) ?? new Run(entry.list?.() ?? [], ({ offset }) => offset);
    this.listed.set(entry, rows);
    return rows;
  }

  private addGlobals(module: Module): void {
    if (this.modules.has(module)) return;
    this.modules.add(module);
    for (const { name, position } of module.globals)
      this.add(module, name, { origin: this.setting.survey.originIn(module, position) });
  }

  private addCode(module: Module, code: FunctionCode): void {
    // A module that was merged from others has not been lowered.
    this.addGlobals(module);
    const { survey, listings } = this.setting;
    const { name, position } = module.globals[code.global];
    const origins = [position, ...(code.debug?.positions ?? [])];
    const first = origins.find((each) => survey.originIn(module, each) !== NO_ORIGIN) ?? 0;
    const list = "bytes" in code ? (): CodeRow[] => listings.list(survey, module, code) : undefined;
    this.add(module, name, { origin: survey.originIn(module, first), list });
  }

  private add({ sourceName }: Module, symbol: string, entry: Entry): void {
    if (entry.origin === NO_ORIGIN) return;
    const entries = this.entries.get(sourceName) ?? new Map<string, Entry>();
    this.entries.set(sourceName, entries.set(symbol, entry));
  }
}
