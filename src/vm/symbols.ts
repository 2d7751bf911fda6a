/**
 * Gives a unit's globals their addresses. Those that the image has are known from the start; any
 * other is placed when code first names it, so a module may join a running machine, and may grow.
 */
import { storeInteger } from "../back/byte-writer.ts";
import { declareRoutines } from "../back/legalise/routines.ts";
import { DEFAULT_CODE_OPTIONS, StackGuard } from "../back/options.ts";
import { WasmBackEnd } from "../back/wasm/back-end.ts";
import { type Global, GlobalKind, Linkage, NO_GLOBAL } from "../ir/module.ts";
import { declareMemoryFunctions } from "../opt/late/expand-memory.ts";
import { QuernError } from "../source/error.ts";
import { UNPLACED } from "./image.ts";
import type { Unit } from "./program.ts";
import type { Space } from "./space.ts";

/** What placing a global needs of the machine. */
export interface Placer {
  readonly space: Space;
  /** Of an external name. It is taken from the libraries if the machine lacks it. */
  symbol(name: string): number;
  hasSymbol(name: string): boolean;
  /** Gives a function with a body its slot. */
  placeFunction(unit: Unit, global: Global): number;
}

export class UnitSymbols {
  readonly backEnd: WasmBackEnd;
  /** By `outlineKey`: a slot. */
  readonly outlines = new Map<string, number>();
  private readonly addresses: (number | undefined)[];
  /** Variables that have an address, but not yet their contents, which may name one another. */
  private readonly unwritten: Global[] = [];

  constructor(
    readonly unit: Unit,
    private readonly placer: Placer,
    linked: Int32Array = new Int32Array(0),
  ) {
    const { module } = unit;
    this.addresses = Array.from(linked, (address) =>
      address === UNPLACED ? undefined : address >>> 0,
    );
    declareMemoryFunctions(module);
    declareRoutines(module);
    const options = { ...DEFAULT_CODE_OPTIONS, stackGuard: StackGuard.None };
    this.backEnd = new WasmBackEnd(module, options, true);
  }

  addressOf(id: number): number {
    const address = this.addresses[id] ?? this.reserve(id);
    if (this.unwritten.length > 0) this.writeVariables();
    return address;
  }

  /** Makes a global mean what is at the address. */
  bind(id: number, address: number): void {
    this.addresses[id] = address;
  }

  /** Gives an address, but leaves any contents to the next `addressOf`. */
  reserve(id: number): number {
    const { globals } = this.unit.module;
    let global = globals[id];
    for (let hops = 0; global.aliasOf !== NO_GLOBAL && hops < globals.length; hops++)
      global = globals[global.aliasOf];
    const address = this.addresses[id] ?? this.addresses[global.id] ?? this.place(global);
    this.addresses[id] = this.addresses[global.id] = address;
    return address;
  }

  private place(global: Global): number {
    const { unit, placer } = this;
    const { id, name, data } = global;
    const resolved = unit.resolve?.(global);
    if (resolved !== undefined) return resolved;
    if (global.kind === GlobalKind.Label) return this.backEnd.facts.labelNumbers[id];
    if (data !== null) {
      const address = placer.space.allocate(Math.max(data.size, 1), global.alignment);
      this.unwritten.push(global);
      return address;
    }
    if (global.isDefined()) return placer.placeFunction(unit, global);
    if (global.importName !== "" && !placer.hasSymbol(name))
      throw new QuernError(`the address of the import '${name}' is taken; wrap it in a function`);
    return global.linkage === Linkage.Weak && !placer.hasSymbol(name) ? 0 : placer.symbol(name);
  }

  private writeVariables(): void {
    const { unwritten } = this;
    for (let global = unwritten.pop(); global !== undefined; global = unwritten.pop()) {
      const { bytes = [], relocations = [] } = global.data ?? {};
      const start = this.reserve(global.id);
      const values = relocations.map(
        ({ target, minus, addend }) =>
          this.reserve(target) - (minus === NO_GLOBAL ? 0 : this.reserve(minus)) + addend,
      );
      const memory = new Uint8Array(this.placer.space.memory.buffer);
      memory.set(bytes, start);
      for (const [index, { offset, size }] of relocations.entries())
        storeInteger(memory, start + offset, values[index], size);
    }
  }
}
