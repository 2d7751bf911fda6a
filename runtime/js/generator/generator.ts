/** Generator objects. While one is in a `yield*`, its body rests and the iterator is called here. */
import type { ValueList } from "../../heap/cell.ts";
import { hole, likely, reinterpret, type uint8, type Value } from "../../system.ts";
import { call1 } from "../core/call.ts";
import { toBoolean } from "../core/convert.ts";
import { defineProperties, defineShape, methodOf } from "../core/declare.ts";
import { throwIncompatibleReceiver, throwTypeError } from "../core/errors.ts";
import type { JSFunction } from "../core/function.ts";
import {
  type IteratorRecord,
  makeIteratorResult,
  NativeIterator,
  requireIteratorResult,
} from "../core/iteration.ts";
import { NO_VALUES } from "../core/list.ts";
import { shapeFromConstructor } from "../core/make.ts";
import type { JSObject } from "../core/object.ts";
import { getMethod } from "../core/properties.ts";
import type { Shape } from "../core/shape.ts";
import { checkStack } from "../start/stack.ts";
import { GeneratorPrototype } from "./constructors.ts";
import {
  NO_THROW_METHOD,
  Pause,
  pauseOf,
  type Resume,
  Resumption,
  resumeWith,
} from "./coroutine.ts";

enum GeneratorState {
  Suspended,
  /** Suspended in a `yield*`, with a result object that is to be passed on as it is. */
  PassingResult,
  Unstarted,
  Running,
  Done,
}

export class Generator extends NativeIterator {
  private state: uint8 = GeneratorState.Unstarted;
  private delegate: IteratorRecord | undefined = undefined;

  constructor(
    shape: Shape,
    private readonly resume: Resume,
    private frame: ValueList,
  ) {
    super(shape);
  }

  isOwnNext(method: Value): boolean {
    return method === GENERATOR_NEXT;
  }

  step(): Value {
    const value = this.advance(Resumption.Next, undefined);
    if (likely(this.state === GeneratorState.Suspended)) return value;
    if (this.state === GeneratorState.Done) return hole;
    const result = reinterpret<JSObject>(value);
    return toBoolean(result.get("done", result)) ? hole : result.get("value", result);
  }

  resultOf(how: Resumption, sent: Value): Value {
    const value = this.advance(how, sent);
    if (this.state === GeneratorState.PassingResult) return value;
    return makeIteratorResult(value, this.state === GeneratorState.Done);
  }

  /** Gives what it yields or returns; its state then says which. */
  private advance(resumption: Resumption, sent: Value): Value {
    let how = resumption;
    let value = sent;
    if (this.state > GeneratorState.PassingResult) {
      if (this.state === GeneratorState.Running) throwTypeError("Generator is already running");
      if (this.state === GeneratorState.Done || how !== Resumption.Next) {
        this.finish();
        if (how === Resumption.Throw) throw value;
        return how === Resumption.Return ? value : undefined;
      }
    }
    checkStack();
    this.state = GeneratorState.Running;
    for (;;) {
      const delegate = this.delegate;
      if (delegate !== undefined) {
        try {
          value = this.forward(delegate, how, value);
          if (this.state !== GeneratorState.Running) return value;
          if (how === Resumption.Throw) how = Resumption.Next;
        } catch (exception) {
          value = exception as Value;
          how = Resumption.Throw;
        }
        this.delegate = undefined;
      }
      try {
        value = resumeWith(this.resume, this.frame, how, value);
      } catch (exception) {
        this.finish();
        throw exception;
      }
      const pause = pauseOf(this.frame);
      if (likely(pause === Pause.Yield)) this.state = GeneratorState.Suspended;
      else if (pause === Pause.Finished) this.finish();
      if (pause !== Pause.Delegate) return value;
      this.delegate = reinterpret<IteratorRecord>(value);
      how = Resumption.Next;
      value = undefined;
    }
  }

  /** One step of `yield*`. It stays running only if the iterator has ended, with the value given. */
  private forward(delegate: IteratorRecord, how: Resumption, sent: Value): Value {
    const iterator = delegate.iterator;
    let method = delegate.next;
    if (how !== Resumption.Next) {
      method = getMethod(iterator, how === Resumption.Throw ? "throw" : "return");
      if (method === undefined) {
        if (how === Resumption.Return) return sent;
        delegate.close();
        throwTypeError(NO_THROW_METHOD);
      }
    } else if (iterator instanceof Generator && iterator.isOwnNext(method)) {
      const value = iterator.advance(how, sent);
      if (iterator.state !== GeneratorState.Done) this.state = iterator.state;
      return value;
    }
    const result = requireIteratorResult(call1(method, iterator, sent));
    if (toBoolean(result.get("done", result))) return result.get("value", result);
    this.state = GeneratorState.PassingResult;
    return result;
  }

  private finish(): void {
    this.state = GeneratorState.Done;
    this.frame = NO_VALUES;
  }
}

const GENERATOR_NEXT = methodOf(GeneratorPrototype, "next");
const GENERATOR_SHAPE = defineShape(Generator, GeneratorPrototype);

/** The first run binds the parameters, which may change the function's `prototype`. */
export function startGenerator(callee: JSFunction, resume: Resume, frame: ValueList): Generator {
  resume(frame, undefined, false);
  return new Generator(shapeFromConstructor(callee, GENERATOR_SHAPE), resume, frame);
}

/** @inline */
function asGenerator(receiver: Value, method: string): Generator {
  if (receiver instanceof Generator) return receiver;
  throwIncompatibleReceiver(method, receiver);
}

defineProperties(GeneratorPrototype, {
  next(value: Value): Value {
    return asGenerator(this, "[Generator].prototype.next").resultOf(Resumption.Next, value);
  },

  return(value: Value): Value {
    return asGenerator(this, "[Generator].prototype.return").resultOf(Resumption.Return, value);
  },

  throw(exception: Value): Value {
    return asGenerator(this, "[Generator].prototype.throw").resultOf(Resumption.Throw, exception);
  },
});
