/** The text of a script, and the way from the parser's UTF-16 offsets to source positions. */
import type { Node } from "@babel/types";
import { QuernError } from "../../../source/error.ts";
import type { Position, SourceMap } from "../../../source/source-map.ts";
import { decodeText, encodeText } from "../../../source/text.ts";

import type { Settings } from "./settings.ts";

const NEARBY = 64;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];

export class SourceText {
  private byteOffsets: Int32Array | null = null;

  /** `byteLength` is 0 for text that has no bytes of its own in the file. */
  private constructor(
    readonly path: string,
    readonly text: string,
    readonly isTypeScript: boolean,
    private readonly start: Position,
    private readonly byteLength: number,
    readonly settings: Settings = {},
  ) {}

  static ofFile(
    sources: SourceMap,
    path: string,
    contents: Uint8Array,
    settings: Settings = {},
  ): SourceText {
    const hasMark = BYTE_ORDER_MARK.every((byte, index) => contents[index] === byte);
    const bytes = hasMark ? contents.subarray(BYTE_ORDER_MARK.length) : contents;
    const { start } = sources.addFile(path, bytes);
    return new SourceText(
      path,
      decodeText(bytes),
      /\.([cm]?ts|tsx)$/.test(path),
      start,
      bytes.length,
      settings,
    );
  }

  /** Text that has no file, and may hold what UTF-8 cannot. */
  static ofString(
    sources: SourceMap,
    name: string,
    text: string,
    isTypeScript: boolean,
  ): SourceText {
    const bytes = encodeText(text);
    return new SourceText(
      name,
      text,
      isTypeScript,
      sources.addFile(name, bytes).start,
      bytes.length,
    );
  }

  /** JavaScript from a string at `offset`, where all of it counts as standing. */
  embedded(text: string, offset: number): SourceText {
    return new SourceText(this.path, text, false, this.position(offset), 0);
  }

  get hasJsx(): boolean {
    return this.byteLength > 0 && /\.[jt]sx$/.test(this.path);
  }

  position(offset: number): Position {
    if (this.byteLength === 0) return this.start;
    if (this.byteLength === this.text.length) return this.start + offset;
    this.byteOffsets ??= findByteOffsets(this.text);
    return this.start + Math.min(this.byteOffsets[offset], this.byteLength);
  }

  positionOf(node: Node): Position {
    return this.position(node.start ?? 0);
  }

  textOf(node: Node): string {
    return this.text.slice(node.start ?? 0, node.end ?? 0);
  }

  /** A little of what follows a node. */
  textAfter(node: Node): string {
    return this.text.slice(node.end ?? 0, (node.end ?? 0) + NEARBY);
  }

  textBefore(node: Node): string {
    return this.text.slice(Math.max((node.start ?? 0) - NEARBY, 0), node.start ?? 0);
  }

  error(node: Node, message: string): QuernError {
    return new QuernError(message, this.positionOf(node));
  }
}

function findByteOffsets(text: string): Int32Array {
  const offsets = new Int32Array(text.length + 1);
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    const isSurrogate = (unit & 0xf800) === 0xd800;
    offsets[index + 1] = offsets[index] + (unit < 0x80 ? 1 : unit < 0x800 || isSurrogate ? 2 : 3);
  }
  return offsets;
}
