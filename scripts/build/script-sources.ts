/** The TypeScript that every compiled script is linked with. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { MemoryMode } from "../../src/ir/managed.ts";

const MANAGER = "heap/manager.ts";
/** Each mode leaves out the other's folder. */
const OTHER_FOLDER = { gc: "heap/counting/", rc: "heap/tracing/" };

/** By path within the runtime's folder. */
export function readRuntimeSources(root: string, memory: MemoryMode = "gc"): Map<string, string> {
  const folder = join(root, "runtime");
  const under = (name: string): string[] =>
    readdirSync(join(folder, name), { recursive: true, encoding: "utf8" })
      .map((path) => `${name}/${path.replaceAll("\\", "/")}`)
      .filter((path) => path.endsWith(".ts") && !path.startsWith(OTHER_FOLDER[memory]))
      .sort();
  const paths = ["system.ts", ...under("heap"), ...under("js")];
  const sources = new Map(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
  if (memory === "rc") sources.set(MANAGER, 'export * from "./counting/manager.ts";');
  return sources;
}
