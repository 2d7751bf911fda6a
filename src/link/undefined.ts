// Collects the uses of undefined symbols, so that each symbol gets one message that names its users.

import { Binding } from "../object/elf.ts";
import { closestName } from "../source/spelling.ts";
import type { Context } from "./context.ts";
import type { InputSection } from "./input/files.ts";
import { type LinkSymbol, SymbolFlag, versionOf } from "./symbol.ts";

const USES_SHOWN = 3;

interface Use {
  readonly section: InputSection;
  readonly offset: number;
}

export class UndefinedReferences {
  private readonly context: Context;
  /** The first use in each file. */
  private readonly uses = new Map<LinkSymbol, Use[]>();
  private readonly ignored: ReadonlySet<string>;

  constructor(context: Context) {
    this.context = context;
    this.ignored = new Set(context.options.ignoredUnresolved);
  }

  /** Whether a relocation may use this undefined symbol; if not, it will be reported. */
  permits(symbol: LinkSymbol, section: InputSection, offset: number): boolean {
    const { isShared, options } = this.context;
    if (!(symbol.flags & SymbolFlag.Required) && symbol.binding !== Binding.Local) return true;
    // Only a library that is in the link can say which version a reference should ask for.
    const mayComeLater =
      (symbol.flags & SymbolFlag.Preemptible) !== 0 && versionOf(symbol.name) === "";
    if (isShared ? mayComeLater && options.unresolved !== "error" : options.unresolved === "ignore")
      return true;
    if (isShared && mayComeLater && this.context.carriedLibc?.defines(symbol.name)) return true;
    if ((mayComeLater || !isShared) && this.ignored.has(symbol.name)) return true;
    const uses = this.uses.get(symbol);
    if (uses === undefined) this.uses.set(symbol, [{ section, offset }]);
    else if (uses.at(-1)?.section.file !== section.file) uses.push({ section, offset });
    return options.unresolvedAreWarnings;
  }

  report(): void {
    const context = this.context;
    for (const [symbol, uses] of this.uses) {
      const message = context.showsErrors ? this.describe(symbol, uses) : "";
      if (context.options.unresolvedAreWarnings) context.warn(message);
      else context.error(message);
    }
    for (const name of context.options.requiredSymbols) {
      if (context.definedGlobal(name) === undefined)
        context.error(`required symbol '${name}' is not defined${this.advice(name)}`);
    }
  }

  private describe(symbol: LinkSymbol, uses: readonly Use[]): string {
    const places = uses.slice(0, USES_SHOWN).map(({ section, offset }) => section.describe(offset));
    const others = uses.length > USES_SHOWN ? ` and ${uses.length - USES_SHOWN} more` : "";
    const advice = this.advice(symbol.name);
    return `undefined reference to '${symbol.name}' from ${places.join(", ")}${others}${advice}`;
  }

  private advice(name: string): string {
    const { globals, environment, options } = this.context;
    // Errors are limited in number, but warnings are not.
    const searched = options.unresolvedAreWarnings ? [] : globals;
    const defined = searched.filter((symbol) => symbol.isDefined).map((symbol) => symbol.name);
    const hint = environment.undefinedHint?.(name, closestName(name, defined));
    return hint === undefined ? "" : "; " + hint;
  }
}
