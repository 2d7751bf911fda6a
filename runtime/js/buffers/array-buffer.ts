/** `ArrayBuffer` and `SharedArrayBuffer`. With one thread, they differ mostly in their names. */

import { allocateExternal, type ExternalMemory } from "../../heap/external.ts";
import { advance, type int, max, min, pointerSize, type Value } from "../../system.ts";
import { construct } from "../core/call.ts";
import { toIndex, toRelativeIndex } from "../core/convert.ts";
import { defineConstructor, defineObject, defineProperties, defineShape } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwIncompatibleReceiver, throwRangeError, throwTypeError } from "../core/errors.ts";
import type { JSFunction } from "../core/function.ts";
import { memcpy, memset } from "../core/libc.ts";
import { shapeFromConstructor } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { speciesConstructor } from "../core/properties.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { JSArrayBuffer, JSView, NOT_RESIZABLE, setBufferLength, throwDetached } from "./view.ts";

const ArrayBufferPrototype = defineObject(ObjectPrototype);
const SharedArrayBufferPrototype = defineObject(ObjectPrototype);
const ARRAY_BUFFER_SHAPE = defineShape(JSArrayBuffer, ArrayBufferPrototype);
const SHARED_BUFFER_SHAPE = defineShape(JSArrayBuffer, SharedArrayBufferPrototype);

const ArrayBufferConstructor = defineConstructor(
  "ArrayBuffer",
  ArrayBufferPrototype,
  constructArrayBuffer,
);
const SharedArrayBufferConstructor = defineConstructor(
  "SharedArrayBuffer",
  SharedArrayBufferPrototype,
  constructSharedBuffer,
);

/** 64 GB where addresses allow. */
const LONGEST_BUFFER = 1 << 36;
const LONGEST_32_BIT_BUFFER = 0x7fffffff;

function allocateBytes(size: int, maxByteLength: int = NOT_RESIZABLE): ExternalMemory {
  const reserved = max(size, maxByteLength);
  const fits = reserved <= (pointerSize === 8 ? LONGEST_BUFFER : LONGEST_32_BIT_BUFFER);
  const memory = fits ? allocateExternal(reserved, size) : undefined;
  if (memory === undefined) throwRangeError("Array buffer allocation failed");
  return memory;
}

/** A buffer of zeros that cannot be resized. */
export function makeArrayBuffer(byteLength: int): JSArrayBuffer {
  const memory = allocateBytes(byteLength);
  return new JSArrayBuffer(ARRAY_BUFFER_SHAPE, memory, byteLength, NOT_RESIZABLE, false);
}

function constructArrayBuffer(newTarget: Value, length: Value, options?: Value): JSArrayBuffer {
  return constructBuffer(newTarget, length, options, ARRAY_BUFFER_SHAPE, false);
}

function constructSharedBuffer(newTarget: Value, length: Value, options?: Value): JSArrayBuffer {
  return constructBuffer(newTarget, length, options, SHARED_BUFFER_SHAPE, true);
}

function constructBuffer(
  newTarget: Value,
  length: Value,
  options: Value,
  usualShape: Shape,
  isShared: boolean,
): JSArrayBuffer {
  if (newTarget === undefined)
    throwTypeError(`Constructor ${bufferClassName(isShared)} requires 'new'`);
  const byteLength = toIndex(length, "Invalid array buffer length");
  const limit = options instanceof JSObject ? options.get("maxByteLength", options) : undefined;
  const complaint = "Invalid array buffer max length";
  const maxByteLength = limit === undefined ? NOT_RESIZABLE : toIndex(limit, complaint);
  if (limit !== undefined && byteLength > maxByteLength) throwRangeError(complaint);
  const shape = shapeFromConstructor(newTarget, usualShape);
  const memory = allocateBytes(byteLength, maxByteLength);
  return new JSArrayBuffer(shape, memory, byteLength, maxByteLength, isShared);
}

export function bufferClassName(isShared: boolean): string {
  return isShared ? "SharedArrayBuffer" : "ArrayBuffer";
}

function bufferMethodName(method: string, isShared: boolean): string {
  return `${bufferClassName(isShared)}.prototype.${method}`;
}

function thisBuffer(receiver: Value, method: string, isShared: boolean): JSArrayBuffer {
  if (receiver instanceof JSArrayBuffer && receiver.isShared === isShared) return receiver;
  throwIncompatibleReceiver(bufferMethodName(method, isShared), receiver);
}

function requireAttached(buffer: JSArrayBuffer, method: string): void {
  if (buffer.isDetached) throwDetached(bufferMethodName(method, false));
}

function greatestLength(buffer: JSArrayBuffer): int {
  return buffer.isResizable && !buffer.isDetached ? buffer.maxByteLength : buffer.byteLength;
}

