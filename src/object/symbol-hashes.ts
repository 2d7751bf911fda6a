// The two hash functions of dynamic symbol tables, which are defined on a name's UTF-8 bytes.

import { encodeText } from "../source/text.ts";

/** The hash of `.gnu.hash`, as a signed integer. */
export function gnuHash(name: string): number {
  let hash = 5381;
  for (let index = 0; index < name.length; index++) {
    const code = name.charCodeAt(index);
    if (code >= 0x80)
      return encodeText(name).reduce((sum, byte) => (Math.imul(sum, 33) + byte) | 0, 5381);
    hash = (Math.imul(hash, 33) + code) | 0;
  }
  return hash;
}

/** The hash of `.hash` and of version names. */
export function systemVHash(name: string): number {
  let hash = 0;
  for (const byte of encodeText(name)) {
    hash = ((hash << 4) + byte) | 0;
    hash = (hash ^ ((hash >>> 24) & 0xf0)) & 0x0fffffff;
  }
  return hash;
}
