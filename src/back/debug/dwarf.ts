/** Adds DWARF 5 to a module whose functions have been compiled: see docs/reference/debugging.md. */
import type { DebugUnit, DebugVariable } from "../../ir/debug.ts";
import { type Global, GlobalKind, Linkage, type Module } from "../../ir/module.ts";
import { VERSION } from "../../source/version.ts";
import { ByteWriter } from "../byte-writer.ts";
import type { FunctionCode } from "../output/function-code.ts";
import { Entries, Key, Tag } from "./entries.ts";
import { Lines } from "./lines.ts";
import type { FunctionDebug, VariablePlaces, Whereabouts } from "./marks.ts";
import { findRegions, type Region } from "./regions.ts";
import { ADDRESS_SIZE, type Address, ListSection } from "./sections.ts";
import { TypeWriter } from "./types.ts";

enum Operation {
  Address = 0x03,
  Register = 0x50,
  BaseRegister = 0x70,
  AnyRegister = 0x90,
  FromFrameBase = 0x91,
  CallFrameAddress = 0x9c,
  ImplicitValue = 0x9e,
}

const SHORT_REGISTERS = 32;
const IS_INLINED = 1;
/** C11 stands for scripts too: debuggers know no JavaScript, and complain of what they do not know. */
const LANGUAGE_C11 = 0x1d;

/** Gives the functions as they are to be written, with what the new sections refer to in them. */
export function addDebugSections<Code extends FunctionCode>(
  module: Module,
  functions: readonly Code[],
  isText: boolean,
): readonly Code[] {
  const { debug } = module;
  // The writer changes nothing of a function's kind, which its type cannot say.
  return debug === null
    ? functions
    : (new UnitWriter(module, debug).write(functions, isText) as Code[]);
}

class UnitWriter {
  private readonly entries: Entries;
  private readonly lines: Lines;
  private readonly types: TypeWriter;
  private readonly ranges: ListSection;
  private readonly locations: ListSection;
  private readonly inlined = new Set<Global>();
  private readonly expression = new ByteWriter();
  /** The addresses of the marks of the function being written. */
  private addresses: readonly Address[] = [];

  constructor(
    private readonly module: Module,
    private readonly unit: DebugUnit,
  ) {
    this.entries = new Entries(module);
    this.lines = new Lines(module, unit);
    this.types = new TypeWriter(this.entries, (position) => this.declareAt(position));
    this.ranges = new ListSection(module, "rng");
    this.locations = new ListSection(module, "loc");
  }

  write(functions: readonly FunctionCode[], isText: boolean): FunctionCode[] {
    const { entries, unit, ranges, lines, types } = this;
    const marked = functions.toSorted((a, b) => a.global - b.global).map((code) => this.mark(code));
    entries
      .open(Tag.CompileUnit)
      .string(Key.Producer, `Quern ${VERSION}`)
      .number(Key.Language, LANGUAGE_C11)
      .string(Key.Name, unit.mapPath(unit.name))
      .string(Key.CompilationFolder, unit.folder)
      .sectionOffset(Key.StatementList, lines.section.here)
      .extent(null)
      .sectionOffset(Key.Ranges, ranges.here)
      .parent();
    for (const { addresses } of marked) {
      if (addresses.length > 0) ranges.range(addresses[0], addresses[addresses.length - 1]);
    }
    ranges.endList();
    for (const { code, addresses } of marked) {
      this.addresses = addresses;
      if (code.debug !== undefined) this.writeFunction(code.global, code.debug);
    }
    for (const global of this.inlined)
      this.openFunction(global, global).number(Key.Inline, IS_INLINED).leaf();
    for (const variable of unit.variables) this.writeVariable(variable, undefined);
    for (const type of unit.types) types.want(type);
    types.writeAll();
    entries.close();
    entries.finish();
    lines.finish(isText);
    ranges.finish(true);
    this.locations.finish(true);
    return marked.map(({ code }) => code);
  }

  /** Gives a function's marks addresses, and notes its lines. */
  private mark(code: FunctionCode): { code: FunctionCode; addresses: Address[] } {
    const { module, lines } = this;
    const { debug } = code;
    if (debug === undefined) return { code, addresses: [] };
    if ("text" in code) {
      const addresses = debug.marks.map((name): Address => {
        const label = module.declare(String(name), GlobalKind.Label);
        label.linkage = Linkage.Internal;
        return { global: label.id, offset: 0 };
      });
      return { code: lines.addText(code, debug), addresses };
    }
    // Unlike the function's own symbol, a label cannot be replaced by another object's.
    const start = module.declareUnique(".Lfunction", GlobalKind.Label).id;
    lines.addBytes(start, debug);
    const addresses = debug.marks.map(
      (offset): Address => ({ global: start, offset: Number(offset) }),
    );
    return { code: { ...code, labels: [...code.labels, [start, 0]] }, addresses };
  }

  private declareAt(
    position: number,
    fileKey = Key.DeclarationFile,
    lineKey = Key.DeclarationLine,
  ): void {
    const place = this.lines.find(position);
    if (place !== undefined) this.entries.number(fileKey, place.file).number(lineKey, place.line);
  }

