import { readFileSync } from "node:fs";
import { marked } from "marked";

console.log(marked.parse(readFileSync("README.md", "utf8")));
