/** Compression as a stream. */
import { Transform } from "../../stream.ts";
import { type Codec, type Emit, Z_FINISH } from "./codecs.ts";

type Done = (error?: Error) => void;

/** Written to the stream, so that a flush waits for what was written before it. */
const FLUSH = Buffer.alloc(0);

export class ZlibStream extends Transform {
  bytesWritten = 0;
  readonly _handle = { close: (): unknown => this.destroy() };
  readonly #codec: Codec;
  #output: (bytes: Buffer) => unknown = (bytes) => this.push(bytes);

  constructor(makeCodec: (emit: Emit) => Codec) {
    super();
    this.#codec = makeCodec((bytes) => bytes.length > 0 && this.#output(Buffer.from(bytes)));
  }

  flush(kind?: number | Done, done?: Done): void {
    const callback = (typeof kind === "function" ? kind : done) as (() => void) | undefined;
    if (!this.writableEnded) this.write(FLUSH, callback);
    else if (callback) process.nextTick(callback);
  }

  close(done?: Done): void {
    if (done) this.once("close", done);
    this.destroy();
  }

  /** Does a step at once. Node keeps it, and `_handle`, for the packages that rely on them. */
  _processChunk(chunk: Buffer, flushKind = 0): Buffer {
    const parts: Buffer[] = [];
    this.#output = (bytes): unknown => parts.push(bytes);
    this.#codec.push(chunk);
    if (flushKind === Z_FINISH) this.#codec.finish();
    else if (flushKind !== 0) this.#codec.flush();
    return Buffer.concat(parts);
  }

  override _transform(chunk: Buffer, _encoding: string, done: Done): void {
    this.bytesWritten += chunk.length;
    done(attempt(() => (chunk === FLUSH ? this.#codec.flush() : this.#codec.push(chunk))));
  }

  override _flush(done: Done): void {
    done(attempt(() => this.#codec.finish()));
  }
}

function attempt(work: () => void): Error | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    return error as Error;
  }
}
