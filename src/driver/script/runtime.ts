/** Puts into a program's module the parts of the runtime that it uses. */
import type { FunctionCode } from "../../back/back-end.ts";
import { DataWriter } from "../../front/ts/image/data-writer.ts";
import { type Image, KeyReach } from "../../front/ts/image/image.ts";
import { ReachableCells } from "../../front/ts/image/reachable-cells.ts";
import type { Link } from "../../front/ts/image/runtime.ts";
import { Storage } from "../../front/ts/image/storage.ts";
import { decodeFunction } from "../../ir/binary/function.ts";
import { CELL_SECTION, REF_SIZE, ROOT_SECTION } from "../../ir/managed.ts";
import { Attribute, type Global, GlobalKind, Linkage, type Module } from "../../ir/module.ts";
import { forEachReference } from "../../opt/module/remove-unused.ts";
import type { Manifest } from "./manifest.ts";

const NO_BYTES = new Uint8Array(0);

/** Gives the optimiser the bodies of the small functions that the program calls. */
export function offerInlineBodies(module: Module, manifest: Manifest): void {
  const callers = module.globals.filter(({ body }) => body !== null);
  const offer = (id: number): void => {
    const global = module.globals[id];
    if (global.kind !== GlobalKind.Function || global.body !== null) return;
    const packed = manifest.record(id)?.compiled?.packedBody;
    if (packed === undefined) return;
    global.body = decodeFunction(module.target, packed);
    global.linkage = Linkage.InlineOnly;
    callers.push(global);
  };
  for (const caller of callers) forEachReference(caller, offer);
}

/**
 * Follows references from the runtime's entry through code, data and static cells, and defines what
 * it finds. Gives the code of the functions, the program's own among them, that can be reached.
 */
export function addReachableRuntime(
  image: Image,
  manifest: Manifest,
  own: readonly FunctionCode[],
): FunctionCode[] {
  const { module } = image;
  const ownCode = new Map(own.map((code) => [code.global, code]));
  const reflective = new Set(manifest.index.reflective);
  const { links } = manifest.index;
  const linksOf = new Map<number, Link[]>();
  for (const link of links) {
    for (const id of [link.word, link.trigger]) linksOf.set(id, [...(linksOf.get(id) ?? []), link]);
  }
  const reached = new Set<number>();
  const reach = (id: number): void => {
    if (id >= 0) reached.add(id);
  };
  const cells = new ReachableCells(image, reach);
  const codes: FunctionCode[] = [];
  for (const global of module.globals) if (global.has(Attribute.Used)) reach(global.id);
  // A program may throw any value, which only the inspector can then show.
  const raise = image.runtimeFunction("raise").id;
  const throws = (code: FunctionCode): boolean =>
    "bytes" in code && code.relocations.some(({ symbol }) => symbol === raise);
  if (own.some(throws)) reach(image.runtimeFunction("inspectValue").id);
  // The set grows as it is walked.
  for (const id of reached) {
    const global = module.globals[id];
    for (const { word, trigger, target } of linksOf.get(id) ?? []) {
      if (reached.has(word) && reached.has(trigger)) reach(target);
    }
    const cell = image.findCell(id);
    if (cell !== undefined) {
      cells.add(cell);
      continue;
    }
    const code = ownCode.get(id) ?? adopt(global, manifest);
    if (reflective.has(id)) cells.widen(KeyReach.Unknown);
    for (const { target } of global.data?.relocations ?? []) reach(target);
    if (code === undefined || !("bytes" in code)) continue;
    codes.push(code);
    for (const { symbol } of code.relocations) reach(symbol);
  }
  for (const global of module.globals) if (!reached.has(global.id)) global.data = null;
  cells.define();
  for (const link of links)
    if (reached.has(link.word)) defineLink(image, link, reached.has(link.trigger));
  for (const section of [ROOT_SECTION, CELL_SECTION]) openSection(module, section);
  return codes;
}

/** Defines a global of the runtime, unless the program has. Gives its code if it is a function. */
function adopt(global: Global, manifest: Manifest): FunctionCode | undefined {
  const record = global.data === null ? manifest.record(global.id) : undefined;
  const code = record?.compiled?.code;
  if (record === undefined || (code === undefined && record.data === undefined)) return undefined;
  global.linkage = global.has(Attribute.Used) ? Linkage.External : Linkage.Internal;
  global.section = record.section;
  global.alignment = record.alignment;
  global.data = record.data ?? null;
  if (code !== undefined) global.packedBody = NO_BYTES;
  return code;
}

function defineLink(image: Image, { word, target }: Link, isLinked: boolean): void {
  const writer = new DataWriter(image, REF_SIZE);
  if (isLinked) writer.write(0, Storage.Pointer, { id: target });
  Object.assign(image.module.globals[word], { data: writer.finish(), alignment: REF_SIZE });
}

/** The collector names the ends of its sections, so none may be missing. */
function openSection(module: Module, section: string): void {
  const filler = module.declareUnique(section, GlobalKind.Data);
  filler.section = section;
  filler.alignment = REF_SIZE;
  filler.data = { size: REF_SIZE, bytes: NO_BYTES, relocations: [] };
}
