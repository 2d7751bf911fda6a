/** The state of selection for RISC-V, and the appending of single instructions. */

import type { Value } from "../../../ir/ids.ts";
import { Extension, type Parameter } from "../../../ir/signature.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { type Register, RegisterClass } from "../../machine/registers.ts";
import type { Cursor, Recipe } from "../../recipes/cursor.ts";
import { RecipeSelection, ZERO } from "../../recipes/selection.ts";
import { isFloatClass } from "../../select/selection.ts";
import { type Emitter, isImmediate } from "../emit/emitter.ts";
import { ZERO as ZERO_REGISTER } from "../instructions/registers.ts";
import { UpperBits } from "./upper-bits.ts";

const SYMMETRIC = new Set(["add", "addw", "and", "or", "xor"]);
const ORDERED = new Set(["sub", "subw", "addi", "addiw", "andi", "slli", "srli", "srai"]);

/** These instructions can be compressed if the result replaces the first operand. */
function tieFor(name: string, first: VirtualRegister): Constraint {
  if (first === ZERO) return Constraint.Register;
  if (SYMMETRIC.has(name)) return Constraint.LooselyTied | Constraint.Commutative;
  return ORDERED.has(name) ? Constraint.LooselyTied : Constraint.Register;
}

/** Where an operand that may be `ZERO` ended up. */
export function located(cursor: Cursor<Emitter>, register: VirtualRegister): Register {
  return register === ZERO ? ZERO_REGISTER : cursor.register();
}

/** The methods named for a shape of instruction append one, and return its result. */
export class Selector extends RecipeSelection<Emitter> {
  readonly upperBits = new UpperBits(this.fn);
  /** For a word that was loaded with `lwu` and then sign-extended: what the load gave. */
  readonly unsignedLoads = new Map<Value, VirtualRegister>();
  /** By block, pointer and distance. */
  readonly movedPointers = new Map<string, VirtualRegister>();

  protected recipeForNumber(value: Value): Recipe<Emitter> {
    const { fn } = this;
    const [type, low, high] = [fn.type(value), fn.low(value), fn.high(value)];
    if (isFloatClass(type))
      return (out, cursor) => out.floatConstant(type, cursor.register(), low, high);
    return (out, cursor) => out.constant(cursor.register(), low, high);
  }

  override widened(value: Value, { extension }: Parameter): VirtualRegister {
    return extension === Extension.None || extension === Extension.Chain
      ? this.register(value)
      : this.extended(value, extension === Extension.Sign);
  }

  override reinterpret(register: VirtualRegister, type: Type): VirtualRegister {
    const isNarrowed =
      type === Type.I32 && this.code.registerClass(register) === RegisterClass.Integer;
    return isNarrowed ? this.unary("addiw", register, 0) : super.reinterpret(register, type);
  }

  /** `name result, left, right`, and then a rounding mode if the instruction has one. */
  binary(
    name: string,
    left: VirtualRegister,
    right: VirtualRegister,
    result = this.newRegister(Type.I64),
    mode = 0,
  ): VirtualRegister {
    const { code } = this;
    this.append(
      (out, cursor) =>
        out.emit(name, cursor.register(), located(cursor, left), located(cursor, right), mode),
      InstructionFlag.Removable,
    );
    code.define(result, tieFor(name, left));
    if (left !== ZERO) code.use(left);
    if (right !== ZERO) code.use(right);
    return result;
  }

  /** `name result, source, number`, where the number is an immediate or a rounding mode. */
  unary(
    name: string,
    source: VirtualRegister,
    number: number,
    result = this.newRegister(Type.I64),
  ): VirtualRegister {
    const { code } = this;
    const isShort = name.startsWith("s") || (number >= -32 && number < 32);
    this.append(
      (out, cursor) => out.emit(name, cursor.register(), located(cursor, source), number),
      InstructionFlag.Removable,
    );
    code.define(result, isShort ? tieFor(name, source) : Constraint.Register);
    if (source !== ZERO) code.use(source);
    return result;
  }

  /** Moves the register's low bits to its top, and then down by `count`. */
  field(
    source: VirtualRegister,
    width: number,
    count: number,
    isSigned: boolean,
    result?: VirtualRegister,
  ): VirtualRegister {
    return this.unary(
      isSigned ? "srai" : "srli",
      this.unary("slli", source, 64 - width),
      count,
      result,
    );
  }

  number(value: number): VirtualRegister {
    return value === 0 ? ZERO : this.register(this.fn.integer(Type.I64, value));
  }

  isImmediate(value: Value): boolean {
    return this.fn.isSmallInteger(value) && isImmediate(this.fn.low(value));
  }

  /** A register with the integer extended to 64 bits. */
  extended(value: Value, isSigned: boolean): VirtualRegister {
    const { fn } = this;
    if (this.upperBits.isExtended(value, isSigned)) return this.register(value);
    const loaded = isSigned ? undefined : this.unsignedLoads.get(value);
    if (loaded !== undefined) return loaded;
    const width = bitWidth(fn.type(value));
    if (fn.isSmallInteger(value)) return this.number(fn.low(value) + 2 ** width);
    const source = this.register(value);
    if (width === 32 && isSigned) return this.unary("addiw", source, 0);
    if (width === 8 && !isSigned) return this.unary("andi", source, 0xff);
    return this.field(source, width, 64 - width, isSigned);
  }
}
