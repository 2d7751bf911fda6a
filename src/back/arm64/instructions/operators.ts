/** Relocation operators such as `:lo12:`, and which relocation each gives in each field. */

import { arm64RelocationTypes } from "../../../object/arm64-relocations.ts";
import { Slot } from "./operands.ts";

/** The operator of a bare symbol. */
export const NO_OPERATOR = "";

export interface OperatorUse {
  readonly type: number;
  /** The shift that the operator implies for the instruction's immediate, and its encoding. */
  readonly shift: number;
  readonly shiftBits: number;
}

/** In the name for `Slot.Offset12`, `*` stands for the bits of an access of any size. */
const USES: readonly (readonly [operator: string, slot: Slot, name: string, shift?: number])[] = [
  [NO_OPERATOR, Slot.Jump26, "JUMP26"],
  [NO_OPERATOR, Slot.Call26, "CALL26"],
  [NO_OPERATOR, Slot.Branch19, "CONDBR19"],
  [NO_OPERATOR, Slot.Branch14, "TSTBR14"],
  [NO_OPERATOR, Slot.Literal19, "LD_PREL_LO19"],
  [NO_OPERATOR, Slot.Address21, "ADR_PREL_LO21"],
  [NO_OPERATOR, Slot.Page21, "ADR_PREL_PG_HI21"],
  ["pg_hi21", Slot.Page21, "ADR_PREL_PG_HI21"],
  ["pg_hi21_nc", Slot.Page21, "ADR_PREL_PG_HI21_NC"],
  ["lo12", Slot.Add12, "ADD_ABS_LO12_NC"],
  ["lo12", Slot.Offset12, "LDST*_ABS_LO12_NC"],
  ["abs_g0", Slot.Move16, "MOVW_UABS_G0"],
  ["abs_g0_nc", Slot.Move16, "MOVW_UABS_G0_NC"],
  ["abs_g1", Slot.Move16, "MOVW_UABS_G1", 16],
  ["abs_g1_nc", Slot.Move16, "MOVW_UABS_G1_NC", 16],
  ["abs_g2", Slot.Move16, "MOVW_UABS_G2", 32],
  ["abs_g2_nc", Slot.Move16, "MOVW_UABS_G2_NC", 32],
  ["abs_g3", Slot.Move16, "MOVW_UABS_G3", 48],
  ["got", Slot.Page21, "ADR_GOT_PAGE"],
  ["got", Slot.Literal19, "GOT_LD_PREL19"],
  ["got_lo12", Slot.Offset12 + 3, "LD64_GOT_LO12_NC"],
  ["gotpage_lo15", Slot.Offset12 + 3, "LD64_GOTPAGE_LO15"],
  ["tlsgd", Slot.Page21, "TLSGD_ADR_PAGE21"],
  ["tlsgd_lo12", Slot.Add12, "TLSGD_ADD_LO12_NC"],
  ["tlsdesc", Slot.Page21, "TLSDESC_ADR_PAGE21"],
  ["tlsdesc_lo12", Slot.Add12, "TLSDESC_ADD_LO12"],
  ["tlsdesc_lo12", Slot.Offset12 + 3, "TLSDESC_LD64_LO12"],
  ["dtprel_hi12", Slot.Add12, "TLSLD_ADD_DTPREL_HI12", 12],
  ["dtprel_lo12", Slot.Add12, "TLSLD_ADD_DTPREL_LO12"],
  ["dtprel_lo12_nc", Slot.Add12, "TLSLD_ADD_DTPREL_LO12_NC"],
  ["gottprel", Slot.Page21, "TLSIE_ADR_GOTTPREL_PAGE21"],
  ["gottprel", Slot.Literal19, "TLSIE_LD_GOTTPREL_PREL19"],
  ["gottprel_lo12", Slot.Offset12 + 3, "TLSIE_LD64_GOTTPREL_LO12_NC"],
  ["tprel_hi12", Slot.Add12, "TLSLE_ADD_TPREL_HI12", 12],
  ["tprel_lo12", Slot.Add12, "TLSLE_ADD_TPREL_LO12"],
  ["tprel_lo12", Slot.Offset12, "TLSLE_LDST*_TPREL_LO12"],
  ["tprel_lo12_nc", Slot.Add12, "TLSLE_ADD_TPREL_LO12_NC"],
  ["tprel_lo12_nc", Slot.Offset12, "TLSLE_LDST*_TPREL_LO12_NC"],
  ["tprel_g0", Slot.Move16, "TLSLE_MOVW_TPREL_G0"],
  ["tprel_g0_nc", Slot.Move16, "TLSLE_MOVW_TPREL_G0_NC"],
  ["tprel_g1", Slot.Move16, "TLSLE_MOVW_TPREL_G1", 16],
  ["tprel_g1_nc", Slot.Move16, "TLSLE_MOVW_TPREL_G1_NC", 16],
  ["tprel_g2", Slot.Move16, "TLSLE_MOVW_TPREL_G2", 32],
];

/** For each operator, its uses by slot. */
export function operatorUses(): Map<string, (OperatorUse | undefined)[]> {
  const types = arm64RelocationTypes();
  const operators = new Map<string, (OperatorUse | undefined)[]>();
  for (const [operator, slot, name, shift = 0] of USES) {
    const uses = operators.get(operator) ?? [];
    operators.set(operator, uses);
    const shiftBits = slot === Slot.Add12 ? (shift / 12) << 22 : (shift / 16) << 21;
    for (let size = 0; size < (slot === Slot.Offset12 ? 5 : 1); size++) {
      const type = types.get(name.replace("*", `${8 << size}`));
      if (type === undefined) throw new Error(`no relocation is called ${name}`);
      uses[slot + size] = { type, shift, shiftBits };
    }
  }
  return operators;
}
