/** The entries for types. Each is written once, after everything that refers to it. */
import type { DebugType, Encoding, FunctionType, RecordType } from "../../ir/debug.ts";
import { type Entries, Key, Tag } from "./entries.ts";
import { ADDRESS_SIZE } from "./sections.ts";

const ENCODINGS: Record<Encoding, number> = {
  boolean: 2,
  complex: 3,
  float: 4,
  signed: 5,
  "signed char": 6,
  unsigned: 7,
  "unsigned char": 8,
};

const TAGS: Record<DebugType["kind"], Tag> = {
  base: Tag.BaseType,
  pointer: Tag.PointerType,
  const: Tag.ConstType,
  volatile: Tag.VolatileType,
  restrict: Tag.RestrictType,
  atomic: Tag.AtomicType,
  typedef: Tag.Typedef,
  array: Tag.ArrayType,
  vector: Tag.ArrayType,
  function: Tag.SubroutineType,
  struct: Tag.StructureType,
  union: Tag.UnionType,
  enum: Tag.EnumerationType,
};

export class TypeWriter {
  private readonly wanted = new Set<DebugType>();

  /** `declareAt` gives the open entry the file and line of a position. */
  constructor(
    private readonly entries: Entries,
    private readonly declareAt: (position: number) => void,
  ) {}

  want(type: DebugType | null): void {
    if (type !== null) this.wanted.add(type);
  }

  /** Gives the open entry a type. */
  refer(type: DebugType | null): Entries {
    this.want(type);
    return type === null ? this.entries : this.entries.reference(Key.Type, type);
  }

  writeAll(): void {
    // The set grows as it is walked.
    for (const type of this.wanted) this.write(type);
  }

  private write(type: DebugType): void {
    const { entries } = this;
    entries.open(TAGS[type.kind], type);
    if ("name" in type) entries.string(Key.Name, type.name);
    if ("position" in type) this.declareAt(type.position);
    if ("target" in type) this.refer(type.target);
    switch (type.kind) {
      case "base":
        entries
          .number(Key.ByteSize, type.size)
          .number(Key.Encoding, ENCODINGS[type.encoding])
          .leaf();
        break;
      case "array":
      case "vector":
        entries.flag(Key.GnuVector, type.kind === "vector").parent();
        entries.open(Tag.SubrangeType);
        if (type.length >= 0) entries.number(Key.Count, type.length);
        entries.leaf();
        entries.close();
        break;
      case "function":
        this.writeFunction(type);
        break;
      case "struct":
      case "union":
        this.writeRecord(type);
        break;
      case "enum":
        entries.number(Key.ByteSize, type.target.size).parent();
        for (const { name, value } of type.constants)
          entries
            .open(Tag.Enumerator)
            .string(Key.Name, name)
            .number(Key.ConstantValue, value)
            .leaf();
        entries.close();
        break;
      default:
        if (type.kind === "pointer") entries.number(Key.ByteSize, ADDRESS_SIZE);
        entries.leaf();
    }
  }

  private writeFunction({ parameters, isVariadic, hasPrototype }: FunctionType): void {
    const { entries } = this;
    entries.flag(Key.Prototyped, hasPrototype).parent();
    for (const parameter of parameters) {
      entries.open(Tag.FormalParameter);
      this.refer(parameter).leaf();
    }
    if (isVariadic || !hasPrototype) entries.open(Tag.UnspecifiedParameters).leaf();
    entries.close();
  }

  private writeRecord({ size, members }: RecordType): void {
    const { entries } = this;
    if (size < 0) {
      entries.flag(Key.Declaration).leaf();
      return;
    }
    entries.number(Key.ByteSize, size).parent();
    for (const { name, type, offset, bits } of members) {
      entries.open(Tag.Member).string(Key.Name, name);
      this.refer(type);
      if (bits === null) entries.number(Key.MemberLocation, offset);
      else
        entries.number(Key.DataBitOffset, offset * 8 + bits.shift).number(Key.BitSize, bits.width);
      entries.leaf();
    }
    entries.close();
  }
}
