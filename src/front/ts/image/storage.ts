/** How the runtime's classes lie in memory. Offsets and sizes are the same on every target. */
import { AliasClass, typedAccess } from "../../../ir/access.ts";
import type { Target } from "../../../ir/target.ts";
import { Type, wordType } from "../../../ir/types.ts";
import type { Constant } from "./cells.ts";

/** What a field or an item holds. */
export enum Storage {
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Int64,
  Word,
  Float32,
  Float64,
  Boolean,
  Pointer,
  Tagged,
}

export interface Field {
  readonly offset: number;
  readonly storage: Storage;
  /** The flags of its loads and stores, which tell the optimiser what cannot overlap it. */
  readonly access: number;
}

export interface RuntimeClass {
  readonly name: string;
  /** Its descendants have the ids after its own, up to `lastId`. */
  readonly id: number;
  readonly lastId: number;
  /** Bytes before any items, with the header; a multiple of eight. */
  readonly size: number;
  /** With those it inherits. */
  readonly fields: Readonly<Record<string, Field>>;
  /** For a sequence with items. */
  readonly items: Field | null;
  /** The number of the global that is its `Layout`. */
  readonly layout: number;
  /** What the fields of a static cell hold unless it says otherwise, where that is not zero. */
  readonly defaults: Record<string, Constant>;
}

export const WORD_SIZE = 8;
const SIZES = [1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 1, 8, 8];

/** The room that it takes in a cell, where even a narrow pointer has a word to itself. */
export function storageSize(storage: Storage): number {
  return SIZES[storage];
}

/** The type of the load or store. */
export function storedType(storage: Storage, target: Target): Type {
  switch (storage) {
    case Storage.Word:
      return wordType(target);
    case Storage.Float32:
      return Type.F32;
    case Storage.Float64:
      return Type.F64;
    case Storage.Boolean:
      return Type.I8;
    case Storage.Pointer:
      return Type.Ptr;
    case Storage.Tagged:
      return Type.Ref;
    default:
      return Type.I8 + (storage >> 1);
  }
}

/** The type that code computes with: `i64` for integers, `f64` for floats, `i32` for booleans. */
export function loadedType(storage: Storage): Type {
  if (storage <= Storage.Word) return Type.I64;
  if (storage <= Storage.Float64) return Type.F64;
  if (storage === Storage.Boolean) return Type.I32;
  return storage === Storage.Pointer ? Type.Ptr : Type.Ref;
}

export function isSignedStorage(storage: Storage): boolean {
  return storage === Storage.Word || (storage <= Storage.Int64 && storage % 2 === 0);
}

// Tagged fields share one alias class and everything else another; member numbers part them further.
const FIRST_FIELD_MEMBER = 16;
const FIELD_MEMBERS = 2000;

/** A cell's header. */
export const LAYOUT_ACCESS = typedAccess(AliasClass.Long, 0);
/** A tagged word at a computed offset, such as a property's slot: any but the header or an item. */
export const WORD_ACCESS = typedAccess(AliasClass.Pointer, -1);

/** A property's slot at a known offset. */
export function slotAccess(offset: number): number {
  return typedAccess(AliasClass.Pointer, (offset / WORD_SIZE) % FIRST_FIELD_MEMBER);
}

export function itemAccess(storage: Storage): number {
  return typedAccess(AliasClass.Long, storageSize(storage));
}

/** `hash` stands for the field's name and that of the class that declares it. */
export function fieldAccess(storage: Storage, hash: number): number {
  const aliasClass = storage === Storage.Tagged ? AliasClass.Pointer : AliasClass.Long;
  return typedAccess(aliasClass, FIRST_FIELD_MEMBER + (hash % FIELD_MEMBERS));
}

/** The bytes of a cell with this many items. */
export function cellSize(kind: RuntimeClass, itemCount: number): number {
  const items = kind.items === null ? 0 : itemCount * storageSize(kind.items.storage);
  return kind.size + Math.ceil(items / WORD_SIZE) * WORD_SIZE;
}
