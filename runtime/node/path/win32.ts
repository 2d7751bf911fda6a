/** `node:path/win32`. A path is split into its device and the rest, which follows POSIX's rules. */
import { checkString } from "../internal/errors.ts";
import * as posix from "../internal/path/posix.ts";

export const sep = "\\";
export const delimiter = ";";

/** The drive or the share, and the rest, with forward slashes. What follows a share is absolute. */
function split(path: string): [device: string, rest: string] {
  checkString(path, "path");
  const slashed = path.replaceAll("\\", "/");
  const device = /^([a-z]:|\/\/[^/]+\/+[^/]+)/i.exec(slashed)?.[0] ?? "";
  return [device, slashed.slice(device.length) || (device.startsWith("/") ? "/" : "")];
}

function joinDevice(device: string, rest: string): string {
  return (device + rest).replaceAll("/", "\\");
}

export function isAbsolute(path: string): boolean {
  return split(path)[1].startsWith("/");
}

export function normalize(path: string): string {
  const [device, rest] = split(path);
  return joinDevice(device, posix.normalize(rest));
}

export function join(...paths: string[]): string {
  for (const path of paths) checkString(path, "path");
  const parts = paths.filter((path) => path !== "");
  const isShare = /^[\\/]{2}[^\\/]/.test(parts[0] ?? "");
  return normalize(isShare ? parts.join("\\") : parts.join("\\").replace(/^[\\/]+/, "\\"));
}

export function resolve(...paths: string[]): string {
  const parts = paths.map(split);
  const device = parts.findLast(([name]) => name !== "")?.[0] ?? "";
  const onDevice = parts.filter(
    ([name]) => name === "" || name.toLowerCase() === device.toLowerCase(),
  );
  return joinDevice(device, posix.resolve(...onDevice.map(([, rest]) => rest)));
}

export function relative(from: string, to: string): string {
  const [[device, start], [otherDevice, end]] = [from, to].map((path) => split(resolve(path)));
  if (device.toLowerCase() !== otherDevice.toLowerCase()) return joinDevice(otherDevice, end);
  const [, ups = "", downs = ""] =
    /^((?:\.\.(?:\/|$))*)(.*)/s.exec(posix.relative(start.toLowerCase(), end.toLowerCase())) ?? [];
  return joinDevice("", ups + end.slice(end.length - downs.length));
}

export function parse(path: string): posix.ParsedPath {
  const [device, rest] = split(path);
  const { root, dir, base, ext, name } = posix.parse(rest);
  const start = (length: number): string => path.slice(0, device.length + length);
  return { root: start(root.length), dir: start(dir.length), base, ext, name };
}

export function dirname(path: string): string {
  return parse(path).dir || ".";
}

export function basename(path: string, suffix?: string): string {
  return posix.basename(split(path)[1], suffix);
}

export function extname(path: string): string {
  return parse(path).ext;
}

export function format(parts: Partial<posix.ParsedPath>): string {
  return posix.format(parts, sep);
}

export function toNamespacedPath(path: string): string {
  return resolve(path)
    .replace(/^\\\\(?![?.])/, "\\\\?\\UNC\\")
    .replace(/^[a-z]:/i, "\\\\?\\$&");
}
