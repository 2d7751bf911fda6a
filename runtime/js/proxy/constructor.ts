/** Making, calling and revoking proxies. */

import { nullPointer, type Value } from "../../system.ts";
import { arrayOfList } from "../core/array.ts";
import { call3, callWithList, constructWithList, throwNotFunction } from "../core/call.ts";
import {
  defineConstructor,
  defineProperties,
  defineShape,
  entryOf,
  type Rest,
} from "../core/declare.ts";
import { throwTypeError } from "../core/errors.ts";
import {
  FunctionFlag,
  FunctionInfo,
  isCallable,
  isConstructor,
  makeNativeClosure,
  type NativeClosure,
} from "../core/function.ts";
import { asList } from "../core/list.ts";
import { makeObject } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { getMethod } from "../core/properties.ts";
import { GlobalObject } from "../core/prototypes.ts";
import { JSProxy } from "./proxy.ts";

const PROXY_SHAPE = defineShape(JSProxy, null);
const OBJECT_PROXY_INFO = new FunctionInfo("", 0, FunctionFlag.NotCallable);
const REVOKER_INFO = new FunctionInfo("", 0);

const ProxyConstructor = defineConstructor("Proxy", undefined, constructProxy);

function constructProxy(newTarget: Value, target: Value, handler: Value): JSProxy {
  if (newTarget === undefined) throwTypeError("Constructor Proxy requires 'new'");
  return makeProxy(target, handler);
}

function makeProxy(target: Value, handler: Value): JSProxy {
  if (!(target instanceof JSObject) || !(handler instanceof JSObject)) {
    throwTypeError("Cannot create proxy with a non-object as target or handler");
  }
  const constructEntry = isConstructor(target) ? entryOf(constructThroughProxy) : nullPointer;
  const info = isCallable(target) ? new FunctionInfo("", 0, 0, constructEntry) : OBJECT_PROXY_INFO;
  return new JSProxy(PROXY_SHAPE, entryOf(callThroughProxy), info, target, handler);
}

function callThroughProxy(this: Value, callee: JSProxy, ...values: Rest): Value {
  if (callee.hasFlag(FunctionFlag.NotCallable)) throwNotFunction(callee.target);
  const handler = callee.liveHandler("apply");
  const trap = getMethod(handler, "apply");
  if (trap === undefined) return callWithList(callee.target, this, asList(values));
  return call3(trap, handler, callee.target, this, arrayOfList(asList(values)));
}

/** Its receiver is `new.target`. */
function constructThroughProxy(this: Value, callee: JSProxy, ...values: Rest): JSObject {
  const handler = callee.liveHandler("construct");
  const trap = getMethod(handler, "construct");
  if (trap === undefined) return constructWithList(callee.target, asList(values), this);
  const result = call3(trap, handler, callee.target, arrayOfList(asList(values)), this);
  if (result instanceof JSObject) return result;
  throwTypeError("proxy [[Construct]] must return an object");
}

function revokeProxy(callee: NativeClosure): void {
  const proxy = callee.state;
  if (proxy instanceof JSProxy) proxy.handler = null;
  callee.state = undefined;
}

defineProperties(ProxyConstructor, {
  revocable(target: Value, handler: Value): JSObject {
    const proxy = makeProxy(target, handler);
    const result = makeObject();
    result.create("proxy", proxy);
    result.create("revoke", makeNativeClosure(entryOf(revokeProxy), REVOKER_INFO, proxy));
    return result;
  },
});

defineProperties(GlobalObject, { Proxy: ProxyConstructor });
