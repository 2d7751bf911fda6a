import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readObject } from "../../../src/object/read.ts";
import { writeObject } from "../../../src/object/write.ts";
import { runTool, scratchFolder } from "../../support/oracles.ts";
import { assembled, differences } from "../support.ts";

export const RISCV64 = { name: "riscv64-linux" };
export const LLVM_TOOLS = ["llvm-mc-19", "llvm-objdump-19"];
const FEATURES = "+m,+a,+f,+d,+c,+zicsr,+zifencei";

export function assembleToFile(source, path) {
  writeFileSync(path, writeObject(assembled(source, {}, RISCV64)));
  return path;
}

/** Assembles with Quern and with llvm-mc, and returns the paths of the two objects. */
export function assembleBoth(source) {
  const folder = scratchFolder();
  const theirs = join(folder, "theirs.o");
  const target = ["-triple=riscv64-linux", `-mattr=${FEATURES}`, "-target-abi=lp64d"];
  runTool("llvm-mc-19", [...target, "-filetype=obj", "-o", theirs], { input: source });
  return { ours: assembleToFile(source, join(folder, "ours.o")), theirs };
}

export const llvmListing = (path, ...options) =>
  runTool("llvm-objdump-19", ["-dz", `--mattr=${FEATURES}`, ...options, path]);

export const objectAt = (path) => readObject(readFileSync(path), path);

/** The first instructions that the two assemblers encode differently. */
export function codeDifferences(source) {
  const { ours, theirs } = assembleBoth(source);
  const code = (path) => objectAt(path).sections.find(({ name }) => name === ".text").data;
  if (Buffer.compare(code(ours), code(theirs)) === 0) return [];
  const lines = (path) => llvmListing(path, "-Mno-aliases", "--no-leading-addr").replace(path, "");
  return ["the code differs", ...differences(lines(ours), lines(theirs))];
}

/** The same numbers every time. */
export function randomNumbers(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
