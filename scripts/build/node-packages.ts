/** Puts the packages that Node's modules are built on into `dist/node`, cut down to what they use. */
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type BuildOptions, build, transform } from "esbuild";
import { licencesOf, ROOT } from "./bundle.ts";

const OUTPUT = join(ROOT, "dist/node");

/** Each becomes one file, with no more than these exports need. */
const MODULES: Record<string, string> = {
  "fflate/index.js": 'export { Deflate, Inflate, deflateSync } from "fflate/browser";',
  "@noble/hashes/sha2.js":
    'export { sha224, sha256, sha384, sha512 } from "@noble/hashes/sha2.js";',
  "@noble/hashes/hkdf.js": 'export { hkdf } from "@noble/hashes/hkdf.js";',
  "@noble/hashes/pbkdf2.js": 'export { pbkdf2 } from "@noble/hashes/pbkdf2.js";',
  "@noble/hashes/scrypt.js": 'export { scrypt } from "@noble/hashes/scrypt.js";',
  "@noble/hashes/legacy.js": 'export { md5, sha1 } from "@noble/hashes/legacy.js";',
  "web-streams-polyfill/index.js": 'export * from "web-streams-polyfill";',
};

/** These keep their files, since Quern knows more of a module than of a bundler's closure. */
const COMMON_JS = ["events/events.js", "readable-stream/lib/stream.js"];

/** They are written for browsers too, and ask for stand-ins of what is built in here. */
const STAND_INS: readonly (readonly [RegExp, string])[] = [
  [/const process = require\(.*/, ""],
  [/require\('string_decoder\/'\)/, "require('string_decoder')"],
  [/const (Abort\w+) = globalThis\.\1 \|\| .*/g, ""],
  [/const Blob = globalThis\.Blob .*/, "const { Blob } = require('buffer')"],
];

const OPTIONS: BuildOptions = { absWorkingDir: ROOT, bundle: true, write: false, metafile: true };

export async function packages(): Promise<void> {
  rmSync(OUTPUT, { recursive: true, force: true });
  const inputs: string[] = [];
  for (const [path, contents] of Object.entries(MODULES)) {
    const { outputFiles = [], metafile } = await build({
      ...OPTIONS,
      stdin: { contents, resolveDir: ROOT },
      format: "esm",
      legalComments: "none",
    });
    await write(path, outputFiles[0].text);
    inputs.push(...Object.keys(metafile?.inputs ?? {}));
  }
  const entryPoints = COMMON_JS.map((path) => `./node_modules/${path}`);
  const { metafile } = await build({ ...OPTIONS, entryPoints, packages: "external", outdir: "." });
  for (const path of Object.keys(metafile?.inputs ?? {})) {
    const text = STAND_INS.reduce(
      (text, [pattern, own]) => text.replace(pattern, own),
      readFileSync(join(ROOT, path), "utf8"),
    );
    await write(path.replace(/.*node_modules\//, ""), text);
    inputs.push(path);
  }
  writeFileSync(join(OUTPUT, "LICENSES.txt"), licencesOf(inputs));
}

/** Every function's text goes into an executable, for `toString`, so comments and spaces go. */
async function write(path: string, text: string): Promise<void> {
  const { code } = await transform(text, { minifyWhitespace: true, lineLimit: 160 });
  mkdirSync(dirname(join(OUTPUT, path)), { recursive: true });
  writeFileSync(join(OUTPUT, path), code);
}
