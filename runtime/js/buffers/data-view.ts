/** `DataView`. Every target is little-endian, and reads and writes at any alignment. */
import { integerOf, isInteger } from "../../heap/values.ts";
import {
  advance,
  byteSwap,
  type int,
  likely,
  type Pointer,
  reinterpret,
  unlikely,
  unsignedLess,
  type Value,
} from "../../system.ts";
import { bigIntToInt64, toBigInt } from "../bigint/bigint.ts";
import { MAX_SAFE_INTEGER, toBoolean, toClampedInteger, toIndex } from "../core/convert.ts";
import { defineConstructor, defineObject, defineProperties, defineShape } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import {
  describeValue,
  throwIncompatibleReceiver,
  throwRangeError,
  throwTypeError,
} from "../core/errors.ts";
import { shapeFromConstructor } from "../core/make.ts";
import type { JSObject } from "../core/object.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { throwOffsetOutside } from "./construct.ts";
import {
  decodeBigInt,
  decodeNumber,
  ElementKind,
  elementShift,
  encodeNumber,
  holdsBigInts,
  loadElementBits,
  storeElementBits,
} from "./element.ts";
import { FOLLOWS_BUFFER, JSArrayBuffer, JSView, throwDetached } from "./view.ts";

export class JSDataView extends JSView {}

const DataViewPrototype = defineObject(ObjectPrototype);
const DATA_VIEW_SHAPE = defineShape(JSDataView, DataViewPrototype);
const DataViewConstructor = defineConstructor("DataView", DataViewPrototype, constructDataView);

const OUTSIDE_VIEW = "Offset is outside the bounds of the DataView";

function constructDataView(
  newTarget: Value,
  buffer: Value,
  offset?: Value,
  length?: Value,
): JSObject {
  if (newTarget === undefined) throwTypeError("Constructor DataView requires 'new'");
  if (!(buffer instanceof JSArrayBuffer)) {
    throwTypeError("First argument to DataView constructor must be an ArrayBuffer");
  }
  const byteOffset = toClampedInteger(offset);
  if (!unsignedLess(byteOffset, MAX_SAFE_INTEGER + 1)) throwOffsetOutside(offset);
  const room = roomFrom(buffer, byteOffset);
  let byteLength = buffer.isResizable ? FOLLOWS_BUFFER : room;
  if (length !== undefined) {
    byteLength = toClampedInteger(length);
    if (!unsignedLess(byteLength, room + 1)) throwViewTooLong(length);
  }
  const shape = shapeFromConstructor(newTarget, DATA_VIEW_SHAPE);
  if (byteLength > roomFrom(buffer, byteOffset)) throwViewTooLong(length);
  return new JSDataView(shape, ElementKind.Uint8, buffer, byteOffset, byteLength);
}

function roomFrom(buffer: JSArrayBuffer, byteOffset: int): int {
  buffer.requireAttached("DataView");
  if (byteOffset > buffer.byteLength) throwOffsetOutside(byteOffset);
  return buffer.byteLength - byteOffset;
}

/** @cold */
function throwViewTooLong(length: Value): never {
  throwRangeError(`Invalid DataView length ${describeValue(length)}`);
}

/** @inline */
function thisDataView(receiver: Value, member: string): JSDataView {
  if (receiver instanceof JSDataView) return receiver;
  throwIncompatibleReceiver(`DataView.prototype.${member}`, receiver);
}

function dataViewInBounds(receiver: Value, member: string): JSDataView {
  const view = thisDataView(receiver, member);
  if (view.isOutOfBounds) throwDetached(`DataView.prototype.${member}`);
  return view;
}

/** @inline */
function toViewOffset(offset: Value): int {
  return likely(isInteger(offset) && integerOf(offset) >= 0)
    ? integerOf(offset)
    : toIndex(offset, OUTSIDE_VIEW);
}

/** @inline */
function addressInView(view: JSDataView, method: string, offset: int, shift: int): Pointer {
  if (unlikely(offset + (1 << shift) > view.length)) throwOutsideView(view, method);
  return advance(view.data, offset);
}

/** @cold */
function throwOutsideView(view: JSDataView, method: string): never {
  dataViewInBounds(view, method);
  throwRangeError(OUTSIDE_VIEW);
}

/** @inline */
function inByteOrder(bits: int, shift: int, isLittleEndian: Value): int {
  return shift === 0 || toBoolean(isLittleEndian) ? bits : byteSwap(bits) >>> (64 - (8 << shift));
}

/** GetViewValue. @inline */
function readView(
  receiver: Value,
  method: string,
  kind: ElementKind,
  offset: Value,
  isLittleEndian: Value,
): Value {
  const view = thisDataView(receiver, method);
  const shift = elementShift(kind);
  const address = addressInView(view, method, toViewOffset(offset), shift);
  const bits = inByteOrder(loadElementBits(address, 0, shift), shift, isLittleEndian);
  return holdsBigInts(kind) ? decodeBigInt(kind, bits) : decodeNumber(kind, bits);
}

/** SetViewValue. @inline */
function writeView(
  receiver: Value,
  method: string,
  kind: ElementKind,
  offset: Value,
  value: Value,
  isLittleEndian: Value,
): void {
  const view = thisDataView(receiver, method);
  const shift = elementShift(kind);
  const start = toViewOffset(offset);
  const bits = holdsBigInts(kind) ? bigIntToInt64(toBigInt(value)) : encodeNumber(kind, value);
  const address = addressInView(view, method, start, shift);
  storeElementBits(address, 0, shift, inByteOrder(bits, shift, isLittleEndian));
}

