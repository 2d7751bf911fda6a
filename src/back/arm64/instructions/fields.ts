/**
 * The fields that the table's rows can name. Many depend on `size`, the logarithm of the bytes
 * in the register, element or access that the form works on.
 */
import {
  decodeBitmask,
  decodeSmallFloat,
  encodeBitmask,
  encodeByteMask,
  encodePiece,
  encodeSmallFloat,
  spreadToBytes,
} from "./immediates.ts";
import {
  Field,
  MODIFIERS,
  NO_FIT,
  Notation,
  type Operands,
  Slot,
  STACK_POINTER,
  type Vocabulary,
  ZERO_REGISTER,
} from "./operands.ts";
import {
  barriers,
  conditions,
  controlRegisters,
  prefetches,
  systemRegisters,
} from "./vocabularies.ts";

function placed(bits: number, shift: number): number {
  return bits === NO_FIT ? NO_FIT : bits << shift;
}

function encodeUnsigned(steps: number, width: number, shift: number): number {
  return (steps & ((1 << width) - 1)) === steps ? steps << shift : NO_FIT;
}

function encodeSigned(steps: number, width: number, shift: number): number {
  return (steps << -width) >> -width === steps ? (steps & ((1 << width) - 1)) << shift : NO_FIT;
}

/** The lowest two bits of the distance of `adr` and `adrp` lie apart from the rest. */
function encodeSplit(steps: number): number {
  const bits = encodeSigned(steps, 21, 0);
  return bits === NO_FIT ? NO_FIT : ((bits & 3) << 29) | ((bits >> 2) << 5);
}

/** The bits that put a distance, or a part of an address, into a slot; or NO_FIT. */
export function encodeInSlot(slot: Slot, value: number): number {
  switch (slot) {
    case Slot.Jump26:
    case Slot.Call26:
      return encodeSigned(value / 4, 26, 0);
    case Slot.Branch19:
    case Slot.Literal19:
      return encodeSigned(value / 4, 19, 5);
    case Slot.Branch14:
      return encodeSigned(value / 4, 14, 5);
    case Slot.Address21:
      return encodeSplit(value);
    case Slot.Page21:
      return encodeSplit(value / 4096);
    case Slot.Add12:
      return encodeUnsigned(value, 12, 10);
    case Slot.Move16:
      return encodeUnsigned(value, 16, 5);
    default:
      return encodeUnsigned(value / (1 << (slot - Slot.Offset12)), 12, 10);
  }
}

function unsigned(notation: Notation, width: number, shift: number, step = 1): Field {
  const last = (1 << width) - 1;
  return new Field(
    notation,
    last << shift,
    (value) => encodeUnsigned(value / step, width, shift),
    (word) => ((word >> shift) & last) * step,
  );
}

function signed(notation: Notation, width: number, shift: number, step = 1): Field {
  return new Field(
    notation,
    ((1 << width) - 1) << shift,
    (value) => encodeSigned(value / step, width, shift),
    (word) => ((word << (32 - width - shift)) >> -width) * step,
  );
}

/** Holds `origin - value`. */
function reversed(inner: Field, origin: number): Field {
  return new Field(
    inner.notation,
    inner.mask,
    (value, operands, index) => inner.encode(origin - value, operands, index),
    (word, operands, index) => origin - inner.decode(word, operands, index),
  );
}

/** Holds only the values that pass a test. */
function restricted(inner: Field, allows: (value: number) => boolean): Field {
  return new Field(
    inner.notation,
    inner.mask,
    (value, operands, index) => (allows(value) ? inner.encode(value, operands, index) : NO_FIT),
    inner.decode,
  );
}

/** Also sets bits that tell the size of the element. */
function marked(inner: Field, marker: number): Field {
  return new Field(
    inner.notation,
    inner.mask | marker,
    (value, operands, index) => inner.encode(value, operands, index) | marker,
    inner.decode,
  );
}

