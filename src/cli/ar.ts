import { type Host, readRequiredFile } from "../host/host.ts";
import { type ArchiveMember, isArchive, writeArchive } from "../object/archive.ts";
import { QuernError } from "../source/error.ts";
import { baseNameOf } from "../source/path.ts";
import { openArchive, versionLine } from "./binary-utility.ts";
import type { Command } from "./command.ts";
import { writeIndex } from "./ranlib.ts";

// Meson reads the "[D]" and the "@<" here.
const HELP = `Usage: quern ar [-]OPERATION[MODIFIERS] [POSITION] ARCHIVE [FILE]...
Operations:
  r    Replace or add members
  q    Add members, even if their names are taken
  d    Delete members
  m    Move members
  t    List members
  p    Print members
  x    Extract members, into the folder of --output if given
  s    Write the index of symbols
Modifiers:
  [a]  Put members after the member POSITION
  [b]  Put members before the member POSITION
  [c]  Create the archive without saying so
  [D]  Store zero for dates and owners, as is always done
  [S]  Write no index
  [v]  Say what is done
  @<file>  Read arguments from a file
`;

const OPERATIONS = "dmpqrtx";
const MODIFIERS = "abcDiloPsSTuUv";

interface Request {
  readonly letters: string;
  readonly position: string | undefined;
  readonly path: string;
  readonly files: string[];
  readonly outputFolder: string;
}

export const ar: Command = (args, host) => {
  if (["--help", "-h", "--version", "-V", "V"].includes(args[0])) {
    host.writeOutput(args[0].includes("h") ? HELP : versionLine("ar"));
    return 0;
  }
  const request = parseRequest(args);
  const operations = [...OPERATIONS].filter((letter) => request.letters.includes(letter));
  if (operations.length > 1) throw new QuernError("two different operations given");
  if (operations.length === 1 && "ptx".includes(operations[0]))
    readMembers(host, request, operations[0]);
  else if (operations.length === 1) changeMembers(host, request, operations[0]);
  else if (request.letters.includes("s")) writeIndex(host, request.path);
  else throw new QuernError("no operation given");
  return 0;
};

function parseRequest(args: readonly string[]): Request {
  let letters = "";
  let outputFolder = ".";
  const operands: string[] = [];
  for (let next = 0; next < args.length; next++) {
    const argument = args[next];
    const [name, attached] = argument.split(/=(.*)/);
    if (operands.length > 0) operands.push(argument);
    else if (name === "--output") outputFolder = attached ?? args[++next];
    else if (name === "--plugin") next += attached === undefined ? 1 : 0;
    else if (name === "--thin") letters += "T";
    else if (name.startsWith("--")) throw new QuernError(`unrecognized option '${argument}'`);
    else if (argument.startsWith("-") || letters === "") letters += argument.replace("-", "");
    else operands.push(argument);
  }
  const unknown = [...letters].find((letter) => !(OPERATIONS + MODIFIERS).includes(letter));
  if (unknown !== undefined) throw new QuernError(`unrecognized option '${unknown}'`);
  const position = /[abi]/.test(letters) ? operands.shift() : undefined;
  const path = operands.shift();
  if (path === undefined)
    throw new QuernError(letters === "" ? "no operation given" : "no archive given");
  return { letters, position, path, files: operands, outputFolder };
}

/** Hands out members by name, each once, so that repeated names pair up in order. */
class MemberFinder {
  private readonly byName = new Map<string, ArchiveMember[]>();

  constructor(members: readonly ArchiveMember[]) {
    for (const member of members.toReversed()) {
      const name = baseNameOf(member.name);
      const named = this.byName.get(name) ?? [];
      named.push(member);
      this.byName.set(name, named);
    }
  }

  take(file: string): ArchiveMember | undefined {
    return this.byName.get(baseNameOf(file))?.pop();
  }

  takeRequired(file: string, archive: string): ArchiveMember {
    const member = this.take(file);
    if (member === undefined) throw new QuernError(`${archive}: no member is named ${file}`);
    return member;
  }
}

function readMembers(
  host: Host,
  { letters, path, files, outputFolder }: Request,
  operation: string,
): void {
  const all = openArchive(host, path).members();
  const finder = new MemberFinder(all);
  const isVerbose = letters.includes("v");
  for (const { name, contents } of files.length === 0
    ? all
    : files.map((file) => finder.takeRequired(file, path))) {
    if (operation === "t") {
      const details = `rw-r--r-- 0/0 ${String(contents.length).padStart(6)} Jan  1 00:00 1970 `;
      host.writeOutput(`${isVerbose ? details : ""}${name}\n`);
    } else if (operation === "p") {
      if (isVerbose) host.writeOutput(`\n<${name}>\n\n`);
      host.writeOutput(contents);
    } else {
      if (isVerbose) host.writeOutput(`x - ${name}\n`);
      // A name with folders in it must not lead outside the chosen one.
      host.writeFile(`${outputFolder}/${baseNameOf(name)}`, contents);
    }
  }
}

function changeMembers(host: Host, request: Request, operation: string): void {
  const { letters, path, files, position } = request;
  const isNew = "qr".includes(operation) && host.status(path) === undefined;
  if (isNew && !letters.includes("c")) host.writeError(`quern ar: creating ${path}\n`);
  const old = isNew ? [] : openArchive(host, path).members();
  const finder = new MemberFinder(old);
  const say = (line: string): void => {
    if (letters.includes("v")) host.writeOutput(line + "\n");
  };

  // What becomes of old members (`undefined` if they go), and what is put at the position.
  const changes = new Map<ArchiveMember, ArchiveMember | undefined>();
  const inserted: ArchiveMember[] = [];
  for (const file of files) {
    if (operation === "d" || operation === "m") {
      const member = operation === "d" ? finder.take(file) : finder.takeRequired(file, path);
      say(member === undefined ? `No member named \`${file}'` : `${operation} - ${file}`);
      if (member !== undefined) changes.set(member, undefined);
      if (member !== undefined && operation === "m") inserted.push(member);
      continue;
    }
    for (const member of newMembers(host, file, letters)) {
      const replaced = operation === "r" ? finder.take(member.name) : undefined;
      say(`${replaced === undefined ? "a" : "r"} - ${file}`);
      if (replaced !== undefined)
        changes.set(replaced, position === undefined ? member : undefined);
      if (replaced === undefined || position !== undefined) inserted.push(member);
    }
  }

  const kept = old.flatMap((member) =>
    changes.has(member) ? (changes.get(member) ?? []) : member,
  );
  const anchor = kept.findIndex((member) => member.name === position);
  const at = anchor < 0 ? kept.length : anchor + (letters.includes("a") ? 1 : 0);
  const members = kept.slice(0, at).concat(inserted, kept.slice(at));
  host.writeFile(path, writeArchive(members, path, !letters.includes("S")));
}

/** `T` asks for a thin archive. It gets an ordinary one, which likewise takes in other archives' members. */
function newMembers(host: Host, file: string, letters: string): ArchiveMember[] {
  const contents = readRequiredFile(host, file);
  if (letters.includes("T") && isArchive(contents))
    return openArchive(host, file, contents).members();
  return [{ name: letters.includes("P") ? file : baseNameOf(file), contents }];
}
