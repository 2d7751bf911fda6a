/** The sets that `\p{...}` names. */
import type { int } from "../../../system.ts";
import { Ascii } from "../../unicode/ascii.ts";
import { hasWordAt, isOneOf } from "../../unicode/characters.ts";
import { PackedReader, packedSetHas } from "../../unicode/packed.ts";
import { PROPERTY_DATA, PROPERTY_NAMES } from "../../unicode/tables.generated.ts";
import { WordList } from "../../unicode/word-list.ts";
import { CharacterSet, ClassValue, SetOperation } from "./character-set.ts";

/** Where the data start for the name that is a part of `text`, if it is of one of the kinds; or -1. */
function findProperty(kinds: string, text: string, start: int, end: int): int {
  const names = new PackedReader(PROPERTY_NAMES, 0);
  while (names.position < PROPERTY_NAMES.length) {
    let isMatch = isOneOf(PROPERTY_NAMES.charCodeAt(names.position++), kinds);
    let index = start;
    for (; ; index++) {
      const unit = PROPERTY_NAMES.charCodeAt(names.position++);
      if (unit === Ascii.Space) break;
      isMatch = isMatch && index < end && text.charCodeAt(index) === unit;
    }
    const place = names.next();
    if (isMatch && index === end) return place;
  }
  return -1;
}

export function hasBinaryProperty(name: string, code: int): boolean {
  return packedSetHas(PROPERTY_DATA, findProperty("b", name, 0, name.length), code);
}

function readSet(reader: PackedReader): CharacterSet {
  const set = new CharacterSet();
  let boundary = 0;
  for (let count = reader.next(); count > 0; count--) {
    boundary += reader.next();
    set.boundaries.push(boundary);
  }
  return set;
}

/** Each code point is a signed distance from the one at its index in the sequence before. */
function readSequences(reader: PackedReader, value: ClassValue): void {
  let previous = new WordList();
  for (let count = reader.next(); count > 0; count--) {
    const codes = new WordList();
    const length = reader.next();
    for (let index = 0; index < length; index++) {
      const change = reader.next();
      const base = index < previous.count ? previous.items[index] : 0;
      codes.push(base + ((change >> 1) ^ -(change & 1)));
    }
    value.addString(codes);
    previous = codes;
  }
}

function sequenceProperty(text: string, start: int, end: int): ClassValue | undefined {
  const place = findProperty("qe", text, start, end);
  if (place < 0) return undefined;
  const takesAll = findProperty("e", text, start, end) >= 0;
  const value = new ClassValue(new CharacterSet());
  const reader = new PackedReader(PROPERTY_DATA, place);
  do readSequences(reader, value);
  while (takesAll && reader.position < PROPERTY_DATA.length);
  return value;
}

/** The value of the part of `text` that stands between the braces. */
export function propertyValue(
  text: string,
  start: int,
  end: int,
  allowsStrings: boolean,
): ClassValue | undefined {
  const isExtended = hasWordAt(text, start, "scx=") || hasWordAt(text, start, "Script_Extensions=");
  let kinds = "";
  if (isExtended || hasWordAt(text, start, "sc=") || hasWordAt(text, start, "Script=")) kinds = "s";
  if (hasWordAt(text, start, "gc=") || hasWordAt(text, start, "General_Category=")) kinds = "g";
  let nameStart = start;
  if (kinds.length === 0) kinds = "gb";
  else while (text.charCodeAt(nameStart++) !== Ascii.Equals);

  const place = findProperty(kinds, text, nameStart, end);
  if (place < 0) return allowsStrings ? sequenceProperty(text, start, end) : undefined;
  const reader = new PackedReader(PROPERTY_DATA, place);
  const set = readSet(reader);
  return new ClassValue(isExtended ? set.combine(readSet(reader), SetOperation.Toggle) : set);
}
