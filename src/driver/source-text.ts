import { type FileReader, readRequiredFile } from "../host/host.ts";
import { QuernError } from "../source/error.ts";

/** Binary formats have a zero byte in their headers, which text never has. */
const SNIFFED_BYTES = 512;

/** Reads a source file, unless its `contents` are at hand, and refuses one that is no text. */
export function readSource(files: FileReader, path: string, contents?: Uint8Array): Uint8Array {
  const bytes = contents ?? readRequiredFile(files, path);
  if (!bytes.subarray(0, SNIFFED_BYTES).includes(0)) return bytes;
  const isUtf16 = bytes[0] + bytes[1] === 0xff + 0xfe;
  const problem = isUtf16 ? "is UTF-16; save it as UTF-8" : "is a binary file, not source text";
  throw new QuernError(`${path}: ${problem}`);
}
