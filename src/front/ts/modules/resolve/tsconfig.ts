/** Reads those options of `tsconfig.json` that change what a program does, through `extends`. */
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser/lib/esm/main.js";
import { type FolderReader, readRequiredFile } from "../../../../host/host.ts";
import { QuernError } from "../../../../source/error.ts";
import { directoryOf, isAbsolute, joinPath } from "../../../../source/path.ts";
import { decodeText } from "../../../../source/text.ts";
import type { Settings } from "../../parse/settings.ts";
import { foldersFrom, isFile, NearestFiles } from "./folders.ts";

export interface Configuration extends Settings {
  /** As a path from the current folder, like `pathsFolder`. */
  readonly baseUrl?: string;
  readonly paths?: Readonly<Record<string, unknown>>;
  /** That of the file that gave `paths`. */
  readonly pathsFolder?: string;
}

const LONGEST_CHAIN = 64;

export function findConfigurations(files: FolderReader): NearestFiles<Configuration> {
  return new NearestFiles(files, "tsconfig.json", (path) => readChain(files, path, 0));
}

function readChain(files: FolderReader, path: string, depth: number): Configuration {
  if (depth > LONGEST_CHAIN) throw new QuernError(`${path}: "extends" goes round in a circle`);
  const errors: ParseError[] = [];
  const text = decodeText(readRequiredFile(files, path)).trimStart();
  const written = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) {
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new QuernError(
      `${path}:${line}: not valid JSON (${printParseErrorCode(errors[0].error)})`,
    );
  }
  const folder = directoryOf(path);
  const own = { ...written?.compilerOptions };
  if (typeof own.baseUrl === "string") own.baseUrl = `${joinPath(folder, own.baseUrl)}/`;
  if (own.paths) own.pathsFolder = folder;
  const bases = [written?.extends ?? []]
    .flat()
    .flatMap((name) => findBase(files, `${name}`, folder));
  return Object.assign({}, ...bases.map((base) => readChain(files, base, depth + 1)), own);
}

/** A base that is not installed adds nothing, since a build needs no development packages. */
function findBase(files: FolderReader, name: string, folder: string): string[] {
  const isPath = name.startsWith(".") || isAbsolute(name);
  const places = isPath
    ? [joinPath(folder, name)]
    : foldersFrom(files, folder).map((above) => `${above}node_modules/${name}`);
  const candidates = places.flatMap((place) => [place, `${place}.json`, `${place}/tsconfig.json`]);
  return candidates.filter((candidate) => isFile(files, candidate)).slice(0, 1);
}

/** What `paths` and `baseUrl` offer for a name, best first. */
export function mappedPaths(
  { paths, pathsFolder, baseUrl }: Configuration,
  name: string,
): string[] {
  let best: { length: number; star: string; targets: unknown } | undefined;
  for (const [pattern, targets] of Object.entries(paths ?? {})) {
    const [start, end] = pattern.split("*");
    const fits =
      end === undefined
        ? name === start
        : name.startsWith(start) && name.slice(start.length).endsWith(end);
    const length = end === undefined ? Number.POSITIVE_INFINITY : start.length;
    if (fits && length > (best?.length ?? -1))
      best = { length, star: name.slice(start.length, name.length - (end ?? "").length), targets };
  }
  const { star = "", targets = [] } = best ?? {};
  const mapped = [targets]
    .flat()
    .map((target) => joinPath(baseUrl ?? pathsFolder ?? "", `${target}`.split("*").join(star)));
  return baseUrl === undefined ? mapped : [...mapped, baseUrl + name];
}
