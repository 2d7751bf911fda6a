/**
 * Structured control flow: `break`, `continue` and `return` through any number of `finally`
 * blocks. A `finally` block is lowered once. Each way into it stores its number in a slot, and
 * at its end a switch on that number goes on with the jump, the return or the throw.
 */
import { type Block, NO_BLOCK, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import type { ManagedBuilder } from "./managed.ts";

export interface JumpTargets {
  readonly labels: readonly string[];
  readonly breakTo: Block;
  /** `NO_BLOCK` unless it is a loop. */
  readonly continueTo: Block;
  /** A loop or a switch, which a `break` with no label leaves. */
  readonly takesPlainBreak: boolean;
}

interface Finalizer {
  readonly entry: Block;
  readonly way: Value;
  /** What each way in does after the finalizer. */
  readonly continuations: (() => void)[];
  /** Keeps the value of a `return` while the finalizer runs, which may start another. */
  returned: Value;
}

/** Code that is small enough to be written out at each jump or `return` that passes it. */
interface Cleanup {
  readonly lower: () => void;
  readonly handler: Block;
}

/** A variable in the frame, which the optimiser turns into SSA values. */
export function addVariable({ fn }: ManagedBuilder, type: Type): Value {
  const size = sizeOf(type, fn.target);
  return fn.slotAddress(fn.addSlot(size, size));
}

export class ControlFlow {
  private readonly enclosing: (JumpTargets | Finalizer | Cleanup)[] = [];

  /** `finish` ends the function with a value, or with `NO_VALUE`. */
  constructor(
    private readonly builder: ManagedBuilder,
    private readonly finish: (value: Value) => void,
  ) {}

  within(targets: JumpTargets, body: () => void): void {
    this.enclosing.push(targets);
    try {
      body();
    } finally {
      this.enclosing.pop();
    }
  }

  /** `lower` runs on each way out of `body` but its end and exceptions; its own go to `handler`. */
  withCleanup(lower: () => void, body: () => void, handler: Block): void {
    this.enclosing.push({ lower, handler });
    body();
    this.enclosing.pop();
  }

  /** Code may follow this, `continue` and `return`, and is unreachable. */
  break(label: string | undefined): void {
    this.jumpOut("breakTo", (targets) =>
      label === undefined
        ? targets.takesPlainBreak
        : targets.breakTo !== NO_BLOCK && targets.labels.includes(label),
    );
  }

  continue(label: string | undefined): void {
    this.jumpOut(
      "continueTo",
      ({ continueTo, labels }) =>
        continueTo !== NO_BLOCK && (label === undefined || labels.includes(label)),
    );
  }

  return(value: Value): void {
    const { builder } = this;
    const finalizer = this.enclosing.findLast(
      (item): item is Finalizer | Cleanup => !("labels" in item),
    );
    if (finalizer === undefined) this.finish(value);
    else if ("lower" in finalizer) this.pass(finalizer, () => this.return(value));
    else if (value === NO_VALUE) this.enter(finalizer, () => this.return(NO_VALUE));
    else {
      const type = builder.fn.type(value);
      if (finalizer.returned === NO_VALUE) finalizer.returned = addVariable(builder, type);
      builder.store(finalizer.returned, value);
      this.enter(finalizer, () => this.return(builder.load(type, finalizer.returned)));
    }
    builder.continueUnreachable();
  }

  /** `handle` is given the exception, which is then no longer pending. */
  tryCatch(body: () => void, handle: (exception: Value) => void): void {
    const { builder } = this;
    const after = builder.fn.addBlock();
    const handler = this.protect(body);
    builder.jump(after);
    handle(builder.atEnd(handler).callRuntime("takeException"));
    builder.jump(after);
    builder.atEnd(after);
  }

  tryFinally(body: () => void, finalize: () => void): void {
    const { builder } = this;
    const { fn } = builder;
    const after = fn.addBlock();
    const way = addVariable(builder, Type.I32);
    const exception = addVariable(builder, Type.Ref);
    const entry = fn.addBlock();
    const finalizer: Finalizer = { entry, way, continuations: [], returned: NO_VALUE };
    builder.store(exception, builder.tagged(undefined));
    this.enclosing.push(finalizer);
    const handler = this.protect(body);
    this.enclosing.pop();

    this.enter(finalizer, () => {
      builder.jump(after);
      builder.continueUnreachable();
    });
    builder.store(exception, builder.atEnd(handler).callRuntime("takeException"));
    this.enter(finalizer, () => builder.throw(builder.load(Type.Ref, exception)));

    builder.atEnd(entry);
    finalize();
    const taken = builder.load(Type.I32, way);
    for (const [index, continuation] of finalizer.continuations.entries()) {
      const otherwise = fn.addBlock();
      builder.guard(builder.withConstant(Op.Eq, taken, index), otherwise);
      continuation();
      builder.unreachable();
      builder.atEnd(otherwise);
    }
    builder.unreachable();
    builder.atEnd(after);
  }

  /** Lowers `body` with a new handler, and returns that handler's block, still empty. */
  protect(body: () => void): Block {
    const { builder } = this;
    const outer = builder.handler;
    const handler = builder.fn.addBlock();
    builder.handler = handler;
    body();
    builder.handler = outer;
    return handler;
  }

  private jumpOut(
    kind: "breakTo" | "continueTo",
    matches: (targets: JumpTargets) => boolean,
  ): void {
    const nearest = this.enclosing.findLast((item) => !("labels" in item) || matches(item));
    if (nearest === undefined) throw new Error("the parser let a jump with no target through");
    if ("entry" in nearest) this.enter(nearest, () => this.jumpOut(kind, matches));
    else if ("lower" in nearest) this.pass(nearest, () => this.jumpOut(kind, matches));
    else this.builder.jump(nearest[kind]);
    this.builder.continueUnreachable();
  }

  private pass(cleanup: Cleanup, continuation: () => void): void {
    const { builder, enclosing } = this;
    const inner = enclosing.splice(enclosing.lastIndexOf(cleanup));
    const { handler } = builder;
    builder.handler = cleanup.handler;
    cleanup.lower();
    continuation();
    builder.unreachable();
    builder.handler = handler;
    enclosing.push(...inner);
  }

  /** A continuation leaves the builder in an open block that nothing leads to. */
  private enter({ entry, way, continuations }: Finalizer, continuation: () => void): void {
    const { builder } = this;
    builder.store(way, builder.fn.integer(Type.I32, continuations.length));
    continuations.push(continuation);
    builder.jump(entry);
  }
}
