/** C's types as a debugger is told of them. */
import type {
  BaseType,
  DebugType,
  Encoding,
  FunctionType,
  RecordType,
} from "../../../../ir/debug.ts";
import { spellType } from "../../types/spell.ts";
import { Qualifier, type Tag, type Type, TypeKind } from "../../types/type.ts";

const QUALIFIERS = [
  [Qualifier.Atomic, "atomic"],
  [Qualifier.Restrict, "restrict"],
  [Qualifier.Const, "const"],
  [Qualifier.Volatile, "volatile"],
] as const;

function encodingOf({ kind, isSigned, size }: Type): Encoding {
  if (kind === TypeKind.Bool) return "boolean";
  if (kind !== TypeKind.Integer) return kind === TypeKind.Float ? "float" : "complex";
  if (size === 1) return isSigned ? "signed char" : "unsigned char";
  return isSigned ? "signed" : "unsigned";
}

export class DebugTypes {
  private readonly plainTypes = new Map<Type, DebugType | null>();
  /** By what is derived from, and then by the kind or the typedef's name. */
  private readonly derived = new Map<DebugType | null, Map<string, DebugType>>();
  /** Members are described last, since structs may lead on to each other without end. */
  private readonly unfilled: [Tag, RecordType][] = [];

  of(type: Type): DebugType | null {
    const { plain, name, qualifiers } = type;
    let described = this.plainTypes.get(plain);
    if (described === undefined) {
      described = this.describe(plain);
      this.plainTypes.set(plain, described);
    }
    if (name !== plain.name && name !== "") described = this.derive("typedef", described, name);
    // An array's qualifiers are its elements'.
    for (const [qualifier, kind] of qualifiers === 0 || type.kind === TypeKind.Array
      ? []
      : QUALIFIERS) {
      if ((qualifiers & qualifier) !== 0) described = this.derive(kind, described);
    }
    return described;
  }

  /** A variable-length array is known by the pointer to its first element. */
  ofVariable(type: Type): DebugType | null {
    return type.sizeVariable === null ? this.of(type) : this.derive("pointer", this.of(type.base));
  }

  ofFunction({ base, parameters, isVariadic, hasPrototype }: Type): FunctionType {
    const described = parameters.map((parameter) => this.of(parameter));
    return {
      kind: "function",
      target: this.of(base),
      parameters: described,
      isVariadic,
      hasPrototype,
    };
  }

  finish(): void {
    for (let next = this.unfilled.pop(); next !== undefined; next = this.unfilled.pop()) {
      for (const { name, type, offset, bitField } of next[0].members)
        next[1].members.push({ name, type: this.of(type), offset, bits: bitField });
    }
  }

  private derive(
    kind: "pointer" | "typedef" | (typeof QUALIFIERS)[number][1],
    target: DebugType | null,
    name = "",
  ): DebugType {
    const known = this.derived.get(target) ?? new Map<string, DebugType>();
    const type = known.get(`${kind} ${name}`) ?? { kind, name, target };
    this.derived.set(target, known.set(`${kind} ${name}`, type));
    return type;
  }

  private describe(type: Type): DebugType | null {
    const { tag, size } = type;
    if (tag !== null) return this.describeTag(type, tag);
    switch (type.kind) {
      case TypeKind.Void:
      case TypeKind.Error:
        return null;
      case TypeKind.Pointer:
        return this.derive("pointer", type.base === type ? null : this.of(type.base));
      case TypeKind.Array:
      case TypeKind.Vector: {
        const kind = type.kind === TypeKind.Array ? "array" : "vector";
        return { kind, target: this.of(type.base), length: type.length };
      }
      case TypeKind.Function:
        return this.ofFunction(type);
      default:
        return { kind: "base", name: spellType(type), size, encoding: encodingOf(type) };
    }
  }

  private describeTag(type: Type, tag: Tag): DebugType {
    const { keyword: kind, name, position, constants } = tag;
    if (kind === "enum") {
      const encoding = type.isSigned ? "signed" : "unsigned";
      const size = Math.max(type.size, 1);
      const target: BaseType = {
        kind: "base",
        name: `${encoding} ${size > 4 ? "long" : "int"}`,
        size,
        encoding,
      };
      return { kind, name, position, target, constants };
    }
    const record: RecordType = { kind, name, position, size: type.size, members: [] };
    // Where offsets are not constants, it is left as an incomplete type.
    if (type.sizeVariable === null) this.unfilled.push([tag, record]);
    return record;
  }
}
