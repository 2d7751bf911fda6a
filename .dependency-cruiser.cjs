// Imports point one way: cli -> driver -> stages -> ir, source. See docs/architecture.md.

const forbid = (name, from, to) => ({ name, severity: "error", from, to });

const CPUS = "x64|arm64|riscv64|wasm";

module.exports = {
  forbidden: [
    forbid("only-host-touches-node", { pathNot: "^src/host/" }, { dependencyTypes: ["core"] }),
    forbid("front-ends-know-no-cpu", { path: "^src/front/" }, { path: "^src/(back|asm|link)/" }),
    forbid(
      "back-ends-know-no-language",
      { path: "^src/(opt|back|asm|object|link)/" },
      { path: "^src/front/" },
    ),
    forbid("optimiser-knows-no-cpu", { path: "^src/opt/" }, { path: "^src/back/" }),
    forbid(
      "cpus-stand-apart",
      { path: `^src/back/(${CPUS})/` },
      { path: `^src/back/(${CPUS})/`, pathNot: "^src/back/$1/" },
    ),
    forbid(
      "stages-are-libraries",
      { path: "^src/(source|ir|front|check|opt|back|asm|object|link|bytecode|vm)/" },
      { path: "^src/(driver|cli|host)/", pathNot: "^src/host/(host|system)\\.ts$" },
    ),
    forbid("driver-knows-no-cli", { path: "^src/driver/" }, { path: "^src/cli/" }),
    forbid(
      "ir-and-source-are-the-base",
      { path: "^src/(ir|source)/" },
      { path: "^src/", pathNot: "^src/(ir|source)/" },
    ),
    forbid("product-needs-no-tooling", { path: "^src/" }, { path: "^(tests|bench|scripts)/" }),
    forbid("no-unresolved", {}, { couldNotResolve: true }),
  ],
  options: {
    // dependency-cruiser cannot drive TypeScript 7, which has no JavaScript API for it.
    parser: "swc",
    doNotFollow: { path: "node_modules" },
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "require", "node", "default"],
    },
  },
};
