/** The state of assembling one file, which directives and instructions add to. */
import type { CodeBuffer, Label } from "../back/code-buffer.ts";
import type { Diagnostics } from "../source/diagnostics.ts";
import type { Position } from "../source/source-map.ts";
import type { Integer } from "./arithmetic.ts";
import type { Cpu, InstructionParser } from "./cpu.ts";
import { Evaluator } from "./evaluate.ts";
import { type Expression, ExpressionParser } from "./expression.ts";
import type { Name } from "./names.ts";
import type { Scanner } from "./scanner.ts";
import { SectionList, type Subsection } from "./sections.ts";
import { AsmSymbol, SymbolTable } from "./symbols.ts";

/** The most that the sections of one file may hold, zero-filled ones aside. */
export const MAX_CONTENTS = 2 ** 30;
/** The most that one zero-filled area may hold: more than any machine can map. */
export const MAX_SPACE = 2 ** 46;

/** The arguments of a directive are at the scanner. */
export type Directive = () => void;
export type DirectiveTable = Record<string, Directive>;

/** A branch whose length depends on where its target turns out to be. */
export class Branch {
  /** Just past the branch. */
  end: Label = 0;

  constructor(
    readonly subsection: Subsection,
    readonly label: Label,
    /** An index into `references`. */
    readonly reference: number,
    /** Whether it asks to go through the PLT, so that another library may replace its target. */
    readonly isPreemptible: boolean,
  ) {}
}

export enum GapKind {
  /** Its size is the expression's value. */
  Space,
  /** It reaches up to the expression's value. */
  Origin,
  UnsignedLeb,
  SignedLeb,
}

/** Data whose size depends on layout. */
export class Gap {
  size = 0;
  /** What a LEB128 number is to hold. */
  value: Integer = 0;
  isAtFault = false;

  constructor(
    readonly kind: GapKind,
    readonly subsection: Subsection,
    readonly start: Label,
    /** Its number in the code buffer. */
    readonly number: number,
    readonly reference: number,
  ) {}
}

export class Assembly {
  readonly symbols = new SymbolTable();
  readonly sections: SectionList;
  readonly evaluator = new Evaluator();
  readonly expressions: ExpressionParser;
  readonly parser: InstructionParser;
  /** Where statements now put their bytes. */
  subsection: Subsection;

  /** Expressions that wait for layout. The `symbol` of a code buffer's relocation indexes them. */
  readonly references: Expression[] = [];
  readonly referencePositions: Position[] = [];
  readonly branches: Branch[] = [];
  /** Those that layout has left for a relocation. */
  outwardBranches: Branch[] = [];
  readonly gaps: Gap[] = [];
  private readonly sharedReferences = new Map<Expression, number>();

  constructor(
    readonly cpu: Cpu,
    readonly scanner: Scanner,
    readonly diagnostics: Diagnostics,
  ) {
    this.sections = new SectionList(cpu.code);
    this.subsection = this.sections.subsection(this.sections.named(".text"));
    this.sections.named(".data");
    this.sections.named(".bss");
    this.expressions = new ExpressionParser(this, scanner);
    this.parser = cpu.createParser(this);
  }

  get code(): CodeBuffer {
    return this.subsection.code;
  }

  /** The symbol whose name stands at the scanner. */
  parseSymbol(): AsmSymbol {
    return this.symbolNamed(this.scanner.name());
  }

  symbolNamed(name: Name): AsmSymbol {
    return this.symbols.named(name, this.scanner.position());
  }

  /** Makes the symbol a label for the end of a subsection. */
  place(symbol: AsmSymbol, subsection = this.subsection): AsmSymbol {
    if (symbol.isDefined) this.scanner.fail(`'${symbol.name}' is already defined`);
    symbol.subsection = subsection;
    symbol.label = subsection.code.mark();
    return symbol;
  }

  /** The value of `.`. */
  here(): AsmSymbol {
    return this.place(new AsmSymbol(".", this.scanner.position(), true));
  }

  refer(expression: Expression, position = this.scanner.position()): number {
    this.referencePositions.push(position);
    return this.references.push(expression) - 1;
  }

  /** Like `refer`, but one symbol always gives one index, so that uses can be compared. */
  referShared(expression: Expression): number {
    const reference = this.sharedReferences.get(expression) ?? this.refer(expression);
    this.sharedReferences.set(expression, reference);
    return reference;
  }

  addGap(kind: GapKind, expression: Expression, fill: number): void {
    const { code, subsection } = this;
    const start = code.mark();
    this.gaps.push(new Gap(kind, subsection, start, code.gap(fill), this.refer(expression)));
  }

  warn(message: string): void {
    this.diagnostics.warning("assembler", this.scanner.position(), message);
  }

  /** Reports a fault in an expression that waited for layout. */
  reject(reference: number, message: string): void {
    this.diagnostics.error(this.referencePositions[reference], message);
  }
}
