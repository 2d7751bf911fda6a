// How the suites and the benchmark build for and run on each target.

import { join } from "node:path";
import { CACHE } from "../scripts/inputs/packages.ts";

export const QUERN = join(import.meta.dirname, "../bin/quern");

export interface TestTarget {
  name: string;
  /** As GCC's tests spell it. */
  triple: string;
  /** The command that runs one of its programs. */
  launch(command: string[]): string[];
  /** The compiler that Quern is held against. */
  peer: string[];
  /** Features of the calling-convention generator, and keywords of GCC's tests, that it lacks. */
  lacks: string[];
  /** The command that checks a linked program. */
  validator?: string[];
}

function emulated(cpu: string): TestTarget {
  return {
    name: `${cpu}-linux`,
    triple: `${cpu}-unknown-linux-gnu`,
    launch: (command) => [`qemu-${cpu}`, "-L", `/usr/${cpu}-linux-gnu`, ...command],
    peer: ["clang-19", `--target=${cpu}-linux-gnu`, "-fuse-ld=lld"],
    // Against the RISC-V psABI, clang lets a bit-field of no width keep a pair out of float registers,
    // and gives a bit-field beside a float its whole type, even past the struct's end.
    lacks: ["ms_abi", "dfp", ...(cpu === "riscv64" ? ["zero-width", "overhang"] : [])],
  };
}

export const HOST: TestTarget = {
  name: "x86_64-linux",
  triple: "x86_64-pc-linux-gnu",
  launch: (command) => command,
  peer: ["gcc"],
  lacks: [],
};

/** Where the files of the workloads and the tests are. */
const WASM_FOLDERS = [join(import.meta.dirname, "workloads"), CACHE, "/dev", "/usr/share/zoneinfo"];

export const WASM: TestTarget = {
  name: "wasm32-wasi",
  triple: "wasm32-unknown-wasi",
  launch: ([module, ...args]) => [
    ...[process.execPath, QUERN, "run", module],
    ...WASM_FOLDERS.flatMap((folder) => ["--dir", folder]),
    ...["--", ...args],
  ],
  peer: ["clang-19", "--target=wasm32-wasi", "--sysroot=/usr"],
  lacks: ["ms_abi", "dfp", "lp64", "mmap", "return_address", "untyped_assembly"],
  validator: ["wasm-validate", "--enable-exceptions", "--enable-tail-call"],
};

export const CROSS_TARGETS: TestTarget[] = [emulated("aarch64"), emulated("riscv64"), WASM];
export const TEST_TARGETS: TestTarget[] = [HOST, ...CROSS_TARGETS];
