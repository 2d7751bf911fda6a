import { parseLinkArguments } from "../link/arguments.ts";
import { link } from "../link/link.ts";
import { QuernError } from "../source/error.ts";
import { encodeText } from "../source/text.ts";
import { versionLine } from "./binary-utility.ts";
import type { Command } from "./command.ts";

/** Searched after the folders of `-L`; `=` stands for the sysroot. */
const SYSTEM_PATHS =
  "=/usr/local/lib/x86_64-linux-gnu =/lib/x86_64-linux-gnu =/usr/lib/x86_64-linux-gnu " +
  "=/usr/local/lib64 =/lib64 =/usr/lib64 =/usr/local/lib =/lib =/usr/lib";

// libtool builds shared libraries only if it finds the last line.
const HELP = `Usage: quern ld [OPTION | FILE]...
Links ELF objects, archives and shared libraries. Takes GNU ld's options, among them:
  -o FILE                    Name the output (default a.out)
  -l NAME, -L FOLDER         Link a library; add a folder to look for libraries in
  -pie, -shared, -static, -r Choose the kind of output
  -e SYMBOL                  Set the entry point
  -soname NAME, -rpath PATH  Record a library's name; record where to find libraries
  --version-script FILE      Choose the exported symbols and their versions
  -E, --export-dynamic       Export all of an executable's symbols
  --as-needed                Depend only on the following libraries that are used
  --whole-archive            Take every member of the following archives, until --no-whole-archive
  --gc-sections              Leave out unused sections
  --no-undefined             Refuse undefined symbols in a shared library
  -z now, -z relro           Bind functions at start-up; protect what has been relocated
  -s, -S                     Leave out all symbols; leave out debugging information
  -Map FILE                  Describe where everything went
ld: supported targets: elf64-x86-64
`;

export const ld: Command = (args, host) => {
  const options = parseLinkArguments(args);
  if (options.request !== "link") {
    host.writeOutput(options.request === "help" ? HELP : versionLine("ld"));
    if (options.request !== "version-and-link" || options.inputs.length === 0) return 0;
  }
  if (options.searchesSystemPaths) options.libraryPaths.push(...SYSTEM_PATHS.split(" "));

  const existing = host.status(options.output);
  const checked = (path: string): string => {
    if (existing?.kind === "file" && host.status(path)?.identity === existing.identity) {
      throw new QuernError(`${path}: is both an input and the output`);
    }
    return path;
  };
  const { bytes, map } = link(options, {
    readFile: (path) => host.readFile(checked(path)),
    openFile: (path) => host.openFile(checked(path)),
    inflate: (compressed) => host.inflate(compressed),
    report(kind, message) {
      if (kind === "warning") host.writeError(`quern ld: warning: ${message}\n`);
      else host.writeOutput(message + "\n");
    },
  });
  if (options.mapFile !== undefined) host.writeFile(options.mapFile, encodeText(map ?? ""));
  host.writeFile(options.output, bytes, options.kind !== "relocatable");
  return 0;
};
