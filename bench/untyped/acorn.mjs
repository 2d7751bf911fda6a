// Parses acorn's own source, and counts the nodes of each type.
import { parse } from "./library.mjs";
import text from "./text.mjs";

function count(node, counts) {
  if (node.type !== undefined) counts[node.type] = (counts[node.type] ?? 0) + 1;
  for (const child of Object.values(node)) {
    if (child !== null && typeof child === "object") count(child, counts);
  }
  return counts;
}

let tree;
for (let round = 0; round < 16; round++) {
  tree = parse(text, { ecmaVersion: 2024, sourceType: "module", locations: round % 2 === 0 });
}
console.log(JSON.stringify(count(tree, {})));
