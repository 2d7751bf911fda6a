/** The typed arrays whose items are numbers. */
import { Storage } from "../image/storage.ts";
import { ARRAY_SORT, FRACTION, INT32, ofRange, UINT32, type ValueType } from "./value-type.ts";

export interface TypedArrayVariety {
  /** Its member of the runtime's `ElementKind`. */
  readonly kind: string;
  readonly storage: Storage;
  readonly item: ValueType;
}

export const TYPED_ARRAYS: Readonly<Record<string, TypedArrayVariety>> = {
  Int8Array: { kind: "Int8", storage: Storage.Int8, item: ofRange(-128, 127) },
  Uint8Array: { kind: "Uint8", storage: Storage.Uint8, item: ofRange(0, 255) },
  Uint8ClampedArray: { kind: "Uint8Clamped", storage: Storage.Uint8, item: ofRange(0, 255) },
  Int16Array: { kind: "Int16", storage: Storage.Int16, item: ofRange(-32768, 32767) },
  Uint16Array: { kind: "Uint16", storage: Storage.Uint16, item: ofRange(0, 65535) },
  Int32Array: { kind: "Int32", storage: Storage.Int32, item: INT32 },
  Uint32Array: { kind: "Uint32", storage: Storage.Uint32, item: UINT32 },
  Float32Array: { kind: "Float32", storage: Storage.Float32, item: FRACTION },
  Float64Array: { kind: "Float64", storage: Storage.Float64, item: FRACTION },
};

const VARIETIES = Object.keys(TYPED_ARRAYS);

export function sortOfVariety(variety: string): number {
  return ARRAY_SORT << (1 + VARIETIES.indexOf(variety));
}

export function varietiesAmong(sorts: number): string[] {
  return sorts <= ARRAY_SORT ? [] : VARIETIES.filter((name) => (sorts & sortOfVariety(name)) !== 0);
}

/** The varieties that a DataView has a getter and a setter for. */
export const VIEWED_ARRAYS = Object.values(TYPED_ARRAYS).filter(
  ({ kind }) => kind !== "Uint8Clamped",
);
