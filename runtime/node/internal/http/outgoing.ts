/** What a request and a response share on their way out: headers, and a body that may go in chunks. */
import { Stream } from "../../stream.ts";
import { bytesOf } from "../buffer/buffer.ts";
import { failure, invalidType } from "../errors.ts";
import type { Written } from "../net/channel.ts";
import type { Socket } from "../net/socket.ts";
import { listsWord, validateHeaderName, validateHeaderValue } from "./names.ts";

export type FieldValue = string | number | readonly string[];
export type GivenFields = Readonly<Record<string, FieldValue | undefined>> | readonly unknown[];

const HIGH_WATER_MARK = 16384;

export abstract class OutgoingMessage extends Stream {
  socket: Socket | null = null;
  writable = true;
  finished = false;
  writableFinished = false;
  writableNeedDrain = false;
  destroyed = false;
  shouldKeepAlive = true;
  chunkedEncoding = false;
  /** Null until it has been put together. Packages read it under this name. */
  _header: string | null = null;
  protected hasBody = true;
  /** The body's length, if it is known before the headers go. */
  protected knownLength: number | undefined = undefined;
  readonly #fields = new Map<string, readonly [name: string, value: FieldValue]>();
  #isHeadSent = false;
  #trailers = "";

  /** Makes `_header`, unless the program has. */
  abstract _implicitHeader(): void;
  /** Gives how many bytes wait to be sent. */
  protected abstract transmit(bytes: Uint8Array, done: Written): number;

  get headersSent(): boolean {
    return this._header !== null;
  }

  get writableEnded(): boolean {
    return this.finished;
  }

  get writableLength(): number {
    return this.socket?.channel?.backlog ?? 0;
  }

  get writableHighWaterMark(): number {
    return HIGH_WATER_MARK;
  }

  get connection(): Socket | null {
    return this.socket;
  }

  setHeader(name: string, value: FieldValue): this {
    this.checkUnsent("set");
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this.#fields.set(name.toLowerCase(), [name, value]);
    return this;
  }

  setHeaders(fields: Headers | Map<string, FieldValue>): this {
    for (const [name, value] of fields)
      this.setHeader(
        name,
        name === "set-cookie" && "getSetCookie" in fields ? fields.getSetCookie() : value,
      );
    return this;
  }

  appendHeader(name: string, value: FieldValue): this {
    const old = this.getHeader(name);
    return this.setHeader(name, old === undefined ? value : [old, value].flat().map(String));
  }

  getHeader(name: string): FieldValue | undefined {
    return this.#fields.get(name.toLowerCase())?.[1];
  }

  hasHeader(name: string): boolean {
    return this.#fields.has(name.toLowerCase());
  }

  removeHeader(name: string): void {
    this.checkUnsent("remove");
    this.#fields.delete(name.toLowerCase());
  }

