/** A request that a server has been sent, or a response that a client has. */
import { Readable } from "../../stream.ts";
import type { Socket } from "../net/socket.ts";
import { listsWord } from "./names.ts";

type Fields = Record<string, string | string[] | undefined>;

/** Only the first of each of these counts. */
const SINGLE = `age authorization content-type etag expires from host if-modified-since
if-unmodified-since last-modified location max-forwards proxy-authorization referer retry-after
server user-agent`.split(/\s/);

export function joinFields(raw: readonly string[]): Fields {
  const fields: Fields = {};
  for (let index = 0; index < raw.length; index += 2) {
    const name = raw[index].toLowerCase();
    const value = raw[index + 1];
    if (name === "__proto__") continue;
    const old = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (name === "set-cookie") fields[name] = [...(old ?? []), value];
    else if (old === undefined) fields[name] = value;
    else if (!SINGLE.includes(name))
      fields[name] = `${old}${name === "cookie" ? ";" : ","} ${value}`;
  }
  return fields;
}

function listFields(raw: readonly string[]): Record<string, string[]> {
  const fields: Record<string, string[]> = Object.create(null);
  for (let index = 0; index < raw.length; index += 2) {
    const name = raw[index].toLowerCase();
    fields[name] ??= [];
    fields[name].push(raw[index + 1]);
  }
  return fields;
}

export class IncomingMessage extends Readable {
  httpVersion = "1.1";
  httpVersionMajor = 1;
  httpVersionMinor = 1;
  method: string | null = null;
  url = "";
  statusCode: number | null = null;
  statusMessage: string | null = null;
  rawHeaders: string[] = [];
  headers: Fields = {};
  rawTrailers: string[] = [];
  trailers: Fields = {};
  complete = false;
  aborted = false;
  /** Whether the program has begun to read the body. */
  isConsumed = false;

  constructor(public socket: Socket) {
    super();
  }

  get connection(): Socket {
    return this.socket;
  }

  get headersDistinct(): Record<string, string[]> {
    return listFields(this.rawHeaders);
  }

  get trailersDistinct(): Record<string, string[]> {
    return listFields(this.rawTrailers);
  }

  /** Whether the other side wants to use the connection again. */
  get keepsAlive(): boolean {
    const { connection } = this.headers;
    return this.httpVersionMinor === 0
      ? listsWord(connection, "keep-alive")
      : !listsWord(connection, "close");
  }

  setTimeout(milliseconds: number, callback?: () => void): this {
    if (callback) this.on("timeout", callback);
    this.socket.setTimeout(milliseconds);
    return this;
  }

  begin(version: string, fields: string[]): this {
    this.httpVersion = version;
    this.httpVersionMinor = version === "1.0" ? 0 : 1;
    this.rawHeaders = fields;
    this.headers = joinFields(fields);
    return this;
  }

  receive(bytes: Buffer): void {
    if (!this.destroyed && !this.push(bytes)) this.socket.channel?.setReading(false);
  }

  finish(trailers: string[]): void {
    this.complete = true;
    if (trailers.length > 0) {
      this.rawTrailers = trailers;
      this.trailers = joinFields(trailers);
    }
    this.socket.channel?.setReading(true);
    this.push(null);
  }

  /** For when the connection ends first. */
  abort(): void {
    if (!this.complete) this.destroy(Object.assign(new Error("aborted"), { code: "ECONNRESET" }));
  }

  override _read(): void {
    this.isConsumed = true;
    if (!this.complete) this.socket.channel?.setReading(true);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    if (!this.complete) {
      this.aborted = true;
      this.emit("aborted");
      this.socket.destroy();
    }
    done(this.listenerCount("error") > 0 ? error : null);
  }
}
