/** What lowering keeps for a whole program, and for the function that it is writing. */
import type * as t from "@babel/types";
import { type Dynamic, emitDynamic } from "../../../ir/dynamic.ts";
import { Func } from "../../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { type Global, GlobalKind } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import type { Signature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import type { Reference as StaticCell } from "../image/cells.ts";
import type { Image } from "../image/image.ts";
import { ManagedBuilder } from "../managed.ts";
import { addVariable, ControlFlow } from "../managed-control.ts";
import type { Unit } from "../modules/unit.ts";
import type { ScriptObserver } from "../observer.ts";
import type { SourceText } from "../parse/source-text.ts";
import type { ScriptFunction } from "../program.ts";
import { Patterns } from "../regexp/patterns.ts";
import {
  type Analysis,
  type Binding,
  expected,
  type FunctionScopes,
  type Reference,
  type Scope,
} from "../scopes/model.ts";
import { Owners } from "./owners.ts";

export class ProgramContext {
  readonly functions = new Map<FunctionScopes, ScriptFunction>();
  /** Bodies still to write. A queue keeps deeply nested functions off the stack. */
  readonly pending: (() => void)[] = [];
  readonly staticBoxes = new Map<Binding, StaticCell>();
  /** The private names of classes that are made only once. */
  readonly staticNames = new Map<Binding, StaticCell>();
  readonly namespaces = new Map<Unit, StaticCell>();
  readonly records = new Map<Unit, StaticCell>();
  readonly importMetas = new Map<Unit, StaticCell>();
  /** The properties that nameless functions are assigned to, which stack traces show. */
  readonly holders = new Map<t.Node, t.Node>();
  readonly owners = new Owners();
  readonly patterns: Patterns;
  observer: ScriptObserver | undefined = undefined;
  /** See `ScriptProgram`. */
  isDivisible = false;
  private readonly unitsByCode: ReadonlyMap<FunctionScopes | null, Unit>;

  constructor(
    readonly image: Image,
    readonly analysis: Analysis,
    readonly units: readonly Unit[],
    readonly entry: Unit,
    /** Whether Ctrl-C must be able to stop it, and leave the heap whole. */
    readonly isInterruptible: boolean,
  ) {
    this.patterns = new Patterns(image);
    this.unitsByCode = new Map(units.map((unit) => [unit.code, unit]));
  }

  /** The module that a namespace belongs to. */
  unitOf(namespace: Binding): Unit {
    return expected(this.unitsByCode.get(namespace.scope.owner));
  }

  declareFunction(name: string, { code }: Unit): Global {
    const stem = name.replace(/[^\w.]/g, "_") || "anonymous";
    const global = this.image.module.declareUnique(stem, GlobalKind.Function);
    if (this.isDivisible) global.position = code.source.position(0);
    return global;
  }

  /** Gives a function an empty body, and a builder at its start. */
  startBody(global: Global, signature: Signature): ManagedBuilder {
    global.body = new Func(this.image.module.target, global.id, signature);
    return new ManagedBuilder(this.image, global.body);
  }
}

export class Context {
  readonly analysis: Analysis;
  readonly fn: Func;
  readonly control: ControlFlow;
  /** The slot of each of its own variables, which holds the value or its box. */
  readonly slots = new Map<Binding, Value>();
  scope: Scope;
  /** The text being lowered, which differs from the function's inside a direct `eval`. */
  source: SourceText;
  /** Its own closure, and the list that a default constructor passes on. */
  callee = NO_VALUE;
  forwardedArguments = NO_VALUE;
  /** In the text of an `eval`: the slot for its completion value. */
  completion = NO_VALUE;
  /** What `using` declarations add to. */
  disposals = NO_VALUE;
  /** Ends the function with a value. */
  finish = (value: Value): void => this.builder.returnNormally(value);
  allowsTailCalls = false;

  constructor(
    readonly program: ProgramContext,
    readonly unit: Unit,
    readonly code: FunctionScopes,
    readonly builder: ManagedBuilder,
  ) {
    this.analysis = program.analysis;
    this.fn = builder.fn;
    this.control = new ControlFlow(builder, (value) => this.finish(value));
    this.scope = code.parameters;
    this.source = code.source;
    this.at(code.node);
  }

  /** Gives the instructions that follow a node's position. */
  at(node: t.Node): this {
    this.builder.position = this.source.positionOf(node);
    return this;
  }

  reference(node: t.Node): Reference {
    return expected(this.analysis.references.get(node));
  }

  scopeOf(node: t.Node): Scope {
    return expected(this.analysis.scopes.get(node));
  }

  /** A dynamic operation, with the branch on its status. */
  emit(operation: Dynamic, ...operands: Value[]): Value {
    return this.emitWith(operation, operands);
  }

  emitWith(operation: Dynamic, operands: readonly Value[]): Value {
    const { value, status } = emitDynamic(this.builder, operation, operands);
    this.builder.check(status);
    return value;
  }

  runtime(name: string, ...values: Value[]): Value {
    return this.builder.callRuntime(name, values);
  }

  /** For the start of each function, and of each turn of a loop. */
  allowInterrupt(): void {
    if (this.program.isInterruptible) this.runtime("pollInterrupt");
  }

  /** Calls a runtime function that throws, and gives a value for the code that cannot follow. */
  fail(name: string, message: string): Value {
    this.runtime(name, this.constant(message));
    return this.undefined();
  }

  constant(value: string | number | boolean | null): Value {
    return this.builder.tagged(value);
  }

  undefined(): Value {
    return this.builder.tagged(undefined);
  }

  /** Whether what a runtime function gave is the hole, which inference need not foresee. */
  isAbsent(value: Value): Value {
    return this.builder.binary(Op.Eq, value, this.builder.hole());
  }

  not(test: Value): Value {
    return this.builder.withConstant(Op.Eq, test, 0);
  }

  /** A new slot that holds a value. */
  variable(initial: Value): Value {
    const slot = addVariable(this.builder, this.fn.type(initial));
    this.builder.store(slot, initial);
    return slot;
  }

  /** A block that takes one value. */
  joinBlock(type = Type.Ref): Block {
    const block = this.fn.addBlock();
    this.fn.addParameter(block, type);
    return block;
  }

  /** Ends the open block with a jump to a `joinBlock`, and continues there. */
  join(block: Block, value: Value): Value {
    this.builder.jump(block, [value]);
    this.builder.atEnd(block);
    return this.fn.parameter(block, 0);
  }

  /** Ends the open block with a jump, and continues at its target. */
  fallInto(block: Block): void {
    this.builder.jump(block);
    this.builder.atEnd(block);
  }

  /** Goes to `target` if the test holds, and continues where it does not. */
  leaveIf(test: Value, target: Block): void {
    const next = this.fn.addBlock();
    this.builder.branch(test, target, next);
    this.builder.atEnd(next);
  }

  when(test: Value, lower: () => void): void {
    const after = this.fn.addBlock();
    this.builder.guard(test, after);
    lower();
    this.fallInto(after);
  }

  choose(test: Value, whenTrue: () => Value, whenFalse: () => Value): Value {
    const otherwise = this.fn.addBlock();
    this.builder.guard(test, otherwise);
    const first = whenTrue();
    const join = this.joinBlock(this.fn.type(first));
    this.builder.jump(join, [first]);
    this.builder.atEnd(otherwise);
    return this.join(join, whenFalse());
  }
}