  getHeaderNames(): string[] {
    return [...this.#fields.keys()];
  }

  getRawHeaderNames(): string[] {
    return Array.from(this.#fields.values(), ([name]) => name);
  }

  getHeaders(): Record<string, FieldValue> {
    const fields = Object.create(null);
    for (const [key, [, value]] of this.#fields) fields[key] = value;
    return fields;
  }

  addTrailers(fields: Readonly<Record<string, FieldValue>>): void {
    for (const [name, value] of Object.entries(fields)) {
      validateHeaderName(name, "Trailer name");
      validateHeaderValue(name, value);
      this.#trailers += `${name}: ${value}\r\n`;
    }
  }

  flushHeaders(): void {
    this.#send(undefined, false, undefined);
  }

  write(chunk: unknown, encoding?: unknown, callback?: unknown): boolean {
    const done = (typeof encoding === "function" ? encoding : callback) as Written | undefined;
    const bytes = chunkOf(chunk, encoding);
    if (!this.finished) return this.#send(bytes, false, done);
    const error = failure("ERR_STREAM_WRITE_AFTER_END", "write after end");
    process.nextTick(() => {
      done?.(error);
      if (!this.destroyed) this.emit("error", error);
    });
    return false;
  }

  end(chunk?: unknown, encoding?: unknown, callback?: unknown): this {
    const done = [chunk, encoding, callback].find((value) => typeof value === "function");
    if (this.finished) return this;
    const bytes = chunk && chunk !== done ? chunkOf(chunk, encoding) : undefined;
    if (done) this.once("finish", done as Written);
    if (this._header === null) this.knownLength = bytes?.length ?? 0;
    this.#send(bytes, true, (error) => {
      if (error) return;
      this.writableFinished = true;
      this.emit("finish");
      this.afterFinish();
    });
    this.finished = true;
    return this;
  }

  setTimeout(milliseconds: number, callback?: () => void): this {
    if (callback) this.on("timeout", callback);
    this.socket?.setTimeout(milliseconds);
    return this;
  }

  destroy(error?: Error): this {
    this.destroyed = true;
    this.socket?.destroy(error);
    return this;
  }

  /** Each write is sent whole and at once, so there is nothing to hold back. */
  cork(): void {}
  uncork(): void {}

  protected abstract afterFinish(): void;

  protected checkUnsent(verb: string): void {
    if (this._header !== null)
      throw failure(
        "ERR_HTTP_HEADERS_SENT",
        `Cannot ${verb} headers after they are sent to the client`,
      );
  }

  /** From an object, a list of pairs, or a list of names and values in turn. */
  protected setFields(fields: GivenFields | undefined): void {
    if (!Array.isArray(fields)) {
      for (const [name, value] of Object.entries(fields ?? {}))
        this.setHeader(name, value as FieldValue);
      return;
    }
    const flat = Array.isArray(fields[0]) ? fields.flat() : fields;
    for (let index = 0; index < flat.length; index += 2) this.removeHeader(flat[index]);
    for (let index = 0; index < flat.length; index += 2)
      this.appendHeader(flat[index], flat[index + 1]);
  }

  /** `extra` follows the program's headers, and `keepAlive` follows one that keeps the connection. */
  protected composeHead(
    line: string,
    extra: string,
    keepAlive: string,
    allowsChunks: boolean,
  ): void {
    let head = `${line}\r\n`;
    for (const [key, [name, value]] of this.#fields) {
      if (typeof value !== "object") head += `${name}: ${value}\r\n`;
      else
        for (const item of key === "cookie" ? [value.join("; ")] : value)
          head += `${name}: ${item}\r\n`;
    }
    this.chunkedEncoding = listsWord(this.getHeader("transfer-encoding"), "chunked");
    let framing = "";
    if (this.hasBody && !this.chunkedEncoding && !this.#fields.has("content-length")) {
      this.chunkedEncoding =
        allowsChunks && (this.knownLength === undefined || this.#fields.has("trailer"));
      if (!allowsChunks) this.shouldKeepAlive = false;
      else
        framing = this.chunkedEncoding
          ? "Transfer-Encoding: chunked\r\n"
          : `Content-Length: ${this.knownLength}\r\n`;
    }
    const connection = this.getHeader("connection");
    if (connection !== undefined) this.shouldKeepAlive = !listsWord(connection, "close");
    const persistence = this.shouldKeepAlive
      ? `Connection: keep-alive\r\n${keepAlive}`
      : "Connection: close\r\n";
    this._header = `${head}${extra}${connection === undefined ? persistence : ""}${framing}\r\n`;
  }

  #send(chunk: Uint8Array | undefined, isLast: boolean, done: Written | undefined): boolean {
    if (this._header === null) this._implicitHeader();
    const size = this.hasBody ? (chunk?.length ?? 0) : 0;
    let before = this.#isHeadSent ? "" : (this._header ?? "");
    let after = "";
    this.#isHeadSent = true;
    if (this.chunkedEncoding && this.hasBody) {
      if (size > 0) [before, after] = [`${before}${size.toString(16)}\r\n`, "\r\n"];
      if (isLast) after += `0\r\n${this.#trailers}\r\n`;
    }
    const bytes = Buffer.allocUnsafe(before.length + size + after.length);
    bytes.write(before, 0, "latin1");
    if (size > 0 && chunk) bytes.set(chunk, before.length);
    if (after !== "") bytes.write(after, before.length + size, "latin1");
    const backlog = this.transmit(bytes, (error) =>
      process.nextTick(() => this.#afterWrite(error, done)),
    );
    this.writableNeedDrain ||= backlog >= HIGH_WATER_MARK;
    return backlog < HIGH_WATER_MARK && !this.destroyed;
  }

  #afterWrite(error: Error | undefined, done: Written | undefined): void {
    done?.(error);
    if (!this.writableNeedDrain || error || (this.socket?.channel?.backlog ?? 0) > 0) return;
    this.writableNeedDrain = false;
    if (!this.finished) this.emit("drain");
  }
}

function chunkOf(chunk: unknown, encoding: unknown): Uint8Array {
  if (chunk instanceof Uint8Array) return chunk;
  if (typeof chunk === "string") return bytesOf(chunk, encoding);
  throw invalidType("chunk", "of type string or an instance of Buffer or Uint8Array", chunk);
}