// Short cuts that the compiler inlines, with a constant for `kind`, which is no BigInt's.

/** @inline */
export function canUseView(receiver: Value, kind: ElementKind, offset: Value): boolean {
  if (!likely(receiver instanceof JSDataView && isInteger(offset) && integerOf(offset) >= 0))
    return false;
  return integerOf(offset) + (1 << elementShift(kind)) <= reinterpret<JSDataView>(receiver).length;
}

/** @inline */
export function doReadView(
  view: JSDataView,
  kind: ElementKind,
  offset: Value,
  isLittleEndian: Value,
): Value {
  const shift = elementShift(kind);
  const bits = loadElementBits(advance(view.data, integerOf(offset)), 0, shift);
  return decodeNumber(kind, inByteOrder(bits, shift, isLittleEndian));
}

/** The value must be a number. @inline */
export function doWriteView(
  view: JSDataView,
  kind: ElementKind,
  offset: Value,
  value: Value,
  isLittleEndian: Value,
): void {
  const shift = elementShift(kind);
  const bits = inByteOrder(encodeNumber(kind, value), shift, isLittleEndian);
  storeElementBits(advance(view.data, integerOf(offset)), 0, shift, bits);
}

defineProperties(DataViewPrototype, {
  get buffer(): JSObject {
    return thisDataView(this, "buffer").buffer;
  },

  get byteLength(): int {
    return dataViewInBounds(this, "byteLength").length;
  },

  get byteOffset(): int {
    return dataViewInBounds(this, "byteOffset").byteOffset;
  },

  getInt8(offset: Value): Value {
    return readView(this, "getInt8", ElementKind.Int8, offset, true);
  },

  setInt8(offset: Value, value: Value): void {
    writeView(this, "setInt8", ElementKind.Int8, offset, value, true);
  },

  getUint8(offset: Value): Value {
    return readView(this, "getUint8", ElementKind.Uint8, offset, true);
  },

  setUint8(offset: Value, value: Value): void {
    writeView(this, "setUint8", ElementKind.Uint8, offset, value, true);
  },

  getInt16(offset: Value, isLittleEndian?: Value): Value {
    return readView(this, "getInt16", ElementKind.Int16, offset, isLittleEndian);
  },

  setInt16(offset: Value, value: Value, isLittleEndian?: Value): void {
    writeView(this, "setInt16", ElementKind.Int16, offset, value, isLittleEndian);
  },

  getUint16(offset: Value, isLittleEndian?: Value): Value {
    return readView(this, "getUint16", ElementKind.Uint16, offset, isLittleEndian);
  },

  setUint16(offset: Value, value: Value, isLittleEndian?: Value): void {
    writeView(this, "setUint16", ElementKind.Uint16, offset, value, isLittleEndian);
  },

  getInt32(offset: Value, isLittleEndian?: Value): Value {
    return readView(this, "getInt32", ElementKind.Int32, offset, isLittleEndian);
  },

  setInt32(offset: Value, value: Value, isLittleEndian?: Value): void {
    writeView(this, "setInt32", ElementKind.Int32, offset, value, isLittleEndian);
  },

  getUint32(offset: Value, isLittleEndian?: Value): Value {
    return readView(this, "getUint32", ElementKind.Uint32, offset, isLittleEndian);
  },

  setUint32(offset: Value, value: Value, isLittleEndian?: Value): void {
    writeView(this, "setUint32", ElementKind.Uint32, offset, value, isLittleEndian);
  },

  getFloat32(offset: Value, isLittleEndian?: Value): Value {
    return readView(this, "getFloat32", ElementKind.Float32, offset, isLittleEndian);
  },

  setFloat32(offset: Value, value: Value, isLittleEndian?: Value): void {
    writeView(this, "setFloat32", ElementKind.Float32, offset, value, isLittleEndian);
  },

  getFloat64(offset: Value, isLittleEndian?: Value): Value {
    return readView(this, "getFloat64", ElementKind.Float64, offset, isLittleEndian);
  },

  setFloat64(offset: Value, value: Value, isLittleEndian?: Value): void {
    writeView(this, "setFloat64", ElementKind.Float64, offset, value, isLittleEndian);
  },

  getBigInt64(offset: Value, isLittleEndian?: Value): Value {
    return readView(this, "getBigInt64", ElementKind.BigInt64, offset, isLittleEndian);
  },

  setBigInt64(offset: Value, value: Value, isLittleEndian?: Value): void {
    writeView(this, "setBigInt64", ElementKind.BigInt64, offset, value, isLittleEndian);
  },

  getBigUint64(offset: Value, isLittleEndian?: Value): Value {
    return readView(this, "getBigUint64", ElementKind.BigUint64, offset, isLittleEndian);
  },

  setBigUint64(offset: Value, value: Value, isLittleEndian?: Value): void {
    writeView(this, "setBigUint64", ElementKind.BigUint64, offset, value, isLittleEndian);
  },
});

defineProperties(DataViewPrototype, { [Symbol.toStringTag]: "DataView" }, Attributes.Configurable);
defineProperties(GlobalObject, { DataView: DataViewConstructor });
