/** Keeps what the build has compiled, under a digest of all that went into it. */
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { ROOT } from "./bundle.ts";

const STORE = join(ROOT, "node_modules/.cache/quern");
const KEPT_MILLISECONDS = 24 * 60 * 60 * 1000;

/** The folders of `src/` that have a say in what C compiles to. */
const COMPILER_SOURCE = /^(asm|back|driver|front\/c|ir|link|object|opt|source)\//;

/** Describes the bundle, and not the sources as they are by now. */
export const COMPILER_DIGEST = "dist/compiler.digest";

/** The files under a folder of the repository, sorted, and relative to that folder. */
export function filesUnder(folder: string): string[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(ROOT, folder, path)).isFile())
    .map((path) => path.replaceAll("\\", "/"))
    .sort();
}

/** A digest of some words, and of the names and contents of some of the repository's files. */
export function digestOf(words: readonly string[], files: readonly string[]): string {
  const hash = createHash("sha256").update(JSON.stringify([words, files]));
  for (const file of files) hash.update(readFileSync(join(ROOT, file)));
  return hash.digest("hex");
}

export function recall(digest: string): Uint8Array | undefined {
  const path = join(STORE, digest);
  return existsSync(path) ? new Uint8Array(readFileSync(path)) : undefined;
}

export function remember(digest: string, contents: Uint8Array): Uint8Array {
  const path = join(STORE, digest);
  mkdirSync(STORE, { recursive: true });
  writeFileSync(`${path}.${process.pid}`, contents);
  renameSync(`${path}.${process.pid}`, path);
  return contents;
}

export function remembered(digest: string, make: () => Uint8Array): Uint8Array {
  return recall(digest) ?? remember(digest, make());
}

export function forgetOldResults(): void {
  for (const name of existsSync(STORE) ? readdirSync(STORE) : []) {
    const made = statSync(join(STORE, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - made > KEPT_MILLISECONDS) rmSync(join(STORE, name), { force: true });
  }
}

export function recordCompiler(): void {
  const sources = filesUnder("src").filter((path) => COMPILER_SOURCE.test(path));
  writeFileSync(
    join(ROOT, COMPILER_DIGEST),
    digestOf(
      [],
      sources.map((path) => `src/${path}`),
    ),
  );
}
