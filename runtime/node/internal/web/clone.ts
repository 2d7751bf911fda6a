/** `structuredClone`. */
declare function nativeKindOf(value: unknown): string;

type Thing = Record<string, unknown>;
type ViewMaker = new (buffer: unknown, offset: number, length: number) => object;

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
const VIEWS = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
  DataView,
];

export function structuredClone(
  value: unknown,
  options?: { transfer?: Iterable<ArrayBuffer> },
): unknown {
  const copies = new Map<unknown, unknown>();
  const copy = (item: unknown): unknown => {
    if (typeof item === "function" || typeof item === "symbol") refuse(String(item));
    if (typeof item !== "object" || item === null) return item;
    if (!copies.has(item)) copies.set(item, emptyLike(item as Thing, copy));
    return copies.get(item);
  };
  const result = copy(value);
  // The map grows as it is walked, which keeps a deep value off the stack.
  for (const [original, made] of copies) fill(original as Thing, made as Thing, copy);
  for (const buffer of options?.transfer ?? []) buffer.transfer();
  return result;
}

function refuse(shown: string): never {
  throw new DOMException(`${shown} could not be cloned.`, "DataCloneError");
}

function emptyLike(original: Thing, copy: (item: unknown) => unknown): unknown {
  const kind = nativeKindOf(original);
  if (ArrayBuffer.isView(original)) {
    const Maker = VIEWS.find(({ name }) => name === kind) as unknown as ViewMaker;
    return new Maker(
      copy(original.buffer),
      original.byteOffset,
      (original.length ?? original.byteLength) as number,
    );
  }
  if (kind.startsWith("boxed")) return Object(copy(original.valueOf()));
  switch (kind) {
    case "Array":
      return new Array(original.length as number);
    case "Object":
    case "Arguments":
      return {};
    case "Map":
      return new Map();
    case "Set":
      return new Set();
    case "Date":
      return new Date(Number(original));
    case "RegExp":
      return new RegExp(original.source as string, original.flags as string);
    case "ArrayBuffer":
      return (original as unknown as ArrayBuffer).slice(0);
    case "SharedArrayBuffer":
      return original;
    case "Error": {
      const Maker = ERRORS.find(({ name }) => name === original.name) ?? Error;
      const error = new Maker(
        original.message as string,
        Object.hasOwn(original, "cause") ? { cause: copy(original.cause) } : {},
      );
      error.stack = original.stack as string;
      return error;
    }
    default:
      return refuse(`#<${kind === "Proxy" ? "Object" : kind}>`);
  }
}

function fill(original: Thing, made: Thing, copy: (item: unknown) => unknown): void {
  if (made instanceof Map)
    for (const [key, item] of original as unknown as typeof made) made.set(copy(key), copy(item));
  else if (made instanceof Set)
    for (const item of original as unknown as typeof made) made.add(copy(item));
  else if (Array.isArray(made) || nativeKindOf(made) === "Object") {
    for (const key of Object.keys(original)) {
      const value = copy(original[key]);
      if (key === "__proto__")
        Object.defineProperty(made, key, {
          value,
          writable: true,
          enumerable: true,
          configurable: true,
        });
      else made[key] = value;
    }
  }
}
