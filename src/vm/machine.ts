/**
 * One running program: its memory, its functions and their code. docs/vm.md describes the whole,
 * and program.ts what the tiers may ask of it.
 */
import { callTypeOf, loweredCallType } from "../back/wasm/lower/abi.ts";
import type { SourceCall } from "../host/system.ts";
import { decodeFunction, encodeFunction, packedSignature } from "../ir/binary/function.ts";
import type { Func } from "../ir/function.ts";
import type { Value } from "../ir/ids.ts";
import { type Global, GlobalKind, Linkage } from "../ir/module.ts";
import type { Signature } from "../ir/signature.ts";
import { SLOT_IMPORTS } from "../link/wasm/tenancy.ts";
import { type CallType, STACK_ALIGNMENT } from "../object/wasm.ts";
import { optimizeFunction } from "../opt/optimize.ts";
import { QuernError } from "../source/error.ts";
import { ADAPT, ENTER } from "./bridges.ts";
import { Batch } from "./compile.ts";
import { Fragment } from "./fragment.ts";
import { type Image, linkImage, UNPLACED } from "./image.ts";
import type { Surroundings } from "./interpreter/flatten.ts";
import { WORD_SIZE } from "./interpreter/forms.ts";
import { OVERFLOW, PREPARE, WATCH } from "./interpreter/handlers.ts";
import { outline, outlineKey } from "./interpreter/outline.ts";
import { translate } from "./interpreter/translate.ts";
import { CELL_SIZE, CURRENT_FRAME, FIRST_FRAME, FrameField, GATE, STACK_TOP } from "./layout.ts";
import { guardGrowth } from "./memory-limit.ts";
import type { MachineObserver } from "./observer.ts";
import type { Platform } from "./platform.ts";
import type { CodeLevel, CodeSpace, HostCallback, Placement, Unit, VmFunction } from "./program.ts";
import { Slots } from "./slots.ts";
import { Space } from "./space.ts";
import { UnitSymbols } from "./symbols.ts";
import { CodeMap, Trap } from "./trace.ts";

export interface MachineOptions {
  /** Those that the image was linked from, in order. */
  readonly units?: readonly Unit[];
  /** The host's functions, by module and name. */
  readonly imports?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** The size in bytes past which growing the memory traps. */
  readonly memoryLimit?: number;
  /** Runs the IR verifier after every pass. */
  readonly verifies?: boolean;
  readonly observer?: MachineObserver;
}

class ProgramFunction implements VmFunction {
  private packed: Uint8Array | undefined = undefined;

  constructor(
    private readonly symbols: UnitSymbols,
    readonly global: Global,
    readonly slot: number,
    private readonly makeBody?: () => Func,
  ) {}

  get unit(): Unit {
    return this.symbols.unit;
  }

  body(): Func {
    const { global } = this;
    this.packed ??=
      global.packedBody ?? encodeFunction(this.makeBody?.() ?? global.body ?? missing(global));
    const fn = decodeFunction(this.unit.module.target, this.packed);
    this.symbols.backEnd.lowerAbi(fn);
    return fn;
  }
}

function missing({ name }: Global): never {
  throw new Error(`'${name}' has no body`);
}

export class Machine implements CodeSpace {
  onFirstCall = (target: VmFunction): void =>
    this.interpret({ unit: target.unit, fn: target.body(), slot: target.slot });
  onRedefinition: (target: VmFunction) => void = () => {};

  /** By slot: another of its type, which the code that is made from now on calls instead. */
  readonly detours = new Map<number, number>();
  readonly space: Space;
  readonly slots: Slots;
  /** The address or slot of each external name. */
  readonly symbols = new Map<string, number>();
  private readonly units = new Map<Unit, UnitSymbols>();
  /** By slot. */
  private readonly functions = new Map<number, VmFunction>();
  /** For each slot whose code may change: what it has now. */
  private readonly states = new Map<number, "empty" | "interpreted" | "compiled">();
  private readonly hostSlots = new Map<string, number>();
  private readonly codeMap = new CodeMap();

