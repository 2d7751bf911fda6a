/** Where a source file comes from, as its object's file symbol and debugging information say. */
import { DebugUnit } from "../ir/debug.ts";
import { mapPrefix } from "../source/path.ts";
import { decodeText } from "../source/text.ts";
import type { Session } from "./session.ts";

/** How preprocessed text starts: the source's name and, under `-g`, the folder with two slashes. */
const FIRST_MARKERS = /^# \d+ "((?:[^"\\]|\\["\\])*)".*\n(?:# \d+ "((?:[^"\\]|\\["\\])*)\/\/")?/;
const LONGEST_MARKERS = 8192;

export interface Origin {
  readonly path: string;
  /** The folder that `path` is relative to, if not the current one. */
  readonly folder?: string | undefined;
}

/** Text that was preprocessed, perhaps on another machine, names its source in its first lines. */
export function originOfPreprocessed(path: string, text: Uint8Array): Origin {
  const markers = FIRST_MARKERS.exec(decodeText(text.subarray(0, LONGEST_MARKERS)));
  const unescaped = (name: string | undefined): string | undefined => name?.replace(/\\(.)/g, "$1");
  return { path: unescaped(markers?.[1]) ?? path, folder: unescaped(markers?.[2]) };
}

/** Starts the debugging information of a source file, if the job asks for any. */
export function createDebugUnit({ job, host }: Session, origin: Origin): DebugUnit | null {
  if (!job.writesDwarf) return null;
  const mapPath = (name: string): string => mapPrefix(job.debugPrefixMap, name);
  return new DebugUnit(origin.path, mapPath(origin.folder ?? host.currentFolder), mapPath);
}
