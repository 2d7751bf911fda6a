/** The eleven classes of typed array. They differ only in their `ElementType`. */

import type { Value } from "../../system.ts";
import { defineConstructor, defineObject, defineProperties, defineShape } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import type { JSObject } from "../core/object.ts";
import { GlobalObject } from "../core/prototypes.ts";
import { constructTypedArray, TypedArrayConstructor, TypedArrayPrototype } from "./construct.ts";
import { ElementKind } from "./element.ts";
import { ElementType, JSBigIntArray, JSTypedArray } from "./typed-array.ts";

const Int8Prototype = defineObject(TypedArrayPrototype);
const Int8Maker = defineConstructor("Int8Array", Int8Prototype, newInt8, TypedArrayConstructor);
export const INT8_SHAPE = defineShape(JSTypedArray, Int8Prototype);
const INT8 = new ElementType("Int8Array", ElementKind.Int8, Int8Maker, INT8_SHAPE);
defineProperties(Int8Maker, { BYTES_PER_ELEMENT: 1 }, Attributes.None);
defineProperties(Int8Prototype, { BYTES_PER_ELEMENT: 1 }, Attributes.None);
defineProperties(GlobalObject, { Int8Array: Int8Maker });

function newInt8(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(INT8, newTarget, source, offset, length);
}

const Uint8Prototype = defineObject(TypedArrayPrototype);
const Uint8Maker = defineConstructor("Uint8Array", Uint8Prototype, newUint8, TypedArrayConstructor);
export const UINT8_SHAPE = defineShape(JSTypedArray, Uint8Prototype);
const UINT8 = new ElementType("Uint8Array", ElementKind.Uint8, Uint8Maker, UINT8_SHAPE);
defineProperties(Uint8Maker, { BYTES_PER_ELEMENT: 1 }, Attributes.None);
defineProperties(Uint8Prototype, { BYTES_PER_ELEMENT: 1 }, Attributes.None);
defineProperties(GlobalObject, { Uint8Array: Uint8Maker });

function newUint8(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(UINT8, newTarget, source, offset, length);
}

const Uint8ClampedPrototype = defineObject(TypedArrayPrototype);
const Uint8ClampedMaker = defineConstructor(
  "Uint8ClampedArray",
  Uint8ClampedPrototype,
  newUint8Clamped,
  TypedArrayConstructor,
);
export const UINT8_CLAMPED_SHAPE = defineShape(JSTypedArray, Uint8ClampedPrototype);
const UINT8_CLAMPED = new ElementType(
  "Uint8ClampedArray",
  ElementKind.Uint8Clamped,
  Uint8ClampedMaker,
  UINT8_CLAMPED_SHAPE,
);
defineProperties(Uint8ClampedMaker, { BYTES_PER_ELEMENT: 1 }, Attributes.None);
defineProperties(Uint8ClampedPrototype, { BYTES_PER_ELEMENT: 1 }, Attributes.None);
defineProperties(GlobalObject, { Uint8ClampedArray: Uint8ClampedMaker });

function newUint8Clamped(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(UINT8_CLAMPED, newTarget, source, offset, length);
}

const Int16Prototype = defineObject(TypedArrayPrototype);
const Int16Maker = defineConstructor("Int16Array", Int16Prototype, newInt16, TypedArrayConstructor);
export const INT16_SHAPE = defineShape(JSTypedArray, Int16Prototype);
const INT16 = new ElementType("Int16Array", ElementKind.Int16, Int16Maker, INT16_SHAPE);
defineProperties(Int16Maker, { BYTES_PER_ELEMENT: 2 }, Attributes.None);
defineProperties(Int16Prototype, { BYTES_PER_ELEMENT: 2 }, Attributes.None);
defineProperties(GlobalObject, { Int16Array: Int16Maker });

function newInt16(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(INT16, newTarget, source, offset, length);
}

const Uint16Prototype = defineObject(TypedArrayPrototype);
const Uint16Maker = defineConstructor(
  "Uint16Array",
  Uint16Prototype,
  newUint16,
  TypedArrayConstructor,
);
export const UINT16_SHAPE = defineShape(JSTypedArray, Uint16Prototype);
const UINT16 = new ElementType("Uint16Array", ElementKind.Uint16, Uint16Maker, UINT16_SHAPE);
defineProperties(Uint16Maker, { BYTES_PER_ELEMENT: 2 }, Attributes.None);
defineProperties(Uint16Prototype, { BYTES_PER_ELEMENT: 2 }, Attributes.None);
defineProperties(GlobalObject, { Uint16Array: Uint16Maker });

function newUint16(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(UINT16, newTarget, source, offset, length);
}