  constructor(
    image: Image,
    private readonly platform: Platform,
    private readonly options: MachineOptions = {},
  ) {
    this.space = new Space(image.dataEnd);
    this.slots = new Slots(this.space);
    this.startInterpreter();
    this.load(image);
    for (const [index, unit] of (options.units ?? []).entries()) {
      const symbols = new UnitSymbols(unit, this, image.addresses[index]);
      this.units.set(unit, symbols);
      for (const [id, slot] of image.bodySlots[index].entries())
        if (slot !== UNPLACED)
          this.register(new ProgramFunction(symbols, unit.module.globals[id], slot));
    }
  }

  // Running

  /** Calls the function in a slot. The host may do so from a callback too. */
  call(slot: number, ...values: unknown[]): unknown {
    return this.space.table.get(slot)(...values);
  }

  /** The calls that led to an error, innermost first. Ask before `unwind`. */
  callsOf(error: Error): SourceCall[] {
    const view = this.view();
    const read = (address: number): number =>
      address >= 0 && address + WORD_SIZE <= view.byteLength ? view.getUint32(address, true) : 0;
    return this.codeMap.callsOf(error, read);
  }

  /** Empties the stacks, after an error has ended all calls. */
  unwind(): void {
    this.space.stack.value = STACK_TOP;
    this.space.write(CURRENT_FRAME, FIRST_FRAME);
  }

  view(): DataView {
    return this.space.view();
  }

  allocate(size: number, alignment: number): number {
    return this.space.allocate(size, alignment);
  }

  // Symbols

  hasSymbol(name: string): boolean {
    return this.symbols.has(name);
  }

  /** The address or slot of an external name, which is taken from the libraries if need be. */
  symbol(name: string): number {
    if (!this.symbols.has(name)) this.linkFromLibraries([name]);
    const address = this.symbols.get(name);
    if (address === undefined) throw new QuernError(`undefined reference to '${name}'`);
    return address;
  }

  addressOf(unit: Unit, global: number): number {
    return this.symbolsOf(unit).addressOf(global);
  }

  functionAt(slot: number): VmFunction | undefined {
    return this.functions.get(slot);
  }

  /**
   * Makes a module's external definitions those that later ones find. A function takes the slot of
   * an earlier one of its name and type, so that all callers get the new one.
   */
  add(unit: Unit): void {
    const symbols = this.symbolsOf(unit);
    const defined = unit.module.globals.filter(
      (global) => global.isDefined() && global.linkage !== Linkage.Internal,
    );
    for (const signature of unit.module.castSignatures)
      this.slots.allowCasts(loweredCallType(signature));
    for (const global of defined) {
      const slot = this.symbols.get(global.name) ?? 0;
      const isReplaced =
        this.functions.has(slot) &&
        hasBody(global) &&
        this.slots.typeAt(slot) === this.slots.intern(typeOf(global));
      if (isReplaced) {
        const replacement = new ProgramFunction(symbols, global, slot);
        symbols.bind(global.id, slot);
        this.register(replacement);
        this.slots.setInterpreted(slot, 0);
        this.onRedefinition(replacement);
      }
      this.symbols.set(global.name, symbols.reserve(global.id));
    }
    for (const { id } of defined) symbols.addressOf(id);
  }

  /** Gives a slot to a function whose body is made when it is first wanted. */
  define(unit: Unit, global: Global, signature: Signature, makeBody: () => Func): number {
    const symbols = this.symbolsOf(unit);
    const slot = this.slots.reserveWithStub(loweredCallType(signature));
    symbols.bind(global.id, slot);
    this.register(new ProgramFunction(symbols, global, slot, makeBody));
    return slot;
  }

  placeFunction(unit: Unit, global: Global): number {
    const slot = this.slots.reserveWithStub(typeOf(global));
    this.register(new ProgramFunction(this.symbolsOf(unit), global, slot));
    return slot;
  }

