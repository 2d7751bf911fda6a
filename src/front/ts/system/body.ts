/**
 * The builder for one function of the subset. Beside its variables it follows what is known of
 * their types: facts flow along every jump and branch, and a block has those that all ways in share.
 */
import type { Node } from "@babel/types";
import { Func } from "../../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { BranchHint, Op } from "../../../ir/ops.ts";
import type { Signature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import type { SwitchCase } from "../../../ir/values.ts";
import type { RuntimeFunction } from "../image/runtime.ts";
import { type CallResults, ManagedBuilder } from "../managed.ts";
import type { TypeScope } from "./annotations.ts";
import type { Compilation } from "./compilation.ts";
import { type CallSite, Effect, type Effects } from "./effects.ts";
import type { Routine } from "./routine.ts";
import { Kind, NEVER, type SystemType, type TaggedType, uniteTagged } from "./types.ts";

export interface Operand {
  readonly type: SystemType;
  readonly value: Value;
  /** For the result of a type predicate. */
  readonly test?: TypeTest;
}

/** What a condition says of one variable or field. */
export interface TypeTest {
  readonly path: string;
  readonly whenTrue: TaggedType;
  readonly whenFalse?: TaggedType;
}

export interface Variable {
  /** Undefined if its declaration had an error. */
  readonly type: SystemType | undefined;
  /** Its value, or the address of its slot if anything assigns to it. */
  readonly value: Value;
  readonly isInSlot: boolean;
  /** Its key among the facts. No other variable's path holds it. */
  readonly path: string;
}

/** Narrowed types by path. Null in code that cannot be reached. */
export type Facts = ReadonlyMap<string, TaggedType> | null;

const NO_FACTS: Facts = new Map();

export const NOTHING: Operand = { type: NEVER, value: NO_VALUE };

export class Body extends ManagedBuilder {
  readonly sites: CallSite[] = [];
  facts: Facts = NO_FACTS;
  /** Innermost last. */
  scopes: Map<string, Variable>[] = [new Map()];
  /** How many `catch` clauses stand ready. */
  catchDepth = 0;
  /** The names that anything in the function assigns to. */
  readonly assignedNames = new Set<string>();
  private readonly blockFacts: Facts[] = [];
  private variableCount = 0;

  constructor(
    readonly compilation: Compilation,
    readonly routine: Routine,
    public scope: TypeScope,
  ) {
    const { image, module } = compilation;
    super(image, new Func(module.target, routine.global.id, routine.signature));
  }

  fail(node: Node, message: string): never {
    return this.scope.file.fail(node, message);
  }

  // Variables

  findVariable(name: string): Variable | undefined {
    for (let depth = this.scopes.length - 1; depth >= 0; depth--) {
      const variable = this.scopes[depth].get(name);
      if (variable !== undefined) return variable;
    }
    return undefined;
  }

  bind(name: string, type: SystemType | undefined, value: Value, isInSlot = false): Variable {
    const variable = { type, value, isInSlot, path: `<${this.variableCount++}>` };
    this.scopes[this.scopes.length - 1].set(name, variable);
    return variable;
  }

  inScope(work: () => void): void {
    this.scopes.push(new Map());
    try {
      work();
    } finally {
      this.scopes.pop();
    }
  }

  // Facts

  typeAt(path: string, declared: SystemType): SystemType {
    return (declared.kind === Kind.Tagged && this.facts?.get(path)) || declared;
  }

  learn(path: string, type: SystemType): void {
    if (type.kind === Kind.Tagged) this.facts = adding(this.facts, path, type);
  }

  /** Drops what is known of a path, and of those that go through it. */
  forget(path: string): void {
    const { facts } = this;
    if (facts === null || facts.size === 0 || path === "") return;
    this.facts = new Map([...facts].filter(([known]) => !known.includes(path)));
  }

  override atEnd(block: Block): this {
    this.facts = this.blockFacts[block] ?? null;
    return super.atEnd(block);
  }

  override jump(target: Block, values?: readonly Value[]): void {
    this.flowInto(target, this.facts);
    super.jump(target, values);
  }

  override branch(condition: Value, whenTrue: Block, whenFalse: Block, hint?: BranchHint): void {
    this.branchOn({ type: NEVER, value: condition }, whenTrue, whenFalse, hint);
  }

  branchOn(
    { value, test }: Operand,
    whenTrue: Block,
    whenFalse: Block,
    hint = BranchHint.None,
  ): void {
    const { facts } = this;
    this.flowInto(whenTrue, test ? adding(facts, test.path, test.whenTrue) : facts);
    this.flowInto(whenFalse, test?.whenFalse ? adding(facts, test.path, test.whenFalse) : facts);
    super.branch(value, whenTrue, whenFalse, hint);
  }

  override switch(value: Value, targets: readonly Block[], cases: readonly SwitchCase[]): void {
    for (const target of targets) this.flowInto(target, this.facts);
    super.switch(value, targets, cases);
  }

  private flowInto(block: Block, facts: Facts): void {
    const known = this.blockFacts[block] ?? null;
    if (facts === null || facts === known) return;
    if (known === null) {
      this.blockFacts[block] = facts;
      return;
    }
    const shared = new Map<string, TaggedType>();
    for (const [path, type] of known) {
      const other = facts.get(path);
      if (other !== undefined) shared.set(path, uniteTagged(type, other));
    }
    this.blockFacts[block] = shared;
  }

  // Effects

  override emit(
    op: Op,
    type: Type,
    first = NO_VALUE,
    second = NO_VALUE,
    third = 0,
    flags = 0,
  ): Value {
    if (op >= Op.Load) {
      const effects = this.effectsOf(op, first);
      if (effects !== 0 && !this.routine.effects.hasAll(effects))
        this.routine.effects.gain(effects);
    }
    return super.emit(op, type, first, second, third, flags);
  }

  override callUnchecked(callee: RuntimeFunction, values: readonly Value[]): CallResults {
    const results = super.callUnchecked(callee, values);
    const routine = this.compilation.routineAt(callee.id);
    if (routine === undefined) return results;
    routine.useCount++;
    this.noteCall(routine.effects, results, callee.alwaysThrows);
    return results;
  }

  /** Calls a function that has the given effects, and checks its status. */
  callChecked(
    callee: Effects,
    address: Value,
    signature: Signature,
    values: readonly Value[],
    { hasStatus = true, neverReturns = false },
  ): Value {
    const results = this.callAddress(address, signature, values, hasStatus);
    this.noteCall(callee, results, neverReturns);
    this.check(results.status);
    if (neverReturns) this.stop();
    return results.value;
  }

  /** Ends a block that control never leaves. */
  stop(): void {
    this.unreachable();
    this.continueUnreachable();
  }

  trap(): void {
    this.emit(Op.Trap, Type.Void);
    this.continueUnreachable();
  }

  private noteCall(callee: Effects, { value, status }: CallResults, neverReturns: boolean): void {
    const escapes = this.catchDepth === 0 && status !== NO_VALUE;
    this.routine.effects.inherit(callee, escapes ? Effect.All : Effect.All & ~Effect.Throws);
    if (status !== NO_VALUE) this.sites.push({ callee, value, status, neverReturns });
  }

  private effectsOf(op: Op, address: Value): number {
    switch (op) {
      case Op.Load:
        return this.fn.op(address) === Op.SlotAddress ? 0 : Effect.Reads;
      case Op.Store:
        return this.fn.op(address) === Op.SlotAddress ? 0 : Effect.Writes;
      case Op.Allocate:
        return Effect.Allocates | Effect.Collects | Effect.Writes;
      case Op.Trap:
      case Op.StackSave:
      case Op.FrameAddress:
        return Effect.Writes;
      default:
        return 0;
    }
  }
}

function adding(facts: Facts, path: string, type: TaggedType): Facts {
  return facts === null || path === "" ? facts : new Map(facts).set(path, type);
}
