/** The note by which x86-64 code says that it is fit for the processor's checks of control flow. */

export const PROPERTY_SECTION = ".note.gnu.property";

/** The bits of the property, and of `__CET__`. */
export enum FlowProtection {
  /** Every target of an indirect jump or call starts with `endbr64`. */
  Branches = 1,
  /** Every return goes to where its call came from, as a shadow stack requires. */
  Returns = 2,
}

const GNU = 0x00554e47;
const NOTE_TYPE = 5;
const X86_FEATURES = 0xc0000002;

export function featureNote(features: number): Uint8Array {
  const words = [4, 16, NOTE_TYPE, GNU, X86_FEATURES, 4, features, 0];
  const view = new DataView(new ArrayBuffer(words.length * 4));
  for (const [index, word] of words.entries()) view.setUint32(index * 4, word, true);
  return new Uint8Array(view.buffer);
}

/** The `FlowProtection`s that the contents of a property section claim. */
export function claimedFeatures(bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  // Every note and property starts at a multiple of 8, and no value looks like this header.
  for (let at = 16; at + 12 <= bytes.length; at += 8) {
    if (view.getUint32(at, true) === X86_FEATURES && view.getUint32(at + 4, true) === 4)
      return view.getUint32(at + 8, true);
  }
  return 0;
}
