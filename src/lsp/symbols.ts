/** The outline of a file: what it defines at file scope, with the members of its types. */
import { type DocumentSymbol, SymbolKind } from "vscode-languageserver";
import { DeclarationKind } from "../front/c/tree/declarations.ts";
import { Tag } from "../front/c/types/type.ts";
import type { Position } from "../source/source-map.ts";
import type { Analysis } from "./analysis.ts";
import { declarationOf } from "./describe.ts";
import { type Entity, type EntityKind, isDeclaration, kindOf } from "./entities.ts";
import { rangeOf, spanAt } from "./places.ts";

const SYMBOL_KINDS: Record<EntityKind, SymbolKind> = {
  macro: SymbolKind.Constant,
  function: SymbolKind.Function,
  variable: SymbolKind.Variable,
  local: SymbolKind.Variable,
  typedef: SymbolKind.Class,
  constant: SymbolKind.EnumMember,
  member: SymbolKind.Field,
  label: SymbolKind.Key,
  struct: SymbolKind.Struct,
  union: SymbolKind.Struct,
  enum: SymbolKind.Enum,
};

interface Entry {
  readonly name: string;
  readonly entity: Entity;
  readonly position: Position;
}

function entryOf(entity: Entity & { name: string }): Entry {
  return { name: entity.name, entity, position: entity.position };
}

/** The members or enumerators that a declaration spells out. */
function partsOf({ entity, position }: Entry): Entry[] {
  const unnamed = kindOf(entity) === "typedef" && isDeclaration(entity) ? entity.type.tag : null;
  const tag = entity instanceof Tag ? entity : unnamed?.name === "" ? unnamed : null;
  if (tag === null || position !== entity.position) return [];
  return [...tag.constants, ...tag.membersByName.values()].map(entryOf);
}

function symbolOf(analysis: Analysis, entry: Entry, children: DocumentSymbol[]): DocumentSymbol {
  const { name, entity, position } = entry;
  const selectionRange = rangeOf(spanAt(analysis.sources, position));
  const ranges = [selectionRange, ...children.map(({ range }) => range)];
  const isGlobal = isDeclaration(entity) && entity.kind === DeclarationKind.Global;
  if (isGlobal && entity.definition !== null && entity.position === position)
    ranges.push(rangeOf(spanAt(analysis.sources, entity.definition.endPosition)));
  const ends = ranges
    .flatMap(({ start, end }) => [start, end])
    .sort((first, second) => first.line - second.line || first.character - second.character);
  const range = { start: ends[0], end: ends[ends.length - 1] };
  const detail = declarationOf(analysis, entity);
  return { name, detail, kind: SYMBOL_KINDS[kindOf(entity)], range, selectionRange, children };
}

export function outlineOf(analysis: Analysis): DocumentSymbol[] {
  const { sources, mainFile, references, macros, unit } = analysis;
  const isHere = ({ position }: Entry): boolean => sources.fileAt(position) === mainFile;
  const atFileScope = new Set<Entity>(unit?.declarations);
  const declared = references
    .filter(
      ({ target, isDeclaration }) =>
        isDeclaration && (atFileScope.has(target) || target instanceof Tag),
    )
    .map(({ target, position }): Entry => ({ name: target.name, entity: target, position }));
  const defined = [...macros].flatMap(([name, definitions]) =>
    definitions.map((entity): Entry => ({ name, entity, position: entity.position })),
  );
  const entries = [...declared, ...defined].filter(isHere);
  const parts = new Set(entries.flatMap(partsOf).map(({ entity }) => entity));
  return entries
    .filter(({ entity }) => !parts.has(entity))
    .sort(
      (first, second) =>
        sources.filePosition(first.position) - sources.filePosition(second.position),
    )
    .map((entry) => {
      const children = partsOf(entry).filter(isHere);
      return symbolOf(
        analysis,
        entry,
        children.map((child) => symbolOf(analysis, child, [])),
      );
    });
}
