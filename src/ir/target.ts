/** What front ends and the optimiser may know about a target: its data layout, and no more. */
export interface Target {
  readonly name: string;
  readonly cpu: "x86_64" | "aarch64" | "riscv64" | "wasm32";
  readonly system: "linux" | "wasi";
  readonly pointerSize: 4 | 8;
  readonly charIsSigned: boolean;
  readonly wcharIsSigned: boolean;
  readonly longDouble: "f80" | "f128";
  /** Whether the type of a bit-field without a name counts toward its record's alignment. */
  readonly unnamedBitFieldsAlign: boolean;
  /** Without them, the legaliser takes vectors apart, and the optimiser must make no new ones. */
  readonly hasVectors: boolean;
  /** Whether an access that is not aligned is about as fast as one that is. */
  readonly hasFastUnaligned: boolean;
  /** The constraints of inline assembly that mean memory at a plain register. */
  readonly memoryLetters: string;
  /** The shape of `va_list`: the System V x86-64 record, the AAPCS64 record, or a bare pointer. */
  readonly vaList: "sysv" | "aapcs" | "pointer";
}

export const X86_64_LINUX: Target = {
  name: "x86_64-linux",
  cpu: "x86_64",
  system: "linux",
  pointerSize: 8,
  charIsSigned: true,
  wcharIsSigned: true,
  longDouble: "f80",
  unnamedBitFieldsAlign: false,
  hasVectors: true,
  hasFastUnaligned: true,
  memoryLetters: "",
  vaList: "sysv",
};

const AARCH64_LINUX: Target = {
  name: "aarch64-linux",
  cpu: "aarch64",
  system: "linux",
  pointerSize: 8,
  charIsSigned: false,
  wcharIsSigned: false,
  longDouble: "f128",
  unnamedBitFieldsAlign: true,
  hasVectors: true,
  hasFastUnaligned: true,
  memoryLetters: "Q",
  vaList: "aapcs",
};

const RISCV64_LINUX: Target = {
  name: "riscv64-linux",
  cpu: "riscv64",
  system: "linux",
  pointerSize: 8,
  charIsSigned: false,
  wcharIsSigned: true,
  longDouble: "f128",
  unnamedBitFieldsAlign: false,
  hasVectors: false,
  hasFastUnaligned: false,
  memoryLetters: "A",
  vaList: "pointer",
};

export const WASM32_WASI: Target = {
  name: "wasm32-wasi",
  cpu: "wasm32",
  system: "wasi",
  pointerSize: 4,
  charIsSigned: true,
  wcharIsSigned: true,
  longDouble: "f128",
  unnamedBitFieldsAlign: false,
  hasVectors: true,
  hasFastUnaligned: true,
  memoryLetters: "",
  vaList: "pointer",
};

export const TARGETS: readonly Target[] = [X86_64_LINUX, AARCH64_LINUX, RISCV64_LINUX, WASM32_WASI];

/** Cuts a triple such as `x86_64-pc-linux-gnu` down to the name that Quern gives the target. */
export function shortTargetName(triple: string): string {
  return triple
    .replace(/^amd64-/, "x86_64-")
    .replace(/^arm64-/, "aarch64-")
    .replace(/-(pc|unknown)-/, "-")
    .replace(/-wasip1$/, "-wasi")
    .replace(/-(gnu|musl)$/, "");
}

/** Finds a target by its own name or by a longer triple. */
export function findTarget(triple: string): Target | undefined {
  const name = shortTargetName(triple);
  return TARGETS.find((target) => target.name === name);
}
