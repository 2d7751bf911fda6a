import { readFileSync } from "node:fs";
import { SymbolType } from "../../src/object/elf.ts";
import { sectionSize } from "../../src/object/model.ts";
import { readObject } from "../../src/object/read.ts";
import { runTool } from "../support/oracles.ts";

/** Tables that may be encoded in more than one way, and are compared by what they mean. */
const DECODED = /^\.(eh_frame|debug_line|debug_line_str)$/;

function describeSection(section, nameOf) {
  const { name, type, flags, alignment, entrySize, data, relocations } = section;
  const head = `${name} type ${type} flags ${flags} align ${alignment} entry ${entrySize}`;
  const lines = [`${head} size ${sectionSize(section)}`];
  for (let at = 0; at < data.length; at += 32) {
    lines.push(`${name}+${at}: ${Buffer.from(data.subarray(at, at + 32)).toString("hex")}`);
  }
  const described = Array.from({ length: relocations.count }, (_, index) => {
    const place = String(relocations.offset(index)).padStart(9);
    const target = `${nameOf(relocations.symbol(index))} + ${relocations.addend(index)}`;
    return `${name} ${place} type ${relocations.type(index)} ${target}`;
  });
  return [lines, described.sort()].flat().join("\n");
}

function describeTables(path) {
  const frames = runTool("readelf", ["--debug-dump=frames-interp", path])
    .split("\n\n")
    .filter((entry) => entry.includes(" FDE "))
    .map((entry) => entry.replace(/.* FDE cie=\w+/, ""));
  const rows = runTool("readelf", ["--wide", "--debug-dump=decodedline", path])
    .split("\n")
    .filter((row) => /^\S+ +(\d+|-) +(0|0x\w+)\b/.test(row))
    .map((row) => row.replace(/^\S*\//, "").replace(/ +/g, " "));
  return [frames, rows].flat();
}

/** All that an object file means, as text that does not depend on the order of its parts. */
export function describeObject(path) {
  const { sections, symbols, groups } = readObject(readFileSync(path), path);
  const nameOf = (index) => symbols[index].name || sections[symbols[index].section].name;
  const named = symbols.filter(
    ({ name, type }) => type !== SymbolType.Section && name !== "_GLOBAL_OFFSET_TABLE_",
  );
  return [
    sections
      .filter(({ name }) => !DECODED.test(name))
      .map((section) => describeSection(section, nameOf))
      .sort(),
    named
      .map((symbol) =>
        JSON.stringify({ ...symbol, section: sections[symbol.section]?.name ?? symbol.section }),
      )
      .sort(),
    groups.map(
      ({ signature, isComdat, members }) =>
        `${nameOf(signature)} ${isComdat} ${members.map((index) => sections[index].name)}`,
    ),
    describeTables(path),
  ]
    .flat()
    .join("\n");
}
