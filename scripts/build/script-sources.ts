/** The TypeScript that every compiled script is linked with. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** By path within the runtime's folder. */
export function readRuntimeSources(root: string): Map<string, string> {
  const folder = join(root, "runtime");
  const under = (name: string): string[] =>
    readdirSync(join(folder, name), { recursive: true, encoding: "utf8" })
      .map((path) => `${name}/${path.replaceAll("\\", "/")}`)
      .filter((path) => path.endsWith(".ts"))
      .sort();
  const paths = ["system.ts", ...under("heap"), ...under("js")];
  return new Map(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}
