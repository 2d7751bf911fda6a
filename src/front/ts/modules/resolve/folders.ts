/** Looks through the folders above a file, as Node and tsc do for packages and settings. */
import type { FolderReader } from "../../../../host/host.ts";
import { joinPath, normalisePath } from "../../../../source/path.ts";

import { isBuiltInPath } from "../built-in.ts";

/** A folder and those above it, nearest first. Each ends in a slash, but for "", the current one. */
export function foldersFrom(files: FolderReader, folder: string): string[] {
  const whole = normalisePath(
    isBuiltInPath(folder) ? folder : joinPath(files.currentFolder, folder),
  );
  const depth = whole.replace(/\/$/, "").split("/").length;
  return Array.from({ length: depth }, (_, level) => {
    const above = normalisePath(folder + "../".repeat(level));
    return above === "." ? "" : above.replace(/\/?$/, "/");
  });
}

/** The nearest file of one name for each folder, read once. */
export class NearestFiles<Contents> {
  private readonly byFolder = new Map<string, Contents | undefined>();

  constructor(
    private readonly files: FolderReader,
    private readonly name: string,
    private readonly read: (path: string) => Contents,
  ) {}

  /** The one in this very folder. */
  at(folder: string): Contents | undefined {
    if (!this.byFolder.has(folder)) {
      const path = folder + this.name;
      this.byFolder.set(folder, isFile(this.files, path) ? this.read(path) : undefined);
    }
    return this.byFolder.get(folder);
  }

  /** A package never takes what lies outside its `node_modules`. */
  above(start: string): Contents | undefined {
    for (const folder of foldersFrom(this.files, start)) {
      if (/(^|\/)node_modules\/$/.test(folder)) break;
      const found = this.at(folder);
      if (found !== undefined) return found;
    }
    return undefined;
  }
}

export function isFile(files: FolderReader, path: string): boolean {
  return files.status(path)?.kind === "file";
}

export function isInPackage(path: string): boolean {
  return /(^|[\\/])node_modules[\\/]/.test(path);
}
