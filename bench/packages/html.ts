// Parses a page, and counts its elements, attributes and text.
import { makePage } from "../samples.ts";
import { Parser } from "./node_modules/htmlparser2/src/Parser.ts";

const page = makePage(1, 500);
const counts = { elements: 0, links: 0, characters: 0 };
for (let round = 0; round < 80; round++) {
  new Parser({
    onopentag(_name: string, attributes: Record<string, string>) {
      counts.elements++;
      if (attributes.href !== undefined) counts.links++;
    },
    ontext(text: string) {
      counts.characters += text.length;
    },
  }).end(page);
}
console.log(JSON.stringify(counts));
