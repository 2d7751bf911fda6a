import { readFileSync } from "node:fs";
import { parse, parseDocument, stringify } from "yaml";

const text = stringify(JSON.parse(readFileSync("package-lock.json", "utf8")));
console.log(text, JSON.stringify(parse(text)), parseDocument("a: [1\nb: *c").errors.map(String));
