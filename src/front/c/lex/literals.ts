/** Turns the spelling of a character constant or string literal into code units. */
import { decodeText, encodeText } from "../../../source/text.ts";
import { Byte, hexValue } from "./bytes.ts";

export type LiteralPrefix = "" | "L" | "u" | "U" | "u8";

/** Told of a malformed escape. `warning` is the warning's name, or undefined for an error. */
export type LiteralReport = (message: string, warning?: string) => void;

const SIMPLE_ESCAPES = "abefnrtvE\\'\"?";
const SIMPLE_ESCAPE_VALUES = "\x07\b\x1b\f\n\r\t\v\x1b\\'\"?";

export function literalPrefix(spelling: Uint8Array): LiteralPrefix {
  if (spelling[0] === Byte.UpperL) return "L";
  if (spelling[0] === Byte.UpperU) return "U";
  if (spelling[0] === Byte.LowerU) return spelling[1] === Byte.Eight ? "u8" : "u";
  return "";
}

/**
 * Appends the unsigned code units between a literal's quotes, without a terminator. Narrow
 * literals keep the source's bytes whatever their encoding; wide ones read them as UTF-8.
 */
export function decodeLiteral(
  spelling: Uint8Array,
  unitBytes: 1 | 2 | 4,
  units: number[],
  report: LiteralReport,
): void {
  const end = spelling.length - 1;
  let at = literalPrefix(spelling).length + 1;
  while (at < end) {
    const byte = spelling[at];
    if (byte === Byte.Backslash) {
      at = decodeEscape(spelling, at + 1, unitBytes, units, report);
    } else if (byte < Byte.FirstNonAscii || unitBytes === 1) {
      units.push(byte);
      at++;
    } else {
      const start = at;
      while (spelling[at] >= Byte.FirstNonAscii) at++;
      const text = decodeText(spelling.subarray(start, at));
      if (encodeText(text).some((encoded, index) => encoded !== spelling[start + index])) {
        report("a wide literal must be valid UTF-8");
      }
      for (const character of text) pushCharacter(character, unitBytes, units);
    }
  }
}

function pushCharacter(character: string, unitBytes: number, units: number[]): void {
  if (unitBytes === 1) units.push(...encodeText(character));
  else if (unitBytes === 4) units.push(character.codePointAt(0) ?? 0);
  else
    for (let index = 0; index < character.length; index++) units.push(character.charCodeAt(index));
}

/** Decodes the escape whose letter or first digit is at `start`, and returns its end. */
function decodeEscape(
  spelling: Uint8Array,
  start: number,
  unitBytes: number,
  units: number[],
  report: LiteralReport,
): number {
  const letter = spelling[start];
  const simple = SIMPLE_ESCAPES.indexOf(String.fromCharCode(letter));
  if (simple >= 0) {
    units.push(SIMPLE_ESCAPE_VALUES.charCodeAt(simple));
    return start + 1;
  }
  const isOctal = letter >= Byte.Zero && letter < Byte.Eight;
  const universalDigits = letter === Byte.LowerU ? 4 : letter === Byte.UpperU ? 8 : 0;
  if (!isOctal && universalDigits === 0 && letter !== Byte.LowerX) {
    report(`unknown escape sequence '\\${String.fromCharCode(letter)}'`, "unknown-escape-sequence");
    return start;
  }

  const radix = isOctal ? 8 : 16;
  const first = isOctal ? start : start + 1;
  const limit = first + (isOctal ? 3 : universalDigits || spelling.length);
  const modulus = universalDigits > 0 ? 2 ** 32 : 2 ** (unitBytes * 8);
  let value = 0;
  let overflowed = false;
  let at = first;
  for (; at < limit; at++) {
    const digit = hexValue(spelling[at]);
    if (digit < 0 || digit >= radix) break;
    value = value * radix + digit;
    overflowed ||= value >= modulus;
    value %= modulus;
  }

  if (universalDigits === 0) {
    if (at === first) report("\\x used with no following hex digits");
    if (overflowed) report("escape sequence out of range", "overflow");
    units.push(value);
  } else if (at < limit) {
    report("incomplete universal character name");
  } else if (value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff)) {
    report("invalid universal character");
  } else {
    pushCharacter(String.fromCodePoint(value), unitBytes, units);
  }
  return at;
}
