const { readFileSync } = require("node:fs");
const picomatch = require("picomatch");

const paths = Object.keys(JSON.parse(readFileSync("package-lock.json", "utf8")).packages);
for (const glob of ["**/@*/*", "*/{e,f}*-*", "*/!(*[a-m]*)", "*/*/**/?????"])
  console.log(paths.filter((path) => picomatch(glob)(path)));
