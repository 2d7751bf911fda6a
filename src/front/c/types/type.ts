/**
 * C types. They are all instances of one class, so that reading a type is fast; a field that does
 * not apply to a kind holds a neutral value. Qualified and typedef-named types are copies that
 * point at the plain one, so compare types with `compatible`, never with `===`.
 */
import type { FloatFormat } from "../../../ir/softfloat.ts";
import type { Constant, Local } from "../tree/declarations.ts";

/** Ordered so that the integer, arithmetic and scalar kinds are each one range. */
export enum TypeKind {
  Bool,
  /** Characters, enumerations (which have a `tag`), `__int128` and `_BitInt` too. */
  Integer,
  Float,
  /** Two values of `base`, the real part first. GNU C allows an integer `base`. */
  Complex,
  /** `nullptr_t` is one as well. */
  Pointer,
  Void,
  Array,
  Vector,
  Function,
  Struct,
  Union,
  /** The type of what has already been reported as wrong. A unit without errors has none. */
  Error,
}

export enum Qualifier {
  None = 0,
  Const = 1,
  Volatile = 2,
  Restrict = 4,
  Atomic = 8,
}

/** The `size` of an incomplete or variably sized type, and the `length` of such an array. */
export const UNKNOWN = -1;

/** Where the bits of a bit-field lie, counted from the low bit of the byte at its offset. */
export interface BitField {
  readonly shift: number;
  readonly width: number;
  /**
   * The bytes from the member's offset that an access may read and write back: they hold the
   * whole field, and neither an ordinary member nor the end of the record. It is an aligned
   * power of two where one fits, and otherwise any count up to 17.
   */
  readonly bytes: number;
}

export interface Member {
  /** Empty for an anonymous struct or union. Unnamed bit-fields are in `Tag.padding` instead. */
  readonly name: string;
  readonly position: number;
  readonly type: Type;
  readonly offset: number;
  /** The alignment it really has, after `packed` and `aligned`. */
  readonly align: number;
  readonly bitField: BitField | null;
}

/** The identity and contents of a struct, union or enumeration. */
export class Tag {
  /** Its unqualified type. */
  type: Type | null = null;
  members: readonly Member[] = [];
  /** Unnamed bit-fields of non-zero width, which calling conventions count as integers. */
  padding: readonly Member[] = [];
  /** Every member by name, those of anonymous members included, with offsets from this record. */
  readonly membersByName = new Map<string, Member>();
  /** In a struct of variable size: the hidden `size_t` that each member's offset counts from. */
  memberStarts: ReadonlyMap<Member, Local> | null = null;
  isComplete = false;
  isBeingDefined = false;
  /** Its definition had a syntax error, so members may be missing. */
  isDamaged = false;
  hasConstMember = false;
  /** An earlier tag with the same name and contents, which C23 counts as the same type. */
  original: Tag | null = null;
  /** The enumerators of an enumeration. */
  readonly constants: Constant[] = [];
  /** The types made for this tag while it was incomplete; completing it fills them in. */
  readonly incompleteTypes: Type[] = [];

  constructor(
    readonly keyword: "struct" | "union" | "enum",
    readonly name: string,
    public position: number,
  ) {}
}

const NO_PARAMETERS: readonly Type[] = [];

export class Type {
  kind: TypeKind;
  /** In bytes. It is 1 for `void` and functions, as GNU pointer arithmetic has it. */
  size: number;
  align: number;
  /** A set of `Qualifier`s. An array has those of its elements. */
  qualifiers = 0;
  /** This type without qualifiers, typedef name or extra alignment. */
  plain: Type = this;
  /** What is pointed at, the element, or the return type; for other kinds, the type itself. */
  base: Type = this;
  /** The spelling of a basic type, or the typedef name that this type was reached by. */
  name = "";

  isSigned = false;
  /**
   * The value bits of an integer. Fewer than `size * 8` only in `_Bool`, `_BitInt` and bit-fields
   * wider than `int`: such a value is held extended to its size, so the result of arithmetic in
   * the type, or of a conversion to it, must be wrapped to `bits`.
   */
  bits = 0;
  /** Orders integer types, and floating types, for the usual arithmetic conversions. */
  rank = 0;
  format: FloatFormat = "f64";

  /** The elements of an array or vector. */
  length = UNKNOWN;
  /**
   * For a variable-length array, or an array or record with one inside: a hidden `size_t` that holds
   * its size in bytes. The tree has an ordinary assignment to it wherever C evaluates the length.
   */
  sizeVariable: Local | null = null;

  parameters = NO_PARAMETERS;
  isVariadic = false;
  hasPrototype = false;
  /** A function type with the Windows x64 calling convention. */
  isMsAbi = false;

  tag: Tag | null = null;
  /** A union whose arguments may be given as any of its members. */
  isTransparent = false;
  /** Accesses through this type may alias anything. */
  mayAlias = false;
  /** A set of `Ownership`s, which bear on no question of compatibility. */
  ownership = 0;
  /** The pointer to this type, once it has been asked for. */
  pointer: Type | null = null;
  /** Likewise, this type with `const` added. */
  withConst: Type | null = null;

  constructor(kind: TypeKind, size: number, align: number) {
    this.kind = kind;
    this.size = size;
    this.align = align;
  }
}

export function isInteger(type: Type): boolean {
  return type.kind <= TypeKind.Integer;
}

export function isReal(type: Type): boolean {
  return type.kind <= TypeKind.Float;
}

export function isHalf(type: Type): boolean {
  return type.size === 2 && type.kind === TypeKind.Float;
}

export function isArithmetic(type: Type): boolean {
  return type.kind <= TypeKind.Complex;
}

export function isScalar(type: Type): boolean {
  return type.kind <= TypeKind.Pointer;
}

export function isRecord(type: Type): boolean {
  return type.kind === TypeKind.Struct || type.kind === TypeKind.Union;
}

export function isVolatile(type: Type): boolean {
  return (type.qualifiers & Qualifier.Volatile) !== 0;
}

export function isAtomic(type: Type): boolean {
  return (type.qualifiers & Qualifier.Atomic) !== 0;
}

export function isConst(type: Type): boolean {
  return (type.qualifiers & Qualifier.Const) !== 0;
}

/** Whether objects of this type can exist. */
export function isComplete(type: Type): boolean {
  if (type.size === UNKNOWN) return type.sizeVariable !== null;
  return type.kind !== TypeKind.Void && type.kind !== TypeKind.Function;
}

/** Whether a variable-length array takes part in this type. */
export function isVariablyModified(type: Type): boolean {
  for (let part = type; part.kind > TypeKind.Complex; part = part.base) {
    if (part.sizeVariable !== null) return true;
    if (part.base === part) break;
  }
  return false;
}

/** The members of a struct or union, in order. */
export function membersOf(type: Type): readonly Member[] {
  return type.tag === null ? [] : type.tag.members;
}
