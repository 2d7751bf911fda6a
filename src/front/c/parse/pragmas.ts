/** The pragmas that change declarations. As in GCC, a malformed one is ignored with a warning. */
import { markDefined } from "../check/declarations.ts";
import { addLinkedGlobal } from "../check/library.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { Attribute } from "../tree/declarations.ts";
import { asVisibility, requestOptions } from "./attributes.ts";
import type { Parser } from "./parser.ts";

const PACK_VALUE = /^(0|1|2|4|8|16)$/;

// pack "(" [number] ")" | pack "(" ("push" | "pop") ["," name] ["," number] ")"
function applyPack(parser: Parser, words: readonly string[]): boolean {
  const { checker, savedPacks } = parser;
  if (words[0] !== "(" || words.at(-1) !== ")") return false;
  const operands = words.slice(1, -1).filter((word) => word !== ",");
  const action = operands[0] === "push" || operands[0] === "pop" ? operands.shift() : "";
  const value = operands.find((operand) => /^\d/.test(operand));
  const name = operands.find((operand) => operand !== value) ?? "";
  if (value !== undefined && !PACK_VALUE.test(value)) return false;
  if (action === "" && name !== "") return false;
  if (action === "pop") {
    const index = savedPacks.findLastIndex((saved) => name === "" || saved.name === name);
    if (index < 0) return false;
    checker.pragmaPack = savedPacks.splice(index)[0].value;
  } else if (action === "push") {
    savedPacks.push({ name, value: checker.pragmaPack });
  }
  if (value !== undefined || action === "") checker.pragmaPack = Number(value ?? 0);
  return true;
}

// weak name ["=" name]
function applyWeak({ checker }: Parser, words: readonly string[], position: number): boolean {
  const [name, equals, target] = words;
  if (words.length !== 1 && (words.length !== 3 || equals !== "=")) return false;
  checker.weakNames.add(name);
  if (words.length === 1) return true;
  const global =
    checker.linked.get(name) ?? addLinkedGlobal(checker, name, position, checker.types.void, true);
  global.attributes |= Attribute.Weak;
  markDefined(checker, global, position);
  checker.aliases.push({ global, target });
  return true;
}

// visibility ("push" "(" name ")" | "pop")
function applyVisibility({ checker }: Parser, words: readonly string[]): boolean {
  if (words[1] === "pop") return checker.visibilities.pop() !== undefined;
  const visibility = words[1] === "push" ? asVisibility(words[3]) : null;
  if (visibility !== null) checker.visibilities.push(visibility);
  return visibility !== null;
}

// optimize ["("] string ("," string)* [")"]
function applyOptimize({ checker }: Parser, words: readonly string[], position: number): boolean {
  requestOptions(checker, words.join(" "), position);
  return words.length > 1;
}

export function parsePragma(parser: Parser): void {
  const position = parser.advance();
  const tokens: string[] = [];
  for (; !parser.accept(TokenKind.PragmaEnd); parser.advance()) tokens.push(parser.text());
  const [name, ...words] = tokens;
  let isValid = words.length === 2;
  if (name === "pack") isValid = applyPack(parser, words);
  else if (name === "weak") isValid = applyWeak(parser, words, position);
  else if (words[0] === "optimize") isValid = applyOptimize(parser, words, position);
  else if (name === "GCC") isValid = applyVisibility(parser, words);
  else if (isValid) parser.checker.renamedSymbols.set(words[0], words[1]);
  if (isValid) return;
  parser.checker.diagnostics.warning("pragmas", position, `malformed '#pragma ${name}' is ignored`);
}
