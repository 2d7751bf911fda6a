// Builds every binary of the package, on any machine that has Node.
import { mkdirSync, writeFileSync } from "node:fs";
import { build } from "quern";

const TARGETS = { x64: "x86_64-linux", arm64: "aarch64-linux", riscv64: "riscv64-linux" };

mkdirSync("built", { recursive: true });
for (const [arch, target] of Object.entries(TARGETS)) {
  const { output } = build({ inputs: ["binding.c", "adler32.c"], target, addon: true });
  writeFileSync(`built/${arch}.node`, output);
}

const { libraryFiles } = build({
  inputs: ["adler32.c"],
  target: "wasm32-wasi",
  library: "built/portable.js",
});
for (const [path, bytes] of Object.entries(libraryFiles)) writeFileSync(path, bytes);
