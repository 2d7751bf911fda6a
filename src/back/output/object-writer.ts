/** Gathers a module's code and data into an object. */
import {
  Attribute,
  type DataRelocation,
  type Global,
  GlobalKind,
  Linkage,
  type Module,
  NO_GLOBAL,
} from "../../ir/module.ts";
import {
  alignUp,
  Binding,
  type Machine,
  SectionFlag,
  SectionType,
  SymbolType,
} from "../../object/elf.ts";
import {
  addSection,
  addSymbol,
  createObject,
  highWord,
  type ObjectFile,
  type ObjectSymbol,
  type Relocations,
  SpecialSection,
} from "../../object/model.ts";
import { QuernError } from "../../source/error.ts";
import { ByteWriter } from "../byte-writer.ts";
import type { CodeRules } from "../code-buffer.ts";
import type { CodeOptions } from "../options.ts";
import { type UnwindRules, UnwindTable } from "../unwind.ts";
import { type FunctionBytes, PREVIOUS_WORD } from "./function-code.ts";
import type { ModuleWriter, SectionChoice } from "./module-writer.ts";

export interface ObjectRules {
  readonly machine: Machine;
  /** For the ELF header. */
  readonly flags?: number;
  readonly code: Pick<CodeRules, "writeNops">;
  readonly unwind: UnwindRules;
}

/** A section being filled. */
interface Open {
  readonly index: number;
  readonly bytes: ByteWriter;
  size: number;
  /** Its own symbol, once something needs it. */
  symbol: number;
}

const LARGEST_SECTION = 2 ** 31 - 1;

export class ObjectWriter implements ModuleWriter<FunctionBytes> {
  private readonly object: ObjectFile;
  private readonly sections = new Map<string, Open>();
  /** By global: its symbol, made when it is first defined or mentioned. */
  private readonly symbols: Int32Array;
  private readonly unnamed = new Map<number, { readonly section: Open; readonly offset: number }>();
  private readonly unwindTable: UnwindTable;
  private current: Open;

  constructor(
    private readonly module: Module,
    private readonly options: CodeOptions,
    private readonly rules: ObjectRules,
  ) {
    this.object = createObject(rules.machine);
    this.object.flags = rules.flags ?? 0;
    this.symbols = new Int32Array(module.globals.length);
    this.unwindTable = new UnwindTable(rules.unwind);
    const fileName = module.sourceName.replace(/.*[\\/]/, "");
    addSymbol(this.object, fileName, SpecialSection.Absolute, 0, 0, Binding.Local, SymbolType.File);
    this.current = this.open({
      name: ".text",
      type: SectionType.ProgBits,
      flags: SectionFlag.Alloc | SectionFlag.Execute,
    });
  }

  finish(): ObjectFile {
    const { object, unwindTable } = this;
    for (const { index, bytes, size } of this.sections.values()) {
      const section = object.sections[index];
      this.nameTargets(section.relocations, index);
      if (section.type === SectionType.NoBits) section.zeroSize = size;
      else section.data = bytes.bytes.subarray(0, bytes.length);
    }
    addSection(object, ".note.GNU-stack", SectionType.ProgBits, 0, 1);
    if (unwindTable.relocations.count > 0) {
      const section =
        object.sections[
          addSection(object, ".eh_frame", SectionType.ProgBits, SectionFlag.Alloc, 8)
        ];
      section.data = unwindTable.finish();
      section.relocations = unwindTable.relocations;
    }
    return object;
  }

  enter(choice: SectionChoice, alignment: number): void {
    this.current = this.sections.get(choice.name) ?? this.open(choice);
    this.object.sections[this.current.index].flags |= choice.flags;
    this.align(alignment);
  }

  writeFunction(global: Global, code: FunctionBytes): void {
    const { current, object } = this;
    this.align(code.alignment);
    const start = current.size;
    this.define(global, start, code.bytes.length);
    for (const [label, offset] of code.labels)
      this.define(this.module.globals[label], start + offset, 0);
    this.writeBytes(code.bytes);
    const { relocations } = object.sections[current.index];
    for (const { offset, type, symbol, addend } of code.relocations) {
      relocations.add(start + offset, type, symbol, addend);
    }
    if (!this.options.unwindTables) return;
    this.unwindTable.addFunction(
      this.sectionSymbol(current),
      start,
      code.bytes.length,
      code.frameProgram,
    );
  }

  startData(global: Global, size: number): void {
    if (this.holdsBytes && this.current.size + size > LARGEST_SECTION) {
      throw new QuernError(
        `'${global.name}' makes the initialised data larger than 2 GB`,
        global.position,
      );
    }
    this.define(global, this.current.size, size);
  }

  writeBytes(bytes: Uint8Array): void {
    if (this.holdsBytes) this.current.bytes.append(bytes);
    this.current.size += bytes.length;
  }

  writeZeros(count: number): void {
    const { current } = this;
    current.size += count;
    if (!this.holdsBytes) return;
    current.bytes.reserve(count);
    current.bytes.length += count;
  }

