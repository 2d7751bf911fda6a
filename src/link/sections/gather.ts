// Sorts the live input sections into output sections: `.text.main` goes into `.text`, and so on.

import { isDebugSection, SectionFlag, SectionType, SymbolType } from "../../object/elf.ts";
import { Relocations } from "../../object/model.ts";
import { PROPERTY_SECTION } from "../../object/properties.ts";
import { stringAt } from "../../object/strings.ts";
import type { Context } from "../context.ts";
import type { InputSection } from "../input/files.ts";
import { Origin, SymbolFlag } from "../symbol.ts";
import { OutputSection } from "./output-section.ts";

export const DATA_FLAGS = SectionFlag.Alloc | SectionFlag.Write;
const KEPT_FLAGS = DATA_FLAGS | SectionFlag.Execute | SectionFlag.Tls;
const STRING_FLAGS = SectionFlag.Merge | SectionFlag.Strings;

/** A section with one of these names, or such a name and a further dotted part, joins the rest. */
const FAMILY = new RegExp(
  String.raw`^\.(?:text|rodata|data\.rel\.ro|data|bss|tdata|tbss|(?:preinit|init|fini)_array|` +
    String.raw`gcc_except_table|lrodata|ldata|lbss|srodata|sdata|sbss)(?=\.|$)`,
);

/**
 * Discards the sections that only speak to the linker, acting on what they say. Returns whether
 * an object asks for an executable stack.
 */
export function discardDirectives(context: Context): boolean {
  const stripsDebugging = context.options.strip !== "none";
  let wantsExecutableStack = false;
  for (const file of context.objects) {
    for (let index = 1; index < file.sections.length; index++) {
      const section = file.sections[index];
      const { name, flags } = section;
      if (flags & SectionFlag.Alloc) {
        // These two describe the whole output, so the linker writes them afresh.
        if (section.type === SectionType.Note && name === PROPERTY_SECTION) section.discard();
        if (section.type === SectionType.Note && name === ".note.gnu.build-id") section.discard();
      } else if (name === ".note.GNU-stack") {
        if (flags & SectionFlag.Execute) wantsExecutableStack = true;
        section.discard();
      } else if (name.startsWith(".gnu.warning.")) {
        warnIfUsed(context, section);
        section.discard();
      } else if (name === ".riscv.attributes") {
        // These do not survive being laid end to end, and nothing needs them at run time.
        section.discard();
      } else if (flags & SectionFlag.Exclude || (stripsDebugging && isDebugSection(name))) {
        section.discard();
      }
    }
  }
  return wantsExecutableStack;
}

/** glibc marks functions that are dangerous, or unfit for static programs, with such a section. */
function warnIfUsed(context: Context, section: InputSection): void {
  const symbol = context.globalsByName.get(section.name.slice(".gnu.warning.".length));
  if (symbol === undefined || !(symbol.flags & SymbolFlag.Required)) return;
  const user = context.objects.find(
    (file) => file !== section.file && file.symbols.includes(symbol),
  );
  if (user !== undefined) context.warn(`${user.name}: ${stringAt(section.data, 0)}`);
}

/** Makes room for the tentative definitions that no object replaced with a real one. */
export function allocateCommonSymbols(context: Context): void {
  for (const symbol of context.globals) {
    if (symbol.origin !== Origin.Common) continue;
    const isTls = symbol.type === SymbolType.Tls;
    const flags = isTls ? DATA_FLAGS | SectionFlag.Tls : DATA_FLAGS;
    const section = context.addOwnSection(
      isTls ? ".tbss" : ".bss",
      SectionType.NoBits,
      flags,
      symbol.value || 1,
    );
    section.size = symbol.size;
    symbol.defineInSection(section, 0);
    if (!isTls) symbol.type = SymbolType.Object;
  }
}

export function gatherSections(context: Context): void {
  const outputs = new Map<string, OutputSection>();
  for (const file of context.objects.concat(context.ownObject)) {
    for (let index = 1; index < file.sections.length; index++) {
      const section = file.sections[index];
      if (!section.isLive || section.pieces !== undefined) continue;
      const name = outputName(section);
      let output = outputs.get(name);
      if (output === undefined) {
        output = new OutputSection(name, section.type, section.flags & STRING_FLAGS, 1);
        output.entrySize = section.source.entrySize;
        outputs.set(name, output);
        context.outputSections.push(output);
      }
      addMember(output, section);
    }
  }
  for (const output of context.outputSections) {
    if (output.name === ".text") sortMembers(output, temperature);
    else if (output.name === ".init_array" || output.name === ".fini_array")
      sortMembers(output, priority);
    output.placeMembers();
  }
}

export function outputName(section: InputSection): string {
  const name = section.name;
  if (name === ".text") return name;
  if (!(section.flags & SectionFlag.Alloc)) return name;
  if (section.flags & SectionFlag.Tls)
    return section.type === SectionType.NoBits ? ".tbss" : ".tdata";
  return FAMILY.exec(name)?.[0] ?? name;
}

function addMember(output: OutputSection, section: InputSection): void {
  output.members.push(section);
  section.output = output;
  if (output.type === SectionType.NoBits) output.type = section.type;
  output.flags = (output.flags & (section.flags | KEPT_FLAGS)) | (section.flags & KEPT_FLAGS);
  if (section.source.entrySize !== output.entrySize) {
    output.entrySize = 0;
    output.flags &= KEPT_FLAGS;
  }
}

function sortMembers(output: OutputSection, rank: (name: string) => number): void {
  if (output.members.every((member) => member.name === output.name)) return;
  const ranked = output.members.map((member) => ({ member, rank: rank(member.name) }));
  output.members = ranked.sort((left, right) => left.rank - right.rank).map(({ member }) => member);
}

/** Code that runs seldom or once is kept apart from the rest, which then takes fewer pages. */
function temperature(name: string): number {
  const group = /^\.text\.(unlikely|exit|startup|hot)(\.|$)/.exec(name)?.[1];
  return group === undefined ? 4 : ["unlikely", "exit", "startup", "hot"].indexOf(group);
}

const DEFAULT_PRIORITY = 65536;

function priority(name: string): number {
  return Number(/\.(\d+)$/.exec(name)?.[1] ?? DEFAULT_PRIORITY);
}

/**
 * Turns `.ctors` and `.dtors`, which start-up code no longer looks at, into their successors. They
 * ran in the opposite order, and numbered priorities the other way round.
 */
export function convertOldConstructors(context: Context): void {
  for (const file of context.objects) {
    for (let index = 1; index < file.sections.length; index++) {
      const section = file.sections[index];
      const old = section.relocations;
      if (old.count * 8 !== section.size || old.count === 0) continue;
      const match = /^\.([cd])tors(?:\.(\d+))?$/.exec(section.name);
      if (match === null) continue;
      const suffix = match[2] === undefined ? "" : "." + (DEFAULT_PRIORITY - 1 - Number(match[2]));
      section.name = (match[1] === "c" ? ".init_array" : ".fini_array") + suffix;
      section.type = match[1] === "c" ? SectionType.InitArray : SectionType.FiniArray;
      section.relocations = new Relocations();
      for (let entry = old.count - 1; entry >= 0; entry--) {
        const offset = section.size - 8 - old.offset(entry);
        section.relocations.add(offset, old.type(entry), old.symbol(entry), old.addend(entry));
      }
    }
  }
}
