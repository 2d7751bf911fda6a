// Keeps what the peers build and print, since making it again would take most of every run.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "../scripts/inputs/packages.ts";

export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 16);
}

/**
 * The folder for `key`, which must hold everything that its contents depend on. `fill` runs if
 * there is none yet. The folder appears whole or not at all, so concurrent runs may share it.
 */
export async function cachedFolder(
  kind: string,
  key: unknown,
  fill: (folder: string) => Promise<void>,
): Promise<string> {
  const parent = join(CACHE, ".built", kind);
  const folder = join(parent, digest(JSON.stringify(key)));
  if (existsSync(folder)) return folder;
  mkdirSync(parent, { recursive: true });
  const partial = mkdtempSync(join(parent, "partial-"));
  try {
    await fill(partial);
    renameSync(partial, folder);
  } catch (error) {
    const anotherRunWon = existsSync(folder);
    if (!anotherRunWon) throw error;
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
  return folder;
}
