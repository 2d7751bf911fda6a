/** `node:zlib`, less Brotli. What it compresses to is valid, but not the very bytes that zlib gives. */
import { bytesOf, bytesOfAny } from "./internal/buffer/buffer.ts";
import { later } from "./internal/later.ts";
import { crc32 as sumOf } from "./internal/zlib/checksums.ts";
import { Compressor, Decompressor, type Options, Wrapper } from "./internal/zlib/codecs.ts";
import { ZlibStream } from "./internal/zlib/stream.ts" with {
  when: "(create)?(Deflate|Inflate|Gzip|Gunzip|Unzip)(Raw)?",
};

type Callback = (error: unknown, result?: unknown) => void;
type Forms = [
  now: (data: unknown, options?: Options) => Buffer,
  later: (data: unknown, ...rest: unknown[]) => void,
  stream: (options?: Options) => ZlibStream,
  Stream: new (options?: Options) => ZlibStream,
];

export const constants = {
  Z_NO_FLUSH: 0,
  Z_PARTIAL_FLUSH: 1,
  Z_SYNC_FLUSH: 2,
  Z_FULL_FLUSH: 3,
  Z_FINISH: 4,
  Z_OK: 0,
  Z_STREAM_END: 1,
  Z_DATA_ERROR: -3,
  Z_BUF_ERROR: -5,
  Z_NO_COMPRESSION: 0,
  Z_BEST_SPEED: 1,
  Z_BEST_COMPRESSION: 9,
  Z_DEFAULT_COMPRESSION: -1,
  Z_DEFAULT_STRATEGY: 0,
  Z_DEFAULT_WINDOWBITS: 15,
};

function formsOf(Codec: typeof Compressor | typeof Decompressor, wrapper: Wrapper): Forms {
  const now = (data: unknown, options?: Options): Buffer => {
    const parts: Uint8Array[] = [];
    const codec = new Codec(wrapper, options ?? {}, (bytes) => parts.push(bytes));
    codec.push(bytesOfAny(data, undefined, "buffer"));
    codec.finish();
    return Buffer.concat(parts);
  };
  const withCallback = (data: unknown, ...rest: unknown[]): void => {
    const callback = rest.pop() as Callback;
    later(now, [data, ...rest], (result) => callback(null, result), callback);
  };
  class Stream extends (ZlibStream ?? class {}) {
    constructor(options?: Options) {
      super((emit) => new Codec(wrapper, options ?? {}, emit));
    }
  }
  return [now, withCallback, (options) => new Stream(options), Stream];
}

export const [deflateSync, deflate, createDeflate, Deflate] = formsOf(Compressor, Wrapper.Zlib);
export const [deflateRawSync, deflateRaw, createDeflateRaw, DeflateRaw] = formsOf(
  Compressor,
  Wrapper.None,
);
export const [gzipSync, gzip, createGzip, Gzip] = formsOf(Compressor, Wrapper.Gzip);
export const [inflateSync, inflate, createInflate, Inflate] = formsOf(Decompressor, Wrapper.Zlib);
export const [inflateRawSync, inflateRaw, createInflateRaw, InflateRaw] = formsOf(
  Decompressor,
  Wrapper.None,
);
export const [gunzipSync, gunzip, createGunzip, Gunzip] = formsOf(Decompressor, Wrapper.Gzip);
export const [unzipSync, unzip, createUnzip, Unzip] = formsOf(Decompressor, Wrapper.Either);

export function crc32(data: unknown, earlier = 0): number {
  return sumOf(bytesOf(data, undefined), earlier);
}
