/** The three ways to walk over something: `for-of` and patterns, `for await`, and `for-in`. */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Block, Value } from "../../../ir/ids.ts";
import { Type } from "../../../ir/types.ts";
import type { Context } from "./context.ts";
import { awaitValue } from "./suspension.ts";

export interface Walk {
  /** The next value. Goes to `ended` if there is none. */
  next(ended: Block): Value;
  /** Lowers code that must close the iterator if it jumps out, returns or throws. */
  closeOnExit(lower: () => void): void;
}

abstract class IteratorWalk implements Walk {
  constructor(protected readonly context: Context) {}

  abstract next(ended: Block): Value;
  abstract close(): void;
  /** Closes it because of an exception, which any other gives way to. */
  protected abstract abort(): void;

  closeOnExit(lower: () => void): void {
    const { control, builder } = this.context;
    const outerHandler = builder.handler;
    control.tryCatch(
      () => control.withCleanup(() => this.close(), lower, outerHandler),
      (exception) => {
        this.abort();
        builder.throw(exception);
      },
    );
  }
}

export class Iteration extends IteratorWalk {
  private readonly source: Value;
  private readonly count: Value;

  constructor(context: Context, iterable: Value, name: string) {
    super(context);
    this.source = context.emit(Dynamic.StartIteration, iterable, context.constant(name));
    this.count = context.variable(context.constant(0));
  }

  next(ended: Block): Value {
    const { context } = this;
    const count = context.builder.load(Type.Ref, this.count);
    const value = context.emit(Dynamic.StepIteration, this.source, count);
    context.leaveIf(context.emit(Dynamic.IsHole, value), ended);
    context.builder.store(this.count, context.emit(Dynamic.Increment, count));
    return value;
  }

  close(): void {
    this.leave(Dynamic.CloseIteration);
  }

  protected abort(): void {
    this.leave(Dynamic.AbortIteration);
  }

  private leave(operation: Dynamic): void {
    this.context.emit(operation, this.source, this.context.builder.load(Type.Ref, this.count));
  }
}

export class AsyncIteration extends IteratorWalk {
  private readonly record: Value;

  constructor(context: Context, iterable: Value, name: string) {
    super(context);
    this.record = context.runtime("getAsyncIterator", iterable, context.constant(name));
  }

  next(ended: Block): Value {
    const { context } = this;
    const result = awaitValue(context, context.runtime("callIteratorNext", this.record));
    const value = context.runtime("valueOfIteratorResult", result);
    context.leaveIf(context.isAbsent(value), ended);
    return value;
  }

  close(): void {
    const { context } = this;
    const result = context.runtime("callIteratorReturn", this.record);
    context.when(context.not(context.isAbsent(result)), () => {
      context.runtime("requireIteratorResult", awaitValue(context, result));
    });
  }

  protected abort(): void {
    this.context.control.tryCatch(
      () => this.close(),
      () => undefined,
    );
  }
}

export class Enumeration implements Walk {
  private readonly keys: Value;

  constructor(
    private readonly context: Context,
    object: Value,
  ) {
    this.keys = context.runtime("startEnumeration", object);
  }

  next(ended: Block): Value {
    const { context } = this;
    context.builder.guard(context.runtime("advanceEnumeration", this.keys), ended);
    return context.runtime("enumeratedKey", this.keys);
  }

  closeOnExit(lower: () => void): void {
    lower();
  }
}
