/** Turns laid-out sections into an object file: contents, then symbols, then relocations. */
import type { CodeRelocation } from "../back/code-buffer.ts";
import { Binding, SectionFlag, SectionType, SymbolType } from "../object/elf.ts";
import {
  addSection,
  addSymbol,
  createObject,
  type ObjectFile,
  type SectionGroup,
  SpecialSection,
} from "../object/model.ts";
import { QuernError } from "../source/error.ts";
import { calculate, highHalf, type Integer, lowHalf, Operator, wrap } from "./arithmetic.ts";
import { type Assembly, GapKind } from "./assembly.ts";
import { NO_RELOCATION, RelocationKind } from "./cpu.ts";
import type { SymbolVersion } from "./directives/symbols.ts";
import { offsetOfSymbol } from "./evaluate.ts";
import type { Expression } from "./expression.ts";
import { storeLeb } from "./integers.ts";
import { layOutSections } from "./layout.ts";
import type { AsmSection } from "./sections.ts";
import { AsmSymbol } from "./symbols.ts";

export function buildObject(
  assembly: Assembly,
  sourceNames: readonly string[],
  versions: readonly SymbolVersion[],
): ObjectFile {
  return new ObjectBuilder(assembly).build(sourceNames, versions);
}

class ObjectBuilder {
  private readonly object: ObjectFile;
  /** By section index: the fields that are still to be filled, and the section's own symbol. */
  private readonly fields: CodeRelocation[][] = [[]];
  private readonly sectionSymbols: number[] = [0];

  constructor(private readonly assembly: Assembly) {
    this.object = createObject(assembly.cpu.machine);
  }

  build(sourceNames: readonly string[], versions: readonly SymbolVersion[]): ObjectFile {
    const { assembly, object } = this;
    // The unwind and line tables have been added since the last layout.
    layOutSections(assembly);
    for (const section of assembly.sections.all) this.addContents(section);
    this.fillLebGaps();
    this.addOutwardBranches();
    for (const name of sourceNames) {
      addSymbol(object, name, SpecialSection.Absolute, 0, 0, Binding.Local, SymbolType.File);
    }
    for (const version of versions) this.applyVersion(version);
    for (const symbol of assembly.symbols.all) if (isExported(symbol)) this.indexOf(symbol);
    for (const section of assembly.sections.all) {
      const fields = this.fields[section.index].sort((left, right) => left.offset - right.offset);
      for (const field of fields) this.resolve(section, field);
    }
    this.addGroups();
    return object;
  }

  private addContents(section: AsmSection): void {
    const { name, type, flags, alignment } = section;
    const output = this.object.sections[addSection(this.object, name, type, flags, alignment)];
    output.entrySize = section.entrySize;
    output.linkedSection = section.linkedTo?.subsection?.section.index ?? 0;
    const fields: CodeRelocation[] = [];
    this.fields.push(fields);
    this.sectionSymbols.push(0);
    if (type === SectionType.NoBits) {
      output.zeroSize = section.size;
      for (const { code } of section.subsections.values()) {
        if (!code.isAllZero()) throw new QuernError(`section '${name}' can hold only zeros`);
      }
      return;
    }
    const isInPieces = section.subsections.size > 1;
    if (isInPieces) output.data = new Uint8Array(section.size);
    for (const { code } of section.subsections.values()) {
      const { bytes, relocations } = code.finishCode();
      const base = code.origin;
      if (isInPieces) output.data.set(bytes, base);
      else output.data = bytes;
      for (const field of relocations) {
        fields.push(base === 0 ? field : { ...field, offset: base + field.offset });
      }
    }
  }

  private fillLebGaps(): void {
    for (const { kind, subsection, start, size, value } of this.assembly.gaps) {
      if (kind !== GapKind.UnsignedLeb && kind !== GapKind.SignedLeb) continue;
      const data = this.object.sections[subsection.section.index].data;
      storeLeb(data, subsection.offsetOf(start), value, kind === GapKind.SignedLeb, size);
    }
  }

  private addOutwardBranches(): void {
    const { cpu } = this.assembly;
    const { branchRelocation: type, branchFieldOffset, branchAddend = -branchFieldOffset } = cpu;
    for (const { subsection, end, reference } of this.assembly.outwardBranches) {
      const offset = subsection.offsetOf(end) - branchFieldOffset;
      cpu.store(this.object.sections[subsection.section.index].data, offset, type, 0);
      const field = { offset, type, symbol: reference, addend: branchAddend };
      this.fields[subsection.section.index].push(field);
    }
  }

