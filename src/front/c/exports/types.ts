/** Describes C types for a script. Records are filled in from a queue, since they form graphs. */
import type { CField, CFunction, CRecord, CType } from "../../foreign.ts";
import { describeScalar } from "../interface.ts";
import { spellType } from "../types/spell.ts";
import { isConst, isRecord, type Tag, type Type, TypeKind } from "../types/type.ts";

/** These are `long long` only where `long` is too short, and never need more than a double holds. */
const COUNTS = /^(time|off|clock|suseconds|blkcnt)_t$/;

export class TypeDescriber {
  private readonly types = new Map<Type, CType>();
  private readonly records = new Map<Tag, CRecord>();
  private readonly unfilled: [Tag, string, CField[]][] = [];

  /** `typedefNames` has the first name that each tag's type was given. */
  constructor(private readonly typedefNames: ReadonlyMap<Tag, string>) {}

  describe(type: Type): CType {
    const described = this.types.get(type) ?? this.describeNew(type);
    this.types.set(type, described);
    return described;
  }

  describeFunction(type: Type, parameters = type.parameters): CFunction {
    return {
      kind: "function",
      spelling: spellType(type),
      result: this.describe(type.base),
      parameters: parameters.map((parameter) => this.describe(parameter)),
      isVariadic: type.isVariadic,
    };
  }

  /** Gives every record that was met its fields. */
  finish(): void {
    // The list grows as it is walked.
    for (const [tag, spelling, fields] of this.unfilled) {
      for (const { name, type, bitField } of tag.membersByName.values()) {
        this.nameInnerRecord(type, name, `((${spelling} *)0)->${name}`);
        let described = this.describe(type);
        if (bitField !== null && described.kind === "integer")
          described = { ...described, bits: bitField.width };
        fields.push({ name, type: described, isConstant: isConst(type) });
      }
    }
  }

  /** A member's type may have no name but through the member. */
  private nameInnerRecord(type: Type, name: string, member: string): void {
    if (type.kind === TypeKind.Array) this.nameInnerRecord(type.base, name, `${member}[0]`);
    else if (isRecord(type)) this.recordOf(type, name, `__typeof__(${member})`);
  }

  private describeNew(type: Type): CType {
    const spelling = spellType(type);
    if (type.kind === TypeKind.Function) return this.describeFunction(type);
    if (isRecord(type)) return { kind: "record", spelling, record: this.recordOf(type) };
    if (type.kind === TypeKind.Pointer || type.kind === TypeKind.Array) {
      const kind = type.kind === TypeKind.Array ? "array" : "pointer";
      const target = this.describe(type.base);
      return { kind, spelling, target, pointsToConstant: isConst(type.base) };
    }
    const { kind, size } = describeScalar(type);
    if (kind === "float") return { kind, spelling, size };
    if (kind === "void" || kind === "boolean") return { kind, spelling };
    if (kind === "other" || kind === "function") return { kind: "other", spelling };
    const isLongLong = type.plain.name.includes("long long") && !COUNTS.test(type.name);
    const isBig = size === 8 && (isLongLong || type.name.includes("64"));
    const { bits, isSigned } = type;
    const isCharacter = kind === "character";
    return { kind: "integer", spelling, size, bits, isSigned, isCharacter, isBig };
  }

  private recordOf(type: Type, otherName = "Unnamed", otherSpelling = ""): CRecord {
    const tag = type.tag as Tag;
    const known = this.records.get(tag);
    if (known !== undefined) return known;
    const typedefName = this.typedefNames.get(tag);
    const tagged = tag.name === "" ? undefined : `${tag.keyword} ${tag.name}`;
    const spelling = tagged ?? typedefName ?? otherSpelling;
    const fields: CField[] = [];
    const record: CRecord = {
      name: typedefName ?? (tag.name || otherName),
      spelling: tag.isComplete ? spelling : "",
      identity: spelling || `${tag.keyword} at ${tag.position}`,
      size: type.size,
      alignment: type.align,
      fields,
    };
    this.records.set(tag, record);
    if (record.spelling !== "") this.unfilled.push([tag, spelling, fields]);
    return record;
  }
}
