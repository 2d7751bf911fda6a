/**
 * What the package's commands run, from `dist/commands`. npm needs each to be a script for Node, since
 * on Windows it reads the first line to make a shim, and there is no install script to change that.
 * So on Linux a command's first run unpacks the native executable, and then turns its own file into
 * a shell script that starts that at once.
 */
import * as fs from "node:fs";
import { directoryOf } from "../source/path.ts";
import { launch } from "./launch.ts";
import { NATIVE_COMMANDS, NATIVE_EXECUTABLE, NATIVE_FOLDER } from "./native-layout.ts";
import { cacheFolder } from "./node-cache-folder.ts";
import { nodeSystem } from "./node-system-name.ts";
import { tryToWrite, unpack } from "./node-unpack.ts";
import { PACKED_EXTENSION } from "./packed-files.ts";

/** The native executable would only hand a script back, and a child lacks this process's pipes. */
const BETTER_IN_NODE = /\.([cm]?[jt]s|[jt]sx|qbc)$|^--checked$|^\/(dev\/fd|proc\/self)\//;
const SIGNALLED_STATUS = 128;

/** `script` is the command's own file, and `command` what it stands for, if it is not `quern`. */
export function runCommand(script: string, ...command: string[]): void {
  const args = [...command, ...process.argv.slice(2)];
  const isNative =
    NATIVE_COMMANDS.includes(args[0]) && !args.some((word) => BETTER_IN_NODE.test(word));
  const packageFolder = directoryOf(import.meta.dirname).slice(0, -1);
  const executable = isNative ? findExecutable(packageFolder) : undefined;
  if (executable !== undefined) {
    const run = spawnNative(executable, args, packageFolder);
    if (run !== undefined) {
      const isOwn = executable === `${packageFolder}/${NATIVE_EXECUTABLE}`;
      if (isOwn) skipNodeFromNowOn(script, executable, command);
      process.exit(run);
    }
  }
  launch(...command);
}

function findExecutable(packageFolder: string): string | undefined {
  if (process.platform !== "linux") return undefined;
  const own = `${packageFolder}/${NATIVE_EXECUTABLE}`;
  if (fs.existsSync(own)) return own;
  const folder = `${packageFolder}/${NATIVE_FOLDER}`;
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  const archives = names.filter((name) => name.endsWith(PACKED_EXTENSION));
  const archive = archives.find((name) => name.startsWith(`${nodeSystem()}.`));
  if (archive === undefined) return undefined;
  try {
    const path = isWritable(folder) ? own : cachedPath(archive.split(".")[1]);
    if (path === undefined || fs.existsSync(path)) return path;
    if (!tryToWrite(path, unpack(`${folder}/${archive}`), true)) return undefined;
    // They are of no more use here, and are a third of the package.
    if (path === own) for (const name of archives) fs.rmSync(`${folder}/${name}`, { force: true });
    return path;
  } catch {
    return undefined;
  }
}

function isWritable(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** As an entry of the build cache, which removes it when it is old. */
function cachedPath(digest: string): string | undefined {
  const folder = cacheFolder({ system: nodeSystem(), environment: (name) => process.env[name] });
  if (folder === undefined) return undefined;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  return `${folder}/quern-${digest}`;
}

/** Gives the status, or undefined if it cannot be run here. */
function spawnNative(
  executable: string,
  args: readonly string[],
  packageFolder: string,
): number | undefined {
  const { spawnSync } = require("node:child_process") as typeof import("node:child_process");
  const env = { ...process.env, QUERN_NODE: process.execPath, QUERN_PACKAGE: packageFolder };
  const { error, status, signal } = spawnSync(executable, args, { stdio: "inherit", env });
  if (error !== undefined) return undefined;
  const { signals } = (require("node:os") as typeof import("node:os")).constants;
  return signal === null ? (status ?? 1) : SIGNALLED_STATUS + signals[signal];
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * The new file is still a script for Node, to which its shell's line is a comment. If the package has
 * moved, the shell starts Node, and the file is written again.
 */
function skipNodeFromNowOn(script: string, executable: string, command: readonly string[]): void {
  if (/[\n\r\u2028\u2029]/.test(script + executable)) return;
  const start = `exec ${[quoted(executable), ...command].join(" ")} "$@"`;
  const isReady = `[ "$0" -ef ${quoted(script)} ] && [ -x ${quoted(executable)} ]`;
  const attempt = `${isReady} && ${start}`;
  const choice =
    command.length > 0 ? attempt : `case $1 in ${NATIVE_COMMANDS.join("|")}) ${attempt};; esac`;
  const old = fs.readFileSync(script, "utf8");
  const body = old.replace(/^#!.*\n(":" \/\/.*\n)?/, "");
  const text = `#!/bin/sh\n":" //; ${choice}; exec node "$0" "$@"\n${body}`;
  if (text !== old) tryToWrite(script, Buffer.from(text), true);
}
