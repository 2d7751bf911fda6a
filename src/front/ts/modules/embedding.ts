/** Builds into a program the files that it finds beside its sources, and those that it is told to. */
import type * as t from "@babel/types";
import picomatch from "picomatch/posix.js";
import { type FolderReader, readRequiredFile } from "../../../host/host.ts";
import { QuernError } from "../../../source/error.ts";
import { baseNameOf, directoryOf, joinPath, normalisePath } from "../../../source/path.ts";
import { forEachNode } from "../parse/nodes.ts";
import { BUILT_IN_FOLDER, isBuiltInPath } from "./built-in.ts";
import { PathReader } from "./paths.ts";
import { asLatin1, type Registry } from "./registry.ts";
import { isInPackage } from "./resolve/folders.ts";
import type { Unit } from "./unit.ts";

const MOST_BYTES = 200 * 2 ** 20;
const MOST_FILES = 20_000;
const SCRIPT_NAME = /\.[cm]?js$/;

/** Gives the module that must run first, if there is anything to embed. */
export function embedFiles(registry: Registry, entry: Unit, globs: readonly string[]): Unit[] {
  const { files } = registry;
  const units = [...registry.walkers.keys()];
  const paths = new Set(globs.flatMap((glob) => filesMatching(files, glob)));
  if (!units.some(({ path }) => path.startsWith(`${BUILT_IN_FOLDER}fs`))) return [];
  for (const unit of units)
    if (unit.links === null && !isBuiltInPath(unit.path))
      for (const path of filesReached(files, unit)) paths.add(path);
  // The executable itself stands where the entry did.
  paths.delete(normalisePath(entry.path));
  if (paths.size === 0) return [];
  let size = 0;
  const rows = [...paths].sort().map((path) => {
    size += files.status(path)?.size ?? 0;
    if (size > MOST_BYTES)
      throw new QuernError(`${path}: the files to embed take more than ${MOST_BYTES / 2 ** 20} MB`);
    return JSON.stringify([
      registry.locationOf(joinPath(files.realPath(directoryOf(path) || "."), baseNameOf(path))),
      asLatin1(readRequiredFile(files, path)),
    ]);
  });
  return [
    registry.write(
      entry,
      `import { embed } from "${BUILT_IN_FOLDER}internal/fs/embedded.ts"; embed([${rows.join(",")}]);`,
    ),
  ];
}

function filesMatching(files: FolderReader, glob: string): string[] {
  const { base, isGlob } = picomatch.scan(glob);
  const isMatch = isGlob ? picomatch(normalisePath(glob)) : (): boolean => true;
  const found = filesAt(
    files,
    normalisePath(base),
    (name) => !name.startsWith(".") || glob.includes(name),
  ).filter((path) => isMatch(path));
  if (found.length === 0) throw new QuernError(`--embed: no file matches '${glob}'`);
  return found;
}

/** Hidden files often hold secrets, and are left on the disk. */
function isWanted(name: string): boolean {
  return !name.startsWith(".") && name !== "node_modules";
}

function filesReached(files: FolderReader, { code, path }: Unit): string[] {
  if (!/__(dir|file)name|import\.meta/.test(code.source.text)) return [];
  const variables = new Map<string, t.Node>();
  const candidates: t.Node[] = [];
  const strings = new Set<string>();
  forEachNode(code.node, (node) => {
    if (node.type === "StringLiteral") strings.add(node.value);
    else if (node.type === "VariableDeclarator" && node.id.type === "Identifier" && node.init)
      variables.set(node.id.name, node.init);
    else if (/^((Call|New|Binary)Expression|TemplateLiteral)$/.test(node.type))
      candidates.push(node);
  });
  const reader = new PathReader(path, variables);
  const places = new Set<string>();
  for (const { text, isWhole, isOwn } of candidates.map((node) => reader.read(node))) {
    const relative = normalisePath(isWhole ? text : directoryOf(text));
    // A folder that holds the file itself is a whole project.
    if (isOwn && relative !== baseNameOf(path) && isWanted(baseNameOf(relative)))
      places.add(normalisePath(joinPath(directoryOf(path), relative)));
  }
  // A package often finds its own folder by ways that cannot be followed, but spells what it reads there.
  for (const { name, kind } of isInPackage(path) ? files.listFolder(directoryOf(path)) : []) {
    if (kind === "file" && strings.has(name) && isWanted(name) && !SCRIPT_NAME.test(name))
      places.add(normalisePath(joinPath(directoryOf(path), name)));
  }
  return [...places].flatMap((place) => filesAt(files, place, isWanted));
}

/** The file, or the files in the folder and below it. Links to folders are not followed. */
function filesAt(
  files: FolderReader,
  start: string,
  isListed: (name: string) => boolean,
): string[] {
  if (files.status(start)?.kind === "file") return [start];
  const found: string[] = [];
  const folders = [start];
  // The list grows as it is walked.
  for (const folder of folders) {
    for (const { name, kind } of files.listFolder(folder)) {
      const path = normalisePath(`${folder}/${name}`);
      if (isListed(name) && kind === "directory") folders.push(path);
      else if (isListed(name) && files.status(path)?.kind === "file") found.push(path);
    }
    if (found.length > MOST_FILES)
      throw new QuernError(`${start}: more than ${MOST_FILES} files to embed`);
  }
  return found;
}
