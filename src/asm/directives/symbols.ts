/** Directives that define symbols or say what they are. */
import { Binding, SymbolType, Visibility } from "../../object/elf.ts";
import { encodeText } from "../../source/text.ts";
import type { Integer } from "../arithmetic.ts";
import { type Assembly, type DirectiveTable, GapKind, MAX_SPACE } from "../assembly.ts";
import type { Name } from "../names.ts";
import { Char, type Scanner } from "../scanner.ts";
import { type AsmSymbol, NOT_A_REGISTER } from "../symbols.ts";
import { parseAlignment } from "./data.ts";

/** What a `.symver` said. */
export interface SymbolVersion {
  readonly symbol: AsmSymbol;
  readonly name: string;
  readonly removesOriginal: boolean;
}

const TYPES = new Map([
  ["function", SymbolType.Function],
  ["STT_FUNC", SymbolType.Function],
  ["object", SymbolType.Object],
  ["STT_OBJECT", SymbolType.Object],
  ["gnu_unique_object", SymbolType.Object],
  ["common", SymbolType.Object],
  ["STT_COMMON", SymbolType.Object],
  ["tls_object", SymbolType.Tls],
  ["STT_TLS", SymbolType.Tls],
  ["gnu_indirect_function", SymbolType.Indirect],
  ["STT_GNU_IFUNC", SymbolType.Indirect],
  ["notype", SymbolType.None],
  ["STT_NOTYPE", SymbolType.None],
]);

/** Local commons go after whatever the file puts in `.bss` itself. */
const COMMON_SUBSECTION = 1;

export class SymbolDirectives {
  readonly versions: SymbolVersion[] = [];
  private readonly scanner: Scanner;

  constructor(private readonly assembly: Assembly) {
    this.scanner = assembly.scanner;
  }

  directives(): DirectiveTable {
    return {
      ".globl": () => this.bind(Binding.Global),
      ".global": () => this.bind(Binding.Global),
      ".local": () => this.bind(Binding.Local),
      ".weak": () => this.bind(Binding.Weak),
      ".hidden": () => this.restrict(Visibility.Hidden),
      ".internal": () => this.restrict(Visibility.Internal),
      ".protected": () => this.restrict(Visibility.Protected),
      ".type": () => this.type(),
      ".size": () => this.size(),
      ".set": () => this.assign(this.nameAndComma()),
      ".equ": () => this.assign(this.nameAndComma()),
      ".equiv": () => this.assignOnce(this.nameAndComma()),
      ".comm": () => this.common(false),
      ".lcomm": () => this.common(true),
      ".weakref": () => this.weakReference(),
      ".symver": () => this.version(),
    };
  }

  predefine(name: string, value: Integer): void {
    this.assembly.symbolNamed(this.scanner.names.intern(encodeText(name))).definition = value;
  }

  /** Reads what stands after `name =`. */
  assign(name: Name): void {
    const { assembly } = this;
    if (name.text === ".") {
      assembly.addGap(GapKind.Origin, assembly.expressions.plain(), 0);
      return;
    }
    const register = assembly.parser.register();
    const value = register === NOT_A_REGISTER ? assembly.expressions.plain() : undefined;
    let symbol = assembly.symbolNamed(name);
    if (symbol.definition !== undefined)
      symbol = assembly.symbols.replace(name, this.scanner.position());
    this.checkUndefined(symbol);
    symbol.definition = value;
    symbol.register = register;
    if (register !== NOT_A_REGISTER) assembly.symbols.hasRegisters = true;
  }

  private assignOnce(name: Name): void {
    this.checkUndefined(this.assembly.symbolNamed(name));
    this.assign(name);
  }

  private checkUndefined(symbol: AsmSymbol): void {
    if (symbol.isDefined) this.scanner.fail(`'${symbol.name}' is already defined`);
  }

  private nameAndComma(): Name {
    const name = this.scanner.name();
    this.scanner.expect(Char.Comma);
    return name;
  }

  private bind(binding: Binding): void {
    do {
      const symbol = this.assembly.parseSymbol();
      // `.globl` does not undo the stronger bindings, whichever comes first.
      if (binding !== Binding.Global || symbol.isLocal) symbol.binding = binding;
    } while (this.scanner.accept(Char.Comma));
  }

  private restrict(visibility: Visibility): void {
    do this.assembly.parseSymbol().visibility = visibility;
    while (this.scanner.accept(Char.Comma));
  }

  private type(): void {
    const scanner = this.scanner;
    const symbol = this.assembly.parseSymbol();
    scanner.accept(Char.Comma);
    if (!scanner.accept(Char.At)) scanner.accept(Char.Percent);
    const word = scanner.name().text;
    symbol.type = TYPES.get(word) ?? scanner.fail(`unknown symbol type '${word}'`);
    if (word === "gnu_unique_object") symbol.binding = Binding.Unique;
  }

  private size(): void {
    const symbol = this.assembly.symbolNamed(this.nameAndComma());
    symbol.size = this.assembly.expressions.plain();
  }

  // .comm name, size [, alignment]
  private common(isLocal: boolean): void {
    const { assembly, scanner } = this;
    const symbol = assembly.symbolNamed(this.nameAndComma());
    const size = assembly.expressions.constantIn(0, MAX_SPACE, "the size");
    const given = scanner.accept(Char.Comma) ? parseAlignment(assembly) : 0;
    if (symbol.commonAlignment > 0 && !isLocal) return;
    this.checkUndefined(symbol);
    symbol.size = size;
    if (symbol.type === SymbolType.None) symbol.type = SymbolType.Object;
    const sizeLog = Math.log2(Math.max(size, 1));
    if (!isLocal && symbol.binding !== Binding.Local) {
      symbol.commonAlignment = given || 2 ** Math.min(Math.ceil(sizeLog), 4);
      symbol.binding ??= Binding.Global;
      return;
    }
    const alignment = given || (isLocal ? 2 ** Math.min(Math.floor(sizeLog), 3) : 1);
    const bss = assembly.sections.subsection(assembly.sections.named(".bss"), COMMON_SUBSECTION);
    bss.code.alignCode(alignment, alignment, 0);
    assembly.place(symbol, bss);
    bss.code.run(size, 0);
  }

  // .weakref alias, target
  private weakReference(): void {
    const { assembly } = this;
    const alias = assembly.symbolNamed(this.nameAndComma());
    const targetName = this.scanner.name();
    const isNew = targetName.symbol === undefined;
    const target = assembly.symbolNamed(targetName);
    this.checkUndefined(alias);
    if (isNew) target.isOnlyWeaklyUsed = true;
    alias.definition = target;
    alias.isTemporary = true;
  }

  // .symver symbol, name@version [, remove]
  private version(): void {
    const scanner = this.scanner;
    const symbol = this.assembly.symbolNamed(this.nameAndComma());
    const name = scanner.looseWord();
    if (!name.includes("@")) scanner.fail(`'${name}' names no version`);
    const option = scanner.accept(Char.Comma) ? scanner.name().text : "";
    if (option !== "" && option !== "remove") scanner.fail(`'${option}' is not supported here`);
    this.versions.push({ symbol, name, removesOriginal: option === "remove" });
  }
}
