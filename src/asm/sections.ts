/** Sections while a file is being assembled. Each subsection is a code buffer of its own. */
import { CodeBuffer, type CodeRules, type Label } from "../back/code-buffer.ts";
import { SectionFlag, SectionType } from "../object/elf.ts";
import type { AsmSymbol } from "./symbols.ts";

export class Subsection {
  readonly start: Label;

  constructor(
    readonly section: AsmSection,
    readonly number: number,
    readonly code: CodeBuffer,
  ) {
    this.start = code.mark();
  }

  offsetOf(label: Label): number {
    return this.code.origin + this.code.offsetOf(label);
  }
}

export class AsmSection {
  readonly subsections = new Map<number, Subsection>();
  entrySize = 0;
  /** The symbol that names its group. */
  group: AsmSymbol | undefined = undefined;
  isComdat = false;
  /** A symbol in the section that a link-order section describes. */
  linkedTo: AsmSymbol | undefined = undefined;
  size = 0;
  alignment = 1;

  constructor(
    readonly name: string,
    /** Its index in the object file. */
    readonly index: number,
    public type: SectionType,
    public flags: number,
  ) {}

  orderedSubsections(): Subsection[] {
    return [...this.subsections.values()].sort((left, right) => left.number - right.number);
  }
}

const DATA = SectionFlag.Alloc | SectionFlag.Write;
const CODE = SectionFlag.Alloc | SectionFlag.Execute;

/** What a section is by its name alone, or by the part of it before a second dot. */
const CONVENTIONS = new Map<string, readonly [SectionType, number]>([
  [".text", [SectionType.ProgBits, CODE]],
  [".init", [SectionType.ProgBits, CODE]],
  [".fini", [SectionType.ProgBits, CODE]],
  [".rodata", [SectionType.ProgBits, SectionFlag.Alloc]],
  [".data", [SectionType.ProgBits, DATA]],
  [".bss", [SectionType.NoBits, DATA]],
  [".tdata", [SectionType.ProgBits, DATA | SectionFlag.Tls]],
  [".tbss", [SectionType.NoBits, DATA | SectionFlag.Tls]],
  [".init_array", [SectionType.InitArray, DATA]],
  [".fini_array", [SectionType.FiniArray, DATA]],
  [".preinit_array", [SectionType.PreinitArray, DATA]],
  [".note", [SectionType.Note, SectionFlag.None]],
]);

export class SectionList {
  readonly all: AsmSection[] = [];
  private readonly byKey = new Map<string, AsmSection>();

  constructor(private readonly rules: CodeRules) {}

  /** Sections of one name are distinct if their `distinction` is: a group, say. */
  named(name: string, distinction = ""): AsmSection {
    const key = `${name}\0${distinction}`;
    let section = this.byKey.get(key);
    if (section === undefined) {
      const stem = name === ".note.GNU-stack" ? name : "." + name.split(".", 2)[1];
      const convention = name.startsWith(".") ? CONVENTIONS.get(stem) : undefined;
      const [type, flags] = convention ?? [SectionType.ProgBits, SectionFlag.None];
      section = new AsmSection(name, this.all.length + 1, type, flags);
      if (stem.endsWith("_array") && convention !== undefined) section.entrySize = 8;
      this.byKey.set(key, section);
      this.all.push(section);
    }
    return section;
  }

  subsection(section: AsmSection, number = 0): Subsection {
    let subsection = section.subsections.get(number);
    if (subsection === undefined) {
      subsection = new Subsection(section, number, new CodeBuffer(this.rules));
      section.subsections.set(number, subsection);
    }
    return subsection;
  }
}