/** Spreads the bits of `inner`, which start at bit 0, over these places, lowest first. */
function scattered(inner: Field, places: readonly number[]): Field {
  return new Field(
    inner.notation,
    places.reduce((mask, place) => mask | (1 << place), 0),
    (value, operands, index) => {
      const bits = inner.encode(value, operands, index);
      if (bits === NO_FIT) return NO_FIT;
      let word = 0;
      for (let bit = 0; bit < places.length; bit++) word |= ((bits >> bit) & 1) << places[bit];
      return word;
    },
    (word, operands, index) => {
      const bits = places.reduce((sum, place, bit) => sum | (((word >> place) & 1) << bit), 0);
      return inner.decode(bits, operands, index);
    },
  );
}

function fixed(notation: Notation, only: number): Field {
  return new Field(
    notation,
    0,
    (value) => (Object.is(value, only) ? 0 : NO_FIT),
    () => only,
  );
}

/** Encodes as a relocation's value later will. */
function inSlot(slot: Slot, { notation, mask, decode }: Field): Field {
  const field = new Field(notation, mask, (value) => encodeInSlot(slot, value), decode);
  field.slot = slot;
  return field;
}

function worded(vocabulary: Vocabulary, inner: Field): Field {
  const field = restricted(inner, (value) => vocabulary.wordFor(value) !== undefined);
  field.vocabulary = vocabulary;
  return field;
}

/** `place` is a letter of the manual's Rd, Rn, Rm and Ra, or one of the cases below. */
export function registerField(place: string, limit: string | undefined, size: number): Field {
  if (place === "next") {
    return new Field(
      Notation.Register,
      0,
      (value, { values }, index) => (value === values[index - 1] + 1 ? 0 : NO_FIT),
      (_, { values }, index) => values[index - 1] + 1,
    );
  }
  const shift = place === "d" ? 0 : place === "m" ? 16 : place === "a" ? 10 : 5;
  // Rn and Rm together.
  const factor = place === "nm" ? 0x10020 : 1 << shift;
  const last = limit === "sp" ? STACK_POINTER : ZERO_REGISTER;
  const field = new Field(
    Notation.Register,
    31 * factor,
    (value) => (value < 31 ? value * factor : value === last ? 31 * factor : NO_FIT),
    (word) => (((word >> shift) & 31) === 31 ? last : (word >> shift) & 31),
  );
  if (limit === "even") return restricted(field, (value) => value % 2 === 0);
  if (limit === "numbered") return restricted(field, (value) => value < 31);
  // The number of a 16-bit lane takes the top bit of Rm.
  return limit === "indexed" && size === 1 ? unsigned(Notation.Register, 4, shift) : field;
}

/** One of these modifiers, as its position in the list. */
function modifierField(names: readonly string[], shift: number): Field {
  const choices = names.map((name) => MODIFIERS.indexOf(name));
  const last = (1 << (32 - Math.clz32(choices.length - 1))) - 1;
  return new Field(
    Notation.Modifier,
    last << shift,
    (value) => (value < 0 ? NO_FIT : placed(choices.indexOf(value), shift)),
    (word) => choices[(word >> shift) & last] ?? -1,
  );
}

/** A 64-bit pattern, or its complement. That of a 32-bit form is given to `encode` twice over. */
function pattern(
  size: number,
  isInverted: boolean,
  mask: number,
  encode: (low: number, high: number) => number,
  decodeHalf: (word: number, first: number) => number,
): Field {
  const flip = isInverted ? -1 : 0;
  return new Field(
    Notation.Pattern,
    mask,
    (_, { low, high }) => {
      if (size === 3) return encode(low ^ flip, high ^ flip);
      return high === 0 || high === -1 ? encode(low ^ flip, low ^ flip) : NO_FIT;
    },
    (word, operands) => {
      operands.low = decodeHalf(word, 0) ^ flip;
      operands.high = size === 3 ? decodeHalf(word, 32) ^ flip : 0;
      return operands.low;
    },
  );
}

function bitmask(size: number, isInverted: boolean): Field {
  return pattern(
    size,
    isInverted,
    0x1fff << 10,
    (low, high) => placed(encodeBitmask(low, high), 10),
    (word, first) => decodeBitmask((word >> 10) & 0x1fff, first),
  );
}

function piece(size: number, isInverted: boolean): Field {
  return pattern(
    size,
    isInverted,
    0x3ffff << 5,
    (low, high) => placed(encodePiece(low, size === 3 ? high : 0), 5),
    (word, first) =>
      ((word >> 17) & 32) === first ? ((word >> 5) & 0xffff) << ((word >> 17) & 16) : 0,
  );
}

