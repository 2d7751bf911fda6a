// Writes the sections of a module.

import { WasmWriter } from "../../back/wasm/writer.ts";
import { ExternalKind, Opcode, SectionId, STACK_POINTER, ValueType } from "../../object/wasm.ts";
import type { LinkOptions } from "../options.ts";
import type { Functions, LinkedFunction } from "./functions.ts";
import { type Memory, PAGE_SIZE } from "./memory.ts";
import { buildImage, writeBody } from "./relocate.ts";
import {
  FUNCTION_REFERENCE,
  functionImport,
  type Import,
  SectionWriter,
  startSegment,
  writeLimits,
} from "./sections.ts";
import { JUMP_TYPE, sharedImports } from "./tenancy.ts";

/** A function; or the address of a variable, which becomes a global; or the stack pointer. */
export type Exported = LinkedFunction | number | "stack pointer";

/** A run of zeros is left out of the data if it is longer than the header of another segment. */
const SHORTEST_GAP = 10;
/** Engines accept 100,000, but each one takes time at start-up. */
const MOST_SEGMENTS = 5000;

export class ModuleWriter {
  private readonly out = new SectionWriter();

  constructor(
    private readonly functions: Functions,
    private readonly memory: Memory,
    private readonly exports: ReadonlyMap<string, Exported>,
    private readonly options: LinkOptions,
    private readonly isTenant = false,
  ) {}

  write(): Uint8Array {
    const { out, functions } = this;
    const { types } = functions;
    for (const member of functions.imports.concat(functions.defined)) types.indexOf(member.type);
    const tags = functions.usesTag || this.isTenant ? [types.indexOf(types.intern(JUMP_TYPE))] : [];
    // The code comes last but is made first, since its calls add to the types.
    const code = this.writeCode();
    out.types(types);
    this.writeFunctionTypes(this.isTenant ? sharedImports(tags[0], true) : []);
    if (!this.isTenant) {
      this.writeTableAndMemory();
      out.list(SectionId.Tag, tags, (section, type) => section.indexed(0, type));
      this.writeGlobalsAndExports();
    }
    this.out.list(
      SectionId.Element,
      functions.table.length > 0 ? [functions.table] : [],
      (section, table) => {
        startSegment(section, table[0].slot, table.length);
        for (const { index } of table) section.unsignedLeb(index);
      },
    );
    out.byte(SectionId.Code);
    out.sized(code);
    this.writeData();
    if (this.options.strip !== "all")
      out.names(functions.imports.concat(functions.defined).map(({ name }) => name));
    return out.toBytes();
  }

  private writeFunctionTypes(shared: readonly Import[]): void {
    const { imports, defined, types } = this.functions;
    const called = imports.flatMap(({ source, type }) =>
      "module" in source ? [functionImport(source.module, source.name, types.indexOf(type))] : [],
    );
    this.out.imports([...shared, ...called]);
    this.out.list(SectionId.Function, defined, (section, { type }) =>
      section.unsignedLeb(types.indexOf(type)),
    );
  }

  private writeTableAndMemory(): void {
    const { maximumMemory, exportsTable } = this.options;
    this.out.list(SectionId.Table, [this.functions.table.length + 1], (section, size) => {
      section.byte(FUNCTION_REFERENCE);
      // A table that cannot grow is cheaper to call through.
      writeLimits(section, size, exportsTable ? undefined : size);
    });
    const mostPages = maximumMemory && Math.floor(Math.min(maximumMemory, 2 ** 32) / PAGE_SIZE);
    this.out.list(SectionId.Memory, [this.memory.initialPages], (section, pages) =>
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
    this.out.list(SectionId.Global, globals, (section, { isMutable, value }) => {
      section.byte(ValueType.I32);
      section.byte(Number(isMutable));
      section.constant(value);
      section.byte(Opcode.End);
    });
    this.out.list(SectionId.Export, entries, (section, [name, kind, index]) => {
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
    this.out.list(SectionId.Data, segments, (section, { start, end }) => {
      startSegment(section, this.memory.dataStart + start, end - start);
      section.append(image, start, end);
    });
  }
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
