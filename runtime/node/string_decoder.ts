/** `node:string_decoder`. */
import { Buffer, bytesOf } from "./internal/buffer/buffer.ts";
import { type Encoding, encodingOf, readText } from "./internal/buffer/encodings.ts";
import { incompleteLength } from "./internal/buffer/partial.ts";

const NAMES = ["utf8", "latin1", "utf16le", "ascii", "hex", "base64", "base64url"];
const STATE = Symbol("state");

interface Decoder {
  encoding: string;
  [STATE]: { readonly encoding: Encoding; held: Uint8Array | undefined };
}

/** Not a class, since old packages inherit from it with `call`. */
export function StringDecoder(this: Decoder, name?: string): void {
  const encoding = encodingOf(name);
  this.encoding = NAMES[encoding];
  this[STATE] = { encoding, held: undefined };
}

function write(this: Decoder, chunk: unknown): string {
  if (typeof chunk === "string") return chunk;
  const state = this[STATE];
  const given = bytesOf(chunk, undefined, "buf");
  const bytes = state.held === undefined ? given : Buffer.concat([state.held, given]);
  const end = bytes.length - incompleteLength(bytes, state.encoding);
  state.held = end === bytes.length ? undefined : Buffer.from(bytes.subarray(end));
  return readText(state.encoding, bytes, 0, end);
}

StringDecoder.prototype.write = write;

StringDecoder.prototype.end = function end(this: Decoder, chunk?: unknown): string {
  const text = chunk === undefined ? "" : write.call(this, chunk);
  const { held, encoding } = this[STATE];
  this[STATE].held = undefined;
  return held === undefined ? text : text + readText(encoding, held, 0, held.length);
};
