/**
 * Adds scripts to a machine that holds their runtime: first a program, and then each text that it
 * evaluates. They share one growing module, so that the optimising tier can inline across them.
 */

import type { Fields } from "../../../front/ts/image/cells.ts";
import { Image } from "../../../front/ts/image/image.ts";
import { itemAccess, Storage } from "../../../front/ts/image/storage.ts";
import { splitCoroutines } from "../../../front/ts/lower/coroutines.ts";
import { ENTRY_SIGNATURE, ManagedBuilder } from "../../../front/ts/managed.ts";
import { globalsOf, type ScriptProgram } from "../../../front/ts/program.ts";
import { specialise } from "../../../front/ts/specialise/specialise.ts";
import { Func } from "../../../ir/function.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { CELL_TAG, runtimeSymbol } from "../../../ir/managed.ts";
import { type Global, GlobalKind, type Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { scalarSignature } from "../../../ir/signature.ts";
import { WASM32_WASI } from "../../../ir/target.ts";
import { Type } from "../../../ir/types.ts";
import type { FunctionContext, OptimizeOptions } from "../../../opt/context.ts";
import type { Profiling } from "../../../profile/format.ts";
import type { Machine } from "../../../vm/machine.ts";
import type { CodeLevel, Unit } from "../../../vm/program.ts";
import type { Manifest } from "../manifest.ts";
import { Bodies } from "./bodies.ts";
import { type AtomSlot, layOutCells } from "./cells.ts";
import { DIRECTORY } from "./runtime.ts";

/** For the table of stack traces. Code that comes after it is full has no lines in them. */
const ROOM_FOR_SITES = 24 << 20;

export class Additions implements Unit {
  readonly module: Module;
  private readonly runtimeCount: number;
  private readonly directory: number;
  private readonly sites: number;
  private readonly bodies: Bodies;
  /** By global: the address of each cell that has been added, and the slot of each function named. */
  private readonly addresses = new Map<number, number>();
  /** By global: specialised code. The module's globals keep none, since later programs walk them. */
  private readonly code = new Map<number, Func>();
  /** Bodies that only their entries call. Each entry is one function with its body. */
  private readonly enteredOnly = new Set<number>();
  private readonly atomSlots = new Map<number, AtomSlot>();
  /** The first position of each program, and what locates those from there on. */
  private readonly locators: { readonly start: number; readonly locate: Module["locate"] }[] = [];
  private isOpenWorld = false;

  constructor(
    private readonly machine: Machine,
    private readonly manifest: Manifest,
    options: OptimizeOptions,
  ) {
    const module = manifest.createModule(WASM32_WASI);
    this.module = module;
    this.runtimeCount = module.globals.length;
    this.directory = machine.symbol(DIRECTORY);
    this.sites = machine.allocate(ROOM_FOR_SITES, 1);
    const origin = (this.sites - machine.symbol(runtimeSymbol("sites"))) >>> 0;
    this.bodies = new Bodies(module, manifest, options, { origin, room: ROOM_FOR_SITES });
  }

  /** For a program to be lowered or read onto, whose main function has the name that comes with it. */
  open(): { readonly image: Image; readonly mainName: string } {
    const { name } = this.module.declareUnique("main", GlobalKind.Function);
    return { image: new Image(this.module, this.manifest), mainName: name };
  }

  /** Gives the address of its `Addition`. Its positions must be `firstPosition` or later. */
  add(
    program: ScriptProgram,
    image: Image,
    firstPosition: number,
    level: number,
    profiling?: Profiling,
  ): number {
    this.adoptLocations(firstPosition);
    this.isOpenWorld = program.isOpenWorld;
    specialise(program, image, level, profiling, true);
    splitCoroutines(program, image);
    const entry = defineEntry(program, image);
    for (const { body } of program.isOpenWorld ? program.functions : [])
      this.enteredOnly.add(body.id);
    for (const global of globalsOf(program)) {
      if (global.body !== null) this.code.set(global.id, global.body);
      global.body = null;
    }
    return this.layOut(image, { entry });
  }

  /** Gives the address of an `Addition` that throws. */
  refuse(refusal: string, isSyntaxError: boolean): number {
    const image = new Image(this.module, this.manifest);
    return this.layOut(image, { refusal: image.text(refusal), isSyntaxError });
  }

  resolve({ id }: Global): number | undefined {
    if (id < this.runtimeCount)
      return this.machine.view().getUint32(this.directory + id * 4, true) || undefined;
    const code = this.code.get(id);
    if (code !== undefined && !this.addresses.has(id)) {
      const global = this.module.globals[id];
      this.addresses.set(
        id,
        this.machine.define(this, global, code.signature, () => this.prepare(code)),
      );
    }
    return this.addresses.get(id);
  }

  /** An entry that has its body within it stands for the function. */
  nameOf({ name }: Global): string {
    const plain = name.replace(/\.\d+/g, "");
    return this.isOpenWorld ? plain.replace(/\.entry$/, "") : plain;
  }

  lowerManaged(fn: Func, level: CodeLevel): void {
    const { offset, bytes } = this.bodies.lowerManaged(fn, level);
    new Uint8Array(this.machine.view().buffer).set(bytes, this.sites + offset);
  }

  private adoptLocations(start: number): void {
    const { module, locators } = this;
    locators.push({ start, locate: module.locate });
    module.locate = (position) => {
      let low = 0;
      for (let high = locators.length; low < high; ) {
        const middle = (low + high) >> 1;
        if (locators[middle].start <= position) low = middle + 1;
        else high = middle;
      }
      return locators[low - 1]?.locate(position) ?? null;
    };
  }

  private layOut(image: Image, fields: Fields): number {
    const { address, atomSlots } = layOutCells(image, fields, {
      machine: this.machine,
      firstOwn: this.runtimeCount,
      place: ({ id }, at) => this.addresses.set(id, at),
      addressOf: (id) => this.machine.addressOf(this, id),
    });
    for (const [id, slot] of atomSlots) this.atomSlots.set(id, slot);
    return address;
  }

  private prepare(code: Func): Func {
    const own = ({ id }: Global): Func | undefined =>
      this.enteredOnly.has(id) ? this.code.get(id) : undefined;
    const prepared = this.bodies.prepare(code, own, (context) => this.loadDisplacedAtoms(context));
    if (!this.enteredOnly.has(code.global)) this.code.delete(code.global);
    return prepared;
  }

  /** Where the heap had an atom already, code must load that one, which may move. */
  private loadDisplacedAtoms({ fn }: FunctionContext): void {
    const view = this.machine.view();
    const addressOf = (id: number): number => this.addresses.get(id) as number;
    for (let inst = 1 as Value; inst < fn.valueCount; inst++) {
      if (fn.op(inst) !== Op.CellOf || fn.op(fn.first(inst)) !== Op.GlobalAddress) continue;
      const id = fn.immediate(fn.first(inst));
      const slot = this.atomSlots.get(id);
      if (slot === undefined) continue;
      if (view.getUint32(addressOf(slot.list) + slot.offset, true) === addressOf(id) + CELL_TAG)
        continue;
      fn.rewrite(inst, Op.Load, fn.globalAddress(slot.list), NO_VALUE, slot.offset);
      fn.setFlags(inst, itemAccess(Storage.Tagged));
    }
  }
}

/** Calls the main function, in the convention by which the runtime can call anything. */
function defineEntry({ module, main }: ScriptProgram, image: Image): Global {
  const { signature } = main.body as Func;
  const entry = module.declareUnique("main", GlobalKind.Function);
  entry.body = new Func(module.target, entry.id, ENTRY_SIGNATURE);
  const builder = new ManagedBuilder(image, entry.body);
  for (const { global } of module.constructors.splice(0))
    builder.call(builder.addressOf({ id: global }), scalarSignature([], Type.Void), []);
  const { value, status } = builder.callAddress(builder.addressOf(main), signature, [], true);
  builder.return([
    signature.results[0].type === Type.Ref ? value : builder.tagged(undefined),
    status,
  ]);
  return entry;
}
