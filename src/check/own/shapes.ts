/** What types say about ownership: where the pointers in an object are, and how each is annotated. */
import { Ownership } from "../../front/c/tree/contract.ts";
import { compatibleUnqualified } from "../../front/c/types/compatible.ts";
import { isRecord, membersOf, type Tag, type Type, TypeKind } from "../../front/c/types/type.ts";
import { NO_POSITION, type SourceMap } from "../../source/source-map.ts";
import { EVERY_ELEMENT, elementStep } from "./places.ts";

/** The elements of an array that holds more pointers are not told apart. */
const MOST_POINTERS_IN_ARRAY = 32;
/** The C library's own types, which are released by functions of their own. */
const HANDLES: Readonly<Record<string, string>> = { FILE: "fclose", DIR: "closedir" };
const HANDLE_TAGS: Readonly<Record<string, string>> = { _IO_FILE: "FILE", __dirstream: "DIR" };

/** A pointer within an object. */
export interface Field {
  readonly steps: readonly string[];
  readonly offset: number;
  readonly type: Type;
}

export function has(type: Type, annotation: Ownership): boolean {
  return (type.ownership & annotation) !== 0;
}

export function isPointer({ kind }: Type): boolean {
  return kind === TypeKind.Pointer;
}

/** The function that releases one of the C library's objects, or "". */
export function releaserOfHandle({ name, tag }: Type): string {
  const handle =
    tag !== null && Object.hasOwn(HANDLE_TAGS, tag.name) ? HANDLE_TAGS[tag.name] : name;
  return tag !== null && Object.hasOwn(HANDLES, handle) ? HANDLES[handle] : "";
}

/** Whether two types that C finds compatible also promise the same, at every level below the top. */
export function promiseSame(first: Type, second: Type): boolean {
  const isSame = (a: Type, b: Type): boolean =>
    ((a.ownership ^ b.ownership) & ~Ownership.Borrowed) === 0 && promiseSame(a, b);
  if (first.base === first || second.base === second) return true;
  const { parameters } = second;
  return (
    isSame(first.base, second.base) &&
    first.parameters.length === parameters.length &&
    first.parameters.every((parameter, index) => isSame(parameter, parameters[index]))
  );
}

/** Whether a member is reached through a union, even an anonymous one. */
export function findUnion(record: Type, name: string): Type | null {
  if (record.kind === TypeKind.Union) return record;
  const anonymous = membersOf(record).find(
    (member) => member.name === "" && member.type.tag?.membersByName.has(name),
  );
  return anonymous === undefined ? null : findUnion(anonymous.type, name);
}

export class Shapes {
  private readonly fieldsByTag = new Map<Tag, Field[]>();
  private readonly annotatedTypes = new Map<Type, boolean>();

  constructor(private readonly sources: SourceMap) {}

  /** The pointers in an object. Those in a union or in a system header's struct are not tracked. */
  fields(type: Type): readonly Field[] {
    if (isPointer(type)) return [{ steps: [], offset: 0, type }];
    if (type.kind === TypeKind.Array) {
      const inner = this.fields(type.base);
      const isListed = type.length > 0 && type.length * inner.length <= MOST_POINTERS_IN_ARRAY;
      if (!isListed || inner.length === 0) return within(inner, EVERY_ELEMENT, 0);
      const indices = Array.from({ length: type.length }, (_, index) => index);
      return indices.flatMap((index) => within(inner, elementStep(index), index * type.base.size));
    }
    const { tag } = type;
    if (tag === null || type.kind !== TypeKind.Struct || this.isForeign(tag)) return [];
    let fields = this.fieldsByTag.get(tag);
    fields ??= tag.members.flatMap(({ name, type: member, offset }) =>
      within(this.fields(member), name === "" ? null : `.${name}`, offset),
    );
    this.fieldsByTag.set(tag, fields);
    return fields;
  }

  /** Counts each element of a long array, as `fields` does not. */
  pointerCount(type: Type): number {
    if (type.kind === TypeKind.Array) return type.length * this.pointerCount(type.base);
    return membersOf(type).reduce(
      (sum, member) => sum + this.pointerCount(member.type),
      Number(isPointer(type)),
    );
  }

  owners(type: Type): Field[] {
    return this.fields(type).filter((field) => has(field.type, Ownership.Owned));
  }

  /** Whether an object may hold pointers, so that its bytes cannot be treated as mere data. */
  holdsPointers(type: Type): boolean {
    return this.holds(type, () => true);
  }

  holdsOwners(type: Type): boolean {
    return this.holds(type, (pointer) => has(pointer, Ownership.Owned));
  }

  /** Whether a pointer to one type may be taken for a pointer to another. */
  mayConvert(from: Type, to: Type): boolean {
    const isData = (type: Type): boolean =>
      type.kind !== TypeKind.Function && !this.holdsPointers(type) && releaserOfHandle(type) === "";
    if (isData(from) && isData(to)) return true;
    const areAlike = ((from.ownership ^ to.ownership) & ~Ownership.Borrowed) === 0;
    return areAlike && compatibleUnqualified(from, to) && promiseSame(from, to);
  }

  /** Whether any annotation can be reached from a type. */
  isAnnotated(whole: Type): boolean {
    const known = this.annotatedTypes.get(whole);
    if (known !== undefined) return known;
    const reached = new Set([whole]);
    for (const type of reached) {
      if (type.ownership !== 0 || this.annotatedTypes.get(type) === true) {
        this.annotatedTypes.set(whole, true);
        return true;
      }
      if (this.annotatedTypes.has(type)) continue;
      reached.add(type.base);
      for (const parameter of type.parameters) reached.add(parameter);
      for (const member of membersOf(type)) reached.add(member.type);
    }
    for (const type of reached) this.annotatedTypes.set(type, false);
    return false;
  }

  /** A struct whose members are hidden may hold anything. */
  private holds(type: Type, counts: (pointer: Type) => boolean): boolean {
    if (isPointer(type)) return counts(type);
    if (type.kind === TypeKind.Array) return this.holds(type.base, counts);
    const { tag } = type;
    if (tag === null || !isRecord(type) || this.isForeign(tag) || releaserOfHandle(type) !== "")
      return false;
    return !tag.isComplete || tag.members.some((member) => this.holds(member.type, counts));
  }

  private isForeign({ position, isComplete, members }: Tag): boolean {
    if (!isComplete || members.some(({ type }) => this.isAnnotated(type))) return false;
    return position === NO_POSITION || this.sources.isInSystemHeader(position);
  }
}

function within(fields: readonly Field[], step: string | null, start: number): Field[] {
  return fields.map(({ steps, offset, type }) => ({
    steps: step === null ? steps : [step, ...steps],
    offset: start + offset,
    type,
  }));
}
