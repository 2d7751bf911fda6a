/**
 * What the compiler itself provides to the runtime's subset of TypeScript (see docs/internals/runtime.md).
 * Nothing here has a body: each name becomes a few IR instructions, or data in the executable.
 */
import type { Cell, Layout, Sequence } from "./heap/cell.ts";

/** A 64-bit signed integer that wraps. Shifts and bitwise operators work on all 64 bits. */
export type int = number;
export type double = number;

// Types for fields, items and C functions. They are read as `int` or `double`.
export type int8 = number;
export type uint8 = number;
export type int16 = number;
export type uint16 = number;
export type int32 = number;
export type uint32 = number;
export type float32 = number;
/** C's `long`, `size_t` and their kin: as wide as a pointer. */
export type word = number;

/** Any tagged word. A number, boolean or string becomes one by itself where one is wanted. */
export type Value = undefined | null | boolean | number | string | symbol | Cell | Hole;

/** The tagged word that no program can see: an empty item, a variable before its declaration. */
export type Hole = { readonly isHole: true };
export declare const hole: Hole;

/** A raw address. One that points into a cell may not be stored, nor be merged across a call. */
export type Pointer = { readonly isPointer: true };
export declare const nullPointer: Pointer;

/** A function that the compiler makes of a user's program. It may throw and allocate. */
export type Compiled<Signature> = Signature;

export type Class<Instance> = abstract new (...parameters: never[]) => Instance;

// Bits

export declare function bitsOf(value: Value): int;
export declare function valueFromBits(bits: int): Value;
/** The same tagged word as another type, unchecked. */
export declare function reinterpret<Result>(value: Value): Result;
export declare function doubleToBits(value: double): int;
export declare function doubleFromBits(bits: int): double;
export declare function roundToFloat32(value: double): double;
/** Rounds toward zero. The result is unspecified unless it fits. */
export declare function truncate(value: double): int;
export declare function squareRoot(value: double): double;
export declare function magnitude(value: double): double;
/** The low 32 bits, sign-extended. */
export declare function wrapInt32(value: int): int;
/** Rounds toward zero; `/` always gives a double. */
export declare function quotient(dividend: int, divisor: int): int;
export declare function unsignedQuotient(dividend: int, divisor: int): int;
export declare function unsignedRemainder(dividend: int, divisor: int): int;
export declare function unsignedLess(left: int, right: int): boolean;
/** The high half of the unsigned 128-bit product. */
export declare function multiplyHigh(left: int, right: int): int;
export declare function addOverflows(left: int, right: int): boolean;
export declare function subtractOverflows(left: int, right: int): boolean;
export declare function multiplyOverflows(left: int, right: int): boolean;
export declare function rotateLeft(value: int, count: int): int;
/** Unspecified for zero, as is `trailingZeros`. */
export declare function leadingZeros(value: int): int;
export declare function trailingZeros(value: int): int;
export declare function popCount(value: int): int;
export declare function byteSwap(value: int): int;
/** On two ints these give an int; otherwise they pick by `<`, with no care for NaN or -0. */
export declare function min(left: number, right: number): number;
export declare function max(left: number, right: number): number;

export declare function likely(condition: boolean): boolean;
export declare function unlikely(condition: boolean): boolean;
export declare function trap(): never;
export declare const pointerSize: int;
export declare const isWasm: boolean;

// Raw memory. `Stored` is a storage type above, `Pointer`, or `Value`, which here has no barrier.

export declare function load<Stored>(base: Pointer, offset: int): Stored;
export declare function store<Stored>(base: Pointer, offset: int, value: Stored): void;
/** Asks for the memory to be brought into the cache. Any address will do. */
export declare function prefetch(address: Pointer): void;
export declare function advance(base: Pointer, bytes: int): Pointer;
export declare function addressOf(pointer: Pointer): int;
export declare function pointerTo(address: int): Pointer;
/** Room in the frame, for a constant number of bytes. */
export declare function stackBytes(size: int): Pointer;
/** At the top level: zeroed room in the executable's data. */
export declare function staticBytes(size: int): Pointer;

export interface Table {
  readonly length: int;
  readonly [index: int]: number;
}

/** At the top level: constant numbers, each kept as a `Stored`. */
export declare function table<_Stored>(items: readonly number[]): Table;
/** A constant text as a C string. */
export declare function cString(text: string): Pointer;

// Keeping programs small. A trigger is a class, a variable, or a function that is never inlined.

/** Whether anything else in the executable makes, uses or calls the trigger. */
export declare function isLinked(trigger: unknown): boolean;
/** Whether the value is that static cell, which is not linked for the sake of this test. */
export declare function isStaticCell(value: Value, cell: Cell): boolean;
/** To be called at once, and only if the trigger is linked; only then is the function linked too. */
export declare function linkedWith<Callee>(trigger: unknown, callee: Callee): Callee;

// Cells

/** The layout that instances of a class get unless their constructor is handed another. */
export declare function layoutOf(kind: Class<Cell>): Layout;
export declare function itemsOf(sequence: Sequence): Pointer;
/** The tagged word at a byte offset in a cell. */
export declare function wordAt(cell: Cell, offset: int): Value;
export declare function setWordAt(cell: Cell, offset: int, value: Value): void;
/** The same for a word that the cell's layout says is raw. */
export declare function doubleAt(cell: Cell, offset: int): double;
export declare function setDoubleAt(cell: Cell, offset: int, value: double): void;

// For the collector

/** Whether the collector walks the machine's own stack; see src/ir/managed.ts. */
export declare const hasStackMaps: boolean;
/** The address of a symbol that the linker defines. */
export declare function symbolAddress(name: string): Pointer;
/** Near the top of the machine's stack. */
export declare function stackAddress(): Pointer;
/** Where the running function saved its caller's frame pointer. The return address follows. */
export declare function frameAddress(): Pointer;
