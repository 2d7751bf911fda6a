/**
 * The subset's types. `tsc` has checked the program, so these say only what code generation needs:
 * how a value is held, which classes it may be of, and whether it is a string or a key.
 */
import { Type } from "../../../ir/types.ts";
import { loadedType, Storage } from "../image/storage.ts";
import type { ClassInfo } from "./classes.ts";

export enum Kind {
  Void,
  Never,
  Boolean,
  Int,
  Double,
  Pointer,
  Tagged,
  Function,
  Table,
}

/** What a tagged word may be, beside instances of classes. */
export enum Member {
  Undefined = 1,
  Null = 2,
  Hole = 4,
  Boolean = 8,
  Int = 16,
  Double = 32,
  String = 64,
  /** Whatever else it is, it is in a key's one form. */
  Key = 128,
  Anything = 256,
  Absent = Undefined | Null | Hole,
}

export interface ScalarType {
  readonly kind: Kind.Void | Kind.Never | Kind.Boolean | Kind.Int | Kind.Double | Kind.Pointer;
  readonly storage: Storage;
}

export interface Instance {
  readonly class: ClassInfo;
  readonly typeArguments: readonly SystemType[];
}

export interface TypeVariable {
  readonly name: string;
  bound: TaggedType;
  fallback: TaggedType;
}

export interface TaggedType {
  readonly kind: Kind.Tagged;
  readonly storage: Storage.Tagged;
  readonly members: number;
  readonly instances: readonly Instance[];
  readonly variables: readonly TypeVariable[];
}

export interface FunctionType {
  readonly kind: Kind.Function;
  readonly storage: Storage.Pointer;
  readonly parameters: readonly SystemType[];
  readonly result: SystemType;
  /** It is part of a user's program, and so may do anything. */
  readonly isCompiled?: boolean;
}

export interface TableType {
  readonly kind: Kind.Table;
  readonly storage: Storage.Pointer;
  readonly item: ScalarType;
  readonly length: number;
}

export type SystemType = ScalarType | TaggedType | FunctionType | TableType;
export type Substitution = ReadonlyMap<TypeVariable, SystemType>;

export const VOID: ScalarType = { kind: Kind.Void, storage: Storage.Tagged };
export const NEVER: ScalarType = { kind: Kind.Never, storage: Storage.Tagged };
export const BOOLEAN: ScalarType = { kind: Kind.Boolean, storage: Storage.Boolean };
export const INT: ScalarType = { kind: Kind.Int, storage: Storage.Int64 };
export const DOUBLE: ScalarType = { kind: Kind.Double, storage: Storage.Float64 };
export const POINTER: ScalarType = { kind: Kind.Pointer, storage: Storage.Pointer };
export const VALUE = tagged(Member.Anything);
export const STRING = tagged(Member.String);
export const UNDEFINED = tagged(Member.Undefined);
export const NULL = tagged(Member.Null);
export const HOLE_TYPE = tagged(Member.Hole);
export const KEY = tagged(Member.Key | Member.Anything);
export const NO_SUBSTITUTION: Substitution = new Map();

export function tagged(
  members: number,
  instances: readonly Instance[] = [],
  variables: readonly TypeVariable[] = [],
): TaggedType {
  return { kind: Kind.Tagged, storage: Storage.Tagged, members, instances, variables };
}

export function instanceOf(kind: ClassInfo, typeArguments: readonly SystemType[] = []): TaggedType {
  return tagged(0, [{ class: kind, typeArguments }]);
}

export function hasValue({ kind }: SystemType): boolean {
  return kind !== Kind.Void && kind !== Kind.Never;
}

export function isNumeric({ kind }: SystemType): boolean {
  return kind === Kind.Int || kind === Kind.Double;
}

/** The IR type that code computes with. */
export function machineType(type: SystemType): Type {
  return hasValue(type) ? loadedType(type.storage) : Type.Void;
}

export function hasMember(type: SystemType, members: number): boolean {
  return type.kind === Kind.Tagged && (type.members & members) !== 0;
}

/** Whether it is a tagged word that can only be that member, or else absent. */
export function isOnly(type: SystemType, member: Member): boolean {
  if (type.kind !== Kind.Tagged) return false;
  const { members, instances, variables } = withBounds(type);
  const present = members & ~(Member.Absent | Member.Key);
  return present === member && instances.length + variables.length === 0;
}

/** The type of a value once it is boxed. */
export function boxedType(type: SystemType): TaggedType | undefined {
  switch (type.kind) {
    case Kind.Tagged:
      return type;
    case Kind.Never:
      return tagged(0);
    case Kind.Void:
      return UNDEFINED;
    case Kind.Boolean:
      return tagged(Member.Boolean);
    case Kind.Int:
      return tagged(Member.Int);
    case Kind.Double:
      return tagged(Member.Double);
    default:
      return undefined;
  }
}

/** What a word holds if it is not absent, where that is a number or a boolean. */
export function unboxedType(type: SystemType): SystemType {
  if (isOnly(type, Member.Int)) return INT;
  if (isOnly(type, Member.Boolean)) return BOOLEAN;
  return isOnly(type, Member.Double) || isOnly(type, Member.Int | Member.Double) ? DOUBLE : type;
}

/** The union of two types, if one kind of value can hold both. */
export function unite(one: SystemType, other: SystemType): SystemType | undefined {
  if (one === other || other.kind === Kind.Never) return one;
  if (one.kind === Kind.Never) return other;
  if (isNumeric(one) && isNumeric(other)) {
    return one.kind === Kind.Int && other.kind === Kind.Int ? INT : DOUBLE;
  }
  if (one.kind === other.kind && one.kind !== Kind.Tagged) return one;
  const left = boxedType(one);
  const right = boxedType(other);
  return left === undefined || right === undefined ? undefined : uniteTagged(left, right);
}

