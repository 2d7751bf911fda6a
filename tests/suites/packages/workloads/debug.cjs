const debug = require("debug");
const ms = require("ms");

debug.enable("app:*");
debug.inspectOpts.hideDate = true;
debug.log = console.log;
for (const name of ["app:one", "other"])
  debug(name)("%o took %s", { deep: [1] }, ms(ms("90m"), { long: true }));
