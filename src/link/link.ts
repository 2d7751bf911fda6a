// The linker, step by step. docs/reference/linker.md describes what it does for its users.

import { FileType, Machine } from "../object/elf.ts";
import { viewOf } from "../object/elf-file.ts";
import { SectionTable, writeFileHeader } from "../object/records.ts";
import { usesGnuAbi } from "../object/write.ts";
import { Context } from "./context.ts";
import type { Image } from "./cpu.ts";
import { checkLibraryReferences, chooseExports } from "./exports.ts";
import { loadInputs } from "./input/load.ts";
import { Landmarks } from "./landmarks.ts";
import { Layout } from "./layout.ts";
import { describeLink } from "./map.ts";
import type { LinkEnvironment, LinkOptions, LinkResult } from "./options.ts";
import { combineObjects } from "./relocatable.ts";
import { placeSymbols, Relocator } from "./relocate.ts";
import { Scan } from "./scan.ts";
import { collectUnusedSections } from "./sections/collect.ts";
import { UnwindTables } from "./sections/frames.ts";
import {
  allocateCommonSymbols,
  convertOldConstructors,
  discardDirectives,
  gatherSections,
} from "./sections/gather.ts";
import { mergeSections, splitMergeableSections } from "./sections/merge.ts";
import { writeBuildId } from "./tables/build-id.ts";
import { allocateCopies } from "./tables/copies.ts";
import { Tables } from "./tables/tables.ts";
import { Thunks } from "./thunks.ts";
import { linkModule } from "./wasm/link.ts";

/** Links the inputs. Faults are thrown as one `QuernError`, with a line for each. */
export function link(options: LinkOptions, environment: LinkEnvironment): LinkResult {
  const context = new Context(options, environment);
  loadInputs(context);
  context.stopOnErrors();
  const linkWhole = context.machine === Machine.Wasm32 ? linkModule : linkImage;
  const bytes = options.kind === "relocatable" ? linkRelocatable(context) : linkWhole(context);
  context.stopOnErrors();
  const map = options.mapFile === undefined ? undefined : describeLink(context);
  return { bytes, map, exports: [...context.hostExports.keys()] };
}

function linkRelocatable(context: Context): Uint8Array {
  new Landmarks(context).applyAssignments();
  new UnwindTables(context).dropUnusedRecords();
  return combineObjects(context);
}

function linkImage(context: Context): Uint8Array {
  const options = context.options;

  // Settle what each symbol is, and who may see it.
  const wantsExecutableStack = discardDirectives(context);
  context.carriedLibc?.dropUnwindTables(context);
  allocateCommonSymbols(context);
  const landmarks = new Landmarks(context);
  landmarks.defineWanted();
  landmarks.applyAssignments();
  chooseExports(context);
  checkLibraryReferences(context);

  // Settle which bytes of the inputs are kept.
  convertOldConstructors(context);
  splitMergeableSections(context);
  const unwindTables = new UnwindTables(context);
  if (options.gcSections) collectUnusedSections(context);
  unwindTables.dropUnusedRecords();
  mergeSections(context);

  // Find out what the relocations need, and make room for it.
  const scan = new Scan(context);
  const copied = allocateCopies(context, scan.needy);
  context.stopOnErrors();
  gatherSections(context);
  const tables = new Tables(context, scan, copied, unwindTables);

  // Give everything an address.
  const thunks = new Thunks(context, scan.actions, tables);
  let layout: Layout;
  do {
    layout = new Layout(context, options.executableStack ?? wantsExecutableStack);
    placeSymbols(context);
  } while (thunks.grow());
  landmarks.place(layout);

  // Write it all out.
  const sectionTable = new SectionTable(layout.sections, layout.fileSize);
  const bytes = new Uint8Array(sectionTable.end);
  const gotBase = layout.find(context.cpu.gotBaseSection)?.address ?? layout.base;
  const image: Image = { bytes, view: viewOf(bytes), gotBase };
  tables.write(image, layout);
  const relocator = new Relocator(context, image, layout, tables, scan, thunks);
  for (const section of layout.sections) relocator.writeSection(section);
  writeFileHeader(image.view, {
    type: context.isPositionIndependent ? FileType.Dynamic : FileType.Executable,
    machine: context.cpu.machine,
    flags: context.objects[0]?.object.flags ?? 0,
    entry: entryAddress(context, layout),
    usesGnuAbi: context.globals.some(usesGnuAbi),
    segments: layout.segments,
  });
  sectionTable.write(bytes, image.view);
  if (tables.buildId !== undefined) writeBuildId(bytes, tables.buildId);
  context.environment.observer?.(context, bytes);
  return bytes;
}

function entryAddress(context: Context, layout: Layout): number {
  const name = context.entryName ?? "_start";
  const symbol = context.definedGlobal(name);
  if (symbol !== undefined) return symbol.address;
  if (Number.isSafeInteger(Number(name))) return Number(name);
  if (context.isShared && context.entryName === undefined) return 0;
  const address = layout.find(".text")?.address ?? 0;
  context.warn(`cannot find entry symbol ${name}; defaulting to 0x${address.toString(16)}`);
  return address;
}
