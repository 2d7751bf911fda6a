/** A script's tokens and tree. This is apart from C's, since it needs the parser of scripts. */
import type * as t from "@babel/types";
import { Form, type Thing } from "../../front/ts/infer/things.ts";
import { isEmpty, Kind, mayBe, type ValueType } from "../../front/ts/infer/value-type.ts";
import type { Unit } from "../../front/ts/modules/unit.ts";
import { forEachNode } from "../../front/ts/parse/nodes.ts";
import type { SourceText } from "../../front/ts/parse/source-text.ts";
import { tokensOf } from "../../front/ts/parse.ts";
import { findLastAtMost } from "../../source/source-map.ts";
import { MOST_ROWS, type Token, type Tokens, type TreeRow } from "../model.ts";
import { type Origin, originAt } from "../program.ts";
import { shortened } from "../survey.ts";
import { TokenLines } from "./tokens.ts";

/** By the label of Babel's type of token. */
const TOKEN_KINDS: Readonly<Record<string, Token["kind"]>> = {
  name: "name",
  jsxName: "name",
  num: "number",
  bigint: "number",
  string: "string",
  regexp: "string",
  template: "string",
  jsxText: "string",
};
const PRIMITIVES: readonly (readonly [Kind, string])[] = [
  [Kind.String, "string"],
  [Kind.Boolean, "boolean"],
  [Kind.BigInt, "bigint"],
  [Kind.Symbol, "symbol"],
  [Kind.Null, "null"],
  [Kind.Undefined, "undefined"],
];
const DEEPEST_INDENT = 100;
/** A bound past this says only that the value is an integer. */
const LARGEST_SHOWN_BOUND = 2 ** 32;

function lineFinder({ text }: SourceText, file: number): (offset: number) => Origin {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  return (offset) => originAt(file, findLastAtMost(starts, starts.length, offset) + 1);
}

export function listTokens(source: SourceText, file: number): Tokens {
  const originOf = lineFinder(source, file);
  const listed = new TokenLines();
  for (const { start, end, type } of tokensOf(source)) {
    // A comment's type is a string.
    if (typeof type === "string" || start === end) continue;
    const kind = type.keyword === undefined ? (TOKEN_KINDS[type.label] ?? "punctuator") : "keyword";
    listed.add(originOf(start), source.text.slice(start, end), kind, false);
  }
  return listed;
}

export function listTree(
  unit: Unit,
  file: number,
  types: ReadonlyMap<t.Node, ValueType>,
): TreeRow[] {
  const { node: root, source } = unit.code;
  const originOf = lineFinder(source, file);
  const children = new Map<t.Node, t.Node[]>();
  let siblings: t.Node[] = [];
  forEachNode(
    root,
    (node) => {
      siblings = [];
      children.set(node, siblings);
    },
    (child) => siblings[siblings.push(child) - 1],
  );
  const rows: TreeRow[] = [];
  const pending: [t.Node, number][] = [[root, 0]];
  for (
    let next = pending.pop();
    next !== undefined && rows.length < MOST_ROWS;
    next = pending.pop()
  ) {
    const [node, depth] = next;
    const type = types.get(node);
    rows.push({
      origin: originOf(node.start ?? 0),
      depth: Math.min(depth, DEEPEST_INDENT),
      text: shortened(`${node.type} ${detailOf(node)}`.trimEnd()),
      type: type === undefined ? "" : shortened(spell(type)),
    });
    const ordered = (children.get(node) ?? []).sort((a, b) => (a.start ?? 0) - (b.start ?? 0));
    for (const child of ordered.reverse()) pending.push([child, depth + 1]);
  }
  return rows;
}

function detailOf(node: t.Node): string {
  if (node.type === "Identifier") return node.name;
  if (node.type === "TemplateElement") return JSON.stringify(node.value.raw);
  if ("operator" in node) return node.operator ?? "";
  if ("kind" in node) return String(node.kind);
  return "value" in node && typeof node.value !== "object" ? JSON.stringify(node.value) : "";
}

function spell(type: ValueType): string {
  if (isEmpty(type)) return "never";
  if (mayBe(type, Kind.Foreign) && mayBe(type, Kind.Symbol)) return "unknown";
  const names = [
    ...(mayBe(type, Kind.Number) ? [spellNumber(type)] : []),
    ...type.things.map(spellThing),
    ...(mayBe(type, Kind.Foreign) ? ["object"] : []),
    ...PRIMITIVES.filter(([kind]) => mayBe(type, kind)).map(([, name]) => name),
  ];
  return [...new Set(names)].join(" | ");
}

function spellNumber(type: ValueType): string {
  const { low, high } = type;
  if (mayBe(type, Kind.Double) || !mayBe(type, Kind.Integer)) return "number";
  if (mayBe(type, Kind.Inexact)) return "number, likely an integer";
  if (low === high) return `integer ${low}`;
  const [from, to] = [low, high].map((bound) =>
    Math.abs(bound) > LARGEST_SHOWN_BOUND ? "" : bound,
  );
  return from === "" && to === "" ? "integer" : `integer ${from}..${to}`;
}

function spellThing({ form, variety, definite }: Thing): string {
  if (form === Form.Closure) return "function";
  if (form === Form.BuiltIn || form === Form.Reflection) return "built-in";
  if (form !== Form.Object) return variety || Form[form];
  const keys = [...definite].filter((key) => typeof key === "string");
  return keys.length === 0 ? "object" : `{ ${keys.join(", ")} }`;
}
