import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith, runTool } from "../support/oracles.ts";
import { project } from "../support/quern.ts";

const SOURCE = join(import.meta.dirname, "stack-clash.c");

describeWith(["qemu-aarch64", "qemu-riscv64"], "a large frame", () => {
  test.each([
    ["x86_64", "-fno-stack-clash-protection", ".. .. .. .. 8"],
    ["x86_64", "-fstack-clash-protection", ".x .x .x .. 5"],
    ["aarch64", "-fstack-clash-protection", ".x .x .x .. 5"],
    ["riscv64", "-fstack-clash-protection", ".x .x .x .. 5"],
  ])("meets the guard page or not, on %s with %s", (cpu, flag, expected) => {
    const { quern, path } = project();
    const args = ["build", SOURCE, "--verify", `--target=${cpu}-linux`, flag, "-o", "program"];
    expect(quern(args).stderr).toBe("");
    const [program, ...rest] = [...(cpu === "x86_64" ? [] : [`qemu-${cpu}`]), path("program")];
    expect(runTool(program, rest)).toBe(expected);
  });
});
