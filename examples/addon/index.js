import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const addon = fileURLToPath(new URL(`built/${process.arch}.node`, import.meta.url));

export const engine = process.platform === "linux" && existsSync(addon) ? "native" : "wasm";

const library =
  engine === "native" ? createRequire(import.meta.url)(addon) : await import("./built/portable.js");

/** The Adler-32 checksum of a `Uint8Array`. */
export function adler32(bytes) {
  return library.adler32(bytes, bytes.length);
}
