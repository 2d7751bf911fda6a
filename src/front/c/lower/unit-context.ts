/** What is shared by the lowering of all of a unit's functions. */

import { GlobalKind, type Global as IrGlobal, Module } from "../../../ir/module.ts";
import type { Target } from "../../../ir/target.ts";
import type { Global, Label, TranslationUnit } from "../tree/declarations.ts";
import type { ForwardingCopy } from "./calls/forwarding.ts";
import { Signatures } from "./calls/signatures.ts";
import type { Describer } from "./debug/describe.ts";
import { AliasRules } from "./memory/aliasing.ts";
import type { LowerOptions } from "./options.ts";
import { declareSymbol } from "./symbols.ts";

export class UnitContext {
  readonly module: Module;
  readonly options: LowerOptions;
  readonly signatures = new Signatures();
  readonly aliasing: AliasRules;
  /** The code is unoptimised and for a debugger, which is to find every line and variable. */
  readonly isWatched: boolean;
  readonly pendingCopies: ForwardingCopy[] = [];
  private readonly globals: readonly Global[];
  /** These two are indexed by `Global.index`. */
  private readonly symbols: IrGlobal[];
  private readonly isRequired: Uint8Array;
  private readonly pending: Global[] = [];
  private readonly labelSymbols = new Map<Label, number>();

  constructor(
    unit: TranslationUnit,
    target: Target,
    options: LowerOptions,
    readonly describer: Describer | null,
  ) {
    this.module = new Module(target);
    this.options = options;
    this.isWatched = describer !== null && !options.optimizes;
    this.aliasing = new AliasRules(options.strictAliasing);
    this.globals = unit.globals;
    this.symbols = unit.globals.map((global) => declareSymbol(this.module, global, options));
    this.isRequired = new Uint8Array(unit.globals.length);
  }

  symbolOf(global: Global): IrGlobal {
    return this.symbols[global.index];
  }

  /** The number of a global, whose definition, if it has one, is from now on needed. */
  require(global: Global): number {
    const { index } = global;
    if (this.isRequired[index] === 0) {
      this.isRequired[index] = 1;
      this.pending.push(this.globals[index]);
    }
    return this.symbols[index].id;
  }

  /** The number of the global that stands for a label's address. */
  requireLabel(label: Label): number {
    let id = this.labelSymbols.get(label);
    if (id === undefined) {
      id = this.module.declareUnique(`.L${label.name}`, GlobalKind.Label).id;
      this.labelSymbols.set(label, id);
      this.require(label.owner);
    }
    return id;
  }

  /** A global that is needed and not yet lowered. */
  nextRequired(): Global | undefined {
    return this.pending.pop();
  }
}
