/** Accounts for every byte of the executable. */
import { WasmWriter } from "../../back/wasm/writer.ts";
import type { Context } from "../../link/context.ts";
import type { InputObject } from "../../link/input/files.ts";
import { listPlacements } from "../../link/map.ts";
import type { Functions } from "../../link/wasm/functions.ts";
import { writeBody } from "../../link/wasm/relocate.ts";
import { SectionType } from "../../object/elf.ts";
import { SectionId, WASM_HEADER, WasmReader } from "../../object/wasm.ts";
import { CodeBook } from "../code-book.ts";
import type { SizeItem, Views } from "../model.ts";
import { isScriptName, NO_ORIGIN } from "../program.ts";
import type { Recorder, Setting } from "../recorder.ts";
import { type Survey, shortened } from "../survey.ts";
import { shortName } from "./link.ts";

class Ledger {
  /** Those with the same name, section and owner are one. */
  private readonly items = new Map<string, SizeItem>();
  private total = 0;

  constructor(
    private readonly survey: Survey,
    private readonly book: CodeBook,
  ) {}

  add(
    name: string,
    section: string,
    owner: SizeItem["owner"],
    size: number,
    origin = NO_ORIGIN,
  ): void {
    if (size <= 0) return;
    const key = `${name} ${section} ${owner} ${origin}`;
    const earlier = this.items.get(key)?.size ?? 0;
    this.items.set(key, { name: shortened(name), section, owner, size: earlier + size, origin });
    this.total += size;
  }

  addFrom(file: InputObject, name: string, section: string, size: number): void {
    const origin = this.book.originOf(file.name, name);
    const isOwnFile = this.survey.fileNumber(file.name) >= 0;
    if (!isOwnFile) this.add(name, section, "C library", size);
    else if (origin === NO_ORIGIN && isScriptName(file.name))
      this.add(name, section, "Script runtime", size);
    else this.add(name, section, "Your code", size, origin);
  }

  finish(fileSize: number): SizeItem[] {
    this.add("headers and padding", "", "Symbols and headers", fileSize - this.total);
    return [...this.items.values()].sort((one, other) => other.size - one.size);
  }
}

export function recordSize(setting: Setting): Recorder<Views["size"]> {
  const book = new CodeBook(setting);
  let items: SizeItem[] | null = null;
  const linked = (context: Context, bytes: Uint8Array, functions?: Functions): void => {
    const ledger = new Ledger(setting.survey, book);
    if (functions === undefined) countImage(ledger, context);
    else countModule(ledger, functions, bytes);
    items = ledger.finish(bytes.length);
  };
  return { observer: { ...book.observer, linked }, finish: () => items };
}

function countImage(ledger: Ledger, context: Context): void {
  let [section, countedEnd, isStored] = ["", 0, false];
  const placements = listPlacements(context);
  let rest: { file: InputObject; size: number } | undefined;
  const closeMember = (): void => {
    if (rest?.file === context.ownObject)
      ledger.add("merged strings and constants", section, "Linker's tables", rest.size);
    else if (rest !== undefined)
      ledger.addFrom(rest.file, `the rest of ${shortName(rest.file)}`, section, rest.size);
    rest = undefined;
  };
  for (const { depth, address, size, name, file, output } of placements) {
    if (depth < 2) closeMember();
    if (depth === 0) {
      [section, isStored] = [name, output.type !== SectionType.NoBits];
      const owner = output.isAllocated ? "Linker's tables" : "Symbols and headers";
      if (isStored && output.members.length === 0) ledger.add(name, name, owner, size);
    }
    if (!isStored || file === undefined) continue;
    if (depth === 1) [rest, countedEnd] = [{ file, size }, address];
    // An alias covers bytes that are counted already.
    else if (rest !== undefined && address >= countedEnd && size <= rest.size) {
      ledger.addFrom(file, name, section, size);
      rest.size -= size;
      countedEnd = address + size;
    }
  }
  closeMember();
}

function countModule(ledger: Ledger, functions: Functions, bytes: Uint8Array): void {
  const body = new WasmWriter();
  for (const { name, source } of functions.defined) {
    if (typeof source === "function" || !("section" in source)) continue;
    body.length = 0;
    writeBody(body, functions, source);
    ledger.addFrom(source.section.file, name, "code", body.length);
  }
  for (const input = new WasmReader(bytes, WASM_HEADER.length); input.offset < bytes.length; ) {
    const id: SectionId = input.byte();
    const { length } = input.take(input.unsigned());
    const name = SectionId[id].toLowerCase();
    if (id === SectionId.Custom)
      ledger.add("names of functions", name, "Symbols and headers", length);
    else if (id !== SectionId.Code) ledger.add(`${name} section`, name, "Linker's tables", length);
  }
}
