/** The `.cfi_` directives, from which `.eh_frame` is made. */
import {
  type EncodedPointer,
  encodedPointerSize,
  FRAME_DIRECTIVES,
  FrameOp,
  FrameProgram,
  FrameTraits,
  UnwindTable,
} from "../../back/unwind.ts";
import { SectionFlag } from "../../object/elf.ts";
import type { Assembly, DirectiveTable } from "../assembly.ts";
import { Char, type Scanner } from "../scanner.ts";
import type { Subsection } from "../sections.ts";
import { type AsmSymbol, NOT_A_REGISTER } from "../symbols.ts";

const OMITTED = 0xff;
const MAX_OFFSET = 2 ** 31 - 1;

class Procedure {
  end = 0;
  traits: FrameTraits | undefined = undefined;

  constructor(
    readonly start: AsmSymbol,
    readonly subsection: Subsection,
    readonly program: FrameProgram,
  ) {}
}

export class FrameDirectives {
  private readonly scanner: Scanner;
  private readonly procedures: Procedure[] = [];
  /** By section: a function's cold part may begin while the function is still open. */
  private readonly open = new Map<Subsection, Procedure>();
  /** The CFA's offset, which the relative directives count from, and those remembered. */
  private frameOffset = 0;
  private rememberedOffsets: number[] = [];

  constructor(private readonly assembly: Assembly) {
    this.scanner = assembly.scanner;
  }

  directives(): DirectiveTable {
    const table: DirectiveTable = {};
    FRAME_DIRECTIVES.forEach(([name, takesRegister, takesOffset], op) => {
      table[name] = () => this.change(op, takesRegister, takesOffset);
    });
    for (const [name, opcode] of Object.entries(this.assembly.cpu.frameOpcodes ?? {})) {
      table[name] = () => this.add(FrameOp.Escape, 0, opcode);
    }
    return {
      ...table,
      ".cfi_startproc": () => this.start(),
      ".cfi_endproc": () => this.end(),
      ".cfi_adjust_cfa_offset": () =>
        this.add(FrameOp.DefCfaOffset, 0, this.frameOffset + this.offset()),
      ".cfi_rel_offset": () => {
        const register = this.register();
        this.scanner.expect(Char.Comma);
        this.add(FrameOp.Offset, register, this.offset() - this.frameOffset);
      },
      ".cfi_personality": () => {
        this.traits().personality = this.pointer();
      },
      ".cfi_lsda": () => {
        this.traits().languageData = this.pointer();
      },
      ".cfi_signal_frame": () => {
        this.traits().isSignalFrame = true;
      },
      ".cfi_return_column": () => {
        this.traits().returnRegister = this.register();
      },
      // Debuggers read `.eh_frame` as well as they do `.debug_frame`.
      ".cfi_sections": () => this.scanner.skipStatement(),
    };
  }

  checkClosed(): void {
    for (const { start } of this.open.values()) {
      this.assembly.diagnostics.error(start.position, "no .cfi_endproc follows");
    }
  }

  /** Call after layout. */
  emitTable(): void {
    const { assembly } = this;
    if (this.procedures.length === 0) return;
    const table = new UnwindTable(assembly.cpu.unwind);
    for (const { start, end, subsection, program, traits } of this.procedures) {
      const code = subsection.code;
      const offset = code.offsetOf(start.label);
      const reference = assembly.refer(start, start.position);
      table.addFunction(
        reference,
        0,
        code.offsetOf(end) - offset,
        program.finish(code, offset),
        traits,
      );
    }
    const section = assembly.sections.named(".eh_frame");
    section.flags |= SectionFlag.Alloc;
    section.alignment = Math.max(section.alignment, 8);
    assembly.sections.subsection(section).code.appendRelocated(table.finish(), table.relocations);
  }

  private start(): void {
    const { assembly, scanner } = this;
    const { subsection, cpu } = assembly;
    if (this.open.has(subsection)) scanner.fail("the previous .cfi_startproc is still open");
    const procedure = new Procedure(assembly.here(), subsection, new FrameProgram(cpu.unwind));
    this.open.set(subsection, procedure);
    this.frameOffset = cpu.unwind.entryOffset;
    this.rememberedOffsets = [];
    if (scanner.atEnd()) return;
    if (scanner.name().text !== "simple") scanner.fail("expected 'simple' or nothing");
    this.traits().hasEntryProgram = false;
    this.frameOffset = 0;
  }

  private end(): void {
    const procedure = this.current();
    procedure.end = this.assembly.code.mark();
    this.procedures.push(procedure);
    this.open.delete(procedure.subsection);
  }

  private current(): Procedure {
    return (
      this.open.get(this.assembly.subsection) ??
      this.scanner.fail("no .cfi_startproc is open in this section")
    );
  }

  private traits(): FrameTraits {
    const procedure = this.current();
    procedure.traits ??= new FrameTraits();
    return procedure.traits;
  }

  private change(op: FrameOp, takesRegister: boolean, takesOffset: boolean): void {
    const scanner = this.scanner;
    const takesList = op === FrameOp.Escape || op === FrameOp.Restore || op === FrameOp.Undefined;
    do {
      const register = takesRegister ? this.register() : 0;
      if (takesRegister && takesOffset) scanner.expect(Char.Comma);
      this.add(
        op,
        register,
        op === FrameOp.Register ? this.register() : takesOffset ? this.offset() : 0,
      );
    } while (takesList && scanner.accept(Char.Comma));
  }

  private add(op: FrameOp, register: number, offset: number): void {
    const { assembly, scanner } = this;
    const step = Math.abs(assembly.cpu.unwind.dataAlignment);
    if (op === FrameOp.DefCfa || op === FrameOp.DefCfaOffset) {
      this.frameOffset = offset;
    } else if (op === FrameOp.RememberState) {
      this.rememberedOffsets.push(this.frameOffset);
    } else if (op === FrameOp.RestoreState) {
      this.frameOffset = this.rememberedOffsets.pop() ?? scanner.fail("no state is remembered");
    } else if ((op === FrameOp.Offset || op === FrameOp.ValOffset) && offset % step !== 0) {
      scanner.fail(`the offset of a saved register must be a multiple of ${step}`);
    }
    this.current().program.add(assembly.code.mark(), op, register, offset);
  }

  private register(): number {
    const { parser, expressions } = this.assembly;
    const named = parser.dwarfRegister();
    return named === NOT_A_REGISTER
      ? expressions.constantIn(0, 0xffff, "a register's number")
      : named;
  }

  private offset(): number {
    return this.assembly.expressions.constantIn(-MAX_OFFSET, MAX_OFFSET, "the offset");
  }

  // pointer = encoding [, expression]
  private pointer(): EncodedPointer | undefined {
    const { assembly, scanner } = this;
    const encoding = assembly.expressions.constantIn(0, 0xff, "the encoding");
    if (encoding === OMITTED) return undefined;
    if (encodedPointerSize(encoding) === 0)
      scanner.fail(`the encoding ${encoding} is not supported`);
    scanner.expect(Char.Comma);
    return { encoding, symbol: assembly.referShared(assembly.expressions.plain()), addend: 0 };
  }
}
