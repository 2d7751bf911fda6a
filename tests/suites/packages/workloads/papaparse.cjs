const { readFileSync } = require("node:fs");
const Papa = require("papaparse");

const lines = readFileSync("README.md", "utf8").split("\n");
const table = Papa.unparse(lines.map((line, number) => ({ number, line })));
console.log(table, Papa.parse(table, { header: true, dynamicTyping: true }).data.slice(0, 60));
