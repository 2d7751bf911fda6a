/** Writes types as C does, for messages and for the printed tree. */
import { Qualifier, type Type, TypeKind, UNKNOWN } from "./type.ts";

const QUALIFIER_NAMES: readonly (readonly [Qualifier, string])[] = [
  [Qualifier.Const, "const"],
  [Qualifier.Volatile, "volatile"],
  [Qualifier.Restrict, "restrict"],
  [Qualifier.Atomic, "_Atomic"],
];

/** Typedefs can make a type's full spelling exponentially long, so it stops at this depth. */
const DEEPEST_EXPANSION = 2;

function join(first: string, second: string): string {
  return first === "" || second === "" ? first + second : `${first} ${second}`;
}

function spellQualifiers(qualifiers: number): string {
  const present = QUALIFIER_NAMES.filter(([qualifier]) => (qualifiers & qualifier) !== 0);
  return present.map(([, name]) => name).join(" ");
}

function spellParameters(type: Type, expansions: number): string {
  const parts = type.parameters.map((parameter) => spell(parameter, "", expansions - 1));
  if (type.isVariadic) parts.push("...");
  return parts.length === 0 && type.hasPrototype ? "void" : parts.join(", ");
}

function spellLength(type: Type): string {
  if (type.length !== UNKNOWN) return String(type.length);
  return type.sizeVariable === null ? "" : "*";
}

function spell(whole: Type, name: string, expansions: number): string {
  let declarator = name;
  for (let type = whole; ; type = type.base) {
    const qualifiers = spellQualifiers(type.qualifiers);
    let specifier = expansions > 0 ? type.plain.name : type.name;
    if (specifier === "" && type.tag !== null) {
      specifier = `${type.tag.keyword} ${type.tag.name || "(unnamed)"}`;
    } else if (specifier === "" && type.kind === TypeKind.Vector) {
      specifier = `__attribute__((vector_size(${type.size}))) ${spell(type.base, "", 0)}`;
    }
    if (specifier !== "") {
      const head = join(qualifiers, specifier);
      return declarator.startsWith("[") ? head + declarator : join(head, declarator);
    }
    if (type.kind === TypeKind.Pointer) {
      declarator = "*" + join(qualifiers, declarator);
      continue;
    }
    if (declarator.startsWith("*")) declarator = `(${declarator})`;
    declarator +=
      type.kind === TypeKind.Array
        ? `[${spellLength(type)}]`
        : `(${spellParameters(type, expansions)})`;
  }
}

/** The declaration of `name`, or without one the type name. */
export function spellType(type: Type, name = ""): string {
  return spell(type, name, 0);
}

/** A type for a message: quoted, and followed by what its typedef names stand for. */
export function quoteType(type: Type): string {
  const written = spell(type, "", 0);
  const expanded = spell(type, "", DEEPEST_EXPANSION);
  const isHelpful = expanded !== written && !expanded.includes("(unnamed)");
  return isHelpful ? `'${written}' (aka '${expanded}')` : `'${written}'`;
}