  private openFunction(global: Global, subject?: Global): Entries {
    const described = this.unit.functions.get(global.id);
    const { entries } = this;
    entries
      .open(Tag.Subprogram, subject)
      .string(
        Key.Name,
        described?.name ?? (this.module.locate(global.position)?.owner || global.name),
      );
    this.declareAt(global.position);
    entries.flag(Key.External, global.linkage !== Linkage.Internal);
    entries.flag(Key.Prototyped, described?.type?.hasPrototype === true);
    return this.types.refer(described?.type?.target ?? null);
  }

  private writeFunction(global: number, debug: FunctionDebug): void {
    const { entries, module, addresses } = this;
    this.openFunction(module.globals[global]).extent([
      addresses[0],
      addresses[addresses.length - 1],
    ]);
    entries.expression(Key.FrameBase).append(Uint8Array.of(1, Operation.CallFrameAddress));
    // A null closes the entry whose children came before it.
    const pending: (Region | null)[] = [findRegions(module, this.unit, global, debug)];
    for (let region = pending.pop(); region !== undefined; region = pending.pop()) {
      if (region === null) {
        entries.close();
        continue;
      }
      if (region.parent !== null) this.openRegion(region);
      entries.parent();
      for (const variable of region.scope?.variables ?? [])
        this.writeVariable(variable, region.frame.places.get(variable.position));
      if (region.parent === null && this.unit.functions.get(global)?.type?.isVariadic === true)
        entries.open(Tag.UnspecifiedParameters).leaf();
      pending.push(null);
      for (const child of [...region.children.values()].reverse())
        if (child.ranges.length > 0) pending.push(child);
    }
  }

  private openRegion({ global, callPosition, ranges: marks }: Region): void {
    const { entries, addresses, ranges } = this;
    if (global === undefined) {
      entries.open(Tag.LexicalBlock);
    } else {
      const callee = this.module.globals[global];
      this.inlined.add(callee);
      entries.open(Tag.InlinedSubroutine).reference(Key.AbstractOrigin, callee);
      this.declareAt(callPosition, Key.CallFile, Key.CallLine);
    }
    if (marks.length === 1) {
      entries.extent([addresses[marks[0][0]], addresses[marks[0][1]]]);
      return;
    }
    entries.sectionOffset(Key.Ranges, ranges.here);
    for (const [from, to] of marks) ranges.range(addresses[from], addresses[to]);
    ranges.endList();
  }

  private writeVariable(
    variable: DebugVariable,
    places: VariablePlaces["places"] | undefined,
  ): void {
    const { entries, locations, addresses } = this;
    entries
      .open(variable.isParameter ? Tag.FormalParameter : Tag.Variable)
      .string(Key.Name, variable.name);
    this.types.refer(variable.type);
    if (variable.global !== undefined) {
      this.declareAt(variable.position);
      this.placeGlobal(this.module.globals[variable.global]);
    } else if (places !== undefined && "length" in places) {
      entries.sectionOffset(Key.Location, locations.here);
      for (const [from, to, whereabouts] of places) {
        const [start, end] = [addresses[from], addresses[to]];
        if (start.global === end.global && start.offset === end.offset) continue;
        locations.range(start, end);
        this.writeExpression(locations, whereabouts);
      }
      locations.endList();
    } else if (places !== undefined) {
      this.writeExpression(entries.expression(Key.Location), places);
    }
    entries.leaf();
  }

  private placeGlobal(global: Global): void {
    const { entries } = this;
    entries.flag(
      Key.External,
      global.linkage !== Linkage.Internal || global.kind === GlobalKind.ThreadLocal,
    );
    if (global.data === null) return;
    // A debugger finds a variable that is only declared through its symbol, which works for any thread.
    if (global.kind === GlobalKind.ThreadLocal) {
      entries.flag(Key.Declaration);
      return;
    }
    const out = entries.expression(Key.Location);
    out.append(Uint8Array.of(1 + ADDRESS_SIZE, Operation.Address));
    out.address({ global: global.id, offset: 0 });
  }

  private writeExpression(section: ByteWriter, place: Whereabouts): void {
    const out = this.expression;
    out.length = 0;
    if ("register" in place) {
      const isShort = place.register < SHORT_REGISTERS;
      out.byte(isShort ? Operation.Register + place.register : Operation.AnyRegister);
      if (!isShort) out.unsignedLeb(place.register);
    } else if ("base" in place) {
      out.byte(Operation.BaseRegister + place.base);
      out.signedLeb(place.offset);
    } else if ("argumentOffset" in place) {
      out.byte(Operation.FromFrameBase);
      out.signedLeb(place.argumentOffset);
    } else {
      out.byte(Operation.ImplicitValue);
      out.byte(place.size);
      for (let index = 0; index < place.size; index++)
        out.byte(Number((place.bits >> BigInt(index * 8)) & 0xffn));
    }
    section.byte(out.length);
    section.append(out.bytes, 0, out.length);
  }
}
