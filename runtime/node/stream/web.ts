/** `node:stream/web`, on the `web-streams-polyfill` package. */
export {
  ByteLengthQueuingStrategy,
  CountQueuingStrategy,
  ReadableByteStreamController,
  ReadableStream,
  ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
  ReadableStreamDefaultReader,
  TransformStream,
  TransformStreamDefaultController,
  WritableStream,
  WritableStreamDefaultController,
  WritableStreamDefaultWriter,
} from "web-streams-polyfill/index.js";
export { CompressionStream, DecompressionStream } from "../internal/web/compression.ts" with {
  when: "(C|Dec)ompressionStream",
};
export { TextDecoderStream, TextEncoderStream } from "../internal/web/text-streams.ts" with {
  when: "Text(De|En)coderStream",
};
