/**
 * Async generators, ECMA-262 §27.6. A driver serves the queue of requests. It goes from stage to
 * stage until it must wait, and is itself the reaction to whatever it waits for.
 */
import { Cell, type ValueList } from "../../heap/cell.ts";
import { hole, reinterpret, type uint8, type Value } from "../../system.ts";
import { toBoolean } from "../core/convert.ts";
import { defineProperties, defineShape } from "../core/declare.ts";
import { throwIncompatibleReceiver, throwTypeError } from "../core/errors.ts";
import type { JSFunction } from "../core/function.ts";
import { makeIteratorResult, requireIteratorResult } from "../core/iteration.ts";
import { NO_VALUES } from "../core/list.ts";
import { shapeFromConstructor } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import type { Shape } from "../core/shape.ts";
import { type JSPromise, makePromise, Reaction, whenSettled } from "../promise/promise.ts";
import { checkStack } from "../start/stack.ts";
import type { AsyncRecord } from "./async-iteration.ts";
import { AsyncGeneratorPrototype } from "./constructors.ts";
import {
  NO_THROW_METHOD,
  Pause,
  pauseOf,
  type Resume,
  Resumption,
  resumeWith,
} from "./coroutine.ts";

/** What is to be done with the driver's `how` and `value`. */
enum Stage {
  /** Nothing, until there is a request. */
  Idle,
  /** Take them from the first request. */
  Request,
  Body,
  /** Pass them to the iterator of a `yield*`, or else to the body. */
  Deliver,
  /** As `Deliver`, where a value is to be returned. */
  DeliverReturn,
  /** They are what that iterator's `next` or `throw` gave. */
  DelegateResult,
  DelegateReturned,
  /** That iterator has no `throw`, and has been closed. */
  DelegateClosed,
  /** The generator is done, and they answer the first request. */
  Answer,
}

class Request extends Cell {
  following: Request | undefined = undefined;

  constructor(
    readonly how: uint8,
    readonly value: Value,
    readonly promise: JSPromise,
  ) {
    super();
  }
}

class Driver extends Reaction {
  private stage: uint8 = Stage.Idle;
  private how: uint8 = Resumption.Next;
  private isWaiting: boolean = false;
  private isStarted: boolean = false;
  private value: Value = undefined;
  private delegate: AsyncRecord | undefined = undefined;
  private first: Request | undefined = undefined;
  private last: Request | undefined = undefined;

  /** The frame is empty once the body is done. */
  constructor(
    private readonly resume: Resume,
    private frame: ValueList,
  ) {
    super();
  }

  add(request: Request): void {
    const last = this.last;
    if (last === undefined) this.first = request;
    else last.following = request;
    this.last = request;
    if (this.stage !== Stage.Idle) return;
    this.stage = Stage.Request;
    this.drive();
  }

  react(outcome: Value, isRejection: boolean): void {
    this.isWaiting = false;
    this.goTo(this.stage, isRejection ? Resumption.Throw : Resumption.Next, outcome);
    this.drive();
  }

  /** @inline */
  private goTo(stage: Stage, how: Resumption, value: Value): void {
    this.stage = stage;
    this.how = how;
    this.value = value;
  }

  private wait(value: Value, next: Stage): void {
    this.stage = next;
    whenSettled(value, this);
    this.isWaiting = true;
  }

  private drive(): void {
    while (!this.isWaiting && this.stage !== Stage.Idle) {
      try {
        this.step();
      } catch (exception) {
        // Each stage treats an exception as it does a rejection of what it waited for.
        this.goTo(this.stage, Resumption.Throw, exception as Value);
      }
    }
  }

  private step(): void {
    const value = this.value;
    const isThrow = this.how === Resumption.Throw;
    switch (this.stage) {
      case Stage.Request:
        this.takeRequest();
        break;
      case Stage.Body:
        this.runBody();
        break;
      case Stage.Deliver:
        this.deliver();
        break;
      case Stage.DeliverReturn:
        this.goTo(Stage.Deliver, isThrow ? Resumption.Throw : Resumption.Return, value);
        break;
      case Stage.Answer:
        this.answer(value, isThrow, true);
        break;
      default:
        this.takeDelegateResult();
    }
  }

