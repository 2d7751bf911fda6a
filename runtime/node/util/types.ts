/** `node:util/types`. */
declare function nativeKindOf(value: unknown): string;

type Test = (value: unknown) => boolean;

function is(kind: string): Test {
  return (value) => nativeKindOf(value) === kind;
}

function isTagged(value: unknown, ...tags: string[]): boolean {
  return tags.some(
    (tag) => (value as Record<symbol, unknown> | undefined)?.[Symbol.toStringTag] === tag,
  );
}

export const isArgumentsObject = is("Arguments");
export const isArrayBuffer = is("ArrayBuffer");
export const isBigInt64Array = is("BigInt64Array");
export const isBigIntObject = is("boxed bigint");
export const isBigUint64Array = is("BigUint64Array");
export const isBooleanObject = is("boxed boolean");
export const isDataView = is("DataView");
export const isDate = is("Date");
export const isFloat32Array = is("Float32Array");
export const isFloat64Array = is("Float64Array");
export const isInt16Array = is("Int16Array");
export const isInt32Array = is("Int32Array");
export const isInt8Array = is("Int8Array");
export const isMap = is("Map");
export const isMapIterator = is("Map Iterator");
export const isModuleNamespaceObject = is("Module");
export const isNativeError = is("Error");
export const isNumberObject = is("boxed number");
export const isPromise = is("Promise");
export const isProxy = is("Proxy");
export const isRegExp = is("RegExp");
export const isSet = is("Set");
export const isSetIterator = is("Set Iterator");
export const isSharedArrayBuffer = is("SharedArrayBuffer");
export const isStringObject = is("boxed string");
export const isSymbolObject = is("boxed symbol");
export const isUint16Array = is("Uint16Array");
export const isUint32Array = is("Uint32Array");
export const isUint8Array = is("Uint8Array");
export const isUint8ClampedArray = is("Uint8ClampedArray");
export const isWeakMap = is("WeakMap");
export const isWeakSet = is("WeakSet");

export const isArrayBufferView: Test = ArrayBuffer.isView;
export const isAnyArrayBuffer: Test = (value) => nativeKindOf(value).endsWith("ArrayBuffer");
export const isTypedArray: Test = (value) => ArrayBuffer.isView(value) && !isDataView(value);
export const isBoxedPrimitive: Test = (value) => nativeKindOf(value).startsWith("boxed");
export const isGeneratorObject: Test = (value) => isTagged(value, "Generator", "AsyncGenerator");
export const isAsyncFunction: Test = (value) =>
  typeof value === "function" && isTagged(value, "AsyncFunction", "AsyncGeneratorFunction");
export const isGeneratorFunction: Test = (value) =>
  typeof value === "function" && isTagged(value, "GeneratorFunction", "AsyncGeneratorFunction");
