/** A server's answer to one request. */
import { coded, typeFailure } from "../errors.ts";
import type { Written } from "../net/channel.ts";
import type { IncomingMessage } from "./incoming.ts";
import { isFieldText, STATUS_CODES } from "./names.ts";
import { type GivenFields, OutgoingMessage } from "./outgoing.ts";

/** What a response needs of its connection. */
export interface Exchange {
  readonly keepAliveSeconds: number;
  finishResponse(response: ServerResponse): void;
}

let dateLine = "";
let dateSecond = 0;

function currentDateLine(): string {
  const second = Math.floor(Date.now() / 1000);
  if (second !== dateSecond) dateLine = `Date: ${new Date(second * 1000).toUTCString()}\r\n`;
  dateSecond = second;
  return dateLine;
}

export class ServerResponse extends OutgoingMessage {
  statusCode = 200;
  statusMessage: string | undefined = undefined;
  sendDate = true;
  readonly #exchange: Exchange | undefined;

  constructor(
    readonly req: IncomingMessage,
    exchange?: Exchange,
  ) {
    super();
    this.#exchange = exchange;
    this.socket = req.socket;
    this.hasBody = req.method !== "HEAD";
  }

  writeHead(status: number, second?: string | GivenFields, fields?: GivenFields): this {
    this.checkUnsent("write");
    const code = status | 0;
    if (code < 100 || code > 999)
      throw coded(new RangeError(`Invalid status code: ${status}`), "ERR_HTTP_INVALID_STATUS_CODE");
    this.statusCode = code;
    this.statusMessage =
      typeof second === "string" ? second : this.statusMessage || (STATUS_CODES[code] ?? "unknown");
    if (!isFieldText(this.statusMessage))
      throw typeFailure("ERR_INVALID_CHAR", "Invalid character in statusMessage");
    this.setFields(typeof second === "string" ? fields : (second ?? fields));
    if (code < 200 || code === 204 || code === 304) this.hasBody = false;
    const seconds = this.#exchange?.keepAliveSeconds ?? 0;
    this.composeHead(
      `HTTP/1.1 ${code} ${this.statusMessage}`,
      this.sendDate && !this.hasHeader("date") ? currentDateLine() : "",
      seconds > 0 && !this.hasHeader("keep-alive") ? `Keep-Alive: timeout=${seconds}\r\n` : "",
      this.req.httpVersionMinor > 0,
    );
    return this;
  }

  writeContinue(): void {
    this.socket?.channel?.write(Buffer.from("HTTP/1.1 100 Continue\r\n\r\n"));
  }

  _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }

  protected transmit(bytes: Uint8Array, done: Written): number {
    const channel = this.socket?.channel;
    channel?.write(bytes, done);
    return channel?.backlog ?? 0;
  }

  protected afterFinish(): void {
    this.#exchange?.finishResponse(this);
  }
}
