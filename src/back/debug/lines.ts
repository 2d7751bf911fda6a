/** The lines of a module's functions: as `.debug_line` in an object, and as `.loc` in assembly text. */
import type { DebugUnit } from "../../ir/debug.ts";
import { type Module, NO_GLOBAL } from "../../ir/module.ts";
import type { FunctionText } from "../output/function-code.ts";
import { quoted } from "../output/text-writer.ts";
import { LineFlag, LineRow, LineTable } from "./line-table.ts";
import type { FunctionDebug } from "./marks.ts";
import { ADDRESS_SIZE, DebugSection } from "./sections.ts";

export interface SourceLine {
  readonly file: number;
  readonly line: number;
}

export class Lines {
  readonly section: DebugSection;
  /** The number of each file, as the front end names it. Number 0 is the unit's, once more. */
  private readonly files = new Map<string, number>();
  private readonly sequences: { start: number; rows: LineRow[]; end: number }[] = [];

  constructor(
    private readonly module: Module,
    private readonly unit: DebugUnit,
  ) {
    this.section = new DebugSection(module, "debug_line");
    this.files.set(unit.name, 1);
  }

  find(position: number): SourceLine | undefined {
    const { module, files } = this;
    const location = module.locate(module.innermostPosition(position));
    if (location === null) return undefined;
    const file = files.get(location.file) ?? files.size + 1;
    files.set(location.file, file);
    return { file, line: location.line };
  }

  /** `start` is the global that the marks are offsets from. */
  addBytes(start: number, debug: FunctionDebug): void {
    const rows = this.rowsOf(debug);
    for (const row of rows) row.address = Number(debug.marks[row.address]);
    if (rows.length === 0) return;
    rows[0].address = 0;
    this.sequences.push({ start, rows, end: Number(debug.marks.at(-1)) });
  }

  addText(code: FunctionText, debug: FunctionDebug): FunctionText {
    const directives = new Map<number | string, string>();
    for (const { address, file, line, flags } of this.rowsOf(debug)) {
      const option = (flags & LineFlag.PrologueEnd) !== 0 ? " prologue_end" : "";
      directives.set(debug.marks[address], `\n\t.loc\t${file} ${line}${option}`);
    }
    const text = code.text.replace(
      /^(\.L\w+):$/gm,
      (line, label) => line + (directives.get(label) ?? ""),
    );
    return { ...code, text };
  }

  finish(isText: boolean): void {
    const { section, unit, module } = this;
    const names = [unit.name, ...this.files.keys()].map(unit.mapPath);
    if (isText) {
      const folderOf = (number: number): string => (number === 0 ? `${quoted(unit.folder)} ` : "");
      const text = names.map(
        (name, number) => `\t.file\t${number} ${folderOf(number)}${quoted(name)}`,
      );
      module.assembly.unshift({ text: text.join("\n"), position: 0 });
    } else {
      const files = names.map((name, number) => ({
        name,
        folder: number === 0 ? unit.folder : "",
      }));
      const table = new LineTable(files, 0);
      for (const { start, rows, end } of this.sequences) table.addSequence(start, rows, end);
      section.append(table.finish());
      const { relocations } = table;
      for (let index = 0; index < relocations.count; index++) {
        const [offset, target] = [relocations.offset(index), relocations.symbol(index)];
        section.relocations.push({
          offset,
          target,
          size: ADDRESS_SIZE,
          minus: NO_GLOBAL,
          addend: 0,
        });
      }
    }
    section.finish(false);
  }

  /** A row for each change of line, and for the end of the prologue. Its address is a mark's number. */
  private rowsOf({ marks, positions }: FunctionDebug): LineRow[] {
    const rows: LineRow[] = [];
    let isInPrologue = true;
    positions.forEach((position, mark) => {
      const isEmpty = mark > 0 && marks[mark] === marks[mark + 1];
      const place = isEmpty ? undefined : this.find(position);
      const endsPrologue = isInPrologue && position !== positions[0];
      const last = rows.at(-1);
      if (
        place === undefined ||
        (!endsPrologue && last?.line === place.line && last.file === place.file)
      )
        return;
      const flags = LineFlag.Statement | (endsPrologue ? LineFlag.PrologueEnd : 0);
      rows.push(Object.assign(new LineRow(), place, { address: mark, flags }));
      isInPrologue &&= !endsPrologue;
    });
    return rows;
  }
}
