import { describeSite } from "../driver/site.ts";
import { readSource } from "../driver/source-text.ts";
import type { Host } from "../host/host.ts";
import { compress, serveSite, writeSite } from "../host/node-site.ts";
import { checkProgram, DEFAULT_SETTINGS, type Program } from "../inspect/program.ts";
import { QuernError } from "../source/error.ts";
import { directoryOf, joinPath, normalisePath, relativePath } from "../source/path.ts";
import { decodeText } from "../source/text.ts";
import type { Command } from "./command.ts";
import { getOptions } from "./getopt.ts";
import { EXPLORE_HELP } from "./help.ts";

const HIGHEST_PORT = 65_535;

export const explore: Command = async (args, host) => {
  const given = { port: "0", flags: DEFAULT_SETTINGS.flags, folder: "", wantsHelp: false };
  const paths = getOptions(args, {
    "--port=": (port) => Object.assign(given, { port }),
    "--flags=": (flags) => Object.assign(given, { flags }),
    "--write=": (folder) => Object.assign(given, { folder: folder || "." }),
    "-h --help": () => Object.assign(given, { wantsHelp: true }),
  });
  if (given.wantsHelp) {
    host.writeOutput(EXPLORE_HELP);
    return 0;
  }
  if (!/^\d+$/.test(given.port) || Number(given.port) > HIGHEST_PORT)
    throw new QuernError(`--port needs a number up to ${HIGHEST_PORT}, not '${given.port}'`);
  const program = paths.length === 0 ? null : readProgram(host, paths, given.flags);
  const site = describeSite(host, program, compress);
  if (given.folder !== "") {
    writeSite(site, given.folder);
    return 0;
  }
  const address = await serveSite(site, Number(given.port));
  host.writeOutput(`The explorer is at ${address}\nCtrl-C stops it.\n`);
  return new Promise(() => undefined);
};

function readProgram(host: Host, paths: readonly string[], flags: string): Program {
  const absolute = (path: string): string => normalisePath(joinPath(host.currentFolder, path));
  const byPlace = new Map(paths.map((path) => [absolute(path), path]));
  const top = folderAround([...byPlace.keys()], normalisePath(host.currentFolder));
  const files = Array.from(byPlace, ([place, path]) => ({
    name: relativePath(top, place),
    text: decodeText(readSource(host, path)).replace(/^\uFEFF/, ""),
  }));
  return checkProgram({ ...DEFAULT_SETTINGS, files, flags });
}

/** The current folder if it holds them all, so that they keep their names; else the nearest that does. */
function folderAround(paths: readonly string[], current: string): string {
  const holdsAll = (folder: string): boolean => paths.every((path) => path.startsWith(folder));
  if (holdsAll(`${current}/`)) return current;
  let folder = directoryOf(paths[0]);
  while (!holdsAll(folder)) folder = directoryOf(folder.slice(0, -1));
  return folder;
}
