/** DEFLATE by the `fflate` package, in the wrappers of RFC 1950 and RFC 1952, whose checksums it skips. */
import { Deflate, Inflate } from "fflate/index.js";
import { checkInteger, coded, unsupported } from "../errors.ts";
import { adler32, crc32 } from "./checksums.ts";

export enum Wrapper {
  None,
  Zlib,
  Gzip,
  /** Whichever of those two the bytes start as. */
  Either,
}

export interface Options {
  readonly level?: number;
  readonly dictionary?: unknown;
  readonly maxOutputLength?: number;
  readonly finishFlush?: number;
}

export interface Codec {
  push(bytes: Uint8Array): void;
  flush(): void;
  finish(): void;
}

export type Emit = (bytes: Uint8Array) => void;

/** What `Inflate` keeps: the bytes that it has not used up, and its place in them. */
interface InflateInsides {
  readonly p: Uint8Array;
  readonly s: { f?: number; l?: unknown; p?: number };
}

/** The `tar` package replaces this method while it calls a codec. */
const { concat } = Buffer;
const NOTHING = new Uint8Array(0);
const GZIP_HEADER = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3];
export const Z_FINISH = 4;
/** Bounds what one step can inflate to. */
const PORTION = 16384;
/** For 2^16 entries. The package's own choice for a stream takes 2 MB to clear. */
const TABLE_SIZE = 4 as const;

function zlibError(code: "Z_DATA_ERROR" | "Z_BUF_ERROR", message: string): Error {
  return Object.assign(new Error(message), { errno: code === "Z_DATA_ERROR" ? -3 : -5, code });
}

/** The end of a stream: a checksum of its contents, and in gzip their size. */
class Trailer {
  private sum: number;
  private size = 0;

  constructor(private readonly wrapper: Wrapper) {
    this.sum = wrapper === Wrapper.Zlib ? 1 : 0;
  }

  add(bytes: Uint8Array): void {
    if (this.wrapper !== Wrapper.None)
      this.sum = (this.wrapper === Wrapper.Zlib ? adler32 : crc32)(bytes, this.sum);
    this.size = (this.size + bytes.length) >>> 0;
  }

  get bytes(): Uint8Array {
    const bytes = Buffer.alloc(this.wrapper * 4);
    if (this.wrapper === Wrapper.Zlib) bytes.writeUInt32BE(this.sum);
    if (this.wrapper === Wrapper.Gzip)
      bytes.writeUInt32LE(this.size, bytes.writeUInt32LE(this.sum));
    return bytes;
  }
}

export class Compressor implements Codec {
  private readonly deflate: Deflate;
  private readonly trailer: Trailer;

  constructor(
    wrapper: Wrapper,
    { level = -1, dictionary }: Options,
    private readonly emit: Emit,
  ) {
    checkInteger(level, "options.level", -1, 9);
    if (dictionary !== undefined) throw unsupported("dictionary");
    const speed = level < 0 || level === 6 ? 0x9c : level < 2 ? 0x01 : level < 6 ? 0x5e : 0xda;
    let header =
      wrapper === Wrapper.None
        ? NOTHING
        : Uint8Array.from(wrapper === Wrapper.Gzip ? GZIP_HEADER : [0x78, speed]);
    this.trailer = new Trailer(wrapper);
    const settings = { level: (level < 0 ? 6 : level) as 6, mem: TABLE_SIZE };
    this.deflate = new Deflate(settings, (bytes) => {
      emit(concat([header, bytes]));
      header = NOTHING;
    });
  }

  push(bytes: Uint8Array): void {
    this.trailer.add(bytes);
    this.deflate.push(bytes);
  }

  flush(): void {
    this.deflate.flush(true);
  }

  finish(): void {
    this.deflate.push(NOTHING, true);
    this.emit(this.trailer.bytes);
  }
}

