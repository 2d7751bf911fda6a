/** The basic types of one target, and the constructors of derived types. */
import type { FloatFormat } from "../../../ir/softfloat.ts";
import type { Target } from "../../../ir/target.ts";
import { type Field, layOutRecord } from "./layout.ts";
import { Tag, Type, TypeKind, UNKNOWN } from "./type.ts";

/**
 * An integer's rank is its width times this, plus 0 for a `_BitInt`, 1 for a standard type and 2
 * for `long long`, which outranks a `long` of the same width.
 */
const RANKS_PER_BIT = 4;
/** What `aligned` without an argument means, and the most that any basic type needs. */
export const LARGEST_ALIGNMENT = 16;
export const WIDEST_BIT_INT = 128;
/** In bytes; small enough for offsets in bits to be exact in a double. */
const LARGEST_OBJECT = 2 ** 49;

function basicType(kind: TypeKind, name: string, size: number): Type {
  const type = new Type(kind, size, size);
  type.name = name;
  return type;
}

function integerType(name: string, size: number, isSigned: boolean, seniority = 1): Type {
  const type = basicType(TypeKind.Integer, name, size);
  type.isSigned = isSigned;
  type.bits = size * 8;
  type.rank = type.bits * RANKS_PER_BIT + seniority;
  return type;
}

function floatType(name: string, format: FloatFormat, rank: number): Type {
  const type = basicType(
    TypeKind.Float,
    name,
    { f16: 2, f32: 4, f64: 8, f80: 16, f128: 16 }[format],
  );
  type.isSigned = true;
  type.format = format;
  type.rank = rank;
  return type;
}

export function isBitInt(type: Type): boolean {
  return type.kind === TypeKind.Integer && type.rank % RANKS_PER_BIT === 0;
}

export class TypeTable {
  readonly error = basicType(TypeKind.Error, "<error>", 1);
  readonly void = basicType(TypeKind.Void, "void", 1);
  readonly bool = basicType(TypeKind.Bool, "_Bool", 1);
  readonly char: Type;
  readonly signedChar = integerType("signed char", 1, true);
  readonly unsignedChar = integerType("unsigned char", 1, false);
  readonly short = integerType("short", 2, true);
  readonly unsignedShort = integerType("unsigned short", 2, false);
  readonly int = integerType("int", 4, true);
  readonly unsigned = integerType("unsigned int", 4, false);
  readonly long: Type;
  readonly unsignedLong: Type;
  readonly longLong = integerType("long long", 8, true, 2);
  readonly unsignedLongLong = integerType("unsigned long long", 8, false, 2);
  readonly int128 = integerType("__int128", 16, true);
  readonly unsignedInt128 = integerType("unsigned __int128", 16, false);
  readonly float16 = floatType("_Float16", "f16", 0);
  readonly float = floatType("float", "f32", 1);
  readonly float32 = floatType("_Float32", "f32", 2);
  readonly float32x = floatType("_Float32x", "f64", 3);
  readonly double = floatType("double", "f64", 4);
  readonly float64 = floatType("_Float64", "f64", 5);
  readonly float64x: Type;
  readonly longDouble: Type;
  readonly float128 = floatType("_Float128", "f128", 8);

  readonly size: Type;
  readonly ptrdiff: Type;
  readonly wchar: Type;
  readonly voidPointer: Type;
  readonly nullptr: Type;
  readonly vaList: Type;

  /** The standard integers in order of rank, signed and then unsigned. */
  private readonly integers: readonly Type[];
  private readonly bitInts = new Map<number, Type>();
  private readonly complexes = new Map<Type, Type>();

  constructor(private readonly target: Target) {
    const longSeniority = target.pointerSize === 4 ? 2 : 1;
    this.bool.bits = 1;
    this.char = integerType("char", 1, target.charIsSigned);
    this.long = integerType("long", target.pointerSize, true, longSeniority);
    this.unsignedLong = integerType("unsigned long", target.pointerSize, false, longSeniority);
    this.float64x = floatType("_Float64x", target.longDouble, 6);
    this.longDouble = floatType("long double", target.longDouble, 7);
    this.integers = [
      ...[this.signedChar, this.short, this.int, this.long, this.longLong, this.int128],
      ...[this.unsignedChar, this.unsignedShort, this.unsigned, this.unsignedLong],
      ...[this.unsignedLongLong, this.unsignedInt128],
    ];
    this.size = this.unsignedLong;
    this.ptrdiff = this.long;
    this.wchar = target.wcharIsSigned ? this.int : this.unsigned;
    this.voidPointer = this.pointerTo(this.void);
    this.nullptr = this.newPointer(this.void);
    this.nullptr.name = "nullptr_t";
    this.vaList = this.makeVaList();
  }

  /** The greatest size of a type, which `size_t` must be able to hold. */
  get largestObject(): number {
    return Math.min(LARGEST_OBJECT, 2 ** (this.target.pointerSize * 8) - 1);
  }

