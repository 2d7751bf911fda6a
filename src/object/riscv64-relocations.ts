/** The relocation types of the RISC-V psABI. */
export enum Riscv64Relocation {
  None = 0,
  Abs32 = 1,
  Abs64 = 2,
  Relative = 3,
  Copy = 4,
  JumpSlot = 5,
  DtpMod64 = 7,
  DtpRel32 = 8,
  DtpRel64 = 9,
  TpRel64 = 11,
  TlsDesc = 12,
  Branch = 16,
  Jal = 17,
  Call = 18,
  /** An `auipc` and the `jalr` after it. */
  CallPlt = 19,
  GotHi20 = 20,
  TlsGotHi20 = 21,
  TlsGdHi20 = 22,
  PcRelHi20 = 23,
  /** The symbol is a label on the `auipc` that has the high part, and not the target itself. */
  PcRelLo12I = 24,
  PcRelLo12S = 25,
  Hi20 = 26,
  Lo12I = 27,
  Lo12S = 28,
  TpRelHi20 = 29,
  TpRelLo12I = 30,
  TpRelLo12S = 31,
  TpRelAdd = 32,
  Add8 = 33,
  Add16 = 34,
  Add32 = 35,
  Add64 = 36,
  Sub8 = 37,
  Sub16 = 38,
  Sub32 = 39,
  Sub64 = 40,
  Align = 43,
  RvcBranch = 44,
  RvcJump = 45,
  Relax = 51,
  Sub6 = 52,
  Set6 = 53,
  Set8 = 54,
  Set16 = 55,
  Set32 = 56,
  PcRel32 = 57,
  IRelative = 58,
  Plt32 = 59,
  SetUleb128 = 60,
  SubUleb128 = 61,
  TlsDescHi20 = 62,
  TlsDescLoadLo12 = 63,
  TlsDescAddLo12 = 64,
  TlsDescCall = 65,
}

const NAMES =
  "NONE 32 64 RELATIVE COPY JUMP_SLOT TLS_DTPMOD32 TLS_DTPMOD64 TLS_DTPREL32 TLS_DTPREL64 " +
  "TLS_TPREL32 TLS_TPREL64 TLSDESC - - - BRANCH JAL CALL CALL_PLT GOT_HI20 TLS_GOT_HI20 " +
  "TLS_GD_HI20 PCREL_HI20 PCREL_LO12_I PCREL_LO12_S HI20 LO12_I LO12_S TPREL_HI20 TPREL_LO12_I " +
  "TPREL_LO12_S TPREL_ADD ADD8 ADD16 ADD32 ADD64 SUB8 SUB16 SUB32 SUB64 GOT32_PCREL - ALIGN " +
  "RVC_BRANCH RVC_JUMP RVC_LUI - - - - RELAX SUB6 SET6 SET8 SET16 SET32 32_PCREL IRELATIVE PLT32 " +
  "SET_ULEB128 SUB_ULEB128 TLSDESC_HI20 TLSDESC_LOAD_LO12 TLSDESC_ADD_LO12 TLSDESC_CALL";

/** The psABI's name for a type, such as `R_RISCV_CALL_PLT`. */
export function riscv64RelocationName(type: number): string {
  const name = NAMES.split(" ")[type] ?? "-";
  return name === "-" ? `unknown type ${type}` : `R_RISCV_${name}`;
}
