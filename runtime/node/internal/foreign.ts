/**
 * What the modules that are generated for imported C share: pointers, the memory that the script
 * owns, and callbacks. src/front/ts/foreign writes the code that calls this.
 */
type Address = number | bigint;
type Callback = (...values: never[]) => unknown;

declare function nativeAddressOfView(value: unknown, kinds: number): number;
declare function nativeKeepAlive(value: unknown): void;
declare function nativeTextAt(address: Address, size?: number): string;
declare function nativeCopyFrom(address: Address, bytes: Uint8Array): void;
declare function nativeUtf8Length(text: string): number;
declare function nativeWriteText(
  text: string,
  unitSize: 0,
  view: Uint8Array,
  start: number,
  end: number,
): number;
declare function nativeRunCallbacksWith(dispatch: (number: number, values: number) => void): void;

const ANY_VIEW = -1;
/** What the bytes of a buffer are aligned to, at least. */
const BUFFER_ALIGNMENT = 8;

export const keepAlive = nativeKeepAlive;
export const isArray = Array.isArray;

/** With no `expected`, no value would do. */
export function refusal(role: string, expected?: string, value?: unknown): TypeError {
  if (expected === undefined) return new TypeError(`${role} has no value in a script`);
  let given = value === null || value === undefined ? `${value}` : `a ${typeof value}`;
  if (typeof value === "number" || typeof value === "bigint") given = `${value}`;
  else if (typeof value === "object" && value !== null)
    given = `a ${value.constructor?.name ?? "plain object"}`;
  return new TypeError(`${role} must be ${expected}, not ${given}`);
}

export function fits(value: unknown, bits: number, isSigned: boolean): boolean {
  if (typeof value === "bigint")
    return value === (isSigned ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value));
  if (typeof value !== "number" || !Number.isSafeInteger(value)) return false;
  const limit = 2 ** (isSigned ? bits - 1 : bits);
  return value < limit && value >= (isSigned ? -limit : 0);
}

export function encode(text: string, role: string): Uint8Array {
  if (text.includes("\0")) throw new TypeError(`${role} must not hold a null character`);
  const size = nativeUtf8Length(text);
  const bytes = new Uint8Array(size + 1);
  nativeWriteText(text, 0, bytes, 0, size);
  return bytes;
}

export function textAt(address: Address): string | null {
  return address === 0 ? null : nativeTextAt(address);
}

/** Bytes that last as long as a pointer into them does, with what their own pointers lead to. */
class Memory {
  held: Map<unknown, unknown> | undefined = undefined;

  constructor(
    readonly view: ArrayBufferView,
    readonly start: number,
  ) {}
}

/** What C's own memory has been made to point to. Nothing tells when C frees it. */
const heldByC = new Map<unknown, unknown>();

export function allocate(size: number, alignment: number, name: string): Memory {
  if (size < 0) throw new TypeError(`${name} is opaque, so only C can make one`);
  const view = new Uint8Array(size + (alignment > BUFFER_ALIGNMENT ? alignment : 0));
  const address = nativeAddressOfView(view, ANY_VIEW);
  return new Memory(view, address + ((alignment - (address % alignment)) % alignment));
}

/** Keeps a value's memory for as long as a place points to it. */
export function hold(owner: Memory | null, place: unknown, value: unknown): void {
  const memory = value instanceof Pointer ? Pointer.ownerOf(value) : value;
  if (memory === null) (owner === null ? heldByC : owner.held)?.delete(place);
  else if (owner === null) heldByC.set(place, memory);
  else owner.held = (owner.held ?? new Map()).set(place, memory);
}

export function ownerOf(pointer: Pointer): Memory | null {
  return Pointer.ownerOf(pointer);
}

/** The memory of a value that was passed to C, if an address lies within it. */
export function ownerAt(address: Address, value: unknown): Memory | null {
  const owner = value instanceof Pointer ? Pointer.ownerOf(value) : null;
  const view = owner?.view ?? value;
  const start = nativeAddressOfView(view, ANY_VIEW);
  if (start < 0 || address < start || address > start + (view as ArrayBufferView).byteLength)
    return null;
  return owner ?? new Memory(view as ArrayBufferView, start);
}

/** Its members start with `$`, to leave every other name to the fields of structs. */
export class Pointer {
  readonly #type: PointerType;
  readonly #address: Address;
  readonly #owner: Memory | null;

  constructor(type: PointerType, address: Address, owner: Memory | null) {
    this.#type = type;
    this.#address = address;
    this.#owner = owner;
  }

  static ownerOf(pointer: Pointer): Memory | null {
    return pointer.#owner;
  }

  static identityOf(pointer: Pointer): string {
    return pointer.#type.identity;
  }

  get $address(): Address {
    return this.#address;
  }

  $at(index: number): unknown {
    const item = this.#type.read(this.#address, checkIndex(index), this.#owner);
    nativeKeepAlive(this);
    return item;
  }

  $set(index: number, value: unknown): void {
    this.#type.write(this.#address, checkIndex(index), this.#owner, value);
    nativeKeepAlive(this);
  }

