/** `.file` and `.loc`, from which `.debug_line` is made. */

import { type LineFile, LineFlag, LineRow, LineTable } from "../../back/debug/line-table.ts";
import { decodeText } from "../../source/text.ts";
import type { Assembly, DirectiveTable } from "../assembly.ts";
import { Char, isDigit, type Scanner } from "../scanner.ts";
import type { Subsection } from "../sections.ts";
import { AsmSymbol } from "../symbols.ts";

const MAX_FILES = 2 ** 20;
const MAX_NUMBER = 2 ** 31 - 1;

const FLAGS = new Map([
  ["basic_block", LineFlag.BasicBlock],
  ["prologue_end", LineFlag.PrologueEnd],
  ["epilogue_begin", LineFlag.EpilogueBegin],
]);

class Location extends LineRow {
  label = 0;
  /** Rows at one address are told apart by their "view", a count that this symbol is to hold. */
  view: AsmSymbol | undefined = undefined;
  resetsView = false;
}

export class LineDirectives {
  /** The names that become file symbols. */
  readonly sourceNames: string[] = [];
  private readonly scanner: Scanner;
  private readonly files: (LineFile | undefined)[] = [];
  private readonly sequences = new Map<Subsection, Location[]>();
  /** A `.loc` describes the next instruction, which alignment may yet move. */
  private pending: Location | undefined = undefined;
  private isStatement = true;

  constructor(private readonly assembly: Assembly) {
    this.scanner = assembly.scanner;
  }

  directives(): DirectiveTable {
    return { ".file": () => this.file(), ".loc": () => this.location() };
  }

  beforeInstruction(): void {
    const location = this.pending;
    if (location === undefined) return;
    this.pending = undefined;
    const subsection = this.assembly.subsection;
    location.label = subsection.code.mark();
    const sequence = this.sequences.get(subsection);
    if (sequence === undefined) this.sequences.set(subsection, [location]);
    else sequence.push(location);
  }

  /** Call after each layout. */
  numberViews(): void {
    for (const [{ code }, locations] of this.sequences) {
      let view = 0;
      let previous = -1;
      for (const location of locations) {
        location.address = code.offsetOf(location.label);
        view = location.address === previous && !location.resetsView ? view + 1 : 0;
        previous = location.address;
        if (location.view !== undefined) location.view.definition = view;
      }
    }
  }

  emitTable(): void {
    const { assembly } = this;
    if (this.files.length === 0) return;
    const code = assembly.sections.subsection(assembly.sections.named(".debug_line")).code;
    if (code.length > 0 && this.sequences.size === 0) return;
    const table = new LineTable(this.files, assembly.cpu.dataRelocation(8, 0));
    for (const [subsection, locations] of this.sequences) {
      const start = new AsmSymbol(".", 0, true);
      start.subsection = subsection;
      start.label = locations[0].label;
      table.addSequence(assembly.refer(start, 0), locations, subsection.code.layOut());
    }
    code.appendRelocated(table.finish(), table.relocations);
  }

  // .file "name" | .file number ["folder"] "name" [md5 value]
  private file(): void {
    const { assembly, scanner } = this;
    if (scanner.peek() === Char.Quote) {
      this.sourceNames.push(decodeText(scanner.string()));
      return;
    }
    const number = assembly.expressions.constantIn(0, MAX_FILES, "a file's number");
    const first = decodeText(scanner.string());
    const hasFolder = scanner.peek() === Char.Quote;
    const name = hasFolder ? decodeText(scanner.string()) : first;
    this.files[number] = { folder: hasFolder ? first : "", name };
    // The checksum is optional in the table too.
    if (!scanner.atEnd() && scanner.name().text === "md5") assembly.expressions.constant();
  }

  // .loc file line [column] option...
  private location(): void {
    const scanner = this.scanner;
    this.beforeInstruction();
    const location = new Location();
    location.file = this.number();
    if (this.files[location.file] === undefined)
      scanner.fail(`no .file has the number ${location.file}`);
    location.line = this.number();
    if (isDigit(scanner.peek())) location.column = this.number();
    let hasView = false;
    while (!scanner.atEnd()) {
      const option = scanner.name().text;
      if (option === "is_stmt") this.isStatement = this.number() !== 0;
      else if (option === "discriminator") location.discriminator = this.number();
      else if (option === "isa") this.number();
      else if (option === "view") this.view(location);
      else location.flags |= FLAGS.get(option) ?? scanner.fail(`unknown .loc option '${option}'`);
      hasView ||= option === "view";
    }
    if (this.isStatement) location.flags |= LineFlag.Statement;
    this.pending = location;
    if (hasView) this.beforeInstruction();
  }

  // view = symbol | "0" | "-0"
  private view(location: Location): void {
    const scanner = this.scanner;
    location.resetsView = scanner.accept(Char.Minus);
    if (isDigit(scanner.peek())) this.number();
    else location.view = this.assembly.parseSymbol();
  }

  private number(): number {
    return this.assembly.expressions.constantIn(0, MAX_NUMBER, "the number");
  }
}
