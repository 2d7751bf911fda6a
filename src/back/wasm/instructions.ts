/**
 * The instruction table: mnemonics in the order of their opcodes. The printer reads it one way,
 * and the selector the other: an IR operation is the instruction named by its type and its stem,
 * and WebAssembly has the operation exactly if there is such an instruction.
 */
import { Op } from "../../ir/ops.ts";
import { TYPE_NAMES, Type } from "../../ir/types.ts";
import { Opcode } from "../../object/wasm.ts";

const INTEGER_ORDER = "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u";
const FLOAT_ORDER = "eq ne lt gt le ge";
const INTEGER_ARITHMETIC =
  "clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr";
const FLOAT_ARITHMETIC = "abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign";
const TRUNCATIONS = "trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u";
const CONVERSIONS = "convert_i32_s convert_i32_u convert_i64_s convert_i64_u";
const LANE_ARITHMETIC = "shl shr_s shr_u add - - sub";

/** The first opcode, the type, and the names; `-` skips an opcode. */
const ROWS: readonly (readonly [number, string, string])[] = [
  [0x00, "", "unreachable nop block loop if else try catch throw - - end br br_if br_table"],
  [0x0f, "", "return call call_indirect return_call return_call_indirect"],
  [0x1a, "", "drop select - - - - local.get local.set local.tee global.get global.set"],
  [0x28, "", "i32.load i64.load f32.load f64.load"],
  [0x2c, "i32", "load8_s load8_u load16_s load16_u"],
  [0x36, "", "i32.store i64.store f32.store f64.store i32.store8 i32.store16"],
  [0x3f, "", "memory.size memory.grow i32.const i64.const f32.const f64.const"],
  [0x45, "i32", `eqz ${INTEGER_ORDER}`],
  [0x50, "i64", `eqz ${INTEGER_ORDER}`],
  [0x5b, "f32", FLOAT_ORDER],
  [0x61, "f64", FLOAT_ORDER],
  [0x67, "i32", INTEGER_ARITHMETIC],
  [0x79, "i64", INTEGER_ARITHMETIC],
  [0x8b, "f32", FLOAT_ARITHMETIC],
  [0x99, "f64", FLOAT_ARITHMETIC],
  [0xa7, "", "i32.wrap_i64 - - - - i64.extend_i32_s i64.extend_i32_u"],
  [0xb2, "f32", `${CONVERSIONS} demote_f64`],
  [0xb7, "f64", `${CONVERSIONS} promote_f32`],
  [0xbc, "", "i32.reinterpret_f32 i64.reinterpret_f64 f32.reinterpret_i32 f64.reinterpret_i64"],
  [0xc0, "i32", "extend8_s extend16_s"],
  [0xfc00, "i32", TRUNCATIONS],
  [0xfc04, "i64", TRUNCATIONS],
  [0xfc0a, "memory", "copy fill"],
  [0xfd00, "v128", "load - - - - - - - - - - store const"],
  [0xfd0d, "i8x16", "shuffle - splat"],
  [0xfd10, "", "i16x8.splat i32x4.splat i64x2.splat f32x4.splat f64x2.splat"],
  [0xfd16, "i8x16", "extract_lane_u replace_lane"],
  [0xfd19, "i16x8", "extract_lane_u replace_lane"],
  [0xfd1b, "i32x4", "extract_lane replace_lane"],
  [0xfd1d, "i64x2", "extract_lane replace_lane"],
  [0xfd1f, "f32x4", "extract_lane replace_lane"],
  [0xfd21, "f64x2", "extract_lane replace_lane"],
  [0xfd23, "i8x16", INTEGER_ORDER],
  [0xfd2d, "i16x8", INTEGER_ORDER],
  [0xfd37, "i32x4", INTEGER_ORDER],
  [0xfd41, "f32x4", FLOAT_ORDER],
  [0xfd47, "f64x2", FLOAT_ORDER],
  [0xfd4d, "v128", "not and - or xor"],
  [0xfd61, "i8x16", `neg popcnt - - - - - - - - ${LANE_ARITHMETIC}`],
  [0xfd81, "i16x8", `neg - - - - - - - - - ${LANE_ARITHMETIC} - - - mul`],
  [0xfda1, "i32x4", `neg - - - - - - - - - ${LANE_ARITHMETIC} - - - mul`],
  [0xfdc1, "i64x2", `neg - - - - - - - - - ${LANE_ARITHMETIC} - - - mul eq ne lt_s gt_s le_s ge_s`],
  [0xfde0, "f32x4", "abs neg - sqrt add sub mul div"],
  [0xfdec, "f64x2", "abs neg - sqrt add sub mul div"],
  [0xfdf8, "i32x4", "trunc_sat_f32x4_s trunc_sat_f32x4_u"],
  [0xfdfa, "f32x4", "convert_i32x4_s convert_i32x4_u"],
];

