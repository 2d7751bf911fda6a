/** Directives that choose the section which statements go into. */
import { SectionFlag, SectionType } from "../../object/elf.ts";
import { encodeText } from "../../source/text.ts";
import type { Assembly, DirectiveTable } from "../assembly.ts";
import { Char, isDigit, type Scanner } from "../scanner.ts";
import type { AsmSection, Subsection } from "../sections.ts";
import type { AsmSymbol } from "../symbols.ts";

const FLAGS = new Map([
  ["a", SectionFlag.Alloc],
  ["w", SectionFlag.Write],
  ["x", SectionFlag.Execute],
  ["M", SectionFlag.Merge],
  ["S", SectionFlag.Strings],
  ["T", SectionFlag.Tls],
  ["o", SectionFlag.LinkOrder],
  ["R", SectionFlag.Retain],
  ["e", SectionFlag.Exclude],
  ["G", SectionFlag.None],
  ["?", SectionFlag.None],
]);

const TYPES = new Map([
  ["progbits", SectionType.ProgBits],
  ["nobits", SectionType.NoBits],
  ["note", SectionType.Note],
  ["init_array", SectionType.InitArray],
  ["fini_array", SectionType.FiniArray],
  ["preinit_array", SectionType.PreinitArray],
  ["unwind", SectionType.X86_64Unwind],
]);

const MAX_NUMBER = 2 ** 30;

export class SectionDirectives {
  private readonly scanner: Scanner;
  private previous: Subsection;
  /** The current and previous subsections at each `.pushsection`. */
  private readonly pushed: [Subsection, Subsection][] = [];

  constructor(private readonly assembly: Assembly) {
    this.scanner = assembly.scanner;
    this.previous = assembly.subsection;
  }

  directives(): DirectiveTable {
    const { assembly } = this;
    return {
      ".text": () => this.enter(assembly.sections.named(".text"), this.subsectionNumber()),
      ".data": () => this.enter(assembly.sections.named(".data"), this.subsectionNumber()),
      ".bss": () => this.enter(assembly.sections.named(".bss"), this.subsectionNumber()),
      ".subsection": () => this.enter(assembly.subsection.section, this.subsectionNumber()),
      ".section": () => this.section(),
      ".previous": () => this.enter(this.previous.section, this.previous.number),
      ".pushsection": () => {
        this.pushed.push([assembly.subsection, this.previous]);
        this.section();
      },
      ".popsection": () => {
        const saved = this.pushed.pop() ?? this.scanner.fail("no .pushsection is open");
        [assembly.subsection, this.previous] = saved;
      },
      ".ident": () => this.ident(),
    };
  }

  /** A section's name stands for its start, unless the file has another use for the name. */
  defineSectionNames(): void {
    for (const section of this.assembly.sections.all) {
      const symbol = this.scanner.names.intern(encodeText(section.name)).symbol;
      if (symbol === undefined || symbol.isDefined || symbol.binding !== undefined) continue;
      const first = section.orderedSubsections()[0] ?? this.assembly.sections.subsection(section);
      symbol.subsection = first;
      symbol.label = first.start;
      symbol.isTemporary = true;
    }
  }

  noteStack(isExecutable: boolean): void {
    const note = this.assembly.sections.named(".note.GNU-stack");
    note.flags = isExecutable ? SectionFlag.Execute : SectionFlag.None;
  }

  private subsectionNumber(): number {
    if (this.scanner.atEnd()) return 0;
    return this.assembly.expressions.constantIn(-MAX_NUMBER, MAX_NUMBER, "a subsection's number");
  }

  private enter(section: AsmSection, number: number): void {
    this.previous = this.assembly.subsection;
    this.assembly.subsection = this.assembly.sections.subsection(section, number);
  }

  // .section name [, subsection] [, "flags" [, @type [, details]]]
  private section(): void {
    const { assembly, scanner } = this;
    const name = scanner.looseWord();
    let number = 0;
    let hasFlags = scanner.accept(Char.Comma);
    if (hasFlags && scanner.peek() !== Char.Quote) {
      number = this.subsectionNumber();
      hasFlags = scanner.accept(Char.Comma);
    }
    this.enter(hasFlags ? this.describedSection(name) : assembly.sections.named(name), number);
  }

  // details = [entry size] [, linked symbol] [, group [, comdat]] [, unique, number]
  private describedSection(name: string): AsmSection {
    const { assembly, scanner } = this;
    const letters = scanner.looseWord();
    let flags = 0;
    for (const letter of letters) {
      flags |= FLAGS.get(letter) ?? scanner.fail(`unknown section flag '${letter}'`);
    }
    const type = scanner.accept(Char.Comma) ? this.sectionType() : undefined;
    let entrySize = 0;
    if (letters.includes("M")) {
      scanner.expect(Char.Comma);
      entrySize = assembly.expressions.constantIn(1, MAX_NUMBER, "the size of an entry");
    }
    const linkedTo = letters.includes("o") ? this.nextSymbol() : undefined;
    let group = letters.includes("G") ? this.nextSymbol() : undefined;
    let isComdat = false;
    if (letters.includes("?")) ({ group, isComdat } = assembly.subsection.section);
    let distinction = group || linkedTo ? `${group?.name}\0${linkedTo?.name}` : "";
    while (scanner.accept(Char.Comma)) {
      const word = scanner.looseWord();
      if (word === "comdat") isComdat = true;
      else if (word === "unique" && scanner.accept(Char.Comma))
        distinction += `\0${assembly.expressions.constant()}`;
      else scanner.fail(`unknown section attribute '${word}'`);
    }

    const count = assembly.sections.all.length;
    const section = assembly.sections.named(name, distinction);
    if (section.index <= count) {
      section.flags |= flags & SectionFlag.Retain;
      if ((flags & ~section.flags) !== 0) assembly.warn(`the flags of '${name}' are already set`);
      return section;
    }
    // Flags that the name does not imply replace those that it does.
    const addsFlags = (flags & ~section.flags & (SectionFlag.Write | SectionFlag.Execute)) !== 0;
    section.flags = addsFlags ? flags : flags | section.flags;
    section.entrySize ||= entrySize;
    if (type !== undefined && !name.includes("_array")) section.type = type;
    section.linkedTo = linkedTo;
    section.group = group;
    section.isComdat = isComdat;
    return section;
  }

  private nextSymbol(): AsmSymbol {
    this.scanner.expect(Char.Comma);
    return this.assembly.parseSymbol();
  }

  private sectionType(): SectionType {
    const scanner = this.scanner;
    if (!scanner.accept(Char.At)) scanner.accept(Char.Percent);
    if (isDigit(scanner.peek())) {
      return this.assembly.expressions.constantIn(0x60000000, 0x7fffffff, "a section's type");
    }
    const word = scanner.looseWord();
    return TYPES.get(word) ?? scanner.fail(`unknown section type '${word}'`);
  }

  private ident(): void {
    const sections = this.assembly.sections;
    const comment = sections.named(".comment");
    const code = sections.subsection(comment).code;
    comment.flags = SectionFlag.Merge | SectionFlag.Strings;
    comment.entrySize = 1;
    if (code.length === 0) code.byte(0);
    this.scanner.stringInto(code);
    code.byte(0);
  }
}
