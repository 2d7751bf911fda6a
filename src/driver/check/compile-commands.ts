/** Reads `compile_commands.json`, in which a build system says how it compiles each file. */
import { type FileReader, readRequiredFile } from "../../host/host.ts";
import { QuernError } from "../../source/error.ts";
import { directoryOf, joinPath } from "../../source/path.ts";
import { decodeText } from "../../source/text.ts";

const FILE_NAME = "compile_commands.json";
const USUAL_FOLDERS = ["", "build"];
const SHELL_WORD = /(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^\s\\"'])+/gs;
const SHELL_QUOTING = /\\(.)|"((?:\\.|[^"\\])*)"|'([^']*)'/gs;
const TAKES_PATH = /^(-I|-iquote|-isystem|-idirafter|-isysroot|-include|--sysroot)=?(.*)$/s;
const TAKES_MACRO = /^(-[DU])(.*)$/s;
/** The other flags that change what a source means, or which warnings it gets. */
const MATTERS = /^(--?std=|-ansi$|-O|-pthread$|-nostdinc$|--target=|-[fm]|-w$|-W(?![alp],|error$))/;

export interface CompileCommand {
  readonly file: string;
  /** Each flag with its value. Paths in them do not depend on the command's folder. */
  readonly flags: readonly (readonly string[])[];
}

interface Entry {
  readonly directory?: unknown;
  readonly file?: unknown;
  readonly arguments?: unknown;
  readonly command?: unknown;
}

/** The database that `-p` names, as a file or by its folder; or else one in a usual place. */
export function findCompileCommands(
  files: FileReader,
  named?: string,
  project = "",
): string | undefined {
  if (named !== undefined) {
    return files.status(named)?.kind === "directory" ? joinPath(named, FILE_NAME) : named;
  }
  const paths = USUAL_FOLDERS.map((folder) => joinPath(joinPath(project, folder), FILE_NAME));
  return paths.find((path) => files.status(path)?.kind === "file");
}

export function readCompileCommands(files: FileReader, path: string): CompileCommand[] {
  const text = decodeText(readRequiredFile(files, path)).replace(/^\ufeff/, "");
  let entries: unknown;
  try {
    entries = JSON.parse(text);
  } catch (error) {
    throw new QuernError(`${path}: ${error instanceof Error ? error.message : error}`);
  }
  if (!Array.isArray(entries)) throw new QuernError(`${path}: expected an array of commands`);
  return entries.map((entry: Entry | null, index) => {
    const words = typeof entry?.command === "string" ? splitWords(entry.command) : entry?.arguments;
    if (typeof entry?.directory !== "string" || typeof entry.file !== "string" || !isWords(words)) {
      const needs = "'directory', 'file', and 'arguments' or 'command'";
      throw new QuernError(`${path}: entry ${index + 1} needs ${needs}`);
    }
    const folder = joinPath(directoryOf(path), entry.directory);
    return { file: joinPath(folder, entry.file), flags: flagsOf(words, folder) };
  });
}

function isWords(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((word) => typeof word === "string");
}

function splitWords(command: string): string[] {
  return (command.match(SHELL_WORD) ?? []).map((word) =>
    word.replace(
      SHELL_QUOTING,
      (_, escaped?: string, double?: string, single?: string) =>
        escaped ?? single ?? (double ?? "").replace(/\\(["\\$`])/g, "$1"),
    ),
  );
}

function flagsOf(words: readonly string[], folder: string): string[][] {
  const flags: string[][] = [];
  for (let index = 1; index < words.length; index++) {
    const word = words[index];
    const path = TAKES_PATH.exec(word);
    const match = path ?? TAKES_MACRO.exec(word);
    if (word === "-Xclang" || word === "-include-pch") index++;
    else if (match !== null) {
      const value = match[2] || (words[++index] ?? "");
      flags.push([match[1], path === null ? value : joinPath(folder, value)]);
    } else if (MATTERS.test(word)) flags.push([word]);
  }
  return flags;
}
