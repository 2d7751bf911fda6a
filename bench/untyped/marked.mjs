// Renders a long document of Markdown, and prints a hash of the page.
import { marked } from "./library.mjs";
import text from "./text.mjs";

let page = "";
for (let round = 0; round < 60; round++) page = marked.parse(text);
let hash = 0;
for (let index = 0; index < page.length; index++) hash = (hash * 31 + page.charCodeAt(index)) | 0;
console.log(page.length, hash);
