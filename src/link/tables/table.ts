// What the sections that the linker makes from nothing have in common.

import { SectionFlag, type SectionType } from "../../object/elf.ts";
import type { Context } from "../context.ts";
import { OutputSection } from "../sections/output-section.ts";

/** Makes a loaded, read-only section, which becomes part of the output unless it is empty. */
export function addTable(
  context: Context,
  name: string,
  type: SectionType,
  alignment: number,
  size: number,
  entrySize = 0,
): OutputSection {
  const section = new OutputSection(name, type, SectionFlag.Alloc, alignment);
  section.size = size;
  section.entrySize = entrySize;
  if (size > 0) context.outputSections.push(section);
  return section;
}

/** Like `addTable`, for contents that are known before layout. */
export function addFixedTable(
  context: Context,
  name: string,
  type: SectionType,
  alignment: number,
  contents: Uint8Array,
): OutputSection {
  const section = addTable(context, name, type, alignment, contents.length);
  section.contents = contents;
  return section;
}
