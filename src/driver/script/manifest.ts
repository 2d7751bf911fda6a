/**
 * The compiled runtime as the package holds it: an index of its exports, and a record for each of
 * its globals, which is unpacked only if a program reaches it. It is made and read by one release.
 */
import type { FunctionBytes } from "../../back/output/function-code.ts";
import type { Constant, StaticCell } from "../../front/ts/image/cells.ts";
import type { Link, Runtime, RuntimeFunction } from "../../front/ts/image/runtime.ts";
import type { RuntimeClass } from "../../front/ts/image/storage.ts";
import { readSignature, writeSignature } from "../../ir/binary/details.ts";
import { readData, writeData } from "../../ir/binary/module.ts";
import { Reader, Writer } from "../../ir/binary/stream.ts";
import type { MemoryMode } from "../../ir/managed.ts";
import { type Data, type GlobalKind, Module } from "../../ir/module.ts";
import type { Target } from "../../ir/target.ts";
import { decodeText, encodeText } from "../../source/text.ts";

export const MANIFEST_FILES: Readonly<Record<MemoryMode, string>> = {
  gc: "scripts.bin",
  rc: "scripts-rc.bin",
};

export interface CompiledFunction {
  /** Stands for all that went into its code, so that the next build of the runtime can reuse it. */
  readonly digest: string;
  readonly code: FunctionBytes | undefined;
  /** Its optimised IR, if programs may inline it. */
  readonly packedBody: Uint8Array | undefined;
}

export interface GlobalRecord {
  readonly exported?: RuntimeFunction;
  readonly compiled?: CompiledFunction;
  readonly data?: Data;
  readonly cell?: StaticCell;
  readonly section: string;
  readonly alignment: number;
}

export interface Index {
  readonly memory: MemoryMode;
  /** By the numbers of globals, as are `kinds` and `attributes`. */
  readonly names: readonly string[];
  readonly kinds: readonly GlobalKind[];
  readonly attributes: readonly number[];
  readonly functions: Readonly<Record<string, number>>;
  /** Each of these, and of `constants`, is in JSON of its own. */
  readonly classes: Readonly<Record<string, string>>;
  readonly constants: Readonly<Record<string, string>>;
  readonly atoms: readonly (readonly [string, number])[];
  /** The functions that look up keys which a program may have computed. */
  readonly reflective: readonly number[];
  readonly links: readonly Link[];
}

export function writeManifest(index: Index, records: readonly GlobalRecord[]): Uint8Array {
  const out = new Writer();
  const part = new Writer();
  out.bytes(encodeText(JSON.stringify(index)));
  for (const record of records) {
    writeRecord(part, record);
    out.bytes(part.take());
  }
  return out.take();
}

export class Manifest implements Runtime {
  readonly index: Index;
  private readonly packed: Uint8Array[];
  private readonly records = new Map<number, GlobalRecord>();
  private readonly classes = new Map<string, RuntimeClass>();
  private readonly constants = new Map<string, { readonly value: Constant }>();
  private readonly atoms: ReadonlyMap<string, number>;

  constructor(readonly bytes: Uint8Array) {
    const input = new Reader(bytes);
    this.index = JSON.parse(decodeText(input.bytes()));
    this.packed = this.index.names.map(() => input.bytes());
    this.atoms = new Map(this.index.atoms);
  }

  /** A module that declares the runtime's globals, and has nothing else yet. */
  createModule(target: Target): Module {
    const module = new Module(target);
    const { names, kinds, attributes } = this.index;
    for (let id = 0; id < names.length; id++) {
      module.declare(names[id], kinds[id]).attributes = attributes[id];
    }
    module.isManaged = true;
    module.countsReferences = this.index.memory === "rc";
    return module;
  }

  /** Nothing for a global that is the program's own. */
  record(id: number): GlobalRecord | undefined {
    if (id >= this.packed.length) return undefined;
    const record = this.records.get(id) ?? readRecord(new Reader(this.packed[id]), id);
    this.records.set(id, record);
    return record;
  }

  findFunction(name: string): RuntimeFunction | undefined {
    const { functions } = this.index;
    return Object.hasOwn(functions, name) ? this.record(functions[name])?.exported : undefined;
  }

