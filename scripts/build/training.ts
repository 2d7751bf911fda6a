/**
 * The commands that the native executable is profiled on: the repository's own C, with the flags
 * that makefiles pass. What no command here reaches is compiled small, and runs slowly.
 */
import { join } from "node:path";
import type { Target } from "../../src/ir/target.ts";
import { ROOT } from "./bundle.ts";
import { filesUnder } from "./remember.ts";
import { libcFlags } from "./runtime.ts";

const HARDENING = ["-fstack-protector-strong", "-Wformat", "-Werror=format-security"];

function sourcesIn(folder: string, pattern = /\.c$/): string[] {
  return filesUnder(folder)
    .filter((path) => pattern.test(path))
    .map((path) => join(ROOT, folder, path));
}

/** Each is a command line of `quern`, to be run in one empty folder and in this order. */
export function trainingCommands(target: Target): string[][] {
  const cc = [
    "cc",
    `--target=${target.name}`,
    "--threads=1",
    "-Wall",
    "-Wextra",
    "-Wno-unused-parameter",
  ];
  const libc = [...cc, "--libc=bundled", "-fno-builtin", ...libcFlags(target), "-c"];
  const libcParts = (...folders: string[]): string[] =>
    folders.flatMap((folder) => sourcesIn(`runtime/libc/${folder}`));
  const example = join(ROOT, "examples/word-count.c");
  const programs = sourcesIn("tests/programs").filter(
    (path) => target.cpu === "x86_64" || !path.endsWith("inline-assembly.c"),
  );
  const objects = ["format.o", "scan.o", "stream.o", "open.o"];
  return [
    [...libc, "-O2", ...libcParts("stdio", "number", "stdlib")],
    [...libc, "-O2", "-fPIC", "-fvisibility=hidden", ...libcParts("pattern", "heap", "dynamic")],
    [...libc, "-O2", "-g", "-MD", "-MP", ...HARDENING, ...libcParts("time", "network")],
    [...libc, "-O0", "-g", ...libcParts("locale")],
    [...libc, "-Os", "-ffunction-sections", "-fdata-sections", ...libcParts("number")],
    [...libc, ...sourcesIn(`runtime/libc/cpu/${target.cpu}`, /\.S$/)],
    [...libc, "-O2", "--threads=2", ...sourcesIn("runtime/libc/pattern", /glob/)],
    // These take the system's headers and libraries, where there are any.
    [...cc, "-O3", "-w", "-c", ...programs],
    [...cc, "-O2", "-g", "-c", ...sourcesIn("tests/libc/behaviour")],
    [...cc, "-E", example, "-o", "example.i"],
    [...cc, "-O2", "-S", "example.i"],
    ["as", `--target=${target.name}`, "example.s", "-o", "example.o"],
    ["ar", "rcs", "libexample.a", ...objects],
    ["ranlib", "libexample.a"],
    ["nm", "libexample.a"],
    [...cc, "example.o", "-lm", "-o", "example"],
    [...cc, "-O2", "-D_FORTIFY_SOURCE=2", ...HARDENING, example, "-o", "example"],
    [...cc, "-O2", "-flto", example, "-o", "example"],
    [...cc, "regex_compile.o", "glob.o", "calendar.o", "-r", "-o", "joined.o"],
    ["build", `--target=${target.name}`, "-g", example, "-o", "example"],
    ["strip", "example"],
  ];
}
