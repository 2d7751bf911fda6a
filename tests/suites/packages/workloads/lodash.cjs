const { readFileSync } = require("node:fs");
const _ = require("lodash");
const sortBy = require("lodash/sortBy");

const words = _.words(readFileSync("README.md", "utf8"));
const counts = _(words).map(_.camelCase).countBy().toPairs().value();
console.log(sortBy(counts, 1, 0).slice(-40), _.chunk(_.uniq(words), 7)[3]);
console.log(
  _.merge(_.cloneDeep({ a: [{ b: new Map([[1, 2]]) }] }), { a: [{ c: 1 }] }),
  _.isBuffer(Buffer.alloc(1)),
);
