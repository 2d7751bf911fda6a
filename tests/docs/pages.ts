// The README and the manual, read as data.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/quern.ts";

const manual = readdirSync(join(ROOT, "docs"), { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => join("docs", name));

export const PAGES = ["README.md", ...manual].map((path) => {
  const text = readFileSync(join(ROOT, path), "utf8");
  const blocks = Array.from(text.matchAll(/^```(\w*)\n(.*?)^```$/gms), ([, language, body]) => ({
    language,
    body,
  }));
  return { path, text, blocks };
});

/** A command for working on Quern itself, such as a long suite, and not for using it. */
export const DEVELOPMENT = /^(\w+=\S+ )*(npm (run|test)|npx (vitest|tsx)|apt-get)\b(.*\\\n)*.*\n/gm;