const Int32Prototype = defineObject(TypedArrayPrototype);
const Int32Maker = defineConstructor("Int32Array", Int32Prototype, newInt32, TypedArrayConstructor);
export const INT32_SHAPE = defineShape(JSTypedArray, Int32Prototype);
const INT32 = new ElementType("Int32Array", ElementKind.Int32, Int32Maker, INT32_SHAPE);
defineProperties(Int32Maker, { BYTES_PER_ELEMENT: 4 }, Attributes.None);
defineProperties(Int32Prototype, { BYTES_PER_ELEMENT: 4 }, Attributes.None);
defineProperties(GlobalObject, { Int32Array: Int32Maker });

function newInt32(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(INT32, newTarget, source, offset, length);
}

const Uint32Prototype = defineObject(TypedArrayPrototype);
const Uint32Maker = defineConstructor(
  "Uint32Array",
  Uint32Prototype,
  newUint32,
  TypedArrayConstructor,
);
export const UINT32_SHAPE = defineShape(JSTypedArray, Uint32Prototype);
const UINT32 = new ElementType("Uint32Array", ElementKind.Uint32, Uint32Maker, UINT32_SHAPE);
defineProperties(Uint32Maker, { BYTES_PER_ELEMENT: 4 }, Attributes.None);
defineProperties(Uint32Prototype, { BYTES_PER_ELEMENT: 4 }, Attributes.None);
defineProperties(GlobalObject, { Uint32Array: Uint32Maker });

function newUint32(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(UINT32, newTarget, source, offset, length);
}

const Float32Prototype = defineObject(TypedArrayPrototype);
const Float32Maker = defineConstructor(
  "Float32Array",
  Float32Prototype,
  newFloat32,
  TypedArrayConstructor,
);
export const FLOAT32_SHAPE = defineShape(JSTypedArray, Float32Prototype);
const FLOAT32 = new ElementType("Float32Array", ElementKind.Float32, Float32Maker, FLOAT32_SHAPE);
defineProperties(Float32Maker, { BYTES_PER_ELEMENT: 4 }, Attributes.None);
defineProperties(Float32Prototype, { BYTES_PER_ELEMENT: 4 }, Attributes.None);
defineProperties(GlobalObject, { Float32Array: Float32Maker });

function newFloat32(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(FLOAT32, newTarget, source, offset, length);
}

const Float64Prototype = defineObject(TypedArrayPrototype);
const Float64Maker = defineConstructor(
  "Float64Array",
  Float64Prototype,
  newFloat64,
  TypedArrayConstructor,
);
export const FLOAT64_SHAPE = defineShape(JSTypedArray, Float64Prototype);
const FLOAT64 = new ElementType("Float64Array", ElementKind.Float64, Float64Maker, FLOAT64_SHAPE);
defineProperties(Float64Maker, { BYTES_PER_ELEMENT: 8 }, Attributes.None);
defineProperties(Float64Prototype, { BYTES_PER_ELEMENT: 8 }, Attributes.None);
defineProperties(GlobalObject, { Float64Array: Float64Maker });

function newFloat64(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(FLOAT64, newTarget, source, offset, length);
}

const BigInt64Prototype = defineObject(TypedArrayPrototype);
const BigInt64Maker = defineConstructor(
  "BigInt64Array",
  BigInt64Prototype,
  newBigInt64,
  TypedArrayConstructor,
);
const BIG_INT64_SHAPE = defineShape(JSBigIntArray, BigInt64Prototype);
const BIG_INT64 = new ElementType(
  "BigInt64Array",
  ElementKind.BigInt64,
  BigInt64Maker,
  BIG_INT64_SHAPE,
);
defineProperties(BigInt64Maker, { BYTES_PER_ELEMENT: 8 }, Attributes.None);
defineProperties(BigInt64Prototype, { BYTES_PER_ELEMENT: 8 }, Attributes.None);
defineProperties(GlobalObject, { BigInt64Array: BigInt64Maker });

function newBigInt64(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(BIG_INT64, newTarget, source, offset, length);
}

const BigUint64Prototype = defineObject(TypedArrayPrototype);
const BigUint64Maker = defineConstructor(
  "BigUint64Array",
  BigUint64Prototype,
  newBigUint64,
  TypedArrayConstructor,
);
const BIG_UINT64_SHAPE = defineShape(JSBigIntArray, BigUint64Prototype);
const BIG_UINT64 = new ElementType(
  "BigUint64Array",
  ElementKind.BigUint64,
  BigUint64Maker,
  BIG_UINT64_SHAPE,
);
defineProperties(BigUint64Maker, { BYTES_PER_ELEMENT: 8 }, Attributes.None);
defineProperties(BigUint64Prototype, { BYTES_PER_ELEMENT: 8 }, Attributes.None);
defineProperties(GlobalObject, { BigUint64Array: BigUint64Maker });

function newBigUint64(newTarget: Value, source: Value, offset: Value, length: Value): JSObject {
  return constructTypedArray(BIG_UINT64, newTarget, source, offset, length);
}
