/** Hints about a header or a library that was not found, from the files that lie where it was sought. */
import type { FolderReader } from "../host/host.ts";
import { baseNameOf, directoryOf, joinPath } from "../source/path.ts";
import { closestName } from "../source/spelling.ts";

const CPLUSPLUS_HEADERS =
  /^(iostream|string|vector|map|algorithm|memory|cstd(io|lib|int)|cstring|cmath)$/;

function namesIn(files: FolderReader, folders: readonly string[]): string[] {
  return folders.flatMap((folder) => files.listFolder(folder || ".").map(({ name }) => name));
}

/** A folder just below one of `folders` that has the header, as `/usr/include/libxml2` may. */
function folderHolding(
  files: FolderReader,
  header: string,
  folders: readonly string[],
): string | undefined {
  for (const folder of folders) {
    for (const { name, kind } of files.listFolder(folder || ".")) {
      const inner = joinPath(folder, name);
      if (kind !== "file" && files.status(`${inner}/${header}`)?.kind === "file") return inner;
    }
  }
  return undefined;
}

export function hintAboutMissingHeader(
  files: FolderReader,
  header: string,
  includerFolder: string,
  searched: readonly string[],
): string | undefined {
  if (CPLUSPLUS_HEADERS.test(header)) return "it belongs to C++, which is not supported";
  if (files.status(joinPath(includerFolder, header))?.kind === "file") {
    return `did you mean "${header}", in quotes?`;
  }
  const folders = [includerFolder, ...searched];
  const holder = folderHolding(files, header, folders);
  if (holder !== undefined) return `did you mean to add -I${holder}?`;
  const prefix = directoryOf(header);
  const stemOf = (name: string): string => name.replace(/\.h$/, "");
  const places = folders.map((folder) => joinPath(folder, prefix));
  const stems = namesIn(files, places)
    .filter((name) => name.endsWith(".h"))
    .map(stemOf);
  const written = baseNameOf(header);
  const near = stems.includes(written) ? written : closestName(stemOf(written), stems);
  return near && `did you mean '${prefix}${near}.h'?`;
}

/** `name` is what followed `-l`. */
export function hintAboutMissingLibrary(
  files: FolderReader,
  name: string,
  folders: readonly string[],
): string | undefined {
  const found = namesIn(files, folders);
  const libraries = found.flatMap((file) => /^lib(.+)\.(?:a|so)$/.exec(file)?.[1] ?? []);
  if (libraries.includes(name)) return "only a shared library has that name";
  const versioned = found.find((file) => file.startsWith(`lib${name}.so.`));
  if (versioned !== undefined) return `${versioned} is there, but not its development package`;
  const bare = name === "math" ? "m" : name.replace(/^lib|lib$|\.(a|so)$/g, "");
  const near = libraries.includes(bare) ? bare : closestName(name, libraries);
  return near && `did you mean -l${near}?`;
}