  writeAddress({ size, target, minus, addend }: DataRelocation): void {
    const { current } = this;
    if (minus === NO_GLOBAL) {
      this.relocate(this.rules.unwind.pointerRelocation(size, false), target, addend);
      this.writeZeros(size);
    } else {
      current.bytes.integer(this.offsetOf(target) - this.offsetOf(minus) + addend, size);
      current.size += size;
    }
  }

  defineCommon(global: Global, size: number): void {
    Object.assign(this.entryOf(global.id), {
      section: SpecialSection.Common,
      value: global.alignment,
      size,
    });
  }

  defineAlias(global: Global): void {
    let original = global;
    for (let hops = 0; original.aliasOf !== NO_GLOBAL && hops < this.symbols.length; hops++) {
      original = this.module.globals[original.aliasOf];
    }
    const { section, value, size } = this.entryOf(original.id);
    if (section <= SpecialSection.Undefined) {
      throw new QuernError(
        `'${global.name}' is an alias of '${original.name}', which is not defined here`,
        global.position,
      );
    }
    Object.assign(this.entryOf(global.id), { section, value, size });
  }

  /** Relocates what is written next. */
  protected relocate(type: number, global: number, addend: number): void {
    const { index, size } = this.current;
    this.object.sections[index].relocations.add(size, type, global, addend);
  }

  private get holdsBytes(): boolean {
    return this.object.sections[this.current.index].type !== SectionType.NoBits;
  }

  private open({ name, type, flags }: SectionChoice): Open {
    const open = {
      index: addSection(this.object, name, type, flags, 1),
      bytes: new ByteWriter(),
      size: 0,
      symbol: 0,
    };
    if ((flags & SectionFlag.Merge) !== 0) this.object.sections[open.index].entrySize = 1;
    this.sections.set(name, open);
    return open;
  }

  private align(alignment: number): void {
    const { current } = this;
    const section = this.object.sections[current.index];
    section.alignment = Math.max(section.alignment, alignment);
    const start = current.size;
    this.writeZeros(alignUp(start, alignment) - start);
    if ((section.flags & SectionFlag.Execute) === 0) return;
    this.rules.code.writeNops(current.bytes.bytes, start, current.size - start);
  }

  /** Until now, a relocation's symbol has been the number of a global. */
  private nameTargets(relocations: Relocations, section: number): void {
    for (let index = 0; index < relocations.count; index++) {
      const global = relocations.symbol(index);
      if (global === PREVIOUS_WORD) {
        const at = relocations.offset(index) - 4;
        relocations.setSymbol(
          index,
          addSymbol(this.object, ".Lpair", section, at, 0, Binding.Local, SymbolType.None),
        );
        continue;
      }
      const place = this.unnamed.get(global);
      relocations.setSymbol(
        index,
        place === undefined ? this.symbolOf(global) : this.sectionSymbol(place.section),
      );
      if (place === undefined) continue;
      const addend = relocations.addend(index) + place.offset;
      relocations.setAddendWords(index, addend | 0, highWord(addend));
    }
  }

  private sectionSymbol(open: Open): number {
    open.symbol ||= addSymbol(this.object, "", open.index, 0, 0, Binding.Local, SymbolType.Section);
    return open.symbol;
  }

  private offsetOf(global: number): number {
    return this.unnamed.get(global)?.offset ?? this.entryOf(global).value;
  }

  private define(global: Global, value: number, size: number): void {
    // As in assembly, `.L` names get no symbol, unless a linker needs one to find a merged string.
    const isMerged = (this.object.sections[this.current.index].flags & SectionFlag.Merge) !== 0;
    if (global.linkage === Linkage.Internal && this.isNameless(global) && !isMerged) {
      this.unnamed.set(global.id, { section: this.current, offset: value });
      return;
    }
    const symbol = this.entryOf(global.id);
    symbol.section = this.current.index;
    symbol.value = value;
    symbol.size = size;
  }

  private isNameless({ name, kind }: Global): boolean {
    const isScriptData = kind === GlobalKind.Data && this.module.isManaged;
    return (isScriptData && !this.options.namesCells) || name.startsWith(".L");
  }

  private entryOf(global: number): ObjectSymbol {
    return this.object.symbols[this.symbolOf(global)];
  }

  private symbolOf(id: number): number {
    if (this.symbols[id] !== 0) return this.symbols[id];
    const global = this.module.globals[id];
    const isLocal = global.linkage === Linkage.Internal;
    const binding = isLocal
      ? Binding.Local
      : global.linkage === Linkage.Weak
        ? Binding.Weak
        : Binding.Global;
    this.symbols[id] = addSymbol(
      this.object,
      global.name,
      SpecialSection.Undefined,
      0,
      0,
      binding,
      symbolType(global),
      global.visibility as number,
    );
    return this.symbols[id];
  }
}

export function symbolType(global: Global): SymbolType {
  if (global.kind === GlobalKind.ThreadLocal) return SymbolType.Tls;
  if (!global.isDefined() || global.has(Attribute.Anonymous)) return SymbolType.None;
  if (global.has(Attribute.Indirect)) return SymbolType.Indirect;
  return global.kind === GlobalKind.Function ? SymbolType.Function : SymbolType.Object;
}
