/** From the name in an `import` or a `require` to a file, by Node's rules and TypeScript's. */
import type { FolderReader } from "../../../../host/host.ts";
import {
  directoryOf,
  extensionOf,
  isAbsolute,
  joinPath,
  normalisePath,
  withExtension,
} from "../../../../source/path.ts";
import { Goal } from "../../parse.ts";
import { builtInPath, isBuiltInPath } from "../built-in.ts";
import { isFile, isInPackage, type NearestFiles } from "./folders.ts";
import { type Manner, Packages } from "./packages.ts";
import { type Configuration, findConfigurations, mappedPaths } from "./tsconfig.ts";

/** `./a.js` names `a.ts` too, since that is what tsc would turn it into. */
const SOURCE_EXTENSIONS: Readonly<Record<string, readonly string[]>> = {
  ".js": [".ts", ".tsx"],
  ".jsx": [".tsx"],
  ".mjs": [".mts"],
  ".cjs": [".cts"],
};
const SOURCE_ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".json", ".node"];
/** Node's own come first in a package, which may hold its sources beside what they were built to. */
const PACKAGE_ENDINGS = [".js", ".json", ".node", ...SOURCE_ENDINGS];

export function isPathSpecifier(specifier: string): boolean {
  return /^\.\.?(\/|$)/.test(specifier) || isAbsolute(specifier);
}

export function isTypeScriptPath(path: string): boolean {
  return /\.([cm]?ts|tsx)$/.test(path);
}

export class Resolver {
  private readonly packages: Packages;
  private readonly configurations: NearestFiles<Configuration>;

  constructor(private readonly files: FolderReader) {
    this.packages = new Packages(files);
    this.configurations = findConfigurations(files);
  }

  /** The file that a specifier names, with no symbolic link in its path. Throws if it may not be named. */
  resolve(specifier: string, importer: string, manner: Manner): string | undefined {
    const folder = directoryOf(importer);
    if (isPathSpecifier(specifier)) return this.complete(joinPath(folder, specifier), importer);
    if (specifier.startsWith("#")) {
      const target = this.packages.expandPrivate(specifier, folder, manner);
      if (target === undefined || target.startsWith("#")) return undefined;
      return isPathSpecifier(target)
        ? this.complete(target, importer)
        : this.resolve(target, importer, manner);
    }
    for (const mapped of mappedPaths(this.settingsOf(importer), specifier)) {
      const found = this.complete(mapped, importer);
      if (found !== undefined) return found;
    }
    const builtIn = builtInPath(specifier);
    if (builtIn !== undefined) return isFile(this.files, builtIn) ? builtIn : undefined;
    const path = specifier === "" ? undefined : this.packages.locate(specifier, folder, manner);
    return path === undefined ? undefined : this.complete(path, importer);
  }

  /** What the extension or the nearest package.json says a file is, if either does. */
  goalOf(path: string): Goal | undefined {
    if (/\.m[jt]s$/.test(path) || (isBuiltInPath(path) && !isInPackage(path))) return Goal.Module;
    if (path.endsWith(".cjs")) return Goal.CommonJs;
    const type = path.endsWith(".cts")
      ? undefined
      : this.packages.above(directoryOf(path))?.fields.type;
    if (type === "module") return Goal.Module;
    // TypeScript and JSX are written with `import` even where they are to run as CommonJS.
    return type === "commonjs" && path.endsWith(".js") ? Goal.CommonJs : undefined;
  }

  /** What is installed has been compiled already, whatever settings came along. */
  settingsOf(path: string): Configuration {
    if (isInPackage(path) || isBuiltInPath(path)) return {};
    return this.configurations.above(directoryOf(path)) ?? {};
  }

  private complete(written: string, importer: string): string | undefined {
    const path = normalisePath(written);
    const isFolder = /(^|\/)\.{0,2}$/.test(written);
    const found =
      (isFolder ? undefined : this.asFile(path, importer)) ?? this.asFolder(path, importer);
    return found === undefined ? undefined : this.files.realPath(found);
  }

  private asFile(path: string, importer: string): string | undefined {
    const sources = (SOURCE_EXTENSIONS[extensionOf(path)] ?? []).map((extension) =>
      withExtension(path, extension),
    );
    const isBuilt = isInPackage(path);
    const named = isTypeScriptPath(importer) && !isBuilt ? [...sources, path] : [path, ...sources];
    const implied = (isBuilt ? PACKAGE_ENDINGS : SOURCE_ENDINGS).map((ending) => path + ending);
    return [...named, ...implied].find((candidate) => isFile(this.files, candidate));
  }

  private asFolder(path: string, importer: string): string | undefined {
    const main = this.packages.at(path === "." ? "" : `${path}/`)?.fields.main;
    const names = typeof main === "string" ? [main, `${main}/index`, "index"] : ["index"];
    for (const name of names) {
      const found = this.asFile(normalisePath(`${path}/${name}`), importer);
      if (found !== undefined) return found;
    }
    return undefined;
  }
}
