/** The sets that `\p{...}` names. */
import type { int } from "../../../system.ts";
import { Ascii } from "../../unicode/ascii.ts";
import { hasWordAt, isOneOf } from "../../unicode/characters.ts";
import { PackedReader } from "../../unicode/packed.ts";
import { WordList } from "../../unicode/word-list.ts";
import { CharacterSet, ClassValue, SetOperation } from "./character-set.ts";
import type { PatternHost } from "./program.ts";

/** Where the data start for a name within `text`, if it is of one of the kinds; or -1. */
function findProperty(host: PatternHost, kinds: string, text: string, start: int, end: int): int {
  const names = new PackedReader(host.propertyNames, 0);
  while (names.position < host.propertyNames.length) {
    let isMatch = isOneOf(host.propertyNames.charCodeAt(names.position++), kinds);
    let index = start;
    for (; ; index++) {
      const unit = host.propertyNames.charCodeAt(names.position++);
      if (unit === Ascii.Space) break;
      isMatch = isMatch && index < end && text.charCodeAt(index) === unit;
    }
    const place = names.next();
    if (isMatch && index === end) return place;
  }
  return -1;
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

function sequenceProperty(
  host: PatternHost,
  text: string,
  start: int,
  end: int,
): ClassValue | undefined {
  const place = findProperty(host, "qe", text, start, end);
  if (place < 0) return undefined;
  const takesAll = findProperty(host, "e", text, start, end) >= 0;
  const value = new ClassValue(new CharacterSet());
  const reader = new PackedReader(host.propertyData, place);
  do readSequences(reader, value);
  while (takesAll && reader.position < host.propertyData.length);
  return value;
}

/** The value of the part of `text` that stands between the braces. */
export function propertyValue(
  host: PatternHost,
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

  const place = findProperty(host, kinds, text, nameStart, end);
  if (place < 0) return allowsStrings ? sequenceProperty(host, text, start, end) : undefined;
  const reader = new PackedReader(host.propertyData, place);
  const set = readSet(reader);
  return new ClassValue(isExtended ? set.combine(readSet(reader), SetOperation.Toggle) : set);
}