/** `*` stands for the operand's type, and the instruction is then named by its result's. */
const STEMS: Readonly<Partial<Record<Op, string>>> = {
  [Op.Add]: "add",
  [Op.Sub]: "sub",
  [Op.Mul]: "mul",
  [Op.SDiv]: "div_s",
  [Op.UDiv]: "div_u",
  [Op.SRem]: "rem_s",
  [Op.URem]: "rem_u",
  [Op.And]: "and",
  [Op.Or]: "or",
  [Op.Xor]: "xor",
  [Op.Shl]: "shl",
  [Op.LShr]: "shr_u",
  [Op.AShr]: "shr_s",
  [Op.RotateLeft]: "rotl",
  [Op.Neg]: "neg",
  [Op.Not]: "not",
  [Op.LeadingZeros]: "clz",
  [Op.TrailingZeros]: "ctz",
  [Op.PopCount]: "popcnt",
  [Op.PtrAdd]: "add",
  [Op.FAdd]: "add",
  [Op.FSub]: "sub",
  [Op.FMul]: "mul",
  [Op.FDiv]: "div",
  [Op.FNeg]: "neg",
  [Op.FAbs]: "abs",
  [Op.FSqrt]: "sqrt",
  [Op.Eq]: "eq",
  [Op.Ne]: "ne",
  [Op.SLt]: "lt_s",
  [Op.SGe]: "ge_s",
  [Op.SGt]: "gt_s",
  [Op.SLe]: "le_s",
  [Op.ULt]: "lt_u",
  [Op.UGe]: "ge_u",
  [Op.UGt]: "gt_u",
  [Op.ULe]: "le_u",
  [Op.FEq]: "eq",
  [Op.FNe]: "ne",
  [Op.FLt]: "lt",
  [Op.FGe]: "ge",
  [Op.FGt]: "gt",
  [Op.FLe]: "le",
  [Op.SignedToFloat]: "convert_*_s",
  [Op.UnsignedToFloat]: "convert_*_u",
  [Op.FloatToSigned]: "trunc_sat_*_s",
  [Op.FloatToUnsigned]: "trunc_sat_*_u",
  [Op.Bitcast]: "reinterpret_*",
  [Op.Splat]: "splat",
  [Op.ExtractLane]: "extract_lane",
  [Op.InsertLane]: "replace_lane",
};

export const NO_OPCODE = -1;
const TYPE_BITS = 5;

export class InstructionTable {
  readonly mnemonics = new Map<number, string>();
  private readonly opcodes = new Map<string, number>();
  /** What `find` has answered, by operation and types. */
  private readonly found = new Map<number, number>();

  constructor() {
    for (const [first, type, names] of ROWS) {
      names.split(" ").forEach((name, index) => {
        if (name === "-") return;
        const mnemonic = type === "" ? name : `${type}.${name}`;
        this.mnemonics.set(first + index, mnemonic);
        this.opcodes.set(mnemonic, first + index);
      });
    }
  }

  named(mnemonic: string): number {
    return this.opcodes.get(mnemonic) ?? NO_OPCODE;
  }

  /** The instruction for an operation whose first operand is a `source`, or `NO_OPCODE`. */
  find(op: Op, source: Type, result = source): number {
    const key = (((op << TYPE_BITS) | source) << TYPE_BITS) | result;
    let opcode = this.found.get(key);
    if (opcode === undefined) {
      opcode = this.search(op, source, result);
      this.found.set(key, opcode);
    }
    return opcode;
  }

  private search(op: Op, source: Type, result: Type): number {
    const stem = STEMS[op] ?? "";
    const owner = stem.includes("*") || op === Op.Splat ? result : source;
    const name = `${typeName(owner)}.${stem.replace("*", typeName(source))}`;
    const bitwise = source >= Type.I8x16 ? this.opcodes.get(`v128.${stem}`) : undefined;
    const unsigned = op === Op.ExtractLane ? this.opcodes.get(`${name}_u`) : undefined;
    return bitwise ?? unsigned ?? this.named(name);
  }
}

/** Pointers and narrow integers are held in an `i32`. */
export function typeName(type: Type): string {
  return TYPE_NAMES[type === Type.Ptr || type < Type.I32 ? Type.I32 : type];
}

/** Whether it is a load or a store. */
export function isAccess(opcode: number): boolean {
  if (opcode > 0xff) return opcode === Opcode.V128Load || opcode === Opcode.V128Store;
  return opcode >= Opcode.I32Load && opcode < Opcode.MemorySize;
}

/** How many times an instruction names the memory, each with a zero byte. */
export function memoryIndexCount(opcode: number): number {
  if (opcode === Opcode.MemoryCopy) return 2;
  const isWhole = opcode === Opcode.MemorySize || opcode === Opcode.MemoryGrow;
  return isWhole || opcode === Opcode.MemoryFill ? 1 : 0;
}
