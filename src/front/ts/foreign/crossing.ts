/** Which C types can cross to and from a script, and as what. */
import type { CExport, CFunction, CPointer, CType } from "../../foreign.ts";

/** In the order of the runtime's `ElementKind`, and then what it counts a `DataView` as. */
export const VIEW_NAMES = `Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array
  Uint32Array Float32Array Float64Array BigInt64Array BigUint64Array DataView`.split(/\s+/);

const RESERVED = new Set(
  `arguments await catch class debugger delete eval export extends false finally function implements
  import in instanceof interface let new null package private protected public super this throw true
  try typeof undefined var with yield any bigint boolean never number object string symbol unknown
  Omit Partial ArrayBufferView ${VIEW_NAMES.join(" ")}`.split(/\s+/),
);

/** A C name as one that JavaScript and TypeScript let a module declare. */
export function declarableName(name: string): string {
  return RESERVED.has(name) || name.startsWith("$") ? `_${name}` : name;
}

export function isPointer(type: CType): type is CPointer {
  return type.kind === "pointer" || type.kind === "array";
}

/** `const char *`, which is a string in the script. */
export function isText({ target, pointsToConstant }: CPointer): boolean {
  return pointsToConstant && target.kind === "integer" && target.isCharacter;
}

/** Whether a value of the type can cross. */
export function canCross(type: CType): boolean {
  if (type.kind === "record") return type.record.spelling !== "";
  return type.kind !== "other" && type.kind !== "function" && type.kind !== "void";
}

/** Whether a place of the type can be read: C has no way here to step over inner arrays. */
export function canBeItem(type: CType): boolean {
  return canCross(type) && type.kind !== "array";
}

function whyNotCallable({ isVariadic, parameters, result }: CFunction): string | undefined {
  if (isVariadic)
    return "it takes variable arguments; call it from a function of your own in a header";
  const stuck = [...parameters, ...(result.kind === "void" ? [] : [result])].find(
    (type) => !canCross(type),
  );
  return stuck && `a script has no value for '${stuck.spelling}'`;
}

/** The type of the script's functions that may stand for a pointer, if any may. */
export function callbackOf({ target }: CPointer): CFunction | undefined {
  return target.kind === "function" && whyNotCallable(target) === undefined ? target : undefined;
}

export function whyNotImportable(entity: CExport): string | undefined {
  if (entity.kind === "refused") return entity.reason;
  if (entity.kind === "function") return whyNotCallable(entity.type);
  if (entity.kind !== "value" || canCross(entity.type)) return undefined;
  return `a script has no value for '${entity.type.spelling}'`;
}

/** The typed arrays that may stand for a pointer. */
export function viewsFor({ target }: CPointer): string[] {
  if (target.kind === "void") return VIEW_NAMES;
  if (target.kind === "float") return [`Float${target.size * 8}Array`];
  if (target.kind === "boolean") return ["Uint8Array"];
  if (target.kind !== "integer") return [];
  if (target.size === 1) return VIEW_NAMES.slice(0, 3);
  if (target.size === 8) return ["BigInt64Array", "BigUint64Array"];
  return [`Int${target.size * 8}Array`, `Uint${target.size * 8}Array`];
}

/** Whether a plain array may stand for a pointer: it is copied in, and what C changed is copied back. */
export function takesList({ target }: CPointer): boolean {
  return target.kind === "pointer" || (target.kind !== "record" && canBeItem(target));
}

/** Pointers to types of one identity may stand for each other. Signs and qualifiers do not count. */
export function identityOf(type: CType): string {
  switch (type.kind) {
    case "integer":
    case "float":
      return `${type.kind}${type.size}`;
    case "pointer":
    case "array":
      return `${identityOf(type.target)}*`;
    case "record":
      return type.record.identity;
    case "function":
      return `${identityOf(type.result)}(${type.parameters.map(identityOf).join()})`;
    default:
      return type.kind === "other" ? type.spelling : type.kind;
  }
}

/** A type that is passed and laid out as this one is. */
export function spellInC(type: CType): string {
  switch (type.kind) {
    case "integer": {
      const name = ["char", "short", "int", "long long"][Math.log2(type.size)];
      return `${type.isSigned ? "signed" : "unsigned"} ${name}`;
    }
    case "float":
      return type.size === 4 ? "float" : "double";
    case "record":
      return type.record.spelling;
    case "boolean":
      return "_Bool";
    default:
      return isPointer(type) ? "void *" : "void";
  }
}
