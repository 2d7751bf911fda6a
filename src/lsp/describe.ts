/** Writes a thing as C, for hovers, completions and signatures: its declaration, size and layout. */
import { Macro } from "../front/c/preprocess/macro.ts";
import { DeclarationKind, type Global, Label } from "../front/c/tree/declarations.ts";
import { spellType } from "../front/c/types/spell.ts";
import { type Member, Tag, type Type, TypeKind, UNKNOWN } from "../front/c/types/type.ts";
import { decodeText } from "../source/text.ts";
import type { Analysis } from "./analysis.ts";
import { type Entity, isMember, kindOf } from "./entities.ts";
import { isOnDisk, spanAt } from "./places.ts";

/** A longer list of members or enumerators is cut. */
const MOST_ROWS = 100;
const LONGEST_COMMENT = 4000;
const COMMENT_AT_END =
  /(?:^|\n)[ \t]*(\/\*(?:[^*]|\*(?!\/))*\*\/|(?:\/\/.*\r?\n[ \t]*)*\/\/.*)\r?\n$/;

/** Each parameter with the name that the definition, or else a prototype, gives it. */
export function parametersOf(analysis: Analysis, global: Global): string[] {
  const { references, sources } = analysis;
  let names = global.definition?.parameters.map(({ name }) => name);
  if (names === undefined) {
    // A prototype's parameters are declared just before the function is, but written after its name.
    const end = references.findIndex(({ target }) => target === global);
    const follows = (index: number): boolean =>
      index >= 0 && sources.isAtOrBefore(references[end].position, references[index].position);
    let start = end;
    while (follows(start - 1)) start--;
    const declared = references.slice(start, end).map(({ target }) => target);
    names = declared.filter((each) => kindOf(each) === "local").map(({ name }) => name);
  }
  const { parameters, isVariadic } = global.type;
  const known = names.length === parameters.length ? names : [];
  const spelt = parameters.map((type, index) => spellType(type, known.at(index)));
  return isVariadic ? [...spelt, "..."] : spelt;
}

export function signatureOf(name: string, type: Type, parameters: readonly string[]): string {
  const list = parameters.join(", ") || (type.hasPrototype ? "void" : "");
  return spellType(type.base, `${name}(${list})`);
}

function spellMember({ type, name, bitField }: Member): string {
  return spellType(type, name) + (bitField === null ? "" : ` : ${bitField.width}`);
}

/** What a typedef's name stands for. */
function spellTypedef(type: Type, name: string): string {
  return spellType(Object.assign(Object.create(type), { name: type.plain.name }), name);
}

/** One line of C. */
export function declarationOf(analysis: Analysis, entity: Entity): string {
  if (entity instanceof Macro)
    return `#define ${analysis.preprocessor?.macros.spell(entity)}`.trim();
  if (entity instanceof Tag) return `${entity.keyword} ${entity.name}`;
  if (entity instanceof Label) return `${entity.name}:`;
  if (isMember(entity)) return spellMember(entity);
  const { name, type } = entity;
  if (type.kind === TypeKind.Error) return name;
  switch (entity.kind) {
    case DeclarationKind.Constant:
      return `${name} = ${entity.value}`;
    case DeclarationKind.Typedef:
      return `typedef ${spellTypedef(type, name)}`;
    case DeclarationKind.Local:
      return spellType(type, name);
    case DeclarationKind.Global: {
      const storage = entity.isExternal ? "" : "static ";
      if (type.kind !== TypeKind.Function) return storage + spellType(type, name);
      return storage + signatureOf(name, type, parametersOf(analysis, entity));
    }
  }
}

function bytes(count: number): string {
  return count === 1 ? "1 byte" : `${count} bytes`;
}

function placeOf({ offset, bitField, type }: Member): string {
  if (bitField !== null) {
    const bit = offset * 8 + bitField.shift;
    return `offset ${Math.floor(bit / 8)}, bit ${bit % 8}`;
  }
  return `offset ${offset}${type.size === UNKNOWN ? "" : `, ${bytes(type.size)}`}`;
}

