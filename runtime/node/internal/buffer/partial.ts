/** How many bytes at the end of a chunk cannot be decoded until more come. */
import { Encoding } from "./encodings.ts";

export function incompleteLength(bytes: Uint8Array, encoding: Encoding): number {
  const { length } = bytes;
  if (encoding === Encoding.Utf8) {
    for (let count = 1; count <= Math.min(3, length); count++) {
      const byte = bytes[length - count];
      if ((byte & 0xc0) === 0x80) continue;
      const needed = byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2;
      return byte >= 0xc2 && byte <= 0xf4 && count < needed ? count : 0;
    }
  } else if (encoding === Encoding.Utf16) {
    const odd = length % 2;
    return length >= 2 && (bytes[length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
  }
  return encoding >= Encoding.Base64 ? length % 3 : 0;
}
