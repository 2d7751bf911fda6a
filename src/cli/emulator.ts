import type { Host } from "../host/host.ts";
import type { Target } from "../ir/target.ts";
import { QuernError } from "../source/error.ts";
import { joinPath } from "../source/path.ts";

/** The path of qemu for the target; undefined if the system runs such programs itself. */
export function findEmulator(target: Target, host: Host): string | undefined {
  const name = `qemu-${target.cpu}`;
  if (host.system === target.name || host.status(`/proc/sys/fs/binfmt_misc/${name}`))
    return undefined;
  const isLinux = host.system.endsWith("-linux");
  const folders = isLinux ? (host.environment("PATH") ?? "").split(":") : [];
  const found = folders
    .flatMap((folder) => [joinPath(folder, name), joinPath(folder, `${name}-static`)])
    .find((path) => host.status(path)?.isExecutable);
  if (found !== undefined) return found;
  const advice = isLinux ? `install ${name}` : "use --vm in place of --target";
  throw new QuernError(
    `programs for ${target.name} cannot run on ${host.system}; ${advice}, or use 'quern build'`,
  );
}
