/** `Promise` and its prototype. */
import { Cell } from "../../heap/cell.ts";
import { reinterpret, type Value } from "../../system.ts";
import { call0, call1, call2 } from "../core/call.ts";
import { defineConstructor, defineProperties, entryOf } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { describeValue, throwIncompatibleReceiver, throwTypeError } from "../core/errors.ts";
import {
  FunctionInfo,
  isCallable,
  makeNativeClosure,
  type NativeClosure,
} from "../core/function.ts";
import { makeObject, shapeFromConstructor } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { getProperty, speciesConstructor } from "../core/properties.ts";
import { GlobalObject } from "../core/prototypes.ts";
import { Capability, makeCapability } from "./capability.ts";
import {
  CALLBACK_INFO,
  callWithResolvers,
  isPlainPromise,
  JSPromise,
  makePromise,
  PROMISE_SHAPE,
  PromisePrototype,
  Reaction,
  toPromise,
} from "./promise.ts";

export const PromiseConstructor = defineConstructor("Promise", PromisePrototype, constructPromise);

function constructPromise(newTarget: Value, executor: Value): JSPromise {
  if (newTarget === undefined)
    throwTypeError("Promise constructor cannot be invoked without 'new'");
  if (!isCallable(executor)) {
    throwTypeError(`Promise resolver ${describeValue(executor)} is not a function`);
  }
  const isUsual = newTarget === PromiseConstructor;
  const promise = new JSPromise(
    isUsual ? PROMISE_SHAPE : shapeFromConstructor(newTarget, PROMISE_SHAPE),
  );
  callWithResolvers(promise, executor, undefined);
  return promise;
}

class Then extends Reaction {
  constructor(
    private readonly onFulfilled: Value,
    private readonly onRejected: Value,
    private readonly target: JSPromise | Capability,
  ) {
    super();
  }

  react(outcome: Value, isRejection: boolean): void {
    const handler = isRejection ? this.onRejected : this.onFulfilled;
    let result = outcome;
    let hasFailed = isRejection;
    if (isCallable(handler)) {
      try {
        result = call1(handler, undefined, outcome);
        hasFailed = false;
      } catch (reason) {
        result = reason as Value;
        hasFailed = true;
      }
    }
    const target = this.target;
    if (target instanceof Capability) target.complete(result, hasFailed);
    else reinterpret<JSPromise>(target).complete(result, hasFailed);
  }
}

/** PromiseResolve. */
function resolveWith(maker: Value, value: Value): Value {
  if (maker === PromiseConstructor) return toPromise(value);
  if (value instanceof JSPromise && value.get("constructor", value) === maker) return value;
  const capability = makeCapability(maker);
  capability.complete(value, false);
  return capability.promise;
}

export function invokeThen(promise: Value, onFulfilled: Value, onRejected: Value): Value {
  return call2(getProperty(promise, "then"), promise, onFulfilled, onRejected);
}

class Finally extends Cell {
  constructor(
    readonly maker: Value,
    readonly callback: Value,
    readonly isRejection: boolean,
  ) {
    super();
  }
}

const THUNK_INFO = new FunctionInfo("", 0);

function runFinally(callee: NativeClosure, outcome: Value): Value {
  const state = reinterpret<Finally>(callee.state);
  const promise = resolveWith(state.maker, call0(state.callback, undefined));
  const entry = state.isRejection ? entryOf(throwKept) : entryOf(returnKept);
  return call1(
    getProperty(promise, "then"),
    promise,
    makeNativeClosure(entry, THUNK_INFO, outcome),
  );
}

function returnKept(callee: NativeClosure): Value {
  return callee.state;
}

function throwKept(callee: NativeClosure): Value {
  throw callee.state;
}

function finallyHandler(maker: Value, callback: Value, isRejection: boolean): Value {
  if (!isCallable(callback)) return callback;
  return makeNativeClosure(
    entryOf(runFinally),
    CALLBACK_INFO,
    new Finally(maker, callback, isRejection),
  );
}

defineProperties(PromisePrototype, {
  // biome-ignore lint/suspicious/noThenProperty: this is the one that the rule is about.
  then(onFulfilled: Value, onRejected: Value): Value {
    if (!(this instanceof JSPromise)) throwIncompatibleReceiver("Promise.prototype.then", this);
    const maker = isPlainPromise(this)
      ? PromiseConstructor
      : speciesConstructor(this, PromiseConstructor);
    if (maker === PromiseConstructor) {
      const promise = makePromise();
      this.subscribe(new Then(onFulfilled, onRejected, promise));
      return promise;
    }
    const capability = makeCapability(maker);
    this.subscribe(new Then(onFulfilled, onRejected, capability));
    return capability.promise;
  },

  catch(onRejected: Value): Value {
    return invokeThen(this, undefined, onRejected);
  },

  finally(callback: Value): Value {
    if (!(this instanceof JSObject))
      throwTypeError("Promise.prototype.finally called on non-object");
    const maker = speciesConstructor(this, PromiseConstructor);
    return invokeThen(
      this,
      finallyHandler(maker, callback, false),
      finallyHandler(maker, callback, true),
    );
  },
});
defineProperties(PromisePrototype, { [Symbol.toStringTag]: "Promise" }, Attributes.Configurable);

defineProperties(PromiseConstructor, {
  resolve(value: Value): Value {
    if (!(this instanceof JSObject)) throwTypeError("PromiseResolve called on non-object");
    return resolveWith(this, value);
  },

  reject(reason: Value): Value {
    const capability = makeCapability(this);
    capability.complete(reason, true);
    return capability.promise;
  },

  withResolvers(): JSObject {
    const capability = makeCapability(this);
    const result = makeObject();
    result.create("promise", capability.promise);
    result.create("resolve", capability.resolve);
    result.create("reject", capability.reject);
    return result;
  },

  get [Symbol.species](): Value {
    return this;
  },
});

defineProperties(GlobalObject, { Promise: PromiseConstructor });
