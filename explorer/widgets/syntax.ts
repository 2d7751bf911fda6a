/** Colours a line of IR or of assembly. */
import { type Child, html } from "../dom.ts";

/** Each group is named for its class. The first word of an instruction is its keyword. */
const PATTERNS = [
  /(?<comment>(?:;|# ).*)/,
  /(?<string>"(?:[^"\\]|\\.)*"?)/,
  /(?<keyword>(?<=^\s*|= )(?!b\d+\b|r\d+\b|argument\d|[if]\d+\[)[a-z][\w.]*)/,
  /(?<symbol>@[\w.$]+|\bb\d+\b)/,
  /(?<type>\b(?:[if]\d+(?:x\d+)?|ptr|ref)\b)/,
  /(?<flag>![\w]+)/,
  /%\w+/,
  /(?<number>[$#]?-?\b(?:0x[\da-f]+|\d+(?:\.\d+)?)\b)/,
  /[\w.]+/,
];
const PIECE = new RegExp(PATTERNS.map(({ source }) => source).join("|"), "g");

export interface Piece {
  readonly from: number;
  readonly to: number;
  readonly look: string;
}

export function piecesOf(line: string): Piece[] {
  return [...line.matchAll(PIECE)].flatMap(({ 0: text, index, groups = {} }) => {
    const look = Object.keys(groups).find((name) => groups[name] !== undefined);
    return look === undefined ? [] : { from: index, to: index + text.length, look };
  });
}

export function coloured(line: string): HTMLElement {
  const children: Child[] = [];
  let end = 0;
  for (const { from, to, look } of piecesOf(line)) {
    children.push(line.slice(end, from), html("span", look, line.slice(from, to)));
    end = to;
  }
  return html("span", "text", ...children, line.slice(end));
}
