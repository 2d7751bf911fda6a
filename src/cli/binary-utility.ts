// What `ld`, `ar`, `ranlib`, `nm` and `strip` have in common.

import { type Host, readRequiredFile } from "../host/host.ts";
import { Archive } from "../object/archive.ts";
import { VERSION } from "../source/version.ts";

/** Build systems look for "GNU" here to learn which options they may use. */
export function versionLine(tool: string): string {
  return `Quern ${tool} ${VERSION} (compatible with GNU ${tool})\n`;
}

export function openArchive(
  host: Host,
  path: string,
  bytes = readRequiredFile(host, path),
): Archive {
  return new Archive(bytes, path, (member) => host.readFile(member));
}
