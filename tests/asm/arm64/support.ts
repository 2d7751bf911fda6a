import { join } from "node:path";
import { runTool } from "../../support/oracles.ts";

export const TARGET = { name: "aarch64-linux" };

/** Assembles with llvm-mc, and returns the path of the object. */
export function assembleWithLlvm(source, folder) {
  const path = join(folder, "theirs.o");
  const options = ["-triple=aarch64-linux", "-mattr=+lse,+crc,+aes,+sha2,+el3", "-filetype=obj"];
  runTool("llvm-mc-19", [...options, "-o", path], { input: source });
  return path;
}
