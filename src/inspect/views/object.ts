/** The sections, symbols and relocations of the object that holds the file in view. */
import { hex, signedHex } from "../../asm/dump/dumped-file.ts";
import { Binding, SectionFlag, SectionType, SymbolType } from "../../object/elf.ts";
import { type ObjectFile, type Section, SpecialSection, sectionSize } from "../../object/model.ts";
import { sourcesFor } from "../builds.ts";
import { CodeBook } from "../code-book.ts";
import { relocationName } from "../listings.ts";
import type { Table, Views } from "../model.ts";
import { fileOf, NO_ORIGIN } from "../program.ts";
import { type Recorder, type Setting, tableOf } from "../recorder.ts";

const SPECIAL_SECTIONS = new Map([
  [SpecialSection.Undefined, "(elsewhere)"],
  [SpecialSection.Absolute, "(absolute)"],
  [SpecialSection.Common, "(common)"],
]);

export function recordObject(setting: Setting): Recorder<Views["object"]> {
  const { program, focus } = setting.survey;
  const [wanted] = sourcesFor(program, fileOf(focus.origin));
  const book = new CodeBook(setting);
  let found: { path: string; object: ObjectFile } | undefined;
  const assembled = (path: string, object: ObjectFile): void => {
    if (found === undefined || path === wanted) found = { path, object };
  };
  return {
    observer: { ...book.observer, assembled },
    finish: () => {
      if (found === undefined) return null;
      const { path, object } = found;
      return [sectionsOf(object), symbolsOf(book, path, object), relocationsOf(book, path, object)];
    },
  };
}

function describeSection({ type, flags }: Section): string {
  if (flags & SectionFlag.Execute) return "code";
  if (!(flags & SectionFlag.Alloc)) return "not loaded";
  if (type === SectionType.NoBits) return "zeros";
  if (flags & SectionFlag.Strings) return "strings";
  return flags & SectionFlag.Write ? "writable data" : "read-only data";
}

function sectionsOf({ sections }: ObjectFile): Table {
  const rows = sections.slice(1).map((section) => {
    const figures = [sectionSize(section), section.alignment, section.relocations.count];
    return {
      origin: NO_ORIGIN,
      cells: [section.name, describeSection(section), ...figures.map(String)],
    };
  });
  return tableOf("Sections", ["Name", "Holds", "#Bytes", "#Alignment", "#Relocations"], rows);
}

/** A script's object has the runtime too, which would bury the program. */
function ownFirst<Row extends { origin: number }>(rows: Row[]): Row[] {
  return rows.sort(
    (one, other) => Number(one.origin === NO_ORIGIN) - Number(other.origin === NO_ORIGIN),
  );
}

function symbolsOf(book: CodeBook, path: string, { symbols, sections }: ObjectFile): Table {
  const named = symbols.filter(({ name, type }) => name !== "" && type !== SymbolType.File);
  const rows = named.map(({ name, section, value, size, binding, type }) => {
    const isDefined = section !== SpecialSection.Undefined;
    return {
      origin: book.originOf(path, name),
      cells: [
        name,
        type === SymbolType.None ? "" : SymbolType[type].toLowerCase(),
        Binding[binding].toLowerCase(),
        SPECIAL_SECTIONS.get(section) ?? sections[section].name,
        ...(isDefined ? [`0x${hex(value)}`, String(size)] : ["", ""]),
      ],
    };
  });
  return tableOf(
    "Symbols",
    ["Name", "Kind", "Binding", "Section", "#Offset", "#Bytes"],
    ownFirst(rows),
  );
}

function relocationsOf(book: CodeBook, path: string, object: ObjectFile): Table {
  const placeOf = book.placesIn(path, object);
  const rows = object.sections.flatMap(({ name, relocations }, section) =>
    Array.from({ length: relocations.count }, (_, index) => {
      const offset = relocations.offset(index);
      const target = object.symbols[relocations.symbol(index)];
      const { symbol, origin } = placeOf(section, offset);
      return {
        origin,
        cells: [
          name,
          `0x${hex(offset)}`,
          symbol?.name ?? "",
          relocationName(object.machine, relocations.type(index)),
          (target.name || (object.sections[target.section]?.name ?? "")) +
            signedHex(relocations.addend(index)),
        ],
      };
    }),
  );
  return tableOf("Relocations", ["Section", "#Offset", "In", "Kind", "Wants"], ownFirst(rows));
}
