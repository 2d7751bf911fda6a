/** Parses the operands of AT&T syntax into the encoder's. */
import {
  Fit,
  Modifier,
  NO_REGISTER,
  NO_SYMBOL,
  type Operand,
  type Operands,
  RegisterClass,
  RIP,
  Token,
} from "../../back/x64/instructions/operands.ts";
import { registerName } from "../../back/x64/instructions/registers.ts";
import { highHalf, type Integer, lowHalf, wrap } from "../arithmetic.ts";
import type { Assembly } from "../assembly.ts";
import { type Expression, isInteger, NO_MODIFIER } from "../expression.ts";
import type { Name } from "../names.ts";
import { Char, isDigit, isNameByte, type Scanner } from "../scanner.ts";
import { NOT_A_REGISTER } from "../symbols.ts";

/** Stand for %rip and %eip until the address is complete. */
export const RIP_REGISTER = Token.None + 1;
const EIP_REGISTER = Token.None + 2;
const DX = RegisterClass.Word + 2;

function registersByName(): Map<string, number> {
  const registers = new Map([
    ["st", RegisterClass.X87],
    ["rip", RIP_REGISTER],
    ["eip", EIP_REGISTER],
  ]);
  for (let register = RegisterClass.Xmm; register < Token.Memory; register++) {
    registers.set(registerName(register), register);
  }
  for (let number = 0; number < 16; number++)
    registers.set(`dr${number}`, RegisterClass.Debug + number);
  registers.delete("");
  return registers;
}

export function classOf(register: number): RegisterClass {
  return register & ~15;
}

export class OperandParser {
  // What the operands of the current instruction said, beyond what the encoder holds.
  isIndirect = false;
  usesShortAddress = false;
  hasImmediate = false;
  /** The first immediate, if it is a constant. */
  immediate: Integer | undefined = undefined;
  /** The displacement or branch target, and whether it stood alone. */
  address: Expression = 0;
  addressModifier = Modifier.None;
  isBareAddress = false;

  private readonly scanner: Scanner;
  private readonly registers = registersByName();

  constructor(
    private readonly assembly: Assembly,
    private readonly out: Operands,
  ) {
    this.scanner = assembly.scanner;
  }

  beginInstruction(): void {
    this.isIndirect = false;
    this.usesShortAddress = false;
    this.hasImmediate = false;
    this.immediate = undefined;
    this.isBareAddress = false;
    this.out.segment = NO_REGISTER;
  }

  // operand = ["*"] (register | "$" expression | [register ":"] memory)
  operand(): Operand {
    const scanner = this.scanner;
    if (scanner.accept(Char.Dollar)) return this.immediateOperand();
    if (scanner.accept(Char.Star)) this.isIndirect = true;
    const register = this.register();
    if (register === NOT_A_REGISTER) return this.memory();
    if (register >= RIP_REGISTER) scanner.fail("%rip can only be the base of an address");
    if (classOf(register) !== RegisterClass.Segment || !scanner.accept(Char.Colon)) return register;
    if (scanner.accept(Char.Star)) this.isIndirect = true;
    this.memory();
    this.isBareAddress = false;
    return this.out.inSegment(register, Token.Memory);
  }

  /** Takes `%name`, or a symbol that was set to a register. */
  register(): number {
    const scanner = this.scanner;
    const next = scanner.peek();
    const start = scanner.at;
    if (next !== Char.Percent) {
      if (!this.assembly.symbols.hasRegisters || !isNameByte(next) || isDigit(next))
        return NOT_A_REGISTER;
      const register = scanner.word().symbol?.register ?? NOT_A_REGISTER;
      if (register === NOT_A_REGISTER) scanner.at = start;
      return register;
    }
    scanner.at++;
    scanner.peek();
    const name = scanner.word();
    if (name.register === NOT_A_REGISTER) name.register = this.registerNamed(name);
    if (name.register === NOT_A_REGISTER)
      scanner.fail(`the register '%${name.text}' is unknown or not supported`, start);
    if (name.register !== RegisterClass.X87 || !scanner.accept(Char.Open)) return name.register;
    const number = this.assembly.expressions.constantIn(0, 7, "the register's number");
    scanner.expect(Char.Close);
    return RegisterClass.X87 + number;
  }

  registerNamed(name: Name): number {
    return this.registers.get(name.text.toLowerCase()) ?? NOT_A_REGISTER;
  }