/** Undefined until all of it has come. */
function gzipHeaderSize(bytes: Buffer): number | undefined {
  if (bytes[0] !== GZIP_HEADER[0] || bytes[1] !== GZIP_HEADER[1])
    throw zlibError("Z_DATA_ERROR", "incorrect header check");
  if (bytes.length < GZIP_HEADER.length) return undefined;
  const flags = bytes[3];
  let size = GZIP_HEADER.length;
  if (flags & 4) size += 2 + (bytes[size] ?? 0) + 256 * (bytes[size + 1] ?? 0);
  for (const text of [8, 16])
    if (flags & text) size = bytes.indexOf(0, size) + 1 || bytes.length + 1;
  if (flags & 2) size += 2;
  return size <= bytes.length ? size : undefined;
}

export class Decompressor implements Codec {
  private waiting: Buffer = Buffer.alloc(0);
  private inflate: Inflate | undefined = undefined;
  /** Set from a stream's header until its trailer. */
  private trailer: Trailer | undefined = undefined;
  private isComplete = false;
  private room: number;

  constructor(
    private wrapper: Wrapper,
    private readonly options: Options,
    private readonly emit: Emit,
  ) {
    if (options.dictionary !== undefined) throw unsupported("dictionary");
    this.room = options.maxOutputLength ?? Number.POSITIVE_INFINITY;
  }

  push(bytes: Uint8Array): void {
    this.waiting = concat([this.waiting, bytes]);
    while (
      this.inflate
        ? this.readContents(this.inflate)
        : this.trailer
          ? this.readTrailer(this.trailer)
          : this.readHeader()
    );
  }

  flush(): void {}

  finish(): void {
    if (!this.isComplete && (this.options.finishFlush ?? Z_FINISH) === Z_FINISH)
      throw zlibError("Z_BUF_ERROR", "unexpected end of file");
  }

  // Each of these gives false if it needs more bytes.

  private readHeader(): boolean {
    const { waiting } = this;
    // Another member may follow in gzip. Anything else after the end is ignored.
    if (
      this.isComplete &&
      waiting.length > 0 &&
      (this.wrapper !== Wrapper.Gzip || waiting[0] === 0)
    )
      this.waiting = Buffer.alloc(0);
    if (this.waiting.length < (this.wrapper === Wrapper.None ? 1 : 2)) return false;
    if (this.wrapper === Wrapper.Either)
      this.wrapper = waiting[0] === GZIP_HEADER[0] ? Wrapper.Gzip : Wrapper.Zlib;
    if (
      this.wrapper === Wrapper.Zlib &&
      (waiting.readUInt16BE() % 31 !== 0 || (waiting[0] & 15) !== 8)
    )
      throw zlibError("Z_DATA_ERROR", "incorrect header check");
    const size = this.wrapper === Wrapper.Gzip ? gzipHeaderSize(waiting) : this.wrapper * 2;
    this.isComplete = false;
    if (size === undefined) return false;
    this.waiting = waiting.subarray(size);
    this.trailer = new Trailer(this.wrapper);
    this.inflate = new Inflate();
    return true;
  }

  private readContents(inflate: Inflate): boolean {
    if (this.waiting.length === 0) return false;
    let output: Uint8Array = NOTHING;
    inflate.ondata = (bytes): void => {
      output = bytes;
    };
    try {
      inflate.push(this.waiting.subarray(0, PORTION));
    } catch (error) {
      throw zlibError("Z_DATA_ERROR", (error as Error).message);
    }
    this.waiting = this.waiting.subarray(PORTION);
    this.room -= output.length;
    if (this.room < 0)
      throw coded(
        new RangeError(`Cannot create a Buffer larger than ${this.options.maxOutputLength} bytes`),
        "ERR_BUFFER_TOO_LARGE",
      );
    this.trailer?.add(output);
    this.emit(output);
    const { p: unused, s: state } = inflate as unknown as InflateInsides;
    if (state.f && !state.l) {
      this.waiting = concat([unused.subarray(state.p ? 1 : 0), this.waiting]);
      this.inflate = undefined;
    }
    return true;
  }

  private readTrailer({ bytes }: Trailer): boolean {
    if (this.waiting.length < bytes.length) return false;
    if (!this.waiting.subarray(0, bytes.length).equals(bytes))
      throw zlibError("Z_DATA_ERROR", "incorrect data check");
    this.waiting = this.waiting.subarray(bytes.length);
    this.trailer = undefined;
    this.isComplete = true;
    return true;
  }
}
