import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";

console.log(
  new MarkdownIt({ linkify: true, typographer: true }).render(readFileSync("README.md", "utf8")),
);
