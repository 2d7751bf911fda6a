/** Finds the symbol that an address falls in, choosing among aliases as objdump does. */
import {
  Binding,
  FileType,
  Machine,
  SectionFlag,
  SectionType,
  SymbolType,
} from "../../object/elf.ts";
import type { SectionHeader } from "../../object/elf-file.ts";
import type { ObjectSymbol } from "../../object/model.ts";
import type { Disassembler } from "./disassembler.ts";
import { type DumpedFile, hex, signedHex } from "./dumped-file.ts";

interface Landmark {
  readonly name: string;
  readonly address: number;
  readonly section: number;
  readonly isData: boolean;
}

/** AArch64 and RISC-V mark where code and data begin with symbols that name nothing. */
const MAPPING_SYMBOL = /^\$(d|x|xrv\w+)(\.|$)/;

function rank({ type, binding }: ObjectSymbol): number {
  const kind = type === SymbolType.Function ? 0 : type === SymbolType.Object ? 1 : 2;
  return kind * 3 + (binding === Binding.Global ? 0 : binding === Binding.Local ? 2 : 1);
}

function byPreference(left: ObjectSymbol, right: ObjectSymbol): number {
  return (
    rank(left) - rank(right) ||
    right.size - left.size ||
    Number(left.name.startsWith(".")) - Number(right.name.startsWith(".")) ||
    (left.name < right.name ? -1 : 1)
  );
}

/** The last of the landmarks that is at or before the address. */
function lastAtMost(landmarks: readonly Landmark[], address: number): Landmark | undefined {
  let low = 0;
  for (let high = landmarks.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (landmarks[middle].address <= address) low = middle + 1;
    else high = middle;
  }
  return landmarks[low - 1];
}

export class AddressBook {
  /** In order of address, one for each; and the same within each section. */
  private readonly landmarks: Landmark[] = [];
  private readonly bySection = new Map<number, Landmark[]>();
  private readonly mappings = new Map<number, Landmark[]>();
  /** What the loader stores at each address: the slots of the GOT, mostly. */
  private readonly slots = new Map<number, string>();

  constructor(
    private readonly file: DumpedFile,
    disassembler: Disassembler,
  ) {
    const own = file.symbols(SectionType.SymbolTable);
    const isMapping = (name: string): boolean =>
      file.elf.machine !== Machine.X86_64 && MAPPING_SYMBOL.test(name);
    this.readMappings(own.filter(({ name }) => isMapping(name)));
    const named = (own.length > 0 ? own : file.symbols(SectionType.DynamicSymbols))
      .filter(
        ({ name, section, type }) => name !== "" && section > 0 && type !== SymbolType.Section,
      )
      .filter(({ name }) => !isMapping(name))
      // RISC-V objects keep local labels for their relocations.
      .filter(({ name }) => file.elf.machine !== Machine.RiscV || !name.startsWith(".L"))
      .filter(({ type }) => type !== SymbolType.Tls || file.elf.type === FileType.Relocatable)
      .sort(byPreference)
      .map(({ name, value, section, type }) => ({
        name,
        address: value,
        section,
        isData: type === SymbolType.Object,
      }));
    this.readSlots();
    const stubs = file.sections
      .filter(({ name }) => name.startsWith(".plt"))
      .flatMap((section) => this.stubsIn(section, disassembler));
    for (const landmark of [...named, ...stubs].sort(
      (left, right) => left.address - right.address,
    )) {
      const inSection = this.bySection.get(landmark.section) ?? [];
      this.bySection.set(landmark.section, inSection);
      for (const list of [this.landmarks, inSection]) {
        if (list.at(-1)?.address !== landmark.address) list.push(landmark);
      }
    }
  }

  landmarksIn(section: SectionHeader): readonly Landmark[] {
    return this.bySection.get(this.file.indexOf(section)) ?? [];
  }

  /** Whether mapping symbols say that the address holds data. */
  isDataInCode(section: SectionHeader, address: number): boolean {
    const mappings = this.mappings.get(this.file.indexOf(section));
    return mappings !== undefined && lastAtMost(mappings, address)?.isData === true;
  }

  /** The address as `<symbol+offset>`, going by the symbols of the section alone. */
  nameWithin(section: SectionHeader, address: number): string {
    const landmarks = this.landmarksIn(section);
    return relativeName(lastAtMost(landmarks, address) ?? landmarks[0] ?? section, address);
  }

  /** How an instruction in `section` shows an address. */
  describe(section: SectionHeader, address: number): string {
    if (this.landmarks.length === 0) return "0x" + hex(address);
    // Every section of an object file starts at zero, so an address says nothing of which is meant.
    const isInside = address >= section.address && address < section.address + section.size;
    if (isInside && this.file.elf.type === FileType.Relocatable)
      return `${hex(address)} ${this.nameWithin(section, address)}`;
    const nearest = lastAtMost(this.landmarks, address) ?? this.landmarks[0];
    const local = lastAtMost(this.landmarksIn(section), address);
    const landmark = local?.address === nearest.address ? local : nearest;
    const slot = landmark.address === address ? undefined : this.slots.get(address);
    return `${hex(address)} ${slot === undefined || slot.startsWith("*") ? relativeName(landmark, address) : `<${slot}>`}`;
  }

  private readMappings(symbols: ObjectSymbol[]): void {
    for (const { name, value, section } of symbols.sort(
      (left, right) => left.value - right.value,
    )) {
      const inSection = this.mappings.get(section) ?? [];
      this.mappings.set(section, inSection);
      inSection.push({ name, address: value, section, isData: name.startsWith("$d") });
    }
  }

  private readSlots(): void {
    for (const table of this.file.sections) {
      if (table.type !== SectionType.Rela || (table.flags & SectionFlag.Alloc) === 0) continue;
      for (const { offset, symbolName, addend } of this.file.relocationsIn(table)) {
        this.slots.set(offset, symbolName + signedHex(addend));
      }
    }
  }

  /** Names each entry of a PLT after the slot that it jumps through. */
  private stubsIn(section: SectionHeader, disassembler: Disassembler): Landmark[] {
    const bytes = this.file.elf.contents(section);
    const entrySize = section.entrySize || 16;
    const stubs: Landmark[] = [];
    for (let at = 0; at < bytes.length; ) {
      const { length, referent } = disassembler.disassemble(
        bytes,
        at,
        section.address + at,
        String,
      );
      const slot = referent === undefined ? undefined : this.slots.get(referent);
      if (slot !== undefined) {
        const address = section.address + at - (at % entrySize);
        stubs.push({
          name: slot.split("@")[0] + "@plt",
          address,
          section: this.file.indexOf(section),
          isData: false,
        });
      }
      at += length;
    }
    return stubs;
  }
}

function relativeName(origin: { name: string; address: number }, address: number): string {
  return `<${origin.name}${signedHex(address - origin.address)}>`;
}