function smallFloat(shift: number): Field {
  return new Field(
    Notation.Float,
    0xff << shift,
    (value) => placed(encodeSmallFloat(value), shift),
    (word) => decodeSmallFloat(word >> shift),
  );
}

/** A shift left, as a rotation right in immr and, for `lsl` itself, the top bit kept in imms. */
function leftShift(bits: number, setsTop: boolean): Field {
  const last = bits - 1;
  return new Field(
    Notation.Decimal,
    (last << 16) | (setsTop ? last << 10 : 0),
    (value) =>
      (value & last) === value
        ? ((-value & last) << 16) | (setsTop ? (last - value) << 10 : 0)
        : NO_FIT,
    (word) => -(word >> 16) & last,
  );
}

/** The width of a bit field whose lowest bit is the operand before. */
function fieldWidth(bits: number, isExtracted: boolean): Field {
  const skipped = ({ values }: Operands, index: number): number =>
    isExtracted ? values[index - 1] : 0;
  return new Field(
    Notation.Decimal,
    (bits - 1) << 10,
    (value, operands, index) =>
      value >= 1 && value + operands.values[index - 1] <= bits
        ? (skipped(operands, index) + value - 1) << 10
        : NO_FIT,
    (word, operands, index) => ((word >> 10) & (bits - 1)) + 1 - skipped(operands, index),
  );
}

function splitDistance(step: number): Field {
  return new Field(
    Notation.Target,
    0x60ffffe0,
    (value) => encodeSplit(value / step),
    (word) => ((((word << 8) >> 11) & ~3) | ((word >> 29) & 3)) * step,
  );
}

/** The condition of `cset` and its kin, which the word holds negated. */
function negatedCondition(): Field {
  return new Field(
    Notation.Name,
    0xf000,
    (value) => (value < 14 ? (value ^ 1) << 12 : NO_FIT),
    (word) => ((word >> 12) & 15) ^ 1,
  );
}

/** A byte of a vector constant. One that is repeated in every byte may be written as signed. */
function vectorByte(size: number): Field {
  const lowest = size === 0 ? -0x80 : 0;
  return new Field(
    Notation.Hexadecimal,
    0xff,
    (value) => (value >= lowest && value <= 0xff ? value & 0xff : NO_FIT),
    (bits) => bits,
  );
}

const VECTOR_CONSTANT = [5, 6, 7, 8, 9, 16, 17, 18];

function scalarField(name: string, size: number): Field | undefined {
  const bits = 8 << size;
  switch (name) {
    case "add12":
      return inSlot(Slot.Add12, unsigned(Notation.Hexadecimal, 12, 10));
    case "move16":
      return inSlot(Slot.Move16, unsigned(Notation.Hexadecimal, 16, 5));
    case "offset12":
      return inSlot(Slot.Offset12 + size, unsigned(Notation.Decimal, 12, 10, 1 << size));
    case "offset7":
      return signed(Notation.Decimal, 7, 15, 1 << size);
    case "scale":
      return size === 0
        ? marked(fixed(Notation.Decimal, 0), 1 << 12)
        : unsigned(Notation.Decimal, 1, 12, size);
    case "imms":
      return unsigned(Notation.Decimal, size + 3, 10);
    case "immr":
      return unsigned(Notation.Decimal, size + 3, 16);
    case "upTo4":
      return restricted(unsigned(Notation.Decimal, 3, 10), (value) => value <= 4);
    case "pieceShift":
      return unsigned(Notation.Decimal, size - 1, 21, 16);
    case "bit":
      return scattered(unsigned(Notation.Decimal, size + 3, 0), [19, 20, 21, 22, 23, 31]);
    case "bitmask":
    case "~bitmask":
      return bitmask(size, name !== "bitmask");
    case "piece":
    case "~piece":
      return piece(size, name !== "piece");
    case "leftShift":
    case "insertAt":
      return leftShift(bits, name === "leftShift");
    case "insertWidth":
    case "extractWidth":
      return fieldWidth(bits, name === "extractWidth");
    case "fractionBits":
      return marked(reversed(unsigned(Notation.Decimal, size + 3, 10), bits), (64 - bits) << 10);
    case "float":
      return smallFloat(13);
    case "0.0":
      return fixed(Notation.Float, 0);
    default:
      return undefined;
  }
}

