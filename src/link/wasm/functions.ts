// Finds the module's functions: those in the live sections, those that the host provides, and those
// that the linker makes for calls whose type is not their callee's.

import type { WasmWriter } from "../../back/wasm/writer.ts";
import { SectionFlag } from "../../object/elf.ts";
import { stringAt } from "../../object/strings.ts";
import {
  CAST_SECTION,
  IMPORT_SECTION,
  Opcode,
  ValueType,
  WasmReader,
  WasmRelocation,
} from "../../object/wasm.ts";
import { QuernError } from "../../source/error.ts";
import type { Context } from "../context.ts";
import type { InputSection } from "../input/files.ts";
import { type LinkSymbol, Origin, SymbolFlag } from "../symbol.ts";
import { UndefinedReferences } from "../undefined.ts";
import { writeAdaptedCall, writeDispatcher } from "./adapters.ts";
import { SLOT_IMPORTS, type Tenancy } from "./tenancy.ts";
import { type LinkedType, TypeTable } from "./types.ts";

export interface HostName {
  readonly module: string;
  readonly name: string;
}

/** Where a compiled function's body and its relocations lie. */
export interface Body {
  readonly section: InputSection;
  readonly start: number;
  readonly end: number;
  readonly firstRelocation: number;
  readonly endRelocation: number;
  /** By relocation: the function that a call goes to; undefined for a plain `call_indirect`. */
  readonly callees: (LinkedFunction | undefined)[];
}

export type Source = Body | HostName | ((out: WasmWriter) => void);

export class LinkedFunction {
  index = 0;
  /** Its place in the table, which is its address; 0 if that is never taken. */
  slot = 0;
  callCount = 0;
  /** By the id of a type that it is called as. */
  adapters: Map<number, LinkedFunction> | undefined = undefined;

  constructor(
    public name: string,
    readonly type: LinkedType,
    readonly source: Source,
  ) {}
}

export function malformed(section: InputSection): QuernError {
  return new QuernError(`${section.file.name}: section ${section.name} is malformed`);
}

export function isCode(section: InputSection | undefined): boolean {
  return section !== undefined && (section.flags & SectionFlag.Execute) !== 0;
}

export class Functions {
  readonly types = new TypeTable();
  readonly imports: LinkedFunction[] = [];
  readonly defined: LinkedFunction[] = [];
  /** The functions whose addresses are taken, in the order of their slots; those of one type are together. */
  readonly table: LinkedFunction[] = [];
  usesTag = false;
  private readonly bySymbol = new Map<LinkSymbol, LinkedFunction>();
  private readonly byOffset = new Map<InputSection, Map<number, LinkedFunction>>();
  private readonly hostNames = new Map<LinkSymbol, HostName>();
  private readonly importsByName = new Map<string, LinkedFunction>();
  /** The types that some object casts pointers to, and the dispatcher of each type. */
  readonly castTypes = new Set<LinkedType>();
  private readonly dispatchers = new Map<LinkedType, LinkedFunction>();
  private readonly undefinedReferences: UndefinedReferences;

  constructor(
    private readonly context: Context,
    private readonly tenancy?: Tenancy,
  ) {
    this.undefinedReferences = new UndefinedReferences(context);
    const sections = context.outputSections.flatMap((output) => output.members);
    for (const section of sections) {
      if (isCode(section)) this.addRecords(section);
      else if (section.name === IMPORT_SECTION) this.addHostNames(section);
      else if (section.name === CAST_SECTION) this.addCastTypes(section);
    }
    for (const { symbols } of context.objects) for (const symbol of symbols) this.bind(symbol);
    for (const symbol of context.globals) this.bind(symbol);
    // Calls go first, since only a call tells the type of an import.
    for (const [place, { source }] of this.defined.slice().entries())
      if ("section" in source) this.scanCalls(source, place);
    for (const section of sections)
      if (section.flags & SectionFlag.Alloc) this.scanAddresses(section);
    this.undefinedReferences.report();
    // Code that comes later may call any of them.
    for (const symbol of tenancy === undefined ? [] : context.globals) {
      const target = this.bySymbol.get(symbol);
      if (target !== undefined) target.slot ||= this.table.push(target);
    }

    this.table.sort((one, other) => one.type.id - other.type.id);
    for (const [index, member] of this.table.entries())
      member.slot = index + (tenancy?.firstSlot ?? 1);
    // The first indexes are the shortest.
    this.defined.sort((one, other) => other.callCount - one.callCount);
    for (const [index, member] of this.imports.concat(this.defined).entries()) member.index = index;
  }

