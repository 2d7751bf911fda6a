/**
 * The IR that an object carries for whole-program optimisation: a module as the optimiser's first
 * stage left it, and the settings that it is to be compiled with. docs/reference/whole-program.md has the
 * layout. An object on disk has its machine code too, so IR that does not fit is simply passed over.
 */
import type { CodeOptions } from "../../back/options.ts";
import { crc32, readContainer, writeContainer } from "../../bytecode/container.ts";
import { readSignature, writeSignature } from "../../ir/binary/details.ts";
import { decodeModule, encodeModule } from "../../ir/binary/module.ts";
import { Reader, Writer } from "../../ir/binary/stream.ts";
import type { Module } from "../../ir/module.ts";
import { OPS } from "../../ir/ops.ts";
import { Binding, SectionFlag, SectionType } from "../../object/elf.ts";
import { addSection, type ObjectFile, SpecialSection, sectionSize } from "../../object/model.ts";
import { packHeat } from "../../opt/module/heat.ts";
import type { Part } from "../../opt/module/merge.ts";
import { QuernError } from "../../source/error.ts";
import { decodeText, encodeText } from "../../source/text.ts";
import { VERSION } from "../../source/version.ts";
import type { Job } from "../job.ts";

const SECTION = ".quern.ir";
const FORMAT = 1;

/** Only modules that agree in all of these are merged. */
export interface Settings {
  readonly optimization: Job["optimization"];
  readonly mayCallMemoryFunctions: boolean;
  readonly disabledPasses: readonly string[];
  readonly code: CodeOptions;
}

export interface StoredUnit extends Part {
  readonly settings: Settings;
}

/** The module's bodies must not be packed yet. */
export function encodeUnit(module: Module, settings: Settings): Uint8Array {
  const out = new Writer();
  out.text(JSON.stringify(settings));
  out.bytes(encodeModule(module, false));
  out.list(module.castSignatures, (signature) => writeSignature(out, signature));
  out.list(module.globals, ({ body }) =>
    out.list(body === null ? [] : packHeat(body), (number) => out.unsigned(number)),
  );
  return out.take();
}

/** Call it when the object is otherwise complete. */
export function attachUnit(object: ObjectFile, unit: Uint8Array): void {
  const data = writeContainer([
    { name: "stamp", bytes: encodeText(stampOf(object)) },
    { name: "unit", bytes: unit },
  ]);
  const index = addSection(object, SECTION, SectionType.ProgBits, SectionFlag.Exclude, 1);
  object.sections[index].data = data;
}

export function readUnit(object: ObjectFile): StoredUnit | undefined {
  const section = object.sections.find(({ name }) => name === SECTION);
  if (section === undefined) return undefined;
  try {
    const parts = readContainer(section.data);
    const fits = parts.length === 2 && decodeText(parts[0].bytes) === stampOf(object);
    return fits ? decodeUnit(parts[1].bytes) : undefined;
  } catch (error) {
    // Another linker's `-r` puts the sections of several objects end to end.
    if (error instanceof QuernError) return undefined;
    throw error;
  }
}

function decodeUnit(bytes: Uint8Array): StoredUnit {
  const input = new Reader(bytes);
  const settings: Settings = JSON.parse(input.text());
  const module = decodeModule(input.bytes());
  for (const signature of input.list(() => readSignature(input)))
    module.castSignatures.push(signature);
  return { settings, module, heat: input.list(() => input.list(() => input.unsigned())) };
}

/**
 * Says which compiler wrote the IR, and what the object was like. A tool that renames or hides
 * symbols, or adds code, changes the second, and the IR then no longer stands for the object.
 */
function stampOf({ sections, symbols }: ObjectFile): string {
  const operations = Object.values(OPS).map(({ name }) => name);
  const size = sections
    .filter(({ flags }) => (flags & SectionFlag.Alloc) !== 0)
    .reduce((sum, section) => sum + sectionSize(section), 0);
  const names = symbols
    .filter(({ binding }) => binding !== Binding.Local)
    .map(({ name, binding, visibility, section }) =>
      [name, binding, visibility, section === SpecialSection.Undefined ? 0 : 1].join(),
    );
  const outline = `${operations.join()} ${names.sort().join()} ${size}`;
  return `${FORMAT} ${VERSION} ${crc32(encodeText(outline))}`;
}
