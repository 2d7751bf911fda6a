// The framing of a module, for the linker and for the code that the VM makes as it runs.

import { WasmWriter } from "../../back/wasm/writer.ts";
import { ExternalKind, Opcode, SectionId, WASM_HEADER } from "../../object/wasm.ts";
import type { TypeTable } from "./types.ts";

export const FUNCTION_REFERENCE = 0x70;
const FUNCTION_NAMES = 1;

export interface Import {
  readonly module: string;
  readonly name: string;
  readonly kind: ExternalKind;
  /** The numbers that describe it, such as the index of a function's type. */
  readonly details: readonly number[];
}

export function functionImport(module: string, name: string, type: number): Import {
  return { module, name, kind: ExternalKind.Function, details: [type] };
}

export class SectionWriter extends WasmWriter {
  constructor() {
    super();
    this.append(Uint8Array.from(WASM_HEADER));
  }

  section(id: SectionId, fill: (section: WasmWriter) => void): void {
    const section = new WasmWriter();
    fill(section);
    this.byte(id);
    this.sized(section);
  }

  list<Item>(
    id: SectionId,
    items: readonly Item[],
    writeItem: (section: WasmWriter, item: Item) => void,
  ): void {
    if (items.length === 0) return;
    this.section(id, (section) => {
      section.unsignedLeb(items.length);
      for (const item of items) writeItem(section, item);
    });
  }

  types(types: TypeTable): void {
    this.section(SectionId.Type, (section) => {
      section.unsignedLeb(types.count);
      section.append(types.section.toBytes());
    });
  }

  imports(imports: readonly Import[]): void {
    this.list(SectionId.Import, imports, (section, { module, name, kind, details }) => {
      section.name(module);
      section.name(name);
      section.byte(kind);
      for (const number of details) section.unsignedLeb(number);
    });
  }

  /** Of all functions, by index. */
  names(all: readonly string[]): void {
    const names = new WasmWriter();
    names.unsignedLeb(all.length);
    for (const [index, name] of all.entries()) {
      names.unsignedLeb(index);
      names.name(name);
    }
    this.section(SectionId.Custom, (section) => {
      section.name("name");
      section.byte(FUNCTION_NAMES);
      section.sized(names);
    });
  }
}

export function writeLimits(out: WasmWriter, least: number, most: number | undefined): void {
  out.byte(most === undefined ? 0 : 1);
  out.unsignedLeb(least);
  if (most !== undefined) out.unsignedLeb(most);
}

/** Starts a segment that the engine copies to the only table, or the only memory, at start-up. */
export function startSegment(out: WasmWriter, offset: number, length: number): void {
  out.byte(0);
  out.constant(offset);
  out.byte(Opcode.End);
  out.unsignedLeb(length);
}
