/**
 * The state of checking one translation unit. C cannot be parsed without knowing what its names
 * mean, so there is no unchecked tree: the parser hands each construct to the functions of this
 * folder, which report what is wrong with it and return its checked form.
 */
import type { Target } from "../../../ir/target.ts";
import type { Diagnostics } from "../../../source/diagnostics.ts";
import type { Dialect } from "../dialect.ts";
import type { NameId, NameTable } from "../lex/names.ts";
import type { TokenList } from "../lex/tokens.ts";
import {
  type Declaration,
  DeclarationKind,
  type Global,
  type Label,
  Local,
  type RequestedOptions,
  type TopLevelAsm,
  type Visibility,
} from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { TypeTable } from "../types/table.ts";
import type { Type } from "../types/type.ts";
import type { FunctionBody } from "./function-body.ts";
import type { Observer, Referent } from "./observer.ts";
import { Scopes } from "./scopes.ts";

export interface CheckOptions {
  readonly target: Target;
  readonly dialect: Dialect;
  /** `-fgnu89-inline`; by default, only in C89. */
  readonly gnu89Inline?: boolean;
  /** `-fno-builtin`: library functions such as `abs` are known only by their `__builtin_` names. */
  readonly noBuiltins?: boolean;
  /** `-fno-builtin-NAME`: the same, for these functions alone. */
  readonly disabledBuiltins?: readonly string[];
  /** `-fshort-enums` */
  readonly shortEnums?: boolean;
  /** `-fms-extensions`: a record with a tag or a typedef name may be an anonymous member. */
  readonly msExtensions?: boolean;
  /** `-flax-vector-conversions` */
  readonly laxVectors?: boolean;
  /** `-mavx`, under which other compilers pass 256-bit vectors in registers. */
  readonly hasAvx?: boolean;
  /** Keep what attributes promise about pointers, as the analyses in `src/check` need. */
  readonly readsContracts?: boolean;
  readonly observer?: Observer;
}

/** A global that stands for the symbol `target`, which may not have been declared yet. */
export interface PendingAlias {
  readonly global: Global;
  readonly target: string;
}

export class Checker {
  readonly names: NameTable;
  readonly types: TypeTable;
  readonly isC23: boolean;

  /** How many scopes are open inside file scope. */
  depth = 0;
  readonly ordinary: Scopes<Declaration>;
  readonly tags: Scopes<Type>;
  /** Labels declared with `__label__`. */
  readonly localLabels: Scopes<Label>;

  /** The named globals that this unit defines, static locals too, in order. */
  readonly definitions: Global[] = [];
  /** The globals that have linkage, whether or not a declaration of them is in scope. */
  readonly linked = new Map<string, Global>();
  /** The functions that ask `__builtin_object_size`, each with the mode that it asks in. */
  readonly fortified = new Map<Global, number>();
  readonly nestedFunctions: Global[] = [];
  readonly aliases: PendingAlias[] = [];
  readonly asm: TopLevelAsm[] = [];
  readonly observer: Observer | null;

  // What pragmas have asked for.
  readonly weakNames = new Set<string>();
  readonly renamedSymbols = new Map<string, string>();
  readonly visibilities: Visibility[] = [];
  readonly castFunctionTypes = new Set<Type>();
  readonly requestedOptions: RequestedOptions = {};
  pragmaPack = 0;

  /** The function being defined. */
  body: FunctionBody | null = null;
  /** The locals of that function, or of the parameter list being read. */
  locals: Local[] = [];
  /** The globals mentioned so far in this external declaration. */
  uses: Global[] = [];
  /** What must be evaluated for the variable-length array types that were just read. */
  sizeEffects: Expr[] = [];
  /** Compound literals are static here, even inside a function. */
  isInStaticInitializer = false;
  isInPrototype = false;
  /** Above zero in operands that never run, where undefined arithmetic deserves no warning. */
  unevaluatedDepth = 0;

  constructor(
    readonly tokens: TokenList,
    readonly diagnostics: Diagnostics,
    readonly options: CheckOptions,
  ) {
    const { names } = tokens;
    this.names = names;
    this.types = new TypeTable(options.target);
    this.isC23 = options.dialect.year >= 2023;
    this.observer = options.observer ?? null;
    const predefined = this.predefinedTypes();
    const ids = predefined.map(([name]) => names.intern(name));
    this.ordinary = new Scopes(names.count);
    this.tags = new Scopes(names.count);
    this.localLabels = new Scopes(names.count);
    // They lie outside file scope, so that a program may declare these names itself.
    predefined.forEach(([name, type], index) => {
      this.ordinary.bind(
        ids[index],
        { kind: DeclarationKind.Typedef, name, position: 0, type },
        -1,
      );
    });
  }

  /** Reports an error, and returns an expression that causes no further ones. */
  error(position: number, message: string): Expr {
    this.diagnostics.error(position, message);
    return this.invalid(position);
  }

  /** Reports an error, and returns a type that causes no further ones. */
  typeError(position: number, message: string): Type {
    return this.error(position, message).type;
  }

  /** Reports a second declaration that does not agree with the one at `previous`. */
  conflict(position: number, message: string, previous: number, what = "definition"): void {
    this.diagnostics.error(position, message);
    if (previous !== 0) this.diagnostics.note(previous, `previous ${what} is here`);
  }

  /** Whether a plain name may be taken for the library function that has it. */
  isLibraryName(name: string): boolean {
    const { noBuiltins, disabledBuiltins } = this.options;
    return noBuiltins !== true && disabledBuiltins?.includes(name) !== true;
  }

  invalid(position: number): Expr {
    return { kind: ExprKind.Error, type: this.types.error, position };
  }

  openScope(): void {
    this.depth++;
  }

  closeScope(): void {
    this.closeScopesTo(this.depth - 1);
  }

  closeScopesTo(depth: number): void {
    this.depth = depth;
    this.ordinary.closeTo(depth);
    this.tags.closeTo(depth);
    this.localLabels.closeTo(depth);
  }

  bind(name: NameId, declaration: Declaration, position: number): void {
    this.ordinary.bind(name, declaration, this.depth);
    this.refer(position, declaration, true);
  }

  refer(position: number, target: Referent, isDeclaration = false): void {
    this.observer?.refer(position, target, isDeclaration);
  }

  addLocal(name: string, position: number, type: Type): Local {
    const local = new Local(name, position, type);
    local.index = this.locals.length;
    this.locals.push(local);
    return local;
  }

  use(global: Global): void {
    global.isReferenced = true;
    this.uses.push(global);
  }

  /** Removes and returns the size effects that were added after the first `count`. */
  takeSizeEffects(count: number): Expr[] {
    return this.sizeEffects.splice(count);
  }

  private predefinedTypes(): [string, Type][] {
    const { types } = this;
    const predefined: [string, Type][] = [
      ["__builtin_va_list", types.vaList],
      ["__int128_t", types.int128],
      ["__uint128_t", types.unsignedInt128],
    ];
    if (this.options.target.longDouble === "f80") {
      predefined.push(["__float80", types.longDouble], ["__float128", types.float128]);
    }
    return predefined;
  }
}
