/** Symbols while a file is being assembled, and numbered local labels such as `1:`. */
import type { Label } from "../back/code-buffer.ts";
import { Binding, SymbolType, Visibility } from "../object/elf.ts";
import type { Position } from "../source/source-map.ts";
import type { Value } from "./evaluate.ts";
import type { Expression } from "./expression.ts";
import type { Name } from "./names.ts";
import type { Subsection } from "./sections.ts";

export const NOT_A_REGISTER = -1;

export class AsmSymbol {
  /** Where it is, if it is a label. */
  subsection: Subsection | undefined = undefined;
  label: Label = 0;
  /** What it stands for, if `.set` defined it. */
  definition: Expression | undefined = undefined;
  register = NOT_A_REGISTER;
  /** The alignment of a common symbol; 0 for any other. */
  commonAlignment = 0;

  /** Undefined until a directive gives one. */
  binding: Binding | undefined = undefined;
  type = SymbolType.None;
  visibility = Visibility.Default;
  size: Expression | undefined = undefined;
  /** Whether it is named only by `.weakref`, which makes it weak if it stays undefined. */
  isOnlyWeaklyUsed = false;

  /** Its index in the object file, or 0 while it has none. */
  index = 0;
  /** The value of `definition`, which holds while the evaluator is in the same round. */
  cachedValue: Value | undefined = undefined;
  cachedRound = -1;

  constructor(
    private spelling: Name | string,
    /** Where it was first mentioned. */
    readonly position: Position,
    /** Whether it is left out of the object file, unless a relocation needs it. */
    public isTemporary: boolean,
  ) {}

  get name(): string {
    return typeof this.spelling === "string" ? this.spelling : this.spelling.text;
  }

  set name(text: string) {
    this.spelling = text;
  }

  get isDefined(): boolean {
    return (
      this.subsection !== undefined || this.definition !== undefined || this.commonAlignment > 0
    );
  }

  get isLocal(): boolean {
    return this.binding === undefined || this.binding === Binding.Local;
  }
}

export class SymbolTable {
  /** The named symbols, in the order of their first mention. */
  readonly all: AsmSymbol[] = [];
  /** Whether any symbol has been set to a register. */
  hasRegisters = false;
  private readonly previousLabels = new Map<number, AsmSymbol>();
  private readonly nextLabels = new Map<number, AsmSymbol>();

  named(name: Name, position: Position): AsmSymbol {
    if (name.symbol === undefined) {
      name.symbol = new AsmSymbol(name, position, name.isTemporary);
      this.all.push(name.symbol);
    }
    return name.symbol;
  }

  /** Gives the name a new symbol. Expressions that have used the old one keep its value. */
  replace(name: Name, position: Position): AsmSymbol {
    const old = this.named(name, position);
    name.symbol = undefined;
    const symbol = this.named(name, position);
    symbol.binding = old.binding;
    symbol.type = old.type;
    symbol.visibility = old.visibility;
    old.binding = undefined;
    old.isTemporary = true;
    return symbol;
  }

  /** What `1b` means. */
  previousLabel(number: number): AsmSymbol | undefined {
    return this.previousLabels.get(number);
  }

  /** What `1f` means. */
  nextLabel(number: number, position: Position): AsmSymbol {
    let symbol = this.nextLabels.get(number);
    if (symbol === undefined) {
      symbol = new AsmSymbol(`${number}f`, position, true);
      this.nextLabels.set(number, symbol);
    }
    return symbol;
  }

  /** The symbol that `1:` defines. */
  defineLabel(number: number, position: Position): AsmSymbol {
    const symbol = this.nextLabel(number, position);
    symbol.name = `.L${number}`;
    this.nextLabels.delete(number);
    this.previousLabels.set(number, symbol);
    return symbol;
  }
}
