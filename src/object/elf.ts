// The numbers of the ELF format (64-bit, little-endian) that do not depend on the CPU.

export const FILE_HEADER_SIZE = 64;
export const PROGRAM_HEADER_SIZE = 56;
export const SECTION_HEADER_SIZE = 64;
export const SYMBOL_SIZE = 24;
export const RELOCATION_SIZE = 24;

export enum FileType {
  Relocatable = 1,
  Executable = 2,
  /** A shared library or a position-independent executable. */
  Dynamic = 3,
}

/** In the header of a file for RISC-V. */
export enum RiscvFlag {
  Compressed = 1,
  DoubleFloatAbi = 4,
}

export enum Machine {
  X86_64 = 62,
  AArch64 = 183,
  RiscV = 243,
  Wasm32 = 0x4157,
}

export enum SectionType {
  Null = 0,
  ProgBits = 1,
  SymbolTable = 2,
  StringTable = 3,
  Rela = 4,
  Hash = 5,
  Dynamic = 6,
  Note = 7,
  NoBits = 8,
  Rel = 9,
  DynamicSymbols = 11,
  InitArray = 14,
  FiniArray = 15,
  PreinitArray = 16,
  Group = 17,
  ExtendedIndices = 18,
  LlvmAddressSignificance = 0x6fff4c03,
  LlvmCallGraphProfile = 0x6fff4c09,
  GnuHash = 0x6ffffff6,
  VersionDefinitions = 0x6ffffffd,
  VersionNeeds = 0x6ffffffe,
  VersionIndices = 0x6fffffff,
  X86_64Unwind = 0x70000001,
  RiscVAttributes = 0x70000003,
}

/** Bits of a section's flags, held as a signed 32-bit integer. */
export enum SectionFlag {
  None = 0,
  Write = 0x1,
  Alloc = 0x2,
  Execute = 0x4,
  Merge = 0x10,
  Strings = 0x20,
  InfoLink = 0x40,
  LinkOrder = 0x80,
  Group = 0x200,
  Tls = 0x400,
  Compressed = 0x800,
  Retain = 0x200000,
  Exclude = -0x80000000,
}

/** Section indices with a special meaning, as a file stores them. */
export enum ReservedIndex {
  Lowest = 0xff00,
  Absolute = 0xfff1,
  Common = 0xfff2,
  Extended = 0xffff,
}

export const GROUP_COMDAT = 1;

export enum Binding {
  Local = 0,
  Global = 1,
  Weak = 2,
  Unique = 10,
}

export enum SymbolType {
  None = 0,
  Object = 1,
  Function = 2,
  Section = 3,
  File = 4,
  Common = 5,
  Tls = 6,
  /** A GNU indirect function: the symbol names a resolver that returns the real address. */
  Indirect = 10,
}

export enum Visibility {
  Default = 0,
  Internal = 1,
  Hidden = 2,
  Protected = 3,
}

export enum SegmentType {
  Load = 1,
  Dynamic = 2,
  Interpreter = 3,
  Note = 4,
  ProgramHeaders = 6,
  Tls = 7,
  EhFrame = 0x6474e550,
  Stack = 0x6474e551,
  Relro = 0x6474e552,
  Properties = 0x6474e553,
}

export enum SegmentFlag {
  Execute = 1,
  Write = 2,
  Read = 4,
}

export enum DynamicTag {
  Null = 0,
  Needed = 1,
  PltRelocationsSize = 2,
  PltGot = 3,
  Hash = 4,
  StringTable = 5,
  SymbolTable = 6,
  Rela = 7,
  RelaSize = 8,
  RelaEntrySize = 9,
  StringTableSize = 10,
  SymbolEntrySize = 11,
  Init = 12,
  Fini = 13,
  Soname = 14,
  Rpath = 15,
  Symbolic = 16,
  PltRelocationKind = 20,
  Debug = 21,
  TextRelocations = 22,
  PltRelocations = 23,
  InitArray = 25,
  FiniArray = 26,
  InitArraySize = 27,
  FiniArraySize = 28,
  Runpath = 29,
  Flags = 30,
  PreinitArray = 32,
  PreinitArraySize = 33,
  GnuHash = 0x6ffffef5,
  VersionIndices = 0x6ffffff0,
  RelativeCount = 0x6ffffff9,
  Flags1 = 0x6ffffffb,
  VersionDefinitions = 0x6ffffffc,
  VersionDefinitionCount = 0x6ffffffd,
  VersionNeeds = 0x6ffffffe,
  VersionNeedCount = 0x6fffffff,
}

export enum DynamicFlag {
  Origin = 0x1,
  Symbolic = 0x2,
  TextRelocations = 0x4,
  BindNow = 0x8,
  StaticTls = 0x10,
}

export enum DynamicFlag1 {
  Now = 0x1,
  Global = 0x2,
  NoDelete = 0x8,
  InitFirst = 0x20,
  NoOpen = 0x40,
  Origin = 0x80,
  Interpose = 0x400,
  NoDefaultLibraries = 0x800,
  NoDump = 0x1000,
  Pie = 0x8000000,
}

/** Entries of `.gnu.version`; the versions that a file defines or needs are numbered from 2. */
export enum VersionIndex {
  Local = 0,
  Global = 1,
  /** Marks `name@version`, as opposed to the default `name@@version`. */
  HiddenBit = 0x8000,
}

export function machineName(machine: Machine): string {
  switch (machine) {
    case Machine.X86_64:
      return "x86-64";
    case Machine.AArch64:
      return "AArch64";
    case Machine.RiscV:
      return "RISC-V";
    case Machine.Wasm32:
      return "wasm32";
    default:
      return `machine type ${machine}`;
  }
}

export function isElf(bytes: Uint8Array): boolean {
  return bytes[0] === 0x7f && bytes[1] === 0x45 && bytes[2] === 0x4c && bytes[3] === 0x46;
}

export function isDebugSection(name: string): boolean {
  return /^\.(z?debug|stab|line$|gdb_index|gnu\.debuglto_)/.test(name);
}

/** Rounds up to a multiple of `alignment`; exact beyond 32 bits, unlike a mask. */
export function alignUp(value: number, alignment: number): number {
  const excess = value % alignment;
  return excess === 0 ? value : value + alignment - excess;
}
