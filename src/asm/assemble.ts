/**
 * The assembler: GNU syntax in, an object file out. The text is read once, statement by statement,
 * into a code buffer per section; whatever is not yet known is kept as an expression. Then the
 * sections are laid out, and each expression becomes bytes or a relocation.
 */
import type { FileReader } from "../host/host.ts";
import type { Target } from "../ir/target.ts";
import { createObject, type ObjectFile } from "../object/model.ts";
import type { Diagnostics } from "../source/diagnostics.ts";
import { QuernError } from "../source/error.ts";
import { Assembly, type Directive } from "./assembly.ts";
import { cpuOfTarget } from "./cpus.ts";
import { Conditionals } from "./directives/conditionals.ts";
import { DataDirectives } from "./directives/data.ts";
import { FileDirectives } from "./directives/files.ts";
import { FrameDirectives } from "./directives/frames.ts";
import { LineDirectives } from "./directives/lines.ts";
import { Macros } from "./directives/macros.ts";
import { SectionDirectives } from "./directives/sections.ts";
import { SymbolDirectives } from "./directives/symbols.ts";
import { layOut } from "./layout.ts";
import type { Name } from "./names.ts";
import { buildObject } from "./output.ts";
import { Char, fileInput, isDigit, Scanner } from "./scanner.ts";

export interface AssembleOptions {
  /** The name of the source, for messages. */
  readonly path: string;
  readonly target: Pick<Target, "name">;
  readonly diagnostics: Diagnostics;
  /** For `.include` and `.incbin`, which look in the current folder and then in these. */
  readonly files?: FileReader;
  readonly includeFolders?: readonly string[];
  /** Symbols that are defined before the first line. */
  readonly constants?: ReadonlyMap<string, number | bigint>;
  /** If given, a `.note.GNU-stack` section is made to say so. */
  readonly needsExecutableStack?: boolean;
}

/** Faults go to `options.diagnostics`; if there are any, the result is of no use. */
export function assemble(source: Uint8Array, options: AssembleOptions): ObjectFile {
  const { diagnostics } = options;
  const cpu = cpuOfTarget(options.target.name);
  const input = fileInput(diagnostics.sources.addFile(options.path, source));
  const scanner = new Scanner(input, cpu.hashMarksImmediates ?? false);
  const assembly = new Assembly(cpu, scanner, diagnostics);
  const reader = new StatementReader(assembly, options);

  reader.readAll();
  if (!diagnostics.hasErrors) layOut(assembly, () => reader.lines.numberViews());
  if (diagnostics.hasErrors) return createObject(cpu.machine);
  reader.frames.emitTable();
  reader.lines.emitTable();
  if (options.needsExecutableStack !== undefined) {
    reader.sections.noteStack(options.needsExecutableStack);
  }
  const object = buildObject(assembly, reader.lines.sourceNames, reader.symbols.versions);
  assembly.parser.completeObject?.(object);
  return object;
}

class StatementReader {
  readonly sections: SectionDirectives;
  readonly symbols: SymbolDirectives;
  readonly frames: FrameDirectives;
  readonly lines: LineDirectives;
  private readonly conditionals: Conditionals;
  private readonly macros: Macros;
  private readonly directives: Map<string, Directive>;
  private readonly scanner: Scanner;

  constructor(
    private readonly assembly: Assembly,
    options: AssembleOptions,
  ) {
    this.scanner = assembly.scanner;
    this.sections = new SectionDirectives(assembly);
    this.symbols = new SymbolDirectives(assembly);
    this.frames = new FrameDirectives(assembly);
    this.lines = new LineDirectives(assembly);
    this.conditionals = new Conditionals(assembly);
    this.macros = new Macros(assembly, this.conditionals);
    const groups = [
      this.sections,
      this.symbols,
      this.frames,
      this.lines,
      this.conditionals,
      this.macros,
      new DataDirectives(assembly),
      new FileDirectives(assembly, this.macros, options.files, options.includeFolders ?? []),
    ];
    this.directives = new Map(groups.flatMap((group) => Object.entries(group.directives())));
    for (const [name, value] of options.constants ?? []) this.symbols.predefine(name, value);
  }

  readAll(): void {
    for (let isAtFault = false; ; isAtFault = true) {
      try {
        if (isAtFault) this.scanner.skipStatement();
        while (this.scanner.nextStatement()) this.statement();
        break;
      } catch (error) {
        if (!(error instanceof QuernError)) throw error;
        this.assembly.diagnostics.error(error.position, error.message);
      }
    }
    if (this.assembly.diagnostics.hasErrors) return;
    this.assembly.parser.finish?.();
    this.sections.defineSectionNames();
    this.conditionals.checkClosed();
    this.frames.checkClosed();
  }

  // statement = name ":" | number ":" | name "=" expression | (directive | macro | mnemonic) ...
  private statement(): void {
    const { assembly, scanner } = this;
    const first = scanner.bytes[scanner.at];
    const name = first === Char.Quote ? scanner.name() : scanner.word();
    const next = scanner.peek();
    if (next === Char.Colon && name.length > 0) {
      scanner.at++;
      this.label(name, isDigit(first));
      return;
    }
    if (next === Char.Equals && name.length > 0) {
      scanner.at++;
      this.symbols.assign(name);
    } else if (first === Char.Dot) {
      this.directive(name);
    } else if (!this.macros.tryExpand(name)) {
      this.lines.beforeInstruction();
      assembly.parser.instruction(name);
    }
    // A statement that began an expansion has been read to its end already.
    if (!scanner.isAtStartOfInput) scanner.expectEnd();
  }

  private label(name: Name, isNumbered: boolean): void {
    const { assembly, scanner } = this;
    if (!isNumbered) {
      assembly.place(assembly.symbolNamed(name));
    } else if (/^\d+$/.test(name.text)) {
      assembly.place(assembly.symbols.defineLabel(Number(name.text), scanner.position()));
    } else {
      scanner.fail(`'${name.text}' is not a valid label`);
    }
  }

  private directive(name: Name): void {
    name.directive ??= this.directives.get(name.text.toLowerCase());
    if (name.directive !== undefined) name.directive();
    else if (!this.macros.tryExpand(name) && !this.assembly.parser.directive(name.text)) {
      this.scanner.fail(`the directive '${name.text}' is unknown or not supported`);
    }
  }
}
