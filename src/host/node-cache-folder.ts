/** Where the build cache is. */
import { isAbsolute } from "../source/path.ts";
import { type Host, isWindows } from "./host.ts";

type Surroundings = Pick<Host, "system" | "environment">;

/** Undefined if the user has turned it off, or has no home. */
export function cacheFolder(host: Surroundings): string | undefined {
  const folder = host.environment("QUERN_CACHE") || defaultFolder(host);
  return folder === "off" ? undefined : folder;
}

function defaultFolder(host: Surroundings): string | undefined {
  const chosen = host.environment(isWindows(host) ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
  if (chosen !== undefined && isAbsolute(chosen)) return `${chosen}/quern`;
  const home = homeFolder();
  if (!home) return undefined;
  return `${home}/${host.system.endsWith("-darwin") ? "Library/Caches" : ".cache"}/quern`;
}

function homeFolder(): string | undefined {
  try {
    return (require("node:os") as typeof import("node:os")).homedir();
  } catch {
    return undefined;
  }
}
