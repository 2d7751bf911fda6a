/** Turns constants into the bytes and relocations of one global. */
import { CELL_TAG } from "../../../ir/managed.ts";
import { type Data, type DataRelocation, NO_GLOBAL } from "../../../ir/module.ts";
import { type Constant, isReference } from "./cells.ts";
import type { Image } from "./image.ts";
import { Storage, storageSize } from "./storage.ts";
import { Oddball, tagNumber } from "./tags.ts";

export class DataWriter {
  readonly bytes: Uint8Array;
  private readonly relocations: DataRelocation[] = [];

  constructor(
    private readonly image: Image,
    size: number,
  ) {
    this.bytes = new Uint8Array(size);
  }

  write(offset: number, storage: Storage, value: Constant): void {
    if (storage === Storage.Tagged) this.writeTagged(offset, value);
    else if (isReference(value)) this.relocate(offset, value.id, 0);
    else if (storage === Storage.Float32 || storage === Storage.Float64) {
      const view = new DataView(this.bytes.buffer);
      if (storage === Storage.Float32) view.setFloat32(offset, Number(value), true);
      else view.setFloat64(offset, Number(value), true);
    } else {
      this.writeInteger(
        offset,
        storageSize(storage),
        typeof value === "bigint" ? value : Number(value ?? 0),
      );
    }
  }

  /** Byte by byte, since a view of a small array makes V8 move it out of its heap. */
  writeText(offset: number, text: string, isWide: boolean): void {
    const { bytes } = this;
    for (let index = 0, at = offset; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      bytes[at++] = unit;
      if (isWide) bytes[at++] = unit >> 8;
    }
  }

  finish(): Data {
    const { bytes, relocations } = this;
    relocations.sort((one, other) => one.offset - other.offset);
    return { size: bytes.length, bytes, relocations };
  }

  private writeTagged(offset: number, value: Constant): void {
    const { image } = this;
    if (typeof value === "string") this.relocate(offset, image.atom(value).id, CELL_TAG);
    else if (isReference(value)) this.relocate(offset, value.id, CELL_TAG);
    else if (typeof value === "number") {
      this.writeTagged(offset, tagNumber(value) ?? image.heapNumber(value));
    } else {
      this.writeInteger(offset, 8, typeof value === "bigint" ? value : oddballOf(value));
    }
  }

  private writeInteger(offset: number, size: number, value: number | bigint): void {
    const isSmall = typeof value === "number" && (value | 0) === value;
    for (let index = 0; index < size; index++) {
      this.bytes[offset + index] = isSmall
        ? value >> Math.min(index * 8, 31)
        : Number((BigInt(value) >> BigInt(index * 8)) & 0xffn);
    }
  }

  private relocate(offset: number, target: number, addend: number): void {
    const size = this.image.module.target.pointerSize;
    this.relocations.push({ offset, size, target, minus: NO_GLOBAL, addend });
  }
}

function oddballOf(value: Constant): Oddball {
  if (typeof value === "boolean") return value ? Oddball.True : Oddball.False;
  if (value === undefined) return Oddball.Undefined;
  return value === null ? Oddball.Null : Oddball.Hole;
}
