/**
 * An *image* is what the linker makes for a machine: the program's data, what it needs of the C
 * library, and a stub in place of each of its functions. So weak and common symbols, sections,
 * constructors and calls of the wrong type all mean what they do in a compiled program.
 */
import { DEFAULT_CODE_OPTIONS } from "../back/options.ts";
import type { FunctionBytes } from "../back/output/function-code.ts";
import { WasmBackEnd } from "../back/wasm/back-end.ts";
import { Records } from "../back/wasm/emit/records.ts";
import { Locals } from "../back/wasm/locals/locals.ts";
import { loweredCallType } from "../back/wasm/lower/abi.ts";
import { isSetjmp } from "../back/wasm/lower/reshape.ts";
import { namesInstruction } from "../back/wasm/select/calls.ts";
import { WasmWriter } from "../back/wasm/writer.ts";
import type { LoadedModule } from "../bytecode/program.ts";
import { packedSignature } from "../ir/binary/function.ts";
import { Reader, Writer } from "../ir/binary/stream.ts";
import { type Global, GlobalKind, Linkage, Module } from "../ir/module.ts";
import { parseLinkArguments } from "../link/arguments.ts";
import { Context } from "../link/context.ts";
import type { LinkFile } from "../link/options.ts";
import { type LinkSymbol, Origin } from "../link/symbol.ts";
import { linkTenant } from "../link/wasm/link.ts";
import { MACHINE_IMPORTS, type Tenancy } from "../link/wasm/tenancy.ts";
import { type CallType, Opcode, WasmReader, WasmRelocation } from "../object/wasm.ts";
import { runtimeArchivesFor } from "../opt/checked/checks.ts";
import { ENTER, wordCallType, writeStub } from "./bridges.ts";
import { DATA_START, STACK_TOP } from "./layout.ts";
import type { Platform } from "./platform.ts";

/** As the address of a global that the image does not have. */
export const UNPLACED = -1;
const ENTER_SYMBOL = "vm.enter";
/** The passes may bring in calls of these at any time. */
const IMPLIED_FUNCTIONS = ["memcpy", "memset"];
/** The libc's objects hold functions that need what WASI lacks, beside those wanted. They trap. */
const KEEP_ALL = ["--no-gc-sections", "--unresolved-symbols=ignore-all"];

export interface ImageRequest {
  readonly units: readonly LoadedModule[];
  /** Compiled code, which comes after the units. */
  readonly objects?: readonly LinkFile[];
  /** For a machine that will take more modules: nothing that is unused is left out. */
  readonly keepsAll?: boolean;
  /** The start file; null for none. */
  readonly startFile?: string | null;
  /** Names to take from the libraries even if nothing uses them. */
  readonly wanted?: readonly string[];
  readonly undefinedHint?: (symbol: string) => string | undefined;
}

/** For an image that joins a running machine: where it may go, and the names that are there. */
export interface Residence {
  readonly tenancy: Tenancy;
  readonly symbols: ReadonlyMap<string, number>;
}

export class Image {
  private compiled: WebAssembly.Module | undefined = undefined;

  constructor(
    readonly bytes: Uint8Array,
    /** The address or slot of each external name. */
    readonly symbols: ReadonlyMap<string, number>,
    /** Of its slots, from the first on. */
    readonly slotTypes: readonly CallType[],
    /** The types that pointers are cast to. */
    readonly castTypes: readonly CallType[],
    readonly dataEnd: number,
    /** By unit, and then by global: its address; and for a function, the slot of its own body. */
    readonly addresses: readonly Int32Array[] = [],
    readonly bodySlots: readonly Int32Array[] = [],
  ) {}

  get module(): WebAssembly.Module {
    this.compiled ??= new WebAssembly.Module(this.bytes);
    return this.compiled;
  }
}

export function linkImage(request: ImageRequest, platform: Platform, residence?: Residence): Image {
  const { host, runtimeFolder } = platform;
  const { units, objects = [], startFile = "crt1.o", wanted = IMPLIED_FUNCTIONS } = request;
  const shadows = units.map((unit) => new Shadow(unit));
  const options = parseLinkArguments([
    ...["-m", "wasm32", ...(request.keepsAll ? KEEP_ALL : ["--gc-sections"])],
    ...wanted.flatMap((name) => ["-u", name]),
    ...(startFile === null ? [] : [`${runtimeFolder}/${startFile}`]),
    ...shadows.map(({ file }) => file),
    ...objects,
    ...runtimeArchivesFor(units.map(({ module }) => module)).flatMap((name) => [
      ...["--whole-archive", `${runtimeFolder}/${name}`, "--no-whole-archive"],
    ]),
    ...["libsupport.a", "libc.a"].map((name) => `${runtimeFolder}/${name}`),
  ]);
  const context = new Context(options, {
    readFile: (path) => host.readFile(path),
    openFile: (path) => host.openFile(path),
    report: () => {},
    undefinedHint: request.undefinedHint,
  });
  const tenancy = residence?.tenancy ?? {
    stackTop: STACK_TOP,
    dataStart: DATA_START,
    firstSlot: 1,
    typeAt: () => undefined,
  };
  const { bytes, functions, memory } = linkTenant(
    context,
    tenancy,
    residence?.symbols ?? new Map(),
  );
  const addressOf = (symbol: LinkSymbol): number => {
    if (symbol.section?.isLive === false || symbol.origin === Origin.Undefined) return UNPLACED;
    return (functions.find(symbol)?.slot ?? symbol.address) || UNPLACED;
  };
  const symbols = new Map<string, number>();
  for (const symbol of context.globals)
    if (addressOf(symbol) !== UNPLACED) symbols.set(symbol.name, addressOf(symbol));
  const inputs = new Map(context.objects.map((input) => [input.object as unknown, input]));
  const addresses = shadows.map(({ file, module }) => {
    const found = new Int32Array(module.globals.length).fill(UNPLACED);
    for (const symbol of inputs.get(file.contents)?.symbols ?? []) {
      const global =
        symbol.section === undefined && symbol.origin === Origin.Absolute
          ? undefined
          : module.find(symbol.name);
      if (global !== undefined) found[global.id] = addressOf(symbol);
    }
    return found;
  });
  const bodySlots = shadows.map(({ bodies }, index) =>
    bodies.map((body) => (body === UNPLACED ? UNPLACED : addresses[index][body])),
  );
  const slotTypes = functions.table.map(({ type }) => type);
  const own = addresses.map((found, index) =>
    found.subarray(0, units[index].module.globals.length),
  );
  return new Image(
    bytes,
    symbols,
    slotTypes,
    [...functions.castTypes],
    memory.heapBase,
    own,
    bodySlots,
  );
}

