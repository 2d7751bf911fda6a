// Decodes the entities of a page, and escapes the result.
import { hashOf, makePage } from "../samples.ts";
import { decodeHTML, encodeHTML, encodeXML } from "./node_modules/entities/src/index.ts";

const page = makePage(1, 200);
let sum = 0;
for (let round = 0; round < 80; round++) {
  const plain = decodeHTML(page);
  sum += decodeHTML(encodeHTML(plain)).length + hashOf(encodeXML(plain));
}
console.log(sum);