function endOf({ offset, bitField, type }: Member): number {
  if (bitField === null) return offset + Math.max(type.size, 0);
  return offset + Math.ceil((bitField.shift + bitField.width) / 8);
}

/** The members with their places, and the holes between them. */
function layoutRows({ members }: Tag, size: number): string[] {
  const width = members.reduce((most, member) => Math.max(most, spellMember(member).length), 0);
  const rows: string[] = [];
  let used = 0;
  const padTo = (offset: number): void => {
    if (offset > used) rows.push(`// ${bytes(offset - used)} of padding`);
  };
  for (const member of members) {
    padTo(member.offset + Math.floor((member.bitField?.shift ?? 0) / 8));
    rows.push(`${`${spellMember(member)};`.padEnd(width + 1)} // ${placeOf(member)}`);
    used = Math.max(used, endOf(member));
  }
  padTo(size);
  return rows;
}

function definitionOf(tag: Tag, size: number): string[] {
  const rows =
    tag.keyword === "enum"
      ? tag.constants.map(({ name, value }) => `${name} = ${value},`)
      : layoutRows(tag, size);
  const rest = rows.length > MOST_ROWS ? [`// and ${rows.length - MOST_ROWS} more`] : [];
  const head = [tag.keyword, tag.name, "{"].filter((part) => part !== "").join(" ");
  return [head, ...[...rows.slice(0, MOST_ROWS), ...rest].map((row) => `  ${row}`), "}"];
}

function measuresOf({ kind, size, align }: Type): string[] {
  const hasSize = size !== UNKNOWN && kind !== TypeKind.Function && kind !== TypeKind.Void;
  return hasSize && kind !== TypeKind.Error ? [`// ${bytes(size)}, aligned to ${align}`] : [];
}

/** The comment on the lines just above a declaration of the thing. */
function commentOn(analysis: Analysis, entity: Entity): string[] {
  const declarations = analysis.references.filter(
    ({ target, isDeclaration }) => isDeclaration && target === entity,
  );
  const isParameter = "isParameter" in entity && entity.isParameter;
  for (const { position } of isParameter ? [] : [entity, ...declarations]) {
    if (position === 0) continue;
    const { file, start } = spanAt(analysis.sources, position);
    const end = file.lineStart(start);
    const above = decodeText(file.bytes.subarray(Math.max(end - LONGEST_COMMENT, 0), end));
    const comment = isOnDisk(file) ? COMMENT_AT_END.exec(above)?.[1] : undefined;
    if (comment !== undefined)
      return comment
        .split(/\r?\n/)
        .map((line) => line.replace(/^\s+(\*?)/, (_, star) => star && " *"));
  }
  return [];
}

function detailsOf(analysis: Analysis, entity: Entity): string[] {
  const declaration = declarationOf(analysis, entity);
  if (entity instanceof Macro || entity instanceof Label) return [declaration];
  if (entity instanceof Tag) {
    const { type } = entity;
    if (!entity.isComplete || type === null) return [declaration];
    return [...definitionOf(entity, type.size), ...measuresOf(type)];
  }
  if (isMember(entity)) return [declaration, `// ${placeOf(entity)}`];
  const { tag, size } = entity.type;
  const showsTag = entity.kind === DeclarationKind.Typedef && tag?.isComplete === true;
  return [declaration, ...(showsTag ? definitionOf(tag, size) : []), ...measuresOf(entity.type)];
}

/** Markdown. It is all one block of code, so that nothing in the source is taken for markup. */
export function describe(analysis: Analysis, entity: Entity): string {
  const text = [...commentOn(analysis, entity), ...detailsOf(analysis, entity)].join("\n");
  const longestRun = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}c\n${text}\n${fence}`;
}
