/** How runtime/node/internal/foreign.ts reaches C's memory. An address is a number or a BigInt. */
import { addressOf, bitsOf, type int, pointerTo, reinterpret, type Value } from "../../system.ts";
import { ElementKind } from "../buffers/element.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { JSView } from "../buffers/view.ts";
import { defineFunction } from "../core/declare.ts";
import { memcpy, strlen } from "../core/libc.ts";
import { checkStringLength } from "../core/string.ts";
import { decodeUtf8 } from "../core/utf8.ts";
import { cBitsOf } from "./calls.ts";

const DATA_VIEW = ElementKind.BigUint64 + 1;

export const nativeAddressOfView = defineFunction("addressOfView", addressOfView);
export const nativeKeepAlive = defineFunction("keepAlive", keepAlive);
export const nativeTextAt = defineFunction("textAt", textAt);
export const nativeCopyFrom = defineFunction("copyFrom", copyFrom);

export let keptBits: int = 0;

/** -1 unless it is a view that has its bytes, and is of one of a set of kinds. */
function addressOfView(value: Value, kinds: Value): int {
  if (!(value instanceof JSView) || value.isOutOfBounds) return -1;
  const kind = value instanceof JSTypedArray ? value.kind : DATA_VIEW;
  return ((cBitsOf(kinds) >> kind) & 1) === 0 ? -1 : addressOf(value.data);
}

/** A use of a value that no pass can remove, so that its memory lasts until here. @noinline */
function keepAlive(value: Value): void {
  keptBits ^= bitsOf(value);
}

/** With no `size`, up to a zero. */
function textAt(address: Value, size: Value): string {
  const bytes = pointerTo(cBitsOf(address));
  const count = size === undefined ? strlen(bytes) : cBitsOf(size);
  checkStringLength(count);
  return decodeUtf8(bytes, count);
}

function copyFrom(address: Value, view: Value): void {
  const bytes = reinterpret<JSView>(view);
  memcpy(bytes.data, pointerTo(cBitsOf(address)), bytes.length);
}