  private takeRequest(): void {
    const request = this.first;
    if (request === undefined) {
      this.goTo(Stage.Idle, Resumption.Next, undefined);
      return;
    }
    const how = request.how;
    if (!this.isStarted && how !== Resumption.Next) this.frame = NO_VALUES;
    this.isStarted = true;
    const isDone = this.frame === NO_VALUES;
    if (how === Resumption.Return)
      this.wait(request.value, isDone ? Stage.Answer : Stage.DeliverReturn);
    else if (!isDone) this.goTo(Stage.Deliver, how, request.value);
    else this.goTo(Stage.Answer, how, how === Resumption.Next ? undefined : request.value);
  }

  private runBody(): void {
    const frame = this.frame;
    this.delegate = undefined;
    // If it throws, it is done.
    this.stage = Stage.Answer;
    this.frame = NO_VALUES;
    checkStack();
    const value = resumeWith(this.resume, frame, this.how, this.value);
    const pause = pauseOf(frame);
    if (pause !== Pause.Finished) this.frame = frame;
    if (pause === Pause.Await) this.wait(value, Stage.Body);
    else if (pause !== Pause.Delegate) this.answer(value, false, pause === Pause.Finished);
    else {
      this.delegate = reinterpret<AsyncRecord>(value);
      this.goTo(Stage.Deliver, Resumption.Next, undefined);
    }
  }

  private deliver(): void {
    const delegate = this.delegate;
    const how = this.how;
    this.stage = Stage.Body;
    if (delegate === undefined) return;
    const result = delegate.invoke(how, this.value);
    if (result !== hole) {
      this.wait(result, how === Resumption.Return ? Stage.DelegateReturned : Stage.DelegateResult);
    } else if (how === Resumption.Return) {
      this.delegate = undefined;
      this.wait(this.value, Stage.DeliverReturn);
    } else {
      const closing = delegate.invoke(Resumption.Return, hole);
      if (closing === hole) throwTypeError(NO_THROW_METHOD);
      this.wait(closing, Stage.DelegateClosed);
    }
  }

  private takeDelegateResult(): void {
    const stage = this.stage;
    this.stage = Stage.Body;
    if (this.how === Resumption.Throw) return;
    const result = requireIteratorResult(this.value);
    if (stage === Stage.DelegateClosed) throwTypeError(NO_THROW_METHOD);
    const isDone = toBoolean(result.get("done", result));
    const value = result.get("value", result);
    const how = stage === Stage.DelegateReturned ? Resumption.Return : Resumption.Next;
    if (isDone) this.goTo(Stage.Body, how, value);
    else this.answer(value, false, false);
  }

  private answer(value: Value, isRejection: boolean, isDone: boolean): void {
    const request = reinterpret<Request>(this.first);
    this.first = request.following;
    if (this.first === undefined) this.last = undefined;
    this.stage = Stage.Request;
    request.promise.complete(isRejection ? value : makeIteratorResult(value, isDone), isRejection);
  }
}

export class AsyncGenerator extends JSObject {
  constructor(
    shape: Shape,
    readonly driver: Driver,
  ) {
    super(shape);
  }
}

const ASYNC_GENERATOR_SHAPE = defineShape(AsyncGenerator, AsyncGeneratorPrototype);

export function startAsyncGenerator(
  callee: JSFunction,
  resume: Resume,
  frame: ValueList,
): AsyncGenerator {
  resume(frame, undefined, false);
  const shape = shapeFromConstructor(callee, ASYNC_GENERATOR_SHAPE);
  return new AsyncGenerator(shape, new Driver(resume, frame));
}

function ask(receiver: Value, method: string, how: Resumption, value: Value): JSPromise {
  const promise = makePromise();
  try {
    if (!(receiver instanceof AsyncGenerator)) {
      throwIncompatibleReceiver(`[AsyncGenerator].prototype.${method}`, receiver);
    }
    receiver.driver.add(new Request(how, value, promise));
  } catch (exception) {
    promise.settle(exception as Value, true);
  }
  return promise;
}

defineProperties(AsyncGeneratorPrototype, {
  next(value: Value): JSPromise {
    return ask(this, "next", Resumption.Next, value);
  },

  return(value: Value): JSPromise {
    return ask(this, "return", Resumption.Return, value);
  },

  throw(exception: Value): JSPromise {
    return ask(this, "throw", Resumption.Throw, exception);
  },
});
