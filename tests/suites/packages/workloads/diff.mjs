import { readFileSync } from "node:fs";
import { applyPatch, createPatch, diffWords } from "diff";

const old = readFileSync("code.js", "utf8");
const patch = createPatch("code.js", old, old.replaceAll("token", "piece"));
console.log(patch, applyPatch(old, patch).length, diffWords("one two three", "one 2 three"));
