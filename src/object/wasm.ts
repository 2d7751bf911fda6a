/**
 * What the WebAssembly back end and the linker agree on. An object is an ELF file like any other,
 * so archives, symbol resolution and the removal of unused sections serve it unchanged.
 *
 * A code section holds function records: a LEB128 size, a call type, and the body as a module has
 * it. An index or address in a body takes no bytes until the linker inserts it, at its shortest.
 */

import { QuernError } from "../source/error.ts";

export enum ValueType {
  None = 0x40,
  V128 = 0x7b,
  F64,
  F32,
  I64,
  I32,
}

/**
 * A call type is written as a module writes a function type, but may start with `Variadic`: then
 * its last parameter points to the variable arguments.
 */
export enum TypeForm {
  Fixed = 0x60,
  Variadic,
}

export enum WasmRelocation {
  /** In data: four bytes that hold an address, or a function's place in the table. */
  Pointer = 1,
  /** As `Pointer`, inserted as the operand of `i32.const`. */
  Constant,
  /** An address, inserted as the offset of a load or store. */
  Offset,
  /** Replaces the call type that follows, which the caller assumed, with a function's index. */
  Callee,
  /** Replaces the call type that follows with `call_indirect`, or `return_call_indirect`. */
  IndirectCall,
  IndirectTailCall,
  /** Inserts the index of the function whose record comes `addend` records after this one. */
  Part,
  /** Inserts the index of the tag that `longjmp` throws. */
  Tag,
  /** In the two sections below: the function that the names at this offset belong to. */
  HostName,
  /** Never in an object: the code from here on has the source position in `addend`. */
  Position,
}

/** Each entry is a module's name and a function's, each ended by a zero byte. */
export const IMPORT_SECTION = ".wasm.imports";
/** Each entry is a name, ended by a zero byte. */
export const EXPORT_SECTION = ".wasm.exports";

/** The call types that pointers are cast to, and so may reach a function of another type. */
export const CAST_SECTION = ".wasm.casts";

export enum SectionId {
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

export enum ExternalKind {
  Function,
  Table,
  Memory,
  Global,
  Tag,
}

export const WASM_HEADER: readonly number[] = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];

export function isWasmModule(bytes: Uint8Array): boolean {
  return WASM_HEADER.every((byte, index) => bytes[index] === byte);
}

export const STACK_POINTER_NAME = "__stack_pointer";
/** The index of the global that points to the top of the stack in memory. */
export const STACK_POINTER = 0;
export const STACK_ALIGNMENT = 16;
/** Compiled code assumes that no object lies below this address; see select/memory.ts. */
export const LOWEST_ADDRESS = 0x10000;
/** The most bytes that engines accept in one function. */
export const LARGEST_BODY = 7_654_321;

/** The opcodes that code names. One with a prefix is `prefix << 8 | rest`. */
export enum Opcode {
  Unreachable = 0x00,
  Block = 0x02,
  Loop,
  If,
  Else,
  Try,
  Catch,
  Throw,
  End = 0x0b,
  Br,
  BrIf,
  BrTable,
  Return,
  Call,
  CallIndirect,
  ReturnCall,
  ReturnCallIndirect,
  Drop = 0x1a,
  Select,
  LocalGet = 0x20,
  LocalSet,
  LocalTee,
  GlobalGet,
  GlobalSet,
  I32Load = 0x28,
  I64Load,
  F32Load,
  F64Load,
  I32Load8S,
  I32Load8U,
  I32Load16S,
  I32Load16U,
  I32Store = 0x36,
  I64Store,
  F32Store,
  F64Store,
  I32Store8,
  I32Store16,
  MemorySize = 0x3f,
  MemoryGrow,
  I32Const,
  I64Const,
  F32Const,
  F64Const,
  I32Eqz,
  I32Eq,
  I32Ne,
  I32LtU = 0x49,
  I32GtU = 0x4b,
  I32GeU = 0x4f,
  I64Eqz,
  I64Eq,
  I64GeU = 0x5a,
  F64Ge = 0x66,
  I32Add = 0x6a,
  I32Sub,
  I32DivS = 0x6d,
  I32And = 0x71,
  I32Shl = 0x74,
  I32ShrU = 0x76,
  I64RemU = 0x82,
  I32WrapI64 = 0xa7,
  I64ExtendI32S = 0xac,
  I64ExtendI32U,
  F32DemoteF64 = 0xb6,
  F64PromoteF32 = 0xbb,
  I32Extend8S = 0xc0,
  I32Extend16S,
  MemoryCopy = 0xfc0a,
  MemoryFill,
  V128Load = 0xfd00,
  V128Store = 0xfd0b,
  V128Const,
  Shuffle,
  FirstLane = 0xfd15,
  LastLane = 0xfd22,
}

export function loadOpcode(type: ValueType): Opcode {
  return type === ValueType.V128 ? Opcode.V128Load : Opcode.I32Load + ValueType.I32 - type;
}

export function storeOpcode(type: ValueType): Opcode {
  return type === ValueType.V128 ? Opcode.V128Store : Opcode.I32Store + ValueType.I32 - type;
}

export function valueSize(type: ValueType): number {
  if (type === ValueType.V128) return 16;
  return type === ValueType.I64 || type === ValueType.F64 ? 8 : 4;
}

export interface CallType {
  readonly parameters: readonly ValueType[];
  readonly results: readonly ValueType[];
  readonly isVariadic: boolean;
}

/** Reads the encodings of a module. Past the end it gives zeros, so callers check `offset`. */
export class WasmReader {
  constructor(
    readonly bytes: Uint8Array,
    public offset = 0,
  ) {}

  byte(): number {
    return this.bytes[this.offset++] ?? 0;
  }

  unsigned(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 0x80) {
      const byte = this.byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
  }

  signed(): bigint {
    let value = 0n;
    for (let bits = 7; ; bits += 7) {
      const byte = this.byte();
      value |= BigInt(byte & 0x7f) << BigInt(bits - 7);
      if (byte < 0x80) return BigInt.asIntN(bits, value);
    }
  }

  take(count: number): Uint8Array {
    this.offset += count;
    return this.bytes.subarray(this.offset - count, this.offset);
  }

  callType(): CallType {
    const isVariadic = this.byte() === TypeForm.Variadic;
    const parameters = Array.from(this.take(this.unsigned()));
    return { parameters, results: Array.from(this.take(this.unsigned())), isVariadic };
  }
}

/** The size of a module's largest function. */
export function largestBodyOf(bytes: Uint8Array): number {
  let largest = 0;
  for (const input = new WasmReader(bytes, WASM_HEADER.length); input.offset < bytes.length; ) {
    const isCode = input.byte() === SectionId.Code;
    const section = new WasmReader(input.take(input.unsigned()));
    section.unsigned();
    while (isCode && section.offset < section.bytes.length)
      largest = Math.max(largest, section.take(section.unsigned()).length);
  }
  return largest;
}

/** A module without its custom sections, which hold names and the like. */
export function stripModule(bytes: Uint8Array, name: string): Uint8Array {
  const kept = bytes.slice();
  let length = WASM_HEADER.length;
  for (const input = new WasmReader(bytes, length); input.offset < bytes.length; ) {
    const start = input.offset;
    const isCustom = input.byte() === 0;
    input.take(input.unsigned());
    if (!(input.offset <= bytes.length)) throw new QuernError(`${name}: the module is cut short`);
    if (isCustom) continue;
    kept.set(bytes.subarray(start, input.offset), length);
    length += input.offset - start;
  }
  return kept.subarray(0, length);
}
