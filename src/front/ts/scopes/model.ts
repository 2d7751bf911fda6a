/**
 * What the analysis of scopes finds. `this`, private names and the like are variables too, under
 * names that no program can write.
 *
 * A *time* counts the analysis's steps, which follow the order of evaluation. A scope's variables
 * are new each time it is entered, so within a scope an earlier time does mean an earlier event.
 */
import type * as t from "@babel/types";
import type { EnumValues } from "../parse/enums.ts";
import type { SourceText } from "../parse/source-text.ts";

export const THIS = "this";
export const NEW_TARGET = "new.target";
/** The derived constructor that `super()` starts from. */
export const CONSTRUCTOR = "<constructor>";
/** An object literal or a prototype, to its own methods. */
export const HOME = "<home>";
/** A class, to its static members. */
export const CLASS = "<class>";
/** The function that sets up a class's fields, where its constructor cannot. */
export const FIELDS = "<fields>";
/** The runtime's record of a class's decorators. */
export const DECORATIONS = "<decorations>";
export const WITH_OBJECT = "<with>";
export const DEFAULT_EXPORT = "<default>";

export const NEVER = 0x3fffffff;
/** Before any module runs: when the functions that a cycle of modules exports are made. */
export const BEFORE_EVALUATION = -1;

export enum BindingKind {
  /** Undefined until assigned. Functions declared outside blocks are of this kind. */
  Var,
  Parameter,
  Let,
  Const,
  /** A function declared in a block. */
  BlockFunction,
  /** The parameter of `catch (name)`, which a `var` may share its name with. */
  CatchParameter,
  /** A function expression's own name, which sloppy code assigns in vain. */
  FunctionName,
  /** A `var` that a sloppy `eval` adds to a function. It holds the hole while it does not exist. */
  EvalVar,
  /** Stands for `target`, once modules are linked. */
  Import,
  /** A property of the enum or namespace that `target` holds. */
  Member,
  /** The object of a `with`. */
  WithObject,
  /** An object that holds the `var`s which a computed `eval` adds to a function. */
  EvalObject,
  /** The namespace object of the module whose scope it is in. */
  Namespace,
}

export enum Residence {
  /** A stack slot. Closures, if any, copy it. */
  Local,
  /** A box on the heap, made each time the scope is entered. */
  Boxed,
  /** A box in the executable. */
  Static,
}

export class Binding {
  residence = Residence.Local;
  /** From this time on, no use finds it uninitialised. */
  safeFrom = NEVER;
  /** The end of that, for a variable of one `case`. */
  safeUntil = NEVER;
  /** From this time on it holds its first value, so that a new closure may copy it. */
  readyAt = NEVER;
  /** Written other than by its declaration. */
  isAssigned = false;
  /** Some use may come before its initialisation, so it must start as the hole or undefined. */
  isUsedEarly = false;
  isExported = false;
  /** An import of something that Node has and Quern lacks. */
  isAbsent = false;
  /** Code that is compiled at run time may use it, so it needs a box. */
  isExposed = false;
  /** See the kinds. A `var` that has one starts as a copy of it. */
  target: Binding | null = null;
  /** The function that its declaration gives it. */
  definition: FunctionScopes | null = null;
  hoisted: Hoisted | null = null;
  enumValues: EnumValues | undefined = undefined;
  readonly references: Reference[] = [];

  constructor(
    readonly name: string,
    public kind: BindingKind,
    readonly scope: Scope,
  ) {}

  get isUsed(): boolean {
    return this.references.length > 0 || this.isExported || this.isExposed;
  }

  get hasDeadZone(): boolean {
    return this.kind !== BindingKind.Var && this.kind !== BindingKind.EvalVar;
  }

  get isImmutable(): boolean {
    const { kind } = this;
    return (
      kind === BindingKind.Const || kind === BindingKind.Import || kind === BindingKind.FunctionName
    );
  }

  /** What an import stands for, or else the variable itself. */
  get origin(): Binding {
    return this.kind === BindingKind.Import ? (this.target ?? this) : this;
  }

  initializeAt(time: number): void {
    this.safeFrom = time;
    this.readyAt = time;
  }
}

export enum Use {
  Read,
  Write,
  /** The object of a property that is only read, which neither changes nor leaks it. */
  Inspect,
}

