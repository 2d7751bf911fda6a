import { Command } from "commander";

const program = new Command("tool").version("1.2.3").exitOverride();
program
  .command("split <text>")
  .description("Splits text")
  .option("-s, --separator <char>", "what to split at", ",")
  .action((text, { separator }) => console.log(text.split(separator)));
for (const line of ["split a/b -s /", "--help", "help split", "splat", "split"])
  await program
    .parseAsync(line.split(" "), { from: "user" })
    .catch(({ code, message }) => console.log(code, message));
