// What the linker needs to know about a CPU. The shared code decides what each relocation should
// point to (the symbol, its GOT slot, its PLT entry, ...); the CPU encodes that in an instruction.

import type { Machine } from "../object/elf.ts";
import type { InputSection } from "./input/files.ts";

/** What a relocation type asks for. */
export enum Reference {
  Unsupported,
  None,
  /** A whole pointer, the only thing that the dynamic linker can fill in. */
  Pointer,
  /** Part of an address, so only for output with a fixed address. */
  Absolute,
  /** The distance to the symbol from a place in the output. */
  Relative,
  /** Part of an address that loading cannot change: an offset in a page, or half a difference. */
  Constant,
  Call,
  GotSlot,
  GotBase,
  Size,
  // The ways to reach a thread-local variable: see `scan.ts`.
  TlsGeneral,
  TlsDescriptor,
  TlsModule,
  TlsModuleOffset,
  TlsInitial,
  TlsExec,
}

/** The value that a relocation gets, once the scan has decided. */
export enum Action {
  Skip,
  Address,
  /** A pointer that is final, that moves with the load address, or that is looked up by name. */
  Pointer,
  MovingPointer,
  ImportedPointer,
  PltEntry,
  AddressSlot,
  GotBase,
  Size,
  ModuleSlots,
  OwnModuleSlots,
  DescriptorSlots,
  ThreadOffsetSlot,
  ModuleOffset,
  ThreadOffset,
  // These replace instructions by cheaper ones, which then use the named value.
  RelaxToAddress,
  RelaxToThreadOffsetSlot,
  RelaxToThreadOffset,
}

/** The output being written, with the addresses that relocations are relative to. */
export interface Image {
  readonly bytes: Uint8Array;
  readonly view: DataView;
  readonly gotBase: number;
}

export interface DynamicRelocationTypes {
  readonly pointer: number;
  readonly relative: number;
  readonly indirect: number;
  readonly copy: number;
  readonly addressSlot: number;
  readonly jumpSlot: number;
  readonly tlsModule: number;
  readonly tlsModuleOffset: number;
  readonly tlsThreadOffset: number;
  readonly tlsDescriptor: number;
}

export interface PltLayout {
  readonly headerSize: number;
  readonly entrySize: number;
  /** The words at the start of `.got.plt` that belong to the dynamic linker. */
  readonly reservedSlots: number;
  writeHeader(image: Image, at: number, address: number, slots: number): void;
  /** Returns what the entry's slot holds until the function is bound. */
  writeEntry(image: Image, at: number, address: number, slot: number, index: number): number;
}

/** For a CPU whose short calls may not reach; see `thunks.ts`. */
export interface ThunkRules {
  /** The relocation types of those calls, and how far they go either way. */
  readonly types: readonly number[];
  readonly reach: number;
  readonly size: number;
  /** Returns false if not even the thunk reaches. */
  write(image: Image, at: number, address: number, target: number): boolean;
}

export interface Cpu {
  readonly machine: Machine;
  readonly pageSize: number;
  /** Where an executable that is not position-independent goes. */
  readonly imageBase: number;
  readonly interpreter: string;
  /** A byte that pads code harmlessly. */
  readonly codePadding: number;
  /** The section at whose start `_GLOBAL_OFFSET_TABLE_` is. */
  readonly gotBaseSection: string;
  /** Whether an executable's calls to `__tls_get_addr` are rewritten, or made as in a library. */
  readonly relaxesTlsCalls: boolean;
  /** What `__tls_get_addr` adds to the offset that it is given. */
  readonly moduleOffsetBias: number;
  readonly dynamic: DynamicRelocationTypes;
  readonly plt: PltLayout;
  readonly thunks?: ThunkRules;
  /** By relocation type: its `Reference`, and how many bytes it patches. */
  readonly references: Uint8Array;
  readonly fieldSizes: Uint8Array;

  relocationName(type: number): string;
  /** Where the thread pointer would be if the TLS image itself were a thread's block. */
  threadPointer(start: number, size: number, alignment: number): number;
  /**
   * How many relocations, from this one on, belong to a GOT or TLS sequence that `relax` can
   * rewrite; 0 if it cannot.
   */
  relaxableCount(section: InputSection, index: number): number;
  /**
   * Patches the field at file offset `at` and address `place` to refer to `target` plus `addend`.
   * Returns false if that does not fit.
   */
  apply(
    image: Image,
    type: number,
    at: number,
    place: number,
    target: number,
    addend: number,
  ): boolean;
  /** Completes what `apply` put off until it had seen all of a section; false if it cannot. */
  finishSection(image: Image): boolean;
  /** Like `apply`, for the relaxing actions. */
  relax(
    image: Image,
    section: InputSection,
    index: number,
    action: Action,
    target: number,
  ): boolean;
}