  /** A reference takes the versioned name; a definition gets a second symbol that has it. */
  private applyVersion({ symbol, name, removesOriginal }: SymbolVersion): void {
    if (!symbol.isDefined) {
      symbol.name = name.replace("@@@", "@");
      if (symbol.name.includes("@@")) {
        this.assembly.diagnostics.error(
          symbol.position,
          `the default version '${name}' is undefined`,
        );
      }
    } else if (removesOriginal || name.includes("@@@")) {
      symbol.name = name.replace("@@@", "@@");
    } else {
      const versioned = new AsmSymbol(name, symbol.position, false);
      versioned.definition = symbol;
      versioned.binding = symbol.binding;
      versioned.visibility = symbol.visibility;
      this.assembly.symbols.all.push(versioned);
    }
  }

  private addGroups(): void {
    const groups = new Map<AsmSymbol, SectionGroup>();
    for (const section of this.assembly.sections.all) {
      const signature = section.group;
      if (signature === undefined) continue;
      let group = groups.get(signature);
      if (group === undefined) {
        group = {
          signature: this.signatureIndex(signature, section),
          isComdat: section.isComdat,
          members: [],
        };
        groups.set(signature, group);
        this.object.groups.push(group);
      }
      group.members.push(section.index);
    }
  }

  /** A group's name need not be that of any real symbol. */
  private signatureIndex(signature: AsmSymbol, section: AsmSection): number {
    if (signature.index !== 0) return signature.index;
    return addSymbol(
      this.object,
      signature.name,
      section.index,
      0,
      0,
      Binding.Local,
      SymbolType.None,
    );
  }

  /** Adds the symbol to the file if it is not there yet. */
  private indexOf(symbol: AsmSymbol): number {
    if (symbol.index !== 0) return symbol.index;
    const { evaluator, diagnostics } = this.assembly;
    const value = evaluator.evaluate(symbol);
    if (value === undefined || value.minus !== undefined) {
      const reason = value === undefined ? evaluator.failure : "its labels are in two sections";
      diagnostics.error(symbol.position, `'${symbol.name}' has no value: ${reason}`);
      return 0;
    }
    const base = value.plus;
    let section: number = SpecialSection.Absolute;
    let offset = Number(wrap(value.constant));
    let binding = symbol.binding ?? Binding.Local;
    if (base?.subsection !== undefined) {
      section = base.subsection.section.index;
      offset += offsetOfSymbol(base);
    } else if (base === symbol) {
      section = symbol.commonAlignment > 0 ? SpecialSection.Common : SpecialSection.Undefined;
      offset = symbol.commonAlignment;
      if (symbol.isLocal) binding = symbol.isOnlyWeaklyUsed ? Binding.Weak : Binding.Global;
    } else if (base !== undefined) {
      // Another name for a symbol that is defined elsewhere: its uses go straight there.
      return 0;
    }
    // An alias is the same kind and size of thing as its original.
    const original = base !== undefined && value.constant === 0 ? base : symbol;
    let type = symbol.type === SymbolType.None ? original.type : symbol.type;
    const flags = base?.subsection?.section.flags ?? 0;
    if ((flags & SectionFlag.Tls) !== 0) type = SymbolType.Tls;
    const size = this.sizeOf(symbol, symbol.size ?? original.size ?? 0);
    const { name, visibility } = symbol;
    symbol.index = addSymbol(this.object, name, section, offset, size, binding, type, visibility);
    return symbol.index;
  }

  private sizeOf(symbol: AsmSymbol, expression: Expression): number {
    const size = this.assembly.evaluator.knownValue(expression);
    if (typeof size === "number") return size;
    const message = `the size of '${symbol.name}' is not a constant`;
    this.assembly.diagnostics.error(symbol.position, message);
    return 0;
  }

  private sectionSymbol(section: AsmSection): number {
    const index = section.index;
    this.sectionSymbols[index] ||= addSymbol(
      this.object,
      "",
      index,
      0,
      0,
      Binding.Local,
      SymbolType.Section,
    );
    return this.sectionSymbols[index];
  }

