/** Where the running program is. */
import { addressOf, cString, load, type Pointer, stackBytes } from "../../system.ts";
import { strlen } from "../core/libc.ts";
import { decodeUtf8 } from "../core/utf8.ts";
import { programArguments } from "./main.ts";

declare function realpath(path: Pointer, resolved: Pointer): Pointer;

const LONGEST_PATH = 4096;

let knownPath: string | undefined;

/** An absolute path. Where the system cannot tell, it is the name that the program was run by. */
export function executablePath(): string {
  const path = knownPath ?? findExecutable();
  knownPath = path;
  return path;
}

function findExecutable(): string {
  const path = stackBytes(LONGEST_PATH);
  if (addressOf(realpath(cString("/proc/self/exe"), path)) !== 0) {
    return decodeUtf8(path, strlen(path));
  }
  const given = load<Pointer>(programArguments, 0);
  const name = decodeUtf8(given, strlen(given));
  return name.length > 0 && name.charCodeAt(0) === 0x2f ? name : `/${name}`;
}
