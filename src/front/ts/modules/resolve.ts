/** From the name in an `import` to a file, by Node's rules and TypeScript's for extensions. */
import type { FileReader } from "../../../host/host.ts";
import { directoryOf, extensionOf, isAbsolute, withExtension } from "../../../source/path.ts";
import { decodeText } from "../../../source/text.ts";
import { Goal } from "../parse.ts";
import { builtInPath, isBuiltInPath } from "./built-in.ts";

/** `./a.js` names `a.ts` too, since that is what tsc would turn it into. */
const SOURCE_EXTENSIONS: Readonly<Record<string, string>> = {
  ".js": ".ts",
  ".mjs": ".mts",
  ".cjs": ".cts",
};
const IMPLIED_ENDINGS = [".ts", ".js", ".mts", ".mjs", "/index.ts", "/index.js"];

export function isPathSpecifier(specifier: string): boolean {
  return /^\.\.?(\/|$)/.test(specifier) || isAbsolute(specifier);
}

/** Takes out `.`, and `..` where a folder's name comes before it. */
function normalisePath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    const last = parts.at(-1);
    if (part === ".." && last !== undefined && last !== "..") {
      if (last !== "") parts.pop();
    } else if (part !== "." && (part !== "" || (last === undefined && path.startsWith("/")))) {
      parts.push(part);
    }
  }
  return parts.length === 0 ? "." : parts.join("/");
}

export class Resolver {
  private readonly nearest = new Map<string, string | undefined>();

  constructor(private readonly files: FileReader) {}

  /** The path of the file that a specifier names, if there is one. */
  resolve(specifier: string, importer: string): string | undefined {
    if (!isPathSpecifier(specifier)) {
      const builtIn = builtInPath(specifier);
      return builtIn !== undefined && this.files.status(builtIn) ? builtIn : undefined;
    }
    const path = normalisePath(
      isAbsolute(specifier) ? specifier : directoryOf(importer) + specifier,
    );
    const source = SOURCE_EXTENSIONS[extensionOf(path)];
    const written = source === undefined ? [path] : [path, withExtension(path, source)];
    if (/\.[cm]?ts$/.test(importer)) written.reverse();
    return [...written, ...IMPLIED_ENDINGS.map((ending) => normalisePath(path + ending))].find(
      (candidate) => this.files.status(candidate)?.kind === "file",
    );
  }

  /** What the extension or the nearest package.json says a file is, if either does. */
  goalOf(path: string): Goal | undefined {
    if (/\.m[jt]s$/.test(path) || isBuiltInPath(path)) return Goal.Module;
    if (/\.cjs$/.test(path)) return Goal.CommonJs;
    const goal = declaredGoal(this.readNearest(directoryOf(path), "package.json") ?? "{}");
    // TypeScript is written with `import` even where it is to run as CommonJS.
    return goal === Goal.CommonJs && path.endsWith("ts") ? undefined : goal;
  }

  /** Whether the nearest tsconfig.json asks for the decorators that TypeScript had before 5.0. */
  wantsOldDecorators(path: string): boolean {
    const settings = this.readNearest(directoryOf(path), "tsconfig.json") ?? "";
    return /^[^/\n]*"experimentalDecorators"\s*:\s*true/m.test(settings);
  }

  /** The text of the file of this name in a folder, or else in the nearest above it. */
  private readNearest(directory: string, name: string): string | undefined {
    const identity = this.files.status(directory || ".")?.identity;
    if (identity === undefined) return undefined;
    const key = `${identity}/${name}`;
    // The root is its own parent, and so finds itself here.
    if (this.nearest.has(key)) return this.nearest.get(key);
    this.nearest.set(key, undefined);
    const bytes = this.files.readFile(directory + name);
    const text = bytes ? decodeText(bytes) : this.readNearest(`${directory}../`, name);
    this.nearest.set(key, text);
    return text;
  }
}

function declaredGoal(manifest: string): Goal | undefined {
  try {
    const type: unknown = JSON.parse(manifest.trimStart())?.type;
    return type === "module" ? Goal.Module : type === "commonjs" ? Goal.CommonJs : undefined;
  } catch {
    // A broken manifest says nothing, and the file's own syntax decides.
    return undefined;
  }
}
