/** Compiles what ships as machine code, with the compiler that was just bundled. */
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { runtimeFolder } from "../../src/driver/toolchain.ts";
import type * as Quern from "../../src/index.ts";
import { TARGETS, type Target } from "../../src/ir/target.ts";
import { type ArchiveMember, writeArchive } from "../../src/object/archive.ts";
import { ROOT } from "./bundle.ts";
import { allowOverrides } from "./overridable.ts";

const BUILT_TARGETS = TARGETS.filter((target) => target.cpu !== "wasm32");
const LIBC_TARGETS = BUILT_TARGETS.filter((target) => target.hasBundledLibc);

const RUNTIME_FLAGS = [
  "-fno-builtin",
  "-fno-stack-protector",
  "-fno-strict-aliasing",
  "-ffunction-sections",
  "-fdata-sections",
  `-ffile-prefix-map=${ROOT}/=`,
];

/** The routines that gcc keeps in libgcc, and the unwinder that a static glibc needs. */
export function support(): void {
  for (const target of BUILT_TARGETS) {
    const members = compileFolder("support", target, [
      "-ffreestanding",
      "-fPIC",
      "-fvisibility=hidden",
    ]);
    const isUnwinder = ({ name }: ArchiveMember): boolean => name.startsWith("unwind-");
    install(
      target,
      "libsupport.a",
      members.filter((member) => !isUnwinder(member)),
    );
    install(target, "libunwind.a", members.filter(isUnwinder));
  }
}

export function libc(): void {
  for (const target of LIBC_TARGETS) {
    const members = allowOverrides(compileFolder("libc", target, libcFlags(target)));
    const isStart = ({ name }: ArchiveMember): boolean => name.endsWith("-crt1.o");
    for (const { contents } of members.filter(isStart)) install(target, "crt1.o", contents);
    install(
      target,
      "libc.a",
      members.filter((member) => !isStart(member)),
    );
  }
}

/** The native program behind `quern load`. */
export function loader(): void {
  for (const target of LIBC_TARGETS) {
    const source = join(ROOT, "runtime/load/load.c");
    install(target, "load", compile(source, target, [...libcFlags(target), "-s"]));
  }
}

function libcFlags(target: Target): string[] {
  const folder = join(ROOT, "runtime/libc");
  const folders = ["-I", folder, "-I", join(folder, "cpu", target.cpu)];
  return ["-D_GNU_SOURCE", "-fno-asynchronous-unwind-tables", "-fno-math-errno", ...folders];
}

function compile(source: string, target: Target, flags: readonly string[]): Uint8Array {
  const quern: typeof Quern = createRequire(import.meta.url)(join(ROOT, "dist/quern.cjs"));
  const ownHeaders = ["-nostdinc", "-isystem", join(ROOT, "runtime/include")];
  const options = {
    target: target.name,
    libc: target.hasBundledLibc ? "bundled" : "system",
    flags: [...RUNTIME_FLAGS, ...flags, ...(target.hasBundledLibc ? [] : ownHeaders)],
  } as const;
  return quern.build({ inputs: [source], ...options }).output;
}

/** Nearly every program holds these, and they run once or around a system call: size matters more. */
function sizeFlags(path: string): string[] {
  return /^(start\/|stdio\/stream\.c|thread\/(futex|cancel_point)\.c|string\/error_text\.c)/.test(
    path,
  )
    ? ["-Os"]
    : [];
}

/** Compiles every source under a folder of `runtime/`, except those for other CPUs. */
function compileFolder(name: string, target: Target, flags: readonly string[]): ArchiveMember[] {
  const folder = join(ROOT, "runtime", name);
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => /\.[cS]$/.test(path))
    .filter((path) => !path.startsWith("cpu/") || path.startsWith(`cpu/${target.cpu}/`));
  return paths.sort().map((path) => ({
    name: path.replaceAll("/", "-").replace(/\.[cS]$/, ".o"),
    contents: compile(join(folder, path), target, [...flags, ...sizeFlags(path), "-c"]),
  }));
}

function install(target: Target, name: string, contents: Uint8Array | ArchiveMember[]): void {
  const folder = runtimeFolder(ROOT, target);
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, name),
    Array.isArray(contents) ? writeArchive(contents, name) : contents,
  );
}
