const { readFileSync } = require("node:fs");
const semver = require("semver");

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const versions = semver.sort(Object.values(packages).flatMap(({ version }) => version ?? []));
for (const range of Object.values(packages).flatMap(({ dependencies = {} }) =>
  Object.values(dependencies),
))
  console.log(semver.validRange(range), semver.maxSatisfying(versions, range));
