// The link map (`-Map`): why each archive member was taken, and where everything went.

import { Binding, SymbolType } from "../object/elf.ts";
import type { Context } from "./context.ts";
import type { InputObject, InputSection } from "./input/files.ts";
import type { LinkSymbol } from "./symbol.ts";

export function describeLink(context: Context): string {
  const lines = ["Archive members, and the symbols that they were taken for", ""];
  const firstUsers = new Map<LinkSymbol, InputObject>();
  const symbolsBySection = new Map<InputSection, LinkSymbol[]>();
  for (const file of context.objects) {
    const { name, archive, wantedFor } = file;
    const user = wantedFor && firstUsers.get(wantedFor);
    const reason = wantedFor === undefined ? "--whole-archive" : wantedFor.name;
    if (archive !== "") lines.push(`${name}: ${reason}${user ? ", for " + user.name : ""}`);
    for (const symbol of new Set(file.symbols)) {
      if (symbol.binding !== Binding.Local && !firstUsers.has(symbol)) firstUsers.set(symbol, file);
      const isListed = symbol.type !== SymbolType.Section && !symbol.name.startsWith(".L");
      if (symbol.file !== file || symbol.section === undefined || !isListed) continue;
      const symbols = symbolsBySection.get(symbol.section) ?? [];
      symbols.push(symbol);
      symbolsBySection.set(symbol.section, symbols);
    }
  }

  lines.push(
    "",
    "Memory map",
    "",
    "         Address     Size Align Output section, input section, symbol",
  );
  for (const output of context.outputSections.toSorted((left, right) => left.index - right.index)) {
    lines.push(row(output.address, output.size, output.alignment, output.name));
    for (const member of output.members) {
      lines.push(
        row(
          member.address,
          member.size,
          member.alignment,
          `    ${member.name} ${member.file.name}`,
        ),
      );
      const symbols = symbolsBySection.get(member) ?? [];
      for (const symbol of symbols.sort((left, right) => left.value - right.value)) {
        lines.push(
          row(member.address + symbol.value, symbol.size, undefined, "        " + symbol.name),
        );
      }
    }
  }
  return lines.join("\n") + "\n";
}

function row(address: number, size: number, alignment: number | undefined, text: string): string {
  const numbers = `${address.toString(16).padStart(16, "0")} ${size.toString(16).padStart(8)}`;
  return `${numbers} ${String(alignment ?? "").padStart(5)} ${text}`;
}
