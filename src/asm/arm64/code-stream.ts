/**
 * The instructions of one subsection and the data among them: pools of literals, and the mapping
 * symbols `$x` and `$d`, by which linkers and disassemblers tell the two apart.
 */
import type { Label } from "../../back/code-buffer.ts";
import type { Position } from "../../source/source-map.ts";
import type { Assembly } from "../assembly.ts";
import type { Expression } from "../expression.ts";
import type { Subsection } from "../sections.ts";
import { AsmSymbol } from "../symbols.ts";

export class CodeStream {
  /** Just past the last instruction, as a label and as a length of the buffer. */
  private end: Label;
  private endLength = 0;
  private isInCode = false;
  /** The literals that wait for a pool, by size and value. */
  private readonly literals = new Map(
    [4, 8].map((size) => [size, new Map<Expression, AsmSymbol>()]),
  );

  constructor(
    private readonly assembly: Assembly,
    readonly subsection: Subsection,
  ) {
    this.end = subsection.start;
    subsection.section.alignment = Math.max(subsection.section.alignment, 4);
  }

  /** Call before each instruction, and before a relocation for it is noted. */
  begin(): void {
    const { code } = this.subsection;
    if (this.isInCode && code.length === this.endLength) return;
    this.markData();
    if ((code.length - this.endLength) % 4 !== 0) code.alignCode(4, 4, 0);
    this.addMappingSymbol("$x", code.mark());
    this.isInCode = true;
    this.end = code.newLabel();
  }

  instruction(word: number): void {
    const { code } = this.subsection;
    code.integer(word, 4);
    code.bind(this.end);
    this.endLength = code.length;
  }

  /** The label that the value will have in the next pool. */
  literal(value: Expression, size: number, position: Position): AsmSymbol {
    const pool = this.literals.get(size);
    const label = pool?.get(value) ?? new AsmSymbol(".Lliteral", position, true);
    pool?.set(value, label);
    return label;
  }

  emitPool(): void {
    const { assembly, subsection } = this;
    const { code } = subsection;
    for (const [size, pool] of this.literals) {
      if (pool.size > 0) code.alignCode(size, size, 0);
      for (const [value, label] of pool) {
        assembly.place(label, subsection);
        code.relocate(
          assembly.cpu.dataRelocation(size, 0),
          assembly.refer(value, label.position),
          0,
        );
        code.integer(0, size);
      }
      pool.clear();
    }
  }

  finish(): void {
    this.emitPool();
    this.markData();
  }

  private markData(): void {
    if (this.subsection.code.length > this.endLength) this.addMappingSymbol("$d", this.end);
  }

  private addMappingSymbol(name: string, label: Label): void {
    const symbol = new AsmSymbol(name, 0, false);
    symbol.subsection = this.subsection;
    symbol.label = label;
    this.assembly.symbols.all.push(symbol);
  }
}
