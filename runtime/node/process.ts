/** `node:process`. */
import "./internal/process/members.ts";

export const { argv, env, platform, exit, nextTick, hrtime, uptime } = process;
export const { pid, ppid, arch, title, execArgv, execPath, version, versions, release } = process;
export const {
  cwd,
  chdir,
  kill,
  abort,
  umask,
  memoryUsage,
  cpuUsage,
  emitWarning,
  getuid,
  getgid,
} = process;
export const { stdin, stdout, stderr } = process;
export default process;
