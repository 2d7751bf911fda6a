import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { buildScript } from "../../support/scripts.ts";

const PROGRAM = join(import.meta.dirname, "programs/shared/terminal.mjs");
/** What is typed when each prompt appears. The line is edited with backspace. */
const REPLIES = { "Line? ": "abx\x7fc\r", "Key?": "\x03" };

/** Runs a command on a terminal that util-linux's `script` makes. Gives all that it shows. */
async function converse(...command) {
  const words = command.map((_, index) => `"$WORD${index}"`).join(" ");
  const env = Object.fromEntries(command.map((word, index) => [`WORD${index}`, word]));
  const child = spawn("script", ["-qec", `stty cols 70 rows 20; ${words}`, "/dev/null"], {
    env: { ...env, PATH: process.env.PATH, TERM: "xterm" },
  });
  const waiting = Object.entries(REPLIES);
  let shown = "";
  child.stdout.on("data", (chunk) => {
    shown += chunk;
    if (waiting.length > 0 && shown.includes(waiting[0][0])) child.stdin.write(waiting.shift()[1]);
  });
  await once(child, "close");
  // How a line is drawn again after each key is the editor's own affair.
  return shown.replace(/(\[0J).*Line\? .*\n/, "$1");
}

test("tty and readline behave on a terminal as they do in Node", async () => {
  const expected = await converse(process.execPath, PROGRAM);
  expect(expected).toContain('"abc"');
  expect(await converse(buildScript(PROGRAM))).toBe(expected);
});
