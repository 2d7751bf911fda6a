import { ChildProcess, execFile } from "node:child_process";
import { once } from "node:events";
import { builtinModules, isBuiltin } from "node:module";
import os from "node:os";
import path from "node:path";
import { performance } from "node:perf_hooks";
import readline from "node:readline";
import { createInterface } from "node:readline/promises";
import { PassThrough } from "node:stream";
import { scheduler } from "node:timers/promises";
import { isatty } from "node:tty";
import { isMainThread, parentPort, threadId } from "node:worker_threads";
import { show, showLater } from "../shared/show.mjs";

const types = (object) => Object.entries(object).map(([name, value]) => name + typeof value);

export async function system() {
  show(
    () => [os.endianness(), os.platform(), os.release(), os.version(), os.machine(), os.devNull],
    () => [os.freemem() < os.totalmem(), os.loadavg().length, os.uptime() > 0],
    () => [path.delimiter, path.toNamespacedPath("/a"), isatty(0), isatty(99)],
    () => [isBuiltin("node:fs"), isBuiltin("left-pad"), builtinModules.includes("fs/promises")],
    () => [process.platform, process.release.name, process.version === `v${process.versions.node}`],
    () => [process.geteuid(), process.getgid(), process.getegid(), process.ppid !== process.pid],
    () => [types(process.cpuUsage()), types(process.memoryUsage()), process.uptime() > 0],
    () => [process.hrtime(process.hrtime())[0], process.hrtime.bigint() > 0n],
    () => [process.umask(process.umask(0o27)), process.argv.length, process.execArgv],
    () => [isMainThread, threadId, parentPort],
    () => performance.mark("here", { startTime: 3 }).toJSON().entryType,
  );
  clearTimeout(setTimeout(() => console.log("never")));
  clearImmediate(setImmediate(() => console.log("never")));
  await showLater(
    () => scheduler.wait(1),
    async () => {
      process.emitWarning("careful", { code: "CARE" });
      const [warning] = await once(process, "warning");
      return [warning.name, warning.code, warning.message];
    },
    () =>
      new Promise((resolve) => {
        const child = execFile("echo", ["a b"], (...all) => resolve([all, isChild]));
        const isChild = child instanceof ChildProcess;
        child.unref();
        child.ref();
      }),
    async () => {
      const [input, output] = [new PassThrough(), new PassThrough()];
      const lines = createInterface({ input, output });
      const answer = lines.question("Name? ");
      input.end("é\r\n");
      readline.cursorTo(output, 1, 2);
      readline.moveCursor(output, -1, 2);
      readline.clearLine(output, 1);
      readline.clearScreenDown(output);
      return [await answer, `${output.read()}`];
    },
    async () => {
      const input = new PassThrough();
      const keys = [];
      readline.emitKeypressEvents(input);
      input.on("keypress", (_, { name, ctrl, shift }) => keys.push([name, ctrl, shift]));
      await once(input.end("aB\x1b[A\x01\r"), "end");
      return keys;
    },
  );
}
