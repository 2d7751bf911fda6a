/** Paths as text, with `/` between parts. Nothing is normalised, so messages show what users wrote. */

export function isAbsolute(path: string): boolean {
  return /^(\/|[A-Za-z]:[\\/])/.test(path);
}

/** Everything before the last part, with its slash; "" for a bare name. */
export function directoryOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function baseNameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The last dot of the base name and what follows it, or "". */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") ? path.slice(dot) : "";
}

export function withExtension(path: string, extension: string): string {
  return path.slice(0, path.length - extensionOf(path).length) + extension;
}

export function joinPath(directory: string, path: string): string {
  if (directory === "" || isAbsolute(path)) return path;
  return directory.endsWith("/") ? directory + path : `${directory}/${path}`;
}
