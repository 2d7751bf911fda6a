/** Directives that put data or padding into the current section. */
import { NOPS } from "../../back/code-buffer.ts";
import {
  type FloatFormat,
  floatFromText,
  floatInfinity,
  floatNan,
  floatNegate,
} from "../../ir/softfloat.ts";
import { SectionFlag } from "../../object/elf.ts";
import { fitsIn, type Integer, lowHalf, Operator } from "../arithmetic.ts";
import {
  type Assembly,
  type DirectiveTable,
  GapKind,
  MAX_CONTENTS,
  MAX_SPACE,
} from "../assembly.ts";
import { NO_RELOCATION } from "../cpu.ts";
import { type Expression, isInteger, NO_MODIFIER, Operation } from "../expression.ts";
import { lebSize, storeLeb, storeValue } from "../integers.ts";
import { Char, type Scanner } from "../scanner.ts";

const INTEGERS: readonly (readonly [number, string])[] = [
  [1, ".byte .dc.b"],
  [2, ".short .half .hword .value .2byte .dc.w"],
  [4, ".long .int .4byte .dc.l"],
  [8, ".quad .xword .dword .8byte .dc.a"],
  [16, ".octa"],
];

const MAX_ALIGNMENT_LOG = 28;

export class DataDirectives {
  private readonly scanner: Scanner;
  /** The bytes that patterns have filled, which take memory at once. */
  private filled = 0;

  constructor(private readonly assembly: Assembly) {
    this.scanner = assembly.scanner;
  }

  directives(): DirectiveTable {
    const { assembly } = this;
    const table: DirectiveTable = {
      ".word": () => this.integers(assembly.cpu.wordSize),
      ".ascii": () => this.strings(false),
      ".asciz": () => this.strings(true),
      ".string": () => this.strings(true),
      ".float": () => this.floats("f32", 4),
      ".single": () => this.floats("f32", 4),
      ".double": () => this.floats("f64", 8),
      ".tfloat": () => this.floats("f80", 10),
      ".uleb128": () => this.lebs(false),
      ".sleb128": () => this.lebs(true),
      ".zero": () => this.space(assembly.expressions.plain(), this.fillByte()),
      ".skip": () => this.space(assembly.expressions.plain(), this.fillByte()),
      ".space": () => this.space(assembly.expressions.plain(), this.fillByte()),
      ".nops": () => this.space(assembly.expressions.plain(), NOPS),
      ".org": () => assembly.addGap(GapKind.Origin, assembly.expressions.plain(), this.fillByte()),
      ".fill": () => this.fill(),
      ".align": () => this.align(assembly.cpu.alignsInBytes),
      ".balign": () => this.align(true),
      ".p2align": () => this.align(false),
    };
    for (const [size, names] of INTEGERS) {
      for (const name of names.split(" ")) table[name] = () => this.integers(size);
    }
    return table;
  }

  private integers(size: number): void {
    const { assembly, scanner } = this;
    const { expressions, code } = assembly;
    if (scanner.atEnd()) return;
    do {
      const expression = expressions.withModifier();
      if (isInteger(expression) && expressions.modifier === NO_MODIFIER) {
        if (!fitsIn(expression, size)) assembly.warn(`${expression} is cut to ${size * 8} bits`);
        this.constant(expression, size);
        continue;
      }
      const type = assembly.cpu.dataRelocation(size, expressions.modifier);
      if (type === NO_RELOCATION) scanner.fail(`no such relocation exists for ${size * 8} bits`);
      code.relocate(type, assembly.refer(expression), 0);
      code.integer(0, size);
    } while (scanner.accept(Char.Comma));
  }

  private constant(value: Integer, size: number): void {
    const code = this.assembly.code;
    code.reserve(size);
    storeValue(code.bytes, code.length, value, size);
    code.length += size;
  }

  private strings(endInZero: boolean): void {
    const { scanner } = this;
    const code = this.assembly.code;
    if (scanner.atEnd()) return;
    do {
      do scanner.stringInto(code);
      while (scanner.peek() === Char.Quote);
      if (endInZero) code.byte(0);
    } while (scanner.accept(Char.Comma));
  }

