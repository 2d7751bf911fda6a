import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";

const BINARY_TOOLS = ["as", "ld", "ar", "ranlib", "nm", "strip", "objdump"];
const TOOLCHAIN =
  /(^|-)(g?cc|[gc]\+\+|cpp|c[89]9|tcc|clang.*|llvm.*|lld|mold|gold|as|ld(\..*)?|ar|ranlib|nm|strip|objdump|objcopy|readelf|size|strings|addr2line)(-\d+)?$/;

/**
 * Fills `folder` with links to every program on the PATH except compilers and binutils, so that it
 * can be the whole PATH. Given Quern's `bin` folder, it also links those tools under the usual names.
 */
export function toolchainFreePath(folder, quernPrograms = undefined) {
  mkdirSync(folder, { recursive: true });
  const programs = new Map([["node", process.execPath]]);
  if (quernPrograms !== undefined) {
    for (const tool of ["cc", ...BINARY_TOOLS]) {
      programs.set(tool, join(quernPrograms, `quern-${tool}`));
      programs.set(`quern-${tool}`, join(quernPrograms, `quern-${tool}`));
    }
  }
  for (const source of process.env.PATH.split(delimiter).filter(existsSync)) {
    for (const name of readdirSync(source)) {
      if (!TOOLCHAIN.test(name) && !programs.has(name)) programs.set(name, join(source, name));
    }
  }
  for (const [name, path] of programs) symlinkSync(path, join(folder, name));
  return folder;
}
