/** The compiler's copy of the rule for keys that runtime/js/core/key.ts defines. */

const INDEX_LIMIT = 0xffffffff;

/** The array index that the text spells in its shortest form, or -1. As a key, it is an integer. */
export function arrayIndexOf(text: string): number {
  return /^(0|[1-9]\d{0,9})$/.test(text) && Number(text) < INDEX_LIMIT ? Number(text) : -1;
}

/** A hash table of atoms, with gaps, as `findStaticAtom` in runtime/js/core/key.ts searches it. */
export function hashTableOf<Atom extends { readonly text: string }>(
  atoms: readonly Atom[],
): (Atom | 0)[] {
  const table = new Array<Atom | 0>(atoms.length + (atoms.length >> 1) + 1).fill(0);
  for (const atom of atoms) {
    let hash = 0;
    for (let index = 0; index < atom.text.length; index++)
      hash = Math.imul(hash ^ atom.text.charCodeAt(index), 0x01000193);
    let bucket = (hash >>> 0) % table.length;
    while (table[bucket] !== 0) bucket = (bucket + 1) % table.length;
    table[bucket] = atom;
  }
  return table;
}
