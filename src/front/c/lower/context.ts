/** The state of lowering one function, which every part of this folder is handed. */

import { Builder } from "../../../ir/builder.ts";
import type { Func } from "../../../ir/function.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { GlobalKind } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Cleanup, FunctionDefinition, Global, Label, Nesting } from "../tree/declarations.ts";
import type { BinaryExpr } from "../tree/expressions.ts";
import type { ForwardingCopy } from "./calls/forwarding.ts";
import { Flow } from "./control/flow.ts";
import { type Exit, JumpTargets } from "./control/targets.ts";
import { Frame } from "./memory/frame.ts";
import type { UnitContext } from "./unit-context.ts";

/** The stack pointer from before a variable-length array was allocated. */
export interface SavedStack {
  /** The address of the slot that holds it. */
  readonly slot: Value;
  /** `Context.allocaCount` at the time. */
  readonly allocaCount: number;
}

export class Context {
  readonly unit: UnitContext;
  readonly fn: Func;
  readonly builder: Builder;
  readonly flow: Flow;
  readonly frame: Frame;
  readonly targets: JumpTargets;
  /** Where a result that is held in memory goes. */
  resultAddress = NO_VALUE;
  /** The innermost pending cleanup. */
  cleanup: Cleanup | null = null;
  loopDepth = 0;
  breakExit: Exit | null = null;
  continueExit: Exit | null = null;
  /** Indexed by the `Local.index` of the array. */
  readonly savedStacks: SavedStack[] = [];
  /** The calls of `alloca` so far. */
  allocaCount = 0;
  nesting: Nesting | null = null;
  /** Set in a copy of a function that passes on its variable arguments, with their values. */
  copy: ForwardingCopy | null = null;
  readonly forwarded: Value[] = [];
  /** The labels that nested functions may jump to from here. */
  landings: readonly Label[] = [];
  /** Operators whose left operands are being lowered; see `lowerOperatorChain`. */
  readonly operators: BinaryExpr[] = [];

  constructor(unit: UnitContext, fn: Func, definition: FunctionDefinition) {
    this.unit = unit;
    this.fn = fn;
    this.builder = new Builder(fn);
    this.flow = new Flow(this.builder);
    this.frame = new Frame(fn, definition.locals.length);
    this.targets = new JumpTargets(fn, definition.labels);
  }

  addressOfGlobal(global: Global): Value {
    const { unit } = this;
    const id = this.flow.isReachable ? unit.require(global) : unit.symbolOf(global).id;
    if (!global.isThreadLocal) return this.fn.globalAddress(id);
    return this.builder.emit(Op.ThreadLocalAddress, Type.Ptr, NO_VALUE, NO_VALUE, id);
  }

  /** The address of a function of the support library. */
  supportRoutine(name: string): Value {
    return this.fn.globalAddress(this.unit.module.declare(name, GlobalKind.Function).id);
  }
}
