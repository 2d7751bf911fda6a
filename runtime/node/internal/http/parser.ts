/**
 * Splits the bytes of a connection into messages, by RFC 9112. It is strict wherever two readers
 * could disagree on where a message ends. After each message it waits to be told to go on.
 */
import { failure } from "../errors.ts";
import { isFieldText, isToken } from "./names.ts";

export const maxHeaderSize = 16384;

/** Besides a length in bytes. */
export enum Body {
  Chunked = -1,
  UntilClose = -2,
}

export interface Listener {
  /** `fields` has each name and then its value. Gives the body's length, or a `Body`. */
  takeHead(line: string, fields: string[]): number;
  takeBody(bytes: Buffer): void;
  takeEnd(trailers: string[]): void;
}

enum State {
  Head,
  Content,
  ChunkSize,
  ChunkEnd,
  Trailers,
  Waiting,
}

const NOTHING = Buffer.alloc(0);
const LINE_END = Buffer.from("\r\n");
const BLOCK_END = Buffer.from("\r\n\r\n");

export function parseError(code: string, reason: string): Error {
  return failure(`HPE_${code}`, `Parse Error: ${reason}`);
}

function splitFields(lines: readonly string[], first: number): string[] {
  const fields: string[] = [];
  for (let index = first; index < lines.length; index++) {
    const line = lines[index];
    const colon = line.indexOf(":");
    const name = line.slice(0, Math.max(colon, 0));
    if (!isToken(name) || !isFieldText(line))
      throw parseError("INVALID_HEADER_TOKEN", "Invalid header token");
    let [start, end] = [colon + 1, line.length];
    while (start < end && line.charCodeAt(start) <= 0x20) start++;
    while (start < end && line.charCodeAt(end - 1) <= 0x20) end--;
    fields.push(name, line.slice(start, end));
  }
  return fields;
}

/** By the headers, whose repeats have been joined; `otherwise` if they do not say. */
export function bodyLength(headers: Readonly<Record<string, unknown>>, otherwise: number): number {
  const length = headers["content-length"];
  const coding = headers["transfer-encoding"];
  if (coding !== undefined) {
    if (length !== undefined)
      throw parseError(
        "UNEXPECTED_CONTENT_LENGTH",
        "Content-Length can't be present with Transfer-Encoding",
      );
    if (/(^|,\s*)chunked$/i.test(`${coding}`)) return Body.Chunked;
    if (otherwise !== Body.UntilClose)
      throw parseError("INVALID_TRANSFER_ENCODING", "Request has invalid `Transfer-Encoding`");
  }
  if (length === undefined) return otherwise;
  if (!/^\d{1,15}$/.test(`${length}`))
    throw parseError("INVALID_CONTENT_LENGTH", "Invalid character in Content-Length");
  return Number(length);
}

export class Parser {
  private state = State.Head;
  private bytes = NOTHING;
  /** How much of `bytes` is known not to hold what is being looked for. */
  private searched = 0;
  private left = 0;
  private framing = 0;
  private isRunning = false;

  constructor(private readonly listener: Listener) {}

  get isWaiting(): boolean {
    return this.state === State.Waiting;
  }

  /** Whether no byte of a message has come. */
  get isIdle(): boolean {
    return this.state === State.Head && this.bytes.length === 0;
  }

  get backlog(): number {
    return this.bytes.length;
  }

  /** Throws an error whose code starts with `HPE_` for what is malformed. */
  push(bytes: Buffer): void {
    this.bytes = (
      this.bytes.length === 0 ? bytes : Buffer.concat([this.bytes, bytes])
    ) as typeof NOTHING;
    this.run();
  }

  /** Goes on to the next message. */
  resume(): void {
    this.state = State.Head;
    this.run();
  }

  /** Gives whether the message ends here. */
  close(): boolean {
    if (this.state !== State.Content || this.framing !== Body.UntilClose) return false;
    this.finish([]);
    return true;
  }

  /** Gives up the bytes that follow the message, which belong to another protocol. */
  takeRest(): Buffer {
    return this.take(this.bytes.length);
  }

  private run(): void {
    if (this.isRunning) return;
    this.isRunning = true;
    try {
      while (this.bytes.length > 0 && this.step());
    } finally {
      this.isRunning = false;
    }
  }

  /** Gives false if it can do no more for now. */
  private step(): boolean {
    if (this.state === State.Waiting) return false;
    if (this.state === State.Content) {
      const part = this.take(Math.min(this.left, this.bytes.length));
      this.left -= part.length;
      this.listener.takeBody(part);
      if (this.left > 0) return true;
      if (this.framing === Body.Chunked) this.state = State.ChunkEnd;
      else this.finish([]);
      return true;
    }
    const isBlock = this.state === State.Head || this.state === State.Trailers;
    const startsBlank = this.bytes[0] === LINE_END[0] && this.bytes[1] === LINE_END[1];
    const text = this.takeUpTo(isBlock && !startsBlank ? BLOCK_END : LINE_END);
    if (text === undefined) return false;
    if (this.state === State.Head) this.readHead(text);
    else if (this.state === State.Trailers)
      this.finish(text === "" ? [] : splitFields(text.split("\r\n"), 0));
    else this.readChunkLine(text);
    return true;
  }

  private readHead(text: string): void {
    if (text === "") return;
    const lines = text.split("\r\n");
    this.framing = this.listener.takeHead(lines[0], splitFields(lines, 1));
    this.left = this.framing === Body.UntilClose ? Number.POSITIVE_INFINITY : this.framing;
    this.state = this.framing === Body.Chunked ? State.ChunkSize : State.Content;
    if (this.framing === 0) this.finish([]);
  }

  private readChunkLine(text: string): void {
    const isValid =
      this.state === State.ChunkEnd ? text === "" : /^[\da-f]{1,12}(;[\t -~]*)?$/i.test(text);
    if (!isValid) throw parseError("INVALID_CHUNK_SIZE", "Invalid character in chunk size");
    this.left = Number.parseInt(text, 16);
    this.state = text === "" ? State.ChunkSize : this.left > 0 ? State.Content : State.Trailers;
  }

  private finish(trailers: string[]): void {
    this.state = State.Waiting;
    this.listener.takeEnd(trailers);
  }

  private take(count: number): Buffer {
    const { bytes } = this;
    this.bytes = count === bytes.length ? NOTHING : bytes.subarray(count);
    this.searched = 0;
    return count === bytes.length ? bytes : bytes.subarray(0, count);
  }

  private takeUpTo(mark: Buffer): string | undefined {
    const end = this.bytes.indexOf(mark, Math.max(this.searched - mark.length, 0));
    if ((end < 0 ? this.bytes.length : end) > maxHeaderSize)
      throw parseError("HEADER_OVERFLOW", "Header overflow");
    if (end >= 0) return this.take(end + mark.length).toString("latin1", 0, end);
    // What can never be a message is refused without waiting for its end.
    const fresh = this.bytes.toString("latin1", Math.max(this.searched - 1, 0));
    if (/[^\r]\n|[^\t\r\n -\xff]/.test(fresh))
      throw parseError("INVALID_HEADER_TOKEN", "Invalid header token");
    this.searched = this.bytes.length;
    return undefined;
  }
}
