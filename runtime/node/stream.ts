/** `node:stream`, which the `readable-stream` package is. */
import Stream from "readable-stream/lib/stream.js";
import { addConversions } from "./internal/web/conversions.ts" with { when: "(to|from)Web" };

addConversions?.(Stream);

export const { Readable, Writable, Duplex, Transform, PassThrough, pipeline, finished, promises } =
  Stream;
export const {
  addAbortSignal,
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
  isErrored,
  isReadable,
} = Stream;
export const { compose, destroy } = Stream as unknown as Record<string, unknown>;
export { Stream };
export default Stream;
