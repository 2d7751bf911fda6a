/** The files of the explorer's site: the page and its code as built, and packs of the package's files. */
import { type Host, readRequiredFile } from "../host/host.ts";
import { PACK_INDEX, PACKS_FOLDER, type PackIndex } from "../host/packs.ts";
import { PROGRAM_FILE, type Program } from "../inspect/program.ts";
import { QuernError } from "../source/error.ts";
import { encodeText, joinBytes } from "../source/text.ts";

/** By path: what makes each file. */
export type Site = ReadonlyMap<string, () => Uint8Array>;

const PAGE_FOLDER = "dist/explorer";
/** Each file under this is large, and is a pack by itself. */
const RUNTIME_FOLDER = "dist/runtime";
const FOLDERS_BY_PACK = {
  headers: ["runtime/include", "runtime/libc/include"],
  modules: ["runtime/node", "dist/node"],
  interfaces: ["runtime/wasm", "dist/node-api"],
};

/** The page opens with `program`, if there is one. */
export function describeSite(
  host: Host,
  program: Program | null,
  compress: (bytes: Uint8Array) => Uint8Array,
): Site {
  const read = (path: string): Uint8Array =>
    readRequiredFile(host, `${host.packageFolder}/${path}`);
  const site = new Map<string, () => Uint8Array>();
  for (const path of filesUnder(host, PAGE_FOLDER))
    site.set(path.slice(PAGE_FOLDER.length + 1), () => read(path));
  if (site.size === 0) throw new QuernError(`${host.packageFolder}/${PAGE_FOLDER}: no such folder`);

  const index: PackIndex = {};
  const addPack = (name: string, paths: readonly string[]): void => {
    const sizeOf = (path: string): number =>
      host.status(`${host.packageFolder}/${path}`)?.size ?? 0;
    index[`${name}.pack`] = paths.map((path) => [path, sizeOf(path)]);
    site.set(`${PACKS_FOLDER}/${name}.pack`, () => compress(joinBytes(paths.map(read))));
  };
  for (const [name, folders] of Object.entries(FOLDERS_BY_PACK))
    addPack(
      name,
      folders.flatMap((folder) => filesUnder(host, folder)),
    );
  for (const path of filesUnder(host, RUNTIME_FOLDER))
    addPack(path.slice(RUNTIME_FOLDER.length + 1), [path]);
  site.set(PACK_INDEX, () => encodeText(JSON.stringify(index)));
  site.set(PROGRAM_FILE, () => encodeText(JSON.stringify(program)));
  return site;
}

/** By their paths in the package, sorted. */
function filesUnder(host: Host, top: string): string[] {
  const files: string[] = [];
  const folders = [top];
  // The list grows as it is walked.
  for (const folder of folders) {
    for (const { name } of host.listFolder(`${host.packageFolder}/${folder}`)) {
      const path = `${folder}/${name}`;
      const isFolder = host.status(`${host.packageFolder}/${path}`)?.kind === "directory";
      (isFolder ? folders : files).push(path);
    }
  }
  return files.sort();
}
