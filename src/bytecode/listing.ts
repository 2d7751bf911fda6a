/** Bytecode as text, for `quern objdump`. It is verified first, like any that is to be used. */
import type { Host } from "../host/host.ts";
import { unpackBody } from "../ir/binary/module.ts";
import { GlobalKind, Linkage, type Module } from "../ir/module.ts";
import { printModule } from "../ir/text/print.ts";
import { formatOf, readContainer } from "./container.ts";
import { readModules } from "./program.ts";
import { holdsScript } from "./script.ts";

export interface ListingChoices {
  readonly showsSections: boolean;
  readonly showsSymbols: boolean;
  readonly showsCode: boolean;
}

/** What the part for scripts exports, since only it can read their section. */
export interface ScriptLister {
  listScript(file: Uint8Array, choices: ListingChoices, host: Host): string;
}

export function listBytecode(file: Uint8Array, choices: ListingChoices, host: Host): string {
  const sections = readContainer(file);
  const parts = [`file format qbc-${formatOf(file)}\n`];
  if (choices.showsSections) {
    const rows = sections.map(
      ({ name, bytes }) => `${String(bytes.length).padStart(10)}  ${name}\n`,
    );
    parts.push(`Sections:\n${rows.join("")}`);
  }
  if (holdsScript(file))
    return [
      ...parts,
      (host.loadPart("scripts") as ScriptLister).listScript(file, choices, host),
    ].join("\n");
  for (const { module } of readModules(sections)) {
    if (choices.showsSymbols)
      parts.push(`Symbols of ${module.sourceName}:\n${listSymbols(module)}`);
    if (!choices.showsCode) continue;
    for (const global of module.globals)
      if (global.packedBody !== null) global.body = unpackBody(module, global);
    parts.push(`; ${module.sourceName}\n${printModule(module)}`);
  }
  return parts.join("\n");
}

/** The size of a function is that of its stored body. */
function listSymbols({ globals }: Module): string {
  const rows = globals
    .filter((global) => global.isDefined())
    .map(({ name, kind, linkage, data, packedBody }) => {
      const size = String(data?.size ?? packedBody?.length ?? 0).padStart(10);
      const words = [Linkage[linkage], GlobalKind[kind]].map((word) =>
        word.toLowerCase().padEnd(9),
      );
      return `${size}  ${words.join(" ")} ${name}\n`;
    });
  return rows.join("");
}
