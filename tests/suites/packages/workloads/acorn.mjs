import { readFileSync } from "node:fs";
import { parse } from "acorn";

console.log(
  JSON.stringify(parse(readFileSync("code.js", "utf8"), { ecmaVersion: 2024, locations: true })),
);
