// child_process, and the events of process.
const { exec, execFileSync, execSync, spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const { text } = require("node:stream/consumers");
const { promisify } = require("node:util");

const brief = ({ status, signal, stdout, stderr, error }) => [
  status,
  signal,
  stdout,
  stderr,
  error?.code,
];

Promise.resolve().then(() => console.log("job"));
process.nextTick(() => console.log("tick"));
process.on("exit", (code) => console.log("exit", code));
process.once("beforeExit", () => setTimeout(() => console.log("once more")));
process.on("uncaughtException", (error) => console.log("caught", error.message));
process.on("unhandledRejection", (reason) => console.log("rejected", reason));

process.env.GREETING = "é b";
console.log(execSync('echo "$GREETING"; pwd', { cwd: "/usr", encoding: "utf8" }));
console.log(execFileSync("cat", { input: "x".repeat(900000) }).length);
console.log(brief(spawnSync("sh", ["-c", "echo out; echo err >&2; exit 3"], { encoding: "utf8" })));
console.log(
  brief(spawnSync("sleep", ["5"], { timeout: 20 })),
  spawnSync("no such program").error.message,
);
spawnSync("echo", ["inherited", "$HOME; as text"], { stdio: "inherit" });
try {
  execSync("echo why >&2; false", { stdio: "pipe" });
} catch (error) {
  console.log(error.message, error.status);
}

async function main() {
  const child = spawn("tr", ["a-z", "A-Z"]);
  child.stdin.end("piped".repeat(100000));
  const [output, ending] = await Promise.all([text(child.stdout), once(child, "close")]);
  console.log(output.length, output.slice(0, 5), ending);
  const sleeper = spawn("sleep", ["5"]);
  console.log(sleeper.kill(), await once(sleeper, "exit"));
  console.log((await once(spawn("no such program"), "error"))[0].code);
  console.log(await promisify(exec)("echo $A", { env: { A: 1 } }));
  console.log(
    await promisify(exec)("echo no >&2; exit 4").catch(({ code, message }) => [code, message]),
  );

  const alive = setInterval(() => {}, 1000);
  const signalled = once(process, "SIGUSR2");
  process.kill(process.pid, "SIGUSR2");
  console.log(await signalled);
  clearInterval(alive);
  setImmediate(() => {
    Promise.reject("unheard");
    throw new Error("first");
  });
  await new Promise((resolve) => setTimeout(resolve, 5));
  process.stdout.write(Buffer.from("bytes\n"));
  process.exitCode = 3;
}
main();
