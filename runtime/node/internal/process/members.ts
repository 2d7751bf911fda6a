/** Adds to `process` the members that most programs do without. */
import { checkString } from "../errors.ts";
import { signalNumber } from "../signal-numbers.ts";
import { architecture, call, currentFolder, isWasi, linux, toCString } from "../system.ts";
import { fileError, systemError } from "../system-errors.ts";
import { readSize } from "./usage.ts";

declare function nativeExecutablePath(): string;
declare function nativeProcessId(): number;

/** The release of Node whose behaviour the modules follow. */
const NODE_VERSION = "20.19.0";

const members = process as unknown as Record<string, unknown>;

function kill(id: number, signal?: string | number): true {
  call("flush");
  const result = linux("kill", id, signalNumber(signal));
  if (result < 0) throw systemError(result, "kill");
  return true;
}

function memoryUsage(): NodeJS.MemoryUsage {
  const rss = readSize("/proc/self/status", "VmRSS");
  const own = readSize("/proc/self/status", "RssAnon");
  return { rss, heapTotal: own, heapUsed: own, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = (): number => memoryUsage().rss;

function cpuUsage(earlier = { user: 0, system: 0 }): NodeJS.CpuUsage {
  const usage = new Int32Array(36);
  linux("getrusage", 0, usage);
  return {
    user: usage[0] * 1e6 + usage[2] - earlier.user,
    system: usage[4] * 1e6 + usage[6] - earlier.system,
  };
}

function emitWarning(
  given: string | Error,
  kind?: string | { type?: string; code?: string },
  code?: string,
): void {
  const options = typeof kind === "object" ? kind : { type: kind, code };
  const warning: Error & { code?: string } = typeof given === "string" ? new Error(given) : given;
  if (typeof given === "string") warning.name = options.type ?? "Warning";
  if (typeof options.code === "string") warning.code = options.code;
  process.nextTick(() => {
    const label = warning.code ? `[${warning.code}] ` : "";
    if (!process.env.NODE_NO_WARNINGS)
      process.stderr.write(`(node:${process.pid}) ${label}${warning.name}: ${warning.message}\n`);
    process.emit?.("warning", warning);
  });
}

members.pid = nativeProcessId();
members.arch = architecture();
members.title = "node";
members.argv0 = "node";
members.execArgv = [];
members.execPath = nativeExecutablePath();
members.version = `v${NODE_VERSION}`;
members.versions = { node: NODE_VERSION, quern: "0.1.0" };
members.release = { name: "node" };
members.features = {};
members.config = { variables: {} };
members.cwd = currentFolder;
members.kill = kill;
members.abort = (): true => kill(process.pid, "SIGABRT");
members.memoryUsage = memoryUsage;
members.cpuUsage = cpuUsage;
members.emitWarning = emitWarning;

members.chdir = (folder: string): void => {
  checkString(folder, "directory");
  const result = call("chdir", toCString(folder));
  if (result < 0) throw fileError(result, "chdir", currentFolder(), folder);
};

members.umask = (mask?: number | string): number => {
  if (isWasi()) return 0;
  const old = linux("umask", 0);
  linux("umask", typeof mask === "string" ? Number.parseInt(mask, 8) : (mask ?? old));
  return old;
};

if (!isWasi()) {
  members.ppid = linux("getppid");
  members.getuid = (): number => linux("getuid");
  members.geteuid = (): number => linux("geteuid");
  members.getgid = (): number => linux("getgid");
  members.getegid = (): number => linux("getegid");
}
