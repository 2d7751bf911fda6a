/** Walks a module's definitions, choosing their sections, for a writer of bytes or of text. */

import {
  Attribute,
  type Data,
  type DataRelocation,
  DEFAULT_PRIORITY,
  type Global,
  GlobalKind,
  type Initializer,
  Linkage,
  type Module,
  NO_GLOBAL,
} from "../../ir/module.ts";
import { LARGEST_HEAP_ARRAY } from "../../ir/values.ts";
import { isDebugSection, SectionFlag, SectionType } from "../../object/elf.ts";
import { featureNote, PROPERTY_SECTION } from "../../object/properties.ts";
import type { CodeOptions } from "../options.ts";
import type { FunctionCode } from "./function-code.ts";

export interface SectionChoice {
  readonly name: string;
  readonly type: SectionType;
  readonly flags: number;
}

export interface ModuleWriter<Code> {
  /** Continues in a section, at a multiple of the alignment. */
  enter(section: SectionChoice, alignment: number): void;
  writeFunction(global: Global, code: Code): void;
  /** Defines a variable here; its contents follow. */
  startData(global: Global, size: number): void;
  writeBytes(bytes: Uint8Array): void;
  writeZeros(count: number): void;
  writeAddress(relocation: DataRelocation): void;
  defineCommon(global: Global, size: number): void;
  defineAlias(global: Global): void;
}

const READ_ONLY = SectionFlag.Alloc;
const WRITABLE = SectionFlag.Alloc | SectionFlag.Write;

export function writeModule<Code extends FunctionCode>(
  module: Module,
  options: CodeOptions,
  functions: readonly Code[],
  writer: ModuleWriter<Code>,
  functionAlignment = 1,
): void {
  for (const code of functions.toSorted((a, b) => a.global - b.global)) {
    const global = module.globals[code.global];
    const name = functionSection(global, options);
    const alignment = Math.max(global.alignment, functionAlignment);
    const flags = SectionFlag.Alloc | SectionFlag.Execute;
    writer.enter(retaining(global, { name, type: SectionType.ProgBits, flags }), alignment);
    writer.writeFunction(global, code);
  }
  // Data in use then lies on fewer pages, each of which costs a fault.
  const coldness = (global: Global): number => global.attributes & Attribute.Cold;
  const variables = module.globals.filter(({ data }) => data !== null);
  for (const global of variables.sort((a, b) => coldness(a) - coldness(b))) {
    const data = global.data as Data;
    if (global.linkage === Linkage.Common) {
      writer.defineCommon(global, data.size);
    } else {
      writer.enter(retaining(global, dataSection(global, data, options)), global.alignment);
      writer.startData(global, data.size);
      writeData(writer, data);
    }
  }
  for (const global of module.globals) if (global.aliasOf !== NO_GLOBAL) writer.defineAlias(global);
  writeInitializers(module, writer, module.constructors, ".init_array", SectionType.InitArray);
  writeInitializers(module, writer, module.destructors, ".fini_array", SectionType.FiniArray);
  if (options.flowProtection !== 0) writeProtectionNote(writer, options.flowProtection);
}

function retaining(global: Global, section: SectionChoice): SectionChoice {
  if (!global.has(Attribute.Retained)) return section;
  return { ...section, flags: section.flags | SectionFlag.Retain };
}

function writeProtectionNote<Code>(writer: ModuleWriter<Code>, features: number): void {
  writer.enter({ name: PROPERTY_SECTION, type: SectionType.Note, flags: READ_ONLY }, 8);
  writer.writeBytes(featureNote(features));
}

export function functionSection(global: Global, options: CodeOptions): string {
  const stem = global.has(Attribute.Cold) ? ".text.unlikely" : ".text";
  return global.section || (options.functionSections ? `${stem}.${global.name}` : stem);
}

function writeData<Code>(writer: ModuleWriter<Code>, { size, bytes, relocations }: Data): void {
  let offset = 0;
  const fillUpTo = (end: number): void => {
    if (end === offset) return;
    // A view of a small array would make V8 move it out of its heap.
    const isSmall = end - offset <= LARGEST_HEAP_ARRAY;
    const stored = isSmall ? bytes.slice(offset, end) : bytes.subarray(offset, end);
    if (stored.length > 0) writer.writeBytes(stored);
    if (offset + stored.length < end) writer.writeZeros(end - offset - stored.length);
  };
  for (const relocation of relocations) {
    fillUpTo(relocation.offset);
    writer.writeAddress(relocation);
    offset = relocation.offset + relocation.size;
  }
  fillUpTo(size);
}

function writeInitializers<Code>(
  module: Module,
  writer: ModuleWriter<Code>,
  initializers: readonly Initializer[],
  stem: string,
  type: SectionType,
): void {
  const size = module.target.pointerSize;
  for (const { global, priority } of initializers) {
    const name =
      priority === DEFAULT_PRIORITY ? stem : `${stem}.${String(priority).padStart(5, "0")}`;
    writer.enter({ name, type, flags: WRITABLE }, size);
    writer.writeAddress({ offset: 0, size, target: global, minus: NO_GLOBAL, addend: 0 });
  }
}

const NAMED_TYPES: readonly (readonly [RegExp, SectionType])[] = [
  [/^\.init_array(\.|$)/, SectionType.InitArray],
  [/^\.fini_array(\.|$)/, SectionType.FiniArray],
  [/^\.preinit_array$/, SectionType.PreinitArray],
  [/^\.note/, SectionType.Note],
];

function dataSection(global: Global, data: Data, options: CodeOptions): SectionChoice {
  const isThreadLocal = global.kind === GlobalKind.ThreadLocal;
  const isConstant = global.has(Attribute.Constant) && !isThreadLocal;
  const isRelocated = data.relocations.some(({ minus }) => minus === NO_GLOBAL);
  const isZero = data.relocations.length === 0 && data.bytes.every((byte) => byte === 0);
  const flags = isThreadLocal
    ? WRITABLE | SectionFlag.Tls
    : isConstant && !isRelocated
      ? READ_ONLY
      : WRITABLE;
  if (isDebugSection(global.section))
    return { name: global.section, type: SectionType.ProgBits, flags: 0 };
  if (global.section !== "") {
    const plain =
      isZero && /^\.t?bss(\.|$)/.test(global.section) ? SectionType.NoBits : SectionType.ProgBits;
    const type = NAMED_TYPES.find(([pattern]) => pattern.test(global.section))?.[1] ?? plain;
    return { name: global.section, type, flags };
  }
  if (
    global.has(Attribute.Anonymous) &&
    global.alignment === 1 &&
    isPlainString(data) &&
    !options.dataSections
  ) {
    const merged = READ_ONLY | SectionFlag.Merge | SectionFlag.Strings;
    return { name: ".rodata.str1.1", type: SectionType.ProgBits, flags: merged };
  }
  let stem = isZero ? ".bss" : ".data";
  if (isThreadLocal) stem = isZero ? ".tbss" : ".tdata";
  else if (isConstant) stem = isRelocated ? ".data.rel.ro" : ".rodata";
  const type = isZero && !isConstant ? SectionType.NoBits : SectionType.ProgBits;
  return { name: options.dataSections ? `${stem}.${global.name}` : stem, type, flags };
}

/** Whether its one zero byte is its last, so that a linker may share it with an equal string. */
function isPlainString({ size, bytes, relocations }: Data): boolean {
  const zero = bytes.indexOf(0);
  return relocations.length === 0 && (zero < 0 ? bytes.length : zero) === size - 1;
}
