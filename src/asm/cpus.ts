/** The CPUs that the assembler and objdump know, which may be more than the compiler does. */
import { shortTargetName } from "../ir/target.ts";
import { arm64RelocationName } from "../object/arm64-relocations.ts";
import type { Machine } from "../object/elf.ts";
import { riscv64RelocationName } from "../object/riscv64-relocations.ts";
import { x64RelocationName } from "../object/x64-relocations.ts";
import { QuernError } from "../source/error.ts";
import { ARM64_CPU } from "./arm64/cpu.ts";
import { Arm64Disassembler } from "./arm64/disassemble.ts";
import type { Cpu } from "./cpu.ts";
import type { Disassembler } from "./dump/disassembler.ts";
import { RISCV64_CPU } from "./riscv64/cpu.ts";
import { Riscv64Disassembler } from "./riscv64/disassemble.ts";
import { X64_CPU } from "./x64/cpu.ts";
import { X64Disassembler } from "./x64/disassemble.ts";

export interface KnownCpu {
  /** What `--target` calls it. */
  readonly target: string;
  readonly cpu: Cpu;
  /** What objdump calls its files. */
  readonly format: string;
  relocationName(type: number): string;
  createDisassembler(): Disassembler;
}

const CPUS: readonly KnownCpu[] = [
  {
    target: "x86_64-linux",
    cpu: X64_CPU,
    format: "elf64-x86-64",
    relocationName: x64RelocationName,
    createDisassembler: () => new X64Disassembler(),
  },
  {
    target: "aarch64-linux",
    cpu: ARM64_CPU,
    format: "elf64-littleaarch64",
    relocationName: arm64RelocationName,
    createDisassembler: () => new Arm64Disassembler(),
  },
  {
    target: "riscv64-linux",
    cpu: RISCV64_CPU,
    format: "elf64-littleriscv",
    relocationName: riscv64RelocationName,
    createDisassembler: () => new Riscv64Disassembler(),
  },
];

/** Takes a target's own name or a longer triple. */
export function cpuOfTarget(triple: string): Cpu {
  const name = shortTargetName(triple);
  const known = CPUS.find(({ target }) => target === name);
  if (known !== undefined) return known.cpu;
  const names = CPUS.map(({ target }) => target).join(", ");
  throw new QuernError(`unknown target '${triple}'; the assembler's targets are ${names}`);
}

export function cpuOfMachine(machine: Machine): KnownCpu | undefined {
  return CPUS.find(({ cpu }) => cpu.machine === machine);
}