  private floats(format: FloatFormat, size: number): void {
    const scanner = this.scanner;
    do {
      const written = scanner.looseWord();
      const [, sign, text] = /^(?:0[fd])?([-+]?)(.*)$/s.exec(written.toLowerCase()) ?? [];
      let bits: bigint | null;
      if (text === "inf" || text === "infinity") bits = floatInfinity(format);
      else bits = text === "nan" ? floatNan(format, -1n) : floatFromText(format, text);
      if (bits === null) this.scanner.fail(`'${written}' is not a floating-point number`);
      this.constant(sign === "-" ? floatNegate(format, bits) : bits, size);
    } while (scanner.accept(Char.Comma));
  }

  private lebs(isSigned: boolean): void {
    const { assembly } = this;
    const code = assembly.code;
    do {
      const expression = assembly.expressions.plain();
      if (isInteger(expression)) {
        const size = lebSize(expression, isSigned);
        code.reserve(size);
        storeLeb(code.bytes, code.length, expression, isSigned, size);
        code.length += size;
      } else {
        assembly.addGap(isSigned ? GapKind.SignedLeb : GapKind.UnsignedLeb, expression, 0);
      }
    } while (this.scanner.accept(Char.Comma));
  }

  private fillByte(): number {
    return this.scanner.accept(Char.Comma)
      ? lowHalf(this.assembly.expressions.constant()) & 0xff
      : 0;
  }

  private space(size: Expression, fill: number): void {
    const { assembly } = this;
    if (!isInteger(size)) assembly.addGap(GapKind.Space, size, fill);
    else if (size > MAX_SPACE) this.scanner.fail(`the size ${size} is too large`);
    else if (size < 0) assembly.warn(`the negative size ${size} is ignored`);
    else assembly.code.run(Number(size), fill);
  }

  // .fill count [, size [, value]]
  private fill(): void {
    const { assembly, scanner } = this;
    const expressions = assembly.expressions;
    const count = expressions.plain();
    const size = scanner.accept(Char.Comma) ? expressions.constantIn(0, 8, "the size") : 1;
    // Only the low half of the value counts, as it always has.
    const value = scanner.accept(Char.Comma) ? lowHalf(expressions.constant()) >>> 0 : 0;
    if (size <= 1 || value === 0) {
      const total = isInteger(count)
        ? Number(count) * size
        : new Operation(Operator.Multiply, count, size);
      this.space(total, value & 0xff);
      return;
    }
    if (!isInteger(count)) this.scanner.fail("the count of a wide pattern must be known here");
    this.filled += Math.max(Number(count), 0) * size;
    if (this.filled > MAX_CONTENTS / 4) scanner.abandon("patterns may fill at most 256 MiB");
    for (let index = 0; index < count; index++) this.constant(value, size);
  }

  // .balign boundary [, [fill] [, limit]]
  private align(isInBytes: boolean): void {
    const { assembly, scanner } = this;
    const expressions = assembly.expressions;
    const alignment = isInBytes
      ? parseAlignment(assembly)
      : 2 ** expressions.constantIn(0, MAX_ALIGNMENT_LOG, "the alignment");
    const isCode = (assembly.subsection.section.flags & SectionFlag.Execute) !== 0;
    let fill = isCode ? NOPS : 0;
    let limit = 0;
    if (scanner.accept(Char.Comma)) {
      if (scanner.peek() !== Char.Comma && !scanner.atEnd()) {
        fill = lowHalf(expressions.constant()) & 0xff;
        if (isCode && fill === assembly.cpu.nopByte) fill = NOPS;
      }
      if (scanner.accept(Char.Comma)) limit = expressions.constantIn(0, MAX_CONTENTS, "the limit");
    }
    if (alignment > 1) assembly.code.alignCode(alignment, limit || alignment, fill);
  }
}

/** An alignment in bytes. */
export function parseAlignment(assembly: Assembly): number {
  const alignment = assembly.expressions.constantIn(0, 2 ** MAX_ALIGNMENT_LOG, "the alignment");
  if ((alignment & (alignment - 1)) !== 0) {
    assembly.scanner.fail(`the alignment ${alignment} is not a power of two`);
  }
  return alignment || 1;
}
