/** Writes the tree of entries in `.debug_info`, and an abbreviation for each shape of entry. */
import type { Module } from "../../ir/module.ts";
import { storeInteger } from "../byte-writer.ts";
import { ADDRESS_SIZE, type Address, DebugSection, VERSION } from "./sections.ts";

export enum Tag {
  ArrayType = 0x01,
  EnumerationType = 0x04,
  FormalParameter = 0x05,
  LexicalBlock = 0x0b,
  Member = 0x0d,
  PointerType = 0x0f,
  CompileUnit = 0x11,
  StructureType = 0x13,
  SubroutineType = 0x15,
  Typedef = 0x16,
  UnionType = 0x17,
  UnspecifiedParameters = 0x18,
  InlinedSubroutine = 0x1d,
  SubrangeType = 0x21,
  BaseType = 0x24,
  ConstType = 0x26,
  Enumerator = 0x28,
  Subprogram = 0x2e,
  Variable = 0x34,
  VolatileType = 0x35,
  RestrictType = 0x37,
  AtomicType = 0x47,
}

export enum Key {
  Location = 0x02,
  Name = 0x03,
  ByteSize = 0x0b,
  BitSize = 0x0d,
  StatementList = 0x10,
  LowPc = 0x11,
  HighPc = 0x12,
  Language = 0x13,
  CompilationFolder = 0x1b,
  ConstantValue = 0x1c,
  Inline = 0x20,
  Producer = 0x25,
  Prototyped = 0x27,
  AbstractOrigin = 0x31,
  Count = 0x37,
  MemberLocation = 0x38,
  DeclarationFile = 0x3a,
  DeclarationLine = 0x3b,
  Declaration = 0x3c,
  Encoding = 0x3e,
  External = 0x3f,
  FrameBase = 0x40,
  Type = 0x49,
  Ranges = 0x55,
  CallFile = 0x58,
  CallLine = 0x59,
  DataBitOffset = 0x6b,
  GnuVector = 0x2107,
}

enum Form {
  Address = 0x01,
  Data4 = 0x06,
  Data8 = 0x07,
  String = 0x08,
  Signed = 0x0d,
  Unsigned = 0x0f,
  Reference = 0x13,
  SectionOffset = 0x17,
  Expression = 0x18,
  FlagPresent = 0x19,
}

const COMPILATION_UNIT = 1;
const LARGEST_SHORT_CODE = 0x7f;

/** A node of the tree in which an entry's tag and attributes, in order, lead to its abbreviation. */
class Shape {
  code = 0;
  private readonly longer = new Map<number, Shape>();

  with(item: number): Shape {
    const shape = this.longer.get(item) ?? new Shape();
    this.longer.set(item, shape);
    return shape;
  }
}

/** Each entry is `open`, then its attributes, then `leaf`, or else `parent`, its children and `close`. */
export class Entries {
  private readonly info: DebugSection;
  private readonly abbreviations: DebugSection;
  private readonly shapes = new Shape();
  private shapeCount = 0;
  private start = 0;
  private tag = Tag.CompileUnit;
  /** Each is a key above a form. */
  private attributes: number[] = [];
  private readonly offsets = new Map<object, number>();
  private readonly references: { offset: number; readonly subject: object }[] = [];

  constructor(module: Module) {
    this.info = new DebugSection(module, "debug_info");
    this.abbreviations = new DebugSection(module, "debug_abbrev");
    this.info.integer(0, 4);
    this.info.integer(VERSION, 2);
    this.info.byte(COMPILATION_UNIT);
    this.info.byte(ADDRESS_SIZE);
    this.info.address(this.abbreviations.here, 4);
  }

  /** `subject` is what other entries refer to this one by. */
  open(tag: Tag, subject?: object): this {
    this.start = this.info.length;
    this.tag = tag;
    this.attributes = [];
    if (subject !== undefined) this.offsets.set(subject, this.start);
    this.info.byte(0);
    return this;
  }

  /** An empty string is left out. */
  string(key: Key, text: string): this {
    if (text !== "") this.add(key, Form.String).string(text);
    return this;
  }

  number(key: Key, value: number | bigint): this {
    if (typeof value === "bigint") {
      const out = this.add(key, Form.Data8);
      for (const shift of [0n, 32n]) out.integer(Number(BigInt.asUintN(32, value >> shift)), 4);
    } else if (value < 0) this.add(key, Form.Signed).signedLeb(value);
    else this.add(key, Form.Unsigned).unsignedLeb(value);
    return this;
  }

  flag(key: Key, isSet = true): this {
    if (isSet) this.add(key, Form.FlagPresent);
    return this;
  }

  /** The subject's entry may come later. */
  reference(key: Key, subject: object): this {
    this.references.push({ offset: this.info.length, subject });
    this.add(key, Form.Reference).integer(0, 4);
    return this;
  }

  sectionOffset(key: Key, address: Address): this {
    this.add(key, Form.SectionOffset).address(address, 4);
    return this;
  }

  /** Gives the section that the expression, with its length before it, is to be written to. */
  expression(key: Key): DebugSection {
    return this.add(key, Form.Expression);
  }

  /** With null, the base that a unit with a list of ranges must state. */
  extent(range: readonly [Address, Address] | null): this {
    const out = this.add(Key.LowPc, Form.Address);
    if (range === null) out.integer(0, ADDRESS_SIZE);
    else {
      out.address(range[0]);
      this.add(Key.HighPc, Form.Data4).distance(...range);
    }
    return this;
  }

  leaf(): void {
    this.abbreviate(false);
  }

  parent(): void {
    this.abbreviate(true);
  }

  close(): void {
    this.info.byte(0);
  }

  finish(): void {
    const { info, abbreviations } = this;
    for (const { offset, subject } of this.references)
      storeInteger(info.bytes, offset, this.offsets.get(subject) ?? 0, 4);
    abbreviations.byte(0);
    abbreviations.finish(false);
    info.finish(true);
  }

  private add(key: Key, form: Form): DebugSection {
    this.attributes.push((key << 8) | form);
    return this.info;
  }

  private abbreviate(hasChildren: boolean): void {
    const { abbreviations: out, attributes, tag } = this;
    let shape = this.shapes.with(tag * 2 + Number(hasChildren));
    for (const attribute of attributes) shape = shape.with(attribute);
    if (shape.code === 0) {
      shape.code = ++this.shapeCount;
      const fields = attributes.flatMap((attribute) => [attribute >> 8, attribute & 0xff]);
      for (const number of [shape.code, tag, Number(hasChildren), ...fields, 0, 0])
        out.unsignedLeb(number);
    }
    this.writeCode(shape.code);
  }

  /** The code comes before the attributes that decide it, so they move if it needs a second byte. */
  private writeCode(code: number): void {
    const { info, start, references } = this;
    info.bytes[start] = code;
    if (code <= LARGEST_SHORT_CODE) return;
    info.byte(0);
    info.bytes.copyWithin(start + 2, start + 1, info.length - 1);
    info.bytes.set([code | 0x80, code >> 7], start);
    for (const list of [info.relocations, references]) {
      for (let index = list.length - 1; index >= 0 && list[index].offset > start; index--)
        list[index].offset++;
    }
  }
}