  /** The function that a symbol stands for, if it is one. */
  find(symbol: LinkSymbol): LinkedFunction | undefined {
    return this.bySymbol.get(symbol);
  }

  typeAt(section: InputSection, offset: number): LinkedType {
    const type = this.types.read(section.data, offset);
    if (type === undefined) throw malformed(section);
    return type;
  }

  private define(name: string, type: LinkedType, source: Source): LinkedFunction {
    const added = new LinkedFunction(name, type, source);
    this.defined.push(added);
    return added;
  }

  private addRecords(section: InputSection): void {
    const { relocations, data } = section;
    const records = new Map<number, LinkedFunction>();
    this.byOffset.set(section, records);
    let next = 0;
    for (const input = new WasmReader(data); input.offset < data.length; ) {
      const offset = input.offset;
      const size = input.unsigned();
      if (size === 0) continue;
      const type = this.typeAt(section, input.offset);
      const start = input.offset + type.length;
      const end = input.offset + size;
      if (end > data.length || end <= start) throw malformed(section);
      const firstRelocation = next;
      while (next < relocations.count && relocations.offset(next) < end) next++;
      const body = { section, start, end, firstRelocation, endRelocation: next, callees: [] };
      records.set(offset, this.define("", type, body));
      input.offset = end;
    }
  }

  private addHostNames(section: InputSection): void {
    const { relocations, data } = section;
    for (let index = 0; index < relocations.count; index++) {
      const offset = relocations.offset(index);
      const names = {
        module: stringAt(data, offset),
        name: stringAt(data, data.indexOf(0, offset) + 1),
      };
      this.hostNames.set(symbolOf(section, index), names);
    }
  }

  private addCastTypes(section: InputSection): void {
    for (let offset = 0; offset < section.data.length; ) {
      const type = this.typeAt(section, offset);
      this.castTypes.add(type);
      offset += type.length;
    }
  }

  private bind(symbol: LinkSymbol): void {
    const found = symbol.section && this.byOffset.get(symbol.section)?.get(symbol.value);
    if (found === undefined) return;
    // Of a function's aliases, the shortest is the likeliest to be the one that programs use.
    const isShorter = symbol.name !== "" && symbol.name.length < found.name.length;
    if (found.name === "" || isShorter) found.name = symbol.name;
    this.bySymbol.set(symbol, found);
  }

  private scanCalls(
    { section, firstRelocation, endRelocation, callees }: Body,
    place: number,
  ): void {
    const { relocations } = section;
    for (let index = firstRelocation; index < endRelocation; index++) {
      const kind = relocations.type(index);
      let callee: LinkedFunction | undefined;
      if (kind === WasmRelocation.Tag) this.usesTag = true;
      if (kind === WasmRelocation.Part) {
        callee = this.defined.at(place + relocations.addend(index));
        if (callee === undefined) throw malformed(section);
        callee.name = this.defined[place].name;
      }
      if (kind >= WasmRelocation.Callee && kind <= WasmRelocation.IndirectTailCall) {
        const type = this.typeAt(section, relocations.offset(index));
        callee =
          kind === WasmRelocation.Callee
            ? this.callee(section, index, type)
            : this.dispatcher(type);
        if (callee !== undefined) callee.callCount++;
      }
      callees.push(callee);
    }
  }

