import type { Host } from "../host/host.ts";
import { writeArchive } from "../object/archive.ts";
import { QuernError } from "../source/error.ts";
import { openArchive, versionLine } from "./binary-utility.ts";
import type { Command } from "./command.ts";
import { getOptions } from "./getopt.ts";

const HELP = `Usage: quern ranlib [-D] ARCHIVE...
Writes the index of symbols into each archive. Dates and owners are always zero, as with -D.
`;

export const ranlib: Command = (args, host) => {
  let answer = "";
  const paths = getOptions(args, {
    "-D -U -t": () => {},
    "--plugin=": () => {},
    "-h -H --help": () => (answer = HELP),
    "-v -V --version": () => (answer = versionLine("ranlib")),
  });
  if (answer !== "") host.writeOutput(answer);
  else if (paths.length === 0) throw new QuernError("no archive given");
  else for (const path of paths) writeIndex(host, path);
  return 0;
};

export function writeIndex(host: Host, path: string): void {
  host.writeFile(path, writeArchive(openArchive(host, path).members(), path));
}
