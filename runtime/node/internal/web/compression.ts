/** `CompressionStream` and `DecompressionStream`. */
import { TransformStream } from "web-streams-polyfill/index.js";
import { bytesOf } from "../buffer/buffer.ts";
import { invalidValue } from "../errors.ts";
import { type Codec, Compressor, Decompressor, Wrapper } from "../zlib/codecs.ts";

const WRAPPERS: ReadonlyMap<unknown, Wrapper> = new Map([
  ["gzip", Wrapper.Gzip],
  ["deflate", Wrapper.Zlib],
  ["deflate-raw", Wrapper.None],
]);

class CodecStream extends TransformStream<unknown, Uint8Array> {
  constructor(Kind: typeof Compressor | typeof Decompressor, format: unknown) {
    const wrapper = WRAPPERS.get(format);
    if (wrapper === undefined) throw invalidValue("format", format);
    let codec: Codec;
    super({
      start(output): void {
        codec = new Kind(wrapper, {}, (bytes) => {
          if (bytes.length > 0) output.enqueue(new Uint8Array(bytes));
        });
      },
      transform: (chunk) => codec.push(bytesOf(chunk, undefined, "chunk")),
      flush: () => codec.finish(),
    });
  }
}

export class CompressionStream extends CodecStream {
  constructor(format: unknown) {
    super(Compressor, format);
  }
}

export class DecompressionStream extends CodecStream {
  constructor(format: unknown) {
    super(Decompressor, format);
  }
}
