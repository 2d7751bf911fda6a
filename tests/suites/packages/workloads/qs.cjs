const qs = require("qs");

const query = qs.stringify({ a: { b: [1, { c: "é&" }] }, when: new Date(0) });
console.log(
  query,
  JSON.stringify(qs.parse(query)),
  qs.parse("a.b=1&__proto__[x]=2", { allowDots: true }),
);
