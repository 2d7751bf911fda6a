/** The table of functions, and the record of each slot that the interpreter reads. */
import { writeAdaptedCall } from "../link/wasm/adapters.ts";
import { type LinkedType, TypeTable } from "../link/wasm/types.ts";
import type { CallType } from "../object/wasm.ts";
import { BRIDGE_NAME, defineStub, defineThunk, THUNK_TYPE } from "./bridges.ts";
import { Fragment, type Member } from "./fragment.ts";
import { MOST_SLOTS, RECORDS, SlotRecord } from "./layout.ts";
import type { Space } from "./space.ts";
import { Trap } from "./trace.ts";

/** Growing the table costs time in every module that imports it. */
const TABLE_STEP = 256;
const FEWEST_STUBS = 4;
const MOST_STUBS = 128;

/** Stubs of one type that no function has yet. They are made in batches of rising size. */
interface StubPool {
  readonly slots: number[];
  batchSize: number;
}

export class Slots {
  /** By slot. */
  private readonly slotTypes: (LinkedType | undefined)[] = [undefined];
  private readonly types = new TypeTable();
  /** By id. */
  private readonly knownTypes: LinkedType[] = [];
  private readonly castTypes = new Set<LinkedType>();
  private readonly thunks = new Map<LinkedType, number>();
  private readonly pools = new Map<LinkedType, StubPool>();
  /** By slot: the stubs that compiled code has displaced. */
  private readonly stubs = new Map<number, unknown>();
  private readonly adapters = new Map<number, number>();

  constructor(private readonly space: Space) {}

  get count(): number {
    return this.slotTypes.length;
  }

  typeAt(slot: number): LinkedType | undefined {
    return this.slotTypes[slot];
  }

  intern(type: CallType): LinkedType {
    const interned = this.types.intern(type);
    this.knownTypes[interned.id] = interned;
    return interned;
  }

  typeNumber(type: CallType): number {
    return this.intern(type).id + 1;
  }

  allowCasts(type: CallType): void {
    this.castTypes.add(this.intern(type));
  }

  /** Whether a call of this type through a pointer is adapted to its callee, as the linker would. */
  isAdapted(type: CallType): boolean {
    return type.isVariadic || this.castTypes.has(this.intern(type));
  }

  /** An empty slot. */
  reserve(type: CallType): number {
    const { table } = this.space;
    const slot = this.count;
    if (slot === MOST_SLOTS) throw new Trap(`the VM has room for ${MOST_SLOTS} functions`);
    const interned = this.intern(type);
    this.slotTypes.push(interned);
    if (slot >= table.length) table.grow(TABLE_STEP);
    this.setRecord(slot, SlotRecord.Type, interned.id + 1);
    return slot;
  }

  /** A slot that leads into the interpreter. */
  reserveWithStub(type: CallType): number {
    const interned = this.intern(type);
    const pool = this.pools.get(interned) ?? { slots: [], batchSize: FEWEST_STUBS };
    this.pools.set(interned, pool);
    if (pool.slots.length === 0) {
      const fragment = new Fragment();
      const slots = Array.from({ length: pool.batchSize }, () => this.reserve(type));
      this.fill(
        fragment,
        slots.map((slot) => [slot, defineStub(fragment, type, slot)]),
      );
      pool.slots.push(...slots.reverse());
      pool.batchSize = Math.min(pool.batchSize * 2, MOST_STUBS);
    }
    return pool.slots.pop() ?? 0;
  }

  /** Puts members of a fragment into empty slots. */
  fill(
    fragment: Fragment,
    members: readonly (readonly [number, Member])[],
    imports?: object,
  ): void {
    for (const [slot, member] of members) fragment.export(String(slot), member);
    const exports = this.space.instantiate(new WebAssembly.Module(fragment.write()), imports);
    for (const [slot] of members) this.space.table.set(slot, exports[slot]);
  }

  /** With no entry, the next call asks the machine for one. */
  setInterpreted(slot: number, entry: number): void {
    if (this.stubs.has(slot)) this.space.table.set(slot, this.stubs.get(slot));
    this.stubs.delete(slot);
    this.setRecord(slot, SlotRecord.Entry, entry);
    this.setRecord(slot, SlotRecord.Thunk, 0);
  }

  setCompiled(slot: number, code: unknown): void {
    const { table } = this.space;
    if (!this.stubs.has(slot)) this.stubs.set(slot, table.get(slot));
    table.set(slot, code);
    this.setRecord(slot, SlotRecord.Entry, 0);
  }

  /** Lets the interpreter call the compiled code in a slot. */
  giveThunk(slot: number): void {
    const type = this.slotTypes[slot];
    if (type === undefined) throw invalidCall();
    if (!this.thunks.has(type)) {
      // One module for all the types so far costs little more than one for this type.
      const fragment = new Fragment();
      const lacking = this.knownTypes.filter((each) => !this.thunks.has(each));
      const members = lacking.map((each) => {
        const thunk = this.reserve(THUNK_TYPE);
        this.thunks.set(each, thunk);
        return [thunk, defineThunk(fragment, each)] as const;
      });
      this.fill(fragment, members);
    }
    this.setRecord(slot, SlotRecord.Thunk, this.thunks.get(type) ?? 0);
  }

  /** For a call through a pointer whose type is not the callee's. */
  adaptPointer(slot: number, typeNumber: number): number {
    const given = this.knownTypes[typeNumber - 1];
    const wanted = this.slotTypes[slot];
    if (given === undefined || wanted === undefined) throw invalidCall();
    const { types } = this;
    const isAllowed = this.isAdapted(given) || types.indexOf(given) === types.indexOf(wanted);
    if (!isAllowed) throw invalidCall();
    return this.adapted(slot, given);
  }

  /** The slot of a function of the given type that calls the one in `slot`. */
  adapted(slot: number, type: CallType): number {
    const given = this.intern(type);
    const wanted = this.slotTypes[slot];
    if (wanted === given) return slot;
    // The empty slot ends the program, if the call is ever made.
    if (wanted === undefined) return 0;
    const key = given.id * MOST_SLOTS + slot;
    let adapter = this.adapters.get(key);
    if (adapter === undefined) {
      const fragment = new Fragment();
      const member = fragment.define(BRIDGE_NAME, given, (out) =>
        writeAdaptedCall(out, given, wanted, () => {
          out.constant(slot);
          fragment.callIndirect(out, wanted);
        }),
      );
      adapter = this.reserve(given);
      this.fill(fragment, [[adapter, member]]);
      this.adapters.set(key, adapter);
    }
    return adapter;
  }

  private setRecord(slot: number, field: SlotRecord, word: number): void {
    this.space.write(RECORDS + slot * SlotRecord.Size + field, word);
  }
}

/** In the engine's words, so that every tier says the same. */
function invalidCall(): Trap {
  return new Trap("null function or function signature mismatch");
}
