/** Writes the TypeScript declarations of an imported C file. */
import type { CExport, CFunction, CPointer, CRecord, CType } from "../../foreign.ts";
import {
  callbackOf,
  canBeItem,
  canCross,
  declarableName,
  isPointer,
  isText,
  takesList,
  viewsFor,
  whyNotImportable,
} from "./crossing.ts";
import { literalOf } from "./module-text.ts";

/** A file that starts otherwise is the user's own. */
export const DECLARATIONS_HEADER = "// Written by Quern from the C file beside it; edits are lost.";

const PREAMBLE = `${DECLARATIONS_HEADER}

/** An address in C's memory. */
export declare class $Pointer<Item = unknown> {
  protected constructor();
  readonly $address: number | bigint;
  /** The item at an index. */
  $at(index: number): Item;
  $set(index: number, value: Item): void;
  /** The UTF-8 text that starts here: so many bytes, or up to a zero. */
  $text(size?: number): string;
  /** A copy of so many bytes. */
  $bytes(size: number): Uint8Array;
}
/** Lets C call a function after the call that it was passed to has returned. */
export declare function $keep<Callback extends (...values: never[]) => unknown>(callback: Callback): Callback;
export declare function $release(callback: (...values: never[]) => unknown): void;`;

/** Into C, a script may pass more kinds of value than come out. A plain array lasts for one call. */
type Way = "out" | "argument" | "stored";

export function writeDeclarations(entities: readonly CExport[]): string {
  return new DeclarationWriter(entities).write();
}

class DeclarationWriter {
  private readonly lines = [PREAMBLE];
  private readonly classes = new Map<CRecord, string>();
  private readonly taken: Set<string>;

  constructor(private readonly entities: readonly CExport[]) {
    this.taken = new Set(entities.map(({ name }) => declarableName(name)));
    for (const entity of entities) {
      if (entity.kind !== "type" || entity.type.kind !== "record") continue;
      const { record } = entity.type;
      if (entity.name === record.name) this.classes.set(record, declarableName(record.name));
    }
  }

  write(): string {
    const exported: string[] = [];
    for (const entity of this.entities) {
      const name = declarableName(entity.name);
      const text = whyNotImportable(entity) === undefined ? this.declare(entity, name) : undefined;
      if (text === undefined) continue;
      if (text !== "") this.lines.push(text);
      exported.push(name === entity.name ? name : `${name} as ${entity.name}`);
    }
    // The map grows as it is walked.
    for (const [record, name] of this.classes) this.lines.push(this.declareClass(record, name));
    return `${this.lines.join("\n")}\nexport {\n${exported.map((name) => `  ${name},\n`).join("")}};\n`;
  }

  private declare(entity: CExport, name: string): string | undefined {
    if (entity.kind === "refused") return undefined;
    if (entity.kind === "enumeration") {
      const members = entity.members.map(([key, value]) => `readonly ${key}: ${literalOf(value)}`);
      return `declare const ${name}: { ${members.join("; ")} };\ntype ${name} = number;`;
    }
    if (entity.kind === "function") {
      const list = this.parameters(entity.type, "argument", entity.parameterNames);
      const comment = `/** \`${entity.type.spelling.replaceAll("*/", "* /")}\` */`;
      return `${comment}\ndeclare function ${name}(${list}): ${this.spell(entity.type.result, "out")};`;
    }
    const { type } = entity;
    if (entity.kind === "value") {
      const { value } = entity;
      const isKnown = value !== undefined && type.kind === "integer";
      const shown = isPointer(type) && isText(type) ? "string" : this.spell(type, "out");
      return `declare const ${name}: ${isKnown ? literalOf(value, type.isBig) : shown};`;
    }
    if (type.kind !== "record")
      return canCross(type) ? `type ${name} = ${this.spell(type, "stored")};` : undefined;
    const own = this.classOf(type.record);
    return own === name ? "" : `declare const ${name}: typeof ${own};\ntype ${name} = ${own};`;
  }

  private declareClass({ fields, spelling, identity }: CRecord, name: string): string {
    const usable = fields.filter(({ type, name }) => canCross(type) && name !== "constructor");
    const settable = usable.filter(({ type, isConstant }) => !isConstant && type.kind !== "array");
    const given = settable.map((field) => `${field.name}?: ${this.spell(field.type, "stored")}`);
    const members = [
      `readonly $type?: ${JSON.stringify(identity)};`,
      spelling === "" ? "private constructor();" : `constructor(fields?: { ${given.join("; ")} });`,
      ...usable.map((field) => `get ${field.name}(): ${this.spell(field.type, "out")};`),
      ...settable.map((field) => `set ${field.name}(value: ${this.spell(field.type, "stored")});`),
    ];
    return `declare class ${name} extends $Pointer<${name}> {\n  ${members.join("\n  ")}\n}`;
  }

  private classOf(record: CRecord): string {
    let name = this.classes.get(record);
    if (name !== undefined) return name;
    for (name = declarableName(record.name); this.taken.has(name); ) name += "_";
    this.taken.add(name);
    this.classes.set(record, name);
    return name;
  }

  private parameters({ parameters }: CFunction, way: Way, names: readonly string[] = []): string {
    const nameAt = (index: number): string =>
      declarableName(names[index] || `argument${index + 1}`);
    return parameters.map((type, index) => `${nameAt(index)}: ${this.spell(type, way)}`).join(", ");
  }

  private spell(type: CType, way: Way): string {
    if (isPointer(type)) return this.spellPointer(type, way);
    if (type.kind === "void" || type.kind === "boolean") return type.kind;
    if (type.kind === "record") {
      const name = this.classOf(type.record);
      return way === "out" ? name : `${name} | ConstructorParameters<typeof ${name}>[0] & {}`;
    }
    if (type.kind !== "integer" || type.bits <= 32) return "number";
    return way !== "out" ? "number | bigint" : type.isBig ? "bigint" : "number";
  }

  private spellPointer(type: CPointer, way: Way): string {
    const { target } = type;
    // What `void *` points to may be anything, and it may stand for any other pointer.
    const item = canBeItem(target) ? this.spell(target, "out") : "any";
    const own = target.kind === "record" ? this.classOf(target.record) : `$Pointer<${item}>`;
    if (way === "out")
      return type.kind === "array" ? own : `${isText(type) ? "string" : own} | null`;
    const choices = [own, ...(target.kind === "void" ? ["ArrayBufferView"] : viewsFor(type))];
    const callback = callbackOf(type);
    if (callback !== undefined)
      choices.push(
        `((${this.parameters(callback, "out")}) => ${this.spell(callback.result, "stored")})`,
      );
    if (isText(type)) choices.unshift("string");
    else if (way === "argument" && takesList(type))
      choices.push(`(${this.spell(target, "stored")})[]`);
    return [...choices, "null"].join(" | ");
  }
}
