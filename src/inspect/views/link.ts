/** The link: each hole in the program's own code and data before and after it is patched, and the map. */
import { hex } from "../../asm/dump/dumped-file.ts";
import { WasmWriter } from "../../back/wasm/writer.ts";
import type { Context } from "../../link/context.ts";
import type { InputObject, InputSection } from "../../link/input/files.ts";
import { listMembers, listPlacements } from "../../link/map.ts";
import type { Body, Functions } from "../../link/wasm/functions.ts";
import { addressAt, writeBody } from "../../link/wasm/relocate.ts";
import { WasmRelocation } from "../../object/wasm.ts";
import { baseNameOf } from "../../source/path.ts";
import { CodeBook, type Place } from "../code-book.ts";
import { hexBytes, type Listings, relocationName } from "../listings.ts";
import type { Cell, Table, Views } from "../model.ts";
import { NO_ORIGIN } from "../program.ts";
import { type Recorder, type Setting, tableOf } from "../recorder.ts";

interface Patch {
  readonly address: string;
  readonly before: Uint8Array;
  readonly after: Uint8Array;
  /** The instruction or the address as it now reads. */
  readonly meaning: string;
}

type Patcher = (section: InputSection, index: number, place: Place) => Patch;

export function recordLink(setting: Setting): Recorder<Views["link"]> {
  const book = new CodeBook(setting);
  let tables: Table[] | null = null;
  const linked = (context: Context, bytes: Uint8Array, functions?: Functions): void => {
    const patcher =
      functions === undefined
        ? imagePatcher(setting.listings, context, bytes)
        : modulePatcher(functions);
    const own = context.objects.filter(({ name }) => setting.survey.fileNumber(name) >= 0);
    const columns = ["#Address", "Wants", "Before", "After", "Now reads", "Kind"];
    tables = [
      tableOf(
        "Holes",
        columns,
        own.flatMap((file) => holesOf(book, file, patcher)),
      ),
      membersOf(context),
      mapOf(book, context),
    ];
  };
  return { observer: { ...book.observer, linked }, finish: () => tables };
}

/** Without the folders of the package. */
export function shortName({ name, archive }: InputObject): string {
  return archive === "" ? baseNameOf(name) : baseNameOf(archive) + name.slice(archive.length);
}

function holesOf(book: CodeBook, file: InputObject, patch: Patcher): Table["rows"] {
  const placeOf = book.placesIn(file.name, file.object);
  return file.sections.flatMap((section, number) => {
    const { relocations, output } = section;
    return Array.from(
      { length: section.isLive && output?.isAllocated ? relocations.count : 0 },
      (_, index) => {
        const place = placeOf(number, relocations.offset(index));
        if (place.origin === NO_ORIGIN) return [];
        const { address, before, after, meaning } = patch(section, index, place);
        const { displayName } = file.symbols[relocations.symbol(index)];
        const kind = relocationName(file.object.machine, relocations.type(index));
        const cells = [
          address,
          displayName,
          marked(before, after),
          marked(after, before),
          meaning,
          kind,
        ];
        return { origin: place.origin, cells };
      },
    ).flat();
  });
}

/** The bytes, of which those from the first to the last that differ from the others stand out. */
function marked(bytes: Uint8Array, others: Uint8Array): Cell {
  const differs = (byte: number, index: number): boolean => byte !== others[index];
  const [start, end] = [bytes.findIndex(differs), bytes.findLastIndex(differs) + 1];
  const text = hexBytes(bytes);
  return start < 0
    ? text
    : [text.slice(0, start * 3), text.slice(start * 3, end * 3 - 1), text.slice(end * 3 - 1)];
}

function imagePatcher(listings: Listings, { cpu }: Context, image: Uint8Array): Patcher {
  return (section, index, { symbol, row }) => {
    const { relocations, data } = section;
    const start = symbol && row ? symbol.value + row.offset : relocations.offset(index);
    const address = section.address + start;
    const at = (section.output?.offset ?? 0) + section.offset + start;
    const fieldEnd = relocations.offset(index) + cpu.fieldSizes[relocations.type(index)];
    const size = Math.max(row === undefined ? 0 : row.bytes.split(" ").length, fieldEnd - start);
    const after = image.subarray(at, at + size);
    // A call on RISC-V is two instructions, and relaxing may make two of one.
    const texts: string[] = [];
    for (let done = 0; row !== undefined && done < size; ) {
      const { text, length } = listings.decode(cpu.machine, image, at + done, address + done);
      texts.push(text.replace(/ +/, " "));
      done += length;
    }
    const meaning =
      texts.join("; ") ||
      `0x${hexBytes(after.toReversed())
        .replaceAll(" ", "")
        .replace(/^0+(?=.)/, "")}`;
    return {
      address: `0x${hex(address)}`,
      before: data.subarray(start, start + size),
      after,
      meaning,
    };
  };
}

/** A hole in WebAssembly code has no bytes, or those of a type, until the linker inserts a number. */
function modulePatcher(functions: Functions): Patcher {
  const bodies = new Map<InputSection, Body[]>();
  for (const { source } of functions.defined) {
    if (typeof source !== "function" && "section" in source)
      bodies.set(source.section, [...(bodies.get(source.section) ?? []), source]);
  }
  return (section, index, { symbol }) => {
    const { relocations, data } = section;
    const [start, kind] = [relocations.offset(index), relocations.type(index)];
    const address = `${symbol?.name}+0x${hex(start - (symbol?.value ?? 0))}`;
    const body = bodies.get(section)?.find(({ endRelocation }) => index < endRelocation);
    const out = new WasmWriter();
    const hasType = kind >= WasmRelocation.Callee && kind <= WasmRelocation.IndirectTailCall;
    const end =
      start + (body === undefined ? 4 : hasType ? functions.typeAt(section, start).length : 0);
    const callee = body?.callees[index - body.firstRelocation];
    if (body === undefined) out.integer(addressAt(functions, section, index), 4);
    else
      writeBody(out, functions, {
        section,
        start,
        end,
        firstRelocation: index,
        endRelocation: index + 1,
        callees: [callee],
      });
    const isAddress = kind <= WasmRelocation.Offset;
    const meaning = isAddress
      ? `0x${hex(addressAt(functions, section, index))}`
      : callee
        ? `function ${callee.index}`
        : "";
    return { address, before: data.subarray(start, end), after: out.toBytes(), meaning };
  };
}

function membersOf(context: Context): Table {
  const rows = listMembers(context).map(({ file, reason, user }) => ({
    origin: NO_ORIGIN,
    cells: [shortName(file), reason, user === undefined ? "" : shortName(user)],
  }));
  return tableOf("Library members", ["Taken", "For the symbol", "Wanted by"], rows);
}

function mapOf(book: CodeBook, context: Context): Table {
  const rows = listPlacements(context).map(({ address, size, name, file, depth }) => ({
    origin: depth === 2 && file !== undefined ? book.originOf(file.name, name) : NO_ORIGIN,
    cells: [
      `0x${hex(address)}`,
      String(size),
      depth === 0 ? ["", name] : "  ".repeat(depth) + name,
      depth === 1 && file !== undefined ? shortName(file) : "",
    ],
  }));
  return tableOf("Map", ["#Address", "#Bytes", "Section or symbol", "From"], rows);
}