function sliceBuffer(buffer: JSArrayBuffer, start: Value, end: Value, usual: JSFunction): JSObject {
  requireAttached(buffer, "slice");
  const length = buffer.byteLength;
  const from = toRelativeIndex(start, length, 0);
  const count = max(toRelativeIndex(end, length, length) - from, 0);
  const made = construct(speciesConstructor(buffer, usual), 1, count);
  const result = thisBuffer(made, "slice", buffer.isShared);
  requireAttached(result, "slice");
  const name = bufferClassName(buffer.isShared);
  if (result === buffer) throwTypeError(`${name} subclass returned this from species constructor`);
  if (result.byteLength < count) throwTypeError(`${name} subclass returned too short a buffer`);
  requireAttached(buffer, "slice");
  memcpy(result.data, advance(buffer.data, from), max(min(count, buffer.byteLength - from), 0));
  return result;
}

/** The bytes past a buffer's length are kept zero, so that growing has nothing to do. */
function resizeBuffer(buffer: JSArrayBuffer, method: string, length: Value): void {
  const name = bufferMethodName(method, buffer.isShared);
  if (!buffer.isResizable) throwIncompatibleReceiver(name, buffer);
  const complaint = `${name}: Invalid length parameter`;
  const byteLength = toIndex(length, complaint);
  requireAttached(buffer, method);
  const dropped = buffer.byteLength - byteLength;
  if (byteLength > buffer.maxByteLength || (buffer.isShared && dropped > 0))
    throwRangeError(complaint);
  if (dropped > 0) memset(advance(buffer.data, byteLength), 0, dropped);
  setBufferLength(buffer, byteLength);
}

/** ArrayBufferCopyAndDetach. The bytes change hands without a copy when their room stays the same. */
function transferBuffer(
  receiver: Value,
  method: string,
  length: Value,
  staysResizable: boolean,
): JSArrayBuffer {
  const buffer = thisBuffer(receiver, method, false);
  const complaint = "Invalid array buffer length";
  const byteLength = length === undefined ? buffer.byteLength : toIndex(length, complaint);
  requireAttached(buffer, method);
  const limit = staysResizable ? buffer.maxByteLength : NOT_RESIZABLE;
  if (limit !== NOT_RESIZABLE && byteLength > limit) throwRangeError(complaint);
  let memory = buffer.memory;
  if (byteLength !== buffer.byteLength || limit !== buffer.maxByteLength) {
    const copy = allocateBytes(byteLength, limit);
    memcpy(copy.data, buffer.data, min(byteLength, buffer.byteLength));
    memory = copy;
  }
  buffer.detach();
  return new JSArrayBuffer(ARRAY_BUFFER_SHAPE, memory, byteLength, limit, false);
}

defineProperties(ArrayBufferConstructor, {
  isView(value: Value): boolean {
    return value instanceof JSView;
  },

  get [Symbol.species](): Value {
    return this;
  },
});

defineProperties(ArrayBufferPrototype, {
  get byteLength(): int {
    return thisBuffer(this, "byteLength", false).byteLength;
  },

  slice(start: Value, end: Value): JSObject {
    return sliceBuffer(thisBuffer(this, "slice", false), start, end, ArrayBufferConstructor);
  },

  get maxByteLength(): int {
    return greatestLength(thisBuffer(this, "maxByteLength", false));
  },

  get resizable(): boolean {
    return thisBuffer(this, "resizable", false).isResizable;
  },

  resize(length: Value): void {
    resizeBuffer(thisBuffer(this, "resize", false), "resize", length);
  },

  transfer(length?: Value): JSArrayBuffer {
    return transferBuffer(this, "transfer", length, true);
  },

  transferToFixedLength(length?: Value): JSArrayBuffer {
    return transferBuffer(this, "transferToFixedLength", length, false);
  },

  get detached(): boolean {
    return thisBuffer(this, "detached", false).isDetached;
  },
});

defineProperties(SharedArrayBufferConstructor, {
  get [Symbol.species](): Value {
    return this;
  },
});

defineProperties(SharedArrayBufferPrototype, {
  get byteLength(): int {
    return thisBuffer(this, "byteLength", true).byteLength;
  },

  slice(start: Value, end: Value): JSObject {
    return sliceBuffer(thisBuffer(this, "slice", true), start, end, SharedArrayBufferConstructor);
  },

  get maxByteLength(): int {
    return greatestLength(thisBuffer(this, "maxByteLength", true));
  },

  get growable(): boolean {
    return thisBuffer(this, "growable", true).isResizable;
  },

  grow(length: Value): void {
    resizeBuffer(thisBuffer(this, "grow", true), "grow", length);
  },
});

defineProperties(
  ArrayBufferPrototype,
  { [Symbol.toStringTag]: "ArrayBuffer" },
  Attributes.Configurable,
);
defineProperties(
  SharedArrayBufferPrototype,
  { [Symbol.toStringTag]: "SharedArrayBuffer" },
  Attributes.Configurable,
);
defineProperties(GlobalObject, {
  ArrayBuffer: ArrayBufferConstructor,
  SharedArrayBuffer: SharedArrayBufferConstructor,
});
