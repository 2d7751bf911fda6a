const { readFileSync } = require("node:fs");
const { render } = require("mustache");

const packages = Object.entries(JSON.parse(readFileSync("package-lock.json", "utf8")).packages).map(
  ([name, entry]) => ({ name, ...entry }),
);
console.log(
  render(
    "{{#packages}}{{>row}}{{/packages}}",
    { packages },
    { row: "<li>{{name}} {{version}}{{^dependencies}} alone{{/dependencies}}\n" },
  ),
);
