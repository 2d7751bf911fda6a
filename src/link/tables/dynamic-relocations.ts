// A table of relocations for the dynamic linker. Its size is counted before layout, and its entries
// go straight into the output as they arise. Those that only add the load address come first, since
// the dynamic linker has a faster loop for them.

import { RELOCATION_SIZE, SectionType } from "../../object/elf.ts";
import { write64 } from "../../object/records.ts";
import type { Context } from "../context.ts";
import type { Image } from "../cpu.ts";
import type { OutputSection } from "../sections/output-section.ts";
import { addTable } from "./table.ts";

export class DynamicRelocations {
  readonly section: OutputSection;
  readonly relativeCount: number;
  private readonly relativeType: number;
  private nextRelative = 0;
  private nextOther: number;

  constructor(context: Context, name: string, relativeCount: number, otherCount: number) {
    const size = (relativeCount + otherCount) * RELOCATION_SIZE;
    this.section = addTable(context, name, SectionType.Rela, 8, size, RELOCATION_SIZE);
    this.relativeCount = relativeCount;
    this.relativeType = context.cpu.dynamic.relative;
    this.nextOther = relativeCount;
  }

  /** `symbol` is an index into `.dynsym`. Returns where the addend is in the file. */
  add({ view }: Image, type: number, place: number, symbol: number, addend: number): number {
    const index = type === this.relativeType ? this.nextRelative++ : this.nextOther++;
    const at = this.section.offset + index * RELOCATION_SIZE;
    write64(view, at, place);
    view.setUint32(at + 8, type, true);
    view.setUint32(at + 12, symbol, true);
    write64(view, at + 16, addend);
    return at + 16;
  }
}
