/** `node:buffer`. */
import { Buffer, bytesOfAny, kMaxLength } from "./internal/buffer/buffer.ts";

export { atob, btoa } from "./internal/web/base64.ts" with { when: "atob btoa" };
export { Blob, File } from "./internal/web/blob.ts" with { when: "Blob File" };
export { Buffer, kMaxLength };

export const kStringMaxLength = 536870888;
export const constants = { MAX_LENGTH: kMaxLength, MAX_STRING_LENGTH: kStringMaxLength };
export const INSPECT_MAX_BYTES = 50;

export function SlowBuffer(size: number): Uint8Array {
  return Buffer.allocUnsafeSlow(size);
}

function view(input: ArrayBuffer | ArrayBufferView): globalThis.Buffer {
  return bytesOfAny(input, undefined, "input");
}

export function isUtf8(input: ArrayBuffer | ArrayBufferView): boolean {
  return Buffer.from(view(input).toString()).equals(view(input));
}

export function isAscii(input: ArrayBuffer | ArrayBufferView): boolean {
  return view(input).every((byte) => byte < 0x80);
}