  /** Fills in a field, or leaves it to the linker with a relocation. */
  private resolve(section: AsmSection, field: CodeRelocation): void {
    const { assembly } = this;
    const { cpu } = assembly;
    const reference = field.symbol;
    const value = assembly.evaluator.evaluateAsTarget(assembly.references[reference]);
    if (value === undefined) {
      assembly.reject(reference, assembly.evaluator.failure);
      return;
    }
    const { plus, minus } = value;
    const missing = plus !== undefined && isMissing(plus) ? plus : minus;
    if (missing !== undefined && isMissing(missing)) {
      assembly.reject(reference, `the local label '${missing.name}' is not defined`);
      return;
    }
    let type = field.type;
    let addend = calculate(Operator.Add, value.constant, field.addend);
    if (minus !== undefined) {
      type = minus.subsection?.section === section ? cpu.relativeRelocation(type) : NO_RELOCATION;
      if (type === NO_RELOCATION) {
        this.resolveDifference(section, field, plus, minus, addend);
        return;
      }
      addend = calculate(Operator.Add, addend, field.offset - offsetOfSymbol(minus));
    }
    const kind = cpu.relocationKind(type);
    if (type === NO_RELOCATION) {
      assembly.reject(reference, "no relocation of this kind exists for a field of this size");
    } else if (plus === undefined && kind === RelocationKind.Absolute) {
      this.store(section, field, type, addend);
    } else if (plus === undefined) {
      this.relocate(section, field, type, 0, addend);
    } else {
      this.resolveAgainst(plus, section, field, type, addend);
    }
  }

  private resolveDifference(
    section: AsmSection,
    field: CodeRelocation,
    plus: AsmSymbol | undefined,
    minus: AsmSymbol,
    addend: Integer,
  ): void {
    const pair = this.assembly.cpu.differenceRelocations?.(field.type);
    if (pair === undefined) {
      this.assembly.reject(field.symbol, `no relocation can subtract '${minus.name}' here`);
      return;
    }
    this.relocate(section, field, pair[0], plus === undefined ? 0 : this.indexOf(plus), addend);
    this.relocate(section, field, pair[1], this.indexOf(minus), 0);
  }

  private resolveAgainst(
    symbol: AsmSymbol,
    section: AsmSection,
    field: CodeRelocation,
    type: number,
    addend: Integer,
  ): void {
    const { cpu, evaluator } = this.assembly;
    const kind = cpu.relocationKind(type);
    const { plus: label = symbol, constant = 0 } = evaluator.evaluate(symbol) ?? {};
    const home = label.subsection?.section;
    const isIndirect = symbol.type === SymbolType.Indirect || label.type === SymbolType.Indirect;
    const isDirect = home !== undefined && symbol.isLocal && !isIndirect;
    const finalType = cpu.finalRelocation(type, symbol, isDirect);
    if (isDirect && kind <= RelocationKind.Relative) {
      const offset = calculate(Operator.Add, addend, offsetOfSymbol(label) + Number(constant));
      if (home === section && kind === RelocationKind.Relative) {
        this.store(section, field, type, calculate(Operator.Subtract, offset, field.offset));
        return;
      }
      // The linker moves each item of a merged section, and must know which one is meant.
      const isMerged = (home.flags & SectionFlag.Merge) !== 0;
      if (!isMerged || (addend === 0 && kind === RelocationKind.Absolute)) {
        this.relocate(section, field, finalType, this.sectionSymbol(home), offset);
        return;
      }
    }
    const index = this.indexOf(symbol);
    if (kind === RelocationKind.ThreadLocal && index !== 0)
      this.object.symbols[index].type = SymbolType.Tls;
    this.relocate(section, field, finalType, index, addend);
  }

  private store(section: AsmSection, field: CodeRelocation, type: number, value: Integer): void {
    const data = this.object.sections[section.index].data;
    if (!this.assembly.cpu.store(data, field.offset, type, value)) {
      this.assembly.reject(field.symbol, `the value ${value} does not fit in its field`);
    }
  }

  private relocate(
    section: AsmSection,
    field: CodeRelocation,
    type: number,
    symbol: number,
    addend: Integer,
  ): void {
    const relocations = this.object.sections[section.index].relocations;
    relocations.add(field.offset, type, symbol, 0);
    relocations.setAddendWords(relocations.count - 1, lowHalf(addend), highHalf(addend));
  }
}

/** Whether the symbol goes into the file even if no relocation needs it. */
function isExported(symbol: AsmSymbol): boolean {
  if (symbol.isDefined) return !symbol.isTemporary || !symbol.isLocal;
  return symbol.binding === Binding.Global;
}

function isMissing(symbol: AsmSymbol): boolean {
  return symbol.isTemporary && symbol.isLocal && !symbol.isDefined;
}