  pointerTo(base: Type): Type {
    if (base.kind === TypeKind.Error) return base;
    base.pointer ??= this.newPointer(base);
    return base.pointer;
  }

  /** An array of constant size, or with `UNKNOWN` an incomplete one. */
  arrayOf(element: Type, length: number): Type {
    const isSized = length !== UNKNOWN && element.size !== UNKNOWN;
    const type = new Type(TypeKind.Array, isSized ? element.size * length : UNKNOWN, element.align);
    type.base = element;
    type.length = length;
    type.qualifiers = element.qualifiers;
    return type;
  }

  vectorOf(element: Type, length: number): Type {
    const size = element.size * length;
    const type = new Type(TypeKind.Vector, size, size);
    type.base = element.plain;
    type.length = length;
    return type;
  }

  /** Without `parameters`, a function that has no prototype. */
  functionOf(result: Type, parameters: readonly Type[] | null, isVariadic = false): Type {
    const type = new Type(TypeKind.Function, 1, 1);
    type.base = result;
    if (parameters !== null) type.parameters = parameters;
    type.hasPrototype = parameters !== null;
    type.isVariadic = isVariadic;
    return type;
  }

  complexOf(element: Type): Type {
    let type = this.complexes.get(element);
    if (type === undefined) {
      type = new Type(TypeKind.Complex, element.size * 2, element.align);
      type.base = element;
      type.name = `_Complex ${element.name}`;
      this.complexes.set(element, type);
    }
    return type;
  }

  /** The incomplete type of a new tag. */
  taggedType(tag: Tag): Type {
    const kinds = { struct: TypeKind.Struct, union: TypeKind.Union, enum: TypeKind.Integer };
    const type = new Type(kinds[tag.keyword], UNKNOWN, 1);
    type.tag = tag;
    tag.type = type;
    if (tag.keyword === "enum") {
      type.bits = this.unsigned.bits;
      type.rank = this.unsigned.rank;
    }
    tag.incompleteTypes.push(type);
    return type;
  }

  bitInt(bits: number, isSigned: boolean): Type {
    const key = isSigned ? -bits : bits;
    let type = this.bitInts.get(key);
    if (type === undefined) {
      let size = 1;
      while (size * 8 < bits) size *= 2;
      type = integerType(`${isSigned ? "" : "unsigned "}_BitInt(${bits})`, size, isSigned);
      type.bits = bits;
      type.rank = bits * RANKS_PER_BIT;
      type.align = Math.min(size, 8);
      this.bitInts.set(key, type);
    }
    return type;
  }

  /** The standard integer of least rank that has this many bytes, if any has. */
  integerOfSize(size: number, isSigned: boolean): Type | undefined {
    return this.integers.find((type) => type.size === size && type.isSigned === isSigned);
  }

  /** The type that a suffix, in lower case, gives a floating constant or a builtin. */
  floatWithSuffix(suffix: string): Type | undefined {
    switch (suffix) {
      case "":
      case "d":
        return this.double;
      case "f":
        return this.float;
      case "l":
      case "w":
        return this.longDouble;
      case "q":
        return this.float128;
    }
    const named = [
      this.float16,
      this.float32,
      this.float64,
      this.float128,
      this.float32x,
      this.float64x,
    ];
    return named.find((type) => type.name.replace("_Float", "f") === suffix);
  }

  /** The integer with the rank of `type`, which may be an enumeration, and the given sign. */
  withSign(type: Type, isSigned: boolean): Type {
    for (const other of this.integers) {
      if (other.rank === type.rank && other.isSigned === isSigned) return other;
    }
    return this.bitInt(type.bits, isSigned);
  }

  private newPointer(base: Type): Type {
    const { pointerSize } = this.target;
    const type = new Type(TypeKind.Pointer, pointerSize, pointerSize);
    type.base = base;
    type.bits = pointerSize * 8;
    return type;
  }

  private makeVaList(): Type {
    const pointer = this.voidPointer;
    switch (this.target.vaList) {
      case "pointer":
        return pointer;
      case "sysv": {
        const names = ["gp_offset", "fp_offset", "overflow_arg_area", "reg_save_area"];
        const types = [this.unsigned, this.unsigned, pointer, pointer];
        return this.arrayOf(this.structOf("__va_list_tag", names, types), 1);
      }
      case "aapcs": {
        const names = ["__stack", "__gr_top", "__vr_top", "__gr_offs", "__vr_offs"];
        return this.structOf("__va_list", names, [pointer, pointer, pointer, this.int, this.int]);
      }
    }
  }

  private structOf(tagName: string, names: readonly string[], types: readonly Type[]): Type {
    const tag = new Tag("struct", tagName, 0);
    const type = this.taggedType(tag);
    const fields = names.map(
      (name, index): Field => ({
        name,
        position: 0,
        type: types[index],
        width: null,
        align: 0,
        isPacked: false,
      }),
    );
    layOutRecord(tag, fields, { isPacked: false, align: 0, pragmaPack: 0 });
    return type;
  }
}