  private callee(section: InputSection, index: number, type: LinkedType): LinkedFunction {
    const symbol = symbolOf(section, index);
    let target = this.bySymbol.get(symbol) ?? this.resident(symbol);
    if (target === undefined) {
      const offset = section.relocations.offset(index);
      const names = symbol.isDefined ? undefined : this.hostNameOf(symbol);
      if (names === undefined) {
        if (symbol.isDefined)
          this.context.error(
            `${section.describe(offset)} calls '${symbol.name}', which is not a function`,
          );
        else this.undefinedReferences.permits(symbol, section, offset);
        // What is left is a weak function that nothing defines.
        return this.define(symbol.name, type, (out) => out.byte(Opcode.Unreachable));
      }
      target = this.import(symbol, names, type);
    }
    if (target.type === type) return target;
    target.adapters ??= new Map();
    const real = target;
    const adapter =
      target.adapters.get(type.id) ??
      this.define(`${real.name}.adapter`, type, (out) =>
        writeAdaptedCall(out, type, real.type, () => out.indexed(Opcode.Call, real.index)),
      );
    target.adapters.set(type.id, adapter);
    return adapter;
  }

  /** A function that the machine has already is imported, and keeps its slot. */
  private resident(symbol: LinkSymbol): LinkedFunction | undefined {
    const type = symbol.origin === Origin.Absolute ? this.tenancy?.typeAt(symbol.value) : undefined;
    if (type === undefined) return undefined;
    const names = { module: SLOT_IMPORTS, name: String(symbol.value) };
    const imported = this.import(symbol, names, this.types.intern(type));
    imported.slot = symbol.value;
    return imported;
  }

  private hostNameOf(symbol: LinkSymbol): HostName | undefined {
    const isLeftToHost =
      this.context.options.importsUndefined && symbol.flags & SymbolFlag.Required;
    return (
      this.hostNames.get(symbol) ??
      (isLeftToHost ? { module: "env", name: symbol.name } : undefined)
    );
  }

  private import(symbol: LinkSymbol, names: HostName, type: LinkedType): LinkedFunction {
    const key = `${names.module}\0${names.name}\0${type.id}`;
    let imported = this.importsByName.get(key);
    if (imported === undefined) {
      imported = new LinkedFunction(symbol.name, type, names);
      this.importsByName.set(key, imported);
      this.imports.push(imported);
    }
    this.bySymbol.set(symbol, imported);
    return imported;
  }

  /** A call through a pointer that may have been cast, or that has no prototype, needs one. */
  private dispatcher(type: LinkedType): LinkedFunction | undefined {
    if (!type.isVariadic && !this.castTypes.has(type)) return undefined;
    let dispatcher = this.dispatchers.get(type);
    if (dispatcher === undefined) {
      const withPointer = {
        ...type,
        isVariadic: false,
        parameters: [...type.parameters, ValueType.I32],
      };
      dispatcher = this.define("call through a pointer", this.types.intern(withPointer), (out) =>
        writeDispatcher(out, this.types, type, this.table),
      );
      this.dispatchers.set(type, dispatcher);
    }
    return dispatcher;
  }

  private scanAddresses(section: InputSection): void {
    const { relocations } = section;
    for (let index = 0; index < relocations.count; index++) {
      if (relocations.type(index) > WasmRelocation.Offset) continue;
      const symbol = symbolOf(section, index);
      if (symbol.origin === Origin.Section && !isCode(symbol.section)) continue;
      const target = this.bySymbol.get(symbol);
      const offset = relocations.offset(index);
      if (target !== undefined) {
        target.slot ||= this.table.push(target);
      } else if (!symbol.isDefined && this.hostNames.has(symbol)) {
        const problem = `takes the address of the import '${symbol.name}', which nothing calls`;
        this.context.error(`${section.describe(offset)} ${problem}; wrap it in a function`);
      } else if (!symbol.isDefined) {
        this.undefinedReferences.permits(symbol, section, offset);
      }
    }
  }
}

export function symbolOf(section: InputSection, index: number): LinkSymbol {
  const symbol = section.file.symbols[section.relocations.symbol(index)];
  if (symbol === undefined) throw malformed(section);
  return symbol;
}
