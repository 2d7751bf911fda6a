// The note that identifies a build, by which debuggers match a program with its symbols. It need
// only differ between builds, not resist forgery, so it is a fast hash rather than SHA-1.

import { alignUp, SectionType } from "../../object/elf.ts";
import { viewOf } from "../../object/elf-file.ts";
import type { Context } from "../context.ts";
import type { OutputSection } from "../sections/output-section.ts";
import { addFixedTable } from "./table.ts";

const NOTE_HEADER_SIZE = 16;
const GNU_BUILD_ID = 3;
const LANES = 5;

export function addBuildIdNote(context: Context): OutputSection | undefined {
  const id = context.options.buildId;
  if (id === undefined) return undefined;
  const size = typeof id === "number" ? id : id.length;
  const note = new Uint8Array(NOTE_HEADER_SIZE + alignUp(size, 4));
  const view = viewOf(note);
  view.setUint32(0, 4, true);
  view.setUint32(4, size, true);
  view.setUint32(8, GNU_BUILD_ID, true);
  view.setUint32(12, 0x474e5500); // "GNU"
  if (typeof id !== "number") note.set(id, NOTE_HEADER_SIZE);
  const section = addFixedTable(context, ".note.gnu.build-id", SectionType.Note, 4, note);
  return typeof id === "number" ? section : undefined;
}

/** Hashes the finished file, whose length is a multiple of 4, into its note. */
export function writeBuildId(bytes: Uint8Array, note: OutputSection): void {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const state = Int32Array.of(words.length, 1, 2, 3, 4);
  const whole = words.length - (words.length % LANES);
  absorb(state, words, whole);
  // The zeros after the last words spread them over all lanes.
  const rest = new Int32Array(LANES * 8);
  rest.set(words.subarray(whole));
  absorb(state, rest, rest.length);
  bytes.set(
    new Uint8Array(state.buffer, 0, note.size - NOTE_HEADER_SIZE),
    note.offset + NOTE_HEADER_SIZE,
  );
}

/** Each step is invertible, so a change to the state can never fade out. */
function absorb(state: Int32Array, words: Int32Array, end: number): void {
  let [a, b, c, d, e] = state;
  for (let at = 0; at < end; at += LANES) {
    a = Math.imul(a ^ words[at], 0x9e3779b1) ^ (e >>> 15);
    b = Math.imul(b ^ words[at + 1], 0x85ebca77) ^ (a >>> 13);
    c = Math.imul(c ^ words[at + 2], 0xc2b2ae3d) ^ (b >>> 16);
    d = Math.imul(d ^ words[at + 3], 0x27d4eb2f) ^ (c >>> 14);
    e = Math.imul(e ^ words[at + 4], 0x165667b1) ^ (d >>> 11);
  }
  state.set([a, b, c, d, e]);
}