/** Whether code finds it by other means than the linker's. */
function isUnlinked(global: Global): boolean {
  if (global.isDefined()) return false;
  const { kind, name, importName } = global;
  return (
    kind === GlobalKind.Label || importName !== "" || isSetjmp(global) || namesInstruction(name)
  );
}

/** A unit as the linker sees it: the same globals under the same numbers, with stubs for bodies. */
class Shadow {
  readonly module: Module;
  readonly file: LinkFile;
  /** By global: the one that names its body, even if another unit's takes its place. */
  readonly bodies: Int32Array;
  private readonly records = new Records();

  constructor({ module: source, references }: LoadedModule) {
    const module = new Module(source.target);
    this.module = module;
    module.sourceName = source.sourceName;
    for (const global of source.globals) {
      // A name that starts with `.L` would get no symbol, and so could not be found afterwards.
      const isHidden = global.linkage === Linkage.Internal && global.name.startsWith(".L");
      const copy = module.declare(isHidden ? `\n${global.name}` : global.name, global.kind);
      Object.assign(copy, { ...global, name: copy.name });
    }
    for (const list of ["constructors", "destructors", "castSignatures"] as const)
      Object.assign(module, { [list]: source[list] });
    const enter = module.declareUnique(ENTER_SYMBOL, GlobalKind.Function);
    Object.assign(enter, {
      linkage: Linkage.External,
      importModule: MACHINE_IMPORTS,
      importName: ENTER,
    });
    this.bodies = new Int32Array(source.globals.length).fill(UNPLACED);
    const stubs: FunctionBytes[] = [];
    for (const global of source.globals) {
      if (global.packedBody === null) continue;
      this.bodies[global.id] = global.linkage === Linkage.Weak ? this.aliasOf(global) : global.id;
      const type = loweredCallType(packedSignature(global.packedBody));
      stubs.push(this.stub(global.id, type, enter.id, references[global.id]));
    }
    const contents = new WasmBackEnd(module, DEFAULT_CODE_OPTIONS).buildObject(stubs);
    this.file = { name: source.sourceName, contents };
  }

  private aliasOf({ id }: Global): number {
    const alias = this.module.declareUnique("body", GlobalKind.Function);
    alias.aliasOf = id;
    return alias.id;
  }

  private stub(
    global: number,
    type: CallType,
    enter: number,
    references: readonly number[],
  ): FunctionBytes {
    const { records } = this;
    const out = records.body;
    records.start(global);
    writeStub(out, type, () => {
      out.byte(Opcode.I32Const);
      records.relocate(WasmRelocation.Constant, this.bodies[global]);
      out.byte(Opcode.Call);
      records.relocate(WasmRelocation.Callee, enter);
      out.callType(wordCallType(1, 0));
    });
    // What the body names is named here too, so that the linker keeps it or reports it missing.
    for (const reference of references) {
      if (isUnlinked(this.module.globals[reference])) continue;
      out.byte(Opcode.I32Const);
      records.relocate(WasmRelocation.Constant, reference);
      out.byte(Opcode.Drop);
    }
    out.byte(Opcode.End);
    records.finishRecord(type, new Locals(type.parameters.length));
    return records.take();
  }
}

/** For an image with no units, which the package may ship. */
export function encodeImage({ bytes, symbols, slotTypes, castTypes, dataEnd }: Image): Uint8Array {
  const out = new Writer();
  out.bytes(bytes);
  out.list([...symbols], ([name, address]) => {
    out.text(name);
    out.unsigned(address);
  });
  for (const types of [slotTypes, castTypes]) {
    const encoded = new WasmWriter();
    for (const type of types) encoded.callType(type);
    out.bytes(encoded.toBytes());
  }
  out.unsigned(dataEnd);
  return out.take();
}

export function decodeImage(encoded: Uint8Array): Image {
  const input = new Reader(encoded);
  const bytes = input.bytes();
  const symbols = new Map(input.list(() => [input.text(), input.unsigned()] as const));
  const [slotTypes, castTypes] = [input.bytes(), input.bytes()].map((list) => {
    const types: CallType[] = [];
    for (const reader = new WasmReader(list); reader.offset < list.length; )
      types.push(reader.callType());
    return types;
  });
  return new Image(bytes, symbols, slotTypes, castTypes, input.unsigned());
}
