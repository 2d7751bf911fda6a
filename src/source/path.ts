/**
 * Paths as text. Nothing is normalised unasked, so messages show what users wrote. A backslash ends a folder
 * as a slash does, and a drive letter makes a path absolute, so the same code serves Windows.
 */

export function isAbsolute(path: string): boolean {
  return /^([A-Za-z]:)?[\\/]/.test(path);
}

function baseNameStart(path: string): number {
  return Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1;
}

/** Everything before the last part, with its slash; "" for a bare name. */
export function directoryOf(path: string): string {
  return path.slice(0, baseNameStart(path));
}

export function baseNameOf(path: string): string {
  return path.slice(baseNameStart(path));
}

/** The last dot of the base name and what follows it, or "". */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot >= baseNameStart(path) ? path.slice(dot) : "";
}

export function withExtension(path: string, extension: string): string {
  return path.slice(0, path.length - extensionOf(path).length) + extension;
}

export function joinPath(directory: string, path: string): string {
  if (directory === "" || isAbsolute(path)) return path;
  return baseNameOf(directory) === "" ? directory + path : `${directory}/${path}`;
}

/** Pairs of a prefix and its replacement; the last that matches wins. */
export type PrefixMap = readonly (readonly [string, string])[];

export function mapPrefix(map: PrefixMap, path: string): string {
  const pair = map.findLast(([prefix]) => path.startsWith(prefix));
  return pair === undefined ? path : pair[1] + path.slice(pair[0].length);
}

/** Takes out `.`, and `..` where a folder's name comes before it. Slashes all lean forward. */
export function normalisePath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    const last = parts.at(-1);
    if (part === ".." && last !== undefined && last !== "..") {
      if (last !== "") parts.pop();
    } else if (part !== "." && (part !== "" || (last === undefined && isAbsolute(path)))) {
      parts.push(part);
    }
  }
  return parts.length === 0 ? "." : parts.join("/") || "/";
}

/** The way from a folder to a path. Both are absolute. */
export function relativePath(folder: string, path: string): string {
  const [from, to] = [folder, path].map((whole) => normalisePath(whole).split("/").filter(Boolean));
  let shared = 0;
  while (shared < from.length && from[shared] === to[shared]) shared++;
  return "../".repeat(from.length - shared) + to.slice(shared).join("/");
}
