/** Unpacks the files that the package ships compressed. */
import * as fs from "node:fs";
import { writeFileAtomically } from "./node-files.ts";
import { describeFailure } from "./write-file.ts";

export function unpack(archive: string): Uint8Array {
  try {
    const { brotliDecompressSync } = require("node:zlib") as typeof import("node:zlib");
    const { buffer, byteOffset, length } = brotliDecompressSync(fs.readFileSync(archive));
    return new Uint8Array(buffer, byteOffset, length);
  } catch (error) {
    throw describeFailure(archive, error);
  }
}

/** Gives whether it could. An installation may be read-only, or another user's. */
export function tryToWrite(path: string, bytes: Uint8Array, isExecutable: boolean): boolean {
  try {
    writeFileAtomically(path, bytes, isExecutable);
    return true;
  } catch {
    return false;
  }
}
