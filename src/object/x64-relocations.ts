/** The relocation types of the x86-64 psABI. */
export enum X64Relocation {
  None = 0,
  Abs64 = 1,
  Pc32 = 2,
  Got32 = 3,
  Plt32 = 4,
  Copy = 5,
  GlobDat = 6,
  JumpSlot = 7,
  Relative = 8,
  GotPcRel = 9,
  Abs32 = 10,
  Abs32S = 11,
  Abs16 = 12,
  Pc16 = 13,
  Abs8 = 14,
  Pc8 = 15,
  DtpMod64 = 16,
  DtpOff64 = 17,
  TpOff64 = 18,
  TlsGd = 19,
  TlsLd = 20,
  DtpOff32 = 21,
  GotTpOff = 22,
  TpOff32 = 23,
  Pc64 = 24,
  GotOff64 = 25,
  GotPc32 = 26,
  Got64 = 27,
  GotPcRel64 = 28,
  GotPc64 = 29,
  GotPlt64 = 30,
  PltOff64 = 31,
  Size32 = 32,
  Size64 = 33,
  GotPc32TlsDesc = 34,
  TlsDescCall = 35,
  TlsDesc = 36,
  IRelative = 37,
  /** Like GotPcRel, on an instruction without a REX prefix that the linker may rewrite. */
  GotPcRelX = 41,
  RexGotPcRelX = 42,
}

const NAMES =
  "NONE 64 PC32 GOT32 PLT32 COPY GLOB_DAT JUMP_SLOT RELATIVE GOTPCREL 32 32S 16 PC16 8 PC8 " +
  "DTPMOD64 DTPOFF64 TPOFF64 TLSGD TLSLD DTPOFF32 GOTTPOFF TPOFF32 PC64 GOTOFF64 GOTPC32 GOT64 " +
  "GOTPCREL64 GOTPC64 GOTPLT64 PLTOFF64 SIZE32 SIZE64 GOTPC32_TLSDESC TLSDESC_CALL TLSDESC " +
  "IRELATIVE RELATIVE64 PC32_BND PLT32_BND GOTPCRELX REX_GOTPCRELX";

/** The psABI's name for a type, such as `R_X86_64_PC32`. */
export function x64RelocationName(type: number): string {
  const name = NAMES.split(" ")[type];
  return name === undefined ? `unknown type ${type}` : `R_X86_64_${name}`;
}
