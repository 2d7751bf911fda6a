import yargs from "yargs";

const parser = yargs()
  .scriptName("tool")
  .version("1")
  .exitProcess(false)
  .command("serve [port]", "Starts", { verbose: { type: "count", alias: "v" } });
console.log(parser.parse("serve 80 -vv --a.b=c"), await parser.getHelp());
