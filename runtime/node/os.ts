/** `node:os`. */
import { readReport, readSize } from "./internal/process/usage.ts";
import { SIGNAL_NAMES } from "./internal/signal-numbers.ts";
import { linux, SystemName, systemName } from "./internal/system.ts";
import { systemErrors } from "./internal/system-errors.ts";

export { architecture as arch, machine } from "./internal/system.ts";

export const EOL = "\n";
export const devNull = "/dev/null";
export const constants = {
  get signals(): Record<string, number> {
    return Object.fromEntries(SIGNAL_NAMES.map((name, number) => [name, number]).slice(1));
  },
  get errno(): Record<string, number> {
    return Object.fromEntries([...systemErrors()].map(([number, [code]]) => [code, -number]));
  },
};

export const platform = (): string => process.platform;
export const endianness = (): string => "LE";
export const type = (): string => systemName(SystemName.Kernel);
export const hostname = (): string => systemName(SystemName.Host);
export const release = (): string => systemName(SystemName.Release);
export const version = (): string => systemName(SystemName.Version);
export const totalmem = (): number => readSize("/proc/meminfo", "MemTotal");
export const freemem = (): number => readSize("/proc/meminfo", "MemAvailable");
export const uptime = (): number => Number.parseFloat(readReport("/proc/uptime")) || 0;
export const homedir = (): string => process.env.HOME || userInfo().homedir;

export function tmpdir(): string {
  const { TMPDIR, TMP, TEMP } = process.env;
  return (TMPDIR || TMP || TEMP || "/tmp").replace(/(?<=.)\/$/, "");
}

export function loadavg(): number[] {
  return (readReport("/proc/loadavg") || "0 0 0").split(" ", 3).map(Number);
}

export function availableParallelism(): number {
  const mask = new Uint8Array(1024);
  linux("sched_getaffinity", 0, mask.length, mask);
  return Math.max(
    mask.reduce((count, byte) => count + byte.toString(2).replaceAll("0", "").length, 0),
    1,
  );
}

export function cpus(): object[] {
  const information = readReport("/proc/cpuinfo");
  const model = /^model name\s*: (.*)/m.exec(information)?.[1] ?? "unknown";
  const speed = Math.trunc(Number(/^cpu MHz\s*: (.*)/m.exec(information)?.[1] ?? 0));
  return (readReport("/proc/stat").match(/^cpu\d.*/gm) ?? []).map((line) => {
    const [, user, nice, sys, idle, , irq] = line.split(" ").map((ticks) => Number(ticks) * 10);
    return { model, speed, times: { user, nice, sys, idle, irq } };
  });
}

export function userInfo(): {
  uid: number;
  gid: number;
  username: string;
  homedir: string;
  shell: string;
} {
  const uid = linux("geteuid");
  const rows = readReport("/etc/passwd")
    .split("\n")
    .map((line) => line.split(":"));
  const [username = "", , , gid = linux("getegid"), , homedir = "/", shell = ""] =
    rows.find((row) => row[2] === `${uid}`) ?? [];
  return { uid, gid: Number(gid), username, homedir, shell };
}