  $text(size?: number): string {
    const text = nativeTextAt(this.#address, size === undefined ? size : checkIndex(size));
    nativeKeepAlive(this);
    return text;
  }

  $bytes(size: number): Uint8Array {
    const bytes = new Uint8Array(checkIndex(size));
    nativeCopyFrom(this.#address, bytes);
    nativeKeepAlive(this);
    return bytes;
  }
}

function checkIndex(index: number): number {
  if (Number.isSafeInteger(index) && index >= 0) return index;
  throw refusal("An index or a size", "a whole number", index);
}

function refuseItem(): never {
  throw refusal("What this pointer points to");
}

export class PointerType {
  /** `views` is the set of the kinds of typed array that may stand for one. */
  constructor(
    readonly identity: string,
    readonly views: number,
    readonly make: (address: Address, owner: Memory | null) => Pointer,
    readonly itemSize = 0,
    readonly read: (address: Address, index: number, owner: Memory | null) => unknown = refuseItem,
    readonly write: (
      address: Address,
      index: number,
      owner: Memory | null,
      value: unknown,
    ) => void = refuseItem,
  ) {}

  addressOf(value: unknown, role: string): Address {
    if (value === null) return 0;
    if (value instanceof Pointer) {
      const given = Pointer.identityOf(value);
      if (given === this.identity || given === "void" || this.identity === "void")
        return value.$address;
    } else {
      const address = nativeAddressOfView(value, this.views);
      if (address >= 0) return address;
    }
    const array = this.views === 0 ? "" : "a typed array of its items, ";
    throw refusal(role, `${array}a pointer of that type or null`, value);
  }

  /** The items are followed by a zero one, and then by a copy that shows which C has changed. */
  copyIn(items: readonly unknown[]): Pointer {
    const count = items.length;
    const size = (count + 1) * this.itemSize;
    const memory = allocate(2 * size, 1, "");
    for (let index = 0; index < count; index++)
      this.write(memory.start, index, memory, items[index]);
    (memory.view as Uint8Array).copyWithin(size, 0, size);
    return this.make(memory.start, memory);
  }

  copyOut(copy: Pointer, items: unknown[]): void {
    const memory = Pointer.ownerOf(copy) as Memory;
    const bytes = memory.view as Uint8Array;
    const size = bytes.length / 2;
    for (let at = 0; at < size; at++) {
      if (bytes[at] === bytes[size + at]) continue;
      const index = Math.floor(at / this.itemSize);
      items[index] = this.read(memory.start, index, null);
      at = (index + 1) * this.itemSize - 1;
    }
  }
}

const kept = new Set<Callback>();
/** By the number that each of C's functions hands over. */
const slots = new Map<number, Slot>();

export function keep<Kept extends Callback>(callback: Kept): Kept {
  if (typeof callback !== "function")
    throw refusal("The argument of $keep", "a function", callback);
  kept.add(callback);
  return callback;
}

export function release(callback: Callback): void {
  kept.delete(callback);
  for (const slot of slots.values()) if (slot.callback === callback) slot.clearIfUnused();
}

/** One of the functions that C can call. */
class Slot {
  callback: Callback | undefined = undefined;
  /** How many calls of C that are under way it was passed to. */
  uses = 0;
  /** The memory of its last result. */
  readonly held: unknown[] = [null];

  constructor(readonly row: Callbacks) {}

  clearIfUnused(): void {
    if (this.uses === 0 && !kept.has(this.callback as Callback)) this.callback = undefined;
  }
}

function dispatch(number: number, values: number): void {
  const { callback, row, held } = slots.get(number) as Slot;
  if (callback !== undefined) row.adapt(callback, values, held);
  else
    throw new TypeError(
      `${row.role} was called after its call had returned; pass it through $keep`,
    );
}

/** The row of C's functions that one parameter or field has. */
export class Callbacks {
  private readonly row: Slot[] = [];
  private last = 0;

  constructor(
    private readonly first: number,
    private readonly count: number,
    readonly role: string,
    readonly addressOf: (index: number) => Address,
    readonly adapt: (callback: Callback, values: number, held: unknown[]) => void,
  ) {}

  enter(callback: Callback): number {
    let index = this.row.findIndex((slot) => slot.callback === callback);
    if (index < 0) index = this.findFree();
    this.row[index].callback = callback;
    this.row[index].uses++;
    return index;
  }

  leave(index: number): void {
    this.row[index].uses--;
    this.row[index].clearIfUnused();
  }

  /** Slots are taken in turn, so that one which C has wrongly kept stays empty for long. */
  private findFree(): number {
    const { row, count } = this;
    if (row.length < count) {
      nativeRunCallbacksWith(dispatch);
      const slot = new Slot(this);
      slots.set(this.first + row.length, slot);
      return row.push(slot) - 1;
    }
    for (let tried = 0; tried < count; tried++) {
      this.last = (this.last + 1) % count;
      if (row[this.last].callback === undefined) return this.last;
    }
    throw new RangeError(`${this.role} already stands for ${count} functions; $release some`);
  }
}
