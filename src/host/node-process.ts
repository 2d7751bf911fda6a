/** Runs a program that exists only as bytes. */
import * as fs from "node:fs";
import { writeFileAtomically } from "./node-files.ts";
import { describeFailure } from "./write-file.ts";

const FORWARDED_SIGNALS = ["SIGTERM", "SIGHUP"] as const;
/** The terminal sends these to the program too, which may choose to live on. */
const TERMINAL_SIGNALS = ["SIGINT", "SIGQUIT"] as const;
const SIGNALLED_STATUS = 128;

export async function runProgram(
  executable: Uint8Array,
  name: string,
  args: readonly string[],
  emulator: string | undefined,
): Promise<number> {
  // Loaded here because they would add milliseconds to the start of every other command.
  const { spawn } = await import("node:child_process");
  const { constants, tmpdir } = await import("node:os");
  let folder: string | undefined;
  const listeners: [NodeJS.Signals, () => void][] = [];
  try {
    folder = fs.mkdtempSync(`${tmpdir()}/quern-`);
    const path = `${folder}/${name}`;
    writeFileAtomically(path, executable, true);
    const child =
      emulator === undefined
        ? spawn(path, args, { stdio: "inherit", argv0: name })
        : spawn(emulator, ["-0", name, path, ...args], { stdio: "inherit" });
    for (const signal of FORWARDED_SIGNALS) listeners.push([signal, () => child.kill(signal)]);
    for (const signal of TERMINAL_SIGNALS) listeners.push([signal, () => undefined]);
    for (const [signal, listener] of listeners) process.on(signal, listener);
    return await new Promise((resolve, reject) => {
      child.on("error", reject);
      child.on("exit", (status, signal) => {
        resolve(signal === null ? (status ?? 0) : SIGNALLED_STATUS + constants.signals[signal]);
      });
    });
  } catch (error) {
    throw describeFailure(`cannot run ${name}`, error);
  } finally {
    for (const [signal, listener] of listeners) process.off(signal, listener);
    if (folder !== undefined) fs.rmSync(folder, { recursive: true, force: true });
  }
}