export class Reference {
  /** Null for a property of the global object. */
  binding: Binding | null = null;
  /** The objects of `with`, and variables from `eval`, to try first. */
  detours: Binding[] | null = null;
  /** The function, declared in the binding's scope, inside which it lies. */
  within: Hoisted | null = null;
  needsCheck = false;
  /** It names the very function that it lies in. */
  isCallee = false;

  constructor(
    readonly name: string,
    readonly scope: Scope,
    readonly time: number,
    readonly use: Use,
  ) {}
}

/** A function declaration. Its closure is made just before the first statement that may need it. */
export class Hoisted {
  time = NEVER;
  /** Its place in the order in which its scope makes closures. */
  rank = NEVER;
  /** Made on entry to the scope, needed or not. */
  isEager = false;
  /** The declarations beside it that it mentions. */
  readonly mentions: Hoisted[] = [];

  constructor(
    readonly node: t.FunctionDeclaration,
    readonly scope: Scope,
    /** Where it is stored; null for the global object. */
    readonly binding: Binding | null,
  ) {}
}

export enum ScopeKind {
  /** The lexical declarations that all scripts share. */
  Global,
  /** A script, or the text of a sloppy indirect `eval`: its `var`s go to the global object. */
  Script,
  /** Holds the `var`s below it: a function's body, a module, a static block, a strict `eval`. */
  Variables,
  Parameters,
  /** Where a field's initialiser or a static block finds `this`. */
  Initializer,
  Block,
}

export class Scope {
  readonly bindings = new Map<string, Binding>();
  readonly hoisted: Hoisted[] = [];
  /** When each of its statements starts, and when the last ends. */
  readonly statementTimes: number[] = [];
  /** The functions to make before each statement, by its index, or after the last. */
  creations: Map<number, Hoisted[]> | null = null;
  isStrict: boolean;
  /** It is a module in a cycle, whose exports may be used before it runs. */
  isCyclic = false;
  /** It may be entered more than once in one call of its function. */
  readonly repeats: boolean;
  /** Loops of this scope that are open at the analysis's present step. */
  openLoops = 0;
  /** In a scope that has `this`: the object whose prototype `super.key` reads. */
  home: Binding | null = null;

  constructor(
    readonly kind: ScopeKind,
    readonly parent: Scope | null,
    /** Null for the global scope. */
    readonly owner: FunctionScopes | null,
  ) {
    this.isStrict = parent?.isStrict ?? false;
    this.repeats = parent?.owner === owner && parent.isRepeating;
  }

  get isRepeating(): boolean {
    return this.repeats || this.openLoops > 0;
  }

  get runsOnce(): boolean {
    return this.owner === null || (this.owner.runsOnce && !this.repeats);
  }

  declare(name: string, kind: BindingKind): Binding {
    const binding = new Binding(name, kind, this);
    this.bindings.set(name, binding);
    return binding;
  }

  /** The nearest declaration of a name, with no regard for `with`. */
  find(name: string): Binding | undefined {
    for (let scope: Scope | null = this; scope !== null; scope = scope.parent) {
      const binding = scope.bindings.get(name);
      if (binding !== undefined) return binding;
    }
    return undefined;
  }

  /** As `find`, for a name that is surely declared. */
  binding(name: string): Binding {
    return expected(this.find(name));
  }

  /** The nearest scope that takes `var`s. */
  variableScope(): Scope {
    let scope: Scope = this;
    while (scope.kind === ScopeKind.Block && scope.parent !== null) scope = scope.parent;
    return scope;
  }

  /** Where `var`s from here go if they are new to their function, and a computed `eval` can run. */
  evalObject(): Binding | undefined {
    return this.variableScope().bindings.get(WITH_OBJECT);
  }

  /** The nearest scope that has its own `this`. */
  thisScope(): Scope | undefined {
    return this.find(THIS)?.scope;
  }
}

export function expected<Found>(found: Found | null | undefined): Found {
  if (found === undefined || found === null)
    throw new Error("the analysis of scopes is incomplete");
  return found;
}

export type FunctionNode = t.Function | t.Program | t.ClassBody;

