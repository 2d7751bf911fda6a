/** A promise of any class, with the functions that settle it. */
import { Box, Cell } from "../../heap/cell.ts";
import { reinterpret, type Value } from "../../system.ts";
import { call1, construct } from "../core/call.ts";
import { entryOf } from "../core/declare.ts";
import { throwTypeError } from "../core/errors.ts";
import {
  FunctionInfo,
  isCallable,
  makeNativeClosure,
  type NativeClosure,
} from "../core/function.ts";
import { PromiseConstructor } from "./constructor.ts";
import { makePromise, makeResolver } from "./promise.ts";

export class Capability extends Cell {
  promise: Value = undefined;
  resolve: Value = undefined;
  reject: Value = undefined;

  complete(outcome: Value, isRejection: boolean): void {
    call1(isRejection ? this.reject : this.resolve, undefined, outcome);
  }
}

const EXECUTOR_INFO = new FunctionInfo("", 2);

/** NewPromiseCapability. */
export function makeCapability(maker: Value): Capability {
  const capability = new Capability();
  if (maker === PromiseConstructor) {
    capability.promise = makePromise();
    const state = new Box(capability.promise);
    capability.resolve = makeResolver(state, false);
    capability.reject = makeResolver(state, true);
    return capability;
  }
  const executor = makeNativeClosure(entryOf(receiveResolvers), EXECUTOR_INFO, capability);
  capability.promise = construct(maker, 1, executor);
  if (!isCallable(capability.resolve) || !isCallable(capability.reject)) {
    throwTypeError("Promise resolve or reject function is not callable");
  }
  return capability;
}

function receiveResolvers(callee: NativeClosure, resolve: Value, reject: Value): undefined {
  const capability = reinterpret<Capability>(callee.state);
  if (capability.resolve !== undefined || capability.reject !== undefined) {
    throwTypeError("Promise executor has already been invoked with non-undefined arguments");
  }
  capability.resolve = resolve;
  capability.reject = reject;
  return undefined;
}