  calleeOf(symbols: UnitSymbols, id: number, type: CallType): number {
    const global = symbols.unit.module.globals[id];
    const { name, importModule, importName } = global;
    if (importName === "" || global.isDefined() || this.symbols.has(name)) {
      const own = symbols.addressOf(id);
      return this.slots.adapted(this.detours.get(own) ?? own, type);
    }
    const key = `${importModule}.${importName} ${this.slots.typeNumber(type)}`;
    const callback = this.options.imports?.[importModule]?.[importName];
    if (typeof callback !== "function")
      throw new QuernError(`the VM has no import '${importName}' of '${importModule}'`);
    const slot = this.hostSlots.get(key) ?? this.hostSlot(type, callback as HostCallback);
    this.hostSlots.set(key, slot);
    return slot;
  }

  // Code

  newSlot(signature: Signature): number {
    const slot = this.slots.reserveWithStub(callTypeOf(signature));
    this.states.set(slot, "empty");
    return slot;
  }

  isFixed(slot: number): boolean {
    return !this.states.has(slot);
  }

  hostFunction(signature: Signature, callback: HostCallback): number {
    return this.hostSlot(callTypeOf(signature), callback);
  }

  interpret(placement: Placement): void {
    const { fn, slot } = placement;
    const symbols = this.lower(placement, 0);
    const { module } = symbols.unit;
    const { observer } = this.options;
    const noted = (global: number, address: number): number => {
      observer?.placed?.(module, global, address);
      return address;
    };
    const surroundings: Surroundings = {
      module,
      addressOf: (global) => noted(global, symbols.addressOf(global)),
      calleeOf: (global, type) => noted(global, this.calleeOf(symbols, global, type)),
      typeNumber: (type) => this.slots.typeNumber(type),
      outline: (source, inst) => this.outline(symbols, source, inst),
    };
    const { instructionSet } = this.platform;
    const observe = observer?.translated;
    const { facts } = symbols.backEnd;
    const translation = translate(fn, facts, instructionSet, surroundings, observe !== undefined);
    const { words, targets, marks } = translation;
    const start = this.allocate(words.byteLength, WORD_SIZE);
    for (const index of targets) words[index] += start;
    new Int32Array(this.space.memory.buffer, start, words.length).set(words);
    this.codeMap.addInterpreted({ module, global: fn.global, start, marks });
    observe?.(placement, start, translation);
    this.slots.setInterpreted(slot, start);
    this.states.set(slot, "interpreted");
  }

  compile(placements: readonly Placement[], level: CodeLevel): void {
    const batch = new Batch(this, level === 2);
    for (const placement of placements)
      batch.add(placement, this.lower(placement, level), this.codeMap);
    const exports = this.instantiate(batch, level);
    for (const { slot } of placements) {
      this.slots.setCompiled(slot, exports[slot]);
      this.states.set(slot, "compiled");
    }
  }

  private lower({ unit, fn }: Placement, level: CodeLevel): UnitSymbols {
    const symbols = this.symbolsOf(unit);
    unit.lowerManaged?.(fn, level);
    optimizeFunction(unit.module, fn, { level, verify: this.options.verifies });
    return symbols;
  }

  private instantiate(batch: Batch, level: CodeLevel): Record<string, unknown> {
    const bytes = this.guarded(batch.write());
    const module =
      level === 2 ? this.platform.host.compileForSpeed(bytes, true) : new WebAssembly.Module(bytes);
    return this.space.instantiate(module, this.slotImports(batch.importedSlots));
  }

  private outline(symbols: UnitSymbols, source: Func, inst: Value): number {
    const key = outlineKey(source, inst);
    let slot = symbols.outlines.get(key);
    if (slot === undefined) {
      const fn = outline(source, inst);
      slot = this.slots.reserve(callTypeOf(fn.signature));
      optimizeFunction(symbols.unit.module, fn, { level: 0 });
      const batch = new Batch(this, false);
      batch.add({ unit: symbols.unit, fn, slot }, symbols, undefined);
      this.space.table.set(slot, this.instantiate(batch, 0)[slot]);
      symbols.outlines.set(key, slot);
    }
    return slot;
  }

