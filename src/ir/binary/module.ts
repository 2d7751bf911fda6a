/**
 * The binary form of a module. Bodies stay packed when it is read, and are unpacked one at a time.
 * The same bytes serve as a file and as a message to a worker thread.
 */
import { QuernError } from "../../source/error.ts";
import type { Func } from "../function.ts";
import { ENTRY, NO_VALUE } from "../ids.ts";
import {
  type Data,
  type Global,
  type Initializer,
  Module,
  type SourceLocation,
} from "../module.ts";
import { findTarget } from "../target.ts";
import { decodeFunction, encodeFunction } from "./function.ts";
import { damaged, Reader, Writer } from "./stream.ts";

const MAGIC = "quern-ir";
/** Bytecode holds this form, so a change must keep the old one readable; see docs/reference/bytecode.md. */
const VERSION = 1;

/** Replaces each body by its binary form, which takes a tenth of the memory. */
export function packBodies(module: Module): void {
  const out = new Writer();
  for (const global of module.globals) packBody(global, out);
}

export function packBody(global: Global, out: Writer): void {
  if (global.body === null) return;
  global.packedBody = encodeFunction(global.body, out);
  global.body = null;
}

/** A packed body as a new function, which the module does not keep. */
export function unpackBody(module: Module, global: Global): Func {
  return decodeFunction(module.target, global.packedBody ?? damaged());
}

/** Without locations, positions only mean something to whoever still has the source. */
export function encodeModule(module: Module, withLocations = true): Uint8Array {
  const out = new Writer();
  out.text(MAGIC);
  out.unsigned(VERSION);
  out.text(module.target.name);
  out.text(module.sourceName);
  out.flag(module.allowsInterposition);
  out.list(module.globals, (global) => writeGlobal(out, global));
  for (const initializers of [module.constructors, module.destructors]) {
    out.list(initializers, ({ global, priority }) => {
      out.unsigned(global);
      out.unsigned(priority);
    });
  }
  out.list(module.assembly, ({ text, position }) => {
    out.text(text);
    out.signed(position);
  });
  writeLocations(out, module, withLocations ? positionsIn(module) : []);
  return out.take();
}

export function decodeModule(bytes: Uint8Array): Module {
  const input = new Reader(bytes);
  if (bytes[0] !== MAGIC.length || input.text() !== MAGIC) throw new QuernError("not stored IR");
  const version = input.unsigned();
  if (version !== VERSION) {
    throw new QuernError(`stored IR of version ${version}; this Quern reads version ${VERSION}`);
  }
  const module = new Module(findTarget(input.text()) ?? damaged());
  module.sourceName = input.text();
  module.allowsInterposition = input.flag();
  for (let left = input.count(); left > 0; left--) readGlobal(input, module);
  const readInitializer = (): Initializer => ({
    global: input.below(module.globals.length),
    priority: input.unsigned(),
  });
  for (const initializers of [module.constructors, module.destructors]) {
    for (const initializer of input.list(readInitializer)) initializers.push(initializer);
  }
  for (let left = input.count(); left > 0; left--) {
    module.assembly.push({ text: input.text(), position: input.signed() });
  }
  const locations = readLocations(input);
  module.locate = (position) => locations.get(position) ?? null;
  return module;
}

function writeGlobal(out: Writer, global: Global): void {
  const { body, data, kind, linkage, visibility, tlsModel, attributes, alignment } = global;
  out.text(global.name);
  for (const number of [kind, linkage, visibility, tlsModel, attributes, alignment])
    out.unsigned(number);
  for (const text of [global.section, global.importModule, global.importName, global.exportName])
    out.text(text);
  out.signed(global.position);
  out.signed(global.aliasOf);
  const packed = body === null ? global.packedBody : encodeFunction(body);
  out.flag(packed !== null);
  if (packed !== null) out.bytes(packed);
  out.flag(data !== null);
  if (data !== null) writeData(out, data);
}

export function writeData(out: Writer, data: Data): void {
  out.wide(data.size);
  out.bytes(data.bytes);
  out.list(data.relocations, ({ offset, size, target, minus, addend }) => {
    out.wide(offset);
    out.unsigned(size);
    out.unsigned(target);
    out.signed(minus);
    out.wide(addend);
  });
}

function readGlobal(input: Reader, module: Module): void {
  const id = module.globals.length;
  const global = module.declare(input.text(), input.unsigned());
  if (global.id !== id) damaged();
  global.linkage = input.unsigned();
  global.visibility = input.unsigned();
  global.tlsModel = input.unsigned();
  global.attributes = input.unsigned();
  global.alignment = input.unsigned();
  global.section = input.text();
  global.importModule = input.text();
  global.importName = input.text();
  global.exportName = input.text();
  global.position = input.signed();
  global.aliasOf = input.signed();
  if (input.flag()) global.packedBody = input.bytes();
  if (input.flag()) global.data = readData(input);
}

export function readData(input: Reader): Data {
  return {
    size: input.wide(),
    bytes: input.bytes(),
    relocations: input.list(() => ({
      offset: input.wide(),
      size: input.unsigned(),
      target: input.unsigned(),
      minus: input.signed(),
      addend: input.wide(),
    })),
  };
}

function positionsIn(module: Module): number[] {
  const positions = new Set(module.assembly.map(({ position }) => position));
  for (const global of module.globals) {
    positions.add(global.position);
    const fn = global.packedBody === null ? global.body : unpackBody(module, global);
    for (let block = ENTRY; fn !== null && block < fn.blockCount; block++) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        positions.add(fn.position(inst));
      }
    }
  }
  return [...positions].sort((a, b) => a - b);
}

function writeLocations(out: Writer, module: Module, positions: readonly number[]): void {
  const byFile = new Map<string, [number, SourceLocation][]>();
  for (const position of positions) {
    const location = module.locate(position);
    if (location === null) continue;
    if (!byFile.has(location.file)) byFile.set(location.file, []);
    byFile.get(location.file)?.push([position, location]);
  }
  out.list([...byFile], ([file, entries]) => {
    out.text(file);
    out.list(entries, ([position, { line, column }]) => {
      for (const number of [position, line, column]) out.signed(number);
    });
  });
}

function readLocations(input: Reader): Map<number, SourceLocation> {
  const locations = new Map<number, SourceLocation>();
  for (let files = input.count(); files > 0; files--) {
    const file = input.text();
    for (let left = input.count(); left > 0; left--) {
      locations.set(input.signed(), { file, line: input.signed(), column: input.signed() });
    }
  }
  return locations;
}
