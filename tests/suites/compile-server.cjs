// Runs Quern's command line again and again in one process, because cold JavaScript is many times
// slower than warm. Plain CommonJS, so that no loader stands between Node and the bundle.

const { main } = require("../../dist/quern.cjs");

process.on("message", async ({ args, cwd }) => {
  process.chdir(cwd);
  process.send({ status: await main(args) });
});
