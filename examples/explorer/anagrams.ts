// Groups the words of the input by their letters.
import { readFileSync } from "node:fs";

const groups = new Map<string, string[]>();
const text = readFileSync(0, "utf8");
for (const word of text.match(/\p{L}+/gu) ?? []) {
  const key = [...word.toLowerCase()].sort().join("");
  groups.set(key, [...(groups.get(key) ?? []), word]);
}
for (const words of groups.values()) {
  console.log(words.join(" "));
}