  private hostSlot(type: CallType, callback: HostCallback): number {
    const slot = this.slots.reserve(type);
    const fragment = new Fragment();
    this.slots.fill(fragment, [[slot, fragment.import("host", "callback", type)]], {
      host: { callback },
    });
    return slot;
  }

  private register(target: VmFunction): void {
    this.functions.set(target.slot, target);
    this.states.set(target.slot, "empty");
  }

  private symbolsOf(unit: Unit): UnitSymbols {
    const symbols = this.units.get(unit) ?? new UnitSymbols(unit, this);
    this.units.set(unit, symbols);
    return symbols;
  }

  // Loading

  private startInterpreter(): void {
    const { space, slots } = this;
    Object.assign(space.shared, {
      [PREPARE]: (slot: number) => this.prepare(slot),
      [ADAPT]: (slot: number, typeNumber: number) => slots.adaptPointer(slot, typeNumber),
      [WATCH]: this.options.observer?.reached,
      [OVERFLOW]: () => {
        throw new Trap("stack overflow");
      },
    });
    space.shared[ENTER] = space.instantiate(this.platform.interpreter)[ENTER];
    // The gate's frame has the slot, and the callee's frame takes the results.
    const { gateCall, exit } = this.platform.instructionSet;
    const { Discard, Values } = FrameField;
    const call = [gateCall.opcode, Discard, 0, 0, Values, 2 * Values, 2 * Values + CELL_SIZE];
    new Int32Array(space.memory.buffer, GATE).set([...call, exit.opcode]);
    this.unwind();
  }

  /** The interpreter has called a slot whose record leads nowhere. */
  private prepare(slot: number): void {
    const target = this.functions.get(slot);
    const state = this.states.get(slot) ?? "compiled";
    if (state === "empty" && target !== undefined) this.onFirstCall(target);
    else if (state === "compiled") this.slots.giveThunk(slot);
    else throw new Trap("the program has overwritten the VM's own memory");
  }

  private load(image: Image): void {
    for (const type of image.slotTypes) this.slots.reserve(type);
    for (const type of image.castTypes) this.slots.allowCasts(type);
    for (const [name, address] of image.symbols) this.symbols.set(name, address);
    const bytes = this.guarded(image.bytes);
    const module = bytes === image.bytes ? image.module : new WebAssembly.Module(bytes);
    const imported = WebAssembly.Module.imports(module).filter(
      (each) => each.module === SLOT_IMPORTS,
    );
    const slots = this.slotImports(imported.map(({ name }) => Number(name)));
    this.space.instantiate(module, { ...this.options.imports, ...slots });
  }

  private linkFromLibraries(wanted: readonly string[]): void {
    const { space, slots } = this;
    const dataStart = space.allocate(0, STACK_ALIGNMENT);
    const typeAt = (address: number): CallType | undefined => slots.typeAt(address);
    const tenancy = { stackTop: STACK_TOP, dataStart, firstSlot: slots.count, typeAt };
    const request = { units: [], keepsAll: true, startFile: null, wanted };
    const image = linkImage(request, this.platform, { tenancy, symbols: this.symbols });
    space.allocate(image.dataEnd - dataStart, 1);
    this.load(image);
  }

  private slotImports(slots: Iterable<number>): object {
    const { table } = this.space;
    return {
      [SLOT_IMPORTS]: Object.fromEntries(Array.from(slots, (slot) => [slot, table.get(slot)])),
    };
  }

  private guarded(bytes: Uint8Array): Uint8Array {
    const { memoryLimit } = this.options;
    return memoryLimit === undefined ? bytes : guardGrowth(bytes, memoryLimit);
  }
}

function hasBody({ kind, body, packedBody }: Global): boolean {
  return kind === GlobalKind.Function && (body !== null || packedBody !== null);
}

function typeOf(global: Global): CallType {
  const { body, packedBody } = global;
  return loweredCallType(
    packedBody === null ? (body ?? missing(global)).signature : packedSignature(packedBody),
  );
}
