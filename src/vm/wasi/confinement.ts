/**
 * Keeps a program's paths inside the folders that it was granted. A path is followed a name at a
 * time from the root, reading each link on the way, so the system only ever gets paths that have no
 * link and no `..` in them. Outside the grants, the only way on is towards one of them, and nothing
 * there is looked at.
 *
 * Nothing is remembered between calls, since the program may move folders and replace them by links.
 */
import type { NodeStatus, System } from "../../host/system.ts";
import { fail } from "./errors.ts";

const MOST_LINKS = 40;
/** Where an absolute path starts: at nothing, or at a drive. */
const ROOT = /^([A-Za-z]:)?(?=\/)/;

export interface Place {
  readonly path: string;
  /** Undefined if nothing is there yet. */
  readonly status: NodeStatus | undefined;
  /** The path ended in a slash or a dot, so only a folder will do. */
  readonly namesFolder: boolean;
}

function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

export class Confinement {
  /** Here no path ends in a slash, so the root is empty. */
  private readonly grants: string[];

  constructor(
    private readonly system: System,
    grants: readonly string[],
  ) {
    this.grants = grants.map((path) => path.replace(/\/$/, ""));
  }

  /** Follows a path from a folder's. A link at its end is followed only if that is asked for. */
  resolve(folder: string, path: string, followsLast: boolean): Place {
    if (path === "") fail("ENOENT");
    if (path.startsWith("/")) fail("ENOTCAPABLE");
    const { system } = this;
    // The next name is last.
    const pending = `${folder}/${path}`.split("/").reverse();
    let current = pending.pop() ?? "";
    let namesFolder = false;
    let links = 0;
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      namesFolder = name === "" || name === "." || name === "..";
      if (name === "..") current = current.replace(/\/[^/]*$/, "");
      if (namesFolder) continue;
      const next = `${current}/${name}`;
      if (!this.isGranted(next)) {
        if (!this.grants.some((grant) => isWithin(next, grant))) fail("ENOTCAPABLE");
        current = next;
        continue;
      }
      if (!system.isPlainName(name)) fail("ENOTCAPABLE");
      const status = system.status(next);
      if (status?.kind === "link" && (pending.length > 0 || followsLast)) {
        if (++links > MOST_LINKS) fail("ELOOP");
        const target = system.readLink(next);
        const root = ROOT.exec(target)?.[0];
        current = root ?? current;
        pending.push(...target.slice(root?.length).split("/").reverse());
        continue;
      }
      if (pending.length === 0) return { path: next, status, namesFolder };
      if (status === undefined && pending.some((rest) => rest !== "")) fail("ENOENT");
      if (status !== undefined && status.kind !== "folder") fail("ENOTDIR");
      current = next;
    }
    if (!this.isGranted(current)) fail("ENOTCAPABLE");
    const whole = current.includes("/") ? current : `${current}/`;
    return { path: whole, status: system.status(whole), namesFolder };
  }

  /** As `resolve`, for a name that is to be removed or replaced, which a grant's own is not. */
  resolveEntry(folder: string, path: string): Place {
    if (/(^|\/)\.\.?\/*$/.test(path)) fail("EINVAL");
    const place = this.resolve(folder, path.replace(/\/+$/, "") || path, false);
    if (!this.isGranted(place.path.replace(/\/[^/]*$/, ""))) fail("EBUSY");
    const namesFolder = path.endsWith("/");
    if (namesFolder && place.status !== undefined && place.status.kind !== "folder")
      fail("ENOTDIR");
    return { ...place, namesFolder };
  }

  private isGranted(path: string): boolean {
    return this.grants.some((grant) => isWithin(grant, path));
  }
}
