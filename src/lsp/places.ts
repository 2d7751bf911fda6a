/** The compiler counts bytes of UTF-8 in paths; editors count lines and UTF-16 units in URIs. */
import type { Position as EditorPosition, Location, Range } from "vscode-languageserver";
import { URI, Utils } from "vscode-uri";
import { Byte } from "../front/c/lex/bytes.ts";
import type { Position, SourceFile, SourceMap } from "../source/source-map.ts";
import { decodeText, encodeText } from "../source/text.ts";

/** Some bytes of a file. */
export interface Span {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
}

export function pathOf(uri: string): string {
  return normalPath(URI.parse(uri).fsPath);
}

/** One spelling for each path, without `.` and `..`. */
export function normalPath(path: string): string {
  return Utils.resolvePath(URI.file(path)).fsPath;
}

export function uriOf(path: string): string {
  return URI.file(normalPath(path)).toString();
}

/** False for the text that stands for the command line and the predefined macros. */
export function isOnDisk({ path }: SourceFile): boolean {
  return !path.startsWith("<");
}

function editorPosition(file: SourceFile, offset: number): EditorPosition {
  const before = decodeText(file.bytes.subarray(file.lineStart(offset), offset));
  return { line: file.lineIndex(offset), character: before.replace(/^\ufeff/, "").length };
}

export function rangeOf({ file, start, end }: Span): Range {
  return { start: editorPosition(file, start), end: editorPosition(file, end) };
}

export function locationOf(span: Span): Location {
  return { uri: uriOf(span.file.path), range: rangeOf(span) };
}

export function textOf({ file, start, end }: Span): string {
  return decodeText(file.bytes.subarray(start, end));
}

function isWordByte(byte: number | undefined): boolean {
  return (
    byte !== undefined && (byte >= Byte.FirstNonAscii || /[\w$]/.test(String.fromCharCode(byte)))
  );
}

/** The word at a position, or else its one character. Inside a macro, that is the macro's use. */
export function spanAt(sources: SourceMap, position: Position): Span {
  const file = sources.fileAt(position);
  const { bytes } = file;
  const start = Math.min(sources.filePosition(position) - file.start, bytes.length);
  let end = start;
  while (isWordByte(bytes[end])) end++;
  return { file, start, end: end === start && bytes[start] > Byte.Space ? end + 1 : end };
}

/** The offset in bytes of the place that follows `textBefore`. */
export function byteOffset(textBefore: string): number {
  return encodeText(textBefore).length;
}