/** One function, script or module. A class body stands for the function that sets up its fields. */
export class FunctionScopes {
  /** The variables of functions around it that its closure holds, with their indexes. */
  readonly captures = new Map<Binding, number>();
  /** Holds a function expression's own name. */
  readonly name: Scope;
  readonly parameters: Scope;
  body: Scope;
  hoisted: Hoisted | null = null;
  /** It is called as soon as it is made, outside any loop. */
  isCalledAtOnce = false;
  runsOnce = false;
  argumentsObject: Binding | null = null;
  hasMappedArguments = false;
  /** Only its own code reads `arguments`, so the object can be made when it is first needed. */
  hasLazyArguments = false;
  /** Where it calls `super()`, itself or in arrow functions. */
  readonly superCalls: Scope[] = [];

  constructor(
    readonly node: FunctionNode,
    readonly source: SourceText,
    readonly parent: FunctionScopes | null,
    outer: Scope,
  ) {
    this.name = new Scope(ScopeKind.Block, outer, this);
    this.parameters = new Scope(ScopeKind.Parameters, this.name, this);
    this.body = this.parameters;
  }
}

/** What a script, or a sloppy `eval`, declares outside itself. */
export interface OuterDeclarations {
  /** Where its `var`s go: a scope, or null for the global object. */
  readonly scope: Scope | null;
  readonly variables: Set<string>;
  /** Functions in blocks, which are variables only if they can be. */
  readonly blockFunctions: Set<string>;
  /** Those of either set that are properties of an object, and no variables. */
  readonly properties: Set<string>;
  /** A script's own `let`s and their kin. */
  readonly lexicals: string[];
}

/** A string given to `eval`, or to `Function` and its kin. */
export type Evaluation =
  | { readonly kind: "direct"; readonly program: t.Program; readonly source: SourceText }
  | { readonly kind: "indirect" | "function"; readonly code: FunctionScopes }
  | { readonly kind: "error"; readonly message: string };

export interface EvaluationSite {
  /** The name of the built-in that the callee must turn out to be. */
  readonly callee: string;
  /** The constant ones that were compiled. */
  readonly strings: readonly string[];
  /** A "computed" one is a direct `eval` of a string that is only known at run time. */
  readonly evaluation: Evaluation | { readonly kind: "computed" };
}

export interface ClassScopes {
  readonly node: t.Class;
  /** Holds its own name. */
  readonly name: Scope;
  /** Holds its private names, computed keys, and so on. */
  readonly members: Scope;
  readonly constructorCode: FunctionScopes;
  /** Instance fields are set up in this scope: the constructor's, or a function's of their own. */
  instances: Scope | null;
  readonly statics: Scope;
  /** If it has any decorators: the number of each decorated member, and last, its own. */
  readonly decorated: ReadonlyMap<t.Node, number> | null;
}

/** The variables that hold what a private name means, if it is not a field. */
export interface PrivateMethods {
  readonly isStatic: boolean;
  method?: Binding;
  get?: Binding;
  set?: Binding;
}

/** When the strings that are given to `eval` and `Function` are compiled. */
export enum Evaluating {
  /** Constant ones with the program, and others never. */
  Early,
  /** Constant ones with the program, and others as it runs. */
  Both,
  Late,
}

/** The results for a whole program, by node. */
export class Analysis {
  readonly global = new Scope(ScopeKind.Global, null, null);
  readonly scopes = new Map<t.Node, Scope>();
  readonly references = new Map<t.Node, Reference>();
  readonly functions = new Map<t.Node, FunctionScopes>();
  /** By the class's node, its constructor, and the function that sets up its fields. */
  readonly classes = new Map<t.Node | FunctionScopes, ClassScopes>();
  /** The hidden variable that keeps a field's computed key. */
  readonly computedKeys = new Map<t.Node, Binding>();
  readonly privateMethods = new Map<Binding, PrivateMethods>();
  /** Where a function in a sloppy block is copied to when its declaration is reached. */
  readonly blockFunctionCopies = new Map<t.Node, Binding | null>();
  readonly outerDeclarations = new Map<Scope, OuterDeclarations>();
  readonly evaluations = new Map<t.Node, EvaluationSite>();
  readonly allScopes: Scope[] = [this.global];
  clock = 0;

  constructor(readonly evaluating = Evaluating.Early) {}
}
