/** The text that findings point at, read again for showing and silencing them. */
import type { FileReader } from "../../host/host.ts";
import {
  type Location,
  NO_POSITION,
  type Position,
  type SourceFile,
  SourceMap,
} from "../../source/source-map.ts";
import { decodeText } from "../../source/text.ts";

export class SourceLines {
  readonly sources = new SourceMap();
  private readonly files = new Map<string, SourceFile | undefined>();

  constructor(private readonly reader: FileReader) {}

  /** Empty if there is no such line, as when `#line` has named a file that is not at hand. */
  text(path: string, line: number): string {
    return decodeText(this.bytes(path, line));
  }

  /** The position in `sources`, if there is one. */
  position({ file: path, line, column }: Location): Position {
    const file = this.open(path);
    const range = file?.lineRange(line - 1);
    if (file === undefined || range === undefined) return NO_POSITION;
    return file.start + Math.min(range.start + column - 1, range.end);
  }

  /** The column as editors count it, in UTF-16 code units from 1. */
  characterColumn({ file, line, column }: Location): number {
    const bytes = this.bytes(file, line);
    if (bytes.length < column - 1) return column;
    return decodeText(bytes.subarray(0, column - 1)).replace(/^\ufeff/, "").length + 1;
  }

  private bytes(path: string, line: number): Uint8Array {
    const file = this.open(path);
    const range = file?.lineRange(line - 1);
    if (file === undefined || range === undefined) return new Uint8Array(0);
    return file.bytes.subarray(range.start, range.end);
  }

  private open(path: string): SourceFile | undefined {
    if (!this.files.has(path)) {
      const isFile = this.reader.status(path)?.kind === "file";
      const bytes = isFile ? this.reader.readFile(path) : undefined;
      this.files.set(path, bytes && this.sources.addFile(path, bytes));
    }
    return this.files.get(path);
  }
}
