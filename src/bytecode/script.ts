/** A script's bytecode is a single section, which src/front/ts/stored reads and writes. */
import { QuernError } from "../source/error.ts";
import { isBytecode, readContainer, writeContainer } from "./container.ts";

const SCRIPT_SECTION = "script";

export function wrapScript(bytes: Uint8Array): Uint8Array {
  return writeContainer([{ name: SCRIPT_SECTION, bytes }]);
}

/** It looks no further than the name of the first section, and so refuses nothing. */
export function holdsScript(file: Uint8Array): boolean {
  const start = wrapScript(new Uint8Array(0));
  const end = start.length - 1;
  const nameStart = end - SCRIPT_SECTION.length - 1;
  return (
    isBytecode(file) &&
    file.subarray(nameStart, end).join() === start.subarray(nameStart, end).join()
  );
}

export function unwrapScript(file: Uint8Array): Uint8Array {
  const [{ bytes }, other] = readContainer(file);
  if (other === undefined) return bytes;
  throw new QuernError(
    `the bytecode has a section '${other.name}', which this Quern does not know`,
  );
}
