// Compressed debugging sections, as `gcc -gz` writes them: a header, then a zlib stream.

import { SectionFlag } from "../../object/elf.ts";
import { isAlignment, read64, viewOf } from "../../object/elf-file.ts";
import type { Section } from "../../object/model.ts";
import { QuernError } from "../../source/error.ts";
import type { Context } from "../context.ts";

/** The method, the size and the alignment, in 8 bytes each. */
const HEADER_SIZE = 24;
const METHOD_ZLIB = 1;

export function inflateSection(context: Context, fileName: string, section: Section): void {
  // The section is about to be dropped.
  if (context.options.strip !== "none") return;
  const fault = (cause: string): QuernError =>
    new QuernError(`${fileName}: section ${section.name} ${cause}`);
  if (section.data.length < HEADER_SIZE) throw fault("is truncated");
  const header = viewOf(section.data);
  if (header.getUint32(0, true) !== METHOD_ZLIB) {
    throw fault(
      "is compressed by a method other than zlib; build it with -gz=zlib, or link with -S",
    );
  }
  const data = context.environment.inflate?.(section.data.subarray(HEADER_SIZE));
  const alignment = read64(header, 16);
  if (data?.length !== read64(header, 8) || !isAlignment(alignment))
    throw fault("cannot be decompressed");
  section.data = data;
  section.alignment = alignment || 1;
  section.flags &= ~SectionFlag.Compressed;
}
