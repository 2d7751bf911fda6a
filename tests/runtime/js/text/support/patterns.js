// Seeded patterns that use every kind of step.
import { below, pick } from "./cases.js";

const atoms = [
  ..."aaabbcA.ſKé",
  "😀",
  "ab",
  "\\d",
  "\\w",
  "\\W",
  "\\s",
  "[ab]",
  "[^a]",
  "[^😀]",
  "[a-k]",
  "\\1",
  "\\2",
  "\\n",
  "\\ud83d",
  "Ω",
];
const assertions = ["^", "$", "\\b", "\\B"];
const quantifiers = [
  "",
  "",
  "",
  "",
  "*",
  "+",
  "?",
  "*?",
  "+?",
  "??",
  "{2}",
  "{0,2}",
  "{1,3}?",
  "{2,}",
];

function term(depth) {
  const kind = below(depth > 0 ? 12 : 7);
  if (kind === 0) return pick(assertions);
  if (kind < 7) return pick(atoms) + pick(quantifiers);
  if (kind === 7) return `(${pick(["?=", "?!", "?<=", "?<!"])}${disjunction(depth - 1)})`;
  return `(${pick(["", "?:"])}${disjunction(depth - 1)})${pick(quantifiers)}`;
}

export function disjunction(depth) {
  let source = "";
  for (let count = below(4); count > 0; count--) source += term(depth);
  return below(3) === 0 ? `${source}|${disjunction(depth)}` : source;
}
