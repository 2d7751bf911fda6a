// Writes the sections of a module.

import { WasmWriter } from "../../back/wasm/writer.ts";
import { Opcode, STACK_POINTER, ValueType, WASM_HEADER } from "../../object/wasm.ts";
import type { LinkOptions } from "../options.ts";
import type { Functions, LinkedFunction } from "./functions.ts";
import { type Memory, PAGE_SIZE } from "./memory.ts";
import { buildImage, writeBody } from "./relocate.ts";

enum SectionId {
  Custom,
  Type,
  Import,
  Function,
  Table,
  Memory,
  Global,
  Export,
  Element = 9,
  Code,
  Data,
  Tag = 13,
}

enum ExternalKind {
  Function,
  Table,
  Memory,
  Global,
}

/** A function; or the address of a variable, which becomes a global; or the stack pointer. */
export type Exported = LinkedFunction | number | "stack pointer";

const FUNCTION_REFERENCE = 0x70;
const FUNCTION_NAMES = 1;
/** A run of zeros is left out of the data if it is longer than the header of another segment. */
const SHORTEST_GAP = 10;
/** Engines accept 100,000, but each one takes time at start-up. */
const MOST_SEGMENTS = 5000;

export class ModuleWriter {
  private readonly out = new WasmWriter();

  constructor(
    private readonly functions: Functions,
    private readonly memory: Memory,
    private readonly exports: ReadonlyMap<string, Exported>,
    private readonly options: LinkOptions,
  ) {}

  write(): Uint8Array {
    const { out, functions } = this;
    const { types } = functions;
    for (const member of functions.imports.concat(functions.defined)) types.indexOf(member.type);
    const jump = { parameters: [ValueType.I32], results: [], isVariadic: false };
    const tags = functions.usesTag ? [types.indexOf(types.intern(jump))] : [];
    // The code comes last but is made first, since its calls add to the types.
    const code = this.writeCode();
    out.append(Uint8Array.from(WASM_HEADER));
    this.section(SectionId.Type, (section) => {
      section.unsignedLeb(types.count);
      section.append(types.section.toBytes());
    });
    this.writeFunctionTypes();
    this.writeTableAndMemory();
    this.list(SectionId.Tag, tags, (section, type) => section.indexed(0, type));
    this.writeGlobalsAndExports();
    this.list(
      SectionId.Element,
      functions.table.length > 0 ? [functions.table] : [],
      (section, table) => {
        startSegment(section, 1, table.length);
        for (const { index } of table) section.unsignedLeb(index);
      },
    );
    out.byte(SectionId.Code);
    out.sized(code);
    this.writeData();
    if (this.options.strip !== "all") this.writeNames();
    return out.toBytes();
  }

  private section(id: SectionId, fill: (section: WasmWriter) => void): void {
    const section = new WasmWriter();
    fill(section);
    this.out.byte(id);
    this.out.sized(section);
  }

  private list<Item>(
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

  private writeFunctionTypes(): void {
    const { imports, defined, types } = this.functions;
    this.list(SectionId.Import, imports, (section, { source, type }) => {
      if (!("module" in source)) return;
      section.name(source.module);
      section.name(source.name);
      section.byte(ExternalKind.Function);
      section.unsignedLeb(types.indexOf(type));
    });
    this.list(SectionId.Function, defined, (section, { type }) =>
      section.unsignedLeb(types.indexOf(type)),
    );
  }

  private writeTableAndMemory(): void {
    const { maximumMemory, exportsTable } = this.options;
    this.list(SectionId.Table, [this.functions.table.length + 1], (section, size) => {
      section.byte(FUNCTION_REFERENCE);
      // A table that cannot grow is cheaper to call through.
      writeLimits(section, size, exportsTable ? undefined : size);
    });
    const mostPages = maximumMemory && Math.floor(Math.min(maximumMemory, 2 ** 32) / PAGE_SIZE);
    this.list(SectionId.Memory, [this.memory.initialPages], (section, pages) =>
      writeLimits(section, pages, mostPages),
    );
  }

  private writeGlobalsAndExports(): void {
    const globals = [{ isMutable: true, value: this.memory.stackTop }];
    const entries: [string, ExternalKind, number][] = [["memory", ExternalKind.Memory, 0]];
    if (this.options.exportsTable)
      entries.push(["__indirect_function_table", ExternalKind.Table, 0]);
    for (const [name, item] of this.exports) {
      if (item === "stack pointer") entries.push([name, ExternalKind.Global, STACK_POINTER]);
      else if (typeof item !== "number") entries.push([name, ExternalKind.Function, item.index]);
      else
        entries.push([
          name,
          ExternalKind.Global,
          globals.push({ isMutable: false, value: item }) - 1,
        ]);
    }
    this.list(SectionId.Global, globals, (section, { isMutable, value }) => {
      section.byte(ValueType.I32);
      section.byte(Number(isMutable));
      section.constant(value);
      section.byte(Opcode.End);
    });
    this.list(SectionId.Export, entries, (section, [name, kind, index]) => {
      section.name(name);
      section.byte(kind);
      section.unsignedLeb(index);
    });
  }

  private writeCode(): WasmWriter {
    const { functions } = this;
    const code = new WasmWriter();
    const body = new WasmWriter();
    code.unsignedLeb(functions.defined.length);
    for (const { source } of functions.defined) {
      body.length = 0;
      if (typeof source === "function") {
        body.byte(0);
        source(body);
        body.byte(Opcode.End);
      } else if ("section" in source) {
        writeBody(body, functions, source);
      }
      code.sized(body);
    }
    return code;
  }

  private writeData(): void {
    const image = buildImage(this.memory, this.functions);
    let segments = findSegments(image, SHORTEST_GAP);
    for (let gap = SHORTEST_GAP * 4; segments.length > MOST_SEGMENTS; gap *= 4)
      segments = findSegments(image, gap);
    this.list(SectionId.Data, segments, (section, { start, end }) => {
      startSegment(section, this.memory.stackTop + start, end - start);
      section.append(image, start, end);
    });
  }

  private writeNames(): void {
    const all = this.functions.imports.concat(this.functions.defined);
    const names = new WasmWriter();
    names.unsignedLeb(all.length);
    for (const { index, name } of all) {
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

function writeLimits(out: WasmWriter, least: number, most: number | undefined): void {
  out.byte(most === undefined ? 0 : 1);
  out.unsignedLeb(least);
  if (most !== undefined) out.unsignedLeb(most);
}

/** Starts a segment that the engine copies to the only table, or the only memory, at start-up. */
function startSegment(out: WasmWriter, offset: number, length: number): void {
  out.byte(0);
  out.constant(offset);
  out.byte(Opcode.End);
  out.unsignedLeb(length);
}

function findSegments(image: Uint8Array, gap: number): { start: number; end: number }[] {
  const segments: { start: number; end: number }[] = [];
  let last = { start: 0, end: -gap };
  for (let at = 0; at < image.length; at++) {
    if (image[at] === 0) continue;
    if (at - last.end >= gap) {
      last = { start: at, end: at };
      segments.push(last);
    }
    last.end = at + 1;
  }
  return segments;
}
