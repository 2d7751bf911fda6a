/**
 * A compiled part as bytes, which is how the cache keeps it. One that has just been compiled takes the
 * same way into its program, so the program's bytes never tell which parts were in the cache.
 *
 * Globals go by the part's numbers. After those that lowering made come those that compiling added.
 */
import { type FunctionBytes, MOVABLE_SITE } from "../../../back/output/function-code.ts";
import { CellForm, type StaticCell } from "../../../front/ts/image/cells.ts";
import type { Image, KeyReach } from "../../../front/ts/image/image.ts";
import { readData, writeData } from "../../../ir/binary/module.ts";
import { Reader, Writer } from "../../../ir/binary/stream.ts";
import { MASKED_SLOTS, REF_SIZE } from "../../../ir/managed.ts";
import { type Data, type Global, GlobalKind, Linkage } from "../../../ir/module.ts";
import { QuernError } from "../../../source/error.ts";
import { decodeText, encodeText } from "../../../source/text.ts";
import { parse, readCode, stringify, writeCode } from "../manifest.ts";
import { renumberCell } from "./numbering.ts";
import type { Part } from "./split.ts";

export interface CompiledPart {
  readonly part: Part;
  readonly keyReach: KeyReach;
  /** Its table for stack traces. */
  readonly sites: Uint8Array;
  /** The word that is to say where that lies in the program's table. */
  readonly anchor: number;
}

/** A global that compiling added. An atom is its text, since a program has only one of each. */
type Addition =
  | string
  | { readonly role: "cell"; readonly stem: string; readonly cell: StaticCell }
  | { readonly role: "anchor" | "function"; readonly stem: string }
  | { readonly role: "external"; readonly name: string; readonly kind: GlobalKind }
  | ({ readonly role: "data"; readonly stem: string } & Pick<Global, "attributes" | "alignment">);

interface Header {
  readonly keyReach: KeyReach;
  readonly additions: readonly Addition[];
}

const NO_BYTES = new Uint8Array(0);

/** Takes what the part leads to out of the image in which it was compiled. */
export function packPart(
  { part: { named, bodies }, keyReach, sites, anchor }: CompiledPart,
  image: Image,
  codes: ReadonlyMap<number, FunctionBytes>,
): Uint8Array {
  const loweredCount = named.ids.length;
  const numberOf = (id: number): number => named.numberOf(id);
  const additions: Addition[] = [];
  // A body that was never reached, or was inlined, has no code.
  const functions = bodies.flatMap(({ id }) => {
    const code = codes.get(id);
    return code === undefined ? [] : [renumberCode(code, numberOf)];
  });
  const data: Data[] = [];
  // The list grows as it is walked.
  for (let index = loweredCount; index < named.ids.length; index++) {
    const id = named.ids[index];
    const code = codes.get(id);
    if (code !== undefined) functions.push(renumberCode(code, numberOf));
    const global = image.module.globals[id];
    const { name, kind, attributes, alignment } = global;
    const stem = name.replace(/\.\d+\b/g, "");
    const cell = image.cells.get(id);
    if (cell?.form === CellForm.Atom && cell.isInterned) additions.push(cell.text);
    else if (cell) additions.push({ role: "cell", stem, cell: renumberCell(cell, numberOf) });
    else if (id === anchor) additions.push({ role: "anchor", stem });
    else if (code !== undefined) additions.push({ role: "function", stem });
    else if (global.data === null) additions.push({ role: "external", name, kind });
    else {
      additions.push({ role: "data", stem, attributes, alignment });
      data.push(renumberData(global.data, numberOf));
    }
  }
  const out = new Writer();
  out.bytes(sites);
  out.bytes(encodeText(stringify({ keyReach, additions } satisfies Header)));
  for (const one of data) writeData(out, one);
  out.list(functions, (code) => {
    out.unsigned(code.global);
    writeCode(out, code);
  });
  return out.take();
}

/** Gathers a program's compiled parts into the image that it was lowered in. */
export class Assembly {
  readonly codes: FunctionBytes[] = [];
  /** The parts' tables, one after another. */
  readonly sites = new Writer();

  constructor(private readonly image: Image) {}

  /** `lowered` are the globals that the part named before it was compiled. */
  add(bytes: Uint8Array, lowered: readonly number[], runtimeCount: number): void {
    const { image } = this;
    const { globals } = image.module;
    const input = new Reader(bytes);
    const sites = input.bytes();
    const origin = this.sites.length;
    this.sites.append(sites);
    const { keyReach, additions } = parse<Header>(decodeText(input.bytes()));
    image.keyReach = Math.max(image.keyReach, keyReach);
    const ids = [...lowered, ...additions.map((addition) => this.declare(addition))];
    const idOf = (number: number): number =>
      number < runtimeCount ? number : ids[number - runtimeCount];
    for (const [index, addition] of additions.entries()) {
      if (typeof addition === "string") continue;
      const global = globals[ids[lowered.length + index]];
      if (addition.role === "cell") image.adopt(renumberCell(addition.cell, idOf));
      else if (addition.role === "anchor") defineAnchor(global, origin);
      else if (addition.role === "data") {
        global.data = renumberData(readData(input), idOf);
        global.attributes = addition.attributes;
        global.alignment = addition.alignment;
      }
    }
    for (let left = input.count(); left > 0; left--) {
      const code = renumberCode(readCode(input, input.unsigned()), idOf);
      globals[code.global].packedBody = NO_BYTES;
      this.codes.push(this.withSitesMoved(code, origin));
    }
  }

  private declare(addition: Addition): number {
    const { image } = this;
    if (typeof addition === "string") return image.atom(addition).id;
    if (addition.role === "external") return image.module.declare(addition.name, addition.kind).id;
    const kind = addition.role === "function" ? GlobalKind.Function : GlobalKind.Data;
    return image.module.declareUnique(addition.stem, kind).id;
  }

  private withSitesMoved(code: FunctionBytes, origin: number): FunctionBytes {
    const marks = code.relocations.filter(({ symbol }) => symbol === MOVABLE_SITE);
    if (marks.length === 0) return code;
    // A frame's map has as many bits for a site as for a mask.
    if (this.sites.length > 1 << MASKED_SLOTS)
      throw new QuernError("the program has too many calls to be built at -O1; use -O2");
    const bytes = code.bytes.slice();
    const view = new DataView(bytes.buffer);
    for (const { offset } of marks)
      view.setInt32(offset, view.getInt32(offset, true) + origin, true);
    const relocations = code.relocations.filter(({ symbol }) => symbol !== MOVABLE_SITE);
    return { ...code, bytes, relocations };
  }
}

/** A descriptor on the shadow stack has its site in the upper half. */
function defineAnchor(global: Global, origin: number): void {
  const bytes = new Uint8Array(REF_SIZE);
  new DataView(bytes.buffer).setUint32(REF_SIZE / 2, origin, true);
  global.data = { size: REF_SIZE, bytes, relocations: [] };
  global.alignment = REF_SIZE;
  global.linkage = Linkage.Internal;
}

function renumberCode(code: FunctionBytes, numberOf: (id: number) => number): FunctionBytes {
  const relocations = code.relocations.map(({ offset, type, symbol, addend }) => ({
    offset,
    type,
    symbol: numberOf(symbol),
    addend,
  }));
  return { ...code, global: numberOf(code.global), relocations };
}

function renumberData(data: Data, numberOf: (id: number) => number): Data {
  const relocations = data.relocations.map((relocation) => ({
    ...relocation,
    target: numberOf(relocation.target),
    minus: numberOf(relocation.minus),
  }));
  return { ...data, relocations };
}
