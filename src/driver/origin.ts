/** Starts the debugging information of a source file, if the job asks for any. */
import { DebugUnit } from "../ir/debug.ts";
import { mapPrefix } from "../source/path.ts";
import { decodeText } from "../source/text.ts";
import type { Session } from "./session.ts";

/** How preprocessed text starts: the source's name and, under `-g`, the folder with two slashes. */
const FIRST_MARKERS = /^# \d+ ("(?:[^"\\]|\\["\\])*").*\n(?:# \d+ ("(?:[^"\\]|\\["\\])*)\/\/")?/;
const LONGEST_MARKERS = 8192;

/** `preprocessed` is the text of a file that has been, perhaps on another machine. */
export function createDebugUnit(
  { job, host }: Session,
  path: string,
  preprocessed?: Uint8Array,
): DebugUnit | null {
  if (!job.writesDwarf) return null;
  const markers = FIRST_MARKERS.exec(
    decodeText(preprocessed?.subarray(0, LONGEST_MARKERS) ?? new Uint8Array(0)),
  );
  const unquote = (text: string | undefined): string | undefined =>
    text?.slice(1).replace(/"$/, "").replace(/\\(.)/g, "$1");
  const mapPath = (name: string): string => mapPrefix(job.debugPrefixMap, name);
  return new DebugUnit(
    unquote(markers?.[1]) ?? path,
    mapPath(unquote(markers?.[2]) ?? host.currentFolder),
    mapPath,
  );
}