  private immediateOperand(): Operand {
    const { assembly, out } = this;
    const expressions = assembly.expressions;
    if (this.hasImmediate) {
      out.secondImmediate = expressions.constantIn(-128, 255, "the second immediate");
      return Token.SecondImmediate;
    }
    this.hasImmediate = true;
    const expression = expressions.withModifier();
    if (!isInteger(expression) || expressions.modifier !== NO_MODIFIER) {
      return out.symbolImmediate(assembly.refer(expression), expressions.modifier, 0);
    }
    this.immediate = wrap(expression);
    return out.wideImmediate(lowHalf(expression), highHalf(expression));
  }

  // memory = expression | [expression] "(" [register] ["," [register] ["," [scale]]] ")"
  private memory(): Operand {
    const { assembly, scanner, out } = this;
    this.address = 0;
    this.addressModifier = Modifier.None;
    if (!this.isAtRegisterList()) {
      this.address = assembly.expressions.withModifier();
      this.addressModifier = assembly.expressions.modifier;
    }
    out.memory(NO_REGISTER, 0);
    this.isBareAddress = !scanner.accept(Char.Open);
    if (this.isBareAddress) return Token.Memory;
    const base = this.register();
    let index = NOT_A_REGISTER;
    if (scanner.accept(Char.Comma)) {
      index = this.register();
      const hasScale = index === NOT_A_REGISTER || scanner.accept(Char.Comma);
      if (hasScale && scanner.peek() !== Char.Close) out.scale = this.scale();
    }
    scanner.expect(Char.Close);
    // A port, as in `in (%dx), %al`.
    if (base === DX && index === NOT_A_REGISTER && this.address === 0) return DX;
    if (base !== NOT_A_REGISTER) this.setBase(base);
    if (index !== NOT_A_REGISTER) this.setIndex(index, base);
    return Token.Memory;
  }

  /** Tells `(%rax)` from `(1 + 2)`. */
  private isAtRegisterList(): boolean {
    const scanner = this.scanner;
    const start = scanner.at;
    if (!scanner.accept(Char.Open)) return false;
    const next = scanner.peek();
    const isList =
      next === Char.Percent || next === Char.Comma || this.register() !== NOT_A_REGISTER;
    scanner.at = start;
    return isList;
  }

  private scale(): number {
    const scale = this.assembly.expressions.constant();
    if (scale !== 1 && scale !== 2 && scale !== 4 && scale !== 8) {
      this.scanner.fail("the scale must be 1, 2, 4 or 8");
    }
    return scale;
  }

  private setBase(base: number): void {
    const registers = classOf(base);
    const isRelative = base >= RIP_REGISTER;
    if (!isRelative && registers !== RegisterClass.Quad && registers !== RegisterClass.Long) {
      this.scanner.fail(`'%${registerName(base)}' cannot be the base of an address`);
    }
    this.usesShortAddress = registers === RegisterClass.Long || base === EIP_REGISTER;
    this.out.base = isRelative ? RIP : base & 15;
  }

  private setIndex(index: number, base: number): void {
    const out = this.out;
    const registers = classOf(index);
    let isValid = base < RIP_REGISTER;
    if (registers === RegisterClass.Xmm || registers === RegisterClass.Ymm) {
      out.fits[Token.Memory] = registers === RegisterClass.Xmm ? Fit.XmmIndexed : Fit.YmmIndexed;
    } else {
      isValid &&= registers === RegisterClass.Quad || registers === RegisterClass.Long;
      isValid &&= (index & 15) !== 4 && (base === NOT_A_REGISTER || classOf(base) === registers);
      this.usesShortAddress = registers === RegisterClass.Long;
    }
    if (!isValid) this.scanner.fail("this register cannot be the index of this address");
    out.index = index & 15;
  }

  /** Hands the displacement to the encoder. `isTruncated` if only its low half matters. */
  finishAddress(isTruncated: boolean): void {
    const { address, out } = this;
    if (!isInteger(address) || this.addressModifier !== Modifier.None) {
      out.symbol = this.assembly.refer(address);
      out.modifier = this.addressModifier;
      return;
    }
    out.symbol = NO_SYMBOL;
    out.displacement = lowHalf(address);
    if (!isTruncated && out.displacement !== wrap(address)) {
      this.scanner.fail(`the displacement ${address} does not fit in 32 signed bits`);
    }
  }
}
