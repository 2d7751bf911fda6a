/** The part of Node's `process` that programs use with no import: arguments, output, time, exit. */
import type { ValueList } from "../../heap/cell.ts";
import { Clock, readClock, SECOND } from "../../heap/clock.ts";
import { isNullish } from "../../heap/values.ts";
import {
  addressOf,
  advance,
  type double,
  isWasm,
  load,
  type Pointer,
  pointerSize,
  quotient,
  symbolAddress,
  type uint8,
  type Value,
} from "../../system.ts";
import { bigIntOfInt64 } from "../bigint/bigint.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { isTerminal, printBytesTo, printTextTo, Stream } from "../console/output.ts";
import { JSArray, makeArray } from "../core/array.ts";

import { toClampedInteger, toInt32 } from "../core/convert.ts";
import { defineFunction, defineObject, defineProperties, type Rest } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { isCallable } from "../core/function.ts";
import { keyOfString } from "../core/key.ts";
import { strlen } from "../core/libc.ts";
import { asList, List, NO_VALUES } from "../core/list.ts";
import { makeObject } from "../core/make.ts";
import type { JSObject } from "../core/object.ts";
import { getIndex } from "../core/properties.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { isString } from "../core/string.ts";
import { decodeUtf8 } from "../core/utf8.ts";
import { asyncContext, enterAsyncContext } from "../promise/context.ts";
import { emitOnProcess, runCallback } from "../timers/hooks.ts";
import { setTickRunner } from "../timers/loop.ts";
import { timeSinceStart } from "../timers/performance.ts";
import { requireCallback, throwInvalidArgument } from "../timers/task.ts";
import { executablePath } from "./location.ts";
import { exitCode, exitProgram, NO_EXIT_CODE, programArguments, setExitCode } from "./main.ts";

const EQUALS_SIGN = 0x3d;

const Process = defineObject(ObjectPrototype);
const StandardOutput = defineObject(ObjectPrototype);
const StandardError = defineObject(ObjectPrototype);
const HighResolutionTime = defineFunction("hrtime", readTimePair);

let argumentList: Value;
let environment: Value;
/** Each callback, and then the list of its arguments. */
let ticks: List | undefined;

defineProperties(GlobalObject, { process: Process });
defineProperties(
  Process,
  {
    platform: isWasm ? "wasi" : "linux",
    stdout: StandardOutput,
    stderr: StandardError,
    hrtime: HighResolutionTime,
    get argv(): Value {
      argumentList ??= listArguments();
      return argumentList;
    },
    set argv(value: Value) {
      argumentList = value;
    },
    get env(): Value {
      environment ??= readEnvironment();
      return environment;
    },
    set env(value: Value) {
      environment = value;
    },
    get exitCode(): Value {
      return exitCode === NO_EXIT_CODE ? undefined : exitCode;
    },
    set exitCode(code: Value) {
      setExitCode(isNullish(code) ? NO_EXIT_CODE : toInt32(code) & 0xff);
    },
    exit(code: Value): undefined {
      if (!isNullish(code)) setExitCode(toInt32(code) & 0xff);
      emitOnProcess("exit", undefined, undefined);
      return exitProgram();
    },
    nextTick(callback: Value, ...values: Rest): undefined {
      addTick(requireCallback(callback), asList(values));
      return undefined;
    },
    uptime(): double {
      return timeSinceStart() / 1000;
    },
  },
  Attributes.Plain,
);
defineProperties(Process, { [Symbol.toStringTag]: "process" }, Attributes.Writable);

defineProperties(HighResolutionTime, {
  bigint(): Value {
    return bigIntOfInt64(readClock(Clock.Monotonic));
  },
});

defineProperties(StandardOutput, {
  write(chunk: Value, encoding: Value, callback: Value): boolean {
    return writeChunk(Stream.Output, chunk, callback ?? encoding);
  },
  get isTTY(): Value {
    return isTerminal(Stream.Output) ? true : undefined;
  },
});
defineProperties(StandardError, {
  write(chunk: Value, encoding: Value, callback: Value): boolean {
    return writeChunk(Stream.Error, chunk, callback ?? encoding);
  },
  get isTTY(): Value {
    return isTerminal(Stream.Error) ? true : undefined;
  },
});

function writeChunk(stream: Stream, chunk: Value, callback: Value): boolean {
  if (isString(chunk)) printTextTo(stream, chunk);
  else if (chunk instanceof JSTypedArray) printBytesTo(stream, chunk.data, chunk.byteLength);
  else throwInvalidArgument("chunk", "string or an instance of Buffer or Uint8Array", chunk);
  if (isCallable(callback)) addTick(callback, NO_VALUES);
  return true;
}

/** The executable stands for both Node and the script, so a program's own arguments start at 2. */
function listArguments(): JSArray {
  const list = makeArray();
  list.push(executablePath());
  list.push(list.items[0]);
  for (let offset = pointerSize; ; offset += pointerSize) {
    const bytes = load<Pointer>(programArguments, offset);
    if (addressOf(bytes) === 0) return list;
    list.push(decodeUtf8(bytes, strlen(bytes)));
  }
}

function readEnvironment(): JSObject {
  const variables = makeObject();
  const entries = load<Pointer>(symbolAddress("environ"), 0);
  for (let offset = 0; ; offset += pointerSize) {
    const entry = load<Pointer>(entries, offset);
    if (addressOf(entry) === 0) return variables;
    const length = strlen(entry);
    let split = 0;
    while (split < length && load<uint8>(entry, split) !== EQUALS_SIGN) split++;
    if (split === length) continue;
    const value = decodeUtf8(advance(entry, split + 1), length - split - 1);
    variables.create(keyOfString(decodeUtf8(entry, split)), value);
  }
}

/** Seconds and nanoseconds, since an earlier such pair if one is given. */
function readTimePair(earlier: Value): JSArray {
  let time = readClock(Clock.Monotonic);
  if (earlier instanceof JSArray) {
    time -=
      toClampedInteger(getIndex(earlier, 0)) * SECOND + toClampedInteger(getIndex(earlier, 1));
  }
  const pair = makeArray(2);
  pair.push(quotient(time, SECOND));
  pair.push(time % SECOND);
  return pair;
}

function addTick(callback: Value, values: ValueList): void {
  const waiting = ticks ?? new List();
  waiting.push(callback);
  waiting.push(values);
  waiting.push(asyncContext());
  ticks = waiting;
  setTickRunner(runTicks);
}

function runTicks(): boolean {
  if (ticks === undefined) return false;
  for (let batch: List | undefined = ticks; batch !== undefined; batch = ticks) {
    ticks = undefined;
    for (let index = 0; index < batch.length; index += 3) {
      enterAsyncContext(batch.at(index + 2));
      runCallback(batch.at(index), undefined, batch.at(index + 1) as ValueList);
    }
  }
  return true;
}