  findClass(name: string): RuntimeClass | undefined {
    const { classes } = this.index;
    if (!this.classes.has(name) && Object.hasOwn(classes, name)) {
      this.classes.set(name, parse(classes[name]));
    }
    return this.classes.get(name);
  }

  findConstant(name: string): { readonly value: Constant } | undefined {
    const { constants } = this.index;
    if (!this.constants.has(name) && Object.hasOwn(constants, name)) {
      this.constants.set(name, { value: parse(constants[name]) });
    }
    return this.constants.get(name);
  }

  findAtom(text: string): number | undefined {
    return this.atoms.get(text);
  }

  findCell(id: number): StaticCell | undefined {
    return this.record(id)?.cell;
  }
}

/** JSON, with what it cannot hold written as `{ "$": spelling }`. */
export function stringify(value: unknown): string {
  return JSON.stringify(value, (_, item: unknown) => {
    if (typeof item === "bigint") return { $: `${item}n` };
    if (Object.is(item, -0)) return { $: "-0" };
    const isUnspelt = item === undefined || (typeof item === "number" && !Number.isFinite(item));
    return isUnspelt ? { $: `${item}` } : item;
  });
}

export function parse<Result>(text: string): Result {
  const restore = (item: unknown): unknown => {
    if (typeof item !== "object" || item === null) return item;
    const holder = item as Record<string, unknown>;
    const spelling = holder.$;
    if (typeof spelling === "string") {
      if (spelling.endsWith("n")) return BigInt(spelling.slice(0, -1));
      return spelling === "undefined" ? undefined : Number(spelling);
    }
    for (const key in holder) holder[key] = restore(holder[key]);
    return holder;
  };
  const parsed = JSON.parse(text);
  return text.includes('"$"') ? (restore(parsed) as Result) : parsed;
}

function writeOptional<Item>(
  out: Writer,
  item: Item | undefined,
  write: (item: Item) => void,
): void {
  out.flag(item !== undefined);
  if (item !== undefined) write(item);
}

function writeRecord(out: Writer, record: GlobalRecord): void {
  out.text(record.section);
  out.unsigned(record.alignment);
  writeOptional(out, record.exported, ({ signature, throws, alwaysThrows }) => {
    writeSignature(out, signature);
    out.flag(throws);
    out.flag(alwaysThrows);
  });
  writeOptional(out, record.compiled, ({ digest, code, packedBody }) => {
    out.text(digest);
    writeOptional(out, code, (present) => writeCode(out, present));
    writeOptional(out, packedBody, (bytes) => out.bytes(bytes));
  });
  writeOptional(out, record.data, (data) => writeData(out, data));
  writeOptional(out, record.cell, (cell) => out.bytes(encodeText(stringify(cell))));
}

function readRecord(input: Reader, id: number): GlobalRecord {
  const optional = <Item>(read: () => Item): Item | undefined =>
    input.flag() ? read() : undefined;
  return {
    section: input.text(),
    alignment: input.unsigned(),
    exported: optional(() => ({
      id,
      signature: readSignature(input),
      throws: input.flag(),
      alwaysThrows: input.flag(),
    })),
    compiled: optional(() => ({
      digest: input.text(),
      code: optional(() => readCode(input, id)),
      packedBody: optional(() => input.bytes()),
    })),
    data: optional(() => readData(input)),
    cell: optional(() => parse<StaticCell>(decodeText(input.bytes()))),
  };
}

export function writeCode(
  out: Writer,
  { bytes, alignment, relocations, frameProgram }: FunctionBytes,
): void {
  out.bytes(bytes);
  out.unsigned(alignment);
  out.list(relocations, ({ offset, type, symbol, addend }) => {
    out.unsigned(offset);
    out.unsigned(type);
    out.signed(symbol);
    out.signed(addend);
  });
  out.bytes(frameProgram);
}

export function readCode(input: Reader, global: number): FunctionBytes {
  return {
    global,
    bytes: input.bytes(),
    alignment: input.unsigned(),
    relocations: input.list(() => ({
      offset: input.unsigned(),
      type: input.unsigned(),
      symbol: input.signed(),
      addend: input.signed(),
    })),
    frameProgram: input.bytes(),
    labels: [],
  };
}
