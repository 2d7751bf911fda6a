/** Cells are the things on the heap. Each starts with its layout, which is all a collector needs. */
import type { int, int32, Pointer, uint8, uint16, uint32, Value } from "../system.ts";

export abstract class Cell {
  /** Set by `new`, and a strong reference like any other. */
  declare layout: Layout;
}

/** The compiler makes one for each class. The shapes of objects extend it. */
export class Layout extends Cell {
  /** Bytes before any items, with the header; a multiple of eight. */
  declare size: uint32;
  /** Classes are numbered so that each one's descendants follow it. */
  declare classId: uint16;
  /** Bytes for each item of a sequence, or 0. */
  declare itemSize: uint8;
  declare itemsAreValues: boolean;
  /** Bit `n` is set if word `n` of the cell is not a tagged word. */
  declare rawWords: int;
  /** The addresses of the class's overridden methods. */
  declare methods: Pointer;
  /** The number of the guess that it fits; or, negated, how many misses to wait before looking. */
  declare guess: int32;
  /** For tables of lookups; zero until it is wanted. */
  declare hash: uint32;
}

/** A cell that ends in `length` items, if its class has an index signature. They start as zero. */
export abstract class Sequence extends Cell {
  constructor(readonly length: uint32) {
    super();
  }
}

export class ValueList<Item extends Value = Value> extends Sequence {
  [index: int]: Item;
  declare [Symbol.iterator]: () => Iterator<Item>;
}

/** Its items do not keep their cells alive: one whose cell has died becomes the hole. */
export class WeakList extends Sequence {
  [index: int]: Value;
  declare [Symbol.iterator]: () => Iterator<Value>;
}

/**
 * Pairs of a key and a value. A value is kept alive only while its key is, by something else; when
 * a key dies, both become the hole.
 */
export class EphemeronList extends Sequence {
  [index: int]: Value;
}

export class ByteList extends Sequence {
  [index: int]: uint8;
  declare [Symbol.iterator]: () => Iterator<uint8>;
}

export class Uint32List extends Sequence {
  declare [Symbol.iterator]: () => Iterator<uint32>;
  [index: int]: uint32;
}

export class IntList extends Sequence {
  [index: int]: int;
}

/** A variable that closures share, or that belongs to a module. */
export class Box extends Cell {
  constructor(public value: Value) {
    super();
  }
}
