/** The compiler's copy of the rule for keys that runtime/js/core/key.ts defines. */

const INDEX_LIMIT = 0xffffffff;

/** The array index that the text spells in its shortest form, or -1. As a key, it is an integer. */
export function arrayIndexOf(text: string): number {
  return /^(0|[1-9]\d{0,9})$/.test(text) && Number(text) < INDEX_LIMIT ? Number(text) : -1;
}
