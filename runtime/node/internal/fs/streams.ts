/** Files as streams. They are not classes, since `graceful-fs` inherits from them with `apply`. */
import { Readable, Writable } from "../../stream.ts";
import { later } from "../later.ts";
import { type Options, optionsOf, pathOf } from "./arguments.ts";
import { closeSync, openSync, transfer, writeAll } from "./files.ts";

type Done = (error?: unknown) => void;

interface StreamOptions extends Options {
  readonly fd?: number | { fd: number };
  readonly flags?: string;
  readonly start?: number;
  readonly end?: number;
  readonly autoClose?: boolean;
}

interface FileStream extends NodeJS.EventEmitter {
  path: string | undefined;
  fd: number | null;
  flags: string;
  mode: unknown;
  /** -1 to go on from wherever the file is. */
  pos: number;
  handle: { fd: number } | undefined;
  destroy(error?: unknown): void;
}

type Reading = FileStream & {
  end: number;
  bytesRead: number;
  push(chunk: Uint8Array | null): void;
};
type Writing = FileStream & { bytesWritten: number; end(): void };

function setUp(stream: FileStream, path: unknown, options: StreamOptions, flags: string): void {
  const { fd } = options;
  stream.handle = typeof fd === "object" && fd !== null ? fd : undefined;
  stream.fd = stream.handle?.fd ?? (fd as number | undefined) ?? null;
  stream.path = stream.fd === null ? pathOf(path) : undefined;
  stream.flags = options.flags ?? flags;
  stream.mode = options.mode;
  stream.pos = options.start ?? -1;
}

const SHARED_METHODS = {
  _construct(this: FileStream, done: Done): void {
    const opened = (file: unknown): void => {
      this.fd = file as number;
      done();
      this.emit("open", file);
      this.emit("ready");
    };
    if (this.fd === null) later(openSync, [this.path, this.flags, this.mode], opened, done);
    else done();
  },

  _destroy(this: FileStream, error: unknown, done: Done): void {
    const { fd, handle } = this;
    this.fd = null;
    if (handle !== undefined) handle.fd = -1;
    if (fd === null) done(error);
    else later(closeSync, [fd], () => done(error), done);
  },
};

function inherit(
  maker: { prototype: object },
  parent: { prototype: object },
  methods: object,
): void {
  Object.setPrototypeOf(maker, parent);
  Object.assign(Object.setPrototypeOf(maker.prototype, parent.prototype), SHARED_METHODS, methods);
}

export function ReadStream(this: Reading, path: unknown, given?: unknown): void {
  const options: StreamOptions = optionsOf(given);
  setUp(this, path, options, "r");
  this.end = options.end ?? Number.POSITIVE_INFINITY;
  this.bytesRead = 0;
  Reflect.apply(Readable, this, [
    { highWaterMark: 65536, ...options, autoDestroy: options.autoClose ?? true },
  ]);
}

inherit(ReadStream, Readable, {
  _read(this: Reading, size: number): void {
    const left = this.end + 1 - (this.pos < 0 ? this.bytesRead : this.pos);
    const chunk = Buffer.allocUnsafeSlow(Math.max(Math.min(size, left), 0));
    const take = (count: number): void => {
      this.bytesRead += count;
      if (this.pos >= 0) this.pos += count;
      this.push(count === 0 ? null : chunk.subarray(0, count));
    };
    later(transfer, ["read", this.fd, chunk, this.pos], take as Done, (error) =>
      this.destroy(error),
    );
  },

  close(this: Reading, done?: Done): void {
    if (done) this.once("close", done);
    this.destroy();
  },
});

export function WriteStream(this: Writing, path: unknown, given?: unknown): void {
  const options: StreamOptions = optionsOf(given);
  setUp(this, path, options, "w");
  this.bytesWritten = 0;
  Reflect.apply(Writable, this, [
    { ...options, defaultEncoding: options.encoding, autoDestroy: options.autoClose ?? true },
  ]);
}

inherit(WriteStream, Writable, {
  _writev(this: Writing, chunks: { chunk: Uint8Array }[], done: Done): void {
    const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
    const position = this.pos;
    if (position >= 0) this.pos += bytes.length;
    const written = (): void => {
      this.bytesWritten += bytes.length;
      done();
    };
    later(writeAll, [this.fd, bytes, position], written, done);
  },

  close(this: Writing, done?: Done): void {
    if (done) this.once("close", done);
    this.end();
  },
});

export function createReadStream(path: unknown, options?: unknown): NodeJS.ReadableStream {
  return Reflect.construct(ReadStream, [path, options]);
}

export function createWriteStream(path: unknown, options?: unknown): NodeJS.WritableStream {
  return Reflect.construct(WriteStream, [path, options]);
}
