// The link map (`-Map`): why each archive member was taken, and where everything went.

import { Binding, SymbolType } from "../object/elf.ts";
import type { Context } from "./context.ts";
import type { InputObject, InputSection } from "./input/files.ts";
import type { OutputSection } from "./sections/output-section.ts";
import type { LinkSymbol } from "./symbol.ts";

export interface TakenMember {
  readonly file: InputObject;
  /** The symbol that it was taken for, and the first object to mention that. */
  readonly reason: string;
  readonly user: InputObject | undefined;
}

/** An output section, one of its input sections, or a symbol in that, by `depth`. */
export interface MapEntry {
  readonly depth: 0 | 1 | 2;
  readonly name: string;
  readonly address: number;
  readonly size: number;
  readonly alignment?: number;
  readonly output: OutputSection;
  readonly file?: InputObject;
}

export function describeLink(context: Context): string {
  const members = listMembers(context).map(
    ({ file, reason, user }) => `${file.name}: ${reason}${user ? ", for " + user.name : ""}`,
  );
  const lines = ["Archive members, and the symbols that they were taken for", ""].concat(
    members,
    ["", "Memory map", "", "         Address     Size Align Output section, input section, symbol"],
    listPlacements(context).map(describeEntry),
  );
  return lines.join("\n") + "\n";
}

export function listMembers(context: Context): TakenMember[] {
  const members: TakenMember[] = [];
  const firstUsers = new Map<LinkSymbol, InputObject>();
  for (const file of context.objects) {
    const { archive, wantedFor } = file;
    const reason = wantedFor === undefined ? "--whole-archive" : wantedFor.name;
    if (archive !== "")
      members.push({ file, reason, user: wantedFor && firstUsers.get(wantedFor) });
    for (const symbol of file.symbols) {
      if (symbol.binding !== Binding.Local && !firstUsers.has(symbol)) firstUsers.set(symbol, file);
    }
  }
  return members;
}

export function listPlacements(context: Context): MapEntry[] {
  const symbolsBySection = groupSymbols(context);
  const entries: MapEntry[] = [];
  for (const output of context.outputSections.toSorted((left, right) => left.index - right.index)) {
    const { name, address, size, alignment } = output;
    entries.push({ depth: 0, name, address, size, alignment, output });
    for (const member of output.members) {
      const { name, address, size, alignment, file } = member;
      entries.push({ depth: 1, name, address, size, alignment, output, file });
      const symbols = symbolsBySection.get(member) ?? [];
      for (const { name, value, size } of symbols.sort((left, right) => left.value - right.value))
        entries.push({ depth: 2, name, address: address + value, size, output, file });
    }
  }
  return entries;
}

function groupSymbols(context: Context): Map<InputSection, LinkSymbol[]> {
  const symbolsBySection = new Map<InputSection, LinkSymbol[]>();
  for (const file of context.objects) {
    for (const symbol of new Set(file.symbols)) {
      const isListed = symbol.type !== SymbolType.Section && !symbol.name.startsWith(".L");
      if (symbol.file !== file || symbol.section === undefined || !isListed) continue;
      const symbols = symbolsBySection.get(symbol.section) ?? [];
      symbols.push(symbol);
      symbolsBySection.set(symbol.section, symbols);
    }
  }
  return symbolsBySection;
}

function describeEntry({ depth, name, address, size, alignment, file }: MapEntry): string {
  const numbers = `${address.toString(16).padStart(16, "0")} ${size.toString(16).padStart(8)}`;
  const text = "    ".repeat(depth) + name + (depth === 1 ? ` ${file?.name}` : "");
  return `${numbers} ${String(alignment ?? "").padStart(5)} ${text}`;
}
