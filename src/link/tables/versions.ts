// Symbol versioning: the versions that the output defines, those it needs from each library, and a
// table beside `.dynsym` that gives each symbol one of them.

import { SectionType, VersionIndex } from "../../object/elf.ts";
import type { StringTableBuilder } from "../../object/strings.ts";
import { systemVHash } from "../../object/symbol-hashes.ts";
import type { Context } from "../context.ts";
import { definedVersions, ownName } from "../exports.ts";
import type { InputLibrary } from "../input/files.ts";
import type { OutputSection } from "../sections/output-section.ts";
import type { DynamicSymbols } from "./dynamic-symbols.ts";
import { addFixedTable } from "./table.ts";

const FORMAT_REVISION = 1;
/** Marks the definition that stands for the file itself. */
const BASE_VERSION = 1;

/** A section that is not needed has size 0. */
export interface VersionTables {
  readonly indices: OutputSection;
  readonly definitions: OutputSection;
  readonly needs: OutputSection;
}

export function createVersionTables(
  context: Context,
  symbols: DynamicSymbols,
  strings: StringTableBuilder,
): VersionTables {
  const definitions = createDefinitions(context, strings);
  let next = Math.max(definitions.info, VersionIndex.Global) + 1;
  const needed = new Map<InputLibrary, Map<string, number>>();
  const entries = new Uint16Array(symbols.symbols.length + 1);
  symbols.symbols.forEach(({ library, libraryIndex, version }, position) => {
    const name = library?.contents.version(libraryIndex) ?? "";
    entries[position + 1] = version;
    if (library === undefined || name === "") return;
    const versions = needed.get(library) ?? new Map<string, number>();
    const index = versions.get(name) ?? next++;
    needed.set(library, versions.set(name, index));
    entries[position + 1] = index;
  });

  const isVersioned = next > VersionIndex.Global + 1;
  const contents = new Uint8Array(entries.buffer, 0, isVersioned ? entries.byteLength : 0);
  const indices = addFixedTable(context, ".gnu.version", SectionType.VersionIndices, 2, contents);
  indices.linked = symbols.section;
  indices.entrySize = 2;
  return { indices, definitions, needs: createNeeds(context, needed, strings) };
}

function addRecords(
  context: Context,
  name: string,
  type: SectionType,
  words: number[],
  count: number,
): OutputSection {
  const section = addFixedTable(
    context,
    name,
    type,
    8,
    new Uint8Array(Uint32Array.from(words).buffer),
  );
  section.info = count;
  return section;
}

/** Each version is a 20-byte record, followed by 8 bytes for its name and for each parent's. */
function createDefinitions(context: Context, strings: StringTableBuilder): OutputSection {
  const versions = definedVersions(context).map((node) => [node.name, ...node.parents]);
  if (versions.length > 0) versions.unshift([ownName(context)]);
  const words: number[] = [];
  versions.forEach((names, index) => {
    const flags = index === 0 ? BASE_VERSION : 0;
    const next = index + 1 < versions.length ? 20 + names.length * 8 : 0;
    words.push(
      FORMAT_REVISION | (flags << 16),
      (index + 1) | (names.length << 16),
      systemVHash(names[0]),
      20,
      next,
    );
    names.forEach((name, position) => {
      words.push(strings.add(name), position + 1 < names.length ? 8 : 0);
    });
  });
  return addRecords(
    context,
    ".gnu.version_d",
    SectionType.VersionDefinitions,
    words,
    versions.length,
  );
}

/** Each library is a 16-byte record, followed by another for each of its versions. */
function createNeeds(
  context: Context,
  needed: Map<InputLibrary, Map<string, number>>,
  strings: StringTableBuilder,
): OutputSection {
  const words: number[] = [];
  let librariesLeft = needed.size;
  for (const [library, versions] of needed) {
    const next = --librariesLeft > 0 ? 16 + versions.size * 16 : 0;
    words.push(FORMAT_REVISION | (versions.size << 16), strings.add(library.soname), 16, next);
    let versionsLeft = versions.size;
    for (const [name, index] of versions) {
      words.push(systemVHash(name), index << 16, strings.add(name), --versionsLeft > 0 ? 16 : 0);
    }
  }
  return addRecords(context, ".gnu.version_r", SectionType.VersionNeeds, words, needed.size);
}
