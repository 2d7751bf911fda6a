/** Paths whose parts are set apart by slashes. */
import { checkString, invalidType } from "../errors.ts";
import { currentFolder } from "../system.ts";

export interface ParsedPath {
  root: string;
  dir: string;
  base: string;
  ext: string;
  name: string;
}

export const sep = "/";
export const delimiter = ":";

/** Without `.` and `..` where they can go, and with no slash at either end. */
function tidy(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") {
      if (parts.length > 0 && parts[parts.length - 1] !== "..") parts.pop();
      else if (!path.startsWith("/")) parts.push(part);
    } else if (part !== "" && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** Where the last part ends, before any slashes that follow it. */
function endOfBase(path: string): number {
  let end = path.length;
  while (end > 0 && path[end - 1] === "/") end--;
  return end;
}

export function isAbsolute(path: string): boolean {
  checkString(path, "path");
  return path.startsWith("/");
}

export function normalize(path: string): string {
  const root = isAbsolute(path) ? "/" : "";
  const rest = tidy(path) || (root === "" ? "." : "");
  return root + rest + (rest !== "" && path.endsWith("/") ? "/" : "");
}

export function join(...paths: string[]): string {
  for (const path of paths) checkString(path, "path");
  return normalize(paths.filter((path) => path !== "").join("/"));
}

export function resolve(...paths: string[]): string {
  let whole = "";
  for (let index = paths.length - 1; index >= -1 && !whole.startsWith("/"); index--) {
    const path = index < 0 ? currentFolder() : paths[index];
    checkString(path, `paths[${index}]`);
    if (path !== "") whole = `${path}/${whole}`;
  }
  return `/${tidy(whole)}`;
}

export function relative(from: string, to: string): string {
  checkString(from, "from");
  checkString(to, "to");
  const [start, end] = [from, to].map((path) =>
    resolve(path)
      .split("/")
      .filter((part) => part !== ""),
  );
  let shared = 0;
  while (shared < start.length && start[shared] === end[shared]) shared++;
  return [...start.slice(shared).map(() => ".."), ...end.slice(shared)].join("/");
}

export function dirname(path: string): string {
  const root = isAbsolute(path) ? "/" : ".";
  const slash = path.lastIndexOf("/", endOfBase(path) - 1);
  if (slash <= 0) return root;
  return slash === 1 && root === "/" ? "//" : path.slice(0, slash);
}

export function basename(path: string, suffix?: string): string {
  if (suffix !== undefined) checkString(suffix, "suffix");
  checkString(path, "path");
  if (suffix === path) return "";
  const end = endOfBase(path);
  const base = path.slice(path.lastIndexOf("/", end - 1) + 1, end);
  return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
}

export function extname(path: string): string {
  const base = basename(path);
  const dot = base.lastIndexOf(".");
  return dot <= 0 || base === ".." ? "" : base.slice(dot);
}

export function parse(path: string): ParsedPath {
  const root = isAbsolute(path) ? "/" : "";
  const base = basename(path);
  const ext = extname(base);
  const slash = endOfBase(path) - base.length - 1;
  return {
    root,
    dir: slash > 0 ? path.slice(0, slash) : root,
    base,
    ext,
    name: base.slice(0, base.length - ext.length),
  };
}

export function format(parts: Partial<ParsedPath>, separator = sep): string {
  if (typeof parts !== "object" || parts === null)
    throw invalidType("pathObject", "of type object", parts);
  const { root, ext = "" } = parts;
  const dir = parts.dir || root;
  const base = parts.base || `${parts.name || ""}${ext && !ext.startsWith(".") ? "." : ""}${ext}`;
  if (!dir) return base;
  return dir === root ? dir + base : dir + (typeof separator === "string" ? separator : sep) + base;
}

export function toNamespacedPath(path: string): string {
  return path;
}