function vectorField(name: string, size: number): Field | undefined {
  const bits = 8 << size;
  switch (name) {
    case "left":
      return marked(unsigned(Notation.Decimal, size + 3, 16), bits << 16);
    case "right":
      return marked(reversed(unsigned(Notation.Decimal, size + 3, 16), bits), bits << 16);
    case "elementBits":
      return fixed(Notation.Decimal, bits);
    case "lane5":
      return marked(unsigned(Notation.Lane, 4 - size, 17 + size), 1 << (16 + size));
    case "lane4":
      return unsigned(Notation.Lane, 4 - size, 11 + size);
    case "laneOfRm":
      return scattered(unsigned(Notation.Lane, 4 - size, 0), [20, 21, 11].slice(size - 1));
    case "laneInMemory":
      return scattered(unsigned(Notation.Lane, 4 - size, 0), [10, 11, 12, 30].slice(size));
    case "upperLane":
      return fixed(Notation.Lane, 1);
    case "byte":
      return scattered(vectorByte(size), VECTOR_CONSTANT);
    case "vectorFloat":
      return scattered(smallFloat(0), VECTOR_CONSTANT);
    case "byteMask": {
      const half = (word: number, first: number): number => spreadToBytes(word >> (first / 8));
      return scattered(pattern(3, false, 0xff, encodeByteMask, half), VECTOR_CONSTANT);
    }
    default:
      return undefined;
  }
}

function targetField(name: string): Field | undefined {
  switch (name) {
    case "jump":
      return inSlot(Slot.Jump26, signed(Notation.Target, 26, 0, 4));
    case "call":
      return inSlot(Slot.Call26, signed(Notation.Target, 26, 0, 4));
    case "branch19":
      return inSlot(Slot.Branch19, signed(Notation.Target, 19, 5, 4));
    case "branch14":
      return inSlot(Slot.Branch14, signed(Notation.Target, 14, 5, 4));
    case "literal":
      return inSlot(Slot.Literal19, signed(Notation.Target, 19, 5, 4));
    case "address":
      return inSlot(Slot.Address21, splitDistance(1));
    case "page":
      return inSlot(Slot.Page21, splitDistance(4096));
    default:
      return undefined;
  }
}

function wordField(name: string): Field | undefined {
  switch (name) {
    case "condition":
      return worded(conditions(), unsigned(Notation.Name, 4, 12));
    case "~condition":
      return worded(conditions(), negatedCondition());
    case "barrier":
      return worded(barriers(), unsigned(Notation.Name, 4, 8));
    case "prefetch":
      return worded(prefetches(), unsigned(Notation.Name, 5, 0));
    case "systemRegister":
      return worded(systemRegisters(), unsigned(Notation.Name, 15, 5));
    case "crn":
    case "crm":
      return worded(controlRegisters(), unsigned(Notation.Name, 4, name === "crn" ? 12 : 8));
    default:
      return undefined;
  }
}

/** The field that a row writes as `<name>`; `table.ts` explains the names. */
export function createField(name: string, size: number): Field {
  const plain = /^([usx])(\d+)@(\d+)(?:\*(-?\d+))?$/.exec(name);
  if (plain !== null) {
    const [, kind, width, shift, step = "1"] = plain;
    const notation = kind === "x" && Number(step) > 0 ? Notation.Hexadecimal : Notation.Decimal;
    return (kind === "s" ? signed : unsigned)(notation, Number(width), Number(shift), Number(step));
  }
  if (/^\d+$/.test(name)) return fixed(Notation.Decimal, Number(name));
  const [choices, shift = "0"] = name.split("@");
  const names = choices.split("|");
  if (MODIFIERS.includes(names[0])) return modifierField(names, Number(shift));
  const field =
    scalarField(name, size) ?? targetField(name) ?? vectorField(name, size) ?? wordField(name);
  if (field === undefined) throw new Error(`the instruction table has no field '${name}'`);
  return field;
}
