/** Takes a batch of functions through the WebAssembly back end, into one fragment. */
import { SLOT_IMPORTS } from "../link/wasm/tenancy.ts";
import type { CallType } from "../object/wasm.ts";
import { BRIDGE_NAME, defineTypeCheck } from "./bridges.ts";
import { type CallWriter, Fragment, type Member, type Resolver } from "./fragment.ts";
import type { Placement } from "./program.ts";
import type { Slots } from "./slots.ts";
import type { UnitSymbols } from "./symbols.ts";
import type { CodeMap, CodeOrigin } from "./trace.ts";

/** What compiling needs of the machine. */
export interface Linkage {
  readonly slots: Slots;
  calleeOf(symbols: UnitSymbols, global: number, type: CallType): number;
  /** Whether the slot will always hold the same code. */
  isFixed(slot: number): boolean;
}

export class Batch {
  /** The slots that the fragment imports. */
  readonly importedSlots = new Set<number>();
  private readonly fragment = new Fragment();
  private readonly members = new Map<number, Member>();
  private readonly origins = new Map<Member, CodeOrigin>();
  private typeCheck: Member | undefined = undefined;

  constructor(
    private readonly linkage: Linkage,
    private readonly callsDirectly: boolean,
  ) {}

  /** The function has been through its passes. With no map, a report of a trap leaves it out. */
  add({ fn, slot }: Placement, symbols: UnitSymbols, map: CodeMap | undefined): void {
    const resolver: Resolver = {
      address: (global) => symbols.addressOf(global),
      directCall: (global, type) => this.callOf(this.linkage.calleeOf(symbols, global, type), type),
      indirectCall: (type) => this.callThroughPointer(type),
    };
    const origins: CodeOrigin[] = [];
    const name = map?.addCompiled(origins) ?? BRIDGE_NAME;
    const parts = this.fragment.defineCompiled(name, symbols.backEnd.compile(fn), resolver);
    for (const { member, marks } of parts) {
      const origin = { module: symbols.unit.module, global: fn.global, start: 0, marks };
      origins.push(origin);
      this.origins.set(member, origin);
    }
    this.members.set(slot, parts[0].member);
    this.fragment.export(String(slot), parts[0].member);
  }

  /** The module exports each function under its slot's number. */
  write(): Uint8Array {
    const bytes = this.fragment.write();
    for (const [{ number }, origin] of this.origins)
      origin.start = this.fragment.bodyOffsets[number];
    return bytes;
  }

  private callOf(slot: number, type: CallType): CallWriter {
    const { fragment } = this;
    if (slot !== 0 && this.linkage.isFixed(slot)) {
      this.importedSlots.add(slot);
      const imported = fragment.import(SLOT_IMPORTS, String(slot), type);
      return (out, isTail) => fragment.call(out, imported, isTail);
    }
    return (out, isTail) => {
      const member = this.callsDirectly ? this.members.get(slot) : undefined;
      if (member !== undefined) {
        fragment.call(out, member, isTail);
        return;
      }
      out.constant(slot);
      fragment.callIndirect(out, type, isTail);
    };
  }

  private callThroughPointer(type: CallType): CallWriter {
    const { fragment } = this;
    const { slots } = this.linkage;
    const isAdapted = slots.isAdapted(type);
    if (isAdapted) this.typeCheck ??= defineTypeCheck(fragment);
    const check = isAdapted ? this.typeCheck : undefined;
    return (out, isTail) => {
      if (check !== undefined) {
        out.constant(slots.typeNumber(type));
        fragment.call(out, check);
      }
      fragment.callIndirect(out, type, isTail);
    };
  }
}
