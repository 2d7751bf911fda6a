const glob = require("fast-glob");

console.log(glob.sync("node_modules/yaml/dist/**/[a-c]*.js").sort());
glob(["*.{md,json}", "!package-*"], { stats: true }).then((found) =>
  console.log(found.map(({ name, stats }) => [name, stats.size])),
);
