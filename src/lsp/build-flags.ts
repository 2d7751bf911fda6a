/** Finds the flags that a file is built with, from the nearest `compile_commands.json` above it. */
import {
  type CompileCommand,
  findCompileCommands,
  readCompileCommands,
} from "../driver/check/compile-commands.ts";
import type { FileReader } from "../host/host.ts";
import { directoryOf, withExtension } from "../source/path.ts";
import { normalPath } from "./places.ts";

interface Database {
  readonly stamp: string;
  readonly commands: ReadonlyMap<string, CompileCommand>;
}

function sharedLength(first: string, second: string): number {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}

export class BuildFlags {
  private readonly databases = new Map<string, Database>();

  constructor(private readonly files: FileReader) {}

  /** A header or a new file takes those of the listed file whose path is most like its own. */
  of(path: string): CompileCommand["flags"] | undefined {
    const commands = this.commandsAbove(path);
    let best = commands.get(path) ?? commands.get(withExtension(path, ".c"));
    let most = best === undefined ? -1 : Number.POSITIVE_INFINITY;
    for (const [other, command] of commands) {
      const length = sharedLength(path, other);
      if (length > most) [best, most] = [command, length];
    }
    return best?.flags;
  }

  private commandsAbove(path: string): Database["commands"] {
    for (let folder = directoryOf(path); folder !== ""; folder = directoryOf(folder.slice(0, -1))) {
      const database = findCompileCommands(this.files, undefined, folder);
      if (database !== undefined) return this.read(database).commands;
    }
    return new Map();
  }

  private read(path: string): Database {
    const status = this.files.status(path);
    const stamp = `${status?.modifiedMilliseconds} ${status?.size}`;
    const known = this.databases.get(path);
    if (known?.stamp === stamp) return known;
    // Of several commands for one file, the first counts.
    const listed = readCompileCommands(this.files, path).toReversed();
    const database = {
      stamp,
      commands: new Map(listed.map((each) => [normalPath(each.file), each])),
    };
    this.databases.set(path, database);
    return database;
  }
}
