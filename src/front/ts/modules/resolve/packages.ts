/** `package.json`, and the paths that it gives for the name of a package or for `#name`. */
import { exports, type Package as Fields, imports } from "resolve.exports";
import { type FolderReader, readRequiredFile } from "../../../../host/host.ts";
import { QuernError } from "../../../../source/error.ts";
import { directoryOf } from "../../../../source/path.ts";
import { decodeText } from "../../../../source/text.ts";
import { foldersFrom, NearestFiles } from "./folders.ts";

export interface Package {
  readonly folder: string;
  readonly fields: Fields;
}

/** Which of a package's conditional exports applies. */
export type Manner = "import" | "require";

const PACKAGE_NAME = /^((?:@[^/]+\/)?[^/]+)(\/.*)?$/s;

export class Packages extends NearestFiles<Package> {
  constructor(private readonly reader: FolderReader) {
    super(reader, "package.json", (path) => readPackage(reader, path));
  }

  /**
   * The path that `name` or `name/part` stands for, which may yet need an extension.
   * Throws if the package does not export it.
   */
  locate(specifier: string, from: string, manner: Manner): string | undefined {
    const [, name, part = ""] = PACKAGE_NAME.exec(specifier) ?? [];
    const own = this.above(from);
    if (own?.fields.name === name && own.fields.exports) return exported(own, part, manner);
    for (const above of foldersFrom(this.reader, from)) {
      const folder = `${above}node_modules/${name}/`;
      const found = this.at(folder);
      if (found?.fields.exports) return exported(found, part, manner);
      const places = [folder, `${folder.slice(0, -1)}.js`];
      if (places.some((place) => this.reader.status(place))) return folder.slice(0, -1) + part;
    }
    return undefined;
  }

  /** The specifier, or the path, that `#name` stands for in the package around a folder. */
  expandPrivate(specifier: string, from: string, manner: Manner): string | undefined {
    const own = this.above(from);
    const target = own && firstTarget(() => imports(own.fields, specifier, optionsFor(manner)));
    return own && target?.startsWith("./")
      ? `./${own.folder}${target}`.replace(/^\.\/\//, "/")
      : target;
  }
}

function readPackage(files: FolderReader, path: string): Package {
  try {
    const fields = JSON.parse(decodeText(readRequiredFile(files, path)).trimStart());
    return { folder: directoryOf(path), fields: { ...fields } };
  } catch (error) {
    throw error instanceof SyntaxError ? new QuernError(`${path}: ${error.message}`) : error;
  }
}

function optionsFor(manner: Manner): { require: boolean; conditions: string[] } {
  return { require: manner === "require", conditions: ["quern"] };
}

function exported({ folder, fields }: Package, part: string, manner: Manner): string {
  const target = firstTarget(() => exports(fields, `.${part}`, optionsFor(manner)));
  if (target !== undefined) return folder + target;
  throw new QuernError(
    `Package subpath '.${part}' is not defined by "exports" in ${folder}package.json`,
  );
}

/** The library throws where nothing matches. */
function firstTarget(match: () => unknown): string | undefined {
  try {
    return (match() as string[] | undefined)?.[0];
  } catch {
    return undefined;
  }
}
