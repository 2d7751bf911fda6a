// Needs a terminal, on which it reads a line and then a key.
import { once } from "node:events";
import { createInterface } from "node:readline/promises";
import tty from "node:tty";

const { stdin, stdout } = process;
console.log(tty.isatty(1), stdout.isTTY, stdout instanceof tty.WriteStream, stdin.isTTY);
console.log(stdout.getWindowSize(), stdout.getColorDepth({ TERM: "xterm-256color" }));
console.log(stdout.hasColors(256, { TERM: "dumb" }), { coloured: 1 });
stdout.cursorTo(2);
stdout.moveCursor(1, -1);
stdout.clearLine(0);
stdout.clearScreenDown();
const lines = createInterface({ input: stdin, output: stdout });
const answer = await lines.question("Line? ");
lines.close();
console.log("\nGot", JSON.stringify(answer), stdin.setRawMode(true).isRaw, "Key?");
console.log((await once(stdin.resume(), "data"))[0]);
stdin.setRawMode(false).pause();
