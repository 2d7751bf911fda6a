/** Whether the lines typed so far make a whole entry. A wrong guess costs only an error message. */

const PIECE =
  /\/\*[\s\S]*?(?:\*\/|(?![\s\S]))|\/\/.*|"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*'|^[ \t]*#(?:\\\n|.)*/gm;
const WORD = /\w+|\+\+|--|\S/g;
const CONTROL = new Set(["if", "for", "while", "switch"]);
const TAGS = new Set(["struct", "union", "enum"]);
/** Nothing ends with one of these. */
const LEADING_ON =
  /^(?:[-+*/%&|^=<>?:,.!~\\]|else|do|static|extern|inline|const|void|char|short|int|long|float|double|signed|unsigned)$/;

export function isCompleteC(text: string): boolean {
  let openConditions = 0;
  let isCommentOpen = false;
  const code = text.replace(PIECE, (piece: string) => {
    if (/^\s*#\s*if/.test(piece)) openConditions++;
    else if (/^\s*#\s*endif/.test(piece)) openConditions--;
    isCommentOpen ||= piece.startsWith("/*") && !piece.slice(2).endsWith("*/");
    return /^["']/.test(piece) ? "0" : " ";
  });
  if (isCommentOpen || openConditions > 0 || text.endsWith("\\")) return false;
  const words: readonly string[] = code.match(WORD) ?? [];
  let depth = 0;
  /** Where the last statement or declaration starts, and the last bracket that it opens. */
  let start = 0;
  let opening = 0;
  for (const [index, word] of words.entries()) {
    if ("([{".includes(word) && depth++ === 0) opening = index;
    else if (")]}".includes(word)) depth--;
    if (depth === 0 && (word === ";" || word === "}")) start = index + 1;
  }
  const last = words.at(-1) ?? ";";
  if (depth !== 0 || LEADING_ON.test(last)) return depth < 0;
  if (TAGS.has(words.at(-2) ?? "")) return false;
  if (last === "}") return words[opening - 1] !== "do";
  if (last !== ")") return true;
  const before = words.slice(start, opening);
  if (CONTROL.has(before.at(-1) ?? "")) return words.includes("do");
  return !isFunctionHead(before);
}

/** As in `char *name`, whose parameters follow. `a * f(b)` has the same form, so types go by their looks. */
function isFunctionHead(words: readonly string[]): boolean {
  if (words.length < 2 || !words.every((word) => /^(?:[A-Za-z_]\w*|\*)$/.test(word))) return false;
  if (words[0] === "*" || words.includes("sizeof") || words.at(-1) === "*") return false;
  return words[1] !== "*" || LEADING_ON.test(words[0]) || /^[A-Z]|_t$/.test(words[0]);
}