export function uniteTagged(one: TaggedType, other: TaggedType): TaggedType {
  if (one === other) return one;
  const spoilsKey = ({ members }: TaggedType): boolean =>
    (members & Member.Key) === 0 &&
    (members & (Member.String | Member.Double | Member.Anything)) !== 0;
  const lost = spoilsKey(one) || spoilsKey(other) ? Member.Key : 0;
  const instances = one.instances.filter(
    (mine) => !other.instances.some((theirs) => mine.class.parent?.extends(theirs.class)),
  );
  for (const theirs of other.instances) {
    if (!instances.some((mine) => theirs.class.extends(mine.class))) instances.push(theirs);
  }
  const variables = [...new Set([...one.variables, ...other.variables])];
  return tagged((one.members | other.members) & ~lost, instances, variables);
}

export function without(type: TaggedType, members: number): TaggedType {
  return tagged(type.members & ~members, type.instances, type.variables);
}

/** With each type variable replaced by its bound. */
export function withBounds(type: TaggedType): TaggedType {
  if (type.variables.length === 0) return type;
  const plain = tagged(type.members, type.instances);
  return type.variables.reduce((union, { bound }) => uniteTagged(union, withBounds(bound)), plain);
}

/** The type of a word that has passed a test for `tested`. */
export function narrowTo(type: TaggedType, tested: TaggedType): TaggedType {
  const { members, instances } = withBounds(type);
  const isOpen = (members & Member.Anything) !== 0;
  const kept = tested.instances.flatMap((wanted) => {
    const known = instances.filter((instance) => instance.class.extends(wanted.class));
    const mayBeOther = isOpen || instances.some((wide) => wanted.class.parent?.extends(wide.class));
    return known.length > 0 && !mayBeOther ? known : [wanted];
  });
  return tagged(tested.members | (members & Member.Key), kept, tested.variables);
}

/** The type of a word that has failed a test for `tested`. */
export function narrowAway(type: TaggedType, tested: TaggedType): TaggedType {
  const instances = type.instances.filter(
    (instance) => !tested.instances.some((excluded) => instance.class.extends(excluded.class)),
  );
  const excluded = tested.members & ~(Member.Key | Member.Anything);
  return tagged(type.members & ~excluded, instances, type.variables);
}

/** The type of a variable that has just been given a value, as `tsc` narrows a union. */
export function narrowByAssignment(declared: SystemType, assigned: SystemType): SystemType {
  if (declared.kind !== Kind.Tagged || assigned.kind !== Kind.Tagged) return declared;
  if (hasMember(assigned, Member.Anything) || assigned.variables.length > 0) return declared;
  if (hasMember(declared, Member.Anything) || declared.variables.length > 0) {
    return narrowTo(declared, assigned);
  }
  const instances = declared.instances.filter((wide) =>
    assigned.instances.some((instance) => instance.class.extends(wide.class)),
  );
  const isCovered = instances.length > 0 || assigned.instances.length === 0;
  const numbers = hasMember(assigned, Member.Int) ? declared.members & Member.Double : 0;
  return isCovered ? tagged(assigned.members | numbers, instances) : declared;
}

export function substitute(type: SystemType, substitution: Substitution): SystemType {
  if (substitution.size === 0) return type;
  if (type.kind === Kind.Function) {
    const parameters = type.parameters.map((parameter) => substitute(parameter, substitution));
    return { ...type, parameters, result: substitute(type.result, substitution) };
  }
  if (type.kind !== Kind.Tagged) return type;
  const instances = type.instances.map((instance) => ({
    class: instance.class,
    typeArguments: instance.typeArguments.map((argument) => substitute(argument, substitution)),
  }));
  let result = tagged(type.members, instances);
  for (const variable of type.variables) {
    const given = substitution.get(variable) ?? tagged(0, [], [variable]);
    result = uniteTagged(result, boxedType(given) ?? VALUE);
  }
  return result;
}

/** Finds what the `wanted` variables in `pattern` must be for it to be `actual`. */
export function infer(
  pattern: SystemType,
  actual: SystemType,
  wanted: readonly TypeVariable[],
  found: Map<TypeVariable, SystemType>,
): void {
  const given = boxedType(actual);
  if (pattern.kind !== Kind.Tagged || given === undefined) return;
  for (const variable of pattern.variables) {
    if (!wanted.includes(variable) || found.has(variable)) continue;
    found.set(variable, without(given, pattern.members));
  }
  for (const { class: kind, typeArguments } of pattern.instances) {
    const match = given.instances.find((instance) => instance.class.extends(kind));
    const known = match === undefined ? NO_SUBSTITUTION : match.class.substitutionFor(match);
    for (const [index, argument] of typeArguments.entries()) {
      const type = known.get(kind.variables[index]);
      if (type !== undefined) infer(argument, type, wanted, found);
    }
  }
}

export function describe(type: SystemType): string {
  if (type.kind !== Kind.Tagged) return Kind[type.kind].toLowerCase();
  if (hasMember(type, Member.Anything)) return hasMember(type, Member.Key) ? "Key" : "Value";
  const names = [...type.instances.map((instance) => instance.class), ...type.variables].map(
    ({ name }) => name,
  );
  for (let member = Member.Undefined; member < Member.Key; member <<= 1) {
    if (hasMember(type, member)) names.push(Member[member].toLowerCase());
  }
  return names.join(" | ") || "never";
}
